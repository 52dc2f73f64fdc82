"""The run-time routines that every game shares, compiled to the IR."""
