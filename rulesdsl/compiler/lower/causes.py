"""Tells a listener which lines are running when a variable changes. `runtime.causes` listens.

A *frame* is a line that calls a verb or changes a variable. Its arguments are the thing whose rule
it is, or 0, and then those of a template that says what its loops are at.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ZERO
from rulesdsl.compiler.kernel.layout import Channel
from rulesdsl.compiler.lower import cells, messages
from rulesdsl.compiler.lower.builder import Code
from rulesdsl.compiler.lower.program import FrameRole, Site
from rulesdsl.language.model import tree
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Cell, Local
from rulesdsl.language.model.walk import walk


@dataclass
class _Place:
    role: FrameRole
    this: Local | None
    loops: list[tree.For] = field(default_factory=list)


@contextmanager
def calling(code: Code, statement: tree.Stmt) -> Iterator[None]:
    """Goes round the code of any statement."""
    is_frame = isinstance(statement, tree.Perform | tree.Let | tree.Assign) and any(
        isinstance(node, tree.Call) and node.routine.sort != "query" for node in walk(statement)
    )
    is_frame = is_frame and _emit_frame(code, statement, Channel.CALL, [])
    yield
    if is_frame:
        code.body.append(ir.Emit(Channel.RETURN, 0, []))


@contextmanager
def changing(
    code: Code, statement: tree.Assign, cell: Cell | None, thing: ir.Expr | None, place: ir.Expr
) -> Iterator[None]:
    """Goes round the code that writes `place`. None of this counts toward a rule's steps."""
    if cell is None or cell.seen_by:
        yield
        return
    before = ir.Local(code.locals)
    code.locals += 1
    is_number = statement.target.type.shape == "number"
    code.body.append(ir.Set(before.index, place if is_number else ZERO))
    yield
    told = [thing or cells.address(code, cell, None)[0], before, place if is_number else ZERO]
    _emit_frame(code, statement, Channel.CHANGE, told, cell.name)


def _emit_frame(
    code: Code, statement: tree.Stmt, channel: Channel, first: list[ir.Expr], name: str = ""
) -> bool:
    place = code.unit.remembered("places", lambda: _places(code.rules)).get(statement)
    if place is None or code.frame.looking_ahead:
        return False
    pieces = [piece for loop in place.loops for piece in _round_of(code, loop)]
    template, holes = messages.spelled(pieces)
    site = Site(place.role, statement.span, code.frame.rule, name, template=template)
    this = code.values.get(place.this, ZERO) if place.this else ZERO
    code.body.append(ir.Emit(channel, code.unit.site(site), [*first, this, *holes]))
    return True


def _round_of(code: Code, loop: tree.For) -> list[messages.Piece]:
    """What one round is for: the loop's thing, or one of what a query of the game has counted."""
    if loop.local:
        is_thing = loop.local.type.shape == "thing"
        return [" for ", (code.values[loop.local], loop.local.type)] if is_thing else []
    source = loop.source
    if not isinstance(source, tree.Call) or isinstance(source.routine.pattern[0], str):
        return []
    given = dict(zip(source.routine.parameters, source.arguments, strict=True))
    pieces: list[messages.Piece] = [" for"]
    for part in source.routine.pattern:
        argument = None if isinstance(part, str) else given[part]
        if isinstance(part, str):
            pieces.append(f" {part}")
        elif isinstance(argument, tree.Constant) and part.type.shape == "thing":
            pieces += [" ", (ir.Const(code.memory.encode(argument.value, part.type)), part.type)]
        elif isinstance(argument, tree.ReadLocal) and part.type.shape == "thing":
            pieces += [" ", (code.values[argument.local], part.type)]
        else:
            return []
    return pieces


def _places(rules: Rules) -> dict[tree.Stmt, _Place]:
    bodies: list[tuple[list[tree.Stmt], FrameRole, Local | None]] = []
    for routine in rules.routines:
        is_generic = any(slot.type.shape in ("number", "bag") for slot in routine.parameters)
        bodies.append((routine.body, "generic" if is_generic else "verb", None))
    for reaction in [*rules.watchers, *(r for each in rules.routines for r in each.reactions)]:
        rule, lasting = reaction.rule, reaction.lasting
        this = rule.this if lasting is None or rule.this in lasting.captured else None
        bodies.append((rule.body, "reaction", this))
    bodies += [(d.effect.body, "effect", d.effect.this) for d in rules.definitions if d.effect]

    places: dict[tree.Stmt, _Place] = {}

    def note(node: object, role: FrameRole, this: Local | None, loops: list[tree.For]) -> None:
        if isinstance(node, tree.Perform | tree.Let | tree.Assign):
            places[node] = _Place(role, this, loops)
            return
        if isinstance(node, tree.Option) and role == "generic":
            role = "verb"
        for inner in ("body", "then", "otherwise", "entries"):
            for child in getattr(node, inner, ()):
                note(child, role, this, [*loops, node] if isinstance(node, tree.For) else loops)

    for body, role, this in bodies:
        for statement in body:
            note(statement, role, this, [])
    return places
