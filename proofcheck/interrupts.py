"""Ctrl-C, at any moment. This module imports little, since it is loaded before everything else."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import NoReturn

INTERRUPTED = 130


def _exit_at_once(*_: object) -> NoReturn:
    """End the process without unwinding. Workers end by themselves when their parent does."""
    with suppress(OSError):
        os.write(2, b"interrupted\n")
    os._exit(INTERRUPTED)


def exit_on_ctrl_c() -> None:
    if _is_heeded():
        signal.signal(signal.SIGINT, _exit_at_once)


def _is_heeded() -> bool:
    """A shell starts a background job with the signal ignored, and a program that embeds us may have a handler."""
    is_ours = signal.getsignal(signal.SIGINT) in (signal.default_int_handler, _exit_at_once)
    return is_ours and threading.current_thread() is threading.main_thread()


@contextmanager
def never_lost() -> Iterator[None]:
    """After Ctrl-C, the block ends in KeyboardInterrupt, or else the process ends at once.

    Python drops an exception that is raised in a finaliser or a fork hook, and libraries turn one into others,
    most of all while they are imported.
    """
    if not _is_heeded():
        yield
        return
    interrupted = False
    usual_hook = sys.unraisablehook

    def on_signal(number: int, frame: FrameType | None) -> None:
        nonlocal interrupted
        if interrupted or is_importing(frame):
            _exit_at_once()
        interrupted = True
        raise KeyboardInterrupt

    def on_dropped(dropped: "sys.UnraisableHookArgs") -> None:
        if not interrupted:
            usual_hook(dropped)
        elif dropped.exc_type is KeyboardInterrupt:
            _exit_at_once()

    sys.unraisablehook = on_dropped
    usual_handler = signal.signal(signal.SIGINT, on_signal)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual_handler)
        sys.unraisablehook = usual_hook
        if interrupted:
            raise KeyboardInterrupt


@contextmanager
def postponed() -> Iterator[None]:
    """Ctrl-C waits until the block ends. A process that starts in it has the signal blocked."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def is_importing(frame: FrameType | None) -> bool:
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None
