"""Taking logarithms of both sides, which is how an iteration count or a sample size follows from a rate."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Monomial, Poly, Rational, Term, quotient
from proofcheck.prove.facts.fact import Fact, added, atoms_in, by, combine, product
from proofcheck.prove.facts.goal_context import GoalContext, Premise
from proofcheck.prove.knowledge import Knowledge, knowledge_of
from proofcheck.prove.linear.descent import Descent
from proofcheck.prove.linear.refuting import denominators_of
from proofcheck.prove.tactics.combinators import Proving, Tactic
from proofcheck.prove.triggers.exponentials import logarithm_steps
from proofcheck.prove.triggers.powers import below_exponential


def _is_exponential(atom: Atom) -> bool:
    return atom.op == "exp" or (atom.op == "power" and atom.shape == SCALAR and atom.exponent.constant is None)


def _has_exponential(atom: Atom) -> bool:
    return _is_exponential(atom) or (atom.op == "inverse" and any(map(_is_exponential, atom.inner)))


def _has(op: str, p: Poly) -> bool:
    return any(atom.op == op for atom in atoms_in([p]))


def _two_sides(p: Poly) -> tuple[Poly, Poly] | None:
    """The two parts of p, if each is a multiple of one product of exponentials."""
    groups: dict[Monomial, list[tuple[Term, Rational]]] = defaultdict(list)
    for term, c in p.terms.items():
        groups[tuple(factor for factor in term[0] if _has_exponential(factor[0]))].append((term, c))
    if p.shape != SCALAR or len(groups) != 2:
        return None
    one, other = (Poly(SCALAR, terms) for terms in groups.values())
    return one, other


class _Positive(NamedTuple):
    value: Poly
    sign: Fact
    logarithm: Fact  # log(value) - its expansion = 0

    @property
    def expansion(self) -> Poly:
        return t.log(self.value) - self.logarithm.poly


def _positive(knowledge: Knowledge, p: Poly) -> _Positive | None:
    knowledge.studied(p)
    sign = knowledge.quick(Relation(p, ">"))
    if sign is None:
        return None
    steps = [(1, step) for step in logarithm_steps(knowledge, p)]
    nothing = combine(Relation(Poly(SCALAR), "="))
    return _Positive(p, sign, added("=", (1, nothing), *steps))


def _in_logarithms(knowledge: Knowledge, p: Poly) -> tuple[_Positive, _Positive] | None:
    """Positive terms whose difference is p: the one that is subtracted, and the other."""
    sides = _two_sides(p)
    for small, large in (sides, sides[::-1]) if sides else ():
        if (low := _positive(knowledge, -small)) and (high := _positive(knowledge, large)):
            return low, high
    return None


def _loss_to_exponential(signs: Knowledge, p: Poly) -> Fact | None:
    """What p loses if bᵉ on its smaller side becomes exp((b - 1) e), which has a logarithm even where b is 0."""
    for atom in (atom for atom in dict.fromkeys(p.atoms()) if atom.op == "power" and _is_exponential(atom)):
        parts = ((quotient(m, ((atom, 1),)), c) for (m, _), c in p.terms.items())
        weight = Poly(SCALAR, (((m, ()), -c) for m, c in parts if m is not None))
        is_linear = atom not in weight.atoms()
        sign = signs.quick(Relation(weight, ">=")) if is_linear and not signs.quick(Relation(atom.base, ">")) else None
        if sign and (bound := below_exponential(signs, atom.base, atom.exponent)):
            return product([bound, sign])
    return None


def _logarithm_of_premise(knowledge: Knowledge, premise: Premise) -> Premise:
    if not _is_bound(premise) or not (found := _in_logarithms(knowledge, premise.fact.poly)):
        return premise
    relation, (low, high) = premise.fact.relation, found
    ordered = by("monotone_log", relation.op, low.value, high.value, given=[low.sign, premise.fact])
    return replace(premise, fact=added(relation.op, (1, ordered), (1, low.logarithm), (-1, high.logarithm)))


def _cleared(signs: Knowledge, fact: Fact) -> Fact:
    """The bound times its positive denominators."""
    return product([fact, *(bound.fact for bound in denominators_of(signs, fact.poly))])


def _for_signs(scope: GoalContext) -> Knowledge:
    """Logarithms and exponentials are expensive to study, and seldom decide the sign of a factor."""
    return knowledge_of(_without(scope, lambda p: _has("log", p) or any(map(_has_exponential, p.atoms()))))


def _for_logarithms(scope: GoalContext) -> GoalContext:
    """With bounds on exponentials in their logarithmic form or not at all, and with fractions cleared."""
    signs = _for_signs(scope)
    premises = tuple(_logarithm_of_premise(signs, premise) for premise in scope.premises)
    scope = _without(replace(scope, premises=premises), lambda p: any(map(_has_exponential, p.atoms())))
    bounds = [premise.fact for premise in scope.premises if _is_bound(premise) and _has("log", premise.fact.poly)]
    for bound in bounds:
        for atom in (atom for atom in bound.poly.atoms() if atom.op == "inverse"):
            signs.studied(Poly.of(atom))
    return scope.knowing(*(cleared for bound in bounds if (cleared := _cleared(signs, bound)) is not bound))


def _is_bound(premise: Premise) -> bool:
    return isinstance(premise.fact.formula, Relation) and premise.fact.formula.op in (">=", ">")


def _without(scope: GoalContext, is_unwanted: Callable[[Poly], bool]) -> GoalContext:
    kept = (premise for premise in scope.premises if not (_is_bound(premise) and is_unwanted(premise.fact.poly)))
    return replace(scope, premises=tuple(kept))


def _is_worth_logarithms(scope: GoalContext, claim: Relation) -> bool:
    if claim.poly.shape != SCALAR or claim.op == "!=":
        return False
    stated = [each.poly for premise in scope.premises if isinstance(each := premise.fact.formula, Relation)]
    return any(_has("log", p) for p in (claim.poly, *stated)) or (_has("exp", claim.poly) and _has("power", claim.poly))


@dataclass(frozen=True)
class Logarithms:
    """For a goal, or a hypothesis, that compares two products with exponentials or symbolic powers in them."""

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        if not _is_worth_logarithms(scope, claim):
            return None
        if claim.op == "=":
            above = yield from self.of_both_sides(scope, Relation(claim.poly, ">="))
            below = above and (yield from self.of_both_sides(scope, Relation(-claim.poly, ">=")))
            return above and below and by("antisymmetry", claim.poly, given=[above, below])
        if _two_sides(claim.poly):
            return (yield from self.of_both_sides(scope, claim))
        if _has("log", claim.poly) and any(_is_bound(p) and _two_sides(p.fact.poly) for p in scope.premises):
            return (yield from self.inner(_for_logarithms(scope), claim))
        return None

    def of_both_sides(self, scope: GoalContext, claim: Relation) -> Proving:
        if not _two_sides(claim.poly):
            return None
        signs = _for_signs(scope)
        # A factor of both sides may be 0, and then has no logarithm.
        _, common, _ = t.content(claim.poly)
        rest = Poly(SCALAR, (((quotient(m, common) or (), ()), c) for (m, _), c in claim.poly.terms.items()))
        signs.studied(t.of_monomial(common))
        if common and (factor := signs.quick(Relation(t.of_monomial(common), claim.op))):
            fact = yield from self.of_both_sides(scope, Relation(rest, claim.op))
            return fact and product([fact, factor])
        if not (found := _in_logarithms(signs, claim.poly)):
            loss = _loss_to_exponential(signs, claim.poly)
            fact = loss and (yield from self.of_both_sides(scope, Relation(claim.poly - loss.poly, claim.op)))
            return loss and fact and combine(claim, (1, fact), (1, loss))
        low, high = found
        expanded = yield from self.inner(_for_logarithms(scope), Relation(high.expansion - low.expansion, claim.op))
        if expanded is None:
            return None
        ordered = added(claim.op, (1, expanded), (1, high.logarithm), (-1, low.logarithm))
        exponentials = by("monotone_exp", claim.op, t.log(low.value), t.log(high.value), given=[ordered])
        below, above = (by("exp_of_log", side.value, given=[side.sign]) for side in (low, high))
        return combine(claim, (1, exponentials), (1, below), (-1, above))


@dataclass(frozen=True)
class LogarithmsOfBound:
    """The same, once the smaller side has been bounded by such a product."""

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        if claim.op == "=" or not _is_worth_logarithms(scope, claim):
            return None
        knowledge = knowledge_of(_without(scope, lambda p: _has("log", p)))
        yield from knowledge.saturate(claim.poly)
        for loss in _losses(knowledge, claim.poly):
            rest = Relation(claim.poly - loss.poly, claim.op)
            if fact := (yield from Logarithms(self.inner).of_both_sides(scope, rest)):
                return combine(claim, (1, fact), (1, loss))
        return None


def _losses(knowledge: Knowledge, p: Poly) -> Iterator[Fact]:
    """What p loses as definitions are unfolded, and as its smaller side is bounded from above, step by step."""
    if not any(map(_is_exponential, knowledge.atoms)):
        return
    reduction, reduced = knowledge.equations.reduction(p), knowledge.reduce(p)
    if reduced != p and not _two_sides(p):
        yield reduction
    smaller = Poly(SCALAR, ((term, -c) for term, c in reduced.terms.items() if c < 0))
    yield from (
        added(">=", (1, bound), (1, reduction))
        for bound in Descent(knowledge, reduced + smaller).stages(smaller, _has_exponential)
    )
