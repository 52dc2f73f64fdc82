"""Cards and mats as pages for a browser, which look as they do in the PDF."""

from __future__ import annotations

from rulesdsl.language.model.symbols import Definition
from rulesdsl.tools.printing.kit import Press
from rulesdsl.tools.printing.pages import render
from rulesdsl.tools.printing.parts import Card, Kit, Rich

_CARDS_A_PAGE = 9
# The largest type, in points, at which so many letters still fit a card.
_SIZES = ((200, 10.5), (280, 9.5), (400, 8.5), (620, 7.5))


def sheets_page(press: Press, reference_file: str = "") -> str:
    """All the cards and mats, to print. It links to the reference, if that is given."""
    return _page(press.faces(), reference_file, is_sample=False)


def face_page(press: Press, definition: Definition) -> str:
    """The first card of one thing, or the mat that it is on."""
    return _page(press.faces([definition]), "", is_sample=True)


def _page(kit: Kit, reference_file: str, *, is_sample: bool) -> str:
    cards = kit.cards[:1] if is_sample else [c for c in kit.cards for _ in range(c.count)]
    return render(
        "printing/files/sheets.html",
        kit=kit,
        language=kit.language,
        sheets=[cards[at : at + _CARDS_A_PAGE] for at in range(0, len(cards), _CARDS_A_PAGE)],
        reference_file=reference_file,
        is_sample=is_sample,
        size_of=_size,
    )


def _size(card: Card) -> float:
    """A browser cannot be asked to measure, and a card that needs more room grows."""
    text = card.text
    lines: list[Rich] = [(label, *value) for label, value in text.facts]
    lines += [(rule.opening, *(run for step in rule.steps for run in step)) for rule in text.rules]
    length = sum(
        20 + sum(len(run) if isinstance(run, str) else 2 for run in line) for line in lines
    )
    length += len(text.note) + 30 * len(text.stats) + 40 * sum(len(g.rows) for g in text.grids)
    return next((points for most, points in _SIZES if length <= most), 7)
