"""The types of values."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from rulesdsl.language.model.english import with_article

if TYPE_CHECKING:
    from rulesdsl.language.model.symbols import Kind

LARGEST = 1_000_000_000
"""No number is further from 0, so a sum of two fits 32 bits and no number looks like a thing."""

Shape = Literal["number", "flag", "text", "thing", "zone", "list", "bag", "none", "nothing"]


@dataclass(frozen=True, slots=True)
class Type:
    """`kind` is that of a thing, or of what a zone or bag holds. `item` is what a list holds."""

    shape: Shape
    kind: Kind | None = None
    item: Type | None = None

    @property
    def of(self) -> Kind:
        assert self.kind is not None, self
        return self.kind

    @property
    def element(self) -> Type:
        assert self.item is not None, self
        return self.item

    @property
    def is_collection(self) -> bool:
        return self.shape in ("list", "bag")

    def __str__(self) -> str:
        if self.shape == "thing":
            return self.of.name
        if self.shape == "list":
            return f"list of {self.item}"
        return f"{self.shape} of {self.kind.name}" if self.kind else self.shape

    def in_words(self) -> str:
        """As a message names it: `a number`, `an item`."""
        if self.shape == "flag":
            return "a condition (yes or no)"
        if (self.item or self).shape == "bag":
            return f"an amount of {(self.item or self).of.plural}"
        name = str(self)
        return name if self.shape in ("text", "none", "nothing") else with_article(name)


NUMBER = Type("number")
FLAG = Type("flag")
TEXT = Type("text")
NONE = Type("none")
NOTHING = Type("nothing")
"""What a verb without an answer gives."""


def thing_of(kind: Kind) -> Type:
    return Type("thing", kind)


def list_of(item: Type) -> Type:
    return Type("list", item=item)


def bag_of(kind: Kind) -> Type:
    return Type("bag", kind.family)


def item_type(type: Type) -> Type:
    """What a list or a zone holds; any other type itself."""
    return thing_of(type.of) if type.shape == "zone" else type.item or type


def map_of(type: Type) -> Kind | None:
    """The kind that makes such things the places of a map or a grid."""
    return next((kind for kind in type.of.lineage() if kind.links or kind.grid), None)


def linked_by(places: Kind) -> Kind | None:
    """The kind whose things join those of a map or a grid."""
    if places.links:
        return places.links.owner
    return places.grid.parts.get("edges") if places.grid else None


def joined_by(link: Type) -> Kind | None:
    """The kind of the places that such a thing has at its two ends."""
    lists = (field for field in link.of.all_fields().values() if field.type.item)
    ends = ((field.type.element.kind, field) for field in lists)
    return next((kind for kind, field in ends if kind and kind.links is field), None)
