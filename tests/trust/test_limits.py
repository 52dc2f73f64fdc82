"""Oversized packs are refused by name. tools/bench_limits.py times these and the slower ones."""

import re
from pathlib import Path

import pytest
from oversized import CASES, Case, game, lines

import rulesdsl
from rulesdsl.compiler import wasm
from rulesdsl.compiler.kernel import layout
from rulesdsl.compiler.lower import reactions
from rulesdsl.language.check import environment
from rulesdsl.language.check.declarations import definitions, kinds, routines, tables, things
from rulesdsl.language.check.expressions import phrases
from rulesdsl.language.check.lints import whole_game
from rulesdsl.language.check.statements import blocks
from rulesdsl.language.model import sizes
from rulesdsl.language.packs import limits as packs
from rulesdsl.language.syntax import limits as syntax
from rulesdsl.recursion import deep_recursion
from rulesdsl.runtime import messages as told
from rulesdsl.runtime import runner
from rulesdsl.runtime.machines.machine import Trap
from rulesdsl.runtime.simulation.batches import Plan, Simulator

QUICK = [
    *("a YAML alias bomb", "packs that require each other", "10,000 brackets", "a wide table"),
    *("a billion copies", "copies for each of each", "a huge state", "many zones", "many maps"),
    *("a chain of else if", "a chain of choices", "a chain of deep queries", "a chain of fields"),
    *("a chain of copies", "many ways to read a line", "long lists in many things", "long titles"),
    *("wide bags in many things", "a list that doubles", "nested where in a field", "many kinds"),
    *("nested keys", "nested if able", "a verb that calls itself", "an endless loop"),
    *("two reactions that feed each other", "two whenever that feed each other", "a huge choice"),
    *("nested where", "a loop over a large zone", "a loop of long messages", "calls that double"),
]


def load(rules, folder):
    return rulesdsl.load(Case(lambda: rules).write(folder))


@pytest.mark.parametrize("name", QUICK)
@pytest.mark.long_for("calls that double")
def test_it_is_refused_by_name(name, tmp_path):
    with pytest.raises(rulesdsl.RulesError, match=CASES[name].refusal):
        rulesdsl.load(CASES[name].write(tmp_path)).new()


@pytest.mark.parametrize(
    ("module", "limit", "rules", "words"),
    [
        (environment, "MOST_ERRORS", lines(30, "var v@: numbr@"), "after 20 errors"),
        (environment, "MOST_ROUTINES", lines(30, "event e@"), "20 verbs"),
        (environment, "MOST_FIELDS", "kind k:\n" + lines(30, "  f@: flag"), "20 fields"),
        (things, "MOST_VALUES", "kind k\nk K: copies: 9", "20 fields between"),
        (whole_game, "MOST_PARTS", lines(9, "on setup: n += @"), "with its reactions"),
        (whole_game, "MOST_IN_A_BAG", "kind k\nk K: copies: 21\non setup: n = count(2 K)", "A bag"),
        (tables, "LONGEST_KEY", f"query q:\n  | (n{' + n' * 10}) | 1 |\n  | | 1 |", "20 parts"),
        (phrases, "MOST_EXCESS", CASES["many ways to read a line"].make(), "stops here"),
    ],
)
def test_a_lowered_limit_is_named(module, limit, rules, words, tmp_path, monkeypatch):
    monkeypatch.setattr(module, limit, 20)
    with pytest.raises(rulesdsl.RulesError, match=words):
        load(rules if rules.startswith("game") else game(rules), tmp_path)


def test_the_longest_chain_of_else_if_runs(tmp_path):
    chain = lines(blocks.DEEPEST - 2, 'else if n == @: say "@"')
    state = load(game(play=f"n = 97\nif n < 0: n = 1\n{chain}"), tmp_path).new()
    assert [line.text for line in state.log(0)] == ["97"]


def test_the_holes_of_messages_are_not_free(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "MOST_TOLD", 100_000)
    rules = game(play='repeat 9 times: say "{count((1 to 5000) where it > n)}"')
    with pytest.raises(rulesdsl.RuleFault, match="say too much"):
        load(rules, tmp_path).new()


def test_a_long_trace_is_cut_and_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "MOST_TOLD", 10_000)
    state = load(game(play="repeat 1000 times: n += 1"), tmp_path).new(trace=True)
    log = state.log(0, trace=True)
    assert state.view(0)["variables"]["n"] == 1000
    assert len(log) < 100 and "stops here" in log[-1].text


def test_following_hidden_things_is_not_free(tmp_path):
    loaded = rulesdsl.load(CASES["a loop of secret moves"].write(tmp_path))
    machine = loaded.machine("wasm")
    machine.write(layout.STATE, loaded.blank_image(2, {}))
    with pytest.raises(Trap) as raised:
        machine.call("begin", 0)
    assert "too many hidden things" in loaded.program.sites[raised.value.site].message


def test_a_game_that_never_ends(tmp_path, monkeypatch):
    loaded = rulesdsl.load(CASES["a game that never ends"].write(tmp_path))
    assert Simulator(loaded, Plan(2), loaded.machine("wasm")).play(2).stalls == 2
    monkeypatch.setattr(layout, "MOST_DECISIONS", 50)
    state = loaded.new()
    with pytest.raises(rulesdsl.RuleFault, match="has not ended after 50"):
        while True:
            state.apply("1")


def test_the_end_of_a_long_log_can_be_read_alone(tmp_path):
    state = rulesdsl.load(CASES["a game that never ends"].write(tmp_path)).new()
    for move in "1212":
        state.apply(move)
    assert [(line.moves, line.text) for line in state.log(0, since=3)] == [(3, "1"), (4, "2")]


def test_the_interpreters_own_stack_running_out_is_a_rule_fault(tmp_path, monkeypatch):
    loaded = rulesdsl.load(CASES["a deep verb that calls itself"].write(tmp_path))
    monkeypatch.setattr(deep_recursion, "LIMIT", 0)
    with pytest.raises(rulesdsl.RuleFault, match="too deep"):
        loaded.new()


def test_a_rule_that_is_too_long_for_webassembly(tmp_path, monkeypatch):
    monkeypatch.setattr(wasm, "MOST_LOCALS", 5)
    with pytest.raises(rulesdsl.RulesError, match="too long for WebAssembly"):
        load(game(), tmp_path).machine("wasm")


def test_looking_ahead_sees_through_verbs_that_use_each_other(tmp_path):
    verbs = (
        "verb first (k: number):\n  if k > 0: second\n  else: require n > 0\nverb second: first 0"
    )
    menu = 'player 1 chooses:\n  option "A": first 0\n  option "B": second\n  option "C"'
    assert [move.id for move in load(game(verbs, menu), tmp_path).new().legal_moves()] == ["C"]


def test_the_page_of_limits_has_every_figure():
    page = (Path(__file__).parents[2] / "docs/limits.md").read_text("utf-8")
    figures = {int(figure.replace(",", "")) for figure in re.findall(r"\d[\d,]*", page)}
    modules = (
        packs,
        syntax,
        whole_game,
        phrases,
        blocks,
        tables,
        things,
        environment,
        definitions,
        kinds,
    )
    missing = [
        name
        for module in (*modules, routines, reactions, sizes, layout, told)
        for name, value in vars(module).items()
        if re.match("MAX_|MOST_|LONGEST_|LARGEST_|DEEPEST|.*_A_MOVE", name) and value not in figures
    ]
    assert missing == []
