"""The packs that a hall offers, each compiled once."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any, Protocol

from rulesdsl.diagnostics.record import RulesError
from rulesdsl.runtime.errors import SettingsError
from rulesdsl.runtime.game import Game
from rulesdsl.runtime.names import title_of
from rulesdsl.runtime.saves import PackSource
from rulesdsl.tools.table.faces import Json, seat_color
from rulesdsl.tools.table.refusal import Refusal, in_words
from rulesdsl.tools.table.renderer import Stage

MOST_COMPILED = 24


class Packs(Protocol):
    """Where packs come from. A method may raise `RulesError` or a `Refusal`."""

    def names(self) -> Sequence[str]: ...

    def description(self, name: str) -> str: ...

    def load(self, name: str) -> Game:
        """The pack, with its add-ons, as its files are now."""

    def load_sources(self, sources: Sequence[PackSource]) -> Game: ...

    def add_scenario(self, name: str, stem: str, text: str) -> str:
        """Adds `scenarios/STEM.rules` to a pack, unless it fails `check`. Says where it is."""


class Library:
    """`settings` are chosen at first, in each pack that has them."""

    def __init__(self, packs: Packs, settings: Mapping[str, Any] | None = None) -> None:
        self.packs = packs
        self.settings = dict(settings or {})
        self._by_digest: dict[str, Stage] = {}
        self._loaded: dict[str, Stage | RulesError | Refusal] = {}

    def catalogue(self) -> list[Json]:
        return [{"name": n, "description": self.packs.description(n)} for n in self.packs.names()]

    def details(self, name: str) -> Json:
        stage = self.stage(name)
        game, looks, goals = stage.game, stage.looks, stage.teacher.wording.guide.goals

        def note(choice: str) -> str:
            things = game.names.things_called(choice)
            return things[0].definition.description if things else ""

        def title(choice: str) -> str:
            things = game.names.things_called(choice)
            return title_of(things[0]) if things else choice

        settings = [
            asdict(setting)
            | {"notes": [*map(note, setting.choices)], "titles": [*map(title, setting.choices)]}
            for setting in game.settings.values()
        ]
        return {
            "title": game.title,
            "about": " ".join(game.program.rules.doc.split()),
            "goals": [p for goal in goals if not goal.owner for p in goal.paragraphs],
            "players": [game.min_players, game.default_players, game.max_players],
            "colors": [seat_color(looks, seat) for seat in range(game.max_players)],
            "felt": looks.felt,
            "settings": settings,
            "chosen": self.chosen(game),
        }

    def chosen(self, game: Game) -> dict[str, Any]:
        chosen: dict[str, Any] = {}
        for name, value in self.settings.items():
            with suppress(SettingsError):
                chosen |= game.settle({name: value})
        return chosen

    def check_settings(self) -> None:
        """Raises `SettingsError` for a setting that fits no pack. One with errors is left out."""
        names = self.packs.names()
        for setting, value in self.settings.items():
            objection = None
            for stage in filter(None, (self.latest(name)[0] for name in names)):
                try:
                    stage.game.settle({setting: value})
                    break
                except SettingsError as error:
                    if len(names) == 1 or setting in stage.game.settings:
                        objection = error
                    objection = objection or SettingsError(f'No game has a setting "{setting}".')
            else:
                if objection:
                    raise objection

    def stage(self, name: str) -> Stage:
        """Raises `RulesError` if the pack has errors."""
        if name not in self._loaded:
            if name not in self.packs.names():
                raise Refusal("This server has no such pack.", 404)
            self.edited(name)
        if not isinstance(loaded := self._loaded[name], Stage):
            raise loaded.with_traceback(None)
        return loaded

    def edited(self, name: str) -> None:
        """Loads a pack again. In author mode, its tables follow at their next request."""
        try:
            game = self.packs.load(name)
            self._loaded[name] = self._kept(game.sources, Stage(game))
        except (RulesError, Refusal) as error:
            self._loaded[name] = error

    def latest(self, name: str) -> tuple[Stage | None, str]:
        """The pack, unless it has errors; and what is wrong with it."""
        try:
            stage = self.stage(name)
        except RulesError as error:
            return None, in_words(error)
        except Refusal as refusal:
            return None, str(refusal)
        warnings = stage.warnings
        return stage, in_words(RulesError(warnings, stage.game.files)) if warnings else ""

    def stage_of(self, sources: Sequence[PackSource]) -> Stage:
        """For a saved game, which brings its packs along."""
        known = self._by_digest.get(_digest(sources))
        return known or self._kept(sources, Stage(self.packs.load_sources(sources)))

    def name_of(self, sources: Sequence[PackSource]) -> str | None:
        """The pack on offer that these are a version of."""
        wanted = {source.name for source in sources}
        names = self.packs.names()
        for name in names if len(names) == 1 else wanted.intersection(names):
            stage, _ = self.latest(name)
            if wanted == {s.name for s in stage.game.sources} if stage else name in wanted:
                return name
        return None

    def _kept(self, sources: Sequence[PackSource], stage: Stage) -> Stage:
        stage = self._by_digest.setdefault(_digest(sources), stage)
        for oldest in list(self._by_digest)[:-MOST_COMPILED]:
            self._by_digest.pop(oldest, None)
        return stage


def _digest(sources: Sequence[PackSource]) -> str:
    text = json.dumps([asdict(source) for source in sources], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()
