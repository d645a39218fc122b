"""Extreme eigenvalues, and the Loewner order.

The least eigenvalue of a matrix p that is not symmetric is taken to be −‖p − pᵀ‖_F, and not 0. So p is symmetric and
positive semidefinite exactly if its least eigenvalue is at least 0.
"""

from collections.abc import Iterator
from fractions import Fraction
from typing import Literal

from proofcheck.kernel.algebra import content, identity, linear, scalar, square_matrix
from proofcheck.kernel.formulas import Relation, at_most, equal
from proofcheck.kernel.laws import Law, Order, Proviso, axiom, classical, ordered
from proofcheck.kernel.polynomials import UNIT, Poly, operation, require
from proofcheck.kernel.theories.norms import absolute, norm
from proofcheck.kernel.theories.powers import inverse, invertible
from proofcheck.kernel.theories.traces import trace

SPECTRAL_THEOREM = "the spectral theorem"
_CONE = "the Loewner order"


def symmetric(p: Poly) -> Relation:
    return equal(square_matrix(p).T, p)


def multiple_of_identity(p: Poly) -> Poly | None:
    """The scalar c, if p is plainly c I."""
    return None if any(word for _, word in p.terms) else linear(p, lambda _: Poly.of(1))


def _has_eigenvalues(p: Poly) -> Iterator[Proviso]:
    if p != p.T:
        yield Proviso([symmetric(p)], r"\text{ is symmetric}")


@operation("least eigenvalue", defined=_has_eigenvalues)
def least(p: Poly) -> Poly:
    if (c := multiple_of_identity(square_matrix(p))) is not None:
        return c
    coefficient, _, _ = content(p)
    size = max(coefficient, -coefficient)
    return least.atom(p * Fraction(1, size)) * size


@operation("largest eigenvalue", defined=_has_eigenvalues)
def largest(p: Poly) -> Poly:
    return -least(-p)


@operation("least eigenvector")
def least_eigenvector(p: Poly) -> Poly:
    """Some unit vector, which for a symmetric matrix goes with its least eigenvalue."""
    return least_eigenvector.atom(square_matrix(p), shape=(p.shape[0], UNIT))


@operation("loewner below")
def below(a: Poly, b: Poly) -> Poly:
    return least(b - a)


@operation("loewner above")
def above(a: Poly, b: Poly) -> Poly:
    return least(a - b)


def definite(op: str, p: Poly) -> Relation:
    """p ⪰ 0, or p ≻ 0. A scalar is a 1 × 1 matrix."""
    return ordered(op, p if p.shape == (UNIT, UNIT) else least(p))


@axiom(_CONE)
def semidefinite_is_symmetric(p: Poly) -> Law:
    return Law([definite(">=", p)], symmetric(p))


@axiom(_CONE)
def congruence(p: Poly, c: Poly) -> Law:
    """For a column c, this is the quadratic form."""
    require(p.shape == (c.shape[0], c.shape[0]), "the factors do not form a matrix product")
    return Law([definite(">=", p)], definite(">=", c.T * p * c))


@axiom(_CONE)
def semidefinite_sum(op: Order, p: Poly, q: Poly) -> Law:
    return Law([definite(op, p), definite(">=", q)], definite(op, p + q))


@axiom(_CONE)
def semidefinite_multiple(op: Order, c: Poly, p: Poly) -> Law:
    return Law([ordered(op, c), definite(op, p)], definite(op, scalar(c) * p))


@classical("Rayleigh's principle")
def rayleigh(p: Poly) -> Law:
    return Law([symmetric(p)], definite(">=", p - identity(p.shape) * least(p)))


@classical(SPECTRAL_THEOREM)
def least_is_attained(part: Literal["unit", "eigenvector"], p: Poly) -> Law:
    v = least_eigenvector(p)
    if part == "unit":
        return Law((), equal(norm("2", v), Poly.of(1)))
    return Law([symmetric(p)], equal(p * v, least(p) * v))


@classical(SPECTRAL_THEOREM)
def spectrum_of_affine(c: Poly, p: Poly, d: Poly) -> Law:
    shifted = scalar(c) * p + scalar(d) * identity(p.shape)
    return Law([symmetric(p), ordered(">=", c)], equal(least(shifted), c * least(p) + d))


@classical(SPECTRAL_THEOREM)
def least_below_largest(p: Poly) -> Law:
    return Law((), at_most(least(p), largest(p)))


@classical(SPECTRAL_THEOREM)
def eigenvalue_below_norm(p: Poly) -> Law:
    return Law([symmetric(p)], at_most(largest(p), norm("2", p)))


@classical(SPECTRAL_THEOREM)
def norm_is_eigenvalue(p: Poly) -> Law:
    return Law([symmetric(p), at_most(-least(p), largest(p))], equal(norm("2", p), largest(p)))


@classical(SPECTRAL_THEOREM)
def eigenvalue_below_trace(p: Poly) -> Law:
    return Law([definite(">=", p)], at_most(largest(p), trace(p)))


@classical(SPECTRAL_THEOREM)
def definite_is_invertible(p: Poly) -> Law:
    return Law([definite(">", p)], invertible(p))


@classical(SPECTRAL_THEOREM)
def definite_inverse(op: Order, p: Poly) -> Law:
    return Law([definite(op, p)], definite(op, inverse(p)))


@classical(SPECTRAL_THEOREM)
def spectrum_of_inverse(end: Literal["least", "largest"], p: Poly) -> Law:
    own, other = (least, largest) if end == "least" else (largest, least)
    return Law([definite(">", p)], equal(own(inverse(p)), inverse(other(p))))


@classical("inversion reverses the Loewner order")
def inverse_reverses(op: Order, a: Poly, b: Poly) -> Law:
    return Law([definite(">", a), definite(op, b - a)], definite(op, inverse(a) - inverse(b)))


@classical("products of semidefinite matrices")
def commuting_product(p: Poly, q: Poly) -> Law:
    return Law([definite(">=", p), definite(">=", q), equal(p * q, q * p)], definite(">=", p * q))


@classical("products of semidefinite matrices")
def trace_of_semidefinite(p: Poly, q: Poly) -> Law:
    return Law([definite(">=", p), definite(">=", q)], ordered(">=", trace(p * q)))


@classical("products of semidefinite matrices")
def trace_hoelder(a: Poly, p: Poly) -> Law:
    require(a.shape == p.shape, "matrices of one shape are needed")
    return Law([definite(">=", p)], at_most(absolute(trace(a * p)), norm("2", a) * trace(p)))


@classical("Cauchy–Schwarz for a semidefinite form")
def weighted_cauchy_schwarz(p: Poly, x: Poly, y: Poly) -> Law:
    require(x.shape == y.shape == (square_matrix(p).shape[0], UNIT), "two columns that fit are needed")
    return Law([definite(">=", p)], at_most((x.T * p * y) * (x.T * p * y), (x.T * p * x) * (y.T * p * y)))
