"""Whole numbers: indices, integers and dimensions."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n

IntegerValues: TypeAlias = Mapping[n.Term, int]
Ranges: TypeAlias = Mapping[n.Symbol, tuple[n.Relation, ...]]
COMPARE: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    "<": operator.lt,
    ">=": operator.ge,
    ">": operator.gt,
}
_MAX_BITS = 4000


class TooLarge(Exception):
    """Past a limit of the numerical side. The message says which."""


def integer_value(term: n.Term, values: IntegerValues) -> int:
    """The value of a term that `is_whole`."""
    if isinstance(term, n.Number):
        return int(term.value)
    if isinstance(term, n.Leaf):
        return values[term]
    parts = [integer_value(operand, values) for operand in term.operands]
    if term.operator is ops.POWER:
        base, exponent = parts
        if abs(base) > 1 and base.bit_length() * exponent > _MAX_BITS:
            raise TooLarge("a number in it is too large")
        return int(base**exponent)
    if term.operator is ops.NEGATE:
        return -sum(parts)
    return sum(parts) if term.operator is ops.ADD else math.prod(parts)


def is_about_integers(statement: object) -> bool:
    return isinstance(statement, n.Relation) and all(map(n.is_whole, statement.operands))


def is_true(relation: n.Relation, values: IntegerValues) -> bool:
    return bool(COMPARE[relation.op](integer_value(relation.lhs, values), integer_value(relation.rhs, values)))


def is_index(name: object) -> bool:
    return isinstance(name, n.Symbol) and name.role == "index"


def indices_in(node: n.Term | n.Relation) -> list[n.Symbol]:
    return [name for name in n.names_in(node) if isinstance(name, n.Symbol) and name.role == "index"]


def bounds_on(index: n.Symbol, relations: Sequence[n.Relation], side: str) -> Iterator[n.Term]:
    """The terms that the relations put below (side "<") or above (side ">") the index."""
    for relation in relations:
        if relation.rhs == index and relation.op[0] in (side, "=") and index not in n.names_in(relation.lhs):
            yield relation.lhs
        elif relation.lhs == index and relation.op[0] not in (side, "!") and index not in n.names_in(relation.rhs):
            yield relation.rhs


def shift_of(term: n.Term) -> tuple[n.Symbol, n.Term] | None:
    """The k and c of a term k + c, where k is an index and c has none."""
    parts = term.addends
    moving = [part for part in parts if indices_in(part)]
    if len(moving) != 1 or not isinstance(moving[0], n.Symbol):
        return None
    return moving[0], n.Call(ops.ADD, 0, 0, *(part for part in parts if part is not moving[0]))
