"""Shares a hall among requests: one at a time at each table, bots in threads, waiting for news."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from rulesdsl.apps.server.packs import DiskPacks
from rulesdsl.tools.table import calls
from rulesdsl.tools.table.faces import Json
from rulesdsl.tools.table.hall import Hall
from rulesdsl.tools.table.refusal import Refusal
from rulesdsl.tools.table.updates import stamp

IDLE_SECONDS = 600
"""A table that nobody has asked about for so long stays only on disk."""
WAIT_SECONDS = 25
GATHER_SECONDS = 0.1
WATCH_SECONDS = 0.3
RETRY_SECONDS = 5
THINKING_AT_ONCE = 2
WAITING_A_BROWSER = 2
"""A browser opens six connections to a server at most, so its tabs take turns to wait."""

_log = logging.getLogger(__name__)


@dataclass
class _Session:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    news: asyncio.Event = field(default_factory=asyncio.Event)
    asked: float = 0
    bots: asyncio.Task[None] | None = None

    def wake(self) -> None:
        self.news.set()
        self.news = asyncio.Event()


class Sessions:
    def __init__(self, hall: Hall, packs: DiskPacks) -> None:
        self.hall = hall
        self.closing = False
        self._packs = packs
        self._sessions: dict[str, _Session] = {}
        self._waiting: dict[str, list[Callable[[], None]]] = {}
        self._thinking = asyncio.Semaphore(THINKING_AT_ONCE)

    async def answer(self, call: str, body: Json) -> tuple[int, Json]:
        """A `look` that finds no news waits a while for some."""
        name = str(body.get("pass", "")).partition(".")[0][:20]
        status, answer = await self._ask(name, call, body)
        if call == "look" and not answer:
            await self._wait(name, body["stamp"], str(body.get("browser", ""))[:40])
            return await self._ask(name, call, body)
        return status, answer

    async def tend(self) -> None:
        """Runs as long as the server: reloads edited packs, and puts idle tables away."""
        while not self.closing:
            await asyncio.sleep(WATCH_SECONDS)
            is_edited = self.hall.author and await asyncio.to_thread(self._reload)
            for name in list(self.hall.tables):
                self._session(name)
            for name, session in list(self._sessions.items()):
                if is_edited:
                    async with session.lock:
                        await asyncio.to_thread(self._refresh, name)
                    self._changed(name)
                is_idle = time.monotonic() - session.asked > IDLE_SECONDS and not session.bots
                if (is_idle or name not in self.hall.tables) and not session.lock.locked():
                    await self._put_away(name)
        for session in self._sessions.values():
            session.wake()

    async def close(self) -> None:
        for name in list(self._sessions):
            await self._put_away(name)

    def _session(self, name: str) -> _Session:
        return self._sessions.setdefault(name, _Session(asked=time.monotonic()))

    async def _ask(self, name: str, call: str, body: Json) -> tuple[int, Json]:
        if not name:
            return await asyncio.to_thread(calls.answer, self.hall, call, body)
        session = self._session(name)
        session.asked = time.monotonic()
        async with session.lock:
            answer = await asyncio.to_thread(calls.answer, self.hall, call, body)
        self._changed(name)
        return answer

    def _changed(self, name: str) -> None:
        session, table = self._session(name), self.hall.tables.get(name)
        session.wake()
        if table and table.bot_to_move and not session.bots:
            session.bots = asyncio.create_task(self._run_bots(name, session))

    async def _wait(self, name: str, seen: str, browser: str) -> None:
        """For news; then a moment longer, so that quick bots' moves make one update."""
        session, tables = self._session(name), self.hall.tables

        async def until(holds: Callable[[], bool], seconds: float) -> None:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    while name in tables and not (self.closing or is_pushed_out() or holds()):
                        await session.news.wait()

        with self._turn_to_wait(browser, session) as is_pushed_out:
            await until(lambda: stamp(tables[name]) != seen, WAIT_SECONDS)
            await until(lambda: not session.bots, GATHER_SECONDS)

    @contextlib.contextmanager
    def _turn_to_wait(self, browser: str, session: _Session) -> Iterator[Callable[[], bool]]:
        """Gives a test of whether newer requests of the browser have taken this one's turn."""
        turn = partial(session.wake)
        waiting = self._waiting.setdefault(browser, []) if browser else []
        waiting.append(turn)
        if len(waiting) > WAITING_A_BROWSER:
            waiting.pop(0)()
        try:
            yield lambda: turn not in waiting
        finally:
            if turn in waiting:
                waiting.remove(turn)
            if not waiting and self._waiting.get(browser) is waiting:
                del self._waiting[browser]

    async def _run_bots(self, name: str, session: _Session) -> None:
        """After a failure it rests, and the next request starts it again."""
        try:
            while not self.closing:
                async with session.lock:
                    table = self.hall.tables.get(name)
                    if not (table and (turn := self.hall.bot_turn(table))):
                        return
                try:
                    async with self._thinking:
                        await asyncio.to_thread(turn.think)
                    async with session.lock:
                        if self.hall.tables.get(name) is table:
                            await asyncio.to_thread(turn.finish)
                except Exception:
                    _log.exception("A bot failed.")
                    table.fault = "A bot ran into a bug of rulesdsl. The server has details."
                session.wake()
                if table.fault and table.record.version == turn.version:
                    await asyncio.sleep(RETRY_SECONDS)
                    return
        finally:
            session.bots = None
            session.wake()

    def _reload(self) -> bool:
        for name in (edited := self._packs.edited()):
            try:
                self.hall.library.edited(name)
            except Exception:
                _log.exception("Reloading a pack failed.")
        return bool(edited)

    def _refresh(self, name: str) -> None:
        try:
            with contextlib.suppress(Refusal):  # The table's next request is told of it.
                self.hall.find(name)
        except Exception:
            _log.exception("Following an edit failed.")

    async def _put_away(self, name: str) -> None:
        session = self._sessions[name]
        async with session.lock:
            with contextlib.suppress(Refusal):  # Its journal still has the moves.
                await asyncio.to_thread(self.hall.put_away, name)
        session.wake()
        if not session.lock.locked() and name not in self.hall.tables:
            self._sessions.pop(name, None)
