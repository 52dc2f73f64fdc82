"""Notes how each secret value came about, so that `redraw` can work it out again.

The journal is a count of words, then records, oldest first. A *record* has a value, the seats that
know it, the number of its recipe, and that recipe's inputs. An input is an argument, or the words
that a variable held. It may come from an earlier record.

A record's *handle* is its address plus `HANDLE`, and serves as that address. A rule's own name for
a secret holds the handle. A secret variable holds the value; `L.secret_words` further on is its
handle, and as far again are the seats that have seen it. Under `UNTRACKED` no record is made.
"""

from __future__ import annotations

from rulesdsl.compiler.ir.intrinsics import M, below, copy
from rulesdsl.compiler.kernel.layout import HANDLE, HEADER_END, PLAYERS, SP, UNTRACKED, L
from rulesdsl.compiler.kernel.rules import value_viewers
from rulesdsl.compiler.kernel.scratch import clear

# A record. Its inputs follow its value.
SIZE = 0
RECIPE = 1
SEEN = 2
SHAPE = 3
WORDS = 4
MARK = 5
"""0, but while the journal is being redrawn or tidied."""
VALUE = 6

# An input.
TARGET = 0
"""The address of the variable; 0 for an argument."""
ORIGIN = 1
LENGTH = 2
HELD = 3

WORD = 0
LIST = 1
BAG = 2

NEEDED = 1
NAMED = 2


def is_handle(word: int) -> int:
    return below(word - HANDLE - L.journal, L.journal_words)


def first_record() -> int:
    return HANDLE + L.journal + 1


def journal_end() -> int:
    return first_record() + M[L.journal]


def inputs_of(record: int) -> int:
    return record + VALUE + M[record + WORDS]


def is_open(record: int) -> int:
    everyone = (1 << M[PLAYERS]) - 1
    return M[record + SEEN] & everyone == everyone


def spell(target: int, value: int, shape: int, words: int) -> None:
    """Writes a value as it would lie in a variable."""
    clear(target, words)
    if shape == WORD:
        M[target] = value
    elif shape == BAG:
        copy(target, value, words)
    else:
        M[target] = min(M[value], words - 1)
        copy(target + 1, value + 1, M[target])


def start_record(recipe: int, shape: int, words: int) -> int:
    """A record past the journal's end, which `keep_record` may add. 0 if there is no room."""
    record = journal_end()
    if M[L.journal] + VALUE + words >= L.journal_words - 1:
        return 0
    M[record + SIZE] = VALUE + words
    M[record + RECIPE] = recipe
    M[record + SHAPE] = shape
    M[record + WORDS] = words
    return record


def add_input(record: int, target: int, origin: int, value: int, shape: int, words: int) -> int:
    """With an `origin`, the value is that record's. Gives the record, or 0 if it has no room."""
    if not record:
        return 0
    if origin:
        value = origin + VALUE
        shape = BAG
        words = M[origin + WORDS]
    size = M[record + SIZE] + HELD + words
    if M[L.journal] + size >= L.journal_words - 1:
        clear(record, M[record + SIZE])
        return 0
    item = record + M[record + SIZE]
    M[item + TARGET] = target
    M[item + ORIGIN] = origin if origin and not is_open(origin) else 0
    M[item + LENGTH] = words
    spell(item + HELD, value, shape, words)
    M[record + SIZE] = size
    return record


def add_variables(record: int, first: int, rows: int, words: int) -> int:
    """Adds each row of a secret variable."""
    for address in range(first, first + rows * words):
        if (address - first) % words == 0:
            record = add_input(record, address, M[address + L.secret_words], address, BAG, words)
    return record


def keep_record(record: int, value: int, seen: int, is_fresh: int) -> int:
    """Gives the handle; or 0 if the value hides nothing. One that `is_fresh` is a secret itself."""
    if not record:
        return 0
    M[record + SEEN] = seen
    is_secret = int(is_fresh and not is_open(record))
    item = inputs_of(record)
    while item < record + M[record + SIZE]:
        is_secret |= M[item + ORIGIN] != 0
        item += HELD + M[item + LENGTH]
    if not is_secret or (M[record + SHAPE] == LIST and M[value] >= M[record + WORDS]):
        clear(record, M[record + SIZE])
        return 0
    spell(record + VALUE, value, M[record + SHAPE], M[record + WORDS])
    M[L.journal] += M[record + SIZE]
    return record


def argument(record: int, index: int) -> int:
    """The address of an input's words."""
    item = inputs_of(record)
    for _ in range(index):
        item += HELD + M[item + LENGTH]
    return item + HELD


def disclose(word: int, seats: int) -> None:
    """The seats learn a value, if this is the handle of one."""
    if is_handle(word):
        M[word + SEEN] |= seats


def show_variable(address: int, seats: int) -> None:
    if not M[UNTRACKED]:
        M[address + 2 * L.secret_words] |= seats
        disclose(M[address + L.secret_words], seats)


def note_change(address: int, word: int) -> None:
    """A secret variable is getting a value, of which `word` may be the handle."""
    handle = word if is_handle(word) else 0
    M[address + L.secret_words] = handle
    M[address + 2 * L.secret_words] = M[handle + SEEN] if handle else 0


def value_knowers(address: int) -> int:
    """The seats that know the variable that starts here, as bits."""
    if not below(address - L.secret_cells, L.secret_words):
        return -1
    handle = M[address + L.secret_words]
    told = M[handle + SEEN] if handle else 0
    return told | M[address + 2 * L.secret_words] | value_viewers(address)


def look_at_variables() -> None:
    """Between moves, when every handle is in the state."""
    for row in range(L.secret_rows + 1, L.secret_rows + 1 + M[L.secret_rows]):
        show_variable(M[row], value_viewers(M[row]))
    # A companion may ask for a roll while that roll's record is being made.
    if M[L.journal] > L.journal_words // 2 and not M[journal_end() + SIZE]:
        tidy_journal(0)
        if M[L.journal] > L.journal_words // 2:
            tidy_journal(M[L.journal] // 2)


def marks_of_inputs(record: int) -> int:
    marks = 0
    item = inputs_of(record)
    while item < record + M[record + SIZE]:
        marks |= M[M[item + ORIGIN] + MARK] if M[item + ORIGIN] else 0
        item += HELD + M[item + LENGTH]
    return marks


def mark_origins(record: int, mark: int, seats: int) -> int:
    """Marks all that a record comes from, as far as not all of `seats` know it. Says if any was."""
    is_any = 0
    item = inputs_of(record)
    while item < record + M[record + SIZE]:
        origin = M[item + ORIGIN]
        if origin and M[origin + SEEN] & seats != seats:
            is_any = 1
            if not M[origin + MARK] & mark:
                M[origin + MARK] |= mark
                mark_origins(origin, mark, seats)
        item += HELD + M[item + LENGTH]
    return is_any


def tidy_journal(forgotten: int) -> None:
    """Keeps the records that a name holds, what they come from, and what was learned of those.

    Of the first `forgotten` words, it keeps only records that a name holds.
    """
    everyone = (1 << M[PLAYERS]) - 1
    for word in range(HEADER_END, M[SP]):
        if is_handle(M[word]) and not below(word - L.journal, L.journal_words):
            M[M[word] + MARK] = NAMED | NEEDED
    record = first_record()
    while record < journal_end():
        if M[record + MARK] and not is_open(record):
            mark_origins(record, NEEDED, everyone)
        record += M[record + SIZE]
    record = end = first_record()
    while record < journal_end():
        if M[record + SEEN] and marks_of_inputs(record) and mark_origins(record, NEEDED, everyone):
            M[record + MARK] |= NEEDED
        record += M[record + SIZE]
    record = first_record()
    while record < journal_end():
        is_kept = M[record + MARK] & (NAMED if record < first_record() + forgotten else NEEDED)
        M[record + MARK] = end if is_kept else 0
        end += M[record + SIZE] if is_kept else 0
        record += M[record + SIZE]
    close_up(end)


def close_up(end: int) -> None:
    """Moves each record to the handle in its mark, and drops those that have none."""
    record = first_record()
    for word in range(HEADER_END, M[SP]):
        if word == record - HANDLE + MARK and record < journal_end():
            record += M[record + SIZE]
        elif is_handle(M[word]):
            M[word] = M[M[word] + MARK]
    record = first_record()
    while record < journal_end():
        size = M[record + SIZE]
        target = M[record + MARK]
        if target:
            copy(target, record, size)
            M[target + MARK] = 0
        record += size
    clear(end, journal_end() - end)
    M[L.journal] = end - first_record()
