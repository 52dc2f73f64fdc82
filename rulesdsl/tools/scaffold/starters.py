"""Starts a game, or a thing for a game, as files that have been checked before they are written."""

from __future__ import annotations

import contextlib
import json
import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from importlib.resources import files
from string import Template

from rulesdsl.diagnostics.record import Diagnostic, RulesError
from rulesdsl.diagnostics.suggest import closest, offer
from rulesdsl.diagnostics.text import printable
from rulesdsl.language.check.load import Analysis, analyse_gathered
from rulesdsl.language.model.english import capitalised, with_article
from rulesdsl.language.model.symbols import Kind
from rulesdsl.language.packs.gather import gather_texts
from rulesdsl.language.packs.layout import MANIFEST, TEMPLATES
from rulesdsl.language.packs.loader import parse_again
from rulesdsl.language.packs.manifest import LANGUAGE
from rulesdsl.language.packs.pack import Pack
from rulesdsl.language.syntax.format import format_source
from rulesdsl.language.syntax.grammar import is_name
from rulesdsl.language.syntax.lines import plain_signs
from rulesdsl.runtime.building import game_of
from rulesdsl.runtime.machines.choice import best_executor
from rulesdsl.tools.scaffold.sheets import filled
from rulesdsl.tools.scaffold.skeleton import can_be_defined, escaped, skeleton
from rulesdsl.tools.testing.random_games import USUAL_GAMES, random_games

WORKFLOW = ".github/workflows/rules.yml"
LONGEST_TITLE = 80
_SHEET_SET = re.compile(rf"{TEMPLATES}([\w-]+)\.sheets\.template")
_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


class CannotStart(ValueError):
    """What was asked for cannot be made. The message says why."""


@dataclass(frozen=True)
class Draft:
    """`files` are by path in the pack. `name` is what rules call the new thing.

    With an `obstacle`, the game does not work with the thing as it is, so it is in comments.
    """

    files: dict[str, str]
    name: str = ""
    obstacle: str = ""


def tidy_title(title: str) -> str:
    title = " ".join(plain_signs(title).split())
    if not title or printable(title) != title or len(title) > LONGEST_TITLE:
        raise CannotStart(f"A title has 1 to {LONGEST_TITLE} characters, all of them printable.")
    return title


def slug(title: str) -> str:
    """A name for a pack, a folder or a file, which every system allows."""
    letters = unicodedata.normalize("NFKD", title.casefold().replace("'", ""))
    bare = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))
    name = "-".join(re.findall(r"[^\W_]+", bare))[:48].strip("-") or "pack"
    return f"my-{name}" if _DEVICES.fullmatch(name) else name


def pack_name(title: str, taken: Collection[str]) -> str:
    name = slug(title)
    while name in taken:
        name = f"my-{name}"
    return name


def new_game(title: str, taken: Collection[str] = ()) -> Draft:
    """`taken` are the names that the pack must not have."""
    rules = Template(_resource("game.rules.template")).substitute(title=escaped(title))
    return Draft(_frame(pack_name(title, taken), title, None) | {"game.rules": rules})


def open_kinds(base: Analysis) -> dict[str, Kind]:
    """The kinds that a thing can be added to, by name. Those with a template come first."""
    rules = base.checked()
    kinds = [kind for kind in rules.kinds.values() if can_be_defined(kind, rules)]
    return {kind.name: kind for kind in sorted(kinds, key=lambda k: not _shipped(base, k))}


def find_kind(base: Analysis, word: str) -> Kind:
    rules, kinds = base.checked(), open_kinds(base)
    typed = re.sub(r"[\s-]+", "_", plain_signs(word).strip())
    by_case = {name.casefold(): kind for name, kind in kinds.items()}
    if kind := kinds.get(typed) or by_case.get(typed.casefold()):
        return kind
    meant = closest(typed, [*kinds, *sheet_sets(base)])
    hint = offer(meant) or f"Its kinds are: {', '.join(kinds) or 'none'}."
    raise CannotStart(f"{rules.title} has no kind `{word}` that you can add to. {hint}")


def new_thing(
    base: Analysis, kind: Kind, title: str, into: Pack | None, taken: Collection[str] = ()
) -> Draft:
    """One more file for the pack `into`, or else a new pack that requires the last of `base`."""
    rules = base.checked()
    for other in rules.definitions:
        is_kin = other.kind.family is kind.family and other.parent is None
        if is_kin and title.casefold() in (other.name.casefold(), other.label.casefold()):
            raise CannotStart(
                f"There is already {with_article(other.kind.name)} called `{other.label}`."
            )
    frame: dict[str, str] = {}
    if into is None:
        name = pack_name(title, [*taken, *(pack.name for pack in base.packs)])
        frame = _frame(name, f"{title}, for {rules.title}", base.packs[-1])
    file, shipped = f"{slug(title)}.rules", _shipped(base, kind)
    if into and file in into.files:
        raise CannotStart(f"The pack has a file `{file}` already. Choose another title.")
    template = Template(shipped or skeleton(kind, rules))
    trials = []
    for name in _names(title, kind, base):
        text = template.safe_substitute(name=name, title=escaped(title))
        with contextlib.suppress(RulesError):
            text = format_source(text)
        analysis = _with(base, into, frame | {file: text}, slug(title))
        problems = [problem for problem in analysis.diagnostics if problem not in base.diagnostics]
        trials.append((not analysis.ok, len(problems), name, text, problems, analysis))
        if not problems:
            break
    _, _, name, text, problems, analysis = min(trials, key=lambda trial: trial[:2])
    if shipped:
        if not analysis.ok:
            raise RulesError(problems, analysis.sources)
    elif problem := next(iter(problems), None) or _fault_in_play(analysis):
        obstacle = " ".join(filter(None, [problem.message, problem.help]))
        return Draft(frame | {file: _set_aside(text, obstacle)}, name, obstacle)
    return Draft(frame | {file: text}, name)


def sheet_sets(base: Analysis) -> dict[str, str]:
    """The templates that list sheets of what the game has, by name."""
    paths = ((path, text) for pack in base.packs for path, text in pack.files.items())
    return {found[1]: text for path, text in paths if (found := _SHEET_SET.fullmatch(path))}


def new_sheets(base: Analysis, word: str, title: str, taken: Collection[str] = ()) -> Draft:
    """A new pack with the sheets that a template lists, filled in so that it changes nothing."""
    name = pack_name(title, [*taken, *(pack.name for pack in base.packs)])
    made = _frame(name, f"{title}, for {base.checked().title}", base.packs[-1])
    made[MANIFEST] += sheet_sets(base)[word]
    packs = [*((pack.root, pack.files) for pack in base.packs), (f"new/{name}", made)]
    (listed,) = (s.manifest.sheets for s in gather_texts(packs).sources if s.name == name)
    made |= {sheet.path: filled(sheet, base) for sheet in listed if sheet.path.endswith(".csv")}
    _with(base, None, made, name).checked()
    return Draft(made)


def _shipped(base: Analysis, kind: Kind) -> str | None:
    """The template for a kind, from the last pack that has one."""
    path = f"{TEMPLATES}{kind.name}.rules.template"
    return next((pack.files[path] for pack in reversed(base.packs) if path in pack.files), None)


def _resource(name: str) -> str:
    return files("rulesdsl.tools.scaffold").joinpath("files", name).read_text("utf-8")


def _frame(name: str, description: str, required: Pack | None) -> dict[str, str]:
    lines = [
        "# This file makes the folder a pack. Every .rules file in the folder is loaded.",
        f"name: {name if re.fullmatch(r'[a-z][a-z0-9-]*', name) else _quoted(name)}",
        "version: 1.0.0",
        f"language: {LANGUAGE}",
        f"description: {_quoted(description)}",
    ]
    if required:
        lines += ["requires:", f'  {required.name}: "{".".join(required.version.split(".")[:2])}"']
    return {MANIFEST: "\n".join([*lines, ""]), WORKFLOW: _resource("workflow.yml")}


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _names(title: str, kind: Kind, base: Analysis) -> Iterator[str]:
    """One-word names for the rules, best first. None is that of a thing that is there."""
    words = "".join(c if is_name(f"a{c}") else " " for c in title.replace("'", "")).split()
    word = "".join(map(capitalised, words))
    sort = kind.name.title().replace("_", "")
    taken = {definition.name for definition in base.checked().definitions}
    names = (word, word + sort, sort + word, f"My{sort}{word}", f"{sort}{len(taken)}")
    yield from [name for name in dict.fromkeys(names) if is_name(name) and name not in taken][:2]


def _with(base: Analysis, into: Pack | None, added: dict[str, str], root: str) -> Analysis:
    added = {path: text for path, text in added.items() if path != WORKFLOW}
    sources = [(p.root, p.files | added if p is into else p.files) for p in base.packs]
    gathered = gather_texts(sources if into else [*sources, (f"new/{root}", added)])
    return analyse_gathered(gathered, parse_again)


def _fault_in_play(analysis: Analysis) -> Diagnostic | None:
    game, executor = game_of(analysis), best_executor()
    cases = random_games(game, game.machine(executor), USUAL_GAMES[executor], 0)
    return next((problem.diagnostic for case in cases for problem in case.problems), None)


def _set_aside(text: str, obstacle: str) -> str:
    introduction, _, rules = text.partition("\n\n")
    lines = [
        introduction,
        "",
        "# The game does not work with this as it stands:",
        f"#   {printable(obstacle)}",
        "# Write the rules that it needs. Then remove the first # of each line below.",
        "",
        *(f"# {line}".rstrip() for line in rules.splitlines()),
    ]
    return "\n".join([*lines, ""])
