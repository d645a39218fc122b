"""Instances of a step's hypotheses: they test the step, and may refute it."""

from proofcheck.numeric.evidence import Counterexample, Evidence
from proofcheck.numeric.examining import examine, is_padded
from proofcheck.numeric.glancing import typical_slack
from proofcheck.numeric.refuting import reconfirm

__all__ = ["Counterexample", "Evidence", "examine", "is_padded", "reconfirm", "typical_slack"]
