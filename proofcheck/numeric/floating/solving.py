"""Algebra on nodes: solve an equation for an unknown, find the centre of a ball, and weaken an inequality."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial, reduce

import numpy as np

from proofcheck.numeric.floating.compile_graph import GraphBuilder
from proofcheck.numeric.floating.graph import Array, Node, Unknown, ordered
from proofcheck.numeric.floating.values import Constraint

_DEEPEST = 8
_SIZES = ("norm", "absolute", "maxabs")


def _undo(builder: GraphBuilder, node: Node, position: int, target: Node) -> Node | None:
    """The value of one argument that gives the node the target's value."""
    others = [operand for i, operand in enumerate(node.operands) if i != position]
    match node.op, others:
        case "same", _:
            return target
        case "lookup", _ if position == 0:
            return target
        case "negate", _:
            return builder.minus(builder.fill(0, target.shape), target)
        case "transpose", _:
            return builder.transpose(target)
        case "add", _:
            return reduce(builder.minus, others, target)
        case "divide", [divisor] if position == 0:
            return builder.make("times", target, divisor)
        case "times", [factor] if factor.shape == (1, 1):
            return builder.make("divide", target, factor)
        case "matmul", [factor] if factor.shape[0] == factor.shape[1]:
            inverse = builder.make("inverse", factor)
            return builder.matmul(inverse, target) if position else builder.matmul(target, inverse)
    return None


def _has_variable_cofactor(node: Node, position: int) -> bool:
    others = (operand for i, operand in enumerate(node.operands) if i != position)
    return node.op in ("times", "matmul") and any(other.op != "fill" for other in others)


def solutions(builder: GraphBuilder, equation: Constraint) -> Iterator[tuple[Unknown, Node]]:
    """Unknowns that the equation can be solved for without dividing by a variable, the nearest first."""
    level: Sequence[tuple[Node, Callable[[], Node | None]]] = [
        (equation.left, lambda: equation.right),
        (equation.right, lambda: equation.left),
    ]

    def undo(node: Node, position: int, target: Callable[[], Node | None]) -> Node | None:
        value = target()
        return value and _undo(builder, node, position, value)

    for _ in range(_DEEPEST):
        found = [(node, target) for node, target in level if isinstance(node, Unknown) and node.is_free]
        for unknown, target in sorted(found, key=lambda pair: (pair[0].part != "value", pair[0].indices), reverse=True):
            if value := target():
                yield unknown, value
        level = [
            (operand, partial(undo, node, position, target))
            for node, target in level
            for position, operand in enumerate(node.operands)
            if not _has_variable_cofactor(node, position)
        ][:64]


def sizes_around(constraint: Constraint, pivot: Unknown) -> list[Node]:
    """The outermost norms that hold the pivot."""
    found: list[Node] = []

    def is_end(node: Node) -> bool:
        if node.rank == pivot.rank and node.op in _SIZES and node not in found:
            found.append(node)
        return node.rank < pivot.rank or node.op in _SIZES

    list(ordered(constraint.sides, is_end))
    return found


def entries_in(constraint: Constraint, pivot: Unknown) -> Array | None:
    """Which entries of the pivot the constraint speaks of, if it speaks of no more. One that is a side stands alone."""
    nodes = list(ordered(constraint.sides, lambda node: node.rank < pivot.rank))
    users = [node for node in nodes if pivot in node.operands]
    if constraint.is_probed or not users or pivot in constraint.sides or any(node.op != "entry" for node in users):
        return None
    mask = np.zeros(pivot.shape, bool)
    for node in [side for side in constraint.sides if side in users][-1:] or users:
        mask[node.data] = True
    return mask | mask.T if "symmetric" in pivot.forms else mask


def centre(builder: GraphBuilder, size: Node, pivot: Unknown) -> Node | None:
    """The value of the pivot that makes this norm 0, if it can be read off and is not 0 itself."""
    node, target = size.operand, builder.fill(0, size.operand.shape)
    while node is not pivot:
        holding = [(i, operand) for i, operand in enumerate(node.operands) if operand.rank == pivot.rank]
        if len(holding) != 1:
            return None
        ((position, operand),) = holding
        if target.is_zero and node.op in ("times", "matmul", "divide", "power"):
            undone: Node | None = builder.fill(0, operand.shape)
        else:
            undone = _undo(builder, node, position, target)
        if undone is None:
            return None
        node, target = operand, undone
    return None if target.is_zero else target


def without_norms(builder: GraphBuilder, constraint: Constraint) -> Constraint | None:
    """What the inequality says of lower ranks: from ‖x‖ ≤ r follows 0 ≤ r. Factors are assumed positive."""
    rank = constraint.rank

    @cache
    def least(node: Node, is_small: bool) -> Node | None:
        """The node with the norms around the pivot set to 0, if that only helps."""
        if node.rank < rank:
            return node
        if node.op in _SIZES or (node.op == "power" and node.data % 2 == 0):
            return builder.fill(0) if is_small else None
        if node.op not in ("add", "negate", "times", "divide", "same"):
            return None
        parts = [least(operand, is_small != (node.op == "negate")) for operand in node.operands]
        return builder.make(node.op, *filter(None, parts), shape=node.shape) if all(parts) else None

    if constraint.is_probed or constraint.op == "!=" or constraint.left.shape != (1, 1) or rank < 0:
        return None
    directions = [constraint.sides, constraint.sides[::-1]] if constraint.op == "=" else [constraint.sides]
    for small, large in directions:
        if (left := least(small, True)) and (right := least(large, False)):
            return Constraint(left, "<" if constraint.is_strict else "<=", right)
    return None
