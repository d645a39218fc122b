"""The containers that are open at a place in a document."""

from __future__ import annotations

from collections import Counter

from proofcheck.errors import Place
from proofcheck.read.events import boundaries
from proofcheck.read.files.markdown.containers import Container
from proofcheck.read.files.tex.scanner import Scanner


class Nesting:
    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.hidden = 0  # how many of them hide their contents
        self._open: list[tuple[Container, Place]] = []
        self._markers: Counter[str] = Counter()

    def open(self, container: Container, place: Place) -> None:
        self._open.append((container, place))
        self._markers[container.marker] += 1
        self.hidden += container.hidden
        self.scanner.keep("begin", container.environment)
        self.scanner.events += boundaries(container.environment, begins=True)

    def close(self, marker: str) -> None:
        """Close the innermost container of a kind, and whatever was left open inside it."""
        while self._markers[marker]:
            container = self._open[-1][0]
            self._pop(left_open=container.marker != marker)
            if container.marker == marker:
                return

    def finish(self) -> None:
        while self._open:
            self._pop(left_open=True)

    def _pop(self, *, left_open: bool) -> None:
        container, place = self._open.pop()
        self._markers[container.marker] -= 1
        self.hidden -= container.hidden
        self.scanner.keep("end", container.environment)
        self.scanner.events += boundaries(container.environment, begins=False)
        if left_open and container.hidden:
            cause = "this hidden block is never closed, so the displays after it were not checked"
            self.scanner.note(f"{place}: {cause}", incomplete=True)
