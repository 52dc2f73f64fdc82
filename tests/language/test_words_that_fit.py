"""Negative numbers in phrases, typed `let`, and packs of shared words."""

import pytest
from click.testing import CliRunner
from small_packs import GAME, make_pack, playing, problems_of, said

from rulesdsl.apps.cli.main import main

GRID = "kind cell:\n  grid: 3 by 3\nvar x: number\nverb add (n: number) to x: x += n\n"


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("b2 shifted -1 across 0 up", "a2"),
        ("b2 shifted -1 across -1 up", "a1"),
        ("b2 shifted 1 across -one up == c1", "yes"),
        ("(b2 shifted -1 across 0 up).column - 3", "-2"),
        ("5 - distance from c3 to b2 shifted -1 across -1 up", "1"),
        ("count(cells where it shifted -2 across 0 up != none)", "3"),
        ("x -1", "-1"),
        ("one - -1", "2"),
        ("x in -2 to -1", "no"),
        ("count(-2 to -1)", "2"),
    ],
)
def test_a_negative_number_in_a_slot_needs_no_brackets(value, expected):
    assert said(GRID, "let one = 1", f'say "{{{value}}}"') == [expected]


def test_a_verb_takes_a_negative_number():
    assert said(GRID, "add -4 to x", 'say "{x}"') == ["-4"]


def test_let_with_a_type_starts_empty():
    lines = (
        "let run: list of cell",
        "let n: number",
        "let best: cell = none",
        "let pile: bag of cell",
        "let row: list of cell = a1",
        'say "{run}; {n}; {best}; {pile}; {row}"',
        "run += cell for each cell where cell.row == 2",
        "best = last of run",
        "pile[best] += 2",
        'say "{run}; {pile}"',
    )
    assert said(GRID, *lines) == ["none; 0; none; nothing; a1", "a2, b2, c2; 2 c2"]


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("let n: number = a1", "wrong-type"),
        ("let n: cel", "unknown-kind"),
        ("let n: cell += a1", "syntax"),
    ],
)
def test_a_mistake_in_a_typed_let(line, code):
    (problem,) = problems_of(f'{GAME}{GRID}on play:\n  {line}\n  say "{{n}}"\n')
    assert problem.code == code


WORDS = """\
kind card:
  rank: number
zone deck of card
extend kind player:
  zone hand of card
verb deal (n: number) to all: deal n from deck to player.hand for each player
query best of (pile: list of card): first of (pile with most it.rank)
scenario "nothing is dealt from an empty deck":
  given:
    players: 3
  when: deal 1 to all
  then: no players.hand
"""


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_shared_words_are_checked_tested_and_required_but_not_played(tmp_path):
    words = make_pack(tmp_path / "words", files={"words.rules": WORDS})
    rules = playing(
        "card Ace: rank: 1\n",
        "put Ace in deck",
        "deal 1 to all",
        'owner of Ace wins because "ace" if any players.hand',
    )
    game = make_pack(tmp_path / "game", "requires: words\n", {"game.rules": rules})
    assert run("check", tmp_path, "--strict").output == "Checked 2 packs: no problems.\n"
    assert run("test", words).output == "words: 1 of 1 scenarios passed.\n"
    assert "Player 1 wins: ace" in run("play", game).output
    refused = run("play", words)
    assert refused.exit_code == 1 and "[no-game]" in refused.output


@pytest.mark.parametrize(
    ("rules", "code"),
    [
        (WORDS.replace("it.rank", "it.rnak"), "unknown-field"),
        (WORDS.replace("zone deck of card", "zone deck of crad"), "unknown-kind"),
        ("villain Ogre:\n  health: 3\n", "no-game"),
        ('on play: everyone wins because "done"\n', "no-game"),
        ("", "no-game"),
    ],
)
def test_a_pack_with_no_game_gets_the_error_that_helps(rules, code):
    assert [problem.code for problem in problems_of(rules)] == [code]


@pytest.mark.parametrize(
    ("deed", "codes"),
    [
        ("active: no\n  n += 1", ["never-offered"]),
        ("player 1 chooses gem where n > 0\n  n += 1", ["never-offered"]),
        ("require count(deeds) < 0\n  n += 1", ["never-true"]),
        ("active: n > 0\n  n += 1", []),
        ("player 1 may choose gem\n  n += 1", []),
    ],
)
def test_what_can_never_be_offered_gets_a_warning(deed, codes):
    menu = ("player 1 chooses:", '  option "{deed}" for each deed in active deeds: do deed')
    rules = playing(f"var n: number\nkind gem\nkind deed\ndeed Dig:\n  {deed}\n", *menu)
    assert [problem.code for problem in problems_of(rules)] == codes
