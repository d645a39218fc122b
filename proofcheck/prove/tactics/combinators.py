"""What a tactic is, and ways to put tactics together."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from proofcheck.kernel import Rejected
from proofcheck.kernel.formulas import Formula, Property, Relation
from proofcheck.kernel.polynomials import SCALAR, Poly
from proofcheck.prove.facts.budget import Task, finish
from proofcheck.prove.facts.fact import Fact, by, combine
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.knowledge import knowledge_of

Proving: TypeAlias = Task[Fact | None]
Tactic: TypeAlias = Callable[[GoalContext, Relation], Proving]


def first(*tactics: Tactic) -> Tactic:
    def in_turn(scope: GoalContext, claim: Relation) -> Proving:
        for tactic in tactics:
            # The search is not trusted: when the kernel refuses one of its moves, that attempt has failed.
            try:
                fact = yield from tactic(scope, claim)
            except (Rejected, RecursionError):
                continue
            if fact is not None:
                return fact
        return None

    return in_turn


def within(narrowed: Callable[[GoalContext], GoalContext | None], tactic: Tactic) -> Tactic:
    """The tactic, from some of the premises only."""

    def in_part(scope: GoalContext, claim: Relation) -> Proving:
        part = narrowed(scope)
        return None if part is None else (yield from tactic(part, claim))

    return in_part


def both_ways(tactic: Tactic) -> Tactic:
    """A tactic for inequalities, which then proves an equation between scalars as two of them."""

    def either(scope: GoalContext, claim: Relation) -> Proving:
        if claim.op != "=" or claim.poly.shape != SCALAR:
            return (yield from tactic(scope, claim))
        above = yield from tactic(scope, Relation(claim.poly, ">="))
        below = above and (yield from tactic(scope, Relation(-claim.poly, ">=")))
        return above and below and by("antisymmetry", claim.poly, given=[above, below])

    return either


def reduced(tactic: Tactic) -> Tactic:
    """The tactic, on the goal as the equations leave it."""

    def on_reduced(scope: GoalContext, claim: Relation) -> Proving:
        knowledge = knowledge_of(scope)
        yield from knowledge.saturate(claim.poly)
        reduction = knowledge.equations.reduction(claim.poly)
        fact = yield from tactic(scope, Relation(claim.poly - reduction.poly, claim.op))
        return fact and combine(claim, (1, fact), (1, reduction))

    return on_reduced


def attempt(tactic: Tactic, scope: GoalContext, claim: Relation) -> Fact | None:
    """Run a tactic without a pause."""
    return finish(first(tactic)(scope, claim))


def show(tactic: Tactic, scope: GoalContext, formula: Formula) -> Proving:
    """Any formula, with this tactic for its relations."""
    known = next((premise.fact for premise in scope.premises if premise.fact.formula == formula), None)
    if known is not None:
        return known
    if isinstance(formula, Relation):
        return (yield from tactic(scope, formula))
    if isinstance(formula, Property):
        knowledge = knowledge_of(scope)
        yield from knowledge.saturate(*formula.at(*(Poly(variable.shape) for variable in formula.variables)))
        return knowledge.quick(formula)
    variables, conditions, conclusion = scope.opening(formula)
    fact = yield from show(tactic, scope.deeper().assuming(*conditions), conclusion)
    return fact and by("generalise", variables, conditions, given=[fact])
