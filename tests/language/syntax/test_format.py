import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from syntax_trees import meaning

from rulesdsl.diagnostics.record import RulesError
from rulesdsl.host.packs.find import rule_files_under
from rulesdsl.language.syntax.format import format_source
from rulesdsl.language.syntax.parser import parse
from rulesdsl.resources import bundled

TIDY = """\
# A heading.


## Its doc.
kind card:
  cost: number from -5 to 4 = -1  # one
  var x: number                   # two
  # closes the block

verb pay (n + 1) for count(hand):
  x[red] -= a - b * (-c),
    "a  ,b #{x+1}"
table of card:
  | name | cost |
  | 英雄 |      |
  | "|"  | 1    |
"""

MESSY = """\

# A heading.



## Its doc.
kind   card :
\tcost:number from -5 to 4=-1 # one
\tvar x : number # two
\t# closes the block

verb pay ( n+1 ) for count( hand ):
    x [ red ]-=a  -  b*( - c ) ,
     "a  ,b #{x+1}"
table of card:
 |name|cost|
 |英雄||
 | “|”|1|"""


def test_layout():
    assert format_source(MESSY) == format_source(TIDY) == TIDY


def test_source_with_errors_is_refused():
    with pytest.raises(RulesError, match="never closed"):
        format_source("a = (1")


def test_bundled_packs_keep_their_meaning():
    files = rule_files_under(bundled("content"))[::3]
    assert files
    for file in files:
        text = file.read_text(encoding="utf-8")
        assert meaning(format_source(text)) == meaning(text), file


BLANK = st.sampled_from(["", " ", "  ", "\t"])


def joined(*parts):
    pieces = [st.just(part) if isinstance(part, str) else part for part in parts]
    return st.tuples(*(st.tuples(piece, BLANK).map("".join) for piece in pieces)).map("".join)


VALUE = st.recursive(
    st.sampled_from(["a", "é's", "12", "b.c", '"x  | #"', '"{a+1}"', "f g", "1 to"]),
    lambda inner: (
        joined(inner, st.sampled_from(["+", "-", "*", " - ", " and ", ",", " where "]), inner)
        | joined("(", inner, st.sampled_from([")", " if a)", "\n\t\t\t\t)"]))
        | joined("(", inner, ",\n\t\t\t\t", inner, ")")
        | joined("a[", inner, "]")
        | joined("count", "(", "-", inner, ")")
    ),
    max_leaves=4,
)
STATEMENT = VALUE | joined("a", st.sampled_from(["=", "-="]), VALUE) | joined("|", VALUE, "|", "|")
COMMENT = st.sampled_from(["", "", " # @1", "\n## @2", "\n\n\n", "\n   # @3", "\n## @4\n"])


@st.composite
def blocks(draw, indent="", depth=0):
    lines = []
    for _ in range(draw(st.integers(1, 3))):
        if depth < 2 and draw(st.booleans()):
            lines.append(indent + draw(joined("if ", "a", "<", "b", ":")) + draw(COMMENT))
            lines.append(draw(blocks(indent + " " * draw(st.integers(1, 4)), depth + 1)))
        else:
            lines.append(indent + draw(STATEMENT) + draw(COMMENT))
    return "\n".join(lines)


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(blocks())
def test_formatting_keeps_meaning_and_comments_and_settles(text):
    assume(not parse(text, "f")[1])
    tidy = format_source(text)
    assert meaning(tidy) == meaning(text)
    assert re.findall("#+ @.", tidy) == re.findall("#+ @.", text)
    assert format_source(tidy) == tidy
