"""Two things in one role, such as two foes at once, which share the words written for one."""

from __future__ import annotations

from dataclasses import dataclass, field

from rulesdsl.language.model.symbols import Definition, Kind, Local, Routine, Variable


@dataclass(eq=False)
class Twins:
    """What `each of (first, second) has its own:` declares.

    A rule always speaks for one of the two. While it speaks for the second, each variable in
    `others` means the one given there; `first` and `second` change places too.
    """

    first: Variable
    second: Variable
    others: dict[Variable, Variable] = field(default_factory=dict)
    own: set[Routine | Definition] = field(default_factory=set)
    """Of the two, only the one spoken for reacts to these, or to a heading that names them."""

    def takes_the_role(self, owner: Kind | Definition | None) -> bool:
        kind = owner.kind if isinstance(owner, Definition) else owner
        return kind is not None and kind.is_a(self.first.type.of)

    def slot_of(self, routine: Routine) -> Local | None:
        """The slot that says whom a verb or a query speaks for: one named as `first` is."""
        slots = (slot for slot in routine.parameters if slot.name == self.first.name)
        return next((slot for slot in slots if slot.type == self.first.type), None)
