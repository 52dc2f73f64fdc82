"""Compiles checked rules to a program."""

from __future__ import annotations

from rulesdsl.ir.link import link
from rulesdsl.kernel import layout as at
from rulesdsl.kernel import library
from rulesdsl.lower import entries, reactions
from rulesdsl.lower.code import ENTANGLED, FULL, TOO_DEEP, Unit
from rulesdsl.lower.memory import Memory
from rulesdsl.lower.program import Program, Site
from rulesdsl.model.rules import Rules
from rulesdsl.recursion import deep_recursion


def compile_rules(rules: Rules, *, scenarios: bool = False, coverage: bool = False) -> Program:
    """`rules` must have passed the checker; nothing is reported from here on."""
    memory = Memory(rules)
    unit = Unit(rules, memory, coverage)
    full = unit.site(Site("fault", rules.span, "", FULL))
    entangled = unit.site(Site("fault", rules.span, "", ENTANGLED))
    assert (full, entangled) == (at.FULL_SITE, at.ENTANGLED_SITE)
    with deep_recursion:
        reactions.watch(unit)
        numbers = entries.define_entries(unit, scenarios=scenarios)
        unit.drain()
    links = memory.close()
    module = link(
        library.kernel_functions(links) | unit.functions,
        [*library.EXPORTS, *entries.EXPORTS],
        memory.words,
        links.arena_end,
        constants_from=memory.constants_from,
        mode=at.MODE,
        sp=at.SP,
        stack_limit=links.stack_limit,
        overflow_site=full,
    )
    module.too_deep_site = unit.site(Site("fault", rules.span, "", TOO_DEEP))
    return Program(
        rules, module, links, list(unit.sites), list(memory.texts), memory.storage, numbers
    )
