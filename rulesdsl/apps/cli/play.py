"""`rulesdsl play`"""

from __future__ import annotations

import contextlib
import os
import sys
from pathlib import Path

import click

from rulesdsl.apps.cli.loading import load_game
from rulesdsl.apps.cli.options import players_option, seed_option, set_option, with_option
from rulesdsl.apps.cli.output import CONTENT_ERROR, wants_color
from rulesdsl.apps.terminal.saving import Keeper, is_taken
from rulesdsl.apps.terminal.screen import Screen
from rulesdsl.apps.terminal.session import Chooser, Session
from rulesdsl.diagnostics.record import RulesError
from rulesdsl.diagnostics.text import printable
from rulesdsl.host.loading import restore
from rulesdsl.host.packs.changes import changed_since
from rulesdsl.host.packs.find import UnknownPack, find_pack
from rulesdsl.host.packs.folder import manifest_in
from rulesdsl.host.replays import resume_command
from rulesdsl.runtime.errors import SettingsError
from rulesdsl.runtime.state import State

_NOTE = "terminal bots"
_PERSON = "human"


@click.command("play")
@click.argument("pack", required=False)
@with_option
@set_option
@players_option
@seed_option
@click.option(
    "--bot",
    "bots",
    metavar="SEAT=BOT",
    multiple=True,
    help="Let a bot (random, greedy or search) play a seat (1, 2, ... or all). May be repeated.",
)
@click.option(
    "--save",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep the game in this file, after every move.",
)
@click.option(
    "--resume",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Go on with a saved game.",
)
@click.option(
    "--companion",
    is_flag=True,
    help="Follow a game at a real table: each draw, deal and roll is asked of you.",
)
def command(
    pack: str | None,
    add_ons: tuple[str, ...],
    settings: dict[str, str],
    players: int | None,
    seed: int | None,
    bots: tuple[str, ...],
    save: Path | None,
    resume: Path | None,
    companion: bool,
) -> None:
    """Play a game in the terminal. Type `help` there for what you can do."""
    if save and is_taken(save) and not (resume and save.samefile(resume)):
        message = f"`{save}` exists. Go on with it by --resume, or choose another file."
        raise click.UsageError(printable(message))
    keeper, screen = Keeper(resume), Screen(color=wants_color(sys.stdout))
    if resume:
        if add_ons or settings or players or seed is not None:
            raise click.UsageError("A saved game has its own packs, settings, players and seed.")
        state = restore(keeper.read(), file=str(resume))
        if companion and not state.game.program.links.is_companion:
            raise click.UsageError("That game was not begun with --companion.")
        if pack:
            _refuse_another_game(pack, state)
        for name, files in changed_since(state.game.sources, pack):
            screen.say(
                f"The pack {name} has changed since this game began ({files}). The game goes on "
                "under the rules that it began with; a new game has the new ones."
            )
    elif pack and pack.lower().endswith(".json") and os.path.isfile(pack):
        raise click.UsageError(printable(f"To go on with a saved game: {resume_command(pack)}"))
    elif pack:
        try:
            state = load_game(pack, *add_ons).new(players, seed, settings, companion=companion)
        except SettingsError as error:
            raise click.UsageError(printable(str(error))) from None
    else:
        raise click.UsageError("Name a pack to play (see `rulesdsl list`), or give --resume FILE.")
    choosers = _seat_bots(state, bots)
    if choosers and state.game.program.links.is_companion:
        raise click.UsageError("A bot cannot hold real cards: leave out --bot with --companion.")
    if save:
        keeper = keeper if resume and is_taken(save) else Keeper(None)
        keeper.move_to(save, state)
    session = Session(state, choosers, keeper, screen)
    session.run()
    if session.had_fault:
        sys.exit(CONTENT_ERROR)


def _refuse_another_game(pack: str, state: State) -> None:
    """The saved pack's folder may be gone by now, so a name that leads nowhere is let pass."""
    with contextlib.suppress(UnknownPack, RulesError):
        name = manifest_in(find_pack(pack), {}).name
        if all(saved.name != name for saved in state.game.sources):
            message = f"That is a saved game of {state.game.title}, not of {name}."
            raise click.UsageError(printable(message))


def _seat_bots(state: State, entries: tuple[str, ...]) -> dict[int, Chooser]:
    """The save remembers the bots, in its notes."""
    noted = state.notes.get(_NOTE)
    is_usable = isinstance(noted, list) and len(noted) == state.players
    names = [str(name) for name in noted] if noted and is_usable else [_PERSON] * state.players
    pairs = [[part.strip().lower() for part in entry.partition("=")[::2]] for entry in entries]
    # Only someone who counts seats as the Python API does would name a seat 0.
    first = 0 if any(seat == "0" for seat, _ in pairs) else 1
    seats = {str(seat + first): [seat] for seat in range(state.players)}
    seats["all"] = list(range(state.players))
    for entry, (seat, name) in zip(entries, pairs, strict=True):
        if seat not in seats or not name:
            message = f"Write SEAT=BOT, with one of the seats {', '.join(seats)}; not `{entry}`."
            raise click.BadParameter(printable(message), param_hint="--bot")
        for index in seats[seat]:
            names[index] = name
    state.notes[_NOTE] = names
    return {seat: _bot(name, seat, state) for seat, name in enumerate(names) if name != _PERSON}


def _bot(name: str, seat: int, state: State) -> Chooser:
    from rulesdsl.bots import make_bot

    try:
        return make_bot(name, seed=(state.seed + seat + 1) % 2**63).choose
    except ValueError as error:
        raise click.BadParameter(printable(str(error)), param_hint="--bot") from None
