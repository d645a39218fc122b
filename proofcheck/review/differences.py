"""The part in which the two sides of a step differ."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from proofcheck import operators as ops
from proofcheck.claims import nodes as n

Pair = tuple[n.Term, n.Term]


def differences(left: n.Term, right: n.Term) -> Iterator[Pair]:
    """Ever smaller parts, outside which the two terms are alike. The terms themselves come first."""
    yield left, right
    if inner := _inner(left, right):
        yield from differences(*inner)


def _inner(left: n.Term, right: n.Term) -> Pair | None:
    if ops.ADD in (left.operator, right.operator) and (rests := _without_common(addends_of(left), addends_of(right))):
        zero = n.fit(n.as_term(0), left.sort)
        return n.added(rests[0] or [zero]), n.added(rests[1] or [zero])
    if ops.MULTIPLY in (left.operator, right.operator) and (pair := _differing_factors(left, right)):
        return pair
    if left.operands and left.func == right.func and len(left.operands) == len(right.operands):
        is_alike = not isinstance(left, n.Apply) or (
            isinstance(right, n.Apply) and left.head == right.head and left.arguments
        )
        pairs = [(a, b) for a, b in zip(left.operands, right.operands, strict=True) if a != b]
        if is_alike and len(pairs) == 1 and pairs[0][0].sort == pairs[0][1].sort:
            return pairs[0]
    return None


def addends_of(term: n.Term) -> list[n.Term]:
    return [part for addend in term.addends for part in (addends_of(addend) if addend is not term else [addend])]


def _without_common(left: list[n.Term], right: list[n.Term]) -> tuple[list[n.Term], list[n.Term]] | None:
    ours, theirs = Counter(left), Counter(right)
    return (list((ours - theirs).elements()), list((theirs - ours).elements())) if ours & theirs else None


def _differing_factors(left: n.Term, right: n.Term) -> Pair | None:
    scalars = [[factor for factor in side.factors if factor.sort.is_scalar] for side in (left, right)]
    arrays = [[factor for factor in side.factors if not factor.sort.is_scalar] for side in (left, right)]
    rests = _without_common(*scalars) or scalars
    ours, theirs = arrays
    for end in (0, -1):
        while ours and theirs and ours[end] == theirs[end]:
            ours.pop(end), theirs.pop(end)
    parts = [[*rests[0], *ours], [*rests[1], *theirs]]
    if len(parts[0]) == len(left.factors):
        return None
    first, second = (n.multiplied(part or [n.as_term(1)]) for part in parts)
    return (first, second) if first.sort == second.sort else None


def values_in(node: n.Term | n.Relation) -> set[n.Term]:
    """Its symbols, members, values of maps and opaque terms, as wholes."""
    if isinstance(node, n.Symbol | n.Apply):
        return {node}
    parts = node.operands[:1] if isinstance(node, n.Bind) else node.operands
    return set().union(*map(values_in, parts))


def size_of(node: n.Term | n.Relation) -> int:
    return 1 if isinstance(node, n.Apply) and not node.arguments else 1 + sum(map(size_of, node.operands))


def are_alike(left: n.Term, right: n.Term) -> bool:
    """Whether they differ only in the order of their terms and factors."""
    return _shape(left) == _shape(right)


def _shape(term: n.Term) -> object:
    if term.operator is ops.ADD:
        return frozenset(Counter(map(_shape, addends_of(term))).items())
    if term.operator is ops.MULTIPLY:
        return "product", frozenset(Counter(map(_shape, term.factors)).items())
    return (term.func, *map(_shape, term.operands)) if term.operator else term
