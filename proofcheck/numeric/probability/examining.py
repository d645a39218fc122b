"""Tests and refutes a step on a few probability spaces in turn."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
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
    """The different ways in which a step can be written out, from that with one outcome on."""

    def __init__(self, step: Step) -> None:
        self.step, self.obstacle = step, ""
        self._found: list[WrittenOut] = []
        self._more = islice(self._written(), _MAX_SPACES)

    def __iter__(self) -> Iterator[WrittenOut]:
        for position in range(_MAX_SPACES):
            self._found += islice(self._more, position + 1 - len(self._found) if position >= len(self._found) else 0)
            if position >= len(self._found):
                return
            yield self._found[position]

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
    spaces, is_random = Spaces(step), plans.bears_on_randomness(step)
    results: dict[Layout, Evidence] = {}

    def run(written: WrittenOut, count: int, effort: float, is_thorough: bool) -> Counterexample | None:
        evidence = sampler.examine(written.step, seed=seed, instances=count, thorough=is_thorough, effort=effort)
        results.setdefault(written.layout, evidence)
        return evidence.counterexample and _translated(written, evidence.counterexample, sampler)

    def counted() -> list[Evidence]:
        """Instances in which nothing is random say little of a step about random quantities."""
        return [each for layout, each in results.items() if each.instances and (layout.size > 1 or not is_random)]

    def refuted(written: WrittenOut, found: Counterexample) -> Evidence:
        smaller = (
            sorted((other for other in spaces if _size(other) < _size(written)), key=_size) if len(results) > 1 else []
        )
        untried = [other for other in smaller if other.layout not in results][:_SMALLER_SPACES]
        simpler = (run(other, _FEW_INSTANCES, _LATER_EFFORT, False) for other in untried)
        return replace(_merged(list(results.values())), counterexample=next(filter(None, simpler), found))

    for written in spaces:
        share = -(-instances // _ROUTINE_SPACES) if written.layout.size > 1 else min(instances, _FEW_INSTANCES)
        if found := run(written, share if is_random else instances, _EFFORTS[0] if is_random else 1, False):
            return refuted(written, found)
        if len(counted()) >= (_ROUTINE_SPACES if is_random else 1) and _merged(counted()).instances >= instances:
            break
    is_suspect = any(UNCONFIRMED in each.reason for each in results.values())
    for position, written in enumerate(spaces if thorough or is_suspect else ()):
        effort = _EFFORTS[position] if position < len(_EFFORTS) else _LATER_EFFORT
        if found := run(written, _FEW_INSTANCES, effort if is_random else 1, True):
            return refuted(written, found)
        if not is_random and results[written.layout].instances:
            break
    evidence = _merged(counted())
    if any(UNCONFIRMED in each.reason for each in results.values()):
        return replace(evidence, reason=UNCONFIRMED)
    if evidence.instances >= instances:
        return replace(evidence, held=True)
    if evidence.instances:
        return replace(evidence, reason=f"only {evidence.instances} of the instances tried met the hypotheses")
    reasons = [each.reason for layout, each in results.items() if layout.size > 1 or not each.instances]
    evidence = _merged(list(results.values()))
    reason = next(filter(None, [*reasons[::-1], spaces.obstacle]), "no instance that meets the hypotheses was found")
    return replace(
        evidence,
        reason=f"only instances in which nothing is random were found: {reason}" if evidence.instances else reason,
    )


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
