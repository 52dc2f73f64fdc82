"""Whether a pack is too easy, in its band or too hard, in no more games than it takes to tell."""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

from rulesdsl.language.packs.bands import Band
from rulesdsl.runtime.bot_driver import BOTS, BotName
from rulesdsl.tools.balance import bands
from rulesdsl.tools.balance.bands import FIRST_LOOK, Case
from rulesdsl.tools.balance.observations import Notes
from rulesdsl.tools.balance.report import side_of
from rulesdsl.tools.balance.scheduler import Run, Step, Steps
from rulesdsl.tools.balance.statistics import rate

Word = Literal["too easy", "in band", "too hard", "undecided"]

OTHER_BOTS = (1 / 4, 8), (3, 12)
"""A weaker and a stronger bot: its effort as a multiple, and what `--games` is divided by."""
GLANCE = 16
"""So many games of the first look get a verdict of their own, as long games make it a wait."""


def word_for(wins: int, games: int, band: Band, looks: int = 1, cases: int = 1) -> Word:
    found = bands.verdict(wins, games, band, looks, cases)
    if found == "outside":
        return "too hard" if wins < band.low * games else "too easy"
    return "in band" if found == "inside" else "undecided"


class Judge:
    """Judges the mean over some setups of one band. One that is clearly outside decides alone."""

    def __init__(self, cases: Sequence[Case], games: int, seed: int) -> None:
        most = min(len(cases), FIRST_LOOK, games)
        self.cases = [cases[i] for i in sorted(random.Random(seed).sample(range(len(cases)), most))]
        self.band, self.seat = cases[0].band, cases[0].seat
        self.word: Word = "undecided"
        self._games, self._looks = games, bands.looks(games)
        self._looks_taken = 0
        self._deciding = self.cases
        self._others: list[Run] = []
        for index, case in enumerate(self.cases):
            case.run.notes, case.run.first = Notes(), index * games

    @property
    def focus(self) -> Run | None:
        """The setup that misses most; if none does, that of the usual number of players."""

        def rank(case: Case) -> tuple[float, int]:
            found = rate(*case.run.count(self.seat))
            sides = {"too hard": -found.high, "too easy": found.low}
            usual = case.run.game.default_players
            return -sides.get(self.word, 0), abs(case.run.plan.players - usual)

        played = [case for case in self._deciding if case.run.ended]
        return min(played, key=rank).run if played else None

    @property
    def is_done(self) -> bool:
        is_sure = self.word.startswith("too") or (self.word == "in band" and len(self.cases) == 1)
        has_failed = all(case.run.has_failed for case in self.cases)
        is_last = self._looks_taken == len(self._looks)
        return self._looks_taken > 0 and (is_sure or has_failed or is_last)

    def glance(self) -> Steps[None]:
        """The first `look` must follow, and takes no account of this verdict."""
        yield from self._play(min(GLANCE, self._looks[0]))

    def look(self) -> Steps[None]:
        """Plays more games, and judges again."""
        yield from self._play(self._looks[self._looks_taken])
        self._looks_taken += 1

    def _play(self, games: int) -> Steps[None]:
        for case in self.cases:
            case.run.games = max(case.run.games, math.ceil(games / len(self.cases)))
        yield Step("Playing for the verdict", [case.run for case in self.cases])
        self.word = self._judged(len(self._looks))

    def other_bots(self) -> Steps[None]:
        """Plays the seeds of the `focus` with less and with more effort."""
        if (focus := self.focus) is None:
            return
        bots = [BotName.read(bot) for bot in focus.plan.bots]
        if any(bot.kind != "search" for bot in bots):
            return
        for times, share in OTHER_BOTS:
            efforts = (min(max(round(bot.effort * times), 1), BOTS["search"][2]) for bot in bots)
            plan = replace(focus.plan, bots=tuple(f"search:{effort}" for effort in efforts))
            self._others.append(Run(focus.game, plan, math.ceil(self._games / share), focus.first))
        yield Step("Trying a weaker and a stronger bot", self._others)

    def json(self) -> dict[str, Any]:
        band, focus = self.band, self.focus
        ladder = [self._others[0], focus, self._others[1]] if self._others and focus else []
        return {
            "file": band.span.file,
            "line": band.span.line,
            "ends": [band.low, band.high],
            "seat": self.seat,
            "side": side_of([case.run for case in self.cases], self.seat),
            **self._row([case.run for case in self._deciding]),
            "is_of_one": len(self._deciding) < len(self.cases),
            "setups": [setup_of(case.run) | self._row([case.run]) for case in self.cases],
            "focus": focus and setup_of(focus),
            "bots": [
                {"bot": str(BotName.read(run.plan.bots[0]))}
                | self._row([run])
                | {"verdict": word_for(*run.count(self.seat), band)}
                for run in ladder
                if run.ended
            ],
        }

    def _judged(self, looks: int) -> Word:
        self._deciding = self.cases
        row = self._row([case.run for case in self.cases])
        whole = word_for(row["wins"], row["games"], self.band, looks)
        if not whole.startswith("too") and len(self.cases) > 1:
            for case in self.cases:
                word = word_for(*case.run.count(self.seat), self.band, looks, len(self.cases))
                if word.startswith("too"):
                    self._deciding = [case]
                    return word
        return whole

    def _row(self, runs: Sequence[Run]) -> dict[str, Any]:
        wins, games = (sum(run.count(self.seat)[part] for run in runs) for part in (0, 1))
        return {"games": games, "wins": wins, **rate(wins, games).json("rate")}


def setup_of(run: Run) -> dict[str, Any]:
    return {"players": run.plan.players, "settings": run.plan.settings}
