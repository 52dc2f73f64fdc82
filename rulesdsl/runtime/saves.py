"""The file format of a saved game. docs/saves.md specifies it."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from rulesdsl.diagnostics.record import Diagnostic, RulesError, Span

FORMAT = "rulesdsl save"
VERSION = 2
"""The newest. A game is saved in format 1 unless it needs more."""
DEEPEST = 50
_START = f'{{\n "format": "{FORMAT}"'

Step = str | dict[str, Any]
"""A move's id, or one of `script`, `resample` and `identify` with its arguments."""


@dataclass(frozen=True)
class PackSource:
    """All of a pack's text, by path inside it. `root` is its folder as messages show it."""

    name: str
    root: str
    files: dict[str, str]


def by_pack_names(text: str, packs: Iterable[PackSource]) -> str:
    """In the text's paths, a pack that lies far from the current folder goes by its name."""
    for pack in sorted(packs, key=lambda pack: -len(pack.root)):
        if pack.root.startswith("/") or ":" in pack.root:
            text = text.replace(f"{pack.root}/", f"{pack.name}/")
    return text


@dataclass(frozen=True)
class Opening:
    """All that decides a game but its steps. With `checked`, a broken invariant is a fault."""

    players: int
    seed: int
    settings: dict[str, Any]
    script: dict[str, Any] = field(default_factory=dict)
    checked: bool = False
    companion: bool = False


@dataclass(frozen=True)
class Save:
    packs: list[PackSource]
    opening: Opening
    steps: list[Step]
    notes: dict[str, Any] = field(default_factory=dict)


def bad_save(file: str, message: str, help: str | None = None, line: int = 1) -> RulesError:
    return RulesError([Diagnostic("bad-save", message, Span(file, line, 1, 1), help)])


def encode(save: Save) -> str:
    """Raises `ValueError` or `TypeError` for notes that could not be read again."""
    if not isinstance(save.notes, dict) or _is_too_deep([save.notes]):
        raise ValueError(f"The notes of a save are a dict, nested less than {DEEPEST} deep.")
    opening = save.opening
    content = {
        "format": FORMAT,
        "version": 2 if opening.companion else 1,
        "players": opening.players,
        "seed": str(opening.seed),
        "settings": opening.settings,
        "script": opening.script,
        "checked": opening.checked,
        **({"companion": True} if opening.companion else {}),
        "notes": save.notes,
        "moves": save.steps,
        "packs": [
            {"name": p.name, "root": p.root, "files": dict(sorted(p.files.items()))}
            for p in save.packs
        ],
    }
    # The checksum is of the content as it will be read: JSON makes every key a text.
    content["checksum"] = checksum(json.loads(json.dumps(content)))
    return json.dumps(content, indent=1) + "\n"


def decode(text: str | bytes, file: str) -> Save:
    """Raises `RulesError` for all that is not a whole, unchanged save of a known version."""
    if not isinstance(text, str | bytes):
        raise TypeError(
            f"Give the text of a saved game, as str or bytes; not {type(text).__name__}."
        )
    content = _parse(text, file)
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise bad_save(file, "This is not a saved game.")
    version = content.get("version")
    if type(version) is int and version > VERSION:
        raise bad_save(
            file,
            f"This game was saved by a newer rulesdsl, in format {version}.",
            f"This one reads format {VERSION}. Update rulesdsl to open it.",
        )
    if _is_too_deep(content):
        raise bad_save(file, f"This saved game is damaged: it is nested more than {DEEPEST} deep.")
    if content.pop("checksum", None) != checksum(content) or version not in (1, VERSION):
        raise bad_save(
            file,
            "This saved game has been edited or damaged: it does not match its checksum.",
            "Use the file as it was saved.",
        )

    def part(holder: Any, key: str, expected: type) -> Any:
        if not isinstance(holder, dict) or type(holder.get(key)) is not expected:
            raise bad_save(file, f'This saved game is damaged: "{key}" is missing or wrong.')
        return holder[key]

    packs = []
    for pack in part(content, "packs", list):
        files = {path: part(pack["files"], path, str) for path in part(pack, "files", dict)}
        packs.append(PackSource(part(pack, "name", str), part(pack, "root", str), files))
    seed = part(content, "seed", str)
    if not (packs and seed.isascii() and seed.isdigit() and len(seed) <= 20):
        raise bad_save(file, "This saved game is damaged: it lacks its packs or its seed.")
    opening = Opening(
        part(content, "players", int),
        int(seed),
        part(content, "settings", dict),
        part(content, "script", dict),
        part(content, "checked", bool),
        version > 1 and part(content, "companion", bool),
    )
    return Save(packs, opening, part(content, "moves", list), part(content, "notes", dict))


def _parse(text: str | bytes, file: str) -> Any:
    try:
        if isinstance(text, bytes):
            text = text.decode(json.detect_encoding(text))
        text = text.removeprefix("\ufeff")
        return json.loads(text)
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise bad_save(file, "This saved game is empty.") from None
        if FORMAT in error.doc[:200] or _START.startswith(error.doc):
            is_cut = error.pos > 0 and not error.doc.rstrip().endswith("\n}")
            problem = "is cut off" if is_cut else "has been edited or damaged"
            advice = "Use a whole copy of the file, as it was saved."
            raise bad_save(file, f"This saved game {problem}.", advice, error.lineno) from None
    except (ValueError, RecursionError):
        pass
    raise bad_save(file, "This is not a saved game.")


def _is_too_deep(content: Any) -> bool:
    level = [content]
    for _ in range(DEEPEST):
        parts = (part.values() if isinstance(part, dict) else part for part in level)
        level = [item for part in parts for item in part if isinstance(item, dict | list | tuple)]
    return bool(level)


def checksum(content: dict[str, Any]) -> str:
    canonical = json.dumps(content, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()
