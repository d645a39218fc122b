"""Every call to LAPACK, on batches of matrices. A result is NaN for just those matrices on which it cannot be had.

NumPy itself gives up on a whole batch if one decomposition does not converge, and LAPACK may loop on an infinite entry.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from proofcheck.numeric.floating.graph import Array

_LARGEST = 1e150  # so that the square of an entry is finite


def inverse(matrices: Array) -> Array:
    def invert(floats: Array) -> Array:
        # Singular matrices are common, and setting them aside is faster than failing on them.
        is_regular = (np.linalg.slogdet(floats).sign != 0)[..., None, None]
        return np.where(is_regular, np.linalg.inv(np.where(is_regular, floats, np.eye(floats.shape[-1]))), np.nan)

    return _guarded(invert, matrices, matrices.shape[-2:])


def determinant(matrices: Array) -> Array:
    return _guarded(lambda floats: np.asarray(np.linalg.det(floats))[..., None, None], matrices, (1, 1))


def pseudo_inverse(matrices: Array, cutoff: float) -> Array:
    return _guarded(lambda floats: np.linalg.pinv(floats, cutoff), matrices, matrices.shape[-2:][::-1])


def eigenvalues(symmetric: Array) -> Array:
    """In ascending order, as a row."""
    return _guarded(lambda floats: np.linalg.eigvalsh(floats)[..., None, :], symmetric, (1, symmetric.shape[-1]))


def eigensystem(symmetric: Array) -> tuple[Array, Array]:
    """The eigenvalues as a row, and the eigenvectors as columns."""

    def stacked(floats: Array) -> Array:
        spectrum, vectors = np.linalg.eigh(floats)
        return np.concatenate([spectrum[..., None, :], vectors], axis=-2)

    size = symmetric.shape[-1]
    both = _guarded(stacked, symmetric, (size + 1, size))
    return both[..., :1, :], both[..., 1:, :]


def nearest_orthogonal(matrices: Array) -> Array:
    def polar_factor(floats: Array) -> Array:
        is_singular = np.linalg.svd(floats, compute_uv=False)[..., -1:, None] < 1e-6
        regular = np.where(is_singular, floats + np.eye(*floats.shape[-2:]) / np.pi, floats)
        left, _, right = np.linalg.svd(regular, full_matrices=False)
        nearest: Array = left @ right
        return nearest

    return _guarded(polar_factor, matrices, matrices.shape[-2:])


def _guarded(function: Callable[[Array], Array], matrices: Array, shape: tuple[int, ...]) -> Array:
    """`shape` is that of the result for one matrix."""
    floats = matrices.astype(float, copy=False)
    if floats.size and not np.abs(floats).max() < _LARGEST:
        is_finite = (np.abs(floats) < _LARGEST).all(axis=(-2, -1), keepdims=True)
        return np.where(is_finite, _guarded(function, np.where(is_finite, floats, 0.0), shape), np.nan)
    try:
        return function(floats)
    except np.linalg.LinAlgError:
        if floats.ndim == 2:
            return np.full(shape, np.nan)
        return np.stack([_guarded(function, part, shape) for part in floats])
