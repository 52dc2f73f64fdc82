"""The examples in the pages on the language are checked, and their scenarios run."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from rulesdsl.apps.cli.main import main
from rulesdsl.language.check.expressions.builtins import PHRASES

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLES = [
    pytest.param(example, id=f"{page}-{number}")
    for page in ("language", "scenarios")
    for number, example in enumerate(
        re.findall(r"```rules\n(.*?)```", (DOCS / f"{page}.md").read_text("utf-8"), re.S)
    )
]
GAME = 'game "Example":\n  players: 2\non play: everyone wins because "done"\n'


@pytest.mark.parametrize("example", EXAMPLES)
def test_example(example, tmp_path):
    (tmp_path / "pack.yaml").write_text("name: example\nversion: 1.0.0\nlanguage: 1\n")
    whole = example if example.startswith("game ") else GAME + example
    (tmp_path / "example.rules").write_text(whole, "utf-8")
    result = CliRunner().invoke(main, ["test", str(tmp_path), "--games", "5"])
    assert result.exit_code == 0, result.output


def test_every_built_in_phrase_is_in_the_manual():
    pages = "".join(
        (DOCS / f"{p}.md").read_text("utf-8") for p in ("builtins", "language", "scenarios")
    )
    quoted = re.findall(r"`([^`\n]+)`", pages) + pages.split("\n")
    for phrase in PHRASES:
        words = ".*".join(rf"\b{part}\b" for part in phrase.pattern if isinstance(part, str))
        assert any(re.search(words, text) for text in quoted), phrase.name
