"""What a table, a map or a sheet leaves out."""

import pytest
from small_packs import analysed, playing

from rulesdsl.language.check.load import analyse_sources

MAP = playing(
    """\
kind place
place Gate, Rock "Gull Rock", "Salt Flats"
kind road:
  ends: link of place
road Lane: ends: Gate, Rock
road Path: ends: Gate, "Salt Flats"
kind card:
  place: place = Gate
""",
    'say "{places} {Lane} {cards.place}"',
    "do card for each card",
)
ROADS = 'name,ends\nLane,"Gate, Gull Rock"\nPath,"Gate, Salt Flats"\n'


def with_sheet(kind, text):
    entry = f"{kind}s.csv: {{kind: {kind}, replace: yes}}"
    box = {"pack.yaml": f"name: box\nlanguage: 2\nrequires: game\nsheets:\n  {entry}\n"}
    game = {"pack.yaml": "name: game\nlanguage: 2\n", "game.rules": MAP + "card Rest: stop\n"}
    return analyse_sources([("game", game), ("box", box | {f"{kind}s.csv": text})]).diagnostics


@pytest.mark.parametrize(
    ("table", "missing"),
    [
        ("level / players|1 to 2|3 to 5;easy|1|2;hard|3|4", None),
        ("level / players|1 to 2|3 to 4;easy|1|2;hard|3|4", "5 players"),
        ("players / level|easy|hard;2 to 3|1|2;5|3|4", "1 or 4 players"),
        ("players|2, 3|4 to 9;|1|2", "1 player"),
        ("players|1|2 to count(players);|1|2", None),
        ("levels|1;|1", None),
        ("level / players|1 to 5;easy|1", "the level `hard`"),
    ],
)
def test_a_table_covers_what_picks_from_it(table, missing):
    rows = "".join(f"  | {row.replace('|', ' | ')} |\n" for row in table.split(";"))
    text = f"kind level\nlevel easy, hard\nsetting level: level\nquery health:\n{rows}"
    game = playing(text, 'say "{health} {level}"').replace("players: 1", "players: 1 to 5")
    expected = [f"This table has nothing for {missing}."] if missing else []
    assert [problem.message for problem in analysed(game).diagnostics] == expected


def test_a_place_that_no_link_reaches():
    assert with_sheet("road", ROADS) == []
    [problem] = with_sheet("place", "name\nGate\nRock\nSalt Flats\nFar Cape\n")
    assert problem.code == "unlinked"
    assert problem.message == "Cell A5: No road leads to the place `Far Cape`."


def test_a_row_that_is_needed_and_not_there():
    [problem] = with_sheet("road", ROADS.replace("Lane", "Street"))
    assert problem.help.startswith("`roads.csv` has no row named `Lane`.")
    assert "roads.csv" in problem.notes[0].message


@pytest.mark.parametrize("typed", ["Gul Rock", "Gull Rok"])
@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("road", 'name,ends\nLane,"Gate, {}"\n'),
        ("road", 'name,ends\nLane,"Salt Flats, {}"\n'),
        ("card", "name,place\nRaid,{}\n"),
        ("card", "name,effect\nRaid,stop if place == {}\n"),
    ],
)
def test_a_slip_in_a_title_of_several_words(kind, text, typed):
    [problem] = with_sheet(kind, text.format(typed))
    assert problem.message == f'Cell B2: Nothing has the title "{typed}".'
    assert problem.help == 'Did you mean `"Gull Rock"`?'
