"""Tactics for goals in linear algebra."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from proofcheck.kernel.formulas import Forall, Relation, free_names
from proofcheck.kernel.polynomials import SCALAR, UNIT, Name, Poly
from proofcheck.kernel.theories.linear.loewner import least_eigenvector
from proofcheck.prove.facts.fact import Fact, atoms_in, by
from proofcheck.prove.facts.goal_context import GoalContext, Premise
from proofcheck.prove.knowledge import knowledge_of
from proofcheck.prove.tactics.combinators import Proving, Tactic

_HEADS = frozenset({"least eigenvalue", "least singular value", "matrix root", "det", "injection"})


def with_matrices(tactic: Tactic) -> Tactic:
    """Only where the goal or a premise has one of these operations. Then the hypotheses on matrices matter most."""

    def if_any(scope: GoalContext, claim: Relation) -> Proving:
        stated = (each.poly for premise in scope.premises if isinstance(each := premise.fact.formula, Relation))
        is_linear = any(atom.op in _HEADS for atom in atoms_in([claim.poly, *stated]))
        return (yield from tactic(scope, claim)) if is_linear else None

    return if_any


def with_matrix_power(tactic: Tactic) -> Tactic:
    """Only for an equation that gives a symbolic power of a matrix."""

    def if_any(scope: GoalContext, claim: Relation) -> Proving:
        has_power = any(atom.op == "power" and atom.shape != SCALAR for atom in claim.poly.atoms())
        return (yield from tactic(scope, claim)) if has_power and claim.op == "=" else None

    return if_any


def without_vector_equations(scope: GoalContext) -> GoalContext | None:
    """A bound that holds for any residual is hard to see once the residual is multiplied out."""
    formulas = ((premise, premise.fact.formula) for premise in scope.premises)
    kept = tuple(
        p for p, f in formulas if not (isinstance(f, Relation) and f.op == "=" and f.poly.shape.count(UNIT) == 1)
    )
    return replace(scope, premises=kept) if len(kept) < len(scope.premises) else None


@dataclass(frozen=True)
class AtEigenvectors:
    """Use the hypotheses and the earlier steps about every column at the eigenvectors of the goal."""

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        if not any(atom.op == "least eigenvalue" for atom in atoms_in([claim.poly])):
            return None
        knowledge = knowledge_of(scope)
        yield from knowledge.saturate(claim.poly)
        matrices = [a.operand for a in atoms_in([knowledge.reduce(claim.poly)]) if a.op == "least eigenvalue"]
        facts = [fact for p in matrices for each in scope.premises for fact in _at(each, least_eigenvector(p))]
        return (yield from self.inner(scope.knowing(*facts), claim)) if facts else None


def _at(premise: Premise, v: Poly) -> Iterator[Fact]:
    formula, assumptions = premise.fact.sequent
    if isinstance(formula, Forall):
        if not formula.premises and [_is_column(name, v) for name in formula.variables] == [True]:
            yield by("instantiate", v, given=[premise.fact])
    elif premise.is_lemma and isinstance(formula, Relation):
        for name in sorted(formula.poly.free - free_names(tuple(assumptions)) - v.free):
            if _is_column(name, v):
                yield by("instantiate", v, given=[by("generalise", (name,), (), given=[premise.fact])])


def _is_column(name: Name, like: Poly) -> bool:
    return name.shape == like.shape and name.kind == "varying" and not name.domain
