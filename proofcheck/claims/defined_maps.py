"""Replaces each map that `define f(u) = ...` gives a formula by that formula."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, names_of, terms_of, with_terms
from proofcheck.claims.steps import Context, Step


def without_defined_maps(step: Step) -> Step:
    """The same step. A family of maps, or a map that is defined from itself, keeps its definition.

    So does one with a random argument that would go into an expectation, and be averaged there.
    """
    if step.relation is None:
        return step
    sides = (side for each in (step.relation, *step.conditions) for side in each.operands)
    at_random = _at_random_in_hypotheses(step.context) | _at_random_arguments(sides, step.context)
    if not (formulas := _formulas(step.context, at_random)):
        return step
    relation, *conditions = (
        n.Relation(_unfolded(each.lhs, formulas, step.context), each.op, _unfolded(each.rhs, formulas, step.context))
        for each in (step.relation, *step.conditions)
    )
    return replace(step, relation=relation, conditions=tuple(conditions), context=_context(step.context, at_random))


def _at_random_arguments(terms: Iterable[n.Term], context: Context) -> frozenset[n.Head]:
    """The defined maps that are applied to something random."""
    parts = (part for term in terms for part in n.walk(term)) if context.random else ()
    values = (part for part in parts if isinstance(part, n.Apply) and part.head in context.definitions)
    return frozenset(value.head for value in values if any(map(context.is_random, value.arguments)))


def with_formulas(term: n.Term, context: Context) -> n.Term:
    return _unfolded(
        term, _formulas(context, _at_random_in_hypotheses(context) | _at_random_arguments([term], context)), context
    )


@lru_cache(maxsize=32)
def _at_random_in_hypotheses(context: Context) -> frozenset[n.Head]:
    return _at_random_arguments((term for each in context.hypotheses for term in terms_of(each.statement)), context)


def _averages_over(value: n.Term, parameters: Iterable[n.Symbol]) -> bool:
    averaged = {name for part in n.walk(value) if part.operator in ops.AVERAGES for name in n.names_in(part)}
    return not averaged.isdisjoint(parameters)


@lru_cache(maxsize=32)
def _formulas(context: Context, at_random: frozenset[n.Head]) -> dict[n.Head, Definition]:
    formulas: dict[n.Head, Definition] = {}
    for head, (definition, *others) in context.definitions.items():
        if definition.variables and not others and not head.indices:
            value = _unfolded(definition.value, formulas, context)
            if head in at_random and _averages_over(value, definition.variables):
                continue
            if not any(head in n.names_in(term) for term in (value, *(each.value for each in formulas.values()))):
                formulas[head] = replace(definition, value=value)
    return formulas


@lru_cache(maxsize=32)
def _context(context: Context, at_random: frozenset[n.Head]) -> Context:
    formulas = _formulas(context, at_random)
    hypotheses = tuple(
        replace(each, statement=with_terms(each.statement, lambda term: _unfolded(term, formulas, context)))
        for each in context.hypotheses
        if not (isinstance(each.statement, Definition) and each.statement.name in formulas)
    )
    declared = tuple(name for name in context.declared if name not in formulas)
    return replace(context, hypotheses=hypotheses, declared=declared)


def _unfolded(term: n.Term, formulas: Mapping[n.Head, Definition], context: Context) -> n.Term:
    if formulas.keys().isdisjoint(n.names_in(term)):
        return term
    if isinstance(term, n.Bind):  # a formula's own symbols must not be captured
        term = n.renamed(term, {name for each in formulas.values() for name in names_of(each)})
    rebuilt = n.with_operands(term, [_unfolded(operand, formulas, context) for operand in term.operands])
    if not isinstance(rebuilt, n.Apply) or rebuilt.head not in formulas:
        return rebuilt
    definition = formulas[rebuilt.head]
    return applied(definition.value, dict(zip(definition.target.operands, rebuilt.arguments, strict=True)), context)


def applied(formula: n.Term, arguments: Mapping[n.Symbol, n.Term], context: Context) -> n.Term:
    """An argument that the formula has no use for must still be defined."""
    used = n.names_in(formula)
    unused = (argument for place, argument in arguments.items() if place not in used)
    return needing(unused, n.substitute(formula, arguments), context)


def needing(parts: Iterable[n.Term], term: n.Term, context: Context) -> n.Term:
    """The term, with no value where one of the parts has none."""
    for part in parts:
        if any(map(is_partial, n.walk(part))) or not context.definitions.keys().isdisjoint(n.names_in(part)):
            term = where_defined(part, term)
    return term


def where_defined(needed: n.Term, term: n.Term) -> n.Term:
    """The term, with no value where the first has none."""
    size = needed if needed.sort.is_scalar else n.norm(needed, "F") ** 2
    return n.Call(ops.MULTIPLY, n.Call(ops.ADD, n.Number("1"), n.Number("0") * size), term)


def is_partial(term: n.Term) -> bool:
    if term.operator in (ops.DIVIDE, ops.POWER) and isinstance(number := term.operands[1], n.Number):
        return not (number.is_whole and number.value)
    return isinstance(term, n.Bind) or (isinstance(term, n.Call) and term.operator.is_partial)
