"""Exact linear algebra on arrays of reals. Scalars are 1 × 1 and vectors are columns."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

import flint
import numpy as np
from numpy.typing import NDArray

from proofcheck.numeric.exact import reals
from proofcheck.numeric.exact.reals import HALF, ONE, ZERO, Interval, Real, Undecided, Undefined, is_zero, sign
from proofcheck.numeric.exact.series import Series, as_series, order
from proofcheck.numeric.floating import lapack
from proofcheck.numeric.instances.integers import COMPARE

Matrix: TypeAlias = NDArray[Any]


def matrix(rows: Sequence[Sequence[Real]]) -> Matrix:
    return np.array(rows, dtype=object)


def filled(shape: tuple[int, ...], entry: Real = ZERO) -> Matrix:
    return np.full(shape, entry, dtype=object)


def identity(rows: int, columns: int | None = None) -> Matrix:
    return matrix([[ONE if i == j else ZERO for j in range(columns or rows)] for i in range(rows)])


def each(function: Callable[[Real], Real], value: Matrix) -> Matrix:
    return matrix([[function(entry) for entry in row] for row in value])


def vanishes(value: Matrix) -> bool:
    """Whether every entry is plainly 0."""
    return all(map(is_zero, value.flat))


def is_diagonal(value: Matrix) -> bool:
    return all(is_zero(entry) for (i, j), entry in np.ndenumerate(value) if i != j)


def largest(numbers: Iterable[Real]) -> Real:
    return reduce(reals.maximum, numbers)


def is_rational(value: Matrix) -> bool:
    return all(isinstance(entry, Fraction) for entry in value.flat)


def to_flint(value: Matrix) -> flint.fmpq_mat:
    return flint.fmpq_mat([[reals.to_fmpq(entry) for entry in row] for row in value])


def _from_flint(value: flint.fmpq_mat) -> Matrix:
    return matrix([[Fraction(int(entry.p), int(entry.q)) for entry in row] for row in value.tolist()])


def product(first: Matrix, second: Matrix) -> Matrix:
    if first.shape[1] > 1 and is_rational(first) and is_rational(second):
        return _from_flint(to_flint(first) * to_flint(second))
    result: Matrix = first @ second
    return result


def inverse(value: Matrix) -> Matrix:
    if not is_rational(value):
        return _inverse_by_elimination(value)
    try:
        return _from_flint(to_flint(value).inv())
    except ZeroDivisionError:
        raise Undefined from None


def _inverse_by_elimination(value: Matrix) -> Matrix:
    size = len(value)
    rows = np.hstack([value, identity(size)])
    for column in range(size):
        pivot = next((row for row in range(column, size) if sign(rows[row, column])), None)
        if pivot is None:
            raise Undefined
        rows[[column, pivot]] = rows[[pivot, column]]
        rows[column] = rows[column] * reals.reciprocal(rows[column, column])
        for row in range(size):
            if row != column:
                rows[row] = rows[row] - rows[column] * rows[row, column]
    return rows[:, size:]


def power(base: Matrix, exponent: int) -> Matrix:
    if exponent < 0:
        return power(inverse(base), -exponent)
    if exponent.bit_length() > 64:
        raise Undecided
    result = identity(len(base))
    for bit in f"{exponent:b}":
        square = product(result, result)
        result = each(reals.bounded, product(square, base) if bit == "1" else square)
    return result


def norm(value: Matrix, kind: str) -> Real:
    """The Frobenius norm, or the operator norm for "1", "2" or "inf", which on a column is the vector norm."""
    if kind == "F":
        return _length(value)
    if kind == "2":
        return _spectral_norm(value if value.shape[0] >= value.shape[1] else value.T)
    return largest(each(reals.absolute, value).sum(axis=0 if kind == "1" else 1))


def _length(value: Matrix) -> Real:
    entries = [entry for entry in value.flat if not is_zero(entry)]
    if len(entries) == 1:
        return reals.absolute(entries[0])
    return reals.root(sum((entry * entry for entry in entries), ZERO))


def _spectral_norm(value: Matrix) -> Real:
    gram = product(value.T, value)
    if is_diagonal(gram):
        return largest(map(_length, value.T))
    if any(isinstance(entry, Series) for entry in value.flat):
        lowest = Fraction(min(map(order, value.flat)))
        leading = each(lambda entry: as_series(entry).terms.get(lowest, ZERO), value)
        rest = min(map(order, (value - leading * Series.of({lowest: ONE})).flat))
        if rest == math.inf or len(gram) > 2:
            return Series.of({lowest: _spectral_norm(leading)}, rest)
    if len(gram) == 2:
        spread = _length(matrix([[gram[0, 0] - gram[1, 1], 2 * gram[0, 1]]]))
        return reals.root((gram[0, 0] + gram[1, 1] + spread) * HALF)
    return reals.root(top_eigenvalue(gram))


def top_eigenvalue(gram: Matrix) -> Real:
    """Floats guess it, and elimination checks the guess. That decides a boundary, which intervals cannot."""
    rounded = lapack.eigenvalues(each(reals.approximate, gram))[0, -1]
    if not math.isfinite(rounded):
        raise Undecided
    guess = Fraction(rounded)
    simple, low, high = guess.limit_denominator(10**6), guess - guess / 2**44, guess + guess / 2**44
    if _compare_with_spectrum(simple, gram) == 0:
        return simple
    if _compare_with_spectrum(low, gram) <= 0 <= _compare_with_spectrum(high, gram):
        return Interval.between(low, high)
    raise Undecided


def _compare_with_spectrum(bound: Fraction, symmetric: Matrix) -> int:
    """The sign of the bound minus the largest eigenvalue."""
    least_pivot, _ = complete_squares(identity(len(symmetric)) * bound - symmetric, len(symmetric))
    return least_pivot


def complete_squares(symmetric: Matrix, count: int) -> tuple[int, Matrix]:
    """Minimise a quadratic form over its first `count` variables: the least sign of a pivot, and the form left over.

    The sign is -1 if the form has no lower bound in those variables.
    """
    rest, least_pivot = symmetric, 1
    for _ in range(count):
        pivot, row, rest = rest[0, 0], rest[:1, 1:], rest[1:, 1:]
        if sign(pivot) > 0:
            rest = rest - row.T @ row * reals.reciprocal(pivot)
        elif sign(pivot) < 0 or any(sign(entry) for entry in row.flat):
            return -1, rest
        else:
            least_pivot = 0
    return least_pivot, rest


def compare(gap: Matrix, op: str) -> bool:
    """Whether `gap op 0` holds. With variables, True and False both mean at every point of the region."""
    if op in ("=", "!="):
        is_open = False
        for entry in gap.flat:
            try:
                if sign(entry):
                    return op == "!="
            except Undecided:
                is_open = True
        if is_open:
            raise Undecided
        return op == "="
    if op in ("<=", ">="):
        return all(reals.is_nonnegative(entry if op == ">=" else -entry) for entry in gap.flat)
    return all(COMPARE[op](sign(entry), 0) for entry in gap.flat)
