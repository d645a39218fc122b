"""Indicators. Each is a polynomial in `step`, so the algebra of events is that of numbers."""

from fractions import Fraction

from proofcheck.kernel.algebra import scalar
from proofcheck.kernel.binding import at
from proofcheck.kernel.formulas import Relation, at_most, equal, forall, non_negative, positive
from proofcheck.kernel.laws import Law, Order, axiom, classical, ordered
from proofcheck.kernel.polynomials import Name, Poly, operation, require
from proofcheck.kernel.theories.norms import norm
from proofcheck.kernel.theories.probability.means import mean, require_outcome, surely
from proofcheck.kernel.theories.sets.largest_terms import largest_term
from proofcheck.kernel.theories.sums import each_term, product, summation


@operation("step", sign=">=")
def step(p: Poly) -> Poly:
    """1 if p ≥ 0, and otherwise 0."""
    if (value := scalar(p).constant) is not None:
        return Poly.of(1 if value >= 0 else 0)
    return step.atom(p * Fraction(1, max(max(c, -c) for c in p.terms.values())))


def indicator(event: Relation) -> Poly:
    if event.op in (">", "!="):
        return -indicator(event.negation) + 1
    return step(event.poly if event.op == ">=" else -norm("2", event.poly))


@axiom()
def event_holds(p: Poly) -> Law:
    return Law(non_negative(p), equal(step(p), Poly.of(1)))


@axiom()
def event_fails(p: Poly) -> Law:
    return Law(positive(-p), Relation(step(p), "="))


@axiom()
def at_most_one(p: Poly) -> Law:
    return Law((), at_most(step(p), Poly.of(1)))


@axiom()
def idempotence(p: Poly) -> Law:
    return Law((), equal(step(p) * step(p), step(p)))


@axiom()
def on_the_event(p: Poly) -> Law:
    return Law((), Relation(step(p) * p, ">="))


@axiom()
def off_the_event(p: Poly) -> Law:
    return Law((), Relation((step(p) - 1) * p, ">="))


@classical("Markov's inequality")
def markov(v: Name, event: Relation, size: Poly, level: Poly, distribution: Poly) -> Law:
    require_outcome(v, level)
    needs = [surely(v, Relation(size, ">=")), forall([v], [event], at_most(level, size))]
    return Law(needs, at_most(level * mean(v, indicator(event), distribution), mean(v, size, distribution)))


@axiom("the largest term bounds each term")
def all_terms(op: Order, j: Name, body: Poly, count: Poly, level: Poly) -> Law:
    require(j not in level.free, "the level depends on the index")
    each = product(j, indicator(ordered(op, level - body)), count)
    return Law(non_negative(count - 1), equal(indicator(ordered(op, level - largest_term(j, body, count))), each))


@classical("the union bound")
def union_bound(u: Name, f: Poly, j: Name, body: Poly, count: Poly) -> Law:
    """A function f(u) of the largest term is its value at one of them. With an indicator for f, this is Boole's."""
    require(u.kind == "varying" and j not in f.free, "a function of one term is needed")
    each = at(u, f, body)
    needs = [*non_negative(count - 1), each_term(j, count, Relation(each, ">="))]
    return Law(needs, at_most(at(u, f, largest_term(j, body, count)), summation(j, each, count)))
