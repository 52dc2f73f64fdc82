"""A change is credited to the author's line, through the game's generic verbs."""

from click.testing import CliRunner
from small_packs import write_pack

import rulesdsl
from rulesdsl.apps.cli.main import main
from rulesdsl.runtime.causes import Ledger
from rulesdsl.runtime.simulation.batches import Plan, Simulator

RULES = """\
game "Siege":
  players: 1
kind place:
  var fires: number = 2
place Mill, Gate
kind hazard
hazard Fire
kind foe
setting foe: foe
kind omen:
  back: "an omen"
  active: this in veil
zone veil of omen:
  seen by: nobody
var walls: track from 0 to 99 = 99
event end of turn
query (hazard) at (place): place.fires
verb lose (amount: number) walls:
  player 1 chooses asking "Ready?":
    option "Yes"
  walls -= amount
verb crumble: lose 7 walls
foe Dragon:
  on end of turn:
    lose 2 walls for each Fire at Mill
    lose 1 walls for each place in places where it == Gate
    do Comet
omen Comet: crumble
omen Eclipse:
  on end of turn: lose 5 walls
on play:
  put Eclipse in veil
  put Comet in veil
  shuffle veil
  end of turn
  crumble
  everyone loses because "ruin"
"""


def finished(pack):
    state = rulesdsl.load(pack).new(seed=1)
    while not state.over:
        state.apply("Yes")
    return state


def changes(state, seat):
    return [line.change for line in state.log(seat, trace=True) if line.change]


def test_each_change_names_its_cause_across_questions(tmp_path):
    state = finished(write_pack(tmp_path / "pack", RULES))
    lines = RULES.splitlines()
    assert [(c.amount, c.cause, lines[c.span.line - 1].strip()) for c in changes(state, None)] == [
        *[(-2, "Dragon, end of turn: 2 for the Fire at the Mill", lines[24].strip())] * 2,
        (-1, "Dragon, end of turn: 1 for the Gate", lines[25].strip()),
        (-7, "Comet: 7", "omen Comet: crumble"),
        (-5, "Eclipse, end of turn: 5", "on end of turn: lose 5 walls"),
        (-7, "crumble: 7", "verb crumble: lose 7 walls"),
    ]
    hidden = changes(state, 0)[3:5]
    assert [c.cause for c in hidden] == ["an omen: 7", "an omen: 5"]
    assert not any(c.span.line or c.source or c.rule for c in hidden)


def test_why_shows_the_cause_and_its_line(tmp_path):
    pack, save = write_pack(tmp_path / "pack", RULES), str(tmp_path / "save.json")
    output = CliRunner().invoke(main, ["play", str(pack), "--save", save], "1\nwhy walls\n").output
    assert "  walls = 97\n      Dragon, end of turn: 2 for the Fire at the Mill\n" in output
    assert "game.rules:25:  lose 2 walls for each Fire at Mill" in output


def test_a_ledger_follows_a_simulated_game(tmp_path):
    state = finished(write_pack(tmp_path / "pack", RULES))
    ledger = Ledger(state.game, {"walls"})
    for number in range(2):
        ledger.clear()
        list(Simulator(state.game, Plan(1), ledger.machine).steps(number))
        assert ledger.changes == changes(state, None)
