"""Sets, suprema and minimisers."""

from proofcheck.kernel.theories.sets import convexity, existence, largest_terms, suprema, unit_vectors

THEORIES = (existence, largest_terms, suprema, unit_vectors, convexity)
