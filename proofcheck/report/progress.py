"""Progress on standard error, once a run has turned out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from proofcheck.report.console import is_terminal

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_LOG_LINES = 10.0


@contextmanager
def progress(steps: int) -> Iterator[Callable[[float], None]]:
    """Yields a function to call with the share that is done. It starts no thread, since workers are forked."""
    redraws = is_terminal(sys.stderr)
    start = time.monotonic()
    due = start + (_QUIET_SECONDS if redraws else _SECONDS_BETWEEN_LOG_LINES)
    drawn = ""

    def show(share: float) -> None:
        nonlocal due, drawn
        if (now := time.monotonic()) < due:
            return
        due = now + (0.1 if redraws else _SECONDS_BETWEEN_LOG_LINES)
        bar = f"[{'#' * round(20 * share):<20}] " if redraws else ""
        drawn = f"checking {steps:,} steps: {bar}{share:.0%} after {now - start:.0f} s"
        print(drawn, end="\r" if redraws else "\n", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if redraws and drawn:
            print(" " * len(drawn), end="\r", file=sys.stderr, flush=True)
