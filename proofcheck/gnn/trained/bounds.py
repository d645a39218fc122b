"""The bounds of derivations/gnn_features.py, layer by layer."""

import math
from dataclasses import dataclass, replace

import scipy.linalg

from proofcheck.gnn.arithmetic import Array
from proofcheck.gnn.trained import responses
from proofcheck.gnn.trained.passes import Passes

# A layer's error is measured, and with one layer it is the change itself. So it is rounded up: by a part of itself
# that covers a forward pass in float32, and by a part of the signal that covers cancellation in float64.
_OF_THE_ERROR, _OF_THE_SIGNAL = 1e-5, 1e-13


@dataclass(frozen=True, kw_only=True)
class LayerBound:
    """What is None needs a perturbed graph."""

    name: str
    kind: str
    inputs: int
    outputs: int
    degree: int
    activation: str
    lipschitz: float  # of the activation
    dead_features: int  # those that are 0 at every node
    input_norm: float
    gain: float  # on the perturbed graph, if there is one
    constant: float
    error: float | None = None  # how far the layer's output moves if its input does not
    share: float | None = None  # of the finite bound, which this error causes
    change: float | None = None  # these three are for the network up to this layer
    bound: float | None = None
    plain_bound: float | None = None
    coefficient_bound: float


def size(array: Array) -> float:
    """The Frobenius norm. NumPy's squares each entry, which makes a tiny error 0."""
    return float(scipy.linalg.norm(array.ravel(), check_finite=False))


def shift_change(passes: Passes) -> float | None:
    """‖S̃ − S‖_F."""
    perturbed = passes.network.S_perturbed
    return size((perturbed.matrix - passes.S).data) if perturbed else None


def constant_interval(passes: Passes) -> tuple[float, float]:
    """It holds both spectra."""
    ends = [end for shift in (passes.network.S, passes.network.S_perturbed) if shift for end in shift.interval]
    return min(ends), max(ends)


def layer_bounds(passes: Passes) -> list[LayerBound]:
    network, interval, distance = passes.network, constant_interval(passes), shift_change(passes)
    perturbed = network.S_perturbed
    moved = passes.outputs_on(perturbed.matrix) if perturbed else []
    found, coefficient, bound, plain = [], 0.0, 0.0, 0.0
    for number, (bank, sigma, layer) in enumerate(zip(network.banks, network.activations, passes.layers, strict=True)):
        taps, signal = responses.narrowed(bank.taps), size(layer.input)
        constant = responses.constant(taps, interval)
        gain = responses.gain(taps, network.S.interval, network.S.eigenvalues)
        coefficient = sigma.lipschitz * (gain * coefficient + constant * signal)
        finite = {}
        if perturbed and distance is not None:
            gain = responses.gain(taps, perturbed.interval, perturbed.eigenvalues)
            error = size(passes.layer_on(perturbed.matrix, number) - layer.output)
            if distance:
                error += _OF_THE_ERROR * error + _OF_THE_SIGNAL * size(layer.output)
            bound = sigma.lipschitz * gain * bound + error
            plain = max(bound, sigma.lipschitz * (gain * plain + constant * distance * signal))
            finite = {
                "error": error,
                "change": size(moved[number] - layer.output),
                "bound": bound,
                "plain_bound": plain,
            }
        found.append(
            LayerBound(
                name=bank.name,
                kind=bank.kind,
                inputs=bank.inputs,
                outputs=bank.outputs,
                degree=len(bank.taps) - 1,
                activation=sigma.name,
                lipschitz=sigma.lipschitz,
                dead_features=int((~layer.output.any(axis=0)).sum()),
                input_norm=signal,
                gain=gain,
                constant=constant,
                coefficient_bound=coefficient,
                **finite,
            )
        )
    return [_with_share(layer, found[number:], bound) for number, layer in enumerate(found, start=1)]


def _with_share(layer: LayerBound, later: list[LayerBound], bound: float) -> LayerBound:
    if layer.error is None:
        return layer
    carried = layer.error * math.prod(each.lipschitz * each.gain for each in later)
    return replace(layer, share=carried / bound if bound else 0.0)
