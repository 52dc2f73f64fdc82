"""Writes statements in English, from the same typed rules that the engine runs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple, assert_never

from rulesdsl.language.model import tree
from rulesdsl.language.model.english import plural, spaced
from rulesdsl.language.model.symbols import Local, Reaction, Symbol
from rulesdsl.language.wording.expressions import (
    clause,
    items_of,
    rate,
    say,
)
from rulesdsl.language.wording.headings import has_subject
from rulesdsl.language.wording.inflection import (
    AUXILIARIES,
    agreeing,
    definite,
)
from rulesdsl.language.wording.shapes import bare, is_op, uses
from rulesdsl.language.wording.templates import template
from rulesdsl.language.wording.triggers import Timing, Trigger
from rulesdsl.language.wording.voice import Amount, Voice

_JUMPS = {"stop": "stop here", "stop repeating": "stop repeating", "cancel": "prevent it"}
_LONGEST_NAME = 10
"""The words of a value that may stand in place of its name."""


class Step(NamedTuple):
    """It `is_open` if it has an `if` or a loop, to which words after it would seem to belong."""

    text: str
    is_open: bool = False
    is_order: bool = False
    """It can follow `you may`."""


# Putting steps together


def run(steps: list[Step], joint: str = "", *, closed: bool = False) -> str:
    """Several steps as one clause. If `closed`, more follows, and brackets show where they end."""
    texts = [f"({step.text})" if step.is_open else step.text for step in steps]
    if steps and not closed:
        texts[-1] = steps[-1].text
    return (joint or (", then " if texts[2:] else " and then ")).join(texts)


def _under(opening: str, steps: list[Step], joint: str = "") -> list[Step]:
    return [Step(opening + run(steps, joint), True)] if steps else []


def steps_of(body: Sequence[tree.Stmt], voice: Voice, *, guarded: bool = False) -> list[Step]:
    """If `guarded`, nobody picks this rule as a move, so `require` reads as an `if`."""
    found: list[Step] = []
    for at, statement in enumerate(body):
        rest = body[at + 1 :]
        if isinstance(statement, tree.Let) and (name := _in_place(statement, rest, voice)):
            voice = voice.naming(statement.local, name)
            continue
        own = list(_statement(statement, voice))
        if guarded and own and isinstance(statement, tree.Require | tree.Once):
            opening = f"{own[0].text.removeprefix('only ')}, "
            return found + _under(opening, steps_of(rest, voice, guarded=True))
        found += own
    return found


def _in_place(let: tree.Let, rest: Sequence[tree.Stmt], voice: Voice) -> str | None:
    """The value's own words, if they are few and nothing can change it before its last use."""
    value = bare(let.value)
    is_deed = isinstance(value, tree.Call) and value.routine.sort != "query"
    if is_deed or let.local.changed or value.type.shape == "flag" or is_op(value, "roll"):
        return None
    if is_op(value, "random") or not _is_one_deed([s for s in rest if uses(s, let.local)], rest):
        return None
    if _is_sought(value) and uses(rest, let.local) > 1:
        return None
    words = say(value, voice)
    return words if len(words.split()) <= _LONGEST_NAME else None


def _is_sought(value: tree.Expr) -> bool:
    """Whether it is the first or last of those that pass a test, and so takes many words."""
    match value:
        case tree.Builtin(op="first" | "last", arguments=[items]):
            return isinstance(found := bare(items), tree.Over) and found.op == "where"
    return False


def _is_one_deed(users: list[tree.Stmt], rest: Sequence[tree.Stmt]) -> bool:
    match users:
        case [tree.If(then=[inner], otherwise=[]) as first]:
            return first is rest[0] and _is_one_deed([inner], [inner])
        case [tree.Perform() | tree.Assign() | tree.Answer() as first]:
            return first is rest[0]
    return False


# Statements


def _statement(statement: tree.Stmt, voice: Voice) -> Iterator[Step]:
    match statement:
        case (
            tree.Let(value=tree.ReadField(field=answers))
            | tree.Assign(target=tree.ReadField(field=answers))
        ) if answers.automatic and answers.seen_by:
            pass  # How `each player chooses` keeps its answers.
        case tree.Perform(action=action):
            if not (isinstance(action, tree.Call) and voice.is_silent(action.routine)):
                yield _deed(action, voice)
        case tree.Let():
            yield _naming(statement, voice)
        case tree.Assign(target=target):
            if not ((cell := cell_of(target)) and voice.is_silent(cell)):
                text = _assignment(statement, voice)
                yield Step(text, _trails(text), text.partition(" ")[0] in _ORDERS)
        case tree.If(condition=condition, then=then, otherwise=otherwise):
            first, second = steps_of(then, voice), steps_of(otherwise, voice)
            if first or second:
                yield from _branches(_provided(condition, voice, denied=not first), first, second)
        case tree.Attempt(body=[tree.Choose() as choice], otherwise=[]):
            yield from _choice(choice, voice)
        case tree.Attempt(body=body, otherwise=otherwise):
            yield from _branches("if possible, ", steps_of(body, voice), steps_of(otherwise, voice))
        case tree.For(local=local, source=source, body=body):
            if local:
                yield from _loop("each", local, statement, steps_of(body, voice), voice)
            elif inner := steps_of(body, voice):
                yield from _repetition(source, inner, voice)
        case tree.While(condition=tree.Constant(value=True), body=body):
            voice.doubts.append(statement.span)
            yield from _under("again and again, ", steps_of(body, voice))
        case tree.While(condition=condition, body=body):
            yield from _under(f"as long as {clause(condition, voice)}, ", steps_of(body, voice))
        case tree.Jump(where=where):
            voice.doubts.extend([statement.span] * (where == "stop repeating"))
            yield Step(_JUMPS[where])
        case tree.Require(condition=condition):
            yield Step(f"only if {clause(condition, voice)}")
        case tree.Once(period=period):
            words = [part for part in period.pattern if isinstance(part, str)] if period else []
            yield Step(f"once per {words[2] if words[2:] else 'game'}")
        case tree.Answer(value=value):
            voice.doubts.append(statement.span)
            yield Step(f"the answer is {say(value, voice)}")
        case tree.AtOnce(body=body):
            yield from steps_of(body, voice)
        case tree.Together(body=body):
            yield from _under("at the same time, ", steps_of(body, voice))
        case tree.Choose():
            yield from _choice(statement, voice)
        case tree.Menu():
            yield from _menu(statement, voice)
        case tree.Until(reactions=[*reactions, end]):
            lasting = [_whole(*reaction_steps(each, voice)) for each in reactions]
            steps = [step for each in lasting for step in each]
            yield from _under(f"{Trigger(end, voice).until()}, ", steps, " and ")
        case tree.Say() | tree.Option() | tree.Until():
            pass
        case _:
            assert_never(statement)


_ORDERS = ("add", "set", "reduce", "remove", "clear", "double", "halve", "mark", "unmark")


def cell_of(target: tree.Expr) -> Symbol | None:
    """The variable or field that an assignment changes."""
    match target:
        case tree.ReadVariable(variable=cell) | tree.ReadField(field=cell):
            return cell
        case tree.Builtin(op="at", arguments=[bag, _]):
            return cell_of(bag)
    return None


def _trails(text: str) -> bool:
    return re.search(" otherwise | for each | for every ", text) is not None


def _deed(action: tree.Expr, voice: Voice) -> Step:
    text = say(action, voice)
    subject, _, rest = text.partition(" ")
    if subject == "you" and rest.partition(" ")[0] not in AUXILIARIES:
        return Step(rest, _trails(text), True)
    if isinstance(action, tree.Call):
        reading = voice.reading(action.routine)
        opens = isinstance(reading[0], str) if reading else not has_subject(action.routine)
        is_order = opens and action.routine.sort == "verb" and definite(subject) != subject
    else:
        is_order = not is_op(action, "finish")
    return Step(text, _trails(text), is_order)


def _naming(let: tree.Let, voice: Voice) -> Step:
    name, value = voice.words_for(let.local), bare(let.value)
    if isinstance(value, tree.Call) and value.routine.sort == "verb":
        step, noun = _deed(value, voice), re.escape(spaced(let.local.name))
        is_named = re.search(rf"\b(?:an? {noun}|{plural(noun)})\b", step.text)
        is_plain = is_named or name.startswith("that ")
        return step if is_plain else step._replace(text=f"{step.text} ({name})")
    if is_op(value, "roll") and isinstance(value, tree.Builtin):
        return Step(f"roll a die with {say(value.arguments[0], voice)} sides ({name})", False, True)
    if name.startswith("that "):
        return Step(f"{'find' if _is_sought(value) else 'take'} {say(value, voice)}", False, True)
    voice.doubts.append(let.span)
    return Step(f"let {name} be {say(value, voice)}")


def _provided(condition: tree.Expr, voice: Voice, *, denied: bool) -> str:
    match condition:
        case tree.Builtin(op="not", arguments=[tree.Builtin(op="and" | "or") as inner]):
            return f"{'if' if denied else 'unless'} {clause(inner, voice)}, "
    return f"if {clause(condition, voice, denied=denied)}, "


def _branches(opening: str, then: list[Step], otherwise: list[Step]) -> list[Step]:
    if not (then and otherwise):
        return _under(opening, then or otherwise)
    # Only an `if` inside could be taken to own the `otherwise`.
    is_closed = then[-1].text.startswith(("if ", "unless "))
    return _under(f"{opening}{run(then, closed=is_closed)}; otherwise, ", otherwise)


def _repetition(times: tree.Expr, body: list[Step], voice: Voice) -> list[Step]:
    number, measure = rate(times, voice)
    if number and not measure:
        often = "twice" if number == "2" else f"{number} times"
    elif number == "1" and measure.startswith(" for "):
        often = measure.strip()
    else:
        often = f"as many times as {say(times, voice)}"
    return _qualified(body, often)


def _qualified(body: list[Step], often: str) -> list[Step]:
    if len(body) == 1 and not body[0].is_open and not re.search(", | and ", body[0].text):
        return [Step(f"{body[0].text} {often}", False, body[0].is_order)]
    return _under(f"{often}, ", body)


def _loop(which: str, local: Local, loop: tree.For, body: list[Step], voice: Voice) -> list[Step]:
    """`which` is `each`; or `one`, for a loop that makes the options of a menu."""
    if not body:
        return []
    name, mentions = voice.words_for(local), _mentions(loop.body, local)
    if not mentions and not any(name in step.text for step in body):
        return _qualified(body, f"for {which} {items_of(loop.source, voice).one}")
    if mentions == len(body) == body[0].text.count(name) == 1 and not body[0].is_open:
        items = f"{which} {items_of(loop.source, voice).one}"
        before, _, after = body[0].text.partition(name)
        is_short = items.count(" ") == 1 and after.startswith((" ", "'"))
        joints = (", if ", " to ", *[" with "] * (" with " not in items))
        is_whole = is_short or not after or after.startswith(joints)
        if is_whole and not re.search(" equal to | each ", before) and "where" not in items:
            return [Step(before + items + after, False, body[0].is_order)]
    items = items_of(loop.source, voice, local).one
    return _under(f"for {which} {items}, " if which == "each" else f"choose one {items} and ", body)


def _mentions(body: list[tree.Stmt], local: Local) -> int:
    """How often the statements read the local, but for their messages and labels."""
    return sum(
        _mentions(each.body, local) if isinstance(each, tree.Option) else uses(each, local)
        for each in body
        if not isinstance(each, tree.Say)
    )


def _assignment(statement: tree.Assign, voice: Voice) -> str:
    target, whole = statement.target, bare(statement.value)
    if target.type.shape == "flag":
        if not isinstance(whole, tree.Constant):
            voice.doubts.append(statement.span)
            return f"{clause(target, voice)} exactly if {say(whole, voice)}"
        if (state := clause(target, voice)).endswith(" is marked"):
            return f"{'mark' if whole.value else 'unmark'} {state.removesuffix(' is marked')}"
        is_answer = isinstance(target, tree.ReadLocal)
        return "now " * (not is_answer) + clause(target, voice, denied=not whole.value)
    name = say(target, voice)
    op, other = _change(statement, name, voice)
    amount = voice.names.get(target.local) if isinstance(target, tree.ReadLocal) else None
    if isinstance(amount, Amount) and op in ("+", "-", "="):
        number, measure = rate(other, voice)
        if target.type.shape != "number":
            number, measure = say(other, voice), ""
        if number and not (op == "=" and measure) and (text := amount.changed(number, op)):
            return text + measure
    if op in ("+", "-") and target.type.shape == "number":
        number, measure = rate(other, voice)
        if measure.startswith((" for", ", and")):
            return (
                f"add {number} to {name}" if op == "+" else f"reduce {name} by {number}"
            ) + measure
    value = say(other, voice)
    if op == "=" and isinstance(whole, tree.ReadLocal) and target.type.shape == "thing":
        return f"{value} {agreeing(value, 'becomes')} {name}"
    if (op, value) in (("+", name), ("*", "2")):
        return f"double {name}"
    if op == "-" and target.type.shape == "list":
        return f"remove {value} from {name}"
    if op == "=" and value in ("none", "nothing"):
        return f"clear {name}"
    return {
        "=": f"set {name} to {value}",
        "+": f"add {value} to {name}",
        "-": f"reduce {name} by {value}",
        "*": f"multiply {name} by {value}",
        "/": f"{'halve ' + name if value == '2' else f'divide {name} by {value}'}, rounding down",
        "lowest": f"limit {name} to {value}",
        "highest": f"raise {name} to at least {value}",
    }[op]


def _change(statement: tree.Assign, name: str, voice: Voice) -> tuple[str, tree.Expr]:
    """How the new value is made from the old one, and with what; or else `=` and the value."""
    whole = bare(statement.value)
    if not isinstance(whole, tree.Builtin):
        return "=", whole
    op, parts = whole.op.removeprefix("bag") or whole.op, whole.arguments
    if statement.op != "=" and len(parts) == 2:
        return statement.op[0], parts[1]
    if op in ("lowest", "highest") and is_op(pair := bare(parts[0]), "list"):
        parts = pair.arguments if isinstance(pair, tree.Builtin) else []
        parts = parts if all(part.type.shape == "number" for part in parts) else []
    if op in ("+", "-", "*", "/", "lowest", "highest") and len(parts) == 2:
        for old, other in [parts] if op in "-/" else [parts, parts[::-1]]:
            if say(old, replace(voice, doubts=[])) == name:
                return op, other
    return "=", whole


# Choices


def _chooser(question: tree.Question, voice: Voice) -> str:
    who, secretly = say(question.who, voice), "secretly " * question.secret
    if question.optional:
        return f"{who} may {secretly}choose"
    return f"{who} {secretly}{agreeing(who, 'choose')}".removeprefix("you ")


def _choice(choice: tree.Choose, voice: Voice) -> list[Step]:
    noun = items_of(choice.source, voice, None if choice.count else choice.local)
    if choice.count:
        most = f"{'up to ' * choice.optional}{say(choice.count, voice)}"
        opening = f"{_chooser(replace(choice, optional=False), voice)} {most} {noun.many}"
        chosen = choice.local.type.element.kind
        name = plural(voice.name_of(chosen)) if chosen else "numbers"
        voice = voice.naming(choice.local, f"the chosen {name}")
    else:
        opening = f"{_chooser(choice, voice)} {noun.a}"
    limits = list(takewhile(lambda statement: isinstance(statement, tree.Once), choice.body))
    opening = ", ".join([*(step.text for step in steps_of(limits, voice)), opening])
    first = Step(opening, False, opening.startswith("choose"))
    body, otherwise = steps_of(choice.body[len(limits) :], voice), steps_of(choice.otherwise, voice)
    if otherwise:
        return _under(f"{run([first, *body], closed=True)}; if none is chosen, ", otherwise)
    if choice.optional and not choice.count and body:
        return _under(f"{opening}; if so, ", body)
    return [first, *body]


def _menu(menu: tree.Menu, voice: Voice) -> list[Step]:
    who, otherwise = say(menu.who, voice), steps_of(menu.otherwise, voice)
    match menu.entries:
        case [tree.Option(label=label, body=body)] if menu.optional:
            limits = [s for s in body if isinstance(s, tree.Once)]
            steps = steps_of([s for s in body if s not in limits], voice)
            text = f"{who} may {run(steps, closed=bool(otherwise))}"
            if not steps or not steps[0].is_order:
                effect = run(steps, closed=bool(otherwise))
                text = f"{who} may “{template(label, voice)}”" + (effect and f": {effect}")
            text = ", ".join([*(step.text for step in steps_of(limits, voice)), text])
        case entries:
            options = (run([option], closed=True) for option in _options(entries, voice))
            text = f"{_chooser(menu, voice)} one: {'; or '.join(options)}"
    return [Step(text + f"; otherwise, {run(otherwise)}" * bool(otherwise), True)]


def _options(entries: list[tree.Stmt], voice: Voice) -> Iterator[Step]:
    for entry in entries:
        match entry:
            case tree.Option(label=label, body=body):
                steps = steps_of(body, voice, guarded=True) or [Step("do nothing")] * (not body)
                steps = steps or [Step(f"“{template(label, voice)}”")]
                yield Step(run(steps), any(step.is_open for step in steps))
            case tree.For(local=Local() as local):
                for option in _options(entry.body, voice):
                    yield from _loop("one", local, entry, [option], voice)
            case tree.For():
                yield from _options(entry.body, voice)
            case tree.If(condition=condition):
                for denied, branch in ((False, entry.then), (True, entry.otherwise)):
                    for option in _options(branch, voice):
                        opening = f"if {clause(condition, voice, denied=denied)}, "
                        yield from _under(opening, [option])


# Reactions


def reaction_steps(reaction: Reaction, voice: Voice) -> tuple[str, list[Step]]:
    """When it runs, which is "" for a modifier, and what it does."""
    trigger, body = Trigger(reaction, voice), reaction.rule.body
    if reaction.timing == "modify":
        steps, opening = steps_of(body, trigger.voice, guarded=True), trigger.opening(None)
        return "", _under(f"{opening}, ", steps) if opening else steps
    timing: Timing | None = None if reaction.timing == "whenever" else reaction.timing
    guards = next((at for at, s in enumerate(body) if not isinstance(s, _GUARDS)), len(body))
    rest = [statement for statement in body[guards:] if not isinstance(statement, tree.Say)]
    if rest and isinstance(rest[-1], tree.Jump) and rest[-1].where == "cancel":
        timing, rest = "instead", rest[:-1]
    steps = steps_of(rest, trigger.voice, guarded=True)
    opening = trigger.opening(timing)
    if timing == "instead" and not steps:
        steps = [Step(_JUMPS["cancel"])]
    elif timing == "instead" and not opening.startswith("instead"):
        steps[0] = steps[0]._replace(text=f"instead, {steps[0].text}")
    for guard in steps_of(body[:guards], trigger.voice):
        is_condition = guard.text.startswith("only if ")
        words = guard.text.removeprefix("only ")
        opening = f"{opening}, {words}" if is_condition else f"{words}, {opening}"
    return opening, steps


_GUARDS = tree.Require | tree.Once


def _whole(opening: str, steps: list[Step]) -> list[Step]:
    return _under(f"{opening}, ", steps) if opening else [s._replace(is_open=False) for s in steps]
