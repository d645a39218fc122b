"""Linear algebra: the Loewner order, roots, singular values, determinants, diagonals, blocks and further norms."""

from proofcheck.kernel.theories.linear import (
    blocks,
    determinants,
    diagonals,
    loewner,
    matrix_roots,
    singular_values,
    vector_norms,
)

THEORIES = (loewner, matrix_roots, singular_values, blocks, determinants, diagonals, vector_norms)
