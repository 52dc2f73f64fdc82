"""In every pack, what a seat does not know changes nothing that it sees, is offered or chooses.

With `SOAK_SLOW_GAMES` set, it plays more games, and for longer.
"""

import os
import random

import pytest

import rulesdsl
from rulesdsl.bots import make_bot
from rulesdsl.host.packs.find import bundled_packs

IS_SOAK = "SOAK_SLOW_GAMES" in os.environ
SEEDS = range(6 if IS_SOAK else 1)
MOVES, EVERY = (150, 1) if IS_SOAK else (24, 12)


@pytest.fixture(scope="module", params=sorted(bundled_packs()))
def game(request):
    return rulesdsl.load(request.param)


def course(game, seed):
    state, chance = game.new(seed=seed), random.Random(seed)
    while not state.over and len(state.history) < MOVES:
        yield state
        state = state.clone()
        state.apply(chance.choice(state.legal_moves()))


def all_that_reaches(state, seat):
    told = {"view": state.view(seat), "table": state.table(seat), "log": state.log(seat)}
    if state.to_move == seat:
        runner = state.game.runner
        told["moves"] = runner.ask_again(state.position, []).question.moves
        told["bots"] = [make_bot(name, 1).choose(state).id for name in ("greedy:1", "search:8")]
    return told


def test_a_new_deal_of_all_that_is_unknown(game):
    changed = False
    for seed in SEEDS:
        for state in list(course(game, seed))[::EVERY]:
            seat = state.to_move
            twin = state.resample(seat, len(state.history))
            changed |= twin.view(None) != state.view(None)
            assert all_that_reaches(twin, seat) == all_that_reaches(state, seat)
    assert changed == bool(game.program.links.has_secrets)


def unseen_places(state):
    """Each place in an ordered zone, from its top, with the thing there, which nobody knows."""
    views = [state.view(seat)["zones"] for seat in (None, *range(state.players))]
    by_seat = [{zone["id"]: zone["things"][::-1] for zone in view} for view in views[1:]]
    return {
        (zone["id"], depth): (by_seat[0][zone["id"]][depth]["back"], thing["id"])
        for zone in views[0]
        for depth, thing in enumerate(zone["things"][::-1])
        if zone["ordered"] and all("id" not in seen[zone["id"]][depth] for seen in by_seat)
    }


def test_the_same_game_with_two_unseen_things_exchanged_from_the_start(game):
    """This does not rely on `resample`, and the whole log is told afresh."""
    for seed in SEEDS:
        first, *_, last = course(game, seed)
        titles = [thing["id"] for zone in last.view(None)["zones"] for thing in zone["things"]]
        still = {title for _, title in unseen_places(last).values() if titles.count(title) == 1}
        said = "\n".join(line.text for seat in range(last.players) for line in last.log(seat))
        still = {title for title in still if title not in said}
        places = [(at, what) for at, what in unseen_places(first).items() if what[1] in still]
        pairs = [(a, b) for a in places for b in places if a != b and a[1][0] == b[1][0]]
        if not pairs:
            pytest.skip("no two things stay unseen")
        (place, _), (_, (_, title)) = random.Random(seed).choice(pairs)
        twin = first.clone()
        twin.identify(*place, title)
        for move in last.history:
            twin.apply(move)
        assert twin.view(None) != last.view(None)
        for seat in range(last.players):
            assert all_that_reaches(twin, seat) == all_that_reaches(last, seat)


def test_another_secret_answer(game):
    """Each answer is followed up to another seat's secret question."""
    compared = 0
    for seed in SEEDS:
        for state in course(game, seed):
            if state.position.question.site.secret and (IS_SOAK or compared < 1):
                one, other = (next_to_be_asked(state, pick) for pick in (0, -1))
                if one and other:
                    compared += 1
                    seat = one.to_move
                    assert all_that_reaches(one, seat) == all_that_reaches(other, seat)
    if not compared:
        pytest.skip("nobody chooses in secret before another does")


def next_to_be_asked(state, pick):
    ahead, site = state.clone(), state.position.question.site
    while ahead.to_move == state.to_move and ahead.position.question.site == site:
        ahead.apply(ahead.legal_moves()[pick])
    is_later = not ahead.over and ahead.to_move > state.to_move
    return ahead if is_later and ahead.position.question.site == site else None
