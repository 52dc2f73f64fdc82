"""Runs one scenario, and says why it failed."""

from __future__ import annotations

import itertools
import time
from dataclasses import replace

from rulesdsl.compiler.kernel import layout
from rulesdsl.compiler.lower.program import SETUP_ONLY
from rulesdsl.diagnostics.record import Diagnostic, Note, Span
from rulesdsl.diagnostics.suggest import closest
from rulesdsl.language.model import scenario as steps
from rulesdsl.language.model.scenario import Scenario, Step
from rulesdsl.language.model.symbols import Thing, Value
from rulesdsl.runtime.errors import IllegalMove, RuleFault, ScriptError, SettingsError
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.log import Entry
from rulesdsl.runtime.messages import render
from rulesdsl.runtime.names import folded
from rulesdsl.runtime.questions import Move
from rulesdsl.runtime.runner import Position, Runner
from rulesdsl.runtime.script import Outcome, Script
from rulesdsl.runtime.seeds import normal_seed
from rulesdsl.runtime.settings import Settings, count_players
from rulesdsl.tools.testing.cases import Case, Problem

MOST_SETUP_QUESTIONS = 2000
TRACE_LINES = 25
LISTED_MOVES = 30


def run_scenario(game: Game, scenario: Scenario, runner: Runner, trace: int = TRACE_LINES) -> Case:
    """The game must be compiled with the scenario. A failure shows the last `trace` events."""
    started = time.perf_counter()
    problems = []
    if _Run(game, scenario, runner).failure():
        run = _Run(game, scenario, game.tracer)
        if failure := run.failure():
            events = len(run.log) if len(run.log) > trace else 0
            problems.append(Problem(failure, run.situation() + run.trace(trace), events=events))
    return Case("scenarios", scenario.name, scenario.span, time.perf_counter() - started, problems)


class _Failed(Exception):
    def __init__(self, message: str, help: str | None = None) -> None:
        super().__init__(message)
        self.help = help


class _Run:
    position: Position

    def __init__(self, game: Game, scenario: Scenario, runner: Runner) -> None:
        self.game = game
        self.scenario = scenario
        self.runner = runner
        self.entries = game.program.entries
        self.span = scenario.span
        self.log: list[Entry] = []
        self.is_set_up = False

    def failure(self) -> Diagnostic | None:
        try:
            for step in self.set_up():
                self.span = step.span
                self.take(step)
        except _Failed as failed:
            return Diagnostic("scenario-failed", str(failed), self.span, failed.help)
        except (ScriptError, SettingsError) as error:
            return Diagnostic("scenario-failed", str(error), self.span)
        except RuleFault as fault:
            note = Note(self.span, "The scenario had come this far.")
            return replace(fault.revealed().diagnostics[0], notes=(*fault.notes, note))
        return None

    def set_up(self) -> list[Step]:
        """Runs `setup`, with the steps that are meant for it. Returns the others."""
        scenario, program = self.scenario, self.game.program
        players = count_players(program.rules, scenario.players)
        image = Settings(program, self.game.names).image(players, scenario.settings)
        self.position = Position(image, Script())
        early = list(
            itertools.takewhile(lambda s: isinstance(s, steps.Pick | steps.Script), scenario.steps)
        )
        for step in early:
            if isinstance(step, steps.Script):
                self.script(step)
        picks = [step for step in early if isinstance(step, steps.Pick)]
        seed = normal_seed(scenario.seed)
        self.position = self.runner.start(self.position, seed, SETUP_ONLY, self.log)
        while question := self.position.question:
            if self.position.moves == MOST_SETUP_QUESTIONS:
                raise _Failed("`setup` never ends when each question gets its first option.")
            move = self.offered(picks[0].move) if picks else None
            if move:
                del picks[0]
            self.position = self.runner.play(self.position, move or question.moves[0], self.log)
        if picks:
            self.span = picks[0].span
            raise _Failed(
                f'`setup` never offered "{picks[0].move}".',
                "A `choose` before any statement answers a question of `setup`. "
                "To answer one of the game itself, write `play` above it.",
            )
        self.log.clear()
        self.is_set_up = True
        return scenario.steps[len(early) :]

    def take(self, step: Step) -> None:
        match step:
            case steps.Run():
                self.position = self.runner.interrupt(self.position, self.entries[step], self.log)
            case steps.Script():
                self.script(step)
            case steps.Pick():
                self.position = self.runner.play(self.position, self.require(step.move), self.log)
            case steps.Expect():
                self.expect(step)
            case steps.ExpectMoves():
                self.expect_moves(step)

    def script(self, step: steps.Script) -> None:
        outcomes = tuple(map(_outcome, step.outcomes))
        if step.chance == "shuffle":
            more = Script(shuffles={self.evaluate(step): (outcomes,)})
        else:
            more = Script(rolls=outcomes) if step.chance == "roll" else Script(picks=outcomes)
        self.position = replace(self.position, script=self.position.script.then(more))

    def evaluate(self, step: Step) -> int:
        with self.runner.at(self.position) as machine:
            return machine.call("evaluate", self.entries[step], 0)

    def expect(self, step: steps.Expect) -> None:
        if self.evaluate(step):
            return
        found = " ".join(map(render, self.runner.shown)) or "it does not hold"
        raise _Failed(f"Expected `{step.source}`, but {found}.")

    def expect_moves(self, step: steps.ExpectMoves) -> None:
        if step.test == "illegal":
            for name in step.moves:
                if self.offered(name):
                    raise _Failed(f'Expected "{name}" to be illegal, but it is offered.')
                if move := next((m for m in self.moves() if self.may_mean(name, m.id)), None):
                    raise _Failed(f'Expected "{name}" to be illegal, but "{move.id}" is offered.')
            return
        named = [self.require(name) for name in step.moves]
        others = [move for move in self.moves() if move not in named]
        if step.test == "moves" and others:
            raise _Failed(f"Expected only these moves, but there is also {_listed(others)}.")

    def may_mean(self, name: str, move: str) -> bool:
        """Whether a name is a move's first words, or the move with a word that no rule has."""
        typed, words = folded(name).split(), folded(move).split()
        slips = [(a, b) for a, b in zip(typed, words, strict=False) if a != b]
        if len(typed) > len(words) or len(slips) > 1:
            return False
        if not slips:
            return True
        program = self.game.program
        texts = [thing.title for thing in program.rules.things] + program.texts
        texts += [part for site in program.sites for part in site.template if isinstance(part, str)]
        known = {word for text in texts for word in folded(text).split()}
        slip, meant = slips[0]
        return slip.isalpha() and slip not in known and bool(closest(slip, [meant]))

    def moves(self) -> tuple[Move, ...]:
        return self.position.question.moves if self.position.question else ()

    def offered(self, name: str) -> Move | None:
        try:
            return self.position.question.find(name) if self.position.question else None
        except IllegalMove:
            return None

    def require(self, name: str) -> Move:
        if move := self.offered(name):
            return move
        lack = "it is not" if self.moves() else "no question is open"
        ids = [move.id for move in self.moves()]
        shorter = (offer for offer in ids if folded(name).startswith(f"{folded(offer)} "))
        meant = max(shorter, key=len, default=None) or closest(name, ids)
        raise _Failed(
            f'Expected "{name}" to be offered, but {lack}.', meant and f'Did you mean "{meant}"?'
        )

    def situation(self) -> list[str]:
        """The open question, or the ending."""
        if not hasattr(self, "position"):
            return []
        if question := self.position.question:
            prompt = f' "{question.prompt_text}"' if question.prompt_text else ""
            return [
                f"Player {question.seat + 1} is asked{prompt} at {_place(question.site.span)}.",
                f"The moves are: {_listed(list(question.moves))}",
            ]
        if self.position.word(layout.OVER):
            reason = self.game.program.texts[self.position.word(layout.REASON)]
            return [f'The game is over: "{reason}".']
        return []

    def trace(self, most: int) -> list[str]:
        shown = self.log[max(0, len(self.log) - most) :]
        if not shown:
            return []
        since = "after `setup`" if self.is_set_up else "in `setup`"
        part = f", the last {most} of {len(self.log)}" if shown != self.log else ""
        return [f"What happened {since}{part}:", *(f"  {_event(entry)}" for entry in shown)]


def _event(entry: Entry) -> str:
    text = entry.full
    if entry.seat is not None:
        text = f'Player {entry.seat + 1} chooses "{text}"'
    elif entry.kind == "say":
        text = f'says "{text}"'
    return f"{text}  [{_place(entry.site.span)}, {entry.site.rule}]"


def _place(span: Span) -> str:
    return f"{span.path}:{span.line}"


def _listed(moves: list[Move]) -> str:
    listed = ", ".join(f'"{move.id}"' for move in moves[:LISTED_MOVES])
    return listed + (f" and {len(moves) - LISTED_MOVES} more" if moves[LISTED_MOVES:] else "")


def _outcome(value: Value) -> Outcome:
    if isinstance(value, Thing):
        return tuple(value.copies or [value])
    if value is None or isinstance(value, int):
        return value
    raise ScriptError("Only numbers and things can be scripted.")
