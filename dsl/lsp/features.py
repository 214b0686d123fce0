"""One function for each request and notification."""

from pathlib import Path

from lsprotocol import types as t
from pygls.exceptions import JsonRpcException

from ...grammar.source import Source, Span
from ...grammar.spelling import Fix
from ..editing import completion, highlighting, navigation
from ..editing.laying_out import laid_out
from ..editing.mending import edit_for
from ..editing.workspace import Analysis
from .server import Server

server = Server()

_ITEMS = {
    "keyword": t.CompletionItemKind.Keyword,
    "field": t.CompletionItemKind.Field,
    "local": t.CompletionItemKind.Variable,
    "rule": t.CompletionItemKind.Function,
    "event": t.CompletionItemKind.Event,
}
_SYMBOLS = {
    "rule": t.SymbolKind.Function,
    "event": t.SymbolKind.Event,
    "kind": t.SymbolKind.Class,
    "names": t.SymbolKind.Enum,
}


@server.feature(t.INITIALIZED)
def initialized(_: t.InitializedParams) -> None:
    root = server.workspace.root_path
    server.files.root = Path(root).resolve() if root else None


@server.feature(t.TEXT_DOCUMENT_DID_OPEN)
def opened(params: t.DidOpenTextDocumentParams) -> None:
    server.files.edited[server.path_of(params.text_document.uri)] = params.text_document.text
    server.check_all()


@server.feature(t.TEXT_DOCUMENT_DID_CHANGE)
def changed(params: t.DidChangeTextDocumentParams) -> None:
    path = server.path_of(params.text_document.uri)
    server.files.edited[path] = server.workspace.get_text_document(params.text_document.uri).source
    server.changed(path)


@server.feature(t.TEXT_DOCUMENT_DID_CLOSE)
def closed(params: t.DidCloseTextDocumentParams) -> None:
    server.files.edited.pop(server.path_of(params.text_document.uri), None)
    server.check_all()


@server.feature(t.TEXT_DOCUMENT_DID_SAVE)
@server.feature(t.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def saved(_: t.DidSaveTextDocumentParams | t.DidChangeWatchedFilesParams) -> None:
    server.files.forget_packs()
    server.check_all()


@server.feature(t.TEXT_DOCUMENT_COMPLETION, t.CompletionOptions(trigger_characters=[".", ">", "»"]))
def complete(params: t.CompletionParams) -> t.CompletionList:
    analysis, path, line, column = server.at(params.text_document.uri, params.position)
    lines = server.lines_of(path)
    start, found = completion.suggestions(analysis, path, lines, line, column)
    typed = t.Range(server.positions.position(lines[line - 1], line, start), params.position)
    space = " " * lines[line - 1][: start - 1].endswith((">", "»"))
    items = [
        t.CompletionItem(
            one.text.rstrip(": "),
            kind=_ITEMS.get(one.sort, t.CompletionItemKind.Value),
            detail=one.detail or one.sort,
            text_edit=t.TextEdit(typed, space + one.text),
            sort_text=f"{at:05}",
        )
        for at, one in enumerate(found)
    ]
    return t.CompletionList(False, items)


@server.feature(t.TEXT_DOCUMENT_HOVER)
def hover(params: t.HoverParams) -> t.Hover | None:
    found = navigation.hover(*server.at(params.text_document.uri, params.position))
    return found and t.Hover(
        t.MarkupContent(t.MarkupKind.Markdown, found[1]), server.positions.of_span(found[0])
    )


def _locations(analysis: Analysis, spans: list[Span]) -> list[t.Location]:
    """The built-in rules have no file to open."""
    known = (span for span in spans if span.source.name in analysis.paths)
    return [
        t.Location(server.uri_of(analysis.paths[span.source.name]), server.positions.of_span(span))
        for span in known
    ]


@server.feature(t.TEXT_DOCUMENT_DEFINITION)
def definition(params: t.DefinitionParams) -> list[t.Location]:
    place = server.at(params.text_document.uri, params.position)
    name = navigation.name_at(*place)
    return _locations(place[0], navigation.references(place[0], name)[:1]) if name else []


@server.feature(t.TEXT_DOCUMENT_REFERENCES)
def references(params: t.ReferenceParams) -> list[t.Location]:
    place = server.at(params.text_document.uri, params.position)
    name = navigation.name_at(*place)
    return (
        _locations(place[0], navigation.references(place[0], name)[not params.context.include_declaration :])
        if name
        else []
    )


@server.feature(t.TEXT_DOCUMENT_PREPARE_RENAME)
def prepare_rename(params: t.PrepareRenameParams) -> t.Range | None:
    name = navigation.name_at(*server.at(params.text_document.uri, params.position))
    return name and server.positions.of_span(name)


@server.feature(t.TEXT_DOCUMENT_RENAME)
def rename(params: t.RenameParams) -> t.WorkspaceEdit | None:
    place = analysis, path, *_ = server.at(params.text_document.uri, params.position)
    if not (name := navigation.name_at(*place)):
        return None
    try:
        spans = navigation.renamed(server.files, path, name, params.new_name)
    except navigation.RenameError as error:
        raise JsonRpcException(str(error), t.LSPErrorCodes.RequestFailed) from None
    changes: dict[str, list[t.TextEdit]] = {}
    for location in _locations(analysis, spans):
        changes.setdefault(location.uri, []).append(t.TextEdit(location.range, params.new_name))
    return t.WorkspaceEdit(changes)


@server.feature(t.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def outline(params: t.DocumentSymbolParams) -> list[t.DocumentSymbol]:
    path, of_span = server.path_of(params.text_document.uri), server.positions.of_span
    file = server.files.analysis(path).files.get(path)
    return [
        t.DocumentSymbol(
            name,
            _SYMBOLS.get(word, t.SymbolKind.Object),
            of_span(span._replace(column=1, end_line=last, end_column=len(span.source.lines[last - 1]) + 1)),
            of_span(span),
            word,
            children=[
                t.DocumentSymbol(one.text, t.SymbolKind.Field, of_span(one.span), of_span(one.span))
                for one in parts
            ],
        )
        for name, word, span, last, parts in (navigation.outline(file) if file else ())
    ]


@server.feature(t.TEXT_DOCUMENT_FORMATTING)
def formatting(params: t.DocumentFormattingParams) -> list[t.TextEdit]:
    text = server.files.edited.get(server.path_of(params.text_document.uri), "")
    new, source = laid_out("", text), Source("", text)
    whole = Span(source, 1, 1, len(source.lines), len(source.lines[-1]) + 1)
    return [t.TextEdit(server.positions.of_span(whole), new)] if isinstance(new, str) and new != text else []


@server.feature(t.TEXT_DOCUMENT_CODE_ACTION, t.CodeActionOptions([t.CodeActionKind.QuickFix]))
def quick_fixes(params: t.CodeActionParams) -> list[t.CodeAction]:
    uri = params.text_document.uri
    analysis, actions = server.files.analysis(path := server.path_of(uri)), []
    for one in analysis.diagnostics:
        place = one.place
        if (
            not place
            or analysis.paths.get(place.file) != path
            or not params.range.start.line < place.line <= params.range.end.line + 1
        ):
            continue
        if edit := edit_for(one):
            title = f"Write `{edit.new.strip()}`" if edit.new else f"Delete `{edit.old}`"
            change = t.TextEdit(server.positions.of_place(edit.place), edit.new)
        elif one.severity != "error" and one.code != "unused-allow":
            indent, start = (
                place.text[: len(place.text) - len(place.text.lstrip())],
                t.Position(place.line - 1, 0),
            )
            title, change = (
                f"Allow this {one.code}",
                t.TextEdit(t.Range(start, start), f"{indent}# allow {one.code}: it is meant so\n"),
            )
        else:
            continue
        is_certain = isinstance(one.help, Fix) and one.help.is_certain
        actions.append(
            t.CodeAction(
                title,
                t.CodeActionKind.QuickFix,
                [server.converted(one, analysis.paths)],
                is_certain,
                edit=t.WorkspaceEdit({uri: [change]}),
            )
        )
    return actions


@server.feature(t.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, t.SemanticTokensLegend(list(highlighting.SORTS), []))
def semantic_tokens(params: t.SemanticTokensParams) -> t.SemanticTokens:
    analysis = server.files.analysis(path := server.path_of(params.text_document.uri))
    data: list[int] = []
    last = t.Position(0, 0)
    for span, sort in highlighting.highlights(analysis, path) if path in analysis.files else ():
        marked = server.positions.of_span(span)
        start = marked.start
        step = start.character - (last.character if start.line == last.line else 0)
        data += [
            start.line - last.line,
            step,
            marked.end.character - start.character,
            highlighting.SORTS.index(sort),
            0,
        ]
        last = start
    return t.SemanticTokens(data)
