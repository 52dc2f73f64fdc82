"""Hands what compiled code emits to listeners, as the interpreter does."""

from __future__ import annotations

from array import array
from collections.abc import Mapping

from rulesdsl.compiler.ir.listen import COUNT, DRAWN, LISTENING
from rulesdsl.runtime.machines.choice import Compiled
from rulesdsl.runtime.machines.interpreter import Listener


class Mailbox:
    """A new `machine` of a module that has a mailbox at `address`. It starts closed.

    `drawn` is as the interpreter's, and has the module's preserved words in their order.
    """

    def __init__(
        self,
        compiled: Compiled,
        address: int,
        listeners: Mapping[int, Listener],
        drawn: dict[int, int],
    ) -> None:
        self.machine = compiled.machine(self._hear)
        self._address, self._listeners, self._drawn = address, listeners, drawn
        self._empty = array("i", [0] * (DRAWN + len(drawn)))
        self._empty[LISTENING] = sum(1 << channel for channel in listeners)

    def open(self) -> None:
        self.machine.write(self._address, self._empty)

    def close(self) -> None:
        """The code then runs with no text worked out."""
        self.machine.set(self._address + LISTENING, 0)

    def _hear(self) -> None:
        head = self.machine.read(self._address, len(self._empty))
        _, _, channel, site, _, *drawn = head
        if any(drawn):
            for word, amount in zip(self._drawn, drawn, strict=True):
                self._drawn[word] += amount
        arguments = self.machine.read(self._address + len(head), head[COUNT])
        self._listeners[channel](site, tuple(arguments))
        self.open()
