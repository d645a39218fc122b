"""The shift operator of a graph, its spectrum, and what the removal of an edge does to it."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, eye_array

from proofcheck.gnn.arithmetic import Array
from proofcheck.gnn.trained.graphs import Sparse

SHIFTS = {
    "adjacency": "A",
    "laplacian": "D − A",
    "normalized_adjacency": "D^(−1/2) A D^(−1/2)",
    "gcn": "D^(−1/2) A D^(−1/2), with a loop at every node",
}
NORMALIZED = ("normalized_adjacency", "gcn")
DENSE_NODES = 1_000  # up to here, every eigenvalue is computed
_POWER_STEPS = 100


class Shift:
    """Entries are kept in the order of a CSR matrix that has every edge and the whole diagonal."""

    def __init__(self, adjacency: Sparse, kind: str) -> None:
        self.adjacency, self.kind, self.n = adjacency, kind, adjacency.shape[0]
        self._pattern = (abs(adjacency) + eye_array(self.n)).tocsr()
        self._pattern.sort_indices()
        self._rows, self._columns = np.repeat(np.arange(self.n), np.diff(self._pattern.indptr)), self._pattern.indices
        self._weights = adjacency[self._rows, self._columns]
        self._diagonal = np.flatnonzero(self._rows == self._columns)
        self._upper = np.flatnonzero((self._rows <= self._columns) & (self._weights != 0))
        self._lower = np.lexsort((self._rows, self._columns))[self._upper]
        self.edges = np.array([self._rows[self._upper], self._columns[self._upper]]).T
        self.matrix = self._formed(self._weights)

    def without(self, edge: int) -> Sparse:
        """The shift, formed again from the other edges."""
        weights = self._weights.copy()
        weights[self._upper[edge]] = weights[self._lower[edge]] = 0
        return self._formed(weights)

    def _with_loops(self, weights: Array) -> tuple[Array, Array]:
        """The weights and the degrees. As in GCNConv, a node that has a loop keeps its weight."""
        weights = weights.copy()
        if self.kind == "gcn":
            weights[self._diagonal[weights[self._diagonal] == 0]] = 1
        return weights, np.add.reduceat(weights, self._pattern.indptr[:-1])

    def _formed(self, weights: Array) -> Sparse:
        values, degrees = self._with_loops(weights)
        if self.kind == "laplacian":
            values = -values
            values[self._diagonal] += degrees
        elif self.kind in NORMALIZED:
            scale = np.where(degrees > 0, degrees, np.inf) ** -0.5
            values *= scale[self._rows] * scale[self._columns]
        return csr_array((values, self._columns, self._pattern.indptr), shape=(self.n, self.n))

    def removal_effects(self, on_edges: Array, on_diagonal: Array) -> Array:
        """⟨G, without(e) − matrix⟩ for every edge e at once, from these entries of a symmetric G."""
        (i, j), weights = self.edges.T, self._weights[self._upper]
        if self.kind == "adjacency":
            return np.asarray(-weights * on_edges * np.where(i == j, 1, 2))
        if self.kind == "laplacian":
            return np.asarray(weights * (2 * on_edges - on_diagonal[i] - on_diagonal[j]))
        # The edge's own entry goes, and the rows and columns of its ends grow as their degrees fall.
        own = np.where(i == j, 0, on_edges * self.matrix.data[self._upper])
        loops = on_diagonal * self.matrix.data[self._diagonal]
        rows = np.bincount(i, own, self.n) + np.bincount(j, own, self.n)
        degrees, new_loop = self._with_loops(self._weights)[1], np.where(i == j, float(self.kind == "gcn"), 0)
        effects = np.zeros(len(weights))
        for end in (i, j):
            left = degrees[end] - weights + new_loop
            left = np.where(left > 0, left, np.inf)
            growth = degrees[end] / left
            effects += 2 * (np.sqrt(growth) - 1) * (rows[end] - own) - own - loops[end]
            effects += np.where(i == j, on_diagonal[end] * new_loop / left, growth * loops[end])
        return np.where(i == j, effects / 2, effects)

    @cached_property
    def eigenvalues(self) -> Array | None:
        return np.linalg.eigvalsh(self.matrix.toarray()) if self.n <= DENSE_NODES else None

    @cached_property
    def interval(self) -> tuple[float, float]:
        """It holds the spectrum. Lanczos would approach the ends from inside, which a bound cannot use."""
        if self.kind in NORMALIZED:
            return -1.0, 1.0
        if self.eigenvalues is not None:
            return float(self.eigenvalues[0]), float(self.eigenvalues[-1])
        radius = _radius_from_above(abs(self.matrix))
        return 0.0 if self.kind == "laplacian" and self._weights.min() >= 0 else -radius, radius


def _radius_from_above(matrix: Sparse) -> float:
    """Collatz and Wielandt: for M ≥ 0 and any v > 0, no eigenvalue passes max (Mv)ᵢ/vᵢ. Power steps improve v."""
    vector, radius = np.ones(matrix.shape[0]), 0.0
    for _ in range(_POWER_STEPS):
        image = matrix @ vector
        if not (radius := float((image / vector).max())):
            break
        vector = image / radius + vector / 4
    return radius
