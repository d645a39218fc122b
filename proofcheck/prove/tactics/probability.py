"""Tactics for goals with expectations."""

from proofcheck.prove.tactics.combinators import first

EARLY = first()
LATE = first()
