"""All that a browser is told of a table. It holds only what one seat knows."""

from __future__ import annotations

import zlib

from rulesdsl.runtime.names import title_of
from rulesdsl.runtime.state import State
from rulesdsl.tools.table.course import Course
from rulesdsl.tools.table.defaults import words_of
from rulesdsl.tools.table.faces import Json, seat_color
from rulesdsl.tools.table.refusal import Refusal
from rulesdsl.tools.table.renderer import NO_DRAWING
from rulesdsl.tools.table.story import outcome
from rulesdsl.tools.table.table import Table


def stamp(table: Table) -> str:
    """Changes whenever there is something new to tell."""
    rest = f"{table.problem} {list(table.seating.invitations)}".encode(errors="replace")
    return f"{table.epoch}.{table.record.version}.{zlib.crc32(rest)}"


def update(table: Table, key: str, wanted: int | None, known: str, lines: int) -> Json:
    """`known` is the `story` of the last update, of whose log the browser has so many `lines`.

    A screen that players with secrets share is `covered` until it says which seat is `wanted`.
    A caller that names none is taken for the first seat, but only in that seat's turn.
    """
    seating, course = table.seating, table.course
    seats, stage, state = seating.seats_of(key), course.stage, course.state
    asked = table.asked([seat for seat in seats if seat in seating.people])
    is_waiting, shown = asked is not None, asked or state
    is_shared = len(set(seats) & set(seating.people)) > 1 and not state.over
    is_private = is_shared and stage.has_private_parts(state.position)
    is_plain = wanted is None and shown.to_move in seats[:1]
    is_covered = is_private and wanted not in seats and not is_plain
    seat = wanted if wanted in seats else next(iter(seats), None)
    if is_waiting and not is_private and shown.to_move is not None:
        seat = shown.to_move
    story, log = (
        (f"{table.epoch}.", []) if is_covered else (f"{table.epoch}.{seat}", course.log(seat))
    )
    start = min(lines, len(log)) if known == story else 0
    drawn = NO_DRAWING if is_covered else stage.draw(shown.position, seat, asking=is_waiting)
    told = drawn | {
        "stamp": stamp(table),
        "version": table.record.version,
        "story": story,
        "seat": None if is_covered else seat,
        "mine": seats,
        "to_move": shown.to_move,
        "guarded": is_private and is_waiting,
        "covered": is_covered,
        "made": len(course.moves),
        "result": vars(state.result) if state.result else None,
        "log": {"from": start, "lines": log[start:]},
        "outcome": outcome(state.result, state.players),
        "final": len(seating.people) > 1,
        "host": key == seating.host,
        "can_undo": table.undo_target(seats) is not None or table.answered_early(seats) is not None,
        "invitations": seating.invitations if key == seating.host else {},
        "notice": table.notice,
        "problem": table.problem,
    }
    if known.partition(".")[0] != table.epoch:
        roles = enumerate(seating.roles)
        told["game"] = {
            "title": stage.game.title,
            "pack": table.record.pack,
            "settings": state.opening_settings,
            "summary": _summary(state),
            "felt": stage.looks.felt,
            "icons": stage.looks.icons,
            "seats": [{"role": role, "color": seat_color(stage.looks, n)} for n, role in roles],
        }
    return told


def past(course: Course, seat: int | None, moves: int, said: int) -> Json:
    """The table after so many moves; or during the last of them, at its line number `said`."""
    if not 0 <= moves < len(course.positions):
        raise Refusal("The game has no such move.", 409)
    position = course.positions[moves]
    if said > 0 and moves > 0:
        move = course.moves[moves - 1]
        position = course.stage.midway(course.positions[moves - 1], move, seat, said) or position
    drawn = course.stage.draw(position, seat)
    return {name: drawn[name] for name in ("scene", "meanings", "phases", "phase")}


def _summary(state: State) -> str:
    """The settings that tell this game from others of its pack."""
    names, words = state.game.names, []
    for name, value in state.opening_settings.items():
        if isinstance(value, str | list):
            for item in map(str, [value] if isinstance(value, str) else value):
                words.append(next(map(title_of, names.things_called(item)), item))
        elif value:
            words.append(words_of(name) + ("" if value is True else f" {value}"))
    return ", ".join(words)
