"""Means inside one another, each over variables that its sign names. They are read as weighted sums over those."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, is_bracketed, split, texts
from proofcheck.read.opaque.signs import is_expectation, letters_in, may_bind
from proofcheck.read.prose.notation.conventions import rows_of

_PARAMETERS = v.words(r"n m e \alpha \beta \gamma \eta \lambda \theta \phi")
_OUTCOMES = v.words(r"x y z s a \sigma \epsilon \varepsilon \xi \tau")  # a bare subscript may also be a law


def variables_of(sign: Glyph) -> list[Glyph]:
    r"""Of a mean under `x \sim p`, `(x, y) \sim D`, `s \sim d, a \sim \pi`, `q(z | x)` or `x`. Else none."""
    below = sign.subscript or ()
    if len(below) > 1 and below[0].letter and is_bracketed(below[1:]):
        items = split(split(below[2:-1], "|", ";")[0], ",")
    else:
        items = [split(item, r"\sim")[0] for item in split(below, ",")]
        items = [each for item in items for each in (split(item[1:-1], ",") if is_bracketed(item) else [item])]
        if r"\sim" not in texts(below) and not letters_in(below) <= _OUTCOMES:
            return []
    are_names = all(len(item) == 1 and item[0].letter.islower() and not item[0].subscript for item in items)
    return [item[0] for item in items] if are_names and not sign.superscripts else []


def has_nested_means(formulas: Sequence[Glyphs]) -> bool:
    """Also whether every mean names its variables, and no other plain letter could depend on them unseen."""
    rows = [row for formula in formulas for row in rows_of(formula) if any(map(is_expectation, row))]
    terms = [term for row in rows for side in split(row, *v.RELATIONS) for term in split(side, *v.SIGNS)]
    signs = [glyph for row in rows for glyph in row if glyph.text in v.RANDOM]
    if not any(sum(map(is_expectation, term)) > 1 for term in terms):
        return False
    if not all(is_expectation(sign) and variables_of(sign) for sign in signs):
        return False
    binders = (glyph for row in rows for glyph in row if glyph.text in v.BINDING_SIGNS)
    bound = letters_in([each for sign in signs for each in variables_of(sign)]).union(*map(may_bind, binders))
    is_varied = len({tuple(texts(variables_of(sign))) for sign in signs}) > 1 or len(bound) > 1
    return is_varied and all(set(_plain_letters(term)) <= bound for term in terms if any(map(is_expectation, term)))


def with_joint_means(glyphs: Glyphs) -> list[Glyph]:
    """Where means are not read as sums, two signs in a row are one mean, under a law of its own."""
    row: list[Glyph] = []
    for glyph in glyphs:
        if row and all(is_expectation(each) and each.subscript and _is_timeless(each) for each in (row[-1], glyph)):
            row[-1] = replace(
                row[-1], subscript=[*(row[-1].subscript or ()), Glyph(",", glyph.token), *(glyph.subscript or ())]
            )
        else:
            row.append(glyph)
    return row


def _is_timeless(sign: Glyph) -> bool:
    return not sign.superscripts and letters_in(sign.subscript).isdisjoint("tk")


def _plain_letters(term: Glyphs) -> Iterator[str]:
    """Those after the first mean, but for usual parameters and the names of maps. An estimate is no plain map."""
    start = next(i for i, glyph in enumerate(term) if is_expectation(glyph))
    for row in rows_of(term[start:]):
        for glyph, after in pairwise([*row, None]):
            assert glyph is not None
            is_applied = after is not None and after.text == "("
            if "hat" in glyph.text or (glyph.letter and not is_applied and glyph.text not in (*v.RANDOM, *_PARAMETERS)):
                yield glyph.text
