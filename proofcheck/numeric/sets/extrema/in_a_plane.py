"""An extremum over a vector in dimension 2, where it lies at a corner or on the boundary."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.numeric.sets.extrema.enclosures import enclosed
from proofcheck.numeric.sets.extrema.in_space import Ball, region_of
from proofcheck.numeric.sets.extrema.intervals import decided
from proofcheck.numeric.sets.extrema.on_a_line import Problem
from proofcheck.numeric.sets.extrema.quadratics import affine, degree_of, quadratic
from proofcheck.numeric.sets.shapes import Box
from proofcheck.numeric.sets.terms import ONE, NoClosedForm, Workspace, extreme, mentions, own_symbol


def optimum_in_a_plane(problem: Problem, guard: Sequence[n.Term], box: Box | None, work: Workspace) -> n.Term:
    x = problem.variable
    problem, region = region_of(problem, guard, box, work)
    is_convex = _curves(problem.body, x, problem.side, work)
    work.require(n.Relation(n.Dimension("dimension", x.sort.rows), "=", 2))
    first, second = _axes(x, work)
    if is_convex and (corners := _corners(region, first, second)):
        return extreme(problem.side, (problem.value_at(work.named(corner)) for corner in corners))
    if not isinstance(region, Ball):
        raise NoClosedForm
    degree = degree_of(problem.body, x) if region.centre is None else None
    if not (is_convex or region.is_sphere or (degree or 0) > 0):
        raise NoClosedForm
    # From -1 to 3, this goes once around a square.
    s = own_symbol(x.name)
    direction = (abs(abs(s) - 2) - 1) * first + (1 - abs(s - 1)) * second
    point = region.radius / n.norm(direction, region.kind) * direction
    body = problem.value_at(point if region.centre is None else region.centre + point)
    on_boundary = enclosed(problem._replace(body=body, variable=s), -ONE, n.as_term(3))
    if is_convex or region.is_sphere:
        return on_boundary
    return extreme(problem.side, [on_boundary, problem.value_at(n.Zero(x.sort))])


def _axes(x: n.Symbol, work: Workspace) -> list[n.Term]:
    """The two unit vectors of the axes. They come from an unknown with one positive and one negative entry."""
    source = work.constant(f"axes {x.sort.rows}", x.sort)
    parts = (n.Call(ops.RELU, each) for each in (source, -source))
    return [work.named(part / n.norm(part, "1"), is_forced=True) for part in parts]


def _corners(region: Ball | Box | None, first: n.Term, second: n.Term) -> list[n.Term]:
    if isinstance(region, Box):
        edges = [n.Call(ops.INNER, axis, region.width) * axis for axis in (first, second)]
        return [region.low, region.high, *(region.low + edge for edge in edges)]
    if region is None or region.kind not in ("1", "inf"):
        return []
    directions = (first, second) if region.kind == "1" else (first + second, first - second)
    offsets = [radius * direction for direction in directions for radius in (region.radius, -region.radius)]
    return offsets if region.centre is None else [region.centre + offset for offset in offsets]


def _curves(term: n.Term, x: n.Symbol, side: int, work: Workspace) -> bool:
    """Whether its form makes it convex in x on the whole space, or concave if `side` is -1."""
    if _is_affine(term, x):
        return True
    if term.is_size:
        return side > 0 and _is_affine(term.operand, x)
    if term.operator is ops.POWER and isinstance(term.exponent, n.Number) and term.exponent.value >= 1:
        is_size = term.operand.is_size or term.exponent.value == 2
        return side > 0 and is_size and _curves(term.operand if term.operand.is_size else abs(term.operand), x, 1, work)
    if term.operator is ops.NEGATE:
        return _curves(term.operand, x, -side, work)
    if term.operator in ((ops.ADD, ops.MAX, ops.RELU, ops.EXP) if side > 0 else (ops.ADD, ops.MIN)):
        return all(_curves(operand, x, side, work) for operand in term.operands)
    moving = [operand for operand in term.operands if mentions(operand, x)]
    is_scaled = term.operator is ops.MULTIPLY or (term.operator is ops.DIVIDE and moving == [term.operand])
    if not is_scaled or len(moving) != 1 or not all(operand.sort.is_scalar for operand in term.operands):
        return False
    constants = (operand for operand in term.operands if operand not in moving)
    return all(decided(each >= 0, work) for each in constants) and _curves(moving[0], x, side, work)


def _is_affine(term: n.Term, x: n.Symbol) -> bool:
    with suppress(NoClosedForm):
        if term.sort.is_scalar:
            return quadratic(term, x).square is None
        return term.sort.is_vector and bool(affine(term, x))
    return False
