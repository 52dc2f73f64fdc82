"""Small games whose win rates can be worked out by hand."""

import json

from click.testing import CliRunner

from rulesdsl.apps.cli.main import main

# The players win if a roll of 20 is over the guard's strength, less 1 for each point of help.
# The Omen is worth 6 points if it is the first of two cards to turn up; the Rope 4 if it is taken.
TOWER = """\
game "Tower":
  players: 1 to 2

kind level
level easy, hard
setting difficulty: level = easy

kind guard:
  strength: number from 0 to 40
  active: this == foe
setting foe: guard = Troll

guard Troll:
  strength:
    | difficulty / players | 1  | 2  |
    | easy                 | 15 | 15 |
    | hard                 | 19 | 19 |
guard Imp:
  strength: 9  # was 12
  on setup:
    if help > 30:
      player 1 chooses:
        option "Bribe": help += 1
        option "Beg": help += 2

kind friend
friend Owl, Fox, Elk
setting friends: list of friend = none

kind omen
omen Omen, Cloud
kind tool
tool Rope, Spoon, Anvil

zone sky of omen:
  seen by: nobody
  ordered: yes
zone seen of omen
zone shed of tool

var help: track from 0 to 40 = 0
var round: number

on setup:
  if foe == Imp and difficulty == hard and count(players) == 1:
    refuse "Nobody climbs a hard Imp alone."
  put Omen in sky
  put Cloud in sky
  shuffle sky
  put Rope in shed
  put Spoon in shed

on play:
  round = 1
  put top of sky in seen
  help += 6 if Omen in seen
  player 1 chooses tool from shed
  help += 4 if tool == Rope
  round = 2
  repeat 3 times:
    player 1 chooses:
      option "Climb"
      option "Rest"
      option "Fly" if help > 30
  put top of sky in seen
  everyone wins because "the top" if (roll 20) + help > foe.strength
  everyone loses because "a fall"
"""

# The first player wins if a roll of 20 is at most `edge`.
RACE = """\
game "Race":
  players: 2

var edge: number = 15

on play:
  player 1 chooses:
    option "Left"
    option "Right"
  player 1 wins because "ahead" if (roll 20) <= edge
  player 2 wins because "caught up"
"""


def write(folder, rules, manifest="", **files):
    folder.mkdir(exist_ok=True)
    texts = {"pack.yaml": f"name: small\n{manifest}", "game.rules": rules}
    for name, text in (texts | files).items():
        (folder / name).write_bytes(text.encode())
    return str(folder)


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def reported(*arguments, code=0):
    result = run(*arguments, "--json")
    assert result.exit_code == code, result.output
    return json.loads(result.stdout)


QUICK = ("--bot", "random", "--jobs", "1")
