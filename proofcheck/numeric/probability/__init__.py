"""Steps with random quantities, written out over a small probability space as steps without any."""

from proofcheck.numeric.probability.examining import (
    Sampler,
    examine,
    on_finite_spaces,
    on_its_space,
    reconfirm,
    typical_slack,
)
from proofcheck.numeric.probability.plans import has_randomness

__all__ = ["Sampler", "examine", "has_randomness", "on_finite_spaces", "on_its_space", "reconfirm", "typical_slack"]
