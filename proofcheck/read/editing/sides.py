"""Carry an edit of a side, which is known in standard LaTeX, over to the side as its author typed it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, islice, pairwise, product
from typing import NamedTuple

from proofcheck.read import vocabulary as v
from proofcheck.read.editing.pieces import Piece, macros_before, pieces_of, typed_pieces, under_macros
from proofcheck.read.editing.splices import Splice
from proofcheck.read.glyphs.glyph import Glyphs, every_glyph
from proofcheck.read.layout.links import Link
from proofcheck.read.source import Source

_NOTATION = {*"{}/'e", "_{", "^{", r"\frac", *v.BRACKETS, *v.CLOSERS, *v.BARS, *v.SPACES, *v.TIMES, r"\!"}
_CUTS = 4  # tried for one end of an edit
_COMBINATIONS = 5_000
_NARROW = 4  # candidates that replace only what differs
_WIDENINGS = (0, 1, 2, 4, 8, 16)


class _Change(NamedTuple):
    """The pieces from `first` up to `last` give way to those of the new side from `start` up to `end`."""

    first: int
    last: int
    start: int
    end: int


def relation_splices(link: Link, new: str) -> Iterator[list[Splice]]:
    """A relation that a macro makes is left alone, since the macro may say more."""
    token = link.relation.token
    typed = token.source.text[token.start : token.end]
    if v.ALIASES.get(typed, typed) == link.relation.text:
        new += "q" if new in (r"\le", r"\ge") and re.search(r"\\[lg]eq\b", token.source.text) else ""
        yield [_apart(token.source, token.start, token.end, new)]


def side_splices(link: Link, side: Glyphs, old: str, new: str, links: Sequence[Link]) -> Iterator[list[Splice]]:
    """The candidates that keep most of the author's text come first. `links` show which macros the author uses."""
    source, macros = link.relation.token.source, macros_before(link, links)
    typed = under_macros(typed_pieces(side, source), macros)
    before, after = (under_macros(pieces_of(text), macros) for text in (old, new))
    if not typed:
        return
    alignment = _Alignment(source, side, typed, before, after)
    differences = [_Change(*opcode[1:]) for opcode in _matcher(before, after).get_opcodes() if opcode[0] != "equal"]
    if not differences:
        return
    yield from islice(alignment.splices(differences), _NARROW)
    (first, _, start, _), (_, last, _, end) = differences[0], differences[-1]
    for width in _WIDENINGS:
        left, right = min(width, first), min(width, len(before) - last)
        yield from islice(alignment.splices([_Change(first - left, last + right, start - left, end + right)]), 1)
    yield from alignment.splices([_Change(0, len(before), 0, len(after))])


def _matcher(first: Sequence[Piece], second: Sequence[Piece]) -> SequenceMatcher[str]:
    return SequenceMatcher(None, [piece.key for piece in first], [piece.key for piece in second], autojunk=False)


class _Alignment:
    """Which typed piece each piece of the old side is."""

    def __init__(
        self, source: Source, side: Glyphs, typed: list[Piece], before: list[Piece], after: list[Piece]
    ) -> None:
        self._source, self._typed, self._after = source, typed, after
        blocks = _matcher(before, typed).get_matching_blocks()
        self._matches = {old + i: own + i for old, own, size in blocks for i in range(size)}
        printed = {glyph.token.start for glyph in every_glyph(side)}
        keys = {piece.key for piece in before} - {"&", "\\\\"} | _NOTATION
        # A comment, a label, a row break or a remainder that the reading left out must outlive the edit.
        keys |= {piece.key for piece in typed if piece.start in printed and v.is_unknown_command(piece.key)}
        self._removable = {i for i, piece in enumerate(typed) if piece.key in keys or piece.key.startswith(("_", "^"))}
        self._removable.update(self._matches.values())

    def splices(self, changes: Sequence[_Change]) -> Iterator[list[Splice]]:
        """For each way to cut the typed side at the ends of the changes, the likeliest first."""
        ends = [
            list(enumerate(self._cuts(at, is_start=is_start or change.first == change.last)))
            for change in changes
            for at, is_start in ((change.first, True), (change.last, False))
        ]
        for choice in sorted(islice(product(*ends), _COMBINATIONS), key=lambda each: sum(rank for rank, _ in each)):
            cuts = [cut for _, cut in choice]
            placed = [
                change._replace(first=first, last=last)
                for change, first, last in zip(changes, cuts[::2], cuts[1::2], strict=True)
            ]
            if cuts == sorted(cuts) and self._is_harmless(placed):
                splices = [self._splice(change) for change in placed]
                if all((a.end.line, a.end.column) <= (b.start.line, b.start.column) for a, b in pairwise(splices)):
                    yield splices

    def _cuts(self, at: int, *, is_start: bool) -> list[int]:
        """The places among the typed pieces that may be the one before the old side's piece `at`."""
        low = max((own + 1 for old, own in self._matches.items() if old < at), default=0)
        high = min((own for old, own in self._matches.items() if old >= at), default=len(self._typed))
        follows, precedes = at - 1 in self._matches or at == 0, at in self._matches
        from_high = is_start if follows and precedes else not follows
        return sorted(range(low, high + 1), reverse=from_high)[:_CUTS]

    def _is_harmless(self, changes: Sequence[_Change]) -> bool:
        r"""It removes only mathematics, and leaves braces, \left and \right in pairs."""
        edited = list(self._typed)
        for first, last, start, end in reversed(changes):
            if not self._removable.issuperset(range(first, last)):
                return False
            edited[first:last] = self._after[start:end]
        depths = list(accumulate((piece.depth for piece in edited), initial=0))
        return min(depths) == depths[-1] == 0 and _open_sizes(edited) == _open_sizes(self._typed)

    def _splice(self, change: _Change) -> Splice:
        first, last, start, end = change
        typed, after, text = self._typed, self._after, self._source.text
        new = "".join(" " * _gap(after, i) + after[i].text for i in range(start, end))
        has_previous = first > 0 and not typed[first - 1].text.startswith("%")
        if first == last:
            at = typed[first - 1].end if has_previous else typed[first].start
            is_tight = first < len(typed) and typed[first].start == at
            new = new.lstrip() if is_tight and _gap(after, end) else new
            return _apart(self._source, at, at, new + (" " * _gap(after, end) if is_tight else ""))
        begin, finish = typed[first].start, typed[last - 1].end
        if not new and has_previous and text[typed[first - 1].end : begin] == " ":
            begin -= 1 if text[finish : finish + 1].isspace() or not _gap(after, end) else 0
        elif not new and text.startswith(" ", finish) and (first == 0 or not _gap(after, end)) and last < len(typed):
            finish += 1
        return _apart(self._source, begin, finish, new.lstrip())


def _gap(pieces: Sequence[Piece], at: int) -> int:
    """How many spaces stand before this piece."""
    return pieces[at].start - pieces[at - 1].end if 0 < at < len(pieces) else 0


def _open_sizes(pieces: Sequence[Piece]) -> int:
    sizes = re.findall(r"\\m?(left|right)(?![A-Za-z])", " ".join(piece.text for piece in pieces))
    return sizes.count("left") - sizes.count("right")


def _apart(source: Source, start: int, end: int, new: str) -> Splice:
    """With a space wherever a letter would else lengthen the name of a command."""
    before, after = source.text[max(0, start - 40) : start], source.text[end : end + 1]
    if _ends_in_command(before) and new[:1].isalpha():
        new = " " + new
    if _ends_in_command(before + new) and after.isalpha():
        new += " "
    return Splice.of(source, start, end, new)


def _ends_in_command(text: str) -> bool:
    return bool(re.search(r"\\[A-Za-z]+\Z", text))
