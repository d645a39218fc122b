"""Terms and statements about the entries of vectors and matrices."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Forall, Name, Statement
from proofcheck.operators.entries import axes
from proofcheck.operators.sorts import UNIT, SortError

UNNAMED_SIZE = r"\dim"  # of the shared dimension, where no directive names it


class Basis(n.Head):
    """The standard basis, as a declared family. Its members are no `Apply`, since their values are known."""

    def __call__(self, *indices: n.Operand) -> n.Term:
        if len(indices) != 1:
            raise SortError(f"the basis {self} takes one index")
        return n.Call(ops.BASIS, n.Space(self.sort, self.name), *indices)

    def __getitem__(self, indices: n.Operand | tuple[n.Operand, ...]) -> n.Term:
        return self(*indices) if isinstance(indices, tuple) else self(indices)


def size_of(key: str, declared: Iterable[Name]) -> n.Dimension:
    named = (name for name in declared if isinstance(name, n.Dimension) and name.key == key)
    return next(named, n.Dimension(key or UNNAMED_SIZE, key))


def selections(node: n.Term | n.Relation) -> Iterator[tuple[n.Term, str]]:
    """Each index of an entry or a basis vector that no binder in the node reaches, with the key of its dimension."""
    if isinstance(node, n.Term) and node.operator in (ops.ENTRY, ops.BASIS):
        array, *indices = node.operands
        yield from zip(indices, axes(array.sort), strict=True)
    for operand in node.operands:
        for index, key in selections(operand):
            if not (isinstance(node, n.Bind) and node.variable in n.names_in(index)):
                yield index, key


def entrywise(left: n.Operand, op: n.Sign, right: n.Operand) -> n.Relation:
    """The relation, which compares vectors and matrices entry by entry."""
    sides = n.Relation(left, "=", right).operands
    if op not in ("=", "!=") and not sides[0].sort.is_scalar:
        sides = tuple(side if side.operator is ops.IN_ORDER else n.Call(ops.IN_ORDER, side) for side in sides)
    return n.Relation(sides[0], op, sides[1])


def at_an_entry(relation: n.Relation) -> tuple[n.Relation, dict[n.Symbol, tuple[n.Relation, ...]]]:
    """An entrywise inequality at indices that no document can spell, with their ranges."""
    ranges: dict[n.Symbol, tuple[n.Relation, ...]] = {}
    for word, key in zip(("row", "column"), relation.lhs.sort, strict=True):
        if key != UNIT:
            index = n.Symbol(rf"\text{{a {word}}}", role="index", serial=-1)
            ranges[index] = n.as_term(1) <= index, index <= size_of(key, ())
    left, right = (n.Call(ops.ENTRY, side, *ranges) for side in relation.operands)
    return n.Relation(left, relation.op, right), ranges


def for_each_entry(claim: Forall) -> Forall:
    """The same claim, with no inequality between vectors or matrices."""
    if not claim.relation.is_entrywise:
        return claim
    relation, ranges = at_an_entry(claim.relation)
    guard = (n.event(bound) for bounds in ranges.values() for bound in bounds)
    return Forall((*claim.variables, *ranges), relation, (*claim.guard, *guard))


def outside_ranges(
    relation: n.Relation, ranges: Mapping[n.Symbol, Sequence[n.Relation]], declared: Iterable[Name]
) -> list[n.Relation]:
    """The bounds under which the relation's entries exist, but for those that the ranges of its indices state."""
    names, found = list(declared), dict[n.Relation, None]()
    for index, key in selections(relation):
        if any(name in ranges for name in n.names_in(index)):
            stated = {str(each) for each in ranges.get(index, ())} if isinstance(index, n.Symbol) else set()
            for low, high in ((n.as_term(1), index), (index, size_of(key, names))):
                if stated.isdisjoint((str(low <= high), str(high >= low))):
                    found[low <= high] = None
    return list(found)


def stated_guard(claim: Forall) -> tuple[n.Term, ...]:
    """Without the bounds under which its entries exist, which go without saying."""
    places = [(index, key) for index, key in selections(claim.relation) if n.names_in(index)]

    def is_implied(bound: n.Relation) -> bool:
        low, high = bound.operands
        ends = (
            (low == n.Number("1") and high == i) or (low == i and getattr(high, "key", None) == k) for i, k in places
        )
        return bound.op == "<=" and any(ends)

    return tuple(event for event in claim.guard if not is_implied(n.holding(event)))


def where_entries_exist(
    statement: Statement, ranges: Mapping[n.Symbol, Sequence[n.Relation]], declared: Iterable[Name]
) -> Statement:
    """A hypothesis on x_i holds at each i that is in its range and is the place of an entry."""
    claim = Forall((), statement) if isinstance(statement, n.Relation) else statement
    if not isinstance(claim, Forall):
        return statement
    guard = [n.event(bound) for bound in outside_ranges(claim.relation, ranges, declared)]
    new = tuple(event for event in guard if event not in claim.guard)
    return Forall(claim.variables, claim.relation, (*new, *claim.guard)) if new else statement
