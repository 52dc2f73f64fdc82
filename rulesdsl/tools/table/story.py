"""Makes the log into sentences for the page: moves, what the rules said, and what changed why."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from rulesdsl.language.model import tree
from rulesdsl.language.model.english import capitalised
from rulesdsl.language.model.symbols import Cell
from rulesdsl.language.model.walk import all_rules, walk
from rulesdsl.runtime.log import SECRET_MOVE, LogLine
from rulesdsl.runtime.names import title_of
from rulesdsl.runtime.questions import Question, id_of
from rulesdsl.runtime.state import Result
from rulesdsl.tools.table.faces import Json
from rulesdsl.tools.table.teaching import Teacher

_SEAT = re.compile(r"Player \d+")
_MOMENT = re.compile(r"(early |late )?(on|before|instead of|whenever) [^(]*$")


class Storyteller:
    """`shown` are the variables that the table has on it."""

    def __init__(self, teacher: Teacher, shown: set[Cell]) -> None:
        self._teacher = teacher
        rules = teacher.rules
        assignments = [node for node in walk(all_rules(rules)) if isinstance(node, tree.Assign)]
        sums = filter(_is_a_sum, assignments)
        self._resets = {node.span for node in assignments if isinstance(node.value, tree.Constant)}
        self._counters = {
            cell.name: teacher.wording.name(cell)
            for assignment in sums
            if (cell := _cell_of(assignment.target))
            and (cell in shown or cell.bounds or cell.home or cell.pack != rules.pack)
        }
        """What players call each variable that is added to and worth a line."""

    def tell(self, lines: list[LogLine], asked: Callable[[int], Question]) -> Iterator[Json]:
        """`lines` are those of whole moves, with their trace. `asked` gives a move's question."""
        for _, move in groupby(filter(self._matters, lines), lambda line: line.moves):
            yield from self._move(list(move), asked)

    def _matters(self, line: LogLine) -> bool:
        change = line.change
        is_counted = bool(change and change.amount and change.variable in self._counters)
        is_tidying = bool(change and change.holder) and line.span in self._resets
        return line.kind != "trace" or (is_counted and not is_tidying)

    def _move(self, lines: list[LogLine], asked: Callable[[int], Question]) -> Iterator[Json]:
        """A change lends its cause to a line beside it that tells it, or else is a line itself."""
        causes, told = dict[int, str](), set[int]()
        for index, line in enumerate(lines):
            for near in (index - 1, index + 1) if line.change else ():
                if (
                    near in range(len(lines))
                    and near not in causes
                    and self._tells(lines[near], line)
                ):
                    causes[near] = _cause(line)
                    told.add(index)
                    break
        said = 0
        for index, line in enumerate(lines):
            if line.seat is not None:
                later = next((other for other in lines[index + 1 :] if not other.change), None)
                yield self._answer(line, asked(line.moves), later)
            elif line.kind == "say":
                said += 1
                yield _row(line, line.text.strip(), causes.get(index, "")) | {"said": said}
            elif index not in told:
                yield self._change(line)

    def _tells(self, line: LogLine, trace: LogLine) -> bool:
        assert trace.change is not None
        signs = {str(abs(trace.change.amount)), *_words(self._counters[trace.change.variable])}
        return line.kind == "say" and not signs.isdisjoint(_words(_SEAT.sub("", line.text)))

    def _change(self, line: LogLine) -> Json:
        change = line.change
        assert change is not None
        whose = f"{title_of(change.holder)}'s " if change.holder else ""
        how = "up" if change.amount > 0 else "down"
        sentence = f"{whose}{self._counters[change.variable]}: {how} by {abs(change.amount)}."
        where = replace(line, span=change.span, text=capitalised(sentence))
        return _row(where, where.text, _cause(line)) | {"kind": "change"}

    def _answer(self, line: LogLine, question: Question, later: LogLine | None) -> Json:
        assert line.seat is not None
        who, prompt = f"Player {line.seat + 1}", line.prompt or _overheard(question)
        sentence, aside = f"{who} chooses “{line.text}”.", prompt
        if offer := self._teacher.offer(question.site.span):
            is_declined = line.text != question.moves[0].label
            is_plain = is_declined and all(isinstance(part, str) for part in offer)
            aside = "".join(map(str, offer)) + "?" if is_plain else ""
        if ("…" in aside and not line.prompt) or "you" in _words(aside):
            aside = ""
        if line.text == SECRET_MOVE:
            sentence, aside = f"{who} makes a secret choice.", ""
        is_echoed = not question.site.secret and later is not None and _echoes(later, line, prompt)
        return _row(line, sentence, aside) | {"prompt": prompt, "echoed": is_echoed}


def outcome(result: Result | None, players: int) -> str:
    if result is None:
        return ""
    winners = " and ".join(f"Player {seat + 1}" for seat in result.winners)
    if result.drawn:
        who = "A draw"
    elif len(result.winners) in (0, players):
        who = "Everyone wins" if result.winners else "Everyone loses"
    else:
        who = f"{winners} {'win' if result.winners[1:] else 'wins'}"
    return f"{who}: {result.reason}." if result.reason else f"{who}."


def last_row(sentence: str, moves: int) -> Json:
    nobody = {"seat": None, "prompt": "", "aside": "", "said": 0, "echoed": False, "source": None}
    return nobody | {"text": sentence, "sentence": sentence, "kind": "result", "moves": moves}


def common_lines(logs: Sequence[list[LogLine]]) -> list[LogLine]:
    """What every seat was told alike. Any other move is a secret one."""

    def gist(line: LogLine) -> tuple[object, ...]:
        return line.moves, line.span, line.text, line.change and line.change.cause

    left, common = [Counter(map(gist, log)) for log in logs], []
    for line in logs[0]:
        if all(counts[gist(line)] for counts in left):
            for counts in left:
                counts[gist(line)] -= 1
            common.append(replace(line, prompt=""))
        elif line.seat is not None:
            common.append(replace(line, text=SECRET_MOVE, prompt=""))
    return common


def _row(line: LogLine, sentence: str, aside: str) -> Json:
    return {
        "text": line.text,
        "sentence": sentence,
        "aside": aside,
        "kind": line.kind,
        "seat": line.seat,
        "prompt": "",
        "moves": line.moves,
        "said": 0,
        "echoed": False,
        "source": [line.span.file, line.span.line] if line.span.file else None,
    }


def _cause(line: LogLine) -> str:
    """Only where a thing's rule or a moment of the game brought it about, and not the move."""
    change = line.change
    is_apart = change and (change.source or (change.occasion and _MOMENT.match(change.rule)))
    return capitalised(change.cause) if change and is_apart else ""


def _echoes(line: LogLine, answer: LogLine, prompt: str) -> bool:
    """Whether a line tells an answer whole: `X plays Wolf.` for `Play Wolf`, or `Play which?`."""
    said, words = _words(line.text), _words(id_of(answer.text))
    if not words or line.kind != "say":
        return False
    verb, *rest = words
    if {f"{verb}s", f"{verb}es"} & set(said) and set(rest) <= set(said):
        return True
    first, *others = _words(prompt) or [""]
    is_asked = f"{first}s" in said or (first == "which" and not set(others[:1]).isdisjoint(said))
    return is_asked and set(words) <= set(said)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _overheard(question: Question) -> str:
    """Another seat's question as it is written, since a value in it may be a secret."""
    parts = [part if isinstance(part, str) else "…" for part in question.site.template]
    text = "".join(parts)
    return text if (text.endswith("?") and text[0] != "…") or "…" not in parts else ""


def _is_a_sum(assignment: tree.Assign) -> bool:
    """Whether the new value is made from the old."""
    read = (_cell_of(node) for node in walk(assignment.value) if isinstance(node, tree.Expr))
    return assignment.op != "=" or _cell_of(assignment.target) in read


def _cell_of(target: tree.Expr) -> Cell | None:
    if isinstance(target, tree.ReadField):
        return target.field
    return target.variable if isinstance(target, tree.ReadVariable) else None
