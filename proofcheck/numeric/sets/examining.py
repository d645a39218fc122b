"""Tests and refutes a step with sets, by handing its written-out versions to the sampler."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.defined_maps import without_defined_maps
from proofcheck.claims.statements import Definition
from proofcheck.claims.steps import Context, Hypothesis, Step
from proofcheck.numeric.evidence import Counterexample, Evidence
from proofcheck.numeric.exact.confirm import NOT_CONFIRMED
from proofcheck.numeric.sets.dimension_one import in_dimension_one
from proofcheck.numeric.sets.display import translated
from proofcheck.numeric.sets.formulas import FAMILIES
from proofcheck.numeric.sets.reduction import Reduction
from proofcheck.numeric.sets.survey import SIZES, Plan, Survey, existence
from proofcheck.numeric.sets.terms import NoClosedForm

_ROUTINE_PLANS = 2  # more follow only while instances are lacking
_HUNTED_PLANS = 4
_PLOTTED = 200


class _Versions:
    """The step as each plan writes it out."""

    def __init__(self, step: Step) -> None:
        self.survey = Survey(step)
        self.obstacles: list[str] = []
        self._reductions: dict[Plan, Reduction | None] = {}

    def of(self, plan: Plan) -> Reduction | None:
        if plan not in self._reductions:
            self._reductions[plan] = None
            try:
                survey = self.survey
                if plan.in_dimension_one:
                    survey = Survey(in_dimension_one(survey.step, survey.keys(plan)))
                self._reductions[plan] = Reduction(survey, plan)
            except NoClosedForm as obstacle:
                self.obstacles.append(str(obstacle))
            except RecursionError:
                self.obstacles.append("it is nested too deeply")
        return self._reductions[plan]

    def __iter__(self) -> Iterator[Reduction]:
        seen = set()
        for reduction in filter(None, map(self.of, self.survey.plans)):
            if (key := (reduction.step.relation, reduction.step.context.hypotheses)) not in seen:
                seen.add(key)
                yield reduction

    def smaller_than(self, plan: Plan) -> Iterator[Reduction]:
        plans = (self.survey.simplest(plan._replace(size=size)) for size in SIZES)
        return filter(None, (self.of(other) for other in plans if other.size < plan.size))

    def translated(self, found: Counterexample | None, reduction: Reduction) -> Counterexample | None:
        with suppress(*NOT_CONFIRMED):
            return found and translated(found, self.survey, reduction)
        return None


_versions = lru_cache(maxsize=8)(_Versions)


def unfolded(step: Step) -> Step:
    """As `without_defined_maps`, but a map that is defined by a supremum stays finite at every argument."""
    context = _with_existence(step.context)
    return without_defined_maps(step if context is step.context else replace(step, context=context))


@lru_cache(maxsize=32)
def _with_existence(context: Context) -> Context:
    statements = (hypothesis.statement for hypothesis in context.hypotheses)
    added = tuple(
        Hypothesis(existence(each))
        for each in statements
        if isinstance(each, Definition) and each.variables
        if any(term.operator in ops.OVER_SETS for term in n.walk(each.value))
    )
    return replace(context, hypotheses=(*context.hypotheses, *added)) if added else context


def written_out(step: Step) -> Iterator[Step]:
    """Ordinary steps, the most telling first. Each instance of one of them is an instance of this step."""
    return (reduction.step for reduction in _versions(step))


def examine(step: Step, plain: Callable[..., Evidence], *, seed: int, instances: int, thorough: bool) -> Evidence:
    versions = _versions(step)
    routine = list(islice(versions, _ROUTINE_PLANS))
    if not routine:
        return Evidence(reason=versions.obstacles[-1])
    share = math.ceil(instances / len(routine))
    results: dict[Reduction, Evidence] = {}
    doubts: dict[Reduction, str] = {}

    def run(reduction: Reduction, count: int, is_hunt: bool) -> Counterexample | None:
        evidence = results[reduction] = plain(reduction.step, seed=seed, instances=count, thorough=is_hunt)
        if not evidence.held and (evidence.instances >= count or (evidence.smallest_slack or 0) < 0):
            doubts[reduction] = evidence.reason or "it fails on an instance in which a point of a set has no value"
        return versions.translated(evidence.counterexample, reduction)

    def total() -> int:
        return sum(each.instances for each in results.values())

    def runs() -> Iterator[tuple[Reduction, int, bool]]:
        for reduction in versions:
            if not thorough and len(results) >= len(routine) and total() >= instances:
                break
            yield reduction, share, False
        if thorough:
            hunted = sorted(results, key=lambda each: not results[each].instances)[:_HUNTED_PLANS]
            yield from ((reduction, share, True) for reduction in hunted)
        if 0 < total() < instances:
            yield max(results, key=lambda each: results[each].instances), instances, False

    for reduction, count, is_hunt in runs():
        if found := run(reduction, count, is_hunt):
            simpler = (run(other, share, False) for other in versions.smaller_than(reduction.plan))
            found = next(filter(None, simpler), found)
            return replace(_merged(results), counterexample=found)
    reason = next(iter(doubts.values()), "")
    if not reason and total() < instances:
        too_few = f"only {total()} of the instances tried met the hypotheses with both sides defined"
        reason = too_few if total() else results[routine[0]].reason
    return replace(_merged(results), held=not reason, reason=reason)


def _merged(results: Mapping[Reduction, Evidence]) -> Evidence:
    used = {reduction: each for reduction, each in results.items() if each.instances}
    sizes = {size for each in used.values() for size in each.dimensions}
    slacks = [slack for each in used.values() for slack in each.slacks]
    return Evidence(
        instances=sum(each.instances for each in used.values()),
        confirmed=sum(each.confirmed for each in used.values()),
        digits=max((each.digits for each in used.values()), default=0),
        dimensions=tuple(sorted(sizes | {1 for reduction in used if reduction.plan.in_dimension_one})),
        smallest_slack=min((e.smallest_slack for e in used.values() if e.smallest_slack is not None), default=None),
        slacks=tuple(slacks[:: len(slacks) // _PLOTTED + 1]),
    )


def reconfirm(
    step: Step, witness: object, plain: Callable[[Step, object], Counterexample | None]
) -> Counterexample | None:
    """Data that is stale, corrupt or forged gives None."""
    if not isinstance(witness, Mapping) or not isinstance(fields := witness.get("sets"), Mapping):
        return None
    plan = Plan(*map(fields.get, Plan._fields))
    if list(map(type, plan)) != [str, int, bool, bool] or plan.family not in FAMILIES or plan.size not in SIZES:
        return None
    versions = _versions(step)
    reduction = versions.of(plan)
    return reduction and versions.translated(plain(reduction.step, witness.get("plain")), reduction)


def typical_slack(step: Step, plain: Callable[..., float | None], *, seed: int, closely: bool) -> float | None:
    slacks = []
    for reduction in _versions(step):
        if (slack := plain(reduction.step, seed=seed, closely=closely)) is not None:
            slacks.append(slack)
        elif _has_instances(reduction.step, plain, seed):
            return None
        if len(slacks) == (2 * _ROUTINE_PLANS if closely else 1):
            break
    return slacks[0] if slacks else None


def _has_instances(step: Step, plain: Callable[..., float | None], seed: int) -> bool:
    assert step.relation is not None
    left, right = step.relation.operands
    always_true = replace(step, relation=n.norm(left - right, "F") >= -1)
    return plain(always_true, seed=seed, closely=False) is not None


def is_padded(step: Step, plain: Callable[[Step], bool]) -> bool:
    return any(map(plain, islice(written_out(step), 1)))
