"""From terms to nodes: sums are written out, and each map becomes a formula in unknowns."""

from __future__ import annotations

import copy
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Forall, Name
from proofcheck.numeric.floating.graph import Array, Node, Part, Shape, Unknown
from proofcheck.numeric.floating.operations import NodeArithmetic, Sequence, Value
from proofcheck.numeric.floating.values import Constraint
from proofcheck.numeric.instances import patterns
from proofcheck.numeric.instances.formulas import FILTER_DEGREE
from proofcheck.numeric.instances.integers import COMPARE, TooLarge, integer_value, is_about_integers, shift_of
from proofcheck.numeric.instances.padding import free_entries, repeated_key
from proofcheck.numeric.instances.settings import Setting
from proofcheck.numeric.instances.theory import Theory
from proofcheck.operators.sorts import Sort, size_of

Scope: TypeAlias = Mapping[n.Term, Any]  # whole numbers, and nodes for quantified variables
Member: TypeAlias = tuple[Name, tuple[int, ...]]
# The user's own code for a name: it takes the indices, then the arguments as 2-D arrays.
Bindings: TypeAlias = Mapping[Name, Callable[..., Array]]
_MAX_NODES = 200_000
_MAX_TERMS = 2000
_SERIES_TERMS = 40
_TABLE_ROWS = 48
_REMAINDER = n.Symbol("O")


class GraphBuilder:
    def __init__(self, theory: Theory, setting: Setting, bindings: Bindings) -> None:
        self.theory, self.setting, self.bindings = theory, setting, bindings
        self.unknowns: dict[tuple[Name, tuple[int, ...], Part, int], Unknown] = {}
        self.tables: dict[Member, tuple[tuple[Node, ...], ...]] = {}  # arguments, then the value
        self.points: list[Node] = []  # at which maps with quantified hypotheses are applied
        self.is_truncated = False  # whether an infinite sum was cut off
        self.big_o: Fraction | None = None  # O(g) is this multiple of |g|; or an unknown one
        self._remainders = 0
        self._nodes: dict[object, Node] = {}
        self._inherited: dict[object, Node] = {}  # the nodes of the builder that this one is a fork of
        self._work = 0

    def fork(self, setting: Setting) -> GraphBuilder:
        """A builder that shares this one's nodes and leaves it unchanged, so steps do not affect each other."""
        fork = copy.copy(self)
        fork.setting, fork.points, fork._work = setting, [], 0
        fork.unknowns, fork.tables = dict(self.unknowns), dict(self.tables)
        fork._nodes, fork._inherited = {}, self._inherited | self._nodes if self._inherited else self._nodes
        return fork

    def shape(self, sort: Sort) -> Shape:
        sizes, (rows, columns) = self.setting.dimensions, sort
        return size_of(rows, sizes), size_of(columns, sizes)

    def make(self, op: str, *operands: Node, shape: Shape | None = None, data: object = None) -> Node:
        self._work += 1
        if self._work > _MAX_NODES:
            raise TooLarge("written out, it has too many operations")
        shape = shape or max(operand.shape for operand in operands)
        key = (op, operands, shape, data)
        if (node := self._nodes.get(key) or self._inherited.get(key)) is None:
            node = self._nodes[key] = Node(op, operands, shape, data)
        return node

    def fill(self, value: Fraction | int, shape: Shape = (1, 1)) -> Node:
        number = value.numerator if value.denominator == 1 else value  # an int is much faster to hash
        return self.make("fill", shape=shape, data=number)

    def minus(self, first: Node, second: Node) -> Node:
        if second.is_zero:
            return first
        return self.make("negate", second) if first.is_zero else self.make("add", first, self.make("negate", second))

    def matmul(self, first: Node, second: Node) -> Node:
        return self.make("matmul", first, second, shape=(first.shape[0], second.shape[1]))

    def transpose(self, value: Node) -> Node:
        return self.make("transpose", value, shape=value.shape[::-1])

    def entry(self, value: Node, row: int, column: int) -> Node:
        """It moves inside what acts entry by entry, so that a hypothesis shows which entries it bounds."""
        if value.shape == (1, 1):
            return value
        if value.op == "fill":
            return self.fill(value.data)
        if value.op == "transpose":
            return self.entry(value.operand, column, row)
        if value.op in ("add", "negate", "times", "absolute"):
            return self.make(value.op, *(self.entry(operand, row, column) for operand in value.operands))
        return self.make("entry", value, shape=(1, 1), data=(row, column))

    def norm(self, value: Node, kind: str) -> Node:
        return self.make("norm", value, shape=(1, 1), data=self.setting.norm if kind == "any" else kind or "2")

    def unknown(self, member: Member, part: Part, shape: Shape, number: int = 0, *, varies: bool = False) -> Unknown:
        key = (*member, part, number)
        if key not in self.unknowns:
            unknown = self.unknowns[key] = Unknown(*member, part, number, shape)
            unknown.mask = self._mask(member[0], part, shape, number)
            if varies:
                unknown.order = Unknown(*member, "order", number, (1, 1))
        return self.unknowns[key]

    def _mask(self, name: Name, part: Part, shape: Shape, number: int) -> Array | None:
        if not self.setting.padded or part not in ("value", "entry", "offset", "weights"):
            return None
        sort = Sort(name.sort.rows, name.domain[number].rows) if part == "weights" else name.sort
        may_repeat = part != "weights" and not sort.is_matrix
        keys = [key for key, padding in self.setting.paddings if key in sort and not (may_repeat and padding.repeats)]
        return free_entries(sort, shape, keys) if keys else None

    def count_of_last(self, sort: Sort) -> int:
        """How many entries the last listed one stands for."""
        key = repeated_key(sort, self.setting.padded)
        return 1 if key is None else self.setting.true_sizes[key] - self.setting.dimensions[key] + 1

    def counted(self, value: Node, sort: Sort, scope: Scope, *, under_root: bool = False) -> Node:
        """The value, with its last entry weighted for a sum over all coordinates, or for a sum of squares."""
        key = repeated_key(sort, self.setting.padded)
        if key is None:
            return value
        is_quantified = any(isinstance(bound, Node) for bound in scope.values())
        if not (sort.is_matrix or is_quantified or self.setting.padded[key].repeats):
            return value  # it ends in 0
        counts = self.make("counts", shape=value.shape, data=self.count_of_last(sort))
        return self.make("times", self.make("sqrt", counts) if under_root else counts, value)

    def integer_value(self, term: n.Term, scope: Scope) -> int:
        values = {
            name: self.setting.true_sizes[name.key]
            if isinstance(name, n.Dimension)
            else scope.get(name, self.setting.integers.get(name))
            for name in n.names_in(term)
        }
        if not all(isinstance(value, int) for value in values.values()):
            raise TooLarge("a hypothesis is quantified over whole numbers that are not indices")
        return integer_value(term, values)

    def is_true(self, relation: n.Relation, scope: Scope) -> bool:
        return bool(
            COMPARE[relation.op](self.integer_value(relation.lhs, scope), self.integer_value(relation.rhs, scope))
        )

    def decided(self, event: n.Term, scope: Scope) -> bool | None:
        """Whether the event holds, if it is about whole numbers alone."""
        relations = [n.holding(each) for each in (event.operands if event.operator is ops.INTERSECTION else [event])]
        is_known = all(map(is_about_integers, relations)) and not any(
            isinstance(scope.get(name), Node) for name in n.names_in(event)
        )
        return all(self.is_true(relation, scope) for relation in relations) if is_known else None

    def constraint(self, relation: n.Relation, scope: Scope, *, is_probed: bool = False) -> Constraint:
        return Constraint.of(self.node(relation.lhs, scope), relation.op, self.node(relation.rhs, scope), is_probed)

    def guarded(self, claim: Forall, scope: Scope, *, is_probed: bool = False) -> Constraint:
        """The claim at these values of its variables. Where its guard fails, the sides are numbers that meet it."""
        found = self.constraint(claim.relation, scope, is_probed=is_probed)
        for event in (event for event in claim.guard if not self.decided(event, scope)):
            holds, shape = self.node(event, scope), found.left.shape
            found.left = self.make("where", holds, found.left, self.fill(0, shape))
            found.right = self.make("where", holds, found.right, self.fill(0 if found.op == "=" else 1, shape))
        return found

    def node(self, term: n.Term, scope: Scope) -> Node:
        if patterns.needs_space_or_set(term):
            raise TooLarge(f"{term} has a value only on a given probability space or set")
        if term.operator is ops.WHERE and (is_kept := self.decided(term.operand, scope)) is not None:
            _, kept, otherwise = term.operands
            return self.node(kept if is_kept else otherwise, scope)
        if isinstance(term, n.Call):
            operands = [Value(self.node(operand, scope), operand.sort, operand) for operand in term.operands]
            result: Value = term.operator.value(NodeArithmetic(self, scope), *operands)
            return result.node
        shape = self.shape(term.sort)
        match term:
            case n.Number():
                return self.fill(term.value)
            case n.Zero():
                return self.fill(0, shape)
            case n.Identity():
                return self.make("eye", shape=shape)
            case n.Symbol() if isinstance(given := scope.get(term), Node):
                return given
            case n.Symbol(role="real"):
                return self.member((term, ()))
            case n.Symbol(role="small"):
                return self.unknown((term, ()), "small", shape)
            case n.Leaf():
                return self.fill(self.integer_value(term, scope))
            case n.Apply():
                member = (term.head, tuple(self.integer_value(index, scope) for index in term.indices))
                if not term.arguments:
                    return self.member(member)
                return self._apply(term, member, [self.node(argument, scope) for argument in term.arguments], scope)
        assert isinstance(term, n.Bind)
        values = self._orbit(term, scope) if term.operator is ops.ITERATE else self._written_out(term, scope)
        total: Value = term.operator.value(NodeArithmetic(self, scope), values)
        return total.node

    def _orbit(self, term: n.Bind, scope: Scope) -> Sequence:
        times, start = term.limits
        count = self.integer_value(times, scope)
        if count > _MAX_TERMS:
            raise TooLarge(f"a map in it is applied more than {_MAX_TERMS} times")
        points = [self.node(start, scope)] if count >= 0 else []
        for _ in range(count):
            points.append(self.node(term.body, {**scope, term.variable: points[-1]}))
        return Sequence(points, term.sort, is_infinite=False)

    def _written_out(self, term: n.Bind, scope: Scope) -> Sequence:
        lower = self.integer_value(term.lower, scope)
        upper = lower + _SERIES_TERMS if term.upper.is_infinity else self.integer_value(term.upper, scope)
        if upper - lower > _MAX_TERMS:
            raise TooLarge(f"a sum or product in it has more than {_MAX_TERMS} terms")
        parts, before = [], self._work
        for index in range(lower, upper + 1):
            parts.append(self.node(term.body, {**scope, term.variable: index}))
            if (self._work - before) // len(parts) * (upper - lower) > _MAX_NODES:
                raise TooLarge("written out, it has too many operations")
        self.is_truncated |= term.upper.is_infinity
        return Sequence(parts, term.sort, term.upper.is_infinity)

    def remainder_factor(self, shape: Shape) -> Node:
        """The multiple of |g| that the next O(g) is."""
        self._remainders += 1
        if self.big_o is None:
            return self.unknown((_REMAINDER, ()), "remainder", shape, self._remainders)
        return self.fill(self.big_o, shape)

    def member(self, member: Member) -> Node:
        name = member[0]
        if name in self.bindings:
            return self._call(member, [])
        return self.unknown(member, "value", self.shape(name.sort), varies=patterns.may_vary(name, self.theory.context))

    def _call(self, member: Member, arguments: list[Node]) -> Node:
        name, indices = member
        key = ("call", member, *arguments)
        if key in self._inherited:
            return self._inherited[key]
        if key not in self._nodes:
            self._nodes[key] = Node(
                "call", tuple(arguments), self.shape(name.sort), partial(self.bindings[name], *indices)
            )
        return self._nodes[key]

    def _apply(self, term: n.Apply, member: Member, arguments: list[Node], outer: Scope) -> Node:
        head, theory, shape = term.head, self.theory, self.shape(term.sort)
        if head in self.bindings:
            self.points += arguments
            return self._call(member, arguments)
        for rule in theory.rules.by_name.get(head, ()):
            shifts = [shift_of(slot) for slot in rule.slots]
            pairs = list(zip(shifts, rule.slots, member[1], strict=True))
            if all(shift or self.integer_value(slot, {}) == index for shift, slot, index in pairs):
                scope: dict[n.Term, Any] = {
                    shift[0]: i - self.integer_value(shift[1], {}) for shift, _, i in pairs if shift
                }
                return self.node(rule.value, scope | dict(zip(rule.parameters, arguments, strict=True)))
        partner = (theory.partners.get(head, head), member[1])
        match theory.kinds.get(head, "table"):
            case "filter":
                return self.make("polynomial", self.taps(member), *arguments, shape=shape)
            case "divided differences":
                return self.make("divided_differences", self.taps(partner), *arguments, shape=shape)
            case "potential":
                self.points += arguments
                point, (weights,) = self.minus(arguments[0], self.centres(partner)[0]), self.weights(partner)
                linear_part = self.matmul(
                    self.transpose(self.offset(partner)), self.counted(point, head.domain[0], outer)
                )
                counted = self.counted(weights, Sort(head.domain[0].rows, head.domain[0].rows), outer)
                quadratic_part = self.make("potential", point, counted, *self.slopes_and_knots(partner), shape=shape)
                return self.make("add", self.unknown(member, "constant", shape), linear_part, quadratic_part)
            case "ridge":
                self.points += arguments
                return self._ridge(member, arguments)
        is_varying = theory.context.small is not None and any(map(theory.context.varies, n.names_in(term)))
        return self._table(member, arguments, is_varying)

    def _table(self, member: Member, arguments: list[Node], is_varying: bool) -> Node:
        rows = self.tables.get(member, ())
        for *keys, value in rows:
            if keys == arguments:
                return value
        fresh = self.unknown(member, "entry", self.shape(member[0].sort), len(rows), varies=is_varying)
        earlier = (node for row in rows[-_TABLE_ROWS:] for node in row)
        value = self.make("lookup", fresh, *arguments, *earlier, shape=fresh.shape, data=len(arguments))
        self.tables[member] = (*rows, (*arguments, value))
        return value

    def _ridge(self, member: Member, arguments: list[Node]) -> Node:
        offset, parts = self.offset(member), []
        for weights, centre, argument in zip(self.weights(member), self.centres(member), arguments, strict=True):
            if argument is not centre:
                image = self.matmul(
                    weights,
                    self.make(
                        "piecewise_linear",
                        self.minus(argument, centre),
                        *self.slopes_and_knots(member),
                        shape=argument.shape,
                    ),
                )
                padding = self.make("eye", shape=(image.shape[1], offset.shape[1]))
                parts.append(image if image.shape == offset.shape else self.matmul(image, padding))
        return self.make("add", offset, *parts) if parts else offset

    def taps(self, member: Member) -> Unknown:
        return self.unknown(member, "taps", (FILTER_DEGREE + 1, 1))

    def offset(self, member: Member) -> Unknown:
        offset = self.unknown(member, "offset", self.shape(member[0].sort))
        if member[0] in self.theory.pointwise:
            offset.forms.add("uniform")
        return offset

    def centres(self, member: Member) -> list[Node]:
        if (centre := self.theory.centres.get(member[0])) is not None:
            return [self.member((centre, ()))]
        return [self.fill(0, self.shape(sort)) for sort in member[0].domain]

    def slopes_and_knots(self, member: Member) -> tuple[Node, Node]:
        """The slopes and knots of φ. On matrices it is linear, since no other φ respects the spectral norm."""
        if any(sort.is_matrix for sort in member[0].domain):
            return self.fill(1, (3, 1)), self.fill(0, (2, 1))
        return self.unknown(member, "slopes", (3, 1)), self.unknown(member, "knots", (2, 1))

    def weights(self, member: Member) -> list[Unknown]:
        head, rows = member[0], self.shape(member[0].sort)[0]
        found = [self.unknown(member, "weights", (rows, self.shape(sort)[0]), i) for i, sort in enumerate(head.domain)]
        for weights in found:
            weights.slopes = self.slopes_and_knots(member)[0]
            if head in self.theory.pointwise:
                weights.forms.add("isotropic")
            elif head in self.theory.partners.values():
                weights.forms.add("symmetric")
        return found


def given(value: Array) -> Node:
    return Node("given", (), (value.shape[-2], value.shape[-1]), np.asarray(value))
