"""Cases on events."""

from __future__ import annotations

from dataclasses import dataclass

from proofcheck.kernel.formulas import FALSE, Relation
from proofcheck.kernel.polynomials import Atom, Poly
from proofcheck.prove.facts.equations import Equations
from proofcheck.prove.facts.fact import assume, atoms_in, by, combine
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.tactics.combinators import Proving, Tactic, first

MAX_EVENTS = 6


def indicators_in(p: Poly) -> list[Atom]:
    return [atom for atom in atoms_in([p]) if atom.op == "step"]


@dataclass(frozen=True)
class OnEvents:
    """Each indicator of the goal is 1 or 0. Where that leaves a false claim, the case must be impossible."""

    leaf: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        if not 0 < len(indicators_in(claim.poly)) <= MAX_EVENTS:
            return None
        return (yield from self._split(scope, claim, ()))

    def _split(self, scope: GoalContext, claim: Relation, case: tuple[Relation, ...]) -> Proving:
        indicator = next(iter(indicators_in(claim.poly)), None)
        if indicator is None:
            return (yield from self._settle(scope, claim, case))
        question, facts = Relation(indicator.operand, ">="), []
        for law, answer in (("event_holds", question), ("event_fails", question.negation)):
            scope.budget.spend()
            equations = Equations()
            equations.add(Poly.of(indicator), by(law, question.poly, given=[assume(answer)]))
            rest = yield from self._split(scope, Relation(equations.reduce(claim.poly), claim.op), (*case, answer))
            if rest is None:
                return None
            facts.append(equations.restore(claim, rest))
        return by("cases", question, given=facts)

    def _settle(self, scope: GoalContext, claim: Relation, case: tuple[Relation, ...]) -> Proving:
        value = claim.poly.constant
        if (not claim.poly and claim.op in ("=", ">=")) or (value and value > 0 and claim.op in (">=", ">")):
            return combine(claim)
        if value is None:
            return (yield from first(self.leaf)(scope.assuming(*case), claim))
        for position in reversed(range(len(case))[-2:]):
            denied, others = case[position], (*case[:position], *case[position + 1 :])
            if fact := (yield from first(self.leaf)(scope.assuming(*others), denied.negation)):
                return by("contradiction", claim, given=[combine(FALSE, (1, fact), (1, assume(denied)))])
        return None
