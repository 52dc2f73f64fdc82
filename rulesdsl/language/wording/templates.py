"""Fills the `{…}` of an author's own text."""

from __future__ import annotations

from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import Routine
from rulesdsl.language.wording.expressions import cases, say
from rulesdsl.language.wording.voice import Voice


def template(parts: tree.Template, voice: Voice) -> str:
    text = ""
    for part in parts:
        words = part if isinstance(part, str) else _hole(part.value, voice)
        text += words.removeprefix("the ") if text.lower().endswith("the ") else words
    return text


def _hole(expr: tree.Expr, voice: Voice) -> str:
    match expr := voice.fixed(expr):
        case tree.Constant(value=str(text)):
            return text
        case tree.Conditional(condition=tree.Builtin(op="==", arguments=[number, _])) if (
            isinstance(expr.otherwise, tree.Constant) and expr.type.shape == "text"
        ):
            # The noun of `{n cards}`.
            is_one = say(voice.fixed(number), voice) == "1"
            return _hole(expr.then if is_one else expr.otherwise, voice)
        case tree.Call(routine=Routine(body=[*_, tree.Answer(value=table)]), arguments=[]):
            if isinstance(table, tree.Conditional) and expr.type.shape == "number":
                return cases(table, voice)
    return say(expr, voice)
