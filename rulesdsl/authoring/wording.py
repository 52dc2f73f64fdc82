"""Puts typed expressions into English."""

from __future__ import annotations

import re
from collections.abc import Mapping

from rulesdsl.model import tree
from rulesdsl.model.english import plural, spaced, with_article
from rulesdsl.model.symbols import Local, Routine, Thing
from rulesdsl.model.words import in_words

Names = Mapping[Local, str]
"""What to call a local, where its own name would not do."""

_PHRASES = {
    "+": "{0} plus {1}",
    "-": "{0} minus {1}",
    "*": "{0} times {1}",
    "/": "{0} divided by {1}",
    "%": "the remainder of {0} divided by {1}",
    "==": "{0} is {1}",
    "same": "{0} is {1}",
    "!=": "{0} is not {1}",
    "<": "{0} is less than {1}",
    "<=": "{0} is at most {1}",
    ">": "{0} is more than {1}",
    ">=": "{0} is at least {1}",
    "and": "{0} and {1}",
    "or": "{0} or {1}",
    "not": "it is not so that {0}",
    "in": "{0} is among {1}",
    "any": "there is at least one of {0}",
    "count": "the number of {0}",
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
    "distinct": "the different {0}",
    "can do": "the effect of {0} can be done",
    "has effect": "{0} has an effect",
    "bag": "{0} {1}",
    "bag+": "{0} and {1}",
    "bag-": "{0} less {1}",
    "bag*": "{1} times {0}",
    "covers": "{0} covers {1}",
    "types": "the types in {0}",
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
    "put": "put {0} in {1}",
    "put under": "put {0} under {1}",
    "remove": "remove {0} from play",
    "shuffle": "shuffle {0}",
    "do": "do the effect of {0}",
    "refuse": "the game cannot be set up: {0}",
}
_DENIALS = {
    "==": "{0} is not {1}",
    "same": "{0} is not {1}",
    "in": "{0} is not among {1}",
    "any": "there is none of {0}",
    "not": "{0}",
    "can do": "the effect of {0} cannot be done",
    "has effect": "{0} has no effect",
    "covers": "{0} does not cover {1}",
}
_RANKINGS = {"most": "with the most", "least": "with the least", "sorted": "sorted by"}
_BINDING = {"or": 1, "and": 2, "+": 3, "-": 3, "*": 4, "/": 4, "%": 4}
_ARTICLE = re.compile("(?:an?|the) ")
_IRREGULAR = {"has": "have", "is": "are", "does": "do", "goes": "go"}


def title(thing: Thing) -> str:
    return thing.title or thing.definition.title or spaced(thing.definition.name)


def listed(items: list[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if items[1:] else "".join(items)


def bare(expr: tree.Expr) -> tree.Expr:
    """The expression without the conversions that the checker put round it."""
    match expr:
        case tree.Builtin(op="items" | "cast" | "total" | "list" | "original", arguments=[inner]):
            return bare(inner)
        case tree.Over(
            op="where", value=tree.Builtin(op="!=", arguments=[_, tree.Constant() as c])
        ):
            return bare(expr.source) if c.value is None else expr
    return expr


def is_op(expr: tree.Expr, op: str) -> bool:
    return isinstance(expr, tree.Builtin) and expr.op == op


def say(expr: tree.Expr, names: Names) -> str:
    match expr := bare(expr):
        case tree.Constant():
            return _constant(expr)
        case tree.ReadLocal(local=local):
            return names.get(local) or definite(local.name)
        case tree.ReadVariable(variable=variable):
            return _cell(variable.name, expr, definite(variable.name))
        case tree.ReadField(target=target, field=field):
            holder = say(target, names)
            if field.type.shape == "flag":
                return _agreeing(f"{holder} is {spaced(field.name)}")
            if target.span == expr.span and field.name in ("you", "they"):
                return field.name
            if target.span == expr.span and field.type.shape in ("list", "zone"):
                return definite(field.name)
            return f"{_possessive(holder)} {spaced(field.name).removesuffix(' of')}"
        case tree.Call(routine=routine, arguments=arguments):
            return heading(routine, [_in_slot(argument, names) for argument in arguments])
        case tree.Conditional(otherwise=tree.Builtin(op="no entry")):
            return f"({say(expr.then, names)} if {say(expr.condition, names)})"
        case tree.Conditional():
            then, otherwise = say(expr.then, names), say(expr.otherwise, names)
            return f"({then} if {say(expr.condition, names)}, otherwise {otherwise})"
        case tree.Over():
            return _over(expr, names)
    assert isinstance(expr, tree.Builtin), expr
    return _agreeing(_builtin(expr, names))


def definite(name: str) -> str:
    return name if name in ("it", "you", "this", "here") else f"the {spaced(name)}"


def negated(clause: str) -> str:
    """Puts "not" inside a clause only where there is no doubt of its place."""
    verbs = re.findall(r" (?:is|are|can|where) ", clause)
    if len(verbs) == 1 and verbs != [" where "]:
        return clause.replace(verbs[0], f"{verbs[0]}not ".replace("can not", "cannot"))
    return f"it is not so that {clause}"


def heading(routine: Routine, values: list[str]) -> str:
    """A verb, event or query with these words in its slots."""
    slots, words = iter(values), []
    for part in routine.pattern:
        words.append(part if isinstance(part, str) else next(slots))
    for index, part in enumerate(routine.pattern[1:], 1):
        if isinstance(part, str) and words[index - 1] == "1" and part.endswith("s"):
            words[index] = _without_s(part)
    first, *others = routine.pattern
    acts = routine.sort != "query" or (routine.result and routine.result.shape == "flag")
    if acts and isinstance(first, Local) and isinstance(others[0], str) and first.type.kind:
        words[1] = _conjugated(words[0], words[1], routine.sort != "query")
    for index, part in enumerate(routine.pattern[:-1]):
        if part in ("a", "an", "the") and _ARTICLE.match(words[index + 1]):
            words[index] = ""
    return " ".join(filter(None, words)).replace(" at here", " here")


def each_of(source: tree.Expr, local: Local, names: Names) -> str:
    """What follows "for each" or "choose a": a noun in the singular."""
    source = bare(source)
    noun = spaced(local.name if local.name != "it" else str(local.type))
    if isinstance(source, tree.Over) and source.op == "where":
        inner = each_of(source.source, local, names)
        if _only_filters_kind(source):
            return inner
        return f"{inner} where {say(source.value, {**names, source.local: 'it'})}"
    if is_op(source, "every"):
        return noun
    return f"{noun} {'in' if source.type.shape == 'zone' else 'among'} {say(source, names)}"


def template(parts: tree.Template, names: Names) -> str:
    return "".join(part if isinstance(part, str) else say(part.value, names) for part in parts)


def _in_slot(expr: tree.Expr, names: Names) -> str:
    is_sum = isinstance(expr, tree.Builtin) and expr.op in _BINDING
    return f"({say(expr, names)})" if is_sum else say(expr, names)


def _cell(name: str, expr: tree.Expr, otherwise: str) -> str:
    return f"“{spaced(name)}” holds" if expr.type.shape == "flag" else otherwise


def _constant(expr: tree.Constant) -> str:
    value = expr.value
    if isinstance(value, Thing):
        name, written = value.definition.name, expr.span.end - expr.span.column
        if written == len(plural(name)) != len(value.title) + 2:
            noun, of, rest = title(value).partition(" of ")
            return plural(noun) + of + rest
        return title(value)
    if isinstance(value, tuple):
        items = dict.fromkeys(title(v) if isinstance(v, Thing) else in_words(v) for v in value)
        return listed(list(items), "or" if expr.type.element.shape == "bag" else "and") or "none"
    return f"“{value}”" if isinstance(value, str) else in_words(value)


def _possessive(holder: str) -> str:
    return {"you": "your", "it": "its", "they": "their"}.get(holder) or holder + (
        "'" if holder.endswith("s") else "'s"
    )


def _without_s(word: str) -> str:
    stems = (word[:-1], word[:-2], word[:-3] + "y")
    fitting = [stem for stem in stems if plural(stem) == word]
    return fitting[-1] if word.endswith(("ies", "sses", "ches", "shes", "xes")) else word[:-1]


def _conjugated(subject: str, verb: str, is_verb: bool) -> str:
    if subject in ("you", "they"):
        ends_in_s = verb.endswith("s") and not verb.endswith("ss")
        return _IRREGULAR.get(verb) or (_without_s(verb) if ends_in_s else verb)
    return plural(verb) if is_verb and not verb.endswith(("s", "ed", "can")) else verb


def _agreeing(clause: str) -> str:
    return re.sub(r"^you (is|has|does)\b", lambda match: f"you {_IRREGULAR[match[1]]}", clause)


def _only_filters_kind(over: tree.Over) -> bool:
    match over.value:
        case tree.Builtin(op="in", arguments=[tree.ReadLocal(local=local), kind]):
            return local is over.local and is_op(kind, "every")
    return False


def _over(expr: tree.Over, names: Names) -> str:
    source, inner = say(expr.source, names), {**names, expr.local: "it"}
    if expr.op == "each":
        value = bare(expr.value)
        if isinstance(value, tree.ReadLocal):
            return source
        if isinstance(value, tree.Builtin) and value.op == "bag":
            return f"{say(value.arguments[0], names)} of any one of {source}"
        if isinstance(value, tree.ReadField) and isinstance(bare(value.target), tree.ReadLocal):
            return f"{_possessive(source)} {spaced(value.field.name)}"
        return f"{say(value, names)} for each {each_of(expr.source, expr.local, names)}"
    if expr.op != "where":
        return f"{source} {_RANKINGS[expr.op]} {say(expr.value, inner).removeprefix('its ')}"
    if _only_filters_kind(expr):
        assert isinstance(expr.value, tree.Builtin)
        return f"{say(expr.value.arguments[1], names)} in {source}"
    if isinstance(expr.value, tree.ReadLocal):
        return f"cases of {source}"
    return f"{source} where {say(expr.value, inner)}"


def _builtin(expr: tree.Builtin, names: Names, *, denied: bool = False) -> str:
    op, arguments = expr.op, [bare(argument) for argument in expr.arguments]
    words = [_operand(expr, place, names) for place in range(len(arguments))]
    last = arguments[-1] if arguments else expr
    if op == "not" and isinstance(last, tree.Builtin) and not denied:
        return _builtin(last, names, denied=True)
    if op == "not" and not denied and isinstance(last, tree.Call | tree.ReadField):
        return negated(words[0])
    if op == "in" and is_op(last, "every"):
        return f"{words[0]} is {'not ' * denied}{with_article(spaced(str(last.type.element)))}"
    if op == "in" and isinstance(last, tree.Constant):
        return f"{words[0]} is {'not ' * denied}{words[1].replace(' and ', ' or ')}"
    if op == ">" and words[1] == "0" and isinstance(arguments[0], tree.Call):
        return f"there is {'no' if denied else 'any'} {words[0].removeprefix('the ')}"
    if op == "any" and last.type.shape == "zone":
        return f"{words[0]} is {'empty' if denied else 'not empty'}"
    if denied:
        return _DENIALS.get(op, f"it is not so that {_PHRASES.get(op, '{0}')}").format(*words)
    if op == "every":
        return plural(spaced(str(expr.type.element)))
    if op == "list":
        return listed(words, "or" if expr.type.element.shape == "bag" else "and")
    if op == "reveal":
        return f"show {words[0]} to {words[1]}" if words[1:] else f"reveal {words[0]}"
    if op == "finish":
        return _ending(arguments, words)
    if op == "-" and words[0] == "0":
        return f"minus {words[1]}"
    return _PHRASES[op].format(*words) if op in _PHRASES else f"{op} {listed(words)}"


def _operand(outer: tree.Builtin, place: int, names: Names) -> str:
    """In brackets, where the sentence would otherwise group it wrongly."""
    inner = bare(outer.arguments[place])
    text = say(inner, names)
    if isinstance(inner, tree.Builtin) and inner.op in _BINDING:
        if outer.op in ("not", "item", "bag", "topmost") or (outer.op, inner.op) == ("or", "and"):
            return f"({text})"
        tight = _BINDING.get(outer.op, 0) + (place > 0 and outer.op in ("-", "/", "%"))
        return f"({text})" if _BINDING[inner.op] < tight else text
    return text


def _ending(arguments: list[tree.Expr], words: list[str]) -> str:
    if words[1] == "yes":
        return "the game is drawn"
    if is_op(arguments[0], "every"):
        return "everyone wins"
    if words[0] == "none":
        return "everyone loses"
    return f"{words[0]} {_conjugated(words[0], 'wins', True)}"
