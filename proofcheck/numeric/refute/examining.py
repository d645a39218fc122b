"""The routine run on every step, and the longer hunt for a counterexample."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import compress, groupby

import numpy as np

from proofcheck.claims.steps import Step
from proofcheck.errors import ProofcheckError
from proofcheck.numeric.evidence import Counterexample, Evidence
from proofcheck.numeric.floating import local_search
from proofcheck.numeric.floating.arithmetic import DIGITS
from proofcheck.numeric.floating.trial import Batch
from proofcheck.numeric.instances.integers import TooLarge
from proofcheck.numeric.instances.settings import MAX_DIMENSIONS, NORMS, Draw, Setting, drawn
from proofcheck.numeric.instances.theory import partition
from proofcheck.numeric.refute.problem import SamplingProblem
from proofcheck.numeric.refute.refuting import Refuter, simplest_lanes

CONFIRMED = 20
_PLOTTED = 200
_LONGEST_AT_EQUALITY = 30  # solving for equal sides through a longer recursion costs too much
_HUNTING_WORK = 250_000  # in `Trial.work`


def examine(step: Step, *, seed: int = 0, instances: int = 200, thorough: bool = True) -> Evidence:
    """Run a readable step on instances of its hypotheses. With `thorough`, also hunt for a counterexample."""
    if step.relation is None:
        raise ProofcheckError("an unread step cannot be examined", step.place)
    with np.errstate(all="ignore"):
        try:
            examination = _examination(step, seed, instances)
            return examination.after_hunt if thorough or examination.suspects else examination.at_first
        except TooLarge as limit:
            return Evidence(reason=str(limit))
        except RecursionError:
            return Evidence(reason="it is nested too deeply")


def is_padded(step: Step) -> bool:
    """Whether the step's instances list only some coordinates of a dimension."""
    setting = SamplingProblem(partition(step.context), step.relation, step.conditions).space.choose(Draw(1, 1))
    return bool(setting and setting.paddings)


class _Examination:
    def __init__(self, step: Step, seed: int, wanted: int) -> None:
        self.step, self.seed, self.wanted = step, seed, wanted
        self.problem = SamplingProblem(partition(step.context), step.relation, step.conditions)
        self.batches: list[Batch] = []
        self.suspects: list[tuple[Batch, list[int]]] = []  # lanes that fail in mpmath too
        self._work_left, self._refuter = _HUNTING_WORK, Refuter(step)
        self._screen()
        evidence = self._confirm_tightest()
        if self.suspects:
            reason = "it fails on some instances in floating point, but no counterexample could be confirmed exactly"
        else:
            reason = self._why_too_few(evidence.instances) if evidence.instances < wanted else ""
        self.at_first = replace(evidence, held=not reason, reason=reason)

    @cached_property
    def after_hunt(self) -> Evidence:
        if self.problem.rests_on_eigenvectors:
            return self.at_first
        found, last_chance = self._hunt(), Refuter(self.step, share=0.3)
        for batch, lanes in self.suspects:
            found = found or last_chance.refute(self.problem, batch, lanes)
        return replace(self.at_first, counterexample=found, held=False, reason="") if found else self.at_first

    def _why_too_few(self, count: int) -> str:
        if count:
            return f"only {count} of the instances tried met the hypotheses with both sides defined"
        if any(batch.is_valid.any() for batch in self.batches):
            return "in every instance that met the hypotheses, all its vectors and matrices were 0"
        if any((batch.violation == 0).any() for batch in self.batches):
            return "in every instance that met the hypotheses, a side was undefined or too large to compute"
        return self.problem.why_not_padded() or "no instance that meets the hypotheses was found"

    def _count(self) -> int:
        return sum(int(batch.is_nontrivial.sum()) for batch in self.batches)

    def _screen(self) -> None:
        lanes, least = min(max(self.wanted // 5, 40), 2000), min(max(self.wanted // 5, 3), MAX_DIMENSIONS)
        refusal = None
        barren: set[int] = set()  # high dimensions that yielded nothing
        for number, draw in enumerate(drawn(self.seed)):
            if number >= least and (self._count() >= self.wanted or number >= 3 * least + self.wanted // 1000):
                break
            if draw.dimension in barren:
                continue
            try:
                if setting := self.problem.setting(draw):
                    batch = self.problem.batch(setting, draw.seed, lanes * (1 + 2 * (number >= least)))
                    self.batches.append(batch)
                    if draw.dimension > 3 and not batch.is_nontrivial.any():
                        barren.add(draw.dimension)
            except TooLarge as limit:
                refusal = limit
                if number > 1 and not self.batches:
                    break
        if refusal and not self.batches:
            raise refusal
        hopeful = sorted(self.batches, key=lambda batch: -int(batch.is_nontrivial.sum()))
        for number, batch in enumerate(hopeful[:4] * 2):
            if self._count() < self.wanted and batch.state.size and batch.trial.work < _HUNTING_WORK / 50:
                start = (
                    batch
                    if batch.is_nontrivial.any() or number >= 4
                    else local_search.hill_climb(batch, seed=self.seed, generations=12)
                )
                if start.is_nontrivial.any():
                    self.batches.append(local_search.perturb(start, seed=self.seed + number, lanes=4 * lanes))

    def _confirm_tightest(self) -> Evidence:
        """Run the tightest lanes again in mpmath. Among ties the low dimensions come first, and the plain lanes."""
        ranked = []
        for number, batch in enumerate(self.batches):
            lanes = np.flatnonzero(batch.is_nontrivial | batch.breaks)
            tightness = np.where(batch.breaks, -2, batch.judgement.relative.round(9))[lanes]
            size = sum(batch.trial.setting.dimensions.values())
            ranked += [(t, size, number, lane) for t, lane in sorted(zip(tightness, lanes, strict=True))[:CONFIRMED]]
        slacks, confirmed = [], 0
        for number, chosen in groupby(sorted(sorted(ranked)[:CONFIRMED], key=lambda r: r[1:3]), key=lambda r: r[2]):
            batch, lanes = self.batches[number], np.array([lane for *_, lane in chosen])
            judgement = batch.recheck(lanes)
            confirmed += int(np.isfinite(judgement.relative).sum())
            slacks += list(judgement.slack[np.isfinite(judgement.relative)])
            if judgement.fails.any():
                self.suspects.append(
                    (
                        batch,
                        simplest_lanes(batch, np.isin(np.arange(len(batch.is_nontrivial)), lanes[judgement.fails]), 2),
                    )
                )
        used = [batch for batch in self.batches if batch.is_nontrivial.any()]
        relative = np.concatenate([np.zeros(0), *(batch.judgement.relative[batch.is_nontrivial] for batch in used)])
        return Evidence(
            instances=len(relative),
            confirmed=confirmed,
            digits=DIGITS,
            dimensions=tuple(
                sorted({batch.trial.setting.true_sizes[key] for batch in used for key in self.problem.keys})
            ),
            smallest_slack=float(min(slacks)) + 0.0 if slacks else None,
            slacks=tuple(np.clip(relative[:: len(relative) // _PLOTTED + 1], 0, 1).round(4).tolist()),
        )

    def _settings(self) -> Iterator[tuple[Setting, int]]:
        """Settings from small to large, each with the generations that a climb there may take."""
        space, seen = self.problem.space, set()
        is_varied = len(space.keys) > 1 or len(space.relevant) > 1
        plan = [
            (1, {0: 0, 1: 15, 2: 0, 3: 20, 5: 0, 8: 25, 13: 0, 30: 10, 120: 0}),
            (2, {0: 0, 1: 30, 2: 0, 3: 30, 8: 0}),
            (3, {1: 25, 3: 0}),
            (4, {2: 15}),
            (5, {1: 15}),
            (6, {2: 0}),
            (8, {1: 10}),
            (10, {1: 0}),
            (17, {1: 0}),
            (32, {1: 0}),
        ]
        for dimension, sizes in plan:
            for size, generations in sizes.items():
                for norm in range(len(NORMS) if space.any_norm else 1):
                    for variant in range(
                        max(4, len(space.keys) + 1) if is_varied and size < 8 and dimension < 5 and norm < 2 else 1
                    ):
                        setting = self.problem.setting(Draw(dimension, size, norm, variant))
                        budget = generations // (1 + 2 * (variant > 0 or norm > 0))
                        if setting and (setting, budget > 0) not in seen and (setting, True) not in seen:
                            seen.add((setting, budget > 0))
                            yield setting, budget

    def _hunt(self) -> Counterexample | None:
        is_strict = self.step.relation is not None and self.step.relation.op in ("<", ">", "!=")
        problems = [self.problem, *([self.problem.at_equality()] if is_strict else [])]
        for number, (setting, generations) in enumerate(self._settings()):
            if min(self._work_left, self._refuter.work_left) < 0:
                break
            is_long = (
                self.problem.theory.is_indexed and max(setting.integers.values(), default=0) > _LONGEST_AT_EQUALITY
            )
            for problem in problems[: 1 if is_long else 2]:
                with suppress(TooLarge, RecursionError):
                    if found := self._hunt_in(problem, setting, number, generations * (problem is self.problem)):
                        return (
                            self._with_zeros(problem, setting) or self._in_fewer_dimensions(problem, setting) or found
                        )
        return None

    def _with_zeros(self, problem: SamplingProblem, setting: Setting) -> Counterexample | None:
        """Vectors that are padded with zeros are easier to read than those that repeat an entry."""
        if not any(padding.repeats for padding in setting.padded.values()):
            return None
        paddings = tuple((key, padding._replace(repeats=False)) for key, padding in setting.paddings)
        for more in range(2):
            sizes = tuple((key, size + more if key in setting.padded else size) for key, size in setting.sizes)
            with suppress(TooLarge):
                if found := self._hunt_in(problem, replace(setting, sizes=sizes, paddings=paddings), more, 0):
                    return found
        return None

    def _in_fewer_dimensions(self, problem: SamplingProblem, setting: Setting) -> Counterexample | None:
        """The plan skips dimensions."""
        size = max(setting.dimensions.values(), default=1)
        for lower in range(max(size // 2, 6) + 1, size):
            smaller = replace(setting, sizes=tuple((key, min(value, lower)) for key, value in setting.sizes))
            with suppress(TooLarge):
                if found := self._hunt_in(problem, smaller, lower, 0):
                    return found
        return None

    def _hunt_in(
        self, problem: SamplingProblem, setting: Setting, number: int, generations: int
    ) -> Counterexample | None:
        seed, size = self.seed + number, max(setting.dimensions.values(), default=1)
        batch = problem.batch(setting, seed, 256 if size <= MAX_DIMENSIONS else 48, ordering=(number % 3 == 2))
        work = batch.trial.work * (1 + size // 3)
        self._work_left -= 3 * work
        if not batch.breaks.any() and generations:
            # Floats cannot see a failure by one part in 10²⁰, or a number of 400 digits.
            is_blind = (
                (batch.violation == 0)
                & ~(np.abs(batch.judgement.relative) > 0)
                & (batch.is_nontrivial | ~batch.is_valid)
            )
            if size <= 2 and (found := self._refuter.refute(problem, batch, simplest_lanes(batch, is_blind, 2))):
                return found
            generations = min(generations, max(self._work_left, 0) // (6 * work))
            self._work_left -= generations * work
            batch = local_search.hill_climb(batch, seed=seed, generations=generations)
        if not batch.breaks.any():
            return None
        lanes = simplest_lanes(batch, batch.breaks, 2)
        lanes = list(dict.fromkeys([*lanes, int(np.where(batch.breaks, batch.judgement.relative, 2).argmin())]))
        if size > MAX_DIMENSIONS:  # here round-off often looks like a failure, and exact work on it is slow
            lanes = list(compress(lanes, batch.recheck(np.array(lanes)).fails))
        return self._refuter.refute(problem, batch, lanes)


# A thorough examination follows a quick one of the same step, and carries on from it.
_examination = lru_cache(maxsize=1)(_Examination)
