"""What version 1 promised. The files beside this one are never regenerated or edited.

A later version may add to the surface, and must still open these packs and saves.
"""

import dataclasses
import inspect
import json
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import rulesdsl
from rulesdsl.cli.main import main

HERE = Path(__file__).parent


def recorded(name):
    return json.loads((HERE / name).read_text("utf-8"))


def run(*arguments):
    result = CliRunner().invoke(main, [str(argument) for argument in arguments])
    assert result.exit_code == 0, result.output
    return result.stdout


def holds(new, old):
    """Whether `new` has all that `old` has. It may have more keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def play_on(state, moves):
    for number in range(moves):
        if not state.over:
            legal = state.legal_moves()
            state.apply(legal[number % len(legal)])
    return state


@pytest.mark.parametrize("path", sorted(HERE.glob("saves/*.save")), ids=lambda path: path.stem)
def test_a_save_opens_whole_and_goes_on_the_same(path):
    expected = recorded(f"saves/{path.stem}.json")
    state = rulesdsl.restore(path.read_text("utf-8"))
    assert holds(state.view(None), expected["view"])
    assert play_on(state, 20).history == expected["history"]


def test_a_pack_and_its_add_on_mean_the_same():
    run("test", HERE / "packs", "--games", 5)
    arguments = ("--games", 200, "--seed", 1, "--jobs", 1, "--json")
    report = json.loads(run("simulate", HERE / "packs/more", *arguments))
    assert holds(report, recorded("simulate.json"))
    assert {"executor", "seconds"} <= set(report)


def parameters(function):
    return [
        [p.name, p.kind.name, p.default is p.empty and not p.kind.name.startswith("VAR")]
        for p in inspect.signature(function).parameters.values()
    ]


@pytest.mark.parametrize("name", recorded("python.json"))
def test_python_name(name):
    state = rulesdsl.load(HERE / "packs/more").new(seed=1)
    owner, _, member = name.rpartition(".")
    holder = {"": rulesdsl, "Game": state.game, "State": state}.get(owner)
    if holder is None:
        kind = getattr(rulesdsl, owner)
        assert member in {field.name for field in dataclasses.fields(kind)} | set(dir(kind))
        return
    found, promised = getattr(holder, member), recorded("python.json")[name]
    if promised is not None:
        now = parameters(found)
        assert now[: len(promised)] == promised
        assert not any(required for _, _, required in now[len(promised) :])


def flags(name):
    command = main.get_command(click.Context(main), name)
    return {
        flag: list(getattr(option.type, "choices", ()))
        for option in command.params
        if isinstance(option, click.Option)
        for flag in option.opts + option.secondary_opts
    }


@pytest.mark.parametrize("name", recorded("commands.json"))
def test_command(name):
    now = flags(name)
    for flag, choices in recorded("commands.json")[name].items():
        assert set(choices) <= set(now[flag])
