"""Instances of a step's hypotheses: they test the step, and may refute it."""

from proofcheck.numeric.calculus import differentiated
from proofcheck.numeric.dispatch import (
    examine,
    is_met_at_any_size,
    is_padded,
    is_written_out,
    on_finite_spaces,
    reconfirm,
    typical_slack,
    written_out,
)
from proofcheck.numeric.evidence import Counterexample, Evidence, Outcomes, Shown
from proofcheck.numeric.floating.spectra import joined, lp_norm, matrix_function

__all__ = [
    "Counterexample",
    "Evidence",
    "Outcomes",
    "Shown",
    "differentiated",
    "examine",
    "is_met_at_any_size",
    "is_padded",
    "is_written_out",
    "joined",
    "lp_norm",
    "matrix_function",
    "on_finite_spaces",
    "reconfirm",
    "typical_slack",
    "written_out",
]
