"""The `rulesdsl` command."""

from rulesdsl.apps.cli.main import main

__all__ = ["main"]
