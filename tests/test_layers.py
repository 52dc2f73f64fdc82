"""Imports run one way, in the order that docs/architecture.md gives; and no layer leaks."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "rulesdsl"
GAME_WORDS = (
    "amazons?|ares|cheetah|circe|villains?|emblems?|olympus|champions|superheroes|duel"
    "|wonders?|hearts|spades|connect.four|renown|warriors?|blockades?"
)


def order():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    table = page.split("| Package | Job |")[1].split("\n\n")[0]
    return [
        name for row in table.split("\n")[2:] for name in re.findall(r"`(\w+)`", row.split("|")[1])
    ]


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


def test_imports_run_down_the_pipeline():
    packages = order()
    assert set(packages) == {path.parent.name for path in PACKAGE.glob("*/__init__.py")}
    upward = [
        (str(path.relative_to(ROOT)), name[1])
        for rank, package in enumerate(packages)
        for path in (PACKAGE / package).rglob("*.py")
        for name in imported(path)
        if name[0] == "rulesdsl" and name[1:] and name[1] in packages[rank + 1 :]
    ]
    assert upward == []


def test_the_engine_has_no_word_of_any_game():
    files = [p for top in (PACKAGE, ROOT / "grammar") for p in top.rglob("*") if p.is_file()]
    found = [
        (str(path.relative_to(ROOT)), word)
        for path in files
        if "__pycache__" not in path.parts
        for word in re.findall(rf"(?i)\b(?:{GAME_WORDS})\b", path.read_text("utf-8", "replace"))
    ]
    assert found == []


def test_content_has_no_program_code():
    assert [p for p in (ROOT / "content").rglob("*") if p.suffix in (".py", ".js")] == []
