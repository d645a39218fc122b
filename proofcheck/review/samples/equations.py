"""An equation solved for one of its values, and how far back a recurrence looks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from proofcheck import operators as ops
from proofcheck.claims import nodes as n


def solutions_of(equation: n.Relation) -> list[tuple[n.Term, n.Term]]:
    """Each value that stands in it once, with what it equals. Later members of a family come first."""
    counts = Counter(n.walk(equation))
    found = (pair for sides in (equation.operands, equation.operands[::-1]) for pair in _solutions(*sides))
    once = [(value, solution) for value, solution in found if counts[value] == 1 and not value.is_whole]
    return sorted(once, key=lambda pair: (offset_of(pair[0]) is None, -(offset_of(pair[0]) or 0)))


def _solutions(side: n.Term, other: n.Term) -> Iterator[tuple[n.Term, n.Term]]:
    parts = side.operands
    if isinstance(side, n.Symbol | n.Apply):
        yield side, other
    elif side.operator is ops.NEGATE:
        yield from _solutions(side.operand, -other)
    elif side.operator is ops.ADD:
        for i in reversed(range(len(parts))):
            yield from _solutions(parts[i], other - n.added([*parts[:i], *parts[i + 1 :]]))
    elif side.operator is ops.DIVIDE:
        yield from _solutions(parts[0], n.multiplied([parts[1], other]))
    elif side.operator is ops.MULTIPLY:
        *first, last = parts
        if last.sort == side.sort and all(each.sort.is_scalar or each.sort.is_square for each in first):
            yield from _solutions(last, n.multiplied([n.multiplied(first) ** -1, other]))


def offset_of(member: n.Term) -> int | None:
    """The c of x_{k+c}."""
    if not isinstance(member, n.Apply) or not member.indices:
        return None
    letter, *shifts = member.indices[0].addends
    numbers = [each.operand if each.operator is ops.NEGATE else each for each in shifts]
    if not isinstance(letter, n.Symbol) or not all(isinstance(each, n.Number) for each in numbers):
        return None
    return sum(
        int(number.value) * (1 if number is shift else -1) for number, shift in zip(numbers, shifts, strict=True)
    )
