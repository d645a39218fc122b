"""Big-O, through explicit constants."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation, at_most
from proofcheck.kernel.polynomials import SCALAR, Monomial, Poly, quotient, total
from proofcheck.kernel.theories.asymptotics import within_big_o
from proofcheck.prove.facts.budget import Task
from proofcheck.prove.facts.fact import Bound, Fact, added, assume, by, combine, is_absolute, scaled
from proofcheck.prove.facts.known import Known
from proofcheck.prove.linear.refuting import search_for


def big_o_of(claim: Relation) -> tuple[Poly, Poly] | None:
    """p and g, if the claim is p ≤ O(g)."""
    for p, g in (atom.operands for atom in claim.poly.atoms() if atom.op == "big_o"):
        if within_big_o(p, g) == claim:
            return p, g
    return None


def find_constant(known: Known, p: Poly, g: Poly, limit: int) -> Task[Fact | None]:
    """Bound p as usual, except that every bounded multiple of g is free. Those that it takes make up the constant."""
    sizes = [atom.operand for atom in p.atoms() if is_absolute(atom)]
    if len(p.terms) == len(sizes) == 1 and len(sizes[0].terms) > 1:
        return (yield from _both_signs(known, p, sizes[0], g, limit))
    size, reduced = known.studied(t.absolute(g)), known.reduce(p)
    # These two only shape the linear program. The kernel would reject a proof that rested on either.
    start = Bound(reduced, ">", 0, partial(assume, Relation(reduced, ">")))
    allowance = Bound(size, "=", 0, partial(assume, Relation(size, "=")))

    def free(monomial: Monomial, need: int) -> Iterator[Bound]:
        rests = (known.divide(monomial, divisor) for divisor, _ in size.terms)
        if any(rest is not None and t.is_bounded(t.of_monomial(rest)) for rest in rests):
            yield allowance

    search = search_for(known, -reduced, deep=True)
    search.sources = [free, *search.sources]
    search.only_strict = start
    search.start([start])
    if size.constant:
        search.start([allowance])
    weights = yield from search.solve(limit)
    if weights is None:
        return None
    scale = next(weight for column, weight in weights if column.bounds == (start,))
    multiples = [t.of_monomial(c.cofactor) * (-weight / scale) for c, weight in weights if c.bounds == (allowance,)]
    constant = total(SCALAR, multiples)
    facts = [(weight / scale, search.fact(c)) for c, weight in weights if c.bounds not in ((start,), (allowance,))]
    claim = at_most(p, constant * t.absolute(g))
    bound = known.equations.restore(claim, combine(Relation(known.reduce(claim.poly), ">="), *facts))
    return by("explicit_constant", p, g, constant, given=[bound])


def _both_signs(known: Known, p: Poly, inside: Poly, g: Poly, limit: int) -> Task[Fact | None]:
    """p is a multiple of |inside|, so it is enough to bound that multiple of `inside` and of its negative."""
    coefficient, monomial, _ = t.content(p)
    ((size, _),) = t.absolute(inside).terms
    weight = t.of_monomial(quotient(monomial, size) or ()) * coefficient
    facts = []
    for question in (Relation(inside, ">="), Relation(-inside, ">")):
        bound = yield from find_constant(known, weight * question.poly, g, limit)
        if bound is None:
            return None
        value = scaled(
            by("absolute_value", question.poly, given=[combine(Relation(question.poly, ">="), (1, assume(question)))]),
            weight,
        )
        constant = t.big_o(weight * question.poly, g)
        facts.append(by("explicit_constant", p, g, constant, given=[added(">=", (1, bound), (-1, value))]))
    return by("cases", Relation(inside, ">="), given=facts)
