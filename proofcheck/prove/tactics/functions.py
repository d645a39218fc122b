"""Tactics that take a function off the goal."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import Atom, Poly
from proofcheck.prove.facts.fact import atoms_in, by, combine
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.tactics.combinators import Proving, Tactic, show
from proofcheck.prove.triggers.functions.curvature import is_curved


@dataclass(frozen=True)
class SameArguments:
    """Two norms, or two values of one map, are equal if their arguments are."""

    arguments: Tactic
    rest: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        atoms = [atom for atom in dict.fromkeys(claim.poly.atoms()) if atom.op in ("norm", "apply") and atom.operands]
        pairs = [(a, b) for a, b in combinations(atoms, 2) if _differ_in_last_operand(a, b)]
        if claim.op != "=" or len(pairs) != 1:
            return None
        ((a, b),) = pairs
        u, v = a.operands[-1], b.operands[-1]
        if t.is_whole(u):
            return None
        for sign in (1, -1) if a.op == "norm" else (1,):
            if same := (yield from self.arguments(scope, Relation(u - v * sign, "="))):
                return (yield from self.rest(scope.knowing(same), claim))
        return None


def _differ_in_last_operand(a: Atom, b: Atom) -> bool:
    last = b.operands[-1]
    return a.operands[-1].shape == last.shape and a.with_operands((*a.operands[:-1], last)) is b


@dataclass(frozen=True)
class Exponentiate:
    """log u ≤ v from u ≤ exp v, and v ≤ log u from exp v ≤ u, for a sum u: no law takes its logarithm apart.

    If v has the logarithm of another sum in it, that sum becomes a factor of exp v.
    """

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        logs = [
            (atom, c)
            for atom in dict.fromkeys(claim.poly.atoms())
            if atom.op == "log"
            and (len(atom.operand.terms) > 1 or atom.height)
            and (c := claim.poly.terms.get((((atom, 1),), ())))
        ]
        if claim.op not in (">=", ">") or not logs:
            return None
        (log, c), *others = logs
        if [weight for _, weight in others] not in ([], [-c]):
            return None
        factor = t.multiply(other.operand for other, _ in others)
        u, v = log.operand, Poly.of(log) - t.log(factor) - claim.poly * Fraction(1, c)
        if log in v.atoms():
            return None
        low, high = (u, factor * t.exp(v)) if c < 0 else (factor * t.exp(v), u)
        ordered = yield from self.inner(scope, Relation(high - low, claim.op))
        positive = ordered and (yield from show(self.inner, scope, Relation(low, ">")))
        if ordered is None or positive is None:
            return None
        logarithms = by("monotone_log", claim.op, low, high, given=[positive, ordered])
        parts = [(max(c, -c), logarithms), (c, by("log_of_exp", v))]
        if others:
            if not (sign := (yield from show(self.inner, scope, Relation(factor, ">")))):
                return None
            parts.append((c, by("log_of_product", factor, t.exp(v), given=[sign, by("sign", t.exp(v))])))
        return combine(claim, *parts)


@dataclass(frozen=True)
class WithCurvature:
    """The inner tactic, with the tangents, chords and Taylor polynomials of the goal's exp, log and powers."""

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        if claim.op not in (">=", ">") or not any(map(is_curved, atoms_in([claim.poly]))):
            return None
        return (yield from self.inner(replace(scope, uses_curvature=True), claim))
