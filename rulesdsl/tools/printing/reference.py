"""The page that lists a game's words, with their doc comments."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from rulesdsl.language.model.english import with_article
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Kind, Symbol
from rulesdsl.language.packs.pack import Pack
from rulesdsl.tools.printing.pages import Html, page, tag, with_code
from rulesdsl.tools.wording.inflection import listed
from rulesdsl.tools.wording.signatures import signature

_MOST_NAMES = 60
_INTRODUCTIONS = {
    "Settings": "Chosen before a game, with `--set`.",
    "Kinds": "What you can define, with the fields of each.",
    "Verbs": "Write one to do it. React to it with `before`, `instead of` or `on`.",
    "Events": "React to one with `on`.",
    "Queries": "Write one for its value. Change its answer with `modify`.",
    "Variables": "What changes during play.",
    "Zones": "Where things lie.",
}


def reference_page(rules: Rules, packs: Sequence[Pack], sheets_file: str) -> str:
    writer = _Writer(rules, packs)
    cells = [variable for variable in rules.variables if not variable.setting]
    kinds = [kind for kind in rules.kinds.values() if kind is not rules.root]
    sections = {
        "Settings": writer.by_file(rules.settings),
        "Kinds": [writer.kind(kind) for kind in kinds],
        "Verbs": writer.by_file(r for r in rules.routines if r.sort == "verb"),
        "Events": writer.by_file(r for r in rules.routines if r.sort == "event"),
        "Queries": writer.by_file(r for r in rules.routines if r.sort == "query"),
        "Variables": writer.by_file(cell for cell in cells if not cell.zone),
        "Zones": writer.by_file(cell for cell in cells if cell.zone),
    }
    sections = {name: entries for name, entries in sections.items() if entries}
    links = [tag("a", name, href=f"#{name}") for name in sections]
    low, high = rules.min_players, rules.max_players
    players = f"Players: {low}" + f" to {high}" * (high > low)
    versions = ", ".join(f"{pack.name} {pack.version}" for pack in packs)
    header = tag(
        "header",
        tag("h1", rules.title),
        tag("p", with_code(rules.doc)),
        tag("p", f"{players}. Packs: {versions}.", class_="faint"),
    )
    body = (
        tag("section", tag("h2", name), tag("p", with_code(_INTRODUCTIONS[name])), entries, id=name)
        for name, entries in sections.items()
    )
    navigation = tag("nav", links, tag("a", "Mats and cards", href=sheets_file))
    return page(
        f"{rules.title}: words",
        "authoring/files/reference.css",
        navigation,
        tag("main", header, body),
    )


class _Writer:
    def __init__(self, rules: Rules, packs: Sequence[Pack]) -> None:
        self.rules = rules
        self.roots = {pack.name: pack.root for pack in packs}

    def file_of(self, symbol: Symbol) -> str:
        """Without the folders above the pack, which are the author's own affair."""
        root = self.roots.get(symbol.pack)
        return symbol.pack + symbol.span.file.removeprefix(root) if root else "built in"

    def by_file(self, symbols: Iterable[Symbol]) -> list[Html]:
        """The game's common words come before those of single things, and the built-in ones."""
        groups: dict[str, list[Symbol]] = {}
        for symbol in sorted(symbols, key=lambda s: (s.home is not None, not s.pack)):
            home = symbol.home
            title = f"{home.label}'s own" if home else self.file_of(symbol)
            groups.setdefault(title, []).append(symbol)
        return [tag("div", tag("h3", title), self.entries(own)) for title, own in groups.items()]

    def entries(self, symbols: Iterable[Symbol]) -> Html:
        rows = (
            tag("div", tag("dt", self.marked(signature(s))), tag("dd", with_code(s.doc)))
            for s in symbols
        )
        return tag("dl", rows)

    def marked(self, declaration: str) -> list[str]:
        """Sets slots and types off from the words that are written as they stand."""
        declaration = re.sub(r"^(verb|query|event|setting|zone) (?=[\w(])", "", declaration)
        parts = re.split(r"(\([^)]*\)|: .*| gives [\w ]+$)", declaration)
        return [tag("i", part) if index % 2 else part for index, part in enumerate(parts)]

    def kind(self, kind: Kind) -> Html:
        notes: list[str] = with_code(kind.doc)
        if kind.inside:
            homes = [f"inside {with_article(outer.name)}" for outer in kind.inside]
            homes += ["at the top level"] * kind.stands_alone
            notes.append(f" Defined {listed(homes, 'or')}.")
        names = list(dict.fromkeys(definition.name for definition in kind.definitions))
        more = f", and {len(names) - _MOST_NAMES} more" if names[_MOST_NAMES:] else ""
        return tag(
            "div",
            tag("h3", signature(kind), class_="kind"),
            tag("p", notes),
            self.entries(field for field in kind.fields.values() if not field.automatic),
            tag("p", ", ".join(names[:_MOST_NAMES]) + more, class_="faint"),
        )
