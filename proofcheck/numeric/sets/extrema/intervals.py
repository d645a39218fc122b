"""The intervals over which a guard lets a scalar run."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import sympy

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.numeric.instances.integers import COMPARE
from proofcheck.numeric.sets.extrema.algebra import Algebra
from proofcheck.numeric.sets.extrema.piecewise import Assumption, piecewise
from proofcheck.numeric.sets.extrema.rational_functions import simplified
from proofcheck.numeric.sets.terms import ONE, ZERO, NoClosedForm, Workspace, at_most, extreme, mentions, replaced

_TURNED: dict[str, n.Sign] = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
_SIGNS = {"<": {-1}, "<=": {-1, 0}, "=": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}


class End(NamedTuple):
    point: n.Term
    is_open: bool = False


class Interval(NamedTuple):
    low: End | None = None
    high: End | None = None

    @property
    def ends(self) -> dict[int, End | None]:
        """By the direction in which they lie."""
        return {-1: self.low, 1: self.high}

    @property
    def inner_point(self) -> n.Term:
        if self.low and self.high:
            return (self.low.point + self.high.point) / 2
        if self.low:
            return ONE if self.low.point == ZERO else self.low.point + 1
        return self.high.point - 1 if self.high else ZERO


def decided(relation: n.Relation, work: Workspace) -> bool | None:
    """Whether it holds, if the signs of its constants show that."""
    if not relation.lhs.sort.is_scalar or relation.lhs.is_event:
        return None
    gap = Algebra(work.signs_in(relation)).constant(relation.lhs - relation.rhs)
    ruled_out = {1: gap.is_nonpositive, -1: gap.is_nonnegative, 0: gap.is_nonzero}
    possible = {sign for sign, is_out in ruled_out.items() if not is_out}
    return True if possible <= _SIGNS[relation.op] else False if possible.isdisjoint(_SIGNS[relation.op]) else None


def require(relation: n.Relation, work: Workspace) -> None:
    """As `Workspace.require`, but what is plainly true is left out, and what is plainly false ends the plan."""
    holds = decided(relation, work)
    if holds is False:
        raise NoClosedForm("a supremum or minimum in it does not exist on the sets and maps that were tried")
    if holds is None:
        work.require(relation)


def assumption_on(interval: Interval, work: Workspace) -> Assumption:
    words: dict[int, tuple[Assumption, Assumption]] = {-1: ("positive", "nonnegative"), 1: ("negative", "nonpositive")}
    for direction, end in interval.ends.items():
        if end and decided(at_most(direction, end.point, ZERO), work):
            strict, weak = words[direction]
            return strict if end.is_open or decided(n.Relation(end.point, "!=", 0), work) else weak
    return "real"


def intervals_of(guard: Sequence[n.Term], variable: n.Symbol, work: Workspace) -> list[Interval]:
    """Their union is where all the events hold, and it is required that none of them is empty."""
    found = []
    for parts in product(*(_where(event, variable, work) for event in guard)):
        low, high = (_tightest(side, [end for part in parts if (end := part.ends[side])], work) for side in (-1, 1))
        if low and high:
            has_points = at_most(1, low.point, high.point, is_strict=low.is_open or high.is_open)
            if decided(has_points, work) is False:
                continue
            require(has_points, work)
        found.append(Interval(low, high))
    if not found:
        raise NoClosedForm("a supremum or minimum in it runs over no points")
    return found


def _tightest(direction: int, ends: Sequence[End], work: Workspace) -> End | None:
    groups = {is_open: [end.point for end in ends if end.is_open == is_open] for is_open in (True, False)}
    kinds = [End(_innermost(direction, points, work), is_open) for is_open, points in groups.items() if points]
    if len(kinds) < 2:
        return kinds[0] if kinds else None
    open_end, closed_end = kinds
    open_is_tighter = at_most(direction, open_end.point, closed_end.point)
    known = decided(open_is_tighter, work)
    if known or (known is None and open_end.point == ZERO):
        require(open_is_tighter, work)
        return open_end
    require(at_most(direction, closed_end.point, open_end.point, is_strict=True), work)
    return closed_end


def _innermost(direction: int, points: Sequence[n.Term], work: Workspace) -> n.Term:
    plain = (point for point in points if all(decided(at_most(direction, point, other), work) for other in points))
    return next(plain, extreme(-direction, points))


def _where(event: n.Term, variable: n.Symbol, work: Workspace) -> list[Interval]:
    if not mentions(event, variable):
        require(n.holding(event), work)
        return [Interval()]
    if event.operator is ops.INTERSECTION:
        return intervals_of(event.operands, variable, work)
    if event.operator is ops.UNION:
        return [interval for part in event.operands for interval in _where(part, variable, work)]
    relation = n.holding(event)
    left, right = relation.operands
    for side, other, op in ((left, right, relation.op), (right, left, _TURNED[relation.op])):
        if side == variable and not mentions(other, variable):
            return _beside(other, op)
    gap = relation.lhs - relation.rhs
    size = next((term for term in n.walk(gap) if term.is_size and mentions(term, variable)), None)
    if size is None or not size.operand.sort.is_scalar:
        return _by_sign(gap, relation.op, variable, work)
    if not mentions(with_size := replaced(gap, size, held := _other_than(variable)), variable):
        # It bounds the size alone, so each interval for the size gives one on either side of 0.
        bounds = [n.event(n.Relation(with_size, relation.op, 0))]
        if not _has_square(with_size, held, work):
            return _by_size(intervals_of(bounds, held, work), size.operand, variable, work)
        if not mentions(squared := replaced(gap, size**2, held), variable):
            return _by_sign(replaced(squared, held, size.operand**2), relation.op, variable, work)
    raise NoClosedForm


def _other_than(variable: n.Symbol) -> n.Symbol:
    return n.Symbol(variable.name + "'", variable.sort, variable.role, variable.serial)


def _has_square(gap: n.Term, variable: n.Symbol, work: Workspace) -> bool:
    return len(_coefficients(gap, variable, work)) > 2


def _by_size(sizes: list[Interval], operand: n.Term, variable: n.Symbol, work: Workspace) -> list[Interval]:
    """Where the absolute value of the operand is in one of the intervals."""
    found = []
    for low, high in sizes:
        if high and high.is_open and high.point == ZERO:
            continue
        if low:
            require(low.point >= 0, work)
        for values in [[operand], [-operand]] if low else [[operand, -operand]]:
            bounds = [at_most(1, low.point, values[0], is_strict=low.is_open)] if low else []
            bounds += [at_most(1, value, high.point, is_strict=high.is_open) for value in values] if high else []
            found += intervals_of(list(map(n.event, bounds)), variable, work)
    return found


def _coefficients(gap: n.Term, variable: n.Symbol, work: Workspace) -> list[n.Term]:
    """Of a polynomial of degree 1 or 2, from the highest."""
    function = piecewise(gap, variable, work.signs_in(gap), "real")
    (value, *others), t = function.values, function.algebra.variable
    is_polynomial = not others and not function.restrictions and not value.has(sympy.Function)
    if not is_polynomial or sympy.degree(value, t) not in (1, 2):
        raise NoClosedForm("a supremum or minimum in it runs over a set that is not an interval")
    return list(map(function.algebra.term, sympy.Poly(value, t).all_coeffs()))


def _by_sign(gap: n.Term, op: n.Sign, variable: n.Symbol, work: Workspace) -> list[Interval]:
    """Where `gap op 0` holds. A leading coefficient of unknown sign is required to be positive."""
    coefficients = _coefficients(gap, variable, work)
    if decided(coefficients[0] <= 0, work):
        coefficients, op = [-each for each in coefficients], _TURNED[op]
    require(coefficients[0] > 0, work)
    algebra = Algebra(work.signs_in(gap))
    lead, *rest = map(algebra.constant, coefficients)
    if len(rest) == 1:
        return _beside(algebra.term(simplified(-rest[0] / lead)), op)
    middle, last = (each / lead for each in rest)
    square = algebra.term(simplified(middle**2 / 4 - last))
    require(square >= 0, work)
    centre, radius = algebra.term(-middle / 2), n.Call(ops.SQRT, square)
    low, high = (End(point, not COMPARE[op](0, 0)) for point in (centre - radius, centre + radius))
    if op == "=":
        return [Interval(low, low), Interval(high, high)]
    inside = [Interval(low, high)] if COMPARE[op](-1, 0) else []
    return inside + ([Interval(high=low), Interval(low=high)] if COMPARE[op](1, 0) else [])


def _beside(point: n.Term, op: n.Sign) -> list[Interval]:
    """Where `variable op point` holds."""
    end = End(point, not COMPARE[op](0, 0))
    if op == "=":
        return [Interval(end, end)]
    return [Interval(high=end) if side < 0 else Interval(low=end) for side in (1, -1) if COMPARE[op](side, 0)]
