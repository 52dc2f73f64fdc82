"""`rulesdsl schema`"""

from __future__ import annotations

import click

from rulesdsl.apps.cli.loading import checked_packs
from rulesdsl.apps.cli.options import with_option
from rulesdsl.apps.cli.output import print_json
from rulesdsl.language.check.looks.json_schema import looks_schema
from rulesdsl.language.check.schema import schema_of


@click.command("schema")
@click.argument("pack", required=False)
@with_option
@click.option("--looks", is_flag=True, help="Print that of looks.yaml. Needs no PACK.")
def command(pack: str | None, add_ons: tuple[str, ...], looks: bool) -> None:
    """Print the JSON Schema of a game's kinds."""
    if looks:
        print_json(looks_schema())
    elif pack is None:
        raise click.UsageError("Missing argument 'PACK'.")
    else:
        print_json(schema_of(checked_packs(pack, *add_ons).checked()))
