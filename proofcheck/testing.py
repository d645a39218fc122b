"""What a test module needs beside the strategies: those that `proofcheck tests` writes, and tests of your own code."""

from __future__ import annotations

import re

from proofcheck.claims.steps import Step
from proofcheck.errors import ProofcheckError
from proofcheck.read import read_text

__all__ = ["assert_obeys", "hadamard", "holds", "pinned", "read_step"]


def read_step(context: str, claim: str) -> Step:
    """One relation in LaTeX, under directives that stand one on a line. An indented line continues the one before."""
    steps = read_text(rf"\[ {_unwrapped(claim)} \]", context=_unwrapped(context)).steps
    if len(steps) != 1:
        raise ProofcheckError(f"the claim {claim.strip()} has {len(steps)} relations: give it exactly one")
    if unread := steps[0].unread:
        raise ProofcheckError(unread.cause, unread.place)
    return steps[0]


def _unwrapped(text: str) -> str:
    return re.sub(r"\n +", " ", text).strip()
