"""Finds the things that packs take out of the game: by `remove`, `replace every` or `copies: 0`.

They are known only once all is declared. The checker then declares everything again, and passes
over what is inside them, so that only their names are left: to blame the rules that need them.
"""

from __future__ import annotations

from dataclasses import dataclass, field

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.check import patterns
from rulesdsl.language.check.advice.misdeclared import opening_of
from rulesdsl.language.check.declarations.kinds import POOL
from rulesdsl.language.check.environment import World, duplicate, mistake
from rulesdsl.language.check.pending import Agenda
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.model.symbols import Definition, Kind
from rulesdsl.language.syntax import nodes as syn


@dataclass
class Removals:
    world: World
    named: dict[Definition, Span] = field(default_factory=dict)
    replaced: dict[tuple[str, Kind, object], Span] = field(default_factory=dict)
    """By pack, kind and the thing that they are inside."""

    def replace(self, kind: Kind, span: Span, scope: Scope) -> None:
        if kind.grid or not kind.pack:
            raise mistake(
                "misplaced", span, f"Things of the kind `{kind.name}` cannot be replaced."
            )
        if scope.owner is None and not kind.stands_alone:
            outer = kind.inside[0].name
            message = f"Each {kind.name} is inside something, so this replaces none."
            raise mistake("misplaced", span, message, f"Put it under `override {outer} NAME:`.")
        for (pack, *what), other in self.replaced.items():
            if what == [kind, scope.owner] and not self.world.related(pack, scope.pack):
                advice = "Use one of the two packs, or let one require the other."
                raise duplicate(f"Every {kind.name} is replaced", span, other, advice)
        self.replaced[scope.pack, kind, scope.owner] = span

    def found(self, agenda: Agenda) -> dict[Span, Span]:
        """From where each such thing is defined to the line that removes it."""
        world, removed = self.world, dict(self.named)
        for (pack, made), span in agenda.renewed.items():
            if (pack, made.kind, made.parent) not in self.replaced:
                advice = f"To change it, write `override {made.kind.name} …`."
                what = f"The {made.kind.name} `{made.name}` is defined"
                world.report(duplicate(what, span, made.span, advice))
        for (pack, kind, parent), span in self.replaced.items():
            for made in kind.definitions:
                is_old = made.pack != pack and world.builds_on(pack, made.pack)
                if is_old and made.parent is parent and (pack, made) not in agenda.renewed:
                    removed[made] = span
        for made in world.rules.definitions:
            given = agenda.properties.get(made, {})
            copies, pool = given.get("copies"), given.get(POOL)
            if copies and pool and copies.scope.pack == pool.scope.pack:
                continue
            if copies and [line.source.strip("0") for line in copies.line.children] == [""]:
                removed[made] = copies.line.children[0].span
        spans = {made.span: span for made, span in removed.items()}
        for (pack, made), again in agenda.renewed.items():
            if made in removed and world.knows(world.pack_at(removed[made]), pack):
                spans[again] = removed[made]
        return spans


def is_removal(line: syn.Line, scope: Scope) -> bool:
    """`remove KIND NAME` or `replace every KIND`, unless it is a verb in a thing's effect."""
    world, owner = scope.world, scope.owner
    match opening_of(line):
        case ["remove", str(word), _, *_] | ["replace", "every", str(word)] as words:
            if owner is None or line.colon:
                return not line.colon
            kind = world.kind_named(word)
            holds = (
                kind and isinstance(owner, Definition) and any(map(owner.kind.is_a, kind.inside))
            )
            is_verb = any(routine.pattern[:2] == words[:2] for routine in world.rules.routines)
            return bool(holds) and not is_verb and len(words) == 3 and not line.tails
    return False


def replaces_any(lines: list[syn.Line]) -> bool:
    return any(
        opening_of(line)[:2] == ["replace", "every"]
        or (patterns.head(line) and replaces_any(line.children))
        for line in lines
    )
