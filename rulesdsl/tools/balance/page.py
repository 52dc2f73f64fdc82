"""A report as one HTML page that needs no other file and runs no script."""

from __future__ import annotations

import base64
from collections.abc import Iterable, Iterator, Sequence

from rulesdsl.language.model.english import counted
from rulesdsl.tools.balance import plots, summary
from rulesdsl.tools.balance.summary import Row, in_words, percent, points, tight
from rulesdsl.tools.printing import pages
from rulesdsl.tools.printing.pages import Html, tag

_OPEN_ROWS = 12


def page(report: Row, saves: Sequence[str]) -> str:
    """`saves` has one for each of the report's `replays`."""
    title = f"Balance of {report['title']}"
    parts = [tag("h1", title), *_opening(report), *_win_rates(report)]
    if report["overall"]["games"]:
        parts += [*_courses(report), *_effects(report), *_unused(report), *_replays(report, saves)]
    parts += [*_failures(report), tag("footer", f"Digest {report['digest']}")]
    return pages.page(title, "balance/report.css", tag("main", parts))


def _note(text: str) -> Html:
    return tag("p", text, class_="note")


def _panel(title: str, *content: str) -> Html:
    return tag("section", tag("h3", title), *content)


def _panels(title: str, note: str, panels: Sequence[Html], style: str = "") -> list[Html]:
    grid = tag("div", panels, class_=f"panels {style}".strip())
    return [tag("h2", title), _note(note), grid] if panels else []


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]], style: str = "") -> Html:
    def line(cells: Sequence[str]) -> Html:
        rest = (
            c if isinstance(c, Html) and c.startswith("<td") else tag("td", c) for c in cells[1:]
        )
        return tag("tr", tag("th", cells[0], scope="row"), rest)

    head = tag("thead", tag("tr", (tag("th", heading, scope="col") for heading in headings)))
    table = tag("table", head, tag("tbody", map(line, rows)), class_=style)
    return tag("div", table, class_="scroll")


def _long_table(headings: Sequence[str], rows: Sequence[Sequence[str]], style: str) -> list[Html]:
    parts = [_table(headings, rows[:_OPEN_ROWS], style)]
    if rest := rows[_OPEN_ROWS:]:
        more = tag("summary", f"{len(rest)} more")
        parts.append(tag("details", more, _table(headings, rest, style)))
    return parts


def _plotted(row: Row, key: str, mark: float, ends: tuple[float, float]) -> Html:
    return tag("td", plots.interval(row[key], row["low"], row["high"], mark, ends), class_="wide")


def _rates(rows: Iterable[tuple[str, Row]], mark: float, what: str = "wins") -> Html:
    lines = (
        (
            label,
            _plotted(row, "rate", mark, (0, 1)) if row["games"] else "",
            tight(percent(row)),
            f"{row['games']:,}",
        )
        for label, row in rows
    )
    return _table(("", "", what, "games"), lines)


def _opening(report: Row) -> Iterator[Html]:
    overall = report["overall"]
    if overall["games"]:
        figure = tag("strong", f"{overall['rate']:.0%}")
        likely = f"{overall['low']:.1%} to {overall['high']:.1%}"
        words = f"{summary.winner(report)} ", figure, " ", tag("span", f"({likely})")
        yield tag("p", words, class_="headline")
    yield tag("ul", (tag("li", line) for line in summary.opening(report)), class_="note")
    if report["against"] is None:
        return
    panels = [
        _panel(f"By {name}", _table(("", "", "before", "now", "change"), _changes(rows)))
        for name, rows in report["by"].items()
    ]
    yield from (tag("h2", f"Against {report['against']}"), tag("p", summary.change(overall)))
    yield tag("div", panels, class_="panels")


def _changes(rows: Sequence[Row]) -> Iterator[Sequence[str]]:
    for row in rows:
        if found := row.get("against"):
            rates = (f"{found[key]:.0%}" for key in ("before", "now"))
            plot = _plotted(found, "change", 0, (-1, 1))
            yield in_words(row["value"]), plot, *rates, tight(points(found, "change"))


def _win_rates(report: Row) -> Iterator[Html]:
    panels = [
        _panel(name, _rates(((in_words(r["value"]), r) for r in rows), report["overall"]["rate"]))
        for name, rows in report["by"].items()
    ]
    note = "From 0 to 100%, with 95% intervals. The upright line is the rate over all games."
    yield from _panels("Win rate", note, panels)
    note = "Each cell has few games: mind its interval. Blue is over 50%, and orange under."
    yield from _panels("Two at a time", note, [_crossed(report, t) for t in report["crossed"]])
    panels = [
        _panel(
            f"{table['players']} players",
            _rates(((f"Player {n}", r) for n, r in enumerate(table["seats"], 1)), table["fair"]),
        )
        for table in report["seats"]
    ]
    yield from _panels("The seat's edge", "The upright line is an even share of the wins.", panels)


def _crossed(report: Row, table: Row) -> Html:
    def cell(row: Row) -> str:
        if not row["games"]:
            return ""
        colour = "var(--above)" if row["rate"] > 0.5 else "var(--below)"
        tint = f"color-mix(in srgb, {colour} {abs(row['rate'] - 0.5):.0%}, transparent)"
        ends = tag("small", f"{row['low'] * 100:.0f} to {row['high'] * 100:.0f}")
        about = {"style": f"background: {tint}", "title": counted(row["games"], "game")}
        return tag("td", f"{row['rate']:.0%}", ends, **about)

    rows, columns = (
        [in_words(row["value"]) for row in report["by"][table[side]]]
        for side in ("rows", "columns")
    )
    lines = ([name, *map(cell, cells)] for name, cells in zip(rows, table["cells"], strict=True))
    return _panel(f"{table['rows']} and {table['columns']}", _table(["", *columns], lines, "heat"))


def _courses(report: Row) -> Iterator[Html]:
    endings = _rates(((row["reason"], row) for row in report["endings"]), 0, "share")
    yield from (tag("h2", "How games end"), tag("section", endings))
    panels = [
        tag(
            "section",
            plots.histogram(spread["counts"], f"{name.removesuffix('s')}s"),
            _note(summary.length(name, spread).capitalize() + "."),
        )
        for name, spread in report["length"].items()
    ]
    yield from _panels("Game length", "How many games lasted so long.", panels)
    key = tag("p", tag("b", "● won", class_="won"), " ", tag("b", "○ lost", class_="lost"))
    panels = [
        _panel(
            track["name"],
            plots.courses({k: track[k] for k in ("won", "lost")}, track["name"], report["clock"]),
            key,
        )
        for track in report["tracks"]
    ]
    side = "the players" if report["cooperative"] else "player 1, or the track's owner,"
    note = f"The mean of the games still under way, by whether {side} went on to win."
    yield from _panels("Tracks", note, panels)


def _effects(report: Row) -> Iterator[Html]:
    notes = {
        "chosen": (
            "Effect of choosing a thing",
            "Points of win rate where it was chosen, less where it was offered and passed over. "
            "This is not a cause: some things are chosen by those who are winning already.",
        ),
        "used": (
            "Effect of using a thing that is seldom passed over",
            "Points of win rate of the seats that chose it, less that of the other seats.",
        ),
        "early": (
            "Effect of a thing turning up early",
            f"Points of win rate where it left its deck within {report['early']} decisions, "
            "less where it did not.",
        ),
    }
    for measure, (title, note) in notes.items():
        rows = [
            (
                row["name"] + " ★" * row["clear"],
                _plotted(row, "effect", 0, (-0.6, 0.6)),
                tight(points(row, "effect")),
                f"{row['with']:,}",
                f"{row['without']:,}",
            )
            for row in report["effects"]
            if row["measure"] == measure
        ]
        if rows:
            note += " The surest come first. Only those with ★ are more than chance would give."
            table = _long_table(("", "", "effect", "with", "without"), rows, "effects")
            yield from (tag("h2", title), _note(note), tag("section", table))


def _unused(report: Row) -> Iterator[Html]:
    yield tag("h2", "Never chosen")
    rows = [
        (row["name"], row["kind"], summary.offers(row), f"{row['file']}:{row['line']}")
        for row in report["unused"]
    ]
    if rows:
        yield tag("section", _long_table(("", "kind", "", "written at"), rows, "words"))
    else:
        yield tag("p", "Every option, and every thing that can be chosen, was chosen in some game.")


def _replays(report: Row, saves: Sequence[str]) -> Iterator[Html]:
    rows = []
    for number, (row, save) in enumerate(zip(report["replays"], saves, strict=True), 1):
        name, content = f"typical-{number}.json", base64.b64encode(save.encode()).decode()
        link = tag("a", name, href=f"data:application/json;base64,{content}", download=name)
        chosen = summary.setup(row["settings"] | {"players": row["players"]})
        rows.append((row["reason"], chosen, f"{row['decisions']:,}", link))
    yield tag("h2", "Typical games")
    yield _note("One of median length for each common ending. Save it; then: rulesdsl replay FILE")
    yield tag("section", _table(("", "setup", "decisions", "replay"), rows, "words"))


def _failures(report: Row) -> Iterator[Html]:
    if rows := [(f"{row['file']}:{row['line']}", row["cause"]) for row in report["failures"]]:
        table = _table(("", "cause"), rows, "words")
        yield from (tag("h2", "Stalls and faults"), tag("section", table))
