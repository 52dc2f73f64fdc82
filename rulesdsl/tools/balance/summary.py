"""Puts a report into words, for a terminal and for the page."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from rulesdsl.language.model.english import counted

Row = Mapping[str, Any]

SHOWN = 8
"""How many lines of a long list the terminal gets."""
SHOWN_ADVICE = 5
BAR = 20
MEASURES = {"chosen": "when chosen", "used": "for its user", "early": "when it turns up early"}


def percent(row: Row) -> str:
    if not row["games"]:
        return f"{'no games':>22}"
    return f"{row['rate']:6.1%} ({row['low'] * 100:4.1f} to {row['high'] * 100:5.1f})"


def games_column(row: Row) -> str:
    return f"{row['games']:>7,} {'game ' if row['games'] == 1 else 'games'}"


def points(row: Row, key: str) -> str:
    return f"{row[key] * 100:+5.1f} ({row['low'] * 100:+5.1f} to {row['high'] * 100:+5.1f})"


def tight(text: str) -> str:
    """Without the spaces that line up a column."""
    return " ".join(text.split()).replace("( ", "(")


def in_words(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(in_words, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)


def setup(settings: Row) -> str:
    return ", ".join(f"{name}={in_words(value)}" for name, value in settings.items())


def named(rows: Sequence[Row], key: str) -> list[tuple[str, Row]]:
    return [(in_words(row[key]), row) for row in rows]


def line_up(bots: Sequence[str]) -> str:
    """One name, if all seats have the same bot."""
    return ", ".join(bots if len(set(bots)) > 1 else bots[:1])


def winner(report: Row) -> str:
    return "The players win" if report["cooperative"] else "Player 1 wins"


def opening(report: Row) -> list[str]:
    bots = ", ".join(report["bots"])
    effort = " The number is the bot's effort, in playouts." if ":" in bots else ""
    lines = [f"{counted(report['games'], 'game')} by {bots}, with seed {report['seed']}.{effort}"]
    if report["interrupted"]:
        lines.append("The run was interrupted: these are the games played until then.")
    if report["fixed"]:
        lines.append(f"In every game: {setup(report['fixed'])}.")
    if report["by"]:
        lines.append(f"Varied: {', '.join(report['by'])}. Each rate is a mean over the others.")
    lines.append(
        f"Drawn: {report['draws']:,}. Left out of every rate: "
        f"{report['stalls']:,} that stalled, and {report['faults']:,} with a rule fault."
    )
    return lines + [
        f"Setups that the rules refused: {n}. {r}" for r, n in report["refused"].items()
    ]


def change(row: Row) -> str:
    """The overall difference from the other version."""
    if "against" not in row:
        return "No game could be played to its end under both versions."
    found = row["against"]
    verdict = "More wins" if found["low"] > 0 else "Fewer wins" if found["high"] < 0 else None
    return (
        f"{verdict or 'No clear change'}: {found['before']:.1%} before, {found['now']:.1%} now, "
        f"{tight(points(found, 'change'))} points, on the same {found['games']:,} seeds."
    )


def length(name: str, spread: Row) -> str:
    return (
        f"median {spread['median']:,}; 8 games in 10 have {spread['p10']:,} to {spread['p90']:,} "
        f"{name.removesuffix('s')}s"
    )


def offers(row: Row) -> str:
    count = row["offered"]
    return f"offered in {counted(count, 'game')}" if count else "never offered"


def ends(band: Sequence[float]) -> str:
    return f"{round(band[0] * 100, 1):g} to {round(band[1] * 100, 1):g}%"


def setup_in(row: Row) -> str:
    return setup(row["settings"] | {"players": row["players"]})


def told_apart(setups: Sequence[Row]) -> list[tuple[str, Row]]:
    """Each under its players, and the settings that not all share."""
    first = setups[0]["settings"]
    varied = {k for row in setups for k, v in row["settings"].items() if first.get(k) != v}
    return [
        (
            setup_in(
                {**row, "settings": {k: v for k, v in row["settings"].items() if k in varied}}
            ),
            row,
        )
        for row in setups
    ]


def news(report: Row) -> Iterator[str]:
    """What is known of a report that is still under way."""
    yield from islice(verdict_lines(report), 1)
    if report["advice"]:
        first, goal = report["advice"][0], report["goals"][0]
        yield (
            f"First {'among the causes' if goal['missed'] else 'in the advice'} is "
            f"{first['subject']}: {_quoted(first, 'before')}. Ctrl-C prints the advice so far."
        )
        if goal["missed"] and goal["finished"]:
            edits = counted(len(report["edits"]), "edit")
            yield f"Fresh games confirm {edits}. Ctrl-C skips the survey."


def verdict_lines(report: Row) -> Iterator[str]:
    """The first is the verdict, and the others say how far it holds."""
    band = report["band"]
    if band is None or not band["games"]:
        return
    where = f" with {setup_in(band['focus'])}"
    if len(band["setups"]) > 1 and not band["is_of_one"]:
        where = f", as a mean over {len(band['setups'])} setups"
    yield (
        f"{report['verdict'].capitalize()}: {band['side']} wins {band['rate']:.0%} "
        f"of {counted(band['games'], 'game')} by bots{where}. "
        f"Allowing for luck, that is {band['low'] * 100:.0f} to {band['high']:.0%}. "
        f"The pack aims for {ends(band['ends'])}: its band, set in {band['file']}:{band['line']}."
    )
    if report["verdict"] == "undecided":
        yield _leaning(band)
    if len(band["bots"]) == 3:
        weaker, usual, stronger = (f"{tight(percent(r))} for {r['bot']}" for r in band["bots"])
        yield f"By the bot's effort: {weaker}, {usual}, {stronger}. {dependence(report)}"


def _leaning(band: Row) -> str:
    low, high = band["ends"]
    if low <= band["low"] and band["high"] <= high:
        return "It looks about right. More games are needed to be sure."
    side = "easy" if band["rate"] > (low + high) / 2 else "hard"
    looks = f"about right, on the {side} side" if low <= band["rate"] <= high else f"too {side}"
    return f"It looks {looks}, but is too near an end of the band to be sure. More games may tell."


def dependence(report: Row) -> str:
    band = report["band"]
    low, high = band["ends"]
    sides = [(row["rate"] > high) - (row["rate"] < low) for row in band["bots"]]
    names = {-1: "too hard", 0: "in band", 1: "too easy"}
    others = [
        f"a {which} bot it looks {names[side]}"
        for which, side in (("weaker", sides[0]), ("stronger", sides[2]))
        if side != sides[1]
    ]
    if not others:
        return f"It looks {names[sides[1]]} to all three."
    return f"That depends on the bot: to {', and to '.join(others)}."


def goal_title(goal: Row) -> str:
    band = f" (wanted: {ends(goal['band'])})" if goal["band"] else ""
    return f"{goal['goal']} {goal['rate']:.1%}{band}, with {setup_in(goal)}"


def of_goal(report: Row, key: str, goal: Row) -> list[Row]:
    return [row for row in report[key] if row["goal"] == goal["goal"]]


def is_clear(row: Row) -> bool:
    """Whether a change is more than luck would explain."""
    return bool(row["low"] > 0 or row["high"] < 0)


def no_edit(goal: Row) -> str:
    if not goal["finished"]:
        return "No edit is proposed so far: there are more games to play."
    if not goal["missed"]:
        return "No edit is proposed, since there is no clear miss."
    return "No single small edit was confirmed. Make the first change above, and ask again."


def _quoted(row: Row, key: str) -> str:
    return f"`{tight(row[key])}` ({row['file']}:{row['line']})"


def _advice(report: Row, goal: Row) -> Iterator[str]:
    lines = [
        f"{points(row, 'change')} {row['subject']}, {row['tried']}: {_quoted(row, 'before')}"
        for row in of_goal(report, "advice", goal)
    ]
    if not lines:
        return
    order = "the likeliest cause" if goal["missed"] else "unusual numbers and sure effects"
    title = f"Now {goal_title(goal)}. What changes that, in points, {order} first"
    yield from _section(title, lines, SHOWN_ADVICE)
    edits = of_goal(report, "edits", goal)
    for number, row in enumerate(edits, 1):
        yield ""
        yield (
            f"{'Or edit' if number > 1 else 'Edit'} {row['subject']}: then {goal['goal']} "
            f"{tight(percent(row))} of {row['games']:,} fresh games."
        )
        yield from (f"  {line}" for line in row["diff"].splitlines())
        yield f"  To make it: {row['command']}"
    if not edits and goal["band"]:
        yield f"  {no_edit(goal)}"


def report_lines(report: Row) -> Iterator[str]:
    yield report["title"]
    yield from verdict_lines(report)
    for goal in report["goals"]:
        yield from _advice(report, goal)
    for track in report["causes"]:
        lines = [
            f"{row['amount']:+6.1f} {row['share']:4.0%}  {row['subject']}: {_quoted(row, 'text')}"
            for row in track["lines"]
        ]
        yield from _section(f"What moves {track['track']}, in a game", lines, SHOWN_ADVICE)
    yield ""
    yield from opening(report)
    if not report["overall"]["games"]:
        yield "No game was played to its end, so there is no win rate."
        return
    yield f"{winner(report)} {tight(percent(report['overall']))}. Brackets are 95% intervals."
    if report["against"] is not None:
        yield f"Against {report['against']}. {change(report['overall'])}"
    for name, rows in report["by"].items():
        yield from _rates(f"By {name}", named(rows, "value"))
    for table in report["seats"]:
        title = f"Seats, with {table['players']} players (even is {table['fair']:.1%})"
        yield from _rates(title, [(f"Player {n}", row) for n, row in enumerate(table["seats"], 1)])
    yield from _rates("Endings", named(report["endings"], "reason"))
    yield from _section("Length", [length(*item) for item in report["length"].items()])
    yield from _section("Tracks, as a mean", [_course(report, t) for t in report["tracks"]])
    effects = [
        f"{points(row, 'effect')}{'*' if row['clear'] else ' '} {row['name']}, "
        + MEASURES[row["measure"]]
        for row in report["effects"]
    ]
    yield from _section("Effect on winning, in points (* is more than chance)", effects)
    unused = [f"{r['name']}: {offers(r)} ({r['file']}:{r['line']})" for r in report["unused"]]
    yield from _section("Never chosen", unused)
    replays = [f"{row['reason']}: {row['command']}" for row in report["replays"]]
    yield from _section("Typical games", replays)


def case_lines(cases: Sequence[Row]) -> Iterator[str]:
    place = None
    for case in cases:
        if place != (place := (case["file"], case["line"], case["band"])):
            bots = line_up(case["bots"])
            wins = f"player {case['seat'] + 1} wins {ends(case['band'])} ({bots})"
            yield f"{case['file']}:{case['line']}: {wins}"
        chosen = setup_in(case)
        yield f"  {case['verdict']:9}  {percent(case)}  {games_column(case)}  {chosen}"
    verdicts = [case["verdict"] for case in cases]
    yield ", ".join(f"{verdicts.count(v)} {v}" for v in ("inside", "undecided", "outside")) + "."


def _section(title: str, lines: Sequence[str], most: int = SHOWN) -> Iterator[str]:
    if lines:
        yield from ("", title, *(f"  {line}" for line in lines[:most]))
    if len(lines) > most:
        yield f"  and {len(lines) - most} more, which --html and --json show"


def _rates(title: str, rows: Sequence[tuple[str, Row]]) -> Iterator[str]:
    lines = []
    for label, row in rows:
        bar = ("#" * round(row["rate"] * BAR)).ljust(BAR, ".")
        against = f"  change {points(row['against'], 'change')}" if "against" in row else ""
        lines.append(f"{bar} {percent(row)} {games_column(row)}{against}  {label}")
    return _section(title, lines, 4 * SHOWN)


def _course(report: Row, track: Row) -> str:
    parts = []
    for result in ("won", "lost"):
        if course := track[result]:
            marks = sorted({0, len(course) // 2, len(course) - 1})
            steps = (f"{course[i][1]:.1f} at {course[i][0]}" for i in marks)
            parts.append(f"{result}: {', '.join(steps)}")
    return f"{track['name']} by {report['clock']}. When {'; '.join(parts)}"
