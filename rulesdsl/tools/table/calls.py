"""What the page may ask of a hall. Each call takes JSON and gives JSON."""

from __future__ import annotations

import base64
from collections.abc import Callable

from rulesdsl.runtime import saves
from rulesdsl.tools.table import recording, updates
from rulesdsl.tools.table.faces import Json
from rulesdsl.tools.table.hall import Hall
from rulesdsl.tools.table.refusal import Refusal, optional, part_of, with_status
from rulesdsl.tools.table.seating import BOTS, LINK
from rulesdsl.tools.table.table import Table

Call = Callable[[Hall, Json], Json]
CALLS: dict[str, Call] = {}


def answer(hall: Hall, name: str, body: Json) -> tuple[int, Json]:
    """The status is HTTP's. Unless it is 200, the answer has an `error` in words."""
    if name not in CALLS:
        return 404, {"error": "The table has no such call."}
    return with_status(lambda: CALLS[name](hall, body), "The server's disk")


def _call(call: Call) -> Call:
    CALLS[call.__name__] = call
    return call


@_call
def packs(hall: Hall, body: Json) -> Json:
    return {"packs": hall.library.catalogue(), "bots": BOTS, "links": not hall.one_screen}


@_call
def pack(hall: Hall, body: Json) -> Json:
    return hall.library.details(part_of(body, "pack", str))


@_call
def start(hall: Hall, body: Json) -> Json:
    name, roles = part_of(body, "pack", str), part_of(body, "seats", list)
    settings, companion = part_of(body, "settings", dict), optional(body, "companion", bool)
    return {"pass": hall.start(name, roles, settings, bool(companion))}


@_call
def examine(hall: Hall, body: Json) -> Json:
    found = saves.decode(_save_in(body), "saved game")
    return {"players": found.opening.players, "moves": len(found.steps)}


@_call
def resume(hall: Hall, body: Json) -> Json:
    return {"pass": hall.resume(_save_in(body), part_of(body, "seats", list))}


@_call
def join(hall: Hall, body: Json) -> Json:
    table, invitation = hall.find(part_of(body, "pass", str))
    return {"pass": f"{table.name}.{table.join(invitation, optional(body, 'key', str))}"}


@_call
def invite(hall: Hall, body: Json) -> Json:
    table, _ = _seated(hall, body)
    if not _is_host(table, body):
        raise Refusal("Only the host can make a link for a seat.", 403)
    table.invite(part_of(body, "guest", int))
    return _update(hall, table, body)


@_call
def look(hall: Hall, body: Json) -> Json:
    """With the `stamp` of the last update, it gives nothing until there is news."""
    table, _ = _seated(hall, body)
    if seen := body.get("stamp"):
        if updates.stamp(table) == seen:
            return {}
        if body.get("briefly"):
            return {"stamp": updates.stamp(table)}
    return _update(hall, table, body)


@_call
def move(hall: Hall, body: Json) -> Json:
    table, seats = _seated(hall, body)
    people = [seat for seat in seats if seat in table.seating.people]
    mover = asked.to_move if (asked := table.asked(people)) else None
    table.play(people, part_of(body, "version", int), part_of(body, "move", str))
    return _update(hall, table, {"seat": mover} | body)


@_call
def undo(hall: Hall, body: Json) -> Json:
    table, seats = _seated(hall, body)
    table.undo(seats, part_of(body, "version", int))
    return _update(hall, table, body)


@_call
def hint(hall: Hall, body: Json) -> Json:
    table, seats = _seated(hall, body)
    if not (asked := table.asked([seat for seat in seats if seat in table.seating.people])):
        raise Refusal("It is not your turn.", 409)
    return {"move": hall.advise(table, asked), "version": table.record.version}


@_call
def past(hall: Hall, body: Json) -> Json:
    table, seats = _seated(hall, body)
    moves, said = part_of(body, "moves", int), part_of(body, "said", int)
    if (seat := optional(body, "seat", int)) is not None and seat not in seats:
        raise Refusal("That is not your seat.", 403)
    return updates.past(table.course, seat, moves, said)


@_call
def guide(hall: Hall, body: Json) -> Json:
    table, seats = _seated(hall, body)
    return table.course.stage.guide(
        table.course.state.position, seats[0] if len(seats) == 1 else None
    )


@_call
def source(hall: Hall, body: Json) -> Json:
    table, _ = _seated(hall, body)
    text = table.course.stage.game.files.get(part_of(body, "file", str))
    if text is None:
        raise Refusal("The game has no such file.", 404)
    return {"text": text}


@_call
def save(hall: Hall, body: Json) -> Json:
    """A save holds every secret, so with guests that of a running game stays in the store."""
    table, _ = _seated(hall, body)
    state = table.course.state
    if state.over or (state.players == 1 or hall.one_screen) and _is_host(table, body):
        return {"save": state.save()}
    if not _is_host(table, body):
        raise Refusal("Only the host can save a game that is still running.", 403)
    text = state.save()
    file = hall.store.keep(f"{table.name}-move-{len(table.course.moves)}", text)
    return {"file": file} if LINK in table.seating.roles else {"file": file, "save": text}


@_call
def scenario(hall: Hall, body: Json) -> Json:
    table, _ = _seated(hall, body)
    if not (hall.is_authors(table) and table.record.pack and _is_host(table, body)):
        raise Refusal("Scenarios are made in author mode, with no guests at the table.", 403)
    stem, text = recording.scenario(table.course.state, part_of(body, "name", str))
    return {"file": hall.library.packs.add_scenario(table.record.pack, stem, text)}


def _seated(hall: Hall, body: Json) -> tuple[Table, list[int]]:
    table, key = hall.find(part_of(body, "pass", str))
    return table, table.seating.seats_of(key)


def _update(hall: Hall, table: Table, body: Json) -> Json:
    story = optional(body, "story", str) or ""
    lines = max(0, part_of(body, "lines", int)) if story else 0
    told = updates.update(table, _key(body), optional(body, "seat", int), story, lines)
    if "game" in told:
        told["game"]["watch"] = None if hall.one_screen else table.seating.onlooker
    return told | {"author": hall.is_authors(table) and _is_host(table, body)}


def _is_host(table: Table, body: Json) -> bool:
    return _key(body) == table.seating.host


def _key(body: Json) -> str:
    return part_of(body, "pass", str).partition(".")[2]


def _save_in(body: Json) -> bytes:
    try:
        return base64.b64decode(part_of(body, "save", str), validate=True)
    except ValueError:
        raise Refusal("The saved game did not arrive whole.") from None
