"""The operations of a graph, in float64 and in mpmath. An undefined value is NaN."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import islice
from typing import Any

import mpmath
import numpy as np

from proofcheck.errors import ProofcheckError
from proofcheck.numeric.floating import lapack, spectra
from proofcheck.numeric.floating.graph import Array, Node
from proofcheck.numeric.instances import formulas
from proofcheck.numeric.instances.bound_code import FLOAT64
from proofcheck.numeric.instances.formulas import transposed
from proofcheck.numeric.instances.integers import COMPARE

DIGITS = 60
mp = mpmath.MPContext()  # of our own, so that no precision leaks to or from the caller
mp.dps = DIGITS
_WORST_CONDITION = 1e7
FLOAT_TOLERANCE = FLOAT64.tolerance  # how well an instance that was built in floats meets its hypotheses


def size_of(value: Array) -> Array:
    """The largest absolute entry, as a float."""
    return _over_entries(np.maximum, np.abs(value.astype(float, copy=False)))


def _over_entries(operation: np.ufunc, value: Array) -> Array:
    """Reduce each matrix to a scalar."""
    count = value.shape[-2] * value.shape[-1]
    if count == 1:
        return value
    rows = value.reshape(-1, count)
    # NumPy is slow to reduce along a short last axis.
    reduced: Array = operation.reduce(rows, axis=1) if count > 16 else operation.reduce(rows.T.copy(), axis=0)
    return reduced.reshape(*value.shape[:-2], 1, 1)


class Arithmetic:
    """Each public method but `number` and `lift` is an operation: it takes the node, and its arguments' values."""

    noise = 1e-12  # relative error that is put down to rounding
    _spectra = spectra.IN_FLOATS
    _sqrt: Callable[..., Any] = np.sqrt
    _exp: Callable[..., Any] = np.exp
    _log: Callable[..., Any] = np.log
    _tanh: Callable[..., Any] = np.tanh
    _sin: Callable[..., Any] = np.sin
    _cos: Callable[..., Any] = np.cos
    _sinh: Callable[..., Any] = np.sinh
    _pi: Any = np.pi

    def number(self, value: Fraction) -> Any:
        return float(value) if abs(int(value)) < 1e300 else np.nan

    def lift(self, value: Array) -> Array:
        return value

    def fill(self, node: Node) -> Any:
        return np.full((1, *node.shape), self.number(node.data))

    def eye(self, node: Node) -> Any:
        return self.lift(np.eye(*node.shape)[None])

    def basis(self, node: Node) -> Any:
        return self.lift(np.eye(node.shape[0])[None, :, [node.data]])

    def entry(self, node: Node, value: Array) -> Any:
        row, column = node.data
        return value[..., row : row + 1, column : column + 1]

    def counts(self, node: Node) -> Any:
        """How many entries each listed one stands for, in a padded dimension."""
        counts = np.ones((1, *node.shape))
        counts[0, -1, -1] = node.data
        return self.lift(counts)

    def given(self, node: Node) -> Any:
        return node.data if node.data.dtype == object else self.lift(node.data)

    def undefined(self, node: Node) -> Any:
        return self.lift(np.full((1, *node.shape), np.nan))

    def same(self, _: Node, value: Array) -> Any:
        return value

    def add(self, _: Node, *values: Array) -> Any:
        return reduce(np.add, values)

    def negate(self, _: Node, value: Array) -> Any:
        return -value

    def times(self, _: Node, first: Array, second: Array) -> Any:
        return first * second

    def matmul(self, _: Node, first: Array, second: Array) -> Any:
        return first * second if first.shape[-1] == 1 else first @ second

    def transpose(self, _: Node, value: Array) -> Any:
        return transposed(value)

    def divide(self, _: Node, top: Array, bottom: Array) -> Any:
        return top / np.where(bottom == 0, np.nan, bottom)

    def inverse(self, node: Node, value: Array) -> Any:
        if node.shape == (1, 1):
            return self.divide(node, value * 0 + 1, value)
        result = lapack.inverse(value)
        return np.where(size_of(result) * size_of(value) < _WORST_CONDITION, result, np.nan)

    def power(self, node: Node, base: Array) -> Any:
        """To a whole exponent that is not negative."""
        if node.shape == (1, 1):
            return base ** (node.data if base.dtype == object else float(node.data)) + base * 0
        result = base * 0 + self.eye(node)
        for bit in f"{node.data:b}":
            result = result @ result @ base if bit == "1" else result @ result
        return result

    def real_power(self, _: Node, base: Array, exponent: Array) -> Any:
        is_defined = (base > 0) | ((base == 0) & (exponent >= 0))
        is_moderate = size_of(exponent) < 1e9
        return np.where(is_defined & is_moderate, base, np.nan) ** np.where(is_moderate, exponent, 1) + exponent * 0

    def root(self, node: Node, value: Array) -> Any:
        size = np.abs(value) ** self.number(Fraction(1, node.data))
        return np.where(value >= 0, size, -size if node.data % 2 else np.nan)

    def absolute(self, _: Node, value: Array) -> Any:
        return np.abs(value)

    def sqrt(self, _: Node, value: Array) -> Any:
        return self._sqrt(np.where(value >= 0, value, np.nan))

    def exp(self, _: Node, value: Array) -> Any:
        return self._exp(np.where(value < 700, value, np.nan))

    def log(self, _: Node, value: Array) -> Any:
        return self._log(np.where(value > 0, value, np.nan))

    def relu(self, _: Node, value: Array) -> Any:
        return (value + np.abs(value)) / 2

    def tanh(self, _: Node, value: Array) -> Any:
        return self._tanh(value)

    def pi(self, node: Node) -> Any:
        return np.full((1, *node.shape), self._pi)

    def _of_angle(self, function: Callable[..., Any], value: Array) -> Any:
        """A zero stays one, though π is rounded. A huge angle has lost too many digits."""
        result = function(self.lift(np.where(size_of(value) < 1e6, value, np.nan)))
        return np.where(size_of(result) <= 1e-3 * self.noise * size_of(value), result * 0, result)

    def sin(self, _: Node, value: Array) -> Any:
        return self._of_angle(self._sin, value)

    def cos(self, _: Node, value: Array) -> Any:
        return self._of_angle(self._cos, value)

    def tan(self, node: Node, value: Array) -> Any:
        return self.divide(node, self.sin(node, value), self.cos(node, value))

    def sinh(self, _: Node, value: Array) -> Any:
        return self._sinh(np.where(size_of(value) < 700, value, np.nan))

    def cosh(self, node: Node, value: Array) -> Any:
        return (self.exp(node, value) + self.exp(node, -value)) / 2

    def compare(self, node: Node, left: Array, right: Array, *factors: Array) -> Any:
        """1 or 0. Sides that differ by rounding alone are equal, on the scale of the products of the factors."""
        op, counts = node.data
        sizes = map(size_of, factors)
        scale = reduce(np.maximum, [reduce(np.multiply, islice(sizes, count)) for count in counts])
        distance = size_of(left - right)
        gap = distance if op in ("=", "!=") else (left - right).astype(float)
        is_tie = distance <= self.noise * scale
        is_clear = np.isfinite(distance) & (is_tie | (distance > FLOAT_TOLERANCE * scale))
        return self.lift(np.where(is_clear, COMPARE[op](np.where(is_tie, 0, gap), 0), np.nan))

    def where(self, _: Node, event: Array, value: Array, otherwise: Array) -> Any:
        return np.where(event == 0, otherwise, value)

    def max(self, _: Node, *values: Array) -> Any:
        return reduce(np.maximum, values)

    def min(self, _: Node, *values: Array) -> Any:
        return reduce(np.minimum, values)

    def maxabs(self, _: Node, value: Array) -> Any:
        return _over_entries(np.maximum, np.abs(value))

    def norm(self, node: Node, value: Array) -> Any:
        if value.shape[-2:] == (1, 1):
            return np.abs(value)
        if node.data in ("1", "inf"):
            return self.maxabs(node, np.abs(value).sum(axis=-2 if node.data == "1" else -1, keepdims=True))
        if node.data == "F" or 1 in value.shape[-2:] or not value.any():
            return self._sqrt(_over_entries(np.add, value * value))
        if value.shape[-2:] == (2, 2):
            a, b, c, d = value[..., :1, :1], value[..., :1, 1:], value[..., 1:, :1], value[..., 1:, 1:]
            return (self._hypot(a + d, b - c) + self._hypot(a - d, b + c)) / 2
        gram = transposed(value) @ value if value.shape[-2] >= value.shape[-1] else value @ transposed(value)
        if gram.shape[-1] > 2:
            return self._sqrt(np.abs(self._eigenvalues(gram)[..., -1:]))
        a, b, d = gram[..., :1, :1], gram[..., :1, 1:], gram[..., 1:, 1:]
        return self._sqrt((a + d + self._hypot(a - d, 2 * b)) / 2)

    def _hypot(self, first: Array, second: Array) -> Any:
        return self._sqrt(first * first + second * second)

    def _eigenvalues(self, value: Array) -> Any:
        """In ascending order, as a row."""
        return lapack.eigenvalues(value)

    def _eigenvectors(self, value: Array) -> Any:
        _, vectors = lapack.eigensystem(value)
        return vectors

    def eigval(self, node: Node, value: Array) -> Any:
        return self._eigenvalues(value) * self.eye(node) + _unless_symmetric(value)

    def eigvec(self, _: Node, value: Array) -> Any:
        return self._eigenvectors(value) + _unless_symmetric(value)

    def of_matrix(self, node: Node, value: Array) -> Any:
        return self._spectra.value(node.data, value)

    def lp_norm(self, _: Node, value: Array, p: Array) -> Any:
        return spectra.lp_norm(value, p)

    def joined(self, node: Node, *cells: Array) -> Any:
        return spectra.joined(node.data, *cells)

    def piecewise_linear(self, _: Node, point: Array, slopes: Array, knots: Array) -> Any:
        return formulas.piecewise_linear(point, slopes, knots, np.abs, 0.5)

    def potential(self, _: Node, point: Array, weights: Array, slopes: Array, knots: Array) -> Any:
        return formulas.potential(point, weights, slopes, knots, np.abs, 0.5)

    def polynomial(self, node: Node, taps: Array, argument: Array) -> Any:
        return formulas.polynomial(taps, argument, self.eye(node))

    def divided_differences(self, _: Node, taps: Array, first: Array, second: Array) -> Any:
        return formulas.divided_differences(taps, first, second)

    def filter_bounds(self, node: Node, taps: Array, low: Array, high: Array) -> Any:
        return formulas.filter_bounds(taps, low, high, node.data, self.number)

    def lookup(self, node: Node, fresh: Array, *others: Array) -> Any:
        """An arbitrary map takes a fresh value, unless it has met these arguments before."""
        count = node.data
        arguments, result = others[:count], fresh + sum(size_of(argument) * 0 for argument in others[:count])
        for at in reversed(range(count, len(others), count + 1)):
            gaps = (size_of(a - b) - self.noise * size_of(a) for a, b in zip(arguments, others[at:], strict=False))
            result = np.where(reduce(np.maximum, gaps) <= 0, others[at + count], result)
        return result

    def limit(self, node: Node, total: Array, *last: Array) -> Any:
        """An infinite sum, from a partial sum and its last three terms, which must be negligible or geometric."""
        ratio, earlier = (b / np.where(a == 0, 1, a) for a, b in ((last[1], last[2]), (last[0], last[1])))
        is_negligible = sum(map(size_of, last)) <= 1e-14 * size_of(total)
        is_shrinking = np.abs(ratio) < 0.999
        rest = last[2] * ratio / np.where(is_shrinking, 1 - ratio, 1)
        is_geometric = is_shrinking & (np.abs((ratio - earlier) * rest) <= 1e-16 * size_of(total))
        return np.where(is_negligible, total, np.where(is_geometric, total + rest, np.nan))

    def stack(self, node: Node, *values: Array) -> Any:
        """Values for a quantified variable, along a new axis."""
        return np.stack(np.broadcast_arrays(*values))[list(node.data)]

    def call(self, node: Node, *arguments: Array) -> Any:
        """The user's own function, one instance at a time."""
        floats = [argument.astype(float) for argument in arguments]
        front = np.broadcast_shapes((1,), *(value.shape[:-2] for value in floats))
        floats = [np.broadcast_to(value, (*front, *value.shape[-2:])) for value in floats]
        result = np.full((*front, *node.shape), np.nan)
        for at in np.ndindex(front):
            if all(np.isfinite(value[at]).all() for value in floats):
                found = node.data(*(value[at] for value in floats))
                if found.shape != node.shape:
                    raise ProofcheckError(f"bound code gave shape {found.shape}, not {node.shape}: set dimensions=")
                result[at] = found
        return self.lift(result)


class Perturbed(Arithmetic):
    """Floats in which each result of bound code is off by a relative error. It shows how far rounding carries."""

    def __init__(self, error: float, seed: int) -> None:
        self._error, self._rng = error, np.random.default_rng(seed)

    def call(self, node: Node, *arguments: Array) -> Any:
        value = super().call(node, *arguments)
        return value + self._error * size_of(value) * self._rng.choice([-1, 1], value.shape)


def _unless_symmetric(value: Array) -> Array:
    return np.where(size_of(value - transposed(value)) <= 1e-11 * size_of(value), 0.0, np.nan)


class PreciseArithmetic(Arithmetic):
    """The same operations on arrays of mpmath numbers."""

    noise = 1e-45
    _sqrt = np.frompyfunc(mp.sqrt, 1, 1)
    _exp = np.frompyfunc(mp.exp, 1, 1)
    _log = np.frompyfunc(mp.log, 1, 1)
    _tanh = np.frompyfunc(mp.tanh, 1, 1)
    _sin = np.frompyfunc(mp.sin, 1, 1)
    _cos = np.frompyfunc(mp.cos, 1, 1)
    _sinh = np.frompyfunc(mp.sinh, 1, 1)
    _pi = +mp.pi
    _lift: Callable[..., Any] = np.frompyfunc(mp.mpf, 1, 1)

    def __init__(self) -> None:
        self._spectra = spectra.Spectra(
            self.noise,
            self._eigenvalues,
            lambda value: (self._eigenvalues(value), self._eigenvectors(value)),
            lambda value: _each_matrix(_determinant, value)[..., :1, :1],
        )

    def number(self, value: Fraction) -> Any:
        return mp.mpf(value.numerator) / value.denominator

    def lift(self, value: Array) -> Array:
        lifted: Array = self._lift(value)
        return lifted

    def max(self, node: Node, *values: Array) -> Any:
        return super().max(node, *values) + sum(values) * 0  # on objects, NumPy may drop a NaN

    def min(self, node: Node, *values: Array) -> Any:
        return super().min(node, *values) + sum(values) * 0

    def inverse(self, node: Node, value: Array) -> Any:
        result = super().inverse(node, value)
        for _ in range(0 if node.shape == (1, 1) else 3):  # each of Newton's steps doubles the digits
            result = result @ (2 * self.eye(node) - value @ result)
        return result

    def _eigenvalues(self, value: Array) -> Any:
        return _each_matrix(lambda matrix: mp.eigsy(matrix, eigvals_only=True).T, value)[..., :1, :]

    def _eigenvectors(self, value: Array) -> Any:
        return _each_matrix(lambda matrix: mp.eigsy(matrix)[1], value)


def _determinant(matrix: Any) -> Any:
    try:
        return mp.matrix([mp.det(matrix)])
    except TypeError:  # which is how mpmath fails on a column that has no pivot
        return mp.zeros(1)


def _each_matrix(function: Callable[[Any], Any], value: Array) -> Array:
    result = np.full(value.shape, mp.nan, dtype=object)
    for at in np.ndindex(value.shape[:-2]):
        if np.isfinite(value[at].astype(float)).all():
            with suppress(RuntimeError):  # which is how mpmath says that the iteration did not converge
                result[at] = np.array(function(mp.matrix(value[at].tolist())).tolist(), dtype=object)
    return result


FLOATS, PRECISE = Arithmetic(), PreciseArithmetic()
