"""Teaches the game: its goal, its course, the open question, and its words."""

from __future__ import annotations

from collections.abc import Iterable

from rulesdsl.apps.terminal.answers import has_words
from rulesdsl.apps.terminal.screen import Line
from rulesdsl.language.wording.wording import Entry
from rulesdsl.runtime.names import did_you_mean
from rulesdsl.runtime.state import State
from rulesdsl.tools.table.teaching import Teacher
from rulesdsl.tools.table.values import seen_by


def teach(teacher: Teacher, state: State, word: str) -> list[Line]:
    """For the seat to move. With a `word`, only the terms and phases that have it in their name."""
    question = state.position.question
    assert question is not None
    with seen_by(state.game.runner, state.position, question.seat, teacher.wording) as values:
        guide = teacher.guide(values)
        now = teacher.phase(guide, values, question.site.span)
    if word:
        named = [*guide.terms, *guide.phases]
        found = [entry for entry in named if has_words(entry.title, word)]
        hint = did_you_mean(word, (entry.title for entry in named)) or " Try look."
        return _lines(found) or [Line(f'The glossary has no "{word[:60]}".{hint}')]
    lines = _section("How to win", (text for goal in guide.goals for text in goal.paragraphs))
    for number, phase in enumerate(guide.phases):
        lines += _section(phase.title + " (now)" * (number == now), phase.paragraphs)
    help, closed = guide.help_for(question.site.span), teacher.asides(state.position).closed
    lines += _section("This question", help.paragraphs if help else ())
    lines += _section("Not open now", (f"{move.label}: {move.reason}" for move in closed))
    terms = "; ".join(term.title for term in guide.terms)
    return lines + _section("Write help and one of these for its meaning", filter(None, [terms]))


def _lines(entries: Iterable[Entry]) -> list[Line]:
    return [line for entry in entries for line in _section(entry.title, entry.paragraphs)]


def _section(title: str, paragraphs: Iterable[str]) -> list[Line]:
    lines = [Line(f"  {paragraph}") for paragraph in paragraphs]
    return [Line(title, "strong"), *lines] if lines else []
