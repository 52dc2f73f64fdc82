"""`rulesdsl lsp`"""

from __future__ import annotations

import click

from rulesdsl.apps.cli.output import needs_extra


@click.command("lsp")
@click.option("--stdio", is_flag=True, expose_value=False, help="Accepted, as editors pass it.")
def command() -> None:
    """Run the language server on standard input and output. An editor starts it."""
    with needs_extra("lsp"):
        from rulesdsl.apps.lsp.server import editor
    editor.start_io()
