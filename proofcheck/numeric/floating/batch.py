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
_CLEARLY = 100  # a strict relation needs more room than rounding lends to the others


class BatchValues:
    """`source` gives the values of unknowns. Those that `base` knows are taken from there, if `is_shared` agrees."""

    def __init__(
        self,
        arithmetic: Arithmetic,
        source: Callable[[Unknown], Array],
        base: BatchValues | None = None,
        is_shared: Callable[[Node], bool] | None = None,
    ) -> None:
        self.arithmetic, self._source, self._base, self._is_shared = arithmetic, source, base, is_shared
        self.values: dict[Node, Array] = {}
        self._sizes: dict[Node, Array] = {}

    def __getitem__(self, root: Node) -> Array:
        values, pending = self.values, [root]
        while pending:
            node = pending[-1]
            if node in values:
                pending.pop()
            elif self._base and self._is_shared and self._is_shared(node):
                values[node] = self._base[node]
            elif missing := [arg for arg in node.args if arg not in values]:
                pending += missing
            elif isinstance(node, Unknown) and node.is_free:
                values[node] = self._source(node)
            else:
                values[node] = getattr(self.arithmetic, node.op)(node, *[values[arg] for arg in node.args])
        return values[root]

    def size(self, node: Node) -> Array:
        """The largest absolute entry of its value."""
        if node not in self._sizes:
            is_shared = self._base and self._is_shared and self._is_shared(node)
            self._sizes[node] = self._base.size(node) if self._base and is_shared else size_of(self[node])
        return self._sizes[node]

    def trying(self, pivot: Unknown, value: Array) -> BatchValues:
        """This world with another value for the pivot. Unknowns of higher rank, which have none yet, are 0."""

        def source(unknown: Unknown) -> Array:
            return value if unknown is pivot else self.arithmetic.lift(np.zeros((1, *unknown.shape)))

        return BatchValues(self.arithmetic, source, self, lambda node: node.top < pivot.top)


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
    def top(self) -> int:
        return max(self.left.top, self.right.top)

    @property
    def is_strict(self) -> bool:
        return self.op in ("<", "!=")

    @cached_property
    def _cancelling(self) -> list[tuple[Node, ...]]:
        """Factors of the terms that are added on the way to the sides. Rounding errors are relative to those."""
        found: dict[tuple[Node, ...], None] = {(side,): None for side in self.sides}
        seen, pending = set(self.sides), deque(self.sides)
        while pending and len(seen) < _NODES_FOR_SCALE + len(pending):
            node = pending.popleft()
            if node.op == "add":
                found |= {(arg.args[0] if arg.op == "negate" else arg,): None for arg in node.args}
            elif node.op == "matmul" and node.args[0].shape[1] > 1:
                found[node.args] = None
            elif node.op == "log":
                found[(Node("eye", (), (1, 1)),)] = None
            if node.op != "lookup":
                pending += [arg for arg in node.args if arg not in seen]
                seen.update(node.args)
        return list(found)

    def scale(self, world: BatchValues) -> Array:
        products = (reduce(np.multiply, map(world.size, nodes)) for nodes in self._cancelling)
        return reduce(np.maximum, products)

    def gap(self, world: BatchValues) -> Array:
        """How much room the relation has: negative where it fails, and NaN where it is undefined."""
        difference = world[self.right] - world[self.left]
        if self.op in ("<=", "<"):
            gap: Array = difference.astype(float, copy=False)
            return gap
        return size_of(difference) * (-1 if self.op == "=" else 1)

    def margin(self, world: BatchValues, noise: float | None = None) -> Array:
        """The gap relative to the scale, once rounding is allowed for. It is negative exactly where it fails."""
        gap, noise = self.gap(world), noise or world.arithmetic.noise
        if self.op == "<=" and (gap >= 0).all() and np.isfinite(gap).all():
            return self.worst(gap * 0)
        relative = gap / (self.scale(world) + 1e-300) + (-_CLEARLY * noise if self.is_strict else noise)
        return self.worst(np.where(np.isfinite(relative), relative, -2.0))

    def worst(self, values: Array) -> Array:
        """The least over the probes."""
        if not self.is_probed or values.ndim < 4:
            return values
        least: Array = values.min(axis=-4, keepdims=values.ndim > 4)
        return least
