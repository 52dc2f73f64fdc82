"""A new name leaves other packs' words alone, and plurals are those of English."""

import pytest
from small_packs import analysed, playing, problems_of, said, said_in

from rulesdsl.language.check.load import analyse_sources
from rulesdsl.language.model.english import plural, singulars
from rulesdsl.runtime.building import game_of
from rulesdsl.tools.table.plain import draw_table

DEN = playing(
    """\
kind card
card Wolf: copies: 3
card Boar
zone deck of card
var toll: number = 7
verb greet (card): say "hello"
event (card) falls
on (victim) falls: say "fell"
extend kind card:
  on this falls: say "{toll}"
""",
    "put cards in deck",
    'say "{count(deck where it == Wolves)} {count(deck) > 3}"',
    "greet Boar",
    "Boar falls",
    'greet card for each card in deck where card.title == "Cub"',
    "count_all",
).replace("on play:", 'verb count_all: say "{2 Boars}"\non play:')
TAKERS = {
    "a thing's plural": "card Wolves",
    "a kind's plural": "card cards",
    "a variable": "var Wolves: card = Boar",
    "a query": "query Wolves: Boar",
    "a field": "extend kind card:\n  toll: number = 1",
    "a kind": "kind victim is a card",
    "a kind in the plural": "kind cards is a card",
    "a heading": 'verb count_alls: say "taken"\nquery (n: number) Boars: 5',
}


@pytest.mark.parametrize("name", TAKERS)
@pytest.mark.parametrize("languages", [(2, 2), (1, 2), (2, 1)])
def test_a_game_keeps_its_words(name, languages):
    packs = zip(languages, (DEN, TAKERS[name]), strict=True)
    assert said_in(*packs) == said_in(DEN) == ["3 yes", "hello", "fell", "7", "2 Boars"]


@pytest.mark.parametrize("name", TAKERS)
def test_in_version_1_the_word_is_taken_with_a_warning_at_the_new_name(name):
    packs = (1, DEN), (1, TAKERS[name])
    assert said_in(*packs) != said_in(DEN)
    (problem,) = [problem for problem in problems_of(*packs) if problem.code == "language-1"]
    assert (problem.file, problem.notes[0].span.file) == ("p1/game.rules", "p0/game.rules")


@pytest.mark.parametrize(("language", "code"), [(1, "language-1"), (2, "unknown-word")])
def test_a_word_of_a_pack_that_is_not_required(language, code):
    def pack(name, rules, more="requires: den\n"):
        return name, {"pack.yaml": f"name: {name}\nlanguage: {language}\n{more}", "a.rules": rules}

    packs = [pack("den", DEN, ""), pack("cubs", "card Cub"), pack("more", "on setup: greet Cub")]
    (problem,) = analyse_sources(packs).diagnostics
    assert (problem.code, problem.file) == (code, "more/a.rules")
    assert "`cubs`, which this pack does not require" in problem.message


PLURALS = """
knife knives, die dice, mouse mice, wolf wolves, hero heroes, photo photos, chief chiefs,
thief thieves, spy spies, day days, glass glasses, sheep sheep, swordsman swordsmen, shaman shamans,
Woman Women, war_die war_dice, WarDie WarDice, box boxes, ox oxen, child children, person people,
leaf leaves, goldfish goldfish, monarch monarchs, church churches, bodie bodies"""


@pytest.mark.parametrize(("one", "many"), [pair.split() for pair in PLURALS.split(",")])
def test_english(one, many):
    assert plural(one) == many
    assert one == many or one in singulars(many)


GOODS = """\
kind good
good knife, die, wolf, glass, gold
good nail "nail (iron)", fish "Salt Fish", coat "Coat of Arms", boots "Boots of Speed"
good flour "Rye Flour":
  plural: "Rye Flour"
good octopus:
  plural: octopodes
kind ox
kind genus:
  plural: "genera"
ox Babe, Paul
genus Canis
"""


@pytest.mark.parametrize("language", [1, 2])
@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("2 knives, 1 dice", "2 knives, 1 die"),
        ("2 knifes, 0 die", "2 knives"),
        ("2 wolves, 2 glasses, 2 gold", "2 wolves, 2 glasses, 2 gold"),
        ("2 nail, 2 fish, 2 flour", "2 nails (iron), 2 Salt Fish, 2 Rye Flour"),
        ("2 coat, 2 boots", "2 Coats of Arms, 2 Boots of Speed"),
        ("2 octopodes, 0 die", "2 octopodes"),
        ("count(oxen) oxen", "2 oxen"),
        ("count(genera) genera", "1 genus"),
        ("1 mice", "1 mouse"),
    ],
)
def test_amounts(written, printed, language):
    assert said(GOODS, f'say "{{{written}}}"', language=language) == [printed]


def test_the_table_has_the_words_of_messages():
    rules = playing(GOODS + "var stock: bag of good\n", "stock = 2 wolves, 2 nail", 'say "{stock}"')
    state = game_of(analysed(rules)).new()
    assert (
        draw_table(state, 0)
        == [f"stock: {state.log(0)[0].text}"]
        == ["stock: 2 wolves, 2 nails (iron)"]
    )


def test_the_right_plural_is_offered():
    (problem,) = problems_of(playing(GOODS, 'say "{2 knivs, 1 die}"'))
    assert problem.fix == "knives"


@pytest.mark.parametrize(("language", "move"), [(1, "2 nail (iron)s!"), (2, "2 nails (iron)!")])
def test_version_1_keeps_the_ids_of_its_moves(language, move):
    rules = playing(GOODS, 'player 1 may "{2 nail}!": stop')
    analysis = analysed((language, rules))
    assert game_of(analysis).new().legal_moves()[0].id == move
    warned = [problem.message for problem in analysis.diagnostics if problem.code == "language-1"]
    assert any("`2 nails (iron)`" in message for message in warned) == (language == 1)


def test_a_field_may_be_called_plural():
    rules = 'kind noun:\n  plural: text = "x"\nnoun cat:\n  plural: "kittens"\n'
    assert said(rules, 'say "{cat.plural} {2 cat}"', language=1) == ["kittens 2 cat"]
