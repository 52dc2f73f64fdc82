"""Tells a player what a thing, a move or one of the game's words means."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator

from rulesdsl.apps.terminal.answers import Menu, has_words
from rulesdsl.apps.terminal.screen import Line
from rulesdsl.diagnostics.record import Span
from rulesdsl.language.model import tree
from rulesdsl.language.model.english import spaced
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Symbol, Thing
from rulesdsl.language.model.walk import all_rules, walk
from rulesdsl.language.wording.wording import Wording
from rulesdsl.runtime.names import did_you_mean, folded, title_of
from rulesdsl.runtime.questions import Move
from rulesdsl.runtime.state import State

MOST_SHOWN = 5

Entry = list[Line]
"""A heading, and what is said under it."""


def look_up(name: str, state: State) -> list[Line]:
    """For the seat to move. It tells the rules, and nothing of where a hidden thing lies."""
    rules = state.game.program.rules
    if not name:
        about = [Line(rules.title, "strong"), Line(f"  {' '.join(rules.doc.split())}")]
        return [*(about if rules.doc else ()), Line("Write look, then a name or a move's number.")]
    entries = next(filter(None, _readings(name, state)), [])
    if not entries:
        hint = did_you_mean(name, map(title_of, rules.things))
        return [Line(f'Nothing is called "{name[:60]}".{hint}')]
    lines = [line for entry in entries[:MOST_SHOWN] for line in entry]
    if more := entries[MOST_SHOWN:]:
        names = textwrap.shorten(
            "; ".join(entry[0].text for entry in more), 300, placeholder=" ..."
        )
        lines.append(Line(f"And {len(more)} more: {names}", "faint"))
    return lines


def _readings(name: str, state: State) -> Iterator[list[Entry]]:
    """What the name may mean, the likeliest first."""
    rules, menu = state.game.program.rules, Menu(state.legal_moves())
    move, called = menu.exactly(name), state.game.names.things_called(name)
    if move and (name.isdigit() or not called):
        yield [_move(move, state)]
    yield _things(called, rules)
    words = [*rules.variables, *rules.routines]
    yield [
        *_things((thing for thing in rules.things if has_words(title_of(thing), name)), rules),
        *(_move(move, state) for move in menu.with_words(name)),
        *_words(word for word in words if has_words(_heading(word), name)),
    ]
    yield _things((t for t in rules.things if folded(name) in folded(title_of(t))), rules)
    yield _words(word for word in words if has_words(word.doc, name))


def _move(move: Move, state: State) -> Entry:
    """The first verb of it that is explained, and the things in it that the seat knows."""
    question, rules = state.position.question, state.game.program.rules
    assert question is not None
    option, told = question.options[move.index], state.view(question.seat)["moves"][move.index]
    seen = zip(option.things, told["things"], strict=True)
    known = [thing for thing, face in seen if "id" in face]
    if [title_of(thing) for thing in known] == [move.label] and option.span is None:
        return _things(known, rules)[0]
    entries = [*_words(_verbs_of(option.span, rules))[:1], *_things(known, rules)]
    lines = [Line(f"  {text}", look) for entry in entries if entry[1:] for text, look in entry]
    return [Line(move.label, "strong"), *(lines or [Line("  The rules say no more of it.")])]


def _verbs_of(option: Span | None, rules: Rules) -> Iterator[Symbol]:
    for node in walk(all_rules(rules)) if option else ():
        if isinstance(node, tree.Option) and node.span == option:
            calls = (call for call in walk(node.body) if isinstance(call, tree.Call))
            yield from (call.routine for call in calls if call.routine.sort == "verb")


def _things(things: Iterable[Thing], rules: Rules) -> list[Entry]:
    """Copies that read alike are shown once."""
    faces = dict.fromkeys(map(Wording(rules).face, things))
    return [
        [
            Line(f"{face.title} ({face.kind})", "strong"),
            *(Line(f"  {label}: {value}") for label, value in face.facts),
            *(Line(f"  {text}") for text in face.text),
        ]
        for face in faces
    ]


def _words(symbols: Iterable[Symbol]) -> list[Entry]:
    """Those that a pack declares and explains with a `##` comment."""
    return [
        [Line(_heading(symbol), "strong"), Line(f"  {symbol.description}")]
        for symbol in dict.fromkeys(symbols)
        if symbol.pack and symbol.doc
    ]


def _heading(symbol: Symbol) -> str:
    return re.sub(r": [^)]*", "", spaced(symbol.name))
