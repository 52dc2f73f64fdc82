"""Says what is wrong with a line that does not parse, in the author's words."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass

from rulesdsl.diagnostics.record import Diagnostic, Span
from rulesdsl.diagnostics.suggest import edit_distance
from rulesdsl.language.syntax import nodes as n
from rulesdsl.language.syntax.keywords import LINE_STARTERS, RESERVED
from rulesdsl.language.syntax.lines import TEXT, LogicalLine, mask_text

_TOKEN = re.compile(rf"{TEXT}|for\s+each\b|\w+(?:'\w+)*|[=!<>+-]=|\S")
_NAME = r"[^\W\d]\w*"
_HYPHENATED = re.compile(rf"(?<![\w']){_NAME}(?:-{_NAME})+")
_CLOSER = {"(": ")", "[": "]"}
_MISSPELT = {
    **dict.fromkeys(["iff", "fi", "If", "IF"], "if"),
    **dict.fromkeys(["elif", "elsif", "elseif"], "else if"),
    **dict.fromkeys(["esle", "eles", "els", "Else", "ELSE", "otherwise"], "else"),
    **dict.fromkeys(["whlie", "wihle", "whiel", "whle", "While"], "while"),
    **dict.fromkeys(["whenver", "whenevr", "whenevre", "wehnever", "Whenever"], "whenever"),
    **dict.fromkeys(["foreach", "for_each"], "for each"),
}
_NOT_LET = frozenset({"lett", "lte", "elt", "lt", "le", "Let", "LET"})


class Mistake(Exception):
    """Ends the parsing of one line."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic


@dataclass(frozen=True)
class _Habit:
    """Something written as in another language. `{0}` is what matched, `{1}` its first group."""

    pattern: str
    message: str
    fix: str | None
    help: str | None = None


_HABITS = (
    _Habit(r"&&?", "`{0}` is not part of the language.", "and"),
    _Habit(r"\|\|", "`||` is not part of the language.", "or"),
    _Habit(r"={3,}", "`{0}` is not a comparison.", "=="),
    _Habit(r"<>|!==|=/=|≠", "`{0}` is not a comparison.", "!="),
    _Habit(r"=>|≥", "`{0}` is not a comparison.", ">="),
    _Habit(r"=<|≤", "`{0}` is not a comparison.", "<="),
    _Habit(r"!(?=[\w(])", "`!` is not part of the language.", "not "),
    _Habit(r":=", "`:=` is not part of the language.", "="),
    _Habit(r"\+\+", "`++` is not part of the language.", " += 1"),
    _Habit(r"[*/]=", "`{0}` is not part of the language.", None, "Write it out: `x = x * 2`."),
    _Habit(r"(?<!\S)//", "A comment starts with `#`, not `//`.", "#"),
    _Habit(r"\d*\.\d+", "`{0}` is not a whole number.", None, "For a half, write `x / 2`."),
    _Habit(r"\d+%", "`{0}` is not a whole number.", None, "For 30% of x, write `x * 30 / 100`."),
    _Habit(r"(?<!\w)'([^\"\n]*?)'(?!\w)", "Text needs double quotes.", '"{1}"'),
    _Habit("[\u2013\u2014\u2212]", "This dash is not a minus sign.", "-"),
    _Habit("\u00d7", "`{0}` is not the sign for times.", "*"),
    _Habit(r";(?=\s*$)", "A line does not end with `;`.", "", "Leave it out."),
    _Habit(r";", "`;` is not part of the language.", None, "Give each statement its own line."),
    _Habit(r"\.(?=\s*$)", "A line does not end with a full stop.", "", "Leave it out."),
    _Habit(r"[{}]", "`{0}` belongs only in text.", None, "A block is a `:` and indented lines."),
    _Habit(r"(?<![\w)\]])\[", "A list has no square brackets.", None, "Write `a, b` or `(a, b)`."),
    _Habit(r"\(\s*\)", "There is nothing in these brackets.", "", "Leave them out."),
)


def too_much(span: Span, what: str) -> Mistake:
    advice = "Split it up, naming its parts with `let` or a query."
    return Mistake(Diagnostic("too-complex", f"This line has {what}.", span, advice))


def bad_escape(span: Span, written: str) -> Mistake:
    advice = 'Write `\\\\` for a backslash. Only `"`, `\\` and `{` need one before them.'
    return Mistake(Diagnostic("bad-escape", f"`{written}` means nothing in text.", span, advice))


def is_then_heading(word: n.Word, logical: LogicalLine) -> bool:
    """Whether `word` is the `then` of a scenario's `then:`."""
    return word.span.column == len(logical.indent) + 1 and bool(
        re.match(r"\s*then\s*(:|$)", logical.text)
    )


def reserved(word: n.Word, logical: LogicalLine) -> Mistake:
    """`word` is a keyword, in a place where only a name can stand."""
    span = word.span
    text = logical.text.split("\n")[span.line - logical.number]
    before, after = text[: span.column - 1], text[span.end - 1 :]
    if word.text == "not" and after.strip(" :") and not after.startswith(":"):
        verb = re.search(r"\bis\s+$", before)
        if verb and not re.match(r"\s+(an?|in)\b", after):
            span = span._replace(column=verb.start() + 1)
            advice = "Write `a != b`, or put `not` before the whole condition."
            return Mistake(Diagnostic("syntax", "`is not` is not a comparison.", span, advice))
        advice = "Put it before the whole condition: `not x in list`."
        message = "`not` cannot stand in the middle of a phrase."
        return Mistake(Diagnostic("syntax", message, span, advice))
    if word.text in ("and", "or") and not before.strip() and not after.startswith(":"):
        advice = f"Put `{word.text}` at the end of the line above, and indent this one."
        return Mistake(
            Diagnostic("syntax", f"A line cannot start with `{word.text}`.", span, advice)
        )
    return _reserved(word.text, span)


def _reserved(word: str, span: Span) -> Mistake:
    message = f"`{word}` is a word of the language, and cannot stand here."
    advice = "If it is meant as a name, or as part of one, pick another word."
    return Mistake(Diagnostic("reserved-word", message, span, advice))


def refuse_hyphen(file: str, logical: LogicalLine, position: int) -> None:
    """Raises if the minus sign at `position` joins two names with no space."""
    if not logical.text[position + 1 : position + 2].isalpha():
        return
    for match in _HYPHENATED.finditer(logical.text):
        if match.start() < position < match.end():
            name, sum_ = match[0].replace("-", "_"), match[0].replace("-", " - ")
            span = logical.span(file, *match.span())
            message = f"A name cannot have a hyphen: `{match[0]}`."
            advice = f"Write `{name}` for a name, or `{sum_}` to subtract."
            raise Mistake(Diagnostic("hyphen-in-name", message, span, advice, fix=name))


def refuse_misspelt_keyword(line: n.Line) -> None:
    """Raises for a line that parses only because a mistyped keyword passes for a name."""
    clause = line.clause
    if isinstance(clause, n.Assign):
        first = clause.target
    elif isinstance(clause, n.Plain) and line.colon:
        first = clause.value
    else:
        return
    while isinstance(first, n.Binary | n.Items):
        first = first.left if isinstance(first, n.Binary) else first.items[0]
    if not isinstance(first, n.Phrase) or not isinstance(word := first.atoms[0], n.Word):
        return
    span, written, meant = word.span, word.text, None
    second = first.atoms[1] if len(first.atoms) > 1 else None
    if isinstance(clause, n.Assign):
        meant = "let" if second and written in _NOT_LET else None
    elif isinstance(second, n.Word) and written in ("for", "For", "fro", "fr", "fo", "ofr"):
        meant = "for each"
        if edit_distance(second.text, "each") <= 1 or second.text in ("every", "all"):
            span, written = span.to(second.span), f"{written} {second.text}"
    elif written in _MISSPELT and (second is None) == (_MISSPELT[written] == "else"):
        meant = _MISSPELT[written]
    if meant:
        message, advice = f"A line cannot start with `{written}`.", f"Did you mean `{meant}`?"
        raise Mistake(Diagnostic("misspelt-keyword", message, span, advice, fix=meant))


@dataclass(frozen=True)
class _Failure:
    """`text`, which starts at `offset` in its line, cannot be read from `position` on."""

    file: str
    logical: LogicalLine
    offset: int
    text: str
    position: int

    def report(
        self,
        place: tuple[int, int],
        message: str,
        advice: str | None = None,
        fix: str | None = None,
        code: str = "syntax",
    ) -> Mistake:
        span = self.logical.span(self.file, self.offset + place[0], self.offset + place[1])
        return Mistake(Diagnostic(code, message, span, advice, fix=fix))


def explain(file: str, logical: LogicalLine, offset: int, text: str, position: int) -> Mistake:
    """The best account of why the parser stopped at `position` of `text`."""
    failure = _Failure(file, logical, offset, text, position)
    tokens = list(_TOKEN.finditer(text))
    if not tokens:
        advice = "Put a value in it, or write `\\{` for the sign itself."
        return failure.report((-1, len(text) + 1), "There is nothing in this `{}`.", advice)
    return (
        _habit(failure)
        or _open_text(failure, tokens)
        or _brackets(failure, tokens)
        or _misplaced(failure, tokens)
    )


def _habit(failure: _Failure) -> Mistake | None:
    text, position = failure.text, failure.position
    if position == len(text):
        position = len(text.rstrip()) - 1
    for habit in _HABITS:
        for match in re.compile(habit.pattern).finditer(text, max(0, position - 200)):
            if match.start() <= position < match.end() and not _in_text(text, match.start()):
                found = (match[0], *match.groups())
                fix = None if habit.fix is None else habit.fix.format(*found)
                advice = habit.help or f"Write `{(fix or '').strip()}`."
                return failure.report(match.span(), habit.message.format(*found), advice, fix)
    return None


def _in_text(text: str, position: int) -> bool:
    return mask_text(text)[position] != text[position]


def _open_text(failure: _Failure, tokens: list[re.Match[str]]) -> Mistake | None:
    quote = next((token.start() for token in tokens if token[0] == '"'), None)
    if quote is None:
        return None
    rest = failure.text[quote:].split("\n")[0]
    closed = re.match(r'"(?:[^"\\]|\\.)*"', rest)
    hole = closed and re.search(r"(?<!\\)\{[^{}]*(?=\{|$)", closed[0])
    if hole:
        place = (quote + hole.start(), quote + hole.start() + 1)
        advice = "Add `}` after the value, or write `\\{` for the sign itself."
        return failure.report(place, "This `{` is never closed.", advice, code="unclosed-bracket")
    fix = rest[:-1] + '":' if rest.endswith(":") else rest + '"'
    place = (quote, quote + len(rest))
    advice = 'Add `"` where it ends. Text stays on one line.'
    return failure.report(place, "This text has no closing quote.", advice, fix, "unclosed-text")


def _brackets(failure: _Failure, tokens: list[re.Match[str]]) -> Mistake | None:
    opened: list[re.Match[str]] = []
    for token in tokens:
        if token[0] in _CLOSER:
            opened.append(token)
        elif token[0] in _CLOSER.values():
            if not opened:
                advice = "Leave it out, or add the bracket that opens it."
                return failure.report(token.span(), f"This `{token[0]}` closes nothing.", advice)
            opener = opened.pop()[0]
            if (closer := _CLOSER[opener]) != token[0]:
                message = f"`{token[0]}` cannot close `{opener}`."
                return failure.report(token.span(), message, f"Write `{closer}`.", closer)
    if not opened:
        return None
    opener = opened[-1][0]
    advice = f"Add `{_CLOSER[opener]}`. If it goes on in the next line, indent that line further."
    message = f"This `{opener}` is never closed."
    return failure.report(opened[-1].span(), message, advice, code="unclosed-bracket")


def _misplaced(failure: _Failure, tokens: list[re.Match[str]]) -> Mistake:
    earlier = [token for token in tokens if token.end() <= failure.position]
    words = [token[0] for token in earlier]
    if words[:1] == ["|"] and len(earlier) == len(tokens):
        last = earlier[-1]
        advice = "Put a `|` before and after each cell."
        return failure.report(last.span(), "This row does not end with `|`.", advice)
    if "let" in words[-3:] and not {"=", "."} & set(words[words.index("let") :]):
        following = tokens[len(earlier)][0] if len(earlier) < len(tokens) else ""
        if words[-1] != "let" or following not in (":", "="):
            place = tokens[min(len(earlier), len(tokens) - 1)].span()
            message = "`let` takes a name of one word, then `=` and a value."
            return failure.report(place, message, "For example: `let total_cost = 3`.")
    if len(earlier) == len(tokens):
        return _cut_short(failure, earlier)
    token = tokens[len(earlier)]
    found, place, previous = token[0], token.span(), words[-1] if words else ""
    if previous == "then" and found == ":" and "if" in words:
        advice = "Leave it out: the colon is enough."
        return failure.report(earlier[-1].span(), "`then` is not needed here.", advice)
    if previous in RESERVED | LINE_STARTERS and found in (":", "=", ".", "+=", "-="):
        if previous in ("if", "while", "whenever", "where", "and", "or") and found == ":":
            message = f"A condition is missing after `{previous}`."
            return failure.report(earlier[-1].span(), message, f"`{previous}` cannot be a name.")
        span = failure.report(earlier[-1].span(), "").diagnostic.span
        return _reserved(previous, span)
    if found == "=" and previous not in ("", "=", "==", ":"):
        message = "`=` changes a value, and cannot stand in a condition or another value."
        return failure.report(place, message, "To compare, write `==`.", "==")
    if found in ("<", "<=", ">", ">=", "==", "!=") and _ends_value(previous):
        message = "Two comparisons cannot be chained."
        return failure.report(place, message, "Join them with `and`: `1 < x and x < 5`.")
    if previous == "else":
        advice = "Write `else:`, or `else if …:` with a condition."
        return failure.report(earlier[-1].span(), "`else` needs a colon after it.", advice)
    if previous in ("may", "secretly", "asking"):
        wanted = "a question" if previous == "asking" else "`choose`, or a label"
        message = f"After `{previous}` comes {wanted} in quotes."
        advice = f"`{previous}` is a word of the language, and cannot be part of a name."
        return failure.report(earlier[-1].span(), message, advice)
    if found in RESERVED:
        return _reserved(found, failure.report(place, "").diagnostic.span)
    if found == "|" and words[-2:] == ["|", "-"]:
        message = "A cell with no value is left empty."
        return failure.report(earlier[-1].span(), message, "Leave out the `-`.", " ")
    if found == "|":
        advice = "A row starts and ends with `|`. For one thing or another, write `or`."
        return failure.report(place, "`|` belongs only in a table's row.", advice)
    if len(found) == 1 and not found.isalnum() and found not in "()[]<>=+-*/%,.:_":
        name = unicodedata.name(found, "a control character").lower()
        shown = f"`{found}`" if found.isprintable() else f"An invisible sign ({name})"
        advice = "Leave it out, or put it inside quotes."
        return failure.report(place, f"{shown} cannot be used outside text.", advice)
    if not previous:
        return failure.report(place, f"A line cannot start with `{found}`.")
    if found == ":" and _ends_value(previous):
        advice = "In brackets, a colon follows a one-word name: `(amount: number)`."
        return failure.report(place, "A colon cannot stand here.", advice)
    hint = None if _ends_value(previous) else "Is a value missing between them?"
    return failure.report(place, f"`{found}` cannot come after `{previous}`.", hint)


def _ends_value(token: str) -> bool:
    return bool(token) and token not in RESERVED and (token[-1].isalnum() or token[-1] in '")]_')


def _cut_short(failure: _Failure, tokens: list[re.Match[str]]) -> Mistake:
    last, words = tokens[-1], [token[0] for token in tokens]
    if "then" in words and "else" not in words and "if" in words:
        message = "`if … then …` is a value, and needs an `else`."
        advice = "To run a statement, write `if …:` with a colon in place of `then`."
        return failure.report(tokens[words.index("then")].span(), message, advice)
    if _ends_value(last[0]) and "if" in words and "then" not in words:
        message = "This `if` stands for a value, so it needs `then` and `else`."
        return failure.report(
            tokens[words.index("if")].span(), message, "Write `if a then b else c`."
        )
    advice = "Finish the line, or leave that out."
    if last[0] in (",", "and", "or"):
        advice = "Leave it out, or go on in the next line, indented further."
    elif last[0] in RESERVED | LINE_STARTERS:
        advice = f"`{last[0]}` is a word of the language, and cannot be a name."
    return failure.report(last.span(), f"Something is missing after `{last[0]}`.", advice)
