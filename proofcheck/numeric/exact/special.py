"""Trigonometric and hyperbolic functions, factorials and binomial coefficients, of exact numbers."""

from __future__ import annotations

import math
from fractions import Fraction

from proofcheck.numeric.exact import reals
from proofcheck.numeric.exact.reals import HALF, ONE, ZERO, Extended, Real, Undecided, Undefined

_MOST_FACTORS = 5000


def sin(number: Real) -> Real:
    return reals.sine_and_cosine(number)[0]


def cos(number: Real) -> Real:
    return reals.sine_and_cosine(number)[1]


def tan(number: Real) -> Real:
    sine, cosine = reals.sine_and_cosine(number)
    return sine * reals.reciprocal(cosine)


def sinh(number: Real) -> Real:
    return (reals.exp(number) - reals.exp(-number)) * HALF


def cosh(number: Real) -> Real:
    return (reals.exp(number) + reals.exp(-number)) * HALF


def _whole(number: Real) -> int:
    if isinstance(number, Extended) or abs(number) > _MOST_FACTORS:
        raise Undecided
    return int(number)


def factorial(n: Real) -> Real:
    if not reals.is_nonnegative(n):
        raise Undefined
    return reals.bounded(Fraction(math.factorial(_whole(n))))


def binomial(n: Real, k: Real) -> Real:
    if not reals.is_nonnegative(n):
        raise Undefined
    if isinstance(n, Fraction) and isinstance(k, Fraction):
        k = min(k, n - k)
    result: Real = ONE if _whole(k) >= 0 else ZERO
    for i in range(_whole(k)):
        result = reals.bounded(result * (n - i) * Fraction(1, i + 1))
    return result


FUNCTIONS = {"sin": sin, "cos": cos, "tan": tan, "sinh": sinh, "cosh": cosh}
