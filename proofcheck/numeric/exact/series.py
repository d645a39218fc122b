"""Functions of the small parameter ε. A sign is the one that holds for all small enough ε > 0."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

from proofcheck.numeric.exact import reals
from proofcheck.numeric.exact.reals import HALF, ONE, ZERO, Extended, Real, Undecided

Order: TypeAlias = Fraction | float  # the float is infinity
_MAX_TERMS, _MAX_EXACT_TERMS = 10, 20
_TAYLOR_TERMS = 7


class Series(Extended):
    """The sum of c ε^p over `terms`, plus some function, of any sign, that is O(ε^remainder)."""

    level = 3

    def __init__(self, terms: dict[Fraction, Real], remainder: Order = math.inf) -> None:
        self.terms, self.remainder = terms, remainder

    @staticmethod
    def of(terms: dict[Fraction, Real], remainder: Order = math.inf) -> Real:
        powers = sorted(p for p, c in terms.items() if p < remainder and not reals.is_zero(c))
        most = _MAX_EXACT_TERMS if remainder == math.inf else _MAX_TERMS
        if len(powers) > most:
            powers, remainder = powers[:most], powers[most]
        if remainder == math.inf and powers in ([], [0]):
            return terms.get(ZERO, ZERO)
        return Series({p: reals.bounded(terms[p]) for p in powers}, remainder)

    def plus(self, other: Real) -> Real:
        second, terms = as_series(other), dict(self.terms)
        for power, factor in second.terms.items():
            terms[power] = terms.get(power, ZERO) + factor
        return Series.of(terms, min(self.remainder, second.remainder))

    def times(self, other: Real) -> Real:
        second = as_series(other)
        terms: dict[Fraction, Real] = {}
        for p, c in self.terms.items():
            for q, d in second.terms.items():
                terms[p + q] = terms.get(p + q, ZERO) + c * d
        return Series.of(terms, min(self.remainder + order(second), second.remainder + order(self)))

    def _leading(self) -> tuple[Fraction, Real]:
        if not self.terms or not reals.sign(self.terms[power := min(self.terms)]):
            raise Undecided
        return power, self.terms[power]

    def sign(self) -> int:
        return reals.sign(self._leading()[1])

    def absolute(self) -> Real:
        return super().absolute() if self.terms else self

    def _factored(self) -> tuple[Fraction, Real, Real]:
        """p, c and h such that this is c ε^p (1 + h), where h tends to 0."""
        power, factor = self._leading()
        rest = {p - power: c for p, c in self.terms.items() if p != power}
        return power, factor, Series.of(rest, self.remainder - power) * reals.reciprocal(factor)

    def raised(self, exponent: Fraction, raise_factor: Callable[[Real], Real]) -> Real:
        power, factor, rest = self._factored()
        binomial = _taylor(rest, lambda j: math.prod((exponent - i for i in range(j)), start=ONE) / math.factorial(j))
        return Series.of({power * exponent: raise_factor(factor)}) * binomial

    def reciprocal(self) -> Real:
        return self.raised(-ONE, reals.reciprocal)

    def root(self) -> Real:
        return self.raised(HALF, reals.root) if self.terms else Series({}, self.remainder / 2)

    def exp(self) -> Real:
        rest = Series.of({p: c for p, c in self.terms.items() if p}, self.remainder)
        return reals.exp(self.terms.get(ZERO, ZERO)) * _taylor(rest, lambda j: ONE / math.factorial(j))

    def sine_and_cosine(self) -> tuple[Real, Real]:
        rest = Series.of({p: c for p, c in self.terms.items() if p}, self.remainder)
        odd = _taylor(rest, lambda j: Fraction((0, 1, 0, -1)[j % 4], math.factorial(j)))
        even = _taylor(rest, lambda j: Fraction((1, 0, -1, 0)[j % 4], math.factorial(j)))
        sine, cosine = reals.sine_and_cosine(self.terms.get(ZERO, ZERO))
        return sine * even + cosine * odd, cosine * even - sine * odd

    def log(self) -> Real:
        power, factor, rest = self._factored()
        if power:
            raise Undecided
        return reals.log(factor) + _taylor(rest, lambda j: Fraction((-1) ** (j + 1), j) if j else ZERO)


EPSILON = Series({ONE: ONE})


def as_series(number: Real) -> Series:
    if isinstance(number, Series):
        return number
    if isinstance(number, Extended) and number.level > Series.level:
        raise Undecided
    return Series({} if reals.is_zero(number) else {ZERO: number})


def order(number: Real) -> Order:
    """A power p such that the number is O(ε^p)."""
    series = as_series(number)
    return min(series.terms, default=series.remainder)


def quotient(top: Real, bottom: Real) -> Real:
    """By long division where that comes out even, since a reciprocal is only known up to a remainder."""
    if isinstance(bottom, Series) and bottom.terms and bottom.remainder == math.inf:
        found, rest, lowest = ZERO, top, min(bottom.terms)
        for _ in range(_MAX_EXACT_TERMS):
            if not (terms := as_series(rest).terms):
                break
            part = Series.of({min(terms) - lowest: terms[min(terms)] * reals.reciprocal(bottom.terms[lowest])})
            found, rest = found + part, rest - part * bottom
        if reals.is_zero(rest):
            return found
    return top * reals.reciprocal(bottom)


def _taylor(small: Real, coefficient: Callable[[int], Fraction]) -> Real:
    if order(small) <= 0:
        raise Undecided
    total = Series.of({}, order(small) * _TAYLOR_TERMS)
    power: Real = ONE
    for j in range(_TAYLOR_TERMS):
        total, power = total + power * coefficient(j), power * small
    return total
