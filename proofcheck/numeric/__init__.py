"""Instances of a step's hypotheses: they test the step, and may refute it."""

from proofcheck.numeric.evidence import Counterexample, Evidence, Shown
from proofcheck.numeric.refute.examining import examine, is_padded
from proofcheck.numeric.refute.refuting import reconfirm
from proofcheck.numeric.refute.screening import typical_slack

__all__ = ["Counterexample", "Evidence", "Shown", "examine", "is_padded", "reconfirm", "typical_slack"]
