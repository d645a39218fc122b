"""The network's signals, their derivatives in ε, and the remainder that the derivatives leave."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from proofcheck.gnn.activations import SMOOTH_DIGITS, Kinked
from proofcheck.gnn.arithmetic import Array, Real, Taps, is_exact, like, mp, norm, product, real
from proofcheck.gnn.bases import Spectrum
from proofcheck.gnn.instance import Instance

_FLOAT_NOISE = 1e-14


def apply_filter(taps: Taps, S: Array, x: Array) -> Array:
    """H(S) x, for a vector or a matrix x."""
    z: Array = x * like(x, taps[-1])
    for tap in reversed(taps[:-1]):
        z = product(S, z) + x * like(x, tap)
    return z


def filter_tangent(taps: Taps, S: Array, dS: Array, x: Array, dx: Array) -> tuple[Array, Array]:
    """H(S) x and its derivative, by the product rule along Horner's scheme."""
    z, dz = x * like(x, taps[-1]), dx * like(x, taps[-1])
    for tap in reversed(taps[:-1]):
        z, dz = product(S, z) + x * like(x, tap), product(dS, z) + product(S, dz) + dx * like(x, tap)
    return z, dz


def gain(taps: Taps, spectrum: Sequence[Real]) -> Real:
    """‖H(S)‖, from the eigenvalues of S."""
    if len(spectrum) > 100:
        return real(np.abs(np.polyval([float(tap) for tap in reversed(taps)], np.array(spectrum, dtype=float))).max())
    descending = [real(tap) for tap in reversed(taps)]
    return max(abs(mp.polyval(descending, value)) for value in spectrum)


@dataclass(frozen=True, eq=False)
class Layer:
    """One layer on the unperturbed graph: x = σ(z), with the derivatives of both as ε → 0⁺."""

    z: Array
    dz: Array
    slopes: Array
    x: Array
    dx: Array


def differentiate(instance: Instance, shift_norm: Real) -> list[Layer]:
    x, dx, layers = instance.x, instance.x * 0, []
    for taps in instance.filter_taps_per_layer:
        z, dz = filter_tangent(taps, instance.S, instance.direction, x, dx)
        if not is_exact(z) and isinstance(instance.sigma, Kinked):
            # Terms that cancel leave rounding, not 0, and its sign would pick the side of a kink.
            terms = apply_filter(tuple(map(abs, taps)), np.abs(instance.S), np.abs(x))
            ceiling = float(_term_size(taps, shift_norm) * norm(x))
            z = np.where(np.abs(z) <= _FLOAT_NOISE * np.minimum(terms, ceiling), 0.0, z)
        slopes = instance.sigma.slopes(z, dz)
        x, dx = instance.sigma(z), slopes * dz
        layers.append(Layer(z, dz, slopes, x, dx))
    return layers


def perturbed_signals(instance: Instance, epsilon: Fraction) -> list[Array]:
    """Each layer's output on the perturbed and relabelled graph, brought back to the order of S."""
    there = np.array(instance.permutation or range(instance.n))
    back = np.argsort(there)
    S, x, signals = instance.perturbed(epsilon)[np.ix_(back, back)], instance.x[back], []
    for taps in instance.filter_taps_per_layer:
        x = instance.sigma(apply_filter(taps, S, x))
        signals.append(x[there])
    return signals


def remainder_order(instance: Instance, layers: Sequence[Layer], spectrum: Spectrum) -> float | None:
    """The power of ε at which ‖Φ̃ - Φ - εΦ′‖ falls, or None if it is zero."""
    floor = _noise_floor(instance, layers, spectrum)
    remainders = []
    for epsilon in _epsilons(instance, layers):
        remainder = norm(_output(instance, layers, epsilon) - layers[-1].x - layers[-1].dx * like(instance.x, epsilon))
        if remainder <= floor:
            break
        remainders.append((real(epsilon), remainder))
    if len(remainders) < 2:
        return None
    (coarse, larger), (fine, smaller) = remainders[-2:]
    return float(mp.log(larger / smaller) / mp.log(coarse / fine))


def _epsilons(instance: Instance, layers: Sequence[Layer]) -> list[Fraction]:
    """Falling values of ε. Larger ones would accept a derivative that is wrong in its sixth digit."""
    if not instance.exact:
        return [Fraction(1, 10 * 4**step) for step in range(12)]
    # Start where no pre-activation has yet crossed a kink, or left the nearly linear part of a smooth activation.
    reach = real(1)
    for layer in layers:
        speed = max(norm(layer.dz), norm(layer.z), real(1))
        kinked = isinstance(instance.sigma, Kinked)
        distances = [abs(z or dz) for z, dz in zip(layer.z, layer.dz, strict=True) if kinked and (z or dz)]
        reach = min(reach, real(min(distances, default=1)) / speed)
    start = int(mp.ceil(-mp.log10(reach)))
    return [Fraction(1, 10 ** (start + power)) for power in (4, 8, 12, 16)]


def _output(instance: Instance, layers: Sequence[Layer], epsilon: Fraction) -> Array:
    if instance.exact or not isinstance(instance.sigma, Kinked):
        return perturbed_signals(instance, epsilon)[-1]
    # Float64 cannot resolve an ε below every kink of a large graph. Holding each unit on its side has the same effect.
    S, x = instance.perturbed(epsilon), instance.x
    for taps, layer in zip(instance.filter_taps_per_layer, layers, strict=True):
        x = layer.slopes * apply_filter(taps, S, x)
    return x


def _noise_floor(instance: Instance, layers: Sequence[Layer], spectrum: Spectrum) -> Real:
    if instance.exact and isinstance(instance.sigma, Kinked):
        return 0
    error, size = real(0), norm(instance.x)
    for taps, layer in zip(instance.filter_taps_per_layer, layers, strict=True):
        output = norm(layer.x) + norm(layer.dx)
        error = gain(taps, spectrum.values) * error + _term_size(taps, spectrum.norm) * size + output
        size = output
    return error * (real(10) ** (10 - SMOOTH_DIGITS) if instance.exact else _FLOAT_NOISE)


def _term_size(taps: Taps, shift_norm: Real) -> Real:
    return gain(tuple(map(abs, taps)), [shift_norm])
