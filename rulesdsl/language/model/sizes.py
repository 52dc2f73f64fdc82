"""How much room values take in a game's state."""

from __future__ import annotations

from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Cell, Field, Kind, Lasting, Reaction
from rulesdsl.language.model.tree import Once
from rulesdsl.language.model.types import Type

Mark = Once | Lasting | Reaction
"""What keeps a note in the state, beside variables and fields."""

MOST_PLAYERS = 16
MOST_LASTING = 64
"""How many runs of one `until` statement can be in force at once."""
LEAST_JOURNAL = 2048
HINT_BITS = 30
MOST_HINTED = 600


def capacity(type: Type) -> int:
    """The most items that a variable of this list type holds."""
    return max(type.element.of.size, 16) if type.element.shape == "thing" else 64


def words_of(type: Type) -> int:
    if type.shape == "list":
        return 1 + capacity(type)
    return type.of.size if type.shape == "bag" else 1


def room(holder: Cell | Mark) -> int:
    """The words that something takes in all."""
    match holder:
        case Once():
            return holder.this.type.of.size if holder.this else 1
        case Lasting():
            return 1 + MOST_LASTING * len(holder.captured)
        case Reaction(owner=owner):
            if isinstance(owner, Kind):
                return owner.size
            return len(owner.things) if owner else MOST_LASTING if holder.lasting else 1
        case Field():
            return words_of(holder.type) * holder.owner.size
    return words_of(holder.type)


def stored_cells(rules: Rules) -> list[Cell]:
    """The variables, settings and changeable fields."""
    fields = [f for kind in rules.kinds.values() for f in kind.fields.values() if f.changeable]
    variables = (variable for variable in rules.variables if not variable.zone)
    return [*variables, *fields, *rules.answers]


def marks(rules: Rules) -> list[Mark]:
    exclusive = (r for routine in rules.routines for r in routine.reactions if r.exclusive)
    return [*rules.onces, *rules.lastings, *exclusive]


def journal_words(rules: Rules) -> int:
    """The room for how secret values came about: enough for several of each secret variable."""
    secret = [cell for cell in stored_cells(rules) if cell.seen_by]
    rows = sum(cell.owner.size if isinstance(cell, Field) else 1 for cell in secret)
    return max(LEAST_JOURNAL, 8 * (sum(map(room, secret)) + 10 * rows)) if rules.secrecy else 0
