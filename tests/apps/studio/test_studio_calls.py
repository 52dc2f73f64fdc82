"""What the studio's page asks of Python, without a browser."""

import base64
import contextlib
import io
import zipfile

import pytest
from studio_kit import MANIFEST, PIXEL, RULES, WOODS, write_woods

import rulesdsl
from rulesdsl.apps.studio import balancing, calls, starting
from rulesdsl.apps.studio.bench import Bench
from rulesdsl.apps.studio.contents import as_base64
from rulesdsl.apps.studio.shelf import Shelf
from rulesdsl.host.crew import Crew
from rulesdsl.host.packs.reading import analyse


@pytest.fixture
def woods(tmp_path):
    return write_woods(tmp_path / "packs" / "woods")


def asker(folder):
    bench = Bench(Shelf(folder), lambda: None)

    def ask(call, status=200, **body):
        found, told = calls.answer(bench, call, {"pack": "woods"} | body)
        assert found == status, told
        return told

    return ask


@pytest.fixture
def ask(woods):
    return asker(woods.parent)


def change(path, content, expected):
    return [{"path": path, "content": content, "expected": expected}]


def line_of(text):
    return RULES[: RULES.index(text)].count("\n") + 1


def test_a_file_is_written_only_over_what_the_page_has_seen(ask, woods):
    (woods / "game.rules").write_text("# theirs\n")
    for mine in ("# mine\n", None):
        clashes = ask("write", changes=change("game.rules", mine, RULES))["clashes"]
        assert clashes == [{"path": "game.rules", "content": "# theirs\n"}]
    assert ask("write", changes=change("pack.yaml", "name: new", None))["clashes"]
    assert ask("read")["files"] == {"pack.yaml": MANIFEST, "game.rules": "# theirs\n"}
    assert not ask("write", changes=change("game.rules", "# mine\n", "# theirs\n"))["clashes"]
    assert (woods / "game.rules").read_text() == "# mine\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_windows_text_is_edited_and_keeps_its_line_ends(ask, woods, encoding):
    (woods / "a.rules").write_bytes("# é\r\n# b\r\n".encode(encoding))
    assert ask("read")["files"]["a.rules"] == "# é\n# b\n"
    ask("write", changes=change("a.rules", "# é\n# c\n", "# é\n# b\n"))
    assert (woods / "a.rules").read_bytes() == "# é\r\n# c\r\n".encode()


def test_text_in_a_doubtful_encoding_is_not_offered_for_editing(ask, woods):
    data = "# Un café très serré, à l'heure du goûter\n".encode("cp1252")
    (woods / "a.rules").write_bytes(data)
    assert ask("read")["files"]["a.rules"] == as_base64(data)


@pytest.mark.parametrize(
    "path", ["../out.rules", "/out.rules", ".git/config", "a//b", "..\\out", "c:out", "link/x"]
)
def test_nothing_is_written_outside_the_pack_or_hidden(ask, woods, tmp_path, path):
    (woods / "link").symlink_to(tmp_path)
    before = sorted(tmp_path.rglob("*"))
    status = 403 if path == "link/x" else 400
    ask("write", status, changes=change(path, "x", None))
    ask("write", 400, pack="..", changes=change("x", "x", None))
    assert sorted(tmp_path.rglob("*")) == before


def test_a_link_to_a_file_elsewhere_is_neither_read_nor_zipped(ask, woods, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    (woods / "notes.txt").symlink_to(tmp_path / "private.txt")
    assert ask("read")["files"] == WOODS
    assert ask("from_zip", zip=ask("to_zip", unsaved={})["zip"])["files"] == WOODS
    ask("source", 404, file=f"other:{tmp_path}/private.txt")


def test_the_folder_may_itself_be_the_pack(woods):
    write_woods(woods / "inner")
    ask = asker(woods)
    assert ask("packs")["packs"] == ["woods", "inner"]
    assert ask("read")["files"] == WOODS


def test_a_zip_has_the_unsaved_work_and_is_a_pack_for_the_commands(ask, woods, tmp_path):
    (woods / "old.txt").write_text("old")
    packed = ask("to_zip", unsaved={"old.txt": None, "art/é.png": as_base64(PIXEL)})["zip"]
    zipfile.ZipFile(io.BytesIO(base64.b64decode(packed["base64"]))).extractall(tmp_path)
    assert rulesdsl.load(tmp_path / "woods").title == "Woods"
    files = WOODS | {"art/é.png": as_base64(PIXEL)}
    assert ask("from_zip", zip=packed) == {"name": "woods", "files": files}


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return as_base64(stream.getvalue())


@pytest.mark.parametrize("prefix", ["", "./", "woods/", "Downloads/woods (1)/", "woods\\"])
def test_a_zip_as_people_make_one(ask, prefix):
    litter = {f"__MACOSX/{prefix}._pack.yaml": "x", f"{prefix}.DS_Store": "x", f"{prefix}e/": ""}
    litter[f"{prefix}Thumbs.db"] = "x"
    files = {prefix + path: text.replace("\n", "\r\n") for path, text in WOODS.items()}
    assert ask("from_zip", zip=zipped(files | litter))["files"] == WOODS


@pytest.mark.parametrize("stored", ["e\u0301".encode(), "é".encode(), "é".encode("cp437")])
def test_a_zip_keeps_the_accents_of_its_names(ask, stored):
    """As macOS, Linux and Windows store them, with no word of the encoding."""
    data = base64.b64decode(zipped(WOODS | {"Q" * len(stored) + ".txt": "x"})["base64"])
    data = data.replace(b"Q" * len(stored) + b".txt", stored + b".txt")
    assert ask("from_zip", zip=as_base64(data))["files"] == WOODS | {"é.txt": "x"}


@pytest.mark.parametrize(
    ("right", "wrong", "title"),
    [
        ('game "Woods":', 'game "Woods"', "Add the colon"),
        ('game "Woods":', 'game "Woods:', "Add the closing quote"),
        ("cards in deck", "cards in deck.", "Leave out the full stop"),
        ("  bite: 2", "  biet: 2", "Change `biet` to `bite`"),
    ],
)
def test_a_fix_says_what_it_does(ask, right, wrong, title):
    (problem,) = ask("errors", file="game.rules", text=RULES.replace(right, wrong))["problems"]
    assert problem["fix"]["title"] == title


def test_our_own_fault_shows_the_author_no_traceback(ask, monkeypatch, capsys):
    monkeypatch.setitem(calls.CALLS, "check", lambda *_: 1 / 0)
    assert ask("check", 500) == {"error": calls.OUR_FAULT}
    assert "ZeroDivisionError" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("files", "status", "words"),
    [
        ({"a.rules": ""}, 400, "no pack.yaml"),
        ({"a/pack.yaml": "", "b/pack.yaml": ""}, 400, "several packs"),
        (WOODS | {"../up.rules": ""}, 400, "cannot be the name"),
        (WOODS | {"game.rules/inner": ""}, 400, "same name"),
        (WOODS | {"big.txt": bytes(20_000_001)}, 413, "too large"),
        (None, 400, "not a zip"),
    ],
)
def test_a_bad_zip_is_refused_with_its_cause(ask, files, status, words):
    data = zipped(files) if files else as_base64(b"PK\3\4 cut short")
    assert words in ask("from_zip", status, zip=data)["error"]


def test_a_mistake_is_placed_as_a_browser_counts_and_has_its_fix(ask, woods):
    line = '  say "🐻" if Baer.bite > 1'
    text = RULES.replace("on play:", f"on play:\n{line}")
    (woods / "game.rules").write_text(text, "utf-8")
    (problem,) = ask("check")["problems"]
    assert ask("errors", file="game.rules", text=text)["problems"] == [problem]
    assert problem["range"]["start"] == {
        "line": line_of("on play"),
        "character": line.index("Baer") + 1,
    }
    assert (problem["file"], problem["fix"]["text"]) == ("game.rules", "Bear")


def test_a_dropped_sheet_is_listed_and_the_manifest_keeps_its_comment(ask, woods):
    sheet = "name;price\nNap;3\n"
    body = {"file": "my cards.csv", "manifest": MANIFEST}
    told = ask("take_in", content=as_base64(sheet.encode("utf-8-sig")), **body)
    assert told["content"] == sheet
    (meaning,) = [each for each in told["meanings"] if each["label"] == "a card of Bear"]
    manifest = ask("list_sheet", entry=meaning["entry"], **body)["manifest"]
    assert manifest.startswith(MANIFEST)
    (woods / "pack.yaml").write_text(manifest)
    (woods / "my cards.csv").write_text(sheet)
    nap = next(d for d in analyse([woods]).checked().definitions if d.name == "Nap")
    assert nap.parent.name == "Bear"
    assert "meanings" not in ask("take_in", content="", file="my cards.csv", manifest=manifest)


@pytest.mark.parametrize(
    ("at", "thing"),
    [
        ("## It is", "Bear"),
        ("bite: 2", "Bear"),
        ("# A cheap", "Forage"),
        ("price: 0", "Forage"),
        ("var food", None),
    ],
)
def test_a_dropped_picture_goes_to_the_thing_at_the_cursor(ask, woods, at, thing):
    for picture in ("one.png", "two.png") if thing else ():
        (woods / picture).write_bytes(PIXEL)
        text = ask("add_picture", file="game.rules", line=line_of(at), picture=picture)["text"]
        (woods / "game.rules").write_text(text)
        assert ask("check")["problems"] == []
        things = [t for d in analyse([woods]).checked().definitions for t in d.things if t.image]
        assert [(t.title, t.image.file.rpartition("/")[2]) for t in things] == [(thing, picture)]
    if not thing:
        assert ask("add_picture", file="game.rules", line=line_of(at), picture="a.png") is None


def test_a_game_goes_on_in_a_new_python_from_what_the_page_stored(ask, woods):
    ask("follow")
    opening = {"pack": "woods", "seats": ["here", "random"], "settings": {}}
    started = ask("table", name="start", body=opening)
    seat = {"pass": started["body"]["pass"]}
    version = ask("table", name="look", body=seat)["body"]["version"]
    moved = ask("table", name="move", body=seat | {"version": version, "move": "Hunt"})
    fresh = asker(woods.parent)
    assert fresh("table", name="look", body=seat)["status"] == 404
    stored = started["written"] | moved["written"]
    stamp = fresh("table", name="look", body=seat, stored=stored)["body"]["stamp"]
    assert fresh("table", name="look", body=seat | {"stamp": stamp})["body"], "the bot moves"
    history = rulesdsl.restore(fresh("table", name="save", body=seat)["body"]["save"]).history
    assert (history[0], len(history)) == ("Hunt", 2)


def test_a_number_that_stands_out_is_shown_though_it_changes_nothing(woods):
    cards = "".join(f"card Paw{n}:\n  lose {2 + n % 2} food\n" for n in range(6))
    (woods / "game.rules").write_text(f"""\
game "Woods":
  players: 1
kind card
var food: track from 0 to 40 = 25
verb lose (amount: number) food: food -= amount
{cards}card Yawn:
  lose 9 food if food > 99
on play:
  do card for each card in cards
  everyone wins because "fed" if (roll 20) <= food
  everyone loses because "hungry"
""")
    (woods / "pack.yaml").write_text(f"{MANIFEST}balance:\n  - wins: 30 to 70%\n")
    desk = Bench(Shelf(woods), lambda: None).desk({"pack": "woods"})
    work = balancing.study(desk, {"games": 400})
    with contextlib.closing(Crew("wasm", 1)) as crew:
        crew.follow(work.steps)
    found = work.result()
    first = found["goals"][0]["advice"][0]
    assert (found["verdict"], first["subject"], first["change"]) == ("in band", "Yawn", 0)


def test_each_starter_is_in_play_at_the_table(tmp_path):
    starters = [template for template in starting.templates() if template["isStarter"]]
    assert [starter["kind"] for starter in starters] == ["villain", "hero"]
    ask, chosen = asker(tmp_path), []
    for starter in starters:
        made = ask("start", title=f"Odd {starter['kind']}", **starter)
        for path, text in made["files"].items():
            ask("write", pack=made["name"], changes=change(path, text, None))
        assert ask("check", pack=made["name"])["problems"] == []
        chosen.append(ask("follow", pack=made["name"])["settings"])
    assert chosen == [{"villain": "OddVillain"}, {"heroes": ["OddHero"]}]
