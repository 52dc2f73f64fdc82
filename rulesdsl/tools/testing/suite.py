"""Runs all the tests of one pack."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from rulesdsl.compiler.lower.compiler import compile_rules
from rulesdsl.diagnostics.record import Diagnostic
from rulesdsl.language.check.load import Analysis
from rulesdsl.language.model.scenario import Scenario
from rulesdsl.runtime.building import sources_of
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.machines.choice import best_executor
from rulesdsl.runtime.names import folded
from rulesdsl.runtime.runner import Runner
from rulesdsl.tools.testing.cases import Case
from rulesdsl.tools.testing.coverage import Coverage, Gaps
from rulesdsl.tools.testing.random_games import USUAL_GAMES, display, random_games
from rulesdsl.tools.testing.scenarios import TRACE_LINES, run_scenario


@dataclass(frozen=True)
class Options:
    """`games` is for each set-up. `words` picks scenarios by name, file or what they cover."""

    games: int = 100
    seed: int = 0
    words: str = ""
    coverage: bool = False
    trace: int = TRACE_LINES


class Suite:
    """The tests of the pack at `root`. Those of the packs that it requires are theirs to run."""

    def __init__(self, analysis: Analysis, root: str, options: Options) -> None:
        self.options = options
        self.analysis = analysis
        self.root = root
        self.name = next((p.name for p in self.analysis.packs if p.root == self.root), self.root)
        self.warnings: list[Diagnostic] = []
        """About texts that could not be worked out as the tests ran."""
        self._coverage: Coverage | None = None

    def cases(self) -> Iterator[Case]:
        """Runs each test as it is asked for. Raises `RulesError` if the pack has errors."""
        options, rules = self.options, self.analysis.checked()
        scenarios = [scenario for scenario in rules.scenarios if self._is_wanted(scenario)]
        plays = bool(options.games) and rules.has_game
        if not (scenarios or plays or options.coverage):
            return
        is_watched = plays or options.coverage
        wanted = replace(rules, scenarios=scenarios)
        program = compile_rules(wanted, scenarios=True, coverage=is_watched)
        game = Game(program, sources_of(self.analysis))
        coverage = self._coverage = Coverage(game, self.root) if is_watched else None
        lines = coverage.sites if coverage else None
        game.runner = Runner(program, game.names, game.files, builds=game.builds, lines=lines)
        for scenario in scenarios:
            yield run_scenario(game, scenario, game.runner, options.trace)
        if coverage and plays:
            yield from random_games(game, coverage.machine, options.games, options.seed, coverage)
            share = min(1, options.games / USUAL_GAMES[best_executor()])
            yield display(game, options.seed, share)
        self._note_texts(game)

    def gaps(self) -> Gaps | None:
        """What the tests have not reached, unless they were only scenarios."""
        return self._coverage.gaps() if self._coverage else None

    def _is_wanted(self, scenario: Scenario) -> bool:
        file = scenario.span.file.removeprefix(self.root)
        return scenario.pack == self.name and any(
            folded(self.options.words) in folded(text)
            for text in (scenario.name, file, *scenario.covers)
        )

    def _note_texts(self, game: Game) -> None:
        for number in sorted(game.runner.unfilled):
            warning = Diagnostic(
                "unfilled-text",
                "A value in this text could not be worked out, so players would see `?`.",
                game.program.sites[number].span,
                "It may be a field of `none`, or a division by zero.",
                "warning",
            )
            if warning not in self.warnings:
                self.warnings.append(warning)
