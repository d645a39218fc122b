"""Undirected graphs from matrices and edge indices."""

from collections.abc import Mapping
from reprlib import repr as brief
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import coo_array, csr_array, issparse

from proofcheck.errors import ProofcheckError
from proofcheck.gnn import entries
from proofcheck.gnn.trained.tensors import as_array, as_floats

Sparse: TypeAlias = Any  # one of SciPy's sparse arrays, which have no type annotations
MAX_NODES = 1_000_000


def adjacency(given: Any, n: int, name: str, notes: list[str]) -> Sparse:
    """The symmetric n × n matrix of a matrix, of an edge index, or of a mapping with edge_index and edge_weight."""
    if isinstance(given, Mapping):
        if "edge_index" not in given or not set(given) <= {"edge_index", "edge_weight"}:
            raise ProofcheckError(f"{name} has the keys {brief(list(given))}: give it edge_index and edge_weight")
        matrix = _of_edge_index(given["edge_index"], given.get("edge_weight"), n, name)
    elif issparse(given) or (given := as_array(given, name)).shape == (n, n) or len(given) != 2:
        if given.shape != (n, n):
            raise ProofcheckError(
                f"{name} has shape {given.shape} and x has {n} rows: give an edge index of 2 rows, or {n}×{n} entries"
            )
        matrix = csr_array(given if issparse(given) else as_floats(given, name), copy=True)
        matrix.data = as_floats(matrix.data, f"the entries of {name}") if matrix.nnz else np.zeros(0)
    else:
        matrix = _of_edge_index(given, None, n, name)
    matrix.eliminate_zeros()
    skew = abs(matrix - matrix.T).tocoo()
    if not skew.data.any():
        return matrix
    if skew.max() <= entries.ROUNDING[entries.precision(matrix.data)] * abs(matrix).max():
        notes.append(f"{name} is symmetric only up to rounding, so ({name} + {name}ᵀ)/2 is used")
        return (matrix + matrix.T) / 2
    i, j = skew.row[skew.data.argmax()], skew.col[skew.data.argmax()]
    raise ProofcheckError(
        f"{name} is not symmetric: {name}[{i}][{j}] is {matrix[i, j]:.9g} and {name}[{j}][{i}] is {matrix[j, i]:.9g}. "
        "The theorem is about undirected graphs: give each edge in both directions, with one weight"
    )


def _of_edge_index(given: Any, weights: Any, n: int, name: str) -> Sparse:
    """As in PyTorch Geometric, an edge that is listed twice counts twice."""
    index = as_array(given, name)
    if index.ndim != 2 or len(index) != 2:
        raise ProofcheckError(f"{name} has shape {index.shape}: an edge index has 2 rows, the sources and the targets")
    if not index.size:
        return csr_array((n, n))
    index = as_floats(index, name)
    if (strays := index[(index < 0) | (index >= n) | (index % 1 != 0)]).size:
        raise ProofcheckError(
            f"the edge index {name} has the node {strays[0]:.15g}, and x has {n} rows: number the nodes 0 to {n - 1}"
        )
    values = np.ones(index.shape[1]) if weights is None else as_floats(weights, f"the edge_weight of {name}")
    if values.shape != index.shape[1:]:
        raise ProofcheckError(f"the edge_weight of {name} has shape {values.shape}: give {index.shape[1]} weights")
    return coo_array((values, tuple(index.astype(int))), shape=(n, n)).tocsr()
