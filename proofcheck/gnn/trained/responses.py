"""The gain and the constant of a filter bank, from its matrix response H(t) = Σ tᵏ Wₖ.

A grid would give too small a value. H(t) lies in the convex hull of its Bernstein coefficients, so their largest norm
is an upper bound, and it falls to the maximum as the interval is split.
"""

import heapq
from math import comb

import numpy as np

from proofcheck.gnn.arithmetic import Array

_RELATIVE_ERROR = 1e-7
_MAX_SPLITS = 200
_ROUNDING = 1e-12  # of the coefficients and of computed eigenvalues, relative to the terms, for each degree


def narrowed(taps: Array) -> Array:
    """Taps with fewer rows, whose responses have the same singular values."""
    count, inputs, outputs = taps.shape
    if inputs <= count * outputs:
        return taps
    return np.array(np.hsplit(np.linalg.qr(np.hstack(list(taps)), mode="r"), count))


def constant(taps: Array, interval: tuple[float, float]) -> float:
    """The largest ‖H[s, t]‖₂. A divided difference is a mean of H′, so this is the largest ‖H′(t)‖₂."""
    return gain(taps[1:] * np.arange(1, len(taps))[:, None, None], interval) if len(taps) > 1 else 0.0


def gain(taps: Array, interval: tuple[float, float], points: Array | None = None) -> float:
    """The largest ‖H(t)‖₂, from above: over the ascending points if they are given, and else over the interval."""
    low, high = interval if points is None else (points[0], points[-1])
    sizes = np.linalg.norm(taps, axis=(1, 2))
    rounding = _ROUNDING * len(taps) * np.polyval(sizes[::-1], max(-low, high))
    if not np.isfinite(rounding):
        raise OverflowError
    pieces: list[tuple[float, float, float]] = []
    attained, new = 0.0, [(low, high)]
    for _ in range(_MAX_SPLITS):
        for low, high in new:
            norms = np.linalg.norm(_bernstein(taps, low, high), 2, axis=(1, 2))
            attained = max(attained, norms[0], norms[-1])
            heapq.heappush(pieces, (-norms.max(), low, high))
        top, low, high = heapq.heappop(pieces)
        if -top <= attained * (1 + _RELATIVE_ERROR) + rounding:
            break
        middle = (low + high) / 2
        if points is None:
            new = [(low, middle), (middle, high)]
        else:
            new = [(low, points[points <= middle][-1]), (points[points >= middle][0], high)]
    return float(rounding - top)


def _bernstein(taps: Array, low: float, high: float) -> Array:
    """Coefficient i of tᵏ is the mean product of k numbers, out of i times `high` and otherwise `low`."""
    degree = len(taps) - 1
    sums = [np.atleast_1d(np.poly([-high] * i + [-low] * (degree - i))) for i in range(degree + 1)]
    return np.tensordot(np.array(sums) / [float(comb(degree, k)) for k in range(degree + 1)], taps, 1)
