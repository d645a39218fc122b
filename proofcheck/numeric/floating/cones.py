"""Meeting a hypothesis in the Loewner order: which unknowns are symmetric, and how one moves into the cone."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.numeric.floating import lapack
from proofcheck.numeric.floating.arithmetic import size_of
from proofcheck.numeric.floating.graph import Array, Node
from proofcheck.numeric.floating.values import Constraint
from proofcheck.numeric.instances.formulas import transposed
from proofcheck.operators import linear

_INSIDE = 1e-13  # so that a bound which is met in floats is also met in mpmath
_OF_SYMMETRIC = (
    linear.LEAST_EIGENVALUE,
    linear.LARGEST_EIGENVALUE,
    linear.MATRIX_ROOT,
    linear.INVERSE_ROOT,
    linear.WEIGHTED_NORM,
)


def matrix_of(constraint: Constraint) -> Node | None:
    """The matrix that must be positive semidefinite, if the constraint says that."""
    margin = constraint.right
    return margin.operand if margin.op == "of_matrix" and margin.data == "margin" and constraint.left.is_zero else None


def symmetric_parts(relation: n.Relation) -> list[n.Term]:
    """The matrices that stand alone in a sum or on a diagonal of blocks, and nowhere else."""
    parts = [part for side in relation.sides for part in _parts(side)]
    everywhere = list(n.walk(relation))
    return [part for part in dict.fromkeys(parts) if parts.count(part) == everywhere.count(part)]


def needing_symmetry(relation: n.Relation) -> list[n.Term]:
    """The symbols whose eigenvalues or roots it takes, or which weight a norm in it."""
    uses = (term.operands[-1] for term in n.walk(relation) if term.operator in _OF_SYMMETRIC)
    return [matrix for matrix in uses if isinstance(matrix, n.Symbol) and matrix in n.names_in(relation)]


def _parts(term: n.Term) -> Iterator[n.Term]:
    matrices = [operand for operand in term.operands if not operand.sort.is_scalar]
    if isinstance(term, n.Symbol | n.Apply):
        yield from [term] if term.sort.is_square else []
    elif term.operator is linear.STACKED:
        for i, row in enumerate(term.operands):
            if row.operator is linear.BESIDE and len(row.operands) == len(term.operands):
                yield from _parts(row.operands[i])
    elif term.operator is ops.ADD or (
        len(matrices) == 1 and term.operator in (ops.NEGATE, ops.MULTIPLY, ops.DIVIDE, ops.POWER, linear.MATRIX_ROOT)
    ):
        for matrix in matrices:
            yield from _parts(matrix)


def into_cone(matrix_at: Callable[[Array], Array], value: Array, reflects: Array) -> Array:
    """Where the matrix is a multiple of the value plus a constant: the value at which no eigenvalue is negative.

    A negative eigenvalue goes to 0, or changes its sign in the lanes that `reflects` marks.
    """
    eye, matrix = np.eye(value.shape[-1]), matrix_at(value)
    change = matrix_at(value + eye) - matrix
    slope = change[..., :1, :1]
    is_affine = size_of(change - slope * eye) < 1e-9 * np.abs(slope)
    spectrum, vectors = lapack.eigensystem((matrix + transposed(matrix)) / 2)
    floor = _INSIDE * np.maximum(size_of(matrix), size_of(slope * value))
    mirrored = np.where(np.abs(spectrum) > floor, np.abs(spectrum), 1.0)
    wanted = np.where(reflects, mirrored, np.where(spectrum < 0, floor, spectrum))
    moved = value + vectors * (wanted - spectrum) @ transposed(vectors) / slope
    return np.where(is_affine & np.isfinite(size_of(moved)), moved, value)
