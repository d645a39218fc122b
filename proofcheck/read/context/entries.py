"""Whether x_k, for a declared vector x, is an entry of it or a member of a sequence of vectors."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.entries import selections
from proofcheck.read.glyphs.glyph import Glyphs, every_glyph
from proofcheck.read.grammar.guessing import Guesser
from proofcheck.read.grammar.parser import parse
from proofcheck.read.grammar.symbols import Notation
from proofcheck.read.grammar.syntax import Tree, build
from proofcheck.read.opaque.parser import OpaqueParser
from proofcheck.read.source import Unreadable


def find_sequences(pairs: Iterable[tuple[Glyphs, Glyphs]], notation: Notation, keys: Sequence[str]) -> frozenset[str]:
    """The declared arrays whose subscripts do not stand in the place of a scalar, in these pairs of sides."""
    glyphs = (glyph for formula in notation.formulas for glyph in every_glyph(formula))
    if not any(glyph.subscript and notation.array_before([glyph]) for glyph in glyphs):
        return frozenset()
    found: frozenset[str] = frozenset()
    for pair in pairs:
        trial = _scratch(notation, found)
        if _fits(pair, trial, keys) is False and (names := sorted(trial.subscripted)):
            choices = dict.fromkeys([*(found | {name} for name in names), found.union(names)])
            found = next((each for each in choices if _fits(pair, _scratch(notation, each), keys)), found)
    return found


def _scratch(notation: Notation, sequences: frozenset[str]) -> Notation:
    return replace(notation, doubts=[], multiplied=[], subscripted=set(), sequences=sequences)


def _fits(pair: tuple[Glyphs, Glyphs], notation: Notation, keys: Sequence[str]) -> bool | None:
    """None if a side cannot be parsed."""
    try:
        left, right = (_parsed(side, notation) for side in pair)
    except (Unreadable, IndexError):
        return None
    guesses = Guesser([(left, "=", right)], notation, keys).guess()
    if guesses is None:
        return False
    with suppress(Unreadable):
        terms = (part for tree in (left, right) for part in n.walk(build(tree, guesses)))
        return not any(_has_entry(misplaced) for term in terms for misplaced in _in_place_of_vectors(term))
    return False


def _parsed(side: Glyphs, notation: Notation) -> Tree:
    try:
        return parse(side, notation, side[0])
    except Unreadable:
        return parse(side, notation, side[0], OpaqueParser)


def _in_place_of_vectors(term: n.Term) -> Iterator[n.Term]:
    """The scalars under a norm or a transpose, or after a matrix; and the terms of a sum that has an entry 0."""
    if (term.norm_kind is not None or term.operator is ops.TRANSPOSE) and term.operand.sort.is_scalar:
        yield term.operand
    yield from (b for a, b in pairwise(term.factors) if a.sort.is_matrix and b.sort.is_scalar)
    if (
        isinstance(term, n.Bind)
        and term.variable.is_whole
        and term.limits
        and (term.lower == n.Number("0") or term.limits[-1].is_infinity)
    ):
        yield from (term.body for index, _ in selections(term.body) if index == term.variable)


def _has_entry(term: n.Term) -> bool:
    return any(part.operator is ops.ENTRY and isinstance(part.operand, n.Symbol | n.Apply) for part in n.walk(term))
