"""Triggers for sets, suprema and minimisers."""

from proofcheck.prove.triggers.sets import bounds, projections

MODULES = (bounds, projections)
