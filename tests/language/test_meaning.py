"""The scenarios in `meaning/` pin what each construct and built-in word does."""

from pathlib import Path

import pytest
from click.testing import CliRunner
from small_packs import game_from

import rulesdsl
from rulesdsl.apps.cli.main import main

START = (
    'game "T":\n  players: 2\nkind card:\n  n: number = 1\ncard A, B\nvar x: number\nvar c: card\n'
)


def test_scenarios():
    result = CliRunner().invoke(main, ["test", str(Path(__file__).parent / "meaning")])
    assert result.exit_code == 0, result.output


def game(rules):
    return game_from(START + rules)


FAULTS = {
    "more than 1,000,000,000": "on play:\n  x = 1000000000\n  x += 1 #!",
    "either way from 0": "on play:\n  x = 70000\n  x = x * x #!",
    "divides by zero": "on play:\n  x = 1 / x #!",
    "of `none`": "on play:\n  x = c.n #!",
    "needs a card": "query n of (card): card.n + 1\non play:\n  x = n of c #!",
    "cannot hold -1": "var b: bag of card\non play:\n  b[A] -= 1 #!",
    "out of its range": "var r: number from 0 to 3\non play:\n  r = 4 #!",
    "runs on and on": "on play:\n  while x == 0: c = A #!",
    "too many steps": "on play:\n  repeat 1000000000 times: c = A #!",
    "too long to hold": "on play:\n  let all = 1 to 100000 #!\n  x = count(all)",
    "more than 100 deep": "verb spin:\n  spin #!\non play: spin",
    "set each other off": "event ping\nevent pong\non ping: pong\non pong: ping #!\non play: ping",
    "never settles": "whenever x > 0: x += 1 #!\non play: x = 1",
    "no player 3": "on play:\n  x = (player (x + 3)).seat #!",
    "is not one": "kind ace is a card:\n  m: number = 2\non play:\n  c = A\n  x = c.m #!",
    "no entry": "query q:\n  | x | 1 | #!\n  |   | 5 |\non play: x = q",
    "nothing has ended": "on play: x = 1 #!",
    "nothing to choose": "on play:\n  player 1 chooses card where card.n > 1 #!\n  c = card",
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_fault_names_its_line_and_cause(cause):
    lines = (START + FAULTS[cause]).split("\n")
    with pytest.raises(rulesdsl.RuleFault) as caught:
        game(FAULTS[cause]).new(seed=1)
    (fault,) = caught.value.diagnostics
    assert cause in fault.message
    assert lines[fault.line - 1].endswith("#!")


def test_messages():
    state = game(
        "zone pile of card\non play:\n  put cards in pile\n"
        '  say "{pile}; {pile joined by "-"}"\n'
        '  say "{n points}" for each n in 1 to 2\n  say "{2 A, 1 B}; {1 A or 2 B}"\n'
        '  everyone wins because "done"'
    ).new(seed=1)
    said = [line.text for line in state.log(0) if line.kind == "say"]
    assert said == ["A, B; A-B", "1 point", "2 points", "2 A, 1 B; 1 A or 2 B"]


def test_a_game_may_use_the_words_of_the_standard_library():
    state = game(
        "var players: number = 9\nquery player after (who: player): who\n"
        "query holder of (thing): 7\non play:\n"
        '  say "{player after player 1} {opponent of player 1} {players} {owner of A}"\n'
        '  everyone wins because "done"'
    ).new(seed=1)
    assert state.log(0)[0].text == "Player 1 Player 2 9 none"


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("2 coins, 1 gem", "2 coins, 1 gem"),
        ("3 gold", "3 Gold"),
        ("1 coat", "1 Coat of Arms"),
        ("2 coat", "2 Coats of Arms"),
        ("2 ally", "2 Sworn Allies"),
    ],
)
def test_a_bag_is_said_in_english(value, words):
    goods = 'kind good\ngood coin, gem\ngood gold "Gold"\ngood coat "Coat of Arms"\n'
    play = f'on play:\n  player 1 chooses:\n    option "{{{value}}}": everyone wins because "end"\n'
    state = game(goods + 'good ally "Sworn Ally"\n' + play).new()
    assert [move.label for move in state.legal_moves()] == [words]
