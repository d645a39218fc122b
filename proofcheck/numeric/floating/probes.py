"""Sample values for quantified variables. They screen maps; only the exact side checks all values."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, product

import numpy as np

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Forall
from proofcheck.numeric.floating.compile_graph import GraphBuilder, Scope, given
from proofcheck.numeric.floating.graph import Array, Node, Shape
from proofcheck.numeric.floating.values import Constraint

# Each row gives the first two variables as multiples of one direction.
_ON_A_LINE = np.array(
    [(1e5, 0), (0, 1e5), (-1e5, -2e5), (2e5, 1e5), (-1e5, 1e5), (0, 0), (1e-2, -2e-2), (-1e-2, 3e-2), (1, 0), (0, -1)]
)
FEW, MANY = len(_ON_A_LINE), 40
_MAX_POINTS = 7
_NEIGHBOUR = 1e-3
_MARGIN = 1e-9  # so that neither rounding nor a strict guard excludes an end


@lru_cache(maxsize=256)
def sample_points(shape: Shape, position: int, count: int) -> Array:
    """Points on the diagonal, on the axes, and anywhere; near and far."""
    shared, own = np.random.default_rng(0), np.random.default_rng(position + 1)
    directions = np.ones((count, *shape))
    axes = np.eye(shape[0] * shape[1]).reshape(-1, *shape)
    directions[FEW::2] = axes[np.arange(len(directions[FEW::2])) % len(axes)]
    sizes = 10.0 ** shared.choice([-1, 0, 0, 0.5, 1, 5], (count, 1, 1))
    samples = directions * own.normal(size=(count, 1, 1))
    samples[FEW + 1 :: 2] = own.normal(size=samples[FEW + 1 :: 2].shape)
    samples *= sizes
    samples[:FEW] = directions[:FEW] * np.roll(_ON_A_LINE[:, position % 2], position // 2)[:, None, None]
    return samples[:, None]


@lru_cache(maxsize=16)
def _fractions(position: int, count: int) -> Array:
    """Places inside an interval. Two variables meet at its corners, as close neighbours on a grid, and anywhere."""
    corners = np.roll([0.0, 0.0, 1.0, 1.0], position)
    grid = np.linspace(0, 1 - _NEIGHBOUR, count // 2) + position % 2 * _NEIGHBOUR
    anywhere = np.random.default_rng(position).random(count - len(corners) - len(grid))
    return np.concatenate([corners, grid, anywhere]).clip(_MARGIN, 1 - _MARGIN).reshape(count, 1, 1, 1)


def _interval(claim: Forall, variable: n.Symbol) -> tuple[n.Term, n.Term] | None:
    """The ends between which the guard keeps a scalar. Samples from the whole line would seldom fall there."""
    ends = {}
    for bound in map(n.holding, claim.guard if variable.sort.is_scalar else ()):
        for side, other, is_left in ((bound.lhs, bound.rhs, True), (bound.rhs, bound.lhs, False)):
            if side == variable and bound.op[0] in "<>" and n.names_in(other).keys().isdisjoint(claim.variables):
                ends["high" if is_left == (bound.op[0] == "<") else "low"] = other
    return (ends["low"], ends["high"]) if len(ends) == 2 else None


def probed(builder: GraphBuilder, claim: Forall, scope: Scope, count: int) -> Constraint:
    """The claim at fixed samples around the centre of its maps."""
    theory = builder.theory
    centres = [theory.centres.get(theory.partners.get(name, name)) for name in n.names_in(claim.relation)]
    values = dict(scope)
    for position, variable in enumerate(claim.variables):
        points = sample_points(builder.shape(variable.sort), position, count)
        if (repeats := builder.count_of_last(variable.sort)) > 1:  # or that entry would outweigh the others
            points = points.copy()
            points[..., -1, -1] /= np.sqrt(repeats)
        samples = given(points)
        centre = next((c for c in centres if c is not None and c.sort == variable.sort), None)
        values[variable] = samples if centre is None else builder.make("add", samples, builder.member((centre, ())))
        if count > FEW and (ends := _interval(claim, variable)):
            low, high = (builder.node(end, scope) for end in ends)
            part = builder.make("times", given(_fractions(position, count)), builder.minus(high, low))
            values[variable] = builder.make("add", low, part)
    return _without_recording_points(builder, claim, values)


def at_points(builder: GraphBuilder, claim: Forall, scope: Scope, points: Sequence[Node]) -> Constraint | None:
    """The claim at the points that a proof of the step would use."""
    shapes = [builder.shape(variable.sort) for variable in claim.variables]
    choices = [[point for point in points if point.shape == shape][:_MAX_POINTS] for shape in shapes]
    tuples = list(islice(product(*(range(len(choice)) for choice in choices)), _MAX_POINTS**2))
    if not tuples:
        return None
    values = dict(scope)
    for variable, choice, picks in zip(claim.variables, choices, zip(*tuples, strict=True), strict=True):
        values[variable] = builder.make("stack", *choice, data=picks)
    return _without_recording_points(builder, claim, values)


def _without_recording_points(builder: GraphBuilder, claim: Forall, values: Scope) -> Constraint:
    known = len(builder.points)
    constraint = builder.guarded(claim, values, is_probed=True)
    del builder.points[known:]
    return constraint
