"""Tests that show an infinite series to diverge. They can withdraw a verdict, but never make one."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache

import sympy

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Property, Relation
from proofcheck.kernel.polynomials import SCALAR, Name, Poly, quotient
from proofcheck.prove.definedness.elementary import expression, is_elementary
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.knowledge import Knowledge
from proofcheck.prove.tactics.combinators import attempt, first
from proofcheck.prove.tactics.direct import SMALL_LP
from proofcheck.prove.tactics.induction import Induction

_LEAST = Fraction(1, 1000)  # the size above which terms count as staying away from 0


def fails_sympys_tests(scope: GoalContext, convergence: Property) -> bool:
    """For a series whose terms are elementary functions of its variable alone."""
    _, j, terms = _opened(scope, convergence)
    return any(term.free <= {j} and is_elementary(term) and _diverges(term) for term in terms)


def has_large_terms(scope: GoalContext, convergence: Property) -> bool:
    inner, j, terms = _opened(scope, convergence)
    return any(_has_large_ratio(inner, j, term) or _is_too_large(inner, j, term) for term in terms)


def _opened(scope: GoalContext, convergence: Property) -> tuple[GoalContext, Name, list[Poly]]:
    """The general term, with and without the equations: a definition may show what it is, or hide a bound on it."""
    j = scope.fresh()
    inner = scope.deeper().assuming(Relation(t.apply(j), ">="))
    (written,) = convergence.at(t.apply(j))
    knowledge = Knowledge(inner, 0)
    knowledge.focus(written)
    terms = dict.fromkeys(filter(None, (knowledge.reduce(written), written)))
    return inner, j, [_without_constants(knowledge, j, term) for term in terms]


def _without_constants(knowledge: Knowledge, j: Name, term: Poly) -> Poly:
    """Without the constant factors that are known not to be 0."""
    _, monomial, rest = t.content(term)
    constant = tuple((atom, n) for atom, n in monomial if j not in atom.free and _is_nonzero(knowledge, Poly.of(atom)))
    if j not in rest.free and _is_nonzero(knowledge, rest):
        rest = Poly.of(1)
    return t.of_monomial(quotient(monomial, constant) or ()) * rest


def _is_nonzero(knowledge: Knowledge, p: Poly) -> bool:
    return knowledge.quick(Relation(p, "!=")) is not None


def _has_large_ratio(scope: GoalContext, j: Name, term: Poly) -> bool:
    """Whether it is a geometric series of scalars, with a ratio of size at least 1."""
    atoms = list(term.atoms())
    if term.shape != SCALAR or len(term.terms) != 1 or not all(atom.op == "power" for atom in atoms):
        return False
    ratio = Poly.of(1)
    ((monomial, _),) = term.terms
    for atom, n in monomial:
        base, exponent = atom.operands
        stride = (t.at(j, exponent, t.apply(j) + 1) - exponent).constant
        if j in base.free or not isinstance(stride, int):
            return False
        ratio *= t.power(base, Poly.of(stride * n))
    return attempt(SMALL_LP, scope, Relation(t.absolute(ratio) - 1, ">=")) is not None


def _is_too_large(scope: GoalContext, j: Name, term: Poly) -> bool:
    """Its terms stay away from 0, or above those of the harmonic series."""
    claims = [Relation(t.norm(scope.kind, term) - _LEAST, ">=")]
    if term.shape == SCALAR:
        claims += [Relation(term * sign - t.inverse(t.apply(j) + 1) * _LEAST, ">=") for sign in (1, -1)]
    tactic = first(SMALL_LP, Induction(SMALL_LP))
    return any(attempt(tactic, scope, claim) for claim in claims)


@lru_cache(maxsize=64)
def _diverges(term: Poly) -> bool:
    k = sympy.Symbol("k", integer=True, positive=True)
    try:
        return sympy.Sum(expression(term, k), (k, 1, sympy.oo)).is_convergent() is sympy.false
    except Exception:  # where no test applies, SymPy raises errors of many kinds
        return False
