"""A quick test in floating point, to filter many variants of a step before any is proved. It decides no verdict."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

import numpy as np

from proofcheck.claims.steps import Context, Step
from proofcheck.numeric.floating.trial import Batch
from proofcheck.numeric.instances.integers import TooLarge
from proofcheck.numeric.instances.settings import Setting
from proofcheck.numeric.instances.theory import partition
from proofcheck.numeric.refute.problem import ALL_ORDERINGS, SamplingProblem, has_instance, orderings_after

_VARIANTS = ((2, 2), (1, 1), (1, 0), (3, 3, 1), (2, 4, 2, 5))  # arguments of `Space.variant`
_LANES = 96
_MAX_KEYS = 3


def typical_slack(step: Step, *, seed: int = 0, closely: bool = False) -> float | None:
    """The mean relative slack, in [0, 1]. None if the step fails on an instance, or if no instance was found."""
    problem = SamplingProblem(partition(step.context), step.relation, step.conditions)
    slacks = []
    with np.errstate(all="ignore"), suppress(TooLarge, RecursionError):
        for batch in _batches(problem, seed):
            relative, slack = batch.judgement.relative, batch.judgement.slack
            if (batch.breaks & (np.abs(relative) >= 1e-7) & (np.abs(slack) >= 1e-12)).any():
                return None
            if batch.instances:
                slacks.append(float(relative[batch.is_nontrivial].mean()))
            if slacks and not closely:
                break
    return slacks[0] if slacks else None


def is_met_at_any_size(context: Context) -> bool:
    """Whether it has instances with each of its dimensions at 1 and at 2, and speaks of no whole number."""
    parts = partition(context)
    if parts.integers or parts.integer_relations or len(parts.keys) > _MAX_KEYS:
        return False
    theory = parts.theory(frozenset(parts.groups))
    settings = (
        Setting(tuple(zip(parts.keys, sizes, strict=True)), ()) for sizes in product((1, 2), repeat=len(parts.keys))
    )
    with np.errstate(all="ignore"), suppress(TooLarge, RecursionError):
        return all(has_instance(theory, setting) for setting in settings)
    return False


def _batches(problem: SamplingProblem, seed: int) -> Iterator[Batch]:
    orderings, seen = ALL_ORDERINGS, set()
    for variant in _VARIANTS:
        setting = problem.cheapest_setting(problem.space.variant(*variant))
        if setting and setting not in seen:
            seen.add(setting)
            yield (batch := problem.batch(setting, seed, _LANES, orderings))
            orderings = orderings_after(batch)
