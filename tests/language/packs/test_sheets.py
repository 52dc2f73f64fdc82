import pytest
from syntax_trees import meaning, shape, under, words

from rulesdsl.language.packs.gather import gather_texts
from rulesdsl.language.packs.loader import parse_packs

GAME = """\
kind piece:
  motto: text = ""
  max_rank: number = 1
kind card is a piece:
  cost: bag of color
  rare: flag
  home: place
place "Old Mill"
"""
RULES = """\
card Wolf:
  cost: 2 red, 1 green
  motto: "Run, \\"now\\""
  max_rank: 2
  rare: yes
  if rare:
    say "Howl {this}"
card "Café Goat":
  home: "Old Mill"
card Boar
"""
CSV = '''\
name,cost,motto,max_rank,rare,home,effect
Wolf,"2 red, 1 green","Run, ""now""",2,yes,,"if rare:
  say ""Howl {this}"""
Café Goat,,,,,Old Mill,
Boar
'''
YAML = """\
- name: Wolf
  cost: [2 red, 1 green]
  motto: Run, "now"
  max_rank: 2
  rare: true
  effect: |
    if rare:
      say "Howl {this}"
- name: Café Goat
  home: Old Mill
- name: Boar
"""


def load(text, file="s.csv", entry="card"):
    pack, problems = load_pack(text, file, entry)
    return pack.lines[3:], problems


def load_pack(text, file="s.csv", entry="card"):
    files = {"pack.yaml": f"name: p\nsheets:\n  {file}: {entry}", "a.rules": GAME, file: text}
    (pack,), problems = parse_packs(gather_texts([("p", files)]))
    return pack, problems


@pytest.mark.parametrize(
    ("text", "file"),
    [
        (CSV, "s.csv"),
        (YAML, "s.yaml"),
        ("\ufeff" + CSV.replace("\n", "\r\n"), "s.csv"),
        (CSV.replace(", ", "@").replace(",", ";").replace("@", ", "), "s.csv"),
        (CSV.replace(", ", "@").replace(",", "\t").replace("@", ", "), "s.tsv"),
        ("My cards, v2\n,,\n" + CSV.replace("Boar", ",,,\n\nBoar,,,,,,,,"), "s.csv"),
        (CSV.replace("name,cost,motto,max_rank", " Name , COST,Motto,Max Rank"), "s.csv"),
        (CSV.replace(",2,yes", ",2.0,TRUE").replace("Old Mill", "Old\u00a0Mill "), "s.csv"),
        (CSV.replace("effect", "effect,# notes").replace("Mill,", "Mill,,redo (art"), "s.csv"),
        (CSV.replace(",yes", ",1"), "s.csv"),
        (f"```csv\n{CSV}```\n", "s.csv"),
    ],
    ids=range(11),
)
def test_a_sheet_gives_the_lines_of_a_rule_file(text, file):
    lines, problems = load(text, file)
    assert (shape(lines), problems) == (meaning(RULES), [])


@pytest.mark.parametrize(("text", "file"), [(CSV, "s.csv"), (YAML, "s.yaml")])
def test_words_point_into_the_sheet(text, file):
    found = [w for w in words(load(text, file)[0]) if w.text not in ("card", "yes")]
    assert {"green", "this", "max_rank"} <= {word.text for word in found}
    assert [under(word.span, text) for word in found] == [word.text for word in found]


@pytest.mark.parametrize(
    ("cell", "value"), [("\u22122", "-2"), ("+2", "2"), ("(3 - 1)", "(3 - 1)")]
)
def test_numbers(cell, value):
    lines, problems = load(f"name,max_rank\nA,{cell}")
    assert (shape(lines), problems) == (meaning(f"card A:\n  max_rank: {value}"), [])


def test_things_inside_another():
    sheet = 'name,title,doc,copy for each color\nA,The A,First.,"red, green"'
    lines, problems = load(sheet, entry="{kind: card, inside: boss Big Bad}")
    rules = (
        'extend boss "Big Bad":\n ## First.\n card A "The A":\n  copy for each color: red, green'
    )
    assert (shape(lines), problems) == (meaning(rules), [])


@pytest.mark.parametrize(
    ("text", "cell", "message"),
    [
        ("label,cost\nA,1", "A1", "no column called `name`"),
        ("name,cost\nA,2 red, 1 green", "C2", "under no heading"),
        ("name,cost\n,2 red", "B2", "no name"),
        ("name,cost,Cost\nA,1,2\nB,1,2", "C1", "given twice"),
        ("name,cost ($)\nA,1\nB,2", "B1", "is left out"),
        ('name,max_rank\nA,"1,200"', "B2", "more than one number"),
        ("name,max_rank\nA,(3)", "B2", "more than one number"),
        ("name,max_rank\nA,1/2", "B2", "a date, a range or a fraction"),
        ("name,max_rank\nA,2024-01-05", "B2", "a date, a range or a fraction"),
        ("name,copies\nA,3-1", "B2", "a date, a range or a fraction"),
        ("name,cost\n", "A1", "has no rows"),
        ("name,motto\nA,#DIV/0!", "B2", "spreadsheet's error"),
        ("name,max_rank\nA,#2", "B2", "only a comment"),
        ("name,max_rank\nA,2\nTotal,2", "A3", "makes a card called `Total`"),
        ("name,max_rank\nA,1.5", "B2", "not a whole number"),
        ('name,effect\nA,"a\nb"\nB,"say ""x""\nif a = b: stop"', "B3", "To compare"),
        ('name,cost\nA,"2 red\nB,1 red', None, "not closed"),
    ],
)
def test_mistakes_point_at_their_cell(text, cell, message):
    pack, (problem,) = load_pack(text)
    assert message in str(problem)
    assert [grid.cell_at(problem.span) for grid in pack.grids.get("s.csv", [])] == [cell] * bool(
        cell
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name: A", "a list of things"),
        ("", "has no rows"),
        ("```yaml\n- name: A\n```", "backtick"),
        ("- name: Deal #2", "starts a comment"),
        ("- name: A\n  effect:\n    if x: stop", "single value"),
        ("- name: A\n  cost: [a = 1, b]", "only values"),
    ],
)
def test_yaml_mistakes(text, message):
    (problem,) = load(text, "s.yaml")[1]
    assert message in problem.message
