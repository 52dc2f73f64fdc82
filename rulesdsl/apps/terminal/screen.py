"""The keyboard and the screen. All text passes through here, and is made harmless on the way."""

from __future__ import annotations

import contextlib
import io
import os
import shutil
import sys
import textwrap
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

import click

from rulesdsl.diagnostics.text import printable, width, without_commands

Look = Literal["plain", "strong", "faint"]

_ERASE_WITH_SCROLLBACK = "\x1b[H\x1b[2J\x1b[3J"
_LONGEST_ANSWER = 2000
_MOST_ROWS = 10


class Line(NamedTuple):
    text: str = ""
    look: Look = "plain"


def _is_classic_console() -> bool:
    from rich.console import detect_legacy_windows

    return detect_legacy_windows()


class Screen:
    def __init__(self, *, color: bool = False) -> None:
        self.color = color
        self.is_terminal = sys.stdout.isatty()
        self.has_keyboard = sys.stdin is not None and sys.stdin.isatty()
        if isinstance(sys.stdin, io.TextIOWrapper):
            with contextlib.suppress(io.UnsupportedOperation):
                sys.stdin.reconfigure(
                    encoding=None if self.has_keyboard else "utf-8", errors="replace"
                )

    @property
    def width(self) -> int:
        return max(20, shutil.get_terminal_size().columns) if self.is_terminal else 100

    def say(self, text: str = "", look: Look = "plain") -> None:
        text = without_commands(printable(text).rstrip())
        if self.is_terminal and width(text) > self.width:
            indent = " " * min(len(text) - len(text.lstrip()) + 2, 10)
            text = textwrap.fill(text, self.width, subsequent_indent=indent)
        self.verbatim(text, look)

    def show(self, lines: Iterable[Line]) -> None:
        for line in lines:
            self.say(*line)

    def verbatim(self, text: str, look: Look = "plain") -> None:
        """Without wrapping, for text that may be copied."""
        text = without_commands(printable(text, lines=True))
        if look != "plain":
            text = click.style(text, bold=look == "strong" or None, dim=look == "faint" or None)
        click.echo(text, color=self.color)

    def menu(self, labels: Mapping[int, str]) -> None:
        """The labels by their numbers. Many short ones go side by side."""
        digits = max(len(str(number)) for number in labels)
        items = [f"  {n:>{digits}}) {printable(label)}" for n, label in labels.items()]
        cell = max(map(width, items)) + 1
        columns = max(1, min(self.width // cell, -(-len(items) // _MOST_ROWS)))
        rows = -(-len(items) // columns)
        for row in range(rows):
            self.say("".join(item + " " * (cell - width(item)) for item in items[row::rows]))

    def ask(self, prompt: str) -> str:
        """The next line of input. Raises `EOFError` at its end."""
        click.echo(printable(prompt), nl=False)
        line = sys.stdin.readline() if sys.stdin else ""
        answer = line.lstrip("\ufeff").strip()[:_LONGEST_ANSWER]
        if not (line and self.has_keyboard and self.is_terminal):
            self.say(answer)
        if not line:
            raise EOFError
        return answer

    def erase(self) -> None:
        """Also forgets keys pressed ahead, lest a second Enter show the next player's secrets."""
        if self.is_terminal and _is_classic_console():
            sys.stdout.flush()
            os.system("cls")  # It ignores escape codes, and this erases its whole buffer.
        elif self.is_terminal:
            click.echo(_ERASE_WITH_SCROLLBACK, nl=False, color=True)
        if not self.has_keyboard:
            return
        if sys.platform == "win32":
            import msvcrt

            while msvcrt.kbhit():
                msvcrt.getwch()
        else:
            import termios

            with contextlib.suppress(termios.error, OSError):
                termios.tcflush(sys.stdin, termios.TCIFLUSH)
