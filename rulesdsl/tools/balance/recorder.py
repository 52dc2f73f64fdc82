"""Steps through a simulated game again, and notes what was offered, chosen and counted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from operator import ne

from rulesdsl.compiler.kernel import layout
from rulesdsl.compiler.kernel.layout import SKIP, THING
from rulesdsl.compiler.lower.program import SETUP_ONLY, WHOLE_GAME
from rulesdsl.language.model.symbols import Variable
from rulesdsl.runtime.causes import Change, Ledger
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.inspector import Inspector
from rulesdsl.runtime.machines.machine import Trap
from rulesdsl.runtime.names import word_of
from rulesdsl.runtime.simulation.batches import Simulator
from rulesdsl.tools.balance.observations import (
    OPTION,
    Cause,
    Example,
    Exposure,
    Notes,
    rounded,
    stage,
    subject_of,
)

CLOCKS = ("round", "turn")
"""A game's time is the first variable that it has of these names."""
DECISIONS_A_STEP = 5
"""How often the tracks are read in a game without such a variable."""
MOST_STEPS = 200


@dataclass(frozen=True)
class Track:
    """One number of the game, or with `stride` one of each player."""

    name: str
    address: int
    stride: int = 0


def clock_of(game: Game) -> Variable | None:
    numbers = {v.name: v for v in _numbers(game)}
    return next((numbers[name] for name in CLOCKS if name in numbers), None)


def tracks_of(game: Game) -> list[Track]:
    """The game's own `track` variables, and every number that a player keeps."""
    rules, storage = game.program.rules, game.program.storage
    tracks = [
        Track(v.name, storage[v].address)
        for v in _numbers(game)
        if v.bounds and v.bounds.track and v.home is None and v is not clock_of(game)
    ]
    first_player = game.program.links.first_player - THING
    for field in rules.player.all_fields().values():
        if field.changeable and field.type.shape == "number" and field in storage:
            address, words = storage[field].address, storage[field].words
            address += (first_player - field.owner.first) * words
            tracks.append(Track(f"player.{field.name}", address, words))
    return tracks


def _numbers(game: Game) -> list[Variable]:
    return [
        variable
        for variable in game.program.rules.variables
        if variable.type.shape == "number"
        and variable in game.program.storage
        and not variable.setting
    ]


class Watcher:
    """Watches games of one simulator's plan."""

    def __init__(self, simulator: Simulator) -> None:
        game = simulator.game
        self.simulator = simulator
        self.program = game.program
        self.seats = range(simulator.plan.players)
        self.tracks = tracks_of(game)
        clock = clock_of(game)
        self.clock = self.program.storage[clock].address if clock else None
        self.clock_name = clock.name if clock else ""
        followed = {self.clock_name, *(track.name.rpartition(".")[2] for track in self.tracks)}
        self.ledger = Ledger(game, followed) if self.tracks else None
        self.machine = self.ledger.machine if self.ledger else simulator.machine
        self.inspector = Inspector(game.program, game.names, self.machine)
        things = self.program.rules.things
        self.model = [0, *map(subject_of, things)]
        self.owners = [
            thing
            for thing in things[self.program.rules.movable :]
            if thing.definition.parent is None
        ]

    def watch(self, example: Example, notes: Notes) -> None:
        """Notes the game that the simulator has just played to its end."""
        machine, links = self.machine, self.program.links
        offered: list[set[int]] = [set() for _ in self.seats]
        chosen: list[set[int]] = [set() for _ in self.seats]
        readings: dict[int, list[Sequence[int]]] = {}
        present: set[int] = set()
        dealt: set[int] = set()
        turned_up: dict[int, int] = {}
        places: Sequence[int] = [0] * (links.movable + 1)
        choices = self.simulator.moves_of(example.number)
        set_up = sum(1 for _ in self._steps(SETUP_ONLY, example.number, choices))
        decks, changes = self._decks(), self.ledger.changes if self.ledger else []
        credited, time = len(changes), machine.get(self.clock) if self.clock else 0
        in_decks = {i for i, zone in enumerate(self._places()) if i and zone in decks}
        dealt.update(self.model[index] for index in in_decks)
        decisions = 0
        steps = self._steps(WHOLE_GAME, example.number, choices)
        for decisions, index in enumerate(chain(steps, [None])):
            if decisions == 0 or index is None:
                present.update(self._active())
            if decisions >= set_up and (now := self._places()) != places:
                for moved in compress(range(1, len(now)), map(ne, now[1:], places[1:])):
                    thing = self.model[moved]
                    present.add(thing)
                    if now[moved] in decks:
                        dealt.add(thing)
                        in_decks.add(moved)
                    elif moved in in_decks:
                        turned_up.setdefault(thing, stage(decisions))
                places = now
            if len(changes) > credited:
                time = time if self.clock else decisions - decisions % DECISIONS_A_STEP
                time, credited = self._credit(changes[credited:], time, notes), len(changes)
            self._read_tracks(decisions, readings)
            if index is not None:
                seat, options, stride = self._question()
                offered[seat].update(self._subjects(options, stride))
                option = options[index * stride : (index + 1) * stride]
                chosen[seat].update(self._subjects(option, stride))

        winners = machine.get(layout.WINNERS) * (not machine.get(layout.DRAWN))
        won = [bool(winners >> seat & 1) for seat in self.seats]
        ending = self.program.texts[machine.get(layout.REASON)], rounded(decisions)
        notes.lengths[ending[1]] += 1
        notes.endings[ending] += 1
        notes.examples.setdefault(ending, example)
        if self.clock is not None:
            notes.rounds[rounded(machine.get(self.clock))] += 1
        notes.contested += any(won) and not all(won)
        notes.present.update(present)
        notes.turned_up.update((thing, turned_up.get(thing), won[0]) for thing in dealt)
        _note_choices(notes, offered, chosen, won)
        for time, values in readings.items():
            for track, by_seat in enumerate(values):
                for seat, value in enumerate(by_seat):
                    notes.samples[track, won[seat], time] += 1
                    notes.sums[track, won[seat], time] += value

    def _steps(self, entry: int, number: int, choices: Sequence[int]) -> Iterator[int]:
        if self.ledger:
            self.ledger.clear()
        return self.simulator.steps(number, choices, self.machine, entry)

    def _places(self) -> Sequence[int]:
        links = self.program.links
        return self.machine.read(links.zone_of, links.movable + 1)

    def _credit(self, changes: Sequence[Change], time: int, notes: Notes) -> int:
        """Notes changes that begin at this time, and gives the time after them."""
        last = MOST_STEPS if self.clock else MOST_STEPS * DECISIONS_A_STEP
        names = {track.name for track in self.tracks}
        for change in changes:
            is_a_players = change.holder and change.holder.kind.is_a(self.program.rules.player)
            track = "player." * bool(is_a_players) + change.variable
            if not change.holder and track == self.clock_name:
                time += change.amount
            elif change.amount and track in names and (is_a_players or not change.holder):
                source = [change.source.definition.label] if change.source else []
                subject = ", ".join(filter(None, [*source, change.heading]))
                cause = Cause(track, change.amount > 0, subject, *change.span[:2])
                notes.credit[cause, min(max(time, 0), last)] += abs(change.amount)
        return time

    def _ask(self, query: str, argument: int) -> int:
        """The answer of one of the program's queries, or 0 if it faults. The state is kept."""
        try:
            return self.inspector.ask(query, argument)
        except Trap:
            return 0

    def _active(self) -> list[int]:
        return [self.model[t.index] for t in self.owners if self._ask("is_active", word_of(t))]

    def _decks(self) -> set[int]:
        """The ordered zones that nobody sees."""
        return {
            zone.number
            for zone in self.program.rules.zones
            if (rules := zone.cell.zone) and rules.ordered and rules.seen_by
            if not self._ask("viewers", zone.number)
        }

    def _read_tracks(self, decisions: int, readings: dict[int, list[Sequence[int]]]) -> None:
        """A round's last reading stands."""
        get = self.machine.get
        if self.clock is not None:
            time, last = get(self.clock), MOST_STEPS
        elif decisions % DECISIONS_A_STEP == 0:
            time, last = decisions, MOST_STEPS * DECISIONS_A_STEP
        else:
            return
        if 0 <= time <= last:
            readings[time] = [
                [get(t.address + s * t.stride) for s in (self.seats if t.stride else (0,))]
                for t in self.tracks
            ]

    def _question(self) -> tuple[int, list[int], int]:
        """The seat, and the words of its options, with each menu option's site as a subject."""
        seat, site, address, count, stride = self.machine.read(layout.ASK_SEAT, 5)
        words = self.machine.read(address, count * stride).tolist()
        if self.program.sites[site].role == "menu":
            words[::stride] = [0 if word == SKIP else word * OPTION for word in words[::stride]]
        else:
            words = [max(word, 0) for word in words]
        return seat, words, stride

    def _subjects(self, words: list[int], stride: int) -> list[int]:
        model, end = self.model, THING + len(self.model)
        things = [model[word - THING] for word in words if THING < word < end]
        return things + [word for word in words[::stride] if word < 0]


def _note_choices(
    notes: Notes, offered: list[set[int]], chosen: list[set[int]], won: list[bool]
) -> None:
    all_offered, all_chosen = set[int]().union(*offered), set[int]().union(*chosen)
    notes.offered.update(all_offered)
    notes.chosen.update(all_chosen)
    for thing in all_offered:
        if thing < 0:
            continue
        had = [won[seat] for seat, things in enumerate(chosen) if thing in things]
        all_sides = [won[seat] for seat, things in enumerate(offered) if thing in things]
        lacked = len(all_sides) - len(had), sum(all_sides) - sum(had)
        notes.by_seat[thing, Exposure(len(had), sum(had), *lacked)] += 1
        others = len(won) - len(had), sum(won) - sum(had)
        notes.by_table[thing, Exposure(len(had), sum(had), *others)] += 1
        team = Exposure(1, won[0], 0, 0) if had else Exposure(0, 0, 1, won[0])
        notes.by_team[thing, team] += 1
