"""Runs the table on a socket."""

from __future__ import annotations

import socket
from collections.abc import Collection
from types import FrameType

import uvicorn

from rulesdsl.apps.server.app import make_app
from rulesdsl.apps.server.sessions import Sessions


def listen(host: str, port: int) -> socket.socket:
    """Raises `OSError`. Port 0 is any free one, and `::` is every address of either sort."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = host == "::" and socket.has_dualstack_ipv6()
    listener = socket.create_server((host, port), family=family, backlog=512, dualstack_ipv6=both)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class Server(uvicorn.Server):
    def __init__(
        self, sessions: Sessions, names: Collection[str] = (), proxied: Collection[str] = ()
    ) -> None:
        app = make_app(sessions, names, proxied)
        super().__init__(
            uvicorn.Config(
                app, log_level="warning", ws="none", timeout_keep_alive=60, proxy_headers=False
            )
        )
        self.sessions = sessions

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.sessions.closing = True  # Else it would wait for the browsers that wait for news.
        super().handle_exit(sig, frame)
