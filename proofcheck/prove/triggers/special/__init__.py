"""Sine and cosine, factorials and binomial coefficients."""

from proofcheck.prove.triggers.special import binomial_sums, counting, trigonometry

MODULES = (trigonometry, counting, binomial_sums)
