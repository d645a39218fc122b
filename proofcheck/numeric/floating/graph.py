"""A claim with its dimensions and indices filled in is a graph of array operations."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, TypeAlias

from numpy.typing import NDArray

from proofcheck.claims.statements import Name

# The axes are (lane, row, column), where a lane is one instance. Probes and trial values add axes in front.
Array: TypeAlias = NDArray[Any]
Shape: TypeAlias = tuple[int, int]
Part: TypeAlias = Literal[
    "value", "entry", "weights", "slopes", "knots", "offset", "constant", "taps", "remainder", "order", "small"
]


class Node:
    """`op` names a method of `Arithmetic`. `rank` is the highest rank of an unknown that the node depends on."""

    __slots__ = ("data", "op", "operands", "rank", "shape")

    def __init__(self, op: str, operands: tuple[Node, ...], shape: Shape, data: Any = None) -> None:
        self.op, self.operands, self.shape, self.data = op, operands, shape, data
        self.rank = -1

    @property
    def operand(self) -> Node:
        """Of an operation that has one."""
        (only,) = self.operands
        return only

    @property
    def is_zero(self) -> bool:
        return self.op == "fill" and self.data == 0


class Unknown(Node):
    """A value that an instance chooses: a symbol, a member of a family, or a part of a map."""

    __slots__ = ("forms", "indices", "is_scalar", "key", "mask", "name", "order", "part", "slopes")

    def __init__(self, name: Name, indices: tuple[int, ...], part: Part, number: int, shape: Shape) -> None:
        super().__init__("unknown", (), shape)
        self.name, self.indices, self.part = name, indices, part
        self.key = f"{name.name} {part} {number}"  # shared by the members of a family
        self.is_scalar = part == "remainder" or (part == "value" and name.sort.is_scalar)
        self.forms: set[str] = set()  # such as "symmetric"
        self.mask: Array | None = None  # in a padded dimension: the entries that may be other than 0
        self.order: Unknown | None = None  # if it varies with the small parameter: by which power
        self.slopes: Node | None = None  # of the map whose weights these are

    @property
    def is_free(self) -> bool:
        return self.op == "unknown"

    @property
    def is_immovable(self) -> bool:
        """Whether its values are too restricted for it to be moved along a line to meet a hypothesis."""
        return bool(self.forms & {"orthogonal", "permutation"}) or self.part in ("slopes", "order", "small")

    def solve(self, value: Node) -> None:
        self.op, self.operands = "same", (value,)


def ordered(roots: Iterable[Node], is_done: Callable[[Node], bool] = lambda _: False) -> Iterator[Node]:
    """Each node after its arguments, without recursion. Nodes that are done are not entered."""
    seen: set[Node] = set()
    pending = [(root, False) for root in reversed(list(roots))]
    while pending:
        node, is_ready = pending.pop()
        if is_ready:
            yield node
        elif node not in seen and not is_done(node):
            seen.add(node)
            pending.append((node, True))
            pending += [(operand, False) for operand in reversed(node.operands)]


def unknowns_in(roots: Iterable[Node]) -> list[Unknown]:
    return [node for node in ordered(roots) if isinstance(node, Unknown) and node.is_free]
