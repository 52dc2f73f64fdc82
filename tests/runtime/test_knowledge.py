from collections import Counter

import pytest
from small_games import CARDS, TOP, dealt, played, positions, zone
from small_packs import game_from

import rulesdsl

HIDDEN = "a card"


def places(state, seat, title, samples=60):
    """The zones in which resampling puts a card."""
    return Counter(
        each["id"]
        for seed in range(samples)
        for each in state.resample(seat, seed).view(None)["zones"]
        for thing in each["things"]
        if thing["title"] == title
    )


def texts(state, seat):
    return [line.text for line in state.log(seat)]


def test_a_hand_is_its_owners_secret():
    state = dealt()
    assert zone(state, "Player 1.hand", 0) == ["Ant", "Bee"]
    assert zone(state, "Player 1.hand", 1) == [HIDDEN] * 2
    assert state.view(1)["moves"] == [] and "Ant" not in str(state.view(1))
    assert state.table(1) == ["Top: a card. Hand: Dog, Cat."]


def test_messages_name_what_the_reader_knows():
    state = dealt("Draw", "Whisper")
    assert texts(state, 0) == ["Draw", "Player 1 draws Gnu of power 1.", "Whisper"]
    assert texts(state, 2) == ["Draw", "Player 1 draws a card of power ?.", "Whisper", "Psst."]


def test_a_move_names_what_is_known_once_it_is_played():
    state = dealt("Play Ant", "Return Cat", "Plan", "Eel")
    assert texts(state, 0) == ["Play Ant", "Return a card", "Plan", "(a secret choice)"]
    assert texts(state, 1)[:2] == ["Play Ant", "Return Cat"]
    assert texts(state, 2)[-1] == texts(state, None)[-1] == "Eel"


def test_hidden_options_are_labelled_by_their_backs():
    state = dealt("Steal")
    assert [move.id for move in state.legal_moves()] == [HIDDEN, f"{HIDDEN} #2"]
    guess = state.resample(0, seed=5)
    assert guess.view(0) == state.view(0)
    (stolen,) = set(zone(played(guess, HIDDEN), "Player 1.hand")) - {"Ant", "Bee"}
    assert texts(guess, 0)[-1] == stolen and texts(guess, 2)[-1] == HIDDEN


def test_a_card_is_followed_into_a_hand():
    state = dealt("Play Ant", "Take Ant")
    assert zone(state, "Player 2.hand", 2) == ["Ant", HIDDEN, HIDDEN]
    assert set(places(state, 2, "Ant")) == {"Player 2.hand"}


def test_a_card_that_may_have_been_planned_stays_among_those_places():
    state = dealt("Play Ant", "Take Ant", "Pass", "Pass", "Plan", "Cat")
    assert zone(state, "Player 2.hand", 2) == [HIDDEN] * 2
    found = places(state, 2, "Ant", 150)
    assert set(found) == {"Player 2.hand", "Player 2.plan"}
    assert 30 < found["Player 2.plan"] < 70


def test_a_card_shuffled_into_the_deck_is_in_the_deck():
    state = dealt("Return Ant")
    assert zone(state, "deck", 0) == [HIDDEN] * 7
    assert set(places(state, 0, "Ant")) == {"deck"}
    assert set(places(state, 0, "Cat")) == {"deck", "Player 2.hand", "Player 3.hand"}


def test_a_card_removed_unseen_stays_unknown():
    state = dealt("Burn")
    assert "Gnu" not in str(state.view(0)) and places(state, 0, "Gnu")


def test_what_was_seen_while_a_zone_lay_open_is_remembered():
    rules = CARDS.replace("seen by: nobody", "seen by: players where turns == 1")
    state = game_from(rules).new(seed=1, script={"deck": [TOP]})
    assert zone(state, "deck", 0)[-1] == HIDDEN
    assert zone(played(state, "Pass", "Pass"), "deck", 0)[-1] == "Gnu"


def test_histories_that_a_seat_cannot_tell_apart_resample_alike():
    moves = ["Play Ant", "Take Ant", "Pass", "Pass", "Plan"]
    one = dealt(*moves, "Ant")
    order = ["Ant", "Bee", "Wolf", "Jay", "Eel", "Fly", "Cat"]
    other = played(game_from(CARDS).new(seed=9, script={"deck": [order]}), *moves, "Jay")
    assert one.view(2) == other.view(2) and one.log(2) == other.log(2)
    for seed in range(10):
        assert one.resample(2, seed).view(None) == other.resample(2, seed).view(None)


@pytest.mark.parametrize("seed", range(4))
def test_resampling_keeps_the_view_and_forgets_the_truth(seed):
    for turn, state in enumerate(positions(game_from(CARDS).new(seed=seed), seed)):
        seat = turn % 3
        guess = state.resample(seat, turn)
        assert guess.view(seat) == state.view(seat)
        assert guess.log(seat) == state.log(seat) == guess.log(None)
        assert guess.table(seat) == state.table(seat)
        assert guess.resample(seat, 0).view(None) == state.resample(seat, 0).view(None)
        assert not guess.can_undo


def test_a_resampled_game_plays_on_and_is_saved():
    guess = dealt("Draw").resample(0, seed=2)
    offered = [move.id for move in guess.legal_moves() if move.id.startswith("Play ")]
    assert sorted(name[5:].removesuffix(" #2") for name in offered) == zone(guess, "Player 2.hand")
    assert sum(1 for _ in positions(guess, seed=1)) > 40
    assert rulesdsl.restore(guess.save()).view(None) == guess.view(None)
