"""Equations that take an expectation apart, until no law makes the ones that are left any simpler."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from proofcheck.kernel import terms as t
from proofcheck.kernel.binding import rebuild
from proofcheck.kernel.formulas import Forall, Relation
from proofcheck.kernel.polynomials import UNIT, Atom, Name, Poly, quotient
from proofcheck.kernel.theories.probability.conditioning import given
from proofcheck.kernel.theories.probability.means import UNCONDITIONAL, mean
from proofcheck.prove.facts.fact import Fact, added, by, offset, scaled, single_atom
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers import sums
from proofcheck.prove.triggers.probability import dependence
from proofcheck.prove.triggers.probability.indices import indices_in, is_near, is_own, under_mean
from proofcheck.prove.triggers.probability.instances import matches
from proofcheck.prove.triggers.probability.outcomes import (
    averaged,
    body_at,
    condition_of,
    factor_means,
    is_bound,
    means_in,
    means_of,
    nested_atoms,
    new_outcome,
    with_one_replaced,
)
from proofcheck.prove.triggers.records import Proposals, Trigger

LONGEST_SQUARED = 10
MAX_CONDITIONS = 3


def is_open(known: Known, atom: Atom) -> bool:
    """Whether a mean is worth a look, and no equation rewrites its body."""
    known.budget.spend(atom.height / 2)
    return is_own(known, atom) and rebuild(atom, known.reduce) == Poly.of(atom)


def is_plain(known: Known, atom: Atom) -> bool:
    """Whether it is open, and has not given way to the mean of a simpler body."""
    return (is_plain, known.scope.key, atom) not in known.scope.memory and is_open(known, atom)


def simplify(known: Known, atom: Atom) -> Proposals:
    if not is_open(known, atom):
        return
    v, value = new_outcome(known.scope), Poly.of(atom)
    body = body_at(atom, v)
    for law in (_take_out, _collapse, _rewrite_body, _expand_square, _of_sum, _of_trace, _factor, _by_conditioning):
        known.budget.spend(atom.height / 2)
        fact = law(known, atom, v, body)
        if fact is not None and fact.poly:
            if law in (_take_out, _collapse, _rewrite_body) or (law is _factor and atom.operand):
                known.scope.memory[is_plain, known.scope.key, atom] = False
            generation = known.generation(atom) or (None if is_near(known, atom) else 0)
            if any(each.op in ("sum", "product") for each in fact.poly.atoms()):
                generation = generation and 0  # only the problem's own sums get bounds
            yield Proposal(fact, head=value, generation=generation)
            return


def _taken_out(known: Known, v: Name, body: Poly, condition: Poly, outcome: Poly) -> Fact | None:
    w = new_outcome(known.scope, "second ")
    apart = dependence.read_at(known, body, v, w, condition)
    return None if apart == body else _take_out_at(known, v, w, apart, condition, outcome)


def _take_out_at(known: Known, v: Name, w: Name, body: Poly, condition: Poly, outcome: Poly) -> Fact | None:
    is_known = dependence.show_measurable(known, w, body, t.at(v, condition, t.apply(w)))
    surely = is_known and by("generalise", (v,), (), given=[is_known])
    return surely and by("take_out_known", v, w, body, condition, outcome, given=[surely])


def _take_out(known: Known, atom: Atom, v: Name, body: Poly) -> Fact | None:
    return _taken_out(known, v, body, *condition_of(atom, v)) if atom.operand else None


def _rewrite_body(known: Known, atom: Atom, v: Name, body: Poly) -> Fact | None:
    inner = under_mean(known, v, body)
    simpler = inner.reduce(body)
    if simpler == body or known.reduce(simpler) == body:  # the two stores may solve an equation in different ways
        return None
    return averaged(v, inner.equations.reduction(body), atom.operand)


def _expand_square(known: Known, atom: Atom, v: Name, body: Poly) -> Fact | None:
    ((monomial, word),) = body.terms
    for size, n in monomial:
        if size.op != "norm" or n % 2 or len((p := size.operand).terms) > LONGEST_SQUARED:
            continue
        if size.kind == "F" or (size.kind == "2" and p.shape[1] == UNIT):
            rest = Poly(body.shape, [((quotient(monomial, ((size, 2),)) or (), word), 1)])
            square = by("trace_of_gram" if size.kind == "F" else "euclidean_square", p)
            return averaged(v, scaled(square, rest), atom.operand)
    return None


def _of_sum(known: Known, atom: Atom, v: Name, body: Poly) -> Fact | None:
    j = known.scope.fresh()
    for part, term in with_one_replaced(body, lambda a: body_at(a, j) if a.op == "sum" and v in a.free else None):
        if v not in part.count.free and t.summation(j, term, part.count) == body:
            return by("mean_of_sum", v, j, term, part.count, atom.operand)
    return None


def _of_trace(known: Known, atom: Atom, v: Name, body: Poly) -> Fact | None:
    own = single_atom(body)
    return by("mean_of_trace", v, own.operand, atom.operand) if own and own.op == "trace" else None


def _collapse(known: Known, atom: Atom, v: Name, body: Poly) -> Fact | None:
    """The tower rule, for a conditional expectation times what is known. Draws are put in one order."""
    coarser, outcome = condition_of(atom, v)
    u, w = new_outcome(known.scope, "inner "), new_outcome(known.scope, "second ")
    for part, term in with_one_replaced(body, lambda a: body_at(a, u) if a.op == "mean" and v in a.free else None):
        if mean(u, term, part.operand) != body:
            continue
        if v not in part.operand.free:
            swapped = by("fubini", v, u, term, atom.operand, part.operand)
            if (Poly.of(atom) - swapped.poly).key < Poly.of(atom).key:
                return swapped
            continue
        finer, place = condition_of(part, u)
        if place != t.apply(v) or v in finer.free:
            continue
        nested = _tower(known, u, t.at(v, term, t.apply(u)), finer, t.at(v, coarser, t.apply(u)), outcome)
        inside = nested and _take_out_at(known, u, w, t.at(v, term, t.apply(w)), finer, place)
        if nested and inside:
            return added("=", (1, nested), (-1, averaged(v, inside, atom.operand)))
    return None


def _tower(known: Known, v: Name, body: Poly, finer: Poly, coarser: Poly, outcome: Poly) -> Fact | None:
    is_coarser = dependence.show_measurable(known, v, coarser, finer)
    return is_coarser and by("tower", v, body, finer, coarser, outcome, given=[is_coarser])


def _factor(known: Known, atom: Atom, v: Name, body: Poly) -> Fact | None:
    if not dependence.has_independence(known):
        return None
    if atom.operand:
        condition, outcome = condition_of(atom, v)
        apart = dependence.show_independent(known, v, body, condition)
        return apart and by("independent_condition", v, body, condition, outcome, given=[apart])
    if fact := _of_product(known, v, body):
        return fact
    # A mean of means hides the body from the prover. It is of use if a premise gives the inner one at each point.
    formulas = (premise.fact.formula for premise in known.scope.premises if means_of(premise.fact.formula))
    may_nest = any(each.kind != "whole" for f in formulas if isinstance(f, Forall) for each in f.variables)
    return next((fact for fact, is_nested in _at_two_outcomes(known, v, body) if may_nest or not is_nested), None)


def nested_means(known: Known, atom: Atom) -> Proposals:
    """In a wider search: the mean over one independent quantity, at each value of the other."""
    if known.reach and not atom.operand and not known.generation(atom) and is_plain(known, atom):
        v = new_outcome(known.scope)
        for fact, _ in islice(_at_two_outcomes(known, v, body_at(atom, v)), 2):
            yield Proposal(fact, solve=False, generation=0)


def _of_product(known: Known, v: Name, body: Poly) -> Fact | None:
    j, own = known.scope.fresh(), single_atom(body)
    if own and own.op == "product" and t.is_whole(own.count):
        return known.law("independent_factors", v, j, body_at(own, j), own.count)
    if own and own.op == "step" and (fact := _all_terms(known, own, j)):
        return averaged(v, fact, UNCONDITIONAL)
    if own and own.op == "exp" and (inside := sums.sums_in(own.operand)):
        term, rest = sums.gathered(own.operand, j, inside[0].count)
        return None if rest else averaged(v, by("exp_of_terms", j, term, inside[0].count), UNCONDITIONAL)
    return None


def _all_terms(known: Known, event: Atom, j: Name) -> Fact | None:
    """A bound on the largest term, as a bound on each. That is of use only where the goal has a product."""
    p = event.operand
    largest = next((atom for atom in p.atoms() if atom.op == "largest term"), None)
    c = p.terms.get((((largest, 1),), ()), 0) if largest else 0
    if largest is None or not c or not any(a.op == "product" for q in known.wanted for a in nested_atoms(q)):
        return None
    level = Poly.of(largest) - p * Fraction(1, c)
    return known.law("all_terms", ">=" if c < 0 else ">", j, body_at(largest, j), largest.count, level)


def _at_two_outcomes(known: Known, v: Name, body: Poly) -> Iterator[tuple[Fact, bool]]:
    """Each use of independence, and whether one mean stays inside the other."""
    if sum(atom.op == "apply" and v in atom.free and bool(atom.operands) for atom in nested_atoms(body)) < 2:
        return
    w = new_outcome(known.scope, "second ")
    for pair, first, second in dependence.independent_pairs(known, v, body):
        apart = dependence.read_at(known, body, v, w, second)
        if not {v, w} <= apart.free:
            continue
        left = dependence.show_measurable(known, v, apart, first)
        right = left and dependence.show_measurable(known, w, apart, t.at(v, second, t.apply(w)))
        if left and right:
            surely = by("generalise", (w,), (), given=[left]), by("generalise", (v,), (), given=[right])
            is_nested = any(v in each.free for each in means_in(mean(w, apart, UNCONDITIONAL)))
            yield by("independent_outcomes", v, w, apart, first, second, given=[pair, *surely]), is_nested


def conditionings(known: Known, atom: Atom, v: Name) -> Iterator[tuple[Fact, Poly]]:
    """The tower rule for each condition under which a premise speaks of a quantity in the body, and its inner mean."""
    body, (coarser, outcome) = body_at(atom, v), condition_of(atom, v)
    found: dict[Poly, None] = {}
    for premise in known.scope.premises:
        formula = premise.fact.formula
        variables = formula.variables if isinstance(formula, Forall) else ()
        for pattern in (each for each in means_of(formula) if each.operand and _quantities(each) & _quantities(atom)):
            condition, _ = condition_of(pattern, v)
            used = [variable for variable in variables if variable in condition.free]
            for chosen in matches(used, pattern.body, body):
                found[t.substitute(condition, {name: ((), value) for name, value in chosen.items()})] = None
    usable = [finer for finer in found if finer != coarser and not any(map(is_bound, finer.free))]
    for finer in usable[:MAX_CONDITIONS]:
        if fact := _tower(known, v, body, finer, coarser, outcome):
            yield fact, mean(v, body, given(v, finer, t.apply(v)))


def _quantities(atom: Atom) -> set[Name]:
    """The random names in the body of a mean."""
    return {a.name for a in nested_atoms(atom.body) if a.op == "apply" and t.apply(atom.variable) in a.operands}


def _by_conditioning(known: Known, atom: Atom, v: Name, body: Poly) -> Fact | None:
    """The tower rule, where the premises give the conditional expectation."""
    for tower, conditional in conditionings(known, atom, v) if is_near(known, atom) else ():
        inner = under_mean(known, v, conditional)
        simpler = inner.reduce(conditional)
        if simpler != body and not any(v in each.operand.free for each in means_in(simpler)):
            return added("=", (1, averaged(v, inner.equations.reduction(conditional), atom.operand)), (-1, tower))
    return None


def cross_terms(known: Known, atom: Atom) -> Proposals:
    """A sum of means that simplify at each index but one, as those of products of independent terms do."""
    j, value = known.scope.fresh(), Poly.of(atom)
    if not factor_means(atom.body) or not is_own(known, atom) or known.reduce(value) != value:
        return
    body, count, index = body_at(atom, j), atom.count, t.apply(j)
    places = [place for each in factor_means(body) for place in indices_in(each.body)]
    shifts = [place - index for place in places if j in place.free and j not in (place - index).free]
    diagonals = dict.fromkeys(place - shift for place in places if j not in place.free for shift in shifts)
    for diagonal in [each for each in diagonals if offset(each).base][:2] if t.is_whole(count) else ():
        results = []
        for gap in (diagonal - index - 1, index - diagonal - 1):
            inner = known.under((*sums.in_range(j, count), Relation(gap, ">=")))
            inner.focus(body)
            results.append(inner.reduce(body))
        below, above = results
        if below == above != body and (fact := known.law("single_term", j, body - below, count, diagonal)):
            yield Proposal(fact, head=value)
            return


TRIGGERS = (
    Trigger("mean", simplify),
    Trigger("mean", nested_means),
    Trigger("sum", cross_terms),
)
