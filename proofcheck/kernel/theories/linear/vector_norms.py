"""Weighted, dual and ℓp norms, and the inner product of matrices. For p < 1 the ℓp norm is 0."""

from collections.abc import Iterator
from typing import Literal

from proofcheck.kernel.algebra import apply, content, dimension, of_monomial, scalar
from proofcheck.kernel.formulas import Relation, at_most, equal, non_negative
from proofcheck.kernel.laws import Law, Proviso, axiom, classical
from proofcheck.kernel.polynomials import SCALAR, UNIT, Poly, operation, require, total
from proofcheck.kernel.theories.entries.arrays import FIRST, element, unused_index
from proofcheck.kernel.theories.linear.matrix_roots import has_matrix_root, matrix_root
from proofcheck.kernel.theories.norms import absolute, norm
from proofcheck.kernel.theories.powers import inverse, power
from proofcheck.kernel.theories.sums import summation
from proofcheck.kernel.theories.traces import trace


def _column(x: Poly) -> Poly:
    require(x.shape[0] != UNIT == x.shape[1], "a column is needed")
    return x


@operation("trace inner")
def trace_inner(a: Poly, b: Poly) -> Poly:
    require(a.shape == b.shape and UNIT not in a.shape, "matrices of one shape are needed")
    return trace(a.T * b)


@operation("weighted norm", defined=lambda _, weight: has_matrix_root(weight, operand=1))
def weighted_norm(x: Poly, weight: Poly) -> Poly:
    return norm("2", matrix_root(weight) * _column(x))


@operation("dual norm")
def dual_norm(x: Poly) -> Poly:
    """The operator norm of the row."""
    return norm("any", _column(x).T)


@operation("euclidean dual")
def euclidean_dual(x: Poly) -> Poly:
    return norm("2", _column(x))


def _has_lp_norm(_: Poly, p: Poly) -> Iterator[Proviso]:
    yield Proviso(non_negative(p - 1), r"\ge 1", operand=1)


@operation("lp norm", defined=_has_lp_norm, sign=">=")
def lp_norm(x: Poly, p: Poly) -> Poly:
    _column(x)
    if scalar(p).constant in (1, 2) or not x:
        return norm("1" if p.constant == 1 else "2", x)
    coefficient, monomial, rest = content(x)
    return absolute(of_monomial(monomial) * coefficient) * lp_norm.atom(rest, p)


def conjugate(p: Poly, q: Poly) -> tuple[Relation, ...]:
    return *non_negative(p - 1, q - 1), equal(inverse(p) + inverse(q), Poly.of(1))


@axiom()
def lp_homogeneity(c: Poly, x: Poly, p: Poly) -> Law:
    return Law((), equal(lp_norm(scalar(c) * x, p), absolute(c) * lp_norm(x, p)))


@axiom("entry by entry")
def lp_norm_by_entries(x: Poly, p: Poly) -> Law:
    i = unused_index(x, p)
    powers = summation(i, power(absolute(element(x, apply(i) + 1, FIRST)), p), dimension(x.shape[0]))
    return Law(non_negative(p - 1), equal(lp_norm(x, p), power(powers, inverse(p))))


@classical("Minkowski's inequality")
def minkowski(p: Poly, pieces: tuple[tuple[Poly, Poly], ...]) -> Law:
    """For the sum of these scalars times these columns."""
    (_, first), *_ = pieces
    whole = total(first.shape, (scalar(c) * x for c, x in pieces))
    return Law((), at_most(lp_norm(whole, p), total(SCALAR, (absolute(c) * lp_norm(x, p) for c, x in pieces))))


@classical("Hölder's inequality")
def hoelder(x: Poly, p: Poly, y: Poly, q: Poly) -> Law:
    return Law(conjugate(p, q), at_most(absolute(x.T * y), lp_norm(x, p) * lp_norm(y, q)))


@classical("Young's inequality")
def young(a: Poly, p: Poly, b: Poly, q: Poly) -> Law:
    bound = power(a, p) * inverse(p) + power(b, q) * inverse(q)
    return Law([*non_negative(a, b), *conjugate(p, q)], at_most(a * b, bound))


@classical("equivalence of norms")
def lp_norms_compared(side: Literal["lower", "upper"], x: Poly, p: Poly, q: Poly | None) -> Law:
    """Bounds on the ℓp norm by the ℓq norm, for p ≤ q. With no q, by the ∞-norm."""
    own, other = lp_norm(x, p), norm("inf", x) if q is None else lp_norm(x, q)
    needs = non_negative(p - 1) if q is None else non_negative(p - 1, q - p)
    gap = inverse(p) if q is None else inverse(p) - inverse(q)
    return Law(
        needs, at_most(other, own) if side == "lower" else at_most(own, power(dimension(x.shape[0]), gap) * other)
    )
