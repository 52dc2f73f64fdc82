"""Says what the column under each heading of a sheet holds."""

from __future__ import annotations

from collections.abc import Sequence

from rulesdsl.language.packs.cells import folded
from rulesdsl.language.packs.manifest import Sheet
from rulesdsl.language.packs.sheets.declared import Written
from rulesdsl.language.syntax.keywords import keywords

NAME, COPIES, IGNORED, EACH = "name", "copies", "ignore", "copy for each "
_OWN = (NAME, "title", "doc", "effect")
_COUNTS = (
    "qty",
    "quantity",
    "count",
    "amount",
    "copy",
    "number of copies",
    "num copies",
    "how many",
)
_PROPERTIES = {
    "active": Written(item="flag"),
    **{word: Written() for word in keywords("in a thing") if " " not in word},
    **dict.fromkeys(keywords("printed"), Written(item="text")),
    COPIES: Written(item="number"),
}


class Columns:
    """A column's *use* is a field, `name`, `title`, `doc`, `effect`, or `copy for each FIELD`."""

    def __init__(self, sheet: Sheet, kind: str, fields: dict[str, Written]) -> None:
        self.fields = fields
        self.types = _PROPERTIES | fields
        self.uses = [*_OWN, *self.types]
        self._exact = {use: use for use in (*self.uses, *(EACH + name for name in fields))}
        self._alike: dict[str, str | None] = {}
        for use in self._exact:
            self._alike[folded(use)] = None if folded(use) in self._alike else use
        for count in (*_COUNTS, f"{kind} count", "card count"):
            self._alike.setdefault(folded(count), COPIES)
        names = (f"{kind} name", "card name", f"{kind} title", "card title", "title", kind, "card")
        self._names = [
            key for key in map(folded, names) if key == "title" or key not in self._alike
        ]
        self._told = {folded(heading.text): use.text for heading, use in sheet.columns}

    def named(self, text: str) -> str | None:
        """The use that this word for it stands for, in any letter case and spacing."""
        words = " ".join(text.split())
        snake = words.casefold().replace(" ", "_")
        return self._exact.get(words) or self._exact.get(snake) or self._alike.get(folded(text))

    def of(self, headings: Sequence[str]) -> list[str | None]:
        """The use of each column. None is for a heading that means nothing."""
        uses = [self._use(heading) for heading in headings]
        if NAME not in uses:
            keys = [
                "" if use == IGNORED else folded(h) for h, use in zip(headings, uses, strict=True)
            ]
            if name := next(
                (key for key in self._names if key in keys and key not in self._told), None
            ):
                uses[keys.index(name)] = NAME
        return uses

    def fit(self, row: Sequence[str]) -> int:
        """How well a row would do as the headings."""
        uses = self.of(row)
        if NAME not in uses:
            return 0
        # Of two rows that say as much, the one that is only a title is the shorter.
        return len(set(uses) - {None, IGNORED}) * 2 + (sum(map(bool, row)) > 1)

    def _use(self, heading: str) -> str | None:
        if (told := self._told.get(folded(heading))) is not None:
            return IGNORED if folded(told) == IGNORED else self.named(told)
        return IGNORED if heading.strip().startswith("#") else self.named(heading)
