"""Small games for the engine's tests."""

import random

from small_packs import game_from

DICE = """\
game "Dice":
  players: 2 to 3

kind level
level easy, hard "Very Hard"
kind charm
charm Owl, Élan, Fox

setting difficulty: level = easy
setting goal: number from 5 to 50 = 10
setting loud: flag = no
setting lucky: list of charm

extend kind player:
  var points: number

modify score of (player): result = player.points

on setup:
  refuse "The Fox needs three players." if Fox in lucky and count(players) < 3

verb (you: player) takes a turn:
  you choose asking "Roll, {you}?":
    option "Roll (you have {you.points})":
      you.points += roll 6
      say "{you} has {you.points}."
      you wins because "enough points" if you.points >= goal
    option "Pass"

on play:
  repeat: player takes a turn for each player
"""

CARDS = """\
game "Cards":
  players: 3

kind card:
  power: number = 1
  back: "a card"
  var marks: number
card Ant, Bee, Cat, Dog, Eel, Fly, Gnu, Hen, Jay
card Wolf:
  copies: 3
  power: 7

zone deck of card:
  seen by: nobody
  ordered: yes
zone pile of card
extend kind player:
  zone hand of card:
    seen by: owner
  zone plan of card:
    seen by: owner

var turns: number

on setup:
  put cards in deck
  shuffle deck
  deal 2 from deck to player.hand for each player

verb (you: player) takes a turn:
  you choose:
    option "Draw" if any deck:
      let card = top of deck
      put card in you.hand
      say "{you} draws {card} of power {card.power}."
    option "Play {card}" for each card in you.hand:
      put card in pile
    option "Take {card}" for each card in pile:
      put card in you.hand
    option "Plan" if any you.hand:
      you secretly choose card from you.hand
      put card in you.plan
    option "Return {card}" for each card in you.hand:
      put card in deck
      shuffle deck
    option "Burn" if count(deck) > 3:
      remove top of deck from play
    option "Steal" if any (player after you).hand:
      you choose card from (player after you).hand
      put card in you.hand
    option "Recall" if any you.plan:
      put you.plan in you.hand
    option "Whisper":
      say "Psst." to player after you
    option "Pass"

on play:
  repeat 15 times:
    for each player:
      player takes a turn
      turns += 1
  the game is drawn because "time"

on show the table to (you):
  say "Top: {top of deck}. Hand: {top 2 of you.hand}."
"""

TOP = ["Ant", "Bee", "Cat", "Dog", "Eel", "Fly", "Gnu", "Hen"]
"""A deal of CARDS: two for each player, then the top of the deck."""


def played(state, *moves):
    for move in moves:
        state.apply(move)
    return state


def dealt(*moves):
    return played(game_from(CARDS).new(seed=1, script={"deck": [TOP]}), *moves)


def positions(state, seed):
    """The state at each decision of a random game."""
    chooser = random.Random(seed)
    while not state.over:
        yield state
        state.apply(chooser.choice(state.legal_moves()))


def zone(state, name, seat=None):
    """Titles, or backs, from the bottom up."""
    (found,) = (each for each in state.view(seat)["zones"] if each["id"] == name)
    return [thing.get("title") or thing["back"] for thing in found["things"]]


def line_of(rules, text):
    return rules[: rules.index(text)].count("\n") + 1


TOUR = """\
game "Tour":
  players: 1
series "Two foes":
  carries: foe, stake, beaten, omen, games
  ends when: games == 2
kind boss
boss Ogre, Troll
kind card
card Sun, Moon
zone deck of card:
  seen by: nobody
  ordered: yes
setting foe: boss = Ogre
setting stake: number = 1
setting beaten: list of boss
setting omen: card
setting rounds: number = 3
var games: number
on setup:
  put cards in deck
  shuffle deck
  omen = top of deck
on play:
  player 1 chooses step from 1 to rounds
  everyone wins because "done"
on end of game won by (winners):
  games += 1
  beaten += foe
  foe = Troll
  stake += 1
"""
