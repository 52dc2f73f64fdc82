"""Answers each request of the protocol."""

from __future__ import annotations

import re
from importlib.metadata import version

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from rulesdsl.apps.lsp import rename as renaming
from rulesdsl.apps.lsp.completion import Offer, offers
from rulesdsl.apps.lsp.editor import Editor
from rulesdsl.apps.lsp.outline import Entry, outline
from rulesdsl.apps.lsp.places import text_at
from rulesdsl.apps.lsp.project import Reading
from rulesdsl.apps.lsp.symbols import explanation, places_of, symbol_at
from rulesdsl.diagnostics.record import RulesError, Span
from rulesdsl.language.model.symbols import Definition, Field, Kind, Routine, Symbol
from rulesdsl.language.packs.layout import is_rules
from rulesdsl.language.packs.loader import parse_again
from rulesdsl.language.syntax.format import format_source
from rulesdsl.tools.wording.signatures import signature

editor = Editor(version("rulesdsl"))

_ICONS: dict[type, lsp.CompletionItemKind] = {
    Routine: lsp.CompletionItemKind.Function,
    Kind: lsp.CompletionItemKind.Class,
    Definition: lsp.CompletionItemKind.EnumMember,
    Field: lsp.CompletionItemKind.Field,
    type(None): lsp.CompletionItemKind.Keyword,
}
_AtCursor = lsp.HoverParams | lsp.DefinitionParams | lsp.ReferenceParams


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


def _symbol(params: _AtCursor, *, whole: bool = False) -> tuple[Span, Symbol, Reading] | None:
    path = editor.path(params.text_document.uri)
    reading = editor.project.whole(path) if whole else editor.project.focused(path)
    found = symbol_at(reading, reading.file_of(path), *editor.place(path, params.position))
    return found and (*found, reading)


def _markdown(symbol: Symbol, reading: Reading) -> lsp.MarkupContent:
    assert reading.rules is not None
    return lsp.MarkupContent(lsp.MarkupKind.Markdown, explanation(symbol, reading.rules))


@editor.feature(lsp.TEXT_DOCUMENT_HOVER)
def hover(params: lsp.HoverParams) -> lsp.Hover | None:
    if found := _symbol(params):
        span, symbol, reading = found
        return lsp.Hover(_markdown(symbol, reading), editor.location(span, reading).range)
    return None


@editor.feature(lsp.TEXT_DOCUMENT_DEFINITION)
def definition(params: lsp.DefinitionParams) -> lsp.Location | None:
    found = _symbol(params)
    return found and editor.location(found[1].span, found[2])


@editor.feature(lsp.TEXT_DOCUMENT_REFERENCES)
def references(params: lsp.ReferenceParams) -> list[lsp.Location] | None:
    if found := _symbol(params, whole=True):
        _, symbol, reading = found
        spans = places_of(symbol, reading, declaration=params.context.include_declaration)
        return [editor.location(span, reading) for span in spans]
    return None


@editor.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=["."]))
def completion(params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    path, position = editor.path(params.text_document.uri), params.position
    reading = editor.project.focused(path)
    if reading.rules is None or not is_rules(path.name):
        return []
    line, index = editor.cursor(path, position)
    above = editor.lines(path)[: position.line]
    start = editor.units(re.sub(r"[\w'\u0300-\u036f]*$", "", line[:index]))
    typed = lsp.Range(lsp.Position(position.line, start), position)
    found = offers(reading.rules, reading.file_of(path), [*above, line[:index]])
    return [_item(offer, rank, typed) for rank, offer in enumerate(found)]


def _item(offer: Offer, rank: int, typed: lsp.Range) -> lsp.CompletionItem:
    document = editor.client_capabilities.text_document
    items = document and document.completion and document.completion.completion_item
    words = [part for part in offer.parts if isinstance(part, str)]
    is_snippet = bool(items and items.snippet_support) and len(words) < len(offer.parts)
    if is_snippet:
        text = " ".join(
            part if isinstance(part, str) else f"${{{number}:{part.name}}}"
            for number, part in enumerate(offer.parts, 1)
        )
    elif isinstance(offer.parts[0], str):
        slots = (i for i, part in enumerate(offer.parts) if not isinstance(part, str))
        text = " ".join(words[: next(slots, None)])
    else:
        text = offer.label
    return lsp.CompletionItem(
        offer.label,
        kind=_ICONS.get(type(offer.symbol), lsp.CompletionItemKind.Variable),
        detail=signature(offer.symbol) if offer.symbol else None,
        documentation=(offer.symbol and offer.symbol.doc) or None,
        sort_text=f"{rank:05}",
        filter_text=" ".join(words).strip('"'),
        insert_text_format=lsp.InsertTextFormat.Snippet if is_snippet else None,
        text_edit=lsp.TextEdit(typed, text),
    )


def _refusal(error: renaming.CannotRename) -> JsonRpcException:
    return JsonRpcException(str(error), lsp.LSPErrorCodes.RequestFailed.value)


@editor.feature(lsp.TEXT_DOCUMENT_PREPARE_RENAME)
def prepare_rename(params: lsp.PrepareRenameParams) -> lsp.PrepareRenamePlaceholder:
    path = editor.path(params.text_document.uri)
    reading = editor.project.whole(path)
    try:
        span, _, name = renaming.target(reading, path, *editor.place(path, params.position))
    except renaming.CannotRename as error:
        raise _refusal(error) from None
    return lsp.PrepareRenamePlaceholder(editor.location(span, reading).range, name)


@editor.feature(lsp.TEXT_DOCUMENT_RENAME)
def rename(params: lsp.RenameParams) -> lsp.WorkspaceEdit:
    path = editor.path(params.text_document.uri)
    line, column = editor.place(path, params.position)
    editor.project.forget()
    try:
        edits = renaming.rename(editor.project, path, line, column, params.new_name)
    except renaming.CannotRename as error:
        raise _refusal(error) from None
    reading = editor.project.whole(path)
    changes: dict[str, list[lsp.TextEdit]] = {}
    for span, text in sorted(edits.items()):
        place = editor.location(span, reading)
        changes.setdefault(place.uri, []).append(lsp.TextEdit(place.range, text))
    return lsp.WorkspaceEdit(changes)


@editor.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def document_symbols(params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
    path = editor.path(params.text_document.uri)
    lines = editor.lines(path)

    def symbol(entry: Entry) -> lsp.DocumentSymbol:
        heading = editor.range(entry.span, lines[entry.span.line - 1])
        end = lsp.Position(entry.last_line - 1, editor.units(lines[entry.last_line - 1]))
        children = list(map(symbol, entry.children))
        whole = lsp.Range(heading.start, end)
        return lsp.DocumentSymbol(entry.name, entry.sort, whole, heading, children=children)

    parsed, _ = parse_again(editor.project.unsaved.get(path, ""), path.name)
    return [] if path.suffix in (".yaml", ".yml") else list(map(symbol, outline(parsed)))


@editor.feature(lsp.TEXT_DOCUMENT_FORMATTING)
def formatting(params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit] | None:
    path = editor.path(params.text_document.uri)
    if path not in editor.project.unsaved or (path.suffix and not is_rules(path.name)):
        return None
    text, lines = editor.project.unsaved[path], editor.lines(path)
    try:
        tidy = format_source(text)
    except RulesError:
        return None
    if "\r\n" in text and "\r\n" not in tidy:
        tidy = tidy.replace("\n", "\r\n")
    end = lsp.Position(len(lines) - 1, editor.units(lines[-1]))
    return [] if tidy == text else [lsp.TextEdit(lsp.Range(lsp.Position(0, 0), end), tidy)]


@editor.feature(
    lsp.TEXT_DOCUMENT_CODE_ACTION,
    lsp.CodeActionOptions(code_action_kinds=[lsp.CodeActionKind.QuickFix]),
)
def code_actions(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    uri, asked = params.text_document.uri, params.range
    path = editor.path(uri)
    reading = editor.project.focused(path)
    file, actions = reading.file_of(path), []
    for problem in reading.analysis.diagnostics:
        is_asked = problem.file == file and asked.start.line < problem.line <= asked.end.line + 1
        if is_asked and problem.fix is not None:
            diagnostic = editor.diagnostic(problem, reading)
            wrong = text_at(reading.line(file, problem.line), problem.span).strip()
            actions.append(
                lsp.CodeAction(
                    f"Change `{wrong}` to `{problem.fix}`" if wrong else "Line it up",
                    lsp.CodeActionKind.QuickFix,
                    diagnostics=[diagnostic],
                    is_preferred=True,
                    edit=lsp.WorkspaceEdit({uri: [lsp.TextEdit(diagnostic.range, problem.fix)]}),
                )
            )
    return actions
