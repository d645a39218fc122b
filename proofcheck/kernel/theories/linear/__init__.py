"""Linear algebra: the Loewner order, square roots, singular values, determinants, blocks and further norms."""

from proofcheck.kernel.theories.linear import blocks, determinants, loewner, matrix_roots, singular_values, vector_norms

THEORIES = (loewner, matrix_roots, singular_values, blocks, determinants, vector_norms)
