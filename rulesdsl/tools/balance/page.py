"""A report as one HTML page that needs no other file and runs no script."""

from __future__ import annotations

import base64
from collections.abc import Sequence

from rulesdsl.language.model.english import capitalised, counted
from rulesdsl.tools.balance import plots, summary
from rulesdsl.tools.balance.summary import Row
from rulesdsl.tools.printing.pages import render


def page(report: Row, saves: Sequence[str] = ()) -> str:
    """`saves` has one for each of the report's `replays`."""
    replays = [
        (row, base64.b64encode(save.encode()).decode())
        for row, save in zip(report["replays"], saves, strict=False)
    ]
    helpers = {"words": summary, "plots": plots, "counted": counted, "capitalised": capitalised}
    return render("balance/files/report.html", report=report, replays=replays, **helpers)
