"""Tests that show a matrix to have no inverse. They can withdraw a verdict, but never make one."""

from __future__ import annotations

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, UNIT, Poly, Word, total
from proofcheck.prove.knowledge import Knowledge

HIGHEST_POWER = 8
MAX_TERMS = 8


def is_singular(knowledge: Knowledge, matrix: Poly) -> bool:
    return _is_nilpotent(knowledge, matrix) or any(
        _has_low_rank(knowledge, form) for form in dict.fromkeys((matrix, knowledge.reduce(matrix)))
    )


def _is_nilpotent(knowledge: Knowledge, matrix: Poly) -> bool:
    power = matrix
    for _ in range(HIGHEST_POWER - 1):
        power = knowledge.reduce(power * matrix)
        if not power or len(power.terms) > MAX_TERMS:
            break
    return not power


def _has_low_rank(knowledge: Knowledge, matrix: Poly) -> bool:
    """A product has at most the rank of any size that it passes through, and a sum at most the sum of the ranks."""
    key = matrix.shape[0]
    words = list(dict.fromkeys(word for _, word in matrix.terms))
    sizes = [_inner_sizes(word, key) for word in words]
    if not all(sizes):
        return False
    bounds = [total(SCALAR, (t.dimension(each[end]) for each in sizes)) for end in (0, -1)]
    # Terms that start with the same narrow letter have their columns in the span of its columns.
    starts = {word[0] for word in words}
    if all(letter.shape[1] != key for letter in starts):
        bounds.append(total(SCALAR, (t.dimension(letter.shape[1]) for letter in starts)))
    return any(_is_positive(knowledge, t.dimension(key) - bound) for bound in dict.fromkeys(bounds))


def _inner_sizes(word: Word, key: str) -> list[str]:
    others = [letter.shape[1] for letter in word if letter.shape[1] != key]
    return [UNIT] if UNIT in others else others


def _is_positive(knowledge: Knowledge, p: Poly) -> bool:
    knowledge.focus(p)
    return knowledge.quick(Relation(p, ">")) is not None
