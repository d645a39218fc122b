"""Sums in which indicators choose the indices, and what passes from the terms of a product to the whole."""

from typing import Literal

from proofcheck.kernel.algebra import apply
from proofcheck.kernel.binding import at
from proofcheck.kernel.formulas import Relation, equal, non_negative
from proofcheck.kernel.laws import Law, axiom, classical, require_whole
from proofcheck.kernel.polynomials import Name, Poly, require
from proofcheck.kernel.theories.exponentials import log
from proofcheck.kernel.theories.norms import absolute
from proofcheck.kernel.theories.probability.events import indicator, step
from proofcheck.kernel.theories.sets.largest_terms import largest_term
from proofcheck.kernel.theories.sums import each_term, product, summation


@axiom("only one term is left")
def chosen_term(j: Name, body: Poly, count: Poly, index: Poly) -> Law:
    require_whole(index, count)
    require(j not in index.free | count.free, "wrong limits")
    chosen = summation(j, indicator(equal(apply(j), index)) * body, count)
    return Law(non_negative(index, count - index - 1), equal(chosen, at(j, body, index)))


@axiom("a part of the range")
def part_of_range(j: Name, body: Poly, count: Poly, start: Poly, length: Poly) -> Law:
    require_whole(count, start, length)
    require(j not in count.free | start.free | length.free, "wrong limits")
    inside = step(apply(j) - start) * step(start + length - apply(j) - 1)
    part = summation(j, at(j, body, apply(j) + start), length)
    return Law(non_negative(start, count - start - length), equal(part, summation(j, inside * body, count)))


@axiom("term by term")
def same_terms(op: Literal["product", "largest term"], j: Name, f: Poly, g: Poly, count: Poly) -> Law:
    over = {"product": product, "largest term": largest_term}[op]
    return Law([each_term(j, count, equal(f, g))], equal(over(j, f, count), over(j, g, count)))


@axiom()
def indicators_of_order(case: Literal["opposite", "next"], k: Poly) -> Law:
    """A whole number is at least 0 or else at most -1; and if it is at least 0, it is 0 or else at least 1."""
    require_whole(k)
    rest = {"opposite": -step(-k - 1) + 1, "next": step(k - 1) + indicator(Relation(k, "="))}[case]
    return Law((), equal(step(k), rest))


@axiom("term by term")
def absolute_product(j: Name, body: Poly, count: Poly) -> Law:
    return Law((), equal(absolute(product(j, body, count)), product(j, absolute(body), count)))


@classical("laws of exp and log")
def log_of_factors(j: Name, body: Poly, count: Poly) -> Law:
    needs = each_term(j, count, Relation(body, ">"))
    return Law([needs], equal(log(product(j, body, count)), summation(j, log(body), count)))
