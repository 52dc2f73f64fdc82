"""Reads `teaching:` blocks: a game's goal, set-up, phases, help and glossary."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cached_property

from rulesdsl.diagnostics.record import Span
from rulesdsl.language.check import patterns
from rulesdsl.language.check.environment import Mistake, World, mistake, unknown
from rulesdsl.language.check.expressions.values import check
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.check.wording.names import symbol_named
from rulesdsl.language.check.wording.texts import read_text
from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import Definition, Routine
from rulesdsl.language.model.types import FLAG
from rulesdsl.language.model.walk import all_rules, walk
from rulesdsl.language.model.wording import Lesson
from rulesdsl.language.syntax import nodes as syn

_ENTRIES = ("goal", "setup", "phase", "help", "term")


class Teacher:
    """It reads once every rule is checked, since help names the rules' questions."""

    def __init__(self, world: World) -> None:
        self.world = world

    def read(self, block: syn.Line, scope: Scope) -> None:
        for line in block.children:
            with self.world.reporting():
                self._lesson(line, scope)

    def _lesson(self, line: syn.Line, scope: Scope) -> Lesson:
        if isinstance(line.clause, syn.Broken):
            raise Mistake
        atoms = patterns.head(line)
        word = patterns.word(atoms[0]) if atoms else None
        owner = scope.owner if isinstance(scope.owner, Definition) else None
        inner = [c for c in line.children if word == "phase" and c.colon]
        own = replace(line, children=[c for c in line.children if not (inner and c.colon)])
        if word != "phase":
            patterns.no_tails(line)
        match word, atoms[1:]:
            case "goal", []:
                lesson = Lesson("goal", "", read_text(own, scope, []), owner)
            case "setup", []:
                lesson = Lesson("setup", "", read_text(own, scope, []), owner)
            case "phase", [syn.Text() as name]:
                title = patterns.plain_text(name, "A phase's name")
                lesson = Lesson("phase", title, read_text(own, scope, []), owner)
                lesson.symbol = self._test(line, scope) if line.tails else None
            case "help", [syn.Text() as start]:
                lesson = Lesson("help", start.raw, read_text(own, scope, []), owner)
                lesson.questions = self._asked(start)
            case "term", [*named, syn.Text() as name]:
                title = patterns.plain_text(name, "A term")
                lesson = Lesson("term", title, read_text(own, scope, []), owner)
                lesson.symbol = symbol_named(named, scope) if named else None
            case _:
                message = "This is no entry of `teaching`."
                advice = 'Write `goal:`, `setup:`, `phase "…":`, `help "…":` or `term "…":`.'
                if word in _ENTRIES or word is None:
                    raise mistake("bad-declaration", line.span, message, advice)
                raise unknown("unknown-word", atoms[0].span, message, word, _ENTRIES, advice)
        self.world.rules.lessons.append(lesson)
        for child in inner:
            with self.world.reporting():
                lesson.questions += self._lesson(child, scope).questions
        return lesson

    def _test(self, line: syn.Line, scope: Scope) -> Routine:
        """A query that no rule can name, for a table to ask."""
        tail = line.tails[0]
        if tail.keyword != "if" or line.tails[1:]:
            raise mistake("misplaced", tail.span, "A phase has one `if` at most.")
        self.world.effort = 0
        static = Scope(self.world, scope.pack, owner=scope.owner, home=scope.home)
        condition = check(tail.value, static.without_effects("in a phase's `if`"), FLAG)
        name = f"phase {len(self.world.rules.lessons)} is under way"
        query = Routine(name, tail.span, "query", [name], FLAG, [tree.Answer(tail.span, condition)])
        self.world.add_routine(query)
        return query

    def _asked(self, start: syn.Text) -> list[Span]:
        wanted = _outline(start.parts)
        found = [span for words, span in self._questions if words.startswith(wanted)]
        if not found:
            has_gaps = any(patterns.has_broken(pack.lines) for pack in self.world.packs.values())
            if has_gaps or self.world.diagnostics or self.world.broken:
                raise Mistake
            advice = "Copy the start of what follows `asking`, or of the label after `may`."
            raise mistake("unknown-word", start.span, "No question starts like this.", advice)
        return found

    @cached_property
    def _questions(self) -> list[tuple[str, Span]]:
        found = []
        for node in walk(all_rules(self.world.rules)):
            if isinstance(node, tree.Question):
                found.append((_outline(node.prompt), node.span))
            match node:
                case tree.Menu(entries=[tree.Option(label=label)]):
                    found.append((_outline(label), node.span))
        return found


def _outline(parts: tree.Template | list[str | syn.Expr]) -> str:
    """A text with its holes emptied. `{n cards}` is one hole as written, and two once checked."""
    text = "".join(part if isinstance(part, str) else "{}" for part in parts)
    return re.sub(r"\{\}( \{\})+", "{}", text)
