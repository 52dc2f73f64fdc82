"""Finds what can be changed in the packs under test, and guesses what is most to blame.

The guess only says where to spend games first, and breaks ties between edits that work alike. It
favours a number that is unlike those in lines of the same sort, and a line that moves a track much.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from statistics import median
from typing import Any

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import Definition
from rulesdsl.language.model.walk import all_rules, walk
from rulesdsl.language.packs.layout import is_rules
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.simulation.batches import Plan
from rulesdsl.tools.balance.addresses import code_of, numbers_in
from rulesdsl.tools.balance.numbers import Lever, Line, Number, Presence, setting_for
from rulesdsl.tools.balance.observations import Notes, subject_of
from rulesdsl.tools.balance.peers import oddness_of, sort_of, stands_out_from

Place = tuple[str, int]

BACKGROUND = 0.1
"""The weight of the game's other lines, where the setup has chosen a thing of the packs."""
UNUSUAL = 3
STANDING_OUT = 100
"""The weight of a number beyond all its peers: rare in a finished pack, and usual in a slip."""
_COPIES = re.compile(r"\s*(copies|copy for each)\b")
_ALTERNATIVE = re.compile(r"[^\d,|]* or +")
_COMPARED = re.compile(r"[<>=!]=\s*$|[<>]\s*$")


@dataclass(frozen=True)
class Suspect:
    """`weight` is the odds that it is to blame. `usual` is its peers' value, if it is far off.

    `peers` has the least and the most of their values, if it stands out from them all.
    """

    lever: Lever
    subject: str
    thing: Definition | None
    weight: float
    usual: float | None = None
    peers: tuple[int, int] | None = None

    def probe(self, upward: bool) -> int:
        """A value to try."""
        value = self.lever.value
        if not isinstance(self.lever, Number):
            return 0
        if upward:  # Past its peers: half a cure looks like none.
            return max(value + 1, round(1.5 * max(value, self.usual or 0)))
        if self.usual and self.usual < value:
            return min(value // 2, round(2 * self.usual))
        return min(value - 1, round(value * 0.6))


def suspects_in(
    game: Game, packs: Collection[str], plan: Plan, notes: Notes, is_easy: bool = False
) -> list[Suspect]:
    """Those that count in the plan's games, which `notes` are of. The likeliest come first.

    Most numbers and lines work against the players. So a game that `is_easy` has one too low.
    """
    files = {f"{p.root}/{path}" for p in game.sources if p.name in packs for path in p.files}
    things, shares = _things_by_line(game), _shares(notes)
    known = game.defaults | plan.settings | {"players": plan.players}
    numbers, statements = _levers(game, known)
    peers, kin = defaultdict(list), defaultdict[tuple[str, str], Counter[int]](Counter)

    def kind_at(number: Number) -> str:
        thing = things.get(number.span[:2])
        return _outermost(thing).kind.name if thing else ""

    for number, sort in numbers.items():
        peers[sort].append(number.value)
        kin[sort, kind_at(number)][number.value] += 1
    tops = {top: _standing(game, top, known, notes) for top in map(_outermost, things.values())}
    is_about_one = any(standing == 1 and top.span.file in files for top, standing in tops.items())

    def suspect(
        lever: Lever,
        weight: float,
        usual: float | None = None,
        ends: tuple[int, int] | None = None,
    ) -> Iterator[Suspect]:
        thing = things.get(lever.span[:2])
        standing = tops[_outermost(thing)] if thing else BACKGROUND
        if lever.span.file in files and standing:
            # With no thing chosen, a rule for every game counts for more than one card.
            weight *= standing if is_about_one else 1 if thing else 3
            subject = thing.label if thing else _heading(game, lever.span)
            yield Suspect(lever, subject, thing, weight, usual, ends)

    found: list[Suspect] = []
    blame, removal = (1, 0.1) if is_easy else (8, 0.25)
    for number, sort in numbers.items():
        others = peers[sort][:1000]
        others.remove(number.value if number.value in others else others[0])
        oddness = oddness_of(number.value, others)
        usual = median(others or [number.value])
        excess = usual / number.value if is_easy else number.value / usual
        weight = oddness * min(max(excess, 1 if oddness > UNUSUAL else 0.4), 2)
        weight *= 1 + blame * shares[number.span[:2]]
        if ends := stands_out_from(number.value, kin[sort, kind_at(number)]):
            weight += STANDING_OUT
        weight *= 0.4 if _COMPARED.search(number.line[: number.span.column - 1]) else 1
        found += suspect(number, weight, usual if ends or oddness > UNUSUAL else None, ends)
    # A line with such a high number may be a slip as a whole: a usual number would not cure that.
    high = {s.lever.span[:2]: s.peers for s in found if s.peers and s.lever.value > s.peers[1]}
    for line in statements:
        thing, share = things.get(line.span[:2]), shares[line.span[:2]]
        if ends := high.get(line.span[:2]):
            found += suspect(line, STANDING_OUT / 2, None, ends)
        elif share or (thing and _is_movable(game, thing)):
            found += suspect(line, removal * (1 + blame * share))
    for thing in dict.fromkeys(things.values()):
        if _is_movable(game, thing) and (presence := _presence(game, thing)):
            share = sum(shares[place] for place in _extent(game, thing.span))
            found += suspect(presence, removal / 2 * (1 + blame * share))
    return sorted(found, key=lambda suspect: (-suspect.weight, suspect.lever.span))


def _levers(game: Game, known: Mapping[str, Any]) -> tuple[dict[Number, str], list[Line]]:
    """The rules' numbers, each with the sort of place that it has; and their plain statements."""
    rules = game.program.rules
    aside = [rules.standard["outlook of"].reactions, rules.standard["show the table to"].reactions]
    left_out = set(walk([aside, [invariant.condition for invariant in rules.invariants]]))
    spans, statements = [], {}
    for node in walk(all_rules(rules)):
        line = game.source_line(*node.span[:2])
        if node in left_out or line is None:
            continue
        if isinstance(node, tree.Constant) and node.type.shape in ("number", "bag", "list"):
            spans.append(node.span)
        is_plain = is_rules(node.span.file) and not re.search("[:|]", code_of(line))
        if isinstance(node, tree.Perform | tree.Assign) and is_plain:
            span = Span(*node.span[:2], _indent(line) + 1, len(line) + 1)
            statements[span] = Line(span, line)
    for variable in rules.variables:
        line = code_of(game.source_line(*variable.span[:2]) or "")
        if not variable.setting and "=" in line:
            spans.append(Span(*variable.span[:2], line.index("=") + 1, len(line) + 1))
    numbers = {}
    for span in dict.fromkeys(spans):
        for number in numbers_in(game, span):
            if number.value > 0 and (sort := sort_of(game, number, known)):
                numbers[number] = sort
    return _with_twins(numbers), list(statements.values())


def _with_twins(numbers: Mapping[Number, str]) -> dict[Number, str]:
    """The two of `2 gold or 2 wood` become one: players would just turn to the unchanged one."""
    joined: list[Number] = []
    for number in sorted(numbers, key=lambda number: number.span):
        if joined and (last := joined[-1]).span[:2] == number.span[:2]:
            between = number.line[(last.span, *last.twins)[-1].end - 1 : number.span.column - 1]
            if number.value == last.value and _ALTERNATIVE.fullmatch(between):
                joined[-1] = replace(last, twins=(*last.twins, number.span))
                continue
        joined.append(number)
    return {number: numbers[number] for number in joined}


def _shares(notes: Notes) -> defaultdict[Place, float]:
    """By line: the most that it has of one track's rises, or of its falls."""
    totals, lines = Counter[tuple[str, bool]](), Counter[tuple[Place, str, bool]]()
    for (cause, _), amount in notes.credit.items():
        totals[cause.track, cause.rises] += amount
        lines[(cause.file, cause.line), cause.track, cause.rises] += amount
    shares: defaultdict[Place, float] = defaultdict(float)
    for (place, track, rises), amount in lines.items():
        # A track that mostly falls says little by its few rises.
        most = max(totals[track, True], totals[track, False])
        shares[place] = max(shares[place], amount / most if totals[track, rises] else 0)
    return shares


def _standing(game: Game, top: Definition, known: Mapping[str, Any], notes: Notes) -> float:
    """1 for a thing that the setup names, 0 for one that took no part."""
    name = setting_for(game, top)
    if name is None:
        return BACKGROUND
    named = game.settle({name: game.names.thing_ids[top.things[0]]})[name]
    if named == known[name] or (isinstance(named, list) and named[0] in (known[name] or ())):
        return 1
    return BACKGROUND * bool(notes.present[subject_of(top.things[0])])


def _things_by_line(game: Game) -> dict[Place, Definition]:
    """The innermost thing that each line is written in."""
    found: dict[Place, Definition] = {}
    for thing in sorted(game.program.rules.definitions, key=lambda thing: thing.span):
        if thing.things and thing.span.file in game.files:
            found |= dict.fromkeys(_extent(game, thing.span), thing)
    return found


def _extent(game: Game, span: Span) -> Iterator[Place]:
    """A line, and those indented under it."""
    yield span.file, span.line
    if is_rules(span.file):
        depth, number = _indent(game.source_line(*span[:2]) or ""), span.line + 1
        while (line := game.source_line(span.file, number)) is not None:
            if code_of(line).strip():
                if _indent(line) <= depth:
                    return
                yield span.file, number
            number += 1


def _presence(game: Game, thing: Definition) -> Presence | None:
    """For a thing with a block of its own."""
    places = list(_extent(game, thing.span))
    lines = [game.source_line(*place) or "" for place in places]
    if len(lines) < 2:
        return None
    none = " " * _indent(lines[1]) + "copies: 0"
    at = next((at for at, line in enumerate(lines) if _COPIES.match(line)), 0)
    span = Span(*places[at], 1, 1)
    return Presence(span, lines[at], (none,) if at else (lines[0], none))


def _heading(game: Game, span: Span) -> str:
    lines = game.files[span.file].split("\n")[: span.line]
    top = next((line for line in reversed(lines) if code_of(line)[:1].strip()), "")
    return re.sub(r"\((\w+):[^)]*\)", r"(\1)", top).partition(":")[0].strip()


def _outermost(thing: Definition) -> Definition:
    return _outermost(thing.parent) if thing.parent else thing


def _is_movable(game: Game, thing: Definition) -> bool:
    return thing.things[0].index <= game.program.rules.movable


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
