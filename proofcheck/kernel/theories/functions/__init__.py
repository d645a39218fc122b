"""Activations, iterates of a map, and n-th roots."""

from proofcheck.kernel.theories.functions import activations, iterates, roots

THEORIES = (activations, iterates, roots)
