"""Which letters are indices, beyond the usual ones."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyphs, every_glyph, texts
from proofcheck.read.grammar.names import INDEX_LETTERS

_IN_INDICES = v.DIGITS | v.SIGNS | {":"}
_TIMES = v.words(r"s \tau")
_SHIFTS = _TIMES | v.words("d h p q r H")


def further_indices(sides: Iterable[Glyphs], formulas: Iterable[Glyphs]) -> frozenset[str]:
    """The h of x_{t+h} and x_{t:h}, and the s of an x_s that stands beside some x_t."""
    families = {glyph.text for formula in formulas for glyph in every_glyph(formula) if _has_index(glyph.subscript)}
    found: set[str] = set()
    for glyph in (glyph for side in sides for glyph in every_glyph(side) if glyph.letter and glyph.subscript):
        script = glyph.subscript or ()
        is_arithmetic = all(not each.has_scripts and (each.letter or each.text in _IN_INDICES) for each in script)
        is_spread = not any(first.letter and second.letter for first, second in pairwise(script))
        if is_arithmetic and is_spread and _has_index(script):
            found |= _SHIFTS.intersection(texts(script))
        elif glyph.text in families and len(script) == 1 and not script[0].has_scripts:
            found |= _TIMES.intersection(texts(script))
    return frozenset(found)


def _has_index(script: Glyphs | None) -> bool:
    return any(glyph.text in INDEX_LETTERS and glyph.text.islower() for glyph in script or ())
