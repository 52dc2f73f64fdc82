"""Takes a game from one position to the next, and notes what its rules say."""

from __future__ import annotations

import functools
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from rulesdsl import locks
from rulesdsl.compiler.ir.suspend import Mode
from rulesdsl.compiler.kernel import layout
from rulesdsl.compiler.kernel.layout import STATE, Channel
from rulesdsl.compiler.lower.program import WHOLE_GAME, Program
from rulesdsl.language.model.symbols import Cell, Thing
from rulesdsl.runtime.blame import blame
from rulesdsl.runtime.builds import PRESERVED, Builds
from rulesdsl.runtime.causes import Causes, Change, Frame
from rulesdsl.runtime.companion import read_inquiry
from rulesdsl.runtime.errors import RuleFault, SettingsError
from rulesdsl.runtime.hints import hinted_back
from rulesdsl.runtime.log import SECRET_MOVE, Entry, Sort, tell
from rulesdsl.runtime.machines.interpreter import Interpreter, Listener
from rulesdsl.runtime.machines.machine import Machine, Trap
from rulesdsl.runtime.machines.mailbox import Mailbox
from rulesdsl.runtime.messages import MOST_TOLD, Phrase, Reader, mentions, render, size
from rulesdsl.runtime.names import Names, word_of
from rulesdsl.runtime.questions import Move, Question, read_question
from rulesdsl.runtime.script import Script
from rulesdsl.runtime.seeds import seed_words

LINE_SIZE = 200
STEP_SIZE = 20
"""What a line, and a step in working out its holes, count toward `MOST_TOLD`."""
WARM_UP = 60
QUIET_USE = 10
"""A runner compiles after so many uses, of which a move that nobody reads counts for ten."""


@dataclass(frozen=True)
class Position:
    """A game between two steps. Nothing changes one, so states share them."""

    image: array[int]
    script: Script
    question: Question | None = None
    moves: int = 0
    frames: tuple[Frame, ...] = ()
    """The lines that wait for the answer, in a traced game."""

    def word(self, address: int) -> int:
        return self.image[address - STATE]


class Runner:
    """One machine, which serves any number of positions in turn.

    It is the interpreter at first, which starts at once. With `builds`, it is WebAssembly once the
    runner has been used enough to pay for compiling.

    The steps return the new position, and add what was said to `log`: also when they fault.
    With `trace`, each change is added too. `lines` collects the sites of the statements that ran.
    """

    def __init__(
        self,
        program: Program,
        names: Names,
        sources: Mapping[str, str],
        *,
        builds: Builds | None = None,
        trace: bool = False,
        lines: set[int] | None = None,
    ) -> None:
        self.sources = sources
        self.program = program
        self.names = names
        self._answer = "answer_at_table" if program.links.is_companion else "answer"
        listeners: dict[int, Listener] = {
            Channel.SAY: self._on_say,
            Channel.PROMPT: self._on_prompt,
            Channel.OPTION: self._on_option,
            Channel.SHOWN: self._on_shown,
            Channel.SHUFFLED: self._on_shuffled,
            Channel.CHANCE: self._on_chance,
        }
        self._causes = Causes(lambda: self.reader, self._on_change)
        if trace:
            listeners |= self._causes.listeners
            listeners[Channel.TRACE] = self._on_trace
        if lines is not None:
            listeners[Channel.LINE] = lambda site, _: lines.add(site)
        interpreter = Interpreter(program.module, listeners, PRESERVED)
        self.machine: Machine = interpreter
        self._listeners, self._drawn, self._builds = listeners, interpreter.drawn, builds
        self._is_traced = trace
        self._mailbox: Mailbox | None = None
        self._uses = self._users = 0
        self.reader = Reader(program, names, self.machine)
        self.shown: list[Phrase] = []
        """What the last step emitted on `Channel.SHOWN`."""
        self.unfilled: set[int] = set()
        """The sites of texts with a hole that faulted."""
        self._lock = locks.RLock()
        self._log: list[Entry] = []
        self._script = Script()
        self._moves = self._told = self._traced = 0
        self._prompt: Phrase = ()
        self._labels: list[Phrase] = []
        self._observed: tuple[int, Sequence[int]] | None = None
        self._is_onlooker = False
        self._change: Change | None = None

    @contextmanager
    def at(self, position: Position, log: list[Entry] | None = None) -> Iterator[Machine]:
        """Has the machine to itself, with the position in it. A trap leaves as a `RuleFault`."""
        with self._lock:
            if mailbox := self._mailbox or self._warm_up(1):
                mailbox.open()
            self.machine.write(STATE, position.image)
            self.machine.set(layout.WORK, self.program.links.stack_limit)
            self.machine.set(layout.FUEL, layout.STEPS_A_MOVE)
            self.machine.set(layout.TRACKING, 0)
            self._told = self._traced = self._drawn[layout.FUEL] = self.reader.spent = 0
            self._log = [] if log is None else log
            self._script, self._moves = position.script, position.moves
            self._prompt, self._labels, self.shown = (), [], []
            self._causes.frames[:], self._observed = position.frames, None
            self._users += 1
            try:
                yield self.machine
            except Trap as trap:
                raise self._fault(trap) from None
            finally:
                self._users -= 1

    def compile(self) -> None:
        """Changes to WebAssembly now, if it can, for a caller that will make many moves."""
        with self._lock:
            self._warm_up(WARM_UP)

    @contextmanager
    def as_known_to(
        self, position: Position, seat: int, log: list[Entry] | None = None, deal: int = 0
    ) -> Iterator[Machine]:
        """As `at`, for drawing: what the seat cannot know is dealt again, and `whenever` waits.

        The seat knows no more than it did, even if this deal would let it see a zone.
        """
        with self.at(position, log) as machine:
            self._observed = seat, self.observe(seat)
            machine.call("resample", seat, deal, 0)
            machine.set(layout.MODE, Mode.RUNNING)
            machine.set(layout.SETTLING, 1)
            yield machine

    @contextmanager
    def as_known_to_all(self, position: Position) -> Iterator[Machine]:
        """As `as_known_to` for seat 0, which first forgets whatever any seat does not know."""
        with self.at(position) as machine:
            links, seats = self.program.links, range(position.word(layout.PLAYERS))
            seen = list(map(min, zip(*map(self.reader.observe, seats), strict=True)))
            if links.has_secrets:
                things, first = self.program.rules.things[: links.movable], dict[str | None, int]()
                pools = [0 if seen[t.index] else first.setdefault(t.back, t.index) for t in things]
                machine.write(links.knowledge, [0, *pools, *[0] * len(seen)])
            machine.call("forget_private")
            self._observed, self._is_onlooker = (0, seen), True
            try:
                machine.call("resample", 0, 0, 0)
                machine.set(layout.MODE, Mode.RUNNING)
                machine.set(layout.SETTLING, 1)
                yield machine
            finally:
                self._is_onlooker = False

    def value_knowers(self, cell: Cell, thing: Thing | None) -> int:
        """The seats that know a variable, as bits."""
        if not cell.seen_by:
            return -1
        address = self.reader.address_of(cell, thing)
        if self._is_onlooker:
            return self.machine.get(address + 2 * self.program.links.secret_words)
        return self.reader.ask("value_knowers", address)

    def observe(self, seat: int) -> Sequence[int]:
        if self._observed and self._observed[0] == seat:
            return self._observed[1]
        return self.reader.observe(seat)

    def image(self) -> array[int]:
        return self.machine.read(STATE, self.machine.get(layout.SP) - STATE)

    def position(self) -> Position:
        """What the machine holds after running rules."""
        question = None
        if self.machine.get(layout.ASK_SEAT) >= 0:
            knowers = functools.cache(self.knowers)
            question = read_inquiry(self.reader) or read_question(
                self.reader, self._prompt, self._labels, knowers
            )
        return Position(
            self.image(), self._script, question, self._moves, tuple(self._causes.frames)
        )

    def knowers(self, thing: Thing) -> int:
        """The seats that know a thing, as bits. Asking costs the running rule nothing."""
        seats = self.reader.knowers(thing)
        if self._observed and thing.index <= self.program.links.movable:
            seat, seen = self._observed
            return seats if seen[thing.index] else seats & ~(1 << seat)
        return seats

    def start_quietly(self, blank: Position, seed: int, checked: bool) -> Position | None:
        """As `answer_quietly`, for the start of a whole game."""
        calls = ("seed_generator", *seed_words(seed)), ("begin", WHOLE_GAME)
        return self._run_quietly(blank, calls, 0, checked)

    def answer_quietly(self, position: Position, index: int, checked: bool) -> Position | None:
        """Makes a move with no text at all. The new question is worded when it is read.

        None if the move must be made by `play`: it faults, is traced or scripted, or interpreted.
        """
        return self._run_quietly(position, ((self._answer, index),), position.moves + 1, checked)

    def start(self, blank: Position, seed: int, entry: int, log: list[Entry]) -> Position:
        with self.at(blank, log) as machine:
            machine.call("seed_generator", *seed_words(seed))
            machine.call("begin", entry)
            return self.position()

    def play(self, position: Position, move: Move, log: list[Entry]) -> Position:
        """A thing in the move is named to those who saw it there, or know it afterwards."""
        question = position.question
        assert question is not None
        label = question.options[move.index].label
        with self.at(position, log) as machine:
            self._moves += 1
            chooser = 1 << question.seat
            known = {t: self._onlookers(t) | self.knowers(t) & chooser for t in mentions(label)}
            place = len(log)
            log.append(self._move_entry(question, label, known.__getitem__))
            machine.call(self._answer, move.index)
            if known:
                log[place] = self._move_entry(question, label, lambda t: known[t] | self.knowers(t))
            return self.position()

    def ask_again(self, position: Position, log: list[Entry]) -> Position:
        """Works out the open question afresh, after the game has been changed from outside."""
        if position.word(layout.ASK_SEAT) < 0:
            return position
        with self.at(position, log) as machine:
            machine.call(self._answer, layout.AGAIN)
            return self.position()

    def interrupt(self, position: Position, entry: int, log: list[Entry]) -> Position:
        """Runs an entry now. An open question stays open, unless the entry asks one or ends all."""
        held = (layout.MODE, layout.SP, layout.ASK_SEAT, layout.DEPTH, layout.SETTLING)
        with self.at(position, log) as machine:
            machine.set(layout.DEPTH, 0)
            machine.set(layout.SETTLING, 0)
            machine.call("begin", entry)
            if position.question is None or machine.get(layout.MODE) != Mode.RUNNING:
                return self.position()
            for address in held:
                machine.set(address, position.word(address))
            changed = replace(position, image=self.image(), script=self._script)
        return self.ask_again(changed, log)

    def check_invariants(self, position: Position) -> None:
        with self.at(position) as machine:
            machine.call("check_invariants")

    def _warm_up(self, uses: int) -> Mailbox | None:
        self._uses += uses
        if self._builds and self._uses >= WARM_UP and not self._users:
            compiled, self._builds = self._builds.telling, None
            if compiled:
                address = self.program.module.size
                self._mailbox = Mailbox(compiled, address, self._listeners, self._drawn)
                self.machine = self.reader.machine = self._mailbox.machine
        return self._mailbox

    def _run_quietly(
        self, position: Position, calls: Sequence[tuple[Any, ...]], moves: int, checked: bool
    ) -> Position | None:
        script = position.script
        if self._is_traced or script.rolls or script.picks or any(script.shuffles.values()):
            return None
        with self._lock:
            mailbox = self._mailbox or self._warm_up(QUIET_USE if moves else 0)
            if mailbox is None or moves >= layout.MOST_DECISIONS:
                return None
            machine = self.machine
            mailbox.close()
            machine.write(STATE, position.image)
            try:
                for call in calls:
                    machine.call(*call)
                image = self.image()
                seat = image[layout.ASK_SEAT - STATE]
                if checked and seat >= 0:
                    machine.call("check_invariants")
            except Trap:
                return None
        if seat < 0:
            return Position(image, script, None, moves)
        site = self.program.sites[image[layout.ASK_SITE - STATE]]
        question = Question.unworded(seat, site, functools.partial(self._word, image))
        return Position(image, script, question, moves)

    def _word(self, image: array[int]) -> Question | None:
        return self.ask_again(Position(image, Script()), []).question

    def _onlookers(self, thing: Thing) -> int:
        zone = self.reader.zone_of(thing) if self.program.links.has_secrets else 0
        return self.reader.viewers(zone) if zone else self.knowers(thing)

    def _move_entry(
        self, question: Question, label: Phrase, knowers: Callable[[Thing], int]
    ) -> Entry:
        audience = 1 << question.seat if question.site.secret else -1
        told = tell(label, self.machine.get(layout.PLAYERS), audience, knowers)
        texts = tuple(SECRET_MOVE if text is None else text for text in told)
        site, prompt = question.site, question.prompt_text
        return Entry("move", site, self._moves, render(label), texts, question.seat, prompt)

    def _fault(self, trap: Trap) -> RuleFault | SettingsError:
        site = self.program.sites[trap.site]
        message = site.message
        if site.role == "invariant":
            message = f'The invariant "{message}" does not hold.'
        elif site.role in ("choice", "menu"):
            message = "There is nothing to choose here, and the choice cannot be skipped."
        value: Phrase = (str(trap.value),)
        if site.type and "{value}" in message:
            value = self.reader.value(site.type, trap.value)
        everyone = (1 << self.machine.get(layout.PLAYERS)) - 1
        try:
            public = render(value, lambda thing: self.knowers(thing) & everyone == everyone)
        except Trap:
            public = render(value, lambda thing: False)
        cause, full_cause = (message.replace("{value}", text) for text in (public, render(value)))
        if site.role == "refusal":
            return SettingsError(cause)
        span, rule, notes = blame(site, self._causes.frames, self._log, self.program, self.sources)
        return RuleFault(span, rule, cause, full_cause, sources=self.sources, notes=notes)

    def _fill(self, site: int, arguments: tuple[int, ...]) -> Phrase:
        place = self.program.sites[site]
        if not arguments and not all(isinstance(part, str) for part in place.template):
            self.unfilled.add(site)
        phrase = self.reader.fill(place.template, arguments)
        self._told += LINE_SIZE + size(phrase)
        if self._told + STEP_SIZE * (self._drawn[layout.FUEL] + self.reader.spent) > MOST_TOLD:
            cause = "The rules say too much without a player's decision."
            raise RuleFault(place.span, place.rule, cause, sources=self.sources)
        return phrase

    def _note(self, kind: Sort, site: int, audience: int, phrase: Phrase) -> None:
        players, back = (
            self.machine.get(layout.PLAYERS),
            functools.partial(hinted_back, self.reader),
        )
        texts = tell(phrase, players, audience, self.knowers, back)
        self._log.append(Entry(kind, self.program.sites[site], self._moves, render(phrase), texts))

    def _on_say(self, site: int, arguments: tuple[int, ...]) -> None:
        # With no arguments a hole faulted, and nobody can tell whom the line was meant for.
        self._note("say", site, arguments[0] if arguments else 0, self._fill(site, arguments[1:]))

    def _on_trace(self, site: int, arguments: tuple[int, ...]) -> None:
        """A long trace is cut short: tracing must not change what happens."""
        if self._traced <= MOST_TOLD:
            phrase = self.reader.fill(self.program.sites[site].template, arguments)
            self._traced += LINE_SIZE + size(phrase)
            cut = ("(the trace of this move stops here)",)
            self._note("trace", site, -1, phrase if self._traced <= MOST_TOLD else cut)
            if self._change and self._traced <= MOST_TOLD:
                self._log[-1] = self._log[-1].with_change(self._change, self.knowers)
        self._change = None

    def _on_change(self, change: Change) -> None:
        """Its line of the trace comes next."""
        self._change = change

    def _on_prompt(self, site: int, arguments: tuple[int, ...]) -> None:
        self._prompt, self._labels = self._fill(site, arguments), []

    def _on_option(self, site: int, arguments: tuple[int, ...]) -> None:
        self._labels.append(self._fill(site, arguments))

    def _on_shown(self, site: int, arguments: tuple[int, ...]) -> None:
        self.shown.append(self._fill(site, arguments))

    def _on_chance(self, _: int, arguments: tuple[int, ...]) -> None:
        count, items = arguments
        if items:
            outcome, self._script = self._script.pick(self.reader.items(items))
        else:
            outcome, self._script = self._script.roll(count)
        if outcome is not None:
            self.machine.set(layout.OUTCOME, outcome)

    def _on_shuffled(self, _: int, arguments: tuple[int, ...]) -> None:
        (zone,) = arguments
        if self._script.shuffles.get(zone):
            name, things = self.names.zone_title(zone), self.reader.contents(zone)
            things, self._script = self._script.shuffle(zone, name, things)
            address = self.machine.get(layout.WORK)
            self.machine.write(address, [word_of(thing) for thing in things])
            self.machine.call("arrange", zone, address)
