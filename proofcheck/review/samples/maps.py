"""A value for each name, with the properties that the text gives it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence, Set
from typing import TypeAlias

import numpy as np

from proofcheck.claims.statements import Property, PropertyName
from proofcheck.review.samples.arithmetic import Array, Floats, constant, is_scalar

Draw: TypeAlias = Callable[[str, tuple[int, int]], Array]
# The kernel knows nothing of these, but a slip among them still shows in their values.
_STANDARD: dict[str, Callable[[Array], Array]] = {r"\arctan": np.arctan}


def has_constant(statement: Property) -> bool:
    return statement.name in ("lipschitz", "smooth", "strongly convex")


def value_of(
    name: str,
    floats: Floats,
    shape: tuple[int, int],
    arguments: Sequence[Array],
    kinds: Set[PropertyName],
    constants: Mapping[PropertyName, Array],
    draw: Draw,
    centre: Array | None = None,
) -> Array:
    """`centre` is a point at which a curved function has no slope."""
    if not arguments:
        return constant(np.pi) if name == r"\pi" and shape == (1, 1) else _array(draw("", shape), kinds)
    point = arguments[0]
    if name in _STANDARD and is_scalar(point):
        return _STANDARD[name](point)
    if name == r"\det" and point.shape[-1] == point.shape[-2]:
        return np.asarray(np.linalg.det(point))[..., None, None]
    if not kinds.isdisjoint(("convex", "strongly convex", "smooth")):
        slope = draw("slope", point.shape[-2:]) if centre is None else constant(0)
        value, gradient = _quadratic(floats, point if centre is None else point - centre, slope, kinds, constants, draw)
        return gradient if name.startswith(r"\nabla") else value
    if "lipschitz" in kinds:
        slope = np.where(constants["lipschitz"] >= 0, constants["lipschitz"], np.nan) * _mostly_ends(draw("s", (1, 1)))
        if point.shape[-2:] != shape:
            point = point[..., :1, :1] * np.eye(*shape)
        return floats.add(draw("", shape), slope * point)
    # The same function at every argument, with the signs of the draws.
    phase = floats.add(*(floats.total(draw(f"{i}", each.shape[-2:]) * each) for i, each in enumerate(arguments)))
    phase = phase + draw("phase", (1, 1))
    return _array(draw("", shape) * np.cos(phase) ** 2 + draw("other", shape) * np.sin(phase) ** 2, kinds)


def _mostly_ends(value: Array) -> Array:
    """In [−1, 1]."""
    return np.asarray(np.clip(3 * np.sin(37 * value), -1, 1))


def _array(value: Array, kinds: Set[PropertyName]) -> Array:
    if "orthogonal" in kinds:
        orthogonal: Array = np.linalg.qr(np.nan_to_num(value))[0] * np.sign(value[..., :1, :1])
        return orthogonal
    return value + value.swapaxes(-2, -1) if "symmetric" in kinds else value


def _quadratic(
    floats: Floats,
    point: Array,
    slope: Array,
    kinds: Set[PropertyName],
    constants: Mapping[PropertyName, Array],
    draw: Draw,
) -> tuple[Array, Array]:
    """A function whose curvature is in range, and its gradient."""
    shape = point.shape[-2], point.shape[-1]
    floor = constants.get("strongly convex", constant(0))
    high = constants.get("smooth", floor + np.abs(draw("curvature", (1, 1))))
    low = -high if kinds.isdisjoint(("convex", "strongly convex")) else floor
    curvature = np.where(low <= high, low + (high - low) * (1 + _mostly_ends(draw("axes", shape))) / 2, np.nan)
    return draw("", (1, 1)) + floats.total((curvature * point / 2 + slope) * point), curvature * point + slope
