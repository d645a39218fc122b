"""An extremum over a set bounds its body at each point of the set. The text seldom says which those are."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofcheck.claims import nodes as n
from proofcheck.claims.averages import EXTREMA, MEAN, SIGNED, SUPREMUM, varies_with
from proofcheck.claims.statements import Statement

_MAX_POINTS = 3


def bounds_in(relation: n.Relation) -> tuple[n.Relation, ...]:
    """For each extremum, at the points where the step has the maps of its body."""
    extrema = dict.fromkeys(part for part in n.walk(relation) if part.operator in EXTREMA)
    bounds = (_bound(extremum, point) for extremum in extrema for point in _points(extremum, relation)[:_MAX_POINTS])
    return tuple(bounds)


def point_of(statement: Statement) -> n.Term | None:
    """The point of such a bound. None for any other statement."""
    if not isinstance(statement, n.Relation) or statement.rhs.operator not in EXTREMA:
        return None
    return next((each for each in _points(statement.rhs, statement) if _bound(statement.rhs, each) == statement), None)


def as_membership(statement: Statement) -> str:
    """What such a bound comes to. Empty for any other statement."""
    if not isinstance(statement, n.Relation) or (point := point_of(statement)) is None:
        return ""
    sign, variable = statement.rhs.operands[1:]
    found = re.fullmatch(rf"\\[a-z]+_\{{{re.escape(n.latex(variable))} \\in (.+)\}}", n.latex(sign))
    return rf"{point} \in {found[1]}" if found else f"{point} is in the range of {sign}"


def is_in_whole_space(statement: Statement) -> bool:
    """Then such a bound needs nothing."""
    return bool(re.search(r" \\in \\mathbb\{R\}(\^[a-zA-Z])?$", as_membership(statement)))


def _bound(extremum: n.Term, point: n.Term) -> n.Relation:
    body, _, variable = extremum.operands
    assert isinstance(variable, n.Symbol)
    return n.Relation(n.substitute(body, {variable: point}), "<=" if extremum.operator is SUPREMUM else ">=", extremum)


def _points(extremum: n.Term, relation: n.Relation) -> list[n.Term]:
    body, _, variable, *others = extremum.operands
    if others or not isinstance(variable, n.Symbol):
        return []
    # No point can be put into a name that only spells the variable.
    if any(name != variable and varies_with(name, (variable,)) for name in n.names_in(body)):
        return []
    places = {
        (part.head, position)
        for part in n.walk(body)
        if isinstance(part, n.Apply)
        for position, operand in enumerate(part.operands)
        if operand == variable
    }
    found = (
        operand
        for value in _outside_binders(relation)
        for position, operand in enumerate(value.operands)
        if (value.head, position) in places
    )
    bound = {each for part in n.walk(body) if part.operator in SIGNED for each in part.operands[2:]}
    return [each for each in dict.fromkeys(found) if each.sort == variable.sort and bound.isdisjoint(n.names_in(each))]


def _outside_binders(node: n.Term | n.Relation) -> Iterator[n.Apply]:
    if isinstance(node, n.Apply):
        yield node
    operator = getattr(node, "operator", None)
    if not isinstance(node, n.Bind) and (operator is MEAN or operator not in SIGNED):
        for operand in node.operands:
            yield from _outside_binders(operand)
