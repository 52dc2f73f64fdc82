"""Follows each tutorial as a reader would: makes its edits, runs its commands, compares the output.

The sentence before a file's text says what to do with it. In a `console` block, `$` starts a
command, `Player 1> ` precedes what the reader types, and `...` stands for output that is left out.
"""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from rulesdsl.apps.cli.main import main

PAGES = sorted((Path(__file__).parents[2] / "docs" / "tutorials").glob("*.md"))
BLOCK = re.compile(r"(.*?)^```(\w*)\n(.*?)^```\n", re.S | re.M)
FAILURE = re.compile(r"^(FAILED|::error|\S+: error:)", re.M)


def fits(shown, printed):
    pattern = ""
    for line in shown.splitlines():
        if line == "...":
            pattern += r"(?:.*\n)*?"
        else:
            pattern += ".*".join(re.escape(part) for part in line.split("...")) + r" *\n"
    return re.fullmatch(pattern, printed) is not None


def run(command, shown, monkeypatch):
    program, *arguments = shlex.split(command)
    if program == "cd":
        monkeypatch.chdir(*arguments)
        return
    assert program == "rulesdsl"
    typed = "".join(re.findall(r"^Player \d> (.*\n)", shown, re.M))
    result = CliRunner().invoke(main, arguments, input=typed)
    printed = result.output.replace("\\", "/")
    assert fits(shown, printed), f"$ {command}\n{printed}"
    assert result.exit_code == (1 if FAILURE.search(shown) else 0), f"$ {command}\n{printed}"


def edit(sentence, text, previous):
    """Does what `sentence` says. `previous` is the sentence and the text of the block before."""
    if found := re.search(r"(?:Replace everything in|Save this as) `(\S+)`", sentence):
        assert Path(found[1]).exists() == found[0].startswith("Replace")
        Path(found[1]).write_text(text, "utf-8")
    elif found := re.search(r"Add this to the end of `(\S+)`", sentence):
        path = Path(found[1])
        path.write_text(path.read_text("utf-8") + "\n" + text, "utf-8")
    elif sentence == "to this:":
        lead_in, old = previous
        path = Path(re.search(r"In `(\S+)`, change this:$", lead_in)[1])
        assert path.read_text("utf-8").count(old) == 1
        path.write_text(path.read_text("utf-8").replace(old, text), "utf-8")
    else:
        assert sentence.endswith("change this:"), f"What should the reader do? {sentence}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_tutorial(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = BLOCK.findall(page.read_text("utf-8"))
    assert {language for _, language, _ in blocks} in ({"console", "rules"}, {"console", "csv"})
    previous = None
    for prose, language, text in blocks:
        sentence = " ".join(prose.strip().split("\n\n")[-1].split())
        if language != "console":
            edit(sentence, text, previous)
        else:
            assert text.startswith("$ ")
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
                run(command, shown, monkeypatch)
        previous = sentence, text


def test_all_are_found():
    assert [page.stem for page in PAGES] == ["box", "ci", "game", "hero", "villain"]


@pytest.mark.parametrize("printed", ["b 1\n", "a\nb 1\nc\n", "a\nb\n", "x\na\nb 1\n"])
def test_other_output_does_not_fit(printed):
    assert fits("a\n...\nb ...\n", "a\nx\ny\nb 1\n")
    assert not fits("a\n...\nb ...\n", printed)
