"""Turn a lane that breaks a step in floats into a confirmed counterexample."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import TypeAlias

import numpy as np

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Name, Statement
from proofcheck.claims.steps import Step
from proofcheck.errors import Place
from proofcheck.numeric.evidence import Counterexample
from proofcheck.numeric.exact import witness as w
from proofcheck.numeric.exact.confirm import NOT_CONFIRMED, Confirmation, is_well_formed
from proofcheck.numeric.floating import local_search
from proofcheck.numeric.floating.trial import Batch
from proofcheck.numeric.instances import patterns
from proofcheck.numeric.instances.settings import Setting
from proofcheck.numeric.instances.theory import Theory, partition
from proofcheck.numeric.refute import display
from proofcheck.numeric.refute.problem import SamplingProblem, some_instance
from proofcheck.numeric.refute.rounding import Rounding

_MAX_CONTINUATIONS = 24
_SIMPLIFYING_WORK = 40_000
_EXACT_WORK = 200_000
_WORK_OF_A_TRY = 500
Values: TypeAlias = dict[Name, w.Family]


def confirm(step: Step, witness: w.Witness) -> Counterexample | None:
    """The only place where a counterexample is made: against every hypothesis in force, from scratch."""
    parts = partition(step.context)
    with suppress(*NOT_CONFIRMED):
        if is_well_formed(witness, step.context):
            confirmation = Confirmation(witness, step, parts.rules, parts.statements)
            if (sides := confirmation.sides()) and confirmation.is_instance():
                return display.counterexample(confirmation, *sides)
    return None


def reconfirm(step: Step, witness: object) -> Counterexample | None:
    """Confirm `Counterexample.witness` again. Data that is stale, corrupt or forged gives None."""
    with suppress(ValueError, TypeError, LookupError, AttributeError, ArithmeticError, *NOT_CONFIRMED):
        return confirm(step, read_witness(step, witness))
    return None


def read_witness(step: Step, data: object) -> w.Witness:
    return w.from_data(data, names_around(step))


def names_around(step: Step) -> list[Name]:
    """Those that are declared, and those that the step or a hypothesis uses."""
    claims = [
        *partition(step.context).statements,
        *step.conditions,
        *([] if step.relation is None else [step.relation]),
    ]
    claims += [bound for bounds in step.context.ranges.values() for bound in bounds]
    return list(dict.fromkeys([*step.context.declared, *(name for claim in claims for name in patterns.names(claim))]))


class Refuter:
    """Its exact work on one step is limited, since most of that goes into candidates that fail."""

    def __init__(self, step: Step, share: float = 1) -> None:
        self.step = step
        self.work_left = int(_EXACT_WORK * share)

    def refute(self, problem: SamplingProblem, batch: Batch, lanes: list[int]) -> Counterexample | None:
        """Try these lanes, each simplified first if floats can see it fail."""
        setting, rounds = batch.trial.setting, min(25, _SIMPLIFYING_WORK // batch.trial.work + 2)
        for lane in lanes:
            for is_simplified in (True, False) if batch.breaks[lane] else (False,):
                if self.work_left < 0:
                    return None
                self.work_left -= batch.trial.work * (10 if is_simplified else 1)
                values = self.exact_values(local_search.simplify(batch, lane, rounds=rounds if is_simplified else 0))
                if values is None:
                    continue
                for group in sorted(problem.partition.groups.keys() - problem.groups):
                    theory = problem.partition.theory(frozenset([group]))
                    if (others := _plain_values(theory, setting.only(theory.keys, theory.integers))) is None:
                        return None
                    values |= others
                if found := confirm(self.step, _witness(setting, values)):
                    return found
        return None

    def exact_values(self, batch: Batch) -> Values | None:
        """Values near the batch's one lane that break the step, and meet the hypotheses that bear on it."""
        tried: list[object] = []
        for is_fine in (False, True):
            with suppress(*NOT_CONFIRMED):
                options = Rounding(batch, is_fine=is_fine).options()
                first = _witness(batch.trial.setting, {name: families[0] for name, families in options.items()})
                if (written := w.to_data(first)) not in tried:
                    tried.append(written)
                    if (values := self._continued(batch.trial.model.theory, first, options)) is not None:
                        return values
        return None

    def _continued(self, theory: Theory, first: w.Witness, options: Mapping[Name, list[w.Family]]) -> Values | None:
        """Find a way to continue each family for ever. Where a hypothesis fails, its families try their next ways."""
        names = list(options)
        pending, seen = deque([(0,) * len(names)]), {(0,) * len(names)}
        enough = self.work_left - _EXACT_WORK // 8
        while pending and len(seen) - len(pending) < _MAX_CONTINUATIONS and self.work_left > enough:
            choice = pending.popleft()
            values = {name: options[name][i] for name, i in zip(names, choice, strict=True)}
            confirmation = Confirmation(replace(first, values=values), self.step, theory.rules, theory.statements)
            confirmation.exact.most_work = _EXACT_WORK + 100 * len(theory.statements)
            failing = _failing_families(confirmation)
            self.work_left -= confirmation.exact.work + _WORK_OF_A_TRY
            if failing is None:
                return values
            movable = [i for i, name in enumerate(names) if name in failing and choice[i] + 1 < len(options[name])]
            for moved in [movable, *([i] for i in movable)]:
                if (after := tuple(c + 1 if i in moved else c for i, c in enumerate(choice))) not in seen:
                    seen.add(after)
                    pending.append(after)
        return None


def _failing_families(confirmation: Confirmation) -> set[Name] | None:
    """The families whose later members may be why this is no counterexample. None if it is one."""
    step, rules = confirmation.step, confirmation.exact.rules
    checks: list[tuple[Statement, Callable[[], object]]] = (
        [] if step.relation is None else [(step.relation, confirmation.sides)]
    )
    checks += [(statement, partial(confirmation.holds, statement)) for statement in confirmation.statements]
    for claim, check in checks:
        with suppress(*NOT_CONFIRMED):
            if check():
                continue
        terms = list(patterns.terms_of(claim))
        is_running = claim is not step.relation and step.context.indices_among(patterns.names(claim))
        if not is_running and not any(isinstance(term, n.Infinity) for term in terms):
            return set()
        return {name for term in terms if isinstance(term, n.Apply) for name in rules.reached_from(term)}
    with suppress(*NOT_CONFIRMED):
        if confirmation.guesses_are_right():
            return None
    return set(confirmation.exact.witness.values)


def simplest_lanes(batch: Batch, among: np.ndarray, count: int) -> list[int]:
    """Distinct lanes, the simplest first."""
    lanes = np.flatnonzero(among)
    _, firsts = np.unique(local_search.complexity(batch)[lanes], return_index=True)
    return [int(lane) for lane in lanes[firsts][:count]]


@lru_cache(maxsize=4096)
def _plain_values(theory: Theory, setting: Setting) -> Values | None:
    """Exact values that meet hypotheses which do not bear on the step."""
    refuter = Refuter(Step(Place(""), theory.context, "", "", ""))
    if (batch := some_instance(theory, setting)) is not None:
        for lane in simplest_lanes(batch, batch.is_valid, 4):
            if (values := refuter.exact_values(local_search.simplify(batch, lane, rounds=8))) is not None:
                return values
    return None


def _witness(setting: Setting, values: Mapping[Name, w.Family]) -> w.Witness:
    padded = {key: padding.size for key, padding in setting.paddings}
    return w.Witness(setting.dimensions, setting.integers, values, setting.norm, setting.scale, padded)
