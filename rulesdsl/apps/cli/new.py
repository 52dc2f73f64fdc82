"""`rulesdsl new`"""

from __future__ import annotations

from pathlib import Path

import click

from rulesdsl.apps.cli.output import say
from rulesdsl.diagnostics.text import printable
from rulesdsl.host.packs.find import UnknownPack, bundled_packs, find_pack, is_pack, shown
from rulesdsl.host.packs.reading import gather, pack_in
from rulesdsl.host.replays import shell_command
from rulesdsl.language.check.load import Analysis, analyse_gathered
from rulesdsl.language.packs.loader import parse_again
from rulesdsl.tools.scaffold import starters
from rulesdsl.tools.scaffold.starters import CannotStart, Draft

_USAGE = 'Write `rulesdsl new PACK KIND "Title"`, or `rulesdsl new game "Title"`.'


@click.command("new")
@click.argument("words", metavar="PACK KIND TITLE | game TITLE", nargs=-1)
@click.option(
    "--into",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to make, or a pack of yours to add to.  [default: named after the title]",
)
def command(words: tuple[str, ...], into: Path | None) -> None:
    """Start an add-on with one new thing of a game's kind, or start a new game.

    Run inside a pack of yours, it adds the thing to that pack. It never replaces a file.
    `new PACK` lists the kinds, and the sheets that the game offers for entering your own copy.
    """
    try:
        match words:
            case ["game", _, *_] if not is_pack(Path("game")) or len(words) == 2:
                _start_game(starters.tidy_title(" ".join(words[1:])), into)
            case [pack, *rest] if pack != "game" or rest:
                _start_add_on(pack, rest, into)
            case _:
                raise CannotStart(_USAGE)
    except UnknownPack as error:
        raise click.UsageError(printable(f"{error} {_USAGE}")) from None
    except CannotStart as error:
        raise click.UsageError(printable(str(error))) from None


def _start_game(title: str, into: Path | None) -> None:
    taken = bundled_packs()
    _finish(starters.new_game(title, taken), into or Path(starters.pack_name(title, taken)), [])


def _start_add_on(pack: str, words: list[str], into: Path | None) -> None:
    game = find_pack(pack)
    base = analyse_gathered(gather([game]), parse_again)
    word, sets = "".join(words[:1]), starters.sheet_sets(base)
    if word.casefold() in sets:
        title = starters.tidy_title(" ".join(words[1:]) or f"My {word}")
        taken = [*bundled_packs(), *(p.name for p in base.packs)]
        draft = starters.new_sheets(base, word.casefold(), title, taken)
        _finish(draft, into or _home(game) / starters.pack_name(title, taken), [], "the sheets")
    elif words[1:]:
        _start_thing(pack, base, word, starters.tidy_title(" ".join(words[1:])), into)
    else:
        kinds = ", ".join(starters.open_kinds(base))
        more = "".join(f" `rulesdsl new {pack} {name}` writes sheets to fill in." for name in sets)
        raise CannotStart(f"{_USAGE} Its kinds are: {kinds or 'none'}.{more}")


def _start_thing(pack: str, base: Analysis, word: str, title: str, into: Path | None) -> None:
    game = find_pack(pack)
    if into is None and is_pack(Path()):
        into = Path()
    adding = into is not None and is_pack(into)
    if into and adding:
        base = analyse_gathered(gather([into]), parse_again)
    if adding and all(Path(p.root).resolve() != game.resolve() for p in base.packs):
        base.checked()
        raise CannotStart(f"The pack in `{into}` does not require `{pack}`. Give --into FOLDER.")
    kind = starters.find_kind(base, word)
    taken = [*bundled_packs(), *(p.name for p in base.packs)]
    mine = pack_in(base, into) if into and adding else None
    draft = starters.new_thing(base, kind, title, mine, taken)
    folder = into or _home(game) / starters.pack_name(title, taken)
    settings = (s for s in base.checked().settings if (s.type.item or s.type).kind is kind)
    choice = next((["--set", f"{s.name}={draft.name}"] for s in settings), [])
    _finish(draft, folder, [] if draft.obstacle else choice)


def _home(game: Path) -> Path:
    """A pack that is not bundled is found by the add-ons that lie beside it."""
    is_bundled = any(folder.resolve() == game.resolve() for folder in bundled_packs().values())
    return Path() if is_bundled else Path(shown(game.resolve().parent))


def _write(draft: Draft, folder: Path) -> list[Path]:
    """Writes all the files or none, and never over another. Raises `OSError`."""
    written: list[Path] = []
    try:
        for name, text in draft.files.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8", newline="\n") as file:
                written.append(path)
                file.write(text)
    except BaseException:
        for path in written:
            path.unlink(missing_ok=True)
        raise
    return written


def _finish(draft: Draft, folder: Path, choice: list[str], what: str = "the .rules file") -> None:
    if clash := next((folder / name for name in draft.files if (folder / name).exists()), None):
        raise CannotStart(f"`{clash}` exists already. Choose another title, or give --into FOLDER.")
    lines = [f"Wrote {path}" for path in _write(draft, folder)]
    if draft.obstacle:
        lines += ["", f"The game does not work with it yet, so it is in comments: {draft.obstacle}"]
    lines += [
        "",
        f"Change {what}, then:",
        f"  {shell_command('rulesdsl', 'test', folder)}",
        f"  {shell_command('rulesdsl', 'play', folder, *choice)}",
    ]
    for line in lines:
        say(line)
