"""Move one unknown until it meets the hypotheses in which it has the highest rank."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial, reduce

import numpy as np

from proofcheck.numeric.floating import lapack
from proofcheck.numeric.floating.arithmetic import FLOATS, size_of
from proofcheck.numeric.floating.cones import into_cone
from proofcheck.numeric.floating.graph import Array, Node, Unknown
from proofcheck.numeric.floating.values import BatchValues, Constraint, SomeLanes
from proofcheck.numeric.instances.bound_code import coarsest
from proofcheck.numeric.instances.formulas import transposed
from proofcheck.numeric.instances.integers import TooLarge

_STEPS_TRIED = np.array([0.9, 0.7, 0.5, 0.25, 0.05, -1, 2, -4, 8, 64, 0])
_SLOPES_TRIED = np.array([0, 0.25, 1, 4, 16])
_MAX_ENTRIES_TO_SOLVE = 100
_INSIDE = 1e-13  # so that a bound which is met in floats is also met in mpmath


def projected(unknown: Unknown, value: Array) -> Array:
    """A nearby value that has the unknown's forms."""
    forms, mask = unknown.forms, unknown.mask
    if unknown.part == "slopes":
        value = np.round(np.clip(value, -1, 1) * 2) / 2
    elif unknown.part == "order":
        value = np.where(np.abs(value - 0.5) < 0.1, 0.5, np.round(np.clip(value, -1, 2)))
    if mask is None:
        return _with_forms(value, forms)
    if "uniform" in forms:
        return np.zeros_like(value)
    if unknown.is_immovable and mask[-1, -1]:  # each block on its own, so that no rotation mixes them
        blocks = np.zeros_like(value)
        blocks[..., :-1, :-1] = _with_forms(value[..., :-1, :-1], forms)
        blocks[..., -1:, -1:] = _with_forms(value[..., -1:, -1:], forms)
        return blocks
    return np.where(mask, _with_forms(np.where(mask, value, 0.0), forms), 0.0)


def _with_forms(value: Array, forms: set[str]) -> Array:
    if not forms:
        return value
    eye = np.eye(*value.shape[-2:])
    if "symmetric" in forms:
        value = (value + transposed(value)) / 2
    if "diagonal" in forms:
        value = value * eye
    if "isotropic" in forms:
        value = value[..., :1, :1] * eye
    if "uniform" in forms:
        value = value[..., :1, :] * np.ones(eye.shape)
    if "permutation" in forms:
        return eye[np.argsort(np.argsort(np.abs(value).argmax(axis=-1), kind="stable"), kind="stable")]
    if "orthogonal" in forms:
        nearest = lapack.nearest_orthogonal(value)
        value = np.where(np.isnan(nearest), eye, nearest)  # no later check would notice that it is not orthogonal
    return value


@dataclass
class Line:
    """An inequality, or an equation for a norm. It is met by moving along the line through `centre`, or through 0."""

    constraint: Constraint
    centre: Node | None
    is_ball: bool  # whether it bounds norms of the unknown from above
    entries: Array | None = None  # if only these move, towards 0 or away from it


@dataclass
class Repair:
    unknown: Unknown
    bound: Collection[object] = ()  # the user's code, whose rounding a difference quotient must outweigh
    spectral_bounds: list[Constraint] = field(default_factory=list)  # quantified hypotheses that bound its eigenvalues
    constants: list[Node] = field(default_factory=list)  # scalars in those, at which the bounds may lie
    cones: list[Constraint] = field(default_factory=list)  # in the Loewner order; each is among the lines too
    equations: list[Constraint] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    entry_lines: list[Line] = field(default_factory=list)  # those for inequalities come first

    def satisfy(self, env: BatchValues, value: Array, inset: Array) -> Array:
        """With an `inset` of 0, a value that breaks a bound lands on it; otherwise that far inside."""
        unknown = self.unknown
        value = projected(unknown, value)
        if unknown.is_immovable:
            return value
        if self.spectral_bounds:
            value = projected(unknown, self._fit_spectrum(env, value))
        value = self._entry_by_entry(env, value, inset)
        if self.equations:
            value = self._newton(env, env, value, self.equations)
        value = self._into_cones(env, value, inset)
        trial = env.with_value(unknown, value)
        for sweep in range(2 if len(self.lines) > 1 else 1):
            for line in self.lines:
                if (fails := line.constraint.fails_exactly(trial)).any():
                    if line.constraint.is_probed:
                        fails = line.constraint.margin(trial) < 0
                        if not fails.any():
                            continue
                    value = np.where(fails, self._along(env, trial, line, inset / (1 + 3 * sweep)), value)
                    trial = env.with_value(unknown, value)
        if not self.lines:
            return value
        fails = self._margin(trial) < 0
        if fails.mean() > (0.05 if unknown.shape[1] < 4 else 0.4):
            lanes = np.flatnonzero(fails)
            value = value.copy()
            value[lanes] = self._search(SomeLanes(env, lanes), value[lanes])
        return value

    def _into_cones(self, env: BatchValues, value: Array, inset: Array) -> Array:
        """To move an eigenvalue past a bound may break an opposite one, so only the first bound does that."""
        for number, cone in enumerate(self.cones):
            reflects = np.where(cone.is_strict, True, inset > 0 if number == 0 else False)
            moved = into_cone(partial(self._value_at, env, cone.right.operand), value, reflects)
            value = np.where(
                cone.fails_exactly(env.with_value(self.unknown, value)), projected(self.unknown, moved), value
            )
        return value

    def _value_at(self, env: BatchValues, node: Node, value: Array) -> Array:
        return env.with_value(self.unknown, value)[node]

    def _entry_by_entry(self, env: BatchValues, value: Array, inset: Array) -> Array:
        """To move the whole array for a bound on one entry would leave few kinds of instance."""
        trial = env.with_value(self.unknown, value)
        for line in self.entry_lines:
            if (fails := line.constraint.fails_exactly(trial)).any():
                value = np.where(fails, self._along(env, trial, line, inset), value)
                trial = env.with_value(self.unknown, value)
        return value

    def refine(self, env: BatchValues, float_env: BatchValues) -> Array:
        """Its value in `float_env`, made to meet its equations to the precision of `env`."""
        unknown, floats = self.unknown, float_env[self.unknown]
        value = env.arithmetic.lift(floats)
        if "orthogonal" in unknown.forms:
            value = (value + transposed(value)) / 2 if "symmetric" in unknown.forms else value
            for _ in range(2):
                value = (3 * value - value @ transposed(value) @ value) / 2
        if unknown.is_immovable:
            return value
        if self.equations:
            value = self._newton(env, float_env, value, self.equations)
        for line in self.lines:
            if line.constraint.op == "=" and not line.constraint.is_probed:
                moved = self._along(env, env.with_value(unknown, value), line, np.zeros(1))
                value = np.where(size_of(moved - value) <= 1e-9 * size_of(floats), moved, value)
        return value

    @property
    def constraints(self) -> list[Constraint]:
        return [*self.equations, *(line.constraint for line in self.lines)]

    def _margin(self, trial: BatchValues) -> Array:
        return reduce(np.minimum, [constraint.margin(trial) for constraint in self.constraints])

    def _anchor(self, env: BatchValues, centre: Node | None) -> Array:
        if centre is None:
            return np.zeros((1, *self.unknown.shape))
        value = env[centre]
        return projected(self.unknown, np.where(np.isfinite(size_of(value)), value, 0))

    def _along(self, env: BatchValues, start: BatchValues, line: Line, inset: Array) -> Array:
        """Secant steps in t, for the value anchor + t × direction. One step is exact for a ball or a half-space."""
        constraint, anchor, value = line.constraint, self._anchor(env, line.centre), start[self.unknown]
        moving = np.eye(*self.unknown.shape)
        if line.entries is not None:
            anchor, moving = np.where(line.entries, 0.0, value), line.entries.astype(float)
        direction = value - anchor
        is_at_anchor = size_of(direction) == 0
        direction = np.where(is_at_anchor, projected(self.unknown, moving), direction)
        if constraint.op == "!=":
            moved: Array = value + direction
            return moved

        def gap_in(trial: BatchValues) -> Array:
            return constraint.worst(trial[constraint.right] - trial[constraint.left])

        def gap(step: Array) -> Array:
            return gap_in(env.with_value(self.unknown, anchor + step * direction))

        before, step = np.zeros_like(direction[..., :1, :1]), np.ones_like(direction[..., :1, :1])
        at_anchor = gap_in(env.with_value(self.unknown, anchor))
        at_value = gap(step) if is_at_anchor.any() else gap_in(start)
        low, high, safe = at_anchor, at_value, np.where(at_anchor >= 0, 0.0, np.nan)
        close = env.arithmetic.noise / 100 * (size_of(low) + size_of(high))
        for _ in range(12 if constraint.op == "=" else 5):
            is_moving = (size_of(high) > close) & (size_of(high - low) > 0)
            if not is_moving.any():
                break
            change = np.where(is_moving, high * (step - before) / np.where(is_moving, high - low, 1), 0)
            before, low, step = step, high, step - change
            high = gap(step)
            safe = np.where(high >= -close, step, safe)
        if constraint.op != "=":
            step = np.where(high >= -close, step, safe)
            inset = np.maximum(inset, 1 / 256) if constraint.is_strict else inset
            rounding = _INSIDE * np.abs(step) + _INSIDE / 50 * size_of(anchor) / size_of(direction)
            inward = step - np.sign(step) * np.minimum(inset * np.abs(step) + rounding, np.abs(step))
            onward = step + np.sign(at_value - at_anchor) * (inset * np.maximum(np.abs(step - 1), 0.5) + rounding)
            step = np.where(at_anchor > 0, inward, onward)
            if line.is_ball:  # of radius 0, it holds the centre alone
                step = np.where(at_anchor == 0, 0, step)
        moved = anchor + step * direction
        return np.where(size_of(moved) < 1e9 * (1 + size_of(value)), moved, value)

    def _search(self, env: BatchValues, value: Array) -> Array:
        """Where moving onto one bound breaks another, try points on the lines through each centre."""
        centres = list(dict.fromkeys([*(line.centre for line in self.lines), None]))[-3:]
        anchors = [self._anchor(env, centre) for centre in centres]
        tried = np.stack([anchor + step * (value - anchor) for step in _STEPS_TRIED for anchor in anchors])
        fits = np.broadcast_to(
            self._margin(env.with_value(self.unknown, tried[:, None])) >= 0, (len(tried), 1, len(value), 1, 1)
        )[:, 0]
        return np.where(fits.any(axis=0), np.take_along_axis(tried, fits.argmax(axis=0)[None], axis=0)[0], value)

    def _residual(self, env: BatchValues, value: Array, equations: list[Constraint]) -> Array:
        trial, front = env.with_value(self.unknown, value), value.shape[:-2]
        gaps = [trial[equation.right] - trial[equation.left] for equation in equations]
        return np.concatenate(
            [np.broadcast_to(g, (*front, *g.shape[-2:])).reshape(*front, -1, 1) for g in gaps], axis=-2
        )

    def _newton(self, env: BatchValues, float_env: BatchValues, value: Array, equations: list[Constraint]) -> Array:
        """The Gauss-Newton method, with derivatives from floats."""
        shape, first_size = self.unknown.shape, size_of(value)
        if shape[0] * shape[1] > _MAX_ENTRIES_TO_SOLVE:
            raise TooLarge(f"an equation in it has more than {_MAX_ENTRIES_TO_SOLVE} unknown entries")
        basis = projected(self.unknown, np.eye(shape[0] * shape[1]).reshape(-1, 1, *shape))
        gain, error = None, np.full(1, np.inf)
        for _ in range(10):
            residual = self._residual(env, value, equations)
            previous, error = error, size_of(residual)
            if not (error > env.arithmetic.noise / 1000 * first_size).any():
                break
            if gain is None or (env is float_env and ((error > 1e-4 * previous) & (error > 1e-12)).mean() > 0.2):
                floats = value.astype(float)
                step = coarsest(self.bound).tolerance ** 0.5 * np.maximum(size_of(floats), 1e-3)
                ahead, behind = (self._residual(float_env, floats + side * step * basis, equations) for side in (1, -1))
                jacobian = np.moveaxis(((ahead - behind) / (2 * step))[..., 0], 0, -1)
                gain = np.nan_to_num(lapack.pseudo_inverse(jacobian, 1e-7))
            value = value - projected(self.unknown, (gain @ residual).reshape(-1, *shape))
        if env is float_env:
            value = np.where(np.abs(value) > FLOATS.noise * first_size, value, 0.0)
        return value

    def _fit_spectrum(self, env: BatchValues, value: Array) -> Array:
        """Find the s for which s I meets the quantified hypotheses, and move the eigenvalues there."""
        unknown, lanes = self.unknown, len(value)
        eye = np.eye(*unknown.shape)
        scalars = [env[node][:, 0, 0] for node in self.constants]
        scalars += [*_SLOPES_TRIED, *(2 * scalar for scalar in scalars), *(1 / scalar for scalar in scalars)]
        candidates = np.nan_to_num(np.stack([np.broadcast_to(scalar, lanes) for scalar in scalars]), posinf=0, neginf=0)
        candidates = np.sort(np.concatenate([candidates, -candidates]), axis=0)
        trial = env.with_value(unknown, candidates[:, None, :, None, None] * eye)
        margin = reduce(np.minimum, [bound.margin(trial) for bound in self.spectral_bounds])
        fits = np.broadcast_to(margin, (len(candidates), 1, lanes, 1, 1))[:, 0, :, 0] >= 0

        if unknown.slopes is not None:
            is_nonlinear = np.ptp(env[unknown.slopes], axis=-2, keepdims=True) > 0
            value = np.where(is_nonlinear, value * eye, value)
        symmetric = (value + transposed(value)) / 2
        row, vectors = map(np.nan_to_num, lapack.eigensystem(symmetric))
        spectrum = row[:, 0]
        distance = candidates[..., None] - spectrum
        above = (distance < 0).sum(axis=0)
        neighbours = np.clip(np.stack([above - 1, above]), 0, len(candidates) - 1)
        is_allowed = np.take_along_axis(fits, neighbours, axis=0).all(axis=0) | ~fits.any(axis=0)
        nearest = np.where(fits, np.abs(distance), np.inf).argmin(axis=0)
        spectrum = np.where(is_allowed, spectrum, np.take_along_axis(candidates[..., None], nearest[None], axis=0)[0])
        is_kept = np.reshape(is_allowed.all(axis=-1), (-1, 1, 1))
        fitted = np.where(is_kept, symmetric, vectors * spectrum[:, None] @ transposed(vectors))
        # In many dimensions, probes are too few to check a skew part, so it is dropped.
        result: Array = fitted + (value - symmetric) if len(eye) <= 3 else fitted
        return result
