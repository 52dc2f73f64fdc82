"""All that has been declared so far, and the problems found on the way."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from rulesdsl.diagnostics.record import Diagnostic, Note, Span
from rulesdsl.diagnostics.suggest import closest, offer
from rulesdsl.language.model.english import plurals, singulars
from rulesdsl.language.model.rules import Rules
from rulesdsl.language.model.switches import SWITCHES, Switch
from rulesdsl.language.model.symbols import (
    Definition,
    Field,
    Kind,
    Routine,
    Symbol,
    Thing,
    Variable,
)
from rulesdsl.language.model.types import Type
from rulesdsl.language.packs.pack import Pack

MOST_ERRORS = 100
MOST_KINDS = 1_000
MOST_ROUTINES = 5_000
MOST_FIELDS = 5_000


class BrokenWords(set[str]):
    """Words of declarations that failed. Their uses, in the plural too, are not reported again."""

    def __contains__(self, word: object) -> bool:
        forms = [word, *singulars(word)] if self and isinstance(word, str) else []
        return not self.isdisjoint(forms)


class GivingUp(Exception):
    """Abandons the whole check, which could otherwise take very long."""

    def __init__(
        self,
        code: str,
        span: Span,
        message: str,
        help: str | None = None,
        notes: Iterable[Note] = (),
    ) -> None:
        self.diagnostic = Diagnostic(code, message, span, help, notes=tuple(notes))


class Mistake(Exception):
    """Abandons one line. With no diagnostic, it only follows from a mistake already reported."""

    def __init__(self, diagnostic: Diagnostic | None = None) -> None:
        self.diagnostic = diagnostic


def mistake(
    code: str, span: Span, message: str, help: str | None = None, notes: Iterable[Note] = ()
) -> Mistake:
    return Mistake(Diagnostic(code, message, span, help, notes=tuple(notes)))


def warning(
    code: str, span: Span, message: str, help: str | None = None, notes: Iterable[Note] = ()
) -> Diagnostic:
    return Diagnostic(code, message, span, help, "warning", notes=tuple(notes))


def misspelt(code: str, span: Span, message: str, meant: str) -> Mistake:
    return Mistake(Diagnostic(code, message, span, offer(meant), fix=meant))


def unknown(
    code: str, span: Span, message: str, word: str, known: Iterable[str], help: str | None = None
) -> Mistake:
    """A mistake that offers the nearest known word, or else `help`."""
    meant = closest(word, known)
    return misspelt(code, span, message, meant) if meant else mistake(code, span, message, help)


def duplicate(what: str, span: Span, first: Span, help: str | None = None) -> Mistake:
    note = Note(first, "The other one is here.")
    return mistake("duplicate", span, f"{what} twice.", help, [note])


def listing(words: Iterable[str], most: int = 12) -> str:
    names = [f"`{word}`" for word in words]
    return ", ".join(names[:most]) + (", …" if len(names) > most else "")


def words_of(pattern: Iterable[object]) -> list[str]:
    """A heading's words, without its slots."""
    return [part for part in pattern if isinstance(part, str)]


def key_word(pattern: Iterable[object]) -> str:
    """The word by which a heading is looked up."""
    return max(words_of(pattern), key=len, default="")


def origin(symbol: Symbol) -> Symbol:
    """What declared a symbol: for a thing's list of those inside it, their kind."""
    if isinstance(symbol, Field) and symbol.automatic and symbol.type.item:
        return symbol.type.element.of
    return symbol


class World:
    def __init__(self, rules: Rules, packs: list[Pack], removed: dict[Span, Span]) -> None:
        self.rules = rules
        self.removed = removed
        """From where a thing is defined to the line that takes it out of the game."""
        self.packs = {pack.name: pack for pack in packs}
        self._packs_by_file = {f"{p.root}/{path}": p.name for p in packs for path in p.files}
        self._removers = set(map(self.pack_at, removed.values()))
        rules.outdated = {pack.root for pack in packs if self.is_outdated(pack.name)}
        rules.version_1 = {pack.name for pack in packs if pack.language == 1}
        self.diagnostics: list[Diagnostic] = []
        self.names: dict[str, list[Variable | Definition]] = defaultdict(list)
        self.plurals: dict[str, list[Definition]] = defaultdict(list)
        self.titles: dict[str, list[Thing]] = defaultdict(list)
        self.kind_plurals: dict[str, list[Kind]] = defaultdict(list)
        self.fields: dict[str, list[Field]] = defaultdict(list)
        self.routines: dict[str, list[Routine]] = defaultdict(list)
        """By `key_word`."""
        self.heading_words: set[str] = set()
        self.broken = BrokenWords()
        self.references: dict[Span, Symbol] = {}
        self.result_of: Callable[[Routine], Type]
        self.differences: list[Diagnostic] = []
        """The warnings of `switched`."""
        self.effort = 0
        """How many readings have been tried of the line in hand."""
        self.excess = 0
        """How many, in all lines, beyond what a sensible line needs."""

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Reports a mistake made in the block, and goes on after the block."""
        try:
            yield
        except Mistake as error:
            self.report(error)

    def report(self, error: Mistake) -> None:
        if error.diagnostic:
            if len(self.diagnostics) >= MOST_ERRORS:
                message = f"The check stops here, after {MOST_ERRORS} errors."
                raise GivingUp("too-many-errors", error.diagnostic.span, message)
            self.diagnostics.append(error.diagnostic)

    def kind_named(self, word: str, pack: str | None = None) -> Kind | None:
        """In the singular or the plural; with `pack`, as that pack sees it."""
        for kind in (self.rules.kinds.get(word), *reversed(self.kind_plurals.get(word, ()))):
            if kind and (pack is None or self.sees(pack, kind)):
                return kind
        return None

    def sees(self, pack: str, symbol: Symbol) -> bool:
        """The standard library means the same in every game: it sees only its own names."""
        other = origin(symbol).pack
        if self.knows(pack, other):
            return True
        if self.is_version_2(pack):
            return False
        return not (self.is_version_2(other) and self.builds_on(other, pack))

    def unseen(self, word: str, span: Span) -> Mistake | None:
        """The mistake of using a word from a pack that is loaded, but not required."""
        symbols = [self.kind_named(word), *self.names.get(word, ()), *self.routines.get(word, ())]
        user, packs = self.pack_at(span), [symbol for symbol in symbols if symbol]
        if not packs or any(self.sees(user, symbol) for symbol in packs):
            return None
        message = f"`{word}` is a word of `{packs[0].pack}`, which this pack does not require."
        return mistake("unknown-word", span, message, "Name it under `requires:` in pack.yaml.")

    def use(self, uses: Iterable[tuple[Span, Symbol]]) -> None:
        """Notes what the words of a line mean."""
        for span, symbol in uses:
            if isinstance(symbol, Definition) and symbol.removed_at:
                raise self._needs_removed(span, symbol, symbol.removed_at)
            self.references[span] = symbol

    def _needs_removed(self, span: Span, made: Definition, removal: Span) -> Mistake:
        pack = self.pack_at(removal)
        message = f"This needs the {made.kind.name} `{made.name}`, which `{pack}` removes."
        advice = "Keep it, perhaps under another title; or override or remove what needs it."
        note = "It is removed here."
        if sheet := self.packs[pack].replacing.get(removal):
            while made.parent and made.parent.removed_at == removal:
                made = made.parent
            advice = (
                f"`{sheet}` has no row named `{made.name}`. Add that row, or change what needs it."
            )
            note = f"Whatever has no row in `{sheet}` is out of the game."
        return mistake("removed", span, message, advice, [Note(removal, note)])

    def kind(self, word: str, span: Span, also: Iterable[str] = ()) -> Kind:
        if kind := self.kind_named(word, self.pack_at(span) or None):
            self.references[span] = kind
            return kind
        if word in self.broken:
            raise Mistake
        if error := self.unseen(word, span):
            raise error
        kinds = [*self.rules.kinds, *also]
        message = f"There is no kind called `{word}`."
        raise unknown("unknown-kind", span, message, word, kinds, f"Known: {listing(kinds)}.")

    def add_kind(self, kind: Kind) -> None:
        if other := self.rules.kinds.get(kind.name):
            advice = f"To add to it, write `extend kind {kind.name}:`."
            raise duplicate(f"The kind `{kind.name}` is declared", kind.span, other.span, advice)
        if len(self.rules.kinds) >= MOST_KINDS:
            raise GivingUp("limit", kind.span, f"A game has at most {MOST_KINDS:,} kinds.")
        self.rules.kinds[kind.name] = kind
        for form in {kind.plural, *plurals(kind.name)} - {kind.name}:
            self.kind_plurals[form].append(kind)

    def add_field(self, field: Field) -> None:
        for other in self.fields[field.name]:
            if other.owner.is_a(field.owner) or field.owner.is_a(other.owner):
                if other.automatic:
                    message = f"Every {other.owner.name} already has `{field.name}`."
                    raise mistake("duplicate", field.span, message, "Choose another name.")
                advice = f"To give it another default, write `{field.name} = …`."
                what = f"The field `{field.name}` is declared"
                raise duplicate(what, field.span, other.span, advice)
        if len(self.fields) > MOST_FIELDS:
            raise GivingUp("limit", field.span, f"A game has at most {MOST_FIELDS:,} fields.")
        field.owner.fields[field.name] = field
        self.fields[field.name].append(field)

    def add_routine(self, routine: Routine) -> None:
        if len(self.rules.routines) >= MOST_ROUTINES:
            message = f"A game has at most {MOST_ROUTINES:,} verbs, queries and events."
            raise GivingUp("limit", routine.span, message)
        self.routines[key_word(routine.pattern)].append(routine)
        self.heading_words.update(words_of(routine.pattern))
        self.rules.routines.append(routine)

    def is_version_2(self, pack: str) -> bool:
        return pack not in self.rules.version_1

    def switched(
        self, switch: Switch, pack: str, span: Span, message: str, notes: Iterable[Note] = ()
    ) -> bool:
        """Whether a pack has a corrected meaning, at a place where it matters. If not, it warns."""
        if not self.is_version_2(pack):
            advice = f"With `language: 2` in pack.yaml, {SWITCHES[switch]}."
            self.differences.append(warning("language-1", span, message, advice, notes))
        return self.is_version_2(pack)

    def pack_at(self, span: Span) -> str:
        """The pack that a place is in; for the standard library, none."""
        return self._packs_by_file.get(span.file, "")

    def rank(self, pack: str) -> int:
        """A pack's place in the load order; the standard library is first."""
        return list(self.packs).index(pack) if pack in self.packs else -1

    def builds_on(self, pack: str, other: str) -> bool:
        return other not in self.packs or other in self.packs[pack].requires

    def knows(self, pack: str, other: str) -> bool:
        """Whether `other` is that pack, one that it requires, or the standard library."""
        return other in ("", pack) or (bool(pack) and self.builds_on(pack, other))

    def related(self, a: str, b: str) -> bool:
        return self.knows(a, b) or self.knows(b, a)

    def is_outdated(self, pack: str) -> bool:
        """Whether a pack that it does not know of removes things."""
        return not all(self.knows(pack, remover) for remover in self._removers)
