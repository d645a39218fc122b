"""Texts, and the tokens that point into them."""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from proofcheck.errors import Place, ProofcheckError
from proofcheck.read import limits

_PACKAGES = (".sty", ".cls", ".clo", ".def", ".cfg")
_BUFFERS: ContextVar[tuple[Mapping[str, str], set[str]] | None] = ContextVar("buffers", default=None)


@dataclass(frozen=True, eq=False)
class Source:
    file: str
    text: str
    cell: int | None = None

    @cached_property
    def is_package(self) -> bool:
        return Path(self.file).suffix in _PACKAGES

    @cached_property
    def _lines(self) -> tuple[list[int], list[str]]:
        return [0, *(newline.end() for newline in re.finditer("\n", self.text))], self.text.split("\n")

    def place(self, start: int, end: int) -> Place:
        starts, lines = self._lines
        row = bisect_right(starts, start) - 1
        column = start - starts[row]
        width = max(1, min(end - start, len(lines[row]) - column))
        return Place(self.file, row + 1, column + 1, width, lines[row], self.cell)


@dataclass(slots=True, eq=False)
class Token:
    """A command or a character. A token from the body of a macro points at the macro's use."""

    text: str
    source: Source
    start: int
    end: int
    spaced: bool = False  # white space precedes it
    final: bool = False  # never expanded again: `\let` copied it from a command that was built in

    @property
    def place(self) -> Place:
        return self.source.place(self.start, self.end)

    @property
    def is_command(self) -> bool:
        return self.text[0] == "\\"

    def respelled(self, text: str, spaced: bool = False) -> Token:
        return Token(text, self.source, self.start, self.end, spaced)


class Unreadable(ProofcheckError):
    """A formula is malformed, ill-sorted or outside the notation."""

    place: Place

    def __init__(self, message: str, token: Token) -> None:
        super().__init__(message, token.place)


@contextmanager
def with_buffers(texts: Mapping[str, str]) -> Iterator[set[str]]:
    """Read an editor's texts in the place of the files with these real paths. Gives the real paths of all it reads."""
    asked: set[str] = set()
    token = _BUFFERS.set((texts, asked))
    try:
        yield asked
    finally:
        _BUFFERS.reset(token)


def buffer_of(file: str | Path) -> str | None:
    if (buffers := _BUFFERS.get()) is None or "\0" in str(file):
        return None
    texts, asked = buffers
    asked.add(real := os.path.realpath(file))
    return texts.get(real)


def is_file(path: str | Path) -> bool:
    """A buffer counts, though it may never have been saved."""
    return buffer_of(path) is not None or os.path.isfile(path)


def load(file: str, place: Place | None = None) -> Source:
    """Read a file. `place` is where another file asks for it."""
    path = Path(file)
    limit = limits.NOTEBOOK_BYTES if path.suffix.lower() == ".ipynb" else limits.FILE_BYTES
    buffer = buffer_of(file)
    try:
        if buffer is None and path.exists() and not path.is_file():
            raise ProofcheckError(f"cannot read {file}: it is not a regular file", place)
        if (path.stat().st_size if buffer is None else len(buffer)) > limit:
            raise ProofcheckError(f"{file} is past the limit of {limit // 10**6} MB: split it into parts", place)
        # Nothing of a package is printed but what its macros hold, and there a replaced byte has no reading.
        errors = "replace" if path.suffix in _PACKAGES else "strict"
        text = path.read_text(encoding="utf-8-sig", errors=errors) if buffer is None else from_text(file, buffer).text
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        cause = f"the byte 0x{error.object[error.start]:02x} is not UTF-8: save the file as UTF-8"
        raise ProofcheckError(cause, Place(file, line)) from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise ProofcheckError(f"cannot open {file}: {cause.lower()}. Check the path", place) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise ProofcheckError("this is not UTF-8 text (it holds a zero byte): save it as UTF-8", Place(file, line))
    return Source(file, text)


def from_text(file: str, text: str, cell: int | None = None) -> Source:
    """A source with the line ends that reading a file would give."""
    return Source(file, re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")), cell)
