"""`rulesdsl compile`"""

from __future__ import annotations

import click

from rulesdsl.check.load import analyse
from rulesdsl.check.schema import definitions_of
from rulesdsl.cli.options import pack_argument, with_option
from rulesdsl.cli.output import print_json


@click.command("compile")
@pack_argument
@with_option
def command(pack: str, add_ons: tuple[str, ...]) -> None:
    """Print a pack's validated definitions as JSON."""
    print_json(definitions_of(analyse([pack, *add_ons]).checked()))
