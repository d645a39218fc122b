"""The long search for a counterexample, through settings from small to large."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from proofcheck.claims.steps import Step
from proofcheck.numeric.evidence import Counterexample
from proofcheck.numeric.floating import local_search
from proofcheck.numeric.floating.trial import Batch
from proofcheck.numeric.instances.integers import TooLarge
from proofcheck.numeric.instances.settings import MAX_DIMENSION, NORMS, Draw, Setting
from proofcheck.numeric.refute.problem import SamplingProblem, orderings_from
from proofcheck.numeric.refute.refuting import Refuter, simplest_lanes

WORK = 250_000  # in `Trial.work`
_SHRINKING_WORK = 100_000
_LONGEST_AT_EQUALITY = 30  # solving for equal sides through a longer recursion costs too much
_MAX_VISITS = 2  # to settings that differ only in what the step does not depend on
# For each dimension, and each size of the integers: the generations of hill climbing.
_PLAN = {
    1: {0: 0, 1: 15, 2: 0, 3: 20, 5: 0, 8: 25, 13: 0, 30: 10, 120: 0},
    2: {0: 0, 1: 30, 2: 0, 3: 30, 8: 0},
    3: {1: 25, 3: 0},
    4: {2: 15},
    5: {1: 15},
    6: {2: 0},
    8: {1: 10},
    10: {1: 0},
    17: {1: 0},
    32: {1: 0},
}


class Suspect(NamedTuple):
    """Lanes that failed a routine test, in floats and in mpmath."""

    draw: Draw
    batch: Batch
    lanes: list[int]


class Hunt:
    def __init__(self, step: Step, problem: SamplingProblem, seed: int, effort: float = 1) -> None:
        self.step, self.problem, self.seed = step, problem, seed
        self._work_left, self._refuter = int(WORK * effort), Refuter(step, share=effort)
        self._searched: set[Setting] = set()  # without finding a counterexample

    def run(self, suspects: list[Suspect]) -> Counterexample | None:
        """The suspects come last, since their settings are not the smallest."""
        if found := self._follow_plan():
            return found
        self._refuter = Refuter(self.step, share=0.3)
        for draw, batch, lanes in suspects:
            if found := self._refuter.refute(self.problem, batch, lanes):
                return self._shrunk(self.problem, self.problem.space.in_full(draw), found)
        return None

    def _planned(self) -> Iterator[tuple[Draw, int]]:
        space = self.problem.space
        is_varied = len(space.related_keys) > 1 or len(space.related_numbers) > 1
        for dimension, sizes in _PLAN.items():
            for size, generations in sizes.items():
                for norm in range(len(NORMS) if space.any_norm else 1):
                    has_variants = is_varied and size < 8 and dimension < 5 and norm < 2
                    for variant in range(max(4, len(space.related_keys) + 1) if has_variants else 1):
                        draw = space.variant(dimension, size, norm, variant)
                        yield draw, generations // 3 if variant or norm else generations

    def _settings(self) -> Iterator[tuple[Draw, Setting, int]]:
        """The plan without its repetitions. A setting comes again only for a first hill climb."""
        space, generations_at = self.problem.space, dict[Setting, int]()
        visits: Counter[tuple[Setting, bool]] = Counter()
        for draw, generations in self._planned():
            setting = space.choose(draw)
            if setting is None or (setting in generations_at and (generations_at[setting] or not generations)):
                continue
            visit = setting.only(space.related_keys, space.related_numbers), generations > 0
            if visits[visit] < _MAX_VISITS and self.problem.admits(setting):
                visits[visit] += 1
                generations_at[setting] = generations
                yield draw, setting, generations

    def _follow_plan(self) -> Counterexample | None:
        is_strict = self.step.relation is not None and self.step.relation.op in ("<", ">", "!=")
        at_equality = self.problem.at_equality()
        for number, (draw, setting, generations) in enumerate(self._settings()):
            if min(self._work_left, self._refuter.work_left) < 0:
                break
            attempts = [(self.problem, generations)]
            longest = max(setting.integers.values(), default=0) if self.problem.theory.is_indexed else 0
            if is_strict and longest <= _LONGEST_AT_EQUALITY:
                attempts.append((at_equality, 0))
            for problem, climb in attempts:
                if found := self._search(problem, setting, number, climb):
                    return self._shrunk(problem, draw, found)
            self._searched.add(setting)
        return None

    def _sample(self, problem: SamplingProblem, setting: Setting, number: int) -> Batch:
        lanes = 256 if setting.largest_size <= MAX_DIMENSION else 48
        batch = problem.batch(setting, self.seed + number, lanes, orderings_from(1 if number % 3 == 2 else 0))
        self._work_left -= 3 * _work_of(batch)
        return batch

    def _search(
        self, problem: SamplingProblem, setting: Setting, number: int = 0, generations: int = 0
    ) -> Counterexample | None:
        """In one setting. `number` varies the samples."""
        with suppress(TooLarge, RecursionError):
            batch = self._sample(problem, setting, number)
            if generations and not batch.breaks.any():
                if setting.largest_size <= 2 and (found := self._refuter.refute(problem, batch, _inconclusive(batch))):
                    return found
                generations = min(generations, max(self._work_left, 0) // (6 * _work_of(batch)))
                self._work_left -= generations * _work_of(batch)
                batch = local_search.hill_climb(batch, seed=self.seed + number, generations=generations)
            return self._refuter.refute(problem, batch, _failing(batch))
        return None

    def _shrunk(self, problem: SamplingProblem, draw: Draw, found: Counterexample) -> Counterexample:
        """A counterexample from a simpler draw than the one that gave `found`, if there is one."""
        draw, found = self._padded_with_zeros(problem, draw) or (draw, found)
        start = problem.space.choose(draw)
        simpler = {problem.space.choose(other) for other in draw.predecessors()}
        if start is None or simpler <= {None, *self._searched}:
            return found
        fails_at = dict.fromkeys(self._searched, False) | {start: True}
        self._work_left = _SHRINKING_WORK

        def fails(other: Draw) -> bool:
            """In floats, since exact work on each draw would be slow."""
            if (setting := problem.space.choose(other)) is None:
                return False
            if setting not in fails_at:
                fails_at[setting] = False
                with np.errstate(all="ignore"), suppress(TooLarge, RecursionError):
                    if self._work_left > 0 and problem.admits(setting):
                        fails_at[setting] = _clearly_fails(self._sample(problem, setting, 0))
            return fails_at[setting]

        from proofcheck.numeric.instances import drawing  # Hypothesis is slow to import

        smallest = problem.space.choose(drawing.shrink(draw, fails, self.seed))
        if smallest is None or smallest == start:
            return found
        return self._search(problem, smallest) or found

    def _padded_with_zeros(self, problem: SamplingProblem, draw: Draw) -> tuple[Draw, Counterexample] | None:
        """Vectors that end in zeros are easier to read than those that repeat an entry, even with one entry more."""
        setting = problem.space.choose(draw)
        if setting is None or not any(padding.repeats for padding in setting.padded.values()):
            return None
        keys = problem.space.related_keys
        for more in range(2):
            sizes = (
                size + more if key in setting.padded else size for key, size in zip(keys, draw.dimensions, strict=True)
            )
            other = replace(draw, dimensions=tuple(sizes), may_repeat=False)
            if (with_zeros := problem.setting(other)) and (found := self._search(problem, with_zeros, more)):
                return other, found
        return None


def _work_of(batch: Batch) -> int:
    return batch.trial.work * (1 + batch.trial.setting.largest_size // 3)


def _inconclusive(batch: Batch) -> list[int]:
    """Ties and overflows. Floats cannot see a failure by one part in 10²⁰, or a number of 400 digits."""
    has_no_sign = ~(np.abs(batch.judgement.relative) > 0)
    return simplest_lanes(batch, (batch.violation == 0) & has_no_sign & (batch.is_nontrivial | ~batch.is_valid), 2)


def _failing(batch: Batch) -> list[int]:
    """The simplest lanes that break the step, and the one that breaks it most."""
    if not batch.breaks.any():
        return []
    worst = int(np.where(batch.breaks, batch.judgement.relative, 2).argmin())
    lanes = list(dict.fromkeys([*simplest_lanes(batch, batch.breaks, 2), worst]))
    if batch.trial.setting.largest_size <= MAX_DIMENSION:
        return lanes
    # Here round-off often looks like a failure, and exact work on it is slow.
    return list(compress(lanes, batch.recheck(np.array(lanes)).fails))


def _clearly_fails(batch: Batch) -> bool:
    """Not by so little that round-off may be the cause. A tie breaks a strict relation."""
    relative = batch.judgement.relative[batch.breaks]
    return bool(((relative == 0) | (relative < -1e-9)).any())
