"""Changes what lies in hidden places: at random for one seat, or as a referee says."""

from __future__ import annotations

from dataclasses import replace

from rulesdsl.compiler.kernel import layout
from rulesdsl.language.model.symbols import Thing
from rulesdsl.runtime.errors import RuleFault, ScriptError
from rulesdsl.runtime.log import Entry
from rulesdsl.runtime.names import title_of, word_of
from rulesdsl.runtime.questions import pose
from rulesdsl.runtime.runner import Position, Runner
from rulesdsl.runtime.script import Script
from rulesdsl.runtime.seeds import game_seed, seed_words

ATTEMPTS = 8
"""How many deals are tried for one in which another seat's open question can still be asked."""


def resample(runner: Runner, position: Position, seat: int, seed: int, *, values: bool) -> Position:
    """The seat's own options stay as it saw them. Another's are worked out for the new deal.

    Without `values` only things are dealt again, as in the saves of the first release.
    """
    function = "resample" if values else "resample_things"
    first = deal_again(runner, position, function, seat, seed)
    if position.question is None or position.question.seat == seat:
        return first
    for attempt in range(ATTEMPTS):
        dealt = (
            deal_again(runner, position, function, seat, game_seed(seed, attempt))
            if attempt
            else first
        )
        try:
            asked = runner.ask_again(dealt, [])
        except RuleFault:
            continue
        if _is_same_turn(runner, dealt, asked):
            return asked
    return first


def deal_again(runner: Runner, position: Position, function: str, seat: int, seed: int) -> Position:
    links, question = runner.program.links, position.question
    with runner.at(position) as machine:
        things = runner.program.rules.things[: links.movable]
        hidden = [t for t in things if not runner.knowers(t) >> seat & 1] if question else []
        machine.call(function, seat, *seed_words(seed))
        if question and hidden:
            renaming = machine.get(layout.WORK)
            becomes = {t: runner.names.thing(machine.get(renaming + t.index)) for t in hidden}
            question = question.renamed(becomes)
            if question.seat != seat:
                asked = question.seat, question.site, question.prompt, question.options
                question = pose(*asked, runner.knowers, runner.reader)
        return replace(
            position, image=runner.image(), question=question, script=Script(), frames=()
        )


def _is_same_turn(runner: Runner, before: Position, after: Position) -> bool:
    """Whether asking again changed only the options, and did not skip the question."""
    fixed = slice(layout.OVER - layout.STATE, runner.program.links.state_end - layout.STATE)
    return before.image[fixed] == after.image[fixed] and all(
        before.word(word) == after.word(word) for word in (layout.ASK_SEAT, layout.ASK_SITE)
    )


def identify(
    runner: Runner,
    position: Position,
    zone: int,
    depth: int,
    wanted: tuple[Thing, ...],
    log: list[Entry],
) -> Position:
    """Exchanges the thing `depth` from the top of a zone with the least known of `wanted`."""
    name = runner.names.zone_title(zone)
    with runner.at(position) as machine:
        things = runner.reader.contents(zone)[::-1]
        if not 0 <= depth < len(things):
            raise ScriptError(f"{name} has {len(things)} things: none is {depth} from its top.")
        there = things[depth]
        if there in wanted:
            return position
        movable = runner.program.links.movable
        alike = [
            thing
            for thing in wanted
            if thing.index <= movable and (thing.back == there.back or thing.kind is there.kind)
        ]
        if not alike:
            raise ScriptError(f'"{title_of(wanted[0])}" is not like what lies there in {name}.')
        everyone = (1 << position.word(layout.PLAYERS)) - 1
        other = min(alike, key=lambda t: ((runner.knowers(t) & everyone).bit_count(), t in things))
        machine.call("exchange", word_of(there), word_of(other))
        changed = replace(position, image=runner.image())
    return runner.ask_again(changed, log)
