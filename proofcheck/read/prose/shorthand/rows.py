"""Small tools for rewriting a row of glyphs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, depths


def bracketed(glyphs: Glyphs, last: Glyph | None = None) -> list[Glyph]:
    """With the scripts of `last` on the closing bracket."""
    at = glyphs[0].token
    closing = Glyph(")", at, subscript=last.subscript, superscripts=last.superscripts) if last else Glyph(")", at)
    return [Glyph("(", at), *glyphs, closing]


def at_all_depths(glyphs: Glyphs, rewritten: Callable[[Glyphs], Glyphs]) -> list[Glyph]:
    """In arguments and exponents too, the innermost first."""
    row = []
    for glyph in glyphs:
        if glyph.is_environment or not (glyph.arguments or any(len(script) > 1 for script in glyph.superscripts)):
            row.append(glyph)
            continue
        arguments, scripts = (
            [at_all_depths(each, rewritten) for each in rows] for rows in (glyph.arguments, glyph.superscripts)
        )
        row.append(replace(glyph, arguments=tuple(arguments), superscripts=tuple(scripts)))
    return [*rewritten(row)]


def ends_of_terms(row: Glyphs, start: int) -> list[int]:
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
