"""Basic laws. Each takes terms, and gives the premises that it needs followed by its conclusion."""

from collections.abc import Callable
from itertools import pairwise
from typing import TypeAlias

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Formula, Relation, at_most, equal, forall
from proofcheck.kernel.polynomials import SCALAR, UNIT, Name, Poly, require, total

Law: TypeAlias = tuple[Formula, ...]
Piece: TypeAlias = tuple[tuple[str, Poly], ...]  # the factors of a product, each with the norm that measures it
AXIOMS: dict[str, Callable[..., Law]] = {}


def axiom(law: Callable[..., Law]) -> Callable[..., Law]:
    AXIOMS[law.__name__] = law
    return law


def whole(*numbers: Poly) -> None:
    require(all(map(t.is_whole, numbers)), "a whole number is needed")


def ordered(op: str, p: Poly) -> Relation:
    require(op in (">=", ">"), "an inequality is needed")
    return Relation(p, op)


def non_negative(*ps: Poly) -> Law:
    return tuple(Relation(p, ">=") for p in ps)


def invertible(p: Poly) -> Relation:
    return Relation(p, "!=") if p.shape == SCALAR else equal(p * t.inverse(p), t.identity(p.shape))


def each_term(j: Name, count: Poly | None, claim: Relation) -> Formula:
    """The claim holds for every whole j with 0 ≤ j < count."""
    require(j.kind == "whole" and (count is None or (t.is_whole(count) and j not in count.free)), "wrong limits")
    return forall([j], non_negative(t.apply(j), *([] if count is None else [count - t.apply(j) - 1])), claim)


@axiom
def sign(p: Poly) -> Law:
    """A product of norms, roots and even powers is not negative."""
    ((monomial, _),) = t.scalar(p).terms
    require(min(p.terms.values()) > 0 and all(n % 2 == 0 or t.is_non_negative(a) for a, n in monomial), "no known sign")
    return (Relation(p, ">" if all(t.is_positive(atom) for atom, _ in monomial) else ">="),)


@axiom
def square(v: Poly) -> Law:
    require(v.shape[1] == UNIT, "only a scalar or a column has a square")
    return non_negative(v.T * v)


@axiom
def antisymmetry(p: Poly) -> Law:
    return *non_negative(p, -p), Relation(p, "=")


@axiom
def whole_gap(n: Poly) -> Law:
    """No whole number lies between 0 and 1."""
    whole(n)
    return Relation(n, ">"), *non_negative(n - 1)


@axiom
def absolute_value(p: Poly) -> Law:
    return *non_negative(p), equal(t.absolute(p), p)


@axiom
def absolute_bound(p: Poly) -> Law:
    return (at_most(p, t.absolute(p)),)


@axiom
def definiteness(kind: str, p: Poly) -> Law:
    return Relation(p, "!="), Relation(t.norm(kind, p), ">")


@axiom
def homogeneity(kind: str, c: Poly, p: Poly) -> Law:
    return (equal(t.norm(kind, c * p), t.absolute(c) * t.norm(kind, p)),)


@axiom
def decomposition(kind: str, p: Poly, pieces: tuple[Piece, ...]) -> Law:
    """If p = Σ Π f then ‖p‖ ≤ Σ Π ‖f‖: triangle, submultiplicativity, homogeneity and Cauchy–Schwarz at once."""
    for piece in pieces:
        chain = [(measure, f.shape) for measure, f in piece if f.shape != SCALAR]
        require(all(a[1] == b[0] for (_, a), (_, b) in pairwise(chain)), "the factors do not form a matrix product")
        measures = sorted(measure for measure, _ in chain)
        if kind == "F" and p.shape != SCALAR:
            require(measures == ["2"] * (len(chain) - 1) + ["F"], "one factor takes the Frobenius norm")
        else:
            require(len(set(measures)) <= 1 and (p.shape == SCALAR or measures[:1] == [kind]), "the norms differ")
    parts = total(p.shape, (t.multiply(f for _, f in piece) for piece in pieces))
    bound = total(SCALAR, (t.multiply(t.norm(measure, f) for measure, f in piece) for piece in pieces))
    return equal(p, parts), at_most(t.norm(kind, p), bound)


@axiom
def euclidean_square(p: Poly) -> Law:
    """‖v‖² = ⟨v, v⟩, and for a matrix ‖A‖² = ‖AᵀA‖."""
    size = t.norm("2", p)
    return (equal(size * size, p.T * p if p.shape[1] == UNIT else t.norm("2", p.T * p)),)


@axiom
def adjoint(kind: str, p: Poly) -> Law:
    return (equal(t.norm(kind, p), t.norm(t.DUAL[kind], p.T)),)


@axiom
def rank_one(kind: str, column: Poly, row: Poly) -> Law:
    require(column.shape[1] == row.shape[0] == UNIT, "a column and a row are needed")
    return (equal(t.norm(kind, column * row), t.norm(kind, column) * t.norm(kind, row)),)


@axiom
def isometry(kind: str, q: Poly, p: Poly) -> Law:
    require(kind in ("2", "F") and q.shape[1] == p.shape[0], "an isometry keeps only the 2 and Frobenius norms")
    return equal(q.T * q, t.identity((q.shape[1], q.shape[1]))), equal(t.norm(kind, q * p), t.norm(kind, p))


@axiom
def cancellation(p: Poly) -> Law:
    return invertible(p), equal(t.inverse(p) * p, t.identity(p.shape))


@axiom
def unique_inverse(p: Poly, q: Poly) -> Law:
    return equal(p * q, t.identity(p.shape)), equal(t.inverse(p), q)


@axiom
def reciprocal_sign(op: str, p: Poly) -> Law:
    return ordered(op, p), ordered(op, t.inverse(p))


@axiom
def root(p: Poly) -> Law:
    return *non_negative(p), equal(t.function("sqrt", p) * t.function("sqrt", p), p)


@axiom
def add_exponents(because: str, base: Poly, e: Poly, f: Poly) -> Law:
    if because == "positive":
        premises: Law = (Relation(base, ">"),)
    else:
        whole(e, f)
        premises = non_negative(e, f) if because == "natural" else (invertible(base),)
    return *premises, equal(t.power(base, e + f), t.power(base, e) * t.power(base, f))


@axiom
def power_sign(op: str, base: Poly, e: Poly) -> Law:
    return ordered(op, base), ordered(op, t.power(base, e))


@axiom
def empty_range(op: str, j: Name, body: Poly, count: Poly) -> Law:
    if op == "sum":
        return *non_negative(-count), Relation(t.summation(j, body, count), "=")
    return *non_negative(-count), equal(t.product(j, body, count), Poly.of(1))


@axiom
def split_range(op: str, j: Name, body: Poly, first: Poly, second: Poly) -> Law:
    whole(first, second)
    require(j not in first.free, "wrong limits")
    over = t.summation if op == "sum" else t.product
    front, back = over(j, body, first), over(j, t.at(j, body, t.apply(j) + first), second)
    return *non_negative(first, second), equal(
        over(j, body, first + second), front + back if op == "sum" else front * back
    )


@axiom
def reverse_sum(j: Name, body: Poly, count: Poly) -> Law:
    require(t.is_whole(count) and j not in count.free, "wrong limits")
    return (equal(t.summation(j, body, count), t.summation(j, t.at(j, body, count - t.apply(j) - 1), count)),)


@axiom
def constant_terms(op: str, j: Name, value: Poly, count: Poly) -> Law:
    require(t.is_whole(count) and j not in value.free, "the terms are not constant")
    if op == "sum":
        return *non_negative(count), equal(t.summation(j, value, count), value * count)
    return *non_negative(count), equal(t.product(j, value, count), t.power(value, count))


@axiom
def termwise(op: str, j: Name, body: Poly, count: Poly) -> Law:
    require(op != "!=", "terms that are not 0 may add up to 0")
    some = non_negative(count - 1) if op == ">" else ()
    return each_term(j, count, Relation(body, op)), *some, Relation(t.summation(j, body, count), op)


@axiom
def product_sign(op: str, j: Name, body: Poly, count: Poly) -> Law:
    return each_term(j, count, ordered(op, body)), ordered(op, t.product(j, body, count))


@axiom
def sum_triangle(kind: str, j: Name, body: Poly, count: Poly) -> Law:
    whole(count)
    return (at_most(t.norm(kind, t.summation(j, body, count)), t.summation(j, t.norm(kind, body), count)),)


@axiom
def small_enough(epsilon: Name, factor: Poly) -> Law:
    require(epsilon.kind == "small" and t.is_bounded(factor), "the factor may grow as the parameter shrinks")
    return (Relation(-factor * t.apply(epsilon) + 1, ">"),)


def within_big_o(p: Poly, g: Poly) -> Relation:
    """p ≤ O(g)."""
    return at_most(p, t.function("big_o", p, g) * t.absolute(g))


@axiom
def explicit_constant(p: Poly, g: Poly, constant: Poly) -> Law:
    require(t.is_bounded(constant), "the constant may grow as the parameter shrinks")
    return at_most(p, constant * t.absolute(g)), within_big_o(p, g)
