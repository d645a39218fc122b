"""Pointwise, 1-Lipschitz activations, with their one-sided derivatives."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from fractions import Fraction
from reprlib import repr as brief
from typing import Any, TypeAlias

import mpmath
import numpy as np

from proofcheck.errors import ProofcheckError
from proofcheck.gnn.arithmetic import Array, is_exact, like, rational, real

# The remainder is a difference of differences, so smooth activations need more digits than norms do.
SMOOTH_DIGITS = 150
_fine = mpmath.MPContext()
_fine.dps = SMOOTH_DIGITS
_NEGLIGIBLE = _fine.mpf(10) ** -1000  # a saturated unit's value would otherwise be a fraction of any length
LEAKY_SLOPE = Fraction(1, 100)

# A function of a number and of the library, NumPy or mpmath, whose `exp` and the like it calls.
Formula: TypeAlias = Callable[[Any, Any], Any]


@dataclass(frozen=True)
class Kinked:
    """t for t ≥ 0, and `slope`·t below. It keeps rationals rational, so its kinks are decided exactly."""

    slope: Fraction
    at_zero = 0.0

    def __call__(self, z: Array) -> Array:
        return np.where(z >= 0, z, z * like(z, self.slope))

    def slopes(self, z: Array, direction: Array) -> Array:
        """The derivative at z, on the side that `direction` moves it to."""
        side = np.where(z == 0, direction, z)
        return np.where(side >= 0, like(z, Fraction(1)), like(z, self.slope))  # type: ignore[arg-type]


@dataclass(frozen=True)
class Smooth:
    value: Formula
    derivative: Formula

    @property
    def at_zero(self) -> float:
        return float(self.value(0.0, np))

    def __call__(self, z: Array) -> Array:
        return _entrywise(self.value, z)

    def slopes(self, z: Array, direction: Array) -> Array:
        return _entrywise(self.derivative, z)


def _entrywise(formula: Formula, z: Array) -> Array:
    if not is_exact(z):
        return np.asarray(formula(z, np))
    values = (formula(real(entry, _fine), _fine) for entry in z)
    return np.array([rational(value) if abs(value) > _NEGLIGIBLE else Fraction(0) for value in values])


def _sigmoid(t: Any, library: Any) -> Any:
    return 1 / (1 + library.exp(-t))


Activation: TypeAlias = Kinked | Smooth
ACTIVATIONS: dict[str, Activation] = {
    "relu": Kinked(Fraction(0)),
    "leaky_relu": Kinked(LEAKY_SLOPE),
    "abs": Kinked(Fraction(-1)),
    "identity": Kinked(Fraction(1)),
    "tanh": Smooth(lambda t, library: library.tanh(t), lambda t, library: library.cosh(t) ** -2),
    "sigmoid": Smooth(_sigmoid, lambda t, library: _sigmoid(t, library) * _sigmoid(-t, library)),
    "softplus": Smooth(lambda t, library: (t + abs(t)) / 2 + library.log1p(library.exp(-abs(t))), _sigmoid),
}


def activation_name(given: object, known: Collection[str]) -> str:
    spellings = {name.replace("_", ""): name for name in known} | {"linear": "identity"}
    name = spellings.get(re.sub(r"[-_\s]", "", given.lower())) if isinstance(given, str) else None
    if name is None:
        raise ProofcheckError(f"activation is {brief(given)}: use one of {', '.join(known)}")
    return name
