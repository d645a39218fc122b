"""First-order conditions: what a minimiser's optimality says of a small step from it.

The objective at the step t is bounded by a quadratic in t, by smoothness or convexity, and then t tends to 0.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import product as combinations

from proofcheck.kernel import Rejected
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import FALSE, Forall, Formula, Relation, assignment, non_negative, positive, replaced
from proofcheck.kernel.polynomials import UNIT, Atom, Name, Poly
from proofcheck.prove.facts.fact import (
    Fact,
    Prover,
    added,
    assume,
    atoms_in,
    by,
    combine,
    is_absolute,
    product,
    prove_each,
    scaled,
)
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.knowledge import knowledge_of
from proofcheck.prove.tactics.combinators import Proving, Tactic
from proofcheck.prove.tactics.sets.sides import side_conditions
from proofcheck.prove.triggers.sets.instances import atoms_of
from proofcheck.prove.triggers.sets.projections import between, expansion, vanishes
from proofcheck.prove.triggers.sets.shapes import affine, applications, coefficient

MAX_POINTS = 4
MAX_VARIANTS = 4
_STEP = Name("small step")
_T = t.apply(_STEP)
_SMALL = (*positive(_T), *non_negative(-_T + 1))


@dataclass(frozen=True)
class Optimality:
    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        key = Optimality, scope.key, claim
        if key not in scope.memory:
            scope.memory[key] = list(_conditions(scope, claim))
        facts: list[Fact] = scope.memory[key]
        return (yield from self.inner(scope.knowing(*facts), claim)) if facts else None


def _conditions(scope: GoalContext, claim: Relation) -> Iterator[Fact]:
    for premise in scope.premises:
        formula = premise.fact.formula
        if isinstance(formula, Forall) and (best := _minimiser(formula)) is not None:
            problem = _Problem(scope, premise.fact, formula, best)
            if not formula.premises:
                yield from problem.vanishing_gradient()
            for point in _points(scope, claim, best):
                yield from problem.towards(point)


def _minimiser(formula: Forall) -> Poly | None:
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
        inside = self.scope.assuming(*_SMALL)
        prover, moved, found = side_conditions(inside), self.best + _T * (point - self.best), []

        def is_feasible(formula: Formula) -> Fact | None:
            return between(inside, formula, (point, self.best, _T), prover) or _on_chord(formula, prover, inside)

        self.scope.budget.spend(10)
        with suppress(Rejected):
            if (guard := prove_each(is_feasible, self._guard(moved))) is not None:
                gap = by("instantiate", moved, given=[self.optimality, *guard])
                found = [limit for each in _polynomial(inside, gap, prover) if (limit := _limit(each))]
        return found


def _on_chord(formula: Formula, prover: Prover, scope: GoalContext) -> Fact | None:
    """A guard such as ‖u‖ ≤ R or u ≥ 0 holds between two points at which it does."""
    if not isinstance(formula, Relation) or formula.op not in (">=", ">"):
        return None
    norms = [atom for atom in formula.poly.atoms() if atom.op == "norm" and _STEP in atom.free]
    chords = [chord for atom in norms if (chord := _chord_of_norm(atom))]
    return prover(formula) or knowledge_of(scope.knowing(*chords)).derive(formula)


def _expanded(fact: Fact) -> Fact:
    return added(">=", (1, fact), (-1, expansion(fact.poly)))


def _curved(p: Poly) -> list[Atom]:
    return [atom for atom in dict.fromkeys(p.atoms()) if _STEP in atom.free and Poly.of(atom) != _T]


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
    for premise in scope.premises:
        formula = premise.fact.formula
        if (
            not isinstance(formula, Forall)
            or formula.premises
            or not any(atom.name in a.free for a in atoms_of(formula))
        ):
            continue
        if [(v.kind, v.shape) for v in formula.variables] != [("varying", moved.shape)] * 2:
            continue
        if not isinstance(formula.conclusion, Relation) or formula.conclusion.op != ">=":
            continue
        tangent = _expanded(by("instantiate", start, moved, given=[premise.fact]))
        yield tangent
        for size in (each for each in tangent.poly.atoms() if is_absolute(each) and atom in each.inner):
            yield from (added(">=", (1, tangent), (1, by("absolute_bound", q))) for q in (size.operand, -size.operand))
        back, forth = (_expanded(by("instantiate", moved, other, given=[premise.fact])) for other in (start, end))
        yield added(">=", (1, product([assume(_SMALL[1]), back])), (1, product([assume(_SMALL[0]), forth])))


def _ends_of(p: Poly) -> tuple[Poly, Poly] | None:
    """Its values at the steps 0 and 1."""
    start, end = (t.at(_STEP, p, Poly.of(n)) for n in (0, 1))
    return (start, end) if p == start + _T * (end - start) else None


def _chord_of_norm(atom: Atom) -> Fact | None:
    """‖(1 - t) a + t b‖ ≤ (1 - t) ‖a‖ + t ‖b‖."""
    line, kind = _ends_of(atom.operand), atom.kind
    if line is None:
        return None
    shares = assume(_SMALL[1]), combine(Relation(_T, ">="), (1, assume(_SMALL[0])))
    pieces = tuple(((kind, share.poly), (kind, end)) for share, end in zip(shares, line, strict=True))
    apart = by("decomposition", kind, atom.operand, pieces, given=[combine(Relation(Poly(atom.operand.shape), "="))])
    sizes = (
        scaled(by("absolute_value", s.poly, given=[s]), t.norm(kind, end)) for s, end in zip(shares, line, strict=True)
    )
    return added(">=", (1, apart), *((-1, each) for each in sizes))


def _limit(gap: Fact) -> Fact | None:
    """a ≥ 0, from a t + b t² ≥ 0."""
    forth, back = (t.at(_STEP, gap.poly, Poly.of(n)) for n in (1, -1))
    limit, slope = (forth - back) * Fraction(1, 2), (forth + back) * Fraction(1, 2)
    if gap.poly != _T * (limit + _T * slope) or not limit:
        return None
    claim = Relation(limit + _T * slope, ">=")
    absurd = combine(FALSE, (1, product([assume(claim.negation), assume(_SMALL[0])])), (1, gap))
    each = by("generalise", (_STEP,), _SMALL, given=[by("contradiction", claim, given=[absurd])])
    return by("small_steps", _STEP, limit, slope, given=[each])
