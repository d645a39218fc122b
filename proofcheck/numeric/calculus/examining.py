"""Tests and refutes a step with calculus in it, by handing its written-out versions to the sampler."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple, get_args

from proofcheck.claims.derivatives import heads_of, is_tie
from proofcheck.claims.statements import Forall, Property, names_of
from proofcheck.claims.steps import Step
from proofcheck.numeric.calculus.formulas import RATES, Family
from proofcheck.numeric.calculus.quadrature import ENCLOSURES, Method
from proofcheck.numeric.calculus.reduction import Reduction
from proofcheck.numeric.evidence import UNCONFIRMED, Counterexample, Evidence, merged
from proofcheck.numeric.refute.display import member_name
from proofcheck.numeric.sets.examining import first_slack
from proofcheck.numeric.sets.terms import HIDDEN, NoClosedForm

FAMILIES: tuple[Family, ...] = get_args(Family)
_ROUTINE = 2  # versions; more follow only while instances are lacking
_HUNTED = 3


class Plain(NamedTuple):
    """What `numeric` does with a step that has no calculus in it."""

    examine: Callable[..., Evidence]
    reconfirm: Callable[[Step, object], Counterexample | None]
    typical_slack: Callable[..., float | None]


class _Versions:
    def __init__(self, step: Step) -> None:
        self._step = step
        self.obstacles: list[str] = []
        statements = [hypothesis.statement for hypothesis in step.context.hypotheses]
        slopes = {
            head for each in statements if isinstance(each, Property) and is_tie(each) for head in heads_of(each)[1:]
        }
        equations = (each for each in statements if isinstance(each, Forall) and each.relation.op == "=")
        self._has_differential_equation = any(slopes & names_of(each).keys() for each in equations)
        self.of = cache(self._of)

    def _of(self, family: Family, method: Method = "gauss") -> Reduction | None:
        try:
            return Reduction(self._step, family, method)
        except NoClosedForm as obstacle:
            self.obstacles.append(str(obstacle))
        except RecursionError:
            self.obstacles.append("it is nested too deeply")
        return None

    def __iter__(self) -> Iterator[Reduction]:
        seen = set[object]()
        for family in FAMILIES:
            is_idle = (family == "steps" and seen) or (family in RATES and not self._has_differential_equation)
            reduction = None if is_idle else self.of(family)
            if reduction and (key := (reduction.step.relation, reduction.step.context.hypotheses)) not in seen:
                seen.add(key)
                yield reduction


_versions = lru_cache(maxsize=8)(_Versions)


def written_out(step: Step) -> Iterator[Step]:
    """Steps with no calculus, the most telling first. Each instance of one of them is an instance of this step."""
    return (reduction.step for reduction in _versions(step) if reduction.has_exact_hypotheses)


def examine(step: Step, plain: Plain, *, seed: int, instances: int, thorough: bool) -> Evidence:
    versions, results = _versions(step), dict[Reduction, Evidence]()
    share = math.ceil(instances / max(len(list(islice(versions, _ROUTINE))), 1))

    def count() -> int:
        return sum(each.instances for each in results.values())

    def runs() -> Iterator[tuple[Reduction, int, bool]]:
        for reduction in versions:
            yield reduction, share, False
            if not thorough and len(results) >= _ROUTINE and count() >= instances:
                break
        if thorough:
            yield from (
                (each, share, True) for each in sorted(results, key=lambda r: not results[r].instances)[:_HUNTED]
            )
        if 0 < count() < instances:
            yield max(results, key=lambda each: results[each].instances), instances, False

    doubt = ""
    for reduction, wanted, is_hunt in runs():
        evidence = results[reduction] = plain.examine(reduction.step, seed=seed, instances=wanted, thorough=is_hunt)
        if evidence.counterexample and (found := _confirmed(versions, reduction, evidence.counterexample, plain)):
            return replace(merged(results.values()), counterexample=found)
        doubt = UNCONFIRMED if evidence.counterexample or evidence.reason == UNCONFIRMED else doubt
    if not doubt and 0 < count() < instances:
        doubt = f"only {count()} of the instances tried met the hypotheses with both sides defined"
    elif not doubt and not count():
        doubt = next((each.reason for each in results.values()), "") or versions.obstacles[0]
    evidence = merged(each for each in results.values() if each.reason != UNCONFIRMED)
    if any(reduction.is_estimate for reduction in results):  # its slack is that of a loosened step
        evidence = replace(evidence, confirmed=0, digits=0, smallest_slack=None)
    return replace(evidence, held=not doubt, reason=doubt)


def _confirmed(versions: _Versions, reduction: Reduction, found: Counterexample, plain: Plain) -> Counterexample | None:
    if not reduction.is_estimate:
        return _translated(found, reduction)
    for enclosed in filter(None, (versions.of(reduction.family, method) for method in ENCLOSURES)):
        with suppress(NoClosedForm):
            if confirmed := plain.reconfirm(enclosed.step, found.witness):
                return _translated(confirmed, enclosed)
    return None


def _translated(found: Counterexample, reduction: Reduction) -> Counterexample:
    maps = {
        member_name(head, "k" if head.indices == 1 else "ijklmnpqr"): each for head, each in reduction.formulas.items()
    }
    coefficients = {name.name for formula in maps.values() for name in formula.coefficients.values()}
    symbols = {label: value for label, value in found.symbols.items() if label not in coefficients}
    symbols |= {label: formula.in_words(found.symbols) for label, formula in maps.items()}
    dimensions = {label.replace(f"{HIDDEN}n", "dimension"): size for label, size in found.dimensions.items()}
    witness = {"calculus": reduction.family, "plain": found.witness}
    return replace(found, symbols=symbols, dimensions=dimensions, witness=witness)


def _with_reduction(step: Step, witness: object) -> tuple[Reduction, object] | None:
    if not isinstance(witness, Mapping):
        return None
    family = next((family for family in FAMILIES if family == witness.get("calculus")), None)
    reduction = None if family is None else _versions(step).of(family)
    return None if reduction is None else (reduction, witness.get("plain"))


def reconfirm(step: Step, witness: object, plain: Plain) -> Counterexample | None:
    """Data that is stale, corrupt or forged gives None."""
    if (named := _with_reduction(step, witness)) is None:
        return None
    reduction, data = named
    found = plain.reconfirm(reduction.step, data)
    return found and _confirmed(_versions(step), reduction, found, plain)


def on_its_plan(step: Step, witness: object) -> tuple[Step, object] | None:
    """The step without calculus that a counterexample was found on, and its witness there."""
    found = _with_reduction(step, witness)
    return found and (found[0].step, found[1])


def typical_slack(step: Step, plain: Plain, *, seed: int, closely: bool) -> float | None:
    return first_slack((each.step for each in _versions(step)), plain.typical_slack, seed=seed, closely=closely)
