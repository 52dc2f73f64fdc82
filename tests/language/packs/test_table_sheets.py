"""A sheet that is one table."""

import pytest
from small_packs import playing

from rulesdsl.language.check.load import analyse_sources
from rulesdsl.runtime.building import game_of

GAME = playing(
    "kind level\nlevel easy, hard\nsetting level: level = hard\n"
    "kind boss:\n  health: number\nboss Ogre:\n  health: 1\n",
    'say "{Ogre.health}"',
)


def with_sheet(text, entry="{table: health, inside: boss Ogre}"):
    manifest = f"name: box\nrequires: game\nsheets:\n  h.csv: {entry}\n"
    game = {"pack.yaml": "name: game\n", "game.rules": GAME}
    return analyse_sources([("game", game), ("box", {"pack.yaml": manifest, "h.csv": text})])


@pytest.mark.parametrize(
    "text",
    [
        "level / players,1,2 to 5\neasy,3,4\nhard,7,8\n",
        "level / players;1;2 to 5\neasy;3;4\nhard;7,0;8\n",
        "The Ogre,,,\n\n,level / players,1,2 to 5,\n,easy,3,4,\n,,,,\n,hard, 7.0 ,8,\n",
        "Level / Players\t1\t2 to 5\nEasy\t3\t4\n# from the mat\t\t\nHARD\t7\t8\n",
    ],
)
def test_a_table_as_people_save_it(text):
    assert game_of(with_sheet(text)).new(seed=1).log(0)[0].text == "7"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("level / players,1,2\neasy,3,\nhard,7,8\n", "Cell A2: This row has an empty cell."),
        ("level / players,1,2\neasy,3,4\nhard,7,8-9\n", "Cell C3: `8-9` may be a date"),
        ("level / players,1,2\neasy,3,4\nhard,7,#REF!\n", "Cell C3: `#REF!` is a spreadsheet's"),
        ("level / players,1,2\neasy,3,4\nhard,7,x = 1\n", "Cell C3: A table's cell holds one"),
        ("level / players,1,2\n", "A table needs a row of headings and one of values."),
        ("The Ogre\n", "This sheet has no rows."),
    ],
)
def test_a_bad_table_names_its_cell(text, message):
    assert any(message in problem.message for problem in with_sheet(text).diagnostics)


def test_a_table_belongs_to_a_thing():
    assert "one field of one thing" in with_sheet("a,b\n", "{table: health}").diagnostics[0].message
