"""Takes a projection off a goal."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from proofcheck.kernel.formulas import Property, Relation, free_names
from proofcheck.kernel.polynomials import SCALAR, Name
from proofcheck.prove.facts.fact import combine
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.knowledge import knowledge_of
from proofcheck.prove.tactics.combinators import Proving, Tactic

MAX_BOUNDS = 2


@dataclass(frozen=True)
class Projected:
    """One bound, such as that projecting brings a point closer, often leaves a goal with no projection in it."""

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        names = _projections(scope)
        if not names or all(name.shape == SCALAR for name in claim.poly.free):
            return None
        if claim.op in (">=", ">") and (fact := (yield from self._by_one_bound(scope, claim, names))):
            return fact
        return (yield from self.inner(scope, claim))

    def _by_one_bound(self, scope: GoalContext, claim: Relation, names: set[Name]) -> Proving:
        knowledge = knowledge_of(scope)
        yield from knowledge.saturate(claim.poly)
        knowledge.refresh()
        p = knowledge.reduce(claim.poly)
        term = next((term for term in p.terms if any(atom.free & names for atom, _ in term[0])), None)
        others = (each for each in scope.premises if names.isdisjoint(free_names(each.fact.formula)))
        rest = replace(scope, premises=tuple(others))
        weighted = [
            (Fraction(p.terms[term], b.poly.terms[term]), b) for b in knowledge.bounds if term and term in b.poly.terms
        ]
        useful = [(weight, b) for weight, b in weighted if weight > 0 and names.isdisjoint((p - b.poly * weight).free)]
        for weight, bound in sorted(useful, key=lambda each: each[1].cost)[:MAX_BOUNDS]:
            if fact := (yield from self.inner(rest, Relation(p - bound.poly * weight, claim.op))):
                reduced = combine(Relation(p, claim.op), (1, fact), (weight, bound.fact))
                return knowledge.equations.restore(claim, reduced)
        return None


def _projections(scope: GoalContext) -> set[Name]:
    formulas = (premise.fact.formula for premise in scope.premises)
    images = (each.terms[0] for each in formulas if isinstance(each, Property) and each.name == "projection")
    return {atom.name for image in images for atom in image.atoms() if atom.op == "apply"}
