"""All that a browser is told of a table. It holds only what one seat knows."""

from __future__ import annotations

import zlib

from rulesdsl.apps.server.refusal import Refusal
from rulesdsl.apps.server.table import Course, Snapshot
from rulesdsl.runtime.log import LogLine
from rulesdsl.tools.table.faces import Json, seat_color


def stamp(now: Snapshot) -> str:
    """Changes whenever there is something new to tell."""
    problem = zlib.crc32(now.problem.encode(errors="replace"))
    return f"{now.epoch}.{now.version}.{len(now.seating.keys)}.{problem}"


def update(now: Snapshot, key: str, wanted: int | None, known: str, lines: int) -> Json:
    """`known` is the `story` of the last update, of whose log the browser has so many `lines`."""
    seats, stage, state = now.seating.seats_of(key), now.course.stage, now.course.state
    seat = wanted if wanted in seats and wanted is not None else seats[0]
    is_waiting = state.to_move in seats and not now.bot_to_move
    is_guarded = len(seats) > 1 and is_waiting and stage.has_private_parts(state.position)
    if is_waiting and not is_guarded and state.to_move is not None:
        seat = state.to_move
    story, log = f"{now.epoch}.{seat}", state.log(seat)
    start = min(lines, len(log)) if known == story else 0
    is_host = key == now.seating.host
    told = stage.draw(state.position, seat, asking=is_waiting) | {
        "stamp": stamp(now),
        "version": now.version,
        "story": story,
        "seat": seat,
        "mine": seats,
        "to_move": state.to_move,
        "guarded": is_guarded,
        "made": len(now.course.positions) - 1,
        "result": vars(state.result) if state.result else None,
        "log": {"from": start, "lines": [_line(line, now.course) for line in log[start:]]},
        "can_undo": now.undo_target(seats) is not None,
        "invitations": now.seating.invitations if is_host else {},
        "notice": now.notice,
        "problem": now.problem,
    }
    if known.partition(".")[0] != now.epoch:
        roles = enumerate(now.seating.roles)
        told["game"] = {
            "title": stage.game.title,
            "felt": stage.looks.felt,
            "icons": stage.looks.icons,
            "seats": [{"role": role, "color": seat_color(stage.looks, n)} for n, role in roles],
        }
    return told


def past(now: Snapshot, seat: int, moves: int, said: int) -> Json:
    """The table after so many moves; or during the last of them, at its line number `said`."""
    course = now.course
    if not 0 <= moves < len(course.positions):
        raise Refusal("The game has no such move.", 409)
    position = course.positions[moves]
    if said > 0 and moves > 0:
        move = course.state.history[moves - 1]
        position = course.stage.midway(course.positions[moves - 1], move, seat, said) or position
    return {"scene": course.stage.draw(position, seat)["scene"]}


def _line(line: LogLine, course: Course) -> Json:
    return {
        "text": line.text,
        "seat": line.seat,
        "prompt": "" if line.seat is None else line.prompt or _overheard(line, course),
        "moves": line.moves,
        "source": [line.span.file, line.span.line],
    }


def _overheard(move: LogLine, course: Course) -> str:
    """Another seat's question as it is written, since a value in it may be a secret."""
    question = course.positions[move.moves - 1].question
    parts = [p if isinstance(p, str) else "…" for p in question.site.template] if question else []
    text = "".join(parts)
    return text if (text.endswith("?") and text[0] != "…") or "…" not in parts else ""
