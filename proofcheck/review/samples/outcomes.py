"""The outcomes of a model, with their probabilities.

An outcome may be a toss of several coins. A quantity that is independent, or is conditioned on, then has its own.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from proofcheck.review.samples.arithmetic import Array, UntestableError
from proofcheck.review.samples.draws import OUTCOMES, drawn

_COINS = 5
_SIDES = np.arange(2**_COINS) >> np.arange(_COINS)[:, None] & 1  # of each coin, in each outcome


class Outcomes:
    def __init__(self, seed: tuple[int, int], *, has_independence: bool, has_coins: bool) -> None:
        self._seed, self._count = seed, 2**_COINS if has_independence or has_coins else OUTCOMES
        self._has_independence = has_independence
        self._coins: dict[str, int] = {}
        self._weights: dict[str, Array] = {}

    def dependent(self, key: str, shape: tuple[int, int]) -> Array:
        return drawn(key, shape, self._seed, self._count)

    def of_one_coin(self, owner: str, key: str, shape: tuple[int, int]) -> Array:
        value: Array = drawn(key, shape, self._seed, 2)[self._sides_for(owner)]
        return value

    def either(self, owner: str, first: Array, second: Array) -> Array:
        return np.where(self._sides_for(owner)[:, None, None, None], first, second)

    def _sides_for(self, owner: str) -> Array:
        if owner not in self._coins and len(self._coins) == _COINS:
            raise UntestableError
        sides: Array = _SIDES[self._coins.setdefault(owner, len(self._coins))]
        return sides

    def mean(self, value: Array, sign: str = "") -> Array:
        """Each sign has its own distribution."""
        mean: Array = (self._weights_of(sign) * value).sum(axis=0, keepdims=True)
        return mean

    def conditional_mean(self, value: Array, given: Sequence[Array]) -> Array:
        """Over the outcomes in which these have the same values. They must not tell all outcomes apart."""
        points = np.concatenate([each[:, 0].reshape(self._count, -1) for each in given], axis=1)
        alike = (points[:, None] == points[None, :]).all(axis=2).astype(float)
        if alike.sum() <= self._count:
            raise UntestableError
        weights = self._weights_of("")
        mean: Array = np.tensordot(alike, weights * value, 1) / np.tensordot(alike, weights, 1)
        return mean

    def _weights_of(self, sign: str) -> Array:
        if sign not in self._weights:
            weights = np.abs(self.dependent(f"weights {sign}", (1, 1)))
            if self._has_independence:
                weights = np.prod([weights[2 * coin + sides] for coin, sides in enumerate(_SIDES)], axis=0)
            self._weights[sign] = weights / weights.sum(axis=0, keepdims=True)
        return self._weights[sign]

    def with_variance(self, value: Array, variance: Array) -> Array:
        """The same mean, and this variance. A constant stays one."""
        mean = self.mean(value)
        scaled: Array = mean + (value - mean) * np.sqrt(variance / self.mean((value - mean) ** 2))
        return scaled if len(value) > 1 else value
