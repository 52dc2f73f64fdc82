"""Warns of what a table or a map leaves out."""

from __future__ import annotations

from collections.abc import Iterator

from rulesdsl.diagnostics.record import Diagnostic
from rulesdsl.language.check.environment import listing, warning
from rulesdsl.language.model import tree
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Value
from rulesdsl.language.model.values import things_in


def gaps(rules: Rules, nodes: list[tree.Expr | tree.Stmt]) -> Iterator[Diagnostic]:
    if rules.has_game:
        for tests in _sides_of_tables(nodes):
            yield from _missing_headings(rules, tests)
        yield from _unlinked(rules)


def _sides_of_tables(nodes: list[tree.Expr | tree.Stmt]) -> Iterator[list[tree.Expr]]:
    """The tests that pick a row, or a column: a table is chains of them that end in no entry."""
    choices = [node for node in nodes if isinstance(node, tree.Conditional)]
    later = {choice.otherwise for choice in choices}
    for choice in choices:
        link: tree.Expr = choice
        tests: list[tree.Expr] = []
        while choice not in later and isinstance(link, tree.Conditional):
            tests.append(link.condition)
            link = link.otherwise
        if isinstance(link, tree.Builtin) and link.op == "no entry":
            yield tests


def _missing_headings(rules: Rules, tests: list[tree.Expr]) -> Iterator[Diagnostic]:
    headings: list[tuple[Value, ...] | range] = []
    for test in tests:
        match test:
            case tree.Builtin(op="==" | "in", arguments=[key, label]):
                if (values := _values_of(label)) is None:
                    return
                headings.append(values)
            case _:
                return

    def lacks(value: Value) -> bool:
        return not any(value in heading for heading in headings)

    missing = ""
    match key:
        case tree.Builtin(op="count", arguments=[tree.Builtin(op="every") as counted]):
            counts = [n for n in range(rules.min_players, rules.max_players + 1) if lacks(n)]
            if counts and counted.type.element.of is rules.player:
                missing = " or ".join(map(str, counts)) + " player" + "s" * (counts != [1])
        case tree.ReadVariable() if key.variable.setting and key.type.shape == "thing":
            things = rules.things_of(key.type.of)
            if names := dict.fromkeys(t.definition.name for t in things if lacks(t)):
                missing = f"the {key.variable.name} {listing(names)}"
    if missing:
        advice = "Give it a column or a row. A game that looks it up would stop with an error."
        yield warning("table-gap", key.span, f"This table has nothing for {missing}.", advice)


def _values_of(label: tree.Expr) -> tuple[Value, ...] | range | None:
    """None for a heading that is only known in play."""
    match label:
        case tree.Constant():
            return label.value if isinstance(label.value, tuple) else (label.value,)
        case tree.Builtin(
            op="range", arguments=[tree.Constant(value=int(low)), tree.Constant(value=int(high))]
        ):
            return range(low, high + 1)
    return None


def _unlinked(rules: Rules) -> Iterator[Diagnostic]:
    """A grid's cells have their place without links, and version 1 packs pass as they did."""
    for kind in rules.kinds.values():
        if kind.links is None or kind.grid:
            continue
        links, word = rules.things_of(kind.links.owner), kind.links.owner.name
        ends = {end.definition for link in links for end in things_in(link.values.get(kind.links))}
        for made in dict.fromkeys(place.definition for place in rules.things_of(kind)):
            if ends and made not in ends and made.pack not in rules.version_1:
                message = f"No {word} leads to the {made.kind.name} `{made.label}`."
                advice = f"Make it an end of some {word}, or take it out of the game."
                yield warning("unlinked", made.span, message, advice)
