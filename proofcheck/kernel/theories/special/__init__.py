"""Trigonometric and hyperbolic functions, factorials and binomial coefficients."""

from proofcheck.kernel.theories.special import counting, trigonometry

THEORIES = (trigonometry, counting)
