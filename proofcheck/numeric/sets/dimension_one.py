"""A step with some of its dimensions set to 1, so that their vectors and matrices are scalars."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Forall, Name, Property, Statement, relations_of, with_terms
from proofcheck.claims.steps import Context, Step
from proofcheck.numeric.sets.terms import ONE, ZERO, NoClosedForm
from proofcheck.operators.sorts import SCALAR, UNIT, Sort, SortError

_UNCHANGED = (ops.TRANSPOSE, ops.EIGENVALUES, ops.BY_KEY["trace"])


def in_dimension_one(step: Step, keys: frozenset[str]) -> Step:
    """No sort in the step may have one of these dimensions beside another that is not among them."""
    assert step.relation is not None
    try:
        relation, *conditions = (_relation(each, keys) for each in (step.relation, *step.conditions))
        return replace(step, relation=relation, conditions=tuple(conditions), context=_context(step.context, keys))
    except SortError as error:
        raise NoClosedForm(str(error)) from None


@lru_cache(maxsize=32)
def _context(context: Context, keys: frozenset[str]) -> Context:
    hypotheses = tuple(
        replace(each, statement=statement)
        for each in context.hypotheses
        for statement in _statements(each.statement, keys)
    )
    kept = (name for name in context.declared if not (isinstance(name, n.Dimension) and name.key in keys))
    return replace(
        context,
        declared=tuple(_name(name, keys) for name in kept),
        ranges={index: tuple(_relation(bound, keys) for bound in bounds) for index, bounds in context.ranges.items()},
        hypotheses=hypotheses,
        fixed=frozenset(_name(name, keys) for name in context.fixed),
    )


def _statements(statement: Statement, keys: Collection[str]) -> list[Statement]:
    if isinstance(statement, n.Relation):
        return [_relation(statement, keys)]
    if isinstance(statement, Property) and _sort(statement.terms[0].sort, keys) != statement.terms[0].sort:
        if statement.name in ("symmetric", "diagonal", "pointwise"):
            return []
        if statement.name == "invertible":
            return [n.Relation(_term(statement.terms[0], keys), "!=", 0)]
        if statement.name.endswith("filter"):
            raise NoClosedForm("it has a filter beside a supremum or minimum")
        if not statement.variables:
            return [_relation(claim.relation, keys) for claim in relations_of(statement)]
    changed = with_terms(statement, lambda term: _term(term, keys))
    assert not isinstance(changed, n.Relation)
    changed = replace(changed, variables=tuple(_name(variable, keys) for variable in statement.variables))
    return [changed.relation if isinstance(changed, Forall) and changed == Forall((), changed.relation) else changed]


def _relation(relation: n.Relation, keys: Collection[str]) -> n.Relation:
    if relation.is_loewner and relation.sides[0].sort.rows in keys:
        left, right = (_term(side, keys) for side in relation.sides)
        return n.Relation(right - left if "prec" in relation.sign else left - right, relation.op, 0)
    return n.Relation(_term(relation.lhs, keys), relation.op, _term(relation.rhs, keys))


def _sort(sort: Sort, keys: Collection[str]) -> Sort:
    return Sort(*(UNIT if key in keys else key for key in sort))


def _name(name: Name, keys: Collection[str]) -> Name:
    if isinstance(name, n.Symbol):
        return n.Symbol(name.name, _sort(name.sort, keys), name.role, name.serial)
    if isinstance(name, n.Head):
        spelling, sort, domain, *rest = name.__getnewargs__()
        return type(name)(spelling, _sort(sort, keys), tuple(_sort(each, keys) for each in domain), *rest)
    return name


def _term(term: n.Term, keys: Collection[str]) -> n.Term:
    match term:
        case n.Symbol():
            return _name(term, keys)
        case n.Dimension() if term.key in keys:
            return ONE
        case n.Identity() | n.Zero() if _sort(term.sort, keys) != term.sort:
            return ONE if isinstance(term, n.Identity) else ZERO
    operands = [_term(operand, keys) for operand in term.operands]
    if isinstance(term, n.Apply):
        return n.Apply(_name(term.head, keys), *operands)
    if not isinstance(term, n.Call) or term.operand.sort == operands[0].sort:
        is_big_o = term.operator is ops.BIG_O and term.sort != _sort(term.sort, keys)
        return n.with_operands(term, [operands[0], n.Zero(SCALAR)] if is_big_o else operands)
    if term.operator in _UNCHANGED:
        return operands[0]
    if term.operator in (ops.INNER, ops.HADAMARD):
        return n.multiplied(operands)
    return abs(operands[0]) if term.is_size or term.operator is ops.MAXABS else n.with_operands(term, operands)
