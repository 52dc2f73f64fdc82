"""`rulesdsl export`"""

from __future__ import annotations

from pathlib import Path
from typing import Literal
from urllib.parse import quote

import click

from rulesdsl.apps.cli.folders import write_folder, write_site
from rulesdsl.apps.cli.options import pack_argument, with_option
from rulesdsl.apps.cli.output import needs_extra, say, show_diagnostics, tell
from rulesdsl.diagnostics.text import printable
from rulesdsl.host.loading import game_of
from rulesdsl.host.packs.find import find_pack
from rulesdsl.host.packs.reading import analyse, pack_in
from rulesdsl.tools.printing.kit import Press


@click.command("export")
@pack_argument
@with_option
@click.option(
    "--to",
    "form",
    type=click.Choice(["pdf", "tts", "web"], case_sensitive=False),
    default="pdf",
    show_default=True,
    help="To print and play, for Tabletop Simulator, or as a site to play in a browser.",
)
@click.option(
    "--out",
    "-o",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write to.  [default: NAME-pdf, and so on]",
)
@click.option(
    "--paper",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    default="a4",
    show_default=True,
)
@click.option(
    "--bleed",
    type=click.FloatRange(0, 6),
    is_flag=False,
    flag_value=3.0,
    default=0.0,
    metavar="[MM]",
    help="Let the cards' colours run past the cuts: by 3 mm, or as given.",
)
@click.option("--low-ink", is_flag=True, help="Print outlines, with no pictures or filled areas.")
@click.option(
    "--url",
    metavar="ADDRESS",
    help="For tts: where you will put the folder online, so that others see its pictures.",
)
def command(
    pack: str,
    add_ons: tuple[str, ...],
    form: str,
    folder: Path | None,
    paper: Literal["a4", "letter"],
    bleed: float,
    low_ink: bool,
    url: str | None,
) -> None:
    """Write all that is needed to play a pack: on paper, in Tabletop Simulator or on the web.

    For an add-on, pdf and tts have only what it adds or changes.
    """
    if not 0 <= bleed <= 6:
        raise click.BadParameter("Give from 0 to 6 millimetres.", param_hint="--bleed")
    if url and form != "tts":
        raise click.UsageError("--url goes with --to tts.")
    analysis = analyse([pack, *add_ons])
    rules = analysis.checked()
    named = [pack_in(analysis, find_pack(name)) for name in (pack, *add_ons)]
    name, out = named[0].name, folder or Path(f"{named[0].name}-{form}")
    if folder is None and out.is_symlink():
        raise click.ClickException(printable(f"`{out}` is a link. Give --out FOLDER."))
    if form == "web":
        from rulesdsl.apps.studio.site.build import game_site

        show_diagnostics(analysis.diagnostics, analysis.sources)
        write_site(out, lambda: game_site(game_of(analysis), [p.name for p in named], tell))
        return
    with needs_extra("print"):
        from rulesdsl.host.typesetter import Options, Typesetter

    typesetter = Typesetter(Press(rules, named, analysis.sources), Options(paper, bleed, low_ink))
    if form == "tts":
        base = url.rstrip("/") if url else f"file:///{out.resolve().as_posix().lstrip('/')}"
        made = typesetter.simulator(name, lambda file: f"{base}/{quote(file) if url else file}")
    else:
        made = typesetter.pdf(name)
    show_diagnostics(typesetter.warnings, analysis.sources)
    write_folder(out, made)
    for file in made:
        if not file.endswith(".png"):
            say(f"Wrote {out / file}")
