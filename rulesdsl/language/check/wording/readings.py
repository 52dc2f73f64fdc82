"""Reads a `wording:` block, which says how a game's words read on its cards."""

from __future__ import annotations

import re
from dataclasses import replace

from rulesdsl.language.check import patterns
from rulesdsl.language.check.environment import Mistake, listing, mistake, unknown
from rulesdsl.language.check.expressions.templates import template
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.check.wording.names import routine_named, slot_names, symbol_named
from rulesdsl.language.check.wording.texts import is_none, quoted
from rulesdsl.language.model.symbols import Field, Symbol
from rulesdsl.language.model.tree import Hole
from rulesdsl.language.model.wording import LABELS, Blank, Form, Role
from rulesdsl.language.syntax import nodes as syn

_TIMINGS: dict[tuple[str, ...], Role] = {
    ("on",): "on",
    ("before",): "before",
    ("instead", "of"): "instead",
    ("modify",): "modify",
}
_FORMS: dict[str, Form] = {"a": "a", "an": "a", "each": "each", "plural": "plural"}


def read_wording(block: syn.Line, scope: Scope) -> None:
    for line in block.children:
        with scope.world.reporting():
            _entry(line, scope)


def _entry(line: syn.Line, scope: Scope) -> None:
    if isinstance(line.clause, syn.Broken):
        raise Mistake
    patterns.no_tails(line)
    phrasing, child = scope.world.rules.phrasing, patterns.only_child(line)
    match patterns.head(line):
        case [syn.Word(text="language")] if "language" not in scope.world.names:
            code = patterns.plain_text(patterns.as_value(child), "A language")
            if not re.fullmatch("[a-z]{2,3}", code):
                message = 'A language is given by its code, such as "de" or "fr".'
                raise mistake("wrong-type", child.span, message)
            phrasing.languages[scope.pack] = code
        case [syn.Text(raw=label)]:
            if label not in LABELS:
                message, advice = f"Nothing is headed `{label}`.", f"There are {listing(LABELS)}."
                raise unknown("unknown-word", line.span, message, label, LABELS, advice)
            phrasing.labels[label] = patterns.plain_text(patterns.as_value(child), "A heading")
        case _:
            symbol, role, slots = _subject(line, scope)
            if is_none(line):
                phrasing.unprinted.add(symbol)
                return
            reading = _reading(child, slots, scope)
            is_fact = any(isinstance(part, Blank) and part.slot == 1 for part in reading)
            role = "fact" if isinstance(symbol, Field) and is_fact else role
            phrasing.readings[symbol, role] = reading
            phrasing.unprinted.discard(symbol)


def _subject(line: syn.Line, scope: Scope) -> tuple[Symbol, Role, list[str]]:
    """What an entry is about, and the names that its text may use, in the order of their slots."""
    world, atoms = scope.world, patterns.head(line)
    match line.clause:
        case syn.Plain(value=syn.Unary(op="not", operand=syn.Phrase(atoms=denied))):
            return symbol_named(denied, scope), "not", slot_names(denied)
    match atoms:
        case []:
            message = "An entry of `wording` starts with a name or a heading."
            raise mistake("bad-declaration", line.span, message)
        case [syn.Word(text="every"), syn.Word() as name] if world.kind_named(name.text):
            return world.kind(name.text, name.span), "every", ["title"]
        case [syn.Word(text="effect"), syn.Word(text="of"), syn.Word() as name]:
            return world.kind(name.text, name.span), "effect", ["effect"]
        case [syn.Field(target=syn.Word(text=owner))]:
            return symbol_named(atoms, scope), "use", [owner, "value"]
    for opening, role in _TIMINGS.items():
        if tuple(patterns.words(atoms[: len(opening)])) == opening and atoms[len(opening) :]:
            routine = routine_named(atoms[len(opening) :], scope, query=role == "modify")
            return routine, role, slot_names(atoms) + ["change", "saving"] * (role == "modify")
    return symbol_named(atoms, scope), "use", slot_names(atoms)


def _reading(line: syn.Line, slots: list[str], scope: Scope) -> list[str | Blank | Hole]:
    parts: list[str | Blank | Hole] = []
    for text in quoted(line):
        parts += [" "] * bool(parts)
        for part in text.parts:
            if isinstance(part, str):
                parts.append(part)
            elif any(word.removesuffix("'s") in slots for word in patterns.words_in(part)):
                parts.append(_blank(part, slots))
            else:
                scope.world.effort = 0
                parts += template(replace(text, parts=[part]), scope)
    return parts


def _blank(hole: syn.Expr, slots: list[str]) -> Blank:
    words = [word or "" for word in patterns.words(patterns.atoms_of(hole))]
    has_form = words[1:] and words[0] in _FORMS and words[1] in slots
    form = _FORMS[words.pop(0)] if has_form else "plain"
    match words:
        case [name] if name.endswith("'s") and name[:-2] in slots:
            return Blank(slots.index(name[:-2]), "possessive")
        case [name, noun] if name in slots and noun in slots and noun != name:
            return Blank(slots.index(name), form, slots.index(noun))
        case [name, *rest] if name in slots and all(rest):
            return Blank(slots.index(name), form, " ".join(rest) or None)
    advice = "Write `{x}`, `{a x}`, `{each x}`, `{plural x}`, `{x's}`, `{n cards}` or `{x draws}`. "
    advice += f"The slots here are {listing(slots)}."
    raise mistake("bad-declaration", hole.span, "A slot cannot be written like this.", advice)
