"""The open documents: which one the worker checks next, and what is known of each."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from proofcheck.lsp.buffers import Buffer
from proofcheck.lsp.messages import Mark, Report, Request
from proofcheck.lsp.worker import Worker

_PAUSE_SECONDS = 0.05  # in the typing, before a run starts


@dataclass(eq=False)
class Run:
    """One check of one buffer, and what it has found so far."""

    uri: str
    request: Request
    began: float = field(default_factory=time.monotonic)
    steps: dict[int, Mark] = field(default_factory=dict)
    remarks: tuple[Mark, ...] = ()
    sources: frozenset[str] = frozenset()
    status: str = ""
    is_final: bool = False
    is_stale: bool = False

    @property
    def marks(self) -> list[Mark]:
        return [*self.steps.values(), *self.remarks]

    def has_steps_in(self, file: str) -> bool:
        return any(mark.file == file for mark in self.steps.values())


class Session:
    """`on_report` hears of a run whenever it has found more."""

    def __init__(self, prepare: Callable[[], None], cache_folder: Path, on_report: Callable[[Run], None]) -> None:
        self.worker = Worker(prepare, cache_folder, self._hear)
        self.buffers: dict[str, Buffer] = {}  # by URI, the last edited last
        self.running: Run | None = None
        self._runs: dict[str, Run] = {}  # for each buffer, the latest that has reported
        self._due: set[str] = set()
        self._on_report = on_report
        self._timer: asyncio.TimerHandle | None = None
        self._news = asyncio.Event()

    def put(self, buffer: Buffer) -> None:
        self.buffers.pop(buffer.uri, None)
        self.buffers[buffer.uri] = buffer
        self._due.add(buffer.uri)
        self.changed(buffer.file)

    def close(self, uri: str) -> None:
        if buffer := self.buffers.pop(uri, None):
            self._runs.pop(uri, None)
            self._due.discard(uri)
            self.changed(buffer.file)

    def changed(self, file: str) -> None:
        """A text is no longer what it was. Whatever is in hand gives way, and is taken up again later."""
        for run in self._runs.values():
            if file in run.sources:
                run.is_stale = True
                self._due.add(run.uri)
        if self.running and not self.running.is_final:
            self._due |= {self.running.uri} & self.buffers.keys()
            self.worker.cancel()
        self._start_soon()

    def changed_on_disk(self, file: str) -> None:
        """A buffer hides its file."""
        if Path(file).name == "pyproject.toml":
            for buffer in self.buffers.values():
                self.changed(buffer.file)
        elif not self.buffer_of(file) and any(file in run.sources for run in self._runs.values()):
            self.changed(file)

    def check_again(self, uris: Iterable[str]) -> None:
        """Their files may have changed unseen."""
        self._due.update(uris)
        self._start_soon()

    def stop(self) -> None:
        self.buffers.clear()
        self._runs.clear()
        self.worker.stop()

    def buffer_of(self, file: str) -> Buffer | None:
        return next((buffer for buffer in reversed(self.buffers.values()) if buffer.file == file), None)

    @property
    def files(self) -> set[str]:
        """Those that are open, or have marks."""
        marked = {mark.file for run in self._runs.values() for mark in run.marks}
        return marked | {buffer.file for buffer in self.buffers.values()}

    def runs_for(self, file: str) -> list[Run]:
        """An open file speaks for itself, unless it is a part of an open document and was read without that."""
        buffer = self.buffer_of(file)
        if buffer is None:
            return [run for run in self._runs.values() if any(mark.file == file for mark in run.marks)]
        own = self._runs.get(buffer.uri)
        others = (run for run in self._runs.values() if run is not own and run.has_steps_in(file))
        wholes = [run for run in others if own is None or self.buffers[run.uri].file not in own.sources]
        return wholes[:1] or ([own] if own else [])

    def run_for(self, uri: str) -> Run | None:
        """The run that speaks for a buffer as it now stands."""
        buffer = self.buffers.get(uri)
        runs = self.runs_for(buffer.file) if buffer else []
        is_current = buffer and runs and not runs[0].is_stale and runs[0].request.texts.get(buffer.file) == buffer.text
        return runs[0] if is_current else None

    async def until(self, is_ready: Callable[[], object], seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not is_ready():
                    await self._news.wait()

    def _start_soon(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self._on_pause)

    def _on_pause(self) -> None:
        self._timer = None
        self._start()

    def _start(self) -> None:
        recent = list(reversed(self.buffers.values()))
        speakers = (run.uri for buffer in recent[:1] for run in self.runs_for(buffer.file))
        uri = next((uri for uri in (*speakers, *(each.uri for each in recent)) if uri in self._due), None)
        if uri and not self.running and not self._timer:
            self._due.discard(uri)
            texts = {buffer.file: buffer.text for buffer in (*self.buffers.values(), self.buffers[uri])}
            self.running = Run(uri, Request(self.buffers[uri].path, texts))
            self.worker.run(self.running.request)

    def _hear(self, report: Report | None) -> None:
        run = self.running
        if report is None:
            self.running = None
            self._start()
        elif run and run.uri in self.buffers:
            earlier = self._runs.get(run.uri)
            steps = _with_diagnostics_of(earlier, report) if earlier and earlier is not run else report.steps
            run.steps = dict(report.steps) if report.is_final else run.steps | dict(steps)
            run.remarks = report.remarks if report.is_final else run.remarks + report.remarks
            run.sources |= {*report.sources, self.buffers[run.uri].file}
            run.status, run.is_final = report.status, report.is_final
            self._runs[run.uri] = run
            self._on_report(run)
            self._news.set()
            self._news = asyncio.Event()


def _with_diagnostics_of(earlier: Run, report: Report) -> dict[int, Mark]:
    """Until a step is decided anew, an unchanged line keeps its diagnostic, which would else blink at every key."""

    def key(mark: Mark) -> object:
        return mark.extent and (mark.file, mark.extent[0].source_line, mark.extent[0].column, mark.place.source_line)

    shown = {key(mark): mark for mark in earlier.steps.values() if mark.severity}
    steps = dict(report.steps)
    for position, mark in steps.items():
        if old := shown.get(key(mark)):
            place = replace(old.place, line=mark.place.line)
            steps[position] = replace(mark, place=place, severity=old.severity, message=old.message)
    return steps
