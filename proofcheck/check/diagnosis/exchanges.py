"""The slips that people make with expectations, events and suprema: mostly, exchanging one with something else."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from proofcheck import operators as ops
from proofcheck.check.diagnosis.ranks import LIKELY, POSSIBLE, UNLIKELY, Change
from proofcheck.claims import nodes as n
from proofcheck.claims.randomness import conditions_of, own_operands
from proofcheck.claims.steps import Context

_PAIRS = (
    (ops.SUPREMUM, ops.INFIMUM),
    (ops.MAXIMUM, ops.MINIMUM),
    (ops.LARGEST_TERM, ops.LEAST_TERM),
)
_OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_FUNCTIONS = (ops.SIN, ops.COS, ops.POWER, ops.SQRT, ops.EXP, ops.LOG, ops.NEGATE, ops.RELU, ops.TANH)
_COFUNCTIONS = {ops.SIN: ops.COS, ops.COS: ops.SIN, ops.SINH: ops.COSH, ops.COSH: ops.SINH}
_LESS, _AT_MOST, _MORE, _AT_LEAST = (ops.COMPARISONS[op] for op in ("<", "<=", ">", ">="))
_OTHER_EVENTS = {
    ops.UNION: [ops.INTERSECTION],
    ops.INTERSECTION: [ops.UNION],
    _LESS: [_AT_MOST, _MORE],
    _AT_MOST: [_LESS, _AT_LEAST],
    _MORE: [_AT_LEAST, _LESS],
    _AT_LEAST: [_MORE, _AT_MOST],
}


def event_changes(event: n.Term, names: Sequence[object]) -> Iterator[Change]:
    if isinstance(event, n.Apply):
        sets = (name for name in names if isinstance(name, n.Set) and name != event.head)
        yield from ((LIKELY, partial(n.Apply, other, *event.operands)) for other in sets)
    for operator, others in _OTHER_EVENTS.items():
        if event.operator is operator:
            yield from ((POSSIBLE, partial(n.Call, other, *event.operands)) for other in others)


def exchanges(part: n.Term, context: Context, conditions: Sequence[n.Term], *, is_averaged: bool) -> Iterator[Change]:
    """`conditions` are those that the chain conditions on, and `is_averaged` says that the part is in an average."""
    if isinstance(part, n.Bind) and part.operator in _OPPOSITES:
        yield LIKELY, partial(n.Bind, _OPPOSITES[part.operator], *part.operands)
    if isinstance(part, n.Call) and part.operator in _COFUNCTIONS:
        yield LIKELY, partial(n.with_operator, part, _COFUNCTIONS[part.operator])
    if part.operator in ops.AVERAGES:
        yield from _of_average(part, conditions)
    elif not is_averaged and context.random and context.is_random(part):
        yield LIKELY if part.is_size or part.operator is ops.POWER else POSSIBLE, partial(n.Call, ops.EXPECTATION, part)
    inner = None if (at := _inner_position(part)) is None else part.operands[at]
    if inner is not None and _inner_position(inner) is not None and (_aggregates(part) or _aggregates(inner)):
        yield LIKELY, partial(_exchanged, part)
    if part.operator is ops.MULTIPLY and all(factor.operator is ops.EXPECTATION for factor in part.operands):
        bodies = [factor.operand for factor in part.operands]
        yield POSSIBLE, lambda: n.Call(ops.EXPECTATION, n.multiplied(bodies), *conditions_of(part.operand))


def _of_average(average: n.Term, conditions: Sequence[n.Term]) -> Iterator[Change]:
    own, given = own_operands(average), conditions_of(average)
    for i in range(len(given)):
        yield LIKELY, partial(average.func, *own, *given[:i], *given[i + 1 :])
    yield from ((POSSIBLE, partial(average.func, *own, other)) for other in conditions if (other,) != given)
    if average.operator is ops.EXPECTATION:
        yield UNLIKELY, partial(n.as_term, average.operand)
    if average.operator is ops.VARIANCE:
        yield POSSIBLE, partial(n.Call, ops.EXPECTATION, n.Call(ops.POWER, average.operand, 2), *given)


def _aggregates(term: n.Term) -> bool:
    return term.operator in (ops.EXPECTATION, ops.DRAW, *_OPPOSITES)


def _inner_position(term: n.Term) -> int | None:
    """Where a function of one thing has that thing among its operands."""
    if isinstance(term, n.Apply):
        return len(term.indices) if len(term.arguments) == 1 and not term.is_event else None
    return 0 if _aggregates(term) or term.is_size or term.operator in (*_FUNCTIONS, ops.SUM) else None


def _exchanged(outer: n.Term) -> n.Term:
    """E[X]² for E[X²], or inf sup for sup inf. The term itself, if a variable would leave or enter its binder."""
    inner = outer.operands[_inner_position(outer) or 0]
    exchanged = _around(inner, _around(outer, inner.operands[_inner_position(inner) or 0]))
    for binder, other in ((outer, inner), (inner, outer)):
        rest = (operand for i, operand in enumerate(other.operands) if i != _inner_position(other))
        if isinstance(binder, n.Bind) and any(binder.variable in n.names_in(operand) for operand in rest):
            return outer
    return exchanged


def _around(function: n.Term, operand: n.Term) -> n.Term:
    at = _inner_position(function)
    return n.with_operands(function, [operand if i == at else old for i, old in enumerate(function.operands)])
