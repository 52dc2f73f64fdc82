"""What is written is read back by other programs: pypdf and Pillow."""

import json
import math
import re
from pathlib import Path

import pypdf
import pytest
from click.testing import CliRunner
from picture_files import png
from PIL import Image
from typst import Fonts

from rulesdsl.apps.cli import docs, export

MM = 72 / 25.4
GAME = """\
## Hold the keep.
game "Keep":
  players: 1 to 2
kind place:
  walled: flag
  var pieces: bag of piece
place Gate: walled: yes
place Tower
kind road:
  ends: link of place
road Lane: ends: Gate, Tower
kind piece
piece guard "Guard"
kind card:
  back: "a red card"
  artist: text = ""
kind boss
zone deck of card
var morale: track from 0 to 5 = 3
## Pays <i>well</i>.
verb post (amount: number) at (place): place.pieces[guard] += amount
event night falls
boss Ogre:
  ## How angry he is.
  var rage: track from 0 to 4 = 2
  var grudge: place = Gate
  on night falls:
    post 1 at grudge
    rage += 1
    morale -= rage
card Horn:
  copies: 2
  artist: "Ann"
  post 7 at Gate
card Drum:
  back: "a blue card"
  post 1 at Tower
on play:
  put cards in deck
  do card for each card
  night falls
  everyone loses because "dawn"
wording:
  post (amount) at (place): "post {amount Guards} at {place}"
  card.artist: none
teaching:
  goal: "Last until dawn."
  setup: "Shuffle the deck."
  phase "Night": "Draw a card."
  term morale "Morale": "Your will to go on."
"""
GERMAN = """\
## Haltet die Burg.
game "Die Burg":
  players: 2
kind karte:
  kosten: list of bag of ware
  selten: flag
kind ware
ware Holz, Erz
zone stapel of karte
extend kind player:
  var taler: number
var ruhm: number
verb nimm (anzahl: number) Taler: ruhm += anzahl
event die Nacht beginnt
karte Schänke:
  kosten: 2 Holz or 1 Erz
  selten: yes
  nimm 4 Taler
  on die Nacht beginnt: nimm 1 Taler
karte Mühle:
  text: "Verdopple deinen Ruhm, höchstens {number 1}."
  ruhm = lowest(9, ruhm + ruhm)
karte Brücke:
  nimm 2 Taler if ruhm > 3
on play:
  do karte for each karte
  die Nacht beginnt
  everyone wins because "Ende"
wording:
  language: "de"
teaching:
  goal: "Sammelt Ruhm."
  setup: "Mischt die Karten."
"""


def write(folder, rules, manifest=""):
    folder.mkdir(exist_ok=True)
    (folder / "pack.yaml").write_text(f"name: {folder.name}\n{manifest}")
    (folder / "game.rules").write_text(rules, "utf-8")
    return folder


def run(command, pack, *words):
    out = pack.parent / "out"
    return CliRunner().invoke(command.command, [str(pack), "--out", str(out), *words]), out


def exported(pack, *words):
    result, out = run(export, pack, *words)
    assert result.exit_code == 0, (result.output, result.exception)
    return result.output, {file.name: pypdf.PdfReader(file).pages for file in out.glob("*.pdf")}


def pieces(page):
    """Each piece of text, where it starts in millimetres, and its size in points."""
    found = []

    def note(text, outer, inner, font, size):
        x, y = (inner[4] * outer[n] + inner[5] * outer[n + 2] + outer[n + 4] for n in (0, 1))
        points = size * math.hypot(*outer[:2]) * math.hypot(*inner[:2])
        found.extend([(text.strip(), x / MM, y / MM, points)] * bool(text.strip()))

    page.extract_text(visitor_text=note)
    return found


def text_of(pages):
    text = " ".join(page.extract_text() for page in pages)
    return " ".join(re.sub("[\u200b\u2060]", "", text).split())


@pytest.fixture(scope="module")
def keep(tmp_path_factory):
    return exported(write(tmp_path_factory.mktemp("a") / "keep", GAME))


def test_all_that_is_needed_to_play_is_printed(keep):
    output, files = keep
    game, cards = text_of(files["keep.pdf"]), text_of(files["keep-cards.pdf"])
    for words in ("Last until dawn.", "Shuffle the deck.", "1. Night", "Morale: Your will"):
        assert words in game
    assert "Add 1 to Rage." in game and "1 Gate Walled" in game and "2 Tower" in game
    assert text_of([files["keep.pdf"][-1]]).count("Guard") == 20
    assert cards.count("Post 7 Guards at Gate.") == 2 and "Post 1 Guard at Tower." in cards
    assert "Mats (boss): Ogre" in game and "Rage How angry he is." in game
    assert re.search(r"Tokens \(\d+\): 20 × Guard, 1 × Grudge, \d+ × Track marker", game)
    assert "Ann" not in cards and "warning" not in output


def test_no_text_is_small_or_off_its_page(keep):
    for page in (page for pages in keep[1].values() for page in pages):
        width, height = (float(side) / MM for side in page.mediabox[2:])
        for text, x, y, points in pieces(page):
            assert points > 6.99 and 4 < x < width - 4 and 4 < y < height - 4, text


@pytest.mark.parametrize(
    ("words", "paper", "step"),
    [((), (210, 297), 63), (("--paper", "letter", "--bleed", "--low-ink"), (216, 279), 69)],
)
def test_each_back_lies_behind_its_front(tmp_path, words, paper, step):
    fronts, backs = exported(write(tmp_path / "keep", GAME), *words)[1]["keep-cards.pdf"]
    assert tuple(round(float(side) / MM) for side in fronts.mediabox[2:]) == paper

    def columns(page, titles):
        found = ((text, (x - paper[0] / 2) / step) for text, x, *_ in pieces(page))
        return {round(at): text for text, at in found if text in titles}

    assert columns(fronts, ("Horn", "Drum")) == {-1: "Horn", 0: "Horn", 1: "Drum"}
    assert columns(backs, ("Red card", "Blue card")) == {
        1: "Red card",
        0: "Red card",
        -1: "Blue card",
    }


def test_an_add_on_prints_only_what_it_adds_or_changes(tmp_path):
    write(tmp_path / "keep", GAME)
    rules = "card Gong: post 3 at Gate\nextend boss Ogre:\n  on night falls: post 2 at Gate"
    files = exported(write(tmp_path / "more", rules, "requires: keep"))[1]
    game, cards = text_of(files["more.pdf"]), text_of(files["more-cards.pdf"])
    assert "Gong" in cards and "Horn" not in cards
    assert "Post 2 Guards" in game and "Tower" not in game and "Shuffle" not in game


def test_an_add_ons_first_page_says_what_it_is_and_how_it_joins_the_game(tmp_path):
    write(tmp_path / "keep", f"{GAME}setting foe: boss = Ogre")
    rules = 'boss Troll "Hill Troll":\n  on night falls: post 2 at Gate\ncard Gong: post 3 at Gate'
    rules += "\noverride card Drum: post 4 at Gate"
    first = text_of(exported(write(tmp_path / "more", rules, "requires: keep"))[1]["more.pdf"][:1])
    assert first.startswith("Keep: Hill Troll") and "Post 2 Guards" in first
    assert "When you pick a boss, you may now pick Hill Troll." in first
    assert "of their kind: 1 card." in first and "in place of the game's own: Drum." in first


def test_a_packs_text_stays_text(tmp_path):
    nasty = '#read(\\"/etc/passwd\\") *a* $b$ <c> @d // ]'
    rules = f'{GAME}card "{nasty}":\n  text: "{nasty}"\nteaching: term "{nasty}": "{nasty}"'
    files = exported(write(tmp_path / "keep", rules))[1]
    for pages in files.values():
        assert text_of(pages).replace(" ", "").count('#read("/etc/passwd")*a*$b$<c>@d//]') == 2


def test_a_german_game_prints_no_english(tmp_path):
    output, files = exported(write(tmp_path / "burg", GERMAN))
    text = text_of([*files["burg.pdf"], *files["burg-cards.pdf"]])
    assert "Nimm 4 Taler. Die Nacht beginnt: Nimm 1 Taler." in text and "höchstens 9." in text
    assert "2 Holz oder 1 Erz" in text and "Aufbau" in text
    own = set(re.findall(r"[^\W\d]+", GERMAN.casefold())) - {"if", "or", "yes", "on", "player"}
    labels = {"personen", "ziel", "spielmaterial", "aufbau", "marker", "oder", "zähler"}
    words = re.findall(r"[^\W\d]{2,}", text.casefold().replace("karte", " karte "))
    assert set(words) - own == labels
    assert output.count("[needs-text]") == 1 and "`Brücke`" in output


def test_a_sign_that_no_font_has_is_a_warning(tmp_path):
    rules = f'{GAME}card "Łódź Ωμέγα Жук":\n  text: "\U00013000"'
    output, files = exported(write(tmp_path / "keep", rules))
    assert "Łódź Ωμέγα Жук" in text_of(files["keep-cards.pdf"])
    if not any("Egyptian" in family or "Historic" in family for family in Fonts().families()):
        assert output.count("[missing-glyph]") == 1 and "U+13000" in output


def test_text_that_no_card_holds_is_printed_whole_elsewhere(tmp_path):
    rules = f"{GAME}card Saga:\n  text:\n" + '    "Sing on and on."\n' * 40 + '    "The end."'
    output, files = exported(write(tmp_path / "keep", rules))
    assert "[too-long]" in output and "→ Saga" in text_of(files["keep-cards.pdf"])
    assert text_of(files["keep.pdf"]).count("Sing on and on.") == 40


def test_pictures_are_printed_and_a_damaged_one_is_named(tmp_path):
    pack = write(tmp_path / "keep", f'{GAME}card Art:\n  image: "a.png"\n  back_image: "b.png"')
    (pack / "a.png").write_bytes(png("red"))
    (pack / "b.png").write_bytes(png("blue"))
    pages = exported(pack)[1]["keep-cards.pdf"]
    colors = [
        [each.image.convert("RGB").getpixel((0, 0)) for each in page.images] for page in pages
    ]
    assert colors == [[(255, 0, 0)], [(0, 0, 255)]]
    (pack / "b.png").write_bytes(png("blue")[:40])
    (problem,) = run(export, pack)[0].exception.diagnostics
    assert (problem.code, problem.span.line) == ("bad-picture", GAME.count("\n") + 3)


def test_a_saved_object_names_each_card_and_stays_within_the_limits(tmp_path):
    many = "".join(f'card "[b]No. {n}"\n' for n in range(70))
    result, out = run(export, write(tmp_path / "keep", GAME + many), "--to", "tts")
    assert result.exit_code == 0, result.output
    saved = (out / "keep.json").read_text()
    for address in set(re.findall(r'"file://([^"]+)"', saved)):
        assert Path(address).is_file()
        assert address.endswith(".pdf") or max(Image.open(address).size) <= 4096
    objects = json.loads(saved)["ObjectStates"]
    (deck,) = (each for each in objects if each["Name"] == "DeckCustom")
    cards = deck["ContainedObjects"]
    assert deck["DeckIDs"] == [card["CardID"] for card in cards] and len(set(deck["DeckIDs"])) == 71
    assert [card["Nickname"] for card in cards[:3]] == ["Horn", "Horn", "(b)No. 0"]
    for number in deck["DeckIDs"]:
        sheet = deck["CustomDeck"][str(number // 100)]
        assert 2 <= sheet["NumWidth"] <= 10 and 2 <= sheet["NumHeight"] <= 7
        assert number % 100 < sheet["NumWidth"] * sheet["NumHeight"] - 1
    names = {each["Name"] for each in objects}
    assert names == {"DeckCustom", "Card", "Custom_Tile", "Custom_PDF", "Infinite_Bag"}


@pytest.mark.parametrize(("command", "name"), [(export, "keep.pdf"), (docs, "cards.html")])
def test_only_our_own_files_are_written_over(tmp_path, command, name):
    pack = write(tmp_path / "keep", GAME)
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / name).write_text("mine")
    result, out = run(command, pack)
    assert result.exit_code == 1 and (out / name).read_text() == "mine"
    (out / name).unlink()
    assert run(command, pack)[0].exit_code == run(command, pack)[0].exit_code == 0


def test_the_pages_have_the_words_and_the_cards_as_text(tmp_path):
    card = 'card "<img src=x onerror=alert(1)>":\n  copies: 2\n  post 9 at Gate\n'
    result, out = run(docs, write(tmp_path / "keep", GAME + card))
    reference, cards = ((out / f"{n}.html").read_text("utf-8") for n in ("reference", "cards"))
    assert "Pays &lt;i&gt;well&lt;/i&gt;." in reference and str(tmp_path) not in reference
    assert cards.count("&lt;img src=x") == len(re.findall(r"Post 9\s.*Guards at Gate", cards)) == 2
    assert "morale<i>: track from 0 to 5" in reference and '<span class="start">2</span>' in cards
    assert "<img" not in reference + cards
