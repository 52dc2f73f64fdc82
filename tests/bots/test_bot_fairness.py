"""Bots act on what their seat knows, and on nothing else."""

import itertools
import random

import pytest
from bot_games import GUESS, simulator
from small_packs import game_from

import rulesdsl
from rulesdsl.bots import make_bot

BOTS = ["greedy", "search:60"]


@pytest.mark.parametrize("bot", BOTS)
def test_no_deal_of_the_unseen_cards_changes_a_move(bot):
    deals = [["Ant", *rest] for rest in itertools.permutations(["Bee", "Cat", "Gem"])]
    chosen = set()
    for seed in range(8):
        moves = set()
        for number, deal in enumerate(deals):
            state = game_from(GUESS).new(seed=number, script={"deck": [deal]})
            player = make_bot(bot, seed)
            first = player.choose(state)
            state.apply("Take a card")
            moves.add((first.id, player.choose(state).id))
        assert len(moves) == 1
        chosen |= moves
    assert len(chosen) > 2


@pytest.mark.parametrize("bot", BOTS)
def test_simulated_bots_guess_no_better_than_chance(bot):
    assert 150 < simulator(GUESS, bot).play(600).wins[0] < 240


def test_a_bot_that_is_shown_the_cards_does_use_them():
    open_hands = GUESS.replace("seen by: owner", "seen by: players")
    assert simulator(open_hands, "search").play(50).wins == [50, 0]


@pytest.mark.parametrize(("pack", "players"), [("hearts", 4), ("amazons", 2), ("amazons", 4)])
def test_swapping_unseen_cards_changes_no_move_of_a_real_game(pack, players):
    state, chance = rulesdsl.load(pack).new(players, seed=3), random.Random(3)
    pairs = [(make_bot(bot, 1), make_bot(bot, 1)) for bot in BOTS]
    swapped = 0
    while not state.over and len(state.history) < 40:
        twin = state.resample(state.to_move, seed=len(state.history))
        swapped += twin.view(None) != state.view(None)
        for one, other in pairs:
            assert one.choose(state).index == other.choose(twin).index
        state.apply(chance.choice(state.legal_moves()))
    assert swapped > 10


def test_a_bot_in_two_seats_keeps_their_secrets_apart():
    state = rulesdsl.load("hearts").new(seed=2)
    for _ in range(3):
        state.apply(state.legal_moves()[0])
    assert state.to_move == 1

    def second_seats_moves(deal):
        bot, game = make_bot("search:60", 1), state.clone()
        for _ in range(3):
            bot.choose(state.game.new(seed=deal))
        while game.to_move == 1:
            game.apply(bot.choose(game))
        return game.history

    assert second_seats_moves(10) == second_seats_moves(11) == second_seats_moves(12)
