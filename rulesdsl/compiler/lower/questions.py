"""Lowers choices and menus."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import assert_never

from rulesdsl.compiler.ir import nodes as ir
from rulesdsl.compiler.ir.build import ONE, ZERO, binary, const, load, negation, select
from rulesdsl.compiler.kernel import layout as at
from rulesdsl.compiler.kernel.layout import SKIP, Channel
from rulesdsl.compiler.lower import (
    aggregates,
    asides,
    lists,
    lookahead,
    messages,
    secrets,
    sorts,
    statements,
    values,
)
from rulesdsl.compiler.lower.builder import STACK_POINTER, Code, plus
from rulesdsl.compiler.lower.program import Site
from rulesdsl.language.model import tree
from rulesdsl.language.model.symbols import Local
from rulesdsl.language.model.types import Type

MOST_NUMBERS_CHOSEN = 1000
Offer = Callable[[tree.Option, list[Local]], None]


def ask(code: Code, question: tree.Question) -> None:
    match question:
        case tree.Menu():
            _menu(code, question)
        case tree.Choose():
            if question.count is None:
                _one(code, question)
            else:
                _several(code, question, question.count)
        case _:
            assert_never(question)


def _pick(
    code: Code,
    question: tree.Question,
    seat: ir.Expr,
    type: Type | None,
    stride: int,
    options: Callable[[lists.Append, sorts.IsNew], None],
    *,
    short: bool = False,
    keep_stack: bool = False,
    ready: ir.Expr | None = None,
) -> list[ir.Local]:
    """Asks, and gives the words of the chosen option. The first is SKIP if none was chosen.

    `ready` is a list that holds the options already.
    """
    several = isinstance(question, tree.Choose) and question.count is not None
    template, label = messages.blanks(question.prompt), "Done" if several else "Skip"
    site = code.unit.site(
        Site(
            "choice" if type else "menu",
            question.span,
            code.frame.rule,
            label,
            type,
            template,
            question.secret,
        )
    )
    chosen = [code.local(const(SKIP)), *(code.local(ZERO) for _ in range(stride - 1))]
    again, unfreed = code.flag(), code.unfreed
    with code.loop(1) as answered:
        mark = code.local(STACK_POINTER)
        messages.emit(code, Channel.PROMPT, site, question.prompt)
        found = ready
        if found is None:
            with lists.building(code, short=short) as (found, append):
                options(append, sorts.once_each(code, question, seat, found))
                if question.optional:
                    append(const(SKIP), *[ZERO] * (stride - 1))
        count = code.local(binary("/", load(found), const(stride)))
        index = code.local(ZERO)
        # A question that was once put is put again, even if it now has one option or none.
        if several and not question.optional:
            with code.when(binary("&", negation(count), negation(again))):
                code.store(at.SP, mark)
                code.leave(answered)
        obvious = question.optional or code.rules.skips_forced_moves
        with code.when(binary("|", binary("!=", count, ONE), again) if obvious else ONE):
            code.set(
                index, code.kernel("ask", const(site), seat, plus(found, 1), count, const(stride))
            )
        with code.when(binary(">=", index, ZERO)):
            option = code.keep(plus(found, binary("*", index, const(stride))))
            for offset, word in enumerate(chosen, 1):
                code.set(word, load(option, offset))
            if not keep_stack:
                code.store(at.SP, mark)
            code.leave(answered)
        code.store(at.SP, mark)
        code.set(again, ONE)
    if not keep_stack:
        code.unfreed = unfreed
    return chosen


def offer_item(code: Code, choice: tree.Choose, item: ir.Expr, offer: lists.Append) -> None:
    code.values[choice.local] = item
    with code.when(lookahead.possible(code, choice.body)):
        offer(item)


def _ready_made(code: Code, choice: tree.Choose) -> ir.Expr | None:
    """The list that is chosen from, if it has a name and all of it is offered as it is."""
    source = choice.source
    if (
        not isinstance(source, tree.ReadLocal)
        or source.type.shape != "list"
        or source.local.changed
    ):
        return None
    is_sifted = choice in code.rules.sorts.offered_once or lookahead.can_fail(
        code.unit, choice.body
    )
    return None if choice.optional or is_sifted else code.keep(values.value(code, source))


def _one(code: Code, choice: tree.Choose) -> None:
    seat, type = code.local(values.seat_of(code, choice.who)), choice.local.type

    def options(append: lists.Append, is_new: sorts.IsNew) -> None:
        def offer(item: ir.Expr) -> None:
            with code.when(is_new([item], [choice.local])):
                append(item)

        lists.each(code, choice.source, lambda item: offer_item(code, choice, item, offer))

    short, ready = lists.is_short(code, choice.source), _ready_made(code, choice)
    (item,) = _pick(
        code,
        choice,
        seat,
        type,
        1,
        options,
        short=short,
        keep_stack=type.is_collection,
        ready=ready,
    )
    code.values[choice.local] = item
    with code.when(binary("!=", item, const(SKIP)) if choice.optional else ONE):
        secrets.note_choice(code, choice)
        statements.block(code, choice.body)
    with code.otherwise():
        statements.block(code, choice.otherwise)


def _several(code: Code, choice: tree.Choose, count: tree.Expr) -> None:
    seat, type = code.local(values.seat_of(code, choice.who)), choice.source.type.element
    wanted = values.kept(code, count)
    most = const(type.of.size if type.shape == "thing" else MOST_NUMBERS_CHOSEN)
    wanted = code.local(
        select(binary("<", wanted, ZERO), ZERO, select(binary(">", wanted, most), most, wanted))
    )
    taken = code.values[choice.local] = code.allocate(plus(wanted, 1))
    with code.counting(ZERO, plus(wanted, 1), None) as index:
        code.store(plus(taken, index), ZERO)

    def options(append: lists.Append, is_new: sorts.IsNew) -> None:
        def offer(item: ir.Expr) -> None:
            is_left = negation(aggregates.position_at(code, item, taken))
            with code.when(is_left), code.when(is_new([item], [Local("it", choice.span, type)])):
                append(item)

        lists.each(code, choice.source, offer)
        asides.progress(code, load(taken), wanted)

    with code.block() as done, code.counting(ONE, plus(wanted, 1), None) as place:
        short = lists.is_short(code, choice.source)
        (item,) = _pick(
            code, choice, seat, type, 1, options, short=short, keep_stack=type.is_collection
        )
        code.leave_if(binary("==", item, const(SKIP)), done)
        code.store(plus(taken, place), item)
        code.store(taken, place)
    with code.when(load(taken) if choice.otherwise else ONE):
        secrets.note_choice(code, choice)
        statements.block(code, choice.body)
    with code.otherwise():
        statements.block(code, choice.otherwise)


def each_option(
    code: Code,
    entries: list[tree.Stmt],
    names: list[Local],
    offer: Offer,
    refuse: Callable[[tree.Option], None] | None = None,
) -> None:
    """Runs over the options that can be carried out. `names` are those of the loops around.

    `refuse` gets each that its own `if`, or looking ahead, rules out.
    """

    def each_named(loop: tree.For, local: Local, item: ir.Expr) -> None:
        code.values[local] = item
        each_option(code, loop.body, [*names, local], offer, refuse)

    for entry in entries:
        outer, code.span = code.span, entry.span
        match entry:
            case tree.Option():
                with code.when(lookahead.possible(code, entry.body)):
                    code.span = entry.span
                    offer(entry, names)
                if refuse and lookahead.can_fail(code.unit, entry.body):
                    with code.otherwise():
                        refuse(entry)
            case tree.If():
                with code.when(values.value(code, entry.condition)):
                    each_option(code, entry.then, names, offer, refuse)
                if refuse and isinstance(entry.then[0], tree.Option):
                    with code.otherwise():
                        refuse(entry.then[0])
            case tree.Attempt():
                each_option(code, entry.body, names, offer, refuse)
            case tree.For(local=None):
                with code.counting(ZERO, values.value(code, entry.source), None):
                    each_option(code, entry.body, names, offer, refuse)
            case tree.For(local=Local() as local):
                lists.each(code, entry.source, partial(each_named, entry, local))
        code.span = outer


def _options(entries: list[tree.Stmt], names: list[Local]) -> list[tuple[tree.Option, list[Local]]]:
    found = []
    for entry in entries:
        match entry:
            case tree.Option():
                found.append((entry, names))
            case tree.If(then=body) | tree.Attempt(body=body) | tree.For(local=None, body=body):
                found += _options(body, names)
            case tree.For(local=Local() as local):
                found += _options(entry.body, [*names, local])
    return found


def _menu(code: Code, menu: tree.Menu) -> None:
    seat, listed = code.local(values.seat_of(code, menu.who)), _options(menu.entries, [])
    stride = 1 + max((len(names) for _, names in listed), default=0)
    sites = {
        option: code.unit.site(
            Site(
                "text",
                option.span,
                code.frame.rule,
                "option",
                template=messages.blanks(option.label),
            )
        )
        for option, _ in listed
    }

    def options(append: lists.Append, is_new: sorts.IsNew) -> None:
        def offer(option: tree.Option, names: list[Local]) -> None:
            words = [const(sites[option]), *(code.values[name] for name in names)]
            words += [ZERO] * (stride - len(words))
            with code.when(is_new(words, [None, *names])):
                append(*words)
                messages.emit(code, Channel.OPTION, sites[option], option.label)

        refuse = None if menu.closed else partial(asides.closed, code)
        each_option(code, menu.entries, [], offer, refuse)
        if menu.closed:
            with asides.on_demand(code):
                each_option(code, menu.closed, [], lambda option, _: asides.closed(code, option))

    keep_stack = any(name.type.is_collection for _, names in listed for name in names)
    site, *words = _pick(code, menu, seat, None, stride, options, keep_stack=keep_stack)

    def run(option: tree.Option, names: list[Local]) -> None:
        code.values.update(zip(names, words, strict=False))
        code.span = option.span
        messages.line(code)
        statements.block(code, option.body)

    cases: list[tuple[int, Callable[[], None]]]
    cases = [(sites[option], partial(run, option, names)) for option, names in listed]
    if menu.optional:
        cases.append((SKIP, partial(statements.block, code, menu.otherwise)))
    code.switch(site, sorted(cases, key=lambda case: case[0]))
