"""Moves that bound a supremum on the larger side from below. Each makes a choice, which may be the wrong one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import permutations

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Name, Poly
from proofcheck.kernel.theories.norms import DUAL
from proofcheck.kernel.theories.sets.unit_vectors import norming
from proofcheck.prove.facts.fact import Fact, assume, atoms_in, by, combine, is_absolute, is_zero, product
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.tactics.combinators import Proving, Tactic
from proofcheck.prove.tactics.sets.limits import SMALL_STEP, STEP, at_no_step
from proofcheck.prove.tactics.sets.sides import direction, is_new_point, new_point, side_conditions, with_point
from proofcheck.prove.triggers.sets import witnesses
from proofcheck.prove.triggers.sets.extrema import HEADS, SUPREMUM, Extremum, for_some, opened
from proofcheck.prove.triggers.sets.instances import atoms_of, two_point_premises
from proofcheck.prove.triggers.sets.shapes import affine, applications, coefficient, has_binder, is_maximum, with_atom

MAX_WITNESSES = 3
MAX_TRIED = 10


def extrema_in(p: Poly) -> list[Extremum]:
    return [opened(atom) for atom in atoms_in([p]) if atom.op in HEADS]


def lowered(inner: Tactic, scope: GoalContext, claim: Relation, atom: Atom, bound: Fact) -> Proving:
    """The claim, with the atom replaced by what `atom - something ≥ 0` bounds it by."""
    weight = coefficient(claim.poly, atom)
    sign = weight and side_conditions(scope)(Relation(weight, ">="))
    if not sign:
        return None
    loss = product([sign, bound])
    fact = yield from inner(scope, Relation(claim.poly - loss.poly, claim.op))
    return fact and combine(claim, (1, fact), (1, loss))


def at_witness(
    inner: Tactic, scope: GoalContext, claim: Relation, *, defined: frozenset[Name], may_guess: bool
) -> Proving:
    """A body with binders or defined maps needs more moves, so it takes the supremum's place in the goal."""
    own = list(atoms_in([claim.poly]))
    nested = [
        each for each in extrema_in(claim.poly) if has_binder(each.body) or not defined.isdisjoint(each.body.free)
    ]
    rising = [
        each for each in nested if coefficient(claim.poly, each.atom) and direction(scope, claim.poly, each.atom) > 0
    ]
    extremum = next((each for each in rising if witnesses.matched(each, own) or _has_new_point(claim, each)), None)
    if may_guess == (extremum is not None) or not rising:
        return None
    extremum = extremum or rising[0]
    prover, tried = side_conditions(scope), 0
    for point in list(dict.fromkeys(_points(scope, claim, extremum)))[:MAX_TRIED]:
        if tried < MAX_WITNESSES and (bound := extremum.bound_at(point, scope, prover)):
            tried += 1
            if fact := (yield from lowered(inner, with_point(scope, point), claim, extremum.atom, bound)):
                return fact
    return None


def _has_new_point(claim: Relation, extremum: Extremum) -> bool:
    """One of its range, at which a map that the body has under its defined name may already be unfolded."""
    points = (name for name in claim.poly.free - extremum.atom.free if is_new_point(name))
    return not has_binder(extremum.body) and any(name.shape == extremum.variable.shape for name in points)


def _points(scope: GoalContext, claim: Relation, extremum: Extremum) -> Iterator[Poly]:
    variable, own = extremum.variable, list(atoms_in([claim.poly]))
    given = [
        atom
        for premise in scope.premises
        if isinstance(premise.fact.formula, Relation)
        for atom in atoms_of(premise.fact.formula)
    ]
    matched = witnesses.matched(extremum, own)
    yield from sorted(matched, key=lambda p: len((claim.poly + extremum.body_at(p) - extremum.value).terms))
    recent = [
        p for p in reversed(scope.groups) if p.shape == variable.shape and t.is_whole(p) == (variable.kind == "whole")
    ]
    if ball := witnesses.ball_of(extremum):
        yield from (ball.centre + ball.radius * p for p in recent)
    yield from witnesses.constructed(extremum)
    yield from _gradients(scope, claim, variable)
    yield from recent
    yield from witnesses.matched(extremum, given)
    yield from witnesses.named(extremum, own)
    yield from witnesses.members(extremum, given)
    yield Poly(variable.shape)


def _gradients(scope: GoalContext, claim: Relation, variable: Name) -> Iterator[Poly]:
    """Of a convex map at a point of the goal: a conjugate's supremum is attained there."""
    for value in (atom for atom in claim.poly.atoms() if atom.op == "apply" and atom.operands):
        for general in two_point_premises(scope, value):
            slopes = (each for each in applications(atoms_of(general.formula)) if each.name != value.name)
            fitting = (
                each.name for each in slopes if each.shape == variable.shape and each.name.domain == value.name.domain
            )
            yield from (t.apply(name, *value.operands) for name in fitting)


def with_unit_vectors(inner: Tactic, scope: GoalContext, claim: Relation) -> Proving:
    """With a vector that attains an operator norm, which may be the witness of a supremum over vectors."""
    for kind, p in _stretched(scope, claim):
        x = Name(new_point(scope, claim), shape=(p.shape[1], UNIT))
        if not any(
            _attains(premise.fact.formula, kind, p)
            for premise in scope.premises
            if isinstance(premise.fact.formula, Relation)
        ):
            guard = norming(kind, x, p)
            fact = yield from inner(with_point(scope, t.apply(x), *guard), claim)
            return fact and for_some(by("norm_is_attained", kind, x, p), x, guard, fact)
    return None


def _attains(relation: Relation, kind: str, p: Poly) -> bool:
    points = (name for name in relation.poly.free if is_new_point(name) and name not in p.free)
    return any(
        x.shape == (p.shape[1], UNIT) and x.kind == "varying" and relation in norming(kind, x, p)[1:] for x in points
    )


def _stretched(scope: GoalContext, claim: Relation) -> Iterator[tuple[str, Poly]]:
    for extremum in extrema_in(claim.poly):
        ball, is_column = witnesses.ball_of(extremum), extremum.variable.shape[0] != UNIT == extremum.variable.shape[1]
        is_ratio = any(atom.op == "inverse" and extremum.variable in atom.free for atom in extremum.body.atoms())
        if is_column and (ball or is_ratio):
            norms = (atom for atom in claim.poly.atoms() if atom.op == "norm" and UNIT not in atom.operand.shape)
            own = [(atom.kind, atom.operand) for atom in norms if atom.kind != "F"]
            own += [(DUAL[kind], p.T) for kind, p in own if has_binder(extremum.body) and kind in DUAL]
            maps = [(ball.kind if ball else scope.kind, p) for p in witnesses.linear_maps(extremum)]
            yield from (maps or own) if ball else (own or maps)


def with_member(inner: Tactic, scope: GoalContext, claim: Relation) -> Proving:
    """Where any point of the set will do, and the premises name none."""
    for each in extrema_in(claim.poly):
        extremum, prover = opened(each.atom, new_point(scope, claim)), side_conditions(scope)
        points = (p for p in scope.groups if p.shape == extremum.variable.shape)
        if (
            extremum.atom.op != SUPREMUM
            or not extremum.guard
            or any(extremum.bound_at(p, scope, prover) for p in points)
        ):
            continue
        if existence := extremum.has_member(scope, prover):
            fact = yield from inner(with_point(scope, t.apply(extremum.variable), *extremum.guard), claim)
            return fact and for_some(existence, extremum.variable, extremum.guard, fact)
    return None


def one_sign(inner: Tactic, scope: GoalContext, claim: Relation, *, may_guess: bool) -> Proving:
    """|q| on the larger side is at least q, and at least -q. So a minimum on the smaller side is at most either."""
    for atom in claim.poly.atoms():
        is_hiding = is_absolute(atom) and has_binder(atom.operand)
        if (is_hiding or is_maximum(claim.poly, atom)) and direction(scope, claim.poly, atom) > 0:
            sizes = {q: len(with_atom(claim.poly, atom, q).terms) for q in (atom.operand, -atom.operand)}
            is_likely = min(sizes.values()) < len(claim.poly.terms) or bool(extrema_in(atom.operand))
            for q in sorted(sizes, key=sizes.__getitem__) if is_likely != may_guess else ():
                if fact := (yield from lowered(inner, scope, claim, atom, by("absolute_bound", q))):
                    return fact
            return None
    return None


def by_premise(inner: Tactic, scope: GoalContext, claim: Relation) -> Proving:
    """A premise that bounds a supremum from below is of use once that supremum is on the goal's smaller side."""
    for premise in scope.premises:
        given = premise.fact.formula
        if not isinstance(given, Relation) or given.op == "!=" or given.poly.shape != SCALAR:
            continue
        rising = [each.atom for each in extrema_in(given.poly) if each.atom not in atoms_in([claim.poly])]
        if not any(given.op == "=" or direction(scope, given.poly, atom) > 0 for atom in rising):
            continue
        shared = (
            Fraction(c, given.poly.terms[term]) for term, c in claim.poly.terms.items() if term in given.poly.terms
        )
        weight = next((each for each in shared if each > 0 or given.op == "="), None if given.op == "=" else 1)
        if weight is not None:
            others = replace(scope, premises=tuple(each for each in scope.premises if each is not premise))
            op = ">=" if given.op == ">" else claim.op
            if fact := (yield from inner(others, Relation(claim.poly - given.poly * weight, op))):
                return combine(claim, (1, fact), (weight, premise.fact))
    return None


def towards_an_end(inner: Tactic, scope: GoalContext, claim: Relation) -> Proving:
    """A supremum is at least the limit of its body at an open end, or at infinity."""
    for extremum in extrema_in(claim.poly):
        if extremum.variable.shape != SCALAR or extremum.variable.kind == "whole":
            continue
        ends, inside = witnesses.open_ends(extremum), scope.assuming(*SMALL_STEP)
        reaches = [(other - end) * Fraction(1, 2) for end, other in permutations(ends, 2)] or [Poly.of(1), Poly.of(-1)]
        step = t.apply(STEP)
        curves = [end + step * reach for end in ends for reach in reaches] + [t.inverse(step), -t.inverse(step)]
        for curve in (curve for curve in curves if affine(extremum.body_at(curve), STEP)):
            bound = extremum.bound_at(curve, inside, side_conditions(inside))
            limit = bound and at_no_step(bound)
            if limit and (fact := (yield from inner(scope.knowing(limit), claim))):
                return fact
    return None


def normalised(inner: Tactic, scope: GoalContext, claim: Relation) -> Proving:
    """A vector of the goal is 0, or else a multiple of it is on the sphere that a supremum runs over."""
    for extremum in extrema_in(claim.poly):
        ball = witnesses.ball_of(extremum)
        if ball is None or extremum.variable.shape == SCALAR:
            continue
        sizes = (atom for atom in atoms_in([claim.poly]) if atom.op == "norm" and atom.kind == ball.kind)
        for size in [atom for atom in sizes if atom.operand.shape == extremum.variable.shape][:MAX_WITNESSES]:
            v, question = size.operand, Relation(Poly.of(size), ">")
            inside = scope.assuming(question)
            point = ball.centre + ball.radius * t.inverse(question.poly) * v
            bound = extremum.bound_at(point, inside, side_conditions(inside))
            yes = bound and (yield from inner(inside.knowing(*_cleared(bound, assume(question))), claim))
            no = yes and (yield from inner(scope.knowing(is_zero(ball.kind, v, assume(question.negation))), claim))
            if yes and no:
                return by("cases", question, given=[yes, no])
    return None


def _cleared(bound: Fact, positive: Fact) -> Iterator[Fact]:
    """The bound times the norm, and times its square: one of them has no fractions."""
    yield product([bound, positive])
    yield product([bound, positive, positive])


def inside_or_outside(inner: Tactic, scope: GoalContext, claim: Relation) -> Proving:
    """A likely witness, such as a vertex or the last index of a longer range, may or may not be in range."""
    prover, own = side_conditions(scope), list(atoms_in([claim.poly]))
    for extremum in extrema_in(claim.poly):
        matched = (p for p in witnesses.matched(extremum, own) if any(map(is_new_point, p.free)))
        for point in (*matched, *filter(None, [witnesses.vertex(extremum.body, extremum.variable)])):
            guard = (Relation(t.at(extremum.variable, each.poly, point), each.op) for each in extremum.guard)
            question = next((each for each in guard if each.op in (">=", ">") and not prover(each)), None)
            if question is None or prover(question.negation):
                continue
            outside = scope.assuming(question.negation)
            if t.is_whole(question.poly) and (last := side_conditions(outside)(Relation(question.poly + 1, "="))):
                outside = outside.knowing(last)
            yes = yield from inner(scope.assuming(question), claim)
            no = yes and (yield from inner(outside, claim))
            return yes and no and by("cases", question, given=[yes, no])
    return None
