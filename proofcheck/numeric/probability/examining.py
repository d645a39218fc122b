"""Tests and refutes a step on a few probability spaces in turn."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, repeat, tee
from typing import Any, NamedTuple

from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Step
from proofcheck.numeric.evidence import UNCONFIRMED, Counterexample, Evidence
from proofcheck.numeric.probability import plans, tables
from proofcheck.numeric.probability.hypotheses import size_of
from proofcheck.numeric.probability.layouts import DoesNotFit, Layout
from proofcheck.numeric.probability.writing_out import WrittenOut, write_out

_MAX_SPACES = 12
_ROUTINE_SPACES = 2  # with instances, and more than one outcome
_SMALLER_SPACES = 3  # that are tried once there is a counterexample
_MAX_WITHOUT_INSTANCES = 5
_FEW_INSTANCES = 15
_EFFORTS = (0.3, 0.5, 0.4, 0.3)  # of the hunt on the first spaces, as shares of that for a step without randomness
_LATER_EFFORT = 0.15
_PLOTTED = 200


class Sampler(NamedTuple):
    """What `numeric` does with a step that has nothing random in it."""

    examine: Callable[..., Evidence]
    reconfirm: Callable[[Step, object], Counterexample | None]
    typical_slack: Callable[..., float | None]
    written_out: Callable[[Step, object], tuple[Step, object] | None]


class Spaces:
    """The different ways in which a step can be written out, from that with one outcome on. Each is made on demand."""

    def __init__(self, step: Step) -> None:
        self.step, self.obstacle = step, ""
        self._all = tee(islice(self._written(), _MAX_SPACES), 1)[0]

    def __iter__(self) -> Iterator[WrittenOut]:
        return copy.copy(self._all)

    def _layouts(self) -> Iterator[Layout]:
        yield plans.CERTAIN
        yield from plans.layouts(self.step)

    def _written(self) -> Iterator[WrittenOut]:
        seen: set[object] = set()
        for layout in self._layouts():
            try:
                written = write_out(self.step, layout)
            except DoesNotFit as obstacle:
                self.obstacle = self.obstacle or str(obstacle)
                continue
            if (key := (written.step.relation, written.step.conditions, written.step.context)) not in seen:
                seen.add(key)
                yield written


def examine(step: Step, sampler: Sampler, *, seed: int, instances: int, thorough: bool) -> Evidence:
    return _Examination(step, sampler, seed, instances).run(thorough)


class _Examination:
    def __init__(self, step: Step, sampler: Sampler, seed: int, wanted: int) -> None:
        self.sampler, self.seed, self.wanted = sampler, seed, wanted
        self.spaces, self.is_random = Spaces(step), plans.bears_on_randomness(step)
        self.results: dict[Layout, Evidence] = {}
        self._meets: dict[Layout, bool] = {}

    def run(self, thorough: bool) -> Evidence:
        for written, count, effort, is_hunt in self._attempts(thorough):
            if found := self._tried(written, count, effort, is_hunt):
                return replace(_merged(list(self.results.values())), counterexample=self._simpler(written) or found)
        evidence = _merged(self._counted)
        if self._is_suspect:
            return replace(evidence, reason=UNCONFIRMED)
        if evidence.instances >= self.wanted:
            return replace(evidence, held=True)
        if evidence.instances:
            return replace(evidence, reason=f"only {evidence.instances} of the instances tried met the hypotheses")
        reasons = [each.reason for layout, each in self.results.items() if layout.size > 1]
        reason = next(filter(None, [*reasons, self.spaces.obstacle]), "no instance that meets the hypotheses was found")
        evidence = _merged(list(self.results.values()))
        return replace(evidence, reason=f"{reason}, unless nothing is random" if evidence.instances else reason)

    def _attempts(self, thorough: bool) -> Iterator[tuple[WrittenOut, int, float, bool]]:
        """Each with the instances to draw, the effort, and whether to hunt even if they all hold."""
        if not self.is_random:
            for written in self._promising():
                yield written, self.wanted, 1, thorough
                if self._counted:
                    return
            return
        for written in self._promising():
            share = math.ceil(self.wanted / _ROUTINE_SPACES) if written.layout.size > 1 else _FEW_INSTANCES
            yield written, min(share, self.wanted), _EFFORTS[0], False
            if len(self._counted) >= _ROUTINE_SPACES and _merged(self._counted).instances >= self.wanted:
                break
        if thorough or self._is_suspect:
            for written, effort in zip(self._promising(), chain(_EFFORTS, repeat(_LATER_EFFORT)), strict=False):
                yield written, _FEW_INSTANCES, effort, True

    def _promising(self) -> Iterator[WrittenOut]:
        """The spaces on which a first batch meets the hypotheses. If those are few, one more, where a search may."""
        failed = []
        for written in self.spaces:
            if written.layout not in self._meets:
                is_first = written.layout.size == 1
                self._meets[written.layout] = is_first or _has_instances(written.step, self.sampler, self.seed)
            if self._meets[written.layout]:
                yield written
            else:
                failed.append(written)
                if len(failed) >= _MAX_WITHOUT_INSTANCES:
                    break
        if len(self._counted) < _ROUTINE_SPACES:
            yield from failed[:1]

    def _tried(self, written: WrittenOut, count: int, effort: float, is_hunt: bool) -> Counterexample | None:
        evidence = self.sampler.examine(written.step, seed=self.seed, instances=count, thorough=is_hunt, effort=effort)
        self.results.setdefault(written.layout, evidence)
        return evidence.counterexample and _translated(written, evidence.counterexample, self.sampler)

    def _simpler(self, written: WrittenOut) -> Counterexample | None:
        if written.layout.size == 1:
            return None
        untried = (other for other in self.spaces if other.layout not in self.results)
        smaller = sorted((other for other in untried if _size(other) < _size(written)), key=_size)[:_SMALLER_SPACES]
        fitting = (other for other in smaller if _has_instances(other.step, self.sampler, self.seed))
        return next(filter(None, (self._tried(other, _FEW_INSTANCES, _LATER_EFFORT, False) for other in fitting)), None)

    @property
    def _counted(self) -> list[Evidence]:
        """Instances in which nothing is random say little of a step about random quantities."""
        telling = (each for layout, each in self.results.items() if layout.size > 1 or not self.is_random)
        return [each for each in telling if each.instances]

    @property
    def _is_suspect(self) -> bool:
        return any(UNCONFIRMED in each.reason for each in self.results.values())


def _size(written: WrittenOut) -> tuple[int, int]:
    """How much a reader has to take in."""
    supports = written.terms.supports
    members = (member for member in written.own_members if not isinstance(member[0], n.Filtration))
    coins = {coin for member in members for coin in supports.of_member(*member)}
    return written.layout.size ** max(len(coins), 1), sum(written.integers.values())


def _merged(results: list[Evidence]) -> Evidence:
    slacks = [slack for each in results for slack in each.slacks]
    return Evidence(
        instances=sum(each.instances for each in results),
        confirmed=sum(each.confirmed for each in results),
        digits=max((each.digits for each in results), default=0),
        dimensions=tuple(sorted({size for each in results for size in each.dimensions})),
        smallest_slack=min((each.smallest_slack for each in results if each.smallest_slack is not None), default=None),
        slacks=tuple(slacks[:: len(slacks) // _PLOTTED + 1]),
    )


def _translated(written: WrittenOut, example: Counterexample, sampler: Sampler) -> Counterexample:
    shown = tables.with_tables(written, example, sampler.written_out(written.step, example.witness))
    return replace(shown, witness={"space": written.layout.to_data(), "instance": example.witness})


def on_finite_spaces(step: Step) -> Iterator[Step]:
    """The space with one outcome comes last."""
    spaces = Spaces(step)
    yield from (written.step for written in spaces if written.layout.size > 1)
    yield from (written.step for written in spaces if written.layout.size == 1)


def on_its_space(step: Step, witness: object) -> tuple[Step, object] | None:
    """The step on the space of a witness, and the rest of that witness."""
    found = _read(step, witness)
    return found and (found[0].step, found[1])


def _read(step: Step, witness: Any) -> tuple[WrittenOut, object] | None:
    with suppress(ValueError, TypeError, LookupError, AttributeError, DoesNotFit):
        return write_out(step, Layout.from_data(witness["space"])), witness["instance"]
    return None


def reconfirm(step: Step, witness: object, sampler: Sampler) -> Counterexample | None:
    if step.relation is None or (found := _read(step, witness)) is None:
        return None
    written, instance = found
    example = sampler.reconfirm(written.step, instance)
    return example and _translated(written, example, sampler)


def typical_slack(step: Step, sampler: Sampler, *, seed: int, closely: bool) -> float | None:
    is_random = plans.bears_on_randomness(step)
    slacks: list[float] = []
    for written in islice(Spaces(step), 6):
        if is_random and written.layout.size == 1 and not closely:
            continue
        slack = sampler.typical_slack(written.step, seed=seed, closely=closely)
        if slack is None and _has_instances(written.step, sampler, seed):
            return None
        if slack is not None and (written.layout.size > 1 or not is_random):
            slacks.append(slack)
        if len(slacks) >= (3 if closely and is_random else 1):
            break
    return slacks[0] if slacks else None


def _has_instances(step: Step, sampler: Sampler, seed: int) -> bool:
    """With both sides defined. The instances are those that were just drawn, so this costs little."""
    assert step.relation is not None
    always = size_of(step.relation.lhs - step.relation.rhs) >= 0
    return sampler.typical_slack(replace(step, relation=always), seed=seed, closely=False) is not None
