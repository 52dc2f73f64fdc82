"""Puts typed expressions into English."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from rulesdsl.language.model import tree
from rulesdsl.language.model.english import plural, spaced, with_article
from rulesdsl.language.model.symbols import Cell, Local, Thing
from rulesdsl.language.model.types import Type
from rulesdsl.language.model.values import things_in
from rulesdsl.language.model.words import amount, in_words
from rulesdsl.tools.wording.headings import counts_a_noun, filled, heading, joined
from rulesdsl.tools.wording.inflection import (
    PREPOSITIONS,
    agreeing,
    as_object,
    definite,
    has_s,
    head_of,
    is_participle,
    is_plural,
    listed,
    possessive,
    singular,
    without_s,
)
from rulesdsl.tools.wording.shapes import (
    bare,
    conjuncts,
    is_count,
    is_local,
    is_op,
    kind_tested,
    uses,
)


class Claim(NamedTuple):
    """The words for a flag that holds, and for one that does not."""

    holds: str
    denied: str


Names = Mapping[Local, str | Claim]
"""What to call a local, where its own name would not do."""

_PHRASES = {
    "+": "{0} plus {1}",
    "-": "{0} minus {1}",
    "*": "{0} times {1}",
    "/": "{0} divided by {1} (dropping fractions)",
    "%": "the remainder of {0} divided by {1}",
    "at": "the number of {1} in {0}",
    "without": "{0} except {1}",
    "position": "the position of {0} in {1}",
    "copies": "the copies of {0}",
    "range": "{0} to {1}",
    "sum": "the sum of {0}",
    "highest": "the highest of {0}",
    "lowest": "the lowest of {0}",
    "first": "the first of {0}",
    "last": "the last of {0}",
    "item": "item {0} of {1}",
    "reversed": "{0} in reverse order",
    "distinct": "{0} (each only once)",
    "bag": "{0} of {1}",
    "bag+": "{0} plus {1}",
    "bag-": "{0} minus {1}",
    "bag*": "{1} times {0}",
    "top": "the top of {0}",
    "bottom": "the bottom of {0}",
    "topmost": "the top {0} of {1}",
    "zone": "where {0} is",
    "holder": "the holder of {0}",
    "neighbours": "the neighbours of {0}",
    "distance": "the distance from {0} to {1}",
    "link": "the link from {0} to {1}",
    "cell": "the one at column {1}, row {2}",
    "shifted": "{0} shifted {1} across and {2} up",
    "seat": "player {0}",
    "roll": "a roll from 1 to {0}",
    "random": "a random one of {0}",
    "put under": "put {0} under {1}",
    "remove": "remove {0} from play",
    "shuffle": "shuffle {0}",
    "do": "do the effect of {0}",
    "refuse": "the game cannot be set up: {0}",
}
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
_IT = re.compile(r"\bits?\b")


class Noun(NamedTuple):
    """A phrase without an article: `card in the deck`, `cards in the deck`."""

    one: str
    many: str

    def followed_by(self, words: str) -> Noun:
        return Noun(joined([self.one, words]), joined([self.many, words]))


def title(thing: Thing) -> str:
    return thing.title or thing.definition.title or spaced(thing.definition.name)


def say(expr: tree.Expr, names: Names) -> str:
    expr = bare(expr)
    return clause(expr, names) if _is_statement(expr) else _value(expr, names)


def template(parts: tree.Template, names: Names) -> str:
    text = ""
    for part in parts:
        words = part if isinstance(part, str) else say(part.value, names)
        text += words.removeprefix("the ") if text.lower().endswith("the ") else words
    return text


def _is_statement(expr: tree.Expr) -> bool:
    return expr.type.shape == "flag" and not isinstance(expr, tree.Constant | tree.Conditional)


# Values


def _value(expr: tree.Expr, names: Names) -> str:
    if counted := counted_by(expr, names):
        return f"the number of {counted.many}"
    match expr:
        case tree.Constant():
            return _constant(expr)
        case tree.ReadLocal(local=local):
            return str(names.get(local) or definite(local.name))
        case tree.ReadVariable(variable=variable):
            return definite(_cell(variable))
        case tree.ReadField():
            return _field(expr, names)
        case tree.Call():
            return _call(expr, names)
        case tree.Conditional():
            return f"({cases(expr, names)})"
        case tree.Over():
            return _over(expr, names)
    assert isinstance(expr, tree.Builtin), expr
    return _builtin(expr, names)


def cases(expr: tree.Expr, names: Names) -> str:
    """As `say`, for a value that stands alone and so needs no brackets round its cases."""
    found = []
    while isinstance(expr := bare(expr), tree.Conditional):
        found.append(f"{say(expr.then, names)} if {clause(expr.condition, names)}")
        expr = expr.otherwise
    if not is_op(expr, "no entry"):
        found.append("otherwise " * bool(found) + say(expr, names))
    return ", ".join(found)


def _constant(expr: tree.Constant) -> str:
    value = expr.value
    if isinstance(value, Thing):
        # The typed rules do not keep whether a name was written in the plural, but its length does.
        written = expr.span.end - expr.span.column
        is_many = written == len(plural(value.definition.name)) != len(value.title) + 2
        return _thing(value).many if is_many else title(value)
    if isinstance(value, tuple):
        items = dict.fromkeys(title(v) if isinstance(v, Thing) else in_words(v) for v in value)
        return listed(list(items), "or" if expr.type.element.shape == "bag" else "and") or "none"
    return f"“{value}”" if isinstance(value, str) else in_words(value)


def _cell(cell: Cell) -> str:
    """A name such as `envied` needs a noun after it."""
    name, type = spaced(cell.name), cell.type.item or cell.type
    if not is_participle(name) or not type.kind or type.kind.name == cell.name:
        return name.removesuffix(" of")
    noun = _noun(type.kind.name)
    return f"{name} {noun.one if cell.type.shape == 'thing' else noun.many}"


def _field(read: tree.ReadField, names: Names) -> str:
    field, type = read.field, read.field.type
    is_unowned = read.target.span == read.span
    if field.name in ("you", "they"):
        return field.name if is_unowned else f"{possessive(say(read.target, names))} {_side(field)}"
    has_role = type.shape == "thing" and type.of.name != field.name
    if is_unowned and (has_role or type.shape in ("list", "zone")):
        return definite(_cell(field))
    return f"{possessive(say(read.target, names))} {_cell(field)}"


def _side(field: Cell) -> str:
    return "player" if field.name == "you" else "opponent"


def _call(call: tree.Call, names: Names, *, denied: bool = False) -> str:
    routine, arguments = call.routine, [bare(argument) for argument in call.arguments]
    values = [_grouped(argument, names) for argument in arguments]
    measure = ""
    for at, slot in enumerate(routine.parameters):
        if not counts_a_noun(routine, slot):
            continue
        follows = routine.pattern[routine.pattern.index(slot) + 1]
        is_plain = isinstance(arguments[at], tree.Constant)
        if isinstance(follows, Local) and (noun := _sort_of(arguments[at + 1], names)):
            values[at + 1] = noun.one if values[at] == "1" else noun.many
        if not is_plain and not measure and routine.sort != "query":
            measure, values[at] = f" equal to {cases(arguments[at], names)}", ""
    phrase = heading(routine, values, denied=denied) + measure
    for argument, value in zip(arguments, values, strict=True):
        if argument.type.shape == "thing":
            phrase = phrase.replace(f" one of {value}", f" {value}")
    return phrase


def _grouped(expr: tree.Expr, names: Names) -> str:
    is_sum = isinstance(expr, tree.Builtin) and expr.op in _BINDING
    return f"({say(expr, names)})" if is_sum else say(expr, names)


def _over(expr: tree.Over, names: Names) -> str:
    if expr.op == "where":
        return f"the {items_of(expr, names).many}"
    value = bare(expr.value)
    if expr.op != "each":
        key = say(value, _about(expr.local, names)).removeprefix("its ")
        key = key.removeprefix("the number of ")
        return f"{say(expr.source, names)} {_RANKINGS[expr.op]} {key}"
    match value:
        case tree.Builtin(op="bag", arguments=[count, thing]) if is_local(thing, expr.local):
            return f"{say(count, names)} of any one {items_of(expr.source, names).one}"
        case tree.ReadField(target=target, field=field) if is_local(target, expr.local):
            source, name = say(expr.source, names), _cell(field)
            is_one = field.type.shape == "thing" and not is_plural(name)
            name = plural(name) if is_one else name
            is_short = " ".join(head_of(source)) == source
            return f"{possessive(source)} {name}" if is_short else f"the {name} of {source}"
    return f"{say(value, names)} for each {items_of(expr.source, names, expr.local).one}"


def _builtin(expr: tree.Builtin, names: Names) -> str:
    op, arguments = expr.op, [bare(argument) for argument in expr.arguments]
    words = [_operand(expr, place, names) for place in range(len(arguments))]
    match op, arguments:
        case "every", _:
            return f"the {_noun(str(expr.type.element)).many}"
        case "list", _:
            return listed(words, "or" if expr.type.element.shape == "bag" else "and")
        case "types", _:
            return f"the {_noun(str(expr.type.element)).many} in {words[0]}"
        case "bag", [_, tree.Constant(value=Thing() as thing)]:
            return f"{words[0]} {_thing(thing).one if words[0] == '1' else _thing(thing).many}"
        case "-", [tree.Constant(value=0), _]:
            return f"minus {words[1]}"
        case "highest" | "lowest", [tree.Builtin(op="list", arguments=[_, _] as pair)] if all(
            item.type.shape == "number" for item in pair
        ):
            return f"the {op[:-2]}r of {words[0]}"
        case "put", [_, zone]:
            return f"put {words[0]} {'on top of' if _is_ordered(zone) else 'in'} {words[1]}"
        case "reveal", _:
            return f"show {words[0]} to {words[1]}" if words[1:] else f"reveal {words[0]}"
        case "finish", _:
            return _ending(arguments, words)
    return _PHRASES[op].format(*words) if op in _PHRASES else f"{op} {listed(words)}"


def _operand(outer: tree.Builtin, place: int, names: Names) -> str:
    """In brackets, where the sentence would otherwise group it wrongly."""
    inner = bare(outer.arguments[place])
    text = as_object(say(inner, names))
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
        return "everyone wins"
    if words[0] == "none":
        return "everyone loses"
    winner = "they" if words[0] == "them" else words[0]
    return f"{winner} {agreeing(winner, 'wins')}"


# Things that are counted or picked


def items_of(source: tree.Expr, names: Names, local: Local | None = None) -> Noun:
    """What the items of a list are called. `local` lends its name, if rules refer to it later."""
    return _items(source, names, spaced(local.name) if local and local.name != "it" else None)


def counted_by(number: tree.Expr, names: Names) -> Noun | None:
    """What a number is the number of, if it is a count."""
    match number := bare(number):
        case tree.Builtin(op="count", arguments=[items]):
            return items_of(items, names)
        case tree.Builtin(op="at", arguments=[bag, thing]) if noun := _sort_of(thing, names):
            return noun.followed_by(f"in {say(bag, names)}")
        case tree.Call() if is_count(number.routine):
            return _counted_by_query(number, names)
    return None


def _counted_by_query(call: tree.Call, names: Names) -> Noun | None:
    """`cards held by (player)`, or `(piece) at (place)`"""
    noun = None
    match call.routine.pattern:
        case [Local(), str(word), *_] if word in PREPOSITIONS and word != "of":
            if not (noun := _sort_of(call.arguments[0], names)):
                return None
        case [str(word), *_] if has_s(word):
            pass
        case _:
            return None
    first, *rest = filled(call.routine, [_grouped(bare(value), names) for value in call.arguments])
    return (noun or Noun(without_s(first), first)).followed_by(joined(rest))


def _noun(name: str) -> Noun:
    return Noun(spaced(name), plural(spaced(name)))


def _thing(thing: Thing) -> Noun:
    return Noun(title(thing), spaced(amount(2, thing).removeprefix("2 ")))


def _sort_of(expr: tree.Expr, names: Names) -> Noun | None:
    """A thing that stands for pieces of its sort, as `Guard` in `2 Guards`."""
    match expr := bare(expr):
        case tree.Constant(value=value) if things := things_in(value):
            nouns = list(dict.fromkeys(map(_thing, things)))
            return Noun(listed([n.one for n in nouns], "or"), listed([n.many for n in nouns]))
        case tree.ReadLocal(local=local) if local not in names and local.type.shape == "thing":
            return _noun(f"such {local.name}")
        case tree.ReadField(field=field) if expr.target.span == expr.span and field.type.item:
            return Noun(singular(name), name) if is_plural(name := _cell(field)) else None
    return _noun(str(expr.type.element)) if is_op(expr, "every") else None


def _items(source: tree.Expr, names: Names, name: str | None) -> Noun:
    source = bare(source)
    if isinstance(source, tree.Over) and source.op == "where":
        return _filtered(source, names, name)
    noun = _noun(name or _item_name(source.type))
    if is_op(source, "every"):
        return noun
    text = as_object(say(source, names))
    if is_op(source, "range"):
        return noun.followed_by(f"from {text}")
    if source.type.shape == "zone" or not (is_plural(text) or " and " in text):
        return noun.followed_by(f"in {text}")
    if text.startswith("the ") and is_plural(text) and not re.search("'|\\(| and ", text[:-1]):
        own = Noun(singular(text[4:]), text[4:])
        if name in (None, head_of(own.one)[-1]):
            return own
    return noun.followed_by(f"among {text}")


def _item_name(type: Type) -> str:
    return type.kind.name if type.kind else str(type.item or type)


def _filtered(where: tree.Over, names: Names, name: str | None) -> Noun:
    if kind := kind_tested(where.value, where.local):
        return _items(where.source, names, name or spaced(kind))
    source, local, test = bare(where.source), where.local, where.value
    if isinstance(each := source, tree.Over) and each.op == "each" and local.type.shape == "flag":
        # `any (… for each card)`, `all(…)` and `count(…)` ask for the cards where it holds.
        source, local, test = each.source, each.local, each.value
        if is_op(where.value, "not"):
            test = tree.Builtin(test.span, test.type, "not", [test])
    noun, inner = _items(source, names, name), _about(local, names)
    tests = conjuncts(test)
    clauses = _conjoined(tests, inner)
    forms = [_relative(text) for text in clauses]
    is_simple = not any(_connective(test, False) for test in tests)
    if not (is_simple and all(forms) and uses(test, local) == len(tests)):
        return noun.followed_by(f"where {listed(clauses)}")
    ones, manys = ([form[number] for form in forms if form] for number in (0, 1))
    if all(one.startswith("that has ") for one in ones):
        ones = manys = [f"with {listed([one.removeprefix('that has ') for one in ones])}"]
    return Noun(f"{noun.one} {listed(ones)}", f"{noun.many} {listed(manys)}")


def _relative(test: str) -> Noun | None:
    """Turns a clause about `it` into one that can follow a noun, if that is simple."""
    if found := re.fullmatch(r"there (?:is|are) (.*) (?:at|in|on) it", test):
        test = f"it has {found[1]}"
    first, second, rest = (*test.split(" ", 2), "", "")[:3]
    if first not in ("it", "its") or _IT.search(rest) or test.startswith("it is not so "):
        return None
    if first == "its":
        return Noun(*[f"whose {second} {rest}"] * 2)
    return Noun(*(joined(["that", agreeing(who, second), rest]) for who in ("it", "they")))


def _about(local: Local, names: Names) -> Names:
    """`local` is `it` from here on, so what was `it` before needs another name."""
    outer = {
        x: f"that {spaced(str(x.type))}" if name == "it" else name for x, name in names.items()
    }
    return {**outer, local: "it"}


# Conditions


def clause(test: tree.Expr, names: Names, *, denied: bool = False) -> str:
    """A condition as a statement; if `denied`, as its opposite."""
    match test := bare(test):
        case tree.Builtin(op="not", arguments=[inner]):
            return clause(inner, names, denied=not denied)
        case tree.Builtin(op="and" | "or"):
            word = _connective(test, denied)
            return f" {word} ".join(_joinable(part, word, names, denied) for part in test.arguments)
        case tree.Builtin(op=op, arguments=[left, right]) if op in _RELATIONS:
            return _comparison(_OPPOSITES[op] if denied else op, bare(left), bare(right), names)
        case tree.Builtin(op="in", arguments=[item, items]):
            return _saying(say(item, names), "is", _membership(bare(items), names), denied)
        case tree.Builtin(op="any", arguments=[items]) if bare(items).type.shape == "zone":
            return _saying(say(items, names), "is", "empty", not denied)
        case tree.Builtin(op="any", arguments=[items]):
            return _existence(items_of(items, names), denied)
        case tree.Builtin(op="covers", arguments=[whole, part]):
            return _saying(say(whole, names), "covers", say(part, names), denied)
        case tree.Builtin(op="has effect", arguments=[thing]):
            return _saying(say(thing, names), "has", "an effect", denied)
        case tree.Builtin(op="can do", arguments=[thing]):
            return _saying(f"the effect of {say(thing, names)}", "can", "be done", denied)
        case tree.Call():
            return _call(test, names, denied=denied)
        case tree.ReadField(target=target, field=field):
            return _saying(say(target, names), "is", spaced(field.name), denied)
        case tree.ReadLocal(local=local) if isinstance(claim := names.get(local), Claim):
            return claim.denied if denied else claim.holds
        case tree.ReadVariable(variable=symbol) | tree.ReadLocal(local=symbol):
            return _saying(f"“{spaced(symbol.name)}”", "holds", "", denied)
    return "it is not so that " * denied + _value(test, names)


def _saying(subject: str, verb: str, rest: str, denied: bool = False) -> str:
    return joined([subject, agreeing(subject, verb, denied=denied), rest])


def _connective(test: tree.Expr, denied: bool) -> str | None:
    match bare(test):
        case tree.Builtin(op="not", arguments=[inner]):
            return _connective(inner, not denied)
        case tree.Builtin(op="and" | "or" as op):
            return "and" if (op == "and") != denied else "or"
    return None


def _joinable(part: tree.Expr, word: str | None, names: Names, denied: bool) -> str:
    text = clause(part, names, denied=denied)
    return text if _connective(part, denied) in (None, word) else f"({text})"


def _conjoined(tests: list[tree.Expr], names: Names) -> list[str]:
    if len(tests) == 1:
        return [clause(tests[0], names)]
    return [_joinable(test, "and", names, False) for test in tests]


def all_of(tests: list[tree.Expr], names: Names) -> str:
    return listed(_conjoined(tests, names))


def _existence(noun: Noun, denied: bool) -> str:
    some = f"any {noun.one}" if noun.one.startswith("such ") else with_article(noun.one)
    return f"there is no {noun.one}" if denied else f"there is {some}"


def _comparison(op: str, left: tree.Expr, right: tree.Expr, names: Names) -> str:
    other = as_object(say(right, names))
    if other.isdigit() and (noun := counted_by(left, names)):
        if other == "0" and op in ("==", "<=", "!=", ">"):
            return _existence(noun, op in ("==", "<="))
        verb, counted = ("is", noun.one) if other == "1" else ("are", noun.many)
        return f"there {verb} {_QUANTITIES[op]}{other} {counted}"
    subject = say(left, names)
    if other == "none" and left.type.shape == "thing":
        if re.fullmatch("the [a-z ]+", subject):
            return _existence(Noun(subject[4:], ""), op != "!=")
        if subject in ("you", "they"):
            return f"“{subject}” is {'somebody' if op == '!=' else 'nobody'}"
    if subject == "here":
        subject, other = other, subject
    return _saying(subject, "is", _RELATIONS[op] + other)


def _membership(items: tree.Expr, names: Names) -> str:
    if is_op(items, "every"):
        return with_article(spaced(str(items.type.element)))
    if isinstance(items, tree.Constant):
        return any_of(items, names)
    text = as_object(say(items, names))
    if is_op(items, "range"):
        return f"from {text}"
    is_group = items.type.shape == "zone" or not (is_plural(text) or " and " in text)
    return f"{'in' if is_group else 'among'} {text}"


def any_of(items: tree.Constant, names: Names) -> str:
    """`Wolf, Boar or Goat`"""
    if not isinstance(items.value, tuple) or not items.value:
        return say(items, names)
    each = (title(item) if isinstance(item, Thing) else in_words(item) for item in items.value)
    return listed(list(dict.fromkeys(each)), "or")
