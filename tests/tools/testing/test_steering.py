import re

import pytest
from click.testing import CliRunner
from small_packs import write_pack

import rulesdsl
from rulesdsl.apps.cli.main import main

# One random game in 4 ** 14 opens the lock.
LOCK = """\
game "Lock":
  players: 1
var opened: number
var treasure: number
invariant "no debts": treasure >= 0
on play:
  repeat:
    (player 1) chooses digit from 1 to 4
    everyone loses because "alarm" if digit != opened * 7 % 4 + 1
    opened += 1
    if opened == 14:
      treasure -= 1
    if opened == 20:
      everyone wins because "open"
    if treasure == 5:
      say "Never."
"""


def run(tmp_path, rules, *options):
    pack = write_pack(tmp_path / "pack", rules)
    return CliRunner().invoke(main, ["test", pack, "--replays", str(tmp_path), *options])


@pytest.mark.parametrize("seed", "012")
def test_a_broken_invariant_in_a_late_stage_is_found_and_replays(tmp_path, seed):
    result = run(tmp_path, LOCK, "--seed", seed)
    assert result.exit_code == 1
    assert "A steered game came to it after 14 decisions." in result.stdout
    with pytest.raises(rulesdsl.RuleFault, match="no debts"):
        rulesdsl.restore(next(tmp_path.glob("*.json")).read_bytes())


def test_the_lines_that_nothing_reached_are_always_named(tmp_path):
    result = run(tmp_path, LOCK.replace("treasure -= 1", "treasure += 1"))
    assert result.exit_code == 0
    assert re.findall(r"Not reached in .*game.rules: (.*)", result.stdout) == ["16"]
