"""A hypothesis that gives every entry of an array its value, as one equation for the array."""

from __future__ import annotations

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.entries import size_of
from proofcheck.claims.statements import Forall, Statement
from proofcheck.claims.steps import Context
from proofcheck.operators.entries import axes
from proofcheck.operators.sorts import UNIT, Sort


def for_whole_array(statement: Statement, context: Context) -> Statement:
    """`x_i = v` for each i says just that x = Σ v e_i, which a witness can meet exactly. Others stay as they are."""
    claim = Forall((), statement) if isinstance(statement, n.Relation) else statement
    if not isinstance(claim, Forall) or claim.variables or claim.relation.op != "=":
        return statement
    for target, value in (claim.relation.operands, claim.relation.operands[::-1]):
        if target.operator is ops.ENTRY and _gives_every_entry(target, value, claim.guard, context):
            array, *indices = target.operands
            places = list(zip(indices, axes(array.sort), strict=True))
            units = [n.Call(ops.BASIS, n.Space(Sort(key, UNIT), "e_{#1}"), index) for index, key in places]
            value = n.multiplied([value, units[0], *(unit.T for unit in units[1:])])
            for index, key in places:
                value = n.Bind(ops.SUM, value, index, 1, size_of(key, context.declared))
            return n.Relation(array, "=", value)
    return statement


def _gives_every_entry(target: n.Term, value: n.Term, guard: tuple[n.Term, ...], context: Context) -> bool:
    array, *indices = target.operands
    is_named = isinstance(array, n.Symbol | n.Apply) and not array.sort.is_row and array not in n.walk(value)
    if not is_named or len(set(indices)) < len(indices) or not all(index in context.ranges for index in indices):
        return False
    others = set(context.indices_among([*n.names_in(array), *n.names_in(value)])).difference(indices)
    around: tuple[n.Term | n.Relation, ...] = (
        array,
        *(bound for other in others for bound in context.ranges.get(other, ())),
    )
    if any(name in indices for part in around for name in n.names_in(part)):
        return False
    stated = {_upwards(bound) for index in indices for bound in context.ranges[index]}
    stated |= {_upwards(n.holding(event)) for event in guard}
    ends = {index: size_of(key, context.declared) for index, key in zip(indices, axes(array.sort), strict=True)}
    needed = {bound for index, size in ends.items() for bound in (n.as_term(1) <= index, index <= size)}
    return stated - {n.as_term(0) <= index for index in indices} == needed


def _upwards(bound: n.Relation) -> n.Relation:
    return bound.rhs <= bound.lhs if bound.op == ">=" else bound
