"""Tactics that take an expectation off the goal, and the goals that they are for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from proofcheck.certify.outcomes import OUTCOME
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import FALSE, Forall, Relation, free_names
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly, total
from proofcheck.kernel.theories.probability.conditioning import given
from proofcheck.kernel.theories.probability.events import indicator
from proofcheck.kernel.theories.probability.means import UNCONDITIONAL, mean
from proofcheck.prove.facts.fact import Fact, assume, atoms_in, by, combine, scaled, single_atom
from proofcheck.prove.facts.goal_context import GoalContext, Premise
from proofcheck.prove.knowledge import knowledge_of
from proofcheck.prove.tactics.combinators import Proving, Tactic
from proofcheck.prove.tactics.direct import SMALL_LP
from proofcheck.prove.tactics.probability.averaging import distributions_in
from proofcheck.prove.tactics.probability.events import MAX_EVENTS, OnEvents, indicators_in
from proofcheck.prove.triggers.probability.indices import indices_in
from proofcheck.prove.triggers.probability.outcomes import (
    STATED,
    at_outcome,
    averaged,
    body_at,
    condition_of,
    gathered,
    means_in,
    means_of,
    nested_atoms,
    new_outcome,
    outcomes_in,
    stated,
)
from proofcheck.prove.triggers.sets.shapes import coefficient


@dataclass(frozen=True)
class AtEachOutcome:
    """The goal is the mean of a claim that holds at each outcome."""

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        v = new_outcome(scope)
        for distribution in distributions_in(claim.poly)[:2] if claim.op != "!=" else ():
            swaps = list(_means_of_sums(claim.poly, v, scope.fresh(), distribution))
            body = gathered(claim.poly + total(claim.poly.shape, (swap.poly for swap in swaps)), v, distribution)
            if v in body.free:
                inside = at_outcome(scope.deeper(), v, outcomes_in(body.free) - {v})
                if fact := (yield from self.inner(inside, Relation(body, claim.op))):
                    return combine(claim, (1, averaged(v, fact, distribution)), *((-1, swap) for swap in swaps))
        return None


def _means_of_sums(p: Poly, v: Name, j: Name, distribution: Poly) -> Iterator[Fact]:
    """Equations that, added to p, make each sum of means in it the mean of a sum."""
    for atom in dict.fromkeys(atom for atom in p.atoms() if atom.op == "sum" and atom.shape == p.shape == SCALAR):
        term, factor = gathered(body_at(atom, j), v, distribution), coefficient(p, atom)
        if factor and v in term.free and not means_in(factor):
            yield scaled(by("mean_of_sum", v, j, term, atom.count, distribution), factor)


@dataclass(frozen=True)
class Conditionally:
    """The goal is the mean of a claim that holds given what one of its own conditional expectations is given."""

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        v = new_outcome(scope)
        body = gathered(claim.poly, v, UNCONDITIONAL)
        nested = (atom for atom in atoms_in([body]) if atom.op == "mean" and v in atom.operand.free)
        conditions = dict.fromkeys(condition_of(atom, new_outcome(scope, "inner "))[0] for atom in nested)
        for condition in [each for each in conditions if v not in each.free][:2] if claim.op != "!=" else ():
            known = t.at(new_outcome(scope, "inner "), condition, t.apply(v))
            inside = at_outcome(scope.deeper(), v, outcomes_in(body.free) - {v})
            conditional = Relation(mean(v, body, given(v, known, t.apply(v))), claim.op)
            if fact := (yield from self.inner(inside, conditional)):
                constant = by("known_parts", v, scope.fresh(), UNCONDITIONAL, known)
                tower = by("tower", v, body, known, UNCONDITIONAL, UNCONDITIONAL, given=[constant])
                return combine(claim, (1, averaged(v, fact, UNCONDITIONAL)), (-1, tower))
        return None


@dataclass(frozen=True)
class BySecondMoment:
    """E ‖x‖ ≤ b from E ‖x‖² ≤ b²."""

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        v, smaller = new_outcome(scope), [(m, c) for (m, _), c in claim.poly.terms.items() if c < 0]
        if claim.op != ">=" or len(smaller) != 1 or len(distributions := distributions_in(claim.poly)) != 1:
            return None
        ((monomial, c),), (distribution,) = smaller, distributions
        size = t.of_monomial(monomial) * -c
        bound, body = claim.poly + size, gathered(size, v, distribution)
        if [n for each, _ in body.terms for atom, n in each if v in atom.free and atom.op == "norm"] != [1]:
            return None
        sign = yield from SMALL_LP(scope, Relation(bound, ">="))
        square = Relation(bound * bound - mean(v, body * body, distribution), ">=")
        if sign is None or (second := (yield from self.inner(scope, square))) is None:
            return None
        two = combine(Relation(Poly.of(2), ">"))
        larger = by("monotone_base", ">", bound, size, two.poly, given=[sign, assume(claim.negation), two])
        variance = by("mean_cauchy_schwarz", v, body, Poly.of(1), distribution)
        return by("contradiction", claim, given=[combine(FALSE, (1, second), (1, larger), (1, variance))])


@dataclass(frozen=True)
class CoveringEvents:
    """At each outcome one of the events holds whose probabilities the premises or the denial bound from above."""

    leaf: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        v = new_outcome(scope)
        if claim.op not in (">=", ">") or not any(indicators_in(atom.body) for atom in means_in(claim.poly)):
            return None
        knowledge = knowledge_of(scope)
        yield from knowledge.saturate(claim.poly)
        distribution, *_ = distributions_in(claim.poly) or [UNCONDITIONAL]
        own = dict(_unlikely(-claim.poly, v, distribution))
        facts = (each.fact for each in knowledge.given.values() if each.fact.certificate.rule in STATED)
        polys = (p for fact in facts for p in ([fact.poly, -fact.poly] if fact.relation.op == "=" else [fact.poly]))
        others = {atom: event for p in polys for atom, event in _unlikely(p, v, distribution) if atom not in own}
        if not own or not others:
            return None
        wanted, *rest = events = [*own.values(), *others.values()][:MAX_EVENTS]
        inside = at_outcome(scope.deeper(), v, outcomes_in(claim.poly.free))
        holds = yield from self.leaf(inside.assuming(*(event.negation for event in rest)), wanted)
        if holds is None:
            return None
        absurd = combine(FALSE, (1, holds), (1, assume(wanted.negation)))
        used = [event for event in events if event.negation in absurd.sequent.assumptions]

        def impossible(_: GoalContext, anything: Relation) -> Proving:
            yield
            return by("contradiction", anything, given=[absurd])

        covered = yield from OnEvents(impossible)(inside, Relation(total(SCALAR, map(indicator, used)) - 1, ">="))
        return covered and (yield from self.leaf(scope.knowing(averaged(v, covered, distribution)), claim))


def _unlikely(p: Poly, v: Name, distribution: Poly) -> Iterator[tuple[Atom, Relation]]:
    """The probabilities in p, each with the event that p ≥ 0 keeps from being likely."""
    for (monomial, word), c in p.terms.items():
        for atom, _ in monomial:
            if atom.op == "mean" and atom.operand == distribution and not word:
                own = single_atom(body_at(atom, v))
                if own and own.op == "step":
                    event = Relation(own.operand, ">=")
                    yield atom, event if c < 0 else event.negation


def with_latest_step(scope: GoalContext) -> GoalContext | None:
    """Without the other earlier steps, and without the recursions, whose means would all be taken apart."""
    latest = next((premise for premise in scope.premises if premise.is_lemma), None)
    kept = (premise for premise in scope.premises if premise is latest or not (premise.is_lemma or _recurs(premise)))
    return replace(scope, premises=tuple(kept)) if latest else None


def _recurs(premise: Premise) -> bool:
    return premise.target is not None and isinstance(premise.fact.formula, Forall)


def without_recursions(scope: GoalContext) -> GoalContext | None:
    """Without those, and without what is assumed of conditional expectations. Under a sum, both are expensive."""
    kept = (premise for premise in scope.premises if not _recurs(premise))
    kept = (premise for premise in kept if not any(atom.operand for atom in means_of(premise.fact.formula)))
    return replace(scope, premises=tuple(kept)) if any(map(_recurs, scope.premises)) else None


def with_whole_means(scope: GoalContext) -> GoalContext | None:
    """For a goal that only puts earlier steps together, so that no mean and no sum need be opened."""
    part = scope.steps_and_scalars()
    return part and replace(part, ignores_binders=True)


def _in_steps(scope: GoalContext, atoms: Iterable[Atom]) -> bool:
    formulas = (stated(premise.fact.formula) for premise in scope.premises if premise.is_lemma)
    known = atoms_in([formula.poly for formula in formulas if isinstance(formula, Relation)])
    return all(atom in known for atom in atoms)


def steps_have_its_means(scope: GoalContext, claim: Relation) -> bool:
    return _in_steps(scope, (atom for atom in atoms_in([claim.poly]) if atom.op == "mean"))


def steps_have_its_bodies(scope: GoalContext, claim: Relation) -> bool:
    """Whether earlier steps speak, at an outcome, of all that the goal takes the mean of."""
    bodies = (body_at(atom, OUTCOME) for atom in atoms_in([claim.poly]) if atom.op == "mean")
    return _in_steps(scope, (atom for body in bodies for atom in body.atoms()))


def adds_up_members(scope: GoalContext, claim: Relation) -> bool:
    """Whether the goal is random and has a sum, and no member of a family stands outside its sums."""
    has_sum = any(atom.op == "sum" for atom in nested_atoms(claim.poly))
    return has_sum and is_random(scope, claim) and not indices_in(claim.poly)


def counts_terms(scope: GoalContext, claim: Relation) -> bool:
    return any(atom.op in ("sum", "product", "power") for atom in atoms_in([claim.poly]))


def is_random(scope: GoalContext, claim: Relation) -> bool:
    return bool(means_in(claim.poly) or outcomes_in(claim.poly.free))


def has_means(scope: GoalContext, claim: Relation) -> bool:
    return bool(means_in(claim.poly))


def is_about_events(scope: GoalContext, claim: Relation) -> bool:
    means = means_in(claim.poly)
    return len(means) > 1 and all(indicators_in(atom.body) for atom in means)


def has_extrema_under_means(scope: GoalContext, claim: Relation) -> bool:
    return any(
        each.op in ("supremum", "largest term") for atom in means_in(claim.poly) for each in nested_atoms(atom.body)
    )


def meets_means(scope: GoalContext, claim: Relation) -> bool:
    """Whether the goal has means, or is about constants that a premise ties to some."""
    tied = (free_names(premise.fact.formula) for premise in scope.premises if means_of(premise.fact.formula))
    return has_means(scope, claim) or (not is_random(scope, claim) and any(names & claim.poly.free for names in tied))
