"""Writes random, well-typed games that use the whole language.

A form is text with holes. `<type>` is any value of that type, and `<type it=other>` one that can
name `it`. A `thing` may be `none`; a `card`, `gem`, `town`, `square` or `player` never is.
"""

from __future__ import annotations

import random
import re
from dataclasses import dataclass, field, replace

WORLD = """\
game "Generated":
  players: 2 to 3
  forced moves: <asked|skipped>
kind gem
gem ruby, opal, jade
kind town:
  var stock: bag of gem
  zone yard of card
town A, B, C, D
kind road:
  ends: link of town
table of road:
  | name | ends |
  | AB   | A, B |
  | BC   | B, C |
kind square:
  grid: 3 by 2
kind card:
  active: this in field
  made in play: 2
  rank: number = 1
  worth: bag of gem
  var wear: track from 0 to <4|(rank + 2)>
kind relic is a card:
  back: "<a hidden card|a relic>"
  age: number = rank * 10
zone field of card
zone discards of card
zone deck of card:
  seen by: nobody
  ordered: yes
zone vault of card:
  seen by: <nobody|player 1|players where it.coins == 2>
extend kind player:
  var coins: track from 0 to 9 = 2
  var purse: bag of gem
  zone hand of card:
    seen by: owner
    ordered: <yes|no>
setting pace: number from 1 to 3 = 2
var total: track from -50 to 50
var lit: flag
var marked: card
var steps: list of number
var picked: list of card
var bank: bag of gem = 3 ruby, 1 jade
event start of round
event end of round
event (player) stirs
query fee:
  | pace / players | 2 | 3 |
  | 1              | 1 | 2 |
  | 2 to 3         | 3 | 4 |
query (maybe: card) failing (other: card): if maybe == none then other else maybe
on deck runs out: reshuffle discards into deck
on setup:
  put cards in deck
  shuffle deck
  deal 2 from deck to player.hand for each player
  deal 2 from deck to field
"""

VALUES = {
    "number": (
        "0;1;2;3;(-1);total;pace;fee",
        "<number> + <number>;<number> - <number>;<number> * <number> % 7;<number> / 2;-<number>;"
        "count(<cards>);count(<numbers>);count(<bag>);sum(<numbers>);highest(<numbers>);"
        "lowest(<number>, <number>);<card>.rank;<card>.wear;<player>.coins;<player>.seat;"
        "<bag>[<gem>];first of <numbers>;item <number> of <numbers>;position of <card> in <cards>;"
        "distance from <town> to <town> % 5;distance from <square> to <square>;<square>.column;"
        "if <flag> then <number> else <number>;sum((relic in <cards>).age);count(<towns>)",
    ),
    "flag": (
        "yes;lit",
        "<number> @ <number>;<number> @ <number>;not <flag>;<flag> and <flag>;<flag> or <flag>;"
        "any <cards>;no <cards>;any <bag>;<card> in <cards>;<card> in <zone>;<number> in <numbers>;"
        "<thing> == <thing>;<thing> != none;<bag> covers <bag>;<bag> == <bag>;<card> is a relic;"
        "<numbers> == <numbers>;all(<flag it=card> for each it in <cards>);<card>.active;"
        "<card> has an effect;<player> == <player>;owner of <card> == <player>;"
        "link from <town> to <town> == AB;holder of <card> == none;zone of <card> == <zone>",
    ),
    "card": ("Low;Mid;High;Odd", "<thing> failing <card>;if <flag> then <card> else <card>"),
    "thing": (
        "marked",
        "<card>;top of <zone>;bottom of <zone>;first of <cards>;last of <cards>;"
        "item <number> of <cards>;Low from <cards>",
    ),
    "cards": (
        "picked;field;discards",
        "<cards> where <flag it=card>;<cards> where <flag it=card>;<cards>, <cards>;every card;"
        "<card>, <card>;<cards> without <card>;<cards> without <cards>;reversed <cards>;"
        "distinct <cards>;<cards> with most <number it=card>;<cards> with least <number it=card>;"
        "<cards> sorted by <number it=card>;top <number> of <zone>;active <cards>;players.hand;"
        "copies of <card>;<zone> where yes;if <flag> then <cards> else <cards>",
    ),
    "numbers": (
        "steps;(1 to 3)",
        "<number>, <number>;(<number> % 4) to (<number> % 6);<cards>.rank;reversed <numbers>;"
        "<numbers> where <flag it=number>;<numbers>, <numbers>;distinct <numbers>;"
        "<numbers> sorted by <number it=number>;<number it=card> for each it in <cards>;"
        "<numbers> without <number>;<players>.coins",
    ),
    "bag": (
        "bank;(2 ruby);(1 opal, 1 jade)",
        "<card>.worth;<player>.purse;<town>.stock;<bag> + <bag>;<bag> - <bag>;<bag> * 2;"
        "(count(<cards>)) <gem>;sum(<cards>.worth);if <flag> then <bag> else <bag>;first of <bags>",
    ),
    "bags": ("(2 of any gem)", "<bag> or <bag>;<bags> where bank covers it"),
    "gem": ("ruby;opal;jade", "if <flag> then <gem> else <gem>"),
    "gems": ("(every gem)", "types in <bag>;gems without <gem>"),
    "town": ("A;B;C;D", "if <flag> then <town> else <town>"),
    "towns": ("(every town)", "neighbours of <town>;towns where any it.yard"),
    "square": ("a1;b2;c1", "first of (neighbours of <square>);square at column 2 row 1"),
    "player": (
        "(player 1);(player 2)",
        "player after <player>;first of (players with most <number it=player>)",
    ),
    "players": ("(every player)", "players from <player>;players where <flag it=player>"),
    "zone": ("field;deck;discards;vault", "<player>.hand;<player>.hand;<town>.yard"),
}
"""For each type: its simplest values, and those with parts."""

ITEMS = {
    "cards": "card",
    "numbers": "number",
    "gems": "gem",
    "towns": "town",
    "players": "player",
    "bags": "bag",
}
TYPES = {"number": "number", "flag": "flag", "card": "card", "player": "player"} | {
    "cards": "list of card",
    "numbers": "list of number",
    "bag": "bag of gem",
}
ACTS = (
    "total = <number>;total += <number>;total -= roll 6;lit = <flag>;marked = <thing>;"
    "marked = random <cards>;<card>.wear += <number>;<player>.coins += <number>;"
    "steps = (<numbers> where it < 40 and it > -40);picked = distinct <cards>;picked -= <card>;"
    "bank = <bag> - <bag>;bank += <gem>;<player>.purse[<gem>] += 1;<town>.stock += (1 <gem>);"
    "put <thing> in <zone>;put <cards> in <zone>;put <cards> under <zone>;shuffle <zone>;"
    "put (random <cards>) in <zone>;remove <thing> from play;reveal <cards>;"
    "deal 1 from <zone> to <zone>;deal 2 from deck to <player>.hand;show <thing> to <players>;"
    'reshuffle <zone> into deck;say "{<cards>} and {<bag>}: {<number>}";'
    'say "{<card>.rank}" to <player>;require <flag>;once per round;'
    "create a copy of <thing> in <zone> if able;reset the limits of <cards>"
)
_HOLE = re.compile(r"<([a-z]+)(?: it=([a-z]+))?>")


@dataclass(frozen=True)
class Place:
    """What a line can name. Rules use only those of a lower `rank`, so that they end."""

    names: dict[str, str] = field(default_factory=dict)
    rank: int = 0
    depth: int = 2
    in_loop: bool = False

    def naming(self, name: str, type: str) -> Place:
        return replace(self, names=self.names | {name: type})


class Writer:
    def __init__(self, chance: random.Random) -> None:
        self.chance, self.pick = chance, chance.choice
        self.queries: list[tuple[str, str, str]] = []
        self.verbs: list[tuple[str, str]] = []
        self.count = 0

    def game(self) -> str:
        world = re.sub(r"<(.*\|.*)>", lambda found: self.pick(found[1].split("|")), WORLD)
        lines = world.splitlines()
        for _ in range(3):
            lines += self.query()
        for _ in range(3):
            lines += self.verb()
        for heading in ("card Low", "card Mid", "relic High", "card Odd"):
            lines += self.card(heading)
        lines += [*self.reaction(Place()), *self.reaction(Place())]
        lines += ["whenever total > 20 or count(field) > 5:", "  total -= 25 if total > 20"]
        lines += ["  put top of field in discards", "modify score of (who): result = who.coins"]
        turn = Place({"player": "player"}, rank=len(self.verbs) + 1, depth=3)
        lines += ["verb (player) takes a turn:", *indented(self.menu(turn))]
        lines += ["on play:", "  repeat 3 times:", "    start of round"]
        lines += ["    player takes a turn for each player", "    end of round"]
        lines += ["    do card for each card in top 1 of field"]
        lines += ['  (players with most it.coins) win because "richest"']
        return "\n".join(lines) + "\n"

    def name(self, stem: str) -> str:
        self.count += 1
        return f"{stem}{self.count}"

    def value(self, type: str, place: Place, depth: int = 2) -> str:
        simplest, forms = (text.split(";") for text in VALUES[type])
        if depth <= 0 or self.chance.random() < 0.25:
            named = [name for name, other in place.names.items() if other == type]
            return self.pick(named if named and self.chance.random() < 0.7 else simplest)
        forms += [f"{name} <{slot}>" for name, slot, gives in self.queries if gives == type] * 3
        form = self.pick(forms).replace("@", self.pick(["==", "!=", "<", "<=", ">", ">="]))
        return f"({self.fill(form, place, depth - 1)})"

    def fill(self, form: str, place: Place, depth: int = 2) -> str:
        def hole(found: re.Match[str]) -> str:
            return self.value(found[1], place.naming("it", found[2]) if found[2] else place, depth)

        return _HOLE.sub(hole, form)

    def let(self, name: str, type: str, place: Place) -> str:
        if self.chance.random() < 0.3:
            return f"let {name}: {TYPES[type]} = {self.value(type, place)}"
        # A zone can stand for a list, but the name would then be a zone's.
        return f"let {name} = {self.value(type, place)}" + " without Odd" * (type == "cards")

    def query(self) -> list[str]:
        name, slot, gives = self.name("query"), self.pick([*TYPES]), self.pick([*TYPES])
        place, kept = Place({"given": slot}), self.pick([*TYPES])
        body = [self.let("kept", kept, place)]
        place = place.naming("kept", kept)
        body += [self.fill(f"answer <{gives}> if <flag>", place), self.value(gives, place)]
        self.queries.append((name, slot, gives))
        return [f"query {name} (given: {TYPES[slot]}) gives {TYPES[gives]}:", *indented(body)]

    def verb(self) -> list[str]:
        name, slot = self.name("verb"), self.pick([*TYPES])
        body = self.block(Place({"given": slot}, rank=len(self.verbs)))
        self.verbs.append((name, slot))
        return [f"verb {name} (given: {TYPES[slot]}):", *body]

    def card(self, heading: str) -> list[str]:
        place = Place({"this": "card"}, rank=len(self.verbs), depth=1)
        fields = [f"copies: {self.pick([1, 2, 4])}", f"rank: {self.pick([0, 1, 2, 3])}"]
        fields += [f"worth: {self.pick(['1 ruby', '2 opal, 1 jade', 'bank'])}"]
        return [f"{heading}:", *indented(fields + self.reaction(place)), *self.block(place)]

    def reaction(self, place: Place) -> list[str]:
        timing = self.pick(["before", "instead of", "on", "modify", "event"])
        order = self.pick(["", "", "early ", "late "])
        inner = replace(place, depth=1, rank=0, in_loop=False)
        if timing == "modify" and self.queries:
            index = self.chance.randrange(len(self.queries))
            (name, slot, gives), known = self.queries[index], self.queries
            self.queries = known[:index]
            value = self.value(gives, inner.naming("about", slot).naming("result", gives))
            self.queries = known
            return [f"{order}modify {name} (about): result = {value}"]
        if timing in ("event", "modify") or not self.verbs:
            return [f"{order}on (who) stirs:", *self.block(inner.naming("who", "player"))]
        index = self.chance.randrange(len(self.verbs))
        name, slot = self.verbs[index]
        inner = replace(inner.naming("about", slot), rank=index)
        body = self.block(inner)
        if timing == "before":
            body.append(self.fill(self.pick(["  cancel if <flag>", f"  about = <{slot}>"]), inner))
        if timing == "instead of":
            first = [
                "require <flag>",
                "once per round",
                "cancel if <flag>",
                f"{name} about if <flag>",
            ]
            body[:0] = indented([self.fill(self.pick(first), inner)])
        return [self.fill(f"{order}{timing} {name} (about) if <flag>:", inner, 1), *body]

    def block(self, place: Place) -> list[str]:
        lines: list[str] = []
        for _ in range(self.chance.randint(1, 3)):
            if self.chance.random() < 0.25:
                name, type = self.name("x"), self.pick([*TYPES])
                lines.append(self.let(name, type, place))
                place = place.naming(name, type)
            lines += self.statement(place)
        return indented(lines)

    def statement(self, place: Place) -> list[str]:
        if place.depth and self.chance.random() < 0.5:
            return self.compound(replace(place, depth=place.depth - 1))
        forms = ACTS.split(";") + [f"{n} <{slot}>" for n, slot in self.verbs[: place.rank]] * 3
        forms += [f"{n} = <{t}>" for n, t in place.names.items() if n[0] == "x"] * 2
        forms += ["<player> stirs"] * 2 * (place.rank > 0) + ["stop if <flag>"]
        forms += ["do <card>", "do <card> if able"] * 3 * (place.rank > len(self.verbs))
        forms += ["stop repeating if <flag>"] * 3 * place.in_loop
        forms += ['<player> wins because "luck" if total == 7']
        return [self.fill(self.pick(forms) + self.pick(["", "", "", " if <flag>"]), place)]

    def compound(self, place: Place) -> list[str]:
        name, items = self.name("y"), self.pick([*ITEMS])
        one, loop = place.naming(name, ITEMS[items]), replace(place, in_loop=True)
        asks = "<player> " + self.pick(["", "", "", "secretly "])
        several = items if items != "bags" else "numbers"
        forms: list[list[tuple[str, Place]]] = [
            [("if <flag>:", place)],
            [("if <flag>:", place), ("else if <flag>:", place), ("else:", place)],
            [(f"for each {name} in <{items}>:", replace(one, in_loop=True))],
            [("repeat (<number> % 3) times:", loop)],
            [("while roll 3 == 1:", loop)],
            [("at once:", place)],
            [(f"{asks}chooses {name} from <{items}> if able:", one)],
            [(f'{asks}chooses {name} from <{items}> asking "Which?" if able:', one)],
            [(f"<player> may choose {name} from <{items}>:", one), ("else:", place)],
            [(f"{asks}chooses 2 {name} from <{several}>:", place.naming(name, several))],
            [(f"{asks}chooses up to 2 {name} from <{several}>:", place.naming(name, several))],
            [('<player> may "Go on":', place)],
        ]
        if (index := self.chance.randrange(len(forms) + 2)) == len(forms):
            return self.menu(place)
        if index > len(forms):
            kept = {n: t for n, t in place.names.items() if t in ("number", "card", "player")}
            kept = {n: t for n, t in kept.items() if n[0] != "x"}
            return ["until end of round:", *indented(self.reaction(replace(place, names=kept)))]
        return [
            line
            for heading, inner in forms[index]
            for line in (self.fill(heading, place), *self.block(inner))
        ]

    def menu(self, place: Place) -> list[str]:
        place, options = replace(place, depth=max(0, place.depth - 1)), []
        for _ in range(self.chance.randint(1, 3)):
            name, items = self.name("y"), self.pick([*ITEMS])
            if self.chance.random() < 0.5:
                heading = f'option "Take {{{name}}}" for each {name} in <{items}>:'
                options += [
                    self.fill(heading, place),
                    *self.block(place.naming(name, ITEMS[items])),
                ]
            else:
                options += [self.fill(f'option "{name}" if <flag>:', place), *self.block(place)]
        return [self.fill("<player> chooses:", place), *indented([*options, 'option "Pass"'])]


def indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def untidy(text: str, chance: random.Random) -> str:
    """The same rules, laid out as `fmt` would not."""
    step, lines = chance.choice(["  ", "    ", "\t"]), []
    for line in text.splitlines():
        words = line.lstrip()
        if '"' not in words and chance.random() < 0.3:
            words = re.sub(r"[(), ]", lambda s: s[0] + " " * chance.choice([0, 0, 2]), words)
        indent = step * ((len(line) - len(line.lstrip())) // 2)
        if "|" not in words and '"' not in words and chance.random() < 0.1:
            words = words.replace("(", f"(\n{indent}{step * 3}", 1)
        lines.append(indent + words + chance.choice(["", "", "", "  ", " #note", "\n\n\n"]))
    return "\n".join(lines)
