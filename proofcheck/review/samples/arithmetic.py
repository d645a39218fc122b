"""The table's operators in floating point. An undefined value is NaN."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import reduce
from typing import Any, NoReturn, TypeAlias

import numpy as np
import numpy.typing as npt

from proofcheck import numeric
from proofcheck import operators as ops
from proofcheck.operators.records import Direction, MatrixFunction
from proofcheck.operators.sorts import Sort, size_of

# The axes are the outcome, the sample, the row and the column. Any of them may have length 1.
Array: TypeAlias = npt.NDArray[Any]
_FUNCTIONS: dict[str, Callable[[Array], Array]] = {"abs": np.abs, "sqrt": np.sqrt, "exp": np.exp, "log": np.log}
_FUNCTIONS |= {"tanh": np.tanh, "relu": lambda value: np.maximum(value, 0)}
_FUNCTIONS |= {"sin": np.sin, "cos": np.cos, "tan": np.tan, "sinh": np.sinh, "cosh": np.cosh}
_FACTORIALS = np.cumprod([1.0, *range(1, 171)])  # all that a float holds
_COMPARISONS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
_ORDERS: dict[ops.NormKind, float] = {"1": 1, "inf": np.inf}
_WORST_CONDITION = 1e4


class UntestableError(Exception):
    """The term has no value here, or takes too much work."""


def constant(value: float) -> Array:
    return np.array(value, dtype=float, ndmin=4)


def is_scalar(value: Array) -> bool:
    return value.shape[-2:] == (1, 1)


def largest(value: Array) -> Array:
    """The largest absolute entry."""
    return np.abs(value) if is_scalar(value) else np.abs(value).max(axis=(-2, -1), keepdims=True)


class Floats:
    """Every dimension has the same size, but for those of matrices written out."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._sizes: dict[str, int] = defaultdict(lambda: size)

    def shape(self, sort: Sort) -> tuple[int, int]:
        return size_of(sort.rows, self._sizes), size_of(sort.columns, self._sizes)

    def identity(self, sort: Sort) -> Array:
        return np.eye(*self.shape(sort))[None, None]

    def add(self, *terms: Array) -> Array:
        return reduce(np.add, terms)

    def negate(self, value: Array) -> Array:
        return -value

    def multiply(self, left: Array, right: Array) -> Array:
        return left * right if is_scalar(left) or is_scalar(right) else left @ right

    def divide(self, top: Array, bottom: Array) -> Array:
        return top / np.where(np.abs(bottom) < 1e-12, np.nan, bottom)

    def power(self, base: Array, exponent: Array) -> Array:
        if is_scalar(base):
            return np.power(base, exponent)
        times = int(exponent.flat[0])
        return np.linalg.matrix_power(self._inverse(base) if times < 0 else base, abs(times))

    def _inverse(self, matrix: Array) -> Array:
        is_regular = np.abs(np.linalg.det(matrix))[..., None, None] > 1e-12
        inverse = np.linalg.inv(np.where(is_regular, matrix, np.eye(matrix.shape[-1])))
        return np.where(is_regular & (largest(inverse) * largest(matrix) < _WORST_CONDITION), inverse, np.nan)

    def transpose(self, value: Array) -> Array:
        return value.swapaxes(-2, -1)

    def function(self, name: str, value: Array) -> Array:
        return _FUNCTIONS[name](value)

    def pi(self) -> Array:
        return constant(np.pi)

    def factorial(self, n: Array) -> Array:
        is_listed = (n >= 0) & (n < len(_FACTORIALS)) & (n == np.rint(n))
        return np.where(is_listed, _FACTORIALS[np.where(is_listed, n, 0).astype(int)], np.nan)

    def binomial(self, n: Array, k: Array) -> Array:
        ways = np.rint(self.factorial(n) / self.factorial(k) / self.factorial(n - k))
        return np.where((n >= 0) & ((k < 0) | (k > n)), 0, ways)

    def compare(self, left: Array, op: str, right: Array) -> Array:
        gap = np.where(largest(left - right) < 1e-12, 0, largest(left - right) if op in ("=", "!=") else left - right)
        holds = _COMPARISONS[op](gap, 0) if op in _COMPARISONS else (gap == 0) == (op == "=")
        return np.where(np.isnan(gap), np.nan, holds)

    def root(self, radicand: Array, degree: Array) -> Array:
        size = np.abs(radicand) ** (1 / degree)
        return np.where(radicand >= 0, size, np.where(degree % 2 == 1, -size, np.nan))

    def extremum(self, name: str, *values: Array) -> Array:
        return reduce(np.maximum if name == "max" else np.minimum, values)

    def norm(self, value: Array, kind: ops.NormKind) -> Array:
        if is_scalar(value):
            return np.abs(value)
        if kind in _ORDERS:
            return np.asarray(np.linalg.norm(value, _ORDERS[kind], axis=(-2, -1), keepdims=True))
        frobenius: Array = np.sqrt(self.total(value * value))
        if kind == "F" or 1 in value.shape[-2:]:
            return frobenius
        is_defined = np.isfinite(frobenius)  # LAPACK refuses the others
        spectral = np.linalg.norm(np.where(is_defined, value, 0), 2, axis=(-2, -1), keepdims=True)
        return np.where(is_defined, spectral, np.nan)

    def maxabs(self, value: Array) -> Array:
        return largest(value)

    def of_matrix(self, name: MatrixFunction, value: Array) -> Array:
        return np.asarray(numeric.matrix_function(name, value))

    def lp_norm(self, value: Array, p: Array) -> Array:
        return np.asarray(numeric.lp_norm(value, p))

    def dual_norm(self, value: Array) -> Array:
        return self.norm(value, "2")

    def joined(self, direction: Direction, *cells: Array) -> Array:
        return numeric.joined(-1 if direction == "beside" else -2, *cells)

    def entrywise(self, left: Array, right: Array) -> Array:
        return left * right

    def _position(self, index: Array, size: int) -> int:
        position = round(float(index.flat[0])) - 1
        if not 0 <= position < size:
            raise UntestableError
        return position

    def entry(self, array: Array, *indices: Array) -> Array:
        given = iter(indices)
        row, column = (self._position(next(given), size) if size > 1 else 0 for size in array.shape[-2:])
        return array[..., row : row + 1, column : column + 1]

    def ones(self, like: Array) -> Array:
        return np.ones((1, 1, like.shape[-2], 1))

    def basis(self, like: Array, index: Array) -> Array:
        return np.eye(like.shape[-2])[None, None][..., [self._position(index, like.shape[-2])]]

    def total(self, value: Array) -> Array:
        total: Array = value.sum(axis=(-2, -1), keepdims=True)
        return total

    def _refuse(self, *_: object) -> NoReturn:
        raise UntestableError

    eigenvalues = eigenvectors = remainder = _refuse
