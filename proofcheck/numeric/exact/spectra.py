"""Functions of a square matrix, exactly or in intervals."""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from proofcheck.numeric.exact import matrices, reals
from proofcheck.numeric.exact.matrices import Matrix, each, identity, matrix
from proofcheck.numeric.exact.reals import HALF, ONE, ZERO, Interval, Real, Undecided, Undefined
from proofcheck.numeric.floating.spectra import IN_FLOATS
from proofcheck.operators.records import MatrixFunction

_LARGEST_EXPANDED = 5


def value_of(name: MatrixFunction, value: Matrix) -> Matrix:
    if name == "det":
        return matrix([[_determinant(value)]])
    if name == "margin":
        return matrix([[Fraction(_margin(value))]])
    if name == "least singular value":
        return matrix([[reals.root(_least_eigenvalue(matrices.product(value.T, value)))]])
    if name == "least eigenvalue":
        if not matrices.compare(_skew(value), "="):
            raise Undefined
        return matrix([[_least_eigenvalue(value)]])
    if _margin(value) < 0:
        raise Undefined
    return value if name == "semidefinite" else _root(value if name == "root" else matrices.inverse(value))


def _skew(value: Matrix) -> Matrix:
    """An interval minus itself is not plainly 0, so the diagonal is left out."""
    return matrix([[ZERO if i == j else a - value[j, i] for j, a in enumerate(row)] for i, row in enumerate(value)])


def _margin(value: Matrix) -> int:
    """Only its sign."""
    try:
        is_symmetric: bool | None = matrices.compare(_skew(value), "=")
    except Undecided:
        is_symmetric = None
    if is_symmetric is False:
        return -1
    least_pivot, _ = matrices.complete_squares((value + value.T) * HALF, len(value))
    if least_pivot >= 0 and is_symmetric is None:
        raise Undecided
    return least_pivot


def _determinant(value: Matrix) -> Real:
    if matrices.is_rational(value):
        found = matrices.to_flint(value).det()
        return Fraction(int(found.p), int(found.q))
    if len(value) > _LARGEST_EXPANDED:
        raise Undecided
    if len(value) == 1:
        return value[0, 0]
    minors = (np.delete(value[1:], j, axis=1) for j in range(len(value)))
    return sum((value[0, j] * _determinant(minor) * (-1) ** j for j, minor in enumerate(minors)), ZERO)


def _least_eigenvalue(symmetric: Matrix) -> Real:
    if matrices.is_diagonal(symmetric):
        return -matrices.largest(-symmetric.diagonal())
    if len(symmetric) == 2:
        spread = matrices.norm(matrix([[symmetric[0, 0] - symmetric[1, 1], 2 * symmetric[0, 1]]]), "F")
        return (symmetric.trace() - spread) * HALF
    # After this shift the eigenvalue is the largest, and not near 0, so that a guess has a small relative error.
    shift = Fraction(2 * round(reals.approximate(matrices.norm(symmetric, "1"))) + 2)
    return shift - matrices.top_eigenvalue(identity(len(symmetric)) * shift - symmetric)


def _root(semidefinite: Matrix) -> Matrix:
    size = len(semidefinite)
    if matrices.is_diagonal(semidefinite):
        return identity(size) * each(reals.root, matrix([list(semidefinite.diagonal())]))
    if size == 2:
        shift = reals.root(_determinant(semidefinite))
        scale = reals.reciprocal(reals.root(semidefinite.trace() + shift * 2))
        root: Matrix = (semidefinite + identity(2) * shift) * scale
        return root
    floats = IN_FLOATS.value("root", each(reals.approximate, semidefinite).astype(float))
    if not np.isfinite(floats).all():
        raise Undecided
    guess = each(Fraction, (floats + floats.T) / 2)
    plain = each(lambda entry: entry.limit_denominator(10**4), guess)
    if matrices.vanishes(matrices.product(plain, plain) - semidefinite) and _margin(plain) >= 0:
        return plain
    # For semidefinite A and R, ‖√A − R‖ ≤ √‖A − R²‖, and no entry is above the norm.
    guess = guess + identity(size) * Fraction(float(np.abs(floats).max())) / 2**44
    if _margin(guess) < 0:
        raise Undecided
    radius = reals.root(matrices.norm(semidefinite - matrices.product(guess, guess), "F"))
    return each(lambda entry: entry + Interval.between(-ONE, ONE) * radius, guess)
