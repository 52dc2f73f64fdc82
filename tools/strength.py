"""Measures how well the bots play. docs/performance.md has the figures.

python tools/strength.py packs [PACK…]   search against random and greedy
python tools/strength.py openspiel       search against OpenSpiel's MCTS, at equal time
python tools/strength.py team PACK       a co-operative game's win rates, by every setting
python tools/strength.py released        search beside version 1's, on that version's Amazons

Times are CPU time, so that other work on the machine counts for little.
"""

from __future__ import annotations

import io
import itertools
import json
import math
import os
import signal
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import rulesdsl
from rulesdsl.bots import make_bot
from rulesdsl.runtime.simulation.batches import Plan, Simulator

COMPETITIVE = ("connect-four", "hearts", "duel", "olympus", "champions", "superheroes")

RELEASED = "7aeafec"
ROOT = Path(__file__).resolve().parent.parent

bot_option = click.option("--bot", default="search", show_default=True)
seed_option = click.option("--seed", default=0, show_default=True)
games_option = click.option("--games", type=click.IntRange(1), default=200, show_default=True)


@click.group(help=__doc__)
def main() -> None:
    pass


def rate(points: float, games: int) -> str:
    """With Wilson's 95% interval."""
    z = 1.96
    middle = (points + z * z / 2) / (games + z * z)
    reach = z * math.sqrt(points * (games - points) / games + z * z / 4) / (games + z * z)
    return f"{points / games:6.1%} ({middle - reach:.0%} to {middle + reach:.0%})"


@main.command()
@click.argument("names", nargs=-1)
@bot_option
@games_option
@seed_option
def packs(names: tuple[str, ...], bot: str, games: int, seed: int) -> None:
    """One bot against a table of others, from each seat in turn."""
    for name in names or COMPETITIVE:
        game = rulesdsl.load(name)
        machine, players = game.machine("wasm"), game.default_players
        each = math.ceil(games / players)
        for rival in ("random", "greedy"):
            won = rivals_won = failed = 0
            started = time.process_time()
            for seat in range(players):
                bots = tuple(bot if other == seat else rival for other in range(players))
                simulator = Simulator(game, Plan(players, seed, bots=bots), machine)
                tally = simulator.play(each, first=seat * each)
                won += tally.wins[seat]
                rivals_won += sum(tally.wins) - tally.wins[seat]
                failed += tally.faults + tally.stalls
            played, seconds = each * players, time.process_time() - started
            click.echo(
                f"{name:13} {bot} against {players - 1} {rival:6} {rate(won, played):22}"
                f" each rival {rivals_won / played / (players - 1):5.1%}"
                f"  {played} games, {failed} failed, {seconds / played:.3f} s a game"
            )


@main.command()
@click.argument("name")
@click.option("--each", "varied", multiple=True, metavar="SETTING[=V,…]", help="Try its values.")
@click.option("--players", "counts", multiple=True, type=int, help="[default: every count]")
@bot_option
@games_option
@seed_option
def team(
    name: str, varied: tuple[str, ...], counts: tuple[int, ...], bot: str, games: int, seed: int
) -> None:
    """The same bot in every seat."""
    game = rulesdsl.load(name)
    machine = game.machine("wasm")
    values = {
        setting: listed.split(",") if listed else game.settings[setting].choices
        for setting, _, listed in (text.partition("=") for text in varied)
    }
    for chosen in itertools.product(*values.values()):
        settings = game.settle(dict(zip(values, chosen, strict=True)))
        for players in counts or range(game.min_players, game.max_players + 1):
            started = time.process_time()
            tally = Simulator(game, Plan(players, seed, settings, bots=(bot,)), machine).play(games)
            click.echo(
                f"{', '.join(chosen):26} {players} players {rate(tally.wins[0], games):22}"
                f" {tally.faults + tally.stalls} failed, {time.process_time() - started:.1f} s"
            )


@main.command()
@click.option("--simulations", default=1000, show_default=True, help="OpenSpiel's, for a move.")
@games_option
@seed_option
def openspiel(simulations: int, games: int, seed: int) -> None:
    """Connect Four. Before each game our effort is set to match the rival's time so far."""
    import pyspiel

    game, their_game = rulesdsl.load("connect-four"), pyspiel.load_game("connect_four")
    make_bot("search", seed).choose(game.new())  # Compiles the game.
    ours, theirs = Clock(), Clock()
    points, effort, efforts = 0.0, simulations, 0
    for number in range(games):
        evaluator = pyspiel.RandomRolloutEvaluator(1, seed + number)
        rival = pyspiel.MCTSBot(
            their_game, evaluator, 2.0, simulations, 1000, True, seed + number, False
        )
        bot, seat, before = make_bot(f"search:{effort}", seed + number), number % 2, ours.moves
        state, their_state = game.new(seed=0), their_game.new_initial_state()
        while not state.over:
            columns = their_state.legal_actions()
            if state.to_move == seat:
                index = ours.time(bot.choose, state).index
            else:
                index = columns.index(theirs.time(rival.step, their_state))
            state.apply(state.legal_moves()[index])
            their_state.apply_action(columns[index])
        points += (their_state.returns()[seat] + 1) / 2
        efforts += effort * (ours.moves - before)
        effort = max(1, int(efforts / ours.seconds * theirs.seconds / theirs.moves))
    click.echo(f"search scores {rate(points, games)} in {games} games; a draw counts half")
    click.echo(f"search:    {ours} for {efforts // ours.moves} playouts")
    click.echo(f"OpenSpiel: {theirs} for {simulations} simulations, with its solver")


@main.command()
@click.option("--players", default=5, show_default=True)
@click.option("--limit", default=360, show_default=True, help="Stop after so many seconds.")
@games_option
@seed_option
def released(players: int, limit: int, games: int, seed: int) -> None:
    """Both play the same seeds, starting at the same time. Compiling and practice are counted."""
    archive = subprocess.check_output(["git", "archive", RELEASED], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        command = [sys.executable, "-P", "-m", "rulesdsl", "simulate", f"{folder}/content/amazons"]
        command += f"--bot search --players {players} --games {games} --seed {seed}".split()
        running = {
            name: subprocess.Popen(
                [*command, "--jobs", "1", "--json"],
                env=os.environ | {"PYTHONPATH": str(code), "RULESDSL_CACHE": f"{folder}/cache"},
                stdout=subprocess.PIPE,
                # A job in the background inherits that Ctrl-C is ignored.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
            )
            for name, code in (("now", ROOT), (RELEASED, folder))
        }
        seconds, deadline = {}, time.monotonic() + limit
        for name, process in running.items():
            before = os.times().children_user
            try:
                process.wait(max(deadline - time.monotonic(), 0))
            except subprocess.TimeoutExpired:
                process.send_signal(signal.SIGINT)
            found = json.loads(process.communicate()[0])
            seconds[name] = (os.times().children_user - before) / found["games"]
            wins = f"{rate(found['wins'][0], found['games'])} of {found['games']} games"
            click.echo(f"{name:8} wins {wins}, in {seconds[name]:.3f} s a game")
    click.echo(f"{seconds[RELEASED] / seconds['now']:.2f} times as fast")


class Clock:
    """One player's thinking time."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.moves = 0

    def time(self, choose: Callable[[Any], Any], state: Any) -> Any:
        started = time.process_time()
        move = choose(state)
        self.seconds += time.process_time() - started
        self.moves += 1
        return move

    def __str__(self) -> str:
        return f"{1000 * self.seconds / self.moves:.2f} ms a move"


if __name__ == "__main__":
    main()
