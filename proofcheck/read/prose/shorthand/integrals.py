r"""Each integral as `\int body dx`, with brackets where its body or its end would be in doubt."""

from __future__ import annotations

from dataclasses import replace

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, depths, split, texts
from proofcheck.read.grammar.expressions import group_at
from proofcheck.read.opaque.signs import letters_in
from proofcheck.read.prose.notation.averages import MEASURES
from proofcheck.read.prose.shorthand.rows import bracketed, ends_of_terms

_DIFFERENTIALS = ("d", r"\mathrm{d}")


def with_plain_integrals(glyphs: Glyphs) -> list[Glyph]:
    row = [each for glyph in glyphs for each in _single_signs(glyph)]
    for at in reversed([i for i, glyph in enumerate(row) if glyph.text == r"\int"]):
        if found := _plain(row, at):
            end, new = found
            is_followed = end < len(row) and row[end].text not in (*v.SIGNS, *v.CLOSERS, *v.BARS, ",", "(")
            row[at:end] = bracketed(new) if is_followed else new
    return row


def _single_signs(glyph: Glyph) -> list[Glyph]:
    is_double = glyph.text == r"\iint" and not glyph.has_scripts
    return [replace(glyph, text=r"\int") for _ in range(2)] if is_double else [glyph]


def _plain(row: Glyphs, at: int) -> tuple[int, list[Glyph]] | None:
    """Where the integral that starts here ends, and what takes its place."""
    sign, last = row[at], ends_of_terms(row, at + 1)[-1]
    for i, (depth, glyph) in enumerate(depths(row[at + 1 : last]), at + 1):
        if glyph.text == r"\int" and depth == 0:
            return None
        if depth == 0 and (found := _differential_at(row, i)):
            end, measure, variables = found
            body = row[at + 1 : i]
            if not body:  # physicists put it first
                body, end = row[end : ends_of_terms(row, end)[0]], ends_of_terms(row, end)[0]
            if not body or not letters_in(variables) & letters_in(body):
                return None
            has_terms = len(split(body[1:], *v.SIGNS)) > 1
            return end, _integral(sign, bracketed(body) if has_terms else body, measure, variables)
    return None


def _differential_at(row: Glyphs, at: int) -> tuple[int, Glyphs, Glyphs] | None:
    """Its end, its measure and its variables, for dx, dμ(x, y) and P(dx)."""
    first, following = row[at], row[at + 1 : at + 2]
    if first.text in _DIFFERENTIALS and not first.has_scripts and following and following[0].letter:
        inside = group_at(row, at + 2) if texts(row[at + 2 : at + 3]) == ["("] else []
        names = [item[0] for item in split(inside, ",") if len(item) == 1 and item[0].letter]
        if following[0].letter in MEASURES and inside and len(inside) == 2 * len(names) - 1:
            return at + len(inside) + 4, following, names
        is_variable = following[0].letter.lstrip("\\").islower() and following[0].letter not in (r"\mu", r"\nu")
        return (at + 2, [], following) if is_variable else None
    is_measure = first.letter in MEASURES and texts(row[at + 1 : at + 5 : 3]) == ["(", ")"]
    return (at + 5, [first], row[at + 3 : at + 4]) if is_measure and row[at + 2].text in _DIFFERENTIALS else None


def _integral(sign: Glyph, body: Glyphs, measure: Glyphs, variables: Glyphs) -> list[Glyph]:
    """A measure goes below the sign, which then tells this integral from those under another."""
    if measure:
        below = [*sign.subscript, Glyph(";", sign.token)] if sign.subscript else []
        sign = replace(sign, subscript=[*below, *measure])
    return [sign, *body, *(glyph for each in variables for glyph in (Glyph("d", sign.token), each))]
