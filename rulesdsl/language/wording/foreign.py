"""What can be printed in a language other than English: only the pack's own words."""

from __future__ import annotations

from collections.abc import Sequence

from rulesdsl.language.model import tree
from rulesdsl.language.model.english import spaced
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Bag, Thing, Value
from rulesdsl.language.model.wording import ENGLISH, LABELS
from rulesdsl.language.wording.nouns import title
from rulesdsl.language.wording.shapes import bare
from rulesdsl.language.wording.voice import Voice

_KNOWN = {
    "de": "Ziel;Spielmaterial;Aufbau;Spielablauf;Glossar;Personen;Person;Spielplan;Marker;oder;"
    "Tableaus;Anzeiger;Zähler",
    "es": "Objetivo;Componentes;Preparación;Desarrollo;Glosario;Jugadores;Jugador;Tablero;Fichas;o;"
    "Tapetes;Marcador;Contador",
    "fr": "But;Matériel;Mise en place;Déroulement;Glossaire;Joueurs;Joueur;Plateau;Jetons;ou;"
    "Fiches;Marqueur;Compteur",
}


def language_of(pack: str, rules: Rules) -> str:
    """An add-on that names none has its game's."""
    languages = rules.phrasing.languages
    return languages.get(pack) or languages.get(rules.pack, ENGLISH)


def labels_in(language: str, rules: Rules) -> dict[str, str]:
    """By their English. One that is not known is empty."""
    words = LABELS if language == ENGLISH else _KNOWN.get(language, ";" * len(LABELS)).split(";")
    return dict(zip(LABELS, words, strict=False)) | rules.phrasing.labels


def plainly(value: Value, voice: Voice, either: str) -> str:
    match value:
        case Thing() if value.kind is voice.rules.player:
            return title(value).removeprefix("Player ")
        case Thing():
            return voice.given_name(value.definition) or title(value)
        case Bag():
            return ", ".join(f"{n} {plainly(thing, voice, either)}" for thing, n in value.counts)
        case tuple():
            between = f" {either or '/'} " if value and isinstance(value[0], Bag) else ", "
            return between.join(plainly(item, voice, either) for item in value)
        case bool():
            return "✓" if value else "–"
    return "–" if value is None else str(value)


def value_in_own_words(expr: tree.Expr, voice: Voice) -> str:
    """It notes a doubt where that cannot be done."""
    return voice.within_bounds(expr.span, lambda: _own_words(expr, voice))


def _own_words(expr: tree.Expr, voice: Voice) -> str:
    match expr := voice.fixed(bare(expr)):
        case tree.Constant():
            return plainly(expr.value, voice, "")
        case tree.ReadVariable(variable=cell) if cell.pack:
            return voice.name_of(cell)
        case tree.ReadField(field=field) if expr.target.span == expr.span and not field.automatic:
            return voice.name_of(field)
        case tree.Call(routine=routine) if routine.pack:
            values = [value_in_own_words(argument, voice) for argument in expr.arguments]
            if reading := voice.reading(routine):
                parts = [
                    part if isinstance(part, str) else _with(values[part.slot], part.then, values)
                    for part in reading
                ]
                return "".join(parts)
            slots = iter(values)
            return " ".join(
                spaced(p) if isinstance(p, str) else next(slots) for p in routine.pattern
            )
    voice.doubts.append(expr.span)
    return ""


def _with(value: str, then: int | str | None, values: list[str]) -> str:
    return value if then is None else f"{value} {values[then] if isinstance(then, int) else then}"


def steps_in_own_words(body: Sequence[tree.Stmt], voice: Voice) -> list[str]:
    steps = []
    for statement in body:
        if isinstance(statement, tree.Perform):
            action = statement.action
            if not (isinstance(action, tree.Call) and voice.is_silent(action.routine)):
                steps.append(value_in_own_words(action, voice))
        elif not isinstance(statement, tree.Say):
            voice.doubts.append(statement.span)
    return steps
