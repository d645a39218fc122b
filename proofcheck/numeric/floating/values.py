"""The values of nodes in one batch of instances, and whether relations hold there."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Literal

import numpy as np

from proofcheck.claims.nodes import Sign
from proofcheck.numeric.floating.arithmetic import Arithmetic, size_of
from proofcheck.numeric.floating.graph import Array, Node, Unknown

_NODES_FOR_SCALE = 40
_ONE = Node("eye", (), (1, 1))
_STRICT_MARGIN = 100  # a strict relation must hold by this many times the rounding error


def in_every_lane(values: Array, lanes: int) -> Array:
    """A value that is the same in all instances has only one lane."""
    return values if len(values) == lanes else values.repeat(lanes, axis=0)


class BatchValues:
    """`source` gives the values of unknowns. A node for which `is_shared` holds takes its value from `base`."""

    def __init__(
        self,
        arithmetic: Arithmetic,
        source: Callable[[Unknown], Array],
        base: BatchValues | None = None,
        is_shared: Callable[[Node], bool] = lambda _: False,
    ) -> None:
        self.arithmetic, self._source, self._base, self._is_shared = arithmetic, source, base, is_shared
        self.values: dict[Node, Array] = {}
        self._sizes: dict[Node, Array] = {}

    def __getitem__(self, root: Node) -> Array:
        values = self.values
        if root in values:
            return values[root]
        pending = [root]  # in place of recursion, since a written-out recurrence is deep
        while pending:
            node = pending.pop()
            if node in values:
                continue
            if self._base and self._is_shared(node):
                values[node] = self._base[node]
                continue
            missing = [operand for operand in node.operands if operand not in values]
            if missing:
                pending += node, *missing
            elif isinstance(node, Unknown) and node.is_free:
                values[node] = self._source(node)
            else:
                values[node] = getattr(self.arithmetic, node.op)(node, *map(values.__getitem__, node.operands))
        return values[root]

    def size(self, node: Node) -> Array:
        """The largest absolute entry of its value."""
        if node not in self._sizes:
            self._sizes[node] = self._base.size(node) if self._base and self._is_shared(node) else size_of(self[node])
        return self._sizes[node]

    def with_value(self, pivot: Unknown, value: Array) -> BatchValues:
        """These values, with another one for the pivot. Unknowns of higher rank, which have none yet, are 0."""

        def source(unknown: Unknown) -> Array:
            return value if unknown is pivot else self.arithmetic.lift(np.zeros((1, *unknown.shape)))

        return BatchValues(self.arithmetic, source, self, lambda node: node.rank < pivot.rank)


class SomeLanes(BatchValues):
    """A part of a batch."""

    def __init__(self, whole: BatchValues, lanes: Array) -> None:
        super().__init__(whole.arithmetic, whole.__getitem__)
        self._whole, self._lanes = whole, lanes

    def __getitem__(self, node: Node) -> Array:
        value = self._whole[node]
        return value if value.shape[-3] == 1 else value[..., self._lanes, :, :]


@dataclass(eq=False)
class Constraint:
    """A relation between nodes. One that is probed holds quantified variables, as an axis of sample values."""

    left: Node
    op: Literal["<=", "<", "=", "!="]
    right: Node
    is_probed: bool = False

    @staticmethod
    def of(left: Node, op: Sign, right: Node, is_probed: bool = False) -> Constraint:
        if op == ">=" or op == ">":
            return Constraint(right, "<" if op == ">" else "<=", left, is_probed)
        return Constraint(left, op, right, is_probed)

    @property
    def sides(self) -> tuple[Node, Node]:
        return self.left, self.right

    @property
    def rank(self) -> int:
        return max(self.left.rank, self.right.rank)

    @property
    def is_strict(self) -> bool:
        return self.op in ("<", "!=")

    @cached_property
    def cancelling(self) -> list[tuple[Node, ...]]:
        """Factors of the terms that are added on the way to the sides. Rounding errors are relative to those."""
        found: dict[tuple[Node, ...], None] = {(side,): None for side in self.sides}
        seen, pending = set(self.sides), deque(self.sides)
        while pending and len(seen) < _NODES_FOR_SCALE + len(pending):
            node = pending.popleft()
            if node.op == "add":
                found |= {(term.operand if term.op == "negate" else term,): None for term in node.operands}
            elif node.op == "matmul":
                left, right = node.operands
                if left.shape[1] > 1:
                    found[left, right] = None
            elif node.op == "log":
                found[(_ONE,)] = None
            if node.op not in ("lookup", "compare"):
                pending += [operand for operand in node.operands if operand not in seen]
                seen.update(node.operands)
        return list(found)

    def scale(self, env: BatchValues) -> Array:
        products = (reduce(np.multiply, map(env.size, nodes)) for nodes in self.cancelling)
        return reduce(np.maximum, products)

    def gap(self, env: BatchValues) -> Array:
        """The slack of the relation: negative where it fails, and NaN where it is undefined."""
        difference = env[self.right] - env[self.left]
        if self.op in ("<=", "<"):
            gap: Array = difference.astype(float, copy=False)
            return gap if gap.shape[-2:] == (1, 1) else gap.min(axis=(-2, -1), keepdims=True)
        return -size_of(difference) if self.op == "=" else size_of(difference)

    def fails_exactly(self, env: BatchValues) -> Array:
        """With no allowance for rounding, which saves working out the scale."""
        gap = self.worst(self.gap(env))
        return ~(gap > 0) if self.is_strict else ~(gap >= 0)

    def margin(self, env: BatchValues, noise: float | None = None) -> Array:
        """The gap relative to the scale, once rounding is allowed for. It is negative exactly where it fails."""
        gap, noise = self.gap(env), noise or env.arithmetic.noise
        if self.op in ("<=", "=") and 0 <= gap.min() <= gap.max() < np.inf:
            return self.worst(gap * 0)
        relative = gap / (self.scale(env) + 1e-300) + (-_STRICT_MARGIN * noise if self.is_strict else noise)
        return self.worst(np.where(np.isfinite(relative), relative, -2.0))

    def worst(self, values: Array) -> Array:
        """The least over the probes."""
        if not self.is_probed or values.ndim < 4:
            return values
        least: Array = values.min(axis=-4, keepdims=values.ndim > 4)
        return least
