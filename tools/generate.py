"""Writes the editors' TextMate grammar and schema of looks. Run it after changing their tables.

A pattern whose `comment` is a template has its `match` made from that: `<statement>` stands for
the keywords of that role, and `<reserved>` for the words that are reserved anywhere.
"""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from rulesdsl.language.check.looks.json_schema import looks_schema
from rulesdsl.language.syntax.keywords import KEYWORDS

TEXTMATE = Path(__file__).parents[1] / "editors" / "vscode" / "rules.tmLanguage.json"
LOOKS = TEXTMATE.with_name("looks.schema.json")


def _alternatives(group: re.Match[str]) -> str:
    texts = {
        keyword.text
        for keyword in KEYWORDS
        if group[1] == ("reserved" if keyword.reserved == "anywhere" else keyword.role)
    }
    longest_first = sorted(texts, key=lambda text: (-len(text), text))
    return "|".join(text.replace(" ", r"\s+") for text in longest_first)


def _filled(pattern: dict[str, Any]) -> dict[str, Any]:
    if "comment" in pattern:
        pattern["match"] = re.sub(r"<([a-z ]+)>", _alternatives, pattern["comment"])
    return pattern


def textmate() -> str:
    grammar = json.loads(TEXTMATE.read_text("utf-8"), object_hook=_filled)
    return json.dumps(grammar, indent=2) + "\n"


if __name__ == "__main__":
    TEXTMATE.write_text(textmate(), "utf-8")
    LOOKS.write_text(json.dumps(looks_schema(), separators=(",", ":")) + "\n", "utf-8")
