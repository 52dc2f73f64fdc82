"""The JSON Schema of a game's kinds, its things as JSON, and the check of one against the other."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from rulesdsl.language.check.declarations.things import is_link, is_required
from rulesdsl.language.check.environment import Mistake, mistake
from rulesdsl.language.model.english import with_article
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Bag, Cell, Definition, Field, Kind, Thing, Value
from rulesdsl.language.model.types import Type
from rulesdsl.language.model.values import fixed_ends

Json = dict[str, Any]
_RULE: Json = {
    "description": "A value that is worked out during play.",
    "type": "object",
    "properties": {"$rule": {"type": "string"}},
    "required": ["$rule"],
    "additionalProperties": False,
}


def _type_schema(type: Type) -> Json:
    match type.shape:
        case "number":
            return {"type": "integer"}
        case "flag":
            return {"type": "boolean"}
        case "list":
            return {"type": "array", "items": _type_schema(type.element)}
        case "bag":
            return {"type": "object", "additionalProperties": {"type": "integer", "minimum": 0}}
    return {"type": "string" if type.shape == "text" else ["string", "null"]}


def _field_schema(field: Field) -> Json:
    value = _type_schema(field.type)
    if field.bounds:
        value["minimum"], value["maximum"] = fixed_ends(field)
    if is_link(field):
        value |= {"minItems": 2, "maxItems": 2, "uniqueItems": True}
    else:
        value = {"if": {"type": "object", "required": ["$rule"]}, "then": _RULE, "else": value}
    return {"description": field.doc or str(field.type), **value}


def _own_fields(kind: Kind) -> list[Field]:
    return [field for field in kind.all_fields().values() if not field.automatic and not field.zone]


def _fields_schema(kind: Kind) -> Json:
    fields = _own_fields(kind)
    return {
        "type": "object",
        "properties": {field.name: _field_schema(field) for field in fields},
        "required": [
            field.name
            for field in fields
            if is_required(field) and not any(field in k.defaults for k in kind.lineage())
        ],
        "additionalProperties": False,
    }


def _kinds(rules: Rules) -> list[Kind]:
    return [kind for kind in rules.kinds.values() if kind is not rules.root]


def schema_of(rules: Rules) -> Json:
    """The schema that `definitions_of(rules)` satisfies."""

    def entry(kind: Kind) -> Json:
        return {
            "description": kind.doc,
            "type": "object",
            "properties": {
                "name": {"type": "string"},
                "title": {"type": "string"},
                "pack": {"type": "string"},
                "parent": {"type": ["string", "null"]},
                "copies": {"type": "integer", "minimum": 0},
                "fields": _fields_schema(kind),
            },
            "required": ["name", "fields"],
            "additionalProperties": False,
        }

    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": rules.title,
        "type": "object",
        "properties": {k.name: {"type": "array", "items": entry(k)} for k in _kinds(rules)},
        "additionalProperties": False,
    }


def to_json(value: Value) -> Any:
    match value:
        case Thing():
            return (
                value.title
                if len(value.copies) < len(value.definition.things)
                else value.definition.name
            )
        case Bag():
            return {to_json(thing): count for thing, count in value.counts}
        case tuple():
            return [to_json(item) for item in value]
    return value


def _fields_json(thing: Thing, fields: list[Field]) -> Json:
    return {
        field.name: to_json(thing.values[field])
        if field in thing.values
        else {"$rule": thing.formulas[field].source}
        for field in fields
        if (field in thing.formulas or field in thing.values)
        and (not field.changeable or field in thing.definition.given)
    }


def _entries(definition: Definition, fields: list[Field]) -> list[Json]:
    """One for each run of copies that are alike."""
    entries: list[Json] = []
    for thing in definition.things:
        values = _fields_json(thing, fields)
        if entries and (entries[-1]["fields"], entries[-1]["title"]) == (values, thing.title):
            entries[-1]["copies"] += not thing.pool
        else:
            parent = definition.parent.name if definition.parent else None
            entry = {"name": definition.name, "title": thing.title, "pack": definition.pack}
            entries.append(
                {**entry, "parent": parent, "copies": int(not thing.pool), "fields": values}
            )
    return entries


def definitions_of(rules: Rules) -> Json:
    """Every thing, by kind."""
    return {
        kind.name: [entry for d in kind.definitions for entry in _entries(d, _own_fields(kind))]
        for kind in _kinds(rules)
    }


def violations(rules: Rules, doubtful: set[Kind | Definition]) -> Iterator[Mistake]:
    """What the schema refuses. Nothing is called missing from a thing or kind in `doubtful`."""
    from jsonschema import Draft202012Validator  # slow, and cached games skip it

    for kind in _kinds(rules):
        fields = _own_fields(kind)
        if not fields or not kind.definitions:
            continue
        validator, valid = Draft202012Validator(_fields_schema(kind)), set()
        for definition in kind.definitions:
            for entry in _entries(definition, fields):
                if (key := repr(entry["fields"])) in valid:
                    continue
                errors = list(validator.iter_errors(entry["fields"]))
                if not errors:
                    valid.add(key)
                for error in errors:
                    if error.path:
                        yield _bad_value(definition, str(error.path[0]), error.instance)
                    elif not doubtful & {definition, *kind.lineage()}:
                        required = error.validator_value
                        assert isinstance(required, list)
                        yield _missing(
                            definition, [n for n in required if n not in entry["fields"]]
                        )


def out_of_range(cell: Cell, value: object) -> str:
    low, high = fixed_ends(cell)
    return f"`{cell.name}` must be from {low} to {high}, and this is {value}."


def _bad_value(definition: Definition, name: str, value: object) -> Mistake:
    field = definition.kind.all_fields()[name]
    defaults = (
        kind.defaults[field] for kind in definition.kind.lineage() if field in kind.defaults
    )
    span = (definition.given.get(field) or next(defaults, definition)).span
    if is_link(field):
        return mistake("out-of-range", span, f"`{name}` must name two different things.")
    return mistake("out-of-range", span, out_of_range(field, value))


def _missing(definition: Definition, names: list[str]) -> Mistake:
    fields = definition.kind.all_fields()
    lacks = " and no ".join(f"`{name}`" for name in names)
    message = f"The {definition.kind.name} `{definition.name}` has no {lacks}."
    advice = f"Add a line `{names[0]}: …` with {with_article(str(fields[names[0]].type))}."
    return mistake("missing-field", definition.span, message, advice)
