"""Takes the lines that speak to people out of the declarations, to be read after the rules."""

from __future__ import annotations

from functools import partial

from rulesdsl.language.check import patterns
from rulesdsl.language.check.pending import Agenda, Written
from rulesdsl.language.check.scope import Scope
from rulesdsl.language.check.statements import blocks, reactions
from rulesdsl.language.check.wording import texts
from rulesdsl.language.check.wording.readings import read_wording
from rulesdsl.language.syntax import nodes as syn
from rulesdsl.language.syntax.keywords import keywords

BLOCKS = keywords("for people")
PROPERTIES = keywords("printed")
PICTURES = ("image", "back_image")


def declare_block(line: syn.Line, scope: Scope, agenda: Agenda) -> None:
    patterns.no_tails(line)
    patterns.needs_block(line)
    if patterns.words(patterns.head(line)) == ["wording"]:
        agenda.last.append(partial(read_wording, line, scope))
    else:
        agenda.teaching.append(Written(line, scope))


def declare_reaction(line: syn.Line, scope: Scope, agenda: Agenda) -> None:
    def check() -> None:
        made = reactions.reaction(texts.without_text(line), scope, blocks.block)
        agenda.last.append(partial(texts.note_rule_text, made.rule, line, scope))

    agenda.later.append(check)
