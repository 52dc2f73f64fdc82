"""Runs the IR: in Python, and in WebAssembly."""
