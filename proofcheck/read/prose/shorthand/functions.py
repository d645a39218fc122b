r"""Functions that are written with no brackets or as signs, such as `\log 2n`, `f^2(x)` and `a \wedge b`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, is_bracketed, spell, split, texts
from proofcheck.read.grammar.expressions import group_at
from proofcheck.read.opaque.signs import is_expectation
from proofcheck.read.prose.shorthand.operations import DENSITIES
from proofcheck.read.prose.shorthand.rows import bracketed, ends_of_terms

_LOGARITHMS = (r"\log", r"\ln")
_FORMS = v.words(r"d e u v \alpha \beta \omega \eta \theta")
_VARIANCES = (r"\mathrm{Var}", r"\mathrm{var}", r"\mathbb{V}")
_COMPOSES = re.compile(r"\bcomposition|\biterated?\b|\\circ|(\S+) \(\1 \(|[fgh]\^(\{[nk] [-+] 1\}|[nk]) \(")
_LATTICE = {r"\wedge": r"\min", r"\vee": r"\max"}


def with_bracketed_arguments(glyphs: Glyphs) -> list[Glyph]:
    row = list(glyphs)
    for at in reversed(range(len(row))):
        if row[at].text in _LOGARITHMS and not row[at].superscripts:
            if length := _length_of_argument(row[at + 1 : ends_of_terms(row, at + 1)[0]]):
                row[at + 1 : at + 1 + length] = bracketed(row[at + 1 : at + 1 + length])
        elif row[at].text in _VARIANCES and _is_one_letter(row[at + 1 : ends_of_terms(row, at + 1)[0]]):
            row[at + 1 : at + 2] = bracketed(row[at + 1 : at + 2])
        elif row[at].text == "(" and (found := _lattice(group_at(row, at))):
            row[at + 1 : at + 1 + len(group_at(row, at))] = found
        elif row[at].text == r"\prod" and r"\in" in texts(row[at].subscript):
            end = ends_of_terms(row, at + 1)[0]
            row[at:end] = _product_of_densities(row[at], row[at + 1 : end])
    return row


def composes_maps(formulas: Sequence[Glyphs], remarks: str) -> bool:
    """Then f^2 may be f after f."""
    return any(map(_COMPOSES.search, (remarks, *map(spell, formulas))))


def with_powers_of_values(glyphs: Glyphs) -> list[Glyph]:
    """f^2(x) is the square of f(x), and E^2[X] that of E[X]."""
    row = list(glyphs)
    for at, (name, opening) in enumerate(pairwise(glyphs)):
        is_raised = [*map(texts, name.superscripts)] in ([["2"]], [["3"]], [["4"]]) and opening.text in ("(", "[")
        point = group_at(row, at + 1) if is_raised else []
        close = at + len(point) + 2
        is_point = bool(point) and all(len(each) == 1 and each[0].letter for each in split(point, ","))
        is_point &= name.letter.lstrip("\\").islower() and opening.text == "("
        is_point |= is_expectation(name) and (len(point) == 1 or (bool(point) and opening.text == "["))
        if is_point and close < len(row) and not row[close].has_scripts and texts(row[at - 1 : at]) != ["d"]:
            row[at], row[close] = replace(name, superscripts=()), replace(row[close], superscripts=name.superscripts)
    return row


def _length_of_argument(term: Glyphs) -> int:
    """Of a logarithm that this term follows. It is 0 if the grammar needs no help, or if it is in doubt."""
    number = [*takewhile(lambda glyph: glyph.text in v.DIGITS and not glyph.has_scripts, term)]
    rest = term[len(number) :]
    first = number or [glyph for glyph in term[:1] if glyph.letter]
    following = term[len(first) :]
    if not first or not following:
        return 0
    if following[0].text in (r"\sum", r"\prod", r"\int"):
        return len(first)
    if texts(following) == ["!"]:
        return len(term)
    if following[0].text == "/":
        is_reciprocal = len(following) == 2 and (texts(first) == ["1"] or following[1].text == r"\delta")
        return len(term) if is_reciprocal and following[1].letter else 0
    if number:  # a multiple of log 2 would stand before it
        is_product = len(rest) <= 2 and all(glyph.letter and not glyph.padded for glyph in rest)
        return len(term) if is_product and "d" not in texts(rest[:-1]) else 0
    is_weighted = first[0].subscript and following[0].letter and is_bracketed(following[1:])
    return len(term) if is_weighted and not following[0].padded else 0


def _is_one_letter(term: Glyphs) -> bool:
    return len(term) == 1 and bool(term[0].letter)


def _lattice(inside: Glyphs) -> list[Glyph]:
    r"""Of what a pair of brackets holds. Between some letters, `\wedge` may join events, vectors or forms."""
    signs = {glyph.text for glyph in inside} & _LATTICE.keys()
    parts = split(inside, *signs) if len(signs) == 1 else []
    are_values = all(part and len(split(part, *v.SIGNS, ",", *v.RELATIONS)) == 1 for part in parts)
    if len(parts) != 2 or not are_values or all(part[0].letter.isupper() or part[0].letter in _FORMS for part in parts):
        return []
    at = inside[0].token
    return [Glyph(_LATTICE[signs.pop()], at), *bracketed([*parts[0], Glyph(",", at), *parts[1]])]


def _product_of_densities(sign: Glyph, body: Glyphs) -> list[Glyph]:
    """Over a set, it is the exponential of a sum, which has a reading."""
    if not (body and body[0].text in DENSITIES and is_bracketed(body[1:])) or "[" in texts(sign.subscript):
        return [sign, *body]
    total = [replace(sign, text=r"\sum"), Glyph(r"\log", sign.token), *bracketed(body)]
    return [Glyph(r"\exp", sign.token), *bracketed(total)]
