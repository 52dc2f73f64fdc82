"""Finds the one symbol that an entry of `wording:` or `teaching:` is about."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from rulesdsl.diagnostics.record import Note
from rulesdsl.language.check import patterns
from rulesdsl.language.check.environment import Mistake, key_word, mistake, unknown
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.model.symbols import Field, Local, Routine, Symbol
from rulesdsl.language.syntax import nodes as syn

_Found = TypeVar("_Found", bound=Symbol)


def symbol_named(atoms: list[syn.Atom], scope: Scope) -> Symbol:
    """A variable, a zone, a thing, `kind NAME`, `KIND.FIELD`, or a heading with its slots."""
    world = scope.world
    match atoms:
        case [syn.Word(text="kind"), syn.Word() as name]:
            return world.kind(name.text, name.span)
        case [syn.Field(target=syn.Word() as owner, name=name)]:
            return _field(owner, name, scope)
        case [syn.Word(text=word)]:
            kind = world.rules.kinds.get(word)
            found: list[Symbol] = [*world.names.get(word, ()), *_routines(atoms, scope)]
            return _nearest(found or ([kind] if kind else []), atoms, scope)
    return _nearest(_routines(atoms, scope), atoms, scope)


def routine_named(atoms: list[syn.Atom], scope: Scope, *, query: bool) -> Routine:
    found = [routine for routine in _routines(atoms, scope) if (routine.sort == "query") == query]
    return _nearest(found, atoms, scope)


def slot_names(atoms: list[syn.Atom]) -> list[str]:
    return [name for atom in atoms if (name := _slot_name(atom))]


def _slot_name(atom: syn.Atom) -> str | None:
    if isinstance(atom, syn.Group):
        return word.text if (word := patterns.lone_word(atom.inner)) else None
    return atom.name.text if isinstance(atom, syn.Slot) else None


def _field(owner: syn.Word, name: syn.Word, scope: Scope) -> Field:
    fields = scope.world.kind(owner.text, owner.span).all_fields()
    if name.text not in fields:
        if name.text in scope.world.broken:
            raise Mistake
        message = f"`{owner.text}` has no field `{name.text}`."
        raise unknown("unknown-field", name.span, message, name.text, fields)
    scope.world.references[name.span] = fields[name.text]
    return fields[name.text]


def _routines(atoms: list[syn.Atom], scope: Scope) -> list[Routine]:
    """Of headings with the same words, those whose slots are named or typed as these are."""
    words = patterns.words(atoms)
    if not all(word or _slot_name(atom) for word, atom in zip(words, atoms, strict=True)):
        return []
    alike = [
        routine
        for routine in scope.world.routines.get(key_word(words), ())
        if words == [part if isinstance(part, str) else None for part in routine.pattern]
    ]
    misfits = [sum(map(_misfit, atoms, routine.pattern)) for routine in alike]
    return [routine for routine, n in zip(alike, misfits, strict=True) if n == min(misfits)]


def _misfit(atom: syn.Atom, part: str | Local) -> bool:
    if isinstance(part, str):
        return False
    if isinstance(atom, syn.Slot):
        return patterns.show(atom.type.atoms) != str(part.type)
    return _slot_name(atom) not in (part.name, str(part.type))


def _nearest(found: Sequence[_Found], atoms: list[syn.Atom], scope: Scope) -> _Found:
    world, span, written = scope.world, patterns.span_of(atoms), patterns.show(atoms)
    ranked = sorted(((scope.remoteness(s), not s.pack), at) for at, s in enumerate(found))
    if not ranked:
        if any(word in world.broken for word in patterns.words_in(atoms)):
            raise Mistake
        known = [*world.names, *world.rules.kinds, *map(_short, world.rules.routines)]
        advice = "Write a name, `KIND.FIELD`, or a heading with its slots in brackets."
        raise unknown("unknown-word", span, f"The game has no `{written}`.", written, known, advice)
    if ranked[1:] and ranked[0][0] == ranked[1][0]:
        notes = [Note(found[at].span, "It could be this one.") for _, at in ranked[:2]]
        advice = "Give a slot its type, or put this inside the thing that it belongs to."
        raise mistake("ambiguous", span, f"`{written}` fits two declarations.", advice, notes)
    symbol = found[ranked[0][1]]
    world.references.update({atom.span: symbol for atom in atoms if isinstance(atom, syn.Word)})
    return symbol


def _short(routine: Routine) -> str:
    return " ".join(part if isinstance(part, str) else f"({part.name})" for part in routine.pattern)
