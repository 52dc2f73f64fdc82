"""Where a web worker enters Python. See page/python.js and page/worker.js."""

from __future__ import annotations

import base64
import gc
import importlib
import json
import os
import pickle
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

from rulesdsl.apps.lsp.project import Project
from rulesdsl.apps.studio import calls
from rulesdsl.apps.studio.bench import Bench
from rulesdsl.apps.studio.shelf import Shelf
from rulesdsl.apps.studio.starting import templates
from rulesdsl.host.packs.find import bundled_packs
from rulesdsl.language.check.load import analyse_sources
from rulesdsl.language.packs.layout import MANIFEST
from rulesdsl.tools.balance.jobs import Job, Outcome, Player
from rulesdsl.tools.table.refusal import Refusal

_IMPORTED_LATE = ("jsonschema", "rulesdsl.compiler.lower.compiler")


class WebWorkers:
    """See page/players.js. Jobs and outcomes pass only between our own workers."""

    def __init__(self, workers: Any) -> None:
        self._workers = workers

    def room(self) -> int:
        return 2 * int(self._workers.count)

    def send(self, job: Job) -> None:
        self._workers.send(_packed(job))

    def received(self) -> list[Outcome]:
        answers = json.loads(self._workers.received())
        for answer in answers:
            if "error" in answer:
                raise Refusal(answer["error"], 503)
        return [_unpacked(answer["outcome"]) for answer in answers]

    def close(self) -> None:
        self._workers.close()


def _packed(value: Job | Outcome) -> str:
    return base64.b64encode(pickle.dumps(value)).decode()


def _unpacked(text: str) -> Any:
    return pickle.loads(base64.b64decode(text))


def prepare() -> None:
    """Does what every worker would, before the memory's snapshot. It must not touch JavaScript."""
    gc.set_threshold(50_000)
    for module in _IMPORTED_LATE:
        importlib.import_module(module)
    analyse_sources([("any", {"pack.yaml": "name: any", "any.rules": 'game "Any"'})])
    # The files of a game that most packs build on are parsed once, for all workers.
    for game in {template["game"] for template in templates() if template["isStarter"]}:
        Project().focused(bundled_packs()[game] / MANIFEST)
    gc.freeze()


def start(folder: str, workers: Any) -> Callable[[str, str], str]:
    """Gives the function that answers a call, from JSON to JSON."""
    random.seed()
    os.makedirs(folder)
    os.chdir(folder)
    bench = Bench(Shelf(Path(folder)), lambda: WebWorkers(workers))
    player = Player()

    def play(job: str) -> dict[str, str]:
        return {"outcome": _packed(player.play(_unpacked(job)))}

    def answer(name: str, body: str) -> str:
        if name == "play":
            status, told = calls.in_words(lambda: play(json.loads(body)["job"]))
        else:
            status, told = calls.answer(bench, name, json.loads(body))
        return json.dumps({"status": status, "body": told})

    return answer
