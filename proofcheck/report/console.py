"""The terminal: colour only where it is wanted, and a source line with a caret."""

import os
import re
import sys
from collections.abc import Iterable

import click
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from proofcheck.errors import Place, ProofcheckError

_EXCERPT_WIDTH = 100
# Control characters, line separators, the marks that reverse the direction of text, and halves of surrogate pairs.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def console(*, stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    # Rich's own reading of NO_COLOR keeps bold, and FORCE_COLOR would colour a pipe.
    coloured = stream.isatty() and not os.environ.get("NO_COLOR")
    return Console(stderr=stderr, color_system="auto" if coloured else None, soft_wrap=True, markup=False, emoji=False)


def print_lines(lines: Iterable[Text], *, stderr: bool = False) -> None:
    out = console(stderr=stderr)
    if out.color_system:
        out.print(Text("\n").join(lines))
    else:  # Rich takes longer over a long report than a cached check does
        click.echo("\n".join(line.plain for line in lines), err=stderr)


def harmless(text: str) -> str:
    """A user's text without the control characters that would steer a terminal."""
    return _CONTROL.sub(lambda found: " " if found[0].isspace() else "?", text)


def harmless_lines(text: str) -> str:
    return "\n".join(map(harmless, text.split("\n")))


def excerpt(place: Place, style: str) -> list[Text]:
    """The source line with a caret under the place. A long line is cut to the part around it."""
    line, start = harmless(place.source_line).rstrip(), place.column - 1
    if not line:
        return []
    cut = max(0, min(start - _EXCERPT_WIDTH // 2, len(line) - _EXCERPT_WIDTH))
    opening = "… " * (cut > 0)
    shown = opening + line[cut : cut + _EXCERPT_WIDTH] + " …" * (len(line) > cut + _EXCERPT_WIDTH)
    marked = line[start : min(start + place.width, cut + _EXCERPT_WIDTH)]
    caret = " " * cell_len(opening + line[cut:start]) + "^" * max(1, cell_len(marked))
    number = f"{place.line:>5}"
    return [
        Text.assemble((f"{number} | ", "dim"), shown),
        Text.assemble((f"{'':{len(number)}} | ", "dim"), (caret, style)),
    ]


def print_notes(file: str, notes: Iterable[str]) -> None:
    for note in notes:
        line = Text.assemble((harmless(f"{file}: "), "bold"), ("note", "bold blue"), harmless(f": {note}"))
        print_lines([line], stderr=True)


def print_error(error: ProofcheckError) -> None:
    where = f"{error.place}: " if error.place else ""
    message = harmless_lines(error.message)
    heading = Text.assemble((harmless(where), "bold"), ("error: ", "bold red"), message)
    print_lines([heading, *(excerpt(error.place, "bold red") if error.place else ())], stderr=True)
