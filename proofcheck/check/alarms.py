"""Faults of proofcheck's own. Each costs one part of the work on one step, and is never passed over in silence."""

from __future__ import annotations

import os
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

T = TypeVar("T")
LOG_VARIABLE = "PROOFCHECK_ALARM_LOG"


class Stopped(BaseException):
    """Carries what a caller's callback raised, as its `error`, past the handlers of our own faults."""

    def __init__(self, error: Exception) -> None:
        self.error = error


@contextmanager
def passed_on() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise Stopped(error) from None


class Faults:
    """What went wrong in the work on one step."""

    def __init__(self) -> None:
        self._alarms: dict[str, None] = {}
        self._limits: dict[str, None] = {}

    @property
    def alarms(self) -> tuple[str, ...]:
        return tuple(self._alarms)

    @property
    def limits(self) -> tuple[str, ...]:
        """The parts that ran out of stack or memory, which is no fault of theirs."""
        return tuple(self._limits)

    def add(self, alarms: Iterable[str]) -> None:
        self._alarms |= dict.fromkeys(alarms)

    def attempt(self, part: str, work: Callable[..., T], *arguments: Any, **options: Any) -> T | None:
        try:
            return work(*arguments, **options)
        except (RecursionError, MemoryError):
            self._limits[f"the step is too large for the {part}"] = None
        except Exception as error:
            alarm = f"internal error in the {part} ({type(error).__name__}: {str(error)[:200]}), please report it"
            self._alarms[alarm] = None
            log(f"{alarm}\n{traceback.format_exc()}")
        return None


def log(alarm: str) -> None:
    """Append to the file that the environment names, if any. Workers inherit it."""
    if path := os.environ.get(LOG_VARIABLE):
        # The alarm is in the report anyway, so a log that cannot be written loses only its traceback.
        with suppress(OSError), open(path, "a", encoding="utf-8", errors="backslashreplace") as file:
            file.write(alarm + "\n")
