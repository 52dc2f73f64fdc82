"""`rulesdsl docs`"""

from __future__ import annotations

from pathlib import Path

import click

from rulesdsl.apps.cli.loading import checked_packs
from rulesdsl.apps.cli.options import pack_argument, with_option
from rulesdsl.apps.cli.output import say, show_diagnostics
from rulesdsl.diagnostics.text import printable
from rulesdsl.host.files import write_atomically
from rulesdsl.host.packs.find import find_pack
from rulesdsl.host.packs.reading import pack_in
from rulesdsl.tools.printing.kit import Press
from rulesdsl.tools.printing.pages import MARK
from rulesdsl.tools.printing.printout import sheets_page
from rulesdsl.tools.printing.reference import reference_page

_REFERENCE, _SHEETS = "reference.html", "cards.html"


@click.command("docs")
@pack_argument
@with_option
@click.option(
    "--out",
    "-o",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to.  [default: NAME-docs]",
)
def command(pack: str, add_ons: tuple[str, ...], folder: Path | None) -> None:
    """Write a page of the game's words, and a page of the pack's mats and cards to print."""
    analysis = checked_packs(pack, *add_ons)
    rules = analysis.checked()
    named = [pack_in(analysis, find_pack(name)) for name in (pack, *add_ons)]
    chosen, folder = folder, folder or Path(f"{named[0].name}-docs")
    press = Press(rules, named, analysis.sources)
    pages = {
        folder / _REFERENCE: reference_page(rules, analysis.packs, _SHEETS),
        folder / _SHEETS: sheets_page(press, _REFERENCE),
    }
    # A pack could bring a link of one of these names, to have us write elsewhere.
    for path in pages if chosen else [folder, *pages]:
        if path.is_symlink():
            raise click.ClickException(printable(f"`{path}` is a link. Give --out FOLDER."))
    for path in pages:
        if path.exists() and MARK.encode() not in path.read_bytes():
            message = f"`{path}` was not written by rulesdsl. Move it, or give --out FOLDER."
            raise click.ClickException(printable(message))
    show_diagnostics(press.warnings(), analysis.sources)
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in pages.items():
        write_atomically(path, text.encode())
        say(f"Wrote {path}")
