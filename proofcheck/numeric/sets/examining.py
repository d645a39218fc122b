"""Tests and refutes a step with sets, by handing its written-out versions to the sampler."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.defined_maps import without_defined_maps
from proofcheck.claims.statements import Definition
from proofcheck.claims.steps import Context, Hypothesis, Step
from proofcheck.numeric.evidence import Counterexample, Evidence, merged
from proofcheck.numeric.exact.confirm import NOT_CONFIRMED
from proofcheck.numeric.sets.dimension_one import in_dimension_one
from proofcheck.numeric.sets.display import translated
from proofcheck.numeric.sets.reduction import Reduction
from proofcheck.numeric.sets.survey import SIZES, Plan, Survey, existence
from proofcheck.numeric.sets.terms import NoClosedForm

_ROUTINE_PLANS = 2  # more follow only while instances are lacking
_HUNTED_PLANS = 4
_ON_A_GRID = "a supremum or minimum in it has no closed form, and its bounds are too wide to compare the sides"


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
    return (reduction.step for reduction in _versions(step) if not reduction.is_approximate)


def examine(step: Step, plain: Callable[..., Evidence], *, seed: int, instances: int, thorough: bool) -> Evidence:
    return _Examination(_versions(step), partial(plain, seed=seed), instances).evidence(thorough=thorough)


class _Examination:
    def __init__(self, versions: _Versions, plain: Callable[..., Evidence], wanted: int) -> None:
        self._versions, self._plain, self._wanted = versions, plain, wanted
        self._routine = len(list(islice(versions, _ROUTINE_PLANS)))
        self._share = math.ceil(wanted / max(self._routine, 1))
        self._results: dict[Reduction, Evidence] = {}
        self._doubt = ""

    def evidence(self, *, thorough: bool) -> Evidence:
        for reduction, count, is_hunt in self._runs(thorough=thorough):
            if found := self._run(reduction, count, is_hunt=is_hunt):
                smaller = (self._run(other, self._share) for other in self._versions.smaller_than(reduction.plan))
                found = next(filter(None, smaller), found)
                return replace(_merged(self._results), counterexample=found)
        reason = self._doubt or self._why_too_few()
        return replace(_merged(self._results), held=not reason, reason=reason)

    @property
    def _count(self) -> int:
        return sum(each.instances for each in self._results.values())

    def _runs(self, *, thorough: bool) -> Iterator[tuple[Reduction, int, bool]]:
        results = self._results
        for reduction in self._versions:
            if thorough or not reduction.is_approximate or not self._count:
                yield reduction, self._share, False
            if not thorough and len(results) >= self._routine and self._count >= self._wanted:
                break
        if thorough:
            hunted = sorted(results, key=lambda each: not results[each].instances)[:_HUNTED_PLANS]
            yield from ((reduction, self._share, True) for reduction in hunted if not reduction.is_approximate)
        if 0 < self._count < self._wanted:
            yield max(results, key=lambda each: results[each].instances), self._wanted, False

    def _run(self, reduction: Reduction, count: int, *, is_hunt: bool = False) -> Counterexample | None:
        evidence = self._plain(reduction.step, instances=count, thorough=is_hunt)
        fails = not evidence.held and (evidence.instances >= count or (evidence.smallest_slack or 0) < 0)
        if reduction.is_approximate:  # a tight step fails on a grid, so that shows nothing
            self._results[reduction] = Evidence(reason=_ON_A_GRID) if fails else replace(evidence, confirmed=0)
        else:
            self._results[reduction] = evidence
            if fails:
                self._doubt = evidence.reason or "it fails on an instance in which a point of a set has no value"
        return self._versions.translated(evidence.counterexample, reduction)

    def _why_too_few(self) -> str:
        if self._count >= self._wanted:
            return ""
        if self._count:
            return f"only {self._count} of the instances tried met the hypotheses with both sides defined"
        return next((each.reason for each in self._results.values()), "") or self._versions.obstacles[-1]


def _merged(results: Mapping[Reduction, Evidence]) -> Evidence:
    evidence = merged(results.values())
    lowered = {1 for reduction, each in results.items() if each.instances and reduction.plan.in_dimension_one}
    return replace(evidence, dimensions=tuple(sorted(lowered.union(evidence.dimensions))))


def reconfirm(
    step: Step, witness: object, plain: Callable[[Step, object], Counterexample | None]
) -> Counterexample | None:
    """Data that is stale, corrupt or forged gives None."""
    if (found := _with_reduction(step, witness)) is None:
        return None
    reduction, data = found
    return _versions(step).translated(plain(reduction.step, data), reduction)


def on_its_plan(step: Step, witness: object) -> tuple[Step, object] | None:
    """The ordinary step that a counterexample was found on, and its witness there."""
    found = _with_reduction(step, witness)
    return found and (found[0].step, found[1])


def _with_reduction(step: Step, witness: object) -> tuple[Reduction, object] | None:
    if not isinstance(witness, Mapping):
        return None
    versions = _versions(step)
    plans = (plan._replace(size=size) for plan in versions.survey.plans for size in SIZES)
    plan = next((plan for plan in plans if plan._asdict() == witness.get("sets")), None)
    reduction = None if plan is None else versions.of(plan)
    return None if reduction is None else (reduction, witness.get("plain"))


def typical_slack(step: Step, plain: Callable[..., float | None], *, seed: int, closely: bool) -> float | None:
    return first_slack(written_out(step), plain, seed=seed, closely=closely)


def first_slack(
    versions: Iterable[Step], plain: Callable[..., float | None], *, seed: int, closely: bool
) -> float | None:
    """That of the first version with instances. None if one of those that are looked at fails."""
    slacks = []
    for version in versions:
        if (slack := plain(version, seed=seed, closely=closely)) is not None:
            slacks.append(slack)
        elif _has_instances(version, plain, seed):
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
