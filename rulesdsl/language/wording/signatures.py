"""A game's words, as the reference and an editor show them."""

from __future__ import annotations

from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import (
    Cell,
    Definition,
    Field,
    Formula,
    Kind,
    Local,
    Routine,
    Symbol,
    Variable,
)
from rulesdsl.language.model.tree import Constant


def declared(rules: Rules) -> list[Symbol]:
    """Every symbol but the locals, and the fields that the language makes."""
    kinds = rules.kinds.values()
    fields = (field for kind in kinds for field in kind.fields.values() if not field.automatic)
    return [*kinds, *fields, *rules.definitions, *rules.variables, *rules.routines]


def signature(symbol: Symbol) -> str:
    """Its declaration, on one line and without its rule."""
    match symbol:
        case Routine(result=result):
            gives = f" gives {result}" if result and result.shape != "nothing" else ""
            return f"{symbol.sort} {symbol.name}{gives}"
        case Kind(base=base):
            return f"kind {symbol.name}" + (f" is a {base.name}" if base and base.base else "")
        case Definition(name=name, title=title):
            names = [name] * (name != title) + [f'"{title}"'] * (title is not None)
            return " ".join([symbol.kind.name, *names])
        case Local():
            return f"{symbol.name}: {symbol.type}"
    assert isinstance(symbol, Cell), symbol
    if symbol.zone:
        return f"zone {symbol.name} of {symbol.type.of.name}"
    is_setting = isinstance(symbol, Variable) and symbol.setting
    opening = "setting " if is_setting else "var " if symbol.changeable else ""
    return f"{opening}{symbol.name}: {_type(symbol)}{_default(symbol)}"


def _type(cell: Cell) -> str:
    if bounds := cell.bounds:
        sort = "track" if bounds.track else "number"
        return f"{sort} from {_end(bounds.low)} to {_end(bounds.high)}"
    return str(cell.type)


def _end(end: Formula) -> str:
    return str(end.value.value) if isinstance(end.value, Constant) else "(…)"


def _default(cell: Cell) -> str:
    formula = cell.owner.defaults.get(cell) if isinstance(cell, Field) else None
    return (
        f" = {formula.source}" if formula and formula.source and "\n" not in formula.source else ""
    )
