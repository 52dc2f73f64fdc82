"""The values that looks can name: `party.location`, and texts with such values in them."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Collection
from dataclasses import dataclass

from rulesdsl.diagnostics.suggest import closest, offer
from rulesdsl.language.check.environment import words_of
from rulesdsl.language.model.english import plural
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Cell, Definition, Kind, Routine
from rulesdsl.language.model.types import NUMBER, TEXT, Type, thing_of

Link = Cell | Routine | Kind | Definition | str
"""One name of a path. A text is one of the built-in names."""

Meanings = dict[str, tuple[Link, Type | None]]
_COUNT: Meanings = {"count": ("count", NUMBER)}


class Mistake(Exception):
    """A value that cannot be used. Its arguments are the message and the advice."""


@dataclass(frozen=True)
class Path:
    """Each link applies to what the one before gave. `kind` is that of the things at the end."""

    links: tuple[Link, ...]
    kind: Kind | None = None


@dataclass(frozen=True)
class Hole:
    """With `gate`, the whole text is left out when the value is 0 or `no`."""

    path: Path
    gate: bool = False


@dataclass(frozen=True)
class Icon:
    name: str


Template = tuple[str | Hole | Icon, ...]


def unknown(what: str, word: str, known: Collection[str]) -> Mistake:
    meant = closest(word, known)
    listed = f"Use one of: {', '.join(known)}." if 0 < len(known) <= 40 else None
    return Mistake(f"`{word}` is not {what}.", offer(meant) or listed)


class Vocabulary:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.queries = [
            (" ".join(words_of(routine.pattern)), routine)
            for routine in rules.routines
            if routine.sort == "query"
            and len(routine.parameters) <= 1
            and all(slot.type.shape == "thing" for slot in routine.parameters)
        ]
        self.things = {
            name: definition
            for definition in rules.definitions
            for name in (definition.title, definition.name)
            if name
        }
        everywhere: Meanings = {}
        everywhere |= {name: (d, thing_of(d.kind)) for name, d in self.things.items()}
        everywhere |= {plural(name): (k, thing_of(k)) for name, k in rules.kinds.items()}
        everywhere |= {f"every {name}": (k, thing_of(k)) for name, k in rules.kinds.items()}
        everywhere |= {name: (q, q.result) for name, q in self.queries if not q.parameters}
        everywhere |= {v.name: (v, v.type) for v in rules.variables}
        everywhere |= {name: (name, thing_of(rules.player)) for name in ("me", "others")}
        self.everywhere = everywhere
        self._members: dict[Kind, Meanings] = {}

    def members(self, kind: Kind) -> Meanings:
        """What can be asked of a thing of this kind, or of a more special one."""
        if kind not in self._members:
            found: Meanings = {} if "text" in self.everywhere else {"text": ("text", TEXT)}
            for name, query in self.queries:
                wanted = query.parameters[0].type.of if query.parameters else None
                if wanted and (kind.is_a(wanted) or wanted.is_a(kind)):
                    found[name] = query, query.result
            for other in [*(k for k in self.rules.kinds.values() if k.is_a(kind)), kind]:
                found |= {name: (f, f.type) for name, f in other.all_fields().items()}
            found |= {name: (name, TEXT) for name in ("title", "description")}
            found |= {name: (name, thing_of(kind)) for name in ("this", "top")}
            self._members[kind] = found
        return self._members[kind]

    def path(self, text: str, subject: Kind | None) -> Path:
        links: list[Link] = []
        kind = subject
        for name in (" ".join(part.split()) for part in text.split(".")):
            known = ChainMap(
                self.members(kind) if kind else {}, _COUNT if links else self.everywhere
            )
            if name not in known:
                if links:
                    raise unknown(f"a field of {kind.name if kind else 'this value'}", name, known)
                raise unknown("a variable, zone, field or query with one slot at most", name, known)
            link, type = known[name]
            while type and type.item:
                type = type.item
            links.append(link)
            kind = type.kind if type else None
        return Path(tuple(links), kind)

    def template(self, text: str, subject: Kind | None, icons: Collection[str]) -> Template:
        parts: list[str | Hole | Icon] = []
        for index, piece in enumerate(re.split(r"(\{[^{}]*\}|<\w+>)", text)):
            inner = piece[1:-1]
            if index % 2 == 0:
                if "{" in piece or "}" in piece:
                    raise Mistake("A `{` and its `}` do not match here.", "Write `{name}`.")
                parts += [piece] if piece else []
            elif piece[0] == "{":
                parts.append(Hole(self.path(inner.removesuffix("?"), subject), inner[-1:] == "?"))
            elif inner in icons:
                parts.append(Icon(inner))
            else:
                raise unknown("an icon", inner, icons)
        return tuple(parts)
