"""The HTTP interface between the page and the hall. It is private to this package."""

from __future__ import annotations

import asyncio
import json
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from rulesdsl.apps.server.guard import Guard
from rulesdsl.apps.server.sessions import Sessions
from rulesdsl.tools import table
from rulesdsl.tools.table.faces import Json
from rulesdsl.tools.table.refusal import Refusal

LARGEST_REQUEST = 32 * 2**20
PAGE = Path(table.__file__).parent / "page"


def make_app(
    sessions: Sessions, names: Collection[str] = (), proxied: Collection[str] = ()
) -> Starlette:
    """Each call is a POST of JSON to `/api/NAME`. The names are as for `Guard`."""

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        tending = asyncio.create_task(sessions.tend())
        yield
        tending.cancel()
        await sessions.close()

    async def call(request: Request) -> Response:
        try:
            body = await body_of(request)
            status, answer = await sessions.answer(request.path_params["name"], body)
        except Refusal as refusal:
            status, answer = refusal.status, {"error": str(refusal)}
        return Response(json.dumps(answer, separators=(",", ":")), status, None, "application/json")

    routes = [
        Route("/api/{name}", call, methods=["POST"]),
        Mount("/", _Pages(directory=PAGE, html=True)),
    ]
    return Starlette(
        routes=routes, middleware=[Middleware(Guard, names, proxied)], lifespan=lifespan
    )


class _Pages(StaticFiles):
    def file_response(self, full_path: Any, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(full_path, *args, **kwargs)
        if str(full_path).endswith(".js"):  # Windows' registry may call scripts plain text.
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


async def body_of(request: Request) -> Json:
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
