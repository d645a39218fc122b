"""The routine test of a step on instances, which a hunt for a counterexample may follow."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import cycle

import numpy as np

from proofcheck.claims.steps import Step
from proofcheck.errors import ProofcheckError
from proofcheck.numeric.evidence import UNCONFIRMED, Evidence
from proofcheck.numeric.floating import local_search
from proofcheck.numeric.floating.arithmetic import DIGITS
from proofcheck.numeric.floating.trial import Batch
from proofcheck.numeric.instances.integers import TooLarge
from proofcheck.numeric.instances.settings import MAX_DIMENSION, Draw
from proofcheck.numeric.instances.theory import partition
from proofcheck.numeric.refute import hunting
from proofcheck.numeric.refute.problem import ALL_ORDERINGS, SMALL_DRAW, SamplingProblem, orderings_after
from proofcheck.numeric.refute.refuting import simplest_lanes

CONFIRMED = 20
_PLOTTED = 200


def examine(step: Step, *, seed: int = 0, instances: int = 200, thorough: bool = True, effort: float = 1) -> Evidence:
    """Run a readable step on instances of its hypotheses. With `thorough`, also hunt for a counterexample.

    `effort` is the share of the usual work that the hunt may take.
    """
    if step.relation is None:
        raise ProofcheckError("an unread step cannot be examined", step.place)
    with np.errstate(all="ignore"):
        try:
            examination = _examination(step, seed, instances, effort)
            return examination.after_hunt if thorough or examination.suspects else examination.at_first
        except TooLarge as limit:
            return Evidence(reason=str(limit))
        except RecursionError:
            return Evidence(reason="it is nested too deeply")


def is_padded(step: Step) -> bool:
    """Whether the step's instances list only some coordinates of a dimension."""
    setting = SamplingProblem(partition(step.context), step.relation, step.conditions).space.choose(SMALL_DRAW)
    return bool(setting and setting.paddings)


class _Examination:
    def __init__(self, step: Step, seed: int, wanted: int, effort: float) -> None:
        self.step, self.seed, self.wanted, self.effort = step, seed, wanted, effort
        self.problem = SamplingProblem(partition(step.context), step.relation, step.conditions)
        self.batches: dict[Batch, Draw] = {}
        self.suspects: list[hunting.Suspect] = []
        self._sample()
        self._sample_nearby()
        evidence = self._confirm_tightest()
        if self.suspects:
            reason = UNCONFIRMED
        else:
            reason = self._why_too_few(evidence.instances) if evidence.instances < wanted else ""
        self.at_first = replace(evidence, held=not reason, reason=reason)

    @cached_property
    def after_hunt(self) -> Evidence:
        if self.problem.rests_on_eigenvectors:
            return self.at_first
        found = hunting.Hunt(self.step, self.problem, self.seed, self.effort).run(self.suspects)
        return replace(self.at_first, counterexample=found, held=False, reason="") if found else self.at_first

    def _why_too_few(self, count: int) -> str:
        if count:
            return f"only {count} of the instances tried met the hypotheses with both sides defined"
        if any(batch.is_valid.any() for batch in self.batches):
            return "in every instance that met the hypotheses, all its vectors and matrices were 0"
        if any((batch.violation == 0).any() for batch in self.batches):
            return "in every instance that met the hypotheses, a side was undefined or too large to compute"
        return self.problem.why_not_padded() or "no instance that meets the hypotheses was found"

    @property
    def _has_enough(self) -> bool:
        return sum(batch.instances for batch in self.batches) >= self.wanted

    @property
    def _lanes(self) -> int:
        return min(max(self.wanted // 5, 40), 2000)

    def _draws(self) -> list[Draw]:
        space = self.problem.space
        if not space.related_keys and not space.related_numbers:
            return [Draw(unrelated=size) for size in range(1, MAX_DIMENSION + 1)]
        from proofcheck.numeric.instances import drawing  # Hypothesis is slow to import

        return drawing.draws(self.seed)

    def _sample(self) -> None:
        """A batch for each draw of the first round, and larger ones for later draws until there are enough."""
        first_round = min(max(self.wanted // 5, 3), MAX_DIMENSION)
        refusal, orderings = None, ALL_ORDERINGS
        without_instances: set[int] = set()  # high dimensions
        for number, draw in zip(range(3 * first_round + self.wanted // 1000), cycle(self._draws())):
            if number >= first_round and self._has_enough:
                break
            dimension = number % MAX_DIMENSION + 1
            if dimension in without_instances:
                continue
            try:
                if setting := self.problem.cheapest_setting(draw):
                    lanes = self._lanes if number < first_round else 3 * self._lanes
                    batch = self.problem.batch(setting, 1000 * self.seed + number, lanes, orderings)
                    self.batches[batch], orderings = draw, orderings_after(batch)
                    if dimension > 3 and not batch.instances:
                        without_instances.add(dimension)
            except TooLarge as limit:
                refusal = limit
                if number > 1 and not self.batches:
                    break
        if refusal and not self.batches:
            raise refusal

    def _sample_nearby(self) -> None:
        """If fresh samples rarely meet the hypotheses, perturb those that do, or climb to some first."""
        best = sorted(self.batches, key=lambda batch: -batch.instances)[:4]
        for number, batch in enumerate(best * 2):
            if self._has_enough or not batch.state.size or batch.trial.work >= hunting.WORK / 50:
                continue
            start = batch
            if not batch.instances and number < 4:
                start = local_search.hill_climb(batch, seed=self.seed, generations=12)
            if start.instances:
                nearby = local_search.perturb(start, seed=self.seed + number, lanes=4 * self._lanes)
                self.batches[nearby] = self.batches[batch]

    def _tightest(self) -> dict[Batch, list[int]]:
        """The lanes with the least slack. Among ties the low dimensions come first."""
        batches = sorted(self.batches, key=lambda batch: sum(batch.trial.setting.dimensions.values()))
        ranked = []
        for number, batch in enumerate(batches):
            lanes = np.flatnonzero(batch.is_nontrivial | batch.breaks)
            slacks = np.where(batch.breaks, -2, batch.judgement.relative.round(9))[lanes]
            ranked += [(slack, number, lane) for slack, lane in zip(slacks.tolist(), lanes.tolist(), strict=True)]
        tightest: dict[Batch, list[int]] = {batch: [] for batch in batches}
        for _, number, lane in sorted(ranked)[:CONFIRMED]:
            tightest[batches[number]].append(lane)
        return {batch: lanes for batch, lanes in tightest.items() if lanes}

    def _confirm_tightest(self) -> Evidence:
        """Run the tightest lanes again in mpmath."""
        slacks = []
        for batch, lanes in self._tightest().items():
            judgement = batch.recheck(np.array(lanes))
            slacks += list(judgement.slack[np.isfinite(judgement.relative)])
            if judgement.fails.any():
                failing = np.isin(np.arange(len(batch.breaks)), np.array(lanes)[judgement.fails])
                self.suspects.append(hunting.Suspect(self.batches[batch], batch, simplest_lanes(batch, failing, 2)))
        used = [batch for batch in self.batches if batch.instances]
        relative = np.concatenate([np.zeros(0), *(batch.judgement.relative[batch.is_nontrivial] for batch in used)])
        sizes = {batch.trial.setting.true_sizes[key] for batch in used for key in self.problem.keys}
        return Evidence(
            instances=len(relative),
            confirmed=len(slacks),
            digits=DIGITS,
            dimensions=tuple(sorted(sizes)),
            smallest_slack=float(min(slacks)) + 0.0 if slacks else None,
            slacks=tuple(np.clip(relative[:: len(relative) // _PLOTTED + 1], 0, 1).round(4).tolist()),
        )


# A thorough examination follows a quick one of the same step, and carries on from it.
_examination = lru_cache(maxsize=1)(_Examination)
