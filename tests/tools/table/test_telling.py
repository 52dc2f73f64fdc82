"""What the table says of a game: its log, its questions, and the meaning of what lies on it."""

import json
import random

import pytest
from table_kit import RULES, write_pack

import rulesdsl
from rulesdsl.tools.table.course import Course
from rulesdsl.tools.table.renderer import Stage


def course_of(game, players=None, seed=1, script=None, **settings):
    return Course(Stage(game), game.new(players, seed, settings, script=script, trace=True))


def told(course, seat=0):
    return [(row["sentence"], row["aside"]) for row in course.log(seat) if not row["echoed"]]


def drawn(course):
    return course.stage.draw(course.state.position, course.state.to_move, asking=True)


def play_until(course, is_there):
    chance = random.Random(1)
    while not is_there(course.state):
        course.apply(chance.choice(course.state.legal_moves()).id)


def parts_in(parts):
    for part in parts:
        yield part
        yield from parts_in(part.get("parts", ()))


@pytest.fixture(scope="module")
def amazons():
    return rulesdsl.load("amazons", "amazons-fan")


def test_each_event_is_told_once_and_a_move_as_a_sentence(tmp_path):
    course = course_of(rulesdsl.load(write_pack(tmp_path)), script={"roll": [4]})
    card = course.state.legal_moves()[0].id
    course.apply(card)
    course.apply("Roll")
    assert [row for row in told(course) if "Turns" not in row[0]] == [
        ("Player 1's points: up by 1.", ""),
        (f"Player 1 plays {card.split()[1]}.", ""),
        ("Player 2 chooses “Roll”.", "What now?"),
        ("Player 2's points: up by 4.", ""),
    ]


def test_a_plan_of_like_cards_loses_no_choice_and_shows_its_doubling(amazons):
    deck = ["Mighty", "Patient", "Wise", "Wise", "Mighty", "Bold", "Bold", "Nimble"]
    course = course_of(amazons, 1, script={"hero_deck": [deck]})
    play_until(course, lambda state: "card for slot 1" in state.prompt)
    plan = []
    while "card for slot" in course.state.prompt:
        plan.append(course.state.legal_moves()[0].id)
        course.apply(plan[-1])
    chosen = [sentence for sentence, aside in told(course) if "card for slot" in aside]
    assert chosen == [f"Player 1 chooses “{card}”." for card in plan] and len(set(plan)) < 6
    while course.state.view(0)["variables"]["slot"]:
        slot = course.state.view(0)["variables"]["slot"]
        faces = [
            face for part in parts_in(drawn(course)["scene"]) for face in part.get("things", ())
        ]
        assert slot == 1 or not any(
            "badges" in face for face in faces if face.get("title") == "Bold"
        )
        course.apply(course.state.legal_moves()[-1].id)


def test_the_log_gives_causes_and_an_add_ons_track_and_the_result(amazons):
    course = course_of(amazons, villain="Ares")
    play_until(course, lambda state: state.over)
    losses = [aside for sentence, aside in told(course) if sentence.startswith("Defense falls")]
    assert losses and all(losses) and any(a.startswith("Ares, end of round: 1 for") for a in losses)
    assert told(course)[-1] == ("Everyone loses: the island fell.", "")
    course = course_of(amazons, villain="Eris")
    play_until(course, lambda state: state.over)
    assert any("discord" in sentence.lower() for sentence, _ in told(course)[:-1])


def test_move_and_recruit_are_always_listed_and_a_deck_lies_face_down(amazons):
    course = course_of(amazons)
    piles = [part for part in parts_in(drawn(course)["scene"]) if part.get("as") == "pile"]
    assert [part for part in piles if part["count"]]
    assert all("back" in face for part in piles for face in part["things"])
    for turn in range(8):
        play_until(course, lambda state: state.prompt.startswith("What does"))
        now = drawn(course)
        labels = {choice["label"].split()[0] for choice in now["moves"] + now["closed"]}
        assert {"Move", "Recruit"} <= labels and all(c["note"] for c in now["closed"]), turn
        assert now["phases"][now["phase"]] == "Take Actions"
        course.apply("Pass")
    notes = [
        course.stage.teacher.note(label, [], course.stage.teacher.wording.guide)
        for label in ("Pass", "Pass By (draw another card)")
    ]
    assert "does nothing" in notes[0] and "does nothing" not in notes[1]


def test_a_closed_move_names_its_price_and_a_pile_shows_its_last_card():
    course = course_of(rulesdsl.load("duel"), first_game=True)
    reasons = {closed["label"]: closed["note"] for closed in drawn(course)["closed"]}
    assert reasons["Build The Pyramids"] == "It costs 8 coins, and you have 7."
    for _ in range(6):
        course.apply(move := course.state.legal_moves()[-1].id)
        (pile,) = (part for part in parts_in(drawn(course)["scene"]) if part.get("as") == "pile")
        assert f"Discard {pile['things'][-1]['title']}" == move


def test_a_question_names_what_asks_it_and_says_how_many_are_left(tmp_path):
    hearts = course_of(rulesdsl.load("hearts"), script={"random": ["left"]})
    hearts.apply(hearts.state.legal_moves()[0].id)
    assert drawn(hearts)["prompt"] == "Pass which card left? (2 of 3 left)"
    rules = RULES + 'card Charm:\n  on setup:\n    (player 1) may "Bow": turns = 5\n'
    assert drawn(course_of(rulesdsl.load(write_pack(tmp_path, rules))))["prompt"] == "Bow?"
    rules = rules.replace("card Charm", "kind spell\nspell Charm")
    course = course_of(rulesdsl.load(write_pack(tmp_path, rules)))
    assert drawn(course)["prompt"] == "Charm: Bow?"
    course.apply("Skip")
    assert ("Player 1 chooses “Skip”.", "Bow?") in told(course, 1)


def test_an_option_with_no_closed_line_has_its_conditions_in_words(tmp_path):
    rules = RULES.replace('option "Roll":', 'option "Roll" if you.points >= 3:')
    (closed,) = drawn(course_of(rulesdsl.load(write_pack(tmp_path, rules))))["closed"]
    assert (closed["label"], closed["note"]) == ("Roll", "Only if you have at least 3 points.")


@pytest.mark.parametrize("pack", ["hearts", "olympus"])
def test_an_onlooker_is_shown_the_same_whatever_any_seat_hides(pack):
    course = course_of(rulesdsl.load(pack))
    play_until(course, lambda state: len(state.history) > (16 if pack == "hearts" else 1))
    state = course.state
    shown = course.stage.draw(state.position, None)
    for seat in range(state.players):
        assert course.stage.draw(state.resample(seat, 5).position, None) == shown
    assert '"title"' in json.dumps(shown) and shown != course.stage.draw(state.position, 0)


def test_a_question_in_a_shared_verb_shows_the_card_that_led_to_it(tmp_path):
    more = 'verb pick a number:\n  (player 1) choose n from 1 to 2 asking "Which?"\n  turns = n\n'
    rules = f"{RULES}{more}kind spell\nspell Charm:\n  on setup: pick a number\n"
    assert drawn(course_of(rulesdsl.load(write_pack(tmp_path, rules))))["asker"]["title"] == "Charm"
