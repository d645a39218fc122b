"""The order in which steps are checked: that of the text, but for a theorem's steps, which wait for its proof."""

from __future__ import annotations

from proofcheck.read.events import Boundary


class Order:
    """Steps are known by their positions. A theorem's proof is the next `proof`, unless a step stands between them."""

    def __init__(self) -> None:
        self._positions: list[int] = []
        self._count = 0
        self._theorem: list[int] = []  # the steps of the last theorem, while its proof may still follow
        self._in_theorem = False
        self._proving: list[list[int]] = []  # for each open proof, the steps of its theorem

    @property
    def waiting(self) -> list[int]:
        """The steps that the open proofs are to prove, and so may not use."""
        return [position for theorem in self._proving for position in theorem]

    def add_step(self) -> None:
        if not self._in_theorem:
            self._release()
        (self._theorem if self._in_theorem else self._positions).append(self._count)
        self._count += 1

    def cross(self, boundary: Boundary) -> None:
        if boundary in ("begin definition", "end definition"):
            return
        if boundary == "begin proof":
            self._proving.append(self._theorem)
            self._theorem = []
        elif boundary != "end theorem":
            self._release()
        if boundary == "end proof" and self._proving:
            self._positions += self._proving.pop()
        self._in_theorem = boundary == "begin theorem"

    def finish(self) -> tuple[int, ...]:
        self._release()
        while self._proving:
            self.cross("end proof")
        return tuple(self._positions)

    def _release(self) -> None:
        self._positions += self._theorem
        self._theorem = []
