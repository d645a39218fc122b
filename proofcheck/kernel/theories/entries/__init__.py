"""Entries of vectors and matrices, and the sums that run over them."""

from proofcheck.kernel.theories.entries import arrays, expansions, index_sums

THEORIES = (arrays, expansions, index_sums)
