"""Stretches of a source, and their replacement."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

from proofcheck.errors import Place
from proofcheck.read.glyphs.glyph import Glyphs, every_glyph
from proofcheck.read.source import Source, from_text


@dataclass(frozen=True)
class Splice:
    """`text` in the place of what stands from `start` up to `end`."""

    start: Place
    end: Place
    text: str

    @classmethod
    def of(cls, source: Source, start: int, end: int, text: str) -> Splice:
        return cls(source.place(start, start), source.place(end, end), text)


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """The splices are in order, and apart."""
    text = from_text("", text).text
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    for splice in reversed(list(splices)):
        start, end = (starts[place.line - 1] + place.column - 1 for place in (splice.start, splice.end))
        text = text[:start] + splice.text + text[end:]
    return text


def extent_of(glyphs: Glyphs, source: Source) -> tuple[int, int] | None:
    """From the first of their tokens to the last, if all stand in this source. Outer braces are not among them."""
    tokens = [glyph.token for glyph in every_glyph(glyphs)]
    if not tokens or any(token.source is not source for token in tokens):
        return None
    return min(token.start for token in tokens), max(token.end for token in tokens)
