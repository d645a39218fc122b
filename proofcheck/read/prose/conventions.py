"""Habits of notation that `check` does not assume, and that a referee would: they rewrite glyphs in place."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise, takewhile, zip_longest

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import DEFINES, Glyph, Glyphs, depths, every_glyph, texts
from proofcheck.read.opaque.signs import letters_in, may_bind

_DIFFERENTIATED = v.words(r"f g h F \phi \varphi \psi \sigma \ell")
_BOLD = (r"\mathbf", r"\boldsymbol", r"\vec")


def rows_of(glyphs: Glyphs) -> Iterator[Glyphs]:
    yield glyphs
    for glyph in glyphs:
        for row in (*glyph.arguments, *glyph.superscripts):
            yield from rows_of(row)


def primes_transpose(formulas: Iterable[Glyphs]) -> bool:
    """Whether the document writes X'X or (a - b)'c."""
    for row in (row for formula in formulas for row in rows_of(formula)):
        for glyph, following in pairwise(row):
            if _is_primed(glyph) and (glyph.text == following.text or (glyph.text == ")" and _is_operand(following))):
                return True
    return False


def apply_conventions(glyphs: Glyphs, *, primes: bool) -> None:
    for glyph in every_glyph(glyphs):
        if glyph.text == r"\doteq":
            glyph.text, glyph.note = "=", DEFINES
        elif glyph.text in v.ACCENTS and texts(glyph.arguments[0] if glyph.arguments else ()) == [r"\nabla"]:
            glyph.text, glyph.arguments = r"\nabla", ()
        if glyph.subscript is not None and not glyph.subscript:
            glyph.subscript = None
    for row in rows_of(glyphs) if primes else ():
        for glyph, following in zip_longest(row, row[1:]):
            is_array = glyph.text in v.CLOSERS or glyph.text.startswith(_BOLD)
            if _is_primed(glyph) and (is_array or (_is_operand(following) and glyph.text not in _DIFFERENTIATED)):
                glyph.superscripts = (*glyph.superscripts[:-1], [Glyph(r"\top", glyph.token)])


def _is_primed(glyph: Glyph) -> bool:
    return bool(glyph.superscripts) and texts(glyph.superscripts[-1]) == [r"\prime"]


def _is_operand(glyph: Glyph | None) -> bool:
    return glyph is not None and (bool(glyph.letter) or glyph.text in (*v.BRACKETS, r"\frac"))


def with_abbreviations(glyphs: Glyphs) -> list[Glyph]:
    """Three or more capitals before a bracket, as in MSE(x), are one word."""
    row: list[Glyph] = []
    for glyph in glyphs:
        run = list(takewhile(lambda each: len(each.text) == 1 and each.text.isupper(), reversed(row)))[::-1]
        if glyph.text == "(" and len(run) > 2 and not any(each.has_scripts or each.spaced for each in run[1:-1]):
            row[-len(run) :] = [replace(run[-1], text=rf"\mathrm{{{''.join(texts(run))}}}", token=run[0].token)]
        row.append(glyph)
    return row


def with_whole_summands(glyphs: Glyphs) -> list[Glyph]:
    r"""Brackets around the body of each sum that goes on past its first term, as in `\sum_t a_t - a_{t+1}`."""
    row = list(glyphs)
    for start in reversed([i for i, glyph in enumerate(row) if glyph.text == r"\sum"]):
        bound, ends = may_bind(row[start]), _ends_of_terms(row, start + 1)
        last = ends[0]
        for before, end in pairwise(ends):
            term = row[before:end]
            if r"\sum" in texts(term) or r"\prod" in texts(term) or not bound & letters_in(term):
                break
            last = end
        if last != ends[0]:
            row[start + 1 : last] = [Glyph("(", row[start].token), *row[start + 1 : last], Glyph(")", row[start].token)]
    return row


def _ends_of_terms(row: Glyphs, start: int) -> list[int]:
    """Up to the bracket or bar that closes around them."""
    ends: list[int] = []
    bars, level = dict.fromkeys(v.BARS, 0), 0
    for i, (depth, glyph) in enumerate(depths(row[start:]), start):
        if glyph.text in v.CLOSERS and level == 0:
            return [*ends, i]
        level = depth + 1 if glyph.text in v.BRACKETS else depth
        if depth == 0 and glyph.text in v.BARS:
            bars[glyph.text] += 1
        elif depth == 0 and glyph.text in v.SIGNS and i > start and not any(count % 2 for count in bars.values()):
            ends.append(i)
    return [len(row)] if any(count % 2 for count in bars.values()) else [*ends, len(row)]
