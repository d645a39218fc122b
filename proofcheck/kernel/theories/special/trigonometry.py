"""π, sine and cosine. The tangent is their quotient, and sinh and cosh are written with exp.

The normal form holds parity, shifts by multiples of π/2, and the values at multiples of π/6 and π/4.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import factorial
from typing import Literal

from proofcheck.kernel.algebra import content, scalar
from proofcheck.kernel.formulas import Relation, at_most, equal, non_negative, positive
from proofcheck.kernel.laws import Law, Order, Proviso, classical, ordered, require_whole
from proofcheck.kernel.polynomials import SCALAR, Poly, multiply, operation, require, total
from proofcheck.kernel.theories.exponentials import exp
from proofcheck.kernel.theories.norms import absolute
from proofcheck.kernel.theories.powers import inverse, power, sqrt

LAWS, SHAPE = "laws of sine and cosine", "the slope and curvature of the sine"
MAX_DEGREE = 60
HALF = Fraction(1, 2)
# For a multiple of π, four times the square of its sine.
_KNOWN_SINES = {Fraction(0): 0, Fraction(1, 6): 1, Fraction(1, 4): 2}


@operation("pi", sign=">")
def pi() -> Poly:
    return pi.atom()


def _shifted_sine(p: Poly, quarters: int) -> Poly:
    """sin(p + quarters · π/2)."""
    (own,) = pi().terms
    share = scalar(p).terms.get(own, 0)
    rest = p - pi() * share
    turns, left = divmod(Fraction(share), HALF)
    if rest:
        leading, _, _ = content(rest)
        if leading < 0:
            return _shifted_sine(-p, 2 - quarters)
    elif left > HALF / 2:
        return _shifted_sine(-p, 2 - quarters)
    half_turns, is_cosine = divmod(turns + quarters, 2)
    side = -1 if half_turns % 2 else 1
    if not rest and left in _KNOWN_SINES:
        square = 4 - _KNOWN_SINES[left] if is_cosine else _KNOWN_SINES[left]
        return (Poly.of(1) if square == 4 else sqrt(Poly.of(square)) * HALF) * side
    return (cos if is_cosine else sin).atom(rest + pi() * left) * side


@operation("sin")
def sin(p: Poly) -> Poly:
    return _shifted_sine(p, 0)


@operation("cos")
def cos(p: Poly) -> Poly:
    return _shifted_sine(p, 1)


def _has_tangent(p: Poly) -> Iterator[Proviso]:
    yield Proviso([Relation(cos(p), "!=")], r"\text{ is defined}", operand=None)


@operation("tan", defined=_has_tangent)
def tan(p: Poly) -> Poly:
    return sin(p) * inverse(cos(p))


@operation("sinh")
def sinh(p: Poly) -> Poly:
    return (exp(p) - exp(-p)) * HALF


@operation("cosh")
def cosh(p: Poly) -> Poly:
    return (exp(p) + exp(-p)) * HALF


@classical("bounds on π")
def pi_bound(side: Literal["lower", "upper"]) -> Law:
    below = Fraction(314159265, 10**8)
    return Law((), *positive(pi() - below if side == "lower" else -pi() + below + Fraction(1, 10**8)))


@classical(LAWS)
def pythagoras(a: Poly) -> Law:
    return Law((), equal(sin(a) * sin(a) + cos(a) * cos(a), Poly.of(1)))


# A law of the sine at a + π/2 is one of the cosine at a.
@classical(LAWS)
def sine_of_sum(a: Poly, b: Poly) -> Law:
    return Law((), equal(sin(a + b), sin(a) * cos(b) + cos(a) * sin(b)))


@classical(LAWS)
def sine_period(a: Poly, k: Poly) -> Law:
    require_whole(k)
    return Law((), equal(sin(a + pi() * k * 2), sin(a)))


@classical(LAWS)
def sine_half_period(a: Poly, k: Poly) -> Law:
    require_whole(k)
    return Law((), equal(sin(a + pi() * k), power(Poly.of(-1), k) * sin(a)))


@classical(SHAPE)
def sine_sign(op: Order, a: Poly) -> Law:
    return Law([ordered(op, a), ordered(op, pi() - a)], ordered(op, sin(a)))


@classical(SHAPE)
def sine_below_angle(a: Poly) -> Law:
    return Law(positive(a), *positive(a - sin(a)))


@classical(SHAPE)
def sine_lipschitz(a: Poly, b: Poly) -> Law:
    return Law((), at_most(absolute(sin(a) - sin(b)), absolute(a - b)))


@classical(LAWS)
def sine_subadditive(a: Poly, b: Poly) -> Law:
    return Law((), at_most(absolute(sin(a + b)), absolute(sin(a)) + absolute(sin(b))))


@classical(SHAPE)
def monotone_sine(op: Order, a: Poly, b: Poly) -> Law:
    return Law([*non_negative(a + pi() * HALF, pi() * HALF - b), ordered(op, b - a)], ordered(op, sin(b) - sin(a)))


@classical(SHAPE)
def sine_tangent(a: Poly, point: Poly) -> Law:
    """It is concave from 0 to π."""
    needs = non_negative(a, pi() - a, point, pi() - point)
    return Law(needs, at_most(sin(a), sin(point) + cos(point) * (a - point)))


@classical("Taylor's theorem")
def sine_near_tangent(a: Poly, point: Poly) -> Law:
    gap = sin(a) - sin(point) - cos(point) * (a - point)
    return Law((), at_most(absolute(gap), (a - point) * (a - point) * HALF))


@classical("Jordan's inequality")
def sine_chord(a: Poly) -> Law:
    return Law(non_negative(a, pi() * HALF - a), at_most(a * 2, pi() * sin(a)))


@classical("Jordan's inequality")
def cosine_parabola(a: Poly) -> Law:
    """Its square, at a/2."""
    return Law(non_negative(a + pi(), pi() - a), at_most(a * a * 2, pi() * pi() * (-cos(a) + 1)))


def taylor_polynomial(a: Poly, degree: int) -> Poly:
    """At 0: of the sine for an odd degree, and of the cosine for an even one."""
    require(type(degree) is int and 0 <= degree <= MAX_DEGREE, "a degree is needed")
    powers = range(degree % 2, degree + 1, 2)
    return total(SCALAR, (multiply([a] * i) * Fraction((-1) ** (i // 2), factorial(i)) for i in powers))


@classical("Taylor's theorem")
def trigonometric_taylor(a: Poly, degree: int) -> Law:
    """The remainder has the sign of the next term."""
    excess = (taylor_polynomial(a, degree) - (sin(a) if degree % 2 else cos(a))) * (-1) ** (degree // 2)
    return Law(non_negative(a) if degree % 2 else (), *non_negative(excess))
