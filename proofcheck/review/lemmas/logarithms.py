"""An equation with a ∏, as that of a likelihood is, follows from the one between the logarithms of its sides."""

from __future__ import annotations

from dataclasses import replace

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Step


def by_logarithms(step: Step) -> list[Step]:
    """That equation, and then that each factor is positive. Empty for any other step."""
    assert step.relation is not None
    if step.op != "=" or not step.relation.lhs.sort.is_scalar or not any(map(_has_product, step.relation.operands)):
        return []
    factors: dict[n.Term, tuple[n.Relation, ...]] = {}
    left, right = (_logarithm(side, (), factors) for side in step.relation.operands)
    signs = (
        replace(step, relation=each > 0, op=">", conditions=(*step.conditions, *ranges))
        for each, ranges in factors.items()
    )
    return [replace(step, relation=n.Relation(left, "=", right)), *signs]


def _has_product(term: n.Term) -> bool:
    parts = term.operands if term.operator in (ops.MULTIPLY, ops.DIVIDE) else ()
    return term.operator is ops.PRODUCT or any(map(_has_product, parts))


def _logarithm(term: n.Term, ranges: tuple[n.Relation, ...], factors: dict[n.Term, tuple[n.Relation, ...]]) -> n.Term:
    """Written out. `factors` gets those that are left under a logarithm, with the ranges of their indices."""
    if term.operator is ops.EXP:
        return term.operand
    if term == n.Number("1"):
        return n.Number("0")
    if isinstance(term, n.Bind) and term.operator is ops.PRODUCT and not term.upper.is_infinity:
        inner = (*ranges, term.variable >= term.lower, term.variable <= term.upper)
        return n.Bind(ops.SUM, _logarithm(term.body, inner, factors), term.variable, *term.limits)
    if all(part.sort.is_scalar for part in term.operands):
        if term.operator is ops.MULTIPLY:
            return n.added([_logarithm(each, ranges, factors) for each in term.factors])
        if term.operator is ops.DIVIDE:
            return _logarithm(term.operands[0], ranges, factors) - _logarithm(term.operands[1], ranges, factors)
        if term.operator is ops.POWER:
            return term.exponent * _logarithm(term.operand, ranges, factors)
        if term.operator is ops.SQRT:
            return _logarithm(term.operand, ranges, factors) / 2
    if not isinstance(term, n.Number) or not term.value:
        factors[term] = ranges if factors.get(term, ranges) == ranges else ()
    return n.Call(ops.LOG, term)
