"""The w of a minimum over w is a variable of its own, beside the iterates w_t. A w_j may be one of its entries."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, every_glyph, spell, texts
from proofcheck.read.prose.shorthand.rows import ends_of_terms

_EXTREMA = v.commands("min max inf sup")


def iterated_letters(formulas: Sequence[Glyphs]) -> frozenset[str]:
    """Those with an iterate under an extremum over them. They have a time in every subscript, and never a prime."""
    glyphs = [glyph for formula in formulas for glyph in every_glyph(formula) if glyph.letter]
    found = {
        letter
        for formula in formulas
        for letter, start, end in _extrema_in(formula)
        if any(each.text == letter and texts(each.subscript)[:1] == ["t"] for each in every_glyph(formula[start:end]))
    }
    found -= {glyph.text for glyph in glyphs if glyph.subscript and glyph.subscript[0].text not in ("t", "T", "0", "1")}
    return frozenset(found - {glyph.text for glyph in glyphs if "'" in spell([glyph])})


def with_primed_comparators(glyphs: Glyphs, iterated: frozenset[str]) -> list[Glyph]:
    """So that no iterate seems to vary with it."""
    row = list(glyphs)
    for letter, start, end in (each for each in _extrema_in(glyphs) if each[0] in iterated):
        row[start:end] = _primed(glyphs[start:end], letter)
    return row


def _extrema_in(row: Glyphs) -> Iterator[tuple[str, int, int]]:
    """The variable of each, and where it starts and ends."""
    for at, sign in enumerate(row):
        if sign.text in _EXTREMA and sign.subscript:
            yield spell(sign.subscript[:1]), at, ends_of_terms(row, at + 1)[0]


def _primed(glyphs: Glyphs, letter: str) -> list[Glyph]:
    row = []
    for glyph in glyphs:
        is_plain = (
            glyph.text == letter and not glyph.subscript and not {"*", r"\star"} & {*texts([*every_glyph([glyph])])}
        )
        prime = ([Glyph(r"\prime", glyph.token)],) if is_plain else ()
        arguments, scripts = (
            tuple(_primed(each, letter) for each in rows) for rows in (glyph.arguments, glyph.superscripts)
        )
        below = glyph.subscript and _primed(glyph.subscript, letter)
        row.append(replace(glyph, arguments=arguments, subscript=below, superscripts=(*prime, *scripts)))
    return row
