"""Random values by name and seed. Every variant of a step's context draws the same ones, so they are kept."""

from __future__ import annotations

import zlib
from functools import lru_cache

import numpy as np

from proofcheck.review.samples.arithmetic import Array

SAMPLES = 120
OUTCOMES = 3  # also the size of a set


@lru_cache(maxsize=1024)
def drawn(key: str, shape: tuple[int, int], seed: tuple[int, int], outcomes: int = 1) -> Array:
    """A third of the samples of a scalar are in (0, 1), and another third are positive."""
    generator, size = _generator(f"{key} {shape} {outcomes > 1}", seed), (outcomes, SAMPLES)
    value = generator.normal(size=(*size, *shape)) * np.exp(generator.normal(size=(*size, 1, 1)) / 1.5)
    if shape == (1, 1):
        value[:, 0::3] = generator.uniform(0.02, 0.98, value[:, 0::3].shape)
        value[:, 1::3] = np.abs(value[:, 1::3]) * 2 + 0.02
    value.flags.writeable = False
    return value


@lru_cache(maxsize=1024)
def whole_number(key: str, low: int, high: int, seed: tuple[int, int]) -> int:
    return int(_generator(key, seed).integers(low, high, endpoint=True))


def _generator(key: str, seed: tuple[int, int]) -> np.random.Generator:
    return np.random.default_rng([zlib.crc32(key.encode()), *seed])
