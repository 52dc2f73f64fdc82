"""Gathers all that is printed for a game, or for an add-on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from rulesdsl.diagnostics.record import Diagnostic, Span
from rulesdsl.language.check.looks.reader import read_looks
from rulesdsl.language.model.english import capitalised, spaced, with_article
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.symbols import Definition, Thing
from rulesdsl.language.model.wording import ENGLISH
from rulesdsl.language.packs.pack import Pack
from rulesdsl.language.wording.foreign import labels_in
from rulesdsl.language.wording.inflection import listed
from rulesdsl.language.wording.nouns import title
from rulesdsl.language.wording.wording import Entry, Wording
from rulesdsl.tools.printing.boards import Furniture
from rulesdsl.tools.printing.cards import Maker, shortened
from rulesdsl.tools.printing.palette import Palette, accent, plain
from rulesdsl.tools.printing.parts import Kit, Mat, Rich, Section, Token
from rulesdsl.tools.table.defaults import complete

_MOST_IN_TITLE = 3


def _lines(texts: Iterable[str]) -> tuple[Rich, ...]:
    return tuple((plain(text),) for text in texts if text)


class Press:
    """Prints what `packs` define or change. `files` are the texts of these and all they require."""

    def __init__(self, rules: Rules, packs: Collection[Pack], files: Mapping[str, str]) -> None:
        self.rules, self.packs, self.wording = rules, packs, Wording(rules)
        looks = read_looks(rules, files)[0]
        complete(looks, rules)
        self.maker = Maker(self.wording, Palette(rules, looks), files)
        self.is_whole = any(pack.name == rules.pack for pack in packs)
        self.language = self.wording.language(next((p.name for p in packs), rules.pack))
        self.labels = labels_in(self.language, rules)

    def faces(self, definitions: Collection[Definition] | None = None) -> Kit:
        """Only cards and mats: those of these things, or else all."""
        maker = self.maker
        kit = Kit("", self.language, self.labels, pictures=maker.pictures)
        things = self._things(self._own if definitions is None else definitions)
        cards = Counter(maker.card(thing) for thing in things if maker.is_card(thing))
        backs = {back: at for at, back in enumerate(dict.fromkeys(card.back for card in cards))}
        by_deck = sorted(cards, key=lambda card: backs[card.back])
        kit.cards = [replace(card, count=cards[card]) for card in by_deck]
        others = {t.definition: t for t in reversed(things) if not maker.is_card(t)}
        mats = filter(None, map(maker.mat, reversed(others.values())))
        kit.mats = sorted(mats, key=lambda mat: not mat.groups)
        kit.title = shortened(self._title(kit.mats))
        return kit

    def kit(self) -> Kit:
        kit = self.faces()
        furniture = Furniture(self.maker, self._is_wanted, self.labels)
        kit.boards = list(furniture.boards(whole=self.is_whole))
        kit.tracks = list(furniture.tracks()) if self.is_whole else []
        kit.tokens = [*furniture.tokens(), *(furniture.counters() if self.is_whole else ())]
        owners = {t.definition: t for t in self._things(self._own) if not self.maker.is_card(t)}
        kit.tokens += [badge for thing in owners.values() for badge in self.maker.badges(thing)]
        tracks = [*kit.tracks, *(track for mat in kit.mats for track in mat.tracks)]
        if markers := 2 * sum(bool(track.cells) for track in tracks):
            ring = self.maker.palette.looks.icons["ring"]
            name = shortened(self.labels["Track marker"], 36)
            kit.tokens.append(Token(name, accent("marker"), ring, "", markers))
        low, high = self.rules.min_players, self.rules.max_players
        players = f"{self.labels['Players']} {low}{f'–{high}' * (high > low)}".strip()
        about = [self.wording.guide.about] if self.is_whole else [p.description for p in self.packs]
        kit.about = tuple(map(plain, filter(None, [*about, players])))
        kit.rulebook = [section for section in self._rulebook(kit) if section.entries]
        return kit

    def warnings(self) -> list[Diagnostic]:
        return self.wording.warnings(list(self._own))

    def untaught(self) -> list[Diagnostic]:
        """A warning, if the rulebook cannot say how to play."""
        if not self.is_whole or self.wording.guide.phases or self.wording.guide.setup:
            return []
        message = "This game does not say how it is played, so its rulebook only lists its parts."
        advice = 'Add a `teaching:` block, with `goal:`, `setup:` and `phase "…":`.'
        return [Diagnostic("needs-text", message, self.rules.span, advice, "warning")]

    def span_of(self, title: str) -> Span:
        """Of the thing that a card is printed for."""
        named = (t for t in self.rules.things if shortened(self.wording.face(t).title) == title)
        return next((thing.definition.span for thing in named), self.rules.span)

    def span_of_sign(self, sign: str) -> Span:
        """Where a sign is first written."""
        for file, text in self.maker.files.items():
            if (at := text.find(sign)) >= 0:
                column = at - text.rfind("\n", 0, at)
                return Span(file, text.count("\n", 0, at) + 1, column, column + 1)
        return self.rules.span

    def _things(self, definitions: Collection[Definition]) -> list[Thing]:
        """Of a thing that is printed on another, that other."""
        holders: dict[Definition, None] = {}
        for made in (definition for definition in definitions if definition.things):
            while made.parent and not self.maker.is_card(made.things[0]):
                made = made.parent
            holders[made] = None
        things = (t for made in holders for t in made.things if not (t.pool and t.pool.is_shared))
        return sorted(filter(self.wording.is_printed, things), key=lambda thing: thing.index)

    def _is_wanted(self, definition: Definition) -> bool:
        return definition in self._own if definition.pack else self.is_whole

    def _is_ours(self, span: Span) -> bool:
        return any(span.file.startswith(f"{pack.root}/") for pack in self.packs)

    @cached_property
    def _own(self) -> dict[Definition, None]:
        rules, texts = self.rules, self.rules.phrasing.texts
        reactions = [*(r for routine in rules.routines for r in routine.reactions), *rules.watchers]
        reacting = {r.owner for r in reactions if self._is_ours(r.rule.span)}

        def spans(made: Definition) -> Iterator[Span]:
            yield made.span
            yield from (formula.span for formula in made.given.values())
            yield from (part.span for part in (made.effect, texts.get(made)) if part)
            for thing in made.things[:1]:
                yield from (each.span for each in (thing.image, thing.back_image) if each)

        return {
            made: None
            for made in rules.definitions
            if made.pack and (made in reacting or any(map(self._is_ours, spans(made))))
        }

    def _rulebook(self, kit: Kit) -> Iterator[Section]:
        labels, names = self.labels, {pack.name for pack in self.packs}
        lessons = [lesson for lesson in self.rules.lessons if lesson.text.pack in names]
        guide = Wording(replace(self.rules, lessons=lessons)).guide

        def section(label: str, entries: tuple[Entry, ...], style: str) -> Section:
            found = (
                (self._heading(entry), tuple(map(self.maker.palette.rich, entry.paragraphs)))
                for entry in sorted(entries, key=lambda e: style != "terms" and bool(e.owner))
            )
            return Section(plain(labels[label]), tuple(found), style)

        yield section("Goal", guide.goals, "plain")
        if components := _lines(self._components(kit)):
            yield Section(plain(labels["Components"]), (("", components),))
        setup = section("Set-up", guide.setup, "steps")
        if not self.is_whole and self.language == ENGLISH:
            setup = replace(setup, entries=(("", _lines(self._adding())), *setup.entries))
        yield setup
        yield section("Course of play", guide.phases, "phases")
        yield section("Glossary", guide.terms, "terms")

    def _heading(self, entry: Entry) -> str:
        owner = entry.owner.label if entry.owner else ""
        return plain(f"{entry.title} ({owner})" if entry.title and owner else entry.title or owner)

    def _components(self, kit: Kit) -> Iterator[str]:
        """A line for the cards, the board, the mats of each kind, and the tokens."""
        labels, things = self.labels, self._things(self._own)
        yield ", ".join(self._counted(filter(self.maker.is_card, things)))
        yield labels["Board"] * bool(kit.boards)
        mats: dict[str, list[str]] = {}
        for mat in kit.mats:
            mats.setdefault(mat.kind, []).append(mat.title)
        for kind, titles in mats.items():
            yield f"{labels['Mats']} ({kind}): {', '.join(titles)}"
        counter = f"{labels['Counter']} "
        tokens = [
            f"{token.count} × {counter * token.title.isdigit()}{token.title}"
            for token in kit.tokens
        ]
        if tokens:
            yield f"{labels['Tokens']} ({sum(t.count for t in kit.tokens)}): {', '.join(tokens)}"

    def _counted(self, cards: Iterable[Thing]) -> Iterator[str]:
        times = " " if self.language == ENGLISH else " × "
        for kind, count in Counter(card.kind for card in cards).items():
            name = self.wording.name(kind) if count == 1 else self.maker.several(kind, kind.pack)
            yield f"{count}{times}{name}"

    def _title(self, mats: list[Mat]) -> str:
        """An add-on goes by its few mats, or else by its name."""
        if self.is_whole:
            return self.rules.title
        names = [mat.title for mat in mats]
        if not 0 < len(names) <= _MOST_IN_TITLE:
            names = [capitalised(spaced(pack.name.replace("-", " "))) for pack in self.packs]
        return f"{self.rules.title}: {', '.join(names)}"

    def _adding(self) -> Iterator[str]:
        """How an add-on's parts join the game."""
        yield f"This add-on needs {self.rules.title}, and follows its rulebook."
        things = self._things(self._own)
        new = [thing for thing in things if self._is_ours(thing.definition.span)]
        settings = (variable.type for variable in self.rules.variables if variable.setting)
        for kind in dict.fromkeys((type.item or type).kind for type in settings):
            if kind and (names := [title(t) for t in new if kind in t.kind.lineage()]):
                one, names = with_article(self.wording.name(kind)), list(dict.fromkeys(names))
                yield f"When you pick {one}, you may now pick {listed(names, 'or')}."
        cards = list(filter(self.maker.is_card, new))
        homes = {card.definition.parent for card in cards}
        if homes - {None}:
            yield "A card with a name at its foot goes with the mat of that name."
        if loose := list(self._counted(card for card in cards if not card.definition.parent)):
            yield f"Add to the game's own cards of their kind: {listed(loose)}."
        if changed := [title(t) for t in things if not self._is_ours(t.definition.span)]:
            yield f"Use these in place of the game's own: {listed(list(dict.fromkeys(changed)))}."
