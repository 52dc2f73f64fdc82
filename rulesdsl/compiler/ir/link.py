"""Turns the functions of a game and the kernel into a module that an executor can run."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from rulesdsl.compiler.ir.facts import Ranges
from rulesdsl.compiler.ir.nodes import Function, Module
from rulesdsl.compiler.ir.optimise import QUICK, THOROUGH, optimise
from rulesdsl.compiler.ir.straighten import straighten
from rulesdsl.compiler.ir.suspend import Stack, suspend
from rulesdsl.compiler.ir.walk import reachable
from rulesdsl.recursion import deep_recursion


def link(
    functions: Mapping[str, Function],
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
        if optimised:
            kept = optimise(kept, exports, Ranges(memory, constants_from), QUICK)
        kept = suspend(kept, Stack(mode, sp, stack_limit, overflow_site))
    return Module(kept, list(exports), list(memory), size, constants_from if optimised else None)


def for_speed(module: Module) -> Module:
    """The same module for an executor with no listeners, optimised at greater length.

    Its pauses are already plain statements, so it saves the very same frames.
    """
    if module.constants_from is None:
        return module
    with deep_recursion:
        functions = reachable(module.functions, module.exports, preludes=False)
        ranges = Ranges(module.memory, module.constants_from)
        functions = optimise(functions, module.exports, ranges, THOROUGH)
        functions = {name: straighten(function) for name, function in functions.items()}
    return replace(module, functions=functions)
