"""Extreme eigenvalues and the Loewner order, through quadratic forms whose entries are known."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation, equal
from proofcheck.kernel.polynomials import UNIT, Name, Poly
from proofcheck.kernel.theories.entries.arrays import basis
from proofcheck.kernel.theories.linear.loewner import least_eigenvector, symmetric
from proofcheck.prove.facts.fact import Fact, added, atoms_in, by, combine, scaled, single_atom
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.tactics.combinators import Proving, Tactic
from proofcheck.prove.triggers.entries import shapes as s

LEAST = "least eigenvalue"


@dataclass(frozen=True)
class AtUnitVector:
    """A least eigenvalue on the larger side is the quadratic form at some unit vector."""

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        atom = next((atom for atom in claim.poly.atoms() if atom.op == LEAST), None)
        weight = s.cofactor(claim.poly, ((atom, 1),)).constant if atom and claim.op in (">=", ">") else None
        if atom is None or not weight or weight < 0:
            return None
        p, name = atom.operand, scope.fresh(Name("", shape=(atom.operand.shape[0], UNIT)))
        x, v = t.apply(name), least_eigenvector(p)
        if not (is_symmetric := (yield from self.inner(scope, symmetric(p)))):
            return None
        unit, rest = equal(x.T * x, Poly.of(1)), claim.poly - Poly.of(atom) * weight
        form = Relation(x.T * p * x * weight + rest * x.T * x, claim.op)
        if not (fact := (yield from self.inner(scope.deeper().assuming(unit), form))):
            return None
        is_unit = scaled(by("least_is_attained", "unit", p), t.norm("2", v) + 1)
        has_length = added("=", (1, is_unit), (-1, by("euclidean_square", v)))
        at_v = by("instantiate", v, given=[by("generalise", (name,), (unit,), given=[fact]), has_length])
        is_eigenvector = scaled(by("least_is_attained", "eigenvector", p, given=[is_symmetric]), v.T)
        return combine(claim, (1, at_v), (-weight, is_eigenvector), (-1, scaled(has_length, claim.poly)))


def on_entries(scope: GoalContext, goal: Poly) -> Iterator[Fact]:
    """For each matrix with a least eigenvalue in play: its symmetry, and its quadratic form at e_i and e_i ± e_j."""
    stated = [premise.fact for premise in scope.premises if isinstance(premise.fact.formula, Relation)]
    i, j = (Name(f"axis {number}", "whole") for number in range(2))
    for atom in (atom for atom in atoms_in([goal, *(fact.poly for fact in stated)]) if atom.op == LEAST):
        p = atom.operand
        if not s.indices_in(goal) or (is_symmetric := _symmetry(p, stated)) is None:
            continue
        yield is_symmetric
        above, (u, v) = (
            by("rayleigh", p, given=[is_symmetric]),
            (basis(Poly((p.shape[0], UNIT)), t.apply(k)) for k in (i, j)),
        )
        shifted = p - t.identity(p.shape) * Poly.of(atom)
        for variables, column in (((i,), u), ((i, j), u - v), ((i, j), u + v)):
            yield by("generalise", variables, (), given=[by("congruence", shifted, column, given=[above])])


def _symmetry(p: Poly, stated: list[Fact]) -> Fact | None:
    claim = symmetric(p)
    if not claim.poly:
        return combine(claim)
    for fact in stated:
        for sign in (1, -1):
            if fact.relation == Relation(claim.poly * sign, "="):
                return combine(claim, (sign, fact))
        least = single_atom(fact.poly)
        if least and least.op == LEAST and least.operand in (p, -p) and fact.relation.op in (">=", ">"):
            weak = combine(Relation(fact.poly, ">="), (1, fact))
            sign = 1 if least.operand == p else -1
            return combine(claim, (sign, by("semidefinite_is_symmetric", least.operand, given=[weak])))
    return None
