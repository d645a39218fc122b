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


def _has_root(p: Poly) -> bool:
    atoms = atoms_in([p])
    return any(a.op in ("sqrt", "root") or (a.op == "power" and not t.is_whole(a.exponent)) for a in atoms)


def _by_exponentials(p: Poly) -> list[Poly]:
    """The parts of p, each a multiple of one product of exponentials."""
    groups: dict[Monomial, list[tuple[Term, Rational]]] = defaultdict(list)
    for term, c in p.terms.items():
        groups[tuple(factor for factor in term[0] if _has_exponential(factor[0]))].append((term, c))
    return [Poly(p.shape, terms) for terms in groups.values()]


def _two_sides(p: Poly) -> tuple[Poly, Poly] | None:
    """Two products whose sum is p."""
    parts = [Poly(p.shape, [item]) for item in p.terms.items()] if len(p.terms) == 2 else _by_exponentials(p)
    if p.shape != SCALAR or len(parts) != 2:
        return None
    one, other = parts
    return one, other


def _compares_exponentials(p: Poly) -> bool:
    return p.shape == SCALAR and len(_by_exponentials(p)) == 2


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


def _logarithm_of_bound(signs: Knowledge, bound: Fact) -> Fact | None:
    if not (found := _in_logarithms(signs, bound.poly)):
        return None
    op, (low, high) = bound.relation.op, found
    ordered = by("monotone_log", op, low.value, high.value, given=[low.sign, bound])
    return added(op, (1, ordered), (1, low.logarithm), (-1, high.logarithm))


def _cleared(signs: Knowledge, fact: Fact) -> Fact:
    """The bound times its positive denominators."""
    return product([fact, *(bound.fact for bound in denominators_of(signs, fact.poly))])


def _for_signs(scope: GoalContext) -> Knowledge:
    """Logarithms and exponentials are expensive to study, and seldom decide the sign of a factor."""
    return knowledge_of(_without(scope, lambda p: _has("log", p) or any(map(_has_exponential, p.atoms()))))


def _for_logarithms(scope: GoalContext, is_taken: Callable[[Poly], bool]) -> GoalContext:
    """With the logarithms of these bounds, without any bound on exponentials, and with fractions cleared."""
    signs, bounds = _for_signs(scope), [premise.fact for premise in scope.premises if _is_bound(premise)]
    taken = [fact for bound in bounds if is_taken(bound.poly) and (fact := _logarithm_of_bound(signs, bound))]
    stated = [bound for bound in bounds if _has("log", bound.poly)]
    for atom in (atom for bound in stated for atom in bound.poly.atoms() if atom.op == "inverse"):
        signs.studied(Poly.of(atom))
    cleared = [fact for bound in stated if (fact := _cleared(signs, bound)) is not bound]
    return _without(scope, lambda p: any(map(_has_exponential, p.atoms()))).knowing(*taken, *cleared)


def _is_bound(premise: Premise) -> bool:
    return isinstance(premise.fact.formula, Relation) and premise.fact.formula.op in (">=", ">")


def _without(scope: GoalContext, is_unwanted: Callable[[Poly], bool]) -> GoalContext:
    kept = (premise for premise in scope.premises if not (_is_bound(premise) and is_unwanted(premise.fact.poly)))
    return replace(scope, premises=tuple(kept))


def _has_logarithm(scope: GoalContext, claim: Relation) -> bool:
    stated = [each.poly for premise in scope.premises if isinstance(each := premise.fact.formula, Relation)]
    return any(_has("log", p) for p in (claim.poly, *stated))


def _is_comparison(claim: Relation) -> bool:
    return claim.op in (">=", ">")


@dataclass(frozen=True)
class Logarithms:
    """For a goal, or a hypothesis, that compares two products with exponentials or symbolic powers in them."""

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        p = claim.poly
        if not _is_comparison(claim) or not (_has_logarithm(scope, claim) or (_has("exp", p) and _has("power", p))):
            return None
        if _compares_exponentials(p):
            return (yield from _OfBothSides(self.inner, _compares_exponentials)(scope, claim))
        bounds = (premise.fact for premise in scope.premises if _is_bound(premise))
        rates = (bound for bound in bounds if _compares_exponentials(bound.poly))
        if _has("log", p) and any(_logarithm_of_bound(_for_signs(scope), bound) for bound in rates):
            return (yield from self.inner(_for_logarithms(scope, _compares_exponentials), claim))
        return None


@dataclass(frozen=True)
class LogarithmsOfProducts:
    """For any two products, if there are roots or exponentials about. Bounds between products become linear too."""

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        bounds = (premise.fact.poly for premise in scope.premises if _is_bound(premise))
        has_root = any(_has_root(p) for p in (claim.poly, *bounds) if len(p.terms) == 2)
        if not _is_comparison(claim) or not (has_root or _compares_exponentials(claim.poly)):
            return None
        return (yield from _OfBothSides(self.inner, lambda p: len(p.free) > 1)(scope, claim))


@dataclass(frozen=True)
class _OfBothSides:
    inner: Tactic
    is_taken: Callable[[Poly], bool]  # the bounds whose logarithms are taken too

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        if not _two_sides(claim.poly):
            return None
        signs = _for_signs(scope)
        # A factor of both sides may be 0, and then has no logarithm.
        _, common, _ = t.content(claim.poly)
        rest = Poly(SCALAR, (((quotient(m, common) or (), ()), c) for (m, _), c in claim.poly.terms.items()))
        signs.studied(t.of_monomial(common))
        if common and (factor := signs.quick(Relation(t.of_monomial(common), claim.op))):
            fact = yield from self(scope, Relation(rest, claim.op))
            return fact and product([fact, factor])
        if not (found := _in_logarithms(signs, claim.poly)):
            loss = _loss_to_exponential(signs, claim.poly)
            fact = loss and (yield from self(scope, Relation(claim.poly - loss.poly, claim.op)))
            return loss and fact and combine(claim, (1, fact), (1, loss))
        low, high = found
        expanded = yield from self.inner(
            _for_logarithms(scope, self.is_taken), Relation(high.expansion - low.expansion, claim.op)
        )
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
        if not _is_comparison(claim) or not _has_logarithm(scope, claim):
            return None
        knowledge = knowledge_of(_without(scope, lambda p: _has("log", p)))
        yield from knowledge.saturate(claim.poly)
        for loss in _losses(knowledge, claim.poly):
            rest = Relation(claim.poly - loss.poly, claim.op)
            if _compares_exponentials(rest.poly) and (
                fact := (yield from _OfBothSides(self.inner, _compares_exponentials)(scope, rest))
            ):
                return combine(claim, (1, fact), (1, loss))
        return None


def _losses(knowledge: Knowledge, p: Poly) -> Iterator[Fact]:
    """What p loses as definitions are unfolded, and as its smaller side is bounded from above, step by step."""
    if not any(map(_is_exponential, knowledge.atoms)):
        return
    reduction, reduced = knowledge.equations.reduction(p), knowledge.reduce(p)
    if reduced != p and not _compares_exponentials(p):
        yield reduction
    smaller = Poly(SCALAR, ((term, -c) for term, c in reduced.terms.items() if c < 0))
    yield from (
        added(">=", (1, bound), (1, reduction))
        for bound in Descent(knowledge, reduced + smaller).stages(smaller, _has_exponential)
    )
