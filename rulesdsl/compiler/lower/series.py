"""Lowers what happens between the games of a series. The kernel enters it after each ending."""

from __future__ import annotations

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE, ZERO, binary, const, load
from rulesdsl.compiler.kernel import layout as at
from rulesdsl.compiler.kernel.layout import SKIP, Channel
from rulesdsl.compiler.lower import lists, messages, routines, values
from rulesdsl.compiler.lower.builder import Code, plus
from rulesdsl.compiler.lower.program import Site
from rulesdsl.language.model.rules import Rules, Series
from rulesdsl.language.model.sizes import room
from rulesdsl.language.model.symbols import Cell
from rulesdsl.language.model.types import NUMBER, TEXT


def between_games(code: Code, series: Series) -> None:
    """Ends the series, or leaves the table ready for `setup`. `whenever` waits meanwhile."""
    code.span = series.span
    code.named(f'series "{series.title}"')
    bits, drawn, reason = (code.local(load(const(w))) for w in (at.WINNERS, at.DRAWN, at.REASON))
    code.store(at.SETTLING, ONE)
    with (
        lists.building(code, short=True) as (winners, append),
        code.counting(ZERO, values.player_count(code), code.rules.max_players) as seat,
        code.when(binary("&", binary(">>", bits, seat), binary("==", drawn, ZERO))),
    ):
        append(plus(seat, code.links.first_player))
    ended = code.rules.standard["end of game won by"]
    with code.when(load(winners)):
        _say(code, ["Game over, won by ", (winners, ended.parameters[0].type)], reason)
    with code.otherwise():
        _say(code, ["Game over, with no winner"], reason)
    code.call(routines.function(code.unit, ended), [winners])
    with code.when(values.value(code, series.end)):
        code.call(routines.function(code.unit, code.rules.standard["end of series"]), [])
        code.kernel("finish", bits, drawn, reason)
    _wait(code, series)
    code.kernel("clear_table", const(_kept_zones(code)), const(_stretches(code)))
    code.store(at.SP, const(code.links.state_end))


def carried_cells(rules: Rules) -> set[Cell]:
    carried = set(rules.series.carried if rules.series else ())
    twins = rules.twins.others if rules.twins else {}
    return carried | {twin for cell, twin in twins.items() if cell in carried}


def _say(code: Code, start: list[messages.Piece], reason: ir.Expr) -> None:
    template, arguments = messages.spelled([*start, ": ", (reason, TEXT), "."])
    site = code.unit.site(Site("text", code.span, code.frame.rule, template=template))
    code.body.append(ir.Emit(Channel.SAY, site, [values.EVERYONE, *arguments]))


def _wait(code: Code, series: Series) -> None:
    """A question with one answer, so that people can look at the last position."""
    prompt = (f"{series.title} goes on.",)
    site = code.unit.site(Site("choice", code.span, code.frame.rule, "Next game", NUMBER, prompt))
    option = code.allocate(ONE)
    code.store(option, const(SKIP))
    with code.loop(1) as answered:
        code.body.append(ir.Emit(Channel.PROMPT, site, []))
        index = code.kernel("ask", const(site), ZERO, option, ONE, ONE)
        code.leave_if(binary(">=", index, ZERO), answered)


def _kept_zones(code: Code) -> int:
    carried = carried_cells(code.rules)
    flags = [0, *(int(zone.cell in carried) for zone in code.rules.zones)]
    return code.memory.table("kept zones", lambda: flags)


def _stretches(code: Code) -> int:
    """All of the state but the zones, what is known of them, and what lasts."""
    links, storage = code.links, code.memory.storage
    lasting = [
        cell for cell in (*carried_cells(code.rules), *code.rules.settings) if cell in storage
    ]
    kept = [
        (at.STATE, at.OVER - at.STATE),
        (at.GENERATOR, at.REMOVALS + 1 - at.GENERATOR),
        (links.zone_of, links.count + links.zones + 1 - links.zone_of),
        (links.knowledge, 2 * links.max_players * (links.movable + 1) * links.has_secrets),
        (links.drawers, (links.zones + 1) * links.is_companion),
        *((storage[cell].address, room(cell)) for cell in dict.fromkeys(lasting)),
        (links.state_end, 0),
    ]
    words, start = [], at.STATE
    for address, length in sorted(kept):
        words += [start, address - start] if address > start else []
        start = max(start, address + length)
    return code.memory.table("stretches", lambda: [len(words) // 2, *words])
