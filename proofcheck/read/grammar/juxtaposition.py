"""Two things side by side are a product, unless they look like something else."""

from __future__ import annotations

import re

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyphs, spell, texts
from proofcheck.read.grammar.symbols import Notation
from proofcheck.read.source import Unreadable

BRACED_SUM = "a brace under a sum may or may not group it: write ( ) around it"


def check_juxtaposition(glyphs: Glyphs, at: int, notation: Notation) -> None:
    """Refuse the factor that starts at this position, or note a doubt about it."""
    before, glyph = glyphs[at - 1], glyphs[at]
    ahead = "".join(texts(glyphs[at : at + 5]))
    if glyph.note == "brace":
        raise Unreadable(BRACED_SUM, glyph.token)
    if before.text in v.DIGITS and not before.has_scripts:
        if glyph.text in v.DIGITS:
            raise Unreadable(r"two numbers stand side by side: write \cdot between them", glyph.token)
        if glyph.text == r"\frac" and all(set(texts(part)) <= v.DIGITS for part in glyph.arguments):
            raise Unreadable(r"a number before a fraction may be a mixed number: write \cdot or +", glyph.token)
        if re.match(r"[eE][-+]?\d", ahead) and not (
            glyph.spaced or glyph.has_scripts or notation.names.of_glyph(glyph)
        ):
            raise Unreadable(r"write a power of ten as in 2 \cdot 10^{-3}", glyph.token)
    if (glyph.spaced or glyph.padded) and re.fullmatch(r"\(\d\d?\)", ahead) and not glyphs[-1].has_scripts:
        notation.doubts.append(f"{ahead} was read as a factor, and may be the equation's number")
    lone = before.letter and texts(glyphs[at : at + 3 : 2]) == ["(", ")"] and not glyphs[at + 2].has_scripts
    if lone and (glyphs[at + 1].text in v.DIGITS or notation.is_whole(glyphs[at + 1])):
        notation.doubts.append(
            f"{spell(glyphs[at - 1 : at + 3])} was read as a product: declare a map if it is a value"
        )
