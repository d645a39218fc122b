"""What to sample: the names of a context, their sizes, and the hypotheses that can be met by construction."""
