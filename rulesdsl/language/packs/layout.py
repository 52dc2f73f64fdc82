"""Says what each file in a pack's folder is for, from its path inside the pack."""

from __future__ import annotations

import unicodedata

from rulesdsl.diagnostics.record import Span

MANIFEST = "pack.yaml"
LOOKS = "looks.yaml"
TEMPLATES = "templates/"
YAML_ENDINGS = (".yaml", ".yml")
WORKBOOK_ENDINGS = (".xlsx", ".ods")
PICTURE_ENDINGS = (".png", ".jpg", ".jpeg")
SHEET_ENDINGS = (".csv", ".tsv", *WORKBOOK_ENDINGS, *YAML_ENDINGS)


def is_rules(path: str) -> bool:
    return path.lower().endswith(".rules") and not path.startswith(TEMPLATES)


def is_workbook(path: str) -> bool:
    return path.lower().endswith(WORKBOOK_ENDINGS)


def is_picture(path: str) -> bool:
    return path.strip().lower().endswith(PICTURE_ENDINGS) and not path.startswith(TEMPLATES)


def composed(path: str) -> str:
    """What a path is matched and sorted by: some systems store an accent apart from its letter."""
    return unicodedata.normalize("NFC", path)


def is_stray(name: str) -> bool:
    """Whether a file or folder is hidden, or left behind by an editor or a tool."""
    return (
        name.startswith((".", "#", "~"))
        or name.endswith(("~", ".bak", ".orig", ".swp", ".tmp"))
        or name in ("__MACOSX", "__pycache__", "node_modules")
    )


def start_of(file: str) -> Span:
    """Where a problem with a whole file is reported."""
    return Span(file, 1, 1, 2)
