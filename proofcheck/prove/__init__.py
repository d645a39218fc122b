"""Untrusted search for certificates."""

from collections.abc import Sequence

from proofcheck.claims.steps import Context, Hypothesis, Step
from proofcheck.prove.outcome import Proved

__all__ = ["Proved", "find_clash", "prove"]


def prove(step: Step, earlier: Sequence[Proved] = (), *, thorough: bool = True) -> Proved | None:
    """Prove a readable step. Any of the `earlier` proofs may serve as a lemma where its hypotheses hold."""
    return None


def find_clash(context: Context) -> tuple[Hypothesis, ...] | None:
    """Hypotheses that the kernel agrees are contradictory, if the search finds any."""
    return None
