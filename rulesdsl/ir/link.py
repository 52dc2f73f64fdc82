"""Turns the functions of a game and the kernel into a module that an executor can run."""

from __future__ import annotations

from rulesdsl.ir.nodes import Function, Module
from rulesdsl.ir.suspend import Stack, suspend
from rulesdsl.ir.walk import deep_recursion, reachable


def link(
    functions: dict[str, Function],
    exports: list[str],
    memory: list[int],
    size: int,
    *,
    constants_from: int,
    mode: int,
    sp: int,
    stack_limit: int,
    overflow_site: int,
    optimised: bool = True,
) -> Module:
    """Drops what no export reaches, optimises, and rewrites pauses away. Changes no argument.

    Nothing may write to the words from `constants_from` to the end of `memory`. `mode` and `sp` are
    the addresses of the words that `suspend` describes.
    """
    with deep_recursion:
        kept = reachable(functions, exports)
        kept = suspend(kept, Stack(mode, sp, stack_limit, overflow_site))
    return Module(kept, list(exports), list(memory), size)
