"""Reads a cell as people fill it in, and says what a rule file would have in its place."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal

from rulesdsl.diagnostics.record import Diagnostic, RulesError
from rulesdsl.language.packs.cells import Cell
from rulesdsl.language.packs.sheets.declared import Declared, Written
from rulesdsl.language.syntax.grammar import is_name
from rulesdsl.language.syntax.lines import plain_signs

_YES = ("yes", "y", "x", "true", "1", "1.0", "✓", "✔", "ja", "wahr", "oui", "vrai", "verdadero")
_NO = ("no", "n", "-", "false", "0", "0.0", "nein", "falsch", "non", "faux", "falso")
_FLAGS = dict.fromkeys(_YES, "yes") | dict.fromkeys(_NO, "no")
_NUMBERS = ("number", "track")
_UNCLEAR_NUMBER = re.compile(r"-?[0-9]{1,3}(?:[,. '][0-9]{3})+|\([0-9]+\)")
# As rule text this is a sum, but spreadsheets write dates so, and people ranges and fractions.
_DATE_LIKE = re.compile(r"[0-9]+(?:[-/][0-9]+)+")
_RANGE_LIKE = re.compile(r"[0-9]+(?: ?[-/] ?[0-9]+)+")
_FAILED_FORMULA = re.compile(r"#(?:[A-Z/0]+[!?]|N/A|#+)|Err:[0-9]+")
_WHOLE_NUMBER = re.compile(r"\+?(-?[0-9]+)(?:[.,]0{1,2})?")
_SCIENTIFIC = re.compile(r"[+-]?[0-9]{1,9}(?:[.,][0-9]{1,15})?[eE][+-]?[0-9]{1,2}")
_TIMES = re.compile(r"[xX×] ?([0-9]+)|([0-9]+) ?[xX×]")
_COUNT_FIRST = re.compile(r"([0-9]+)(?: ?×| ?[xX] )? ?(.+)")
_COUNT_LAST = re.compile(r"(.+?) ?(?: [xX]|×|:) ?([0-9]+)")
_IN_A_LIST = re.compile(r"[,;|/\n+&]| and ", re.IGNORECASE)
_IN_A_BAG = re.compile(r"[,;\n+&]| and ", re.IGNORECASE)
_OR = re.compile(" or ", re.IGNORECASE)


def words_of(cell: Cell) -> str:
    return " ".join(plain_signs(cell.text).split())


def quoted(text: str) -> str:
    return '"' + re.sub(r'(["\\{])', r"\\\1", text) + '"'


def is_failed_formula(cell: Cell) -> bool:
    return bool(_FAILED_FORMULA.fullmatch(cell.text.strip()))


def count_of(cell: Cell) -> int | None:
    """The number in a column of copies, if it is a plain one."""
    words = words_of(cell)
    times = _TIMES.fullmatch(words)
    return _whole_number((times[1] or times[2]) if times else words)


@dataclass(frozen=True)
class Values:
    """`fields` are those of the sheet's kind, which a cell may name as a rule would."""

    declared: Declared
    fields: Collection[str]
    problems: list[Diagnostic]

    def rule_text(self, cell: Cell, type_: Written) -> str:
        """Raises `RulesError` for what can be read in two ways."""
        words = words_of(cell)
        if words in self.declared.words or words in self.fields:
            is_thing = words in self.declared.titles and type_.item not in _NUMBERS
            return quoted(words) if is_thing and not is_name(words) else cell.text
        if type_ == Written(item="flag") and words.lower() in _FLAGS:
            return _FLAGS[words.lower()]
        if (
            not type_.holder
            and type_.item in (*_NUMBERS, "")
            and (number := self._number(cell, type_))
        ):
            return number
        if words.startswith("#"):
            raise _unclear(
                cell, "This cell holds only a comment.", "Give a value, or leave it empty."
            )
        is_counted = type_.item in _NUMBERS or type_.holder.startswith("bag")
        if words in self.declared.titles and not is_counted:
            return _as_name(words)
        return self._things(cell, type_) or cell.text

    def _number(self, cell: Cell, type_: Written) -> str | None:
        words = words_of(cell)
        if (whole := _whole_number(words)) is not None:
            return str(whole)
        if _DATE_LIKE.fullmatch(words):
            message = f"`{words}` may be a date, a range or a fraction."
            raise _unclear(cell, message, "Write one whole number.")
        if type_.item and _UNCLEAR_NUMBER.fullmatch(words):
            message = f"`{words}` can be read as more than one number."
            raise _unclear(cell, message, "Write only digits, with `-` before a negative number.")
        if _RANGE_LIKE.fullmatch(words):
            message = f"`{words}` is worked out as a sum. It is not a range or a fraction."
            advice = "Write one whole number, or put the sum in brackets."
            self.problems.append(Diagnostic("doubtful-cell", message, cell.span, advice, "warning"))
        return None

    def _things(self, cell: Cell, type_: Written) -> str | None:
        """None if the cell is best read as it stands, as a rule."""
        text = plain_signs(cell.text).strip()
        if "bag" in type_.holder:
            choices = _OR.split(text) if type_.holder.startswith("list") else [text]
            bags = [
                [self._counted(part, cell, type_.item) for part in _parts(_IN_A_BAG, choice)]
                for choice in choices
            ]
            if not all(bag and all(bag) for bag in bags) or (bags[1:] and "," in text):
                return None
            form = "({})" if type_.holder.startswith("list") else "{}"
            return " or ".join(form.format(", ".join(filter(None, bag))) for bag in bags)
        splits = [[text]]
        if type_.holder:
            splits += [_parts(re.compile(sign), text) for sign in (",", ";", r"\|", "\n")]
            splits += [_parts(_IN_A_LIST, text)]
        for parts in splits:
            names = [self._thing(part, cell, type_.item) for part in parts]
            if names and all(names):
                return ", ".join(filter(None, names))
        if type_.holder and not re.search(r'["(#\n]', text):
            # With the titles that are right in quotes, the checker blames the one that is wrong.
            parts = _parts(re.compile(","), text)
            if self.declared.titles.intersection(part for part in parts if " " in part):
                return ", ".join(_as_name(p) if p in self.declared.titles else p for p in parts)
        return None

    def _counted(self, part: str, cell: Cell, kind: str) -> str | None:
        if first := _COUNT_FIRST.fullmatch(part):
            count, name = first[1], first[2]
        elif last := _COUNT_LAST.fullmatch(part):
            count, name = last[2], last[1]
        else:
            count, name = "1", part
        singulars = (name, re.sub("(?i)s$", "", name), re.sub("(?i)es$", "", name))
        thing = next(filter(None, (self._thing(each, cell, kind) for each in singulars)), None)
        return thing and f"{count} {thing}"

    def _thing(self, text: str, cell: Cell, kind: str) -> str | None:
        if text in self.declared.words or text in self.fields or re.search(r"[.(] ?\w", text):
            alike = [name for name in self.declared.things_like(text, kind) if " " in name]
        else:
            alike = self.declared.things_like(text, kind)
        if alike[1:] and text not in alike:
            message = f"`{text}` could be {' or '.join(f'`{name}`' for name in alike)}."
            raise _unclear(cell, message, "Write it exactly as it is defined.")
        return _as_name(text if text in alike else alike[0]) if alike else None


def _parts(separator: re.Pattern[str], text: str) -> list[str]:
    return [words for part in separator.split(text) if (words := " ".join(part.split()))]


def _as_name(name: str) -> str:
    return name if is_name(name) else quoted(name)


def _whole_number(words: str) -> int | None:
    words = "".join(str(unicodedata.decimal(sign, sign)) for sign in words.replace("\u2212", "-"))
    if (whole := _WHOLE_NUMBER.fullmatch(words)) and len(words) < 20:
        return int(whole[1])
    if _SCIENTIFIC.fullmatch(words):
        number = Decimal(words.replace(",", "."))
        return int(number) if number == int(number) else None
    return None


def _unclear(cell: Cell, message: str, advice: str) -> RulesError:
    return RulesError([Diagnostic("bad-sheet", message, cell.span, advice)])
