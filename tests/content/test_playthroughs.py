import pytest
from playthroughs import FOLDER, record

from rulesdsl.host.packs.find import bundled_packs


@pytest.mark.parametrize("pack", bundled_packs())
def test_a_game_goes_as_it_was_recorded(pack):
    recorded = (FOLDER / f"{pack}.txt").read_text("utf-8")
    assert record(pack) == recorded, "If the change is meant, run tools/playthroughs.py."
