"""The parts in which the two sides of a step differ."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import AVERAGES, SIGNED, is_frame

_IN_ORDER = 0.2  # how much likelier two terms are a pair if they have the same place in their sums
_INCREASING = (ops.SQRT, ops.EXP, ops.LOG, ops.MAX, ops.MIN, ops.EXPECTATION, *SIGNED)


class Difference(NamedTuple):
    """`direction` is 1 if the whole grows with this part, and -1 if it shrinks. It is 0 if the parts must be equal."""

    old: n.Term
    new: n.Term
    direction: int


def differences(left: n.Term, right: n.Term, direction: int, depth: int) -> list[Difference]:
    """Outside these parts the terms are alike. It goes at most `depth` operators down."""
    if are_alike(left, right):
        return []
    inner = _inner(left, right, direction) if depth else None
    if inner is None:
        return [Difference(left, right, direction if left.sort.is_scalar else 0)]
    return [part for each in inner for part in differences(*each, depth - 1)]


def _inner(left: n.Term, right: n.Term, direction: int) -> list[Difference] | None:
    if ops.ADD in (left.operator, right.operator) and (found := _differing_addends(left, right, direction)):
        return found
    if ops.MULTIPLY in (left.operator, right.operator) and (pair := _differing_factors(left, right)):
        return [Difference(*pair, direction if pair[0].sort.is_scalar else 0)]
    if _is_zero(right) or _is_zero(left):
        return _of_coefficient(left, right, direction)
    is_same = left.operands and left.func == right.func and len(left.operands) == len(right.operands)
    if not is_same or left.operator in (ops.ADD, ops.MULTIPLY):
        return None
    if isinstance(left, n.Apply) and not (isinstance(right, n.Apply) and left.head == right.head and not direction):
        return None
    pairs = [(i, a, b) for i, (a, b) in enumerate(zip(left.operands, right.operands, strict=True)) if a != b]
    has_other_sign = any(is_frame(left, i) or a.is_event for i, a, _ in pairs)
    if has_other_sign or any(a.sort != b.sort or (a.is_whole and b.is_whole) for _, a, b in pairs):
        return None
    signs = [_growth(left, i) for i, _, _ in pairs]
    if direction and not all(signs):
        return None
    return [Difference(a, b, direction * sign) for (_, a, b), sign in zip(pairs, signs, strict=True)]


def _growth(term: n.Term, position: int) -> int:
    """How a term changes with one operand, if all is positive."""
    if term.operator is ops.NEGATE or (term.operator is ops.DIVIDE and position):
        return -1
    if term.operator is ops.POWER:
        return 0 if position else -1 if term.exponent.operator is ops.NEGATE else 1
    return int(term.operator in (*_INCREASING, ops.DIVIDE) or isinstance(term, n.Bind))


def _is_zero(term: n.Term) -> bool:
    return isinstance(term, n.Zero) or term == n.Number("0")


def _of_coefficient(left: n.Term, right: n.Term, direction: int) -> list[Difference] | None:
    """A term that is compared with 0, without its sign and its plain factors."""
    term = right if _is_zero(left) else left
    rest = [factor for factor in term.factors if not _is_coefficient(factor)]
    if term.operator in (ops.NEGATE, ops.DIVIDE):
        rest, direction = [term.operand], -direction if term.operator is ops.NEGATE else direction
    elif len(rest) in (0, len(term.factors)):
        return None
    part = n.multiplied(rest)
    pair = part, n.fit(n.as_term(0), part.sort)
    return [Difference(*(pair if term is left else pair[::-1]), direction)]


def _is_coefficient(factor: n.Term) -> bool:
    return all(part.sort.is_scalar and part.operator not in AVERAGES for part in n.walk(factor)) and not any(
        isinstance(part, n.Apply) and part.arguments for part in n.walk(factor)
    )


def _differing_addends(left: n.Term, right: n.Term, direction: int) -> list[Difference] | None:
    """Each term that is left over goes with the one most like it, or else with 0."""
    ours, theirs = _without_common(addends_of(left), addends_of(right))
    is_whole = len(ours) == len(addends_of(left))
    if is_whole and len(ours) != len(theirs):
        return None
    zero = n.fit(n.as_term(0), left.sort)
    found = []
    in_order = {*zip(ours, theirs, strict=True)} if len(ours) == len(theirs) else set()
    while ours and theirs:
        old, new = max(product(ours, theirs), key=lambda pair: likeness(*pair) + (_IN_ORDER if pair in in_order else 0))
        found.append(Difference(old, new, direction))
        ours.remove(old)
        theirs.remove(new)
    return [*found, *(Difference(a, zero, direction) for a in ours), *(Difference(zero, b, direction) for b in theirs)]


def likeness(first: n.Term, second: n.Term) -> float:
    ours, theirs = set(n.walk(first)), set(n.walk(second))
    return len(ours & theirs) / len(ours | theirs) + (0.1 if first.operator is second.operator else 0)


def addends_of(term: n.Term) -> list[n.Term]:
    return [part for addend in term.addends for part in (addends_of(addend) if addend is not term else [addend])]


def _without_common(left: Sequence[n.Term], right: Sequence[n.Term]) -> tuple[list[n.Term], list[n.Term]]:
    ours, theirs = [], list(right)
    shapes = list(map(_shape, theirs))
    for term in left:
        if (shape := _shape(term)) in shapes:
            del theirs[shapes.index(shape)]
            shapes.remove(shape)
        else:
            ours.append(term)
    return ours, theirs


def without_common_terms(inequality: n.Relation) -> n.Relation:
    rests = _without_common(*map(addends_of, inequality.operands))
    left, right = (n.added(rest or [n.as_term(0)]) for rest in rests)
    return n.Relation(left, inequality.op, right)


def _differing_factors(left: n.Term, right: n.Term) -> tuple[n.Term, n.Term] | None:
    rests = _without_common(*([factor for factor in side.factors if factor.sort.is_scalar] for side in (left, right)))
    ours, theirs = ([factor for factor in side.factors if not factor.sort.is_scalar] for side in (left, right))
    for end in (0, -1):
        while ours and theirs and ours[end] == theirs[end]:
            del ours[end], theirs[end]
    parts = [[*rests[0], *ours], [*rests[1], *theirs]]
    if len(parts[0]) == len(left.factors):
        return None
    first, second = (n.multiplied(part or [n.as_term(1)]) for part in parts)
    if first.sort != second.sort and (first.sort.is_scalar or second.sort.is_scalar):
        first, second = (each * n.Identity() if each.sort.is_scalar else each for each in (first, second))
    return (first, second) if first.sort == second.sort else None


def values_in(node: n.Term | n.Relation) -> set[n.Term]:
    """Its symbols, members, values of maps and opaque terms, as wholes."""
    if isinstance(node, n.Symbol | n.Apply):
        return {node}
    return set().union(*map(values_in, node.operands if isinstance(node, n.Relation) else bodies_of(node)))


def bodies_of(term: n.Term) -> list[n.Term]:
    """Its operands, without the variables, limits, signs and conditions."""
    return (
        [term.body] if isinstance(term, n.Bind) else [a for i, a in enumerate(term.operands) if not is_frame(term, i)]
    )


def size_of(node: n.Term | n.Relation) -> int:
    return 1 if isinstance(node, n.Apply) and not node.arguments else 1 + sum(map(size_of, node.operands))


def are_alike(left: n.Term, right: n.Term) -> bool:
    """Whether they differ only in the order of their terms and factors."""
    return _shape(left) == _shape(right)


def _shape(term: n.Term) -> object:
    if term.operator is ops.ADD:
        return frozenset(Counter(map(_shape, addends_of(term))).items())
    if term.operator is ops.MULTIPLY:
        scalars = Counter(_shape(factor) for factor in term.factors if factor.sort.is_scalar)
        return frozenset(scalars.items()), *(_shape(factor) for factor in term.factors if not factor.sort.is_scalar)
    return (term.func, *map(_shape, term.operands)) if term.operator else term


def replaced(term: n.Term, old: n.Term, new: n.Term) -> n.Term:
    if term == old:
        return new
    parts = tuple(replaced(part, old, new) for part in term.operands)
    if all(a is b for a, b in zip(parts, term.operands, strict=True)):
        return term
    rebuilt: n.Term = term.head(*parts) if isinstance(term, n.Apply) else term.func(*parts)
    return rebuilt
