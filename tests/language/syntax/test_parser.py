import random

import pytest
from syntax_trees import meaning, shape, under, words

from rulesdsl.language.syntax import limits, table
from rulesdsl.language.syntax import nodes as n
from rulesdsl.language.syntax.parser import parse

SAMPLE = """\
## A kind.
kind card:
  cost: number from 0 to 4 = 1  # why
verb (you: player) buys (card):
  let due = (card.cost * 2 +
      you.tax[red])
  if due > 3 and any card in hand where card.cost == -1:
    say "{you} pays \\"{due}\\" # {hand joined by ", "}"
  else if not due: stop
  you may secretly choose 2 cards from hand asking "Which?" if able
  you.coins -= (x.cost for each x in hand if x != card), 1
table of card:
  | name | cost |
  | Wolf |      |
"""


def only(text):
    (line,), problems = parse(text, "f")
    assert problems == []
    return line


def bracketed(node):
    match node:
        case n.Binary():
            return f"({bracketed(node.left)} {node.op} {bracketed(node.right)})"
        case n.Unary():
            return f"({node.op} {bracketed(node.operand)})"
        case n.Items():
            return f"[{'; '.join(map(bracketed, node.items))}]"
    text = " ".join(atom.text for atom in node.atoms)
    return f"<{text} | {bracketed(node.where)}>" if node.where else text


def test_the_grammar_has_no_conflicts():
    assert table.build_parser(strict=True).parse("a b", start="line").data == "line"


def test_the_parser_is_the_same_from_a_fresh_a_filled_and_a_damaged_cache(monkeypatch, tmp_path):
    file = tmp_path / "parser"
    monkeypatch.setattr(table, "cache_file", lambda: str(file))
    fresh, cached = table.load_parser(None), table.load_parser(None)
    file.write_bytes(file.read_bytes()[:200])
    mended = table.load_parser(None)
    loaded = [parser.source_path == "<deserialized>" for parser in (fresh, cached, mended)]
    assert loaded == [False, True, False]
    assert len({parser.parse("a + b: c", start="line") for parser in (fresh, cached, mended)}) == 1


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("a or b and not c == d", "(a or (b and (not (c == d))))"),
        ("a - b - c * -d e", "((a - b) - (c * (- d e)))"),
        ("a and any b where c or d", "(a and <any b | (c or d)>)"),
        ("not b where c, d", "[(not <b | c>); d]"),
        ("iffy order android notch maybe letter", "iffy order android notch maybe letter"),
        ("the answer for a while", "the answer for a while"),
        ("Hera's Ærø किताब 英雄", "Hera's Ærø किताब 英雄"),
    ],
)
def test_binding(text, tree):
    assert bracketed(only(text).clause.value) == tree


def test_each_word_knows_its_place():
    found = words(parse(SAMPLE, "f")[0])
    assert {"tax", "joined", "Wolf"} <= {word.text for word in found}
    assert [under(word.span, SAMPLE) for word in found] == [word.text for word in found]


def test_clauses():
    kind, verb, rows = parse(SAMPLE, "f")[0]
    let, if_, else_, choice, assign = verb.children
    assert (kind.doc, kind.children[0].children[0].source) == ("A kind.", "number from 0 to 4 = 1")
    assert let.source == "let due = (card.cost * 2 + you.tax[red])"
    text = if_.children[0].clause.value.atoms[1]
    assert [part for part in text.parts if isinstance(part, str)] == [' pays "', '" # ']
    assert (else_.clause.condition.op, else_.tails) == ("not", [])
    assert (choice.clause.optional, choice.clause.secret) == (True, True)
    assert (choice.clause.prompt.plain, choice.tails[0].keyword) == ("Which?", "if")
    each = assign.clause.value.items[0].atoms[0].inner
    assert [tail.keyword for tail in each.tails] == ["for each", "if"]
    assert rows.children[1].clause.cells[1] is None


def test_a_menu_and_an_offer():
    menu = only('you choose asking "What?": pass').clause
    assert (menu.what, menu.prompt.plain) == (None, "What?")
    assert only('choose "Roll"').clause.what.atoms[0].plain == "Roll"
    assert only("you secretly chooses x").clause.optional is False
    assert only('you may "Roll": go').clause.label.plain == "Roll"


def test_what_follows_a_colon_is_a_block():
    assert meaning("a: b:\n  c\n  d") == meaning("a:\n b:\n  c\n  d")


def test_a_blank_line_parts_a_doc_comment_from_a_declaration():
    assert [only(text).doc for text in ("## a\n## b\nx", "## a\n\nx")] == ["a\nb", ""]


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("  ", "\t"),
        lambda text: text.replace("  ", "    "),
        lambda text: text.replace("\n", " \t\n").rstrip(),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace('"Which?"', "“Which?”"),
        lambda text: text.replace('"Which?"', '"Which?”'),
    ],
)
def test_as_people_save_it(resave):
    assert meaning(resave(SAMPLE)) == meaning(SAMPLE)


def test_typographic_signs():
    assert meaning("card Hera’s Circe\u0301") == meaning("card Hera's Circé")
    assert only('"a “b” c"').clause.value.atoms[0].plain == "a “b” c"


MISTAKES = [
    # the source, what is marked, a part of the message or help, the fix
    ("card Wolf\n  cost: 1", "f", "needs a colon", "f:"),
    ("on x:\n  if a > b\n    stop", "b", "needs a colon", "b:"),
    ("on x:\n  if a > b\n  stop", "b", "needs a colon", None),
    ("on x:", ":", "Nothing follows", None),
    ('say "hello', '"hello', "no closing quote", '"hello"'),
    ('card "Wolf:\n  cost: 1', '"Wolf:', "no closing quote", '"Wolf":'),
    ('say "a {b c"', "{", "never closed", None),
    ('say "a {} c"', "{}", "nothing in this", None),
    ('say "a {b +} c"', "+", "missing after `+`", None),
    ('say "a\\nb"', "\\n", "means nothing", None),
    ("if count(a > b:\n  stop", "(", "never closed", None),
    ("x = (a + b\ny = 2", "(", "never closed", None),
    ("x = a + b)", ")", "closes nothing", None),
    ("x = a[b)", ")", "cannot close", "]"),
    ("if a = b: stop", "=", "To compare", "=="),
    ("stop if a = b", "=", "To compare", "=="),
    ("if a === b: stop", "===", "not a comparison", "=="),
    ("if a <> b: stop", "<>", "not a comparison", "!="),
    ("if a => b: stop", "=>", "not a comparison", ">="),
    ("if a =< b: stop", "=<", "not a comparison", "<="),
    ("if a && b: stop", "&&", "Write `and`", "and"),
    ("if a || b: stop", "||", "Write `or`", "or"),
    ("if !a: stop", "!", "Write `not`", "not "),
    ("if a is not b: stop", "is not", "a != b", None),
    ("if a not in b: stop", "not", "before the whole condition", None),
    ("if 1 < a < 5: stop", "<", "cannot be chained", None),
    ("if a then stop", "then", "colon in place of", None),
    ("if a then: stop", "then", "colon", None),
    ("x = if a", "if", "`then` and `else`", None),
    ("else stop", "else", "needs a colon", None),
    ("x++", "++", "+= 1", " += 1"),
    ("x *= 2", "*=", "x = x * 2", None),
    ("x = 1.5", "1.5", "not a whole number", None),
    ("x = 50%", "50%", "not a whole number", None),
    ("x = 1000000001", "1000000001", "too big", None),
    ("x = [a, b]", "[", "no square brackets", None),
    ("x = 1;", ";", "does not end with", ""),
    ("draw a card.", ".", "full stop", ""),
    ("draw()", "()", "nothing in these", ""),
    ("// note", "//", "starts with `#`", "#"),
    ("say 'hello there'", "'hello there'", "double quotes", '"hello there"'),
    ("card Wonder-Woman", "Wonder-Woman", "hyphen", "Wonder_Woman"),
    ("x = a,", ",", "missing after `,`", None),
    ("x = a + * b", "*", "cannot come after `+`", None),
    ("x = a $ b", "$", "outside text", None),
    ("x = a\u200b", "\u200b", "zero width space", None),
    ("let where = 1", "where", "word of the language", None),
    ("let my total = 1", "total", "one word", None),
    ("let x += 1", "+=", "leave out `let`", None),
    ("answer: text", "answer", "word of the language", None),
    ("var may: flag", "may", "word of the language", None),
    ("you may draw", "may", "label in quotes", None),
    ("verb take (big pile: zone): stop", ":", "one-word name", None),
    ("lett x = 1", "lett", "`let`", "let"),
    ("iff a > b: stop", "iff", "`if`", "if"),
    ("elif a: stop", "elif", "`else if`", "else if"),
    ("for eahc x in y: stop", "for eahc", "`for each`", "for each"),
    ("for x in y: stop", "for", "`for each`", "for each"),
    ("t:\n  | a | b", "b", "does not end with `|`", None),
    ("a:\n    b\n  c\n    d", "  ", "line up", "    "),
    ("a:\n    b\n\tc", "\t", "only spaces", "    "),
    ("a:\n  x = 1\n    y = 2", "    ", "opens no block", "  "),
    ("  a\nb", "  ", "line up", ""),
]


@pytest.mark.parametrize(("text", "marked", "words_", "fix"), MISTAKES)
def test_mistakes_are_named(text, marked, words_, fix):
    (problem,) = parse(text, "f")[1]
    assert words_ in str(problem)
    assert (under(problem.span, text), problem.fix) == (marked, fix)


def test_a_bad_line_hides_nothing_else():
    (card, other), problems = parse('card Wolf "Big one" $:\n  a = = 1\n  b: 2\nx = (1', "f")
    assert [problem.line for problem in problems] == [1, 2, 4]
    assert card.clause.words == ["card", "Wolf", "Big one"]
    assert shape(card.children[1:]) == meaning("b: 2")
    assert isinstance(other.clause, n.Broken)


@pytest.mark.parametrize(
    "text",
    [
        "(" * 10_000 + "a" + ")" * 10_000,
        "(" * 2_000 + "a" + ")" * 2_000,
        "a" + " + a" * 2_000,
        "not " * 2_000 + "a",
        "a" + ".b" * 2_000,
        "a " * (limits.MAX_ATOMS + 1),
        "a" + " if b" * (limits.MAX_TAILS + 1),
        "a:" * 3_000 + "b",
        "".join(" " * depth + "a:\n" for depth in range(1_200)),
    ],
    ids=range(9),
)
def test_limits(text):
    assert [problem.code for problem in parse(text, "f")[1]] == ["too-complex"]


def test_a_flood_of_errors_is_cut_short():
    problems = parse("$\n" * 5_000, "f")[1]
    assert (len(problems), problems[-1].code) == (limits.MAX_ERRORS + 1, "too-many-errors")


def test_damaged_source_gets_diagnostics_inside_the_file():
    generator, failed = random.Random(1), 0
    pieces = [*"\"\\{}()[]|:,.=-#\n\t' é", " if ", " else ", "let ", " for each ", " may "]
    for _ in range(600):
        text = SAMPLE
        for _ in range(3):
            at = generator.randrange(len(text))
            text = text[:at] + generator.choice(pieces) + text[at + generator.randrange(6) :]
        for problem in parse(text, "f")[1]:
            failed += 1
            assert 1 <= problem.column <= len(text.split("\n")[problem.line - 1])
    assert failed > 600
