"""The terminal: colour only where it is wanted, and a source line with a caret."""

import os
import re
import sys
from collections.abc import Iterable
from typing import TextIO

import click
from click import style

from proofcheck.errors import Place, ProofcheckError

_EXCERPT_WIDTH = 100
# Control characters, line separators, the marks that reverse the direction of text, and halves of surrogate pairs.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def is_terminal(stream: TextIO) -> bool:
    """Whether it is one that shows colours and redraws a line."""
    return stream.isatty() and os.environ.get("TERM", "").lower() not in ("dumb", "unknown")


def print_lines(lines: Iterable[str], *, stderr: bool = False) -> None:
    coloured = is_terminal(sys.stderr if stderr else sys.stdout) and not os.environ.get("NO_COLOR")
    click.echo("\n".join(lines), err=stderr, color=coloured)


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def harmless(text: str) -> str:
    """A user's text without the control characters that would steer a terminal."""
    return _CONTROL.sub(lambda found: " " if found[0].isspace() else "?", text)


def harmless_lines(text: str) -> str:
    return "\n".join(map(harmless, text.split("\n")))


def excerpt(place: Place, colour: str) -> list[str]:
    """The source line with a caret under the place. A long line is cut to the part around it."""
    line, start = harmless(place.source_line).rstrip(), place.column - 1
    if not line:
        return []
    cut = max(0, min(start - _EXCERPT_WIDTH // 2, len(line) - _EXCERPT_WIDTH))
    end = cut + _EXCERPT_WIDTH
    opening, closing = "… " if cut else "", " …" if len(line) > end else ""
    marked = line[start : min(start + place.width, end)]
    caret = " " * _width(opening + line[cut:start]) + "^" * max(1, _width(marked))
    number = f"{place.line:>5}"
    return [
        style(f"{number} | ", dim=True) + opening + line[cut:end] + closing,
        style(f"{'':{len(number)}} | ", dim=True) + style(caret, colour, bold=True),
    ]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len  # most reports do without Rich

    return cell_len(text)


def heading(place: Place | str | None, label: str, text: str) -> str:
    """Such as "notes.tex:3:1: note: text". The label is styled already."""
    where = style(harmless(f"{place}: "), bold=True) if place else ""
    return f"{where}{label}: {text}"


def note(place: Place | str, text: str) -> str:
    return heading(place, style("note", "blue", bold=True), harmless(text))


def print_notes(file: str, notes: Iterable[str]) -> None:
    for text in notes:
        print_lines([note(file, text)], stderr=True)


def print_error(error: ProofcheckError) -> None:
    message = heading(error.place, style("error", "red", bold=True), harmless_lines(error.message))
    print_lines([message, *(excerpt(error.place, "red") if error.place else ())], stderr=True)
