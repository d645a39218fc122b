"""The protocol: what the editor says, and what it asks."""

from __future__ import annotations

import asyncio
import os
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from proofcheck.lsp.buffers import Buffer, Positions
from proofcheck.lsp.messages import Mark, Repair
from proofcheck.lsp.publishing import Publisher, can, diagnostic_of
from proofcheck.lsp.session import Run, Session

if TYPE_CHECKING:
    from proofcheck.read import Splice

_WATCHED = "**/*.{tex,ltx,sty,cls,md,markdown,qmd,rmd,Rmd,txt,pc,toml,yml,yaml}"
_MARGIN = 4  # characters beside a step that count as its own: an & before it, and closing braces after it
_PROMPT_SECONDS = 1  # that a request waits for the worker, before it is answered from what is known
_PATIENT_SECONDS = 5  # the same, where an answer without the verdicts would mislead


class Server(LanguageServer):
    def __init__(self, prepare: Callable[[], None], cache_folder: Path) -> None:
        super().__init__("proofcheck", version("proofcheck-companion"), types.TextDocumentSyncKind.Full)
        self.session = Session(prepare, cache_folder, lambda run: self.publisher.on_report(run))
        self.publisher: Publisher = Publisher(self, self.session)
        self.was_shut_down = False
        # The worker may be deep in a proof, so repairs are placed here, one at a time.
        self.placing = ThreadPoolExecutor(1)
        self.edits: tuple[Run | None, dict[Repair, list[Splice] | None]] = None, {}

    def marks_in(self, uri: str) -> list[tuple[Mark, types.Range]]:
        """The steps of a buffer as it now stands, each with its extent."""
        if (run := self.session.run_for(uri)) is None:
            return []
        file, positions = self.session.buffers[uri].file, self.positions(uri)
        return [(m, positions.between(*m.extent)) for m in run.steps.values() if m.extent and m.file == file]

    def positions(self, uri: str) -> Positions:
        return Positions(self.workspace.position_codec, self.session.buffers.get(uri))

    def is_settled(self, uri: str) -> bool:
        run = self.session.run_for(uri)
        return run.is_final if run else uri not in self.session.buffers


def serve(stdin: BinaryIO, stdout: BinaryIO, prepare: Callable[[], None], cache_folder: Path) -> int:
    """Until the editor says `exit`, or is gone. `prepare` runs first in each worker process."""
    server = Server(prepare, cache_folder)
    server.feature(types.INITIALIZED)(_initialized)
    server.feature(types.SHUTDOWN)(_shutdown)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_did_open)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_did_change)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_did_save)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_did_close)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_did_change_files)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(types.TEXT_DOCUMENT_INLAY_HINT)(_inlay_hints)
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))(_actions)
    try:
        server.start_io(stdin, stdout)
    finally:
        server.session.stop()
        server.placing.shutdown(cancel_futures=True)
    return 0 if server.was_shut_down else 1


def _initialized(ls: Server, params: types.InitializedParams) -> None:
    ls.session.worker.start()
    if can(ls, "workspace.did_change_watched_files.dynamic_registration"):
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(_WATCHED)])
        registration = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        ls.client_register_capability(types.RegistrationParams([registration]))


def _shutdown(ls: Server, params: None) -> None:
    ls.was_shut_down = True
    ls.session.stop()


def _did_open(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    ls.session.put(Buffer.opened(params.text_document, ls.workspace.root_path or "."))


def _did_change(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    document = params.text_document
    text = ls.workspace.get_text_document(document.uri).source
    ls.session.put(replace(ls.session.buffers[document.uri], text=text, version=document.version))


def _did_save(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    """Not every editor watches files, so a save also looks at the disk again."""
    if buffer := ls.session.buffers.get(params.text_document.uri):
        ls.session.changed_on_disk(buffer.file)
        ls.session.check_again([buffer.uri])


def _did_close(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.session.close(params.text_document.uri)
    ls.publisher.publish()


def _did_change_files(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    for path in filter(None, (to_fs_path(change.uri) for change in params.changes)):
        ls.session.changed_on_disk(os.path.realpath(path))


async def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    uri, at = params.text_document.uri, params.position

    def found() -> tuple[Mark, types.Range] | None:
        near = [(mark, span) for mark, span in ls.marks_in(uri) if _is_near(span, at)]
        return next((step for step in reversed(near) if step[1].start <= at), near[0] if near else None)

    await ls.session.until(lambda: ls.is_settled(uri) or ((step := found()) and step[0].verdict), _PROMPT_SECONDS)
    if (step := found()) is None:
        return None
    mark, span = step
    formats = can(ls, "text_document.hover.content_format")
    if not (isinstance(formats, list | tuple) and types.MarkupKind.Markdown in formats):
        return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, mark.hover), span)
    fence = "```" + max(re.findall("`+", mark.hover), key=len, default="")  # so the author's text stays text
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, f"{fence}text\n{mark.hover}\n{fence}"), span)


def _is_near(span: types.Range, at: types.Position) -> bool:
    (first, start), (last, end) = (span.start.line, span.start.character), (span.end.line, span.end.character)
    return (first, start - _MARGIN) <= (at.line, at.character) <= (last, end + _MARGIN)


async def _inlay_hints(ls: Server, params: types.InlayHintParams) -> list[types.InlayHint]:
    uri = params.text_document.uri
    asks_only_once = can(ls, "text_document.inlay_hint") and not can(ls, "workspace.inlay_hint.refresh_support")
    await ls.session.until(lambda: ls.is_settled(uri), _PATIENT_SECONDS if asks_only_once else _PROMPT_SECONDS)
    hints = ((mark, ls.positions(uri).of(mark.place).end) for mark, _ in ls.marks_in(uri) if mark.hint)
    return [
        types.InlayHint(at, mark.hint, tooltip=mark.hover, padding_left=True)
        for mark, at in hints
        if params.range.start <= at <= params.range.end
    ]


async def _actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    uri = params.text_document.uri
    if params.context.only and types.CodeActionKind.QuickFix not in params.context.only:
        return []

    def near() -> list[Mark]:
        first, last = params.range.start.line, params.range.end.line
        return [mark for mark, span in ls.marks_in(uri) if span.start.line <= last and span.end.line >= first]

    def is_decided() -> bool:
        return bool(ls.session.run_for(uri)) and all(mark.verdict for mark in near())

    def is_diagnosed() -> bool:
        """A wrong step is shown at once, and its repair is found later."""
        return all(mark.repairs or not mark.severity for mark in near())

    buffer = ls.session.buffers.get(uri)
    await ls.session.until(lambda: ls.is_settled(uri) or is_decided(), _PROMPT_SECONDS)
    await ls.session.until(lambda: ls.is_settled(uri) or is_diagnosed(), _PATIENT_SECONDS)
    run, marks = ls.session.run_for(uri), near()
    if run is None or buffer is None:
        return []
    offers = {(r.step, r.part, r.replacement): (r, mark) for mark in reversed(marks) for r in reversed(mark.repairs)}
    edits = await _edits(ls, run, [repair for repair, _ in offers.values()])
    if ls.session.buffers.get(uri) is not buffer or run.is_stale:
        return []
    return [
        types.CodeAction(
            repair.title,
            types.CodeActionKind.QuickFix,
            diagnostics=[diagnostic_of(mark, ls.positions(uri))],
            edit=_workspace_edit(ls, buffer, splices),
        )
        for repair, mark in reversed(offers.values())
        if (splices := edits[repair]) and os.path.realpath(repair.step.file) == buffer.file
    ]


async def _edits(ls: Server, run: Run, repairs: list[Repair]) -> dict[Repair, list[Splice] | None]:
    """Remembered for one run, since an editor may ask at every move of the cursor."""
    if ls.edits[0] is not run:
        ls.edits = run, {}
    known = ls.edits[1]

    def place() -> None:
        from proofcheck.lsp.repairs import edits_for  # the server starts without the reader

        if new := [repair for repair in repairs if repair not in known]:
            known.update(zip(new, edits_for(run.request, new), strict=True))

    if not known.keys() >= set(repairs):
        await asyncio.get_running_loop().run_in_executor(ls.placing, place)
    return known


def _workspace_edit(ls: Server, buffer: Buffer, splices: list[Splice]) -> types.WorkspaceEdit:
    """With its version, the editor refuses an edit once the text has changed."""
    positions = ls.positions(buffer.uri)
    edits = [types.TextEdit(positions.between(s.start, s.end), s.text.replace("\n", buffer.newline)) for s in splices]
    if not can(ls, "workspace.workspace_edit.document_changes"):
        return types.WorkspaceEdit(changes={buffer.uri: edits})
    document = types.OptionalVersionedTextDocumentIdentifier(uri=buffer.uri, version=buffer.version)
    return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, edits)])
