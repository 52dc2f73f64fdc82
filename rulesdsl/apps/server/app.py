"""The HTTP interface between the page and the hall. It is private to this package."""

from __future__ import annotations

import asyncio
import base64
import json
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from rulesdsl.apps.server import author, updates
from rulesdsl.apps.server.guard import Guard
from rulesdsl.apps.server.refusal import Refusal, part_of
from rulesdsl.apps.server.seating import BOTS, LINK
from rulesdsl.apps.server.sessions import Hall
from rulesdsl.apps.server.table import Table, in_words
from rulesdsl.diagnostics.record import RulesError
from rulesdsl.host.packs.find import UnknownPack, shown
from rulesdsl.runtime import saves
from rulesdsl.runtime.errors import SettingsError
from rulesdsl.tools.table.faces import Json

LARGEST_REQUEST = 32 * 2**20
WAIT_SECONDS = 25
HINT_BOT = "search"


def make_app(hall: Hall, names: Collection[str] = ()) -> Starlette:
    """Each call is a POST of JSON to `/api/NAME`, and runs the method of that name in `Calls`."""

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        tending = asyncio.create_task(hall.tend())
        yield
        tending.cancel()

    calls = Calls(hall)
    routes = [
        Route(f"/api/{name}", _answering(getattr(calls, name)), methods=["POST"])
        for name in vars(Calls)
        if not name.startswith("_")
    ]
    pages = Mount("/", _Pages(directory=Path(__file__).parent / "static", html=True))
    return Starlette(
        routes=[*routes, pages], middleware=[Middleware(Guard, names)], lifespan=lifespan
    )


class _Pages(StaticFiles):
    def file_response(self, full_path: Any, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(full_path, *args, **kwargs)
        if str(full_path).endswith(".js"):  # Windows' registry may call scripts plain text.
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


def _answering(call: Callable[[Json], Awaitable[Json]]) -> Callable[[Request], Awaitable[Response]]:
    async def answer(request: Request) -> Response:
        try:
            content, status = await call(await _body(request)), 200
        except Refusal as refusal:
            content, status = {"error": str(refusal)}, refusal.status
        except RulesError as error:
            content, status = {"error": in_words(error)}, 422
        except (SettingsError, UnknownPack) as error:
            content, status = {"error": str(error)}, 400
        except OSError as error:
            content, status = {"error": f"The server's disk refused: {error.strerror}."}, 507
        return Response(
            json.dumps(content, separators=(",", ":")), status, None, "application/json"
        )

    return answer


async def _body(request: Request) -> Json:
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        raise Refusal("A request must be JSON.", 415)
    data = bytearray()
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > LARGEST_REQUEST:
                raise Refusal(f"A request may have {LARGEST_REQUEST // 2**20} MB at most.", 413)
        body = json.loads(data)
        json.dumps(body, ensure_ascii=False).encode()
    except (ValueError, RecursionError, ClientDisconnect):
        body = None
    if not isinstance(body, dict):
        raise Refusal("A request must be a JSON object.")
    return body


class Calls:
    def __init__(self, hall: Hall) -> None:
        self._hall = hall

    async def packs(self, body: Json) -> Json:
        return {"packs": await asyncio.to_thread(self._hall.library.catalogue), "bots": BOTS}

    async def pack(self, body: Json) -> Json:
        library, name = self._hall.library, part_of(body, "pack", str)
        await asyncio.to_thread(library.stage, name, afresh=self._hall.author)
        return library.details(name)

    async def start(self, body: Json) -> Json:
        pack, roles = part_of(body, "pack", str), part_of(body, "seats", list)
        return {"pass": await self._hall.start(pack, roles, part_of(body, "settings", dict))}

    async def examine(self, body: Json) -> Json:
        save = await asyncio.to_thread(saves.decode, _save_in(body), "saved game")
        return {"players": save.opening.players, "moves": len(save.steps)}

    async def resume(self, body: Json) -> Json:
        return {"pass": await self._hall.resume(_save_in(body), part_of(body, "seats", list))}

    async def join(self, body: Json) -> Json:
        table, invitation = await self._hall.find(part_of(body, "pass", str))
        key = await asyncio.to_thread(table.join, invitation)
        self._hall.changed(table)
        return {"pass": f"{table.name}.{key}"}

    async def look(self, body: Json) -> Json:
        """With the `stamp` of an update, it first waits a while for a newer one."""
        table, _ = await self._seated(body)
        if seen := body.get("stamp"):
            await self._hall.wait(table, seen, WAIT_SECONDS)
            if updates.stamp(table.now) == seen:
                return {}
            if body.get("briefly"):
                return {"stamp": updates.stamp(table.now)}
        return await self._update(table, body)

    async def move(self, body: Json) -> Json:
        table, seats = await self._seated(body)
        people = [seat for seat in seats if seat in table.now.seating.people]
        version, move = part_of(body, "version", int), part_of(body, "move", str)
        await asyncio.to_thread(table.play, people, version, move)
        self._hall.changed(table)
        return await self._update(table, body)

    async def undo(self, body: Json) -> Json:
        table, seats = await self._seated(body)
        await asyncio.to_thread(table.undo, seats, part_of(body, "version", int))
        self._hall.changed(table)
        return await self._update(table, body)

    async def hint(self, body: Json) -> Json:
        table, seats = await self._seated(body)
        now = table.now
        if now.course.state.to_move not in seats or now.bot_to_move:
            raise Refusal("It is not your turn.", 409)
        move = await self._hall.advise(now.course.state.clone(), HINT_BOT)
        return {"move": move, "version": now.version}

    async def past(self, body: Json) -> Json:
        table, seats = await self._seated(body)
        seat, moves, said = (part_of(body, name, int) for name in ("seat", "moves", "said"))
        if seat not in seats:
            raise Refusal("That is not your seat.", 403)
        return await asyncio.to_thread(updates.past, table.now, seat, moves, said)

    async def source(self, body: Json) -> Json:
        table, _ = await self._seated(body)
        text = table.now.course.stage.game.files.get(part_of(body, "file", str))
        if text is None:
            raise Refusal("The game has no such file.", 404)
        return {"text": text}

    async def save(self, body: Json) -> Json:
        """A save holds every secret, so that of a running game stays on the server's disk."""
        table, _ = await self._seated(body)
        state = table.now.course.state
        if state.over or state.players == 1:
            return {"save": await asyncio.to_thread(state.save)}
        if not self._is_host(table, body):
            raise Refusal("Only the host can save a game that is still running.", 403)
        file = self._hall.folder / f"{table.name}-move-{state.position.moves}.json"
        await asyncio.to_thread(state.write_save, file)
        return {"file": str(file)}

    async def scenario(self, body: Json) -> Json:
        table, _ = await self._seated(body)
        if not self._is_author(table):
            raise Refusal("Scenarios are made in author mode, with no guests at the table.", 403)
        folders = self._hall.library.folders[table.now.pack or ""]
        state, name = table.now.course.state, part_of(body, "name", str)
        return {"file": shown(await asyncio.to_thread(author.write_scenario, state, folders, name))}

    async def _seated(self, body: Json) -> tuple[Table, list[int]]:
        table, key = await self._hall.find(part_of(body, "pass", str))
        return table, table.now.seating.seats_of(key)

    async def _update(self, table: Table, body: Json) -> Json:
        seat = part_of(body, "seat", int) if "seat" in body else None
        story = part_of(body, "story", str) if "story" in body else ""
        lines = max(0, part_of(body, "lines", int)) if story else 0
        told = await asyncio.to_thread(updates.update, table.now, _key(body), seat, story, lines)
        return told | {"author": self._is_author(table)}

    def _is_host(self, table: Table, body: Json) -> bool:
        return _key(body) == table.now.seating.host

    def _is_author(self, table: Table) -> bool:
        is_own = table.now.pack in self._hall.library.folders
        return self._hall.author and is_own and LINK not in table.now.seating.roles


def _key(body: Json) -> str:
    return part_of(body, "pass", str).partition(".")[2]


def _save_in(body: Json) -> bytes:
    try:
        return base64.b64decode(part_of(body, "save", str), validate=True)
    except ValueError:
        raise Refusal("The saved game did not arrive whole.") from None
