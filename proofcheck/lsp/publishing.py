"""What the server says unasked: diagnostics, progress, and that the inlay hints have changed."""

from __future__ import annotations

import asyncio
import os
import time
import uuid
from contextlib import suppress

from lsprotocol import types
from pygls.capabilities import get_capability  # type: ignore[attr-defined]
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path

from proofcheck.lsp.buffers import Positions
from proofcheck.lsp.messages import Mark
from proofcheck.lsp.session import Run, Session

_SEVERITIES = {severity.name.lower(): severity for severity in types.DiagnosticSeverity}
_NEWS_SECONDS = 0.3  # between two publications of a run that is not over
_PROGRESS_SECONDS = 1  # a shorter run shows none


def can(server: LanguageServer, capability: str) -> object:
    return get_capability(server.client_capabilities, capability)


def diagnostic_of(mark: Mark, positions: Positions) -> types.Diagnostic:
    severity = _SEVERITIES[mark.severity or "hint"]
    return types.Diagnostic(positions.of(mark.place), mark.message, severity, mark.verdict or None, source="proofcheck")


class Publisher:
    def __init__(self, server: LanguageServer, session: Session) -> None:
        self._server, self._session = server, session
        self._shown: dict[str, tuple[str, list[types.Diagnostic]]] = {}  # for each file, its URI and diagnostics
        self._hints: object = []
        self._timer: asyncio.TimerHandle | None = None
        self._progress: dict[Run, asyncio.Task[None]] = {}

    def on_report(self, run: Run) -> None:
        if run.is_final:
            self.publish(run)
            if run.status:
                self._log(run)
            return
        self._timer = self._timer or asyncio.get_running_loop().call_later(_NEWS_SECONDS, self.publish)
        if run not in self._progress and can(self._server, "window.work_done_progress"):
            self._progress[run] = asyncio.create_task(self._show_progress(run))
            self._progress[run].add_done_callback(lambda _: self._progress.pop(run))

    def publish(self, finished: Run | None = None) -> None:
        """All that has changed. A finished run confirms its buffers' diagnostics, even if they have not."""
        if self._timer:
            self._timer.cancel()
            self._timer = None
        for file in sorted(self._session.files | self._shown.keys()):
            runs = self._session.runs_for(file)
            if not any(run.is_stale for run in runs):
                self._publish(file, runs, is_due=finished in runs)
        hints = [[mark.hint for mark in run.steps.values() if mark.hint] + [id(run)] for run in self._current_runs()]
        if hints != self._hints and can(self._server, "workspace.inlay_hint.refresh_support"):
            self._server.workspace_inlay_hint_refresh(None)
        self._hints = hints

    def _current_runs(self) -> list[Run]:
        return list(filter(None, map(self._session.run_for, self._session.buffers)))

    def _publish(self, file: str, runs: list[Run], *, is_due: bool) -> None:
        buffer = self._session.buffer_of(file)
        positions = Positions(self._server.workspace.position_codec, buffer)
        marks = {(m.place, m.message): m for run in runs for m in run.marks if m.severity and m.file == file}
        diagnostics = [diagnostic_of(mark, positions) for mark in marks.values()]
        old_uri, old = self._shown.pop(file, ("", []))
        uri = buffer.uri if buffer else old_uri or (from_fs_path(file) or "")
        if old and old_uri != uri:  # the editor spells it otherwise than we did
            self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(old_uri, []))
            old = []
        if diagnostics != old or (is_due and buffer):
            version = buffer.version if buffer else None
            self._server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics, version))
        if diagnostics:
            self._shown[file] = uri, diagnostics

    def _log(self, run: Run) -> None:
        buffer = self._session.buffers[run.uri]
        text = f"{buffer.uri}, version {buffer.version}, after {time.monotonic() - run.began:.2f} s: {run.status}"
        self._server.window_log_message(types.LogMessageParams(types.MessageType.Log, text))

    async def _show_progress(self, run: Run) -> None:
        def is_over() -> bool:
            return run.is_final or self._session.running is not run

        await self._session.until(is_over, _PROGRESS_SECONDS)
        if is_over():
            return
        progress, token = self._server.work_done_progress, str(uuid.uuid4())
        with suppress(JsonRpcException):  # the editor may decline
            await progress.create_async(token)
            title = f"Checking {os.path.basename(run.request.path)}"
            progress.begin(token, types.WorkDoneProgressBegin(title, percentage=0))
            while not is_over():
                share = sum(bool(mark.verdict) for mark in run.steps.values()) / max(1, len(run.steps))
                progress.report(token, types.WorkDoneProgressReport(message=run.status, percentage=int(100 * share)))
                await self._session.until(is_over, _NEWS_SECONDS)
            progress.end(token, types.WorkDoneProgressEnd())
