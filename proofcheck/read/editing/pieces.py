"""A formula cut into the pieces that an edit may replace, each under a key that its other spellings share."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple, TypeAlias

from proofcheck.read import vocabulary as v
from proofcheck.read.editing.splices import extent_of
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, every_glyph, spell
from proofcheck.read.layout.links import Link
from proofcheck.read.source import Source


def _any_of(commands: Iterable[str]) -> str:
    return rf"(?:{'|'.join(map(re.escape, sorted(commands)))})(?![A-Za-z])"


_TOKEN = r"(?:\\[A-Za-z]+|\\.|[^\s{}%][\u0300-\u036f]*)"
_STYLE = _any_of(v.ACCENTS | v.FONTS | {r"\bm"})
_SYMBOL = rf"(?:{_STYLE}\s*)+(?:\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}}|{_TOKEN})|{_TOKEN}"
_SIZE = re.compile(_any_of(v.SIZES))
# A script of one symbol is one piece, since a longer one would need braces that the source may lack.
_SCRIPT = rf"[_^]\s*(?:\{{\s*(?:{_SYMBOL})\s*\}}|\{{|{_SYMBOL})"
_PIECE = re.compile(rf"%[^\n]*|{_SCRIPT}|(?:{_SIZE.pattern}\s*)?(?:{_SYMBOL})|[{{}}]", re.DOTALL)
_SYNONYMS = v.ALIASES | v.WIDE_ACCENTS | {name: bar for name, (bar, _) in v.SIDED_BARS.items()}
_PAST_END = 2_000  # characters in which the braces of a side must close

Macros: TypeAlias = Mapping[tuple[str, ...], str]  # the author's name for a run of keys


class Piece(NamedTuple):
    key: str
    text: str
    start: int
    end: int

    @property
    def depth(self) -> int:
        """How it changes the depth of braces."""
        return 1 if self.key in ("{", "_{", "^{") else -1 if self.key == "}" else 0


def pieces_of(text: str, start: int = 0, end: int | None = None) -> list[Piece]:
    found = _PIECE.finditer(text, start, len(text) if end is None else end)
    return [Piece(_key(each[0]), each[0], *each.span()) for each in found]


def _key(text: str) -> str:
    if re.fullmatch(r"[_^]?\s*[{}]", text):
        return "".join(text.split())
    tokens = re.findall(_TOKEN, _SIZE.sub("", text))
    spelled = (part for each in tokens for part in (v.unicode_spelling(each) if len(each) == 1 else [each]))
    return " ".join(_SYNONYMS.get(part, part) for part in spelled if part not in ("{", "}"))


def typed_pieces(side: Glyphs, source: Source) -> list[Piece]:
    """The side as it stands in the source, with the braces that belong to it. Empty if it has no such stretch."""
    if (extent := extent_of(side, source)) is None:
        return []
    start, end = extent
    # A % before the side on its line opens a `claim`, or is prose of Markdown.
    near = pieces_of(source.text, max(source.text.rfind(mark, 0, start) for mark in "\n%") + 1, end + _PAST_END)
    first, last = sum(piece.end <= start for piece in near), sum(piece.start < end for piece in near)
    depth = lowest = 0
    for piece in near[first:last]:
        depth += piece.depth
        lowest = min(lowest, depth)
    while lowest < 0 < first:
        first -= 1
        depth, lowest = depth + near[first].depth, lowest + near[first].depth
    while depth > 0 and last < len(near):
        depth, last = depth + near[last].depth, last + 1
    return near[first:last] if depth == lowest == 0 else []


def macros_before(link: Link, links: Sequence[Link]) -> Macros:
    r"""The macros that stand for a symbol, as \Ls may for L_\sigma, as they were used up to the end of this display."""
    macros = {}
    for each in takewhile(lambda other: other.display <= link.display, links):
        for spelled, macro in _symbols_from_macros([*each.left, *each.right]):
            macros[tuple(piece.key for piece in pieces_of(spelled))] = macro
    return macros


def _symbols_from_macros(glyphs: Glyphs) -> Iterator[tuple[str, str]]:
    made: dict[tuple[Source, int, int], dict[Glyph, None]] = defaultdict(dict)
    for glyph in every_glyph(glyphs):
        made[glyph.token.source, glyph.token.start, glyph.token.end][glyph] = None
    for (source, start, end), (glyph, *others) in made.items():
        macro = source.text[start:end]
        is_own = re.fullmatch(r"\\[A-Za-z]+", macro) and v.is_unknown_command(macro) and macro not in v.FONT_SWITCHES
        if is_own and glyph.letter and not source.text.startswith(("{", "[", "*"), end):
            if not others:
                yield glyph.text, macro
            elif list(every_glyph([glyph])) == [glyph, *others]:
                yield spell([glyph]), macro


def under_macros(pieces: Sequence[Piece], macros: Macros) -> list[Piece]:
    """With one piece for each run that a macro names, the longest first."""
    longest = max(map(len, macros), default=0)
    found, at = [], 0
    while at < len(pieces):
        runs = (pieces[at : at + size] for size in range(longest, 0, -1))
        run = next((run for run in runs if tuple(piece.key for piece in run) in macros), None)
        macro = macros[tuple(piece.key for piece in run)] if run else ""
        found.append(Piece(macro, macro, run[0].start, run[-1].end) if run else pieces[at])
        at += len(run) if run else 1
    return found
