"""What `simulate`, `balance` and `tune` share: their options, their crew, and its failures."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import click

from rulesdsl.apps.cli.options import players_option, set_option, with_option
from rulesdsl.apps.cli.output import needs_extra, show_diagnostics, tell
from rulesdsl.apps.cli.progress import Bar
from rulesdsl.diagnostics.text import printable
from rulesdsl.host.crew import Crew
from rulesdsl.host.replays import keep_replay, replay_command
from rulesdsl.host.workers import WorkerError, Workers, cores
from rulesdsl.runtime.errors import SettingsError
from rulesdsl.runtime.machines.choice import Executor, best_executor
from rulesdsl.runtime.simulation.tally import SHOWN_FAILURES
from rulesdsl.tools.balance.scheduler import Run

Command = TypeVar("Command", bound=Callable[..., Any])


@dataclass(frozen=True)
class Asked:
    """The options that `playing_options` gives a command, which takes them as `**options`."""

    add_ons: tuple[str, ...]
    settings: dict[str, str]
    players: int | None
    games: int
    seed: int
    bots: tuple[str, ...]
    jobs: int | None
    cluster: str | None
    executor: Executor | None
    as_json: bool


def playing_options(
    bot: str, games: int, games_help: str, game_counts: tuple[int, int] = (1, 2**32)
) -> Callable[[Command], Command]:
    """`bot` and `games` are the defaults."""
    options = [
        with_option,
        set_option,
        players_option,
        click.option(
            "--games",
            type=click.IntRange(*game_counts),
            default=games,
            show_default=True,
            metavar="N",
            help=games_help,
        ),
        click.option(
            "--seed", type=int, default=0, metavar="S", help="The same seed, the same games."
        ),
        click.option(
            "--bot",
            "bots",
            default=bot,
            show_default=True,
            metavar="BOT[,BOT…]",
            callback=lambda _, __, text: tuple(text.split(",")),
            help="random, greedy, search, or search:2000 for more effort. "
            "One for all, or one a seat.",
        ),
        click.option(
            "--jobs",
            type=click.IntRange(min=1),
            metavar="N",
            help="How many processes play.  [default: one for each core]",
        ),
        click.option("--cluster", metavar="ADDRESS", help="Play on this dask scheduler's workers."),
        click.option("--executor", type=click.Choice(["wasm", "python"]), help="[default: wasm]"),
        click.option("--json", "as_json", is_flag=True, help="Print the result as JSON."),
    ]

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


class Session:
    """A crew with a progress bar. `interrupted` is whether Ctrl-C has cut `playing` short."""

    def __init__(self, asked: Asked) -> None:
        jobs, cluster = asked.jobs, asked.cluster
        if cluster is not None and jobs is not None:
            raise click.UsageError("Give --jobs or --cluster: a cluster's own workers play.")
        self.bar = Bar()
        self.interrupted = False
        executor = _usable(asked.executor)
        with _explained():
            self.crew = Crew(executor, jobs or cores(), _cluster(cluster, executor))
        self.crew.progress = lambda progress: self.bar(*progress)

    @contextlib.contextmanager
    def playing(self) -> Iterator[Crew]:
        """Ctrl-C leaves the block, and the command goes on to report what it has."""
        try:
            with _explained(), contextlib.closing(self.crew):
                yield self.crew
        except KeyboardInterrupt:
            self.interrupted = True
        finally:
            self.bar.clear()
        if self.interrupted:
            tell("Interrupted. These are the results so far.")

    def report_failures(self, runs: Sequence[Run]) -> list[dict[str, Any]]:
        """Shows where a few games stalled or had a fault, and keeps their saves."""
        reports: dict[tuple[int, int | None], dict[str, Any]] = {}
        for run in runs:
            for failure in run.tally.shortest_failures():
                place = id(run.game), failure.site
                if place in reports or len(reports) == SHOWN_FAILURES:
                    continue
                fault = run.simulator().explain(failure)
                assert fault.save is not None
                path = keep_replay(fault.save)
                show_diagnostics(fault.diagnostics, fault.sources)
                tell(f"To see game {failure.number}: {replay_command(path)}")
                where = {"game": failure.number, "file": fault.file, "line": fault.line}
                reports[place] = where | {"cause": fault.cause, "replay": str(path)}
        return list(reports.values())


@contextlib.contextmanager
def as_usage(*errors: type[Exception]) -> Iterator[None]:
    """Makes a wrong setting, or one of these errors, a message and exit code 2."""
    expected: tuple[type[Exception], ...] = (SettingsError, *errors)
    try:
        yield
    except expected as error:
        raise click.UsageError(printable(str(error))) from None


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        with as_usage():
            yield
    except WorkerError as error:
        raise click.ClickException(printable(str(error))) from None


def _cluster(address: str | None, executor: Executor) -> Workers | None:
    if address is None:
        return None
    if not address.strip():
        raise click.UsageError("--cluster needs the address that `dask scheduler` prints.")
    with needs_extra("cluster"):
        from rulesdsl.host.cluster import Cluster
    return Cluster(address, tell, executor)


def _usable(executor: Executor | None) -> Executor:
    if executor != "python" and best_executor() == "python":
        if executor:
            raise click.UsageError("--executor wasm needs wasmtime, which is not installed.")
        tell("wasmtime is not installed: using the interpreter, which is slower.")
    return executor or best_executor()
