"""The side conditions of calculus: that terms are continuous, differentiable or integrable on a range."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

from proofcheck.kernel import Rejected
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import FALSE, Forall, Formula, Property, Relation, assignment, free_names, replaced
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly, quotient, total
from proofcheck.kernel.theories.calculus.differentiation import Maps, fresh
from proofcheck.kernel.theories.calculus.terms import integrable
from proofcheck.prove.facts.fact import Fact, assume, by, by_law, combine, prove_each, single_atom
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.facts.known import Known
from proofcheck.prove.triggers.records import PropertyTrigger

MAX_DEPTH = 5  # of the variables that a search has introduced, past which no integral is looked into


def ties(scope: GoalContext) -> Iterator[tuple[Fact, Atom, Atom]]:
    """Each premise that a map has a derivative, with the values of the two."""
    for premise in scope.premises:
        formula = premise.fact.formula
        stated = formula.innermost if isinstance(formula, Forall) else formula
        if isinstance(stated, Property) and stated.name == "differentiable":
            value, slope = map(single_atom, stated.terms)
            if value is not None and slope is not None and value.op == slope.op == "apply":
                yield premise.fact, value, slope


def maps_of(scope: GoalContext) -> Maps:
    return tuple(dict.fromkeys((value.name, slope.name) for _, value, slope in ties(scope)))


def opened(atom: Atom) -> tuple[Name, Poly]:
    """A new variable, and the binder's body at it."""
    variable = fresh(atom.variable, atom.free)
    return variable, t.at(atom.variable, atom.body, t.apply(variable))


def law(known: Known, name: str, *arguments: Any) -> Fact | None:
    """As `Known.law`, but it tries harder, and arguments that the law refuses give nothing."""
    with suppress(Rejected):
        return by_law(partial(shown, known), name, *arguments)
    return None


def shown(known: Known, formula: Formula) -> Fact | None:
    if not isinstance(formula, Forall):
        return known.quick(formula) or (known.derive(formula) if _may_hold(formula) else None)
    variables, conditions, conclusion = known.scope.opening(formula)
    is_constant = free_names(conclusion).isdisjoint(variables)
    fact = (known.quick(conclusion) if is_constant else None) or _vacuously(known, conditions, conclusion)
    fact = fact or shown(known.under(conditions), conclusion)
    return fact and by("generalise", variables, conditions, given=[fact])


def _may_hold(formula: Formula) -> bool:
    return isinstance(formula, Relation) and formula.poly.constant is None


def _vacuously(known: Known, conditions: tuple[Formula, ...], conclusion: Formula) -> Fact | None:
    """For a range that is empty, as one of the two orders of an integral's limits is."""
    bounds = [each for each in conditions if isinstance(each, Relation) and each.op in (">=", ">")]
    if not isinstance(conclusion, Relation) or all(each.op == ">=" for each in bounds):
        return None
    width = total(SCALAR, (each.poly for each in bounds))
    is_closed = not any(str(name.text).startswith(f"new {known.scope.depth}.") for name in width.free)
    is_empty = known.quick(Relation(-width, ">=")) if is_closed else None
    if is_empty is None:
        return None
    absurd = combine(FALSE, (1, is_empty), *((1, assume(each)) for each in bounds))
    return by("contradiction", conclusion, given=[absurd])


def of_a_member(known: Known, wanted: Property) -> Fact | None:
    """That one map of a family is differentiable."""
    member = single_atom(wanted.terms[0])
    for fact, value, _ in ties(known.scope):
        if member is None or member.name != value.name or not isinstance(general := fact.formula, Forall):
            continue
        indices = dict(zip(value.operands, member.operands, strict=True))
        values = [indices.get(t.apply(variable), Poly.of(0)) for variable in general.variables]
        *needs, gives = (replaced(part, assignment(general.variables, values)) for part in general.parts)
        if gives == wanted and (facts := prove_each(known.quick, needs)) is not None:
            return by("instantiate", *values, given=[fact, *facts])
    return None


def is_integrable(known: Known, wanted: Property) -> Fact | None:
    """As a continuous function, or as a sum of continuous ones and of those whose integrals are written."""
    x = fresh(wanted.variables[0], free_names(wanted))
    body, *limits = wanted.at(t.apply(x))
    if len(limits) == 2 and (fact := law(known, "continuous_integrable", x, body, *limits, maps_of(known.scope))):
        return fact
    if len(limits) == 2 and (turned := known.properties.get(integrable(x, body, limits[::-1]))):
        return by("reverse_integrable", x, body, *limits, given=[turned])
    for other in list(known.properties) if len(limits) == 2 and x.shape == SCALAR else ():
        if (other.name, other.variables, other.terms[:1]) == (wanted.name, wanted.variables, wanted.terms[:1]):
            _, *outer = other.at(t.apply(x))
            if fact := known.law("integrable_part", x, body, tuple(outer), *limits):
                return fact
    written = [
        each.at(t.apply(x))[0]
        for each in known.properties
        if (each.name, each.variables, each.terms[1:]) == (wanted.name, wanted.variables, wanted.terms[1:])
    ]
    for among in ([], written):
        if fact := law(known, "integrable_sum", x, body, tuple(limits), tuple(_multiples(x, body, among))):
            return fact
    return None


def _multiples(x: Name, body: Poly, written: list[Poly]) -> Iterator[tuple[Poly, Poly]]:
    """Those of the written integrands that leave fewer terms, the longest first."""
    for integrand in sorted(written, key=lambda each: -len(each.terms)):
        for (own, own_word), weight in list(integrand.terms.items())[:1] if integrand.shape == body.shape else ():
            for (monomial, word), c in list(body.terms.items()):
                ratio = quotient(monomial, own) if word == own_word else None
                factor = t.of_monomial(ratio or ()) * Fraction(c, weight)
                rest = body - factor * integrand
                if ratio is not None and x not in factor.free and len(rest.terms) < len(body.terms):
                    body = rest
                    yield factor, integrand


TRIGGERS = (PropertyTrigger("differentiable", of_a_member), PropertyTrigger("integrable", is_integrable))
