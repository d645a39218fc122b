"""Activations, iterates of a map, and n-th roots."""

from proofcheck.prove.triggers.functions import activations, iterates, roots

MODULES = (activations, iterates, roots)
