"""What version 1 packs keep of the old ways with names and plurals, and the warnings of it."""

from __future__ import annotations

from collections.abc import Iterator

from rulesdsl.diagnostics.record import Note
from rulesdsl.language.check.environment import World, origin
from rulesdsl.language.model import tree
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Local
from rulesdsl.language.model.types import Type
from rulesdsl.language.model.walk import all_rules, walk
from rulesdsl.language.model.words import amount


def warn_of_taken_words(world: World) -> None:
    """At each name that a pack uses without requiring the pack that it comes from."""
    told = set()
    for span, symbol in world.references.items():
        user = world.pack_at(span)
        source = origin(symbol)
        if (
            isinstance(symbol, Local)
            or not user
            or world.knows(user, source.pack)
            or source in told
        ):
            continue
        told.add(source)
        if world.builds_on(source.pack, user):
            message = f"`{source.name}` takes over a word in `{user}`, which this pack requires."
            world.switched("names", source.pack, source.span, message, [Note(span, "Here.")])
        else:
            message = f"`{source.name}` is from `{source.pack}`, which this pack does not require."
            world.switched("names", user, span, message)


def settle_plurals(world: World) -> None:
    """A move's id is its label, so a version 1 thing that can be in one keeps its old plural."""
    old = [made for made in world.rules.definitions if made.old_plural]
    changed = {}
    for made in old:
        before, made.old_plural = amount(2, made.things[0]), False
        if before != amount(2, made.things[0]):
            changed[made] = before
    bags = [type.item or type for type in _in_labels(world.rules)] if changed else []
    counted = {type.of for type in bags if type.shape == "bag"}
    for made, before in changed.items():
        if made.kind.family in counted:
            message = f"Moves say `{before}`, where `{amount(2, made.things[0])}` is meant."
            made.old_plural = not world.switched("plurals", made.pack, made.span, message)


def _in_labels(rules: Rules) -> Iterator[Type]:
    for node in walk(all_rules(rules)):
        if isinstance(node, tree.Option):
            yield from (part.value.type for part in node.label if isinstance(part, tree.Hole))
        elif isinstance(node, tree.Choose):
            yield node.local.type
