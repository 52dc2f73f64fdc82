"""Puts typed expressions into English."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import assert_never

from rulesdsl.language.model import tree
from rulesdsl.language.model.builtins import BUILT_INS
from rulesdsl.language.model.english import capitalised, plural, spaced, with_article
from rulesdsl.language.model.symbols import Cell, Definition, Local, Routine, Thing, Value, Variable
from rulesdsl.language.model.types import Type
from rulesdsl.language.model.values import things_in
from rulesdsl.language.model.wording import Blank, Form, Reading
from rulesdsl.language.model.words import in_words
from rulesdsl.tools.wording.headings import counts_a_noun, filled, heading, joined
from rulesdsl.tools.wording.inflection import (
    AUXILIARIES,
    PREPOSITIONS,
    agreeing,
    as_object,
    before_head,
    definite,
    has_s,
    head_of,
    is_participle,
    is_plural,
    listed,
    negated,
    owned,
    possessive,
    singular,
    without_s,
)
from rulesdsl.tools.wording.nouns import Noun, regular, sort_noun, title
from rulesdsl.tools.wording.readings import Filler, always, fill
from rulesdsl.tools.wording.shapes import (
    bare,
    conjuncts,
    is_count,
    is_local,
    is_op,
    kind_tested,
    uses,
)
from rulesdsl.tools.wording.voice import Claim, Quantity, Voice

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
_IT = re.compile(r"\bits?\b")


def say(expr: tree.Expr, voice: Voice) -> str:
    expr = _known(bare(expr), voice)
    words = clause if _is_statement(expr) else _value
    return voice.within_bounds(expr.span, lambda: words(expr, voice))


def _known(expr: tree.Expr, voice: Voice) -> tree.Expr:
    is_slot = isinstance(expr, tree.ReadLocal) and expr.local not in voice.names
    return voice.fixed(expr) if is_slot else expr


def template(parts: tree.Template, voice: Voice) -> str:
    text = ""
    for part in parts:
        words = part if isinstance(part, str) else _hole(part.value, voice)
        text += words.removeprefix("the ") if text.lower().endswith("the ") else words
    return text


def _hole(expr: tree.Expr, voice: Voice) -> str:
    match expr := voice.fixed(expr):
        case tree.Constant(value=str(text)):
            return text
        case tree.Conditional(condition=tree.Builtin(op="==", arguments=[number, _])) if (
            isinstance(expr.otherwise, tree.Constant) and expr.type.shape == "text"
        ):
            # The noun of `{n cards}`.
            is_one = say(voice.fixed(number), voice) == "1"
            return _hole(expr.then if is_one else expr.otherwise, voice)
        case tree.Call(routine=Routine(body=[*_, tree.Answer(value=table)]), arguments=[]):
            if isinstance(table, tree.Conditional) and expr.type.shape == "number":
                return cases(table, voice)
    return say(expr, voice)


def _is_statement(expr: tree.Expr) -> bool:
    return expr.type.shape == "flag" and not isinstance(expr, tree.Constant | tree.Conditional)


# Values


def _value(expr: tree.Expr, voice: Voice) -> str:
    if counted := counted_by(expr, voice):
        return f"the number of {counted.bare}"
    match expr:
        case tree.Constant():
            return _constant(expr, voice)
        case tree.ReadLocal(local=local):
            return voice.words_for(local)
        case tree.ReadVariable(variable=variable):
            voice.named.add(variable)
            return voice.given_name(variable) or _variable(variable, voice)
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


def called(thing: Thing, voice: Voice) -> str:
    """A thing inside a sentence: `the Gate`."""
    if name := voice.given_name(thing.definition):
        return name
    reading = voice.inherited(thing.kind, "every")
    if reading is None or title(thing).startswith("The "):
        return title(thing)
    return fill(reading, [always(title(thing))])


def _constant(expr: tree.Constant, voice: Voice) -> str:
    value = expr.value
    if isinstance(value, Thing):
        # The typed rules do not keep whether a name was written in the plural, but its length does.
        written = expr.span.end - expr.span.column
        is_many = written == len(plural(value.definition.name)) != len(value.title) + 2
        is_many = is_many and bool(value.definition.written_as)
        return sort_noun(value).many if is_many else called(value, voice)
    if isinstance(value, tuple):
        return listed(_each(value, voice), "or" if expr.type.element.shape == "bag" else "and")
    return f"“{value}”" if isinstance(value, str) else in_words(value)


def _each(values: tuple[Value, ...], voice: Voice) -> list[str]:
    words = (called(v, voice) if isinstance(v, Thing) else in_words(v) for v in values)
    return list(dict.fromkeys(words)) or ["none"]


def _variable(variable: Variable, voice: Voice) -> str:
    """A thing's own number is a track on its mat, and goes by that track's heading."""
    if variable.home and variable.type.shape == "number":
        return capitalised(spaced(variable.name))
    return definite(_cell(variable, voice))


def _cell(cell: Cell, voice: Voice) -> str:
    """A name such as `envied` needs a noun after it."""
    name, type = voice.name_of(cell), cell.type.item or cell.type
    if not is_participle(name) or not type.kind or type.kind.name == cell.name:
        return name.removesuffix(" of")
    noun = regular(voice.name_of(type.kind))
    return f"{name} {noun.one if cell.type.shape == 'thing' else noun.many}"


def _field(read: tree.ReadField, voice: Voice) -> str:
    field, type = read.field, read.field.type
    is_unowned = read.target.span == read.span
    if (reading := voice.reading(field)) and not voice.given_name(field):
        return fill(reading, [filler(read.target, voice)])
    if field.name in ("you", "they") and not voice.given_name(field):
        side = "player" if field.name == "you" else "opponent"
        return field.name if is_unowned else f"{possessive(say(read.target, voice))} {side}"
    name = _cell(field, voice)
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
        if form != "plain" and (noun := _sort_of(expr, voice, counted=True)):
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
        if counts_a_slot and (noun := _sort_of(arguments[at + 1], voice)):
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
            return "1", f" for each {noun.one} after the first"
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
            source, name = say(expr.source, voice), _cell(field, voice)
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
            return _item_noun(expr.type, voice).the
        case "list", _:
            return listed(words, "or" if expr.type.element.shape == "bag" else "and")
        case "types", _:
            return f"{_item_noun(expr.type, voice).the} in {words[0]}"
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
            return f"the {op} {singular(words[0][4:])}"
        case "top" | "bottom", _:
            return f"the {op} {_item_noun(expr.type, voice).one} of {words[0]}"
        case "topmost", _:
            return f"the top {words[0]} {_item_noun(expr.type, voice).many} of {words[1]}"
        case "neighbours", _:
            return f"{_item_noun(expr.type, voice).the} next to {words[0]}"
        case "put", [_, zone] if _is_ordered(zone):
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


def _is_ordered(zone: tree.Expr) -> bool:
    match zone:
        case tree.ReadVariable(variable=Cell(zone=rules)) | tree.ReadField(field=Cell(zone=rules)):
            return rules is not None and rules.ordered
    return False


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
        case tree.Builtin(op="at", arguments=[bag, thing]) if noun := _sort_of(thing, voice):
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
        return _plural_noun(many)
    noun = None
    match call.routine.pattern:
        case [Local(), str(word), *_] if word in PREPOSITIONS and word != "of":
            if not (noun := _sort_of(call.arguments[0], voice, counted=True)):
                return None
        case [str(word), *_] if has_s(word):
            pass
        case _:
            return None
    voice.named.add(call.routine)
    first, *rest = filled(call.routine, [_grouped(bare(value), voice) for value in call.arguments])
    return (noun or Noun(without_s(first), first)).followed_by(joined(rest))


def _plural_noun(text: str) -> Noun | None:
    """Of `the cards in hand` or `your cards`."""
    head = head_of(text)
    if not has_s(head[-1]) or re.search(r"\(| and ", text):
        return None
    if head[0] in ("your", "their", "its") or any("'" in word for word in head):
        return Noun(f"of {text}", f"of {text}")
    many = text.removeprefix("the ")
    return Noun(singular(many), many)


def _group(items: tree.Expr, text: str) -> Noun | None:
    """A title that ends in `s` is no group, and a zone is a place."""
    is_list = items.type.shape == "list" and not isinstance(items, tree.Constant)
    return _plural_noun(text) if is_list else None


def _item_noun(type: Type, voice: Voice) -> Noun:
    kind = (type.item or type).kind
    return regular(voice.name_of(kind) if kind else str(type.item or type))


def _sort_of(expr: tree.Expr, voice: Voice, *, counted: bool = False) -> Noun | None:
    """A thing that stands for pieces of its sort, as `Guard` in `2 Guards`."""
    match expr := _known(bare(expr), voice):
        case tree.Constant(value=value) if things := things_in(value):
            nouns = list(dict.fromkeys(sort_noun(thing, counted=counted) for thing in things))
            return Noun(listed([n.one for n in nouns], "or"), listed([n.many for n in nouns]))
        case tree.ReadLocal(local=local) if local not in voice.names:
            return regular(f"such {voice.noun(local)}") if local.type.shape == "thing" else None
        case tree.ReadField(field=field) if field.automatic and field.type.item:
            if expr.target.span == expr.span:
                return _item_noun(field.type, voice)
            if isinstance(own := voice.fixed(expr), tree.Constant):
                return _sort_of(own, voice, counted=counted)
    return _item_noun(expr.type, voice) if is_op(expr, "every") else None


def _items(source: tree.Expr, voice: Voice, name: str | None) -> Noun:
    source = bare(source)
    if isinstance(source, tree.Over) and source.op == "where":
        return _filtered(source, voice, name)
    if isinstance(source, tree.Builtin) and source.op == "distinct":
        noun = _items(source.arguments[0], voice, name)
        return noun if noun.is_owned else Noun(*(f"different {form}" for form in noun))
    general = _item_noun(source.type, voice)
    noun = regular(name) if name else general
    if is_op(source, "every"):
        return noun
    text = as_object(say(source, voice))
    if is_op(source, "range"):
        return noun.followed_by(f"from {text}")
    own = _group(source, text)
    if own and name and _is_selection(source):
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


def _is_selection(items: tree.Expr) -> bool:
    """`the red cards among the top 5` are not `the top 5 red cards`."""
    return is_op(items, "topmost") or (isinstance(items, tree.Over) and items.op in _RANKINGS)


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
    if _is_selection(source):
        noun = regular(name) if name else _item_noun(source.type, voice)
        found = qualified(noun, tests, clauses, local)
        voice.doubts.extend([where.span] * (not found))
        return (found or noun).followed_by(f"among {say(source, voice)}")
    noun = _items(source, voice, name)
    if found := qualified(noun, tests, clauses, local):
        return found
    voice.doubts.append(where.span)
    return noun.followed_by(f"where {listed(clauses)}")


def qualified(noun: Noun, tests: list[tree.Expr], clauses: list[str], local: Local) -> Noun | None:
    """The noun with the clauses after it, in which `local` is `it`; if they are simple enough."""
    forms = []
    for text in clauses:
        if before := _in_front(noun, text):
            noun = before
        else:
            forms.append(_relative(text))
    is_simple = not any(_connective(test, False) for test in tests)
    if not (is_simple and all(forms) and uses(tests, local) == len(tests)):
        return None
    ones, manys = ([form[number] for form in forms if form] for number in (0, 1))
    head, words = head_of(noun.one), noun.one.split(" ")
    if ones and words[len(head) :] and words[-1] == head[-1] and ones[0].startswith("that "):
        # In `a place next to your place that has a guard`, which one has it?
        tail, heads = " ".join(words[len(head) :]), (" ".join(head_of(form)) for form in noun)
        return Noun(
            *map(
                "{} {} and {} {}".format,
                heads,
                map(listed, (ones, manys)),
                ("is", "are"),
                [tail] * 2,
            )
        )
    if ones and all(one.startswith("that has ") for one in ones):
        ones = manys = [f"with {listed([one.removeprefix('that has ') for one in ones])}"]
    ones = manys if noun.is_owned else ones
    return Noun(joined([noun.one, listed(ones)]), joined([noun.many, listed(manys)]))


def _in_front(noun: Noun, test: str) -> Noun | None:
    """`blue card` for one whose color is blue, and `of your cards` for one whose side is you."""
    found = re.fullmatch(r"(?:it|its [a-z ]+) is (you|not you|your opponent|[a-z]+)", test)
    if not found or found[1] in ("here", "them", "none", "empty", "it"):
        return None
    if found[1] in ("you", "your opponent") and not noun.is_owned and test.startswith("its "):
        return Noun(*[f"of {possessive(found[1])} {noun.many}"] * 2)
    if found[1] in ("you", "your opponent") or (found[1] == "not you" and test != "it is not you"):
        return None
    adjective = "other" if found[1] == "not you" else found[1]
    return Noun(*(before_head(adjective, form) for form in noun))


def _relative(test: str) -> Noun | None:
    """Turns a clause about `it` into one that can follow a noun, if that is simple."""
    if found := re.fullmatch(r"there (?:is|are) (.*) (?:at|in|on) it", test):
        test = f"it has {found[1]}"
    if found := re.fullmatch(r"the distance from (.*) to (.*) is at most (\d+)", test):
        ends = [end for end in found.groups()[:2] if end not in ("it", "its location")]
        if len(ends) == 1:
            steps = "step" if found[3] == "1" else "steps"
            return Noun(*[f"at most {found[3]} {steps} from {ends[0]}"] * 2)
    first, second, rest = (*test.split(" ", 2), "", "")[:3]
    if first not in ("it", "its") or _IT.search(rest) or test.startswith("it is not so "):
        return None
    if first == "its":
        return Noun(*[f"whose {second} {rest}"] * 2)
    if second == "is" and rest.partition(" ")[0] in PREPOSITIONS:
        return Noun(rest, rest)
    return Noun(*(joined(["that", agreeing(who, second), rest]) for who in ("it", "they")))


# Conditions


def clause(test: tree.Expr, voice: Voice, *, denied: bool = False) -> str:
    """A condition as a statement; if `denied`, as its opposite."""
    match test := bare(test):
        case tree.Builtin(op="not", arguments=[inner]):
            return clause(inner, voice, denied=not denied)
        case tree.Builtin(op="and" | "or"):
            word = _connective(test, denied)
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


def _connective(test: tree.Expr, denied: bool) -> str | None:
    match bare(test):
        case tree.Builtin(op="not", arguments=[inner]):
            return _connective(inner, not denied)
        case tree.Builtin(op="and" | "or" as op):
            return "and" if (op == "and") != denied else "or"
    return None


def _joinable(part: tree.Expr, word: str | None, voice: Voice, denied: bool) -> str:
    text = clause(part, voice, denied=denied)
    return text if _connective(part, denied) in (None, word) else f"({text})"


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
        return _existence(Noun(subject[4:].removeprefix("first "), ""), denied)
    voice.doubts.append(thing.span)
    return _saying(subject, "exists", "", denied)


def _membership(items: tree.Expr, voice: Voice) -> str:
    if is_op(items, "every"):
        return with_article(_item_noun(items.type, voice).one)
    if isinstance(items, tree.Constant):
        return any_of(items, voice)
    text = as_object(say(items, voice))
    if is_op(items, "range"):
        return f"from {text}"
    if noun := _group(items, text):
        place = noun.one.removeprefix(f"{_item_noun(items.type, voice).one} ")
        return place if place.startswith(("in ", "at ", "on ", "next to ")) else noun.a
    return f"{'among' if ' and ' in text else 'in'} {text}"


def any_of(items: tree.Constant, voice: Voice) -> str:
    """`Wolf, Boar or Goat`"""
    if not isinstance(items.value, tuple):
        return say(items, voice)
    return listed(_each(items.value, voice), "or")
