"""Derivatives and integrals."""

from proofcheck.prove.triggers.calculus import conditions, derivatives, integrals

MODULES = (conditions, derivatives, integrals)
