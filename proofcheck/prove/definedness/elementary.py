"""Short scalar terms in one variable, for SymPy to solve. This can withdraw a verdict, but never make one."""

from __future__ import annotations

from collections.abc import Collection
from functools import lru_cache
from typing import Any

import sympy
from sympy.solvers.inequalities import reduce_rational_inequalities

from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Poly
from proofcheck.prove.facts.fact import atoms_in

# SymPy has no budget, so it sees only short terms.
MAX_ATOMS = 8
MAX_DEGREE = 4
MAX_BITS = 24
_FUNCTIONS = {"sqrt": sympy.sqrt, "exp": sympy.exp, "log": sympy.log, "power": sympy.Pow, "inverse": lambda x: 1 / x}


def is_elementary(p: Poly) -> bool:
    """Whether it is a short term in at most one plain variable."""
    atoms = atoms_in([p])
    is_known = all(atom.shape == SCALAR and atom.op in (*_FUNCTIONS, "apply", "norm") for atom in atoms)
    has_one_variable = len(p.free) <= 1 and not any(name.domain for name in p.free)
    return p.shape == SCALAR and has_one_variable and len(atoms) <= MAX_ATOMS and is_known


def expression(p: Poly, variable: Any) -> Any:
    def of(atom: Atom) -> Any:
        if atom.op == "apply":
            return variable
        if atom.op == "norm":
            return abs(expression(atom.operand, variable))
        return _FUNCTIONS[atom.op](*(expression(argument, variable) for argument in atom.operands))

    terms = (sympy.Rational(c) * sympy.Mul(*(of(atom) ** n for atom, n in m)) for (m, _), c in p.terms.items())
    return sympy.Add(*terms)


@lru_cache(maxsize=256)
def is_false_of_numbers(relation: Relation) -> bool:
    """For a relation without variables, such as exp(1) ≥ 3."""
    p = relation.poly
    if p.free or not is_elementary(p) or not _is_modest(p):
        return False
    try:
        value = sympy.expand_log(expression(p, None), factor=True)
        return sympy.Rel(value, 0, "==" if relation.op == "=" else relation.op) is sympy.false
    except Exception:  # where it cannot tell, SymPy raises errors of many kinds
        return False


def is_between_wholes(p: Poly) -> bool:
    """For a number such as √2."""
    return not p.free and is_elementary(p) and _is_modest(p) and expression(p, None).is_integer is False


def has_no_solution(relation: Relation) -> bool:
    """For an inequality between rational functions of one variable."""
    p = relation.poly
    if relation.op not in (">", ">=") or not _is_made_of(p, ("apply", "inverse")):
        return False
    x, (name,) = sympy.Symbol("x", real=True), p.free
    try:
        found = reduce_rational_inequalities([[(expression(p, x), relation.op)]], x, relational=False)
        return (found & sympy.Integers if name.kind == "whole" else found) is sympy.EmptySet
    except Exception:
        return False


def whole_roots(p: Poly) -> list[int]:
    """Those of a polynomial in one variable. Any other term has none listed."""
    if not _is_made_of(p, ("apply",)):
        return []
    x = sympy.Symbol("x")
    return sorted(int(root) for root in sympy.Poly(expression(p, x), x).ground_roots() if root.is_integer)


def _is_made_of(p: Poly, operations: Collection[str]) -> bool:
    return bool(p.free) and is_elementary(p) and all(a.op in operations for a in atoms_in([p])) and _is_modest(p)


def _is_modest(p: Poly) -> bool:
    """Whether it has low degrees, short numbers and no tower of powers."""
    atoms = atoms_in([p])
    parts = [p, *(argument for atom in atoms for argument in atom.operands)]
    for (monomial, _), c in (term for part in parts for term in part.terms.items()):
        if sum(n for _, n in monomial) > MAX_DEGREE or (c.numerator * c.denominator).bit_length() > MAX_BITS:
            return False
    powers = [atom for atom in atoms if atom.op in ("exp", "power")]
    is_tower = any(inner in powers for atom in powers for inner in atoms_in(atom.operands))
    return not is_tower and all(-MAX_BITS <= c <= MAX_BITS for atom in powers for c in atom.operands[-1].terms.values())
