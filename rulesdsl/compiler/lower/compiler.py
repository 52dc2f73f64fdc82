"""Compiles checked rules to a program."""

from __future__ import annotations

from rulesdsl.compiler.ir.link import link
from rulesdsl.compiler.kernel import layout as at
from rulesdsl.compiler.kernel import library
from rulesdsl.compiler.kernel.companion import OPEN_SITE, SECRET_SITE
from rulesdsl.compiler.lower import entries, reactions, secrets
from rulesdsl.compiler.lower.builder import ENTANGLED, FULL, TOO_DEEP, Unit
from rulesdsl.compiler.lower.memory import Memory
from rulesdsl.compiler.lower.program import Program, Site
from rulesdsl.language.model.rules import Rules
from rulesdsl.recursion import deep_recursion


def compile_rules(
    rules: Rules, *, scenarios: bool = False, coverage: bool = False, companion: bool = False
) -> Program:
    """`rules` must have passed the checker; nothing is reported from here on."""
    memory = Memory(rules, companion)
    unit = Unit(rules, memory, coverage)
    full = unit.site(Site("fault", rules.span, "", FULL))
    entangled = unit.site(Site("fault", rules.span, "", ENTANGLED))
    assert (full, entangled) == (at.FULL_SITE, at.ENTANGLED_SITE)
    for number, is_secret in ((OPEN_SITE, False), (SECRET_SITE, True)) if companion else ():
        site = unit.site(Site("choice", rules.span, "the companion", secret=is_secret))
        assert site == number
    with deep_recursion:
        reactions.watch(unit)
        numbers = entries.define_entries(unit, scenarios=scenarios)
        secrets.define_functions(unit)
        unit.drain()
    links = memory.close()
    module = link(
        library.with_kernel(unit.functions, links),
        [*library.EXPORTS, *entries.EXPORTS, *["answer_at_table"] * companion],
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
