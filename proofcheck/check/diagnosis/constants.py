"""The least round constant under which an inequality seems to hold."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

from proofcheck import operators as ops
from proofcheck.check.diagnosis.edits import Edit, Path, edit_at, parts_of
from proofcheck.claims import nodes as n
from proofcheck.errors import ProofcheckError

_ROUND = sorted(
    {Fraction(top, bottom) for bottom in (1, 2, 3, 4) for top in range(1, 17)}
    | {Fraction(1, 2**i) for i in range(3, 7)}
)
_TRIES = 2  # floats may miss the worst case, so the next value is offered too


def constant_edits(side: n.Term, holds: Callable[[n.Term], bool], *, is_larger: bool) -> Iterator[Edit]:
    """`is_larger` says whether the side is claimed to be the larger one."""
    constants = list(_constants(side))[:4]
    for path, old in constants:
        near = {Fraction(round(old * 10**digits), 10**digits) for digits in range(3)} | {old * 2, old / 2, old * 4}
        values = sorted(value for value in {*_ROUND, *near} if value > 0)
        for row in ([v for v in values if v > old], [v for v in reversed(values) if v < old]):
            yield from _first_that_hold(row, partial(_with_constant, side, path), holds)
    if not constants and side.sort.is_scalar:
        row = [v for v in _ROUND if v > 1] if is_larger else [v for v in reversed(_ROUND) if v < 1]
        yield from _first_that_hold(row, partial(_with_factor, side), holds)


def _with_constant(side: n.Term, path: Path, value: Fraction) -> Edit:
    return edit_at(side, path, n.as_term(value))


def _with_factor(side: n.Term, value: Fraction) -> Edit:
    return edit_at(side, (), n.Call(ops.MULTIPLY, value, *side.factors))


def _first_that_hold(
    values: list[Fraction], edit: Callable[[Fraction], Edit], holds: Callable[[n.Term], bool]
) -> Iterator[Edit]:
    with suppress(ProofcheckError):
        if values and holds(edit(values[-1]).term):
            first = bisect_left(values, True, key=lambda value: holds(edit(value).term))
            yield from map(edit, values[first : first + _TRIES])
        elif values and holds(edit(values[0]).term):
            yield edit(values[0])


def _constants(side: n.Term) -> Iterator[tuple[Path, Fraction]]:
    """Coefficients, and not exponents or indices."""
    for path, part, parent in parts_of(side):
        if isinstance(parent, n.Apply | n.Bind):
            continue
        if (parent is None or not (parent.operator is ops.POWER or _value(parent))) and (value := _value(part)):
            yield path, value


def _value(term: n.Term) -> Fraction | None:
    if term.operator is ops.DIVIDE and all(isinstance(part, n.Number) and part.value for part in term.operands):
        return Fraction(term.operand.value / term.divisor.value)
    return term.value if isinstance(term, n.Number) else None
