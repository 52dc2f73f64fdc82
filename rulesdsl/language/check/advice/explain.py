"""Says, in the author's words, why a phrase means nothing."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from rulesdsl.diagnostics.record import Span
from rulesdsl.diagnostics.suggest import closest, edit_distance, offer, similar
from rulesdsl.language.check import patterns
from rulesdsl.language.check.advice.idioms import ADVICE, filler, reads_as
from rulesdsl.language.check.environment import Mistake, listing, misspelt, mistake, words_of
from rulesdsl.language.check.expressions import names
from rulesdsl.language.check.expressions.builtins import PHRASES, WORDS, Want
from rulesdsl.language.check.expressions.convert import Reading
from rulesdsl.language.check.expressions.phrases import (
    Heading,
    Matcher,
    Stretch,
    forms,
    is_verb,
    slots,
)
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.model import tree
from rulesdsl.language.model.english import plural, plurals, with_article
from rulesdsl.language.model.symbols import Local, Routine
from rulesdsl.language.model.types import Type
from rulesdsl.language.syntax import nodes as syn
from rulesdsl.language.syntax.keywords import keywords

# `at` and `by` are words of phrases too, and are offered only where they make the line read.
KEYWORDS = tuple(
    {
        word: None
        for text in keywords("statement", "joining")
        for word in text.split()
        if word not in WORDS
    }
)

_TITLE_WORDS = 5

_WANTS = {
    "things": "a thing or a list of things",
    "players": "a player or a list of players",
    "kind": "the name of a kind",
    "text": "text in quotes",
    "key": "a number",
}


def vocabulary(scope: Scope) -> set[str]:
    return names.visible_names(scope) | scope.world.heading_words | WORDS


def examples_of(type: Type) -> str | None:
    if type.shape == "thing" and type.of.definitions and type.of.pack:
        return f"For example: {listing((d.name for d in type.of.definitions), 9)}."
    return None


def headings_about(type: Type, scope: Scope, *, verbs: bool) -> str | None:
    """Lists the game's verbs, or queries, that have a slot for this thing."""
    names = [
        routine.name
        for routine in scope.world.rules.routines
        if routine.pack and routine.home in (None, scope.home) and is_verb(routine) == verbs
        if any(s.type.shape == "thing" and type.of.is_a(s.type.of) for s in routine.parameters)
    ]
    return listing(names, 4) or None


def wrong_type(span: Span, readings: list[Reading], want: Type | str, scope: Scope) -> Mistake:
    """Something has a meaning, but not the one needed."""
    expr = min(readings, key=lambda reading: reading.cost).expr
    wanted = want if isinstance(want, str) else want.in_words()
    if isinstance(expr, tree.Constant) and isinstance(expr.value, str) and "text" not in wanted:
        if expr.value in scope.world.broken:
            return Mistake()
        if meant := closest(expr.value, scope.world.titles):
            message = f'Nothing has the title "{expr.value}".'
            return misspelt("unknown-word", span, message, f'"{meant}"')
    advice = None
    if isinstance(want, Type):
        shape = (want.item or want).shape
        if want.shape == "flag" and expr.type.shape in ("list", "zone", "number", "bag"):
            advice = "Write `any …` or `no …`, or compare it with something."
        elif want.shape == "flag" and expr.type.shape == "thing":
            advice = "Compare it with something, as in `… != none`."
        elif want.shape == "number" and expr.type.shape in ("list", "zone", "bag"):
            advice = "For how many there are, write `count(…)`."
        elif shape == "bag":
            things = [d.name for d in (want.item or want).of.definitions]
            advice = f"Write a number and what is counted: `2 {things[0]}`." if things else None
        elif want == expr.type.item and scope.pure == "in a field":
            advice = "For one copy with each, write `copy for each FIELD: …`."
        elif want.shape == "text":
            advice = "Put it in double quotes."
        else:
            advice = examples_of(want)
    elif expr.type.shape == "thing" and (about := headings_about(expr.type, scope, verbs=False)):
        advice = f"These say more of it: {about}."
    message = f"This is {expr.type.in_words()}, but {wanted} is needed here."
    return mistake("wrong-type", span, message, advice)


def explain(matcher: Matcher, *, verbs: bool) -> Mistake:
    """The likeliest cause. `verbs` says whether the phrase stands where a verb should."""
    found = [error for _, error in sorted(matcher.mistakes, key=lambda entry: -entry[0])]
    if any(error.diagnostic is None for error in found):
        return Mistake()
    return (
        unknown_word(matcher, verbs=verbs)
        or next(iter(found), None)
        or _misplaced(matcher, verbs=verbs)
        or filler(matcher, verbs=verbs)
        or _slip(matcher, verbs=verbs)
        or _mismatch(matcher, (0, len(matcher.atoms)), verbs=verbs)
    )


def _reads_with(matcher: Matcher, index: int, word: str, *, verbs: bool) -> bool:
    atoms = list(matcher.atoms)
    atoms[index] = syn.Word(atoms[index].span, word)
    return reads_as(matcher, atoms, verbs=verbs)


def broken_for_each(atoms: list[syn.Atom]) -> Mistake | None:
    """A `for each` with one of its two words misspelt."""
    for first, second in pairwise(atoms):
        for atom, meant, other, fixed in (
            (first, "for", second, "each"),
            (second, "each", first, "for"),
        ):
            word = patterns.word(atom)
            if word and patterns.word(other) == fixed and closest(word, [meant]):
                return misspelt("unknown-word", atom.span, f"`{word}` does not fit here.", meant)
    return None


def stray_word(expr: syn.Expr, matcher: Callable[[syn.Phrase], Matcher]) -> Mistake | None:
    """A misspelt keyword, which has run two parts of a line together."""
    atoms = patterns.leading(expr)
    error = unknown_word(matcher(patterns.phrase(atoms)), verbs=True) if atoms else None
    return (
        error if error and (error.diagnostic is None or error.diagnostic.fix in KEYWORDS) else None
    )


def _misspelt_title(matcher: Matcher, index: int) -> Mistake | None:
    """The words around the one at `index` are nearly a title of several words."""
    titles = [title for title in matcher.scope.world.titles if " " in title]
    found: list[tuple[int, int, int, str, str]] = []
    for start in range(max(0, index + 1 - _TITLE_WORDS), index + 1):
        for end in range(index + 1, min(start + _TITLE_WORDS, len(matcher.words)) + 1):
            typed = " ".join(word or "" for word in matcher.words[start:end])
            if all(matcher.words[start:end]) and (meant := closest(typed, titles)):
                slips = edit_distance(typed.casefold(), meant.casefold())
                found.append((slips, start, end, typed, meant))
    if not found or min(found)[0] > 2:
        return None
    _, start, end, typed, title = min(found)
    span = matcher.atoms[start].span.to(matcher.atoms[end - 1].span)
    # No fix is offered: in a sheet, its quotes would have to be written as the format wants.
    return mistake("unknown-word", span, f'Nothing has the title "{typed}".', offer(f'"{title}"'))


def unknown_word(matcher: Matcher, *, verbs: bool, also: tuple[str, ...] = ()) -> Mistake | None:
    scope, known = matcher.scope, vocabulary(matcher.scope)
    literals = scope.world.heading_words | WORDS
    ranks = {"most", "least", "sorted"} & set(matcher.words)
    bound = set(patterns.words_in(matcher.phrase.where))
    strange = [
        (index, word)
        for index, word in enumerate(matcher.words)
        if word and word not in known and not forms(word) & literals
        if not (word == "it" and ranks)
        if not (word in bound and matcher.words[index + 1 : index + 2] == ["in"])
    ]
    if error := broken_for_each(matcher.atoms):
        return error
    for atom in matcher.atoms:
        if isinstance(atom, syn.Word) and atom.text not in scope.names and atom.text not in WORDS:
            is_heading = any(atom.text in heading.pattern for heading in matcher.headings)
            if not is_heading and (error := scope.world.unseen(atom.text, atom.span)):
                return error
    if not strange:
        return None
    if any(word in scope.world.broken for _, word in strange):
        return Mistake()
    # A misspelt keyword leaves the words after it stranded: blame the keyword.
    index, word = next((entry for entry in strange if entry[1] not in KEYWORDS), strange[0])
    span, message = matcher.atoms[index].span, f"The word `{word}` means nothing here."
    if word in ("it", "this", "result"):
        where = {
            "it": "after `where`, or in `for each`",
            "this": "inside a kind or a thing",
            "result": "under `modify`",
        }[word]
        return mistake("unknown-word", span, message, f"It has a meaning only {where}.")
    if word in ADVICE:
        return mistake("unknown-word", span, message, ADVICE[word])
    # The plural of a proper name is a word that nobody means.
    unlikely = {
        name for name in scope.world.plurals if name[:1].isupper() and not word.endswith("s")
    }
    near = _prefer_singulars(word, similar(word, known - unlikely | {*KEYWORDS, *also}))
    for candidate in near[:8]:
        if _reads_with(matcher, index, candidate, verbs=verbs):
            return misspelt("unknown-word", span, message, candidate)
    if fields := scope.world.fields.get(word):
        advice = f"It is a field of `{fields[0].owner.name}`: write it after a dot, `….{word}`."
        return mistake("unknown-word", span, message, advice)
    for candidate in near:
        if candidate in (*KEYWORDS, *also):
            return misspelt("unknown-word", span, message, candidate)
    if matcher.words[0] == "say":
        return mistake(
            "unknown-word", span, message, 'Put what is said in double quotes: `say "…"`.'
        )
    words = " ".join(filter(None, matcher.words))
    titles = [title for title in scope.world.titles if word in title.split() and title in words]
    if not titles and (error := _misspelt_title(matcher, index)):
        return error
    # With another mistake on the line, no candidate makes it read: offer only a very near one.
    if near and len(word) > 2 and _is_near(word, near[0]):
        return misspelt("unknown-word", span, message, near[0])
    if titles:
        return mistake("unknown-word", span, message, f'Put a title in quotes: "{titles[0]}".')
    return mistake("unknown-word", span, message, _nearest_heading(matcher, verbs=verbs))


def _prefer_singulars(word: str, near: list[str]) -> list[str]:
    """Leaves out each plural that is no nearer than its singular, or is not the right one."""
    names = set(near)
    left_out = {
        form
        for name in near
        for form in names.intersection(plurals(name))
        if edit_distance(word, name) <= edit_distance(word, form)
        or (form != plural(name) and plural(name) in names)
    }
    return [name for name in near if name not in left_out]


def _is_near(word: str, other: str) -> bool:
    """Short words that start with different letters are seldom typed for each other."""
    word, other = word.lower(), other.lower()
    return edit_distance(word, other) <= 1 and (
        len(word) > 4
        or word[0] == other[0]
        or len(word) != len(other)
        or sorted(word) == sorted(other)
    )


def _misplaced(matcher: Matcher, *, verbs: bool) -> Mistake | None:
    other = matcher.whole(verbs=not verbs)
    if not other:
        return None
    quoted = f"`{patterns.show(matcher.atoms)}`"
    if verbs:
        message = f"{quoted} is {other[0].expr.type.in_words()}. On its own it does nothing."
        return mistake("no-effect", matcher.phrase.span, message, "A line must do something.")
    message = f"{quoted} does something, so it cannot be used as a value."
    advice = "Give it a line of its own. If it gives an answer, write `let x = …` first."
    return mistake("not-a-value", matcher.phrase.span, message, advice)


def _slip(matcher: Matcher, *, verbs: bool) -> Mistake | None:
    """A word that was mistyped as another word."""
    known = vocabulary(matcher.scope)
    for index, word in enumerate(matcher.words):
        for candidate in similar(word, known)[:12] if word else ():
            rhymes = word and len(word) == len(candidate) > 3 and word[1:] == candidate[1:]
            if rhymes and word and word.lower() != candidate.lower():
                continue
            if _reads_with(matcher, index, candidate, verbs=verbs):
                message = f"`{word}` does not fit here."
                return misspelt("no-such-phrase", matcher.atoms[index].span, message, candidate)
    return None


def _nearest_heading(matcher: Matcher, *, verbs: bool) -> str | None:
    present = set().union(*matcher.forms)

    def likeness(heading: Heading) -> tuple[int, int]:
        words = words_of(heading.pattern)
        shared = sum(len(word) for word in words if word in present and len(word) > 2)
        return shared, -abs(len(heading.pattern) - len(matcher.atoms))

    headings: list[Heading] = [*matcher.scope.world.rules.routines, *PHRASES]
    ranked = sorted((h for h in headings if is_verb(h) == verbs), key=likeness, reverse=True)
    if "is" in matcher.words[1:-1] and not verbs:
        return "To compare two values, write `==` or `!=`."
    alike = [h.name for h in ranked if h.pattern[0] == matcher.words[0]]
    if len(alike) > 1:
        return f"These start with `{matcher.words[0]}`: {listing(alike, 4)}."
    return f"The nearest is `{ranked[0].name}`." if likeness(ranked[0])[0] else None


def _mismatch(matcher: Matcher, whole: Stretch, *, verbs: bool) -> Mistake:
    """Finds the heading that fits best, and blames the slot that does not."""
    atoms, scope = matcher.atoms[slice(*whole)], matcher.scope
    if any(len(word) > 3 and word in scope.world.broken for word in filter(None, matcher.words)):
        return Mistake()
    filtered = matcher.phrase.where is not None
    best: tuple[tuple[int, int, bool], Heading, list[tuple[Local | Want, Stretch]]] | None = None
    for heading in matcher.headings:
        literals = len(heading.pattern) - len(slots(heading))
        if is_verb(heading) != verbs or not literals:
            continue
        for stretches in matcher.splits(heading.pattern, *whole):
            pairs = zip(slots(heading), stretches, strict=True)
            bad = [(slot, at) for slot, at in pairs if not matcher.fits(slot, at, filtered)]
            score = literals, -len(bad), isinstance(heading, Routine)
            if best is None or score > best[0]:
                best = score, heading, bad
    span = patterns.span_of(atoms)
    if filtered and whole[1] == len(matcher.atoms) and (plain := matcher.readings(*whole)):
        message = f"`where` filters a list, and this is {plain[0].expr.type.in_words()}."
        return mistake("wrong-type", span, message)
    if (
        best is None
        and len(atoms) == 1
        and (fields := scope.world.fields.get(matcher.words[whole[0]] or ""))
    ):
        message = f"`{fields[0].name}` is a field of {with_article(fields[0].owner.name)}."
        return mistake(
            "unknown-word", span, message, f"Write it after a dot: `….{fields[0].name}`."
        )
    if best is None:
        message = f"`{patterns.show(atoms)}` fits no {'verb' if verbs else 'value'} of this game."
        return mistake("no-such-phrase", span, message, _nearest_heading(matcher, verbs=verbs))
    _, heading, bad = best
    if not bad:
        given = [
            found[0].expr.type.in_words()
            for stretch in next(matcher.splits(heading.pattern, *whole))
            if (found := matcher.readings(*stretch))
        ]
        message = f"`{heading.name}` cannot be used with {' and '.join(given) or 'nothing'} here."
        return mistake("wrong-type", span, message)
    slot, stretch = bad[0]
    readings = matcher.readings(*stretch, filtered and stretch[1] == len(matcher.atoms))
    if not readings:
        part = matcher.about(patterns.phrase(matcher.atoms[slice(*stretch)]))
        if error := _misplaced(part, verbs=False):
            return error
        inner = _mismatch(matcher, stretch, verbs=False)
        if inner.diagnostic and inner.diagnostic.code == "no-such-phrase":
            return Mistake(replace(inner.diagnostic, help=f"The form is `{heading.name}`."))
        return inner
    want = slot.type if isinstance(slot, Local) else _WANTS.get(slot.name, with_article(slot.name))
    error = wrong_type(patterns.span_of(matcher.atoms[slice(*stretch)]), readings, want, scope)
    if error.diagnostic and not error.diagnostic.fix:
        advice = f"The form is `{heading.name}`. {error.diagnostic.help or ''}".strip()
        return Mistake(replace(error.diagnostic, help=advice))
    return error
