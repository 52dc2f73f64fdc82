"""Enters things under their names and titles, and finds them again."""

from __future__ import annotations

from collections.abc import Iterator

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.check.environment import Mistake, World, duplicate, mistake
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.model.english import plurals
from rulesdsl.language.model.symbols import Definition, Kind, Thing

MOST_THINGS = 10_000


def add_definition(
    kind: Kind, name: str, span: Span, scope: Scope, title: str | None = None
) -> Definition:
    """Registers a thing under the owner of `scope`."""
    world, parent = scope.world, scope.owner
    assert not isinstance(parent, Kind)
    if len(world.rules.definitions) >= MOST_THINGS:
        world.broken.add(name)
        told = any(diagnostic.code == "limit" for diagnostic in world.diagnostics)
        message = f"A game has at most {MOST_THINGS:,} things."
        raise Mistake if told else mistake("limit", span, message)
    for key in {name, title or name}:
        if other := namesake(key, kind, scope):
            foreign = other.pack != scope.pack
            advice = f"To change it, write `override {kind.name} …`." if foreign else None
            raise duplicate(f"The {kind.name} `{key}` is defined", span, other.span, advice)
    made = Definition(name, span, kind, title, parent, pack=scope.pack, home=scope.home)
    made.things.append(Thing(made))
    made.old_plural = not world.is_version_2(scope.pack)
    made.removed_at = world.removed.get(span) or (parent.removed_at if parent else None)
    if not made.removed_at:
        kind.definitions.append(made)
        world.rules.definitions.append(made)
        if parent:
            parent.children.append(made)
    add_name(made, name, world)
    if title and title != name:
        world.titles[title].append(made.things[0])
    return made


def called(name: str, world: World) -> Iterator[Definition]:
    return (thing.definition for thing in world.titles.get(name, ()))


def namesake(name: str, kind: Kind, scope: Scope) -> Definition | None:
    """The thing that a new one of this name or title could not be told from."""
    for other in called(name, scope.world):
        is_gone = other.removed_at and other.pack != scope.pack
        if other.parent is scope.owner and other.kind.family is kind.family and not is_gone:
            return other
    return None


def add_name(made: Definition, name: str, world: World) -> None:
    """Lets rules name a thing so, in quotes; and bare, if it is one word."""
    world.titles[name].append(made.things[0])
    if is_word(name):
        world.names[name].append(made)
        for form in plurals(name):
            world.plurals[form].append(made)


def is_word(name: str) -> bool:
    return name.replace("'", "").isidentifier()
