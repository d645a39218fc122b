"""Moves on sums over finite sets, and on means."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import ONE, SCALAR, UNIT, Atom, Name, Poly, quotient
from proofcheck.kernel.theories.sums import in_range
from proofcheck.prove.facts.fact import (
    Fact,
    added,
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
from proofcheck.prove.tactics.sets.sides import direction, is_new_point, new_point, side_conditions, with_point
from proofcheck.prove.triggers.probability import outcomes
from proofcheck.prove.triggers.sets.bounds import facts_on
from proofcheck.prove.triggers.sets.extrema import HEADS
from proofcheck.prove.triggers.sets.instances import atoms_of, instances, stated, two_point_premises
from proofcheck.prove.triggers.sets.shapes import all_inside, applications, coefficient, is_closed, matches
from proofcheck.prove.triggers.sums import body_at, gathered, summed, sums_in

MAX_TERMS = 2  # of one sum, that are compared with it


def _sums(p: Poly) -> list[Atom]:
    return [atom for atom in sums_in(p) if t.is_whole(atom.count)]


def _index(scope: GoalContext, claim: Relation) -> Name:
    return Name(new_point(scope, claim), "whole")


def weights(scope: GoalContext, body: Poly, j: Name, count: Poly) -> Iterator[tuple[Poly, Fact]]:
    """Factors w of the terms, each with a premise that relates Σ w to a number."""
    factors = (single_atom(atom.operand) or atom if is_absolute(atom) else atom for atom in body.atoms())
    for atom in dict.fromkeys(atom for atom in factors if atom.op == "apply" and j in atom.free):
        whole = single_atom(t.summation(j, Poly.of(atom), count)) if atom.shape == SCALAR else None
        for fact in facts_on(scope, whole, side_conditions(scope)) if whole else ():
            weight = coefficient(fact.poly, whole) if whole else None
            if whole and weight and (rest := (fact.poly - weight * Poly.of(whole)).constant) and weight.constant:
                yield Poly.of(atom) * Fraction(-weight.constant, rest), fact


def weight_places(scope: GoalContext) -> set[tuple[Name, int]]:
    """The maps and families whose sum a hypothesis relates to a number, each with the argument that it runs over."""
    places = set()
    for formula in (stated(premise.fact.formula) for premise in scope.premises if not premise.is_lemma):
        if isinstance(formula, Relation) and len(formula.poly.terms) == 2 and ONE in formula.poly.terms:
            for atom in (atom for atom in formula.poly.atoms() if atom.op == "sum"):
                if (term := single_atom(atom.body)) is not None and term.op == "apply":
                    places |= {(term.name, i) for i, p in enumerate(term.operands) if atom.variable in p.free}
    return places


def weight_names(scope: GoalContext) -> set[Name]:
    return {name for name, _ in weight_places(scope)}


def has_weights_inside(scope: GoalContext, claim: Relation) -> bool:
    """Whether an inner sum holds weights that add up over the outer one."""
    places = weight_places(scope)
    return any(
        (weight.name, i) in places and outer.variable in p.free
        for outer in _sums(claim.poly)
        for weight in applications(atom for atom in outer.body.atoms() if atom.height)
        for i, p in enumerate(weight.operands)
    )


def term_by_term(inner: Tactic, scope: GoalContext, claim: Relation) -> Proving:
    """What stands outside the sums is shared among their terms: by weights that add up to 1, or else equally."""
    j = _index(scope, claim)
    for count in dict.fromkeys(atom.count for atom in _sums(claim.poly)) if claim.op == ">=" else ():
        body, rest = gathered(claim.poly, j, count)
        inside = with_point(scope, t.apply(j), *in_range(j, count))
        for share, remainder in _shares(scope, body, rest, j, count) if body else ():
            left = Relation(rest - t.summation(j, share, count), ">=")
            others = combine(left, (1, remainder)) if remainder else (yield from inner(scope, left))
            each = others and (yield from inner(inside, Relation(body + share, ">=")))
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
        factor = rest * Fraction(1, fact.poly.terms[ONE])
        yield weight * rest, scaled(fact, factor) if fact.relation.op == "=" else None
        return
    equally = by_law(prover, "constant_terms", "sum", j, Poly.of(1), count)
    cancels = by_law(prover, "cancellation", count)
    multiples = t.inverse(count) * rest
    if (counted := single_atom(count)) and (exact := coefficient(rest, counted)) and exact * count == rest:
        yield exact, equally and scaled(equally, -exact)
    elif equally and cancels and _is_counted(count, body, rest):
        yield multiples, added("=", (1, scaled(equally, -multiples)), (1, scaled(cancels, -rest)))
    else:
        yield zero, None


def _is_counted(count: Poly, *polys: Poly) -> bool:
    """Whether the number of terms stands in them other than as a limit, as it does in an average."""
    return any(atom.operands == (count,) and not atom.is_binder and atom.op != "apply" for atom in atoms_in(polys))


def by_bounded_sum(inner: Tactic, scope: GoalContext, claim: Relation) -> Proving:
    """After Σ |p - q| ≤ ε, a multiple of ε on the larger side becomes that multiple of the sum."""
    atoms, prover = list(claim.poly.atoms()), side_conditions(scope)
    maps = {each.name for each in applications(_sums(claim.poly))}
    for premise in scope.premises if maps and claim.op == ">=" else ():
        given = stated(premise.fact.formula)
        if not isinstance(given, Relation) or given.op != ">=" or len(given.poly.terms) != 2 or not _sums(given.poly):
            continue
        bound = next((atom for atom in given.poly.atoms() if coefficient(given.poly, atom) == Poly.of(1)), None)
        if bound is None or bound.height or not maps.issuperset(each.name for each in applications(_sums(given.poly))):
            continue
        weight = coefficient(claim.poly, bound)
        each = next(instances(premise.fact, atoms, lambda _: True, prover), None) if weight else None
        sign = weight and each and (yield from inner(scope, Relation(weight, ">=")))
        if each and sign:
            loss = product([sign, each])
            fact = yield from inner(scope, Relation(claim.poly - loss.poly, ">="))
            return fact and combine(claim, (1, fact), (1, loss))
    return None


def triangle(inner: Tactic, scope: GoalContext, claim: Relation) -> Proving:
    """The norm of a sum of vectors on the smaller side is at most the sum of their norms."""
    j = _index(scope, claim)
    for atom in (atom for atom in claim.poly.atoms() if atom.op == "norm" and not is_absolute(atom)):
        for count in dict.fromkeys(each.count for each in _sums(atom.operand)):
            (body, rest), weight = gathered(atom.operand, j, count), coefficient(claim.poly, atom)
            if not rest and weight and (sign := side_conditions(scope)(Relation(-weight, ">="))):
                loss = product([sign, by("sum_triangle", atom.kind, j, body, count)])
                fact = yield from inner(scope, Relation(claim.poly - loss.poly, claim.op))
                return fact and combine(claim, (1, fact), (1, loss))
    return None


def single_terms(scope: GoalContext, claim: Relation) -> Iterator[Fact]:
    """A sum of terms that are not negative is at least each of them. So a weight is at most the sum of the weights."""
    j, prover, atoms = _index(scope, claim), side_conditions(scope), atoms_in([claim.poly])
    members = [atom for atom in atoms if atom.op == "apply" and atom.operands]
    sums = [
        atom for atom in atoms if atom.op == "sum" and atom.shape == SCALAR and direction(scope, claim.poly, atom) > 0
    ]
    if not any(map(is_new_point, claim.poly.free)):
        names = weight_names(scope)
        sums += [each for atom in members if atom.name in names for each in _sums_through(scope, atom, j)]
    for atom in sums:
        body = body_at(atom, j)
        for index in list(dict.fromkeys(matches(applications(body.atoms()), members, j)))[:MAX_TERMS]:
            if t.is_whole(atom.count) and (fact := by_law(prover, "one_term", j, body, atom.count, index)):
                yield from (fact, *facts_on(scope, atom, prover))


def _sums_through(scope: GoalContext, weight: Atom, j: Name) -> Iterator[Atom]:
    """Those in the premises that have this weight as a term."""
    for atom in (atom for premise in scope.premises for atom in atoms_of(premise.fact.formula) if atom.op == "sum"):
        term = single_atom(body_at(atom, j))
        if term is not None and term.op == "apply" and term.name == weight.name and is_closed(atom.count):
            operands = (
                own if j in own.free else other for own, other in zip(term.operands, weight.operands, strict=True)
            )
            yield from t.summation(j, t.apply(weight.name, *operands), atom.count).atoms()


def tangents(scope: GoalContext, claim: Relation) -> Iterator[Fact]:
    """Jensen's inequality: a square, or a convex map, is above its tangent at the average of its arguments."""
    j = _index(scope, claim)
    places: list[tuple[Poly, Atom | None]] = []
    for atom, n in dict.fromkeys(factor for monomial, _ in claim.poly.terms for factor in monomial):
        if atom.op == "apply" and atom.operands:
            places.append((atom.operands[-1], atom))
        elif n == 2:
            places.append((atom.operand if atom.op == "norm" else Poly.of(atom), None))
    for mean, value in places:
        for count in dict.fromkeys(atom.count for atom in _sums(mean) if mean.shape[1] == UNIT):
            body, rest = gathered(mean, j, count)
            prover = side_conditions(scope.assuming(*in_range(j, count)))
            for weight, _ in list(weights(scope, body, j, count))[:1] if not rest else ():
                point, sign = _divided(body, weight), prover(Relation(weight, ">="))
                if point is None or sign is None:
                    continue
                above = (
                    [by("square", point - mean)]
                    if value is None
                    else [by("instantiate", mean, point, given=[each]) for each in two_point_premises(scope, value)]
                )
                yield from (summed(j, count, product([sign, each])) for each in above)
                if value is None:
                    yield summed(j, count, scaled(by("euclidean_square", point), weight))


def _divided(p: Poly, weight: Poly) -> Poly | None:
    (((divisor, _), scale),) = weight.terms.items()
    parts = ((quotient(monomial, divisor), word, c) for (monomial, word), c in p.terms.items())
    result = Poly(p.shape, (((rest, word), Fraction(c, scale)) for rest, word, c in parts if rest is not None))
    return result if result * weight == p else None


def exchanged(inner: Tactic, scope: GoalContext, claim: Relation) -> Proving:
    """A double sum in the other order. On the smaller side, the inner sum may first leave an absolute value."""
    i = _index(scope, claim)
    j = i._replace(text=f"{i.text} inside")
    for atom in (atom for atom in _sums(claim.poly) if atom.shape == SCALAR):
        size = single_atom(body := body_at(atom, i))
        is_hidden = size is not None and is_absolute(size)
        p = size.operand if size is not None and is_hidden else body
        for count in dict.fromkeys(each.count for each in _sums(p) if i not in each.count.free):
            (term, rest), weight = gathered(p, j, count), coefficient(claim.poly, atom)
            sign = weight and is_hidden and side_conditions(scope)(Relation(-weight, ">="))
            if rest or not weight or (is_hidden and not sign):
                continue
            swap = scaled(by("swap_sums", i, j, t.absolute(term) if is_hidden else term, atom.count, count), weight)
            losses = [product([sign, summed(i, atom.count, by("sum_triangle", "2", j, term, count))])] if sign else []
            change = added(">=", (1, swap), *((1, loss) for loss in losses))
            fact = yield from inner(scope, Relation(claim.poly - change.poly, claim.op))
            return fact and combine(claim, (1, fact), (1, change))
    return None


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


def at_each_outcome(inner: Tactic, scope: GoalContext, claim: Relation) -> Proving:
    """The mean of a supremum comes apart at each outcome."""
    v = outcomes.new_outcome(scope)
    means = (
        atom for atom in claim.poly.atoms() if atom.op == "mean" and any(each.op in HEADS for each in all_inside(atom))
    )
    for distribution in dict.fromkeys(atom.operand for atom in means):
        body = outcomes.gathered(claim.poly, v, distribution)
        inside = outcomes.at_outcome(scope.deeper(), v, outcomes.outcomes_in(body.free) - {v})
        outside = (atom for atom in atoms_in([body]) if atom.op in ("mean", "sum"))
        if any(each.op == "mean" for atom in outside for each in all_inside(atom)):
            continue  # a mean that stays whole needs Jensen's inequality or the like
        if v in body.free and (fact := (yield from inner(inside, Relation(body, claim.op)))):
            return combine(claim, (1, outcomes.averaged(v, fact, distribution)))
    return None
