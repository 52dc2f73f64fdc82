"""Lets `search` learn a team game's habits once, in games of its own, before it plays for real.

The lessons depend on the rules, the setup and the effort, and on no real game.
"""

from __future__ import annotations

import contextlib
import json
import weakref
from array import array
from collections.abc import Mapping, Sequence
from operator import add
from typing import Any

from rulesdsl.compiler.kernel import layout, memory
from rulesdsl.runtime.bot_driver import BotName, call_until, seat_bots
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.machines.machine import Trap

MOST_GAMES = 16
EFFORT_A_GAME = 12
"""A bot practises one game for each so many playouts of its effort."""
LONGEST_GAME = 1000
PUPIL = BotName("search", 48)
SEED_WORDS = 0x5EED0001, 0x1E550175
KEPT = 64

_known: weakref.WeakKeyDictionary[Game, dict[str, array[int]]] = weakref.WeakKeyDictionary()


def course_for(
    game: Game, players: int, settings: Mapping[str, Any], bots: Sequence[BotName]
) -> str:
    """All that the lessons depend on beside the rules. Line-ups share those of the default."""
    effort = max((bot.effort for bot in bots if bot.kind == "search"), default=0)
    games = min(effort // EFFORT_A_GAME, MOST_GAMES)
    if players < memory.SMALLEST_TEAM or not game.program.rules.standard["outlook of"].reactions:
        games = 0
    chosen = game.defaults | game.settle(settings)
    single = {name: value for name, value in chosen.items() if not isinstance(value, list)}
    return json.dumps([games, players, single])


def lessons_of(game: Game, course: str) -> array[int]:
    """The habits with which each seat starts a game."""
    known = _known.setdefault(game, {})
    if (lessons := known.get(course)) is None:
        if len(known) >= KEPT:
            known.clear()
        lessons = known[course] = _practise(game, *json.loads(course))
    return lessons


def _practise(game: Game, games: int, players: int, settings: dict[str, Any]) -> array[int]:
    """The mean of the habits after each game, which is steadier than the last of them."""
    total = [0] * memory.HABIT_WORDS
    if not games:
        return array("i", total)
    machine, links = game.machine(), game.program.links
    machine.write(links.arena, game.blank_image(players, settings))
    machine.set(memory.PRACTISING, 1)
    low, high = SEED_WORDS
    for number in range(games):
        seat_bots(machine, game.program, [PUPIL] * players)
        machine.set(layout.GAMES_DONE, 0)
        with contextlib.suppress(Trap):
            arguments = links.arena, low + number, high, 1, LONGEST_GAME, 0
            call_until(machine, 0, "play_bot_games", *arguments)
        if not machine.get(memory.HAS_RACED):
            return array("i", total)  # The tree does better with what it learns in each game.
        habits = machine.read(links.arena_end - memory.LESSONS, memory.HABIT_WORDS)
        total = list(map(add, total, habits))
    return array("i", [weight // games for weight in total])
