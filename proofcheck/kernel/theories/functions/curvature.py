"""What the convexity of exp, log and real powers gives: tangents, chords, Taylor polynomials and means."""

from fractions import Fraction
from math import factorial
from typing import Literal, TypeAlias

from proofcheck.kernel.algebra import scalar
from proofcheck.kernel.formulas import Relation, at_most, non_negative, positive
from proofcheck.kernel.laws import Law, classical
from proofcheck.kernel.polynomials import SCALAR, Poly, multiply, require, total
from proofcheck.kernel.theories.exponentials import exp, log
from proofcheck.kernel.theories.powers import power

Curve: TypeAlias = Literal["convex", "concave"]
MAX_DEGREE = 200


def taylor_polynomial(a: Poly, degree: int) -> Poly:
    """Of exp, at 0."""
    require(type(degree) is int and 0 <= degree <= MAX_DEGREE, "a degree is needed")
    return total(SCALAR, (multiply([a] * i) * Fraction(1, factorial(i)) for i in range(degree + 1)))


@classical("Taylor's theorem")
def exp_taylor(side: Literal["lower", "upper"], a: Poly, degree: int) -> Law:
    """The remainder has the sign of a to the next power."""
    remainder = exp(a) - taylor_polynomial(a, degree)
    if side == "lower":
        return Law(() if degree % 2 else non_negative(a), *non_negative(remainder))
    require(degree % 2 == 0, "at an odd degree the polynomial is a lower bound")
    return Law(non_negative(-a), *non_negative(-remainder))


@classical("Taylor's theorem")
def exp_up_to_one(a: Poly) -> Law:
    """(exp(a) - 1 - a)/a² rises with a, and at 1 it is e - 2."""
    return Law(non_negative(-a + 1), at_most(exp(a), a * a * (exp(Poly.of(1)) - 2) + a + 1))


@classical("Taylor's theorem")
def log_taylor(start: Literal["one", "half"], a: Poly) -> Law:
    """From `start` on, a parabola lies below the logarithm."""
    least, bend = {"one": (Fraction(1), Fraction(1, 2)), "half": (Fraction(1, 2), Fraction(1))}[start]
    return Law(non_negative(a - least), at_most(a - 1 - (a - 1) * (a - 1) * bend, log(a)))


@classical("Taylor's theorem")
def cosh_bound(a: Poly) -> Law:
    return Law((), at_most(exp(a) + exp(-a), exp(a * a * Fraction(1, 2)) * 2))


@classical("convexity of exp and log")
def exp_tangent_at(a: Poly, point: Poly) -> Law:
    return Law((), at_most(exp(point) * (a - point + 1), exp(a)))


@classical("convexity of exp and log")
def log_tangent_at(a: Poly, point: Poly) -> Law:
    return Law(positive(a, point), at_most(point * (log(a) - log(point)), a - point))


@classical("convexity of exp and log")
def exp_chord(weight: Poly, a: Poly, b: Poly) -> Law:
    return Law(
        non_negative(weight, -weight + 1), at_most(exp(b + weight * (a - b)), exp(b) + weight * (exp(a) - exp(b)))
    )


@classical("convexity of exp and log")
def log_chord(weight: Poly, a: Poly, b: Poly) -> Law:
    needs = *non_negative(weight, -weight + 1), *positive(a, b)
    return Law(needs, at_most(log(b) + weight * (log(a) - log(b)), log(b + weight * (a - b))))


def _of_powers(curve: Curve, bases: tuple[Poly, ...], e: Poly, gap: Poly) -> Law:
    """The gap is not negative if the power is convex, and not positive if it is concave."""
    exponents = {"convex": (e - 1,), "concave": (e, -e + 1)}[curve]
    return Law(non_negative(*bases, *exponents), Relation(gap if curve == "convex" else -gap, ">="))


@classical("Bernoulli's inequality")
def bernoulli(curve: Curve, base: Poly, e: Poly) -> Law:
    return _of_powers(curve, (base,), e, power(base, e) - e * (base - 1) - 1)


@classical("convexity of powers")
def power_of_sum(curve: Curve, a: Poly, b: Poly, e: Poly) -> Law:
    return _of_powers(curve, (a, b), e, power(a + b, e) - power(a, e) - power(b, e))


@classical("convexity of powers")
def power_of_mean(curve: Curve, a: Poly, b: Poly, e: Poly) -> Law:
    return _of_powers(curve, (a, b), e, power(Poly.of(2), e - 1) * (power(a, e) + power(b, e)) - power(a + b, e))


@classical("the inequality of the means")
def geometric_mean(numbers: tuple[Poly, ...]) -> Law:
    require(numbers, "a mean needs a number")
    share = Fraction(1, len(numbers))
    mean = power(multiply(map(scalar, numbers)), Poly.of(share))
    return Law(non_negative(*numbers), at_most(mean, total(SCALAR, numbers) * share))
