"""Sets, suprema and minimisers."""

from proofcheck.kernel.theories.sets import convexity, existence, finite_sums, largest_terms, suprema, unit_vectors

THEORIES = (existence, finite_sums, largest_terms, suprema, unit_vectors, convexity)
