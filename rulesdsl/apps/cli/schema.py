"""`rulesdsl schema`"""

from __future__ import annotations

import click

from rulesdsl.apps.cli.loading import checked_packs
from rulesdsl.apps.cli.options import pack_argument, with_option
from rulesdsl.apps.cli.output import print_json
from rulesdsl.language.check.schema import schema_of


@click.command("schema")
@pack_argument
@with_option
def command(pack: str, add_ons: tuple[str, ...]) -> None:
    """Print the JSON Schema of a game's kinds."""
    print_json(schema_of(checked_packs(pack, *add_ons).checked()))
