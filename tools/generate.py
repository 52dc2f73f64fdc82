"""Writes the keywords into the editors' TextMate grammar. Run it after changing their table.

A pattern whose `comment` is a template has its `match` made from that: `<statement>` stands for
the keywords of that role, and `<reserved>` for the words that are reserved anywhere.
"""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from rulesdsl.language.syntax.keywords import KEYWORDS

TEXTMATE = Path(__file__).parents[1] / "editors" / "vscode" / "rules.tmLanguage.json"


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
