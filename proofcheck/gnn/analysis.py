"""The stability theorem on one instance: its hypotheses, its bound, and the actual first-order change."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any, overload

import numpy as np

from proofcheck.errors import ProofcheckError
from proofcheck.gnn import entries
from proofcheck.gnn.arithmetic import DIGITS, Array, Interval, Real, hull, mp, norm, real
from proofcheck.gnn.bases import Spectrum, match_bases
from proofcheck.gnn.chain import Inequality, Setting, check_chain
from proofcheck.gnn.constants import DEFINITIONS, filter_constant
from proofcheck.gnn.instance import EXACT_NODES, EXACT_NODES_TIMES_TAPS, EXACT_TAPS, Instance
from proofcheck.gnn.network import Layer, differentiate, gain, remainder_order
from proofcheck.gnn.trained.analysis import NetworkAnalysis, analyse_network
from proofcheck.gnn.trained.network import Network

LEAST_ORDER = 1.9
EPSILON = Fraction(1, 100)


@dataclass(frozen=True)
class Hypothesis:
    name: str
    holds: bool
    detail: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Analysis:
    """A coefficient is the factor of ε as ε → 0⁺. A bound is None where its hypotheses fail."""

    instance: Instance
    first_order_coefficient: Decimal
    coefficient_per_layer: tuple[float, ...]
    remainder_order: float | None  # None if the remainder is zero
    C: float
    C_per_layer: tuple[float, ...]
    C_interval: tuple[float, float]
    delta: float | None  # None for a dilation
    V: Array = field(repr=False)  # the eigenvectors of S and of E that `delta` was measured on
    U: Array | None = field(repr=False)
    gain: float
    hypotheses: tuple[Hypothesis, ...]
    bound_coefficient: float | None  # as published
    sharper_bound_coefficient: float | None  # with min(1 + δ√n, √n)
    general_bound_coefficient: float | None  # the sharper one times B^(L-1) ‖E‖ ‖x‖, for any gain B and any norms
    epsilon: float
    chain: tuple[Inequality, ...] = field(repr=False)
    notes: tuple[str, ...]

    @property
    def ratio_to_bound(self) -> float | None:
        return float(self.first_order_coefficient) / self.bound_coefficient if self.bound_coefficient else None

    @property
    def violations(self) -> tuple[str, ...]:
        """Whatever contradicts the theorem. A failed hypothesis does not."""
        found = [f"{i.name} at layer {i.layer}: {i.lhs:.12g} > {i.rhs:.12g}" for i in self.chain if not i.holds]
        if self.remainder_order is not None and self.remainder_order < LEAST_ORDER:
            found.append(f"the remainder has order {self.remainder_order:.2f}, not 2 or more")
        return tuple(found)

    @property
    def confirmed(self) -> bool:
        """Whether every hypothesis holds, and every conclusion too."""
        return all(hypothesis.holds for hypothesis in self.hypotheses) and not self.violations

    def as_json(self) -> dict[str, Any]:
        numbers = ("C", "C_per_layer", "C_interval", "delta", "gain", "bound_coefficient", "sharper_bound_coefficient")
        more = ("general_bound_coefficient", "ratio_to_bound", "remainder_order", "coefficient_per_layer", "epsilon")
        return {
            "schema": 1,
            "case": self.instance.case,
            "n": self.instance.n,
            "nodes": self.instance.n,
            "edges": self.instance.edges,
            "loops": self.instance.loops,
            "columns": {name: self.instance.columns.get(name) for name in ("S", "E")},
            "layers": self.instance.layers,
            "arithmetic": "mpmath" if self.instance.exact else "float64",
            "first_order_coefficient": str(self.first_order_coefficient),
            "C_definition": DEFINITIONS[self.instance.case],
            **{name: getattr(self, name) for name in (*numbers, *more)},
            "hypotheses": [vars(hypothesis) for hypothesis in self.hypotheses],
            "chain": [vars(inequality) for inequality in self.chain],
            "violations": self.violations,
            "confirmed": self.confirmed,
            "notes": self.notes,
        }


@overload
def analyse(instance: Instance, *, epsilon: float | Fraction | str = EPSILON) -> Analysis: ...
@overload
def analyse(instance: Network) -> NetworkAnalysis: ...
def analyse(instance: Instance | Network, *, epsilon: float | Fraction | str = EPSILON) -> Analysis | NetworkAnalysis:
    """Check the theorem on one instance, with the inequalities of its proof at `epsilon`, or on a trained network."""
    if not isinstance(instance, Instance | Network):
        kind = type(instance).__name__
        raise ProofcheckError(f"analyse needs an Instance or a Network, not a {kind}: build or load one first")
    size = entries.number(epsilon, "epsilon")
    if size <= 0:
        raise ProofcheckError(f"epsilon is {epsilon}: give a positive number")
    if isinstance(instance, Network) and size != EPSILON:
        raise ProofcheckError("epsilon does not apply to a Network: give it S_perturbed")
    try:
        with np.errstate(all="ignore"):
            if isinstance(instance, Network):
                return analyse_network(instance)
            analysis = _analyse(instance, size)
        reported = [analysis.C, analysis.gain, analysis.general_bound_coefficient, *analysis.coefficient_per_layer]
        reported += [side for inequality in analysis.chain for side in (inequality.lhs, inequality.rhs)]
        if all(math.isfinite(value or 0) for value in reported):
            return analysis
    except OverflowError:
        pass
    means = "a normalised shift" if isinstance(instance, Network) else "normalize"
    raise ProofcheckError(f"this network's values pass 1e308: scale S or the taps down, for example with {means}")


def _analyse(instance: Instance, epsilon: Fraction) -> Analysis:
    spectrum = Spectrum.of(instance.S)
    layers = differentiate(instance, spectrum.norm)
    coefficients = [norm(layer.dx) for layer in layers]
    if not all(math.isfinite(size) for size in (*coefficients, *(norm(layer.z) for layer in layers))):
        raise OverflowError
    bases, error_norm = None, real(1)
    if instance.E is not None:
        of_error = Spectrum.of(instance.E)
        bases, error_norm = match_bases(instance.S, instance.E, spectrum, of_error), of_error.norm
    setting = Setting(instance, spectrum, error_norm, bases.delta if bases else 0.0)

    own_interval = hull(spectrum.values, digits=12, slack=min(instance.tolerance, 1e-14))
    interval = instance.C_interval or own_interval
    constants = [filter_constant(instance.case, taps, interval) for taps in instance.filter_taps_per_layer]
    gains = [gain(taps, spectrum.values) for taps in instance.filter_taps_per_layer]
    essential, scaling = _essential_hypotheses(setting, interval), _scaling_hypotheses(setting, gains)
    applies = all(hypothesis.holds for hypothesis in essential)
    normalised = applies and all(hypothesis.holds for hypothesis in scaling)
    published, sharper = (
        instance.layers * real(max(constants)) * setting.misalignment(sharp=sharp) for sharp in (False, True)
    )
    general = sharper * max(gains) ** (instance.layers - 1) * error_norm * norm(instance.x)
    return Analysis(
        instance=instance,
        first_order_coefficient=Decimal(mp.nstr(coefficients[-1], 30 if instance.exact else 15, strip_zeros=False)),
        coefficient_per_layer=tuple(map(float, coefficients)),
        remainder_order=remainder_order(instance, layers, spectrum),
        C=float(max(constants)),
        C_per_layer=tuple(map(float, constants)),
        C_interval=(float(interval[0]), float(interval[1])),
        delta=bases.delta if bases else None,
        V=bases.V if bases else spectrum.vectors,
        U=bases.U if bases else None,
        gain=float(max(gains)),
        hypotheses=(*essential, *scaling),
        bound_coefficient=float(published) if normalised else None,
        sharper_bound_coefficient=float(sharper) if normalised else None,
        general_bound_coefficient=float(general) if applies else None,
        epsilon=float(epsilon),
        chain=tuple(check_chain(setting, layers, hull(spectrum.values, digits=12), epsilon)),
        notes=_notes(instance, layers),
    )


def _essential_hypotheses(setting: Setting, interval: Interval) -> list[Hypothesis]:
    """Those that every bound needs."""
    instance, values = setting.instance, setting.spectrum.values
    slack = instance.tolerance * setting.spectrum.norm
    inside = real(interval[0]) - slack <= values[0] and values[-1] <= real(interval[1]) + slack
    ends = [mp.nstr(mp.chop(value, slack or None), 12) for value in (values[0], values[-1])]
    slope = abs(instance.negative_slope or Fraction(0))
    return [
        Hypothesis("S is symmetric" if instance.E is None else "S and E are symmetric", True, ""),
        Hypothesis("σ is pointwise and 1-Lipschitz", slope <= 1, f"its slope reaches {slope}" if slope > 1 else ""),
        Hypothesis("σ(0) = 0", instance.sigma.at_zero == 0, f"{instance.activation}(0) = {instance.sigma.at_zero:.6g}"),
        Hypothesis("C_interval holds the spectrum of S", bool(inside), f"the spectrum spans [{', '.join(ends)}]"),
    ]


def _scaling_hypotheses(setting: Setting, gains: list[Real]) -> list[Hypothesis]:
    """Those that the general bound does without."""
    instance = setting.instance
    sizes = [
        ("gain ≤ 1 on S", f"‖H_{gains.index(max(gains)) + 1}(S)‖", max(gains)),
        ("‖x‖ ≤ 1", "‖x‖", norm(instance.x)),
    ]
    if instance.E is not None:
        sizes.append(("‖E‖ ≤ 1", "‖E‖", setting.error_norm))
    found = []
    for name, symbol, size in sizes:
        holds = bool(size - 1 <= instance.tolerance)
        shown = f"1 + {mp.nstr(size - 1, 3)}" if 1e-40 < size - 1 < 1e-9 else f"{float(size):.12g}"
        found.append(Hypothesis(name, holds, f"{symbol} = {shown}"))
    return found


def _notes(instance: Instance, layers: list[Layer]) -> tuple[str, ...]:
    notes = list(instance.notes)
    if instance.C_interval is None:
        notes.append("C_interval is not given: it runs from the least eigenvalue of S to the greatest")
    if not instance.exact:
        notes.append(
            f"computed in float64: rationals and {DIGITS}-digit mpmath are used up to {EXACT_NODES} nodes, "
            f"{EXACT_TAPS} taps in all, and nodes × taps = {EXACT_NODES_TIMES_TAPS:,}"
        )
    if instance.tolerance > 1e-20:
        kind = "floating-point" if instance.precision == "float64" else instance.precision
        notes.append(f"the data are {kind} numbers, so hypotheses are checked to within {instance.tolerance:g}")
    for number, layer in enumerate(layers, start=1):
        if layer.z.any() and not layer.x.any() and not layers[-1].x.any():
            notes.append(
                f"every unit of layer {number} is dead on S, so the output is zero: a small change says nothing here"
            )
    return tuple(notes)
