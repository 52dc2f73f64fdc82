"""What things, variables and sorts of things are called inside a sentence."""

from __future__ import annotations

import re

from rulesdsl.language.model import tree
from rulesdsl.language.model.english import capitalised, plural, spaced
from rulesdsl.language.model.symbols import Cell, Thing, Value, Variable
from rulesdsl.language.model.types import Type
from rulesdsl.language.model.values import things_in
from rulesdsl.language.model.words import in_words
from rulesdsl.language.wording.inflection import (
    definite,
    has_s,
    head_of,
    is_participle,
    listed,
    singular,
)
from rulesdsl.language.wording.nouns import Noun, regular, sort_noun, title
from rulesdsl.language.wording.readings import always, fill
from rulesdsl.language.wording.shapes import (
    bare,
    is_op,
)
from rulesdsl.language.wording.voice import Voice


def known(expr: tree.Expr, voice: Voice) -> tree.Expr:
    is_slot = isinstance(expr, tree.ReadLocal) and expr.local not in voice.names
    return voice.fixed(expr) if is_slot else expr


def called(thing: Thing, voice: Voice) -> str:
    """A thing inside a sentence: `the Gate`."""
    if name := voice.given_name(thing.definition):
        return name
    reading = voice.inherited(thing.kind, "every")
    if reading is None or title(thing).startswith("The "):
        return title(thing)
    return fill(reading, [always(title(thing))])


def constant(expr: tree.Constant, voice: Voice) -> str:
    value = expr.value
    if isinstance(value, Thing):
        # The typed rules do not keep whether a name was written in the plural, but its length does.
        written = expr.span.end - expr.span.column
        is_many = written == len(plural(value.definition.name)) != len(value.title) + 2
        is_many = is_many and bool(value.definition.written_as)
        return sort_noun(value).many if is_many else called(value, voice)
    if isinstance(value, tuple):
        return listed(each_of(value, voice), "or" if expr.type.element.shape == "bag" else "and")
    return f"“{value}”" if isinstance(value, str) else in_words(value)


def each_of(values: tuple[Value, ...], voice: Voice) -> list[str]:
    words = (called(v, voice) if isinstance(v, Thing) else in_words(v) for v in values)
    return list(dict.fromkeys(words)) or ["none"]


def variable_name(variable: Variable, voice: Voice) -> str:
    """A thing's own number is a track on its mat, and goes by that track's heading."""
    if variable.home and variable.type.shape == "number":
        return capitalised(spaced(variable.name))
    return definite(cell_name(variable, voice))


def cell_name(cell: Cell, voice: Voice) -> str:
    """A name such as `envied` needs a noun after it."""
    name, type = voice.name_of(cell), cell.type.item or cell.type
    if not is_participle(name) or not type.kind or type.kind.name == cell.name:
        return name.removesuffix(" of")
    noun = regular(voice.name_of(type.kind))
    return f"{name} {noun.one if cell.type.shape == 'thing' else noun.many}"


def item_noun(type: Type, voice: Voice) -> Noun:
    kind = (type.item or type).kind
    return regular(voice.name_of(kind) if kind else str(type.item or type))


def sort_of(expr: tree.Expr, voice: Voice, *, counted: bool = False) -> Noun | None:
    """A thing that stands for pieces of its sort, as `Guard` in `2 Guards`."""
    match expr := known(bare(expr), voice):
        case tree.Constant(value=value) if things := things_in(value):
            nouns = list(dict.fromkeys(sort_noun(thing, counted=counted) for thing in things))
            return Noun(listed([n.one for n in nouns], "or"), listed([n.many for n in nouns]))
        case tree.ReadLocal(local=local) if local not in voice.names:
            return regular(f"such {voice.noun(local)}") if local.type.shape == "thing" else None
        case tree.ReadField(field=field) if field.automatic and field.type.item:
            if expr.target.span == expr.span:
                return item_noun(field.type, voice)
            if isinstance(own := voice.fixed(expr), tree.Constant):
                return sort_of(own, voice, counted=counted)
    return item_noun(expr.type, voice) if is_op(expr, "every") else None


def plural_noun(text: str) -> Noun | None:
    """Of `the cards in hand` or `your cards`."""
    head = head_of(text)
    if not has_s(head[-1]) or re.search(r"\(| and ", text):
        return None
    if head[0] in ("your", "their", "its") or any("'" in word for word in head):
        return Noun(f"of {text}", f"of {text}")
    many = text.removeprefix("the ")
    return Noun(singular(many), many)


def group_noun(items: tree.Expr, text: str) -> Noun | None:
    """A title that ends in `s` is no group, and a zone is a place."""
    is_list = items.type.shape == "list" and not isinstance(items, tree.Constant)
    return plural_noun(text) if is_list else None
