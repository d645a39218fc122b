"""Tactics for goals with expectations."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import FALSE, Relation, free_names
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly, total
from proofcheck.kernel.theories.probability.means import UNCONDITIONAL, mean
from proofcheck.prove.facts.fact import assume, by, combine
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.knowledge import knowledge_of
from proofcheck.prove.tactics import sets
from proofcheck.prove.tactics.averaging import Averaged, distributions_in
from proofcheck.prove.tactics.cases import Cases
from proofcheck.prove.tactics.combinators import Proving, Tactic, first, within
from proofcheck.prove.tactics.direct import LARGE_LP, MEDIUM_LP, SMALL_LP, descend
from proofcheck.prove.tactics.events import OnEvents, indicators_in
from proofcheck.prove.tactics.functions import Exponentiate
from proofcheck.prove.tactics.induction import Induction
from proofcheck.prove.tactics.termwise import Termwise
from proofcheck.prove.triggers.probability.outcomes import (
    STATED,
    at_outcome,
    averaged,
    body_at,
    gathered,
    means_in,
    means_of,
    new_outcome,
    outcomes_in,
)

MAX_COVERING = 4


@dataclass(frozen=True)
class AtEachOutcome:
    """The goal is the mean of a claim that holds at each outcome."""

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        v = new_outcome(scope)
        for distribution in distributions_in(claim.poly)[:2] if claim.op != "!=" else ():
            body = gathered(claim.poly, v, distribution)
            if v in body.free:
                inside = at_outcome(scope.deeper(), v, outcomes_in(body.free) - {v})
                if fact := (yield from self.inner(inside, Relation(body, claim.op))):
                    return combine(claim, (1, averaged(v, fact, distribution)))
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
        given = (each.fact for each in knowledge.given.values() if each.fact.certificate.rule in STATED)
        stated = (p for fact in given for p in ([fact.poly, -fact.poly] if fact.relation.op == "=" else [fact.poly]))
        others = {atom: event for p in stated for atom, event in _unlikely(p, v, distribution) if atom not in own}
        if not own or not others:
            return None
        inside = at_outcome(scope.deeper(), v, outcomes_in(claim.poly.free))
        nearest = [event for event in others.values() if not _names(event, v).isdisjoint(claim.poly.free)]
        for chosen in dict.fromkeys([*((each,) for each in nearest[:MAX_COVERING]), tuple(others.values())]):
            events = (*own.values(), *chosen[:MAX_COVERING])
            if fact := (yield from OnEvents(self.leaf)(inside, Relation(total(SCALAR, events) - 1, ">="))):
                return (yield from self.leaf(scope.knowing(averaged(v, fact, distribution)), claim))
        return None


def _unlikely(p: Poly, v: Name, distribution: Poly) -> Iterator[tuple[Atom, Poly]]:
    """The probabilities in p, each with the indicator of the event that p ≥ 0 keeps from being likely."""
    for (monomial, word), c in p.terms.items():
        for atom, _ in monomial:
            if atom.op == "mean" and atom.operand == distribution and not word:
                body = body_at(atom, v)
                if all(factor.op == "step" for factor in body.atoms()):
                    yield atom, body if c < 0 else -body + 1


def _names(p: Poly, v: Name) -> set[Name]:
    return {name for name in p.free - {v} if name.domain}


def is_random(scope: GoalContext, claim: Relation) -> bool:
    return bool(means_in(claim.poly) or outcomes_in(claim.poly.free))


def _has_means(scope: GoalContext, claim: Relation) -> bool:
    return bool(means_in(claim.poly))


def _is_about_events(scope: GoalContext, claim: Relation) -> bool:
    return len(means_in(claim.poly)) > 1 and all(indicators_in(atom.body) for atom in means_in(claim.poly))


def _meets_means(scope: GoalContext, claim: Relation) -> bool:
    """Whether the goal has means, or is about constants that a premise ties to some."""
    tied = (premise.fact.formula for premise in scope.premises if means_of(premise.fact.formula))
    return _has_means(scope, claim) or (
        not is_random(scope, claim) and any(free_names(f) & claim.poly.free for f in tied)
    )


def _only_if(is_fit: Callable[[GoalContext, Relation], bool], *tactics: Tactic) -> Tactic:
    def guarded(scope: GoalContext, claim: Relation) -> Proving:
        return (yield from first(*tactics)(scope, claim)) if is_fit(scope, claim) else None

    return guarded


def unless_random(tactic: Tactic) -> Tactic:
    return _only_if(lambda scope, claim: not is_random(scope, claim), tactic)


_SMALL = Averaged(reach=0, columns=SMALL_LP.columns)
_MEDIUM = Averaged(reach=1, columns=MEDIUM_LP.columns)
_BRIEF = first(SMALL_LP, _SMALL)
_BY_CASES = AtEachOutcome(OnEvents(SMALL_LP))
_PLAIN = first(SMALL_LP, MEDIUM_LP)
_AT_ONE_OUTCOME = first(
    MEDIUM_LP,
    OnEvents(first(_PLAIN, Cases(SMALL_LP, 3))),
    sets.LATE,
    descend,
    Termwise(first(_PLAIN, Cases(SMALL_LP, 3))),
    Cases(SMALL_LP),
)

FIRST = first(OnEvents(SMALL_LP), _only_if(_is_about_events, _BY_CASES), _only_if(_has_means, _BRIEF))
EARLY = _only_if(
    _has_means,
    within(GoalContext.without_superseded, SMALL_LP),
    CoveringEvents(SMALL_LP),
    BySecondMoment(SMALL_LP),
    FIRST,
    _BY_CASES,
    AtEachOutcome(first(sets.EARLY, Termwise(SMALL_LP))),
)
MIDDLE = _only_if(
    _has_means,
    within(GoalContext.without_superseded, first(Induction(SMALL_LP), _SMALL)),
    Induction(SMALL_LP),
    Termwise(_BRIEF),
    _MEDIUM,
    AtEachOutcome(first(_SMALL, Exponentiate(SMALL_LP), Cases(SMALL_LP, 2), Induction(SMALL_LP))),
    Induction(_BRIEF),
)
LATE = first(
    OnEvents(first(_PLAIN, Cases(SMALL_LP, 3))),
    _only_if(
        _meets_means,
        _SMALL,
        _MEDIUM,
        BySecondMoment(first(_SMALL, MEDIUM_LP)),
        AtEachOutcome(_AT_ONE_OUTCOME),
        CoveringEvents(first(_PLAIN, Cases(SMALL_LP, 3))),
        Termwise(first(_MEDIUM, Termwise(_BRIEF), AtEachOutcome(Cases(SMALL_LP, 2)))),
        AtEachOutcome(LARGE_LP),
    ),
)
