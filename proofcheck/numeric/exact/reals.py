"""Real numbers whose signs are never wrong: rationals, sums of square roots, and intervals where those run out."""

from __future__ import annotations

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from typing import Any, ClassVar, TypeAlias

import flint

Real: TypeAlias = Any  # a Fraction or an Extended
ZERO, ONE, HALF = Fraction(0), Fraction(1), Fraction(1, 2)
MAX_BITS = 12_000  # which also keeps a number within what Python will print
_PRECISION = 320  # bits
_MAX_SURDS = 16
_MAX_EXPONENT = 10**6  # of exp
_PRECISION_LOCK = threading.RLock()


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

    def sine_and_cosine(self) -> tuple[Real, Real]:
        return enclose(self).sine_and_cosine()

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


@contextmanager
def _working_precision() -> Iterator[None]:
    """FLINT has one precision for the whole process, so ours is set for one operation, by one thread at a time.

    A ball encloses the true value at any precision: another thread that changes it can only widen a result.
    """
    with _PRECISION_LOCK, flint.ctx.workprec(_PRECISION):
        yield


class Interval(Extended):
    """Some number in an Arb ball. A comparison of balls is True only if it holds for every point of them."""

    level = 2

    def __init__(self, ball: flint.arb, side: int = 0) -> None:
        """`side` is 1 if the number is known to be at least 0, and -1 if at most 0. Rounding a radius forgets that."""
        self.ball = ball
        self._side = side or (1 if ball >= 0 else -1 if ball <= 0 else 0)

    @staticmethod
    @_working_precision()
    def between(low: Fraction, high: Fraction) -> Interval:
        return Interval(flint.arb(to_fmpq(low)).union(flint.arb(to_fmpq(high))))

    @_working_precision()
    def plus(self, other: Real) -> Real:
        second = enclose(other)
        return Interval(self.ball + second.ball, self._side if self._side == second._side else 0)

    @_working_precision()
    def times(self, other: Real) -> Real:
        second = enclose(other)
        return Interval(self.ball * second.ball, self._side * second._side)

    def sign(self) -> int:
        if self.ball > 0:
            return 1
        if self.ball < 0:
            return -1
        if self.ball.is_zero():
            return 0
        raise Undecided

    def is_nonnegative(self) -> bool:
        return self._side == 1 or self.sign() >= 0

    @_working_precision()
    def reciprocal(self) -> Real:
        if not self.sign():
            raise Undefined
        return Interval(1 / self.ball)

    @_working_precision()
    def absolute(self) -> Real:
        return Interval(abs(self.ball), side=1)

    @_working_precision()
    def root(self) -> Real:
        if self.ball > 0:
            return Interval(self.ball.sqrt(), side=1)
        return Interval(self.ball.abs_upper().sqrt().union(flint.arb(0)), side=1)

    @_working_precision()
    def exp(self) -> Real:
        if not abs(self.ball) <= _MAX_EXPONENT:
            raise Undecided
        return Interval(self.ball.exp(), side=1)

    @_working_precision()
    def log(self) -> Real:
        return Interval(self.ball.log())

    @_working_precision()
    def sine_and_cosine(self) -> tuple[Real, Real]:
        return Interval(self.ball.sin()), Interval(self.ball.cos())


def to_fmpq(number: Fraction) -> flint.fmpq:
    return flint.fmpq(number.numerator, number.denominator)


def enclose(number: Real) -> Interval:
    if isinstance(number, Interval):
        return number
    with _working_precision():
        if isinstance(number, Fraction):
            return Interval(flint.arb(to_fmpq(number)))
        if isinstance(number, Surd):
            return Interval(sum((flint.arb(r).sqrt() * to_fmpq(c) for r, c in number.terms.items()), flint.arb(0)))
    raise Undecided


def is_zero(number: Real) -> bool:
    """Whether the number is plainly 0. False may mean that it cannot be told."""
    return not isinstance(number, Extended) and number == 0


def sign(number: Real) -> int:
    if isinstance(number, Extended):
        return number.sign()
    return 1 if number > 0 else -1 if number < 0 else 0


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


@_working_precision()
def pi() -> Real:
    return Interval(flint.arb.pi())


def sine_and_cosine(number: Real) -> tuple[Real, Real]:
    if is_zero(number):
        return ZERO, ONE
    return (number if isinstance(number, Extended) else enclose(number)).sine_and_cosine()


def relu(number: Real) -> Real:
    if isinstance(number, Interval):  # whose sum with its absolute value is not plainly 0
        with suppress(Undecided):
            return number if number.is_nonnegative() else ZERO
    return maximum(number, ZERO)


def tanh(number: Real) -> Real:
    return 1 - reciprocal(exp(number * 2) + 1) * 2


def rational_root(number: Fraction, degree: int) -> Fraction | None:
    """The root of a positive number, if it is rational."""
    if degree > MAX_BITS:
        return ONE if number == 1 else None
    found = Fraction(*(int(flint.fmpz(part).root(degree)) for part in number.as_integer_ratio()))
    return found if found**degree == number else None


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


def midpoint(number: Real) -> flint.arb:
    """For guesses and display only. `float` and mpmath both accept it."""
    return enclose(number).ball.mid()


def approximate(number: Real) -> float:
    return float(midpoint(number))
