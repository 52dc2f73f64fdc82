"""A game that was played elsewhere, entered as its cards turn up, ends in the same position."""

import pickle
import random

import pytest
from small_packs import write_pack

import rulesdsl
from rulesdsl.bots import make_bot
from rulesdsl.compiler.kernel import layout
from rulesdsl.runtime.companion import label_of
from rulesdsl.runtime.runner import Runner


class Witness(Runner):
    """Keeps the outcome of each roll and pick, and the order after each shuffle."""

    def __init__(self, game):
        super().__init__(game.program, game.names, game.files, builds=game.builds)
        self.outcomes, self.orders = [], []

    def _on_chance(self, site, arguments):
        if arguments[0] > 1:
            self.outcomes.append(self.machine.get(layout.OUTCOME))

    def _on_shuffled(self, site, arguments):
        self.orders.append(self.reader.contents(arguments[0]))


class Follower(Witness):
    """Knows which real thing each of a companion's stand-ins lies in the place of."""

    def __init__(self, game, real):
        super().__init__(game)
        self.real, self.stands_for = real, {}

    def _on_shuffled(self, site, arguments):
        order = self.reader.contents(arguments[0])
        real = [self.program.rules.things[thing.index - 1] for thing in self.real.orders.pop(0)]
        self.stands_for.update(zip(order, real, strict=True))

    def answer(self, state):
        moves = state.legal_moves()
        if state.prompt.startswith("Shuffle"):
            return state.apply("We draw")
        if not state.prompt.startswith("What "):
            return state.apply(moves[self.real.outcomes.pop(0)])
        links, model = self.program.links, self.names.model_of
        stand_in = self.names.thing(state.position.word(links.inquiry + 1))
        real, batch = self.stands_for[stand_in], state.position.word(links.batches + stand_in.index)
        other = next(
            thing
            for thing in model
            if model[thing] is model[real]
            and state.position.word(links.batches + thing.index) == batch
        )
        self.stands_for[stand_in], self.stands_for[other] = self.stands_for[other], real
        return state.apply(label_of(real, self.reader))


def told(state):
    views = [state.view(seat) for seat in range(state.players)]
    return views, [line.text for line in state.log(0) if line.kind == "say"]


@pytest.mark.parametrize("pack", ["amazons", "hanabi", "liars-dice"])
def test_a_recorded_game_ends_in_the_same_position(pack):
    game, chance = rulesdsl.load(pack), random.Random(4)
    game.runner = witness = Witness(game)
    real = game.new(seed=1)
    while not real.over:
        real.apply(chance.choice(real.legal_moves()).id)

    game.companion.runner = follower = Follower(game.companion, witness)
    state = game.new(seed=2, companion=True)
    for move in [*real.history, None]:
        while not state.over and state.position.question.site.rule == "the companion":
            follower.answer(state)
        if move:
            state.apply(move)
    assert told(state) == told(real) and len(state.history) > len(real.history)


RULES = """\
game "Camp":
  players: 2
kind card:
  back: "a card"
  worth: number = 1
card Owl: copies: 2
card Elk
card Yak:
  copy for each worth: 2, 3
kind omen
omen Rain, Sun
zone deck of card:
  seen by: nobody
  ordered: yes
zone omens of omen:
  seen by: nobody
zone sky of omen
extend kind player:
  zone hand of card:
    seen by: owner
var dice: list of number
on play:
  put cards in deck
  put every omen in omens
  shuffle deck
  shuffle omens
  deal 1 from omens to sky
  deal 1 from deck to player.hand for each player
  dice = (n * 10 + roll 6 for each n in 1 to 2)
  player 1 chooses card from (player 1).hand
  player 1 wins because "done"
"""


def test_what_is_asked_and_of_whom(tmp_path):
    game = rulesdsl.load(write_pack(tmp_path / "pack", RULES))
    state = game.new(seed=1, companion=True)
    assert state.prompt == "Shuffle deck. Who draws from it?"
    state.apply("We draw")
    state.apply("The program draws")
    assert state.prompt == "What came from deck to Player 1's hand?"
    assert [move.id for move in state.legal_moves()] == ["Owl", "Elk", "Yak, 2", "Yak, 3"]
    assert state.view(0)["zones"][-2]["things"] == [{"back": "a card"}]
    assert make_bot("search:5").choose(state) in state.legal_moves()
    state.apply("Owl")
    state.undo()
    state.apply("Elk")
    assert state.to_move == 1 and "Elk" not in str(state.log(1))
    state.apply("Elk")
    assert state.prompt.startswith("Somebody else has that one.")
    state.apply("Yak, 3")
    state.apply("4")
    state = pickle.loads(pickle.dumps(state))
    state.apply("6")
    assert state.view(0)["variables"]["dice"] == [14, 26]
    assert [move.id for move in state.legal_moves()] == ["Elk"]


def test_a_card_that_a_rule_names_is_not_asked_for(tmp_path):
    rules = RULES.replace("  shuffle omens\n", "  put Elk in (player 2).hand\n")
    state = rulesdsl.load(write_pack(tmp_path / "pack", rules)).new(companion=True)
    state.apply("We draw")
    assert state.prompt == "What came from deck to Player 1's hand?"
    assert "Elk" in str(state.view(1)["zones"][-1])
