"""The forward pass on any shift, and the network's derivative with respect to the shift."""

from dataclasses import dataclass

import numpy as np

from proofcheck.gnn.arithmetic import Array
from proofcheck.gnn.trained.graphs import Sparse
from proofcheck.gnn.trained.network import Network
from proofcheck.gnn.trained.weights import Bank

Terms = list[Array | None]  # X Wₖ for each k, and None where Wₖ is zero


def _terms(bank: Bank, x: Array) -> Terms:
    return [x @ tap if k or len(bank.taps) == 1 or tap.any() else None for k, tap in enumerate(bank.taps)]


def _horner(terms: Terms, S: Sparse) -> list[Array]:
    """Each partial sum of Horner's scheme, from the highest term to the whole of Σ Sᵏ terms[k]."""
    sums = [np.asarray(terms[-1])]
    for term in reversed(terms[:-1]):
        sums.append(S @ sums[-1])
        if term is not None:
            sums[-1] += term
    return sums


@dataclass(frozen=True, eq=False)
class Layer:
    """One layer on the unperturbed graph: output = σ(z)."""

    input: Array
    terms: Terms
    z: Array
    output: Array
    slopes: Array
    columns: slice  # its part of `Passes.shifted`


class Passes:
    """The first layer's terms do not depend on the graph, so the wide input is multiplied only once.

    A change E of the shift acts only on the partial sums of Horner's scheme, which stand side by side in `shifted`.
    So the derivative needs E·shifted alone, and a gradient is A·shiftedᵀ for a narrow A. No n × n matrix is formed.
    """

    def __init__(self, network: Network) -> None:
        self.network, self.S = network, network.S.matrix
        self.layers: list[Layer] = []
        x, shifted, start = network.x, [np.zeros((network.n, 0))], 0
        for bank, activation in zip(network.banks, network.activations, strict=True):
            terms = _terms(bank, x)
            *partial, whole = _horner(terms, self.S)
            z, columns = whole + bank.bias, slice(start, start + len(partial) * bank.outputs)
            self.layers.append(Layer(x, terms, z, activation.value(z), activation.slope(z), columns))
            x, shifted, start = self.layers[-1].output, shifted + partial, columns.stop
        self.output, self.shifted = x, np.hstack(shifted)

    def layer_on(self, S: Sparse, number: int, x: Array | None = None) -> Array:
        """One layer's output on another shift, by default for the input that it had on the unperturbed one."""
        bank = self.network.banks[number]
        terms = self.layers[number].terms if x is None else _terms(bank, x)
        return self.network.activations[number].value(_horner(terms, S)[-1] + bank.bias)

    def outputs_on(self, S: Sparse) -> list[Array]:
        outputs: list[Array] = []
        for number in range(len(self.layers)):
            outputs.append(self.layer_on(S, number, outputs[-1] if outputs else None))
        return outputs

    def derivative(self, moved: Array) -> Array:
        """The output's derivative in the direction E, where `moved` is E·shifted."""
        dx = None
        for bank, layer in zip(self.network.banks, self.layers, strict=True):
            sources = moved[:, layer.columns].reshape(len(moved), -1, bank.outputs)
            dz = np.zeros_like(layer.z) if dx is None else dx @ bank.taps[-1]
            for step, k in enumerate(reversed(range(len(bank.taps) - 1))):
                dz = self.S @ dz + sources[:, step]
                if dx is not None and layer.terms[k] is not None:
                    dz += dx @ bank.taps[k]
            dx = layer.slopes * dz
        return np.asarray(dx)

    def gradient(self, weights: Array) -> Array:
        """The A with ⟨A, moved⟩ = ⟨weights, derivative(moved)⟩."""
        factor = np.empty_like(self.shifted)
        for bank, layer in reversed(list(zip(self.network.banks, self.layers, strict=True))):
            powers = [layer.slopes * weights]
            for step in range(1, len(bank.taps)):
                stop = layer.columns.stop - (step - 1) * bank.outputs
                factor[:, stop - bank.outputs : stop] = powers[-1]
                powers.append(self.S @ powers[-1])
            if layer is not self.layers[0]:
                used = zip(powers, bank.taps, layer.terms, strict=True)
                weights = np.asarray(sum(power @ tap.T for power, tap, term in used if term is not None))
        return factor
