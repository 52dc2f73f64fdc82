"""The packs that a server offers, each compiled once."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from rulesdsl.apps.server.refusal import Refusal
from rulesdsl.host.loading import load, load_sources
from rulesdsl.host.packs.find import bundled_packs, find_pack
from rulesdsl.host.packs.reading import gather
from rulesdsl.language.packs.layout import is_stray
from rulesdsl.runtime.names import title_of
from rulesdsl.runtime.saves import PackSource
from rulesdsl.tools.table.faces import Json, seat_color
from rulesdsl.tools.table.renderer import Stage

MOST_COMPILED = 24
Marks = list[tuple[str, int, int]]


class Library:
    """The one pack that was asked for, with its add-ons; or else every bundled pack."""

    def __init__(self, packs: Sequence[str] = ()) -> None:
        folders = [find_pack(pack) for pack in packs]
        self.folders = (
            {folders[0].resolve().name: folders}
            if folders
            else {name: [folder] for name, folder in bundled_packs().items()}
        )
        self._stages: OrderedDict[str, Stage] = OrderedDict()
        self._loaded: dict[str, Stage] = {}
        self._watched: dict[str, list[Path]] = {}
        self._lock = threading.RLock()

    def catalogue(self) -> list[Json]:
        """Reads only the manifests."""
        entries = []
        for name, folders in self.folders.items():
            sources = gather(folders).sources
            own = [s for s in sources if s.folder and s.folder.resolve() == folders[0].resolve()]
            description = own[0].manifest.description if own else ""
            entries.append({"name": name, "description": description})
        return entries

    def details(self, name: str) -> Json:
        stage = self.stage(name)
        game, looks = stage.game, stage.looks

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
            "players": [game.min_players, game.default_players, game.max_players],
            "colors": [seat_color(looks, seat) for seat in range(game.max_players)],
            "felt": looks.felt,
            "settings": settings,
        }

    def stage(self, name: str, *, afresh: bool = False) -> Stage:
        """Raises `RulesError` if the pack has errors."""
        if name not in self.folders:
            raise Refusal("This server has no such pack.", 404)
        with self._lock:
            if afresh or name not in self._loaded:
                self._watched.pop(name, None)
                game = load(*self.folders[name])
                self._loaded[name] = self._kept(game.sources, Stage(game))
            return self._loaded[name]

    def stage_of(self, sources: Sequence[PackSource]) -> Stage:
        """For a saved game, which brings its packs along."""
        with self._lock:
            known = self._stages.get(_digest(sources))
        return known or self._kept(sources, Stage(load_sources(sources)))

    def marks(self, name: str) -> Marks:
        """Something that changes when a file of the pack, or of one that it requires, is saved."""
        if (roots := self._watched.get(name)) is None:
            found = [source.folder for source in gather(self.folders[name]).sources]
            roots = self._watched[name] = [folder for folder in found if folder]
        marks = []
        for root in roots:
            for folder, inner, files in os.walk(root):
                inner[:] = [entry for entry in inner if not is_stray(entry)]
                for file in (os.path.join(folder, f) for f in files if not is_stray(f)):
                    with contextlib.suppress(OSError):
                        facts = os.stat(file)
                        marks.append((file, facts.st_mtime_ns, facts.st_size))
        return sorted(marks)

    def _kept(self, sources: Sequence[PackSource], stage: Stage) -> Stage:
        with self._lock:
            stage = self._stages.setdefault(_digest(sources), stage)
            if len(self._stages) > MOST_COMPILED:
                self._stages.popitem(last=False)
            return stage


def _digest(sources: Sequence[PackSource]) -> str:
    text = json.dumps([asdict(source) for source in sources], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()
