"""The change of the shift, and the removal of an edge, that move the output most."""

import numpy as np
from scipy.linalg import eigh_tridiagonal

from proofcheck.gnn.arithmetic import Array
from proofcheck.gnn.trained.bounds import size
from proofcheck.gnn.trained.passes import Passes

LISTED = 5
EXACT_SIZE = 10**7  # up to this value of edges × (nodes + edges), every edge is removed in turn
_PROBES = 32
_LEAST_LEADERS, _MOST_LEADERS = 50, 250
_BLOCK = 2**16  # numbers that are gathered at a time
_LANCZOS_STEPS, _LANCZOS_RESIDUAL = 500, 1e-7


def worst_coefficient(passes: Passes) -> float:
    """The spectral norm of the Jacobian J on symmetric directions, by Lanczos on J Jᵀ, which acts on outputs."""
    shifted = passes.shifted
    gram = shifted.T @ shifted

    def squared(weights: Array) -> Array:
        factor = passes.gradient(weights)  # Jᵀ gives the symmetric part of factor·shiftedᵀ
        return passes.derivative((factor @ gram + shifted @ (factor.T @ shifted)) / 2)

    # Only the largest value is wanted, so lost orthogonality does no harm. ARPACK would keep twenty vectors, look at
    # the residual only after as many steps, and fail where dead units make J zero.
    vector = np.random.default_rng(0).normal(size=passes.output.shape)
    vector, previous = vector / size(vector), 0 * vector
    diagonal: list[float] = []
    beside = [0.0]
    for step in range(_LANCZOS_STEPS):
        image = squared(vector) - beside[-1] * previous
        diagonal.append(float(np.vdot(vector, image)))
        image -= diagonal[-1] * vector
        if not np.isfinite(length := size(image)):
            raise OverflowError
        (largest,), ritz = eigh_tridiagonal(diagonal, beside[1:], select="i", select_range=(step, step))
        if length * abs(ritz[-1, 0]) <= _LANCZOS_RESIDUAL * abs(largest):
            break
        vector, previous = image / length, vector
        beside.append(length)
    return float(np.sqrt(max(largest, 0)))


def edge_changes(passes: Passes) -> dict[int, float]:
    """How far the removal of an edge moves the output: for every edge, or in a large graph for the likely leaders."""
    shift = passes.network.S
    count = len(shift.edges)

    def change(edge: int) -> float:
        return size(passes.outputs_on(shift.without(edge))[-1] - passes.output)

    if count * (shift.n + count) <= EXACT_SIZE:
        return {edge: change(edge) for edge in range(count)}
    estimates = first_order_changes(passes)
    changes: dict[int, float] = {}
    understated = 1.0
    for edge in np.argsort(-estimates, kind="stable")[:_MOST_LEADERS].tolist():
        # Stop when an edge would not be listed even if its estimate were as much too low as any so far.
        if len(changes) >= _LEAST_LEADERS and estimates[edge] * understated <= sorted(changes.values())[-LISTED]:
            break
        changes[edge] = change(edge)
        understated = max(understated, changes[edge] / estimates[edge] if estimates[edge] else 1)
    return changes


def first_order_changes(passes: Passes) -> Array:
    """Estimates ‖J(S without e − S)‖ for every edge e. Its square is the mean of ⟨u, J(…)⟩² over random signs u."""
    shift, shifted, random = passes.network.S, passes.shifted, np.random.default_rng(0)
    blocks = np.array_split(shift.edges, 1 + len(shift.edges) * shifted.shape[1] // _BLOCK)
    squares = np.zeros(len(shift.edges))
    for _ in range(_PROBES):
        factor = passes.gradient(random.choice([-1.0, 1.0], size=passes.output.shape))
        on_edges = [
            np.vecdot(factor[i], shifted[j]) + np.vecdot(factor[j], shifted[i]) for i, j in map(np.transpose, blocks)
        ]
        squares += shift.removal_effects(np.concatenate(on_edges) / 2, np.vecdot(factor, shifted)) ** 2
    return np.sqrt(squares / _PROBES)
