"""The errors that show only once the whole game has been read."""

from __future__ import annotations

from collections.abc import Iterator

from rulesdsl.check.things import is_link
from rulesdsl.check.world import Mistake, mistake
from rulesdsl.model import tree
from rulesdsl.model.rules import Rules
from rulesdsl.model.sizes import capacity, room, stored_cells
from rulesdsl.model.symbols import Cell, Field, Lasting, Variable
from rulesdsl.model.types import with_article
from rulesdsl.model.walk import all_rules, walk

MOST_STATE = 1_000_000
MOST_PLACES = 1_000


def mistakes(rules: Rules) -> Iterator[Mistake]:
    yield from _links(rules)
    yield from _size(rules)
    yield from _effects_never_done(rules)
    if not rules.standard["play"].reactions:
        advice = "Add `on play:` with the course of the game."
        yield mistake("no-play", rules.span, "Nothing says how this game is played.", advice)


def _links(rules: Rules) -> Iterator[Mistake]:
    for thing in rules.things:
        for field, formula in thing.formulas.items():
            if is_link(field):
                yield mistake("not-constant", formula.span, "A link's ends never change.")
    for kind in rules.kinds.values():
        if kind.links and kind.size > MOST_PLACES:
            yield mistake("limit", kind.links.span, f"A map has at most {MOST_PLACES:,} places.")


def _size(rules: Rules) -> Iterator[Mistake]:
    cells = stored_cells(rules)
    holders: list[Cell | tree.Once | Lasting] = [*cells, *rules.onces, *rules.lastings]
    if sum(map(room, holders)) > MOST_STATE:
        message = f"A game's state is at most {MOST_STATE:,} numbers, and this takes the most."
        yield mistake("limit", max(holders, key=room).span, message)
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
