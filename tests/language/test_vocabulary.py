"""A word cannot be half added: each table is held to all that depends on it."""

import re
from pathlib import Path

import generate
import pytest

from rulesdsl.compiler.lower import changes, lists, values
from rulesdsl.language.model.builtins import BUILT_INS
from rulesdsl.language.model.switches import SWITCHES
from rulesdsl.language.syntax import keywords, table

DOCS = Path(__file__).parents[2] / "docs"


def test_each_operation_has_its_english_and_its_code():
    operations = {name: record for name, record in BUILT_INS.items() if record.english}
    assert {name for name, record in operations.items() if record.is_verb} == set(changes.VERBS)
    assert set(operations) == {*changes.VERBS, *values.operations(), *lists.SOURCES, "list"}


@pytest.mark.parametrize("name", [name for name, record in BUILT_INS.items() if record.headings])
def test_the_manual_has_the_line_of_each_built_in(name):
    record = BUILT_INS[name]
    assert f"| `{record.usage}` | {record.doc} |" in (DOCS / "builtins.md").read_text("utf-8")
    for heading in record.headings:
        words = ".*".join(rf"\b{word}\b" for word in heading.split() if word[0] != "(")
        assert re.search(words, f"{record.usage} {record.doc}")


def test_the_manual_has_each_keyword():
    pages = "".join(page.read_text("utf-8") for page in DOCS.glob("*.md"))
    code = "\n".join(re.findall(r"```rules.*?```|`[^`\n]+`", pages, re.S))
    assert [keyword.text for keyword in keywords.KEYWORDS if keyword.text not in code] == []


def test_the_words_of_the_grammar_are_those_that_are_reserved():
    patterns = {terminal.pattern.value for terminal in table.load_parser(None).terminals}
    words = {pattern for pattern in patterns if pattern.isalpha()}
    assert words | {"for each"} == keywords.RESERVED | keywords.LINE_STARTERS


def test_the_editors_colour_every_keyword():
    assert generate.TEXTMATE.read_text("utf-8") == generate.textmate(), "Run tools/generate.py."


def test_the_page_on_versions_has_each_switch():
    rows = re.findall(r"^\| `(\w+)` \|", (DOCS / "versions.md").read_text("utf-8"), re.M)
    assert rows == list(SWITCHES)
