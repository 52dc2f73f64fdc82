"""The intermediate representation: structured code over one memory of 32-bit integers.

Nothing here knows what a card is. Expressions have no effects and cannot fail. Locals start at 0.
Memory is addressed in words. The address of a load or store is `(address mod 2**30) + offset`, so
that a thing's id, which has bit 30 set, serves as an index as it is.
"""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Const:
    value: int


@dataclass(frozen=True, slots=True)
class Local:
    index: int


@dataclass(frozen=True, slots=True)
class Load:
    address: Expr
    offset: int = 0


@dataclass(frozen=True, slots=True)
class Binary:
    """An operation on two signed 32-bit values.

    `+ - *` wrap. `*sat` is a product held to the 32-bit range; `*hi` is the high word of the
    unsigned product. `/` and `%` round toward zero, and the code before them rules out a divisor of
    0 and an overflow. `& | ^ << >> >>>` work on bits. `== != < <= > >= <u` give 0 or 1.
    """

    op: str
    left: Expr
    right: Expr


@dataclass(frozen=True, slots=True)
class Select:
    """`then` if `condition` is not 0, else `otherwise`. An executor may evaluate both."""

    condition: Expr
    then: Expr
    otherwise: Expr


Expr = Const | Local | Load | Binary | Select


@dataclass(slots=True)
class Set:
    local: int
    value: Expr


@dataclass(slots=True)
class Store:
    address: Expr
    offset: int
    value: Expr


@dataclass(slots=True)
class Copy:
    """Copies `count` words. The two stretches may overlap."""

    target: Expr
    source: Expr
    count: Expr


@dataclass(slots=True)
class If:
    condition: Expr
    then: list[Stmt]
    otherwise: list[Stmt] = field(default_factory=list)


@dataclass(slots=True)
class Block:
    """Runs `body` once. Labels are unique within a function."""

    label: int
    body: list[Stmt]


@dataclass(slots=True)
class Loop:
    """Runs `body` again and again, until something breaks out."""

    label: int
    body: list[Stmt]


@dataclass(slots=True)
class Break:
    """Leaves the enclosing block or loop that has this label."""

    label: int


@dataclass(slots=True)
class Call:
    result: int | None
    function: str
    arguments: list[Expr]


@dataclass(slots=True)
class Return:
    value: Expr


@dataclass(slots=True)
class Fault:
    """Stops the executor, which raises `Trap(site, value)`."""

    site: Expr
    value: Expr


@dataclass(slots=True)
class Emit:
    """Tells the host something, if it listens to `channel`. WebAssembly never does.

    `prelude` works out the arguments, and runs only for a listener. It sets no local that is read
    elsewhere, breaks to no label outside itself, and leaves the game's state as it was.
    """

    channel: int
    site: int
    arguments: list[Expr]
    prelude: list[Stmt] = field(default_factory=list)


@dataclass(slots=True)
class Pause:
    """Saves every running function's place in the state, and returns to the driver.

    `Pause` and `Halt` are rewritten into the other statements before an executor sees them.
    """


@dataclass(slots=True)
class Halt:
    """Returns to the driver for good."""


Stmt = Set | Store | Copy | If | Block | Loop | Break | Call | Return | Fault | Emit | Pause | Halt


@dataclass(slots=True)
class Function:
    """The first `parameters` locals are the arguments. Falling off the end returns 0.

    A `driver` is where a pause or halt lands: its calls return to it in the ordinary way.
    """

    name: str
    parameters: int
    locals: int
    body: list[Stmt]
    driver: bool = False


@dataclass(slots=True)
class Module:
    """`memory` is the first words of memory at the start; the rest, up to `size` words, are 0.

    Nothing writes to the words of `memory` from `constants_from` on. With a `too_deep_site`, it is
    a fault there, and no error of the executor's, when the host's own stack runs out.
    """

    functions: dict[str, Function]
    exports: list[str]
    memory: list[int]
    size: int
    constants_from: int | None = None
    too_deep_site: int | None = None
