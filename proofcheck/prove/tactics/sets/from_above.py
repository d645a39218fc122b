"""Moves that bound something from above. Nothing is lost by them, so they come before any choice is made."""

from __future__ import annotations

from fractions import Fraction

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import FALSE, Relation, equal
from proofcheck.kernel.polynomials import ONE, Atom, Name, Poly
from proofcheck.kernel.theories.sets.suprema import is_continuous
from proofcheck.prove.facts.fact import (
    Fact,
    assume,
    atoms_in,
    by,
    by_law,
    combine,
    is_absolute,
    product,
    scaled,
    single_atom,
)
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.tactics.combinators import Proving, Tactic
from proofcheck.prove.tactics.sets.sides import (
    direction,
    falling_part,
    is_new_point,
    new_point,
    side_conditions,
    with_point,
)
from proofcheck.prove.triggers.sets import witnesses
from proofcheck.prove.triggers.sets.extrema import HEADS, SUPREMUM, Extremum, for_some, opened
from proofcheck.prove.triggers.sets.shapes import applications, coefficient, has_binder, is_maximum, with_atom
from proofcheck.prove.triggers.sums import body_at

MAX_MARGINS = 3
_VALUE = Name("value")


def first_move(inner: Tactic, scope: GoalContext, claim: Relation) -> Proving | None:
    """Split an absolute value that hides a binder, or else take a supremum off the smaller side."""
    for size in (atom for atom in claim.poly.atoms() if is_absolute(atom) and _is_member(atom.operand)):
        if sign := side_conditions(scope)(Relation(size.operand, ">=")):
            return substituted(inner, scope, claim, size, claim.poly, by("absolute_value", sign.poly, given=[sign]))
    atoms = list(atoms_in([claim.poly]))[::-1]
    hiding = [atom for atom in atoms if is_absolute(atom) and has_binder(atom.operand)]
    for atom in (*hiding, *(each for each in claim.poly.atoms() if _is_piecewise(claim.poly, each))):
        if part := falling_part(scope, claim.poly, atom):
            return _each_sign(inner, scope, claim, atom, part)
    hidden = atoms_in(atom.operand for atom in hiding)
    for atom in (atom for atom in atoms if atom.op in HEADS and atom not in hidden):
        if part := falling_part(scope, claim.poly, atom):
            extremum = opened(atom, new_point(scope, claim))
            if move := _approached(inner, scope, claim, extremum, part) or _attained(
                inner, scope, claim, extremum, part
            ):
                return move
    return None


def _is_member(p: Poly) -> bool:
    """Such as a discount or a probability, whose sign a hypothesis may give."""
    atom = single_atom(p)
    return atom is not None and atom.op == "apply" and all(map(t.is_whole, atom.operands))


def _is_piecewise(p: Poly, atom: Atom) -> bool:
    """Each piece of a maximum, or of a formula in a new point, makes a far easier linear program than the whole."""
    if not is_absolute(atom):
        return False
    is_formula = not applications([atom]) or any(is_maximum(p, other) for other in p.atoms())
    return is_maximum(p, atom) or (is_formula and any(map(is_new_point, atom.free)))


def substituted(inner: Tactic, scope: GoalContext, claim: Relation, atom: Atom, part: Poly, equation: Fact) -> Proving:
    """The claim, once the equation has replaced the atom in this part of it."""
    weight, own = coefficient(part, atom), coefficient(equation.poly, atom)
    if weight is not None and own is not None and own.constant:
        change = scaled(equation, weight * t.inverse(own))
    else:
        change = by("rewrite", part, (Poly.of(atom),), given=[equation])
    fact = yield from inner(scope, Relation(claim.poly - change.poly, claim.op))
    return fact and combine(claim, (1, fact), (1, change))


def _each_sign(inner: Tactic, scope: GoalContext, claim: Relation, size: Atom, part: Poly) -> Proving:
    question = Relation(size.operand, ">=")
    opposite = combine(Relation(-size.operand, ">="), (1, assume(question.negation)))
    cases = []
    for sign in (assume(question), opposite):
        equation = by("absolute_value", sign.poly, given=[sign])
        if (fact := (yield from substituted(inner, scope, claim, size, part, equation))) is None:
            return None
        cases.append(fact)
    return by("cases", question, given=cases)


def _at_point(scope: GoalContext, extremum: Extremum) -> GoalContext:
    """With the square, or the tangent, that shows the body to be largest at its stationary point."""
    point = t.apply(extremum.variable)
    inside, top = with_point(scope, point, *extremum.guard), witnesses.vertex(extremum.body, extremum.variable)
    if top is not None:
        return inside.knowing(by("square", point - top))
    top = witnesses.stationary(extremum.body, extremum.variable)
    is_exponential = top is not None and any(atom.op == "exp" for atom in extremum.body.atoms())
    return inside.knowing(by("exp_tangent", point - top)) if top is not None and is_exponential else inside


def _approached(inner: Tactic, scope: GoalContext, claim: Relation, extremum: Extremum, part: Poly) -> Proving | None:
    """By the least upper bound, which keeps only weak inequalities."""
    if extremum.atom.op != SUPREMUM or claim.op != ">=":
        return None
    p = claim.poly - part + with_atom(part, extremum.atom, t.apply(_VALUE))
    if not all(is_continuous(atom, _VALUE) for atom in p.atoms()):
        return None
    prover = side_conditions(scope)
    existence, bounded = extremum.has_member(scope, prover), extremum.is_bounded(scope, prover)
    if existence is None or bounded is None:
        return None
    variable, body, guard = extremum.variable, extremum.body, extremum.guard

    def proving() -> Proving:
        fact = yield from inner(_at_point(scope, extremum), Relation(t.at(_VALUE, p, body), ">="))
        each = fact and by("generalise", (variable,), guard, given=[fact])
        return each and by("least_upper_bound", variable, body, guard, _VALUE, p, given=[existence, bounded, each])

    return proving()


def _attained(inner: Tactic, scope: GoalContext, claim: Relation, extremum: Extremum, part: Poly) -> Proving | None:
    existence = extremum.is_attained(scope, side_conditions(scope))
    if existence is None:
        return None
    reached = equal(extremum.body, extremum.value)

    def proving() -> Proving:
        fact = yield from substituted(inner, _at_point(scope, extremum), claim, extremum.atom, part, assume(reached))
        return fact and for_some(existence, extremum.variable, (*extremum.guard, reached), fact)

    return proving()


def without_fraction(inner: Tactic, scope: GoalContext, claim: Relation) -> Proving:
    """M ≤ ε/(1 - γ) as M ≤ γM + ε, in which only the first M comes apart. Likewise for a sum of step sizes."""
    if claim.op != ">=" or not any(atom.op in HEADS for atom in claim.poly.atoms()):
        return None
    for atom in claim.poly.atoms():
        total = single_atom(atom.operand) if atom.op == "inverse" else None
        is_total = total is not None and total.op == "sum"
        is_gap = is_total or (atom.op == "inverse" and ONE in atom.operand.terms and not has_binder(atom.operand))
        weight = coefficient(claim.poly, atom) if is_gap else None
        if weight is None:
            continue
        prover = side_conditions(scope)
        signs = ((sign, prover(Relation(atom.operand * sign, ">"))) for sign in (1, -1))
        sign, positive = next(((sign, fact) for sign, fact in signs if fact), (0, None))
        if total is not None and is_total:
            j = Name(new_point(scope, claim), "whole")
            sign, positive = 1, by_law(prover, "termwise", ">", j, body_at(total, j), total.count)
        cancels = by_law(prover, "cancellation", atom.operand)
        if positive is None or cancels is None:
            return None
        change = scaled(cancels, weight * sign)
        fact = yield from inner(scope, Relation(claim.poly * positive.poly - change.poly, ">="))
        absurd = fact and combine(FALSE, (1, product([assume(claim.negation), positive])), (1, fact), (1, change))
        return absurd and by("contradiction", claim, given=[absurd])
    return None


def with_margin(inner: Tactic, scope: GoalContext, claim: Relation) -> Proving:
    """Only weak inequalities pass to a supremum, so a strict one needs room that a premise gives."""
    suprema = (atom for atom in atoms_in([claim.poly]) if atom.op == SUPREMUM)
    if claim.op != ">" or not any(direction(scope, claim.poly, atom) < 0 for atom in suprema):
        return None
    strict = [
        each.fact for each in scope.premises if isinstance(each.fact.formula, Relation) and each.fact.relation.op == ">"
    ]
    margins = [fact for fact in strict if not applications(fact.poly.atoms())]
    if (spare := claim.poly.terms.get(ONE, 0)) > 0:
        margins.append(combine(Relation(Poly.of(spare), ">")))
    for margin in sorted(margins, key=lambda fact: -len(fact.poly.terms.keys() & claim.poly.terms.keys()))[
        :MAX_MARGINS
    ]:
        if fact := (yield from inner(scope, Relation(claim.poly - margin.poly * Fraction(1, 2), ">="))):
            return combine(claim, (1, fact), (Fraction(1, 2), margin))
    return None
