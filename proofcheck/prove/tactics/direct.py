"""Tactics that do not split the goal."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass

from proofcheck.kernel import Rejected
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import FALSE, Forall, Relation, assignment, replaced
from proofcheck.kernel.polynomials import SCALAR, Poly
from proofcheck.prove.facts.fact import Fact, assume, by, combine, is_zero, no_norm, prove_each
from proofcheck.prove.facts.fractions import has_fractions, identity
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.facts.known import Proposal
from proofcheck.prove.knowledge import Knowledge, knowledge_of
from proofcheck.prove.linear.asymptotic import big_o_of, find_constant
from proofcheck.prove.linear.descent import Descent
from proofcheck.prove.linear.refuting import refute
from proofcheck.prove.tactics.combinators import Proving, show


def size_of(scope: GoalContext, claim: Relation) -> Poly:
    return claim.poly if claim.poly.shape == SCALAR else t.norm(scope.kind, claim.poly)


@dataclass(frozen=True)
class Direct:
    """One linear program, over at most this many products."""

    reach: int
    columns: int

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        """Other tactics come to the same goals again and again, so each answer is remembered."""
        key = self, scope.key, claim
        if key not in scope.memory:
            scope.memory[key] = None  # it has failed, too, if the kernel refuses one of its moves
            scope.memory[key] = yield from self._prove(scope, claim)
        fact: Fact | None = scope.memory[key]
        return fact

    def _prove(self, scope: GoalContext, claim: Relation) -> Proving:
        if claim.op == "=":
            return (yield from self._equation(scope, claim))
        knowledge = Knowledge(scope, self.reach)
        if sides := big_o_of(claim):
            yield from knowledge.saturate(claim.poly)
            return knowledge.quick(claim) or (yield from find_constant(knowledge, *sides, self.columns))
        denial = assume(claim.negation)
        if claim.op == ">=" and t.is_whole(claim.poly):
            denial = by("whole_gap", denial.poly, given=[denial])
        yield from knowledge.saturate(size_of(scope, claim))
        knowledge.learn(Proposal(denial, cost=2))
        yield from knowledge.saturate()
        start = None if claim.op == "!=" or claim == FALSE else knowledge.bound(denial)
        absurd = yield from refute(knowledge, start, self.columns)
        return absurd and by("contradiction", claim, given=[absurd])

    def _equation(self, scope: GoalContext, claim: Relation) -> Proving:
        """By rewriting, by clearing fractions, or else through inequalities."""
        p = claim.poly
        if not p:
            return combine(claim)
        knowledge = knowledge_of(scope, self.reach)
        yield from knowledge.saturate(p)
        if not knowledge.reduce(p):
            return knowledge.quick(claim)
        if fact := _with_fractions_cleared(knowledge, claim):
            return fact
        if p.shape != SCALAR:
            fact = yield from self(scope, no_norm(scope.kind, p))
            return fact and is_zero(scope.kind, p, fact)
        above = yield from show(self, scope, Relation(p, ">="))
        below = above and (yield from show(self, scope, Relation(-p, ">=")))
        return above and below and by("antisymmetry", p, given=[above, below])


def _with_fractions_cleared(knowledge: Knowledge, claim: Relation) -> Fact | None:
    """As it is written, or else as the equations leave it."""
    for p in dict.fromkeys([claim.poly, knowledge.reduce(claim.poly)]):
        with suppress(Rejected):
            if has_fractions(p) and (fact := identity(knowledge, p)):
                return knowledge.equations.restore(claim, fact)
    return None


def descend(scope: GoalContext, claim: Relation) -> Proving:
    """Bound the smaller side from above, atom by atom, until only the atoms of the larger side are left."""
    if claim.op not in (">=", ">") or big_o_of(claim):
        return None
    knowledge = knowledge_of(scope)
    yield from knowledge.saturate(claim.poly)
    p = knowledge.reduce(claim.poly)
    larger = Poly(SCALAR, ((term, c) for term, c in p.terms.items() if c > 0))
    bound = Descent(knowledge, larger).above(larger - p)
    rest = bound and knowledge.derive(Relation(p - bound.poly, claim.op))
    return bound and rest and knowledge.equations.restore(claim, combine(Relation(p, claim.op), (1, bound), (1, rest)))


@dataclass(frozen=True)
class AtFirstMembers:
    """A contradiction. With no goal to match, quantified hypotheses are tried at 0, 1 and 2."""

    columns: int

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        knowledge = Knowledge(scope, 1)
        for premise in scope.premises:
            formula = premise.fact.formula
            if not isinstance(formula, Forall):
                continue
            for n in range(3):
                values = [Poly.of(n) if v.shape == SCALAR else Poly(v.shape) for v in formula.variables]
                conditions = (replaced(p, assignment(formula.variables, values)) for p in formula.premises)
                if (facts := prove_each(knowledge.quick, conditions)) is not None:
                    knowledge.learn(Proposal(by("instantiate", *values, given=[premise.fact, *facts])))
        yield from knowledge.saturate()
        return (yield from refute(knowledge, None, self.columns))


SMALL_LP = Direct(reach=0, columns=120)
MEDIUM_LP = Direct(reach=1, columns=450)
LARGE_LP = Direct(reach=2, columns=2500)
