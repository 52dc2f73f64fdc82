"""Scenarios cite each rule and worked example of a game's checklist, and no other id."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared" / "games"
CHECKLISTS = {
    "duel": ("DUEL", "duel/rules.md"),
    "olympus": ("OLY", "olympus.md"),
    "champions": ("CHG", "champions.md"),
    "superheroes": ("SUP", "superheroes.md"),
}


@pytest.mark.skipif(not SHARED.is_dir(), reason="../shared/games is absent")
@pytest.mark.parametrize("pack", CHECKLISTS)
def test_every_rule_and_example_has_a_scenario(pack):
    prefix, checklist = CHECKLISTS[pack]
    rule_id = re.compile(rf"{prefix}-[XNA]?\d+")
    files = (ROOT / "content" / pack).rglob("*.rules")
    lines = [line for file in files for line in file.read_text("utf-8").splitlines()]
    covered = {found for line in lines if "covers:" in line for found in rule_id.findall(line)}
    assert covered == set(rule_id.findall((SHARED / checklist).read_text("utf-8")))
