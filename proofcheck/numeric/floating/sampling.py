"""Raw values for unknowns. Plain Gaussians are too loose to catch a wrong constant, so most lanes have a structure."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from proofcheck.numeric.floating.graph import Array, Part, Shape, Unknown
from proofcheck.numeric.instances.formulas import transposed

_PLAIN = np.array([0, 1, 1, 1, -1, -1, 2, 0.5, 0.5, -0.5, -2, 0.25, 3])
_SMALL = 8192  # entries; larger samples are not kept, to bound the memory
# Linear, ReLU, abs, clipping, dead zone, leaky ReLU, and a ramp that ends.
_SLOPES = np.array(
    [(1, 1, 1)] * 7 + [(0, 0, 1), (0, 1, 1), (-1, 1, 1), (0, 1, 0), (0, 1, 0), (1, 0, 1), (0.5, 1, 1), (1, 1, 0)]
)


def _generator(seed: int, label: str) -> np.random.Generator:
    return np.random.default_rng([seed % 2**63, zlib.crc32(label.encode())])


class Styles:
    """What all the unknowns of a lane have in common."""

    def __init__(self, seed: int, lanes: int) -> None:
        plain, aligned, tied, tight, inset = _generator(seed, "").random((5, lanes, 1, 1))
        self.is_plain = plain < 0.4  # entries such as 0, 1 and 1/2
        self.is_aligned = aligned < 0.25  # no negative entry, and one structure
        self.is_tied = tied < 0.45  # a family's members are equal
        self.decays = tied < 0.08
        self.end = np.where(tied > 0.92, tied * 1000 % 3, np.inf)  # later members are 0
        self.is_tight = tight < 0.3  # arrays start far out, so they land on their bounds
        self.inset = np.where(self.is_plain | (tight < 0.6), 0.0, inset)
        self.structure = _generator(seed, "structure").integers(0, 12, (lanes, 1, 1))


styles = lru_cache(maxsize=256)(Styles)


def sample(unknown: Unknown, seed: int, lanes: int) -> Array:
    """It depends on the unknown's name only, and not on what else has been sampled."""
    draw = _small_sample if lanes * unknown.shape[0] * unknown.shape[1] <= _SMALL else _sample
    own = draw(f"{unknown.key} {unknown.indices}", unknown.part, unknown.shape, unknown.is_scalar, seed, lanes)
    if not unknown.indices:
        return own
    style = styles(seed, lanes)
    shared = draw(unknown.key, unknown.part, unknown.shape, unknown.is_scalar, seed, lanes)
    if unknown.part == "value":
        shared = np.where(style.decays, shared * 0.5 ** min(abs(unknown.indices[-1]), 200), shared)
        own = np.where(unknown.indices[-1] > style.end + 1, 0.0, own)
    return np.where(style.is_tied, shared, own)


def _sample(label: str, part: Part, shape: Shape, is_scalar: bool, seed: int, lanes: int) -> Array:
    rng, style = _generator(seed, label), styles(seed, lanes)
    if part == "slopes":
        return _SLOPES[rng.integers(0, len(_SLOPES), lanes), :, None]
    if part == "order":
        return rng.choice([0, 0, 0, 0, 1, 1, -1, 2, 0.5], (lanes, 1, 1))
    chance, spread, size = rng.random((3, lanes, 1, 1))
    sizes = np.exp((size - 0.5) * np.where(spread < 0.8, 2, 9))
    plain = _PLAIN[rng.integers(0, len(_PLAIN), (lanes, *shape))]
    value = np.where(style.is_plain, plain, rng.normal(size=(lanes, *shape)) * sizes)
    value = np.where(style.is_aligned, np.abs(value), value)
    if shape != (1, 1):
        value = _structured(value, np.where(style.is_aligned, style.structure, rng.integers(0, 16, (lanes, 1, 1))), rng)
    if part in ("offset", "constant", "knots"):
        return np.where(chance < 0.55, 0.0, value)
    if not is_scalar:
        value = np.where(style.is_tight, value * 4, value)
    return np.where(chance < 0.04, 0.0, value)


_small_sample = lru_cache(maxsize=2048)(_sample)


def _structured(value: Array, structure: Array, rng: np.random.Generator) -> Array:
    rows, columns = value.shape[-2:]
    eye = np.eye(rows, columns)
    options: list[Callable[[Array], Array]] = [
        lambda v: v[:, :1, :1] * np.ones((rows, columns)),
        lambda v: v[:, :1, :1] * eye,
        lambda v: np.where(rng.random(v.shape) < 1.5 / max(rows, columns), v, 0),
        lambda v: v[:, :1, :1] * np.roll(eye, 1, axis=0),
    ]
    if min(rows, columns) > 1:
        options += [lambda v: v * eye, lambda v: v[:, :, :1] * v[:, :1, :], lambda v: np.triu(v, 1), np.triu]
    if rows == columns:
        options += [lambda v: v + transposed(v), lambda v: v - transposed(v) + v[:, :1, :1] * eye]
    for number, option in enumerate(options):
        chosen = structure[:, 0, 0] == number
        value[chosen] = option(value[chosen])
    return value
