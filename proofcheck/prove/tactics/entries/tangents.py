"""Jensen's inequality: the terms of a weighted sum of a convex function lie above its tangent at their average."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Relation
from proofcheck.kernel.polynomials import Atom, Monomial, Poly
from proofcheck.prove.facts.fact import Fact, by, product
from proofcheck.prove.triggers.entries import shapes as s
from proofcheck.prove.triggers.entries.normal_forms import Normaliser
from proofcheck.prove.triggers.entries.places import Form
from proofcheck.prove.triggers.sums import body_at, summed


def tangents(place: Normaliser, p: Poly) -> Iterator[Fact]:
    """What is lost when such a sum in p gives way to the sum of the tangents."""
    for monomial, c in s.terms_of(p):
        for atom in s.sums_among(monomial):
            if sign := place.sign_of_product(s.without(monomial, atom)):
                size = by("sign", Poly.of(max(c, -c)))
                yield from (product([fact, sign, size]) for fact in _of_sum(place, atom, is_larger=c > 0))


def _of_sum(place: Normaliser, atom: Atom, *, is_larger: bool) -> Iterator[Fact]:
    j, count = place.variable(), atom.count
    inside, ((monomial, _), *others) = place.inside(j, count), s.terms_of(body_at(atom, j))
    for value in _curved(monomial) if not others else ():
        weight = inside.sign_of_product(s.without(monomial, value))
        if weight is None or (value.op != "log" and not is_larger):
            continue
        point = t.inverse(value.operand) if value.op == "log" and is_larger else value.operands[-1]
        whole = place.reduced(t.summation(j, weight.poly, count), Form.ORDERED)
        mean = place.reduced(t.summation(j, weight.poly * point, count) * t.inverse(whole), Form.ORDERED)
        yield from (summed(j, count, product([weight, gap])) for gap in _above_tangent(inside, value, point, mean))


def _curved(monomial: Monomial) -> Iterator[Atom]:
    for atom, n in monomial:
        is_map = atom.op == "apply" and bool(atom.operands) and not t.is_whole(atom.operands[-1])
        if n == 1 and (is_map or atom.op in ("exp", "log")):
            yield atom


def _above_tangent(place: Normaliser, value: Atom, point: Poly, mean: Poly) -> Iterator[Fact]:
    if value.op == "exp":
        yield product([by("exp_tangent", point - mean), by("sign", t.exp(mean))])
    elif value.op == "log":
        yield by("exp_tangent", t.log(point * t.inverse(mean)))
    for premise in place.hypotheses.others if value.op == "apply" else ():
        match premise.fact.formula:
            case Forall((u, v), (), Relation(q, ">=")) if u.shape == v.shape == point.shape and value.name in q.free:
                fact = by("instantiate", mean, point, given=[premise.fact])
                if Fraction(fact.poly.terms.get((((value, 1),), ()), 0)) > 0:
                    yield fact
