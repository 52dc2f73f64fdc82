"""Checks what rules do."""
