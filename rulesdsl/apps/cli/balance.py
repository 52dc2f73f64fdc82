"""`rulesdsl balance`"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from rulesdsl.apps.cli.edit import edit_command
from rulesdsl.apps.cli.loading import load_game
from rulesdsl.apps.cli.options import pack_argument
from rulesdsl.apps.cli.output import CONTENT_ERROR, INTERRUPTED, print_json, say, tell
from rulesdsl.apps.cli.playing import Asked, Session, as_usage, playing_options
from rulesdsl.diagnostics.text import printable
from rulesdsl.host.files import write_atomically
from rulesdsl.host.loading import load
from rulesdsl.host.packs.find import find_pack
from rulesdsl.host.packs.folder import manifest_in
from rulesdsl.host.replays import keep_replay, replay_command
from rulesdsl.runtime.game import Game
from rulesdsl.tools.balance import bands, summary
from rulesdsl.tools.balance.page import page
from rulesdsl.tools.balance.study import Request, Study
from rulesdsl.tools.printing.pages import MARK

_NOT_WITH_CHECK = ("settings", "players", "bots", "against", "html", "no_advice")


@click.command("balance")
@pack_argument
@click.option("--against", metavar="PACK", help="Play an earlier version too, on the same seeds.")
@click.option(
    "--html",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    metavar="FILE",
    help="Also write the report as a page with plots.",
)
@click.option("--check", is_flag=True, help="Test the bands under `balance:` in pack.yaml instead.")
@click.option("--strict", is_flag=True, help="With --check, an undecided band fails too.")
@click.option("--no-advice", is_flag=True, help="Leave out the experiments: they take most time.")
@playing_options(
    "search",
    400,
    "How many the survey has; the experiments are in proportion. "
    "With --check, the most for each case.",
)
def command(
    pack: str,
    against: str | None,
    html: Path | None,
    check: bool,
    strict: bool,
    no_advice: bool,
    **options: Any,
) -> None:
    """Say whether a pack is too easy or too hard, why, and what to change.

    The survey's games are spread over every player count and setting that you do not fix.
    Exits with 1 if a game had a rule fault or stalled, or if a band does not hold.
    """
    asked = Asked(**options)
    _refuse_mixed_options(check, strict)
    if html:
        _refuse_a_bad_place(html)
    packs = (pack, *asked.add_ons)
    game = load_game(*packs)
    if check:
        cases = bands.cases_of(game, [_name(given) for given in packs], asked.seed)
        if not cases:
            raise click.UsageError("The pack has no band. Write one under `balance:` in pack.yaml.")
        sys.exit(_check(Session(asked), cases, asked.games, strict, asked.as_json))
    rival = None if against is None else _earlier(game, packs, against)
    names = tuple(map(_name, packs))
    with as_usage():
        request = Request(
            asked.players,
            asked.settings,
            asked.games,
            asked.seed,
            asked.bots,
            not no_advice,
            names,
            rival,
        )
        study = Study(game, request)
    session = Session(asked)

    told: set[str] = set()

    def announce(report: dict[str, Any]) -> None:
        session.bar.clear()
        for news in summary.news(report):
            if news not in told:
                told.add(news)
                tell(f"So far: {news}")

    if not asked.as_json or sys.stderr.isatty():
        study.announce = announce
    with session.playing() as crew:
        crew.follow(study.steps())
    result = study.report(replays=True)
    for row, save in zip(result["replays"], study.saves, strict=True):
        row |= _kept(save)
    for row in result["edits"]:
        row["command"] = edit_command(row["file"], row["line"], row["before"], row["after"])
    result |= {
        "against": against,
        "interrupted": session.interrupted,
        "seconds": round(crew.seconds, 6),
        "failures": session.report_failures(study.runs),
    }
    try:
        _show(result, asked.as_json, summary.report_lines(result))
    finally:
        if html:
            write_atomically(html, page(result, study.saves).encode())
            tell(f"Wrote {html}.")
    if session.interrupted or result["failures"]:
        sys.exit(INTERRUPTED if session.interrupted else CONTENT_ERROR)


def _check(
    session: Session, cases: Sequence[bands.Case], games: int, strict: bool, as_json: bool
) -> int:
    with session.playing() as crew:
        crew.follow(bands.check(cases, games))
    rows = [case.json() for case in cases]
    failures = session.report_failures([case.run for case in cases])
    failing = ("outside", "undecided") if strict else ("outside",)
    passed = not (failures or session.interrupted or any(c.verdict in failing for c in cases))
    result = {"passed": passed, "cases": rows, "interrupted": session.interrupted}
    _show(result | {"failures": failures}, as_json, summary.case_lines(rows))
    return 0 if passed else INTERRUPTED if session.interrupted else CONTENT_ERROR


def _refuse_mixed_options(check: bool, strict: bool) -> None:
    if strict and not check:
        raise click.UsageError("--strict goes with --check.")
    ctx = click.get_current_context()
    for option in ctx.command.params if check else ():
        name = option.name or ""
        if name in _NOT_WITH_CHECK and ctx.get_parameter_source(name) != ParameterSource.DEFAULT:
            raise click.UsageError(f"--check plays what the bands say: leave out {option.opts[0]}.")


def _refuse_a_bad_place(path: Path) -> None:
    """Before the games are played, so that none are wasted."""
    if not path.parent.is_dir():
        raise click.UsageError(printable(f"There is no folder {path.parent} for the page."))
    if not os.access(path.parent, os.W_OK) and (path.is_file() or not path.exists()):
        raise click.UsageError(printable(f"The page cannot be written in {path.parent}."))
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(1000)
        if start and MARK.encode() not in start:
            message = f"{path} is not a page that rulesdsl wrote. Choose another name."
            raise click.UsageError(printable(message))


def _name(pack: str) -> str:
    return manifest_in(find_pack(pack, {}), {}).name


def _earlier(game: Game, packs: Sequence[str], against: str) -> Game:
    """`against` stands in for the pack of its name; failing that, for the first."""
    name = _name(against)
    if any(pack.name == name for pack in game.sources):
        return load(against, *(pack for pack in packs if _name(pack) != name))
    return load(against, *packs[1:])


def _kept(save: str) -> dict[str, str]:
    path = keep_replay(save, prefix="typical")
    return {"replay": str(path), "command": replay_command(path)}


def _show(result: dict[str, Any], as_json: bool, lines: Iterable[str]) -> None:
    if as_json:
        print_json(result)
        return
    for line in lines:
        say(line)
