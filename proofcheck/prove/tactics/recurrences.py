"""Solving a linear recurrence first, for a goal that an induction cannot carry as it stands."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Relation
from proofcheck.kernel.polynomials import SCALAR, Monomial, Name, Poly, quotient
from proofcheck.prove.facts.fact import single_atom
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.tactics.combinators import Proving, Tactic

MAX_RECURRENCES = 2


@dataclass(frozen=True)
class Unrolled:
    """From e(k + 1) ≤ q e(k) + b, the bound e(n) ≤ qⁿ e(0) + b (1 - qⁿ) / (1 - q), and then the goal."""

    induction: Tactic
    rest: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        if claim.op not in (">=", ">"):
            return None
        for bound in list(dict.fromkeys(_closed_forms(scope, claim.poly)))[:MAX_RECURRENCES]:
            solved = bound != claim.poly and (yield from self.induction(scope, Relation(bound, ">=")))
            if solved and (fact := (yield from self.rest(scope.knowing(solved), claim))):
                return fact
        return None


def _closed_forms(scope: GoalContext, goal: Poly) -> Iterator[Poly]:
    """Conjectures `something - e(n) ≥ 0`, for the members e(n) that the goal bounds from above."""
    ends = [name for name in sorted(goal.free) if name.kind == "whole"]
    for formula in (premise.fact.formula for premise in scope.premises):
        if not isinstance(formula, Forall) or [variable.kind for variable in formula.variables] != ["whole"]:
            continue
        (k,), step = formula.variables, formula.conclusion
        if not isinstance(step, Relation) or step.op != ">=" or not (found := _recurrence(step.poly, k)):
            continue
        member, ratio, added = found
        for n in map(t.apply, ends):
            last = t.at(k, member, n)
            if all(goal.terms.get(term, 0) * c < 0 for term, c in last.terms.items() if n.free <= _names(term[0])):
                decay = t.power(ratio, n)
                geometric_sum = n if ratio == Poly.of(1) else (decay - 1) * t.inverse(ratio - 1)
                yield decay * t.at(k, member, Poly.of(0)) + added * geometric_sum - last


def _names(monomial: Monomial) -> frozenset[Name]:
    return t.of_monomial(monomial).free


def _recurrence(p: Poly, k: Name) -> tuple[Poly, Poly, Poly] | None:
    """The e, q and b for which p is a positive multiple of q e(k) + b - e(k + 1), where e is one product."""
    for (monomial, _), c in p.terms.items():
        if c > 0 or not monomial or not all(k in atom.free for atom, _ in monomial):
            continue
        member = t.at(k, t.of_monomial(monomial), t.apply(k) - 1)
        if len(member.terms) != 1 or any(single_atom(t.apply(k)) is atom for atom, _ in monomial):
            continue
        (((divisor, _), sign),) = member.terms.items()
        rest = p * Fraction(-1, c) + t.of_monomial(monomial)
        parts = ((quotient(m, divisor), d) for (m, _), d in rest.terms.items())
        ratio = Poly(SCALAR, (((m, ()), Fraction(d, sign)) for m, d in parts if m is not None))
        added = rest - ratio * member
        if ratio and k not in ratio.free | added.free:
            return member, ratio, added
    return None
