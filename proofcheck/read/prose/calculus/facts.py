"""What the notation of calculus implies: a map has the derivatives that are written, and an index is in its range."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Property, names_of, relations_of
from proofcheck.claims.steps import Hypothesis, Step
from proofcheck.read.prose.calculus.derivatives import towers


def with_calculus(step: Step) -> Step:
    assert step.relation is not None
    stated = [h.statement for h in step.context.hypotheses]
    subjects = (
        each.relation.lhs for statement in stated for each in relations_of(statement) if each.relation.op == "="
    )
    valued = {each.head for each in subjects if isinstance(each, n.Apply)}
    parts = dict.fromkeys(n.walk(step.relation))
    values = [part for part in parts if isinstance(part, n.Apply) and part.head not in valued]
    hessians = {each.head: each for each in values if each.head.name.startswith(r"\nabla^2 ") and each.sort.is_square}
    facts = [Property("symmetric", (each,)) for each in values if each.head in hessians]
    if any(part.operator is ops.INTEGRAL for part in parts):
        names = {*n.names_in(step.relation), *(name for statement in stated for name in names_of(statement))}
        for heads in (heads for heads in towers(names) if valued.isdisjoint(heads)):
            u = n.Symbol("u'", heads[0].domain[0])
            facts.append(Property("differentiable", tuple(head(u) for head in heads), (u,)))
    free = n.names_in(step.relation).keys()
    facts = [each for each in facts if each.name != "symmetric" or names_of(each).keys() <= free]
    ranges = tuple(dict.fromkeys(_ranges(step.relation)))
    if not facts and not ranges:
        return step
    held = (*step.context.hypotheses, *(Hypothesis(each, is_bound=True) for each in facts))
    return replace(step, context=replace(step.context, hypotheses=held), conditions=(*step.conditions, *ranges))


def _ranges(relation: n.Relation) -> Iterator[n.Relation]:
    """The j of a derivative by x_j, or of δ_ij, is among the i of a sum of the x_i."""
    for total in (part for part in n.walk(relation) if part.operator is ops.SUM):
        assert isinstance(total, n.Bind)
        events = (part.operand for part in n.walk(total) if part.operator in (ops.WHERE, ops.INDICATOR))
        tests = (each.operands for each in events if each.operator is ops.COMPARISONS["="])
        others = (j for pair in tests for i, j in (pair, pair[::-1]) if i == total.variable)
        for j in (j for j in others if isinstance(j, n.Symbol) and j.is_whole and j in n.names_in(relation)):
            yield from (j >= total.lower, *([] if total.upper.is_infinity else [j <= total.upper]))
