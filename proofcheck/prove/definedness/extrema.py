"""Suprema over no values or with no bound, and maxima that are not attained. These tests only withdraw a verdict."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import islice, product

from proofcheck.kernel import Rejected
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import FALSE, Forall, Formula, Property, Relation, assignment, equal, replaced
from proofcheck.kernel.polynomials import SCALAR, UNIT, Name, Poly
from proofcheck.kernel.theories.sets.existence import EXISTS, Guard
from proofcheck.kernel.theories.sets.suprema import BOUNDED, supremum
from proofcheck.prove.definedness.growth import Growth, Order
from proofcheck.prove.facts.budget import Exhausted
from proofcheck.prove.facts.fact import atoms_in, single_atom
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.knowledge import knowledge_of
from proofcheck.prove.tactics.combinators import attempt
from proofcheck.prove.tactics.direct import SMALL_LP
from proofcheck.prove.tactics.sets.sides import side_conditions
from proofcheck.prove.triggers.sets import witnesses
from proofcheck.prove.triggers.sets.extrema import SUPREMUM, Extremum, guard_of, opened
from proofcheck.prove.triggers.sets.instances import stated
from proofcheck.prove.triggers.sets.shapes import applications, with_atom

MAX_WORK = 1_500  # for one proviso
MAX_SAMPLES = 9
_FAR, _POINT = Name("far"), "any point"


def is_on_extremum(proviso: Formula) -> bool:
    inner = stated(proviso)
    return isinstance(inner, Property) and inner.name in (EXISTS, BOUNDED)


def cannot_hold(scope: GoalContext, proviso: Formula) -> bool:
    with suppress(Exhausted, Rejected):
        return any(_fails(inside, each) for inside, each in _samples(scope.afresh(MAX_WORK), proviso))
    return False


def _samples(scope: GoalContext, proviso: Formula) -> Iterator[tuple[GoalContext, Property]]:
    """An inner supremum must exist at each value of the outer variables. So take any value, and then a few."""
    if isinstance(proviso, Property):
        yield scope, proviso
    if not isinstance(proviso, Forall) or not isinstance(proviso.conclusion, Property):
        return
    variables, conditions, conclusion = scope.opening(proviso)
    yield from _samples(scope.deeper().assuming(*conditions), conclusion)
    if _has_unknown_map(proviso.conclusion):
        return
    options = [[Poly.of(n) for n in (1, -1, 2)] if v.shape == SCALAR else [t.apply(v)] for v in variables]
    units = scope.deeper().assuming(
        *(f for v in variables if v.shape[0] != UNIT == v.shape[1] for f in _unit(scope, v))
    )
    for values in islice(product(*options), MAX_SAMPLES):
        chosen = assignment(proviso.variables, values)
        if all(side_conditions(units)(replaced(premise, chosen)) for premise in proviso.premises):
            yield from _samples(units, replaced(proviso.conclusion, chosen))


def _has_unknown_map(proviso: Property) -> bool:
    return any(not atom.free.isdisjoint(proviso.variables) for atom in applications(proviso.terms[0].atoms()))


def _unit(scope: GoalContext, variable: Name) -> Iterator[Relation]:
    v = t.apply(variable)
    yield equal(t.norm("2", v), Poly.of(1))
    yield equal(v.T * v, Poly.of(1))
    yield Relation(t.norm(scope.kind, v), ">")


def _fails(scope: GoalContext, proviso: Property) -> bool:
    variable = proviso.variables[0]._replace(text=_POINT)
    terms = proviso.at(t.apply(variable))
    if proviso.name == BOUNDED:
        atom = single_atom(supremum(variable, terms[0], *guard_of(terms[1:])))
        return atom is not None and _is_unbounded(scope, _on_a_line(opened(atom, _POINT)))
    guard = guard_of(terms)
    for atom in (atom for last in guard[-1:] for atom in last.poly.atoms() if atom.op == SUPREMUM):
        extremum = opened(atom, _POINT)
        if guard == (*extremum.guard, equal(extremum.body, extremum.value)):
            return _can_be_improved(scope, _on_a_line(extremum))
    return not knowledge_of(scope).quick(proviso) and attempt(SMALL_LP, scope.assuming(*guard), FALSE) is not None


def _on_a_line(extremum: Extremum) -> Extremum:
    """If only the norm of a vector matters, the variable may as well be that number."""
    variable, parts = extremum.variable, (extremum.body, *(relation.poly for relation in extremum.guard))
    size, u = variable._replace(shape=SCALAR), t.apply(variable)
    for atom in atoms_in(parts) if variable.shape != SCALAR else ():
        if atom.op == "norm" and atom.operand == u:
            body, *limits = (t.apply(size) if p == u else with_atom(p, atom, t.apply(size)) for p in parts)
            if all(variable not in p.free for p in (body, *limits)):
                guard = (Relation(p, relation.op) for p, relation in zip(limits, extremum.guard, strict=True))
                return replace(extremum, variable=size, body=body, guard=(*guard, Relation(t.apply(size), ">=")))
    return extremum


def _is_given_by_formula(extremum: Extremum) -> bool:
    parts = (extremum.body, *(relation.poly for relation in extremum.guard))
    atoms = [atom for atom in atoms_in(parts) if extremum.variable in atom.free]
    return not any(atom.is_binder or (atom.op == "apply" and atom.operands) for atom in atoms)


def _is_unbounded(scope: GoalContext, extremum: Extremum) -> bool:
    """Along a ray, or on the way to an open end."""
    if not _is_given_by_formula(extremum) or extremum.variable.shape[1] != UNIT:
        return False
    variable, far = extremum.variable, t.apply(_FAR)
    steps = [Poly.of(1)]
    if variable.shape != SCALAR:
        along = variable._replace(text="along")
        scope = scope.assuming(*_unit(scope, along))
        steps = [t.apply(along), *(p.T for p in witnesses.linear_maps(extremum) if p.shape[0] == UNIT)]
    steps += [-step for step in steps]
    curves = [far * step for step in steps]
    if variable.kind != "whole":
        curves += [end + t.inverse(far) * step for end in witnesses.open_ends(extremum) for step in steps]
    growth = Growth(_FAR, partial(_strict_sign, scope))
    for curve in curves:
        guard = (Relation(t.at(variable, relation.poly, curve), relation.op) for relation in extremum.guard)
        if all(_holds_at_last(scope, growth, relation) for relation in guard):
            leading = growth.leading(extremum.body_at(curve))
            if leading is not None and leading.sign > 0 and leading.order > Order():
                return True
    return False


def _strict_sign(scope: GoalContext, p: Poly) -> int:
    if p.constant is not None:
        return (p.constant > 0) - (p.constant < 0)
    signs = (1, -1) if len(p.terms) > 1 or next(iter(p.terms.values())) > 0 else (-1, 1)
    return next((sign for sign in signs if knowledge_of(scope).derive(Relation(p * sign, ">"))), 0)


def _holds_at_last(scope: GoalContext, growth: Growth, relation: Relation) -> bool:
    if _FAR not in relation.poly.free:
        return side_conditions(scope)(relation) is not None
    p = relation.poly if relation.poly.shape == SCALAR else t.norm(scope.kind, relation.poly)
    leading = None if relation.op == "=" else growth.leading(p)
    return leading is not None and (leading.sign > 0 or relation.op == "!=")


def _can_be_improved(scope: GoalContext, extremum: Extremum) -> bool:
    """Whether one move leads from each point to a better one."""
    if extremum.variable.shape != SCALAR or not _is_given_by_formula(extremum):
        return False
    u, inside = t.apply(extremum.variable), scope.assuming(*extremum.guard)
    moves = [u + 1, u - 1]
    if extremum.variable.kind != "whole":
        moves += [(u + end) * Fraction(1, 2) for end in witnesses.open_ends(extremum)]
    return any(
        _is_feasible(inside, extremum.variable, extremum.guard, point)
        and attempt(SMALL_LP, inside, Relation(extremum.body_at(point) - extremum.body, ">"))
        for point in moves
    )


def _is_feasible(scope: GoalContext, variable: Name, guard: Guard, point: Poly) -> bool:
    return all(side_conditions(scope)(replaced(relation, assignment([variable], [point]))) for relation in guard)
