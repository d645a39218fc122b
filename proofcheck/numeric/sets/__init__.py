"""Instances of steps with sets, suprema, minimisers and projections."""

from proofcheck.numeric.sets.examining import (
    examine,
    is_padded,
    on_its_plan,
    reconfirm,
    typical_slack,
    unfolded,
    written_out,
)
from proofcheck.numeric.sets.survey import has_sets

__all__ = ["examine", "has_sets", "is_padded", "on_its_plan", "reconfirm", "typical_slack", "unfolded", "written_out"]
