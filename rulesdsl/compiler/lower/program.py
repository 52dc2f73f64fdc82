"""A compiled game: the IR, and what the engine needs to make sense of its memory.

Beside the kernel's own, every program has these functions:

- `run(entry)`: the root of all rules that can pause. Entry 0 is a whole game, 1 is `setup` alone,
  and `Program.entries` has those of scenario steps.
- `evaluate(entry, argument)`: works out something that changes nothing, from `Program.entries`.
- `viewers(zone)`: the seats that see a zone, as bits.
- `value_viewers(address)`: the same for a secret variable.
- `rework(recipe, record)`: works out a secret value again.
- `score(seat)`, `outlook(seat)`, `is_active(thing)`, `show_table(seat)`.
- `check_invariants()`: faults if one is broken.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from rulesdsl.compiler.ir.nodes import Module
from rulesdsl.compiler.kernel.layout import Links
from rulesdsl.diagnostics.record import Span
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.scenario import Step
from rulesdsl.language.model.symbols import Cell, Routine
from rulesdsl.language.model.types import Type

WHOLE_GAME = 0
SETUP_ONLY = 1

FrameRole = Literal["generic", "verb", "reaction", "effect"]
"""What a line that changes something stands in. A `generic` verb is told how much to do."""


@dataclass(frozen=True)
class Blank:
    """A hole in a template. Its subject, if not 0, is the thing whose field the value is."""

    type: Type
    separator: str = ", "


@dataclass(frozen=True)
class Site:
    """A place in the source that a fault, a question or an `Emit` stands for.

    A `loop` is the fault of rules that set each other off without end.
    A fault's `message` may hold `{value}`, to be shown as a `type`. A `choice` has one word an
    option: a `type`, or SKIP, which is labelled `message`. A `menu` has several: the site of the
    option's label, or SKIP, then the values of its `for each` names, padded with 0. Both are also
    the site of their fault for having no option, and their `template` is the prompt.
    """

    role: (
        Literal["fault", "loop", "invariant", "refusal", "choice", "menu", "text", "line"]
        | FrameRole
    )
    span: Span
    rule: str
    message: str = ""
    type: Type | None = None
    template: tuple[str | Blank, ...] = ()
    secret: bool = False


@dataclass(frozen=True)
class Storage:
    """Where a variable is. A field's is at `address + (index - owner.first) * words`.

    A list or a bag lies there whole.
    """

    address: int
    words: int


@dataclass
class Program:
    """`entries` has a number for `run` for each `Run` step, and one for `evaluate` for each:

    - `Expect` step: it gives 1 or 0, and emits both sides of a comparison on `Channel.SHOWN`;
    - `Script` step with a zone: it gives the zone;
    - field with a formula, and query with at most one slot that is no list or bag: it gives the
      value for the argument. A list or a bag lies past the old `M[SP]`, which the caller restores.
    """

    rules: Rules
    module: Module
    links: Links
    sites: list[Site]
    texts: list[str]
    storage: dict[Cell, Storage]
    entries: dict[Step | Cell | Routine, int] = field(default_factory=dict)
