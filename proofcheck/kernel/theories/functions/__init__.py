"""Activations, iterates of a map, n-th roots, and the curvature of exp, log and powers."""

from proofcheck.kernel.theories.functions import activations, curvature, iterates, roots

THEORIES = (activations, curvature, iterates, roots)
