"""The real n-th root. It is 0 unless n is whole and at least 1, and the radicand is not negative or n is odd."""

from collections.abc import Iterator
from fractions import Fraction

from proofcheck.kernel.algebra import scalar
from proofcheck.kernel.formulas import equal, non_negative
from proofcheck.kernel.laws import Law, Order, Proviso, axiom, ordered, require_whole
from proofcheck.kernel.polynomials import Poly, operation, require
from proofcheck.kernel.theories.powers import inverse, power


def _has_root(a: Poly, n: Poly) -> Iterator[Proviso]:
    yield Proviso(non_negative(n - 1), r"\ge 1", operand=1)
    if n.constant is None:
        yield Proviso([equal(power(nth_root(a, n), n), a)], r"\text{ is a real number}", operand=None)
    elif n.constant % 2 == 0:
        yield Proviso(non_negative(a), r"\ge 0")


@operation("root", defined=_has_root)
def nth_root(a: Poly, n: Poly) -> Poly:
    degree = scalar(n).constant
    if not scalar(a) or degree == 1:
        return a
    if degree is not None and degree > 0 and degree % 2 == 0:
        return power(a, Poly.of(Fraction(1, degree)))
    return nth_root.atom(a, n)


def _require_odd(n: Poly) -> None:
    require(isinstance(n.constant, int) and n.constant > 0 and n.constant % 2, "an odd degree is needed")


@axiom("roots")
def root_as_power(a: Poly, n: Poly) -> Law:
    require_whole(n)
    return Law(non_negative(a, n - 1), equal(nth_root(a, n), power(a, inverse(n))))


@axiom("roots")
def power_of_odd_root(a: Poly, n: Poly) -> Law:
    _require_odd(n)
    return Law((), equal(power(nth_root(a, n), n), a))


@axiom("roots")
def odd_root_of_power(a: Poly, n: Poly) -> Law:
    _require_odd(n)
    return Law((), equal(nth_root(power(a, n), n), a))


@axiom("roots")
def odd_root_of_product(a: Poly, b: Poly, n: Poly) -> Law:
    _require_odd(n)
    return Law((), equal(nth_root(a * b, n), nth_root(a, n) * nth_root(b, n)))


@axiom("roots")
def monotone_odd_root(op: Order, a: Poly, b: Poly, n: Poly) -> Law:
    _require_odd(n)
    return Law([ordered(op, b - a)], ordered(op, nth_root(b, n) - nth_root(a, n)))
