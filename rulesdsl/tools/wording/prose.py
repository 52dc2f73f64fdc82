"""Writes a thing's rules in English, from the same typed rules that the engine runs.

Messages (`say`) are left out, and so is advice to bots. A game's own verbs keep their words.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from rulesdsl.language.model import tree
from rulesdsl.language.model.english import capitalised, plural, spaced, with_article
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Definition, Formula, Local, Reaction, Routine, Thing
from rulesdsl.recursion import deep_recursion
from rulesdsl.tools.wording.expressions import (
    Names,
    cases,
    clause,
    counted_by,
    items_of,
    say,
    template,
    title,
)
from rulesdsl.tools.wording.headings import counts_a_noun, heading
from rulesdsl.tools.wording.inflection import agreeing, definite, is_plural, singular
from rulesdsl.tools.wording.shapes import bare, is_op, uses
from rulesdsl.tools.wording.triggers import Trigger

_JUMPS = {"stop": "stop", "stop repeating": "stop repeating", "cancel": "that does not happen"}


class _Step(NamedTuple):
    """It `is_open` if it has an `if` or a loop, to which words after it would seem to belong."""

    text: str
    is_open: bool = False


def describe(definition: Definition, rules: Rules) -> str:
    """A line for its effect, each reaction, and each verb or query of its own; "" for none."""
    with deep_recursion:
        return "\n".join(filter(None, _lines(definition, rules)))


def _lines(definition: Definition, rules: Rules) -> Iterator[str]:
    if effect := definition.effect:
        yield _sentences(_steps(effect.body, _naming(effect.this, definition)))
    for reaction in reactions_of(definition, rules):
        yield _sentences(_reaction(reaction, _naming(reaction.rule.this, definition)))
    yield from (_meaning(routine) for routine in rules.routines if routine.home is definition)


def reactions_of(definition: Definition, rules: Rules) -> list[Reaction]:
    """In the order in which they are written."""
    advice = rules.standard.get("outlook of")
    all_ = (r for routine in rules.routines if routine is not advice for r in routine.reactions)
    own = (reaction for reaction in (*all_, *rules.watchers) if reaction.owner is definition)
    return sorted(own, key=lambda reaction: reaction.order[1:])


def formula_in_words(formula: Formula, thing: Thing) -> str:
    with deep_recursion:
        return cases(formula.value, {formula.this: title(thing)} if formula.this else {})


def _naming(this: Local | None, definition: Definition) -> Names:
    """All copies share one text, so it can name them only if they share a title too."""
    titles = {title(thing) for thing in definition.things}
    name = titles.pop() if len(titles) == 1 else f"this {spaced(definition.kind.name)}"
    return {this: name} if this else {}


def _meaning(routine: Routine) -> str:
    slots = [_any_value(slot, routine) for slot in routine.parameters]
    statements, names = routine.body, {}
    match statements:
        case [tree.Let(local=Local(name="this") as this, value=thing), *statements]:
            names[this] = say(thing, {})
    value = _answer(statements)
    body = cases(value, names) if value else _run(_steps(statements, names, guarded=True))
    return body and f"“{capitalised(heading(routine, slots))}” means: {body}."


def _any_value(slot: Local, routine: Routine) -> str:
    name = spaced(slot.name)
    if name == "you" or slot.type.shape not in ("thing", "number"):
        return definite(name)
    return with_article(name) + " of" * counts_a_noun(routine, slot)


def _answer(body: Sequence[tree.Stmt]) -> tree.Expr | None:
    """A rule that only picks among answers, as one value."""
    match body:
        case [tree.Answer(value=value), *_]:
            return value
        case [tree.If(then=then, otherwise=otherwise) as choice, *rest]:
            first, second = _answer(then), _answer([*otherwise, *rest])
            if first and second:
                return tree.Conditional(choice.span, first.type, choice.condition, first, second)
    return None


# Putting steps together


def _sentences(steps: list[_Step]) -> str:
    return " ".join(f"{capitalised(step.text)}." for step in steps)


def _run(steps: list[_Step], joint: str = "", *, closed: bool = False) -> str:
    """Several steps as one clause. If `closed`, more follows, and brackets show where they end."""
    texts = [f"({step.text})" if step.is_open else step.text for step in steps]
    if steps and not closed:
        texts[-1] = steps[-1].text
    return (joint or (", then " if texts[2:] else " and then ")).join(texts)


def _under(opening: str, steps: list[_Step], joint: str = "") -> list[_Step]:
    return [_Step(opening + _run(steps, joint), True)] if steps else []


def _steps(body: Sequence[tree.Stmt], names: Names, *, guarded: bool = False) -> list[_Step]:
    """If `guarded`, nobody picks this rule as a move, so `require` reads as an `if`."""
    for at, statement in enumerate(body if guarded else ()):
        if isinstance(statement, tree.Require | tree.Once):
            (guard,) = _statement(statement, names)
            opening = f"{guard.text.removeprefix('only ')}, "
            rest = _under(opening, _steps(body[at + 1 :], names, guarded=True))
            return _steps(body[:at], names) + (rest or [guard])
    return [step for statement in body for step in _statement(statement, names)]


# Statements


def _statement(statement: tree.Stmt, names: Names) -> Iterator[_Step]:
    match statement:
        case tree.Perform(action=action):
            text = say(action, names)
            yield _Step(text, ", otherwise " in text)
        case tree.Let(local=local, value=tree.Call() as call) if call.routine.sort == "verb":
            text, name = say(call, names), spaced(local.name)
            is_named = re.search(rf"\b(?:an? {re.escape(name)}|{re.escape(plural(name))})\b", text)
            yield _Step(text if is_named else f"{text} ({definite(name)})")
        case tree.Let(local=local, value=value):
            yield _Step(f"let {definite(local.name)} be {say(value, names)}")
        case tree.Assign():
            yield _Step(_assignment(statement, names))
        case tree.If(condition=condition, then=then, otherwise=otherwise):
            yield from _branches(_provided(condition, names), then, otherwise, names)
        case tree.Attempt(body=body, otherwise=otherwise):
            yield from _branches("if possible, ", body, otherwise, names)
        case tree.For(local=None, source=times, body=body):
            yield from _repetition(times, _steps(body, names), names)
        case tree.For(local=Local() as local, body=body):
            yield from _loop("each", local, statement, _steps(body, names), names)
        case tree.While(condition=tree.Constant(value=True), body=body):
            yield from _under("again and again, ", _steps(body, names))
        case tree.While(condition=condition, body=body):
            yield from _under(f"as long as {clause(condition, names)}, ", _steps(body, names))
        case tree.Jump(where=where):
            yield _Step(_JUMPS[where])
        case tree.Require(condition=condition):
            yield _Step(f"only if {clause(condition, names)}")
        case tree.Once(period=period):
            words = [part for part in period.pattern if isinstance(part, str)] if period else []
            yield _Step(f"once per {words[2] if words[2:] else 'game'}")
        case tree.Answer(value=value):
            yield _Step(f"the answer is {say(value, names)}")
        case tree.AtOnce(body=body):
            yield from _steps(body, names)
        case tree.Choose():
            yield from _choice(statement, names)
        case tree.Menu():
            yield _menu(statement, names)
        case tree.Until(reactions=[*reactions, end]):
            lasting = [step for each in reactions for step in _reaction(each, names, whole=True)]
            yield from _under(f"{Trigger(end, names).until()}, ", lasting, " and ")


def _provided(condition: tree.Expr, names: Names) -> str:
    match condition:
        case tree.Builtin(op="not", arguments=[tree.Builtin(op="and" | "or") as inner]):
            return f"unless {clause(inner, names)}, "
    return f"if {clause(condition, names)}, "


def _branches(
    opening: str, first: list[tree.Stmt], second: list[tree.Stmt], names: Names
) -> list[_Step]:
    then, otherwise = _steps(first, names), _steps(second, names)
    if not otherwise:
        return _under(opening, then)
    return _under(
        f"{opening}{_run(then, closed=True) or 'nothing happens'}; otherwise, ", otherwise
    )


def _repetition(times: tree.Expr, body: list[_Step], names: Names) -> list[_Step]:
    number, counted = say(times, names), counted_by(times, names)
    if number.isdigit():
        often = "twice" if number == "2" else f"{number} times"
    elif counted:
        often = f"for each {counted.one}"
    elif number.startswith("the ") and is_plural(number) and not isinstance(times, tree.Builtin):
        often = f"for each {singular(number[4:])}"
    else:
        often = f"as many times as {number}"
    return _qualified(body, often)


def _qualified(body: list[_Step], often: str) -> list[_Step]:
    if len(body) == 1 and not body[0].is_open:
        return [_Step(f"{body[0].text} {often}")]
    return _under(f"{often}, ", body)


def _loop(which: str, local: Local, loop: tree.For, body: list[_Step], names: Names) -> list[_Step]:
    """`which` is `each`; or `one`, for a loop that makes the options of a menu."""
    if not body:
        return []
    items, name = f"{which} {items_of(loop.source, names).one}", definite(local.name)
    mentions = _mentions(loop.body, local)
    if not mentions and not any(name in step.text for step in body):
        return _qualified(body, f"for {items}")
    if mentions == len(body) == body[0].text.count(name) == 1 and not body[0].is_open:
        before, _, after = body[0].text.partition(name)
        is_short = items.count(" ") == 1 and after.startswith((" ", "'"))
        if (is_short or not after) and " equal to " not in before and " each " not in before:
            return [_Step(before + items + after)]
    return _under(f"for {which} {items_of(loop.source, names, local).one}, ", body)


def _mentions(body: list[tree.Stmt], local: Local) -> int:
    """How often the statements read the local, but for their messages and labels."""
    return sum(
        _mentions(each.body, local) if isinstance(each, tree.Option) else uses(each, local)
        for each in body
        if not isinstance(each, tree.Say)
    )


def _assignment(statement: tree.Assign, names: Names) -> str:
    target, whole = statement.target, bare(statement.value)
    if target.type.shape == "flag":
        if isinstance(whole, tree.Constant):
            return clause(target, names, denied=not whole.value)
        return f"{clause(target, names)} exactly if {say(whole, names)}"
    name = say(target, names)
    if change := _change(statement, name, names):
        return change
    if isinstance(whole, tree.ReadLocal) and target.type.shape == "thing":
        return f"{say(whole, names)} {agreeing(say(whole, names), 'becomes')} {name}"
    value = say(whole, names)
    return f"clear {name}" if value in ("none", "nothing") else f"set {name} to {value}"


def _change(statement: tree.Assign, name: str, names: Names) -> str | None:
    """An assignment whose new value is made from the old one."""
    whole = bare(statement.value)
    if not isinstance(whole, tree.Builtin):
        return None
    op, parts = whole.op, whole.arguments
    if op in ("lowest", "highest") and isinstance(pair := bare(parts[0]), tree.Builtin):
        parts = pair.arguments if is_op(pair, "list") else []
        parts = sorted(parts, key=lambda part: say(part, names) != name)
        if any(part.type.shape != "number" for part in parts):
            return None
    if len(parts) != 2 or (statement.op == "=" and say(parts[0], names) != name):
        return None
    other = say(parts[1], names)
    if statement.op == "+=" or op in ("+", "bag+"):
        return f"double {name}" if other == name else f"add {other} to {name}"
    if statement.op == "-=" or op in ("-", "bag-"):
        is_list = statement.target.type.shape == "list"
        return f"remove {other} from {name}" if is_list else f"reduce {name} by {other}"
    return {
        "*": f"multiply {name} by {other}",
        "/": f"divide {name} by {other} (dropping fractions)",
        "lowest": f"limit {name} to {other}",
        "highest": f"raise {name} to at least {other}",
    }.get(op)


# Choices


def _chooser(question: tree.Question, names: Names) -> str:
    who, secretly = say(question.who, names), "secretly " * question.secret
    if question.optional:
        return f"{who} may {secretly}choose"
    return f"{who} {secretly}{agreeing(who, 'choose')}"


def _choice(choice: tree.Choose, names: Names) -> list[_Step]:
    local = choice.local
    if choice.count:
        most = f"{'up to ' * choice.optional}{say(choice.count, names)}"
        what = f"{most} {spaced(local.name)} from {say(choice.source, names)}"
        opening = f"{_chooser(replace(choice, optional=False), names)} {what}"
    else:
        what = with_article(items_of(choice.source, names, local).one)
        opening = f"{_chooser(choice, names)} {what}"
    body, otherwise = _steps(choice.body, names), _steps(choice.otherwise, names)
    if otherwise:
        chosen = _run([_Step(opening), *body], closed=True)
        return _under(f"{chosen}; if none is chosen, ", otherwise)
    if choice.optional and not choice.count and body:
        return _under(f"{opening}; if so, ", body)
    return [_Step(opening), *body]


def _menu(menu: tree.Menu, names: Names) -> _Step:
    who, otherwise = say(menu.who, names), _steps(menu.otherwise, names)
    match menu.entries:
        case [tree.Option(label=label, body=body)] if menu.optional:
            steps = _steps(body, names)
            if who == "you" and len(steps) == 1 and steps[0].text.startswith("you "):
                text = f"you may {steps[0].text.removeprefix('you ').removeprefix('may ')}"
            else:
                effect = _run(steps, closed=bool(otherwise))
                text = f"{who} may “{template(label, names)}”" + (effect and f": {effect}")
        case entries:
            options = (_run([option], closed=True) for option in _options(entries, names))
            text = f"{_chooser(menu, names)}: {'; or '.join(options)}"
    return _Step(text + f"; otherwise, {_run(otherwise)}" * bool(otherwise), True)


def _options(entries: list[tree.Stmt], names: Names) -> Iterator[_Step]:
    for entry in entries:
        match entry:
            case tree.Option(label=label, body=body):
                steps = _steps(body, names, guarded=True) or [_Step(f"“{template(label, names)}”")]
                yield _Step(_run(steps), any(step.is_open for step in steps))
            case tree.For(local=Local() as local):
                for option in _options(entry.body, names):
                    yield from _loop("one", local, entry, [option], names)
            case tree.For():
                yield from _options(entry.body, names)
            case tree.If(condition=condition):
                for denied, branch in ((False, entry.then), (True, entry.otherwise)):
                    for option in _options(branch, names):
                        yield from _under(
                            f"if {clause(condition, names, denied=denied)}, ", [option]
                        )


# Reactions


def _reaction(reaction: Reaction, names: Names, *, whole: bool = False) -> list[_Step]:
    """Its first step holds the trigger. If `whole`, it is the only one."""
    trigger = Trigger(reaction, names)
    steps = _steps(reaction.rule.body, trigger.names, guarded=True)
    opening = trigger.opening()
    if not opening or not steps:
        return steps
    if whole or reaction.result:
        return _under(opening, steps)
    return [_Step(opening + steps[0].text, True), *steps[1:]]
