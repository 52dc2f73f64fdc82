"""Runs the table on a socket."""

from __future__ import annotations

import socket
from collections.abc import Collection
from types import FrameType

import uvicorn

from rulesdsl.apps.server.app import make_app
from rulesdsl.apps.server.sessions import Hall


def listen(host: str, port: int) -> socket.socket:
    """Raises `OSError`. Port 0 is any free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=512)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class Server(uvicorn.Server):
    def __init__(self, hall: Hall, names: Collection[str] = ()) -> None:
        app = make_app(hall, names)
        super().__init__(
            uvicorn.Config(
                app, log_level="warning", ws="none", timeout_keep_alive=60, proxy_headers=False
            )
        )
        self.hall = hall

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.hall.closing = True  # Else it would wait for the browsers that wait for news.
        super().handle_exit(sig, frame)
