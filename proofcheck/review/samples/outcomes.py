"""The outcomes of a model, with their probabilities.

Where the text states independence, an outcome is a toss of several coins, and each independent quantity has its own.
"""

from __future__ import annotations

import numpy as np

from proofcheck.review.samples.arithmetic import Array, UntestableError
from proofcheck.review.samples.draws import OUTCOMES, drawn

_COINS = 5
_SIDES = np.arange(2**_COINS) >> np.arange(_COINS)[:, None] & 1  # of each coin, in each outcome


class Outcomes:
    def __init__(self, seed: tuple[int, int], *, has_independence: bool) -> None:
        self._seed, self._count = seed, 2**_COINS if has_independence else OUTCOMES
        self._coins: dict[str, int] = {}
        self._weights: dict[str, Array] = {}

    def dependent(self, key: str, shape: tuple[int, int]) -> Array:
        return drawn(key, shape, self._seed, self._count)

    def independent(self, owner: str, key: str, shape: tuple[int, int]) -> Array:
        """Of all that have another owner."""
        if owner not in self._coins and len(self._coins) == _COINS:
            raise UntestableError
        value: Array = drawn(key, shape, self._seed, 2)[_SIDES[self._coins.setdefault(owner, len(self._coins))]]
        return value

    def mean(self, value: Array, sign: str = "") -> Array:
        """Each sign has its own distribution."""
        if sign not in self._weights:
            weights = np.abs(self.dependent(f"weights {sign}", (1, 1)))
            if self._count != OUTCOMES:
                weights = np.prod([weights[2 * coin + sides] for coin, sides in enumerate(_SIDES)], axis=0)
            self._weights[sign] = weights / weights.sum(axis=0, keepdims=True)
        mean: Array = (self._weights[sign] * value).sum(axis=0, keepdims=True)
        return mean

    def with_variance(self, value: Array, variance: Array) -> Array:
        """The same mean, and this variance. A constant stays one."""
        mean = self.mean(value)
        scaled: Array = mean + (value - mean) * np.sqrt(variance / self.mean((value - mean) ** 2))
        return scaled if len(value) > 1 else value
