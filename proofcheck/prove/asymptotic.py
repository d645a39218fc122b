"""Big-O, through explicit constants."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from proofcheck.kernel import terms as t
from proofcheck.kernel.axioms import within_big_o
from proofcheck.kernel.formulas import Relation, at_most
from proofcheck.kernel.polynomials import SCALAR, Monomial, Poly, total
from proofcheck.prove.facts import Bound, Fact, assume, by, combine

if TYPE_CHECKING:
    from proofcheck.prove.knowledge import Knowledge


def big_o_of(claim: Relation) -> tuple[Poly, Poly] | None:
    """p and g, if the claim is p ≤ O(g)."""
    return next((a.args for a in claim.poly.atoms() if a.op == "big_o" and within_big_o(*a.args) == claim), None)


def find_constant(knowledge: Knowledge, p: Poly, g: Poly, limit: int) -> Fact | None:
    """Bound p as usual, except that every bounded multiple of g is free. Those that it takes make up the constant."""
    size, reduced = knowledge.studied(t.absolute(g)), knowledge.reduce(p)
    # These two only shape the linear program. The kernel would reject a proof that rested on either.
    start = Bound(reduced, ">", 0, partial(assume, Relation(reduced, ">")))
    allowance = Bound(size, "=", 0, partial(assume, Relation(size, "=")))

    def free(monomial: Monomial, need: int) -> Iterator[Bound]:
        rests = (knowledge.divide(monomial, divisor) for divisor, _ in size.terms)
        if any(rest is not None and t.is_bounded(t.of_monomial(rest)) for rest in rests):
            yield allowance

    search = knowledge.search(-reduced, deep=True)
    search.sources = [free, *search.sources]
    search.only_strict = start
    search.start([start])
    if size.constant:
        search.start([allowance])
    weights = search.solve(limit)
    if weights is None:
        return None
    scale = next(weight for column, weight in weights if column.bounds == (start,))
    multiples = [t.of_monomial(c.cofactor) * (-weight / scale) for c, weight in weights if c.bounds == (allowance,)]
    constant = total(SCALAR, multiples)
    facts = [(weight / scale, search.fact(c)) for c, weight in weights if c.bounds not in ((start,), (allowance,))]
    claim = at_most(p, constant * t.absolute(g))
    bound = knowledge.equations.restore(claim, combine(Relation(knowledge.reduce(claim.poly), ">="), *facts))
    return by("explicit_constant", p, g, constant, given=[bound])
