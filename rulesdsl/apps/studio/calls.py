"""What the page may ask of Python, in a browser or behind a server. Each call takes JSON."""

from __future__ import annotations

import time
import traceback
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import Any

from rulesdsl.apps.lsp.answers import Json
from rulesdsl.apps.lsp.project import path_of
from rulesdsl.apps.lsp.rename import CannotRename
from rulesdsl.apps.server.packs import marks_of
from rulesdsl.apps.studio import archives, pages, sheets, starting, things
from rulesdsl.apps.studio.balancing import Balancing, simulation, study
from rulesdsl.apps.studio.bench import Bench
from rulesdsl.apps.studio.contents import as_base64, bytes_of, content_of, plain
from rulesdsl.apps.studio.desk import Desk
from rulesdsl.apps.studio.playing import own_settings
from rulesdsl.apps.studio.shelf import Clash, files_in
from rulesdsl.host.packs.find import UnknownPack
from rulesdsl.language.packs.layout import MANIFEST
from rulesdsl.language.packs.manifest import read_manifest
from rulesdsl.language.syntax.limits import MAX_ERRORS
from rulesdsl.tools.balance.edits import Edit
from rulesdsl.tools.scaffold.starters import CannotStart, open_kinds, slug
from rulesdsl.tools.table.refusal import Refusal, optional, part_of, with_status
from rulesdsl.tools.testing.cases import Case
from rulesdsl.tools.testing.suite import Options, Suite

Call = Callable[[Bench, Json], Any]
CALLS: dict[str, Call] = {}
STEP_SECONDS = 0.2
OUR_FAULT = (
    "That did not work, through a fault in rulesdsl and not in your pack. Your text is safe. "
    "For a report, the details are in the browser's console, or the terminal that runs the studio."
)


def answer(bench: Bench, name: str, body: Json) -> tuple[int, Any]:
    """The status is HTTP's. Unless it is 200, the answer has an `error` in words."""
    if name not in CALLS:
        return 404, {"error": "The studio has no such call."}
    return in_words(lambda: CALLS[name](bench, body))


def in_words(work: Callable[[], Any]) -> tuple[int, Any]:
    """Whatever goes wrong, the author is shown no traceback."""
    try:
        return with_status(work, "The disk")
    except (CannotRename, CannotStart, UnknownPack) as error:
        return 400, {"error": str(error)}
    except Exception:
        traceback.print_exc()
        return 500, {"error": OUR_FAULT}


def _call(call: Call) -> Call:
    CALLS[call.__name__] = call
    return call


# Files.


@_call
def packs(bench: Bench, body: Json) -> Json:
    return {"packs": bench.shelf.packs(), "taken": bench.shelf.taken()}


@_call
def read(bench: Bench, body: Json) -> Json:
    return {"files": bench.shelf.read(part_of(body, "pack", str))}


@_call
def stamp(bench: Bench, body: Json) -> Json:
    return {"stamp": str(hash(tuple(marks_of([bench.shelf.folder(part_of(body, "pack", str))]))))}


@_call
def write(bench: Bench, body: Json) -> Json:
    pack, clashes = part_of(body, "pack", str), []
    for change in part_of(body, "changes", list):
        path = part_of(change, "path", str)
        try:
            bench.shelf.write(pack, path, change.get("content"), change.get("expected"))
        except Clash as clash:
            clashes.append({"path": path, "content": clash.found})
    return {"clashes": clashes}


@_call
def to_zip(bench: Bench, body: Json) -> Json:
    """`unsaved` has files to put in place of those in the folder."""
    folder = bench.desk(body).folder
    files = {path: file.read_bytes() for path, file in files_in(folder)}
    for path, content in part_of(body, "unsaved", dict).items():
        files.pop(path, None)
        files |= {} if content is None else {plain(path): bytes_of(content)}
    return {"zip": as_base64(archives.zip_of(folder.name, files))}


@_call
def from_zip(bench: Bench, body: Json) -> Json:
    stored = archives.pack_in(bytes_of(body.get("zip")))
    files = {path: content_of(path, data) for path, data in stored.items()}
    manifest = files[MANIFEST] if isinstance(files[MANIFEST], str) else ""
    return {"name": slug(read_manifest(str(manifest), MANIFEST).name), "files": files}


@_call
def take_in(bench: Bench, body: Json) -> Json:
    """A file that was dropped. `meanings` are offered for a sheet that is not yet listed."""
    path, desk = plain(part_of(body, "file", str)), bench.desk(body)
    told: Json = {"content": content_of(path, bytes_of(body.get("content")))}
    if sheets.is_unlisted(part_of(body, "manifest", str), path):
        told["meanings"] = sheets.meanings(desk.sound().checked(), desk.own().name)
    return told


@_call
def list_sheet(bench: Bench, body: Json) -> Json:
    manifest, path = part_of(body, "manifest", str), plain(part_of(body, "file", str))
    return {"manifest": sheets.listed(manifest, path, body.get("entry"))}


@_call
def start(bench: Bench, body: Json) -> Json:
    """A new game; with a `kind`, an add-on for `game`, or else one more file for the pack."""
    title, kind = part_of(body, "title", str), optional(body, "kind", str)
    if kind is None:
        return starting.new_game(title)
    if game := optional(body, "game", str):
        return starting.new_add_on(game, kind, title)
    desk = bench.desk(body)
    if not desk.check().analysis.ok:
        raise Refusal("Mend the pack's errors first.")
    return starting.new_thing(desk.sound(), kind, title, desk.own())


# Writing. Each of these has the `text` of a `file`, and most a `position` in it.


def _typed(bench: Bench, body: Json) -> tuple[Desk, Path]:
    desk = bench.desk(body)
    return desk, desk.typed(part_of(body, "file", str), part_of(body, "text", str))


def _position(body: Json) -> Json:
    given = part_of(body, "position", dict)
    return {name: max(0, part_of(given, name, int)) for name in ("line", "character")}


@_call
def errors(bench: Bench, body: Json) -> Json:
    desk, path = _typed(bench, body)
    reading = desk.project.focused(path)
    return {"problems": [desk.problem(error, reading) for error in desk.answers.errors_in(path)]}


@_call
def completion(bench: Bench, body: Json) -> list[Json]:
    desk, path = _typed(bench, body)
    return desk.answers.completion(path, _position(body), snippets=True)


@_call
def hover(bench: Bench, body: Json) -> Json | None:
    desk, path = _typed(bench, body)
    return desk.answers.hover(path, _position(body))


@_call
def definition(bench: Bench, body: Json) -> Json | None:
    desk, path = _typed(bench, body)
    return desk.answers.definition(path, _position(body))


@_call
def prepare_rename(bench: Bench, body: Json) -> Json:
    desk, path = _typed(bench, body)
    return desk.answers.prepare_rename(path, _position(body))


@_call
def rename(bench: Bench, body: Json) -> Json:
    desk, path = _typed(bench, body)
    return desk.answers.rename(path, _position(body), part_of(body, "name", str))


@_call
def formatting(bench: Bench, body: Json) -> list[Json] | None:
    desk, path = _typed(bench, body)
    return desk.answers.formatting(path)


# The whole pack.


@_call
def check(bench: Bench, body: Json) -> Json:
    desk = bench.desk(body)
    reading = desk.check()
    found = reading.analysis.diagnostics[:MAX_ERRORS]
    told: Json = {"problems": [desk.problem(problem, reading) for problem in found]}
    if reading.analysis.ok:
        rules, own = reading.analysis.checked(), desk.own()
        told["requires"] = own.requires
        told["players"] = [rules.min_players, rules.default_players, rules.max_players]
        told["kinds"] = list(open_kinds(reading.analysis))
        told["scenarios"] = [
            {"name": scenario.name, **desk.place_of(scenario.span)}
            for scenario in rules.scenarios
            if scenario.pack == own.name
        ]
    return told


@_call
def source(bench: Bench, body: Json) -> Json:
    """The text of a file that the pack is checked with."""
    desk, wanted = bench.desk(body), part_of(body, "file", str)
    for file, text in desk.check().texts.items():
        if desk.name_of(path_of(file)) == wanted:
            return {"text": text}
    raise Refusal(f"The game has no file {PurePosixPath(wanted).name}.", 404)


@_call
def face(bench: Bench, body: Json) -> Json | None:
    desk = bench.desk(body)
    return pages.face_at(desk, part_of(body, "file", str), part_of(body, "line", int))


@_call
def add_picture(bench: Bench, body: Json) -> Json | None:
    desk, file, line = bench.desk(body), part_of(body, "file", str), part_of(body, "line", int)
    text = things.with_picture(desk, file, line, plain(part_of(body, "picture", str)))
    return {"text": text} if text else None


@_call
def cards(bench: Bench, body: Json) -> Json:
    """`warnings` are about rules that could not be put in words."""
    desk = bench.desk(body)
    html, found = pages.cards(desk), desk.press().warnings()[:MAX_ERRORS]
    return {"html": html, "warnings": [desk.remark(warning) for warning in found]}


@_call
def words(bench: Bench, body: Json) -> Json:
    return {"html": pages.words(bench.desk(body)), "warnings": []}


@_call
def follow(bench: Bench, body: Json) -> Json:
    """Has the tables take up the last check without errors. Says how a new game is to start."""
    place = bench.place(body)
    library, name = place.tables.hall.library, place.packs.names()[0]
    library.edited(name)
    game = library.stage(name).game
    library.settings = own_settings(game, place.desk.own().name)
    return {"pack": name, "players": game.default_players, "settings": library.settings}


@_call
def table(bench: Bench, body: Json) -> Json:
    if "game" in body:
        return bench.exported(body).answer(body)
    place = bench.place(body)
    told = place.tables.answer(body) | {"added": place.packs.added}
    place.packs.added = {}
    return told


@_call
def test(bench: Bench, body: Json) -> Json:
    """With `words`, it starts afresh. It gives a few more outcomes, until none is left."""
    place = bench.place(body)
    if (wanted := optional(body, "words", str)) is not None:
        options = Options(games=0, words=wanted) if wanted else Options()
        place.tests = Suite(place.desk.sound(), place.desk.own().root, options).cases()
    cases, end = [], time.monotonic() + STEP_SECONDS
    for case in place.tests:
        cases.append(_case(case, place.desk))
        if time.monotonic() > end:
            break
    return {"cases": cases}


def _case(case: Case, desk: Desk) -> Json:
    problems = [
        desk.remark(problem.diagnostic)
        | {"details": list(map(desk.from_packs_on, problem.details)), "save": problem.save}
        for problem in case.problems
    ]
    return {"name": case.name, "games": case.games, "problems": problems}


@_call
def balance(bench: Bench, body: Json) -> Json:
    bench.stop_balancing()
    desk = bench.desk(body)
    desk.check().analysis.checked()
    work = simulation if body.get("atRandom") else study
    bench.balancing = Balancing(work(desk, body), bench.hire())
    return {}


@_call
def balance_step(bench: Bench, body: Json) -> Json:
    if bench.balancing is None:
        raise Refusal("No balance study is under way.", 409)
    told = bench.balancing.step(stop=bool(body.get("stop")))
    if told["isOver"]:
        bench.stop_balancing()
    return told


@_call
def make_edit(bench: Bench, body: Json) -> Json:
    """The `text` with an edit that a study has proposed."""
    file, before, after, text = (part_of(body, n, str) for n in ("file", "before", "after", "text"))
    edit = Edit(file, part_of(body, "line", int), before, tuple(after.split("\n") if after else ()))
    if not edit.fits(text):
        raise Refusal("That line has changed since. Check the balance again.", 409)
    return {"text": edit.made_in(text)}
