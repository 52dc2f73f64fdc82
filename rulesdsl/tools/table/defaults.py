"""The looks of whatever a pack does not describe, made from its kinds, zones and variables."""

from __future__ import annotations

from rulesdsl.language.check.looks.paths import Hole, Path, Template
from rulesdsl.language.check.looks.reader import Entry, Looks
from rulesdsl.language.check.looks.schema import COLORS
from rulesdsl.language.model.english import capitalised, spaced
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Cell, Field, Kind, Variable
from rulesdsl.language.model.values import fixed_ends
from rulesdsl.tools.table.faces import PALETTE

_TITLE: Template = (Hole(Path(("title",))),)
MOST_FIELDS = 5
LONGEST_TRACK = 30
MOST_OPEN_CARDS = 6
"""A zone that all can see shows more things than this as chips."""


def words_of(name: str) -> str:
    return capitalised(spaced(name))


def complete(looks: Looks, rules: Rules) -> None:
    """Gives the looks a table, and cards, if they have none."""
    if not looks.cards:
        looks.cards = {kind: _card(kind, rules) for kind in rules.kinds.values()}
        for kind in filter(None, (c["color"].kind for c in looks.cards.values() if "color" in c)):
            for thing, color in zip(rules.things_of(kind), PALETTE, strict=False):
                if thing.definition.name not in COLORS:
                    looks.things.setdefault(thing.definition, {}).setdefault("color", color)
    if not looks.table:
        looks.table = _table(rules)


def part_for(cell: Cell, title: str, most_open: int = MOST_OPEN_CARDS) -> Entry:
    path = Path((cell,))
    if cell.zone:
        is_pile = cell.zone.ordered or isinstance(cell, Variable)
        part: Entry = {"part": "show", "show": path, "title": (title,)}
        if cell.zone.seen_by is None:
            return part | {"most": most_open}
        return part | {"as": "pile"} if is_pile else part
    low, high = fixed_ends(cell)
    if high - low <= LONGEST_TRACK:
        return {"part": "track", "track": path, "title": (title,), "from": low, "to": high}
    return {"part": "values", "values": [(f"{title}: ", Hole(path))]}


def _declared(kind: Kind) -> list[Field]:
    return [field for field in kind.all_fields().values() if not field.automatic]


def _card(kind: Kind, rules: Rules) -> Entry:
    fields = _declared(kind)
    constant = {field for thing in rules.things_of(kind) for field in thing.values}
    printed = [f for f in fields if f in constant and not f.changeable and f.type.shape != "list"]
    changing = [f for f in fields if f.changeable and f.type.shape in ("number", "flag")]
    colors = [f for f in fields if f.name in ("color", "colour") and f.type.shape == "thing"]
    colors += [f for f in printed if _sorts(f, rules)]
    card: Entry = {
        "foot": [_labelled(field) for field in printed[:MOST_FIELDS]],
        "badges": [_labelled(field) for field in changing[:MOST_FIELDS]],
        "holds": [Path((field,)) for field in fields if field.zone],
    }
    return card | {"color": Path((colors[0],), colors[0].type.kind)} if colors else card


def _sorts(field: Field, rules: Rules) -> bool:
    """Whether it sorts things into so few groups that each can have a color."""
    kind = field.type.kind if field.type.shape == "thing" else None
    return (
        kind is not None
        and kind.first > rules.movable
        and len(rules.things_of(kind)) <= len(PALETTE)
    )


def _labelled(field: Field) -> Template:
    colon = "" if field.type.shape == "flag" else ":"
    return (f"{words_of(field.name)}{colon} ", Hole(Path((field,)), gate=True))


def _mat(subjects: Path, kind: Kind, body: Entry) -> Entry:
    """One for each of the subjects that is in the game."""
    mat = body | {"for each": subjects, "title": _TITLE, "color": Path(("this",)), "grow": 2}
    active = kind.all_fields().get("active")
    return mat | {"if": Path((active,))} if active and active.automatic else mat


def _row(parts: list[Entry]) -> Entry:
    return {"part": "row", "row": parts}


def _table(rules: Rules) -> list[Entry]:
    shared: list[Cell] = [v for v in rules.variables if not v.setting and v.home is None]
    homes = dict.fromkeys(v.home for v in rules.variables if v.home)
    own = {"part": "mat", "mat": [{"part": "own", "own": Path(("this",))}]}
    middle = [_group("column", shared), _row([_mat(Path((h,)), h.kind, own) for h in homes])]
    roads = {kind.links.owner for kind in rules.kinds.values() if kind.links}
    boards: list[Entry] = []
    others, mine = list[Entry](), list[Entry]()
    for kind in rules.kinds.values():
        fields = [field for field in _declared(kind) if field.changeable or field.zone]
        is_most_special = not any(other.base is kind for other in rules.kinds.values())
        mat = _group("mat", list(fields))
        if kind.grid or kind.links:
            boards.append(_board(kind, fields, rules))
            boards += [_flagged(kind, field) for field in fields if field.type.shape == "flag"]
        elif kind is rules.player:
            others, mine = ([_row([_mat(Path((who,)), kind, mat)])] for who in ("others", "me"))
        elif kind in roads and all((f.type.item or f.type).kind for f in fields):
            continue
        elif fields and kind.first > rules.movable:
            things = [kind] if is_most_special else kind.definitions
            middle.append(_row([_mat(Path((thing,)), kind, mat) for thing in things]))
    rest = [*others, *middle, *mine]
    if not boards:
        return rest
    return [_row([{"part": "column", "column": side, "grow": 4} for side in (boards, rest)])]


def _board(kind: Kind, fields: list[Field], rules: Rules) -> Entry:
    held, label = [], list(_TITLE if kind.grid else ())
    for field in fields:
        of = (field.type.item or field.type).kind
        if field.type.shape == "flag":
            continue
        if of is None:
            label += [f" {words_of(field.name)} ", Hole(Path((field,)))]
        else:
            is_card = kind.grid and field.type.shape != "bag" and of.first <= rules.movable
            held.append({"place": Path((field,), of), "as": "tile" if is_card else "token"})
    sort = "grid" if kind.grid else "map"
    on_roads = [
        {"place": Path((field,), (field.type.item or field.type).kind)}
        for field in (_declared(kind.links.owner) if kind.links else ())
        if field.changeable or field.zone
    ]
    places = {"part": sort, sort: Path((kind,), kind)}
    return places | {"holds": held, "label": tuple(label), "roads": on_roads}


def _flagged(kind: Kind, field: Field) -> Entry:
    places = {"part": "show", "show": Path((kind,), kind), "where": Path((field,))}
    return places | {"title": (words_of(field.name),), "as": "chip"}


def _group(sort: str, cells: list[Cell]) -> Entry:
    parts = [part_for(cell, words_of(cell.name)) for cell in cells]
    values = [line for part in parts for line in part.get("values", ())]
    tracks = [part for part in parts if part["part"] == "track"]
    zones = [part for part in parts if part["part"] == "show"]
    inner = [{"part": "values", "values": values}, *tracks, _row(zones)]
    return {"part": sort, sort: inner}
