"""Integrals and extrema in floating point. A function takes many points at once, along the axis of the outcomes."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TypeAlias

import numpy as np

from proofcheck.review.samples.arithmetic import Array, UntestableError, largest

Function: TypeAlias = Callable[[Array], Array]
_STEP, _NODES = 1 / 20, 72  # of the double exponential rule, on each side of its middle
_GRID, _ZOOMS = 33, 8
_FAR = 9.0  # the hyperbolic sine of this is as good as infinity
_PRECISION = 1e-8


def _along_outcomes(values: Array) -> Array:
    return values.reshape(-1, 1, 1, 1)


@cache
def _rule(*, is_endless: bool) -> tuple[Array, Array]:
    """Points of (0, 1) or of (0, ∞), and their weights."""
    t = _along_outcomes(np.arange(-_NODES, _NODES + 1) * _STEP)
    growth, slope = np.exp(np.pi * np.sinh(t)), np.pi * np.cosh(t) * _STEP
    if is_endless:
        return np.sqrt(growth), slope * np.sqrt(growth) / 2
    return growth / (1 + growth), slope * growth / (1 + growth) ** 2


def integral(function: Function, low: Array, high: Array | None) -> Array:
    """NaN where every second point gives another value. `high` is None for infinity."""
    shares, weights = _rule(is_endless=high is None)
    length = 1 if high is None else high - low
    terms = function(low + length * shares) * weights * length
    terms = np.where(np.isfinite(terms) | ((weights > 1e-12) & (weights < 10)), terms, 0)  # as ∞ · 0 is, near an end
    fine, coarse = terms.sum(axis=0, keepdims=True), 2 * terms[::2].sum(axis=0, keepdims=True)
    error = largest(fine - coarse) + largest(terms[-1:]) + largest(terms[:1])
    return np.where(error <= _PRECISION * (largest(fine) + 0.01), fine, np.nan)


def least_on_line(function: Function, low: Array | None, high: Array | None) -> tuple[Array, Array]:
    """The best point and its value, by ever finer grids. NaN where it lies far out."""
    start, end = (np.full((1, 1, 1, 1), far) if x is None else np.arcsinh(x) for x, far in ((low, -_FAR), (high, _FAR)))
    left, right, shares = start, end, _along_outcomes(np.linspace(0, 1, _GRID))
    for _ in range(_ZOOMS):
        grid = left + (right - left) * shares
        grid, values = np.broadcast_arrays(grid, function(np.sinh(grid)))
        best = np.where(np.isnan(values), np.inf, values).argmin(axis=0, keepdims=True)
        point, value = (np.take_along_axis(each, best, axis=0) for each in (grid, values))
        width = (right - left) / (_GRID - 1)
        left, right = np.maximum(point - width, start), np.minimum(point + width, end)
    is_found = (np.abs(point) < _FAR - 2) & (start <= end)
    return np.where(is_found, _polished(function, np.sinh(point), value), np.nan), np.where(is_found, value, np.nan)


def _polished(function: Function, point: Array, value: Array) -> Array:
    """A grid finds a flat minimum to half the digits, and a step of Newton's finds the rest."""
    h = 1e-4 * (np.abs(point) + 0.01)
    far_left, left, right, far_right = np.broadcast_arrays(*(function(point + k * h) for k in (-2, -1, 1, 2)))
    step = h * (8 * (right - left) - far_right + far_left) / 12 / (left + right - 2 * value)
    return np.where(np.abs(step) < h / 10, point - step, point)


def least_of_quadratic(function: Function, size: int) -> tuple[Array, Array]:
    """The best vector and its value. NaN where the function is not strictly convex."""
    unit = np.eye(size)
    pairs = (unit[:, None] + unit[None]).reshape(-1, size)
    points = np.concatenate([np.zeros((1, size)), unit, pairs])[:, None, :, None]
    values = np.broadcast_arrays(function(points), points[..., :1, :])[0][..., 0, 0].T  # for each sample, at each point
    origin, single, double = values[:, :1], values[:, 1 : size + 1], values[:, size + 1 :].reshape(-1, size, size)
    hessian = np.nan_to_num(double - single[:, None] - single[:, :, None] + origin[..., None])
    gradient = single - origin - np.diagonal(hessian, axis1=1, axis2=2) / 2
    spectrum = np.linalg.eigvalsh(hessian)
    is_convex = (spectrum[:, 0] > 1e-4 * np.abs(spectrum).max(axis=1))[:, None, None]
    best = np.where(is_convex, -np.linalg.solve(np.where(is_convex, hessian, unit), gradient[..., None]), np.nan)
    value, expected = function(best[None]), origin[..., None] + gradient[:, None] @ best / 2
    if (np.abs(value - expected) > 1e-6 * (1 + np.abs(value) + np.abs(origin[..., None]))).any():
        raise UntestableError
    return best[None], value


def order_of(costs: list[Array]) -> Array:
    """A number that is the same for two lists just if they are in the same order."""
    pairs = [(a, b) for i, a in enumerate(costs) for b in costs[:i]]
    digits = [np.where(np.abs(a - b) > 1e-9 * (np.abs(a) + np.abs(b)), a < b, np.nan) for a, b in pairs]
    return np.asarray(sum(digit * 2.0**i for i, digit in enumerate(digits)))
