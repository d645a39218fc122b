"""The process that checks. It stays between edits, so its imports and caches are paid for once."""

from __future__ import annotations

import _thread
import asyncio
import multiprocessing
import os
import queue
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from types import FrameType

from proofcheck.errors import Place
from proofcheck.interrupts import is_importing
from proofcheck.lsp.messages import Mark, Report, Request

_GRACE_SECONDS = 10  # for a cancelled run to end. After that it is stuck in compiled code, and a new process is quicker
_PACKAGE = str(Path(__file__).parents[1])
_DIED = "the process that checked this document died, perhaps for lack of memory"


class Worker:
    """The server's end. `hear` gets each report of a run, and then None once the worker is free again."""

    def __init__(self, prepare: Callable[[], None], cache_folder: Path, hear: Callable[[Report | None], None]) -> None:
        self._arguments, self._hear = (prepare, cache_folder), hear
        self._process: multiprocessing.process.BaseProcess | None = None
        self._request: Request | None = None
        self._deadline: asyncio.TimerHandle | None = None  # set once the run is cancelled

    def start(self) -> None:
        if self._process is None:
            context = multiprocessing.get_context("spawn")  # the server has threads, so it must not fork
            self._connection, theirs = context.Pipe()
            self._process = context.Process(target=_work, args=(theirs, *self._arguments), daemon=True)
            self._process.start()
            theirs.close()
            arguments = self._connection, asyncio.get_running_loop()
            threading.Thread(target=self._listen, args=arguments, daemon=True).start()

    def run(self, request: Request) -> None:
        self.start()
        self._request = request
        self._send(request)

    def cancel(self) -> None:
        if self._request and self._process and not self._deadline:
            self._deadline = asyncio.get_running_loop().call_later(_GRACE_SECONDS, self._process.kill)
            self._send(None)

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._process = None

    def _send(self, message: Request | None) -> None:
        with suppress(OSError):  # `_listen` reports a death
            self._connection.send(message)

    def _listen(self, connection: Connection, loop: asyncio.AbstractEventLoop) -> None:
        with suppress(RuntimeError):  # the loop has closed
            with suppress(EOFError, OSError):
                while True:
                    loop.call_soon_threadsafe(self._on_message, connection.recv())
            loop.call_soon_threadsafe(self._on_death)

    def _on_message(self, report: Report | None) -> None:
        if report is None:
            if self._deadline:
                self._deadline.cancel()
            self._request = self._deadline = None
        if not self._deadline:
            self._hear(report)

    def _on_death(self) -> None:
        self.stop()
        if self._request:
            self._on_message(_failure(self._request, _DIED))
            self._on_message(None)


def _failure(request: Request, cause: str) -> Report:
    remark = Mark(Place(request.path, width=0), "error", "warning", f"not checked: {cause}")
    return Report({}, (remark,), frozenset(request.texts), "not checked", is_final=True)


class _Cancelled(BaseException):
    """No handler of faults takes it for one."""


class _Inbox:
    """The worker's end. A thread reads the server's messages, so that a cancellation can reach a step in hand."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._requests: queue.SimpleQueue[tuple[Request, threading.Event]] = queue.SimpleQueue()
        self._in_hand = self._cancelled = threading.Event()  # each run has one, which is set when it is over
        self.may_interrupt = False
        signal.signal(signal.SIGINT, self._on_signal)
        threading.Thread(target=self._listen, daemon=True).start()

    def next(self) -> tuple[Request, threading.Event]:
        request, self._in_hand = self._requests.get()
        return request, self._in_hand

    def _listen(self) -> None:
        over = self._in_hand
        try:
            while True:
                if (request := self._connection.recv()) is not None:
                    self._requests.put((request, over := threading.Event()))
                    continue
                self._cancelled = over
                while not over.is_set() and not self._connection.poll():
                    _thread.interrupt_main()
                    over.wait(0.005)
        finally:
            os._exit(0)  # the server is gone

    def _on_signal(self, number: int, frame: FrameType | None) -> None:
        """Stop only in our own code, which expects an error at any call. A library may be changing its state."""
        file = frame.f_code.co_filename if frame else ""
        is_safe = file.startswith(_PACKAGE) and file != __file__ and not is_importing(frame)
        if self.may_interrupt and self._cancelled is self._in_hand and is_safe:
            self.may_interrupt = False
            raise _Cancelled


def _work(connection: Connection, prepare: Callable[[], None], cache_folder: Path) -> None:
    inbox = _Inbox(connection)
    prepare()
    from proofcheck.check import Faults
    from proofcheck.lsp.analysis import analyse

    while True:
        request, over = inbox.next()
        faults = Faults()
        inbox.may_interrupt = True
        with suppress(_Cancelled):
            report = faults.attempt("reader", analyse, request, cache_folder, connection.send)
            connection.send(report or _failure(request, "; ".join([*faults.limits, *faults.alarms])))
        inbox.may_interrupt = False
        over.set()
        connection.send(None)
