"""A value for each name, with the properties that the text gives it."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence, Set
from functools import reduce
from typing import TypeAlias

import numpy as np

from proofcheck.claims.statements import DEFINITENESS, Property, PropertyName
from proofcheck.review.samples.arithmetic import Array, Floats, constant, is_scalar, largest

Draw: TypeAlias = Callable[[str, tuple[int, int]], Array]
# The kernel knows nothing of these, but a slip among them still shows in their values.
_STANDARD: dict[str, Callable[[Array], Array]] = {r"\arctan": np.arctan}


def stem_of(name: str) -> str:
    """The f of f' and of ∇²f."""
    return re.sub(r"^\\nabla(\^2)? |'+$", "", name)


def _order_of(name: str) -> int:
    return 2 if name.startswith(r"\nabla^2") else 1 if name.startswith(r"\nabla") else len(name) - len(name.rstrip("'"))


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
    if not kinds.isdisjoint(("convex", "strongly convex", "smooth")):
        slope = draw("slope", point.shape[-2:]) if centre is None else constant(0)
        derivatives = _quadratic(floats, point if centre is None else point - centre, slope, kinds, constants, draw)
        return derivatives[min(_order_of(name), 2)]
    if "lipschitz" in kinds:
        slope = np.where(constants["lipschitz"] >= 0, constants["lipschitz"], np.nan) * _mostly_ends(draw("s", (1, 1)))
        if point.shape[-2:] != shape:
            point = point[..., :1, :1] * np.eye(*shape)
        return floats.add(draw("", shape), slope * point)
    if "differentiable" in kinds:
        return _wave(floats, point, _order_of(name), (1, 1) if point.shape[-2] > 1 else shape, draw)
    # The same function at every argument, with the signs of the draws.
    phase = floats.add(*(floats.total(draw(f"{i}", each.shape[-2:]) * each) for i, each in enumerate(arguments)))
    phase = phase + draw("phase", (1, 1))
    return _array(draw("", shape) * np.cos(phase) ** 2 + draw("other", shape) * np.sin(phase) ** 2, kinds)


def _wave(floats: Floats, point: Array, order: int, shape: tuple[int, int], draw: Draw) -> Array:
    """A derivative of c + a sin(⟨w, u⟩ + b)."""
    frequency = np.tanh(draw("frequency", (point.shape[-2], 1)))
    value = draw("", shape) * np.sin(floats.total(frequency * point) + draw("phase", (1, 1)) + order * np.pi / 2)
    factors = [frequency, floats.transpose(frequency)][:order]
    return reduce(floats.multiply, factors, value) if order else value + draw("other", shape)


def _mostly_ends(value: Array) -> Array:
    """In [−1, 1]."""
    return np.asarray(np.clip(3 * np.sin(37 * value), -1, 1))


def _array(value: Array, kinds: Set[PropertyName]) -> Array:
    if "orthogonal" in kinds:
        orthogonal: Array = np.linalg.qr(np.nan_to_num(value))[0] * np.sign(value[..., :1, :1])
        return orthogonal
    if not kinds.isdisjoint(DEFINITENESS):
        return gram(value)
    return value + value.swapaxes(-2, -1) if "symmetric" in kinds else value


def between(floats: Floats, drawn: Array, low: Array | None, high: Array | None, share: Array) -> Array:
    """A matrix with these bounds in the Loewner order. One that was drawn positive definite stays so."""
    spread = gram(drawn)
    if high is None:
        return spread if low is None else np.asarray(low + spread)
    if low is None:
        is_definite = (floats.of_matrix("margin", drawn) > 0) & (floats.of_matrix("margin", high) > 0)
        return np.where(is_definite, between(floats, drawn, high * 0, high, share), high - spread)
    root = floats.of_matrix("root", high - low)
    return np.asarray(low + root @ spread @ root * np.sqrt(share) / floats.norm(spread, "2"))


def sending(matrix: Array, vector: Array, image: Array) -> Array:
    """A matrix near this one that takes the vector to its image, and is symmetric if this one is."""
    row = vector.swapaxes(-2, -1) / (vector.swapaxes(-2, -1) @ vector)
    miss = image - matrix @ vector
    return np.asarray(matrix + miss @ row + (miss @ row).swapaxes(-2, -1) - (row @ miss) * (vector @ row))


def projection(value: Array) -> Array:
    """The orthogonal one on its first column, or on the rest of the space."""
    column = value[..., :1]
    on_line = column @ column.swapaxes(-2, -1) / (column.swapaxes(-2, -1) @ column)
    return np.asarray(np.where(value[..., :1, :1] > 0, on_line, np.eye(value.shape[-1]) - on_line))


def gram(value: Array) -> Array:
    """Positive definite, and seldom near to singular."""
    definite: Array = (value @ value.swapaxes(-2, -1) + np.eye(value.shape[-1]) * largest(value) ** 2 / 50) / 2
    return definite


def _quadratic(
    floats: Floats,
    point: Array,
    slope: Array,
    kinds: Set[PropertyName],
    constants: Mapping[PropertyName, Array],
    draw: Draw,
) -> tuple[Array, Array, Array]:
    """A function whose curvature is in range, its gradient and its Hessian."""
    shape = point.shape[-2], point.shape[-1]
    floor = constants.get("strongly convex", constant(0))
    high = constants.get("smooth", floor + np.abs(draw("curvature", (1, 1))))
    low = -high if kinds.isdisjoint(("convex", "strongly convex")) else floor
    curvature = np.where(low <= high, low + (high - low) * (1 + _mostly_ends(draw("axes", shape))) / 2, np.nan)
    value = draw("", (1, 1)) + floats.total((curvature * point / 2 + slope) * point)
    return value, curvature * point + slope, curvature * np.eye(shape[0])
