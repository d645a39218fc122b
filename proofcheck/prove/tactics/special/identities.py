"""Identities, by rewriting alone: denominators are cleared, and special functions unfolded."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Poly, quotient, total
from proofcheck.prove.facts.fact import atoms_in, by, combine, scaled
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.knowledge import knowledge_of
from proofcheck.prove.tactics.combinators import Proving, Tactic

SPECIAL = ("sin", "cos", "factorial", "binomial")
MAX_TERMS = 400


@lru_cache(maxsize=4096)
def _is_special(atom: Atom) -> bool:
    return atom.op in SPECIAL or any(map(_is_special, atom.inner))


def if_special(tactic: Tactic) -> Tactic:
    """The tactic, if the goal or an equation that may rewrite it has a special function."""

    def guarded(scope: GoalContext, claim: Relation) -> Proving:
        formulas = (premise.fact.formula for premise in scope.premises if not premise.is_lemma)
        stated = (formula.innermost if isinstance(formula, Forall) else formula for formula in formulas)
        equations = (each for each in stated if isinstance(each, Relation) and each.op == "=")
        is_special = any(_is_special(atom) for each in (claim, *equations) for atom in each.poly.atoms())
        return (yield from tactic(scope, claim)) if is_special else None

    return guarded


def unfolded(tactic: Tactic) -> Tactic:
    """The tactic, with angles expanded and binomial coefficients written as factorials."""
    return lambda scope, claim: tactic(replace(scope, unfolds_special=True), claim)


def curved(tactic: Tactic) -> Tactic:
    """The tactic, on an inequality, with Taylor polynomials and tangents."""

    def with_curvature(scope: GoalContext, claim: Relation) -> Proving:
        return (yield from tactic(replace(scope, uses_curvature=True), claim)) if claim.op in (">=", ">") else None

    return with_curvature


def rewritten(scope: GoalContext, claim: Relation) -> Proving:
    """An equation whose sides the known equations make the same."""
    if claim.op != "=":
        return None
    knowledge = knowledge_of(scope)
    yield from knowledge.saturate(claim.poly)
    return None if knowledge.reduce(claim.poly) else knowledge.quick(claim)


@dataclass(frozen=True)
class Cleared:
    """An equation between scalars, from the one that is left when it is multiplied by its denominators."""

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        if claim.op != "=" or claim.poly.shape != SCALAR or not _reciprocals(claim.poly):
            return None
        return (yield from self._prove(scope, claim.poly))

    def _prove(self, scope: GoalContext, p: Poly) -> Proving:
        if not (reciprocals := _reciprocals(p)):
            return (yield from self.inner(scope, Relation(p, "=")))
        atom, knowledge = reciprocals[-1], knowledge_of(scope)
        w, d = Poly.of(atom), atom.operand
        yield from knowledge.saturate(w)
        if len(p.terms) > MAX_TERMS or not (nonzero := knowledge.quick(Relation(d, "!="))):
            return None
        # With p = Σ cᵢ wⁱ of degree m, p - wᵐ Σ cᵢ dᵐ⁻ⁱ is a multiple of wd - 1.
        parts = [(dict(monomial).get(atom, 0), monomial, c) for (monomial, _), c in p.terms.items()]
        m = max(i for i, _, _ in parts)
        weights = [
            (i, t.of_monomial(quotient(monomial, ((atom, i),) if i else ()) or ()) * c) for i, monomial, c in parts
        ]
        cleared = total(SCALAR, (t.multiply([c, *[d] * (m - i)]) for i, c in weights))
        multiple = total(SCALAR, (t.multiply([c, *[w] * i, *[w * d] * r]) for i, c in weights for r in range(m - i)))
        scope.budget.spend(len(cleared.terms) / 8)
        if not (fact := (yield from self._prove(scope, cleared))):
            return None
        cancels = scaled(by("cancellation", d, given=[nonzero]), multiple)
        return combine(Relation(p, "="), (1, scaled(fact, t.multiply([w] * m))), (-1, cancels))


def _reciprocals(p: Poly) -> list[Atom]:
    """Those that are factors of a term, each after those inside it."""
    own = set(p.atoms())
    return [atom for atom in atoms_in([p]) if atom.op == "inverse" and atom in own]
