"""Reads types as authors write them."""

from __future__ import annotations

from dataclasses import dataclass

from rulesdsl.language.check import patterns
from rulesdsl.language.check.environment import World, mistake, unknown
from rulesdsl.language.model.types import FLAG, NUMBER, TEXT, Type, bag_of, list_of, thing_of
from rulesdsl.language.syntax import nodes as syn
from rulesdsl.language.syntax.keywords import first_words

_SIMPLE = {"number": NUMBER, "numbers": NUMBER, "flag": FLAG, "text": TEXT}
TYPE_WORDS = first_words("type")


@dataclass
class Declared:
    """The type of a field or a variable, with what only those can have."""

    type: Type
    ends: tuple[syn.Expr, syn.Expr] | None = None
    track: bool = False
    link: bool = False


def parse_type(expr: syn.Expr, world: World) -> Type:
    atoms = patterns.atoms_of(expr)
    match atoms:
        case [syn.Word(text="zone")]:
            return Type("zone", world.rules.root)
        case [syn.Word(text=name)] if name in _SIMPLE:
            return _SIMPLE[name]
        case [syn.Word(text="list" | "bag" as name)]:
            raise mistake("bad-type", expr.span, f"Say what it holds: `{name} of …`.")
        case [syn.Word() as name]:
            return thing_of(world.kind(name.text, name.span, TYPE_WORDS))
        case [syn.Word(text="list"), syn.Word(text="of"), *rest] if rest:
            item = parse_type(patterns.phrase(rest), world)
            if item.shape in ("list", "zone"):
                raise mistake("bad-type", expr.span, f"A list cannot hold {item.shape}s.")
            return list_of(item)
        case [syn.Word(text="bag" | "zone" as shape), syn.Word(text="of"), syn.Word() as name]:
            kind = world.kind(name.text, name.span)
            return bag_of(kind) if shape == "bag" else Type("zone", kind)
    message = "This is not a type."
    advice = (
        "Types are `number`, `number from 0 to 9`, `flag`, `text`, a kind, `list of …`, `bag of …`."
    )
    known = (*TYPE_WORDS, "of", "from", "to")
    for atom in patterns.leading(expr):
        if (
            isinstance(atom, syn.Word)
            and atom.text not in known
            and not world.kind_named(atom.text)
        ):
            raise unknown("bad-type", atom.span, message, atom.text, known, advice)
    raise mistake("bad-type", expr.span, message, advice)


def parse_declared(expr: syn.Expr, world: World) -> Declared:
    negative = False
    atoms = patterns.atoms_of(expr)
    # `number from -9 to -1` is parsed as subtractions.
    pieces = _pieces(expr)
    if len(pieces) > 1 and all(pieces):
        atoms, negative = list(pieces[0]), True
        for first, *rest in pieces[1:]:
            minus = syn.Unary(first.span, "-", patterns.phrase([first]))
            atoms += [syn.Group(first.span, minus), *rest]
    match atoms:
        case [
            syn.Word(text="number" | "track" as name),
            syn.Word(text="from"),
            low,
            syn.Word(text="to"),
            high,
        ]:
            return Declared(
                NUMBER, (patterns.phrase([low]), patterns.phrase([high])), name == "track"
            )
        case [syn.Word(text="link"), syn.Word(text="of"), syn.Word() as kind] if not negative:
            return Declared(list_of(thing_of(world.kind(kind.text, kind.span))), link=True)
        case [syn.Word(text="track")]:
            raise mistake("bad-type", expr.span, "A track needs its ends: `track from 0 to 20`.")
    return Declared(parse_type(expr, world))


def _pieces(expr: syn.Expr) -> list[list[syn.Atom]]:
    if isinstance(expr, syn.Binary) and expr.op == "-":
        return [*_pieces(expr.left), patterns.atoms_of(expr.right)]
    return [patterns.atoms_of(expr)]
