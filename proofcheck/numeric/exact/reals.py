"""Real numbers whose signs are never wrong: rationals, sums of square roots, and intervals where those run out."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any, ClassVar, TypeAlias

from mpmath import libmp

Real: TypeAlias = Any  # a Fraction or an Extended
ZERO, ONE, HALF = Fraction(0), Fraction(1), Fraction(1, 2)
MAX_BITS = 12_000  # which also keeps a number within what Python will print
_PRECISION = 320
_MAX_SURDS = 16


class Undefined(Exception):
    """The expression has no value, such as a quotient by 0."""


class Undecided(Exception):
    """Exact arithmetic cannot tell."""


class Extended:
    """A number beyond the rationals. Of two operands, the one at the higher level does the arithmetic."""

    level: ClassVar[int]

    def plus(self, other: Real) -> Real:
        raise NotImplementedError

    def times(self, other: Real) -> Real:
        raise NotImplementedError

    def sign(self) -> int:
        raise NotImplementedError

    def reciprocal(self) -> Real:
        raise NotImplementedError

    def absolute(self) -> Real:
        return self * self.sign()

    def is_nonnegative(self) -> bool:
        return self.sign() >= 0

    def root(self) -> Real:
        return enclose(self).root()

    def exp(self) -> Real:
        return enclose(self).exp()

    def log(self) -> Real:
        return enclose(self).log()

    def __add__(self, other: Real) -> Real:
        if isinstance(other, Extended):
            return other.plus(self) if other.level > self.level else self.plus(other)
        if not isinstance(other, Fraction | int):
            return NotImplemented
        return self.plus(Fraction(other)) if other else self

    def __mul__(self, other: Real) -> Real:
        if isinstance(other, Extended):
            return other.times(self) if other.level > self.level else self.times(other)
        if not isinstance(other, Fraction | int):
            return NotImplemented
        return self.times(Fraction(other)) if other else ZERO

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> Real:
        return self * -1

    def __sub__(self, other: Real) -> Real:
        return self + -other

    def __rsub__(self, other: Real) -> Real:
        return -self + other


class Surd(Extended):
    """The sum of c √r over `terms`, which maps whole numbers r to rationals c."""

    level = 1

    def __init__(self, terms: dict[int, Fraction]) -> None:
        self.terms = terms

    @staticmethod
    def of(terms: dict[int, Fraction]) -> Real:
        kept = {radicand: factor for radicand, factor in terms.items() if factor}
        if kept.keys() <= {1}:
            return kept.get(1, ZERO)
        return Surd(kept) if len(kept) <= _MAX_SURDS else enclose(Surd(kept))

    def plus(self, other: Real) -> Real:
        terms = dict(self.terms)
        for radicand, factor in _surd_terms(other).items():
            terms[radicand] = terms.get(radicand, ZERO) + factor
        return Surd.of(terms)

    def times(self, other: Real) -> Real:
        terms: dict[int, Fraction] = {}
        for r, c in self.terms.items():
            for s, d in _surd_terms(other).items():
                shared = math.gcd(r, s)
                radicand = r * s // shared**2
                terms[radicand] = terms.get(radicand, ZERO) + c * d * shared
        return Surd.of(terms)

    def sign(self) -> int:
        return enclose(self).sign()

    def reciprocal(self) -> Real:
        if len(self.terms) > 2:
            return enclose(self).reciprocal()
        first = min(self.terms)
        conjugate = Surd({r: c if r == first else -c for r, c in self.terms.items()})
        product = self * conjugate
        return conjugate * (1 / product) if isinstance(product, Fraction) and product else enclose(self).reciprocal()


def _surd_terms(number: Real) -> dict[int, Fraction]:
    return number.terms if isinstance(number, Surd) else {1: number}


class Interval(Extended):
    """Some number between two binary floats, rounded outwards."""

    level = 2

    def __init__(self, ends: tuple[Any, Any]) -> None:
        self.ends = ends

    @staticmethod
    def between(low: Fraction, high: Fraction) -> Interval:
        return Interval(
            (
                libmp.from_rational(low.numerator, low.denominator, _PRECISION, libmp.round_floor),
                libmp.from_rational(high.numerator, high.denominator, _PRECISION, libmp.round_ceiling),
            )
        )

    def plus(self, other: Real) -> Real:
        return Interval(libmp.mpi_add(self.ends, enclose(other).ends, _PRECISION))

    def times(self, other: Real) -> Real:
        return Interval(libmp.mpi_mul(self.ends, enclose(other).ends, _PRECISION))

    def sign(self) -> int:
        low, high = map(libmp.mpf_sign, self.ends)
        if low != high:
            raise Undecided
        return int(low)

    def is_nonnegative(self) -> bool:
        return libmp.mpf_sign(self.ends[0]) >= 0 or self.sign() >= 0

    def reciprocal(self) -> Real:
        if not self.sign():
            raise Undefined
        return Interval(libmp.mpi_div(enclose(ONE).ends, self.ends, _PRECISION))

    def absolute(self) -> Real:
        return Interval(libmp.mpi_abs(self.ends, _PRECISION))

    def root(self) -> Real:
        return Interval(libmp.mpi_sqrt(self.absolute().ends, _PRECISION))

    def exp(self) -> Real:
        if sign(self.absolute() - 10**6) > 0:
            raise Undecided
        return Interval(libmp.mpi_exp(self.ends, _PRECISION))._padded()

    def log(self) -> Real:
        return Interval(libmp.mpi_log(self.ends, _PRECISION))._padded()

    def _padded(self) -> Real:
        # mpmath rounds an approximation of exp and log, so its last bit is not a proven bound.
        error = Fraction(1, 2 ** (_PRECISION - 20))
        return self * Interval.between(1 - error, 1 + error)


def enclose(number: Real) -> Interval:
    if isinstance(number, Interval):
        return number
    if isinstance(number, Fraction):
        return Interval.between(number, number)
    if isinstance(number, Surd):
        return enclose(sum(enclose(Fraction(r)).root() * c for r, c in number.terms.items()))
    raise Undecided


def is_zero(number: Real) -> bool:
    """Whether the number is plainly 0. False may mean that it cannot be told."""
    return not isinstance(number, Extended) and number == 0


def sign(number: Real) -> int:
    return number.sign() if isinstance(number, Extended) else (number > 0) - (number < 0)


def is_nonnegative(number: Real) -> bool:
    return number.is_nonnegative() if isinstance(number, Extended) else bool(number >= 0)


def absolute(number: Real) -> Real:
    return number.absolute() if isinstance(number, Extended) else abs(number)


def maximum(first: Real, second: Real) -> Real:
    return (first + second + absolute(first - second)) * HALF


def reciprocal(number: Real) -> Real:
    if is_zero(number):
        raise Undefined
    return number.reciprocal() if isinstance(number, Extended) else ONE / number


def root(number: Real) -> Real:
    """The square root of a number that is known not to be negative."""
    if isinstance(number, Extended):
        return number.root()
    radicand, outside = number.numerator * number.denominator, 1
    if math.isqrt(radicand) ** 2 != radicand:
        for factor in range(2, min(200, math.isqrt(radicand) + 1)):
            while radicand % factor**2 == 0:
                radicand, outside = radicand // factor**2, outside * factor
    if math.isqrt(radicand) ** 2 == radicand:
        radicand, outside = 1, outside * math.isqrt(radicand)
    return Surd.of({radicand: Fraction(outside, number.denominator)})


def sqrt(number: Real) -> Real:
    if not is_nonnegative(number):
        raise Undefined
    return root(number)


def exp(number: Real) -> Real:
    if is_zero(number):
        return ONE
    return (number if isinstance(number, Extended) else enclose(number)).exp()


def log(number: Real) -> Real:
    if sign(number) <= 0:
        raise Undefined
    if is_zero(number - 1):
        return ZERO
    return (number if isinstance(number, Extended) else enclose(number)).log()


def whole_power(base: Real, exponent: int) -> Real:
    if exponent < 0:
        return whole_power(reciprocal(base), -exponent)
    if exponent.bit_length() > 64:
        raise Undecided
    result: Real = ONE
    for bit in f"{exponent:b}":
        result = bounded(result * result * base if bit == "1" else result * result)
    return result


def bounded(number: Real) -> Real:
    """The number, or an enclosure if writing it out would be too long."""
    parts = _surd_terms(number).values() if isinstance(number, Surd | Fraction) else ()
    if any(part.numerator.bit_length() + part.denominator.bit_length() > MAX_BITS for part in parts):
        return enclose(number)
    return number


def approximate(number: Real) -> float:
    """For guesses and display only."""
    return float(libmp.to_float(libmp.mpi_mid(enclose(number).ends, 53)))
