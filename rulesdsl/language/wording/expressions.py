"""Puts typed expressions into English. Values, counts and conditions hold one another."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import assert_never

from rulesdsl.language.model import tree
from rulesdsl.language.model.builtins import BUILT_INS
from rulesdsl.language.model.english import capitalised, plural, spaced, with_article
from rulesdsl.language.model.symbols import Definition, Local, Routine, Thing
from rulesdsl.language.model.wording import Blank, Form, Reading
from rulesdsl.language.wording.headings import counts_a_noun, filled, heading, joined
from rulesdsl.language.wording.inflection import (
    AUXILIARIES,
    PREPOSITIONS,
    agreeing,
    as_object,
    definite,
    has_s,
    head_of,
    is_plural,
    listed,
    negated,
    owned,
    possessive,
    singular,
    without_s,
)
from rulesdsl.language.wording.names import (
    cell_name,
    constant,
    each_of,
    group_noun,
    item_noun,
    known,
    plural_noun,
    sort_of,
    variable_name,
)
from rulesdsl.language.wording.nouns import Noun, regular, sort_noun
from rulesdsl.language.wording.readings import Filler, always, fill
from rulesdsl.language.wording.relatives import qualified
from rulesdsl.language.wording.shapes import (
    bare,
    conjuncts,
    connective,
    is_count,
    is_local,
    is_numbered,
    is_op,
    is_ordered_zone,
    is_selection,
    is_statement,
    kind_tested,
)
from rulesdsl.language.wording.voice import Claim, Quantity, Voice

_RELATIONS = {
    "==": "",
    "same": "",
    "!=": "not ",
    "<": "less than ",
    "<=": "at most ",
    ">": "more than ",
    ">=": "at least ",
}
_OPPOSITES = {"==": "!=", "same": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_QUANTITIES = _RELATIONS | {"==": "exactly ", "!=": "not exactly ", "<": "fewer than "}
_RANKINGS = {"most": "with the most", "least": "with the least", "sorted": "sorted by"}
_BINDING = {"+": 1, "-": 1, "bag+": 1, "bag-": 1, "*": 2, "/": 2, "%": 2, "bag*": 2}
_LIKE_CODE = ("bag+", "bag-", "bag*", "item", "position", "shifted", "cell", "%")
_BY_NUMBER = {"first": "lowest-numbered", "last": "highest-numbered"}


def say(expr: tree.Expr, voice: Voice) -> str:
    expr = known(bare(expr), voice)
    words = clause if is_statement(expr) else _value
    return voice.within_bounds(expr.span, lambda: words(expr, voice))


# Values


def _value(expr: tree.Expr, voice: Voice) -> str:
    if counted := counted_by(expr, voice):
        return f"the number of {counted.bare}"
    match expr:
        case tree.Constant():
            return constant(expr, voice)
        case tree.ReadLocal(local=local):
            return voice.words_for(local)
        case tree.ReadVariable(variable=variable):
            voice.named.add(variable)
            return voice.given_name(variable) or variable_name(variable, voice)
        case tree.ReadField():
            return _field(expr, voice)
        case tree.Call():
            return _call(expr, voice)
        case tree.Conditional():
            return f"({cases(expr, voice)})"
        case tree.Over():
            return _over(expr, voice)
        case tree.Builtin():
            return _builtin(expr, voice)
        case _:
            assert_never(expr)


def cases(expr: tree.Expr, voice: Voice) -> str:
    """As `say`, for a value that stands alone and so needs no brackets round its cases."""
    found = []
    while isinstance(expr := bare(expr), tree.Conditional):
        found.append(f"{say(expr.then, voice)} {_case(expr.condition, voice)}")
        expr = expr.otherwise
    if not is_op(expr, "no entry"):
        found.append("otherwise " * bool(found) + say(expr, voice))
    return ", ".join(found)


def _case(test: tree.Expr, voice: Voice) -> str:
    match test:
        case tree.Builtin(op="==" | "in", arguments=[tree.Builtin(op="count") as count, label]):
            if is_op(bare(count.arguments[0]), "every") and (noun := counted_by(count, voice)):
                number = say(label, voice)
                return f"with {number} {noun.one if number == '1' else noun.many}"
    return f"if {clause(test, voice)}"


def _field(read: tree.ReadField, voice: Voice) -> str:
    field, type = read.field, read.field.type
    is_unowned = read.target.span == read.span
    if (reading := voice.reading(field)) and not voice.given_name(field):
        return fill(reading, [filler(read.target, voice)])
    if field.name in ("you", "they") and not voice.given_name(field):
        side = "player" if field.name == "you" else "opponent"
        return field.name if is_unowned else f"{possessive(say(read.target, voice))} {side}"
    name = cell_name(field, voice)
    has_role = type.shape == "thing" and type.of.name != field.name
    if is_unowned and (has_role or type.shape in ("list", "zone")):
        return definite(name)
    if definite(name) == name:
        # The wording is that of the thing's own text, as in `your cards`.
        name = spaced(field.name)
    return owned(name, say(read.target, voice))


def filler(expr: tree.Expr, voice: Voice) -> Filler:
    expr = bare(expr)

    def words(form: Form) -> str:
        is_group = expr.type.shape in ("list", "zone")
        if form != "plain" and (noun := sort_of(expr, voice, counted=True)):
            forms = {"a": noun.a, "each": f"each {noun.one}", "one": noun.one}
            if not (form == "each" and not is_group and isinstance(expr, tree.ReadLocal)):
                return forms.get(form, noun.many)
        if form == "plain" or not is_group:
            return _grouped(expr, voice)
        if form == "each" and isinstance(expr, tree.Builtin) and expr.op == "list":
            return listed([_member(part, voice)(form) for part in expr.arguments])
        noun = items_of(expr, voice)
        return {"a": noun.a, "each": f"each {noun.one}", "one": noun.one}.get(form, noun.bare)

    return words


def _member(expr: tree.Expr, voice: Voice) -> Filler:
    """What stands where a list may. A single thing is that thing, and not one of its sort."""
    return always(say(expr, voice)) if bare(expr).type.shape == "thing" else filler(expr, voice)


def _call(call: tree.Call, voice: Voice, *, denied: bool = False) -> str:
    routine, arguments = call.routine, [bare(argument) for argument in call.arguments]
    voice.named.add(routine)
    reading = voice.reading(routine, "not") if denied else None
    is_negated, reading = denied and not reading, reading or voice.reading(routine)
    fillers, measure = [filler(argument, voice) for argument in arguments], ""
    for at, slot in enumerate(routine.parameters):
        if reading and slot.type.shape == "list" and arguments[at].type.shape == "thing":
            if not (isinstance(arguments[at], tree.Constant) and routine.sort == "query"):
                fillers[at] = _member(arguments[at], voice)
        elif _counts(routine, at, reading) and not measure and routine.sort != "query":
            number, measure = rate(arguments[at], voice)
            fillers[at] = always(number)
    if reading:
        phrase = fill(reading, fillers, number_slots(routine))
        return (negated(phrase) if is_negated else phrase) + measure
    values = [words("plain") for words in fillers]
    for at, slot in enumerate(routine.parameters):
        follows = routine.pattern[routine.pattern.index(slot) + 1 :][:1]
        counts_a_slot = counts_a_noun(routine, slot) and isinstance(follows[0], Local)
        if counts_a_slot and (noun := sort_of(arguments[at + 1], voice)):
            values[at + 1] = noun.one if values[at] == "1" else noun.many
    phrase = re.sub(
        r"that much(?= \w+[^s]s\b)", "that many", heading(routine, values, denied=denied)
    )
    phrase += measure
    for argument, value in zip(arguments, values, strict=True):
        if argument.type.shape == "thing":
            phrase = phrase.replace(f" one of {value}", f" {value}")
    return phrase


def number_slots(routine: Routine) -> list[int]:
    return [at for at, slot in enumerate(routine.parameters) if slot.type.shape == "number"]


def _counts(routine: Routine, at: int, reading: Reading | None) -> bool:
    """Whether a slot is a number with a noun after it."""
    if reading is None:
        return counts_a_noun(routine, routine.parameters[at])
    blanks = (part for part in reading if isinstance(part, Blank))
    return at in number_slots(routine) and any(b.slot == at and b.then is not None for b in blanks)


def rate(number: tree.Expr, voice: Voice, *, is_sure: bool = False) -> tuple[str, str]:
    """What stands before the noun and at the sentence's end: `2`, and ` for each card in hand`.

    It `is_sure` if the number is known not to go below 0.
    """
    match number := bare(number):
        case tree.Call(routine=Routine(home=Definition(), body=[*_, tree.Answer(value=answer)])):
            given = [voice.fixed(bare(argument)) for argument in number.arguments]
            values = [each.value for each in given if isinstance(each, tree.Constant)]
            if len(values) == len(given) and _is_short(number.routine, voice):
                known = dict(zip(number.routine.parameters, values, strict=True))
                if (found := rate(answer, replace(voice, known=known, depth=voice.depth + 1)))[0]:
                    return found
        case tree.Constant() | tree.ReadField() if isinstance(voice.fixed(number), tree.Constant):
            return say(voice.fixed(number), voice), ""
        case tree.ReadLocal(local=local) if isinstance(voice.names.get(local), Quantity):
            return "that much", ""
        case tree.Builtin(op="-", arguments=[count, tree.Constant(value=1)]) if (
            noun := counted_by(count, voice)
        ) and is_sure:
            head = " ".join(head_of(noun.one))
            if noun.is_owned or head == noun.one:
                return "1", f" for each {noun.one} after the first"
            # In `each place with a guard after the first`, the first place or the first guard?
            return "1", f" for each {noun.one}, not counting the first such {head}"
        case tree.Builtin(
            op="highest",
            arguments=[tree.Builtin(op="list", arguments=[tree.Constant(value=0), rest])],
        ):
            if (found := rate(rest, voice, is_sure=True))[0]:
                return found
        case tree.Builtin(
            op="lowest",
            arguments=[tree.Builtin(op="list", arguments=[tree.Constant(value=int(most)), rest])],
        ):
            start, measure = rate(rest, voice)
            return start, f"{measure}, but at most {most}"
        case tree.Conditional(
            then=tree.Constant(value=first), otherwise=tree.Constant(value=second)
        ):
            return str(first), f" if {clause(number.condition, voice)}, and otherwise {second}"
        case (
            tree.Builtin(op="*", arguments=[tree.Constant(value=each), count])
            | tree.Builtin(op="*", arguments=[count, tree.Constant(value=each)])
        ) if noun := counted_by(count, voice):
            return str(each), f" for each {noun.one}"
        case tree.Builtin(op="/", arguments=[count, tree.Constant(value=group)]) if (
            noun := counted_by(count, voice)
        ):
            return "1", f" for every {group} {noun.many}"
        case tree.Builtin(op="+", arguments=[tree.Constant(value=least), count]) if (
            noun := counted_by(count, voice)
        ):
            return str(least), f", and 1 more for each {noun.one}"
    if noun := counted_by(number, voice):
        return "1", f" for each {noun.one}"
    return "", f" equal to {cases(number, voice)}"


def _is_short(query: Routine, voice: Voice) -> bool:
    """Whether one of a thing's own queries can be written out where it is used."""
    is_own = query in voice.rules.phrasing.texts or voice.reading(query) or query.reactions
    return len(query.body) <= 2 and voice.depth < 2 and not is_own


def _grouped(expr: tree.Expr, voice: Voice) -> str:
    is_sum = isinstance(expr, tree.Builtin) and expr.op in _BINDING
    return f"({say(expr, voice)})" if is_sum else say(expr, voice)


def _over(expr: tree.Over, voice: Voice) -> str:
    if expr.op == "where":
        return items_of(expr, voice).the
    value = bare(expr.value)
    if expr.op != "each":
        key = say(value, voice.about(expr.local)).removeprefix("its ")
        key = key.removeprefix("the number of ")
        return f"{say(expr.source, voice)} {_RANKINGS[expr.op]} {key}"
    match value:
        case tree.Builtin(op="bag", arguments=[count, thing]) if is_local(thing, expr.local):
            return f"{say(count, voice)} of any one {items_of(expr.source, voice).one}"
        case tree.ReadField(target=target, field=field) if is_local(target, expr.local):
            source, name = say(expr.source, voice), cell_name(field, voice)
            is_one = field.type.shape == "thing" and not is_plural(name)
            name = plural(name) if is_one else name
            return owned(name, source)
    voice.doubts.append(expr.span)
    return f"{say(value, voice)} for each {items_of(expr.source, voice, expr.local).one}"


def _builtin(expr: tree.Builtin, voice: Voice) -> str:
    op, arguments = expr.op, [bare(argument) for argument in expr.arguments]
    words = [_operand(expr, place, voice) for place in range(len(arguments))]
    if op in _LIKE_CODE:
        voice.doubts.append(expr.span)
    match op, arguments:
        case "every", _:
            return item_noun(expr.type, voice).the
        case "list", _:
            return listed(words, "or" if expr.type.element.shape == "bag" else "and")
        case "types", _:
            return f"{item_noun(expr.type, voice).the} in {words[0]}"
        case "bag", [_, tree.Constant(value=Thing() as thing)]:
            noun = sort_noun(thing)
            return f"{words[0]} {noun.one if words[0] == '1' else noun.many}"
        case "-", [tree.Constant(value=0), _]:
            return f"minus {words[1]}"
        case "highest" | "lowest", [tree.Builtin(op="list", arguments=[_, _] as pair)] if all(
            item.type.shape == "number" for item in pair
        ):
            return f"the {op[:-2]}r of {words[0]}"
        case "first" | "last", _ if words[0].startswith("the ") and is_plural(words[0]):
            rank = _BY_NUMBER[op] if is_numbered(arguments[0]) else op
            return f"the {rank} {singular(words[0][4:])}"
        case "top" | "bottom", _:
            return f"the {op} {item_noun(expr.type, voice).one} of {words[0]}"
        case "topmost", _:
            return f"the top {words[0]} {item_noun(expr.type, voice).many} of {words[1]}"
        case "neighbours", _:
            return f"{item_noun(expr.type, voice).the} next to {words[0]}"
        case "put", [_, zone] if is_ordered_zone(zone):
            return f"put {words[0]} on top of {words[1]}"
        case "reveal" | "reveal value", [_, _]:
            return f"look at {words[0]}" if words[1] == "you" else "show {} to {}".format(*words)
        case "finish", _:
            return _ending(arguments, words)
    return BUILT_INS[op].english.format(*words)


def _operand(outer: tree.Builtin, place: int, voice: Voice) -> str:
    """In brackets, where the sentence would otherwise group it wrongly."""
    inner = bare(outer.arguments[place])
    text = as_object(say(inner, voice))
    if isinstance(inner, tree.Builtin) and inner.op in _BINDING:
        is_ordered = place > 0 and outer.op in ("-", "/", "%", "bag-")
        tight = 3 if outer.op in ("item", "bag", "topmost") else _BINDING.get(outer.op, 0)
        return f"({text})" if _BINDING[inner.op] < tight + is_ordered else text
    is_open = is_op(inner, "highest") or is_op(inner, "lowest") or is_op(inner, "sum")
    return f"({text})" if is_open and place == 0 and outer.op in _BINDING else text


def _ending(arguments: list[tree.Expr], words: list[str]) -> str:
    if words[1] == "yes":
        return "the game is drawn"
    if is_op(arguments[0], "every"):
        return "the players win the game"
    if words[0] == "none":
        return "the players lose the game"
    winner = "they" if words[0] == "them" else words[0]
    return f"{winner} {agreeing(winner, 'wins')} the game"


# Things that are counted or picked


def items_of(source: tree.Expr, voice: Voice, local: Local | None = None) -> Noun:
    """What the items of a list are called. `local` lends its name, if rules refer to it by that."""
    is_named = local and voice.words_for(local) == definite(local.name) and local.name != "it"
    return _items(source, voice, spaced(local.name) if local and is_named else None)


def counted_by(number: tree.Expr, voice: Voice) -> Noun | None:
    """What a number is the number of, if it is a count."""
    match number := bare(number):
        case tree.Builtin(op="count", arguments=[items]):
            return items_of(items, voice)
        case tree.Builtin(op="at", arguments=[bag, thing]) if noun := sort_of(thing, voice):
            return noun.followed_by(f"in {say(bag, voice)}")
        case tree.Call() if is_count(number.routine):
            return _counted_by_query(number, voice)
    return None


def _counted_by_query(call: tree.Call, voice: Voice) -> Noun | None:
    """`cards held by (player)`, or `(piece) at (place)`"""
    if reading := voice.reading(call.routine):
        fillers = [filler(argument, voice) for argument in call.arguments]
        many = fill(reading, fillers, number_slots(call.routine)).removeprefix("the ")
        if isinstance(reading[0], Blank) and reading[0].form == "plural":
            head = fillers[reading[0].slot]
            return Noun(head("one") + many.removeprefix(head("plural")), many)
        return plural_noun(many)
    noun = None
    match call.routine.pattern:
        case [Local(), str(word), *_] if word in PREPOSITIONS and word != "of":
            if not (noun := sort_of(call.arguments[0], voice, counted=True)):
                return None
        case [str(word), *_] if has_s(word):
            pass
        case _:
            return None
    voice.named.add(call.routine)
    first, *rest = filled(call.routine, [_grouped(bare(value), voice) for value in call.arguments])
    return (noun or Noun(without_s(first), first)).followed_by(joined(rest))


def _items(source: tree.Expr, voice: Voice, name: str | None) -> Noun:
    source = bare(source)
    if isinstance(source, tree.Over) and source.op == "where":
        return _filtered(source, voice, name)
    if isinstance(source, tree.Builtin) and source.op == "distinct":
        noun = _items(source.arguments[0], voice, name)
        return noun if noun.is_owned else Noun(*(f"different {form}" for form in noun))
    general = item_noun(source.type, voice)
    noun = regular(name) if name else general
    if is_op(source, "every"):
        return noun
    text = as_object(say(source, voice))
    if is_op(source, "range"):
        return noun.followed_by(f"from {text}")
    own = group_noun(source, text)
    if own and name and is_selection(source):
        own = None
    if own and (name is None or general.many in head_of(own.bare)):
        if own.is_owned and name:
            return Noun(*[own.many.replace(general.many, noun.many, 1)] * 2)
        one = own.one if own.is_owned else own.one.replace(general.one, noun.one, 1)
        return Noun(one, own.many.replace(general.many, noun.many, 1))
    if own and head_of(own.one)[-1] == name:
        return own
    is_several = source.type.shape != "zone" and (own or is_plural(text) or " and " in text)
    return noun.followed_by(f"{'among' if is_several else 'in'} {text}")


def _filtered(where: tree.Over, voice: Voice, name: str | None) -> Noun:
    if kind := kind_tested(where.value, where.local):
        return _items(where.source, voice, name or voice.name_of(kind))
    source, local, test = bare(where.source), where.local, where.value
    if isinstance(each := source, tree.Over) and each.op == "each" and local.type.shape == "flag":
        # `any (… for each card)`, `all(…)` and `count(…)` ask for the cards where it holds.
        source, local, test = each.source, each.local, each.value
        if is_op(where.value, "not"):
            test = tree.Builtin(test.span, test.type, "not", [test])
    tests = conjuncts(test)
    clauses = _conjoined(tests, voice.about(local))
    if is_selection(source):
        noun = regular(name) if name else item_noun(source.type, voice)
        found = qualified(noun, tests, clauses, local)
        voice.doubts.extend([where.span] * (not found))
        return (found or noun).followed_by(f"among {say(source, voice)}")
    noun = _items(source, voice, name)
    if found := qualified(noun, tests, clauses, local):
        return found
    voice.doubts.append(where.span)
    return noun.followed_by(f"where {listed(clauses)}")


# Conditions


def clause(test: tree.Expr, voice: Voice, *, denied: bool = False) -> str:
    """A condition as a statement; if `denied`, as its opposite."""
    match test := bare(test):
        case tree.Builtin(op="not", arguments=[inner]):
            return clause(inner, voice, denied=not denied)
        case tree.Builtin(op="and" | "or"):
            word = connective(test, denied)
            return f" {word} ".join(_joinable(part, word, voice, denied) for part in test.arguments)
        case tree.Builtin(op=op, arguments=[left, right]) if op in _RELATIONS:
            return _comparison(_OPPOSITES[op] if denied else op, bare(left), bare(right), voice)
        case tree.Builtin(op="in", arguments=[item, items]):
            return _saying(say(item, voice), "is", _membership(bare(items), voice), denied)
        case tree.Builtin(op="any", arguments=[items]) if bare(items).type.shape == "zone":
            return _saying(say(items, voice), "is", "empty", not denied)
        case tree.Builtin(op="any", arguments=[items]):
            return _existence(items_of(items, voice), denied)
        case tree.Call():
            return _call(test, voice, denied=denied)
        case tree.ReadField(field=field) if voice.given_name(field) or not voice.reading(field):
            return _saying(say(test.target, voice), "is", voice.name_of(field), denied)
        case tree.ReadLocal(local=local) if isinstance(claim := voice.names.get(local), Claim):
            return claim.denied if denied else claim.holds
        case tree.ReadLocal(local=local):
            voice.doubts.append(test.span)
            return _saying(f"“{spaced(local.name)}”", "is", "true", denied)
        case tree.ReadVariable(variable=variable) if not voice.reading(variable):
            voice.named.add(variable)
            if AUXILIARIES.isdisjoint(variable.name.split("_")[1:]):
                return _saying(capitalised(spaced(variable.name)), "is", "marked", denied)
            return negated(spaced(variable.name)) if denied else spaced(variable.name)
    return negated(_value(test, voice)) if denied else _value(test, voice)


def _saying(subject: str, verb: str, rest: str, denied: bool = False) -> str:
    return joined([subject, agreeing(subject, verb, denied=denied), rest])


def _joinable(part: tree.Expr, word: str | None, voice: Voice, denied: bool) -> str:
    text = clause(part, voice, denied=denied)
    return text if connective(part, denied) in (None, word) else f"({text})"


def _conjoined(tests: list[tree.Expr], voice: Voice) -> list[str]:
    if len(tests) == 1:
        return [clause(tests[0], voice)]
    return [_joinable(test, "and", voice, False) for test in tests]


def all_of(tests: list[tree.Expr], voice: Voice) -> str:
    return listed(_conjoined(tests, voice))


def _existence(noun: Noun, denied: bool) -> str:
    if noun.many.startswith("of your ") and "'" not in noun.many:
        return f"you have {'no' if denied else 'any'} {noun.many.removeprefix('of your ')}"
    return f"there is {noun.no if denied else noun.a}"


def _comparison(op: str, left: tree.Expr, right: tree.Expr, voice: Voice) -> str:
    other = as_object(say(right, voice))
    if other.isdigit() and (noun := counted_by(left, voice)):
        if other == "0" and op in ("==", "<=", "!=", ">"):
            return _existence(noun, op in ("==", "<="))
        verb, counted = ("is", noun.one) if other == "1" else ("are", noun.many)
        return f"there {verb} {_QUANTITIES[op]}{other} {counted}"
    if other.isdigit() and isinstance(left, tree.ReadField):
        name = voice.given_name(left.field) or spaced(left.field.name)
        if left.field.changeable and (
            voice.given_name(left.field) or not voice.reading(left.field)
        ):
            name = singular(name) if other == "1" and is_plural(name) else name
            quantity = _QUANTITIES[op] if has_s(left.field.name) else _RELATIONS[op] or "exactly "
            quantity = "any" if (op, other) == (">", "0") else quantity + other
            return _saying(say(left.target, voice), "has", f"{quantity} {name}")
    if other == "none" and left.type.shape == "thing":
        return _presence(left, voice, denied=op != "!=")
    subject = say(left, voice)
    is_local_last = isinstance(right, tree.ReadLocal) and not isinstance(left, tree.ReadLocal)
    if subject == "here" or (is_local_last and op in ("==", "!=") and other.startswith("that ")):
        subject, other = other, subject
    return _saying(subject, "is", _RELATIONS[op] + other)


def _presence(thing: tree.Expr, voice: Voice, *, denied: bool) -> str:
    """`x != none`"""
    if isinstance(thing, tree.ReadVariable) and (absent := voice.reading(thing.variable, "not")):
        return fill(absent, []) if denied else negated(fill(absent, []))
    if isinstance(thing, tree.ReadLocal) and thing.local not in voice.names:
        return "there is none" if denied else "there is one"
    subject = say(thing, voice)
    if subject.startswith("the ") and "'" not in subject:
        noun = re.sub(r"^the (first |last |\w+-numbered )?", "", subject)
        return _existence(Noun(noun, ""), denied)
    voice.doubts.append(thing.span)
    return _saying(subject, "exists", "", denied)


def _membership(items: tree.Expr, voice: Voice) -> str:
    if is_op(items, "every"):
        return with_article(item_noun(items.type, voice).one)
    if isinstance(items, tree.Constant):
        return any_of(items, voice)
    text = as_object(say(items, voice))
    if is_op(items, "range"):
        return f"from {text}"
    if noun := group_noun(items, text):
        place = noun.one.removeprefix(f"{item_noun(items.type, voice).one} ")
        return place if place.startswith(("in ", "at ", "on ", "next to ")) else noun.a
    return f"{'among' if ' and ' in text else 'in'} {text}"


def any_of(items: tree.Constant, voice: Voice) -> str:
    """`Wolf, Boar or Goat`"""
    if not isinstance(items.value, tuple):
        return say(items, voice)
    return listed(each_of(items.value, voice), "or")
