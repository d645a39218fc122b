"""Factorials and binomial coefficients.

n! is 0 unless n is a whole number from 0 on. C(n, k) is n (n − 1) ⋯ (n − k + 1)/k! for such a k and any n, and else 0.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Literal

from proofcheck.kernel.algebra import apply, is_whole, scalar
from proofcheck.kernel.formulas import Relation, at_most, equal, non_negative
from proofcheck.kernel.laws import Law, Proviso, axiom, classical, require_whole
from proofcheck.kernel.polynomials import Name, Poly, multiply, operation, require
from proofcheck.kernel.theories.exponentials import exp, log
from proofcheck.kernel.theories.powers import inverse, power
from proofcheck.kernel.theories.series import series
from proofcheck.kernel.theories.special.trigonometry import pi
from proofcheck.kernel.theories.sums import product, summation

LAWS, BOUNDS, SERIES = "laws of binomial coefficients", "bounds on binomial coefficients", "the exponential series"
LARGEST = 1000  # the most factors of a number that are multiplied out
LONGEST = 6  # and of a polynomial


def _from_zero_on(n: Poly, *_: Poly) -> Iterator[Proviso]:
    yield Proviso(non_negative(n), r"\ge 0")


@operation("factorial", defined=_from_zero_on, sign=">=")
def factorial(n: Poly) -> Poly:
    value = scalar(n).constant
    if value is None or value > LARGEST:
        return factorial.atom(n)
    return Poly.of(math.factorial(value) if isinstance(value, int) and value >= 0 else 0)


@operation("binomial", defined=_from_zero_on)
def binomial(n: Poly, k: Poly) -> Poly:
    count, most = scalar(k).constant, LONGEST if scalar(n).constant is None else LARGEST
    if count is None or count > most:
        return binomial.atom(n, k)
    if not isinstance(count, int) or count < 0:
        return Poly.of(0)
    return multiply((n - i) * Fraction(1, i + 1) for i in range(count))


@axiom("the recurrence of n!")
def factorial_step(n: Poly) -> Law:
    require_whole(n)
    return Law(non_negative(n - 1), equal(factorial(n), n * factorial(n - 1)))


@axiom("n! rises")
def monotone_factorial(m: Poly, n: Poly) -> Law:
    require_whole(m, n)
    return Law(non_negative(n - m), at_most(factorial(m), factorial(n)))


@axiom("n! ≤ nⁿ")
def factorial_below_power(n: Poly) -> Law:
    require_whole(n)
    return Law(non_negative(n), at_most(factorial(n), power(n, n)))


@axiom()
def factorial_as_product(j: Name, n: Poly) -> Law:
    require_whole(n)
    return Law(non_negative(n), equal(factorial(n), product(j, apply(j) + 1, n)))


@axiom("binomial coefficients by factorials")
def binomial_by_factorials(n: Poly, k: Poly) -> Law:
    require_whole(n, k)
    return Law(non_negative(k, n - k), equal(binomial(n, k), factorial(n) * inverse(factorial(k) * factorial(n - k))))


@axiom()
def binomial_vanishes(where: Literal["below", "above"], n: Poly, k: Poly) -> Law:
    require_whole(n, k)
    needs = non_negative(-k - 1) if where == "below" else non_negative(n, k - n - 1)
    return Law(needs, Relation(binomial(n, k), "="))


@axiom()
def binomial_sign(n: Poly, k: Poly) -> Law:
    require_whole(n, k)
    return Law(non_negative(n), *non_negative(binomial(n, k)))


@axiom()
def binomial_at_least_one(n: Poly, k: Poly) -> Law:
    require_whole(n, k)
    return Law(non_negative(k, n - k), at_most(Poly.of(1), binomial(n, k)))


@classical(LAWS)
def pascal(n: Poly, k: Poly) -> Law:
    return Law((), equal(binomial(n, k), binomial(n - 1, k - 1) + binomial(n - 1, k)))


@classical(LAWS)
def absorption(n: Poly, k: Poly) -> Law:
    return Law((), equal(k * binomial(n, k), n * binomial(n - 1, k - 1)))


@classical(LAWS)
def binomial_symmetry(n: Poly, k: Poly) -> Law:
    require_whole(n, k)
    return Law(non_negative(n), equal(binomial(n, k), binomial(n, n - k)))


def _count_from_zero(j: Name, n: Poly, *constants: Poly) -> Poly:
    require(is_whole(n) and all(j not in scalar(p).free for p in (n, *constants)), "wrong limits")
    return n + 1


def binomial_term(j: Name, a: Poly, b: Poly, n: Poly, r: Poly) -> Poly:
    return binomial(apply(j), r) * binomial(n, apply(j)) * power(a, apply(j)) * power(b, n - apply(j))


@classical("the binomial theorem")
def binomial_theorem(j: Name, a: Poly, b: Poly, n: Poly, r: Poly) -> Law:
    """With the weights C(j, r), which are 1 at r = 0."""
    terms = summation(j, binomial_term(j, a, b, n, r), _count_from_zero(j, n, a, b, r))
    return Law(non_negative(n), equal(terms, binomial(n, r) * power(a, r) * power(a + b, n - r)))


@classical("Vandermonde's identity")
def vandermonde(j: Name, m: Poly, n: Poly, k: Poly) -> Law:
    term = binomial(m, apply(j)) * binomial(n, k - apply(j))
    return Law((), equal(summation(j, term, _count_from_zero(j, k, m, n)), binomial(m + n, k)))


@classical(BOUNDS)
def binomial_bound(by: Literal["ratio", "factorial", "subsets"], n: Poly, k: Poly) -> Law:
    """(n/k)ᵏ ≤ C(n, k) ≤ nᵏ/k!, and C(n, k) ≤ 2ⁿ."""
    require_whole(n, k)
    if by == "ratio":
        return Law(non_negative(k, n - k), at_most(power(n, k), power(k, k) * binomial(n, k)))
    if by == "factorial":
        return Law(non_negative(n), at_most(factorial(k) * binomial(n, k), power(n, k)))
    return Law(non_negative(n), at_most(binomial(n, k), power(Poly.of(2), n)))


@classical(BOUNDS)
def log_binomial_bound(by: Literal["ratio", "factorial", "subsets"], n: Poly, k: Poly) -> Law:
    """The same three, in logarithms."""
    require_whole(n, k)
    own = log(binomial(n, k))
    gaps = {
        "ratio": own - k * (log(n) - log(k)),
        "factorial": k * log(n) - log(factorial(k)) - own,
        "subsets": n * log(Poly.of(2)) - own,
    }
    return Law(non_negative(k, n - k), *non_negative(gaps[by]))


@classical("Stirling's bounds")
def stirling(side: Literal["lower", "upper", "rough lower", "rough upper"], n: Poly) -> Law:
    """The logarithms of √(2πn) (n/e)ⁿ ≤ n! ≤ e √n (n/e)ⁿ, and of (n/e)ⁿ ≤ n! ≤ nⁿ."""
    require_whole(n)
    excess = log(factorial(n)) - n * log(n) + n
    gaps = {
        "lower": excess - (log(Poly.of(2)) + log(pi()) + log(n)) * Fraction(1, 2),
        "upper": log(n) * Fraction(1, 2) + 1 - excess,
        "rough lower": excess,
        "rough upper": n - excess,
    }
    return Law(non_negative(n if side.startswith("rough") else n - 1), *non_negative(gaps[side]))


def exponential_term_of(a: Poly, k: Poly) -> Poly:
    return power(scalar(a), k) * inverse(factorial(k))


@classical(SERIES)
def exponential_term(a: Poly, k: Poly) -> Law:
    require_whole(k)
    return Law(non_negative(a, k), at_most(power(a, k), factorial(k) * exp(a)))


@classical(SERIES)
def exponential_sum(j: Name, a: Poly, count: Poly) -> Law:
    _count_from_zero(j, count, a)
    return Law(non_negative(a), at_most(summation(j, exponential_term_of(a, apply(j)), count), exp(a)))


@classical(SERIES, numbers="real")
def exponential_series(j: Name, a: Poly) -> Law:
    require(j not in a.free, "the base must be constant")
    return Law((), equal(series(j, exponential_term_of(a, apply(j))), exp(a)))
