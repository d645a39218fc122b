"""Derivatives and integrals. Read `terms` and `differentiation` first: the laws are stated through them."""

from proofcheck.kernel.theories.calculus import derivatives, integrals, terms

THEORIES = (terms, derivatives, integrals)
