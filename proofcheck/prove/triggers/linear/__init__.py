"""Linear algebra: the Loewner order, square roots, inverses, determinants, blocks and further norms."""

from proofcheck.prove.triggers.linear import (
    blocks,
    determinants,
    eigenvalues,
    inverses,
    matrix_roots,
    singular_values,
    vector_norms,
)

MODULES = (blocks, eigenvalues, inverses, matrix_roots, singular_values, determinants, vector_norms)
