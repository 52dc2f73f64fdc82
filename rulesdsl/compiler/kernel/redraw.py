"""Draws again the values that one seat does not know, and works out again what came of them.

A record that the seat knows stays as it is, and must still come out of its inputs: until it does,
those are drawn again. One that will not is passed over. The truth is never a fallback, so the
result depends only on the generator and on what the seat knows.
"""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M, copy
from rulesdsl.compiler.kernel.chance import random_below
from rulesdsl.compiler.kernel.journal import (
    HELD,
    LENGTH,
    MARK,
    ORIGIN,
    RECIPE,
    SEEN,
    SHAPE,
    SIZE,
    TARGET,
    VALUE,
    WORDS,
    first_record,
    inputs_of,
    journal_end,
    mark_origins,
    marks_of_inputs,
    spell,
    value_knowers,
)
from rulesdsl.compiler.kernel.layout import FUEL, SP, STEPS_A_MOVE, WORK, L
from rulesdsl.compiler.kernel.rules import rework
from rulesdsl.compiler.kernel.scratch import scratch

STALE = 1
STUCK = 2
"""Its recipe had nothing to choose from."""
FAILURE = 4
"""The rest of a mark counts how often the record has not come out."""
MOST_FAILURES = 2000
MOST_FAILURES_IN_ALL = 10_000


def redraw(seat: int) -> None:
    """Follows `resample`, whose renaming stays at the start of the work area."""
    if not L.has_secret_values:
        return
    work = M[WORK]
    cells = L.cells_end - L.cells
    rows = M[L.secret_rows]
    knew = scratch(L.movable + 1 + rows + cells) + L.movable + 1
    present = knew + rows
    M[WORK] = present + cells
    copy(present, L.cells, cells)
    for row in range(rows):
        M[knew + row] = value_knowers(M[L.secret_rows + 1 + row]) >> seat & 1
    set_marks(STALE)
    for attempt in range(MOST_FAILURES_IN_ALL + 1):
        may_fail = attempt < MOST_FAILURES_IN_ALL
        is_done = rework_stale(seat, may_fail, present)
        if is_done:
            update_variables()
            if not may_fail or not comes_into_sight(seat, knew):
                break
        spread_staleness()
    set_marks(0)
    M[WORK] = work


def has_tries(record: int) -> int:
    return M[record + MARK] < MOST_FAILURES * FAILURE


def set_marks(mark: int) -> None:
    record = first_record()
    while record < journal_end():
        M[record + MARK] = mark
        record += M[record + SIZE]


def spread_staleness() -> None:
    record = first_record()
    while record < journal_end():
        M[record + MARK] |= marks_of_inputs(record) & STALE
        record += M[record + SIZE]


def rework_stale(seat: int, may_fail: int, present: int) -> int:
    """Gives 0 at the first record that does not come out, with what it comes from made stale."""
    record = first_record()
    while record < journal_end():
        if M[record + MARK] & STALE:
            M[record + MARK] &= ~STALE
            is_wrong = not comes_out(record, seat, present) and may_fail and has_tries(record)
            if is_wrong and mark_origins(record, STALE, 1 << seat):
                M[record + MARK] += FAILURE
                return 0
        record += M[record + SIZE]
    return 1


def comes_out(record: int, seat: int, present: int) -> int:
    """Runs the recipe. If the seat does not know the record, that gives its new value."""
    is_known = M[record + SEEN] >> seat & 1
    is_in_doubt = not is_known
    item = inputs_of(record)
    while item < record + M[record + SIZE]:
        origin = M[item + ORIGIN]
        if origin:
            copy(item + HELD, origin + VALUE, M[item + LENGTH])
            is_in_doubt |= not M[origin + SEEN] >> seat & 1
        if M[item + TARGET]:
            copy(M[item + TARGET], item + HELD, M[item + LENGTH])
        item += HELD + M[item + LENGTH]
    differs = 0
    if is_in_doubt:
        top = M[SP]
        M[FUEL] = STEPS_A_MOVE
        value = rework(M[record + RECIPE], record)
        words = M[record + WORDS]
        found = scratch(words) if is_known else record + VALUE
        spell(found, value, M[record + SHAPE], words)
        M[SP] = top
        differs = M[record + MARK] & STUCK
        M[record + MARK] &= ~STUCK
        for word in range(words):
            differs |= M[found + word] != M[record + VALUE + word]
    restore_variables(record, present)
    return not differs


def restore_variables(record: int, present: int) -> None:
    item = inputs_of(record)
    while item < record + M[record + SIZE]:
        target = M[item + TARGET]
        if target:
            copy(target, present + target - L.cells, M[item + LENGTH])
        item += HELD + M[item + LENGTH]


def update_variables() -> None:
    for row in range(L.secret_rows + 1, L.secret_rows + 1 + M[L.secret_rows]):
        record = M[M[row] + L.secret_words]
        if record:
            copy(M[row], record + VALUE, M[record + WORDS])


def comes_into_sight(seat: int, knew: int) -> int:
    """Whether the seat would see a variable that it does not. That is then made stale."""
    M[FUEL] = STEPS_A_MOVE
    for row in range(M[L.secret_rows]):
        address = M[L.secret_rows + 1 + row]
        record = M[address + L.secret_words]
        is_hidden = record and not M[knew + row]
        if is_hidden and value_knowers(address) >> seat & 1 and has_tries(record):
            M[record + MARK] = (M[record + MARK] + FAILURE) | STALE
            mark_origins(record, STALE, 1 << seat)
            return 1
    return 0


def roll_again(sides: int) -> int:
    return random_below(sides) + 1


def pick_again(items: int) -> int:
    return M[items + 1 + random_below(M[items])] if M[items] else 0


def choose_one(record: int, options: int) -> int:
    M[record + MARK] |= 0 if M[options] else STUCK
    return pick_again(options)


def choose_number(record: int, low: int, high: int) -> int:
    M[record + MARK] |= 0 if low <= high else STUCK
    return low + random_below(max(1, high - low + 1))


def choose_several(options: int, count: int, may_stop: int) -> None:
    """Cuts a list down to a random choice of its items."""
    total = M[options]
    count = max(0, min(count, total))
    M[options] = random_below(count + 1) if may_stop else count
    for place in range(options + 1, options + 1 + M[options]):
        other = place + random_below(options + 1 + total - place)
        M[place], M[other] = M[other], M[place]
