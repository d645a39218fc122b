"""What authors leave unsaid about indices: which letters are ones, their ranges, and where a sum ends."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import pairwise

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, depths, every_glyph, spell, texts
from proofcheck.read.grammar.names import INDEX_LETTERS
from proofcheck.read.opaque.signs import letters_in, may_bind

_REACHING = v.commands("sum sup inf max min")
_IN_INDICES = v.DIGITS | v.SIGNS | {":"}
_RUNNING = v.words("i j k t")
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


def usual_sums(formulas: Iterable[Glyphs]) -> dict[str, Glyph]:
    r"""For each letter whose sums all run from 0 or 1 to one count, such a sign, as `\sum_{i=1}^n`."""
    signs: dict[str, dict[str, Glyph]] = defaultdict(dict)
    for glyph in (glyph for formula in formulas for glyph in every_glyph(formula)):
        if glyph.text == r"\sum" and glyph.superscripts and texts(glyph.subscript)[1:2] == ["="]:
            signs[texts(glyph.subscript)[0]][spell([glyph])] = glyph
    single = {letter: next(iter(each.values())) for letter, each in signs.items() if len(each) == 1}
    return {
        letter: sign
        for letter, sign in single.items()
        if texts(sign.subscript)[2:] in (["0"], ["1"]) and letters_in(sign.superscripts[0]).isdisjoint(_RUNNING)
    }


def with_limits(glyphs: Glyphs, usual: Mapping[str, Glyph]) -> list[Glyph]:
    r"""A bare `\sum` runs over the one index of its term, `\sum_i^n` from 1, and `\sum_i` and `\max_i` as usual."""
    row = list(glyphs)
    for i, glyph in enumerate(row):
        below, at = list(glyph.subscript or ()), glyph.token
        if glyph.text == r"\sum" and not glyph.has_scripts:
            term = row[i + 1 : _ends_of_terms(row, i + 1)[0]]
            lowered = {spell([each]) for part in every_glyph(term) for each in part.subscript or ()} & _RUNNING
            is_alone = _REACHING.isdisjoint(texts(term)) and r"\sum" not in texts(row[i - 1 : i])
            below = [Glyph(min(lowered), at)] if len(lowered) == 1 and is_alone else []
            row[i] = replace(glyph, subscript=below or None)
        if len(below) != 1 or not below[0].letter or glyph.text not in (r"\prod", *_REACHING):
            continue
        if glyph.superscripts and glyph.text in (r"\sum", r"\prod"):
            row[i] = replace(glyph, subscript=[*below, Glyph("=", at), Glyph("1", at)])
        elif not glyph.superscripts and (sign := usual.get(spell(below))):
            row[i] = _over_range_of(sign, glyph, below)
    return row


def _over_range_of(sign: Glyph, binder: Glyph, variable: Glyphs) -> Glyph:
    if binder.text in (r"\sum", r"\prod"):
        return replace(binder, subscript=sign.subscript, superscripts=sign.superscripts)
    low, high, at_most = (sign.subscript or ())[2:], sign.superscripts[0], Glyph(r"\le", binder.token)
    text = r"\max" if binder.text in (r"\max", r"\sup") else r"\min"
    return replace(binder, text=text, subscript=[*low, at_most, *variable, at_most, *high])


def with_whole_summands(glyphs: Glyphs) -> list[Glyph]:
    r"""Brackets around each body of a sum or extremum that has several terms, as in `\sum_t a_t - a_{t+1}`."""
    row = list(glyphs)
    for start in reversed([i for i, glyph in enumerate(row) if glyph.text in _REACHING and glyph.subscript]):
        bound, ends = may_bind(row[start]), _ends_of_terms(row, start + 1)
        last = ends[0]
        for before, end in pairwise(ends):
            term = row[before:end]
            if not {r"\prod", *_REACHING}.isdisjoint(texts(term)) or not bound & letters_in(term):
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
