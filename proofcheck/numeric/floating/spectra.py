"""Functions of a square matrix, on batches of floats or of mpmath numbers. An undefined value is NaN."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from proofcheck.numeric.floating import lapack
from proofcheck.numeric.floating.graph import Array
from proofcheck.numeric.instances.formulas import transposed
from proofcheck.operators.records import MatrixFunction


class Spectra(NamedTuple):
    noise: float  # relative error that is put down to rounding
    eigenvalues: Callable[[Array], Array]  # in ascending order, as a row
    eigensystem: Callable[[Array], tuple[Array, Array]]
    determinant: Callable[[Array], Array]

    def value(self, name: MatrixFunction, matrix: Array) -> Any:
        size = _largest(matrix)
        if name == "det":
            return self._snapped(self.determinant(matrix), _largest(matrix, axis=(-1,)).prod(axis=-2, keepdims=True))
        if name == "least singular value":  # those of the Gram matrix would keep only half the digits
            zero, count = matrix * 0, matrix.shape[-1]
            spectrum = self.eigenvalues(np.block([[zero, matrix], [transposed(matrix), zero]]))
            return self._snapped(np.abs(spectrum[..., count : count + 1]), size)
        symmetric = (matrix + transposed(matrix)) / 2
        skew = _largest(matrix - symmetric)
        is_symmetric = skew <= 10 * self.noise * size
        if name in ("root", "inverse root"):
            spectrum, vectors = self.eigensystem(symmetric)
            spectrum = self._snapped(spectrum, size)
            is_defined = is_symmetric & (spectrum >= 0 if name == "root" else spectrum > 1e-7 * size)
            return (
                vectors
                * np.where(is_defined, spectrum, np.nan) ** (0.5 if name == "root" else -0.5)
                @ transposed(vectors)
            )
        least = self._snapped(self.eigenvalues(symmetric)[..., :1], size)
        if name == "margin":
            return np.where(is_symmetric, least, np.where(least < 0, least, least * 0) - skew)
        if name == "semidefinite":
            return np.where(is_symmetric & (least >= 0), matrix, np.nan)
        return np.where(is_symmetric, least, np.nan)

    def _snapped(self, value: Array, scale: Array) -> Array:
        """Rounding must not decide whether a singular matrix is one."""
        return np.where(np.abs(value.astype(float)) <= self.noise / 100 * scale, value * 0, value)


def _largest(value: Array, axis: tuple[int, ...] = (-2, -1)) -> Array:
    found: Array = np.abs(value.astype(float, copy=False)).max(axis=axis, keepdims=True)
    return found


def lp_norm(column: Array, p: Array) -> Any:
    """Scaled by its largest entry, so that no power overflows."""
    size = _largest(column)
    exponent = np.where(p >= 1, p, 1)
    total = ((np.abs(column) / np.where(size == 0, 1, size)) ** exponent).sum(axis=-2, keepdims=True)
    return np.where(p >= 1, total ** (1 / exponent) * size, np.nan)


def joined(axis: int, *cells: Array) -> Array:
    front = np.broadcast_shapes(*(cell.shape[:-2] for cell in cells))
    return np.concatenate([np.broadcast_to(cell, (*front, *cell.shape[-2:])) for cell in cells], axis=axis)


IN_FLOATS = Spectra(1e-12, lapack.eigenvalues, lapack.eigensystem, lapack.determinant)
matrix_function = IN_FLOATS.value
