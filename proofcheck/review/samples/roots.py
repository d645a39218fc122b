"""A value of one name at which an equation holds, for all samples at once."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from proofcheck.review.samples.arithmetic import Array

_ROUNDS = 8  # an equation that is linear in the name needs one
_STEP = 1e-6
_SOLVED = 1e-11


def root_near(start: Array, residual: Callable[[Array], Array]) -> Array:
    """By the Gauss–Newton method. Both the name and the residual are scalars or columns. A sample may stay unsolved."""
    point, directions = start, np.eye(start.shape[-2])[:, :, None]
    for _ in range(_ROUNDS):
        value = residual(point)
        if len(value) > len(point) or not (np.abs(value) > _SOLVED).any():
            break
        slopes = np.concatenate([(residual(point + _STEP * each) - value) / _STEP for each in directions], axis=-1)
        point = point - np.linalg.pinv(np.nan_to_num(slopes, posinf=0, neginf=0)) @ value
    return point
