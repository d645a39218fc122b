"""Tests that show an infinite series to diverge. They can withdraw a verdict, but never make one."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Property, Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly, quotient
from proofcheck.prove import tactics
from proofcheck.prove.facts import atoms_in
from proofcheck.prove.knowledge import Knowledge
from proofcheck.prove.scope import Scope

MOST_ATOMS = 8  # SymPy's tests have no budget, so they see only short terms
_LEAST = Fraction(1, 1000)
_FUNCTIONS = {"sqrt": sympy.sqrt, "exp": sympy.exp, "log": sympy.log, "power": sympy.Pow, "inverse": lambda x: 1 / x}


def fails_sympys_tests(scope: Scope, convergence: Property) -> bool:
    """For a series whose terms are elementary functions of its variable alone."""
    _, j, terms = _opened(scope, convergence)
    return any(_is_elementary(j, term) and _diverges(term) for term in terms)


def has_large_terms(scope: Scope, convergence: Property) -> bool:
    inner, j, terms = _opened(scope, convergence)
    return any(_is_too_large(inner, j, term) for term in terms)


def _opened(scope: Scope, convergence: Property) -> tuple[Scope, Name, list[Poly]]:
    """The general term, with and without the equations: a definition may show what it is, or hide a bound on it."""
    j = scope.fresh()
    inner = scope.deeper().assuming(Relation(t.apply(j), ">="))
    (written,) = convergence.at(t.apply(j))
    knowledge = Knowledge(inner, 0)
    knowledge.focus(written)
    terms = dict.fromkeys(filter(None, (knowledge.reduce(written), written)))
    return inner, j, [_moving_part(knowledge, j, term) for term in terms]


def _moving_part(knowledge: Knowledge, j: Name, term: Poly) -> Poly:
    """Without the constant factors that are known not to be 0."""
    _, monomial, rest = t.content(term)
    constant = tuple((atom, n) for atom, n in monomial if j not in atom.free and _is_nonzero(knowledge, Poly.of(atom)))
    if j not in rest.free and _is_nonzero(knowledge, rest):
        rest = Poly.of(1)
    return t.of_monomial(quotient(monomial, constant) or ()) * rest


def _is_nonzero(knowledge: Knowledge, p: Poly) -> bool:
    return knowledge.quick(Relation(p, "!=")) is not None


def _is_too_large(scope: Scope, j: Name, term: Poly) -> bool:
    """Its terms stay away from 0, or above those of the harmonic series."""
    claims = [Relation(t.norm(scope.kind, term) - _LEAST, ">=")]
    if term.shape == SCALAR:
        claims += [Relation(term * sign - t.inverse(t.apply(j) + 1) * _LEAST, ">=") for sign in (1, -1)]
    tactic = tactics.first(tactics.GLANCE, tactics.Induction(tactics.GLANCE))
    return any(tactic(scope, claim) for claim in claims)


def _is_elementary(j: Name, term: Poly) -> bool:
    atoms = atoms_in([term])
    is_known = all(atom.shape == SCALAR and atom.op in (*_FUNCTIONS, "apply", "norm") for atom in atoms)
    return term.shape == SCALAR and term.free <= {j} and len(atoms) <= MOST_ATOMS and is_known


@lru_cache(maxsize=64)
def _diverges(term: Poly) -> bool:
    k = sympy.Symbol("k", integer=True, positive=True)
    try:
        return sympy.Sum(_expression(term, k), (k, 1, sympy.oo)).is_convergent() is sympy.false
    except Exception:  # where no test applies, SymPy raises errors of many kinds
        return False


def _expression(p: Poly, k: Any) -> Any:
    def of(atom: Atom) -> Any:
        if atom.op == "apply":
            return k
        if atom.op == "norm":
            return abs(_expression(atom.args[1], k))
        return _FUNCTIONS[atom.op](*(_expression(argument, k) for argument in atom.args))

    terms = (sympy.Rational(c) * sympy.Mul(*(of(atom) ** n for atom, n in m)) for (m, _), c in p.terms.items())
    return sympy.Add(*terms)
