"""Places in a source, and the error that a user can act on."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Place:
    """A stretch of one line of a source. Lines and columns count from 1."""

    file: str
    line: int = 1
    column: int = 1
    width: int = 1
    source_line: str = ""
    cell: int | None = None

    def __str__(self) -> str:
        cell = "" if self.cell is None else f":cell {self.cell}"
        return f"{self.file}{cell}:{self.line}:{self.column}"


class ProofcheckError(Exception):
    """Bad input. The message names the cause and the fix."""

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(message, place)
        self.message = message
        self.place = place

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message
