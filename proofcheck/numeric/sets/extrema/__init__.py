"""Suprema and infima over infinitely many real values, as terms that the sampler can evaluate."""
