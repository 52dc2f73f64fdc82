"""Makes a template for a kind that its game gives none for, from the kind's fields."""

from __future__ import annotations

from collections.abc import Iterator

from rulesdsl.language.check.declarations.things import is_required
from rulesdsl.language.model.english import capitalised, with_article
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Definition, Field, Kind
from rulesdsl.language.model.values import fixed_ends

_EXAMPLES = {"number": "1", "flag": "yes", "text": '"Some text"'}


def can_be_defined(kind: Kind, rules: Rules) -> bool:
    has_home = kind.stands_alone or host_of(kind, rules) is not None
    return has_home and kind not in (rules.root, rules.player) and not kind.grid


def host_of(kind: Kind, rules: Rules) -> Definition | None:
    """The first thing that one of this kind can be defined inside, if it cannot stand alone."""
    tops = (d for d in rules.definitions if d.parent is None and not kind.stands_alone)
    return next((d for d in tops if any(d.kind.is_a(outer) for outer in kind.inside)), None)


def skeleton(kind: Kind, rules: Rules) -> str:
    """Needed fields have the values of a thing that is there. The others are in comments."""
    host = host_of(kind, rules)
    fields = [f for f in kind.all_fields().values() if not (f.automatic or f.zone or f.changeable)]
    kin = [d for d in rules.definitions if d.kind.is_a(kind)]
    kin.sort(key=lambda d: (d.kind is not kind, d.parent is not host))
    body = [line for field in fields for line in _field_lines(field, kind, kin, rules)]
    colon = ":" if any(not line.startswith("#") for line in body) else ""
    if body and not colon:
        body.insert(0, "# To give a field, add a colon to the line above, and remove the #.")
    lines = ["## What players are told about it.", f'{kind.name} $name "$title"{colon}']
    lines += [f"  {line}".replace("$", "$$") for line in body]
    if host:
        lines = [f"extend {host.kind.name} {_written(host)}:", *(f"  {line}" for line in lines)]
    top = [f"{capitalised(with_article(kind.name))} for {rules.title}.", *kind.doc.splitlines()]
    top.append("It works as it stands: change anything.")
    comments = [f"# {line}".replace("$", "$$") for line in top]
    return "\n".join([*comments, "", *lines, ""])


def _field_lines(field: Field, kind: Kind, kin: list[Definition], rules: Rules) -> Iterator[str]:
    alike = (d for d in kin if all(t.values == d.things[0].values for t in d.things))
    giver = next((d for d in alike if field in d.given), None)
    example = giver.given[field].source if giver else _example(field, rules)
    needed = is_required(field) and not any(field in k.defaults for k in kind.lineage())
    rows = example.split("\n")
    lines = [f"{field.name}:", *(f"  {row.strip()}" for row in rows)]
    if not rows[1:]:
        lines = [f"{field.name}: {example}"]
    yield f"# {field.description or capitalised(with_article(str(field.type))) + '.'}"
    yield from (line if needed else f"# {line}" for line in lines)


def _example(field: Field, rules: Rules) -> str:
    type = field.type.item or field.type
    if field.bounds:
        low, high = fixed_ends(field)
        return str(min(max(1, low), high))
    if type.kind and (things := rules.things_of(type.kind)):
        return ("1 " if type.shape == "bag" else "") + _written(things[0].definition)
    return _EXAMPLES.get(type.shape, "none")


def _written(definition: Definition) -> str:
    name = definition.name
    return name if name.isidentifier() else f'"{escaped(name)}"'.replace("$", "$$")


def escaped(text: str) -> str:
    """As it must be written between quotes."""
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("{", "\\{")
