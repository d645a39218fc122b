"""One step in one setting: its slack in each lane of a batch."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial, reduce

import numpy as np

from proofcheck.claims import nodes as n
from proofcheck.numeric.floating import arithmetic
from proofcheck.numeric.floating.arithmetic import FLOATS, PRECISE, size_of
from proofcheck.numeric.floating.compile_graph import GraphBuilder
from proofcheck.numeric.floating.graph import Array, Unknown, ordered, unknowns_in
from proofcheck.numeric.floating.model import Instances, Model
from proofcheck.numeric.floating.values import BatchValues, Constraint, SomeLanes, in_every_lane
from proofcheck.numeric.instances.settings import Setting

_GROWTH = 1.7  # from one ε to the next; ε^(-1/2) doubles
_FEW_HYPOTHESES = 60
FLOAT_TOLERANCE = arithmetic.FLOAT_TOLERANCE
_TOLERANCE = PRECISE.noise * 1e5


@dataclass
class Judgement:
    """One entry for each instance."""

    slack: Array  # the larger side minus the smaller one
    relative: Array  # in [-1, 1]; NaN where a side is undefined
    fails: Array


class Goal:
    """A relation to judge. With a small ε, it fails if its excess outgrows the O(...) on its right as ε falls."""

    def __init__(self, builder: GraphBuilder, relation: n.Relation, scope: dict[n.Term, object], epsilons: int) -> None:
        self.epsilons = epsilons
        left, rights = builder.node(relation.lhs, scope), []
        for factor in (0, 1, -1) if n.has_big_o(relation.rhs) else (0,):
            builder.big_o = Fraction(factor)
            rights.append(builder.node(relation.rhs, scope))
        builder.big_o = None
        self.right, *self._with_remainders = rights
        self.constraint = Constraint.of(left, relation.op, self.right)

    def judge(self, env: BatchValues, lanes: int, noise: float | Array) -> Judgement:
        def by_epsilon(values: Array) -> Array:
            return in_every_lane(values, lanes * self.epsilons).reshape(lanes, self.epsilons)

        constraint = self.constraint
        gap, scale = by_epsilon(constraint.gap(env)), by_epsilon(constraint.scale(env))
        size = by_epsilon(env.size(constraint.left) + env.size(constraint.right))
        size = scale if any(side.is_zero for side in constraint.sides) else np.maximum(size, 1e-3 * scale)
        is_tie = np.abs(gap) <= noise * scale
        slack = np.where(is_tie, 0, gap)
        relative = (slack / (size + 1e-300)).clip(-1, 1) + 0 * (gap + scale)  # NaN where either is not finite
        fails = np.where(is_tie, constraint.is_strict and not self._with_remainders, gap < 0)
        if self.epsilons == 1:
            return Judgement(slack[:, 0], relative[:, 0], fails[:, 0] & np.isfinite(relative[:, 0]))
        remainders = [by_epsilon(size_of(env[right] - env[self.right])) for right in self._with_remainders]
        allowance = reduce(np.fmax, remainders, gap * 0)
        grows = (
            fails[:, 1:] & fails[:, :-1] & (gap[:, 1:] * allowance[:, :-1] <= _GROWTH * gap[:, :-1] * allowance[:, 1:])
        )
        # At the smallest ε, the excess may be lost in rounding errors.
        is_lost = np.logical_and.accumulate(is_tie[:, ::-1], axis=1)[:, ::-1]
        ends = np.concatenate([is_lost[:, 3:], np.ones((lanes, 1), bool)], axis=1)
        is_defined = np.isfinite(relative).all(axis=1)
        outgrows = (grows[:, 1:] & grows[:, :-1] & ends).any(axis=1) & is_defined
        least = np.where(outgrows, -1, np.maximum(relative[:, -2], 0))
        return Judgement(
            np.where(outgrows, slack[:, -1], np.maximum(slack[:, -2], 0)), np.where(is_defined, least, np.nan), outgrows
        )


@dataclass(eq=False)
class Batch:
    trial: Trial
    env: BatchValues
    raw: Callable[[Unknown], Array]
    violation: Array  # 0 where every hypothesis holds
    judgement: Judgement

    @cached_property
    def is_valid(self) -> Array:
        valid: Array = (self.violation == 0) & np.isfinite(self.judgement.relative)
        return valid

    @property
    def breaks(self) -> Array:
        found: Array = self.is_valid & self.judgement.fails
        return found

    @cached_property
    def is_nontrivial(self) -> Array:
        """The valid lanes in which some vector or matrix of the step is not 0."""
        sizes = [self.at_smallest_epsilon(self.env.size(node))[:, 0, 0] > 0 for node in self.trial.data]
        counted: Array = self.is_valid & (reduce(np.logical_or, sizes) if sizes else True)
        return counted

    @property
    def instances(self) -> int:
        return int(self.is_nontrivial.sum())

    def at_smallest_epsilon(self, values: Array) -> Array:
        epsilons = self.trial.model.epsilons
        return in_every_lane(values, len(self.violation) * epsilons)[epsilons - 1 :: epsilons]

    @cached_property
    def state(self) -> Array:
        """A row for each lane, from which `Trial.run` builds the same instance."""
        lanes = len(self.violation)
        columns = [
            self.raw(unknown)
            if unknown.order or unknown.part == "order"
            else self.at_smallest_epsilon(self.env[unknown])
            for unknown in self.trial.columns
        ]
        return np.concatenate([np.zeros((lanes, 0)), *(column.reshape(lanes, -1) for column in columns)], axis=1)

    def precisely(self, lanes: Array) -> BatchValues:
        """These lanes in mpmath, with their equations met to its precision."""
        epsilons, repairs = self.trial.model.epsilons, self.trial.model.repairs
        rows = (lanes[:, None] * epsilons + np.arange(epsilons)).ravel()
        float_env = SomeLanes(self.env, rows)

        def source(unknown: Unknown) -> Array:
            return repairs[unknown].refine(env, float_env) if unknown in repairs else PRECISE.lift(float_env[unknown])

        env = BatchValues(PRECISE, source)
        return env

    def recheck(self, lanes: Array) -> Judgement:
        env, trial = self.precisely(lanes), self.trial
        if trial.goal is None:
            return Judgement(np.zeros(len(lanes)), np.zeros(len(lanes)), np.zeros(len(lanes), bool))
        if not trial.has_float_accuracy:
            # Checking the hypotheses in mpmath is slow, and only tells which of two tolerances applies.
            strict, lenient = (trial.goal.judge(env, len(lanes), noise) for noise in (_TOLERANCE, FLOAT_TOLERANCE))
            if np.array_equal(strict.slack, lenient.slack):
                return strict
        return trial.goal.judge(env, len(lanes), trial.noise(env, len(lanes))[:, None])


class Trial:
    """Without a relation, every instance counts as breaking it: a search then finds an instance of the hypotheses."""

    def __init__(self, model: Model, setting: Setting, relation: n.Relation | None) -> None:
        self.model, self.setting, self.relation = model, setting, relation
        self.builder = model.builder.fork(setting)
        self.goal = None if relation is None else Goal(self.builder, relation, {}, model.epsilons)
        self._roots = list(self.goal.constraint.sides) if self.goal else []
        self._instantiations = list(model.instantiations(self.builder, self._roots))

    @cached_property
    def data(self) -> list[Unknown]:
        found = ordered(self._roots)
        return [u for u in found if isinstance(u, Unknown) and u.part == "value" and not u.is_scalar][:20]

    @cached_property
    def columns(self) -> dict[Unknown, slice]:
        """Where each free value lies in a row of a state."""
        free = [unknown for unknown in self.builder.unknowns.values() if unknown.is_free and unknown.part != "small"]
        columns, start = {}, 0
        for unknown in [*free, *(unknown.order for unknown in free if unknown.order)]:
            columns[unknown] = slice(start, start := start + unknown.shape[0] * unknown.shape[1])
        return columns

    @cached_property
    def work(self) -> int:
        """Roughly the array operations that one run takes."""
        constraints = self.model.constraints
        nodes = ordered([*self._roots, *(side for constraint in constraints for side in constraint.sides)])
        probed = ordered(side for constraint in constraints if constraint.is_probed for side in constraint.sides)
        solved = sum(u.shape[0] * u.shape[1] for u, repair in self.model.repairs.items() if repair.equations)
        operations = sum(max(len(node.operands) - 1, 1) for node in nodes)
        return operations + 20 * solved + 12 * len(list(probed)) + 30 * len(constraints) + 20

    def screen(self, instances: Instances, raw: Callable[[Unknown], Array]) -> Batch:
        model, lanes = self.model, len(instances.violation)
        known = instances.env.values
        env = BatchValues(FLOATS, partial(model.unconstrained, raw=raw, lanes=lanes), instances.env, known.__contains__)
        violation = instances.violation
        if self._instantiations:
            violation = violation + model.violation(self._instantiations, env, lanes)
        if self.goal is None:
            return Batch(self, env, raw, violation, Judgement(np.zeros(lanes), np.zeros(lanes), np.ones(lanes, bool)))
        return Batch(self, env, raw, violation, self.goal.judge(env, lanes, FLOATS.noise))

    def run(self, state: Array) -> Batch:
        def raw(unknown: Unknown) -> Array:
            return state[:, self.columns[unknown]].reshape(-1, *unknown.shape)

        return self.screen(self.model.build(raw, len(state)), raw)

    @property
    def has_float_accuracy(self) -> bool:
        """Whether its instances are only as good as floats, whatever the arithmetic."""
        model, builder = self.model, self.builder
        return bool(model.quantified or builder.is_truncated or builder.bindings or model.epsilons > 1)

    def noise(self, env: BatchValues, lanes: int) -> Array:
        """For each lane in mpmath: how far the step may be off, given how well the hypotheses hold there."""
        if self.has_float_accuracy:
            return np.full(lanes, FLOAT_TOLERANCE if self.model.epsilons == 1 else FLOATS.noise)
        constraints = self.model.constraints
        if len(constraints) > _FEW_HYPOTHESES:
            used = unknowns_in(self._roots)
            constraints = [c for u in used if u in self.model.repairs for c in self.model.repairs[u].constraints]
        return np.where(self.model.violation(constraints, env, lanes) == 0, _TOLERANCE, FLOAT_TOLERANCE)
