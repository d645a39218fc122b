"""Instances of a step's hypotheses: they test the step, and may refute it."""

from proofcheck.numeric.evidence import Counterexample, Evidence, Shown
from proofcheck.numeric.refute.examining import examine, is_padded
from proofcheck.numeric.refute.refuting import reconfirm
from proofcheck.numeric.refute.screening import Screening, screen, typical_slack

__all__ = [
    "Counterexample",
    "Evidence",
    "Screening",
    "Shown",
    "examine",
    "is_padded",
    "reconfirm",
    "screen",
    "typical_slack",
]
