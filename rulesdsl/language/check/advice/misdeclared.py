"""Says why a line declares nothing, and which words it may have meant to declare."""

from __future__ import annotations

from collections.abc import Iterator

from rulesdsl.diagnostics.record import Diagnostic, Span
from rulesdsl.diagnostics.suggest import closest
from rulesdsl.language.check import patterns
from rulesdsl.language.check.advice.idioms import ADVICE
from rulesdsl.language.check.environment import Mistake, listing, misspelt, mistake, unknown
from rulesdsl.language.check.expressions.builtins import WORDS as BUILT_IN
from rulesdsl.language.check.expressions.phrases import forms
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.check.statements import reactions
from rulesdsl.language.model.symbols import Definition
from rulesdsl.language.syntax import nodes as syn
from rulesdsl.language.syntax.keywords import first_words

WORDS = (*first_words("declaration"), *reactions.WORDS)


def opening_of(line: syn.Line) -> list[str | None]:
    plain = line.clause
    return patterns.words(patterns.leading(plain.value)) if isinstance(plain, syn.Plain) else []


def declared_words(line: syn.Line) -> Iterator[str]:
    """The words that a failed declaration, and those inside it, may have meant to declare."""
    words = list(patterns.words_in(line.clause))
    if words and words[0] not in reactions.WORDS and words[0] != "scenario":
        yield from words[1:] if words[0] in WORDS else words
        for child in line.children:
            if child.colon or len(opening_of(child)) <= 3 or opening_of(child)[0] == "event":
                yield from list(patterns.words_in(child.clause))[:3]


def slip_of_form(line: syn.Line, scope: Scope) -> Mistake | None:
    """A declaration in a form that the language does not have."""
    clause, opening, owner = line.clause, opening_of(line), scope.owner
    if isinstance(clause, syn.Assign):
        match patterns.words(patterns.atoms_of(clause.target)):
            case ["var" | "setting" as sort, str(name)]:
                value = line.source.partition("=")[2].strip()
                type = "flag" if value in ("yes", "no") else "number" if value.isdigit() else "TYPE"
                advice = f"Write `{sort} {name}: {type} = {value}`."
                return mistake("bad-type", line.span, f"A `{sort}` needs a type.", advice)
    if opening[:1] == ["track"] and opening[2:3] == ["from"]:
        advice = f"Write `var {opening[1]}: track {line.source.split(maxsplit=2)[-1]}`."
        return mistake("bad-declaration", line.span, "A track is declared with `var`.", advice)
    if opening[1:2] == ["var"] and opening[0] in ("secret", "hidden", "private"):
        return mistake("bad-declaration", line.span, "A `var` cannot be hidden.", ADVICE["secret"])
    if owner and opening[:1] == ["kind"] and len(opening) in (2, 5):
        advice = "Move it to the top level, with no indent."
        return mistake("misplaced", line.span, "A kind cannot be declared inside a thing.", advice)
    if not line.colon or len(opening) < 2:
        return None
    joined = "_".join(word or "" for word in opening)
    if isinstance(owner, Definition) and joined in owner.kind.all_fields():
        return misspelt("unknown-field", clause.span, "A field's name is one word.", joined)
    if opening[0] in ("when", "after", "at", "upon") and opening[1] != "once":
        first = patterns.leading(clause.value)[0] if isinstance(clause, syn.Plain) else line
        advice = "Did you mean `on`? Before a condition, write `whenever`."
        message = "A reaction starts with `on`."
        return Mistake(Diagnostic("unknown-word", message, first.span, advice, fix="on"))
    return None


def misspelt_heading(line: syn.Line, scope: Scope) -> Mistake | None:
    """Inside a thing, a heading whose first word is nearly that of a declaration."""
    first, *others = opening_of(line)
    known = [*WORDS, *scope.world.rules.kinds]
    if first in ("repeat", "until", "at", "option") or first is None:
        return None
    if first in ("scenario", "game"):
        return mistake(
            "misplaced", line.span, f"`{first}` cannot be inside a thing.", "Indent it less."
        )
    if first in scope.world.broken:
        return Mistake()
    statement = closest(first, ["if", "repeat", "until", "while", "for"])
    if first in known or (statement and not closest(first, known)):
        return None
    is_near = closest(first, known) or others == [None]
    return not_a_declaration(line, scope) if is_near else None


def failed_definition(line: syn.Line, scope: Scope) -> Mistake | None:
    """A line of a thing's effect that has no word of any verb, and starts as a thing inside it."""
    world, words = scope.world, [word for word in opening_of(line) if word]
    if not isinstance(owner := scope.owner, Definition) or line.colon or len(words) < 2:
        return None
    if any(forms(word) & known for word in words for known in (world.heading_words, BUILT_IN)):
        return None
    inner = [n for n, kind in world.rules.kinds.items() if any(map(owner.kind.is_a, kind.inside))]
    if words[0] in inner:
        return not_one_word(words[0], line.span)
    return not_a_declaration(line, scope) if closest(words[0], inner) else None


def not_one_word(kind: str, span: Span) -> Mistake:
    message = f'A name is one word. Write `{kind} Name`, or `{kind} "Any words"`.'
    return mistake("bad-declaration", span, message)


def not_a_declaration(line: syn.Line, scope: Scope) -> Mistake:
    atoms = patterns.leading(line.clause.value) if isinstance(line.clause, syn.Plain) else []
    if not atoms or not isinstance(first := atoms[0], syn.Word):
        advice = "A statement belongs inside a verb, a reaction or a thing: indent it."
        return mistake("misplaced", line.span, "This line declares nothing.", advice)
    if first.text in scope.world.broken:
        return Mistake()
    if error := scope.world.unseen(first.text, first.span):
        return error
    second = atoms[1] if len(atoms) > 1 and isinstance(atoms[1], syn.Word) else None
    follows = {
        "instead": ["of"],
        "table": ["of"],
        "early": reactions.WORDS,
        "late": reactions.WORDS,
    }
    if second and (meant := closest(second.text, follows.get(first.text, ()))):
        return misspelt("unknown-word", second.span, f"`{second.text}` does not fit here.", meant)
    if first.text in ("game", "scenario", "invariant"):
        return mistake("bad-declaration", line.span, f'Write `{first.text} "a name in quotes":`.')
    if first.text in WORDS or first.text in scope.world.rules.kinds:
        advice = "It needs a name or a heading, and a colon if lines follow under it."
        return mistake(
            "bad-declaration", line.span, f"This `{first.text}` is not complete.", advice
        )
    own = [name for name, kind in scope.world.rules.kinds.items() if kind.pack]
    message = f"`{first.text}` does not start a declaration."
    advice = "If it belongs to what stands above it, indent it."
    if len(atoms) > 1 and line.colon:
        advice = f"This game's kinds are {listing(own)}."
    return unknown("unknown-word", first.span, message, first.text, [*WORDS, *own], advice)
