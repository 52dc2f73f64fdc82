"""`rulesdsl schema`"""

from __future__ import annotations

import click

from rulesdsl.check.load import analyse
from rulesdsl.check.schema import schema_of
from rulesdsl.cli.options import pack_argument, with_option
from rulesdsl.cli.output import print_json


@click.command("schema")
@pack_argument
@with_option
def command(pack: str, add_ons: tuple[str, ...]) -> None:
    """Print the JSON Schema of a game's kinds."""
    print_json(schema_of(analyse([pack, *add_ons]).checked()))
