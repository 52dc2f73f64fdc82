"""The looks of whatever a pack does not describe, made from its kinds, zones and variables."""

from __future__ import annotations

from rulesdsl.check.looks.paths import Hole, Path, Template
from rulesdsl.check.looks.reader import Entry, Looks
from rulesdsl.model.english import capitalised, spaced
from rulesdsl.model.rules import Rules
from rulesdsl.model.symbols import Cell, Field, Kind, Variable
from rulesdsl.model.values import fixed_ends

_TITLE: Template = (Hole(Path(("title",))),)
MOST_FIELDS = 5
LONGEST_TRACK = 30


def words_of(name: str) -> str:
    return capitalised(spaced(name))


def complete(looks: Looks, rules: Rules) -> None:
    """Gives the looks a table, and cards, if they have none."""
    if not looks.cards:
        looks.cards = {kind: _card(kind, rules) for kind in rules.kinds.values()}
    if not looks.table:
        looks.table = _table(rules)


def part_for(cell: Cell, title: str) -> Entry:
    path = Path((cell,))
    if cell.zone:
        is_pile = cell.zone.ordered or isinstance(cell, Variable)
        unseen = cell.zone.seen_by is not None and is_pile
        part: Entry = {"part": "show", "show": path, "title": (title,)}
        return part | {"as": "pile"} if unseen else part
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
    card: Entry = {
        "foot": [_labelled(field) for field in printed[:MOST_FIELDS]],
        "badges": [_labelled(field) for field in changing[:MOST_FIELDS]],
        "holds": [Path((field,)) for field in fields if field.zone],
    }
    return card | {"color": Path((colors[0],))} if colors else card


def _labelled(field: Field) -> Template:
    return (f"{words_of(field.name)} ", Hole(Path((field,)), gate=True))


def _table(rules: Rules) -> list[Entry]:
    shared: list[Cell] = [v for v in rules.variables if not v.setting and v.home is None]
    homes = dict.fromkeys(v.home for v in rules.variables if v.home)
    top = [_group("column", shared), *({"part": "own", "own": Path((home,))} for home in homes)]
    boards, mats = [], []
    for kind in rules.kinds.values():
        fields = [field for field in _declared(kind) if field.changeable or field.zone]
        is_most_special = not any(other.base is kind for other in rules.kinds.values())
        if kind.grid or kind.links:
            boards.append(_board(kind, fields, rules))
        elif kind is rules.player or (fields and kind.first > rules.movable):
            things = [kind] if is_most_special or kind is rules.player else kind.definitions
            heading = {"title": _TITLE, "color": Path(("this",)), "grow": 2}
            mat = _group("mat", list(fields)) | heading
            mats.append({"part": "row", "row": [mat | {"for each": Path((t,))} for t in things]})
    if not boards:
        return [*top, *mats]
    sides = [{"part": "column", "column": side, "grow": 4} for side in (boards, [*top, *mats])]
    return [{"part": "row", "row": sides}]


def _board(kind: Kind, fields: list[Field], rules: Rules) -> Entry:
    held, label = [], list(_TITLE if kind.grid else ())
    for field in fields:
        of = (field.type.item or field.type).kind
        if of is None:
            label += [f" {words_of(field.name)} ", Hole(Path((field,)))]
        else:
            is_card = kind.grid and field.type.shape != "bag" and of.first <= rules.movable
            held.append({"place": Path((field,)), "as": "tile" if is_card else "token"})
    sort = "grid" if kind.grid else "map"
    return {"part": sort, sort: Path((kind,), kind), "holds": held, "label": tuple(label)}


def _group(sort: str, cells: list[Cell]) -> Entry:
    parts = [part_for(cell, words_of(cell.name)) for cell in cells]
    values = [line for part in parts for line in part.get("values", ())]
    tracks = [part for part in parts if part["part"] == "track"]
    zones = [part for part in parts if part["part"] == "show"]
    inner = [{"part": "values", "values": values}, *tracks, {"part": "row", "row": zones}]
    return {"part": sort, sort: inner}
