"""One set of operations for two kinds of array: exact ones, which hold Fractions, and float64 ones.

Sums and products of exact arrays are exact. Their norms and eigenvalues are mpmath numbers.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, TypeAlias

import mpmath
import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Real: TypeAlias = Any  # an mpmath number; mpmath has no type annotations
Taps: TypeAlias = tuple[Fraction, ...]
Interval: TypeAlias = tuple[Fraction, Fraction]

DIGITS = 60
# A context of our own leaves the caller's precision alone.
mp = mpmath.MPContext()
mp.dps = DIGITS


def is_exact(array: Array) -> bool:
    return bool(array.dtype == object)


def tolerance(array: Array) -> float:
    """How far rounding may move a norm or an eigenvalue of this kind of array, relative to its size."""
    return 1e-40 if is_exact(array) else 1e-11


def real(value: Any, context: Any = mp) -> Real:
    if isinstance(value, Fraction):
        return context.mpf(value.numerator) / value.denominator
    return context.mpf(value)


def rational(value: Real) -> Fraction:
    return Fraction(*mpmath.libmp.to_rational(value._mpf_))


def like(array: Array, value: Fraction) -> Fraction | float:
    """The value in the array's own arithmetic."""
    return value if is_exact(array) else float(value)


def fractions(values: Any) -> Array:
    """An exact array. Python's own integers stand in for NumPy's, which overflow."""
    exact: Array = np.frompyfunc(Fraction, 1, 1)(np.array(values, dtype=object))
    return exact


def identity(model: Array) -> Array:
    return fractions(np.eye(len(model), dtype=int)) if is_exact(model) else np.eye(len(model))


def over_common_denominator(array: Array) -> tuple[Array, int]:
    """The numerators of an exact array over one denominator, and that denominator."""
    denominator = math.lcm(*(entry.denominator for entry in array.flat))
    return np.frompyfunc(lambda q: q.numerator * (denominator // q.denominator), 1, 1)(array), denominator


def product(left: Array, right: Array) -> Array:
    """`left @ right`. Exact arrays are multiplied as integers, which saves a gcd for each term."""
    if not is_exact(left):
        return np.asarray(left @ right)
    (a, p), (b, q) = over_common_denominator(left), over_common_denominator(right)
    return np.asarray(np.frompyfunc(Fraction, 2, 1)(a @ b, np.array(p * q, dtype=object)))


def norm(vector: Array) -> Real:
    if is_exact(vector):
        return mp.sqrt(mp.fsum(map(real, vector), squared=True))
    return real(math.hypot(*vector))


def as_matrix(array: Array) -> Any:
    return mp.matrix([[real(entry) for entry in row] for row in array])


def eigenvalues(symmetric: Array) -> list[Real]:
    """In ascending order."""
    if is_exact(symmetric):
        return list(mp.eigsy(as_matrix(symmetric), eigvals_only=True))
    return [real(value) for value in np.linalg.eigvalsh(symmetric)]


def radius(spectrum: Sequence[Real]) -> Real:
    """The spectral norm of a symmetric matrix with these ascending eigenvalues."""
    return max(-spectrum[0], spectrum[-1])


def hull(spectrum: Sequence[Real], *, digits: int, slack: float = 0) -> Interval:
    """An interval with short decimal ends around the ascending values. An end within `slack` of a value will do."""
    size = radius(spectrum)
    if not size:
        return Fraction(0), Fraction(0)
    unit = Fraction(10) ** (int(mp.floor(mp.log10(size))) + 1 - digits)
    low, high = rational(spectrum[0] + slack * size), rational(spectrum[-1] - slack * size)
    return math.floor(low / unit) * unit, math.ceil(high / unit) * unit
