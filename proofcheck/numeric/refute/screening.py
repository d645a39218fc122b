"""A quick test in floating point, to filter many variants of a step before any is proved. It decides no verdict."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from proofcheck.claims.steps import Step
from proofcheck.numeric.instances.integers import TooLarge
from proofcheck.numeric.instances.theory import partition
from proofcheck.numeric.refute.problem import SamplingProblem

_VARIANTS = ((2, 2), (1, 1), (1, 0), (3, 3, 1), (2, 4, 2, 5))  # arguments of `Space.variant`
_LANES = 96


def typical_slack(step: Step, *, seed: int = 0, closely: bool = False) -> float | None:
    """The mean relative slack, in [0, 1]. None if the step fails on an instance, or if no instance was found."""
    problem = SamplingProblem(partition(step.context), step.relation, step.conditions)
    slacks = []
    with np.errstate(all="ignore"), suppress(TooLarge, RecursionError):
        for variant in _VARIANTS:
            if setting := problem.cheapest_setting(problem.space.variant(*variant)):
                batch = problem.batch(setting, seed, _LANES)
                relative, slack = np.abs(batch.judgement.relative), np.abs(batch.judgement.slack)
                if (batch.breaks & (relative >= 1e-7) & (slack >= 1e-12)).any():
                    return None
                if batch.is_nontrivial.any():
                    slacks.append(float(batch.judgement.relative[batch.is_nontrivial].mean()))
            if slacks and not closely:
                break
    return slacks[0] if slacks else None
