"""The mean over the outcomes, and the inequalities that hold under every distribution."""

from functools import lru_cache
from typing import Literal

from proofcheck.kernel.algebra import apply, scalar
from proofcheck.kernel.binding import at, bind, binder
from proofcheck.kernel.formulas import Formula, Relation, at_most, equal, forall, non_negative
from proofcheck.kernel.laws import Law, axiom, classical, require_whole
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Name, Poly, flipped, require
from proofcheck.kernel.theories.exponentials import exp, log
from proofcheck.kernel.theories.norms import Kind, norm
from proofcheck.kernel.theories.powers import power
from proofcheck.kernel.theories.sums import each_term, in_range, product, summation
from proofcheck.kernel.theories.traces import trace

UNCONDITIONAL = Poly.of(0)  # stands for the distribution of the probability space itself


def require_outcome(v: Name, *constants: Poly) -> None:
    require(v.kind == "varying" and v.shape == SCALAR and not v.domain, "an outcome is a scalar variable")
    require(all(v not in p.free for p in constants), "a constant depends on the outcome")


def surely(v: Name, claim: Relation) -> Formula:
    return forall([v], (), claim)


def _transposed(atom: Atom) -> Atom:
    return Atom(atom.operation, (atom.variable, atom.body.T, atom.operand), flipped(atom.shape))


@binder("mean", linearity="linear", steady="with its names", transposed=_transposed)
@lru_cache(maxsize=1 << 14)
def mean(v: Name, body: Poly, distribution: Poly) -> Poly:
    require_outcome(v)
    random = Poly(body.shape, (item for item in body.terms.items() if v in Poly(body.shape, [item]).free))
    return body - random + bind(mean, v, random, scalar(distribution))


@axiom("monotonicity of expectation")
def monotone_mean(op: Literal[">=", ">"], v: Name, body: Poly, distribution: Poly) -> Law:
    require(op in (">=", ">"), "an inequality is needed")
    return Law([surely(v, Relation(body, op))], Relation(mean(v, body, distribution), op))


@axiom()
def mean_of_zero(v: Name, body: Poly, distribution: Poly) -> Law:
    return Law([surely(v, Relation(body, "="))], Relation(mean(v, body, distribution), "="))


@axiom("linearity of expectation")
def constant_factors(v: Name, left: Poly, body: Poly, right: Poly, distribution: Poly) -> Law:
    """The normal form does not see that uᵀ E[x xᵀ] u is E[(uᵀx)²]."""
    require_outcome(v, left, right)
    return Law((), equal(left * mean(v, body, distribution) * right, mean(v, left * body * right, distribution)))


@axiom("linearity of expectation")
def mean_of_trace(v: Name, body: Poly, distribution: Poly) -> Law:
    return Law((), equal(trace(mean(v, body, distribution)), mean(v, trace(body), distribution)))


@axiom("linearity of expectation")
def mean_of_sum(v: Name, j: Name, body: Poly, count: Poly, distribution: Poly) -> Law:
    require_outcome(v, count)
    require(j not in distribution.free, "the distribution depends on the index")
    inside, outside = mean(v, summation(j, body, count), distribution), summation(j, mean(v, body, distribution), count)
    return Law((), equal(inside, outside))


@classical("Fubini's theorem")
def fubini(v: Name, w: Name, body: Poly, first: Poly, second: Poly) -> Law:
    require(v != w, "two variables are needed")
    require_outcome(v, second)
    require_outcome(w, first)
    return Law((), equal(mean(v, mean(w, body, second), first), mean(w, mean(v, body, first), second)))


@classical("Jensen's inequality")
def jensen_for_norms(kind: Kind, v: Name, body: Poly, distribution: Poly) -> Law:
    return Law((), at_most(norm(kind, mean(v, body, distribution)), mean(v, norm(kind, body), distribution)))


@classical("Jensen's inequality")
def jensen_for_exp(v: Name, body: Poly, distribution: Poly) -> Law:
    return Law((), at_most(exp(mean(v, body, distribution)), mean(v, exp(body), distribution)))


@classical("Jensen's inequality")
def jensen_for_log(v: Name, body: Poly, distribution: Poly) -> Law:
    bound = at_most(mean(v, log(body), distribution), log(mean(v, body, distribution)))
    return Law([surely(v, Relation(body, ">"))], bound)


@classical("Jensen's inequality")
def jensen_for_powers(
    where: Literal["above 1", "below 1", "below 0"], v: Name, body: Poly, e: Poly, distribution: Poly
) -> Law:
    require_outcome(v, e)
    limits = {"above 1": non_negative(e - 1), "below 1": non_negative(e, -e + 1), "below 0": non_negative(-e)}[where]
    sign = surely(v, Relation(scalar(body), ">" if where == "below 0" else ">="))
    of_mean, of_body = power(mean(v, body, distribution), e), mean(v, power(body, e), distribution)
    return Law([sign, *limits], at_most(of_body, of_mean) if where == "below 1" else at_most(of_mean, of_body))


@classical("Jensen's inequality")
def jensen_for_entropy(v: Name, body: Poly, distribution: Poly) -> Law:
    average = mean(v, body, distribution)
    bound = at_most(average * log(average), mean(v, body * log(body), distribution))
    return Law([surely(v, Relation(body, ">="))], bound)


@classical("Cauchy–Schwarz for expectations")
def mean_cauchy_schwarz(v: Name, f: Poly, g: Poly, distribution: Poly) -> Law:
    require(f.shape == g.shape and f.shape[1] == UNIT, "two scalars, or two columns of one size, are needed")
    mixed, first, second = (mean(v, p.T * q, distribution) for p, q in ((f, g), (f, f), (g, g)))
    return Law((), at_most(mixed * mixed, first * second))


@axiom("the cross terms vanish")
def single_term(j: Name, body: Poly, count: Poly, index: Poly) -> Law:
    require_whole(count, index)
    require(j not in count.free | index.free, "wrong limits")
    sides = (non_negative(index - apply(j) - 1), non_negative(apply(j) - index - 1))
    others = (forall([j], (*in_range(j, count), *side), Relation(body, "=")) for side in sides)
    needs = [*non_negative(index, count - index - 1), *others]
    return Law(needs, equal(summation(j, body, count), at(j, body, index)))


@axiom("factor by factor")
def equal_factors(j: Name, body: Poly, f: Poly, g: Poly, count: Poly) -> Law:
    split = equal(product(j, body, count), product(j, f, count) * product(j, g, count))
    return Law([each_term(j, count, equal(body, f * g))], split)


@classical("laws of exp and log")
def exp_of_terms(j: Name, body: Poly, count: Poly) -> Law:
    return Law((), equal(exp(summation(j, body, count)), product(j, exp(body), count)))
