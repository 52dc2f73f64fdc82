"""Words the questions that a companion asks of a real table. `kernel.companion` asks them."""

from __future__ import annotations

from collections.abc import Callable

from rulesdsl.compiler.kernel import companion as kernel
from rulesdsl.compiler.kernel.layout import ASK_SEAT, SKIP, THING
from rulesdsl.compiler.lower.program import Program
from rulesdsl.language.model.english import spaced
from rulesdsl.language.model.symbols import Thing
from rulesdsl.language.model.types import LARGEST
from rulesdsl.runtime.messages import Reader
from rulesdsl.runtime.names import title_of
from rulesdsl.runtime.questions import Option, Question, pose

_LEFT_TO_IT = "Let the program decide"
_DRAWERS = {kernel.PEOPLE: "We draw", kernel.PROGRAM: "The program draws"}


def is_inquiry(program: Program, word: Callable[[int], int]) -> bool:
    """Whether the open question is one of these. `word` reads the state."""
    return bool(program.links.is_companion and word(program.links.inquiry))


def read_inquiry(reader: Reader) -> Question | None:
    """The open question, if it is one of these."""
    links, machine = reader.program.links, reader.machine
    if not is_inquiry(reader.program, machine.get):
        return None
    sort, about = machine.read(links.inquiry, 2)

    def zone(number: int) -> str:
        return spaced(reader.names.zone_title(number))

    def outcome(word: int) -> str:
        if word != SKIP and abs(word) > LARGEST:  # A thing, or its name.
            return label_of(reader.names.thing(THING + word % THING), reader)
        return _LEFT_TO_IT if word == SKIP else str(word)

    seat, site, address, count, _ = machine.read(ASK_SEAT, 5)
    words = machine.read(address, count)
    if sort == kernel.WHO_DRAWS:
        prompt = f"Shuffle {zone(about)}. Who draws from it?"
        labels = [_DRAWERS[word] for word in words]
    elif sort in (kernel.ROLLED, kernel.PICKED):
        prompt = f"Roll a die with {about} sides." if about else "Pick one of these at random."
        labels = list(map(outcome, words))
    else:
        thing = reader.names.thing(about)
        source, now = machine.get(links.inquiry + kernel.SOURCE), reader.zone_of(thing)
        prompt = "Somebody else has that one. " if sort == kernel.SEEN_AGAIN else ""
        if source:
            prompt += f"What came from {zone(source)}" + (f" to {zone(now)}?" if now else "?")
        else:
            prompt += "What is turned up" + (f" in {zone(now)}?" if now else "?")
        labels = [outcome(THING + word) for word in words]
    options = tuple(Option((label,), ()) for label in labels)
    return pose(seat, reader.program.sites[site], (prompt,), options, reader.knowers, reader)


def label_of(thing: Thing, reader: Reader) -> str:
    """Its title, and what tells it from others of that title."""
    title = title_of(thing)
    others = [other for other in reader.names.things_called(title) if title_of(other) == title]
    differing = [
        value
        for field, value in thing.values.items()
        if not field.automatic and any(other.values.get(field) != value for other in others)
    ]
    return ", ".join([title, *map(reader.spell, differing)])
