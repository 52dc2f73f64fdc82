"""Names the kernel's bots, seats them in a machine, and keeps them thinking until they are done."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from rulesdsl.compiler.kernel import greedy, layout, memory, search
from rulesdsl.compiler.lower.program import Program
from rulesdsl.runtime.errors import SettingsError
from rulesdsl.runtime.machines.machine import Machine, Trap
from rulesdsl.runtime.names import did_you_mean

BOTS = {
    "random": (memory.RANDOM, 0, 0),
    "greedy": (memory.GREEDY, 4, greedy.MOST_TRIES),
    "search": (memory.SEARCH, 200, search.MOST_PLAYOUTS),
}
"""Each bot's number in the kernel, its default effort, and its greatest."""

PATIENCE = 2000
"""How many playouts a call into WebAssembly makes, and so how long Ctrl-C waits."""


@dataclass(frozen=True)
class BotName:
    """`effort` is in playouts: for each decision of `search`, for each move that `greedy` tries."""

    kind: str
    effort: int

    @classmethod
    def read(cls, text: str) -> BotName:
        """From `search` or `search:2000`. Raises `SettingsError`."""
        kind, colon, effort = (part.strip() for part in text.lower().partition(":"))
        if kind not in BOTS:
            hint = did_you_mean(kind, BOTS) or " The bots are random, greedy and search."
            raise SettingsError(f'There is no bot "{kind[:50]}".{hint}')
        _, default, most = BOTS[kind]
        if not colon:
            return cls(kind, default)
        if not most:
            raise SettingsError(f"The bot {kind} makes no playouts: write it with no number.")
        if not (effort.isdecimal() and len(effort) < 10 and 1 <= int(effort) <= most):
            raise SettingsError(
                f"The effort of {kind} is a number of playouts from 1 to {most}, "
                f'as in {kind}:{default}, not "{effort[:50]}".'
            )
        return cls(kind, int(effort))

    def __str__(self) -> str:
        return f"{self.kind}:{self.effort}" if self.effort else self.kind


def bots_by_seat(names: Sequence[str], players: int) -> list[BotName]:
    """From one name for all seats, or one for each. Raises `SettingsError`."""
    bots = [BotName.read(name) for name in names]
    if len(bots) not in (1, players):
        raise SettingsError(
            f"There are {len(bots)} bots for {players} players. Name one for all, or one for each."
        )
    return bots * (players // len(bots))


def seat_bots(machine: Machine, program: Program, bots: Sequence[BotName]) -> None:
    """Also abandons any thought or game that an interrupt has left unfinished."""
    end = program.links.arena_end
    machine.write(end - memory.KINDS, [BOTS[bot.kind][0] for bot in bots])
    machine.write(end - memory.EFFORTS, [bot.effort for bot in bots])
    machine.set(memory.HAS_OUTLOOK, bool(program.rules.standard["outlook of"].reactions))
    machine.set(layout.THINKING, 0)
    machine.set(memory.PLAYING, 0)


def call_until(machine: Machine, unfinished: int, name: str, *arguments: int) -> int:
    """Calls a kernel function for as long as it gives `unfinished`.

    A fault in an imagined game costs one playout. Only one in the real game is raised.
    """
    while True:
        machine.set(memory.PATIENCE, PATIENCE)
        try:
            if (result := machine.call(name, *arguments)) != unfinished:
                return result
        except Trap:
            if not machine.get(layout.THINKING):
                raise
