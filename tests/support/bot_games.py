"""Small games, each of which asks one skill of a bot."""

from small_packs import game_from

from rulesdsl.runtime.simulation.batches import Plan, Simulator

# No outlook. The first player wins by leaving a multiple of 4.
NIM = """\
game "Nim":
  players: 2
var stones: number = 10
on play:
  repeat:
    for each player:
      player chooses amount from 1 to lowest(3, stones)
      stones -= amount
      player wins because "the last stone" if stones == 0
"""

# Each round the team can win only by saving twice, at a loss of outlook, and then striking.
SIEGE = """\
game "Siege":
  players: 2
setting worth: number = 10
var wall: number = 8
var savings: number
var weather: number
modify outlook of (player): result = worth * (-4 * wall - savings)
verb (you: player) acts:
  you choose:
    option "Wait {hours}" for each hours in 1 to 4
    option "Save": savings += 1
    option "Strike" if savings >= 2:
      savings -= 2
      wall -= 1
      everyone wins because "breach" if wall == 0
on play:
  repeat 5 times:
    weather = roll 6
    repeat 3 times: player acts for each player
  everyone loses because "winter"
"""

# Whoever could see the rival's hand or the deck, or foresee the die, would always guess right.
GUESS = """\
game "Guess":
  players: 2
kind card:
  back: "a card"
  worth: number = 0
card Ant, Bee, Cat
card Gem:
  worth: 1
zone deck of card:
  seen by: nobody
  ordered: yes
extend kind player:
  zone hand of card:
    seen by: owner
  var points: number
modify score of (player): result = player.points
modify outlook of (player): result = player.points
on setup:
  put cards in deck
  shuffle deck
  deal 1 from deck to player.hand for each player
on play:
  let you = player 1
  you choose:
    option "The rival holds {card}" for each card in cards without you.hand:
      you wins because "right" if card in (player 2).hand
    option "Take a card":
      you choose card from deck
      you wins because "right" if card == Gem
    option "The die shows {pips}" for each pips in 1 to 3:
      you wins because "right" if roll 3 == pips
  player 2 wins because "wrong"
"""

# A fault waits behind a move that is never worth making, and one behind the best, now and then.
TRAPS = """\
game "Traps":
  players: 2
var points: number from 0 to 9
modify outlook of (player): result = points
on play:
  repeat 3 times:
    player 1 chooses:
      option "Gain": points += 1
      option "Lose":
        player 2 chooses:
          option "Break": points = 10 + points
          option "End": everyone loses because "lost"
  points += 1 + roll 6
  everyone wins because "won"
"""


def simulator(game, *bots, executor="wasm", players=None, **plan):
    game = game_from(game) if isinstance(game, str) else game
    plan = Plan(players or game.default_players, bots=bots, **plan)
    return Simulator(game, plan, game.machine(executor))
