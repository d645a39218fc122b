"""Random graphs, filters and instances, all rational, and built so that the theorem's hypotheses hold.

Plain instances stay far below the bound, and would pass a wrong constant. Two other families come close to it.
"""

import itertools
import math
from fractions import Fraction
from random import Random

import numpy as np

from proofcheck.gnn.arithmetic import Array, Interval, Taps, fractions, identity, product
from proofcheck.gnn.constants import largest_value
from proofcheck.gnn.instance import Instance
from proofcheck.gnn.network import filter_tangent

GRAPHS = ("path", "cycle", "block model", "random", "repeated eigenvalues")
FAMILIES = ("plain", "tight", "misaligned")
BANK_FAMILIES = ("plain", "tight")
ACTIVATION_NAMES = ("relu", "leaky_relu", "tanh", "abs")
_UNIT_INTERVAL = Fraction(-1), Fraction(1)
_DENOMINATOR = 10**5


def shift_operator(random: Random, kind: str, n: int) -> Array:
    """A symmetric matrix whose norm is 1, or just below."""
    if kind == "random":
        return _scaled(_symmetric(random, n))
    if kind == "repeated eigenvalues":
        levels = [Fraction(1), Fraction(random.randint(-4, 3), 4)]
        return _reflected(random, np.diag([levels[0]] * min(n, 2) + random.choices(levels, (1, 3), k=max(n - 2, 0))))
    edges = np.eye(n, k=1, dtype=int)
    if kind == "cycle" or n == 1:
        edges[0, -1] = 1
    if kind == "block model":
        for i, j in zip(*np.triu_indices(n, 2), strict=True):
            edges[i, j] = random.random() < (0.8 if (2 * i < n) == (2 * j < n) else 0.15)
    return _scaled(fractions(edges | edges.T))


def filter_taps(random: Random, degree: int) -> Taps:
    """A filter whose gain on [-1, 1] is 1, or just below."""
    taps = [random.choice((0, 1, 1)) * random.randint(-9, 9) for _ in range(degree)] + [random.choice((-3, -1, 1, 2))]
    return _unit_gain(tuple(map(Fraction, taps)), _UNIT_INTERVAL)


def filter_banks(random: Random, *, family: str, layers: int, features: int, degree: int) -> list[Array]:
    """For each layer, the taps as powers × inputs × outputs. There is one feature at each end."""
    power = (*[Fraction(0)] * degree, Fraction(1))
    banks = []
    for inputs, outputs in itertools.pairwise([1, *[features] * (layers - 1), 1]):
        taps = [power if family == "tight" else filter_taps(random, degree) for _ in range(inputs * outputs)]
        banks.append(fractions(taps).T.reshape(degree + 1, inputs, outputs))
    return banks


def error_matrix(random: Random, S: Array) -> Array:
    """A symmetric matrix of norm at most 1: dense, one edge, of rank one, or commuting with S, or nearly so."""
    n, kind = len(S), random.randrange(5)
    if kind == 0:
        return _scaled(_symmetric(random, n))
    if kind == 1:
        edge = identity(S) * 0
        i, j = random.randrange(n), random.randrange(n)
        edge[i, j] = edge[j, i] = Fraction(random.choice((-1, 1)))
        return edge
    if kind == 2:
        direction = signal(random, n)
        return np.outer(direction, direction)
    commuting = random.randint(-2, 2) * product(S, S) + random.choice((-1, 1)) * S + random.randint(-1, 1) * identity(S)
    return _scaled(commuting if kind == 3 else commuting + _symmetric(random, n) / 500)


def signal(random: Random, n: int) -> Array:
    """A vector whose norm is 1, or just below. A sparse one puts pre-activations exactly on a kink."""
    density = random.choice((0, 0.5, 1))
    draws = [(random.randint(-9, 9), random.random()) for _ in range(n)]
    entries = [entry if chance < density else 0 for entry, chance in draws]
    entries[random.randrange(n)] = random.choice((-5, 5))
    vector: Array = fractions(entries) / _above(math.hypot(*entries))
    return vector


def instance(random: Random, *, case: int, family: str, graph: str, n: int, layers: int, activation: str) -> Instance:
    relabelled = random.sample(range(n), n)
    if family != "plain" and activation == "tanh":
        activation = "abs"  # tanh shrinks every change, so nothing with it is near the bound
    if family == "misaligned" and case != 1 and n >= 2:
        parts = _misaligned(random, case, n, layers)
    elif family == "plain":
        S = shift_operator(random, graph, n)
        filters = [filter_taps(random, random.randint(1, 4)) for _ in range(layers)]
        parts = S, error_matrix(random, S), filters, signal(random, n), _UNIT_INTERVAL
    else:
        parts = _tight(random, shift_operator(random, graph, n), layers)
    S, E, filters, x, interval = parts
    return Instance(
        case=case,
        S=S,
        E=None if case == 1 else E,
        filter_taps_per_layer=filters,
        activation=activation,
        x=x,
        C_interval=interval,
        permutation=relabelled,
    )


_Parts = tuple[Array, Array, list[Taps], Array, Interval]


def _tight(random: Random, S: Array, layers: int) -> _Parts:
    """One power of S, repeated, on the Perron vector, with an E that commutes: each layer adds its whole c_h."""
    S = _scaled(np.abs(S))
    perron = np.abs(np.linalg.eigh(S.astype(float))[1][:, -1])
    power = (*[Fraction(0)] * random.randint(1, 3), Fraction(1))
    E = random.choice((S, product(S, S), identity(S), -S))
    return S, E, [power] * layers, _rounded(perron), _UNIT_INTERVAL


def _misaligned(random: Random, case: int, n: int, layers: int) -> _Parts:
    """The filter's slope has opposite extremes at the two eigenvalues, and E mixes their eigenvectors a little.

    The first layer then changes by more than it could with δ = 0. Later layers only pass the change on.
    """
    taps: Taps
    if case == 2:
        bend = Fraction(random.choice((-1, 1)) * random.randint(6, 8), 4)
        interval, taps = (Fraction(0), Fraction(1)), (Fraction(0), Fraction(-1), 1 + bend / 2, -bend / 3)
    else:
        interval, taps = (Fraction(1, 2), Fraction(1)), tuple(map(Fraction, (0, 4, 2, -2, -1)))
    taps = _unit_gain(taps, interval)
    t = Fraction(random.randint(15, 35), 100)
    cosine, sine = (1 - t * t) / (1 + t * t), 2 * t / (1 + t * t)
    S = fractions(np.diag([*interval, *random.choices(interval, k=n - 2)]))
    E = S * 0
    E[:2, :2] = [[cosine, sine], [sine, -cosine]]
    mirror = _reflection(random, n)
    S, E = (product(mirror, product(matrix, mirror)) for matrix in (S, E))
    half = product(E, S)
    derivative = filter_tangent(taps, S, E if case == 2 else half + half.T, identity(S), S * 0)[1]
    values, vectors = np.linalg.eigh(derivative.astype(float))
    worst = vectors[:, np.abs(values).argmax()]
    return S, E, [taps] + [(Fraction(1),)] * (layers - 1), _rounded(worst * np.sign(worst.sum() or 1)), interval


def _symmetric(random: Random, n: int) -> Array:
    upper = np.triu([[random.randint(-9, 9) for _ in range(n)] for _ in range(n)])
    return fractions(upper + np.triu(upper, 1).T)


def _reflection(random: Random, n: int) -> Array:
    """A rational matrix that is symmetric and orthogonal."""
    normal = fractions([random.randint(1, 3), *(random.randint(-3, 3) for _ in range(n - 1))])
    mirror: Array = identity(normal) - 2 * np.outer(normal, normal) / normal.dot(normal)
    return mirror


def _reflected(random: Random, matrix: Array) -> Array:
    mirror = _reflection(random, len(matrix))
    return product(mirror, product(fractions(matrix), mirror))


def _above(size: float) -> Fraction:
    """A short decimal that is at least the size. It is the size itself, if that is such a decimal but for rounding."""
    return Fraction(math.ceil(size * _DENOMINATOR * (1 - 1e-15)), _DENOMINATOR) or Fraction(1)


def _scaled(symmetric: Array) -> Array:
    scaled: Array = symmetric / _above(np.abs(np.linalg.eigvalsh(symmetric.astype(float))).max())
    return scaled


def _unit_gain(taps: Taps, interval: Interval) -> Taps:
    size = Fraction(math.ceil(largest_value(fractions(taps), interval) * 100), 100)
    return tuple(tap / size for tap in taps)


def _rounded(unit: Array) -> Array:
    """A rational vector just inside the unit ball."""
    vector: Array = fractions([int(entry * (_DENOMINATOR - 1e-6)) for entry in unit]) / _DENOMINATOR
    return vector
