"""`rulesdsl test`"""

from __future__ import annotations

import itertools
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import click

from rulesdsl.apps.cli.options import paths_argument, with_option
from rulesdsl.apps.cli.output import CONTENT_ERROR, say, wants_color
from rulesdsl.diagnostics.formats import render
from rulesdsl.diagnostics.record import Diagnostic, RulesError
from rulesdsl.diagnostics.text import printable
from rulesdsl.host.files import write_atomically
from rulesdsl.host.packs.find import NoPackHere, discover, shown
from rulesdsl.host.packs.reading import analyse
from rulesdsl.host.replays import keep_replay, replay_command
from rulesdsl.language.model.english import counted
from rulesdsl.runtime.machines.choice import best_executor
from rulesdsl.tools.testing.cases import Case, Problem
from rulesdsl.tools.testing.coverage import Gaps
from rulesdsl.tools.testing.junit import junit
from rulesdsl.tools.testing.random_games import USUAL_GAMES
from rulesdsl.tools.testing.scenarios import TRACE_LINES
from rulesdsl.tools.testing.suite import Options, Suite


@click.command("test")
@paths_argument
@with_option
@click.option(
    "-k",
    "words",
    metavar="TEXT",
    default="",
    help="Run only the scenarios with this in their name, file or `covers`, and no random games.",
)
@click.option(
    "--games",
    type=click.IntRange(min=0),
    metavar="N",
    help=f"Random games for each player count and setting.  [default: {USUAL_GAMES['wasm']}]",
)
@click.option("--seed", type=int, default=0, metavar="S", help="The seed of the random games.")
@click.option("--coverage", is_flag=True, help="Also list the things none of whose rules ran.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option(
    "--trace",
    type=click.IntRange(min=0),
    default=TRACE_LINES,
    show_default=True,
    metavar="N",
    help="How many of the last events to show for a failed scenario.",
)
@click.option(
    "--junit",
    "junit_file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the results as JUnit XML.",
)
@click.option(
    "--replays",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to save games that fail.  [default: the cache]",
)
def command(
    paths: tuple[str, ...],
    add_ons: tuple[str, ...],
    words: str,
    games: int | None,
    seed: int,
    coverage: bool,
    strict: bool,
    trace: int,
    junit_file: Path | None,
    replays: Path | None,
) -> None:
    """Run packs' scenarios, and random games under their invariants.

    PATH is a pack, a file in a pack, or a folder with packs under it.
    """
    if games is None:
        games = 0 if words else USUAL_GAMES[best_executor()]
    try:
        folders = {folder.resolve(): folder for path in paths for folder in discover(path)}
    except NoPackHere as error:
        raise click.ClickException(printable(str(error))) from None
    results: dict[str, list[Case]] = {}
    for folder in folders.values():
        options = Options(games, seed, words, coverage, trace)
        suite = Suite(analyse([folder, *add_ons]), shown(folder), options)
        results.setdefault(suite.name, []).extend(_run(suite, strict, replays))
    if junit_file:
        junit_file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(junit_file, junit(results))
    cases = [case for each in results.values() for case in each]
    if words and not cases:
        raise click.ClickException(f"No scenario has `{printable(words)}` in it.")
    if any(case.problems for case in cases):
        sys.exit(CONTENT_ERROR)


def _run(suite: Suite, strict: bool, replays: Path | None) -> list[Case]:
    """Prints each failure as it comes, and then a summary."""
    sources = suite.analysis.sources
    cases: list[Case] = []
    try:
        for case in suite.cases():
            problems = [_with_replay(problem, replays) for problem in case.problems]
            _show_failure(case, problems, cases, sources)
            cases.append(replace(case, problems=problems))
    except RulesError as error:
        _show(error.diagnostics, sources)
        say(f"{suite.name}: not tested, because it has errors.")
        return [*cases, _check_case([d for d in error.diagnostics if d.severity == "error"])]
    warnings = suite.analysis.diagnostics + suite.warnings
    _show(warnings, sources)
    if (gaps := suite.gaps()) and (gaps.missed or suite.options.coverage):
        _show_gaps(gaps if suite.options.coverage else replace(gaps, unplayed=[]))
    summary = _summary(cases)
    if strict and warnings:
        cases.append(_check_case(warnings))
        summary += "; the warnings fail --strict"
    say(f"{suite.name}: {summary}.")
    return cases


def _check_case(diagnostics: list[Diagnostic]) -> Case:
    return Case("check", "check", diagnostics[0].span, 0, list(map(Problem, diagnostics)))


def _with_replay(problem: Problem, folder: Path | None) -> Problem:
    if problem.save is None:
        return problem
    command = replay_command(keep_replay(problem.save, folder))
    return replace(problem, details=[*problem.details, f"To see that game: {command}"])


def _show_failure(
    case: Case, problems: list[Problem], earlier: list[Case], sources: Mapping[str, str]
) -> None:
    if not problems:
        return
    say(f"FAILED {case.group}: {case.name}")
    shown = {problem.diagnostic for other in earlier for problem in other.problems}
    for problem in problems:
        if case.games and problem.diagnostic in shown:
            say(f"  As above: {problem.diagnostic.span}. {' '.join(problem.details)}")
            continue
        _show([problem.diagnostic], sources)
        for line in problem.details:
            say(f"  {line}")
        if problem.events:
            say(f"  --trace {problem.events} shows all that happened.")
    say("")


def _show_gaps(gaps: Gaps) -> None:
    missed = sum(map(len, gaps.missed.values()))
    say(f"Coverage: {gaps.lines - missed} of {gaps.lines} lines of rules ran.")
    for file, lines in gaps.missed.items():
        say(f"  Not reached in {file}: {_ranges(lines)}")
    for definition in gaps.unplayed:
        name, span = definition.label, definition.span
        say(f"  Never played: {definition.kind.name} {name} ({span.path}:{span.line})")


def _ranges(lines: list[int]) -> str:
    runs = (
        [line for _, line in run]
        for _, run in itertools.groupby(enumerate(lines), lambda pair: pair[1] - pair[0])
    )
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _summary(cases: list[Case]) -> str:
    scenarios = [case for case in cases if case.group == "scenarios"]
    passed = sum(not case.problems for case in scenarios)
    summary = f"{passed} of {len(scenarios)} scenarios passed" if scenarios else "no scenarios"
    if setups := [case for case in cases if case.group != "scenarios"]:
        verdict = "FAILED" if any(case.problems for case in setups) else "passed"
        summary += f"; {counted(sum(case.games for case in setups), 'random game')} {verdict}"
    return summary


def _show(diagnostics: Sequence[Diagnostic], sources: Mapping[str, str]) -> None:
    color = wants_color(sys.stdout)
    if diagnostics:
        click.echo(render(diagnostics, "text", sources, color), nl=False, color=color)
