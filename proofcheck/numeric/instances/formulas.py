"""The maps that instances are made of. Each formula serves floats, mpmath and exact numbers, batched or not.

A ridge map is u ↦ b + A φ(u − c). The function φ acts on each entry. It has φ(0) = 0, and three slopes: left of the
knot −|p|, between the knots, and right of the knot |q|.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import comb
from typing import Any

import numpy as np

FILTER_DEGREE = 3


def entries(column: Any) -> list[Any]:
    return [column[..., i : i + 1, :] for i in range(column.shape[-2])]


def transposed(value: Any) -> Any:
    return np.swapaxes(value, -1, -2)


def diagonal_of(value: Any) -> Any:
    return np.diagonal(value, axis1=-2, axis2=-1)[..., None]


def _kinks(point: Any, slopes: Any, knots: Any, absolute: Callable[[Any], Any]) -> list[tuple[Any, Any]]:
    """For each side whose slope is not the middle one: the change of slope, and twice the distance past the knot."""
    left, middle, right = entries(slopes)
    found = []
    for side, slope, knot in zip((-1, 1), (left, right), entries(knots), strict=True):
        if (slope != middle).any():
            past = point * side - absolute(knot)
            found.append((slope - middle, (past + absolute(past)) * side))
    return found


def piecewise_linear(point: Any, slopes: Any, knots: Any, absolute: Callable[[Any], Any], half: Any) -> Any:
    """φ(point)."""
    kinks = _kinks(point, slopes, knots, absolute)
    return sum((change * half * past for change, past in kinks), entries(slopes)[1] * point)


def potential(point: Any, weights: Any, slopes: Any, knots: Any, absolute: Callable[[Any], Any], half: Any) -> Any:
    """The function with gradient A φ(point), if A is diagonal, or symmetric with φ linear."""
    total = entries(slopes)[1] * (point * (weights @ point)).sum(axis=-2, keepdims=True)
    for change, past in _kinks(point, slopes, knots, absolute):
        total = total + change * half * half * (past * past * diagonal_of(weights)).sum(axis=-2, keepdims=True)
    return total * half


def polynomial(taps: Any, argument: Any, identity: Any) -> Any:
    *lower, top = entries(taps)
    total = top * identity
    for tap in reversed(lower):
        total = total @ argument + tap * identity
    return total


def divided_differences(taps: Any, first: Any, second: Any) -> Any:
    """Entry (i, j) is h[s, t] at the i-th diagonal entry s of the first matrix and the j-th, t, of the second."""
    s, t = diagonal_of(first), transposed(diagonal_of(second))
    total, quotient, power = (s + t) * 0, (s + t) * 0 + 1, t
    for tap in entries(taps)[1:]:
        total, quotient, power = total + tap * quotient, quotient * s + power, power * t
    return total


def filter_bounds(taps: Any, low: Any, high: Any, is_integral: bool, number: Callable[[Fraction], Any]) -> Any:
    """Bernstein coefficients of h[s, t], or of (s + t) h[s, t] / 2, on [low, high]². They enclose its values."""
    degree = taps.shape[-2] - 1

    def monomial(power: int) -> Any:
        lows, highs = _powers(low, power), _powers(high, power)
        rows = []
        for at in range(degree + 1):
            weights = [
                Fraction(comb(at, j) * comb(degree - at, power - j), comb(degree, power)) for j in range(power + 1)
            ]
            rows.append(sum(highs[j] * lows[power - j] * number(weight) for j, weight in enumerate(weights)))
        return np.concatenate(np.broadcast_arrays(*rows), axis=-2)

    basis = [monomial(power) for power in range(degree + 1)]
    shifts: Sequence[tuple[int, int]] = ((1, 0), (0, 1)) if is_integral else ((0, 0),)
    total = basis[0] * 0
    for k, tap in enumerate(entries(taps)):
        for i in range(k):
            for a, b in shifts:
                total = total + tap * basis[i + a] * transposed(basis[k - 1 - i + b])
    return total * number(Fraction(1, len(shifts)))


def _powers(value: Any, highest: int) -> list[Any]:
    powers = [value * 0 + 1]
    for _ in range(highest):
        powers.append(powers[-1] * value)
    return powers
