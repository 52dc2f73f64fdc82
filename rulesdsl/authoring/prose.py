"""Writes a thing's rules in English, from the same typed rules that the engine runs.

Messages (`say`) are left out, and so is advice to bots. A game's own verbs keep their words.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rulesdsl.authoring.wording import (
    Names,
    bare,
    definite,
    each_of,
    heading,
    is_op,
    listed,
    negated,
    say,
    template,
    title,
)
from rulesdsl.model import tree
from rulesdsl.model.english import capitalised, spaced, with_article
from rulesdsl.model.rules import Rules
from rulesdsl.model.symbols import Definition, Formula, Local, Reaction, Routine, Thing
from rulesdsl.model.walk import walk

_OPENINGS = {"before": "before", "instead": "instead of", "on": "after", "whenever": "whenever"}
_OPEN_ENDED = ("if ", "for each ", "while ", "until ")
_JUMPS = {"stop": "stop", "stop repeating": "stop repeating", "cancel": "that does not happen"}


def describe(definition: Definition, rules: Rules) -> str:
    """A line for its effect, each reaction, and each verb or query of its own; "" for none."""
    names: dict[Local, str] = {}
    lines = []
    if effect := definition.effect:
        names = {effect.this: _itself(definition)} if effect.this else {}
        lines.append(" ".join(map(_sentence, _steps(effect.body, names))))
    for reaction in reactions_of(definition, rules):
        names = {reaction.rule.this: _itself(definition)} if reaction.rule.this else {}
        lines.append(_sentence(_reaction(reaction, names)))
    lines += [_meaning(routine) for routine in rules.routines if routine.home is definition]
    return "\n".join(filter(None, lines))


def reactions_of(definition: Definition, rules: Rules) -> list[Reaction]:
    """In the order in which they are written."""
    advice = rules.standard.get("outlook of")
    all_ = (r for routine in rules.routines if routine is not advice for r in routine.reactions)
    own = (reaction for reaction in (*all_, *rules.watchers) if reaction.owner is definition)
    return sorted(own, key=lambda reaction: reaction.order[1:])


def formula_in_words(formula: Formula, thing: Thing) -> str:
    return say(formula.value, {formula.this: _itself(thing.definition)} if formula.this else {})


def _meaning(routine: Routine) -> str:
    slots = [
        definite(slot.name) if slot.type.shape != "thing" else with_article(spaced(slot.name))
        for slot in routine.parameters
    ]
    statements, names = routine.body, {}
    match statements:
        case [tree.Let(local=Local(name="this") as this, value=thing), *statements]:
            names[this] = say(thing, {})
    match statements:
        case [tree.Answer(value=value)]:
            body = say(value, names)
        case _:
            body = _clause(statements, names)
    return body and f"“{heading(routine, slots)}” means: {body}."


def _itself(definition: Definition) -> str:
    return title(definition.things[0]) if definition.things else "this"


def _sentence(clause: str) -> str:
    return clause and f"{capitalised(clause)}."


def _steps(body: Iterable[tree.Stmt], names: Names) -> list[str]:
    return [step for statement in body for step in _statement(statement, names) if step]


def _clause(body: Iterable[tree.Stmt], names: Names, *, closed: bool = False) -> str:
    """Several steps as one. If `closed`, brackets show where they end."""
    steps = _steps(body, names)
    steps[:-1] = [f"({step})" if step.startswith(_OPEN_ENDED) else step for step in steps[:-1]]
    return f"({'; '.join(steps)})" if closed and steps[1:] else "; ".join(steps)


def _statement(statement: tree.Stmt, names: Names) -> Iterator[str]:
    match statement:
        case tree.Perform(action=action):
            yield say(action, names)
        case tree.Let(local=local, value=tree.Call() as call) if call.routine.sort == "verb":
            yield f"{say(call, names)} ({definite(local.name)})"
        case tree.Let(local=local, value=value):
            yield f"let {definite(local.name)} be {say(value, names)}"
        case tree.Assign():
            yield _assignment(statement, names)
        case tree.If():
            yield _branches(f"if {say(statement.condition, names)}, ", statement, names)
        case tree.Attempt():
            yield _branches("if possible, ", statement, names)
        case tree.For():
            yield _loop(statement, names)
        case tree.While(condition=condition, body=body):
            test = say(condition, names)
            opening = "again and again" if test == "yes" else f"while {test}"
            yield f"{opening}: {_clause(body, names, closed=True)}"
        case tree.Jump(where=where):
            yield _JUMPS[where]
        case tree.Require(condition=condition):
            yield f"only if {say(condition, names)}"
        case tree.Once(period=period):
            words = [part for part in period.pattern if isinstance(part, str)] if period else []
            yield f"once per {words[2] if words[2:] else 'game'}"
        case tree.Answer(value=value):
            yield f"the answer is {say(value, names)}"
        case tree.AtOnce(body=body):
            yield from _steps(body, names)
        case tree.Choose():
            yield from _choice(statement, names)
        case tree.Menu():
            yield _menu(statement, names)
        case tree.Option(label=label, body=body):
            yield _clause(body, names, closed=True) or f"“{template(label, names)}”"
        case tree.Until(reactions=[*reactions, end]):
            event, _ = _trigger(end, names)
            yield f"until {event}: {'; '.join(_reaction(r, names) for r in reactions)}"


def _branches(opening: str, statement: tree.If | tree.Attempt, names: Names) -> str:
    body = statement.then if isinstance(statement, tree.If) else statement.body
    otherwise = _clause(statement.otherwise, names, closed=True)
    then = _clause(body, names, closed=True) or (otherwise and "nothing happens")
    return then and opening + then + (otherwise and f"; otherwise {otherwise}")


def _loop(loop: tree.For, names: Names) -> str:
    body = _clause(loop.body, names, closed=True)
    if not body:
        return ""
    if loop.local:
        items = each_of(loop.source, loop.local, names)
        reads = (node.local for node in walk(loop.body) if isinstance(node, tree.ReadLocal))
        return f"for each {items}, {body}" if loop.local in reads else f"{body} for each {items}"
    times = say(loop.source, names)
    return f"{times} times: {body}" if times.isdigit() else f"{body} for each {times}"


def _assignment(statement: tree.Assign, names: Names) -> str:
    target, whole = say(statement.target, names), statement.value
    if statement.op != "=" and isinstance(whole, tree.Builtin) and len(whole.arguments) == 2:
        change = say(whole.arguments[1], names)
        return (
            f"add {change} to {target}" if statement.op == "+=" else f"reduce {target} by {change}"
        )
    value = say(whole, names)
    if statement.target.type.shape == "flag":
        if value in ("yes", "no"):
            return target if value == "yes" else negated(target)
        return f"{target} exactly if {value}"
    return f"{target} becomes {value}"


def _chooser(question: tree.Question, names: Names) -> str:
    who = say(question.who, names)
    verb = "may choose" if question.optional else "choose" if who == "you" else "chooses"
    return f"{who} {verb}{' secretly' * question.secret}"


def _choice(choice: tree.Choose, names: Names) -> Iterator[str]:
    if choice.count:
        amount = f"{'up to ' * choice.optional}{say(choice.count, names)}"
        what = f"{amount} {spaced(choice.local.name)} from {say(choice.source, names)}"
    elif choice.local.type.shape == "number":
        what = f"{with_article(spaced(choice.local.name))} from {say(choice.source, names)}"
    else:
        what = with_article(each_of(choice.source, choice.local, names))
    inner = {**names, choice.local: "it"} if choice.local.name == "it" else names
    opening, body = f"{_chooser(choice, names)} {what}", _clause(choice.body, inner)
    otherwise = _clause(choice.otherwise, names, closed=True)
    yield opening + (body and f": {body}") + (otherwise and f"; if none is chosen, {otherwise}")


def _menu(menu: tree.Menu, names: Names) -> str:
    options, otherwise = _steps(menu.entries, names), _clause(menu.otherwise, names, closed=True)
    opening = _chooser(menu, names)
    if len(menu.entries) == 1 and isinstance(menu.entries[0], tree.Option):
        wish = f"if {say(menu.who, names)} so wish{'es' * (say(menu.who, names) != 'you')},"
        opening = wish if menu.optional else f"{opening}:"
    else:
        opening += " one:"
    return f"{opening} {'; or '.join(options)}" + (otherwise and f"; otherwise {otherwise}")


def _conjuncts(condition: tree.Expr | None) -> list[tree.Expr]:
    if isinstance(condition, tree.Builtin) and condition.op == "and":
        return [test for part in condition.arguments for test in _conjuncts(part)]
    return [condition] if condition else []


def _reads(expr: tree.Expr, local: Local) -> bool:
    return any(isinstance(node, tree.ReadLocal) and node.local is local for node in walk(expr))


def _slot(local: Local, tests: list[tree.Expr], names: Names) -> str:
    """What stands in a slot of a reaction's heading. Takes the slot's own test out of `tests`."""
    test = next((test for test in tests if _reads(test, local)), None)
    sides = test.arguments if isinstance(test, tree.Builtin) else []
    if local.name:
        is_of_kind = test and is_op(test, "in") and is_op(sides[1], "every")
        if test and is_of_kind and sides[1].type.element == local.type:
            tests.remove(test)
        if local.type.shape == "thing":
            return "you" if local.name == "you" else with_article(spaced(local.name))
        return "some" if local.type.shape == "number" else f"some {spaced(local.name)}"
    assert test is not None
    tests.remove(test)
    if isinstance(inner := bare(sides[0]), tree.Over) and isinstance(inner.value, tree.Builtin):
        sides = inner.value.arguments[1:]
    wanted = bare(next(side for side in sides if not _reads(side, local)))
    if is_op(wanted, "every"):
        return with_article(spaced(str(wanted.type.element)))
    several = wanted.type.shape in ("list", "zone") and local.type.shape == "thing"
    if several and isinstance(wanted, tree.Constant):
        return say(wanted, names).replace(" and ", " or ")
    return f"{'one of ' * several}{say(wanted, names)}"


def _trigger(reaction: Reaction, names: Names) -> tuple[str, list[tree.Expr]]:
    """The event in words, and the tests that are left."""
    assert reaction.routine is not None
    tests = _conjuncts(reaction.condition)
    slots = [_slot(local, tests, names) for local in reaction.parameters]
    if reaction.result:
        # The condition comes first in the sentence, and so has already brought these in.
        for index, local in enumerate(reaction.parameters):
            if local.name and any(_reads(test, local) for test in tests):
                slots[index] = definite(local.name)
    return heading(reaction.routine, slots), tests


def _reaction(reaction: Reaction, names: Names) -> str:
    if reaction.routine is None:
        assert reaction.condition is not None
        body = _clause(reaction.rule.body, names)
        return body and f"whenever {say(reaction.condition, names)}: {body}"
    event, tests = _trigger(reaction, names)
    condition = listed([say(test, names) for test in tests])
    if reaction.result:
        body = _clause(reaction.rule.body, {**names, reaction.result: event})
        return body and (condition and f"if {condition}: ") + body
    first, *others = _steps(reaction.rule.body, names) or [""]
    body = ". ".join([first, *(_sentence(step)[:-1] for step in others)])
    return body and f"{_when(reaction, event)}{condition and f', if {condition}'}: {body}"


def _when(reaction: Reaction, event: str) -> str:
    assert reaction.routine is not None
    opening, first = _OPENINGS[reaction.timing], reaction.routine.pattern[0]
    if isinstance(first, Local) or first in ("the", "a", "an"):
        return f"{'when' if reaction.timing == 'on' else opening} {event}"
    if reaction.routine.sort == "event":
        return f"{'at' if reaction.timing == 'on' else opening} {event}"
    return f"{opening} “{event}”"
