"""The supremum or infimum over a scalar, in closed form: the best of the ends, the kinks and the stationary points."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import sympy

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.numeric.sets.extrema.intervals import End, Interval, assumption_on, decided, require
from proofcheck.numeric.sets.extrema.piecewise import Piecewise, piecewise
from proofcheck.numeric.sets.extrema.quadratics import in_scalars
from proofcheck.numeric.sets.terms import (
    ONE,
    ZERO,
    NoClosedForm,
    Workspace,
    all_of,
    at,
    at_most,
    choice,
    extreme,
    mentions,
    minus,
    replaced,
)

_FARTHEST = 1000


class Problem(NamedTuple):
    body: n.Term
    variable: n.Symbol
    side: int  # 1 for a supremum, and -1 for an infimum
    must_attain: bool = False

    def value_at(self, point: n.Term) -> n.Term:
        return at(self.body, self.variable, point)


class Optimum(NamedTuple):
    value: n.Term
    points: Sequence[n.Term] = ()  # if it must be attained, the best of them is feasible and attains it


def jump(argument: n.Term) -> n.Term:
    """1 for a positive argument, and else 0."""
    return n.Call(ops.INDICATOR, n.event(argument > 0))


def optimum_on(problem: Problem, intervals: Sequence[Interval], work: Workspace) -> Optimum:
    """Over their union. None of them may be empty."""
    problem = problem._replace(body=in_scalars(problem.body, problem.variable))
    points: dict[n.Term, None] = {}
    limits: list[n.Term] = []
    excluded: list[n.Term] = []
    for interval in intervals:
        if ends := _on_both_sides_of_jump(problem, interval):
            points |= dict.fromkeys(ends)
            continue
        closure = _closure(problem, interval, work)
        excluded += [end.point for end in interval if end and end not in closure]
        found, more_limits = _points_and_limits(problem, closure, work)
        points |= dict.fromkeys(found)
        limits += more_limits
    best = work.named(extreme(problem.side, map(problem.value_at, points)))
    if not problem.must_attain:
        return Optimum(extreme(problem.side, [best, *limits]))
    for limit in limits:
        require(at_most(problem.side, limit, best), work)
    for end in excluded:
        require(at_most(problem.side, problem.value_at(end), best, is_strict=True), work)
    return Optimum(best, list(points))


def _on_both_sides_of_jump(problem: Problem, interval: Interval) -> list[n.Term]:
    """If the body depends on nothing but the sign of the variable, two points give all its values."""
    body, variable = problem.body, problem.variable
    if not mentions(body, variable) or mentions(replaced(body, jump(variable), ZERO), variable):
        return []
    low, high = interval
    if any(end and end.is_open for end in interval):
        raise NoClosedForm("a supremum or minimum in it has a jump and an open end")
    left = low.point if low else extreme(-1, [high.point, ZERO]) if high else ZERO
    return [left, high.point if high else extreme(1, [low.point, ONE]) if low else ONE]


def _function(problem: Problem, interval: Interval, work: Workspace) -> Piecewise:
    return piecewise(problem.body, problem.variable, work.signs_in(problem.body), assumption_on(interval, work))


def _closure(problem: Problem, interval: Interval, work: Workspace) -> Interval:
    """With each open end closed, if the body can be continued to it."""
    function = _function(problem, interval, work)
    return Interval(*(End(end.point) if end and function.is_continuous_at(end.point) else end for end in interval))


def _points_and_limits(problem: Problem, interval: Interval, work: Workspace) -> tuple[list[n.Term], list[n.Term]]:
    """The optimum is a value at one of these points of the interval, or one of these limits at its open ends."""
    function, side = _function(problem, interval, work), problem.side
    for operand, op in function.restrictions:
        require_throughout(n.Relation(operand, op, 0), problem.variable, interval, work)
    ends = interval.ends
    if function.trend is not None:
        ends = {direction: end for direction, end in ends.items() if direction == function.trend * side}
    elif None in interval and (lead := _dominant_coefficient(function, side, work)) is not None:
        require(at_most(side, lead, ZERO, is_strict=True), work)
        ends = {direction: end for direction, end in ends.items() if end}
    open_ends = {direction: end for direction, end in ends.items() if not end or end.is_open}
    points = [end.point for end in ends.values() if end and not end.is_open]
    if function.trend is None or open_ends:
        has_limits = all(end and function.is_continuous_at(end.point) for end in open_ends.values())
        candidates = function.candidates(side if has_limits else 0)
        points += [work.named(_moved_into(interval, work.named(point), work)) for point in candidates]
    if not points or any(open_ends.values()):
        points.append(interval.inner_point)
    limits = (_limit(problem, function, direction, end, points, work) for direction, end in open_ends.items())
    return points, [limit for limit in limits if limit is not None]


def _dominant_coefficient(function: Piecewise, side: int, work: Workspace) -> n.Term | None:
    """One whose strict sign makes the optimum finite. None if that would rule out nothing but a coefficient of 0."""
    lead = function.leading_coefficient
    if lead is None or work.bound or decided(at_most(side, lead, ZERO, is_strict=True), work):
        return lead
    return None if decided(at_most(side, lead, ZERO), work) else lead


def _moved_into(interval: Interval, point: n.Term, work: Workspace) -> n.Term:
    """The point itself, if it is in the interval."""
    tests = {
        direction: (end, at_most(direction, point, end.point, is_strict=end.is_open))
        for direction, end in interval.ends.items()
        if end
    }
    inside = []
    for direction, (end, test) in tests.items():
        known = decided(test, work)
        if known is False:
            return interval.inner_point if end.is_open else end.point
        if known is None and end.is_open:
            inside.append(n.event(test))
        elif known is None:
            point = extreme(-direction, [point, end.point])
    return choice(all_of(inside), point, interval.inner_point) if inside else point


def _limit(
    problem: Problem, function: Piecewise, direction: int, end: End | None, points: Sequence[n.Term], work: Workspace
) -> n.Term | None:
    """The limit at an open end. None if the body gets no better on the way there, which may have to be required."""
    if end and function.is_continuous_at(end.point):
        return problem.value_at(end.point)
    limit, divisors = function.limit(end.point if end else None, direction)
    if limit == problem.side * sympy.oo:
        raise NoClosedForm("a supremum or minimum in it is infinite on the sets and maps that were tried")
    for divisor in divisors:
        require(n.Relation(divisor, "!=", 0), work)
    if limit is not None:
        return None if limit.is_infinite else function.algebra.term(limit)
    # Past the last candidate the body is analytic and monotone, so one more value tells which way it goes.
    last = work.named(extreme(direction, points))
    beyond = (last + end.point) / 2 if end else last + direction
    if not end:  # further out, floats could not tell
        require(abs(last) <= _FARTHEST, work)
    require(at_most(problem.side, problem.value_at(beyond), problem.value_at(last)), work)
    return None


def require_throughout(relation: n.Relation, variable: n.Symbol, interval: Interval, work: Workspace) -> None:
    """That it holds at every point of the interval."""
    if not mentions(relation, variable):
        return require(relation, work)
    relation = n.Relation(in_scalars(relation.lhs, variable), relation.op, in_scalars(relation.rhs, variable))
    margin, is_strict = margin_of(relation)
    if relation.op == "!=":  # a continuous function keeps its sign
        gap = minus(relation.lhs, relation.rhs)
        sign = _function(Problem(gap, variable, -1), interval, work).sign_of(gap)
        margin = gap if sign > 0 else -gap if sign < 0 else gap * at(gap, variable, interval.inner_point)
    problem = Problem(margin, variable, -1)
    function = _function(problem, interval, work)
    if not function.restrictions and all(v.is_positive if is_strict else v.is_nonnegative for v in function.values):
        return None
    points, limits = _points_and_limits(problem, interval, work)
    for point in points:
        require(at_most(1, ZERO, problem.value_at(point), is_strict=is_strict), work)
    for limit in limits:
        require(limit >= 0, work)
    return None


def margin_of(relation: n.Relation) -> tuple[n.Term, bool]:
    """A term that is at least 0 just where the relation holds, or positive if the second result is True."""
    left, right = relation.operands
    if relation.op in ("=", "!="):
        distance = n.norm(left - right, "2")
        return (distance, True) if relation.op == "!=" else (-distance, False)
    return minus(left, right) if relation.op[0] == ">" else minus(right, left), len(relation.op) == 1
