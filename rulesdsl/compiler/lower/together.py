"""Lowers `at the same time`. The rules still ask in turn: this only marks the stretch for hosts."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import replace

from rulesdsl.compiler.ir.build import ONE, binary, const, load
from rulesdsl.compiler.kernel import layout as at
from rulesdsl.compiler.lower import statements
from rulesdsl.compiler.lower.builder import Code
from rulesdsl.language.model import tree

_EXITS = ("stop", "fail", "leave", "cancel")


def lower(code: Code, together: tree.Together) -> None:
    """A jump out of the block first closes it. One inside another is a part of that."""
    outer = code.frame
    step = code.local(binary("^", binary("&", load(const(at.TOGETHER)), ONE), ONE))
    code.increase(at.TOGETHER, step)

    def run(names: list[str]) -> None:
        if not names:
            statements.block(code, together.body)
            code.increase(at.TOGETHER, step)
            code.leave(end)
            return
        with ExitStack() as inside:
            way_out = inside.enter_context(code.block())
            inside.enter_context(code.in_frame(replace(code.frame, **{names[0]: way_out})))  # type: ignore[arg-type]
            run(names[1:])
        code.increase(at.TOGETHER, step)
        statements.jump(code, getattr(outer, names[0]))

    with code.block() as end:
        run([name for name in _EXITS if getattr(outer, name)])
