"""Every inequality of the layer induction, at every layer, for one finite ε."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from proofcheck.gnn.arithmetic import (
    Interval,
    Real,
    Taps,
    eigenvalues,
    hull,
    identity,
    mp,
    norm,
    radius,
    real,
    tolerance,
)
from proofcheck.gnn.bases import Spectrum
from proofcheck.gnn.constants import filter_constant
from proofcheck.gnn.instance import Instance
from proofcheck.gnn.network import Layer, apply_filter, filter_tangent, gain, perturbed_signals


@dataclass(frozen=True)
class Inequality:
    """`lhs` ≤ `rhs`. `holds` is decided before the two are rounded to floats."""

    name: str
    layer: int
    lhs: float
    rhs: float
    holds: bool


@dataclass(frozen=True, eq=False)
class Setting:
    """What the bounds are made of."""

    instance: Instance
    spectrum: Spectrum
    error_norm: Real  # ‖E‖, and 1 for a dilation
    delta: float

    def misalignment(self, *, sharp: bool) -> Real:
        """c_h / C. The published factor is 1 + δ√n, and the sharp one is min(1 + δ√n, √n)."""
        if self.instance.case == 1:
            return real(1)
        root = mp.sqrt(self.instance.n)
        factor = 1 + self.delta * root
        return (min(factor, root) if sharp else factor) * (2 if self.instance.case == 3 else 1)

    def first_order_bound(self, taps: Taps, interval: Interval) -> Real:
        """The sharp c_h of one filter, times ‖E‖."""
        constant = real(filter_constant(self.instance.case, taps, interval))
        return constant * self.misalignment(sharp=True) * self.error_norm

    def filter_bound(self, taps: Taps, epsilon: Real, moved: Sequence[Real]) -> Real:
        """A bound on ‖H(S̃) - H(S)‖ with no hidden remainder. `moved` is the spectrum of S̃."""
        size = epsilon * self.error_norm
        # Case 2 passes through S + E_V, whose spectrum is that of S, widened by ε.
        margin = size if self.instance.case == 2 else 0
        ends = self.spectrum.values[0] - margin, self.spectrum.values[-1] + margin, moved[0], moved[-1]
        interval = hull(sorted(ends), digits=6)
        if self.instance.case != 3:
            return self.first_order_bound(taps, interval) * epsilon
        two_point, lipschitz = (real(filter_constant(case, taps, interval)) for case in (3, 2))
        return 2 * (two_point + lipschitz * self.spectrum.norm * size) * mp.sqrt(self.instance.n) * size


def check_chain(setting: Setting, layers: Sequence[Layer], interval: Interval, epsilon: Fraction) -> list[Inequality]:
    """`interval` holds the spectrum of S."""
    found = []
    slack = tolerance(setting.instance.S)
    for layer, name, lhs, rhs in _sides(setting, layers, interval, epsilon):
        scale = rhs + norm(layers[layer - 1].z) + norm(layers[layer - 1].x) + norm(setting.instance.x)
        found.append(Inequality(name, layer, float(lhs), float(rhs), bool(lhs <= rhs + slack * scale)))
    return found


def _sides(
    setting: Setting, layers: Sequence[Layer], interval: Interval, epsilon: Fraction
) -> Iterator[tuple[int, str, Real, Real]]:
    # Gains and norms enter at their actual values, which makes each line at least as tight as it is with 1 for them.
    instance, S = setting.instance, setting.instance.S
    moved = instance.perturbed(epsilon)
    moved_spectrum = eigenvalues(moved)
    x = y = instance.x
    size = norm(x)
    lipschitz = max(1, abs(real(instance.negative_slope or 0)))
    own_gain = both_gains = step = speed = real(0)
    signals = zip(instance.filter_taps_per_layer, layers, perturbed_signals(instance, epsilon), strict=True)
    for number, (taps, layer, next_y) in enumerate(signals, start=1):
        moved_z, crossed = apply_filter(taps, moved, y), apply_filter(taps, moved, x)
        carried, fresh = apply_filter(taps, moved, y - x), crossed - apply_filter(taps, S, x)
        change, earlier = norm(next_y - layer.x), norm(y - x)
        moved_gain = gain(taps, moved_spectrum)
        if instance.exact:
            unit = identity(S)
            response, derivative = filter_tangent(taps, S, instance.direction, unit, unit * 0)
            difference = radius(eigenvalues(apply_filter(taps, moved, unit) - response))
            rate = radius(eigenvalues(derivative))
        else:
            # An operator norm for each layer would cost more than all the rest: measure on the layer's own input.
            difference = norm(fresh) / (norm(x) or 1)
            rate = norm(filter_tangent(taps, S, instance.direction, x, x * 0)[1]) / (norm(x) or 1)
        bound = setting.filter_bound(taps, real(epsilon), moved_spectrum)
        rate_bound = setting.first_order_bound(taps, interval)
        own_gain = max(own_gain, gain(taps, setting.spectrum.values))
        both_gains, step, speed = max(both_gains, own_gain, moved_gain), max(step, bound), max(speed, rate_bound)

        lines = [
            ("equivariance", norm(next_y - instance.sigma(moved_z)), 0),
            ("Lipschitz activation", change, lipschitz * norm(moved_z - layer.z)),
            ("add and subtract", norm(moved_z - layer.z - carried - fresh), 0),
            ("triangle inequality", norm(carried + fresh), norm(carried) + norm(fresh)),
            ("operator norms", norm(carried) + norm(fresh), moved_gain * earlier + difference * norm(x)),
            ("filter bound", difference, bound),
            ("filter bound, first order", rate, rate_bound),
        ]
        if instance.sigma.at_zero == 0 and lipschitz == 1:
            lines += [
                ("signal norm", norm(layer.x), own_gain**number * size),
                ("one layer", change, moved_gain * earlier + bound * own_gain ** (number - 1) * size),
                ("induction", change, number * both_gains ** (number - 1) * step * size),
                ("induction, gain on S alone", change, ((own_gain + step) ** number - own_gain**number) * size),
                ("induction, first order", norm(layer.dx), number * own_gain ** (number - 1) * speed * size),
            ]
        yield from ((number, *line) for line in lines)
        x, y = layer.x, next_y
