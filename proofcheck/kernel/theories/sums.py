"""Finite sums and products, over the whole numbers j with 0 ≤ j < count."""

from typing import Literal, TypeAlias

from proofcheck.kernel.algebra import apply, is_whole, scalar
from proofcheck.kernel.binding import at, bind, binder
from proofcheck.kernel.formulas import Formula, Relation, at_most, equal, forall, non_negative
from proofcheck.kernel.laws import Law, Order, axiom, classical, ordered, require_whole
from proofcheck.kernel.polynomials import Atom, Name, Poly, flipped, multiply, require, total
from proofcheck.kernel.theories.norms import Kind, norm
from proofcheck.kernel.theories.powers import power

WRITTEN_OUT = 64  # sums and products with at most this many terms
Fold: TypeAlias = Literal["sum", "product"]


def require_index(j: Name) -> None:
    require(j.kind == "whole", "a sum or product runs over a whole variable")


def in_range(j: Name, count: Poly | None) -> tuple[Relation, ...]:
    """0 ≤ j < count, for a whole j. A series has no count."""
    return non_negative(apply(j)) if count is None else non_negative(apply(j), count - apply(j) - 1)


def each_term(j: Name, count: Poly | None, claim: Relation) -> Formula:
    """The claim holds for every whole j with 0 ≤ j < count."""
    require(j.kind == "whole" and (count is None or (is_whole(count) and j not in count.free)), "wrong limits")
    return forall([j], in_range(j, count), claim)


def _written_out(j: Name, body: Poly, count: Poly) -> list[Poly] | None:
    require_index(j)
    n = scalar(count).constant
    return [at(j, body, Poly.of(i)) for i in range(n)] if isinstance(n, int) and n <= WRITTEN_OUT else None


def _transposed(atom: Atom) -> Atom:
    return Atom(atom.operation, (atom.variable, atom.body.T, atom.count), flipped(atom.shape))


@binder("sum", linearity="linear", steady="with its parts", transposed=_transposed)
def summation(j: Name, body: Poly, count: Poly) -> Poly:
    terms = _written_out(j, body, count)
    return bind(summation, j, body, count) if terms is None else total(body.shape, terms)


@binder("product", steady="with its parts")
def product(j: Name, body: Poly, count: Poly) -> Poly:
    factors = _written_out(j, scalar(body), count)
    return bind(product, j, body, count) if factors is None else multiply(factors)


@axiom("an empty range")
def empty_range(op: Fold, j: Name, body: Poly, count: Poly) -> Law:
    if op == "sum":
        return Law(non_negative(-count), Relation(summation(j, body, count), "="))
    return Law(non_negative(-count), equal(product(j, body, count), Poly.of(1)))


@axiom("splitting the range")
def split_range(op: Fold, j: Name, body: Poly, first: Poly, second: Poly) -> Law:
    require_whole(first, second)
    require(j not in first.free, "wrong limits")
    over = summation if op == "sum" else product
    front, back = over(j, body, first), over(j, at(j, body, apply(j) + first), second)
    joined = front + back if op == "sum" else front * back
    return Law(non_negative(first, second), equal(over(j, body, first + second), joined))


@axiom("reversing the sum")
def reverse_sum(j: Name, body: Poly, count: Poly) -> Law:
    require(is_whole(count) and j not in count.free, "wrong limits")
    return Law((), equal(summation(j, body, count), summation(j, at(j, body, count - apply(j) - 1), count)))


@axiom()
def constant_terms(op: Fold, j: Name, value: Poly, count: Poly) -> Law:
    require(is_whole(count) and j not in value.free, "the terms are not constant")
    if op == "sum":
        return Law(non_negative(count), equal(summation(j, value, count), value * count))
    return Law(non_negative(count), equal(product(j, value, count), power(value, count)))


@axiom("term by term")
def termwise(op: Literal[">=", ">", "="], j: Name, body: Poly, count: Poly) -> Law:
    require(op in (">=", ">", "="), "terms that are not 0 may add up to 0")
    some = non_negative(count - 1) if op == ">" else ()
    return Law([each_term(j, count, Relation(body, op)), *some], Relation(summation(j, body, count), op))


@axiom()
def product_sign(op: Order, j: Name, body: Poly, count: Poly) -> Law:
    return Law([each_term(j, count, ordered(op, body))], ordered(op, product(j, body, count)))


@axiom("triangle inequality")
def sum_triangle(kind: Kind, j: Name, body: Poly, count: Poly) -> Law:
    require_whole(count)
    return Law((), at_most(norm(kind, summation(j, body, count)), summation(j, norm(kind, body), count)))


@classical("Cauchy–Schwarz for sums")
def sum_cauchy_schwarz(j: Name, f: Poly, g: Poly, count: Poly) -> Law:
    require_whole(count)
    mixed = summation(j, scalar(f) * scalar(g), count)
    return Law((), at_most(mixed * mixed, summation(j, f * f, count) * summation(j, g * g, count)))


@classical("products of bounds")
def monotone_product(j: Name, f: Poly, g: Poly, count: Poly) -> Law:
    bounds = each_term(j, count, Relation(f, ">=")), each_term(j, count, at_most(f, g))
    return Law(bounds, at_most(product(j, f, count), product(j, g, count)))
