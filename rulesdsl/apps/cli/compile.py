"""`rulesdsl compile`"""

from __future__ import annotations

import click

from rulesdsl.apps.cli.loading import checked_packs
from rulesdsl.apps.cli.options import pack_argument, with_option
from rulesdsl.apps.cli.output import print_json
from rulesdsl.language.check.schema import definitions_of


@click.command("compile")
@pack_argument
@with_option
def command(pack: str, add_ons: tuple[str, ...]) -> None:
    """Print a pack's validated definitions as JSON."""
    print_json(definitions_of(checked_packs(pack, *add_ons).checked()))
