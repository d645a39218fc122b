"""Activations, iterates of a map, n-th roots, and the curvature of exp, log and powers."""

from proofcheck.prove.triggers.functions import activations, curvature, iterates, roots

MODULES = (activations, curvature, iterates, roots)
