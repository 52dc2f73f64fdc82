import os
import unicodedata

import pytest
from small_packs import make_pack
from syntax_trees import meaning, shape

from rulesdsl.host.packs.find import NoPackHere, UnknownPack, bundled_packs, discover
from rulesdsl.host.packs.reading import gather
from rulesdsl.language.packs import limits, versions
from rulesdsl.language.packs.gather import gather_texts
from rulesdsl.language.packs.loader import parse_packs

RULES = 'card Circé "Circé’s café":\n  cost: 2\n'


def load_packs(names_or_paths, overlay=None):
    return parse_packs(gather(names_or_paths, overlay))


def packs_from_sources(sources):
    return parse_packs(gather_texts(sources))


def codes(*folders):
    return [problem.code for problem in load_packs(folders)[1]]


def test_order_is_required_first_then_by_name(tmp_path):
    make_pack(tmp_path / "elsewhere", files={"pack.yaml": "name: zoo\nversion: 1.10"})
    a = make_pack(tmp_path / "a", "requires: [m]")
    m = make_pack(tmp_path / "m", "requires:\n  zoo: 1.9")
    b = make_pack(tmp_path / "b", "requires: zoo")
    for given in ([a, b], [b, m, a, a / "pack.yaml"]):
        packs, problems = load_packs(given)
        assert problems == []
        assert [(pack.name, pack.requires) for pack in packs] == [
            ("zoo", ()),
            ("b", ("zoo",)),
            ("m", ("zoo",)),
            ("a", ("zoo", "m")),
        ]


def test_files_load_by_path_and_strays_are_left(tmp_path):
    loaded = {"b.rules": "b", "a/z.RULES": "a", "c d.rules": "c"}
    kept = {"looks.yaml": "[", "templates/x.rules": "$"}
    strays = [".DS_Store", "._b.rules", "b.rules~", "b.rules.bak", ".git/x.rules", "#b.rules#"]
    folder = make_pack(tmp_path / "p", files=loaded | kept | dict.fromkeys(strays, b"\0\xff"))
    make_pack(folder / "inner", files={"x.rules": "x"})
    (pack,), problems = load_packs([folder])
    assert ([line.source for line in pack.lines], problems) == (["a", "b", "c"], [])
    assert set(pack.files) == {"pack.yaml", *loaded, *kept}


def test_sources_give_the_same_packs_without_the_disk(tmp_path):
    make_pack(tmp_path / "base", files={"a.rules": RULES})
    extra = make_pack(tmp_path / "x", "requires: base\nsheets: {s.csv: card}", {"s.csv": "name\nA"})
    packs, _ = load_packs([extra])
    assert packs_from_sources([(pack.root, pack.files) for pack in packs[::-1]]) == (packs, [])
    (problem,) = packs_from_sources([(packs[1].root, packs[1].files)])[1]
    assert problem.code == "missing-pack"


def test_unsaved_text_replaces_and_adds_files(tmp_path):
    folder = make_pack(tmp_path / "p", files={"a.rules": "old"})
    overlay = {folder / "a.rules": "new", folder / "b.rules": "more", tmp_path / "c.rules": "no"}
    (pack,), _ = load_packs([folder / "b.rules"], overlay)
    assert [line.source for line in pack.lines] == ["new", "more"]


def test_bundled_packs_go_by_their_folders_names():
    name = min(bundled_packs())
    assert load_packs([name.upper()])[0][-1].name == name
    with pytest.raises(UnknownPack, match=f"Did you mean `{name}`"):
        load_packs([name + "z"])


def test_discovery(tmp_path):
    a, b = make_pack(tmp_path / "x/a", files={"sub/r.rules": ""}), make_pack(tmp_path / "x/y/b")
    assert discover(tmp_path) == [a, b]
    assert discover(a / "sub/r.rules") == discover(a / "sub") == [a]
    (tmp_path / "empty").mkdir()
    (tmp_path / "empty/pack.yml").touch()
    with pytest.raises(NoPackHere, match=r"Rename `pack\.yml`"):
        discover(tmp_path / "empty")


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "NFD"]
)
def test_encodings(tmp_path, encoding):
    text = RULES.replace("\n", "\r\n")
    data = unicodedata.normalize("NFD", text) if encoding == "NFD" else text.encode(encoding)
    (pack,), problems = load_packs([make_pack(tmp_path / "p", files={"a.rules": data})])
    assert (shape(pack.lines), problems) == (meaning(RULES), [])


@pytest.mark.parametrize(
    "data",
    [
        b"{\\rtf1 card}",
        b"card\0\0 x of many",
        b"card \x81",
    ],
)
def test_what_cannot_be_read_for_sure_is_refused(tmp_path, data):
    assert codes(make_pack(tmp_path / "p", files={"a.rules": data})) == ["unreadable-file"]


@pytest.mark.parametrize("name", ["a.rules.txt", "a.rule", "a.txt", "a", "cards.csv", "looks.yml"])
def test_a_file_that_was_meant_to_load_gets_a_warning(tmp_path, name):
    files = {name: RULES, "notes.txt": "Ideas:\n  more cards"}
    (problem,) = load_packs([make_pack(tmp_path / "p", files=files)])[1]
    assert (problem.code, problem.severity) == ("not-loaded", "warning")
    assert problem.file.endswith(f"p/{name}")


@pytest.mark.parametrize(
    ("manifest", "line", "words"),
    [
        ("verson: 1", 2, "Did you mean `version`?"),
        ("version: one", 2, "not a version"),
        ("language: 3", 2, "up to version 2"),
        ("name: again", 2, "given twice"),
        ("description: Deal #2", 2, "starts a comment"),
        ("description: a: b", 2, "colon"),
        ('description: "open\nversion: 1', 2, "no closing quote"),
        ("description: !!python/object/apply:os.getcwd []", 2, "tags"),
        ("a: &a [x, x]\nb: [*a, *a]", 2, "aliases"),
        ("a: " + "[" * 5_000, 2, "nested more than"),
        ("description: \x1b[2J", 2, "not valid YAML"),
        ("---\nname: other", 3, "second document"),
        ("requires:\n  p: 1", 3, "p requires p"),
        ("requires:\n  ../up: 1", 3, "cannot be the name"),
        ("requires:\n  bsae: 1", 3, "Did you mean `base`?"),
        ("requires:\n  base: 2", 3, "version 1.0.0 is here"),
        ("requires:\n  base: soon", 3, "not a range"),
        ("requires:\n  base: >=1", 3, "in quotes"),
        ("sheets:\n  ../x.csv: card", 3, "outside this pack"),
        ("sheets:\n  x.numbers: card", 3, "Save it as CSV"),
        ("sheets:\n  x.csv: card", 3, "no file `x.csv`"),
        ("requires:\n  - base 1.0", 3, "give each pack a line"),
    ],
    ids=range(22),
)
def test_manifest_mistakes(tmp_path, manifest, line, words):
    make_pack(tmp_path / "base")
    (problem,) = load_packs([make_pack(tmp_path / "p", manifest)])[1]
    assert words in str(problem)
    assert problem.line == line


@pytest.mark.parametrize("text", ["", "just words", "%YAML 1.1\n---\nname: p", "version: 1"])
def test_what_is_no_manifest(tmp_path, text):
    assert len(codes(make_pack(tmp_path / "p", files={"pack.yaml": text}))) == 1


def test_a_manifest_typed_in_a_word_processor(tmp_path):
    make_pack(tmp_path / "base")
    folder = make_pack(tmp_path / "p", "Version:\u00a0“2.1”\t\nrequires:\n\tbase:\t1")
    packs, problems = load_packs([folder])
    assert (packs[1].version, packs[1].requires, problems) == ("2.1", ("base",), [])


@pytest.mark.parametrize(
    ("wanted", "fit"),
    [("1.2", "1.2 1.10"), ("any", "1 1.2 1.10 2"), (">1, <=2", "1.2 1.10 2"), ("==1.2.0", "1.2")],
)
def test_version_ranges(wanted, fit):
    assert [v for v in ("1", "1.2", "1.10", "2") if versions.satisfies(v, wanted)] == fit.split()


def test_circles_and_twins(tmp_path):
    a, _ = make_pack(tmp_path / "a", "requires: b"), make_pack(tmp_path / "b", "requires: a")
    assert codes(a) == ["circular-requires"]
    (problem,) = load_packs([make_pack(tmp_path / "x/c"), make_pack(tmp_path / "y/c")])[1]
    assert (problem.code, len(problem.notes)) == ("duplicate-pack", 1)


@pytest.mark.skipif(os.name != "posix", reason="needs links and named pipes")
def test_nothing_outside_the_pack_is_read(tmp_path):
    make_pack(tmp_path / "other", files={"secret.rules": "secret"})
    folder = make_pack(tmp_path / "p")
    (folder / "a.rules").symlink_to(tmp_path / "other/secret.rules")
    (folder / "linked").symlink_to(tmp_path / "other")
    (folder / "loop.rules").symlink_to("loop.rules")
    os.mkfifo(folder / "pipe.rules")
    (pack,), problems = load_packs([folder])
    assert list(pack.files) == ["pack.yaml"]
    assert sorted(problem.code for problem in problems) == [
        "not-loaded",
        "outside-pack",
        "unreadable-file",
        "unreadable-file",
    ]


def test_size_limits(tmp_path):
    full = "#" * limits.MAX_FILE_BYTES
    assert codes(make_pack(tmp_path / "a", files={"a.rules": full + "#"})) == ["too-big"]
    files = {f"{index}.rules": full for index in range(4)}
    assert codes(make_pack(tmp_path / "b", files=files)) == ["too-big"]
    assert [p.code for p in packs_from_sources([("r", files | {"pack.yaml": "name: r"})])[1]] == [
        "too-big"
    ]
