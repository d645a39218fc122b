"""Tactics for goals with suprema and minimisers."""

from proofcheck.prove.tactics.combinators import first

EARLY = first()
LATE = first()
