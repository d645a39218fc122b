"""Progress on standard error, once a run has turned out to be long. It starts no thread, since workers are forked."""

import shutil
import sys
import time
from typing import Self

from click import style

from proofcheck.errors import Place
from proofcheck.report.console import harmless, heading, is_terminal, print_lines

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_LOG_LINES = 10.0


class Progress:
    """`task` is such as "checking 30 steps"."""

    def __init__(self, task: str) -> None:
        self._task, self._redraws, self._start = task, is_terminal(sys.stderr), time.monotonic()
        self._quiet_until = self._start + (_QUIET_SECONDS if self._redraws else _SECONDS_BETWEEN_LOG_LINES)
        self._due = self._quiet_until
        self._drawn = self._in_hand = ""
        self._wrong: set[Place] = set()
        self._unshown: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._erase()

    def begin(self, place: Place) -> None:
        self._in_hand = harmless(f", at {place}")

    def wrong(self, place: Place, verdict: str, reason: str) -> None:
        """A refuted or suspect step, ahead of the report."""
        if place not in self._wrong:
            self._wrong.add(place)
            self._unshown.append(heading(place, style(f"found {verdict}", "red"), harmless(reason)))
            self._show_wrong()

    def show(self, share: float) -> None:
        self._show_wrong()
        if (now := time.monotonic()) < self._due:
            return
        self._due = now + (0.1 if self._redraws else _SECONDS_BETWEEN_LOG_LINES)
        bar = f"[{'#' * round(10 * share):<10}] " if self._redraws else ""
        line = f"{self._task}: {bar}{share:.0%} after {now - self._start:.0f} s"
        if not self._redraws:
            return print(line + self._in_hand, file=sys.stderr, flush=True)
        # A line that wraps cannot be drawn over. The end of a place says the most.
        width = shutil.get_terminal_size().columns - 1
        room = width - len(line)
        line += self._in_hand if len(self._in_hand) <= room else f", …{self._in_hand[3 - room :]}" if room > 9 else ""
        print(line[:width].ljust(len(self._drawn)), end="\r", file=sys.stderr, flush=True)
        self._drawn = line[:width]

    def _show_wrong(self) -> None:
        if self._unshown and time.monotonic() >= self._quiet_until:
            self._erase()
            print_lines(self._unshown, stderr=True)
            self._unshown = []

    def _erase(self) -> None:
        if self._drawn:
            print(" " * len(self._drawn), end="\r", file=sys.stderr, flush=True)
            self._drawn = ""
