"""Reads sheets of things: CSV, YAML and workbooks."""
