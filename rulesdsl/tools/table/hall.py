"""All tables: it opens them, and lets their bots move. `calls.answer` serves the page from it."""

from __future__ import annotations

import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rulesdsl.diagnostics.record import RulesError
from rulesdsl.language.model.types import LARGEST
from rulesdsl.runtime import saves
from rulesdsl.runtime.state import State
from rulesdsl.tools.table.course import Course
from rulesdsl.tools.table.library import Library
from rulesdsl.tools.table.refusal import Refusal, in_words
from rulesdsl.tools.table.seating import BOTS, LINK, Seating
from rulesdsl.tools.table.store import Store
from rulesdsl.tools.table.table import NOTES, Bot, Record, Table

HINT_BOT = "search"


@dataclass
class BotTurn:
    """`think` takes long, but does not touch the table. `finish` makes the move."""

    table: Table
    bot: Bot
    state: State
    version: int
    move: str | RulesError = ""

    def think(self) -> None:
        try:
            self.move = self.bot.choose(self.state).id
        except RulesError as error:
            self.move = error

    def finish(self) -> None:
        table, seat = self.table, self.state.to_move
        if seat is None or not table.is_current(seat, self.version):
            return
        if isinstance(self.move, RulesError):
            table.fault = in_words(self.move)
            return
        try:
            table.play([seat], self.version, self.move)
        except Refusal as refusal:
            table.fault = str(refusal)


class Hall:
    """A pass is a table's name, a dot and a key. Nothing here waits, or starts a thread.

    With `author`, games follow their packs' edits. `seed` is for games that must repeat. With
    `one_screen`, nobody can join or watch from elsewhere.
    """

    def __init__(
        self,
        library: Library,
        store: Store,
        make_bot: Callable[[str, int | None], Bot],
        *,
        author: bool = False,
        seed: int | None = None,
        one_screen: bool = False,
    ) -> None:
        self.library = library
        self.store = store
        self.author = author
        self.seed = seed
        self.one_screen = one_screen
        self.tables: dict[str, Table] = {}
        self._make_bot = lambda name: make_bot(name, seed)

    def start(
        self, pack: str, roles: list[str], settings: dict[str, Any], companion: bool = False
    ) -> str:
        seating, stage = self._seating(roles), self.library.stage(pack)
        stage = stage.companion if companion else stage
        seed = secrets.randbelow(LARGEST) if self.seed is None and self.author else self.seed
        settings = self.library.chosen(stage.game) | stage.game.settle(settings)
        course = Course(stage, stage.game.new(len(roles), seed, settings, trace=True))
        return self._open(course, Record(seating, pack))

    def resume(self, save: str | bytes, roles: list[str]) -> str:
        seating, course = self._seating(roles), self._replayed(save)
        course.state.notes.pop(NOTES, None)
        if course.state.players != len(roles):
            raise Refusal(f"This saved game has {course.state.players} seats.")
        return self._open(course, Record(seating, self.library.name_of(course.stage.game.sources)))

    def find(self, given: str) -> tuple[Table, str]:
        """The table that a pass or an invitation is for, and the key in it, not yet checked."""
        name, _, key = given.partition(".")
        if not re.fullmatch("[0-9a-f]{16}", name):
            raise Refusal("This link does not lead to a table.", 404)
        if name not in self.tables or self.store.is_stale(name):
            self.tables.pop(name, None)
            self.tables[name] = self._reopened(name)
        table = self.tables[name]
        if self.author:
            self._follow(table)
        return table, key

    def is_authors(self, table: Table) -> bool:
        is_own = table.record.pack in self.library.packs.names()
        return self.author and is_own and LINK not in table.seating.roles

    def advise(self, table: Table, state: State) -> str:
        return table.bot(HINT_BOT, self._make_bot).choose(state).id

    def bot_turn(self, table: Table) -> BotTurn | None:
        if name := table.bot_to_move:
            bot, state = table.bot(name, self._make_bot), table.course.state.clone()
            return BotTurn(table, bot, state, table.record.version)
        return None

    def move_a_bot(self) -> bool:
        """Makes one move at some table. Says whether a bot had one to make."""
        for table in self.tables.values():
            if not table.fault and (turn := self.bot_turn(table)):
                turn.think()
                turn.finish()
                return True
        return False

    def put_away(self, name: str) -> None:
        """The table stays only in the store."""
        if (table := self.tables.pop(name, None)) and not self.store.is_stale(name):
            table.put_away()

    def _follow(self, table: Table) -> None:
        if table.record.pack not in self.library.packs.names():
            table.mistakes = "This game was saved with other packs, so it does not follow edits."
            return
        assert table.record.pack is not None
        stage, table.mistakes = self.library.latest(table.record.pack)
        if stage and table.course.stage.game.program.links.is_companion:
            stage = stage.companion
        if stage and stage is not table.followed:
            try:
                table.follow(stage)
            except Refusal as refusal:
                table.mistakes = str(refusal)

    def _seating(self, roles: list[str]) -> Seating:
        if self.one_screen and LINK in roles:
            raise Refusal("Here, everyone plays at this screen.")
        return Seating.of(roles)

    def _open(self, course: Course, record: Record) -> str:
        if course.stage.game.program.links.is_companion and set(record.seating.roles) & set(BOTS):
            raise Refusal("A bot cannot hold real cards: give every seat to a person.")
        table = Table(secrets.token_hex(8), self.store, course, record)
        table.store(record)
        self.tables[table.name] = table
        return f"{table.name}.{record.seating.host}"

    def _replayed(self, text: str | bytes) -> Course:
        save = saves.decode(text, "saved game")
        try:
            stage = self.library.stage_of(save.packs)
        except RulesError as error:
            cause = error.diagnostics[0].message
            raise Refusal(f"The rules in this saved game cannot be read. {cause}", 422) from None
        course, misfit = Course.along(stage, save)
        if misfit:
            raise misfit
        return course

    def _reopened(self, name: str) -> Table:
        if (stored := self.store.read(name, "json")) is None:
            raise Refusal("This table is no longer on the server.", 404)
        course = self._replayed(stored)
        if not (notes := course.state.notes.pop(NOTES, None)):
            raise Refusal("This table's file has been replaced. Load it as a saved game.", 404)
        table = Table(name, self.store, course, Record.read(notes))
        if journal := self.store.read(name, "moves"):
            table.catch_up(journal)
        return table
