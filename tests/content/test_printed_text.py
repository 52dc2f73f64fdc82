"""The text of every bundled card and mat. Read a changed line beside its rule before you accept it.

pytest tests/content/test_printed_text.py --snapshot-update
"""

import re

import pytest

import rulesdsl
from rulesdsl.host.packs.find import bundled_packs
from rulesdsl.language.model import tree
from rulesdsl.language.model.walk import walk
from rulesdsl.language.wording.wording import Wording


@pytest.fixture(scope="module", params=bundled_packs())
def printed(request):
    wording = Wording(rulesdsl.load(request.param).program.rules)
    own = [made for made in wording.rules.definitions if made.pack == request.param]
    return wording, [thing for made in own for thing in made.things if wording.is_printed(thing)]


def test_text(printed, snapshot):
    wording, things = printed
    lines = []
    for face in dict.fromkeys(map(wording.face, things)):
        facts = "; ".join(f"{label} {value}" for label, value in face.facts)
        # A table is copied from the rules cell for cell.
        text = [*(f"{label}: a table" for label, _ in face.grids), face.note, *face.rules]
        lines += [f"{face.title} ({face.kind}) {facts}".strip(), *(f"  {t}" for t in text if t)]
    assert "\n".join(lines) == snapshot


def test_no_rule_needs_a_sentence(printed):
    wording, things = printed
    assert wording.warnings([thing.definition for thing in things]) == []


def test_each_number_of_an_effect_is_on_its_card(printed):
    wording, things = printed
    for thing in (thing for thing in things if thing.definition.effect):
        calls = [node for node in walk(thing.definition.effect.body) if isinstance(node, tree.Call)]
        given = (a.value for call in calls for a in call.arguments if isinstance(a, tree.Constant))
        numbers = {str(value) for value in given if type(value) is int and value > 1}
        assert numbers <= set(re.findall(r"\d+", " ".join(wording.face(thing).rules))), thing
