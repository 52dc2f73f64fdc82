import struct

import pytest
from picture_files import png

import rulesdsl
from rulesdsl.host.packs.reading import analyse
from rulesdsl.language.packs import limits, pictures

GAME = """\
game "Art":
  players: 1
kind card:
  back_image: "art/back.png"
zone deck of card
on play:
  put cards in deck
  player 1 chooses card from deck
  everyone wins because "done"
"""
JPEG = b"\xff\xd8\xff\xe0\x00\x04ab\xff\xff\xc2\x00\x0b\x08" + struct.pack(">HH", 30, 5000)


@pytest.fixture
def pack(tmp_path):
    folder = tmp_path / "art-pack"
    (folder / "art").mkdir(parents=True)
    (folder / "pack.yaml").write_text("name: art")
    (folder / "art/back.png").write_bytes(png("blue"))
    (folder / "art/Wolf.png").write_bytes(png("red"))
    return folder


def image_of_wolf(game):
    wolf = next(thing for thing in game.program.rules.things if thing.title == "Wolf")
    return pictures.as_bytes(game.files[wolf.image.file])


@pytest.mark.parametrize(
    "rules",
    [
        'card Wolf: image: "art/Wolf.png"',
        'card Wolf: image: ".\\\\Art\\\\wolf.PNG"',
        'card Wolf\nextend kind card: image: "art/{title}.png"',
    ],
)
def test_a_picture_is_loaded_and_goes_into_a_save(pack, rules):
    (pack / "game.rules").write_text(GAME + rules)
    game = rulesdsl.load(pack)
    saved = game.new().save()
    (pack / "art/Wolf.png").unlink()
    assert image_of_wolf(game) == image_of_wolf(rulesdsl.restore(saved).game) == png("red")


def test_a_sheet_names_pictures_and_text(pack):
    (pack / "pack.yaml").write_text("name: art\nsheets:\n  cards.csv: card")
    (pack / "game.rules").write_text(GAME)
    (pack / "cards.csv").write_text("Name,Image,Back image,Text\nWolf,art/Wolf.png,,Howl.\n")
    game = rulesdsl.load(pack)
    assert image_of_wolf(game) == png("red")
    assert [text.paragraphs for text in game.program.rules.phrasing.texts.values()] == [[["Howl."]]]


@pytest.mark.parametrize(
    ("name", "content", "why"),
    [
        ("gone.png", None, "is not in this pack"),
        ("../secret.png", png("red"), "is not in this pack"),
        ("a.svg", b"<svg/>", "is not a PNG or JPEG file"),
        ("a.png", b"<svg/>", "is not a PNG or JPEG picture"),
        ("a.png", png("red")[:18], "is damaged"),
        ("a.jpg", JPEG, "is over 4,096 pixels wide or high"),
        ("a.png", png("red").ljust(limits.MAX_PICTURE_BYTES + 1), "has over 4,000,000 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unfit_picture_is_an_error_where_it_is_named(pack, name, content, why):
    if content:
        (pack / name).write_bytes(content)
    (pack / "game.rules").write_text(f'{GAME}card Wolf: image: "{name}"')
    (problem,) = analyse([pack]).diagnostics
    assert (problem.message, problem.span.line) == (f"`{name}` {why}.", 10)


def test_a_link_to_a_picture_outside_is_not_followed(pack):
    (pack.parent / "secret.png").write_bytes(png("red"))
    (pack / "link.png").symlink_to(pack.parent / "secret.png")
    (pack / "game.rules").write_text(GAME + 'card Wolf: image: "link.png"')
    (problem,) = analyse([pack]).diagnostics
    assert problem.message == "`link.png` is no ordinary file inside the pack."


def test_pictures_that_no_rule_names_are_left_out(pack):
    (pack / "game.rules").write_text(GAME + "card Wolf")
    assert [path for path in analyse([pack]).packs[0].files if "/" in path] == ["art/back.png"]


def test_a_field_called_image_or_text_stays_a_field(pack):
    fields = 'extend kind card:\n  image: text\n  text: number\ncard Wolf:\n  image: "x"\n  text: 3'
    (pack / "game.rules").write_text(GAME + fields)
    rules = analyse([pack]).checked()
    assert rules.things[0].image is None and not rules.phrasing.texts
