"""Drives the real server, as an editor would."""

import asyncio
import itertools
import sys
import unicodedata

import pytest
import pytest_lsp
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

pytestmark = pytest.mark.asyncio(loop_scope="module")

GAME = """\
game "Keep":
  players: 1
kind place:
  var guards: number
place Gate, Tower
kind beast:
  ## Where it lives.
  lair: place
  active: yes
beast Rat:
  lair: Gate
## Puts guards <b>there</b>.
verb post (amount: number) guards at (place): place.guards += amount
event night falls
query danger at (place): 3 - place.guards
on play:
  night falls
  post (danger at beast.lair) guards at beast.lair for each beast
  everyone loses because "dawn"
"""
WOLF = """\
beast Wolf "Loup 🐺":
  lair: Tower
  var meals: number
  on night falls:
    let prey = Gate
    say "🐺 he\u0301 {meals} {danger at prey}"
    meals += 1
    post meals guards at prey

scenario "it eats":
  when: night falls
  then: meals == 1
"""
VERSIONS = itertools.count(1)


@pytest_lsp.fixture(
    scope="module",
    loop_scope="module",
    config=pytest_lsp.ClientServerConfig(server_command=[sys.executable, "-m", "rulesdsl", "lsp"]),
)
async def client(lsp_client: pytest_lsp.LanguageClient):
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(lsp.InitializeParams(capabilities=capabilities))
    yield
    await lsp_client.shutdown_session()


class Document:
    def __init__(self, client, path):
        self.client, self.path = client, path
        self.uri = path.as_uri()
        self.id = lsp.TextDocumentIdentifier(self.uri)

    async def open(self, text):
        self.text = text
        item = lsp.TextDocumentItem(self.uri, "rules", next(VERSIONS), text)
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        return await self.diagnostics()

    async def type(self, text):
        self.text = text
        versioned = lsp.VersionedTextDocumentIdentifier(next(VERSIONS), self.uri)
        change = lsp.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(versioned, [change]))
        return await self.diagnostics()

    def close(self):
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(self.id))

    async def diagnostics(self):
        self.client.diagnostics.pop(self.uri, None)
        async with asyncio.timeout(60):
            while self.uri not in self.client.diagnostics:
                await asyncio.sleep(0.005)
        return list(self.client.diagnostics[self.uri])

    def at(self, needle):
        """The position of the `^` in a piece of the text, in UTF-16 units."""
        index = self.text.index(needle.replace("^", "")) + needle.index("^")
        *above, line = self.text[:index].split("\n")
        return lsp.Position(len(above), len(line.encode("utf-16-le")) // 2)

    async def completions(self, old, new):
        await self.type(WOLF.replace(old, new.replace("^", "")))
        params = lsp.CompletionParams(self.id, self.at(new))
        return {
            item.label: item for item in await self.client.text_document_completion_async(params)
        }

    async def rename(self, needle, name):
        params = lsp.RenameParams(self.id, self.at(needle), name)
        return (await self.client.text_document_rename_async(params)).changes


def edited(text, edits):
    lines = [line.encode("utf-16-le") for line in text.split("\n")]
    for edit in sorted(edits, key=lambda e: -e.range.start.character):
        start, end = edit.range.start, edit.range.end
        line, new = lines[start.line], edit.new_text.encode("utf-16-le")
        lines[start.line] = line[: 2 * start.character] + new + line[2 * end.character :]
    return "\n".join(line.decode("utf-16-le") for line in lines)


@pytest.fixture
def folder(tmp_path):
    top = tmp_path / "mes règles"
    for name, more in (("keep", ""), ("wolf", 'requires: {keep: "1"}\n')):
        (top / name).mkdir(parents=True)
        (top / name / "pack.yaml").write_text(f"name: {name}\nversion: 1.0.0\nlanguage: 1\n{more}")
    (top / "keep/game.rules").write_text(GAME, "utf-8")
    return top


@pytest.fixture
def wolf(client, folder):
    """A file that has never been saved."""
    document = Document(client, folder / "wolf/wolf.rules")
    yield document
    document.close()


async def test_a_mistake_after_non_ascii_text_is_marked_and_fixed(wolf):
    assert await wolf.open(WOLF) == []
    (problem,) = await wolf.type(WOLF.replace("at prey}", "at prye}"))
    assert (problem.range.start, problem.range.end) == (wolf.at("^prye"), wolf.at("prye^"))
    params = lsp.CodeActionParams(wolf.id, problem.range, lsp.CodeActionContext([problem]))
    (action,) = await wolf.client.text_document_code_action_async(params)
    assert edited(wolf.text, action.edit.changes[wolf.uri]) == WOLF
    assert await wolf.type(WOLF) == []


async def test_the_whole_pack_is_checked_after_a_pause(wolf):
    await wolf.open(WOLF)
    assert await wolf.type(WOLF + "verb howl: night falls\n") == []
    (warning,) = await wolf.diagnostics()
    assert warning.severity == lsp.DiagnosticSeverity.Warning and "howl" in warning.message
    assert await wolf.type(wolf.text + "# more\n") == [warning]


async def test_an_unsaved_change_to_the_game_reaches_its_add_on(wolf, folder):
    await wolf.open(WOLF)
    game = Document(wolf.client, folder / "keep/game.rules")
    await game.open(GAME.replace("Tower", "Towers"))
    await wolf.client.text_document_hover_async(lsp.HoverParams(wolf.id, wolf.at("^Tower")))
    (problem,) = wolf.client.diagnostics[wolf.uri]
    assert problem.range.start == wolf.at("^Tower")
    game.close()
    assert await wolf.diagnostics() == []


async def test_a_file_in_no_pack_has_its_syntax_checked(client, tmp_path):
    for uri in ((tmp_path / "loose.rules").as_uri(), "untitled:Untitled-1"):
        document = Document(client, tmp_path)
        document.uri, document.id = uri, lsp.TextDocumentIdentifier(uri)
        codes = [problem.code for problem in await document.open("on play\n  stop\n")]
        assert codes == ["no-pack", "missing-colon"]
        document.close()


async def test_hover_and_definition_reach_into_the_game(wolf, folder):
    await wolf.open(WOLF.replace("meals += 1", "meals += ("))
    hover = await wolf.client.text_document_hover_async(lsp.HoverParams(wolf.id, wolf.at("p^ost")))
    assert "verb post (amount: number) guards at (place)" in hover.contents.value
    assert r"Puts guards \<b\>there" in hover.contents.value
    params = lsp.DefinitionParams(wolf.id, wolf.at("{^danger"))
    place = await wolf.client.text_document_definition_async(params)
    assert place.uri == (folder / "keep/game.rules").as_uri()
    assert place.range.start == lsp.Position(14, 6)


async def test_references(wolf):
    await wolf.open(WOLF)
    params = lsp.ReferenceParams(lsp.ReferenceContext(False), wolf.id, wolf.at("on ^night"))
    places = await wolf.client.text_document_references_async(params)
    found = [(place.uri.rpartition("/")[2], place.range.start.line) for place in places]
    assert found == [("game.rules", 16), ("wolf.rules", 3), ("wolf.rules", 10)]


@pytest.mark.parametrize(
    ("old", "new", "wanted", "unwanted"),
    [
        ("lair: Tower", "lair: ^", {"Gate", "Tower"}, {"Rat", "meals", "if", "lair"}),
        ("meals += 1", "stop for each ^", {"place", "meals"}, {"night falls"}),
        ("meals += 1", "stop for each x in ^", {"places"}, {"meals", "Gate", "title"}),
        ("meals += 1", "player 1 chooses x from ^", {"beasts"}, {"meals", "active"}),
        ("  lair: Tower", "  la^\n", {"lair:", "on"}, {"scenario"}),
        ("meals += 1", "po^\n    stop", {"post (amount) guards at (place)", "prey"}, {"lair:"}),
        ("meals += 1", "post 2 ^", {"guards at (place)"}, {"Gate"}),
        ("meals += 1", "post 2 guards at ^", {"Gate", "prey", "lair"}, {"Rat", "meals"}),
        ("meals += 1", "if ^", {"danger at (place)", "meals"}, {"night falls"}),
        ("meals += 1", 'say "🐺 é {prey.^}"', {"guards"}, {"lair", "Gate"}),
        ("meals += 1", 'say "some ^"', set(), {"Gate", "if"}),
        ("scenario", "on ^\nscenario", {"night falls", "setup"}, {"danger at (place)", "Gate"}),
        ("scenario", "modify ^\nscenario", {"danger at (place)"}, {"night falls"}),
        ("scenario", "bea^\nscenario", {"beast", "verb"}, {"Gate", "prey"}),
    ],
)
async def test_completion_offers_what_fits(wolf, old, new, wanted, unwanted):
    await wolf.open(WOLF)
    offered = set(await wolf.completions(old, new))
    assert wanted <= offered and not unwanted & offered


async def test_a_completed_verb_has_its_slots(wolf):
    await wolf.open(WOLF)
    item = (await wolf.completions("meals += 1", "pos^\n"))["post (amount) guards at (place)"]
    assert "    post ${2:amount} guards at ${5:place}\n" in edited(wolf.text, [item.text_edit])


@pytest.mark.parametrize(("needle", "old"), [("{^meals}", "meals"), ("let ^prey", "prey")])
async def test_rename(wolf, needle, old):
    await wolf.open(WOLF)
    changes = await wolf.rename(needle, "dîner")
    assert edited(WOLF, changes[wolf.uri]) == WOLF.replace(old, "dîner")


@pytest.mark.parametrize(
    ("needle", "old"), [("kind ^place", "place"), ("verb ^post", "post"), ("  ^lair:", "lair")]
)
async def test_rename_in_a_game(client, folder, needle, old):
    game = Document(client, folder / "keep/game.rules")
    await game.open(GAME)
    changes = await game.rename(needle, "spot")
    game.close()
    assert edited(GAME, changes[game.uri]) == GAME.replace(old, "spot")


async def test_rename_in_an_unopened_file_with_decomposed_accents(client, folder):
    text = unicodedata.normalize(
        "NFD", 'beast Éé:\n  lair: Gate\n  on setup: say "ééé {this.lair}"\n'
    )
    other = folder / "keep" / unicodedata.normalize("NFD", "bête.rules")
    other.write_text(text, "utf-8")
    game = Document(client, folder / "keep/game.rules")
    await game.open(GAME)
    changes = await game.rename("  ^lair:", "den")
    assert edited(text, changes[other.as_uri()]) == text.replace("lair", "den")
    other.write_bytes("beast Éé:\n  lair: Gate\n".encode("cp1252"))
    with pytest.raises(JsonRpcException, match="not Unicode"):
        await game.rename("  ^lair:", "den")
    game.close()


@pytest.mark.parametrize(
    ("needle", "name", "reason"),
    [
        ("^Tower", "Spire", "belongs to keep"),
        ("let ^prey", "two words", "not a name"),
        ("let ^prey", "meals", "already means|make an error"),
        ("it ^eats", "x", "no name here"),
    ],
)
async def test_a_harmful_rename_is_refused(wolf, needle, name, reason):
    await wolf.open(WOLF)
    with pytest.raises(JsonRpcException, match=reason):
        await wolf.rename(needle, name)


async def test_outline_of_a_half_written_file(wolf):
    await wolf.open(WOLF.replace("meals += 1", "meals += ("))
    params = lsp.DocumentSymbolParams(wolf.id)
    beast, scenario = await wolf.client.text_document_document_symbol_async(params)
    assert (beast.name, beast.range.end.line) == ('beast Wolf "Loup 🐺"', 7)
    assert [child.name for child in beast.children] == ["var meals", "on night falls"]
    assert scenario.name == 'scenario "it eats"'


async def test_format(wolf):
    params = lsp.DocumentFormattingParams(wolf.id, lsp.FormattingOptions(2, True))
    await wolf.open("beast  Cub:\r\n\tlair:Gate\r\n")
    (edit,) = await wolf.client.text_document_formatting_async(params)
    assert (edit.new_text, edit.range.end) == ("beast Cub:\r\n  lair: Gate\r\n", lsp.Position(2, 0))
    await wolf.type("beast Cub: (")
    assert await wolf.client.text_document_formatting_async(params) is None
