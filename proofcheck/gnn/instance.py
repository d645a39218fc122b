"""A graph network, its input, and the direction in which its graph is perturbed."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import cached_property
from reprlib import repr as brief
from typing import Any

import numpy as np

from proofcheck.errors import ProofcheckError
from proofcheck.gnn import entries
from proofcheck.gnn.activations import ACTIVATIONS, Activation, Kinked, activation_name
from proofcheck.gnn.arithmetic import (
    Array,
    Interval,
    Taps,
    eigenvalues,
    hull,
    identity,
    is_exact,
    like,
    product,
    radius,
    tolerance,
)

CASES = {1: "dilation", 2: "additive", 3: "relative"}
# Exact numbers grow with every tap. Past any of these three, the arithmetic is float64.
EXACT_NODES = 36
EXACT_TAPS = 150
EXACT_NODES_TIMES_TAPS = 1_000
MAX_LAYERS = 200
MAX_DEGREE = 128


class Instance:
    """The network x ↦ σ(H_L(S) … σ(H_1(S) x)), and a perturbation of S.

    Case 1 is (1 + ε)S, case 2 is S + εE, and case 3 is S + ε(ES + SE). The taps of a filter start at S⁰. Node i of S
    is node `permutation[i]` of the perturbed graph. Entries are numbers or strings such as "1/3".

    By default E changes the heaviest edge, x is the constant unit vector, and C is taken on the hull of the spectrum.
    `normalize` divides S by its spectral norm, and `negative_slope` is that of the leaky ReLU. `precision`
    names the format in which the data were computed, if it is coarser than their entries show.
    """

    def __init__(
        self,
        *,
        case: int | str,
        S: Any,
        filter_taps_per_layer: Any,
        activation: str,
        E: Any = None,
        x: Any = None,
        C_interval: Any = None,
        permutation: Any = None,
        negative_slope: Any = None,
        normalize: bool = False,
        precision: str | None = None,
    ) -> None:
        self.notes: list[str] = []  # what was assumed, for the report
        self.columns: dict[str, dict[str, str | None]] = {}  # those that were used, if S or E is an edge list
        self.case = case_number(case)
        self.filter_taps_per_layer = _filters(filter_taps_per_layer)
        self.activation = activation_name(activation, ACTIVATIONS)
        self.negative_slope = self._slope(negative_slope)
        given = entries.square(S, "S")
        self.n = len(given)
        taps = sum(map(len, self.filter_taps_per_layer))
        self.exact = self.n <= EXACT_NODES and taps <= EXACT_TAPS and self.n * taps <= EXACT_NODES_TIMES_TAPS
        # Whether the input bears the marks of floating point, so that 1 + 10⁻¹⁶ should pass for 1.
        self._rounded = any(entries.looks_rounded(tap) for layer in self.filter_taps_per_layer for tap in layer)
        self.precision = _precision(precision)
        self._rounded |= precision is not None
        for layer in filter_taps_per_layer:
            self._note_precision(np.asarray(layer))
        self.S = self._symmetric(given, "S")
        if normalize not in (True, False):
            raise ProofcheckError(f"normalize is {brief(normalize)}: write true or false")
        if normalize:
            self._normalize()
        self.E = self._error(E)
        self.x = self._signal(x)
        self.C_interval = _interval(C_interval)
        self.permutation = _permutation(permutation, self.n)

    @property
    def layers(self) -> int:
        return len(self.filter_taps_per_layer)

    @property
    def edges(self) -> int:
        """The pairs of nodes with an entry in S that is not zero, loops included."""
        return int(np.count_nonzero(np.triu(self.S != 0)))

    @property
    def loops(self) -> int:
        return int(np.count_nonzero(self.S.diagonal() != 0))

    @property
    def tolerance(self) -> float:
        """The relative amount by which a hypothesis may be missed, and still be said to hold."""
        return max(tolerance(self.S), entries.ROUNDING[self.precision] if self._rounded else 0)

    @property
    def sigma(self) -> Activation:
        return ACTIVATIONS[self.activation] if self.negative_slope is None else Kinked(self.negative_slope)

    @cached_property
    def direction(self) -> Array:
        """The derivative of the perturbed shift operator with respect to ε."""
        if self.E is None:
            return self.S
        if self.case == 2:
            return self.E
        half = product(self.E, self.S)
        both: Array = half + half.T
        return both

    def perturbed(self, epsilon: Fraction) -> Array:
        """The perturbed shift operator, with its nodes in the order of S."""
        moved: Array = self.S + self.direction * like(self.S, epsilon)
        return moved

    def arguments(self) -> dict[str, Any]:
        """Keyword arguments that build this instance again. They are also the keys of an instance file."""
        names = ("case", "S", "E", "filter_taps_per_layer", "activation", "negative_slope", "x", "C_interval")
        given = {name: getattr(self, name) for name in (*names, "permutation")}
        given["precision"] = None if self.precision == "float64" else self.precision
        return {name: _plain(value) for name, value in given.items() if value is not None}

    def __repr__(self) -> str:
        if self.n > EXACT_NODES:
            return f"<Instance: case {self.case}, {self.n} nodes, {self.layers} layers>"
        return f"Instance({', '.join(f'{name}={value!r}' for name, value in self.arguments().items())})"

    def _convert(self, given: Array, name: str) -> Array:
        array = entries.converted(given, name, exact=self.exact)
        self._rounded |= self.exact and any(map(entries.looks_rounded, array.flat))
        self._note_precision(given)
        return array

    def _note_precision(self, given: Array) -> None:
        self.precision = max(self.precision, entries.precision(given), key=entries.ROUNDING.__getitem__)
        self._rounded |= self.precision != "float64"

    def _symmetric(self, given: Array, name: str) -> Array:
        matrix = self._convert(given, name)
        skew = np.abs(matrix - matrix.T)
        if not skew.any():
            return matrix
        if (self._rounded or not self.exact) and skew.max() <= entries.ROUNDING[self.precision] * np.abs(matrix).max():
            self.notes.append(f"{name} is symmetric only up to rounding, so ({name} + {name}ᵀ)/2 is used")
            mean: Array = (matrix + matrix.T) / 2
            return mean
        i, j = np.unravel_index(skew.argmax(), skew.shape)
        raise ProofcheckError(
            f"{name} is not symmetric: {name}[{i}][{j}] is {given[i, j]} and {name}[{j}][{i}] is {given[j, i]}. "
            f"The theorem is about undirected graphs: correct the entry, or use ({name} + {name}ᵀ)/2"
        )

    def _normalize(self) -> None:
        size = radius(eigenvalues(self.S))
        if size:
            scale = hull([size], digits=12, slack=1e-45 if self.exact else 1e-14)[1]
            self.S = self.S / like(self.S, scale)
            self.notes.append(f"S is divided by its spectral norm, {float(scale):.12g}")

    def _error(self, given: Any) -> Array | None:
        if self.case == 1:
            if given is not None:
                self.notes.append("E is ignored, since a dilation has none")
            return None
        if given is None:
            weights = np.abs(np.triu(self.S, 1))
            i, j = np.unravel_index(weights.argmax(), weights.shape)
            error = identity(self.S) * 0
            error[i, j] = error[j, i] = like(self.S, Fraction(1))
            self.notes.append(f"E is not given: it is 1 at [{i}][{j}] and [{j}][{i}], the heaviest edge, and else 0")
            return error
        matrix = entries.square(given, "E")
        if len(matrix) != self.n:
            raise ProofcheckError(f"E is {len(matrix)}×{len(matrix)} and S is {self.n}×{self.n}: give E the shape of S")
        return self._symmetric(matrix, "E")

    def _signal(self, given: Any) -> Array:
        if given is None:
            self.notes.append("x is not given: it is the constant vector of norm 1")
            return np.full(self.n, like(self.S, Fraction(math.isqrt(10**100 // self.n), 10**50)))
        if not entries.is_list(given):
            raise ProofcheckError(f"x is {brief(given)}: give a list with one number for each node")
        if len(given) != self.n:
            raise ProofcheckError(f"x has {len(given)} entries and S is {self.n}×{self.n}: give x one for each node")
        column = [entry[0] if entries.is_list(entry) and len(entry) == 1 else entry for entry in given]
        if any(map(entries.is_list, column)):
            raise ProofcheckError("x has several features at a node: give one number for each node, or use weights")
        signal = self._convert(np.fromiter(column, dtype=object), "x")
        self._note_precision(np.asarray(column))
        return signal

    def _slope(self, given: Any) -> Fraction | None:
        if given is None:
            return None
        if self.activation != "leaky_relu":
            raise ProofcheckError(f'negative_slope does not apply to {self.activation}: drop it, or use "leaky_relu"')
        return entries.number(given, "negative_slope")


def case_number(case: object) -> int:
    for number, name in CASES.items():
        if str(case).strip().lower() in (str(number), f"{number}.0", name):
            return number
    raise ProofcheckError(f"case is {brief(case)}: use 1 (dilation), 2 (additive) or 3 (relative)")


def _precision(given: Any) -> str:
    if given is not None and str(given) not in entries.ROUNDING:
        raise ProofcheckError(f"precision is {brief(given)}: use one of {', '.join(entries.ROUNDING)}")
    return str(given or "float64")


def _filters(layers: Any) -> tuple[Taps, ...]:
    name = "filter_taps_per_layer"
    if not entries.is_list(layers) or not len(layers) or not all(entries.is_list(t) and len(t) for t in layers):
        raise ProofcheckError(
            f"{name} is {brief(layers)}: give one list of taps for each layer, as in [[0, 1], [1, 0]]"
        )
    if len(layers) > MAX_LAYERS or max(map(len, layers)) > MAX_DEGREE + 1:
        raise ProofcheckError(f"{name} is too large: use at most {MAX_LAYERS} layers, of degree at most {MAX_DEGREE}")
    return tuple(
        tuple(entries.number(tap, f"{name}[{layer}][{k}]") for k, tap in enumerate(taps))
        for layer, taps in enumerate(layers)
    )


def _interval(given: Any) -> Interval | None:
    if given is None:
        return None
    if not entries.is_list(given) or len(given) != 2:
        raise ProofcheckError(f"C_interval is {brief(given)}: give its two ends, as in [-1, 1]")
    low, high = (entries.number(end, f"C_interval[{i}]") for i, end in enumerate(given))
    if low > high:
        raise ProofcheckError(f"C_interval runs from {low} down to {high}: put the lower end first")
    return low, high


def _permutation(given: Any, n: int) -> tuple[int, ...] | None:
    if given is None:
        return None
    nodes = (
        [entries.number(node, f"permutation[{i}]") for i, node in enumerate(given)] if entries.is_list(given) else []
    )
    if sorted(nodes) != list(range(n)):
        raise ProofcheckError(f"permutation is {brief(given)}: list each of the nodes 0 to {n - 1} once")
    return tuple(map(int, nodes))


def _plain(value: Any) -> Any:
    """Lists, numbers and rational strings, as JSON has them."""
    if isinstance(value, np.ndarray) and not is_exact(value):
        return value.tolist()
    if isinstance(value, np.ndarray | tuple):
        return [_plain(entry) for entry in value]
    if isinstance(value, Fraction):
        return value.numerator if value.denominator == 1 else str(value)
    return value
