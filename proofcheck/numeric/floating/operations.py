"""The arithmetic of the operators' table, as nodes of a graph. The graph is then run in float64 or in mpmath."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import reduce
from typing import Any, Literal, NamedTuple, Protocol

from proofcheck.claims import nodes as n
from proofcheck.numeric.floating.graph import Node, Shape
from proofcheck.numeric.floating.values import Constraint
from proofcheck.numeric.instances.integers import TooLarge
from proofcheck.numeric.instances.settings import Setting
from proofcheck.operators import Arithmetic, NormKind
from proofcheck.operators.records import (
    DUAL_KINDS,
    GIVING_MATRICES,
    Comparison,
    Direction,
    MatrixFunction,
    ScalarFunction,
)
from proofcheck.operators.sorts import SCALAR, UNIT, Sort, joined_sort

_MOST_FACTORS = 1000


class Value(NamedTuple):
    node: Node
    sort: Sort
    term: n.Term | None = None  # as written: a whole exponent is worked out from it


class Sequence(NamedTuple):
    """A binder's body at each value of its variable, or at the first few if there is no end. Or an orbit."""

    nodes: list[Node]
    sort: Sort
    is_infinite: bool


class Builder(Protocol):
    """The part of `GraphBuilder` that is used here."""

    setting: Setting

    def shape(self, sort: Sort) -> Shape: ...
    def make(self, op: str, *operands: Node, shape: Shape | None = None, data: object = None) -> Node: ...
    def fill(self, value: Fraction | int, shape: Shape = (1, 1)) -> Node: ...
    def matmul(self, first: Node, second: Node) -> Node: ...
    def transpose(self, value: Node) -> Node: ...
    def entry(self, value: Node, row: int, column: int) -> Node: ...
    def norm(self, value: Node, kind: str) -> Node: ...
    def integer_value(self, term: n.Term, scope: Mapping[n.Term, Any]) -> int: ...
    def counted(self, value: Node, sort: Sort, scope: Mapping[n.Term, Any], *, under_root: bool = False) -> Node: ...
    def remainder_factor(self, shape: Shape) -> Node: ...


class NodeArithmetic(Arithmetic[Value]):
    def __init__(self, graph: Builder, scope: Mapping[n.Term, Any]) -> None:
        self.graph, self.scope = graph, scope

    def _made(self, op: str, sort: Sort, *operands: Value) -> Value:
        return Value(self.graph.make(op, *(operand.node for operand in operands), shape=self.graph.shape(sort)), sort)

    def _times(self, left: Node, right: Node) -> Node:
        is_scaling = (1, 1) in (left.shape, right.shape)
        return self.graph.make("times", left, right) if is_scaling else self.graph.matmul(left, right)

    def identity(self, sort: Sort) -> Value:
        return self._made("eye", sort)

    def add(self, *terms: Value) -> Value:
        return self._made("add", terms[0].sort, *terms)

    def negate(self, value: Value) -> Value:
        return self._made("negate", value.sort, value)

    def multiply(self, left: Value, right: Value) -> Value:
        is_inner = left.sort.is_row and right.sort.is_vector
        second = self.graph.counted(right.node, right.sort, self.scope) if is_inner else right.node
        return Value(self._times(left.node, second), left.sort.times(right.sort))

    def divide(self, top: Value, bottom: Value) -> Value:
        return self._made("divide", top.sort, top, bottom)

    def power(self, base: Value, exponent: Value) -> Value:
        if exponent.term is None or not exponent.term.is_whole:
            return self._made("real_power", SCALAR, base, exponent)
        count = self.graph.integer_value(exponent.term, self.scope)
        if count.bit_length() > 64:
            raise TooLarge("a number in it is too large")
        node = self.graph.make("inverse", base.node) if count < 0 else base.node
        return Value(node if abs(count) == 1 else self.graph.make("power", node, data=abs(count)), base.sort)

    def root(self, radicand: Value, degree: Value) -> Value:
        assert degree.term is not None
        count = self.graph.integer_value(degree.term, self.scope)
        if count < 1:
            return self._made("undefined", SCALAR)
        return Value(self.graph.make("root", radicand.node, data=count), SCALAR)

    def transpose(self, value: Value) -> Value:
        return Value(self.graph.transpose(value.node), value.sort.transposed)

    def function(self, name: ScalarFunction, value: Value) -> Value:
        return self._made("absolute" if name == "abs" else name, value.sort, value)

    def pi(self) -> Value:
        return self._made("pi", SCALAR)

    def _count(self, value: Value) -> int:
        assert value.term is not None
        return self.graph.integer_value(value.term, self.scope)

    def factorial(self, n: Value) -> Value:
        if (count := self._count(n)) > _MOST_FACTORS:
            raise TooLarge("a number in it is too large")
        return Value(self.graph.fill(math.factorial(count)), SCALAR) if count >= 0 else self._made("undefined", SCALAR)

    def binomial(self, n: Value, k: Value) -> Value:
        size, chosen = self._count(n), self._count(k)
        if size < 0:
            return self._made("undefined", SCALAR)
        if min(chosen, size - chosen) > _MOST_FACTORS:
            raise TooLarge("a number in it is too large")
        return Value(self.graph.fill(math.comb(size, chosen) if chosen >= 0 else 0), SCALAR)

    def extremum(self, name: Literal["max", "min"], *values: Value) -> Value:
        return self._made(name, SCALAR, *values)

    def compare(self, left: Value, op: Comparison, right: Value) -> Value:
        products = Constraint(left.node, "=", right.node).cancelling
        factors, counts = (factor for product in products for factor in product), tuple(map(len, products))
        return Value(
            self.graph.make("compare", left.node, right.node, *factors, shape=(1, 1), data=(op, counts)), SCALAR
        )

    def norm(self, value: Value, kind: NormKind) -> Value:
        graph, node = self.graph, value.node
        chosen = graph.setting.norm if kind == "any" else kind
        if chosen == "F" or (not value.sort.is_matrix and chosen != "inf"):
            node = graph.counted(node, value.sort, self.scope, under_root=chosen != "1")
        norm = graph.norm(node, kind)
        is_scaled = kind == "any" and value.sort.is_vector and graph.setting.scale != 1
        return Value(graph.make("times", graph.fill(graph.setting.scale), norm) if is_scaled else norm, SCALAR)

    def maxabs(self, value: Value) -> Value:
        return self._made("maxabs", SCALAR, value)

    def eigenvalues(self, value: Value) -> Value:
        return self._made("eigval", value.sort, value)

    def eigenvectors(self, value: Value) -> Value:
        return self._made("eigvec", value.sort, value)

    def of_matrix(self, name: MatrixFunction, value: Value) -> Value:
        sort = value.sort if name in GIVING_MATRICES else SCALAR
        return Value(self.graph.make("of_matrix", value.node, shape=self.graph.shape(sort), data=name), sort)

    def lp_norm(self, value: Value, p: Value) -> Value:
        return self._made("lp_norm", SCALAR, value, p)

    def dual_norm(self, value: Value) -> Value:
        setting = self.graph.setting
        size = self.norm(value, DUAL_KINDS[setting.norm])
        return self.divide(size, Value(self.graph.fill(setting.scale), SCALAR))

    def joined(self, direction: Direction, *cells: Value) -> Value:
        sort, axis = joined_sort(direction, (cell.sort for cell in cells)), -1 if direction == "beside" else -2
        return Value(self.graph.make("joined", *(c.node for c in cells), shape=self.graph.shape(sort), data=axis), sort)

    def entrywise(self, left: Value, right: Value) -> Value:
        return self._made("times", left.sort, left, right)

    def _position(self, size: int, index: Value) -> int | None:
        assert index.term is not None
        position = self.graph.integer_value(index.term, self.scope) - 1
        return position if 0 <= position < size else None

    def entry(self, array: Value, *indices: Value) -> Value:
        given = iter(indices)
        axes = zip(array.sort, array.node.shape, strict=True)
        row, column = (0 if key == UNIT else self._position(size, next(given)) for key, size in axes)
        if row is None or column is None:
            return self._made("undefined", SCALAR)
        return Value(self.graph.entry(array.node, row, column), SCALAR)

    def ones(self, like: Value) -> Value:
        return Value(self.graph.fill(1, like.node.shape), like.sort)

    def basis(self, like: Value, index: Value) -> Value:
        position = self._position(like.node.shape[0], index)
        if position is None:
            return self._made("undefined", like.sort)
        return Value(self.graph.make("basis", shape=like.node.shape, data=position), like.sort)

    def total(self, value: Value) -> Value:
        graph, (rows, columns) = self.graph, value.node.shape
        column_sums = graph.matmul(graph.fill(1, (1, rows)), graph.counted(value.node, value.sort, self.scope))
        return Value(graph.matmul(column_sums, graph.fill(1, (columns, 1))), SCALAR)

    def remainder(self, bound: Value, sort: Sort) -> Value:
        factor = self.graph.remainder_factor(self.graph.shape(sort))
        return Value(self.graph.make("times", self.graph.make("absolute", bound.node), factor), sort)

    def sum(self, terms: Sequence) -> Value:
        graph = self.graph
        total = graph.make("add", *terms.nodes) if terms.nodes else graph.fill(0, graph.shape(terms.sort))
        return Value(graph.make("limit", total, *terms.nodes[-3:]) if terms.is_infinite else total, terms.sort)

    def product(self, factors: Sequence) -> Value:
        return Value(reduce(self._times, factors.nodes, self.graph.fill(1)), SCALAR)

    def extreme_term(self, name: Literal["max", "min"], terms: Sequence) -> Value:
        return Value(self.graph.make(name, *terms.nodes), SCALAR) if terms.nodes else self._made("undefined", SCALAR)

    def last(self, orbit: Sequence) -> Value:
        return Value(orbit.nodes[-1], orbit.sort) if orbit.nodes else self._made("undefined", orbit.sort)
