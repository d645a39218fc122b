"""The constant C of a filter: the maximum of a polynomial over an interval or a square.

A grid would give too small a value, and with it false violations. A polynomial lies between its least and greatest
Bernstein coefficients and takes those at the corners, so subdivision closes in on the maximum from both sides.
"""

import heapq
import itertools
from fractions import Fraction
from functools import lru_cache
from math import comb

import numpy as np

from proofcheck.gnn.arithmetic import Array, Interval, Taps, fractions, over_common_denominator, product

DEFINITIONS = {1: "max |t h'(t)|", 2: "max |h'(t)|", 3: "max |h(b)-h(a)| |a+b| / (2 |b-a|)"}
_RELATIVE_ERROR = Fraction(1, 10**14)
_GUARD_BITS = 256
_MAX_SPLITS = 20_000
_MAX_ADDITIONS = 10**9


@lru_cache(maxsize=1024)
def filter_constant(case: int, taps: Taps, interval: Interval) -> Fraction:
    """C as `DEFINITIONS` has it for this case."""
    if case == 1:
        return largest_value(fractions([k * tap for k, tap in enumerate(taps)]), interval)
    if case == 2:
        return largest_value(fractions([k * tap for k, tap in enumerate(taps)][1:] or [0]), interval)
    # (a + b)/2 times the divided difference of t^k has a^i b^(k-i) once for each i, and the two ends half as often.
    coefficients = fractions(np.zeros((len(taps), len(taps)), dtype=int))
    for k, tap in enumerate(taps[1:], start=1):
        for i in range(k + 1):
            coefficients[i, k - i] = tap / 2 if i in (0, k) else tap
    return largest_value(coefficients, interval)


def largest_value(coefficients: Array, interval: Interval) -> Fraction:
    """The maximum of |p|, from above, for a polynomial in one or two variables that each range over the interval."""
    basis = _bernstein_basis(len(coefficients) - 1, interval)
    exact = product(basis, coefficients)
    if exact.ndim == 2:
        exact = product(exact, basis.T)
    size = np.abs(exact).max()
    if not size:
        return Fraction(0)
    # Fixed point keeps the numbers short. The guard bits put its rounding far below every tolerance.
    unit: Fraction = size / 2 ** (_GUARD_BITS + 2 * len(exact))
    box = exact // unit
    order = itertools.count()
    boxes = [(-np.abs(box).max(), next(order), box)]
    attained = _largest_corner(box)
    for _ in range(min(_MAX_SPLITS, _MAX_ADDITIONS // (box.size * len(box)))):
        if -boxes[0][0] - attained <= attained * _RELATIVE_ERROR:
            break
        for half in _halves(heapq.heappop(boxes)[2]):
            attained = max(attained, _largest_corner(half))
            # Transposing makes the next split cut the other variable.
            heapq.heappush(boxes, (-np.abs(half).max(), next(order), half.T))
    return int(-boxes[0][0]) * unit


@lru_cache(maxsize=16)
def _bernstein_basis(degree: int, interval: Interval) -> Array:
    """Column k holds the Bernstein coefficients of t^k."""
    (low, high), denominator = over_common_denominator(fractions(interval))
    basis = np.empty((degree + 1, degree + 1), dtype=object)
    for k in range(degree + 1):
        # t = low·(1 - s) + high·s, and multiplying by ((1 - s) + s)^(degree - k) raises t^k to the full degree.
        power = np.array([comb(k, i) * low ** (k - i) * high**i for i in range(k + 1)], dtype=object)
        raised = np.convolve(power, np.array([comb(degree - k, i) for i in range(degree - k + 1)], dtype=object))
        basis[:, k] = [Fraction(entry, comb(degree, i) * denominator**k) for i, entry in enumerate(raised)]
    return basis


def _largest_corner(box: Array) -> int:
    return int(np.abs(box[np.ix_(*[[0, -1]] * box.ndim)]).max())


def _halves(box: Array) -> tuple[Array, Array]:
    """De Casteljau's algorithm along the first axis."""
    left, right = np.empty_like(box), np.empty_like(box)
    row = box
    for level in range(len(box)):
        left[level], right[-1 - level] = row[0] >> level, row[-1] >> level
        row = row[:-1] + row[1:]
    return left, right
