"""Works out, once the whole game has been read, what it hides and how."""

from __future__ import annotations

from collections.abc import Iterator

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.check.environment import Mistake, World, mistake
from rulesdsl.language.model import tree
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.secrecy import find_secrecy, holder_of
from rulesdsl.language.model.sizes import MOST_HINTED
from rulesdsl.language.model.sorts import asks_only_what_it_is, find_sorts
from rulesdsl.language.model.symbols import Field
from rulesdsl.language.model.walk import all_rules, walk


def settle_hiding(world: World) -> None:
    def switched(span: Span, difference: str) -> bool:
        pack = world.pack_at(span)
        if difference:
            return world.switched("sorts", pack, span, difference)
        return world.is_version_2(pack)

    rules = world.rules
    steps = [list(vars(step).values()) for each in rules.scenarios for step in each.steps]
    nodes = list(walk([all_rules(rules, constants=False), steps]))
    rules.sorts = find_sorts(rules, nodes, switched)
    rules.secrecy = find_secrecy(rules)
    for error in _settle_hints(rules, nodes):
        world.report(error)


def _settle_hints(rules: Rules, nodes: list[tree.Expr | tree.Stmt]) -> Iterator[Mistake]:
    for node in nodes:
        match node:
            case tree.Builtin(op="tell", arguments=[_, _, tree.Over() as matching]):
                family, old = matching.type.element.of.family, rules.hinted
                first, end = family.first, min(family.end, rules.movable + 1)
                rules.hinted = range(min(first, old.start or first), max(end, old.stop))
                fields = [*rules.hinted_fields, *_fields_of(matching, rules)]
                rules.hinted_fields = list(dict.fromkeys(fields))
                if len(rules.hinted) > MOST_HINTED:
                    yield mistake(
                        "limit", node.span, f"Hints are about {MOST_HINTED} things at most."
                    )
                if not asks_only_what_it_is(rules, matching.value, matching.local):
                    message = "A hint says what a thing is, and this depends on its place or state."
                    advice = "Compare `it`, or fields of it that never change."
                    yield mistake("not-constant", matching.value.span, message, advice)


def _fields_of(matching: tree.Over, rules: Rules) -> list[Field]:
    reads = (node for node in walk(matching.value) if isinstance(node, tree.ReadField))
    own = [read.field for read in reads if holder_of(read.target) is matching.local]
    is_plain = own and not any(field.type.is_collection for field in own)
    return own if is_plain else [rules.root.fields["title"]]
