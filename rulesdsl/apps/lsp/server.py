"""Connects each request of the protocol to its answer."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from rulesdsl.apps.lsp.answers import Json
from rulesdsl.apps.lsp.editor import Editor, typed
from rulesdsl.apps.lsp.outline import Entry, outline
from rulesdsl.apps.lsp.rename import CannotRename
from rulesdsl.language.packs.loader import parse_again

editor = Editor(version("rulesdsl"))
answers = editor.answers


@editor.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
def did_open(params: lsp.DidOpenTextDocumentParams) -> None:
    editor.take(params.text_document.uri, params.text_document.text)


@editor.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
def did_change(params: lsp.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    editor.take(uri, editor.workspace.get_text_document(uri).source, typing=True)


@editor.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def did_close(params: lsp.DidCloseTextDocumentParams) -> None:
    editor.take(params.text_document.uri, None)


@editor.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
def did_save(params: lsp.DidSaveTextDocumentParams) -> None:
    _read_disk_again()


@editor.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def did_change_files(params: lsp.DidChangeWatchedFilesParams) -> None:
    _read_disk_again()


def _read_disk_again() -> None:
    editor.project.forget()
    editor.check_soon()


def _at(document: lsp.TextDocumentIdentifier, position: lsp.Position) -> tuple[Path, Json]:
    return editor.path(document.uri), {"line": position.line, "character": position.character}


@editor.feature(lsp.TEXT_DOCUMENT_HOVER)
def hover(params: lsp.HoverParams) -> lsp.Hover | None:
    found = answers.hover(*_at(params.text_document, params.position))
    return typed(found, lsp.Hover) if found else None


@editor.feature(lsp.TEXT_DOCUMENT_DEFINITION)
def definition(params: lsp.DefinitionParams) -> lsp.Location | None:
    found = answers.definition(*_at(params.text_document, params.position))
    return typed(found, lsp.Location) if found else None


@editor.feature(lsp.TEXT_DOCUMENT_REFERENCES)
def references(params: lsp.ReferenceParams) -> list[lsp.Location] | None:
    declaration = params.context.include_declaration
    found = answers.references(*_at(params.text_document, params.position), declaration=declaration)
    return None if found is None else [typed(place, lsp.Location) for place in found]


@editor.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=["."]))
def completion(params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    document = editor.client_capabilities.text_document
    items = document and document.completion and document.completion.completion_item
    snippets = bool(items and items.snippet_support)
    found = answers.completion(*_at(params.text_document, params.position), snippets=snippets)
    return [typed(item, lsp.CompletionItem) for item in found]


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except CannotRename as error:
        raise JsonRpcException(str(error), lsp.LSPErrorCodes.RequestFailed.value) from None


@editor.feature(lsp.TEXT_DOCUMENT_PREPARE_RENAME)
def prepare_rename(params: lsp.PrepareRenameParams) -> lsp.PrepareRenamePlaceholder:
    with _refusing():
        found = answers.prepare_rename(*_at(params.text_document, params.position))
    return typed(found, lsp.PrepareRenamePlaceholder)


@editor.feature(lsp.TEXT_DOCUMENT_RENAME)
def rename(params: lsp.RenameParams) -> lsp.WorkspaceEdit:
    with _refusing():
        edit = answers.rename(*_at(params.text_document, params.position), params.new_name)
    return typed(edit, lsp.WorkspaceEdit)


@editor.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def document_symbols(params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
    path = editor.path(params.text_document.uri)
    lines = answers.lines(path)

    def symbol(entry: Entry) -> lsp.DocumentSymbol:
        heading = typed(answers.range(entry.span, lines[entry.span.line - 1]), lsp.Range)
        end = lsp.Position(entry.last_line - 1, editor.units(lines[entry.last_line - 1]))
        children = list(map(symbol, entry.children))
        whole = lsp.Range(heading.start, end)
        return lsp.DocumentSymbol(entry.name, entry.sort, whole, heading, children=children)

    parsed, _ = parse_again(editor.project.unsaved.get(path, ""), path.name)
    return [] if path.suffix in (".yaml", ".yml") else list(map(symbol, outline(parsed)))


@editor.feature(lsp.TEXT_DOCUMENT_FORMATTING)
def formatting(params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit] | None:
    edits = answers.formatting(editor.path(params.text_document.uri))
    return None if edits is None else [typed(edit, lsp.TextEdit) for edit in edits]


@editor.feature(
    lsp.TEXT_DOCUMENT_CODE_ACTION,
    lsp.CodeActionOptions(code_action_kinds=[lsp.CodeActionKind.QuickFix]),
)
def code_actions(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    path, asked = editor.path(params.text_document.uri), params.range
    reading = editor.project.focused(path)
    file = reading.file_of(path)
    return [
        typed(fix, lsp.CodeAction)
        for problem in reading.analysis.diagnostics
        if problem.file == file and asked.start.line < problem.line <= asked.end.line + 1
        if (fix := answers.quick_fix(problem, reading))
    ]
