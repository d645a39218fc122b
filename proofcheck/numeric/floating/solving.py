"""Algebra on nodes: solve an equation for an unknown, find the centre of a ball, and weaken an inequality."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial, reduce

from proofcheck.numeric.floating.batch import Constraint
from proofcheck.numeric.floating.compile_graph import GraphBuilder
from proofcheck.numeric.floating.graph import Node, Unknown, ordered

_DEEPEST = 8
_SIZES = ("norm", "absolute", "maxabs")


def _undo(builder: GraphBuilder, node: Node, position: int, target: Node) -> Node | None:
    """The value of one argument that gives the node the target's value."""
    others = [*node.args[:position], *node.args[position + 1 :]]
    match node.op:
        case "same":
            return target
        case "lookup" if position == 0:
            return target
        case "negate":
            return builder.minus(builder.fill(0, target.shape), target)
        case "transpose":
            return builder.transpose(target)
        case "add":
            return reduce(builder.minus, others, target)
        case "divide" if position == 0:
            return builder.make("times", target, others[0])
        case "times" if others[0].shape == (1, 1):
            return builder.make("divide", target, others[0])
        case "matmul" if others[0].shape[0] == others[0].shape[1]:
            inverse = builder.make("inverse", others[0])
            return builder.matmul(inverse, target) if position else builder.matmul(target, inverse)
    return None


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
            (arg, partial(undo, node, position, target))
            for node, target in level
            for position, arg in enumerate(node.args)
            if node.op not in ("times", "matmul") or node.args[1 - position].op == "fill"
        ][:64]


def sizes_around(constraint: Constraint, pivot: Unknown) -> list[Node]:
    """The outermost norms that hold the pivot."""
    found: list[Node] = []

    def is_end(node: Node) -> bool:
        if node.top == pivot.top and node.op in _SIZES and node not in found:
            found.append(node)
        return node.top < pivot.top or node.op in _SIZES

    list(ordered(constraint.sides, is_end))
    return found


def centre(builder: GraphBuilder, size: Node, pivot: Unknown) -> Node | None:
    """The value of the pivot that makes this norm 0, if it can be read off and is not 0 itself."""
    node, target = size.args[0], builder.fill(0, size.args[0].shape)
    while node is not pivot:
        holding = [i for i, arg in enumerate(node.args) if arg.top == pivot.top]
        if len(holding) != 1:
            return None
        if target.is_zero and node.op in ("times", "matmul", "divide", "power"):
            undone: Node | None = builder.fill(0, node.args[holding[0]].shape)
        else:
            undone = _undo(builder, node, holding[0], target)
        if undone is None:
            return None
        node, target = node.args[holding[0]], undone
    return None if target.is_zero else target


def without_norms(builder: GraphBuilder, constraint: Constraint) -> Constraint | None:
    """What the inequality says of lower ranks: from ‖x‖ ≤ r follows 0 ≤ r. Signs of factors are taken on trust."""
    top = constraint.top

    @cache
    def least(node: Node, is_small: bool) -> Node | None:
        """The node with the norms around the pivot set to 0, if that only helps."""
        if node.top < top:
            return node
        if node.op in _SIZES or (node.op == "power" and node.data % 2 == 0):
            return builder.fill(0) if is_small else None
        if node.op not in ("add", "negate", "times", "divide", "same"):
            return None
        parts = [least(arg, is_small != (node.op == "negate")) for arg in node.args]
        return builder.make(node.op, *filter(None, parts), shape=node.shape) if all(parts) else None

    if constraint.is_probed or constraint.op == "!=" or constraint.left.shape != (1, 1) or top < 0:
        return None
    for small, large in [constraint.sides, constraint.sides[::-1]][: 1 + (constraint.op == "=")]:
        if (left := least(small, True)) and (right := least(large, False)):
            return Constraint(left, "<" if constraint.is_strict else "<=", right)
    return None
