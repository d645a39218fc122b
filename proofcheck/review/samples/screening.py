"""Whether a relation holds on the samples of a step's context."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import product
from typing import Literal, TypeAlias

import numpy as np

from proofcheck.claims import nodes as n
from proofcheck.claims.averages import AVERAGES
from proofcheck.claims.statements import Property, relations_of, terms_of
from proofcheck.claims.steps import Context, Step
from proofcheck.numeric import Counterexample, Shown
from proofcheck.review.contexts import at_own_indices
from proofcheck.review.differences import values_in
from proofcheck.review.samples.arithmetic import Array, UntestableError, is_scalar, largest
from proofcheck.review.samples.conditioning import Conditioning, conditioning_of, given_in
from proofcheck.review.samples.constraints import Constraints, presupposed
from proofcheck.review.samples.draws import SAMPLES
from proofcheck.review.samples.model import SETTINGS, Model, Scope

Outcome: TypeAlias = Literal["holds", "fails", "untested"]
_ENOUGH = 6  # samples
_SEEDS = 24  # tried for whole numbers that meet the hypotheses
_INDICES = range(1, 5)  # at which a hypothesis is checked, for a step with a sum


@dataclass(frozen=True)
class _Setting:
    model: Model
    kept: Array  # the samples that meet the filters


class Samples:
    def __init__(
        self,
        context: Context,
        conditions: tuple[n.Relation, ...],
        own: Conditioning,
        needs: tuple[Property, ...] = (),
    ) -> None:
        """`own` is what the step's expectations are conditional on. `needs` make it defined."""
        self._constraints = Constraints([h.statement for h in context.hypotheses], conditions)
        self._constraints.on_integers += (bound for bounds in context.ranges.values() for bound in bounds)
        self._constraints.presuppose(needs)
        self._random = context.random
        terms = (term for h in context.hypotheses for term in terms_of(h.statement))
        self._constraints.known += (
            each for each in (*own.known, *given_in([*terms, *conditions])) if each not in own.coarse
        )
        self._constraints.conditioning = own
        stated = (each for h in context.hypotheses for each in relations_of(h.statement))
        self._relations = [*conditions, *(each.relation for each in stated if not each.variables)]
        self._settings: dict[int, _Setting | None] = {}

    @property
    def lacks_structure(self) -> bool:
        """Whether the text may say more of the distribution than the samples have, which is independence at most."""
        return self._constraints.has_independence

    def is_exact(self, op: str = "") -> bool:
        """Whether the samples meet every hypothesis that could help to prove a relation with this sign."""
        return "=" not in self._constraints.unmet if op == "=" else not self._constraints.unmet

    def meets_all(self) -> bool:
        """Whether some sample meets every hypothesis, also those that no step has asked about."""
        with np.errstate(all="ignore"):
            setting = self._setting(0)
            if setting is None or not self.is_exact():
                return False
            return bool(
                reduce(np.logical_and, (_met(setting.model, each) for each in self._relations), setting.kept).any()
            )

    def screen(self, relation: n.Relation, given: n.Relation | None = None) -> Outcome:
        """On the samples that also meet `given`, if there is one."""
        outcome: Outcome = "untested"
        for tried, broken in self._counts(relation, given):
            # Rounding may break an equation on a stray sample, and a slip breaks it on most.
            if broken > (tried // 25 if relation.op == "=" else 0):
                return "fails"
            outcome = "holds" if tried >= _ENOUGH else outcome
        return outcome

    def is_tight(self, inequality: n.Relation) -> bool:
        """Many changes merely weaken an inequality. The one that its author meant leaves little to spare."""
        low, high = inequality.operands if "<" in inequality.op else inequality.operands[::-1]
        return self.screen(low <= high - abs(high) / 10) == "fails"

    def slack_of(self, inequality: n.Relation) -> float:
        """The mean gap between its sides, as a share of their sizes."""
        shares = []
        for model, tried, _ in self._trials(inequality, None):
            left, right = (np.broadcast_to(side[0, :, 0, 0], SAMPLES)[tried] for side in model.values(inequality))
            shares += [*(np.abs(left - right) / (np.abs(left) + np.abs(right) + 1e-300))]
        return float(np.mean(shares)) if shares else 1.0

    def differ_by_a_number(self, equation: n.Relation) -> bool:
        """Whether the gap between its sides is the same on all samples, though the sides are not."""
        gaps, sides = [], []
        for model, tried, _ in self._trials(equation, None):
            left, right = (np.broadcast_to(side[0, :, 0, 0], SAMPLES)[tried] for side in model.values(equation))
            gaps += [*(left - right)]
            sides += [*left]
        is_scalar_step = equation.lhs.sort.is_scalar and len(gaps) >= SAMPLES // 2
        return is_scalar_step and np.ptp(gaps) < 1e-6 * abs(gaps[0]) and np.ptp(sides) > 1e-3

    def share_broken(self, relation: n.Relation) -> float:
        counts = list(self._counts(relation, None))
        return sum(broken for _, broken in counts) / max(1, sum(tried for tried, _ in counts))

    def counterexample(self, relation: n.Relation) -> Counterexample | None:
        """One sample of the least dimension, rounded. It lists the values, unless they vary under a sum or a mean."""
        found = [(model, np.flatnonzero(broken)) for model, _, broken in self._trials(relation, None) if broken.any()]
        if not found:
            return None
        model, (sample, *_) = found[-1]
        varies = any(isinstance(part, n.Bind) or part.operator in AVERAGES for part in n.walk(relation))
        names = [] if varies else sorted(values_in(relation), key=str)
        with np.errstate(all="ignore"):
            values = [*model.values(relation), *(model.value(name, model.top) for name in names)]
        left, right, *rest = (value[:, min(sample, value.shape[1] - 1)] for value in values)
        outcome = int(np.abs(left - right).sum(axis=(1, 2)).argmax())
        shown = [_shown(value[min(outcome, len(value) - 1)]) for value in (left, right, *rest)]
        return Counterexample(
            dict(zip(map(str, names), shown[2:], strict=True)), shown[0], shown[1], {}, "in floating point"
        )

    def _counts(self, relation: n.Relation, given: n.Relation | None) -> Iterator[tuple[int, int]]:
        return ((int(tried.sum()), int(broken.sum())) for _, tried, broken in self._trials(relation, given))

    def _trials(self, relation: n.Relation, given: n.Relation | None) -> Iterator[tuple[Model, Array, Array]]:
        """For each setting: the samples on which the relation was tried, and those on which it broke."""
        has_sum = given is not None and any(isinstance(part, n.Bind) for part in n.walk(relation))
        for number in range(len(SETTINGS) - 1 if relation.op == "=" else len(SETTINGS)):
            try:
                with np.errstate(all="ignore"):
                    if (setting := self._setting(number)) is None:
                        continue
                    defined, broken = _judged(setting.model, relation)
                    tried = setting.kept & defined
                    if given is not None:
                        tried = tried & _met(setting.model, given, everywhere=has_sum)
            except (UntestableError, RecursionError):
                continue
            yield setting.model, tried, tried & broken

    def _setting(self, number: int) -> _Setting | None:
        if number not in self._settings:
            models = (Model(self._constraints, self._random, number, seed) for seed in range(_SEEDS))
            model = next(filter(self._has_right_integers, models), None)
            self._settings[number] = None if model is None else _Setting(model, self._kept(model))
        return self._settings[number]

    def _has_right_integers(self, model: Model) -> bool:
        return all(_met(model, relation).all() for relation in self._constraints.on_integers)

    def _kept(self, model: Model) -> Array:
        kept = np.ones(SAMPLES, dtype=bool)
        for relation in self._constraints.filters:
            left = kept & _met(model, relation)
            if left.sum() >= 2 * _ENOUGH:
                kept = left
            else:
                self._constraints.unmet.add(relation.op)
        return kept


def _shown(value: Array) -> Shown:
    rows = [[f"{entry:.4g}" for entry in row] for row in value]
    return rows[0][0] if is_scalar(value) else [row[0] for row in rows] if value.shape[1] == 1 else rows


def _judged(model: Model, relation: n.Relation, scope: Scope | None = None) -> tuple[Array, Array]:
    """For each sample: whether both sides are defined and moderate, and whether the relation clearly fails."""
    left, right = model.values(relation, scope)
    size = largest(left) + largest(right)
    gap = largest(left - right) if relation.op in ("=", "!=") else left - right if "<" in relation.op else right - left
    broken = (gap > 1e-7 * size + 1e-9) & (relation.op != "!=")
    if relation.op in ("<", ">") and all(map(n.is_whole, relation.operands)):
        broken = gap >= 0
    return (size < 1e7).all(axis=0).ravel(), broken.any(axis=0).ravel()


def _met(model: Model, relation: n.Relation, *, everywhere: bool = False) -> Array:
    indices = [name for name in n.names_in(relation) if isinstance(name, n.Symbol) and name.role == "index"]
    scopes = [model.top]
    for values in product(_INDICES, repeat=len(indices)) if everywhere and 0 < len(indices) < 3 else ():
        scopes.append(model.top)
        for index, value in zip(indices, values, strict=True):
            scopes[-1] = scopes[-1].at(index, value)
    met = np.ones(SAMPLES, dtype=bool)
    try:
        for defined, broken in (_judged(model, relation, scope) for scope in scopes):
            met = met & defined & ~broken
    except UntestableError:
        return ~np.ones(SAMPLES, dtype=bool)
    return met


def samples_of(step: Step) -> Samples:
    step = at_own_indices(step)
    own = [] if step.relation is None else [step.relation]
    stated = (term for h in step.context.hypotheses for term in terms_of(h.statement))
    return _samples(step.context, step.conditions, conditioning_of(step.relation), presupposed([*own, *stated]))


@lru_cache(maxsize=32)
def _samples(
    context: Context, conditions: tuple[n.Relation, ...], given: Conditioning, needs: tuple[Property, ...]
) -> Samples:
    return Samples(context, conditions, given, needs)


def screened(step: Step) -> Outcome:
    assert step.relation is not None
    return samples_of(step).screen(step.relation)
