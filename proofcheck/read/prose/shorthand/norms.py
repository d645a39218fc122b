"""The norm and the inner product of a Hilbert space obey the laws of Euclidean ones, if they are the only ones."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from proofcheck.read.glyphs.glyph import Glyph, Glyphs, every_glyph, spell
from proofcheck.read.prose.shorthand.rows import at_all_depths

_HILBERT = re.compile(r"\\math(cal|scr|bb)\{H\}(_\S+)?|(L|\\ell)[_^]2( \(.+\))?|H\^\d( \(.+\))?")
_COEFFICIENTS = re.compile(r"\\(alpha|beta|gamma|eta|lambda|mu|tau)|[act]")


def hilbert_space_of(formulas: Sequence[Glyphs]) -> str:
    """The subscript that all their norms and inner products have, if it names such a space."""
    glyphs = [glyph for formula in formulas for glyph in every_glyph(formula)]
    bars = [glyph for glyph in glyphs if glyph.text == r"\|"]
    closing = [*(glyph for glyph in glyphs if glyph.text == r"\rangle"), *(each for each in bars if each.subscript)]
    spaces = {spell(glyph.subscript or ()) for glyph in closing}
    are_all_marked = len(bars) == 2 * sum(bool(each.subscript) for each in bars)
    if len(spaces) != 1 or not are_all_marked or any(map(_has_pointwise_product, formulas)):
        return ""
    return space if _HILBERT.fullmatch(space := spaces.pop()) else ""


def _has_pointwise_product(row: Glyphs) -> bool:
    """A product or a power of functions would be taken for one of numbers, vectors or matrices."""
    pairs = pairwise(glyph for glyph in row if glyph.text not in (r"\cdot", r"\nabla", r"\partial"))
    has_power = any(_is_function(glyph) and spell(script).isdecimal() for glyph in row for script in glyph.superscripts)
    return has_power or any(_is_function(first) and _is_function(second) for first, second in pairs)


def _is_function(glyph: Glyph) -> bool:
    return bool(glyph.letter) and not _COEFFICIENTS.fullmatch(glyph.letter)


def without_space(glyphs: Glyphs, space: str) -> list[Glyph]:
    def plain(row: Glyphs) -> list[Glyph]:
        return [replace(each, subscript=None) if is_marked(each) else each for each in row]

    def is_marked(glyph: Glyph) -> bool:
        return glyph.text in (r"\|", r"\rangle") and spell(glyph.subscript or ()) == space

    return at_all_depths(glyphs, plain) if space else list(glyphs)
