"""Writes IR code as text, for people who work on the compiler."""

from __future__ import annotations

from collections.abc import Iterator

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.recursion import deep_recursion


def listing(function: ir.Function) -> str:
    parameters = ", ".join(f"v{i}" for i in range(function.parameters))
    heading = f"{'driver' if function.driver else 'function'} {function.name}({parameters})"
    with deep_recursion:
        return "\n".join(_nested(heading, function.body, ""))


def _nested(heading: str, body: list[ir.Stmt], indent: str) -> list[str]:
    lines = [f"{indent}{heading}:"]
    for s in body:
        for text, inner in _parts(s):
            lines += _nested(text, inner, indent + " ") if inner else [f"{indent} {text}"]
    return lines


def _parts(s: ir.Stmt) -> Iterator[tuple[str, list[ir.Stmt]]]:
    match s:
        case ir.If(condition, then, otherwise):
            yield f"if {_value(condition)}", then
            if otherwise:
                yield "else", otherwise
        case ir.Block(label, body) | ir.Loop(label, body):
            yield f"{type(s).__name__.lower()} {label}", body
        case ir.Emit(channel, site, arguments, prelude):
            yield f"emit {channel} {site} ({_values(*arguments)})", prelude
        case _:
            yield _line(s), []


def _line(s: ir.Stmt) -> str:
    match s:
        case ir.Set(local, value):
            return f"v{local} = {_value(value)}"
        case ir.Store(address, offset, value):
            return f"{_value(ir.Load(address, offset))} = {_value(value)}"
        case ir.Copy(target, source, count):
            return f"copy {_values(target, source, count)}"
        case ir.Break(label):
            return f"break {label}"
        case ir.Call(result, name, arguments):
            return f"{'' if result is None else f'v{result} = '}{name}({_values(*arguments)})"
        case ir.Return(value):
            return f"return {_value(value)}"
        case ir.Fault(site, value):
            return f"fault {_values(site, value)}"
    return type(s).__name__.lower()


def _values(*values: ir.Expr) -> str:
    return ", ".join(map(_value, values))


def _value(e: ir.Expr) -> str:
    if isinstance(e, ir.Const):
        return str(e.value)
    if isinstance(e, ir.Local):
        return f"v{e.index}"
    if isinstance(e, ir.Load):
        return f"M[{_value(e.address)}{f', {e.offset}' if e.offset else ''}]"
    if isinstance(e, ir.Binary):
        return f"({_value(e.left)} {e.op} {_value(e.right)})"
    return f"select({_values(e.condition, e.then, e.otherwise)})"
