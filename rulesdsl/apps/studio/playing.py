"""The table, for a page that has no server of its own behind it."""

from __future__ import annotations

from typing import Any

from rulesdsl.apps.lsp.answers import Json
from rulesdsl.apps.server.packs import DiskPacks
from rulesdsl.apps.studio.desk import Desk
from rulesdsl.bots import make_bot
from rulesdsl.host.packs.reading import gather
from rulesdsl.language.check.load import analyse_gathered
from rulesdsl.language.packs.loader import parse_again
from rulesdsl.runtime.game import Game
from rulesdsl.tools.balance.focus import add_ons_among
from rulesdsl.tools.balance.numbers import setting_for
from rulesdsl.tools.table import calls
from rulesdsl.tools.table.hall import Hall
from rulesdsl.tools.table.library import Library
from rulesdsl.tools.table.refusal import Refusal, optional, part_of
from rulesdsl.tools.table.store import MemoryStore

MOST_TABLES = 4


class Tables:
    """A hall for one screen. The page stores what its tables write, and brings that back."""

    def __init__(self, packs: DiskPacks, *, author: bool) -> None:
        self._texts: dict[str, str] = {}
        store = MemoryStore(self._texts)
        self.hall = Hall(Library(packs), store, make_bot, author=author, one_screen=True)

    def answer(self, request: Json) -> Json:
        """A `look` that has no news lets a bot move. `written` is what the page is to store."""
        name, body = part_of(request, "name", str), part_of(request, "body", dict)
        self._texts |= (optional(request, "stored", dict) or {}) | self._texts
        before = dict(self._texts)
        status, told = calls.answer(self.hall, name, body)
        if (name, told) == ("look", {}):
            table, _ = self.hall.find(body["pass"])
            if not table.fault and (turn := self.hall.bot_turn(table)):
                turn.think()
                turn.finish()
                status, told = calls.answer(self.hall, name, body)
        for oldest in list(self.hall.tables)[:-MOST_TABLES]:
            self.hall.put_away(oldest)
        written = {file: text for file, text in self._texts.items() if before.get(file) != text}
        return {"status": status, "body": told, "written": written}


class DeskPacks(DiskPacks):
    """The pack on a desk, as it last passed its check. `added` has files for the page to add."""

    def __init__(self, desk: Desk) -> None:
        super().__init__([str(desk.folder)])
        self.desk = desk
        self.added: dict[str, str] = {}

    def load(self, name: str) -> Game:
        return self.desk.game()

    def add_scenario(self, name: str, stem: str, text: str) -> str:
        path = f"scenarios/{stem}.rules"
        file = self.desk.folder / path
        if file.exists():
            raise Refusal(f"There is already a file {path}. Pick another name.", 409)
        analyse_gathered(gather([self.desk.folder], {file: text}), parse_again).checked()
        self.added[path] = text
        return path


def own_settings(game: Game, pack: str) -> dict[str, Any]:
    """The settings that bring an add-on's own things into play: for each, its first."""
    own = add_ons_among(game, [pack])
    chosen = {
        name: game.names.thing_ids[made.things[0]]
        for made in reversed(game.program.rules.definitions)
        if made.pack in own and made.parent is None and (name := setting_for(game, made))
    }
    return game.settle(chosen)
