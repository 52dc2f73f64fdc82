"""The packs' own messages, tables and labels name no card that their reader has yet to see."""

import json
import random
import re

import pytest

import rulesdsl


def titles_in(view):
    return {thing["title"] for zone in view["zones"] for thing in zone["things"] if "id" in thing}


@pytest.mark.parametrize("pack", ["champions", "hearts", "olympus", "superheroes"])
def test_a_card_never_seen_is_never_named(pack):
    state, chooser = rulesdsl.load(pack).new(seed=1), random.Random(1)
    unseen = titles_in(state.view(None))
    for _ in range(30):
        view = state.view(0)
        unseen -= titles_in(view)
        text = "\n".join([json.dumps(view), *state.table(0), *(line.text for line in state.log(0))])
        assert [title for title in unseen if re.search(rf"\b{re.escape(title)}\b", text)] == []
        state.apply(chooser.choice(state.legal_moves()))
    assert len(unseen) >= 10


def test_duel_shows_where_the_guilds_lie_and_not_which_they_are():
    state = rulesdsl.load("duel").new(seed=1, settings={"first_game": True})
    while state.prompt != "Who starts Age III?":
        state.apply(state.legal_moves()[-1])

    def laid_out(seat):
        zones = state.view(seat)["zones"]
        return [thing for zone in zones if zone["name"] == "pile" for thing in zone["things"]]

    pairs = zip(laid_out(0), laid_out(None), strict=True)
    hidden = [(seen, real) for seen, real in pairs if "id" not in seen]
    assert len(hidden) == 8
    assert {(seen["back"], real["kind"]) for seen, real in hidden} == {
        ("a guild", "guild"),
        ("an Age III card", "card"),
    }
    table = "\n".join(state.table(0))
    assert [real for _, real in hidden if real["kind"] == "guild" and real["title"] in table] == []
