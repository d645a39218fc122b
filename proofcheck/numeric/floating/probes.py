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
