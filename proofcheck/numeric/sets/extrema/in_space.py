"""The supremum or infimum over a vector of any dimension, in closed form.

A definite quadratic is best at a projection. Any other body must depend on the vector through one scalar, such as
⟨b, x⟩ or ‖A x‖, whose values fill a known interval.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.numeric.sets.extrema.intervals import End, Interval, decided, require
from proofcheck.numeric.sets.extrema.on_a_line import Optimum, Problem, optimum_on
from proofcheck.numeric.sets.extrema.piecewise import piecewise
from proofcheck.numeric.sets.extrema.quadratics import affine, degree_of, extreme_eigenvalue, is_euclidean, quadratic
from proofcheck.numeric.sets.shapes import Box
from proofcheck.numeric.sets.terms import (
    ONE,
    ZERO,
    NoClosedForm,
    Workspace,
    at,
    at_most,
    extreme,
    mentions,
    own_symbol,
    replaced,
    without_zeros,
)

_DUAL: dict[str, ops.NormKind] = {"1": "inf", "2": "2", "inf": "1"}
_ONLY_ON_A_LINE = "a supremum or minimum in it runs over a set that has a closed form only in dimension 1"
_INVERSE_EXPONENT = {"1": 2, "2": 1, "inf": 0}  # twice 1/p


class Ball(NamedTuple):
    kind: ops.NormKind
    centre: n.Term | None
    radius: n.Term
    is_sphere: bool = False


Region: TypeAlias = Ball | Box | None  # None is the whole space


def optimum_in(problem: Problem, guard: Sequence[n.Term], box: Box | None, work: Workspace) -> Optimum:
    """Where the guard holds, or in the box. A point is given only for some bodies."""
    x = problem.variable
    problem, region = region_of(problem, guard, box, work)
    if isinstance(region, Ball) and region.is_sphere:
        work.require(n.Dimension("dimension", x.sort.rows) >= 2)  # so that it is connected
        radius = n.norm(x if region.centre is None else x - region.centre, region.kind)
        problem = problem._replace(body=replaced(problem.body, radius, region.radius))
    if not mentions(problem.body, x):
        return Optimum(problem.body)
    if (point := _best_point(problem, region, work)) is not None:
        return Optimum(problem.value_at(point), [point])
    return Optimum(_through_one_scalar(problem, region, work))


def region_of(problem: Problem, guard: Sequence[n.Term], box: Box | None, work: Workspace) -> tuple[Problem, Region]:
    """A region over which the optimum is the same."""
    x = problem.variable
    if not x.sort.is_vector or (box and guard):
        raise NoClosedForm(_ONLY_ON_A_LINE)
    problem = problem._replace(body=_with_norms(problem.body, x))
    return problem, box or _ball(problem, [n.holding(_with_norms(event, x)) for event in guard], work)


def as_vector_problem(problem: Problem, guard: Sequence[n.Term], work: Workspace) -> tuple[Problem, list[n.Term]]:
    """For a matrix E with ‖E‖ ≤ r that stands only in one product E v, which is then any vector within r ‖v‖ of 0."""
    if len(guard) != 1:
        raise NoClosedForm(_ONLY_ON_A_LINE)
    matrix, bound = problem.variable, n.holding(guard[0])
    size, radius = bound.operands if bound.op == "<=" else bound.operands[::-1]
    body = _distributed(problem.body, matrix)
    image = next((term for term in n.walk(body) if term.sort.is_vector and term.factors[0] == matrix), None)
    is_ball = bound.op in ("<=", ">=") and size.norm_kind in ("", "2", "F") and size.operand == matrix
    if not is_ball or image is None or mentions(radius, matrix):
        raise NoClosedForm(_ONLY_ON_A_LINE)
    vector, x = n.multiplied(image.factors[1:]), own_symbol(matrix.name, image.sort)
    if mentions(body := replaced(body, image, x), matrix) or mentions(vector, matrix) or not vector.sort.is_vector:
        raise NoClosedForm(_ONLY_ON_A_LINE)
    require(radius >= 0, work)
    return problem._replace(body=body, variable=x), [n.event(n.norm(x, "2") <= radius * n.norm(vector, "2"))]


def _distributed(term: n.Term, matrix: n.Symbol) -> n.Term:
    """With (A + E) v as A v + E v."""
    if not isinstance(term, n.Call) or not mentions(term, matrix):
        return term
    first, *rest = term.factors
    if rest and first.operator is ops.ADD and first.sort == matrix.sort:
        return n.added([_distributed(n.multiplied([part, *rest]), matrix) for part in first.operands])
    if rest and first.operator is ops.NEGATE:
        return -_distributed(n.multiplied([first.operand, *rest]), matrix)
    return n.with_operands(term, [_distributed(operand, matrix) for operand in term.operands])


def _with_norms(term: n.Term, x: n.Symbol) -> n.Term:
    """With one spelling for the Euclidean norm, also in ⟨x, x⟩ and xᵀx."""
    if not isinstance(term, n.Call) or not mentions(term, x):
        return term
    if term in (n.Call(ops.INNER, x, x), x.T * x):
        return n.norm(x, "2") ** 2
    operands = [_with_norms(operand, x) for operand in term.operands]
    return n.norm(operands[0], "2") if is_euclidean(term) else n.with_operands(term, operands)


def _ball(problem: Problem, guard: Sequence[n.Relation], work: Workspace) -> Ball | None:
    x = problem.variable
    sizes = (term for term in n.walk(problem.body) if term.norm_kind and term.operand == x)
    size = next(sizes, n.norm(x, "2"))
    bounds = [each for each in guard if not _excludes_zero(each, x)]
    if len(bounds) > 1:
        raise NoClosedForm(_ONLY_ON_A_LINE)
    ball = _bounded_by(bounds[0], problem, work) if bounds else None
    if len(bounds) == len(guard):
        return ball
    # Without 0, the body must be the same all along each ray.
    if degree_of(problem.body, x) != 0 or (ball and ball.centre is not None):
        raise NoClosedForm(_ONLY_ON_A_LINE)
    if ball:
        require(ball.radius > 0, work)
    return Ball(size.norm_kind or "2", None, ONE, is_sphere=True)


def _excludes_zero(relation: n.Relation, x: n.Symbol) -> bool:
    sides = [side for side in relation.operands if side != ZERO and not isinstance(side, n.Zero)]
    if len(sides) != 1 or not (sides[0] == x or (sides[0].is_size and sides[0].operand == x)):
        return False
    return relation.op in ("!=", ">" if relation.lhs == sides[0] else "<")


def _bounded_by(relation: n.Relation, problem: Problem, work: Workspace) -> Ball:
    x = problem.variable
    size, radius = relation.operands if mentions(relation.lhs, x) else relation.operands[::-1]
    is_inside = relation.op == "=" or relation.op[0] == ("<" if size == relation.lhs else ">")
    is_open = relation.op in ("<", ">")  # a continuous body has the same supremum on the closed ball
    if not is_inside or (is_open and problem.must_attain) or mentions(radius, x):
        raise NoClosedForm
    require(radius > 0 if is_open else radius >= 0, work)
    if size.operator is ops.POWER and size.exponent == n.Number("2"):
        size, radius = size.operand, radius if radius == ONE else n.Call(ops.SQRT, radius)
    if size.norm_kind:
        first, *rest = size.operand.addends
        if size.operand == x:
            return Ball(size.norm_kind, None, radius, relation.op == "=")
        if first == x and len(rest) == 1 and rest[0].operator is ops.NEGATE and not mentions(rest[0], x):
            return Ball(size.norm_kind, rest[0].operand, radius, relation.op == "=")
    raise NoClosedForm


def _best_point(problem: Problem, region: Region, work: Workspace) -> n.Term | None:
    """For a quadratic that curves the right way, which may have to be required."""
    body, x, side = problem.body, problem.variable, problem.side
    try:
        square, linear = quadratic(body**2 if is_euclidean(body) and side < 0 else body, x)
    except NoClosedForm:
        return None
    is_round = isinstance(region, Ball) and region.kind == "2" and not region.is_sphere
    if square is None or (isinstance(region, Ball) and (not is_round or linear is None)):
        return None
    if not square.sort.is_scalar:
        if region is not None:
            return None
        hessian = work.named(square + square.T)
        work.require(at_most(side, extreme_eigenvalue(side, hessian), ZERO, is_strict=True))
        return n.Zero(x.sort) if linear is None else work.named(-(hessian**-1 * linear))
    curves_right = at_most(side, square, ZERO, is_strict=True)
    if decided(curves_right, work) is False:
        return None
    require(curves_right, work)
    point = n.Zero(x.sort) if linear is None else work.named(-linear / (2 * square))
    if not isinstance(region, Ball):
        return work.named(region.nearest(point)) if region else point
    require(region.radius > 0, work)
    offset = point if region.centre is None else point - region.centre
    shrunk = region.radius / extreme(1, [region.radius, n.norm(offset, "2")]) * offset
    return work.named(shrunk if region.centre is None else region.centre + shrunk)


def _through_one_scalar(problem: Problem, region: Region, work: Workspace) -> n.Term:
    x = problem.variable
    scalar = own_symbol(x.name)
    if any(isinstance(term, n.Bind) and mentions(term, x) for term in n.walk(problem.body)):
        raise NoClosedForm
    parts = dict.fromkeys(term for term in n.walk(problem.body) if term.sort.is_scalar and mentions(term, x))
    for part in reversed(parts):
        if part.is_event or mentions(body := replaced(problem.body, part, scalar), x):
            continue
        on_line = problem._replace(body=body, variable=scalar)
        with suppress(NoClosedForm):
            if part.norm_kind and part.operand.sort.is_vector:
                low, high = _range_of_norm(part, on_line, x, region, work)
            else:
                low, high = _range_of_quadratic(part, x, region)
            values = Interval(*(None if end is None else End(work.named(without_zeros(end))) for end in (low, high)))
            with work.binding(scalar):
                return optimum_on(on_line, [values], work).value
    raise NoClosedForm


def _range_of_norm(
    size: n.Term, on_line: Problem, x: n.Symbol, region: Region, work: Workspace
) -> tuple[n.Term, n.Term | None]:
    kind = size.norm_kind or "2"
    factor, offset = affine(size.operand, x)
    if factor.sort.is_scalar and not isinstance(region, Ball):
        require(n.Relation(factor, "!=", 0), work)
        if region is None:
            return ZERO, None
        if kind == "any":
            raise NoClosedForm("a supremum or minimum in it has no closed form for an arbitrary norm")
        zero = n.Zero(x.sort) if offset is None else -offset / factor
        return at(size, x, region.nearest(zero)), abs(factor) * n.norm(region.reach_from(zero), kind)
    if not isinstance(region, Ball):
        raise NoClosedForm
    is_centred = offset is None and region.centre is None
    if factor.sort.is_scalar:
        radius = abs(factor) * region.radius
        if kind == region.kind:
            middle = at(size, x, _centre(region, x))
            return abs(middle - radius) if region.is_sphere else extreme(1, [middle - radius, ZERO]), middle + radius
        if is_centred and "any" not in (kind, region.kind):
            low = radius / _largest_ratio(region.kind, kind, x) if region.is_sphere else ZERO
            return low, radius * _largest_ratio(kind, region.kind, x)
    if not is_centred or kind != region.kind:
        raise NoClosedForm
    high = region.radius * n.norm(factor, kind)
    function = piecewise(on_line.body, on_line.variable, work.signs_in(on_line.body), "nonnegative")
    if not region.is_sphere or (function.trend == on_line.side and not function.restrictions):
        return ZERO, high
    if kind == "2":
        least = extreme(1, [extreme_eigenvalue(-1, work.named(factor.T * factor)), ZERO])
        return region.radius * n.Call(ops.SQRT, least), high
    if not factor.sort.is_square:
        raise NoClosedForm
    return region.radius / n.norm(factor**-1, kind), high


def _centre(ball: Ball, x: n.Symbol) -> n.Term:
    return n.Zero(x.sort) if ball.centre is None else ball.centre


def _largest_ratio(top: str, bottom: str, x: n.Symbol) -> n.Term:
    """Of two of the norms 1, 2 and ∞."""
    dimension = n.Dimension("dimension", x.sort.rows)
    gain = _INVERSE_EXPONENT[top] - _INVERSE_EXPONENT[bottom]
    return ONE if gain <= 0 else n.Call(ops.SQRT, dimension) if gain == 1 else dimension


def _range_of_quadratic(part: n.Term, x: n.Symbol, region: Region) -> tuple[n.Term, n.Term | None]:
    square, linear = quadratic(part, x)
    if square is None and linear is not None:
        if isinstance(region, Box):
            rising, falling = (n.Call(ops.INNER, n.Call(ops.RELU, each), region.width) for each in (linear, -linear))
            return at(part, x, region.low) - falling, at(part, x, region.low) + rising
        if region and region.kind in _DUAL:
            reach = region.radius * n.norm(linear, _DUAL[region.kind])
            return at(part, x, _centre(region, x)) - reach, at(part, x, _centre(region, x)) + reach
    is_round = isinstance(region, Ball) and region.kind == "2" and region.centre is None
    if square is None or linear is not None or not is_round or not isinstance(region, Ball):
        raise NoClosedForm
    ends = []
    for side in (-1, 1):
        value = square if square.sort.is_scalar else extreme_eigenvalue(side, (square + square.T) / 2)
        value = value if region.is_sphere else extreme(side, [value, ZERO])
        ends.append(at(part, x, n.Zero(x.sort)) + region.radius**2 * value)
    return ends[0], ends[1]
