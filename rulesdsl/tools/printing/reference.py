"""The page that lists a game's words, with their doc comments."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rulesdsl.language.model import tree
from rulesdsl.language.model.english import with_article
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Kind, Routine, Symbol
from rulesdsl.language.model.walk import walk
from rulesdsl.language.packs.layout import is_rules
from rulesdsl.language.packs.pack import Pack
from rulesdsl.language.wording.inflection import listed
from rulesdsl.language.wording.signatures import signature
from rulesdsl.tools.printing.pages import render

_MOST_NAMES = 60
_MOST_EXAMPLES = 16
_INTRODUCTIONS = {
    "Examples": "The verbs that the game's cards and other things use most, as they write them.",
    "Settings": "Chosen before a game: when its table is set up, or with `--set`.",
    "Kinds": "What you can define, with the fields of each.",
    "Verbs": "Write one to do it. React to it with `before`, `instead of` or `on`.",
    "Events": "React to one with `on`.",
    "Queries": "Write one for its value. Change its answer with `modify`.",
    "Variables": "What changes during play.",
    "Zones": "Where things lie.",
}


class _Row(NamedTuple):
    """Of `parts`, every second is a slot or a type; the others are written as they stand."""

    parts: list[str]
    doc: str


class _Group(NamedTuple):
    title: str
    rows: list[_Row]
    doc: str = ""
    names: str = ""


def reference_page(rules: Rules, packs: Sequence[Pack], sheets_file: str) -> str:
    roots = {pack.name: pack.root for pack in packs}
    cells = [variable for variable in rules.variables if not variable.setting]
    sections = {
        "Examples": _examples(rules, packs),
        "Settings": _by_file(rules.settings, roots),
        "Kinds": [_kind(kind) for kind in rules.kinds.values() if kind is not rules.root],
        "Verbs": _by_file((r for r in rules.routines if r.sort == "verb"), roots),
        "Events": _by_file((r for r in rules.routines if r.sort == "event"), roots),
        "Queries": _by_file((r for r in rules.routines if r.sort == "query"), roots),
        "Variables": _by_file((cell for cell in cells if not cell.zone), roots),
        "Zones": _by_file((cell for cell in cells if cell.zone), roots),
    }
    return render(
        "printing/files/reference.html",
        rules=rules,
        packs=packs,
        sections={name: groups for name, groups in sections.items() if groups},
        introductions=_INTRODUCTIONS,
        sheets_file=sheets_file,
    )


def _examples(rules: Rules, packs: Sequence[Pack]) -> list[_Group]:
    """For each verb, a use of middling length. A thing's own verbs would not work elsewhere."""
    lines = {
        f"{pack.root}/{path}": text.split("\n")
        for pack in packs
        for path, text in pack.files.items()
        if is_rules(path)
    }
    uses: dict[Routine, list[str]] = {}
    bodies = [made.effect.body for made in rules.definitions if made.effect]
    bodies += [r.rule.body for each in rules.routines for r in each.reactions if r.owner]
    for node in walk(bodies):
        if isinstance(node, tree.Perform) and isinstance(node.action, tree.Call):
            verb, (file, line, *_) = node.action.routine, node.span
            if file in lines and verb.sort == "verb" and verb.pack and not verb.home:
                uses.setdefault(verb, []).append(lines[file][line - 1].strip())
    commonest = sorted(uses, key=lambda verb: -len(uses[verb]))[:_MOST_EXAMPLES]
    rows = [_Row([sorted(uses[v], key=len)[len(uses[v]) // 3]], v.doc) for v in commonest]
    return [_Group("", rows)] if rows else []


def _file_of(symbol: Symbol, roots: dict[str, str]) -> str:
    """Without the folders above the pack, which are the author's own affair."""
    root = roots.get(symbol.pack)
    return symbol.pack + symbol.span.file.removeprefix(root) if root else "built in"


def _by_file(symbols: Iterable[Symbol], roots: dict[str, str]) -> list[_Group]:
    """The game's common words come before those of single things, and the built-in ones."""
    groups: dict[str, list[_Row]] = {}
    for symbol in sorted(symbols, key=lambda s: (s.home is not None, not s.pack)):
        title = f"{symbol.home.label}'s own" if symbol.home else _file_of(symbol, roots)
        groups.setdefault(title, []).append(_row(symbol))
    return [_Group(title, rows) for title, rows in groups.items()]


def _row(symbol: Symbol) -> _Row:
    declaration = re.sub(r"^(verb|query|event|setting|zone) (?=[\w(])", "", signature(symbol))
    return _Row(re.split(r"(\([^)]*\)|: .*| gives [\w ]+$)", declaration), symbol.doc)


def _kind(kind: Kind) -> _Group:
    doc = kind.doc
    if kind.inside:
        homes = [f"inside {with_article(outer.name)}" for outer in kind.inside]
        homes += ["at the top level"] * kind.stands_alone
        doc += f" Defined {listed(homes, 'or')}."
    names = list(dict.fromkeys(definition.name for definition in kind.definitions))
    more = f", and {len(names) - _MOST_NAMES} more" if names[_MOST_NAMES:] else ""
    rows = [_row(field) for field in kind.fields.values() if not field.automatic]
    return _Group(signature(kind), rows, doc, ", ".join(names[:_MOST_NAMES]) + more)
