"""The operations that the normal form works out completely, so that they have no atoms and need no laws."""

from proofcheck.kernel import polynomials
from proofcheck.kernel.polynomials import UNIT, Poly, operation, require, total


@operation("add")
def add(first: Poly, *rest: Poly) -> Poly:
    return total(first.shape, (first, *rest))


@operation("negate")
def negate(p: Poly) -> Poly:
    return -p


@operation("multiply")
def multiply(*factors: Poly) -> Poly:
    return polynomials.multiply(factors)


@operation("inner")
def inner(u: Poly, v: Poly) -> Poly:
    require(u.shape == v.shape and u.shape[1] == UNIT, "an inner product needs columns of one size")
    return u.T * v
