"""Runs the commands that the manuals show."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from rulesdsl.apps.cli.main import main

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["playing.md", "authoring.md"])
def test_the_commands_of_a_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commands = re.findall(r"^rulesdsl (.*)", (DOCS / page).read_text("utf-8"), re.MULTILINE)
    assert commands
    for command in commands:
        result = CliRunner().invoke(main, shlex.split(command), input="1\n")
        assert result.exit_code == 0, (command, result.output)
