"""Serves the studio for a folder of this machine, to this machine alone."""

from __future__ import annotations

import asyncio
import json
from collections.abc import AsyncIterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import asynccontextmanager
from pathlib import Path, PurePosixPath

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from rulesdsl.apps.server.app import body_of
from rulesdsl.apps.server.guard import Guard
from rulesdsl.apps.studio import calls
from rulesdsl.apps.studio.bench import Bench
from rulesdsl.apps.studio.shelf import Shelf
from rulesdsl.apps.studio.site.pages import POLICY, studio_pages
from rulesdsl.host.workers import Helpers, Played, cores
from rulesdsl.tools.balance.jobs import Job, Outcome
from rulesdsl.tools.table.refusal import Refusal

LANES = ("files", "typing", "game", "balance")
"""Each has a thread, as in a browser it has a worker."""
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}


class Processes:
    """They play a study's games."""

    def __init__(self) -> None:
        self._helpers = Helpers(cores())
        self._under_way: dict[Future[Played], Job] = {}

    def room(self) -> int:
        return self._helpers.room()

    def send(self, job: Job) -> None:
        self._under_way[self._helpers.submit(job)] = job

    def received(self) -> list[Outcome]:
        done, _ = wait(self._under_way, calls.STEP_SECONDS, FIRST_COMPLETED)
        return [self._helpers.outcome(self._under_way.pop(future), future)[1] for future in done]

    def close(self) -> None:
        self._helpers.close()


def make_app(folder: Path) -> Starlette:
    shelf = Shelf(folder)
    pages = studio_pages(str(shelf.root))
    lanes = {name: (Bench(shelf, Processes), ThreadPoolExecutor(1, name)) for name in LANES}

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        yield
        for bench, thread in lanes.values():
            thread.submit(bench.stop_balancing)
            thread.shutdown(wait=False)

    async def call(request: Request) -> Response:
        try:
            if request.path_params["lane"] not in lanes:
                raise Refusal("The studio has no such call.", 404)
            (bench, thread), body = lanes[request.path_params["lane"]], await body_of(request)
            asked = thread.submit(calls.answer, bench, request.path_params["name"], body)
            status, answer = await asyncio.wrap_future(asked)
        except Refusal as refusal:
            status, answer = refusal.status, {"error": str(refusal)}
        return Response(json.dumps(answer), status, None, "application/json")

    async def page(request: Request) -> Response:
        path = request.path_params["path"] or "index.html"
        if path not in pages:
            return PlainTextResponse("The studio has no such page.", 404)
        headers = {"Content-Security-Policy": f"{POLICY}; frame-ancestors 'self'"}
        return Response(pages[path], 200, headers, _TYPES.get(PurePosixPath(path).suffix))

    routes = [Route("/api/{lane}/{name}", call, methods=["POST"]), Route("/{path:path}", page)]
    return Starlette(routes=routes, middleware=[Middleware(Guard, ())], lifespan=lifespan)
