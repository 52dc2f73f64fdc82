"""Keeps other web sites, and names that merely point at this machine, away from the table."""

from __future__ import annotations

import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    """A Host must be `localhost`, one of `names`, or an address, which no other site can claim.

    A page must come from that Host, or from one of the `proxied` names: a proxy may hide it.
    """

    def __init__(self, app: ASGIApp, names: Collection[str], proxied: Collection[str] = ()) -> None:
        self.app = app
        self.proxied = set(map(_name_in, proxied)) - {""}
        self.names = {"localhost", *map(_name_in, names), *self.proxied} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        objection = self._objection(Headers(scope=scope)) if scope["type"] == "http" else None
        app = PlainTextResponse(objection, 403) if objection else self.app
        await app(scope, receive, guarded)

    def _objection(self, headers: Headers) -> str | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        try:
            if (name := _name_in(host)) not in self.names:
                ipaddress.ip_address(name)
        except ValueError:
            return "This table does not answer to that name. See `rulesdsl serve --allow-host`."
        if origin in (None, f"http://{host}", f"https://{host}") or (
            origin and _name_in(origin) in self.proxied
        ):
            return None
        return "This table answers only its own pages. Behind a proxy, serve with `--allow-host`."


def _name_in(address: str) -> str:
    """Without any scheme, port and path, and spelled as a browser sends it."""
    try:
        name = urlsplit(address if "//" in address else f"//{address}").hostname or ""
        return name.encode("idna").decode()
    except ValueError:
        return ""
