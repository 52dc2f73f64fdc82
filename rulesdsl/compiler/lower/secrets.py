"""Lowers secret values: beside each rule's own code, what notes them in the journal.

A *recipe* is an expression compiled a second time, to read its inputs from a record.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import partial

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE, ZERO, binary, const, load, negation, select
from rulesdsl.compiler.kernel import journal
from rulesdsl.compiler.kernel import layout as at
from rulesdsl.compiler.kernel.companion import BARRED
from rulesdsl.compiler.lower import cells, lists, values
from rulesdsl.compiler.lower.builder import Code, Unit, plus
from rulesdsl.language.model import tree
from rulesdsl.language.model.secrecy import Draw, Holder, has_chance, holder_of
from rulesdsl.language.model.sizes import LEAST_JOURNAL, room, stored_cells, words_of
from rulesdsl.language.model.symbols import Cell, Field, Local
from rulesdsl.language.model.types import NUMBER, Type
from rulesdsl.language.model.values import fixed_ends
from rulesdsl.language.model.walk import walk

Recipe = Callable[[Code], ir.Expr]
TRACKED = negation(load(const(at.UNTRACKED)))
MOST_REMEMBERED = LEAST_JOURNAL // 8
"""Of more public variables than this, a recipe reads the present values."""


def holds_secret(code: Code, holder: Holder | None) -> bool:
    return code.rules.secrecy is not None and holder in code.rules.secrecy.holders


def opened(code: Code, word: ir.Expr, type: Type) -> ir.Expr:
    """The value for a word that may be a handle."""
    if isinstance(word, ir.Const):
        return word
    word = code.keep(word)
    inside = plus(word, journal.VALUE)
    return values.either(
        code,
        code.kernel("is_handle", word),
        lambda: lists.copy(code, inside) if type.is_collection else load(inside),
        lambda: word,
    )


def _shape(type: Type) -> ir.Expr:
    return const({"list": journal.LIST, "bag": journal.BAG}.get(type.shape, journal.WORD))


def _address(code: Code, read: cells.Read) -> ir.Expr:
    return _place(code, cells.cell_of(read), cells.holder(code, read))


def _place(code: Code, cell: Cell, thing: ir.Expr | None) -> ir.Expr:
    address, offset = cells.address(code, cell, thing)
    return code.local(binary("&", plus(address, offset), const(at.THING - 1)))


def note_plain_value(code: Code, field: Field, thing: ir.Expr) -> None:
    code.kernel("note_change", _place(code, field, thing), ZERO)


def value_knowers(code: Code, expr: tree.Expr) -> ir.Expr:
    """The seats that know a value, if it is a secret variable's; else all."""
    if isinstance(expr, tree.ReadVariable | tree.ReadField) and cells.cell_of(expr).seen_by:
        return code.kernel("value_knowers", _address(code, expr))
    return values.EVERYONE


def _handle(code: Code, expr: tree.Expr) -> ir.Expr | None:
    """For a name or a variable that may hold a secret: its handle, or 0."""
    holder = holder_of(expr)
    if not holds_secret(code, holder):
        return None
    if isinstance(holder, Local):
        word = code.keep(code.values[holder])
        return code.keep(select(code.kernel("is_handle", word), word, ZERO))
    assert isinstance(expr, tree.ReadVariable | tree.ReadField) and code.rules.secrecy
    if isinstance(expr, tree.ReadField) and _varies(code, expr.target):
        return None
    return code.local(load(_address(code, expr), code.links.secret_words))


def _varies(code: Code, expr: tree.Expr) -> bool:
    assert code.rules.secrecy
    return code.rules.secrecy.is_secret(expr) or has_chance(expr)


def _looks_in_zones(root: object) -> bool:
    return any(isinstance(n, tree.Builtin) and n.op in ("items", "top") for n in walk(root))


def _is_long(expr: tree.Expr) -> bool:
    """Whether it is a list that takes far more room than what it is made from."""
    ops = (node.op for node in walk(expr) if isinstance(node, tree.Builtin))
    return expr.type.shape == "list" and "range" in ops


def _arguments(code: Code, expr: tree.Expr) -> Iterator[tree.Expr]:
    """The largest parts that are always worked out, and that a recipe can take as they are."""
    if isinstance(expr, tree.Constant) or (expr.type.item and expr.type.item.is_collection):
        return
    target = [expr.target] if isinstance(expr, tree.ReadField) else []
    is_read = holds_secret(code, holder_of(expr)) and not any(_varies(code, t) for t in target)
    is_zone = isinstance(expr, tree.Builtin) and expr.op in ("items", "top")
    is_made_again = _is_long(expr) or (_looks_in_zones(expr) and not is_zone)
    if is_read or not (_varies(code, expr) or is_made_again):
        yield expr
        return
    match expr:
        case tree.Conditional(condition=first) | tree.Over(source=first):
            parts = [first]
        case tree.Builtin(op="and" | "or"):
            parts = expr.arguments[:1]
        case tree.Builtin() | tree.Call():
            parts = expr.arguments
        case _:
            parts = target
    for part in parts:
        yield from _arguments(code, part)


def _beyond(expr: tree.Expr, taken: list[tree.Expr]) -> Iterator[tree.Expr]:
    """The nodes of an expression outside some of its parts."""
    if expr not in taken:
        yield expr
        for member in fields(expr):
            found = getattr(expr, member.name)
            for part in found if isinstance(found, list) else [found]:
                if isinstance(part, tree.Expr):
                    yield from _beyond(part, taken)


def _start(code: Code, exprs: list[tree.Expr], type: Type, recipe: Recipe) -> ir.Local:
    """Begins a record with all that the expressions read. It is 0 if nothing is tracked."""
    secrecy, unit = code.rules.secrecy, code.unit
    assert secrecy
    given = list(dict.fromkeys(part for expr in exprs for part in _arguments(code, expr)))
    rest = [node for expr in exprs for node in _beyond(expr, given)]
    inner = {node.local for node in rest if isinstance(node, tree.Over)}
    names = [n.local for n in rest if isinstance(n, tree.ReadLocal) and n.local not in inner]
    given += [tree.ReadLocal(code.span, name.type, name) for name in dict.fromkeys(names)]
    read = {cell for node in rest for cell in secrecy.cells_read_by(node)}
    variables = [cell for cell in stored_cells(code.rules) if cell in read]
    if sum(room(cell) for cell in variables if not cell.seen_by) > MOST_REMEMBERED:
        variables = [cell for cell in variables if cell.seen_by]
    unit.recipes.append(unit.function(recipe, 1, code.span, partial(_recipe, given, recipe)))

    record = code.local(ZERO)
    with code.when(TRACKED), code.freeing():
        number = const(len(unit.recipes) - 1)
        code.set(record, code.kernel("start_record", number, _shape(type), const(words_of(type))))
        for expr in given:
            origin, value = _handle(code, expr) or ZERO, values.kept(code, expr)
            words = plus(load(value), 1) if expr.type.item else const(words_of(expr.type))
            added = code.kernel("add_input", record, ZERO, origin, value, _shape(expr.type), words)
            code.set(record, added)
        for cell in variables:
            code.set(record, _add_variable(code, record, cell))
    return record


def _add_variable(code: Code, record: ir.Expr, cell: Cell) -> ir.Expr:
    place, size = code.memory.storage[cell], room(cell)
    first = const(place.address)
    if cell.seen_by:
        rows = const(size // place.words)
        return code.kernel("add_variables", record, first, rows, const(place.words))
    return code.kernel("add_input", record, first, ZERO, first, const(journal.BAG), const(size))


def _recipe(given: list[tree.Expr], recipe: Recipe, code: Code) -> None:
    code.named("a secret, drawn again")
    code.is_recipe = True
    for index, expr in enumerate(given):
        address = code.kernel("argument", code.parameters[0], const(index))
        value = code.values[expr] = (
            address if expr.type.is_collection else code.local(load(address))
        )
        if isinstance(expr, tree.ReadLocal):
            code.values[expr.local] = value
    code.add(ir.Return(recipe(code)))


def _noted(
    code: Code,
    expr: tree.Expr,
    seen: ir.Expr,
    recipe: tree.Expr | None = None,
    witnesses: ir.Expr = ZERO,
) -> tuple[ir.Expr, ir.Expr]:
    """Works out an expression. Gives its value, and its handle or 0.

    With `recipe`, that is the value which the handle is to stand for. A companion asks about
    chance in it only of those who have `seen` it, and of the `witnesses`.
    """
    if recipe is None and (handle := _handle(code, expr)):
        code.kernel("disclose", handle, seen)
        return values.kept(code, expr), handle
    whole = recipe or expr
    record = _start(code, [whole], whole.type, lambda inner: values.value(inner, whole))
    if code.links.is_companion:
        code.store(
            code.links.inquiry + BARRED, binary("^", binary("|", seen, witnesses), const(-1))
        )
    value = code.values[expr] = values.kept(code, expr)
    if code.links.is_companion:
        code.store(code.links.inquiry + BARRED, ZERO)
    is_fresh = const(has_chance(whole) or _looks_in_zones(whole))
    with code.when(record), code.freeing():
        code.set(
            record, code.kernel("keep_record", record, values.value(code, whole), seen, is_fresh)
        )
    del code.values[expr]
    return value, record


def note_choice(code: Code, choice: tree.Choose | tree.Let) -> None:
    """Makes a secret of what has just been chosen, if it is one."""
    if code.rules.secrecy and choice in code.rules.secrecy.draws:
        _draw(code, code.rules.secrecy.draws[choice], choice.local)


def _draw(code: Code, chosen: Draw, local: Local) -> None:
    def recipe(inner: Code) -> ir.Expr:
        match chosen.options:
            case tree.Builtin(op="range", arguments=ends) if chosen.count is None:
                low, high = (values.kept(inner, end) for end in ends)
                return inner.kernel("choose_number", inner.parameters[0], low, high)
        options = values.kept(inner, chosen.options)
        if chosen.count is None:
            return inner.kernel("choose_one", inner.parameters[0], options)
        options, count = lists.copy(inner, options), values.value(inner, chosen.count)
        inner.kernel("choose_several", options, count, const(chosen.may_stop))
        return options

    value = code.keep(code.values[local])
    exprs = [chosen.options, *([chosen.count] if chosen.count else [])]
    record = _start(code, exprs, local.type, recipe)
    if chosen.is_open:
        code.kernel("keep_record", record, value, values.EVERYONE, ZERO)
        return
    seen = binary("<<", ONE, values.seat_of(code, chosen.chooser))
    handle = code.kernel("keep_record", record, value, seen, ONE)
    code.values[local] = code.local(select(handle, handle, value))


@contextmanager
def noting(code: Code, statement: tree.Stmt) -> Iterator[None]:
    """If a statement uses a secret: works out its values first, and notes where each goes."""
    secrecy = code.rules.secrecy
    if not secrecy or statement not in secrecy.followed or code.frame.looking_ahead:
        yield
        return
    uses = secrecy.uses(statement)
    if not any(holds_secret(code, to) or secrecy.is_secret(expr) for expr, to in uses):
        uses = []
    seen: ir.Expr = values.EVERYONE
    match statement:
        case tree.Perform(action=tree.Builtin(op="reveal" | "reveal value") as action) if uses:
            audience = action.arguments[1] if action.arguments[1:] else None
            seen = code.keep(values.audience(code, audience))
            _show_variables(code, action.arguments[0], seen)
            uses = uses[:1]
        case tree.Say():
            _said(code, statement)
    ahead = [expr for expr, _ in uses if expr not in code.values]
    for expr, to in uses:
        if isinstance(to, Cell):
            assert isinstance(statement, tree.Assign)
            code.values[expr] = _assigned(code, statement, to)
        elif holds_secret(code, to):
            value, handle = _noted(code, expr, ZERO)
            code.values[expr] = code.local(select(handle, handle, value))
        elif secrecy.is_secret(expr):
            code.values[expr] = _noted(code, expr, seen)[0]
        else:
            code.values[expr] = code.keep(values.own(code, expr))
    yield
    for expr in ahead:
        code.values.pop(expr, None)
    if isinstance(statement, tree.Let):
        note_choice(code, statement)


def _assigned(code: Code, statement: tree.Assign, cell: Cell) -> ir.Expr:
    """The value that a secret variable is given. Its handle is put in place."""
    target, new, span = statement.target, statement.value, statement.span
    whole = None
    if isinstance(target, tree.Builtin):
        bag, thing = target.arguments
        old, count = (tree.Builtin(span, bag.type, "bag", [n, thing]) for n in (target, new))
        others = tree.Builtin(span, bag.type, "bag-", [bag, old])
        target, whole = bag, tree.Builtin(span, bag.type, "bag+", [others, count])
    elif cell.bounds and cell.bounds.track:
        whole = _held_within(new, *fixed_ends(cell))
    elif new.type.item and new.type != cell.type:
        whole = tree.Builtin(span, cell.type, "list", [new])
    assert isinstance(target, tree.ReadVariable | tree.ReadField)
    viewers: ir.Expr = ZERO
    if code.links.is_companion and not (
        isinstance(target, tree.ReadField) and has_chance(target.target)
    ):
        viewers = code.kernel("value_viewers", _address(code, target))
    value, handle = _noted(code, new, ZERO, whole, viewers)
    code.kernel("note_change", _address(code, target), handle)
    return value


def _held_within(number: tree.Expr, low: int, high: int) -> tree.Builtin:
    span = number.span
    for op, end in (("lowest", high), ("highest", low)):
        pair = [number, tree.Constant(span, NUMBER, end)]
        items = tree.Builtin(span, Type("list", item=NUMBER), "list", pair)
        number = tree.Builtin(span, NUMBER, op, [items])
    assert isinstance(number, tree.Builtin)
    return number


def _show_variables(code: Code, shown: tree.Expr, seats: ir.Expr) -> None:
    """`reveal player.dice` and `reveal players.dice` show the variables themselves."""
    match shown:
        case tree.Over(op="each") if not _varies(code, shown.source):

            def each(item: ir.Expr) -> None:
                code.values[shown.local] = item
                _show_variables(code, shown.value, seats)

            lists.each(code, shown.source, each)
        case tree.ReadVariable() | tree.ReadField() if cells.cell_of(shown).seen_by:
            code.kernel("show_variable", _address(code, shown), seats)


def _said(code: Code, say: tree.Say) -> None:
    """Those who hear a secret by its name know it."""
    for part in say.template:
        read = part.value if isinstance(part, tree.Hole) else None
        if isinstance(read, tree.ReadLocal) and holds_secret(code, read.local):
            code.kernel("disclose", code.values[read.local], values.audience(code, say.audience))


def define_functions(unit: Unit) -> None:
    """`rework` and `value_viewers`. All rules must have been lowered."""

    def rework(code: Code) -> None:
        def case(index: int) -> None:
            code.add(ir.Return(code.call(unit.recipes[index], code.parameters[1:])))

        numbers = range(len(unit.recipes))
        code.switch(code.parameters[0], [(index, partial(case, index)) for index in numbers])

    unit.function("value_viewers", 1, unit.rules.span, _value_viewers)
    unit.drain()
    unit.function("rework", 2, unit.rules.span, rework)


def _value_viewers(code: Code) -> None:
    address, storage = code.parameters[0], code.memory.storage

    def case(cell: Cell) -> None:
        assert cell.seen_by
        code.span = cell.seen_by.span
        code.named(f"var {cell.name}")
        if cell.seen_by.this and isinstance(cell, Field):
            row = binary("/", plus(address, -storage[cell].address), const(storage[cell].words))
            code.values[cell.seen_by.this] = code.local(plus(row, at.THING + cell.owner.first))
        code.add(ir.Return(values.seats(code, cell.seen_by.value)))

    secret = [cell for cell in storage if cell.seen_by and room(cell)]
    code.switch(address, [(storage[cell].address, partial(case, cell)) for cell in secret])
