"""Each layer's activation, with its Lipschitz constant. The finite bound needs neither σ(0) = 0 nor a constant of 1."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from reprlib import repr as brief
from typing import Any

import numpy as np
from scipy.special import expit, ndtr

from proofcheck.errors import ProofcheckError
from proofcheck.gnn import entries
from proofcheck.gnn.activations import LEAKY_SLOPE, activation_name
from proofcheck.gnn.arithmetic import Array


@dataclass(frozen=True)
class Activation:
    name: str
    value: Callable[[Array], Array]
    slope: Callable[[Array], Array]  # at a kink, the one that PyTorch takes
    lipschitz: float = 1.0
    has_kink: bool = False


def _leaky_relu(slope: float) -> Activation:
    return Activation(
        "leaky_relu",
        lambda z: np.where(z > 0, z, slope * z),
        lambda z: np.where(z > 0, 1.0, slope),
        max(1.0, abs(slope)),
        has_kink=True,
    )


def _gelu_slope(z: Array) -> Array:
    return np.asarray(ndtr(z) + z * np.exp(-z * z / 2) / math.sqrt(2 * math.pi))


ACTIVATIONS = {
    activation.name: activation
    for activation in (
        Activation("relu", lambda z: np.maximum(z, 0), lambda z: (z > 0).astype(float), has_kink=True),
        _leaky_relu(float(LEAKY_SLOPE)),
        Activation("abs", np.abs, np.sign, has_kink=True),
        Activation("identity", lambda z: z, np.ones_like),
        Activation("tanh", np.tanh, lambda z: np.cosh(z) ** -2),
        Activation("sigmoid", expit, lambda z: expit(z) * expit(-z), 0.25),
        Activation("softplus", lambda z: np.logaddexp(0, z), expit),
        Activation("elu", lambda z: np.maximum(z, np.expm1(np.minimum(z, 0))), lambda z: np.exp(np.minimum(z, 0))),
        # The largest slopes of these two, at √2 and near 2.4, rounded up.
        Activation("gelu", lambda z: z * ndtr(z), _gelu_slope, 1.12891),
        Activation("silu", lambda z: z * expit(z), lambda z: expit(z) * (1 + z * expit(-z)), 1.09984),
    )
}


def per_layer(given: Any, layers: int, negative_slope: Any) -> list[Activation]:
    """One name serves for every layer."""
    names = list(given) if entries.is_list(given) else [given] * layers
    if len(names) != layers:
        raise ProofcheckError(
            f"activation has {len(names)} entries and the weights have {layers} layer(s): give one for each layer, "
            'with "identity" for a layer that has none'
        )
    for name in names:
        if "softmax" in str(name).lower():
            raise ProofcheckError(f'activation {brief(name)} is not pointwise: write "identity", to bound the logits')
    names = [activation_name(name, ACTIVATIONS) for name in names]
    if negative_slope is None:
        return [ACTIVATIONS[name] for name in names]
    if "leaky_relu" not in names:
        raise ProofcheckError('negative_slope applies to no layer: drop it, or use "leaky_relu"')
    leaky = _leaky_relu(float(entries.number(negative_slope, "negative_slope")))
    return [leaky if name == leaky.name else ACTIVATIONS[name] for name in names]
