"""Reads `pack.yaml`."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass, field

from rulesdsl.diagnostics.record import Diagnostic, Span
from rulesdsl.diagnostics.suggest import closest, offer
from rulesdsl.language.packs import versions
from rulesdsl.language.packs.bands import Band, read_percents
from rulesdsl.language.packs.cells import Cell
from rulesdsl.language.packs.layout import SHEET_ENDINGS, YAML_ENDINGS, is_workbook, start_of
from rulesdsl.language.packs.yaml_tree import Node, YamlList, YamlMap, read_yaml

LANGUAGE = 2
"""The newest version of the language."""
_KEYS = (
    "name",
    "version",
    "language",
    "description",
    "author",
    "license",
    "requires",
    "sheets",
    "balance",
    "starters",
)
_SHEET_KEYS = ("kind", "table", "inside", "tab", "columns", "replace")
_SHEET_EXAMPLE = "Under `sheets:`, write a file and the kind of its rows: `things.csv: my_kind`."
_BAND_KEYS = ("wins", "bot", "players", "seat", "set")
_PACK_NAME = re.compile(r"\w[\w-]{0,63}")


@dataclass(frozen=True)
class Requirement:
    name: str
    range: str
    span: Span


@dataclass(frozen=True)
class Sheet:
    """A file whose rows are things of `kind`, defined within the thing `inside`, if given.

    `columns` pairs headings with what their columns hold.
    """

    path: str
    span: Span
    kind: Cell
    inside: Cell | None
    tab: Cell | None = None
    columns: tuple[tuple[Cell, Cell], ...] = ()
    replaces: Span | None = None
    """Where it is said that the rows take the place of the things that were there."""
    is_table: bool = False
    """The whole sheet is then one table, and `kind` names the field of `inside` that it gives."""


@dataclass
class Manifest:
    """What could be read of a manifest. `name` is empty if it gives none."""

    span: Span
    name: str = ""
    version: str = "1.0.0"
    language: int = 1
    description: str = ""
    requires: list[Requirement] = field(default_factory=list)
    sheets: list[Sheet] = field(default_factory=list)
    bands: list[Band] = field(default_factory=list)
    starters: list[str] = field(default_factory=list)
    problems: list[Diagnostic] = field(default_factory=list)


def read_manifest(text: str, file: str) -> Manifest:
    root, problems = read_yaml(text, file)
    manifest = Manifest(start_of(file), problems=problems)
    reader = _Reader(manifest)
    if isinstance(root, YamlMap):
        reader.read(root)
    elif root is not None or not problems:
        advice = "Start with `name: my-pack`, with a space after the colon."
        reader.error(root.span if root else manifest.span, "This is not a manifest.", advice)
    return manifest


class _Reader:
    def __init__(self, manifest: Manifest) -> None:
        self.manifest = manifest

    def error(self, span: Span, message: str, advice: str, fix: str | None = None) -> None:
        self.manifest.problems.append(Diagnostic("bad-manifest", message, span, advice, fix=fix))

    def entries(self, node: YamlMap, known: tuple[str, ...]) -> dict[str, Node]:
        """The values by key. A misspelt key is reported, and then read as what was meant."""
        found: dict[str, Node] = {}
        for key, value in node.pairs:
            meant = key.text.lower() if key.text.lower() in known else None
            if meant is None:
                meant = closest(key.text, known)
                advice = offer(meant) or f"It takes {', '.join(known)}."
                self.error(key.span, f"The manifest has no `{key.text}` here.", advice, meant)
            elif meant in found:
                self.error(key.span, f"`{meant}` is given twice.", "Keep one.")
            if meant:
                found[meant] = value
        return found

    def text(self, node: Node | None, key: str) -> Cell | None:
        if node is None or isinstance(node, Cell):
            return node
        self.error(
            node.span, f"`{key}` takes a single value.", f"Write it on the line of `{key}:`."
        )
        return None

    def read(self, root: YamlMap) -> None:
        manifest, given = self.manifest, self.entries(root, _KEYS)
        if "name" not in given:
            self.error(manifest.span, "This pack has no name.", "Add a line like `name: my-pack`.")
        if (name := self.text(given.get("name"), "name")) and self.is_pack_name(name):
            manifest.name, manifest.span = name.text, name.span
        if version := self.text(given.get("version"), "version"):
            if versions.is_version(version.text):
                manifest.version = version.text
            else:
                advice = "Write one to three numbers with dots between: `1.0.0`."
                self.error(version.span, f"`{version.text}` is not a version.", advice)
        if language := self.text(given.get("language"), "language"):
            known = {f"{n}{end}": n for n in range(1, LANGUAGE + 1) for end in ("", ".0")}
            if language.text in known:
                manifest.language = known[language.text]
            else:
                message = f"This rulesdsl reads up to version {LANGUAGE}, not `{language.text}`."
                advice = f"Update rulesdsl, or write `language: {LANGUAGE}`."
                self.error(language.span, message, advice)
        if description := self.text(given.get("description"), "description"):
            manifest.description = description.text.strip()
        if "requires" in given:
            self.requires(given["requires"])
        if "sheets" in given:
            self.sheets(given["sheets"])
        if "starters" in given:
            manifest.starters = [kind.text for kind in self.values(given["starters"], "starters")]
        if "balance" in given:
            bands = given["balance"]
            for band in bands.items if isinstance(bands, YamlList) else [bands]:
                self.band(band)

    def is_pack_name(self, name: Cell) -> bool:
        if _PACK_NAME.fullmatch(name.text):
            return True
        advice = "A pack's name has up to 64 letters, digits, `-` and `_`, and no spaces."
        self.error(name.span, f"`{name.text}` cannot be the name of a pack.", advice)
        return False

    def requires(self, node: Node) -> None:
        for entry in node.items if isinstance(node, YamlList) else [node]:
            if isinstance(entry, YamlMap):
                for name, wanted in entry.pairs:
                    self.require(name, self.text(wanted, name.text))
            elif (only := self.text(entry, "requires")) and " " in only.text.strip():
                advice = "Under `requires:`, give each pack a line, such as `my-game: 1.2`."
                self.error(only.span, f"`{only.text}` is more than the name of a pack.", advice)
            elif only and only.text:
                self.require(only, None)

    def require(self, name: Cell, wanted: Cell | None) -> None:
        range_ = wanted.text.strip() if wanted else ""
        if wanted and not versions.is_range(range_):
            advice = 'Write `1.2` for 1.2 or a later 1.x, a range like `">=1.2, <3"`, or `any`.'
            self.error(wanted.span, f"`{range_}` is not a range of versions.", advice)
            range_ = ""
        if self.is_pack_name(name):
            self.manifest.requires.append(Requirement(name.text, range_, name.span))

    def sheets(self, node: Node) -> None:
        if isinstance(node, YamlMap):
            for file, value in node.pairs:
                for entry in value.items if isinstance(value, YamlList) else [value]:
                    self.sheet(file, entry)
        elif not isinstance(node, Cell) or node.text:
            self.error(node.span, "Each sheet needs its kind.", _SHEET_EXAMPLE)

    def sheet(self, file: Cell, node: Node) -> None:
        given = self.entries(node, _SHEET_KEYS) if isinstance(node, YamlMap) else {"kind": node}
        kind, inside, tab = (self.text(given.get(key), key) for key in ("kind", "inside", "tab"))
        table = self.text(given.get("table"), "table")
        path = posixpath.normpath(file.text.replace("\\", "/"))
        if path.startswith(("/", "../")) or ":" in path:
            advice = "Put the sheet in the pack's folder, and give its path from there."
            self.error(file.span, f"`{file.text}` is outside this pack.", advice)
        elif not path.lower().endswith(SHEET_ENDINGS):
            advice = f"Save it as CSV or xlsx. A sheet ends in {', '.join(SHEET_ENDINGS)}."
            self.error(file.span, f"`{file.text}` cannot be read as a sheet.", advice)
        elif table and (kind or not inside or path.lower().endswith(YAML_ENDINGS)):
            advice = "Write `{table: FIELD, inside: KIND NAME}`, for a CSV file or a workbook."
            self.error(table.span, "A table gives one field of one thing.", advice)
        elif (kind := kind or table) is None or not kind.text:
            self.error(file.span, f"`{file.text}` needs its kind.", _SHEET_EXAMPLE)
        elif tab and not is_workbook(path):
            self.error(tab.span, f"`{file.text}` has no tabs.", "Only .xlsx and .ods files do.")
        else:
            columns = self.columns(given["columns"]) if "columns" in given else ()
            replaces = self.yes_at(given.get("replace"), "replace")
            self.manifest.sheets.append(
                Sheet(path, file.span, kind, inside, tab, columns, replaces, table is not None)
            )

    def yes_at(self, node: Node | None, key: str) -> Span | None:
        cell = self.text(node, key)
        if cell and cell.text.lower() in ("yes", "true"):
            return cell.span
        if cell and cell.text.lower() not in ("no", "false"):
            self.error(cell.span, f"`{key}` is `yes` or `no`.", f"Write `{key}: yes`.")
        return None

    def columns(self, node: Node) -> tuple[tuple[Cell, Cell], ...]:
        if not isinstance(node, YamlMap):
            advice = "Write `columns: {Heading: field, Notes: ignore}`."
            self.error(
                node.span, "`columns` says what the column under each heading holds.", advice
            )
            return ()
        return tuple((key, use) for key, value in node.pairs if (use := self.text(value, key.text)))

    def band(self, node: Node) -> None:
        example = "Write `wins: 40 to 60%`, `wins: under 5%` or `wins: over 90%`."
        given = self.entries(node, _BAND_KEYS) if isinstance(node, YamlMap) else {}
        if "wins" not in given:
            self.error(node.span, "A band must say how often the bot wins.", example)
        if not (wins := self.text(given.get("wins"), "wins")):
            return
        ends = read_percents(wins.text)
        if ends is None or ends[0] == ends[1]:
            self.error(wins.span, f"`{wins.text}` is not a band of percentages.", example)
            return
        settings = []
        if isinstance(chosen := given.get("set"), YamlMap):
            settings = [(name, self.values(value, name.text)) for name, value in chosen.pairs]
        elif chosen is not None:
            advice = "Write `set: {my_setting: its_value}`."
            self.error(chosen.span, "`set` gives each setting its value.", advice)
        bot, seat = (self.text(given.get(key), key) for key in ("bot", "seat"))
        players = self.values(given["players"], "players") if "players" in given else []
        self.manifest.bands.append(Band(wins.span, *ends, bot, seat, players, settings))

    def values(self, node: Node, key: str) -> list[Cell]:
        items = node.items if isinstance(node, YamlList) else [node]
        if not items:
            self.error(node.span, f"`{key}` has no value.", "Give it one, or leave it out.")
        return [cell for item in items if (cell := self.text(item, key))]
