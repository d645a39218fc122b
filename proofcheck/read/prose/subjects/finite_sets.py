"""A set under both a sum and an extremum is finite, and both run over its members 1, ..., |S|."""

from __future__ import annotations

import re
from dataclasses import replace

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import INFIMUM, SUPREMUM, TOTAL, free_of, size_of_set, varies_with
from proofcheck.claims.steps import Hypothesis, Step
from proofcheck.operators.sorts import SCALAR

_BINDERS: dict[object, ops.Binder] = {TOTAL: ops.SUM, SUPREMUM: ops.LARGEST_TERM, INFIMUM: ops.LEAST_TERM}


def with_finite_set(step: Step) -> Step:
    """Unchanged unless these are all over one set, and only they speak of its variable."""
    assert step.relation is not None
    parts = [part for part in n.walk(step.relation) if part.operator in _BINDERS]
    frames = {(n.latex(part.operands[1]).partition("_")[2], *part.operands[2:]) for part in parts}
    totals = [part for part in parts if part.operator is TOTAL]
    if len(frames) != 1 or len(totals) in (0, len(parts)) or step.op == "=" or len(totals[0].operands) != 3:
        return step
    variable, size = totals[0].operands[2], size_of_set(totals[0])
    if not isinstance(variable, n.Symbol) or variable.is_whole or size is None or variable in step.context.random:
        return step
    inside = {name for part in parts for name in n.names_in(part.operand)}
    if not free_of(step.relation, (variable,)) or any(varies_with(name, (variable,)) for name in inside - {variable}):
        return step
    count = n.Symbol(re.sub(r"\\left|\\right| ", "", n.latex(size)), SCALAR, "integer")
    index = n.Symbol("j'", SCALAR, "index")
    member = n.Head(f"{variable.name}_{{#1}}", variable.sort, serial=1)(index)

    def changed(term: n.Term) -> n.Term:
        if term.operator in _BINDERS:
            body = n.substitute(changed(term.operand), {variable: member})
            return n.Bind(_BINDERS[term.operator], body, index, 1, count)
        return count if term == size else n.with_operands(term, list(map(changed, term.operands)))

    if any(inner in parts for part in parts for inner in n.walk(part.operand)):
        return step
    left, right = map(changed, step.relation.operands)
    context = replace(step.context, hypotheses=(*step.context.hypotheses, Hypothesis(count >= 1, is_bound=True)))
    return replace(step, relation=n.Relation(left, step.relation.op, right), context=context)
