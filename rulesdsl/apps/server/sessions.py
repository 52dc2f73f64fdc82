"""All of a server's tables: it opens them, runs their bots, and wakes those who wait for news."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import re
import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rulesdsl.apps.server import author
from rulesdsl.apps.server.library import Library, Marks
from rulesdsl.apps.server.refusal import Refusal
from rulesdsl.apps.server.seating import Seating
from rulesdsl.apps.server.table import NOTES, Course, Snapshot, Table, in_words
from rulesdsl.apps.server.updates import stamp
from rulesdsl.bots import make_bot
from rulesdsl.diagnostics.record import RulesError
from rulesdsl.host.loading import replay
from rulesdsl.host.packs.find import UnknownPack
from rulesdsl.language.model.types import LARGEST
from rulesdsl.runtime import saves
from rulesdsl.runtime.state import State

IDLE_SECONDS = 600
"""A table that nobody has asked about for so long stays only on disk."""
GATHER_SECONDS = 0.1
WATCH_SECONDS = 0.3
THINKING_AT_ONCE = 2

_log = logging.getLogger(__name__)


class Hall:
    """A pass is a table's name, a dot and a key. `seed` is for games that must repeat."""

    def __init__(
        self, library: Library, folder: Path, *, author: bool = False, seed: int | None = None
    ) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.library = library
        self.folder = folder
        self.author = author
        self.seed = seed
        self.closing = False
        self._tables: dict[str, Table] = {}
        self._asked: dict[str, float] = {}
        self._news: dict[str, asyncio.Event] = {}
        self._bots: dict[str, asyncio.Task[None]] = {}
        self._followed: dict[str, Marks] = {}
        self._thinking = asyncio.Semaphore(THINKING_AT_ONCE)

    async def start(self, pack: str, roles: list[str], settings: dict[str, Any]) -> str:
        def course() -> Course:
            stage = self.library.stage(pack, afresh=self.author)
            seed = secrets.randbelow(LARGEST) if self.seed is None and self.author else self.seed
            state = stage.game.new(len(roles), seed, settings)
            return Course(stage, state, (state.position,))

        return await self._seat(course, roles, pack)

    async def resume(self, save: bytes, roles: list[str]) -> str:
        def course() -> Course:
            found = self._replayed(save)
            found.state.notes.pop(NOTES, None)
            if found.state.players != len(roles):
                raise Refusal(f"This saved game has {found.state.players} seats.")
            return found

        return await self._seat(course, roles, None)

    async def find(self, given: str) -> tuple[Table, str]:
        """The table that a pass or an invitation is for, and the key in it, not yet checked."""
        name, _, key = given.partition(".")
        if not re.fullmatch("[0-9a-f]{16}", name):
            raise Refusal("This link does not lead to a table.", 404)
        if name not in self._tables:
            self._tables.setdefault(name, await asyncio.to_thread(self._reopened, name))
        self._asked[name] = time.monotonic()
        table = self._tables[name]
        self._wake_bots(table)
        return table, key

    def changed(self, table: Table) -> None:
        if news := self._news.pop(table.name, None):
            news.set()
        self._wake_bots(table)

    async def wait(self, table: Table, seen: str, seconds: float) -> None:
        """For news; then a moment longer, so that quick bots' moves make one update."""
        await self._until(table, lambda: stamp(table.now) != seen, seconds)
        await self._until(table, lambda: not table.now.bot_to_move, GATHER_SECONDS)

    async def _until(self, table: Table, holds: Callable[[], bool], seconds: float) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not (holds() or self.closing):
                    await self._news.setdefault(table.name, asyncio.Event()).wait()

    async def advise(self, state: State, bot: str) -> str:
        seed = None if self.seed is None else self.seed + state.position.moves
        async with self._thinking:
            return await asyncio.to_thread(lambda: make_bot(bot, seed=seed).choose(state).id)

    async def tend(self) -> None:
        """Runs as long as the server: reloads edited packs, and puts idle tables away."""
        while not self.closing:
            await asyncio.sleep(WATCH_SECONDS)
            for name, table in list(self._tables.items()):
                if time.monotonic() - self._asked[name] > IDLE_SECONDS and name not in self._bots:
                    for index in (self._tables, self._asked, self._news, self._followed):
                        index.pop(name, None)
                elif self.author and await asyncio.to_thread(self._follow, table):
                    self.changed(table)
        for news in self._news.values():
            news.set()

    def _follow(self, table: Table) -> bool:
        pack = table.now.pack
        if pack is None or pack not in self.library.folders:
            return False
        before = stamp(table.now)
        try:
            marks = self.library.marks(pack)
            if self._followed.get(table.name) != marks:
                self._followed[table.name] = marks
                author.follow(table, self.library.stage(pack, afresh=True))
        except RulesError as error:
            table.report(in_words(error))
        except (UnknownPack, Refusal, OSError) as error:
            table.report(str(error))
        except Exception:
            _log.exception("Reloading a pack failed.")
            table.report("Reloading the pack ran into a bug of rulesdsl. The server has details.")
        return stamp(table.now) != before

    async def _seat(self, course: Callable[[], Course], roles: list[str], pack: str | None) -> str:
        seating, name = Seating.of(roles), secrets.token_hex(8)
        table = Table(
            name, self._file(name), Snapshot(await asyncio.to_thread(course), seating, pack)
        )
        await asyncio.to_thread(table.commit, table.now)
        self._tables[name], self._asked[name] = table, time.monotonic()
        return f"{name}.{seating.host}"

    def _file(self, name: str) -> Path:
        return self.folder / f"{name}.json"

    def _replayed(self, save: bytes) -> Course:
        stage = self.library.stage_of(saves.decode(save, "saved game").packs)
        course, problem = Course.along(stage, replay(save, game=stage.game))
        if problem:
            raise problem
        return course

    def _reopened(self, name: str) -> Table:
        try:
            course = self._replayed(self._file(name).read_bytes())
        except FileNotFoundError:
            raise Refusal("This table is no longer on the server.", 404) from None
        if not (notes := course.state.notes.pop(NOTES, None)):
            raise Refusal("This table's file has been replaced. Load it as a saved game.", 404)
        seating = Seating(notes["roles"], notes["keys"], notes["invitations"])
        return Table(
            name, self._file(name), Snapshot(course, seating, notes["pack"], notes["version"])
        )

    def _wake_bots(self, table: Table) -> None:
        if table.now.bot_to_move and table.name not in self._bots:
            self._bots[table.name] = asyncio.create_task(self._run_bots(table))

    async def _run_bots(self, table: Table) -> None:
        """After a failure it waits for the next request, and tries again."""
        try:
            while not self.closing and (bot := (now := table.now).bot_to_move):
                state = now.course.state
                assert state.to_move is not None
                move = await self.advise(state.clone(), bot)
                try:
                    await asyncio.to_thread(table.play, [state.to_move], now.version, move)
                except Refusal:
                    if table.now.version == now.version:
                        raise
                self.changed(table)
        except Exception as error:
            if isinstance(error, RulesError):
                table.report(in_words(error))
            elif isinstance(error, Refusal) and error.status != 409:
                table.report(str(error))
            else:
                _log.exception("A bot failed.")
                table.report("A bot ran into a bug of rulesdsl. The server has details.")
            self.changed(table)
            await asyncio.sleep(5)
        finally:
            del self._bots[table.name]
