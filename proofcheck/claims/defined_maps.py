"""Replaces each map that `define f(u) = ...` gives a formula by that formula."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, with_terms
from proofcheck.claims.steps import Context, Step


def without_defined_maps(step: Step) -> Step:
    """The same step. A family of maps, or a map that is defined from itself, keeps its definition."""
    formulas = _formulas(step.context)
    if not formulas or step.relation is None:
        return step
    relation, *conditions = (
        n.Relation(_unfolded(each.lhs, formulas), each.op, _unfolded(each.rhs, formulas))
        for each in (step.relation, *step.conditions)
    )
    return replace(step, relation=relation, conditions=tuple(conditions), context=_context(step.context))


@lru_cache(maxsize=32)
def _formulas(context: Context) -> dict[n.Head, Definition]:
    formulas: dict[n.Head, Definition] = {}
    for head, (definition, *others) in context.definitions.items():
        if definition.variables and not others and not head.indices:
            value = _unfolded(definition.value, formulas)
            if not any(head in n.names_in(term) for term in (value, *(each.value for each in formulas.values()))):
                formulas[head] = replace(definition, value=value)
    return formulas


@lru_cache(maxsize=32)
def _context(context: Context) -> Context:
    formulas = _formulas(context)
    hypotheses = tuple(
        replace(each, statement=with_terms(each.statement, lambda term: _unfolded(term, formulas)))
        for each in context.hypotheses
        if not (isinstance(each.statement, Definition) and each.statement.name in formulas)
    )
    declared = tuple(name for name in context.declared if name not in formulas)
    return replace(context, hypotheses=hypotheses, declared=declared)


def _unfolded(term: n.Term, formulas: Mapping[n.Head, Definition]) -> n.Term:
    if formulas.keys().isdisjoint(n.names_in(term)):
        return term
    if isinstance(term, n.Bind):  # a formula's own symbols must not be captured
        term = n.renamed(term, {name for each in formulas.values() for name in n.names_in(each.value)})
    rebuilt = n.with_operands(term, [_unfolded(operand, formulas) for operand in term.operands])
    if not isinstance(rebuilt, n.Apply) or rebuilt.head not in formulas:
        return rebuilt
    definition = formulas[rebuilt.head]
    return n.substitute(definition.value, dict(zip(definition.target.operands, rebuilt.arguments, strict=True)))
