"""The examples in the pages on the language are checked, and their scenarios run."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from rulesdsl.apps.cli.main import main

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLES = [
    pytest.param(example, id=f"{page}-{number}")
    for page in ("language", "maps", "scenarios", "wording")
    for number, example in enumerate(
        re.findall(r"```rules\n(.*?)```", (DOCS / f"{page}.md").read_text("utf-8"), re.S)
    )
]
GAME = 'game "Example":\n  players: 2\non play: everyone wins because "done"\n'


@pytest.mark.parametrize("example", EXAMPLES)
def test_example(example, tmp_path):
    (tmp_path / "pack.yaml").write_text("name: example\nversion: 1.0.0\nlanguage: 2\n")
    whole = example if example.startswith("game ") else GAME + example
    (tmp_path / "example.rules").write_text(whole, "utf-8")
    result = CliRunner().invoke(main, ["test", str(tmp_path), "--games", "5"])
    assert result.exit_code == 0, result.output
