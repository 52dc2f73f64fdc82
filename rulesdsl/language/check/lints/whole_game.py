"""The errors that show only once the whole game has been read."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from rulesdsl.language.check.declarations.things import is_link
from rulesdsl.language.check.environment import Mistake, mistake
from rulesdsl.language.model import tree
from rulesdsl.language.model.english import with_article
from rulesdsl.language.model.purity import changes_nothing
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.sizes import Mark, capacity, marks, room, stored_cells
from rulesdsl.language.model.symbols import Cell, Field, Reaction, Variable
from rulesdsl.language.model.walk import all_rules, walk

MOST_STATE = 1_000_000
MOST_PLACES = 1_000
MOST_IN_A_BAG = 1_000
MOST_DOUBLINGS = 4
MOST_PARTS = 20_000


def mistakes(rules: Rules) -> Iterator[Mistake]:
    yield from _links(rules)
    yield from _size(rules)
    yield from _long_rules(rules)
    steps = [list(vars(step).values()) for each in rules.scenarios for step in each.steps]
    nodes = list(walk([all_rules(rules), steps]))
    yield from islice(_wide_bags(rules, nodes), 1)
    yield from islice(_doublings(nodes), 1)
    if not rules.has_game:
        return
    yield from _effects_never_done(rules)
    if not rules.standard["play"].reactions:
        advice = "Add `on play:` with the course of the game."
        yield mistake("no-play", rules.span, "Nothing says how this game is played.", advice)


def _links(rules: Rules) -> Iterator[Mistake]:
    for thing in rules.things:
        for field, formula in thing.formulas.items():
            if is_link(field):
                yield mistake("not-constant", formula.span, "A link's ends never change.")
    links = {kind.links: kind.size for kind in rules.kinds.values() if kind.links}
    if sum(links.values()) > MOST_PLACES:
        message = f"A game's maps have at most {MOST_PLACES:,} places."
        yield mistake("limit", max(links, key=links.__getitem__).span, message)


def _long_rules(rules: Rules) -> Iterator[Mistake]:
    """A verb and its reactions are compiled as one."""
    whole = [
        ([r.body, *r.reactions], r.reactions[-1].rule if r.reactions else r) for r in rules.routines
    ]
    whole += [([made.effect.body], made.effect) for made in rules.definitions if made.effect]
    for parts, last in whole:
        if sum(1 for _ in walk(parts)) > MOST_PARTS:
            message = (
                f"A rule, with its reactions, has at most {MOST_PARTS:,} statements and values."
            )
            yield mistake("limit", last.span, message, "Move parts of it into verbs.")


def _wide_bags(rules: Rules, nodes: list[tree.Expr | tree.Stmt]) -> Iterator[Mistake]:
    fields = (field for kind in rules.kinds.values() for field in kind.fields.values())
    values = (node for node in nodes if isinstance(node, tree.Expr))
    for type, span in [(f.type, f.span) for f in fields] + [(v.type, v.span) for v in values]:
        if (bag := type.item or type).shape == "bag" and bag.of.size > MOST_IN_A_BAG:
            message = f"A bag counts a kind of at most {MOST_IN_A_BAG:,} things."
            yield mistake("limit", span, message)


def _doubled(node: tree.Expr | tree.Stmt) -> object:
    """The part of a node that is compiled twice, if any."""
    if isinstance(node, tree.Over) and node.op in ("most", "least"):
        return node.value
    return node.body if isinstance(node, tree.Attempt) and changes_nothing(node.body) else None


def _doublings(nodes: list[tree.Expr | tree.Stmt]) -> Iterator[Mistake]:
    depths: dict[object, int] = {}
    for node in reversed(nodes):
        if part := _doubled(node):
            depths[node] = 1 + max(depths.get(inner, 0) for inner in walk(part))
            if depths[node] > MOST_DOUBLINGS:
                message = f"`with most`, `with least` and `if able` go only {MOST_DOUBLINGS} deep."
                yield mistake("limit", node.span, message, "Move a part into a query or a verb.")


def _size(rules: Rules) -> Iterator[Mistake]:
    cells = stored_cells(rules)
    holders: list[Cell | Mark] = [*cells, *marks(rules)]
    if sum(map(room, holders)) > MOST_STATE:
        message = f"A game's state is at most {MOST_STATE:,} numbers, and this takes the most."
        most = max(holders, key=room)
        yield mistake("limit", (most.rule if isinstance(most, Reaction) else most).span, message)
    for cell in (cell for cell in cells if cell.type.shape == "list"):
        starts = [cell.start] if isinstance(cell, Variable) else []
        if isinstance(cell, Field):
            starts = [thing.values.get(cell) for thing in rules.things_of(cell.owner)]
        if any(isinstance(start, tuple) and len(start) > capacity(cell.type) for start in starts):
            yield mistake(
                "limit", cell.span, f"`{cell.name}` holds at most {capacity(cell.type)} items."
            )


def _effects_never_done(rules: Rules) -> Iterator[Mistake]:
    """Statements in a thing that no `do` can reach are most likely indented wrongly."""
    done = {
        node.arguments[0].type.of
        for node in walk(all_rules(rules))
        if isinstance(node, tree.Builtin) and node.op == "do"
    }
    for made in rules.definitions:
        if made.effect and not done.intersection(made.kind.lineage()):
            what = with_article(made.kind.name)
            message = f"This would never run: the game never does the effect of {what}."
            advice = "Put it under a reaction, such as `on …:`."
            yield mistake("misplaced", made.effect.span, message, advice)
