"""LAPACK's decompositions can fail to converge, and NumPy then gives up on the whole batch."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from proofcheck.numeric.floating.graph import Array


def decomposed(function: Callable[[Array], Array], matrices: Array, shape: tuple[int, ...] | None = None) -> Array:
    """The function of each matrix: NaN for just those on which LAPACK fails. `shape` is that of one result."""
    try:
        return function(matrices)
    except np.linalg.LinAlgError:
        if matrices.ndim == 2:
            return np.full(shape or matrices.shape, np.nan)
        return np.stack([decomposed(function, part, shape) for part in matrices])
