"""Work, and computations that can pause."""

from __future__ import annotations

from collections.abc import Generator
from typing import TypeAlias, TypeVar

T = TypeVar("T")
# It yields wherever it may be paused, and returns its result. It never learns whether it was paused.
Task: TypeAlias = Generator[None, None, T]


class Exhausted(Exception):
    """The search has done all the work that it may."""


class Budget:
    """Counts work and not time, so that a verdict does not depend on the machine."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.spent = 0.0

    def spend(self, work: float = 1) -> None:
        self.spent += work
        if self.spent > self.limit:
            raise Exhausted


def finish(task: Task[T]) -> T:
    """Run a task without a pause."""
    try:
        while True:
            next(task)
    except StopIteration as stop:
        result: T = stop.value
        return result
