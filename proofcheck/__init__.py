"""Check each step of a proof: a proof for all dimensions, or a small counterexample."""
