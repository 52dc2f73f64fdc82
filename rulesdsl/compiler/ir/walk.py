"""Ways to look through IR code."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from rulesdsl.compiler.ir.nodes import Block, Call, Emit, Function, If, Loop, Stmt


def statements(body: list[Stmt], *, preludes: bool = True) -> Iterator[Stmt]:
    """Every statement at any depth, in no useful order, though always the same one."""
    pending = [body]
    while pending:
        for s in pending.pop():
            yield s
            if type(s) is If:
                pending += (s.then, s.otherwise)
            elif type(s) is Block or type(s) is Loop:
                pending.append(s.body)
            elif preludes and type(s) is Emit:
                pending.append(s.prelude)


class LinkError(Exception):
    """The functions do not fit together: a bug in the compiler or the kernel."""


def reachable(
    functions: Mapping[str, Function], roots: Iterable[str], *, preludes: bool = True
) -> dict[str, Function]:
    """The roots and all that they call. Checks each call against its callee."""
    order = list(dict.fromkeys(roots))
    if missing := [name for name in order if name not in functions]:
        raise LinkError(f"exported but not defined: {', '.join(missing)}")
    found = {name: functions[name] for name in order}
    for name in order:
        for s in statements(found[name].body, preludes=preludes):
            if type(s) is not Call:
                continue
            callee = functions.get(s.function)
            if callee is None:
                raise LinkError(f"{name} calls {s.function}, which is not defined")
            if callee.parameters != len(s.arguments):
                raise LinkError(
                    f"{name} passes {len(s.arguments)} arguments to {s.function}, "
                    f"which takes {callee.parameters}"
                )
            if s.function not in found:
                found[s.function] = callee
                order.append(s.function)
    return found
