"""Sheets as designers keep them give the game that the rule file gives."""

import csv
import datetime
import io
import json
import zipfile

import openpyxl
import pytest
from odf import opendocument, table, text
from small_packs import make_pack

import rulesdsl
from rulesdsl.host.packs.reading import analyse
from rulesdsl.language.check.schema import definitions_of
from rulesdsl.language.packs import limits

GAME = """\
game "Woods":
  players: 1
kind color
color red, green
kind place
place Gate, Mill "Old Mill"
kind card:
  max_price: number = 1
  rare: flag
  home: place = Gate
  haunts: list of place
  cost: bag of color
on play:
  for each card:
    say "{card} {card.max_price} {card.rare} {card.home} {card.haunts} {card.cost}"
  (player 1) may "End": say "{count(colors)} {count(places)}"
  everyone wins because "done"
"""
THINGS = """\
card Wolf:
  copies: 2
  max_price: 1000
  rare: yes
  home: Mill
  haunts: Gate, Mill
  cost: 2 red, 1 green
card "Old Goat":
  max_price: 3
"""
HEADINGS = ["name", "copies", "max_price", "rare", "home", "haunts", "cost"]
WOLF = ["Wolf", 2, 1000, True, "Old Mill", "Gate, Mill", "2 red, 1 green"]
GOAT = ["Old Goat", 1, 3, False, None, None, None]
ROWS = [HEADINGS, WOLF, GOAT]


def as_csv(tabs, delimiter=","):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows(next(iter(tabs.values())))
    return stream.getvalue()


def as_xlsx(tabs):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        for row in rows:
            tab.append(row)
    book.save(stream)
    return stream.getvalue()


def as_ods(tabs):
    book, stream = opendocument.OpenDocumentSpreadsheet(), io.BytesIO()
    for name, rows in tabs.items():
        book.spreadsheet.addElement(tab := table.Table(name=name))
        for values in rows:
            tab.addElement(row := table.TableRow())
            for value in values:
                row.addElement(ods_cell(value))
            row.addElement(table.TableCell(numbercolumnsrepeated=16_000))
        tab.addElement(table.TableRow(numberrowsrepeated=1_048_000 if len(tabs) > 1 else 9))
    book.write(stream)
    return stream.getvalue()


def ods_cell(value):
    if isinstance(value, bool):
        return table.TableCell(valuetype="boolean", booleanvalue=str(value).lower())
    if isinstance(value, int | float):
        return table.TableCell(valuetype="float", value=value)
    cell = table.TableCell()
    for line in str(value or "").splitlines():
        cell.addElement(text.P(text=line))
    return cell


WRITERS = {"csv": as_csv, "xlsx": as_xlsx, "ods": as_ods}


def check(folder, content, ending="csv", entry="card"):
    if isinstance(content, list):
        content = WRITERS[ending]({"Cards": content})
    files = {"game.rules": GAME, f"cards.{ending}": content}
    return analyse([make_pack(folder / "p", f"sheets:\n  cards.{ending}: {entry}", files)])


def cards(analysis):
    def placeless(value):
        if isinstance(value, dict):
            return {k: placeless(v) for k, v in value.items() if k not in ("file", "line")}
        return sorted(map(placeless, value), key=json.dumps) if isinstance(value, list) else value

    return placeless(definitions_of(analysis.checked()))


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules") / "p"
    return cards(analyse([make_pack(folder, files={"game.rules": GAME + THINGS})]))


def headed(**changes):
    return [[changes.get(heading, heading) for heading in HEADINGS], WOLF, GOAT]


def wolf(**changes):
    return [HEADINGS, list((dict(zip(HEADINGS, WOLF, strict=True)) | changes).values()), GOAT]


ALIKE = {
    "clean": ROWS,
    "title": [["Card"], ["My game; v2"], [], *ROWS],
    "title and qty": [["Title"], *headed(name="Title", copies="Qty")],
    "card name": headed(name="Card Name", copies="QUANTITY", max_price="Max-Price"),
    "card": headed(name="Card", copies="Count", max_price="maxPrice"),
    "indented": [[None, *row] for row in ROWS],
    "repeated": [[row[0], *row[2:]] for row in (HEADINGS, WOLF, GOAT, WOLF)],
    "none of one": [*ROWS, ["Draft", 0]],
    "case": wolf(home="OLD MILL", haunts="gate; old_mill", cost="2 Reds; 1 GREEN"),
    "signs": wolf(home="mill", haunts="Gate | Old-Mill", cost="2x red + green"),
    "lines": wolf(haunts="Gate\nOld Mill", cost="red x2\n1 green"),
    "slash": wolf(haunts="Gate/Mill", copies="2x", rare="Y"),
    "numbers": wolf(max_price="1E+03", copies=2.0, rare="x"),
}


@pytest.mark.parametrize("ending", WRITERS)
@pytest.mark.parametrize("name", ALIKE)
def test_it_means_the_same(tmp_path, expected, name, ending):
    analysis = check(tmp_path, ALIKE[name], ending)
    assert (analysis.diagnostics, cards(analysis)) == ([], expected)


@pytest.mark.parametrize("delimiter", ";\t|")
def test_the_separator_is_that_of_the_headings(tmp_path, expected, delimiter):
    sheet = "Title, by me\n" + as_csv({"": headed(name="Title")}, delimiter)
    assert cards(check(tmp_path, sheet)) == expected


def test_columns_in_the_manifest(tmp_path, expected):
    rows = [[*row, "Art"] for row in headed(name="Karte", copies="Anzahl")]
    entry = "{kind: card, columns: {karte: name, Anzahl: copies, Art: ignore}}"
    analysis = check(tmp_path, rows, entry=entry)
    assert (analysis.diagnostics, cards(analysis)) == ([], expected)


@pytest.mark.parametrize("ending", WRITERS)
def test_an_extra_column_is_left_out_with_a_word(tmp_path, expected, ending):
    rows = [[*HEADINGS, "Artist", ""], [*WOLF, "me!", "redo (art"], GOAT]
    analysis = check(tmp_path, rows, ending)
    assert cards(analysis) == expected
    found = [(p.code, p.message[:7]) for p in analysis.diagnostics]
    assert found == [("extra-column", "Cell H1"), ("extra-column", "Cell I2")]


@pytest.mark.parametrize(
    ("rows", "severity", "cell", "words"),
    [
        ([HEADINGS, ["COMMON CARDS"], WOLF], "warning", "A2", "only a name"),
        ([HEADINGS, WOLF, [], ["Farm animals"], GOAT], "warning", "A4", "only a name"),
        ([HEADINGS, WOLF, ["--- later ---"]], "warning", "A3", "only a name"),
        ([*ROWS, ["Grand total", 3]], "warning", "A4", "makes a card"),
        ([*ROWS, ["# of Wolves", 2]], "warning", "A4", "is left out"),
        ([*ROWS, WOLF], "warning", "A4", "add up to 4"),
        (wolf(max_price="1 - 3"), "warning", "C2", "as a sum"),
        (headed(copies="Anzahl"), "warning", "B1", "or `copies`"),
        (headed(max_price="max prize"), "error", "C1", "Did you mean `max_price`"),
        (headed(max_price="Qty"), "error", "C1", "given twice"),
        (wolf(max_price=1.5), "error", "C2", "whole number"),
        (wolf(max_price="1E-03"), "error", "C2", ""),
        (wolf(max_price="#DIV/0!"), "error", "C2", "spreadsheet's error"),
        (wolf(max_price=datetime.date(2026, 1, 3)), "error", "C2", "a date"),
        (wolf(haunts="Gate; Tower"), "error", "F2", ""),
        (wolf(cost="2 red / 1 green"), "error", "G2", ""),
    ],
    ids=range(16),
)
@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_what_is_doubtful_names_its_cell(tmp_path, ending, rows, severity, cell, words):
    problem = check(tmp_path, rows, ending).diagnostics[0]
    assert (problem.severity, problem.message.split(":")[0]) == (severity, f"Cell {cell}")
    assert words in str(problem)


def test_a_name_that_fits_two_things_is_refused(tmp_path):
    make_pack(tmp_path / "p", files={"more.rules": "place Old_Mill"})
    (problem,) = check(tmp_path, wolf(home="old mill")).diagnostics
    assert problem.message == "Cell E2: `old mill` could be `Mill` or `Old_Mill`."


def test_a_formula_with_no_stored_result_is_not_taken_for_an_empty_cell(tmp_path):
    (problem,) = check(tmp_path, wolf(max_price="=1+2"), "xlsx").diagnostics
    assert problem.message.startswith("Cell C2: `#UNCALCULATED!`")


@pytest.mark.parametrize("ending", ["xlsx", "ods"])
def test_tabs_and_a_save_that_needs_no_workbook(tmp_path, ending):
    tabs = {
        "Notes": [["secret plans"]],
        "My Cards": wolf(home="cave"),
        "Map": [["Place"], ["Cave"]],
    }
    entry = "[{tab: my cards, kind: card}, {tab: Map, kind: place}]"
    assert check(tmp_path, WRITERS[ending](tabs), ending, entry).diagnostics == []
    save = rulesdsl.load(tmp_path / "p").new().save()
    (tmp_path / f"p/cards.{ending}").unlink()
    assert "Wolf 1000 yes Cave" in rulesdsl.restore(save).log(0)[0].text
    assert "secret plans" not in save


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("{kind: card, tab: Crads}", "no tab `Crads`. Did you mean `Cards`?"),
        ("[{kind: card, tab: Cards}, {kind: place, tab: Map}]", "Cell Map!B2: "),
        ("{kind: card, columns: {Kosten: cost}}", "no column `Kosten`"),
        ("{kind: card, columns: {cost: Kosten}}", "not a field of `card`"),
    ],
)
def test_mistakes_about_tabs_and_columns(tmp_path, entry, words):
    book = as_xlsx({"Cards": ROWS, "Map": [["name", "copies"], ["Cave", "1/2"]]})
    assert words in str(check(tmp_path, book, "xlsx", entry).diagnostics[0])


def zipped(name, content):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("ending", "make", "words"),
    [
        ("xlsx", lambda: zipped("a", b" " * (limits.MAX_WORKBOOK_BYTES + 1)), "when unpacked"),
        ("xlsx", lambda: b"name\nWolf", "another format"),
        ("ods", lambda: as_xlsx({"": ROWS}), "another format"),
        ("csv", lambda: "name\n" + "".join(f"C{i}\n" for i in range(60_000)), "10,000 things"),
        ("csv", lambda: "name,doc\nA," + "x" * 140_000, "over 131,072 characters"),
    ],
    ids=range(5),
)
def test_refusals(tmp_path, ending, make, words):
    (problem,) = check(tmp_path, make(), ending).diagnostics
    assert words in problem.message
