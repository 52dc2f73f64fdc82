"""`rulesdsl export`"""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Literal
from urllib.parse import quote

import click

from rulesdsl.apps.cli.options import pack_argument, with_option
from rulesdsl.apps.cli.output import needs_extra, say, show_diagnostics
from rulesdsl.diagnostics.text import printable
from rulesdsl.host.files import write_atomically
from rulesdsl.host.packs.find import find_pack
from rulesdsl.host.packs.reading import analyse, pack_in
from rulesdsl.tools.printing.kit import Press

_RECORD = ".rulesdsl-export"
"""Lists the files that we wrote in a folder, and so may write again."""


@click.command("export")
@pack_argument
@with_option
@click.option(
    "--to",
    "form",
    type=click.Choice(["pdf", "tts"], case_sensitive=False),
    default="pdf",
    show_default=True,
    help="To print and play, or for Tabletop Simulator.",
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
    """Write all that is needed to play a pack: on paper, or in Tabletop Simulator.

    For an add-on, only what it adds or changes is written.
    """
    if not 0 <= bleed <= 6:
        raise click.BadParameter("Give from 0 to 6 millimetres.", param_hint="--bleed")
    if url and form != "tts":
        raise click.UsageError("--url goes with --to tts.")
    with needs_extra("print"):
        from rulesdsl.host.typesetter import Options, Typesetter

    analysis = analyse([pack, *add_ons])
    rules = analysis.checked()
    named = [pack_in(analysis, find_pack(name)) for name in (pack, *add_ons)]
    name, out = named[0].name, folder or Path(f"{named[0].name}-{form}")
    if folder is None and out.is_symlink():
        raise click.ClickException(printable(f"`{out}` is a link. Give --out FOLDER."))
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


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Writes nothing if one of the files is there already, and is not ours."""
    record = folder / _RECORD
    # A pack could bring a link of one of these names, to have us write elsewhere.
    for path in (record, *(folder / name for name in files)):
        if path.is_symlink():
            raise click.ClickException(printable(f"`{path}` is a link. Give another --out."))
    ours = set(record.read_text("utf-8", "replace").splitlines() if record.is_file() else ())
    for name in files:
        if (folder / name).exists() and name not in ours:
            message = (
                f"`{folder / name}` was not written by rulesdsl. Move it, or give another --out."
            )
            raise click.ClickException(printable(message))
    folder.mkdir(parents=True, exist_ok=True)
    write_atomically(record, "".join(f"{name}\n" for name in sorted({*ours, *files})).encode())
    for name, content in files.items():
        write_atomically(folder / name, content)
