"""Moves on sums over finite sets."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly
from proofcheck.kernel.theories.sums import in_range
from proofcheck.prove.facts.fact import Fact, added, by, by_law, combine, is_absolute, product, scaled, single_atom
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.tactics.combinators import Proving, Tactic
from proofcheck.prove.tactics.sets.from_above import substituted
from proofcheck.prove.tactics.sets.from_below import lowered
from proofcheck.prove.tactics.sets.sides import direction, new_point, side_conditions, with_point
from proofcheck.prove.triggers.sets.bounds import facts_on
from proofcheck.prove.triggers.sets.shapes import applications, coefficient, matches
from proofcheck.prove.triggers.sums import body_at, gathered, summed, sums_in


def _sums(p: Poly) -> list[Atom]:
    return [atom for atom in sums_in(p) if t.is_whole(atom.count)]


def _index(scope: GoalContext, claim: Relation) -> Name:
    return Name(new_point(scope, claim), "whole")


def weights(scope: GoalContext, body: Poly, j: Name, count: Poly) -> Iterator[tuple[Poly, Fact]]:
    """Factors w of the terms, each with a premise that relates Σ w to a number."""
    for atom in dict.fromkeys(atom for atom in body.atoms() if atom.op == "apply" and j in atom.free):
        whole = single_atom(t.summation(j, Poly.of(atom), count)) if atom.shape == SCALAR else None
        for fact in facts_on(scope, whole, side_conditions(scope)) if whole else ():
            weight = coefficient(fact.poly, whole) if whole else None
            if whole and weight and (rest := (fact.poly - weight * Poly.of(whole)).constant) and weight.constant:
                yield Poly.of(atom) * Fraction(-weight.constant, rest), fact


def is_weighted(scope: GoalContext, claim: Relation) -> bool:
    j = _index(scope, claim)
    inside = (atom for each in claim.poly.atoms() for p in (Poly.of(each), *each.operands) for atom in _sums(p))
    return any(next(weights(scope, body_at(atom, j), j, atom.count), None) for atom in inside)


def term_by_term(inner: Tactic, scope: GoalContext, claim: Relation) -> Proving:
    """What stands outside the sums is shared among their terms: by weights that add up to 1, or else equally."""
    j = _index(scope, claim)
    for count in dict.fromkeys(atom.count for atom in _sums(claim.poly)) if claim.op == ">=" else ():
        body, rest = gathered(claim.poly, j, count)
        inside = with_point(scope, t.apply(j), *in_range(j, count))
        for share, remainder in _shares(scope, body, rest, j, count) if body else ():
            each = yield from inner(inside, Relation(body + share, ">="))
            left = Relation(rest - t.summation(j, share, count), ">=")
            others = each and (combine(left, (1, remainder)) if remainder else (yield from inner(scope, left)))
            if each and others:
                return combine(claim, (1, summed(j, count, each)), (1, others))
    return None


def _shares(scope: GoalContext, body: Poly, rest: Poly, j: Name, count: Poly) -> Iterator[tuple[Poly, Fact | None]]:
    """Each with the equation that the shares add up to the rest, if they do."""
    prover, zero = side_conditions(scope), Poly(SCALAR)
    if not rest:
        yield zero, combine(Relation(zero, "="))
        return
    for weight, fact in list(weights(scope, body, j, count))[:2]:
        factor = rest * Fraction(1, fact.poly.terms[(), ()])
        yield weight * rest, scaled(fact, factor) if fact.relation.op == "=" else None
        return
    equally = by_law(prover, "constant_terms", "sum", j, Poly.of(1), count)
    cancels = by_law(prover, "cancellation", count)
    multiples = t.inverse(count) * rest
    if (counted := single_atom(count)) and (exact := coefficient(rest, counted)) and exact * count == rest:
        yield exact, equally and scaled(equally, -exact)
    elif equally and cancels and any(atom.op == "inverse" and atom.operand == count for atom in body.atoms()):
        yield multiples, added("=", (1, scaled(equally, -multiples)), (1, scaled(cancels, -rest)))
    else:
        yield zero, None


def at_one_term(inner: Tactic, scope: GoalContext, claim: Relation) -> Proving:
    """A sum of terms that are not negative, on the larger side, is at least each of them."""
    j, prover = _index(scope, claim), side_conditions(scope)
    for atom in (atom for atom in _sums(claim.poly) if atom.shape == SCALAR and direction(scope, claim.poly, atom) > 0):
        body, others = body_at(atom, j), applications(each for each in claim.poly.atoms() if each is not atom)
        for index in list(dict.fromkeys(matches(applications(body.atoms()), others, j)))[:2]:
            bound = by_law(prover, "one_term", j, body, atom.count, index)
            if bound and (fact := (yield from lowered(inner, scope, claim, atom, bound))):
                return fact
    return None


def exchanged(inner: Tactic, scope: GoalContext, claim: Relation) -> Proving:
    """A double sum in the other order. On the smaller side, the inner sum may first leave an absolute value."""
    i = _index(scope, claim)
    j = i._replace(text=f"{i.text} inside")
    for atom in (atom for atom in _sums(claim.poly) if atom.shape == SCALAR):
        body = body_at(atom, i)
        for size in (each for each in body.atoms() if is_absolute(each) and _sums(each.operand)):
            if body == Poly.of(size) and direction(scope, claim.poly, atom) < 0:
                return (yield from _without_absolute(inner, scope, claim, atom, i, j))
        for count in dict.fromkeys(each.count for each in _sums(body) if i not in each.count.free):
            term, rest = gathered(body, j, count)
            if not rest and (scope.memory.setdefault((exchanged, atom), claim) == claim):
                equation = by("swap_sums", i, j, term, atom.count, count)
                scope.memory.update({(exchanged, each): None for each in equation.poly.atoms() if each is not atom})
                if equation.poly:
                    return (yield from substituted(inner, scope, claim, atom, claim.poly, equation))
    return None


def _without_absolute(inner: Tactic, scope: GoalContext, claim: Relation, atom: Atom, i: Name, j: Name) -> Proving:
    (size,) = body_at(atom, i).atoms()
    count = _sums(size.operand)[0].count
    term, rest = gathered(size.operand, j, count)
    weight = coefficient(claim.poly, atom)
    sign = weight and side_conditions(scope)(Relation(-weight, ">="))
    if rest or not sign:
        return None
    loss = product([sign, summed(i, atom.count, by("sum_triangle", "2", j, term, count))])
    fact = yield from inner(scope, Relation(claim.poly - loss.poly, claim.op))
    return fact and combine(claim, (1, fact), (1, loss))


def without_common_factor(inner: Tactic, scope: GoalContext, claim: Relation) -> Proving:
    """Such as a weight and a discount, which are not negative."""
    if claim.op != ">=" or len(claim.poly.terms) < 2:
        return None
    _, common, _ = t.content(claim.poly)
    prover, signs, rest = side_conditions(scope), [], claim.poly
    for atom in (atom for atom, n in common if n == 1 and not atom.is_binder):
        if (weight := coefficient(rest, atom)) and (sign := prover(Relation(Poly.of(atom), ">="))):
            signs.append(sign)
            rest = weight
    fact = (yield from inner(scope, Relation(rest, ">="))) if signs else None
    return fact and combine(claim, (1, product([*signs, fact])))
