"""Which terms are random, and what a probability, a variance and a covariance are short for."""

from __future__ import annotations

from collections.abc import Set

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Name


def distribution_named(spelling: str) -> n.Symbol:
    """What stands for it in a draw. No declared name has its serial."""
    return n.Symbol(spelling, serial=-1)


def own_operands(term: n.Term) -> tuple[n.Term, ...]:
    """Of one of the table's `AVERAGES`: those before its conditions."""
    return term.operands[: 2 if term.operator is ops.COVARIANCE else 1]


def conditions_of(term: n.Term) -> tuple[n.Term, ...]:
    return term.operands[len(own_operands(term)) :]


def varies_with_outcome(node: n.Term | n.Relation, random: Set[Name]) -> bool:
    """An expectation is a constant, unless it is conditional on a random quantity. An event is none."""
    if isinstance(node, n.Relation):
        return any(varies_with_outcome(side, random) for side in node.operands)
    if node.operator in ops.AVERAGES:
        return any(not given.is_event and varies_with_outcome(given, random) for given in conditions_of(node))
    if isinstance(node, n.Bind):
        inside = (varies_with_outcome(part, random - {node.variable}) for part in (node.body, *node.guard))
        return any(inside) or any(varies_with_outcome(limit, random) for limit in node.limits)
    name = node.head if isinstance(node, n.Apply) else node
    return name in random or any(varies_with_outcome(operand, random) for operand in node.operands)


def as_expectations(term: n.Term) -> n.Term:
    """One of the table's `AVERAGES`, in terms of expectations that are conditional on no event."""
    events = [given for given in conditions_of(term) if given.is_event]
    known = [given for given in conditions_of(term) if not given.is_event]

    def mean(body: n.Term) -> n.Term:
        if not events:
            return n.Call(ops.EXPECTATION, body, *known)
        weight = n.multiplied([n.Call(ops.INDICATOR, event) for event in events])
        return n.Call(ops.EXPECTATION, weight * body, *known) / n.Call(ops.EXPECTATION, weight, *known)

    own = own_operands(term)
    if term.operator is ops.EXPECTATION:
        return mean(term.operand)
    if term.operator is ops.PROBABILITY:
        return mean(n.Call(ops.INDICATOR, term.operand))
    first, second = own[0], own[-1].T if own[-1].sort.is_vector else own[-1]
    return mean(n.Call(ops.MULTIPLY, first, second)) - n.Call(ops.MULTIPLY, mean(first), mean(second))
