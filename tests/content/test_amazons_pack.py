"""What the Amazons pack promises beyond its own scenarios."""

import json
import random
import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import rulesdsl
from rulesdsl.apps.cli.main import main
from rulesdsl.bots import make_bot
from rulesdsl.host.packs.reading import analyse
from rulesdsl.language.check.load import analyse_sources
from rulesdsl.language.wording.wording import Wording
from rulesdsl.runtime.errors import SettingsError

ROOT = Path(__file__).parents[2]
PACK = ROOT / "content" / "amazons"
CHECKLIST = ROOT.parent / "shared" / "games" / "amazons.md"
VILLAINS = ["ares", "cheetah", "circe"]


def scenario_report(folder, *options):
    result = CliRunner().invoke(main, ["test", str(folder), "--games", "0", *options])
    assert result.exit_code == 0, result.output
    return result.output


def add_on(folder, texts):
    manifest = 'name: trial\nversion: 1.0.0\nlanguage: 2\nrequires:\n  amazons: "1"\n'
    (folder / "pack.yaml").write_text(manifest, encoding="utf-8")
    for number, text in enumerate(texts):
        (folder / f"part{number}.rules").write_text(text, encoding="utf-8")
    return folder


@pytest.mark.skipif(not CHECKLIST.exists(), reason="../shared is absent")
def test_every_id_of_the_checklist_is_cited():
    rule_id = re.compile(r"AMZ-[XNA]?\d+")
    rules = "".join(path.read_text(encoding="utf-8") for path in PACK.rglob("*.rules"))
    cited = set(rule_id.findall(" ".join(re.findall(r"covers:.*", rules))))
    assert cited == set(rule_id.findall(CHECKLIST.read_text(encoding="utf-8")))


def test_only_its_own_file_names_a_villain():
    for path in PACK.rglob("*.rules"):
        named = re.findall(rf"\b({'|'.join(VILLAINS)})\b", path.read_text(encoding="utf-8").lower())
        assert set(named) == {path.stem} & set(VILLAINS), path


@pytest.mark.parametrize("kept", VILLAINS[1:])
@pytest.mark.long_for("circe")
def test_the_scenarios_hold_with_another_default_villain(tmp_path, kept):
    others = shutil.ignore_patterns(*(f"{name}.rules" for name in VILLAINS if name != kept))
    assert "scenarios passed" in scenario_report(
        shutil.copytree(PACK, tmp_path / "amazons", ignore=others)
    )


def test_the_examples_of_the_manual_work(tmp_path):
    manual = (PACK / "WRITING.md").read_text(encoding="utf-8")
    texts = re.findall(r"```rules amazons\n(.*?)```", manual, re.DOTALL)
    assert "5 of 5 scenarios passed" in scenario_report(add_on(tmp_path, texts), "--strict")


@pytest.mark.parametrize(("name", "scenarios"), [("fan", 36), ("starters", 8)])
def test_add_ons_written_for_the_first_release_check_and_play(name, scenarios):
    """The fan pack, the templates' output and the manual's examples, exactly as released."""
    folder = Path(__file__).parent / "released" / name
    result = CliRunner().invoke(main, ["test", str(folder), "--games", "1"])
    assert result.exit_code == 0, result.output
    assert f"{scenarios} of {scenarios} scenarios passed" in result.output
    assert "random games passed" in result.output
    # Lines that version 2 of the language would read otherwise are pointed out, and play as before.
    warned = re.findall(r"([\w-]+)\.rules:\d+:\d+: warning: .* \[(.*)\]", result.output)
    assert all(code == "language-1" and not file.startswith("old-") for file, code in warned)


def test_every_word_of_the_first_release_is_still_there():
    def words(rules):
        fields = (f"{kind.name}.{field}" for kind in rules.kinds.values() for field in kind.fields)
        return {*fields, *(s.name for s in (*rules.routines, *rules.variables, *rules.definitions))}

    save = json.loads((ROOT / "tests/version1/saves/amazons.save").read_text("utf-8"))
    released = analyse_sources([(pack["root"], pack["files"]) for pack in save["packs"]])
    assert words(released.rules) - words(analyse(["amazons"]).rules) == set()


def test_another_map_with_its_own_decks_from_sheets_checks_and_plays():
    folder = Path(__file__).parent / "isles"
    assert analyse([folder]).diagnostics == []
    game, chance = rulesdsl.load(folder), random.Random(1)
    assert len(game.program.rules.kinds["location"].definitions) == 20
    for villain, card in [("Ares", "Onslaught"), ("Cheetah", "Trackers"), ("Circe", "Swill")]:
        state = game.new(3, 2, {"villain": villain}, checked=True)
        while not state.over:
            state.apply(chance.choice(state.legal_moves()))
        log = " ".join(entry.text for entry in state.log(0))
        assert f"plays {card}" in log and "Citadel" in log
        assert not re.search("Palace(?!-)|Market|Harbor|Woods", log)


def test_cards_say_what_another_map_lacks(tmp_path):
    problems = analyse([add_on(tmp_path, ["remove location Beach\n"])]).diagnostics
    assert {problem.code for problem in problems} == {"removed"}
    files = {Path(problem.span.file).stem for problem in problems}
    assert files == {"ares", "cheetah", "circe", "board", "relics"}


def test_a_cards_own_text_gives_way_when_an_add_on_changes_what_it_words(tmp_path):
    changes = (
        "override hero_card Bold:\n  doubled: slot == 3\noverride hero_card Loyal:\n  copies: 1\n"
    )
    rules = analyse([add_on(tmp_path, [changes])]).rules
    faces = {
        made.name: Wording(rules).face(made.things[0])
        for made in rules.kinds["hero_card"].definitions
    }
    (bold,) = faces["Bold"].rules
    assert "3" in bold and "1" not in bold
    assert faces["Loyal"].rules == ("Doubled if another hero is with you.",)


def test_a_far_heros_view_log_and_bot_do_not_depend_on_where_the_shade_hides():
    game = rulesdsl.load("amazons-fan")

    def round_one(card):
        script = {"villain_deck": [[card, "Cold Breath #7"]]}
        state = game.new(2, 4, {"villain": "Shade", "heroes": "Diana,Mala"}, script=script)
        while state.view(0)["variables"]["round"] == 1:
            yield state.view(0), state.log(0), make_bot("search:20", 1).choose(state).id
            state.apply(state.legal_moves()[-1])

    cards = "Cold Breath #2", "Cold Breath #5", "Lengthening Shadows #2"
    at_beach, at_caves, at_market = (list(round_one(card)) for card in cards)
    assert len(at_beach) > 10 and at_beach == at_caves
    assert at_beach != at_market


@pytest.mark.parametrize(
    ("heroes", "cause"), [("Mala,Mala", "too often"), ("Mala,Diana,Artemis", "more heroes")]
)
def test_a_bad_list_of_heroes_is_refused(heroes, cause):
    with pytest.raises(SettingsError, match=cause):
        rulesdsl.load("amazons").new(players=2, seed=1, settings={"heroes": heroes})
