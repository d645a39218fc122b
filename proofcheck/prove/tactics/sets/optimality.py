"""First-order conditions: what a minimiser's optimality says of a small step from it.

The objective at the step t is bounded by a quadratic in t, by smoothness or convexity, and then t tends to 0.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import product as combinations

from proofcheck.kernel import Rejected
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import (
    Forall,
    Formula,
    Relation,
    assignment,
    free_names,
    replaced,
)
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Name, Poly
from proofcheck.prove.facts.fact import (
    Fact,
    Prover,
    added,
    assume,
    atoms_in,
    by,
    by_law,
    combine,
    is_absolute,
    product,
    prove_each,
    scaled,
)
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.tactics.combinators import Proving, Tactic
from proofcheck.prove.tactics.sets.limits import SMALL_STEP, STEP, at_no_step, per_step
from proofcheck.prove.tactics.sets.sides import side_conditions
from proofcheck.prove.triggers.sets.instances import two_point_premises
from proofcheck.prove.triggers.sets.projections import between, expansion, vanishes
from proofcheck.prove.triggers.sets.shapes import affine, applications, coefficient, is_closed, is_euclidean_square
from proofcheck.prove.triggers.sets.witnesses import vertex

MAX_POINTS = 4
MAX_VARIANTS = 4
_T = t.apply(STEP)


@dataclass(frozen=True)
class Optimality:
    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        key = Optimality, scope.key, claim
        if key not in scope.memory:
            scope.memory[key] = list(_conditions(scope, claim))
        facts: list[Fact] = scope.memory[key]
        if not facts:
            return None
        scope, v = scope.knowing(*facts), claim.poly
        if same := next((fact for fact in facts if fact.formula == claim), None):
            return same
        is_vector = claim.op == "=" and v.shape[0] != UNIT == v.shape[1]
        if is_vector and (square := (yield from self.inner(scope, Relation(-v.T * v, ">=")))):
            return vanishes(v, square)
        return (yield from self.inner(scope, claim))


def _conditions(scope: GoalContext, claim: Relation) -> Iterator[Fact]:
    defined = (
        each.fact.formula for each in scope.premises if each.target and free_names(each.target) & claim.poly.free
    )
    names = free_names((claim, *defined))
    for premise in scope.premises:
        formula = premise.fact.formula
        if isinstance(formula, Forall) and (best := minimiser(formula)) is not None and best.free & names:
            problem = _Problem(scope, premise.fact, formula, best)
            if not formula.premises:
                yield from problem.vanishing_gradient()
                yield from gradient_steps(scope, claim, free_names(formula))
            for point in _points(scope, claim, best):
                yield from problem.towards(point)


@lru_cache(maxsize=512)
def minimiser(formula: Forall) -> Poly | None:
    """The point at which "f(u) - f(x) ≥ 0 for all u" is an equation."""
    gap = formula.conclusion
    if len(formula.variables) != 1 or not isinstance(gap, Relation) or gap.op != ">=":
        return None
    (u,) = formula.variables
    if u.kind == "whole" or u.shape[1] != UNIT or u not in gap.poly.free:
        return None
    letters = (atom for atom in atoms_in([gap.poly]) if atom.op == "apply" and atom.shape == u.shape)
    return next(
        (Poly.of(atom) for atom in letters if u not in atom.free and not t.at(u, gap.poly, Poly.of(atom))), None
    )


def _points(scope: GoalContext, claim: Relation, best: Poly) -> list[Poly]:
    """Those of the goal, and then those that the premises name."""
    stated = (premise.fact.formula for premise in scope.premises)
    atoms = atoms_in([claim.poly, *(formula.poly for formula in stated if isinstance(formula, Relation))])
    points = [p for atom in applications(atoms) for p in atom.operands]
    points += [Poly.of(atom) for atom in atoms if atom.op == "apply"]
    points.sort(key=lambda p: not p.free <= claim.poly.free)
    return [p for p in dict.fromkeys(points) if p.shape == best.shape and p != best and not t.is_whole(p)]


@dataclass(frozen=True)
class _Problem:
    scope: GoalContext
    optimality: Fact
    formula: Forall
    best: Poly

    def vanishing_gradient(self) -> Iterator[Fact]:
        """With no constraint, the step may go against the gradient."""
        direction = Name("direction", shape=self.best.shape)
        for fact in self._limits(self.best + t.apply(direction)):
            slope = affine(fact.poly, direction)
            if slope is not None and not slope.rest:
                general = by("generalise", (direction,), (), given=[fact])
                yield vanishes(slope.weight.T, by("instantiate", -slope.weight.T, given=[general]))
                return

    def towards(self, point: Poly) -> Iterator[Fact]:
        key = _Problem, self.optimality.formula, self.scope.key
        feasible = prove_each(side_conditions(self.scope), self._guard(point))
        if feasible is not None and self.scope.memory.setdefault(key, []).count(None) < MAX_POINTS:
            self.scope.memory[key].append(None)
            yield from self._limits(point)

    def _guard(self, point: Poly) -> list[Formula]:
        return [replaced(each, assignment(self.formula.variables, [point])) for each in self.formula.premises]

    def _limits(self, point: Poly) -> list[Fact]:
        inside = self.scope.assuming(*SMALL_STEP)
        prover, moved, found = side_conditions(inside), self.best + _T * (point - self.best), []

        def is_feasible(formula: Formula) -> Fact | None:
            return between(inside, formula, (point, self.best, _T), prover) or _on_chord(formula, prover)

        self.scope.budget.spend(10)
        with suppress(Rejected):
            if (guard := prove_each(is_feasible, self._guard(moved))) is not None:
                gap = by("instantiate", moved, given=[self.optimality, *guard])
                rates = filter(None, map(per_step, _polynomial(inside, gap, prover)))
                limits = (limit for limit in map(at_no_step, rates) if limit and limit.poly)
                found = [each for limit in limits for each in (limit, *_cleared(limit, side_conditions(self.scope)))]
        return found


def _cleared(fact: Fact, prover: Prover) -> Iterator[Fact]:
    """Times the step size that it divides by."""
    for atom in dict.fromkeys(atom for atom in fact.poly.atoms() if atom.op == "inverse" and atom.shape == SCALAR):
        weight, positive = coefficient(fact.poly, atom), prover(Relation(atom.operand, ">"))
        if weight and positive and (cancels := by_law(prover, "cancellation", atom.operand)):
            yield added(">=", (1, product([fact, positive])), (-1, scaled(cancels, weight)))


def _on_chord(formula: Formula, prover: Prover) -> Fact | None:
    """A guard such as ‖u‖ ≤ R or u ≥ 0 holds between two points at which it does."""
    if not isinstance(formula, Relation) or formula.op == "!=":
        return None
    ends = prove_each(prover, (Relation(t.at(STEP, formula.poly, Poly.of(n)), formula.op) for n in (0, 1)))
    if ends is None:
        return None
    shares = assume(SMALL_STEP[1]), assume(SMALL_STEP[0])
    parts = [
        scaled(end, share.poly) if formula.op == "=" else product([share, end])
        for share, end in zip(shares, ends, strict=True)
    ]
    for (monomial, _), c in formula.poly.terms.items():
        for atom, n in (factor for factor in monomial if factor[0].op == "norm" and STEP in factor[0].free):
            if (line := _ends_of(atom.operand)) and is_euclidean_square(atom, n):
                parts.append(added(">=", (-c, product([*shares, by("square", line[1] - line[0])]))))
            elif chord := _chord_of_norm(atom):
                parts.append(added(">=", (-c, chord)))
    together = added(formula.op, *((1, part) for part in parts))
    return combine(formula, (1, together), (1, expansion(formula.poly - together.poly)))


def _expanded(fact: Fact) -> Fact:
    return added(">=", (1, fact), (-1, expansion(fact.poly)))


def _curved(p: Poly) -> list[Atom]:
    return [atom for atom in dict.fromkeys(p.atoms()) if STEP in atom.free and Poly.of(atom) != _T]


def _polynomial(scope: GoalContext, gap: Fact, prover: Prover) -> Iterator[Fact]:
    """The gap, with each term that is not a polynomial in the step bounded from above by one that is."""
    gap, options = _expanded(gap), []
    for atom in _curved(gap.poly):
        weight = coefficient(gap.poly, atom)
        if weight is None:
            return
        signs = ((sign, prover(Relation(weight * sign, ">="))) for sign in (1, -1))
        sign, known = next(((sign, fact) for sign, fact in signs if fact), (0, None))
        if known is None:
            return
        bounds = (bound for bound in _bounds(scope, atom) if _curved(bound.poly) == [atom])
        options.append([(product([known, b]), c) for b in bounds if (c := _constant(b.poly, atom)) * sign < 0])
    for chosen in list(combinations(*options))[:MAX_VARIANTS]:
        yield added(">=", (1, gap), *((1 / abs(c), bound) for bound, c in chosen))


def _constant(p: Poly, atom: Atom) -> Fraction:
    weight = coefficient(p, atom)
    return Fraction(weight.constant or 0) if weight else Fraction(0)


def _bounds(scope: GoalContext, atom: Atom) -> Iterator[Fact]:
    if atom.op == "norm":
        yield from filter(None, [_chord_of_norm(atom)])
    if atom.op != "apply" or not (line := _ends_of(atom.operands[-1])):
        return
    start, end = line
    moved = atom.operands[-1]
    for general in two_point_premises(scope, atom):
        tangent = _expanded(by("instantiate", start, moved, given=[general]))
        yield from (tangent, *_without_absolute(tangent))
        back, forth = (_expanded(by("instantiate", moved, other, given=[general])) for other in (start, end))
        yield added(">=", (1, product([assume(SMALL_STEP[1]), back])), (1, product([assume(SMALL_STEP[0]), forth])))


def _without_absolute(fact: Fact) -> Iterator[Fact]:
    """Each side of a bound on an absolute value, such as that of smoothness."""
    for size in (atom for atom in fact.poly.atoms() if is_absolute(atom) and _constant(fact.poly, atom) == -1):
        yield from (added(">=", (1, fact), (1, by("absolute_bound", q))) for q in (size.operand, -size.operand))


def gradient_steps(scope: GoalContext, claim: Relation, objective: frozenset[Name]) -> Iterator[Fact]:
    """The descent lemma at the step that it promises the most of. That point may then be compared with the infimum."""
    moved = (atom for atom in applications(claim.poly.atoms()) if atom.name in objective and is_closed(Poly.of(atom)))
    for atom in list(moved)[:MAX_POINTS]:
        start, variable = atom.operands[-1], Name("next point", shape=atom.operands[-1].shape)
        value = t.apply(atom.name, *atom.operands[:-1], t.apply(variable))
        for general in two_point_premises(scope, atom):
            for bound in _without_absolute(_expanded(by("instantiate", start, t.apply(variable), given=[general]))):
                best = vertex(bound.poly + value, variable) if value.shape == SCALAR else None
                if best is not None and any(name in claim.poly.free for name in best.free - start.free):
                    yield by("instantiate", best, given=[by("generalise", (variable,), (), given=[bound])])


def _ends_of(p: Poly) -> tuple[Poly, Poly] | None:
    """Its values at the steps 0 and 1."""
    start, end = (t.at(STEP, p, Poly.of(n)) for n in (0, 1))
    return (start, end) if p == start + _T * (end - start) else None


def _chord_of_norm(atom: Atom) -> Fact | None:
    """‖(1 - t) a + t b‖ ≤ (1 - t) ‖a‖ + t ‖b‖."""
    line, kind = _ends_of(atom.operand), atom.kind
    if line is None:
        return None
    shares = assume(SMALL_STEP[1]), combine(Relation(_T, ">="), (1, assume(SMALL_STEP[0])))
    pieces = tuple(((kind, share.poly), (kind, end)) for share, end in zip(shares, line, strict=True))
    apart = by("decomposition", kind, atom.operand, pieces, given=[combine(Relation(Poly(atom.operand.shape), "="))])
    sizes = (
        scaled(by("absolute_value", s.poly, given=[s]), t.norm(kind, end)) for s, end in zip(shares, line, strict=True)
    )
    return added(">=", (1, apart), *((-1, each) for each in sizes))
