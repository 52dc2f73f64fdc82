"""Lowers what is said to people: log lines, labels, prompts and the trace."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ZERO
from rulesdsl.compiler.kernel.layout import Channel
from rulesdsl.compiler.lower import sorts, values
from rulesdsl.compiler.lower.builder import Code
from rulesdsl.compiler.lower.program import Blank, Site
from rulesdsl.language.model import tree
from rulesdsl.language.model.types import Type

Piece = str | tuple[ir.Expr, Type] | tuple[ir.Expr, Type, ir.Expr]


def blanks(template: tree.Template) -> tuple[str | Blank, ...]:
    return tuple(p if isinstance(p, str) else Blank(p.value.type, p.separator) for p in template)


def text_site(code: Code, template: tree.Template) -> int:
    return code.unit.site(Site("text", code.span, code.frame.rule, template=blanks(template)))


def _hole(code: Code, expr: tree.Expr) -> list[ir.Expr]:
    """The subject and the value. A field of a hidden thing is as secret as the thing."""
    target = expr.target if isinstance(expr, tree.ReadField) and not expr.field.zone else None
    if target is None:
        return [ZERO, values.kept(code, expr)]
    subject = values.kept(code, target)
    code.values[target] = code.keep(sorts.first_copy(subject))
    found = values.kept(code, expr)
    del code.values[target]
    return [subject, found]


def emit(
    code: Code,
    channel: Channel,
    site: int,
    template: tree.Template,
    first: Callable[[], ir.Expr] | None = None,
) -> None:
    weight, unfreed = code.weight, code.unfreed
    with code.capture() as prelude, code.freeing():
        arguments = [code.keep(first())] if first else []
        for part in template:
            if isinstance(part, tree.Hole):
                arguments += _hole(code, part.value)
    code.weight, code.unfreed = weight, unfreed
    code.body.append(ir.Emit(channel, site, arguments, prelude))


def spelled(parts: Sequence[Piece]) -> tuple[tuple[str | Blank, ...], list[ir.Expr]]:
    """A template and its arguments. A value may be followed by the thing that it is a field of."""
    template = tuple(part if isinstance(part, str) else Blank(part[1]) for part in parts)
    holes = [part for part in parts if not isinstance(part, str)]
    return template, [word for p in holes for word in (p[2] if len(p) == 3 else ZERO, p[0])]


def trace(code: Code, parts: Sequence[Piece]) -> None:
    """A line of the trace."""
    template, arguments = spelled(parts)
    site = code.unit.site(Site("text", code.span, code.frame.rule, template=template))
    code.body.append(ir.Emit(Channel.TRACE, site, arguments))


def line(code: Code) -> None:
    if code.unit.coverage and not code.frame.looking_ahead:
        site = code.unit.site(Site("line", code.span, code.frame.rule))
        code.body.append(ir.Emit(Channel.LINE, site, []))
