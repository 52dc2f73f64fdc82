"""What the editor does to be quick must not change what it finds."""

import random

import pytest

from rulesdsl.apps.lsp.project import Project, parse_in_parts
from rulesdsl.host.packs.find import bundled_packs
from rulesdsl.language.syntax.parser import parse

VILLAIN = (bundled_packs()["amazons"] / "ares.rules").resolve()


@pytest.mark.parametrize("seed", range(5))
def test_parsing_in_parts_is_parsing(seed):
    chance, lines = random.Random(seed), VILLAIN.read_text("utf-8").split("\n")
    for index in chance.sample(range(len(lines)), 10 * seed):
        line = lines[index]
        lines[index] = chance.choice([line[: len(line) // 2], line.lstrip(), f" {line}", ""])
    assert parse_in_parts("\n".join(lines), "f") == parse("\n".join(lines), "f")


def test_the_focused_check_finds_the_files_own_errors():
    project = Project()
    text = VILLAIN.read_text("utf-8").replace("3 books", "3 bok", 1).replace("at lair", "at 7", 2)
    project.change(VILLAIN, text)
    focused = project.focused(VILLAIN).analysis.diagnostics
    assert len(focused) >= 3 and focused == project.whole(VILLAIN).analysis.diagnostics
