"""Instances of steps with derivatives, integrals and differentiable maps."""

from proofcheck.numeric.calculus.differentiation import differentiated
from proofcheck.numeric.calculus.examining import Plain, examine, on_its_plan, reconfirm, typical_slack, written_out
from proofcheck.numeric.calculus.reduction import has_calculus

__all__ = [
    "Plain",
    "differentiated",
    "examine",
    "has_calculus",
    "on_its_plan",
    "reconfirm",
    "typical_slack",
    "written_out",
]
