"""Which locals may still be read. A set of locals is an integer, with a bit for each."""

from __future__ import annotations

from rulesdsl.compiler.ir import nodes as ir


def reads(e: ir.Expr) -> int:
    if type(e) is ir.Local:
        return 1 << e.index
    if type(e) is ir.Binary:
        return reads(e.left) if type(e.right) is ir.Const else reads(e.left) | reads(e.right)
    if type(e) is ir.Load:
        return reads(e.address)
    if type(e) is ir.Select:
        return reads(e.condition) | reads(e.then) | reads(e.otherwise)
    return 0


def members(live: int) -> list[int]:
    found = []
    while live:
        lowest = live & -live
        found.append(lowest.bit_length() - 1)
        live ^= lowest
    return found


class Liveness:
    """A backward walk. Only a final one notes what is live at each statement."""

    def __init__(self) -> None:
        self.at_label: dict[int, int] = {}
        self._entering: dict[int, int] = {}
        self._across: dict[int, int] = {}

    def across(self, statement: ir.Call | ir.Pause) -> list[int]:
        """The locals whose values must outlast this statement."""
        return members(self._across[id(statement)])

    def entering(self, statement: ir.Stmt) -> int:
        """The locals that are live just before this statement."""
        return self._entering[id(statement)]

    def before(self, body: list[ir.Stmt], live: int, is_final: bool = False) -> int:
        for s in reversed(body):
            if type(s) is ir.Set:
                live = live & ~(1 << s.local) | reads(s.value)
            elif type(s) is ir.If:
                then = self.before(s.then, live, is_final)
                live = then | self.before(s.otherwise, live, is_final) | reads(s.condition)
            elif type(s) is ir.Store:
                live |= reads(s.address) | reads(s.value)
            elif type(s) is ir.Break:
                live = self.at_label[s.label]
            elif type(s) is ir.Block:
                self.at_label[s.label] = live
                live = self.before(s.body, live, is_final)
            elif type(s) is ir.Loop:
                # A second round reads nothing that the first could not, so one walk finds what is
                # live at the head. Another carries that round the back edge.
                self.at_label[s.label] = live
                live = self.before(s.body, 0, False)
                if is_final:
                    self.before(s.body, live, True)
            elif type(s) is ir.Call:
                if s.result is not None:
                    live &= ~(1 << s.result)
                if is_final:
                    self._note(s, live)
                for argument in s.arguments:
                    live |= reads(argument)
            elif type(s) is ir.Return:
                live = reads(s.value)
            elif type(s) is ir.Fault:
                live = reads(s.site) | reads(s.value)
            elif type(s) is ir.Copy:
                live |= reads(s.target) | reads(s.source) | reads(s.count)
            elif type(s) is ir.Emit:
                told = 0
                for argument in s.arguments:
                    told |= reads(argument)
                live |= self.before(s.prelude, told, False)
            elif type(s) is ir.Pause:
                if is_final:
                    self._note(s, live)
            else:
                live = 0
            if is_final:
                self._entering[id(s)] = live
        return live

    def _note(self, statement: ir.Stmt, live: int) -> None:
        self._across[id(statement)] = self._across.get(id(statement), 0) | live
