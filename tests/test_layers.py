"""The engine knows no game, and the games hold no code. `.importlinter` keeps the layers."""

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "rulesdsl"
GAME_WORDS = (
    "amazons?|ares|cheetah|circe|villains?|emblems?|olympus|champions|superheroes|duel"
    "|wonders?|hearts|spades|connect.four|renown|warriors?|blockades?"
)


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
