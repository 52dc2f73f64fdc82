import json
import pickle
import re
from dataclasses import replace
from urllib.parse import unquote

import pytest

from rulesdsl.diagnostics.formats import FORMATS, render
from rulesdsl.diagnostics.record import Diagnostic, Note, RulesError, Span
from rulesdsl.diagnostics.text import printable

FILE = "./my pack/a,b.rules"
SOURCES = {FILE: "card 英雄:\n\tcost: 3 bok\n"}
ERROR = Diagnostic(
    "unknown-word",
    "What is `bok`?",
    Span(FILE, 2, 10, 13),
    "Did you mean `book`?",
    notes=(Note(Span(FILE, 1, 6, 8), "In this card."),),
    fix="book",
)
WARNING = Diagnostic("unused", "100% {x} [a](b)", Span(FILE, 1, 1, 5), severity="warning")


def test_text():
    assert render([ERROR], "text", SOURCES) == (
        "my pack/a,b.rules:2:10: error: What is `bok`? [unknown-word]\n"
        "    2 |  cost: 3 bok\n"
        "      |          ^^^\n"
        "  my pack/a,b.rules:1:6: note: In this card.\n"
        "    1 | card 英雄:\n"
        "      |      ^^^^\n"
        "  help: Did you mean `book`?\n"
    )


def test_color_adds_only_color():
    painted = render([ERROR], "text", SOURCES, color=True)
    assert painted != re.sub("\x1b\\[[0-9;]*m", "", painted) == render([ERROR], "text", SOURCES)


def test_a_long_line_is_cut_round_the_marker():
    problem = Diagnostic("x", "m", Span("f", 1, 5001, 5002))
    _, line, marker = render([problem], "text", {"f": "a" * 5000 + "$" + "a" * 5000}).splitlines()
    assert len(line) < 200
    assert line.index("$") == marker.index("^")


@pytest.mark.parametrize("format_", FORMATS)
def test_a_pack_cannot_drive_the_terminal_or_the_runner(format_):
    evil = "\x1b[2J\r\n::add-mask::x\x9b\u202e\udc80"
    span = Span(evil, 1, 1, 2)
    problem = Diagnostic("x", evil, span, evil, notes=(Note(span, evil),))
    output = render([problem], format_, {evil: evil})
    assert printable(output, lines=True) == output
    assert not any(line.lstrip().startswith("::add-mask") for line in output.splitlines())


def test_json():
    first, second = json.loads(render([ERROR, WARNING], "json"))["diagnostics"]
    contract = ["severity", "code", "message", "file", "line", "column", "help"]
    assert [first[key] for key in contract] == [
        "error",
        "unknown-word",
        "What is `bok`?",
        "my pack/a,b.rules",
        2,
        10,
        "Did you mean `book`?",
    ]
    assert (second["severity"], second["help"]) == ("warning", None)


def test_github_as_the_runner_reads_it():
    commands = [
        re.fullmatch(r"::(\w+) ([^:]*)::(.*)", line).groups()
        for line in render([ERROR, WARNING], "github").splitlines()
    ]
    properties = dict(unquote(pair).split("=") for pair in commands[0][1].split(","))
    assert properties == {
        "file": "my pack/a,b.rules",
        "line": "2",
        "endLine": "2",
        "col": "10",
        "endColumn": "13",
        "title": "unknown-word",
    }
    assert unquote(commands[0][2]).split("\n")[:2] == [f"{ERROR.span}: {ERROR.message}", ERROR.help]
    assert commands[1][::2] == ("warning", f"{WARNING.span}: " + "100%25 {x} [a](b)")


def test_sarif():
    log = json.loads(render([WARNING, ERROR], "sarif"))
    (run,) = log["runs"]
    warning, error = run["results"]
    assert (log["version"], run["columnKind"]) == ("2.1.0", "unicodeCodePoints")
    assert run["tool"]["driver"]["rules"][warning["ruleIndex"]]["id"] == warning["ruleId"]
    assert (warning["level"], warning["message"]["text"]) == ("warning", r"100% {{x}} \[a\](b)")
    region = {"startLine": 2, "startColumn": 10, "endColumn": 13}
    assert error["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20pack/a%2Cb.rules"},
        "region": region,
    }
    assert error["fixes"][0]["artifactChanges"][0]["replacements"] == [
        {"deletedRegion": region, "insertedContent": {"text": "book"}}
    ]
    rule = run["tool"]["driver"]["rules"][error["ruleIndex"]]
    assert rule["shortDescription"] == {"text": "Unknown word."}
    assert rule["fullDescription"]["text"].startswith("A word or a title names nothing")
    assert "rulesdsl check" in rule["help"]["text"]
    assert json.loads(render([], "sarif"))["runs"][0]["results"] == []


def test_gitlab_fingerprints_are_distinct_and_survive_a_move():
    moved = replace(WARNING, span=WARNING.span._replace(line=9))
    first, second = json.loads(render([WARNING, moved], "gitlab"))
    assert first.pop("fingerprint") == json.loads(render([moved], "gitlab"))[0]["fingerprint"]
    assert second["fingerprint"] != json.loads(render([moved], "gitlab"))[0]["fingerprint"]
    assert first == {
        "description": WARNING.message,
        "check_name": "unused",
        "severity": "minor",
        "location": {"path": "my pack/a,b.rules", "lines": {"begin": 1}},
    }


def test_errors_cross_between_processes():
    again = pickle.loads(pickle.dumps(RulesError([ERROR], SOURCES)))
    assert (again.diagnostics, again.sources) == ([ERROR], SOURCES)
