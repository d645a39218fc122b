"""Comparing integrals by their integrands. What stands outside them is first written as an integral too."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import permutations
from typing import NamedTuple

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly, quotient, total
from proofcheck.kernel.theories import LAWS
from proofcheck.kernel.theories.calculus.differentiation import differentiated, fresh
from proofcheck.kernel.theories.calculus.terms import integral
from proofcheck.prove.facts.fact import Fact, added, atoms_in, by, combine, scaled, single_atom
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.knowledge import knowledge_of
from proofcheck.prove.tactics.calculus.goals import bounded_norms, either_order, everywhere, with_last_need
from proofcheck.prove.tactics.combinators import Proving, Tactic, first
from proofcheck.prove.triggers.calculus.antiderivatives import antiderivative
from proofcheck.prove.triggers.calculus.conditions import maps_of, shown
from proofcheck.prove.triggers.calculus.integrals import by_antiderivative, replacing

Limits = tuple[Poly, ...]
MAX_DEGREE = 3
MAX_DENSITIES = 3


def _integrals(p: Poly) -> list[Atom]:
    """Those that are factors of a term, also within an inner product."""
    letters = (letter for atom in p.atoms() for letter in (atom.letters if atom.op == "dot" else (atom,)))
    return list(dict.fromkeys(letter for letter in letters if letter.op == "integral"))


def gathered(p: Poly, x: Name, limits: Limits) -> tuple[Poly, Poly]:
    """An integrand and a rest, such that p is the integral plus the rest."""
    bodies = []
    for item in p.terms.items():
        term = Poly(p.shape, [item])
        alike = (each for each in _integrals(term) if (each.operands, each.variable.shape) == (limits, x.shape))
        for atom in alike:
            body = replacing(term, {atom: t.at(atom.variable, atom.body, t.apply(x))})
            if integral(x, body, *limits) == term:
                bodies.append(body)
                break
    body = total(p.shape, bodies)
    return body, p - integral(x, body, *limits)


def _primitives(rest: Poly, x: Name, limits: Limits) -> Iterator[Poly]:
    """Functions whose change between the limits may be the rest."""
    if len(limits) != 2 or not rest:
        return
    a, b = limits
    for limit, side in ((b, 1), (a, -1)):
        for term, c in limit.terms.items():
            if (name := single_atom(Poly(SCALAR, [(term, 1)]))) and name in atoms_in([rest]):
                yield replacing(rest, {name: Poly.of(name) + (t.apply(x) - limit) * Fraction(1, c)}) * side
    values = [atom for atom in atoms_in([rest]) if atom.op == "apply" and atom.operands[-1:] == (b,)]
    yield replacing(rest, {atom: t.apply(atom.name, *atom.operands[:-1], t.apply(x)) for atom in values})
    if (b - a).constant:
        share = (t.apply(x) - a) * t.inverse(b - a)
        yield from (rest * t.multiply([share] * degree) for degree in range(1, MAX_DEGREE + 1))


def _without_a_factor(x: Name, body: Poly) -> Iterator[Poly]:
    """Of an integrand of one term, which 1 may bound."""
    for (monomial, _), c in body.terms.items() if len(body.terms) == 1 and body.shape == SCALAR else ():
        for factor in (each for each in monomial if x in each[0].free and each[0].operands):
            yield t.of_monomial(quotient(monomial, (factor,)) or ()) * c


class _Share(NamedTuple):
    """By these equations, the rest is the integral of the slope plus what is left."""

    slope: Poly
    left: Poly
    equations: list[tuple[int, Fact]]


def _by_primitives(
    scope: GoalContext, primitives: Iterable[Poly], rest: Poly, x: Name, limits: Limits
) -> Iterator[_Share]:
    for primitive in (each for each in primitives if x in each.free):
        if fact := by_antiderivative(knowledge_of(scope), x, primitive, limits):
            slope = differentiated(x, primitive, maps_of(scope)).value
            yield _Share(slope, rest - integral(x, slope, *limits) + fact.poly, [(-1, fact)])


def _by_known_integrals(scope: GoalContext, rest: Poly, x: Name, limits: Limits) -> Iterator[_Share]:
    """A constant is a multiple of the integral of a density, and 0 is the difference of two such."""
    units = []
    for fact in (premise.fact for premise in scope.premises):
        if isinstance(fact.formula, Relation) and fact.formula.op == "=" and x not in fact.poly.free:
            body, others = gathered(fact.poly, x, limits)
            if body and others.constant:
                units.append(scaled(fact, -t.inverse(others)))
    if not (units := units[:MAX_DENSITIES]):
        return
    mixtures = [[(rest, unit)] for unit in units] + [[(rest * Fraction(1, len(units)), unit) for unit in units]]
    differences = [[(Poly.of(1), p), (Poly.of(-1), q)] for p, q in permutations(units, 2) if rest.shape == SCALAR]
    for weighted in mixtures if rest else differences:
        fact = added("=", *((1, scaled(unit, weight)) for weight, unit in weighted))
        slope, _ = gathered(fact.poly, x, limits)
        yield _Share(slope, rest - integral(x, slope, *limits) + fact.poly, [(-1, fact)])


@dataclass(frozen=True)
class Integrands:
    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        if claim.op == "!=" or not any(atom.op == "integral" for atom in atoms_in([claim.poly])):
            return None
        knowledge = knowledge_of(scope)
        yield from knowledge.saturate(claim.poly)
        for p in dict.fromkeys([claim.poly, knowledge.reduce(claim.poly)]):
            if fact := (yield from first(self._of_norm, self._of_integrals)(scope, Relation(p, claim.op))):
                return knowledge.equations.restore(claim, fact)
        return None

    def _of_integrals(self, scope: GoalContext, claim: Relation) -> Proving:
        for limits, shape in dict.fromkeys((atom.operands, atom.variable.shape) for atom in _integrals(claim.poly)):
            compare = partial(self._compare, claim, fresh(Name("", shape=shape), claim.poly.free), limits)
            if claim.op != "=" and len(limits) == 2:
                fact = yield from either_order(scope, *limits, compare)
            else:
                fact = yield from compare(scope, True)
            if fact:
                return fact
        return None

    def _compare(self, claim: Relation, x: Name, limits: Limits, scope: GoalContext, is_forward: bool) -> Proving:
        body, rest = gathered(claim.poly, x, limits)
        if not body:
            return None
        turned = [] if is_forward else [(1, by("reverse_limits", x, body, *limits))]
        body, limits = (body, limits) if is_forward else (-body, limits[::-1])
        for slope, left, moved in self._shares(scope, body, rest, x, limits):
            for own, outside in ((">", ">="), (">=", ">")) if claim.op == ">" else ((claim.op, claim.op),):
                remainder = yield from self.inner(scope, Relation(left, outside))
                if fact := remainder and (yield from self._pointwise(scope, own, x, body + slope, limits)):
                    return combine(claim, (1, fact), (1, remainder), *moved, *turned)
        return None

    def _shares(self, scope: GoalContext, body: Poly, rest: Poly, x: Name, limits: Limits) -> Iterator[_Share]:
        knowledge = knowledge_of(scope)
        knowledge.focus(rest)
        yield from _by_known_integrals(scope, rest, x, limits)
        if rest and body and limits and (primitive := antiderivative(x, -body)):  # its terms alone may have none
            yield from _by_primitives(scope, [primitive], rest, x, limits)
        guesses = (each for p in (rest, knowledge.reduce(rest)) for each in _primitives(p, x, limits))
        yield from _by_primitives(scope, dict.fromkeys(guesses), rest, x, limits)
        yield _Share(Poly(rest.shape), rest, [])
        if rest and limits:
            guesses = (each for simpler in _without_a_factor(x, body) if (each := antiderivative(x, -simpler)))
            yield from _by_primitives(scope, guesses, rest, x, limits)

    def _pointwise(self, scope: GoalContext, op: str, x: Name, body: Poly, limits: Limits) -> Proving:
        if op != "=":
            return (yield from with_last_need(scope, self.inner, "monotone_integral", op, x, body, limits))
        facts, knowledge = list[Fact](), knowledge_of(scope)
        for need in LAWS["integral_of_zero"](x, body, limits).needs:
            fact = (facts and shown(knowledge, need)) or (yield from everywhere(scope, self.inner, need))
            if not fact:
                return None
            facts.append(fact)
        return by("integral_of_zero", x, body, limits, given=facts)

    def _of_norm(self, scope: GoalContext, claim: Relation) -> Proving:
        """‖∫ f‖ ≤ ∫ g from ‖f‖ ≤ g."""
        for atom, weight in bounded_norms(claim.poly) if claim.op == ">=" else ():
            for own in _integrals(atom.operand)[:1]:
                x, limits = fresh(own.variable, claim.poly.free), own.operands
                if fact := (yield from self._dominated(scope, claim, atom, weight, x, limits)):
                    return fact
        return None

    def _dominated(
        self, scope: GoalContext, claim: Relation, atom: Atom, weight: Poly, x: Name, limits: Limits
    ) -> Proving:
        f, constant = gathered(atom.operand, x, limits)
        given = []
        if constant and len(limits) == 2 and (width := (limits[1] - limits[0]).constant):
            f += constant * Fraction(1, width)
            given = [by_antiderivative(knowledge_of(scope), x, constant * t.apply(x) * Fraction(1, width), limits)]
        elif constant:
            return None
        inner_scope = scope.knowing(*filter(None, given))
        others = claim.poly + weight * Poly.of(atom)
        body, rest = gathered(others, x, limits)
        bounds = [t.norm(atom.kind, f)]
        if weight.constant:
            bounds[:0] = (
                (body + slope) * t.inverse(weight) for slope, *_ in self._shares(scope, body, rest, x, limits)
            )
        for g in filter(None, bounds):
            bound = yield from with_last_need(scope, self.inner, "integral_triangle", atom.kind, x, f, g, limits)
            if bound is None:
                continue
            if fact := (yield from self.inner(inner_scope.knowing(bound), claim)):
                return fact
            if weight.constant and not given:
                loosened = Relation(claim.poly - bound.poly * weight, ">=")
                if fact := (yield from self._of_integrals(scope, loosened)):
                    return added(">=", (1, fact), (weight.constant, bound))
        return None
