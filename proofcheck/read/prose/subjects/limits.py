"""A limit is read as a weighted sum, which gives its linearity. Here it gets its value, where that is plain."""

from __future__ import annotations

import re
from dataclasses import replace

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import free_of, is_limit
from proofcheck.claims.statements import relations_of
from proofcheck.claims.steps import Step

_CONTINUOUS = (ops.ADD, ops.NEGATE, ops.MULTIPLY, ops.EXP, ops.SIN, ops.COS, ops.ABS)
_POINT = re.compile(r"\\lim_\{\S+ \S+ (?:(?P<number>\d+)(?:\^[-+])?|(?:\+ )?\\infty)\}")
_PARAMETER = re.compile(r"[abcptxyz]|\\[a-z]+")  # any other name may hide a dependence
_ZERO = n.Number("0")


def with_limits_evaluated(step: Step) -> Step:
    """On a side that has limits, if the other side has none."""
    assert step.relation is not None
    have_limits = [any(map(is_limit, n.walk(side))) for side in step.relation.operands]
    equations = (each.relation for h in step.context.hypotheses for each in relations_of(h.statement))
    # A name that has a formula may vary with the variable.
    if sum(have_limits) != 1 or any(each.op == "=" and each.lhs in n.names_in(step.relation) for each in equations):
        return step
    left, right = map(_evaluated, step.relation.operands)
    return replace(step, relation=n.Relation(left, step.relation.op, right))


def _evaluated(term: n.Term) -> n.Term:
    if not is_limit(term):
        return n.with_operands(term, list(map(_evaluated, term.operands))) if term.operands else term
    body, sign, variable, *others = term.operands
    found = _POINT.fullmatch(n.latex(sign))
    is_plain = all(name == variable or _PARAMETER.fullmatch(name.name) for name in n.names_in(body))
    if found is None or others or not is_plain or not isinstance(variable, n.Symbol) or not variable.sort.is_scalar:
        return term
    value = _limit(body, variable, n.Number(found["number"]) if found["number"] else None)
    return term if value is None else value


def _limit(term: n.Term, x: n.Symbol, point: n.Term | None) -> n.Term | None:
    """As x tends to the point, or else to infinity. None unless the rules for sums and products give it."""
    if free_of(term, (x,)):
        return term
    if term == x:
        return point
    parts = [_limit(part, x, point) for part in term.operands]
    if term.operator is ops.DIVIDE and point is None and parts[0] is not None and _grows(term.operands[1], x):
        return n.fit(_ZERO, term.sort)
    if term.operator is ops.DIVIDE:
        is_continuous = free_of(term.operands[1], (x,)) or (parts[1] is not None and _is_positive(parts[1]))
    elif term.operator is ops.POWER:
        is_continuous = isinstance(term.exponent, n.Number) and term.exponent.value.denominator == 1
    else:
        is_continuous = term.operator in _CONTINUOUS
    known = [part for part in parts if part is not None]
    return n.with_operands(term, known) if is_continuous and len(known) == len(parts) else None


def _grows(term: n.Term, x: n.Symbol) -> bool:
    """Without bound, in size."""
    if term.operator is ops.POWER:
        return _is_positive(term.exponent) and _grows(term.operand, x)
    moving = [part for part in term.operands if not free_of(part, (x,))]
    if term.operator in (ops.SQRT, ops.ADD, ops.MULTIPLY) and len(moving) == 1:
        # A factor that is a name may be 0, and a term beside it would then be all that is left.
        is_scaled = term.operator is ops.ADD and not all(
            _is_positive(each) or not free_of(each, (x,)) for each in moving[0].factors
        )
        return not is_scaled and _grows(moving[0], x)
    return term == x


def _is_positive(term: n.Term) -> bool:
    """By its numbers alone."""
    kept = [each for each in term.addends if each not in (_ZERO, -_ZERO)]
    return bool(kept) and all(isinstance(each, n.Number) for each in kept)
