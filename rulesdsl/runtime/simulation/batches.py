"""Plays many games by bots, whole batches at a time inside the executor."""

from __future__ import annotations

import contextlib
import json
import time
import zlib
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from rulesdsl.compiler.kernel import layout, memory, playout
from rulesdsl.compiler.lower.program import WHOLE_GAME
from rulesdsl.runtime.bot_driver import bots_by_seat, call_until, seat_bots
from rulesdsl.runtime.errors import RuleFault
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.machines.machine import Machine, MachineError, Trap
from rulesdsl.runtime.practice import course_for, lessons_of
from rulesdsl.runtime.seeds import game_seed, seed_words
from rulesdsl.runtime.simulation.tally import KEPT_FAILURES, Failure, Tally
from rulesdsl.runtime.state import State

BATCH_SECONDS = 0.05
"""About how long a call into the executor lasts, and so how long Ctrl-C and progress wait."""
STALL_REPLAY = 1000
"""How many decisions of a stalled game are saved."""


@dataclass(frozen=True)
class Plan:
    """All that decides a run's games. Game `n` has the seed `game_seed(seed, n)`.

    With `checked`, a broken invariant is a fault. A game stalls after `limit` decisions.
    `bots` has one name for all seats, or one for each. `trial` has more settings, which the digest
    does not name.
    """

    players: int
    seed: int = 0
    settings: dict[str, Any] = field(default_factory=dict)
    checked: bool = False
    limit: int = layout.MOST_DECISIONS
    bots: tuple[str, ...] = ("random",)
    trial: dict[str, Any] = field(default_factory=dict)

    def course_in(self, game: Game) -> str:
        """What the bots practise."""
        bots = bots_by_seat(self.bots, self.players)
        return course_for(game, self.players, self.settings | self.trial, bots)


class Simulator:
    """Plays one plan's games on one machine. Raises `SettingsError` if the rules refuse it."""

    def __init__(self, game: Game, plan: Plan, machine: Machine) -> None:
        self.game = game
        self.plan = plan
        self.machine = machine
        self.image = game.blank_image(plan.players, plan.settings | plan.trial)
        self.salt = zlib.crc32(json.dumps(game.defaults | game.settle(plan.settings)).encode())
        """Sets apart the digests of settings under which the games happen to run alike."""
        links = game.program.links
        self.records = links.arena + len(self.image)
        self.capacity = memory.RECORDS_WORDS // playout.RECORD_WORDS
        self.bots = bots_by_seat(plan.bots, plan.players)
        self.thinks = any(bot.kind != "random" for bot in self.bots)
        self.course = plan.course_in(game)
        self.lessons: array[int] | None = None
        """Those of the `course`. Unless they are given, the first game with bots learns them."""

    def play(self, games: int, first: int = 0) -> Tally:
        total = Tally([0] * self.plan.players)
        for batch in self.batches(games, first):
            total.add(batch)
        return total

    def batches(self, games: int, first: int = 0) -> Iterator[Tally]:
        """Plays the games numbered from `first` on, and yields each batch's tally."""
        end, size = first + games, 1
        while first < end:
            batch = self.play_batch(first, min(size, end - first, self.capacity))
            first += batch.games
            fitting = int(batch.games * BATCH_SECONDS / max(batch.seconds, 1e-6))
            size = max(1, min(fitting, 4 * batch.games))
            yield batch

    def play_batch(self, first: int, games: int) -> Tally:
        """Plays that many games, or up to and with the first that faults."""
        machine, started = self.machine, time.perf_counter()
        machine.write(self.game.program.links.arena, self.image)
        machine.set(layout.GAMES_DONE, 0)
        fault = None
        try:
            self.run(*seed_words(game_seed(self.plan.seed, first)), games)
        except Trap as trap:
            fault = trap
        done = machine.get(layout.GAMES_DONE)
        tally = self.count(first, machine.read(self.records, done * playout.RECORD_WORDS))
        if fault:
            decisions = machine.get(layout.DECISIONS) - machine.get(layout.INLINE)
            failure = Failure(first + done, decisions, fault.site)
            if self.game.program.sites[fault.site].role == "refusal":
                # This raises the refusal, in the rules' own words.
                self.replay(
                    failure.number,
                    self.last_choices() if self.thinks else self.choices(failure.number, decisions),
                )
            tally.add(Tally([0] * self.plan.players, games=1, faults=1, decisions=decisions))
            tally.course += first + done
            tally.failures.append(failure)
        tally.seconds = time.perf_counter() - started
        return tally

    def run(self, low: int, high: int, games: int) -> None:
        """Has the machine fill in the records of a batch, as the kernel's `play_games` does."""
        arena, plan = self.game.program.links.arena, self.plan
        if not self.thinks:
            self.machine.call("play_games", arena, low, high, games, plan.limit, plan.checked)
            return
        seat_bots(self.machine, self.game.program, self.bots)
        self.lessons = self.lessons or lessons_of(self.game, self.course)
        self.machine.write(self.game.program.links.arena_end - memory.LESSONS, self.lessons)
        limit = min(plan.limit, memory.LONGEST_GAME)
        call_until(self.machine, 0, "play_bot_games", arena, low, high, games, limit, plan.checked)

    def last_choices(self) -> list[int]:
        """The index of each move of the game played last. Only if a bot `thinks`."""
        moves = self.game.program.links.arena_end - memory.MOVES
        return list(self.machine.read(moves, self.machine.get(layout.DECISIONS)))

    def count(self, first: int, records: Sequence[int]) -> Tally:
        def column(word: int) -> Sequence[int]:
            return records[word :: playout.RECORD_WORDS]

        winners, decisions = column(playout.RECORD_WINNERS), column(playout.RECORD_DECISIONS)
        tally = Tally([0] * self.plan.players, games=len(winners), decisions=sum(decisions))
        tally.course = sum(column(playout.RECORD_HASH)) + tally.games * self.salt
        endings = Counter(zip(winners, column(playout.RECORD_REASON), strict=True))
        for (seats, reason), games in endings.items():
            if seats == playout.RECORD_STALLED:
                tally.stalls += games
                continue
            tally.reasons[self.game.program.texts[reason]] += games
            if seats == playout.RECORD_DRAWN:
                tally.draws += games
            elif seats == 0:
                tally.losses += games
            else:
                tally.wins = [won + games * (seats >> i & 1) for i, won in enumerate(tally.wins)]
        if tally.stalls:
            stalled = [i for i, seats in enumerate(winners) if seats == playout.RECORD_STALLED]
            tally.failures = [Failure(first + i, decisions[i], None) for i in stalled]
            del tally.failures[KEPT_FAILURES:]
        return tally

    def choices(self, number: int, limit: int) -> list[int]:
        """The index of each of the first moves of a game, up to any fault."""
        if self.thinks:
            self.play_batch(number, 1)
            return self.last_choices()[:limit]
        made: list[int] = []
        with contextlib.suppress(Trap):
            for index in islice(self.steps(number), limit):
                made.append(index)
        return made

    def moves_of(self, number: int) -> list[int]:
        """The index of each move of the game played last, which has this number and ended."""
        return self.last_choices() if self.thinks else list(self.steps(number))

    def steps(
        self,
        number: int,
        moves: Sequence[int] | None = None,
        machine: Machine | None = None,
        entry: int = WHOLE_GAME,
    ) -> Iterator[int]:
        """Plays a game again, and stops at each question with the index of the move to come.

        Without `moves`, if a bot `thinks`, it must be the game played last. May raise `Trap`.
        """
        machine, arena = machine or self.machine, self.game.program.links.arena
        moves = self.last_choices() if moves is None and self.thinks else moves
        made = None if moves is None else iter(moves)
        machine.write(arena, self.image)
        machine.set(layout.UNTRACKED, 1)
        machine.call("set_table", arena, *seed_words(game_seed(self.plan.seed, number)))
        machine.call("begin", entry)
        while machine.get(layout.ASK_SEAT) >= 0:
            index = next(made) if made else machine.call("bot_below", machine.get(layout.ASK_COUNT))
            yield index
            machine.call("decide", index)

    def replay(self, number: int, choices: Sequence[int]) -> State:
        """A game of the plan after these moves. May raise `RuleFault`."""
        plan, seed = self.plan, game_seed(self.plan.seed, number)
        state = self.game.new(plan.players, seed, plan.settings | plan.trial, checked=plan.checked)
        for index in choices:
            state.apply(state.legal_moves()[index])
        return state

    def explain(self, failure: Failure, choices: Sequence[int] | None = None) -> RuleFault:
        """Plays a failed game again, for its line, its cause and its save.

        `choices` are its moves, if they are not those of the plan's bots.
        """
        is_stall = failure.site is None
        limit = min(STALL_REPLAY, failure.decisions) if is_stall else failure.decisions
        if choices is None:
            choices = self.choices(failure.number, limit)
        try:
            state = self.replay(failure.number, choices)
        except RuleFault as fault:
            return fault.revealed()
        question = state.position.question
        if not is_stall and failure.site == self.game.program.module.too_deep_site:
            # The interpreter has a larger stack.
            site = self.game.program.sites[failure.site or 0]
            return RuleFault(
                site.span, "", site.message, save=state.save(), sources=self.game.files
            )
        if not is_stall or question is None:
            raise MachineError(f"game {failure.number} did not fail again when it was replayed")
        cause = f"The game has not ended after {failure.decisions:,} decisions."
        site = question.site
        return RuleFault(site.span, site.rule, cause, save=state.save(), sources=self.game.files)
