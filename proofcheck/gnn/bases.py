"""Eigenvector bases of S and E, chosen to lie close together, and the misalignment δ between them.

The theorem holds for every choice of bases, but the one that `eigh` happens to return gives δ = 8 even for E = -S.
"""

from __future__ import annotations

import itertools
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from proofcheck.gnn.arithmetic import Array, Real, as_matrix, is_exact, mp, product, radius, real

# Up to this size, every order and sign of the columns is tried.
EXHAUSTIVE_NODES = 6
_ROUNDING = 1e-13


@dataclass(frozen=True, eq=False)
class Spectrum:
    values: list[Real]  # ascending
    vectors: Array  # float64, one in each column
    spaces: list[Array]  # the columns of each eigenvalue that is repeated

    @classmethod
    def of(cls, symmetric: Array) -> Spectrum:
        if is_exact(symmetric):
            found, columns = mp.eigsy(as_matrix(symmetric))
            values, vectors, resolution = list(found), np.array(columns.tolist(), dtype=float), 1e-45
        else:
            found, vectors = np.linalg.eigh(symmetric)
            values, resolution = [real(value) for value in found], _ROUNDING
        gap = resolution * radius(values)
        cuts = [i for i in range(1, len(values)) if values[i] - values[i - 1] > gap]
        return cls(values, vectors, [space for space in np.split(np.arange(len(values)), cuts) if len(space) > 1])

    @property
    def norm(self) -> Real:
        return radius(self.values)


@dataclass(frozen=True, eq=False)
class Bases:
    V: Array  # eigenvectors of S
    U: Array  # eigenvectors of E
    delta: float  # (‖U - V‖ + 1)² - 1


def match_bases(S: Array, E: Array, of_s: Spectrum, of_e: Spectrum) -> Bases:
    # Inside an eigenspace of S, take the basis that suits E. If the two commute, it diagonalises both.
    V, dense = of_s.vectors.copy(), E.astype(float)
    for space in of_s.spaces:
        block = V[:, space]
        V[:, space] = block @ np.linalg.eigh(block.T @ dense @ block)[1]
    if _commute(S, E, of_s.norm * of_e.norm):
        return Bases(V, V, 0.0)

    U = of_e.vectors.copy()
    overlap = (U.T @ V) ** 2
    for space in of_e.spaces:
        overlap[space] = overlap[space].sum(axis=0)
    partner = linear_sum_assignment(overlap, maximize=True)[1]
    V = V[:, partner]
    for space in of_e.spaces:
        U[:, space] = _rotated_towards(U[:, space], V[:, space])
    for space in of_s.spaces:
        columns = np.flatnonzero(np.isin(partner, space))
        V[:, columns] = _rotated_towards(V[:, columns], U[:, columns])

    U = _best_signs(U, V)
    if len(U) <= EXHAUSTIVE_NODES:
        U = _best_order_and_signs(U, V)
    distance = _distance(U, V)
    return Bases(V, U, distance * (distance + 2))


def _commute(S: Array, E: Array, size: Real) -> bool:
    both = product(S, E)
    return bool(np.abs(both - both.T).max() <= (0 if is_exact(S) else _ROUNDING * float(size) / len(S)))


def _distance(U: Array, V: Array) -> float:
    difference = U - V
    return min(2.0, float(np.sqrt(np.linalg.eigvalsh(difference.T @ difference)[-1])))


def _rotated_towards(basis: Array, target: Array) -> Array:
    """The orthonormal basis of the same space that is nearest to the target (Procrustes)."""
    try:
        left, _, right = np.linalg.svd(basis.T @ target)
    except np.linalg.LinAlgError:  # LAPACK did not converge. Any basis gives a valid δ, if a larger one
        return basis
    rotated: Array = basis @ (left @ right)
    return rotated


def _best_signs(U: Array, V: Array) -> Array:
    cosines = (U * V).sum(axis=0)
    signed: Array = U * np.where(cosines < 0, -1, 1)
    # If VᵀU reverses orientation it has the eigenvalue -1, and ‖U - V‖ is 2, the worst there is.
    if np.linalg.slogdet(V.T @ signed).sign < 0:
        signed[:, np.abs(cosines).argmin()] *= -1
    return signed


def _best_order_and_signs(U: Array, V: Array) -> Array:
    n = len(U)
    orders = np.array(list(itertools.permutations(range(n))))
    signs = np.array(list(itertools.product((1, -1), repeat=n)))
    cosines = (V.T @ U)[np.arange(n), orders]
    # No column of U - V is longer than ‖U - V‖, which rules out most candidates.
    is_feasible = (cosines[:, None] * signs).min(axis=2) >= 1 - _distance(U, V) ** 2 / 2 - _ROUNDING
    order, sign = np.nonzero(is_feasible)
    candidates = U[:, orders[order]].transpose(1, 0, 2) * signs[sign][:, None]
    try:
        best: Array = candidates[np.linalg.norm(candidates - V, 2, axis=(1, 2)).argmin()]
    except np.linalg.LinAlgError:  # the 2-norm is an SVD too
        return U
    return best
