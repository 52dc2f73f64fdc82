"""The printed pages that the studio shows."""

from __future__ import annotations

from rulesdsl.apps.lsp.answers import Json
from rulesdsl.apps.studio import things
from rulesdsl.apps.studio.desk import Desk
from rulesdsl.tools.printing.printout import face_page, sheets_page
from rulesdsl.tools.printing.reference import reference_page


def face_at(desk: Desk, file: str, line: int) -> Json | None:
    """The card or mat that the line is a part of, or else the file's first."""
    press = desk.press()
    for definition in [*things.around(desk, file, line), *things.defined_in(desk, file)]:
        if (kit := press.faces([definition])).cards or kit.mats:
            return {"title": definition.label, "html": face_page(press, definition)}
    return None


def cards(desk: Desk) -> str:
    return sheets_page(desk.press())


def words(desk: Desk) -> str:
    return reference_page(desk.sound().checked(), desk.sound().packs, "")
