"""One step in one setting: how much room it has in each lane of a batch."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial, reduce

import numpy as np

from proofcheck.claims import nodes as n
from proofcheck.numeric.floating.arithmetic import FLOATS, PRECISE, size_of
from proofcheck.numeric.floating.batch import BatchValues, Constraint
from proofcheck.numeric.floating.compile_graph import GraphBuilder
from proofcheck.numeric.floating.graph import Array, Unknown, ordered, unknowns_in
from proofcheck.numeric.floating.model import Instances, Model
from proofcheck.numeric.instances.settings import Setting

_GROWTH = 1.7  # from one rung to the next; ε^(-1/2) doubles
_FEW_HYPOTHESES = 60
ROUGH_NOISE = 1e-10


@dataclass
class Judgement:
    """One entry for each instance."""

    slack: Array  # the larger side minus the smaller one
    relative: Array  # in [-1, 1]; NaN where a side is undefined
    fails: Array


class Goal:
    """A relation to judge. On a ladder it fails if its excess outgrows what the O(...) on its right allows."""

    def __init__(self, builder: GraphBuilder, relation: n.Relation, scope: dict[n.Term, object], rungs: int) -> None:
        self.rungs = rungs
        left, rights = builder.node(relation.lhs, scope), []
        for factor in (0, 1, -1) if n.has_big_o(relation.rhs) else (0,):
            builder.big_o = Fraction(factor)
            rights.append(builder.node(relation.rhs, scope))
        builder.big_o = None
        self.right, *self._stretched = rights
        self.constraint = Constraint.of(left, relation.op, self.right)

    def judge(self, world: BatchValues, lanes: int, noise: float | Array) -> Judgement:
        def by_rung(values: Array) -> Array:
            return np.broadcast_to(values, (lanes * self.rungs, 1, 1)).reshape(lanes, self.rungs)

        constraint = self.constraint
        gap, scale = by_rung(constraint.gap(world)), by_rung(constraint.scale(world))
        size = by_rung(world.size(constraint.left) + world.size(constraint.right))
        size = scale if any(side.is_zero for side in constraint.sides) else np.maximum(size, 1e-3 * scale)
        is_tie = np.abs(gap) <= noise * scale
        relative = np.clip(np.where(is_tie, 0, gap) / (size + 1e-300), -1, 1) + 0 * (gap + scale)
        fails = np.where(is_tie, constraint.is_strict and not self._stretched, gap < 0)
        slack = np.where(is_tie, 0, gap)
        if self.rungs == 1:
            return Judgement(slack[:, 0], relative[:, 0], fails[:, 0] & np.isfinite(relative[:, 0]))
        stretches = [by_rung(size_of(world[right] - world[self.right])) for right in self._stretched]
        room = reduce(np.fmax, stretches, gap * 0)
        grows = fails[:, 1:] & fails[:, :-1] & (gap[:, 1:] * room[:, :-1] <= _GROWTH * gap[:, :-1] * room[:, 1:])
        # The evidence may sink into rounding errors on the last rungs.
        is_lost = np.logical_and.accumulate(is_tie[:, ::-1], axis=1)[:, ::-1]
        ends = np.concatenate([is_lost[:, 3:], np.ones((lanes, 1), bool)], axis=1)
        is_defined = np.isfinite(relative).all(axis=1)
        outgrows = (grows[:, 1:] & grows[:, :-1] & ends).any(axis=1) & is_defined
        least = np.where(outgrows, -1, np.maximum(relative[:, -2], 0))
        return Judgement(
            np.where(outgrows, slack[:, -1], np.maximum(slack[:, -2], 0)), np.where(is_defined, least, np.nan), outgrows
        )


@dataclass
class Batch:
    trial: Trial
    world: BatchValues
    raw: Callable[[Unknown], Array]
    shortfall: Array  # 0 where every hypothesis holds
    judgement: Judgement

    @cached_property
    def is_valid(self) -> Array:
        valid: Array = (self.shortfall == 0) & np.isfinite(self.judgement.relative)
        return valid

    @property
    def breaks(self) -> Array:
        found: Array = self.is_valid & self.judgement.fails
        return found

    @cached_property
    def counts(self) -> Array:
        """The valid lanes in which some vector or matrix of the step is not 0."""
        sizes = [self.last_rung(self.world.size(node))[:, 0, 0] > 0 for node in self.trial.data]
        counted: Array = self.is_valid & (reduce(np.logical_or, sizes) if sizes else True)
        return counted

    def last_rung(self, values: Array) -> Array:
        rungs = self.trial.model.rungs
        return np.broadcast_to(values, (len(self.shortfall) * rungs, *values.shape[1:]))[rungs - 1 :: rungs]

    @cached_property
    def state(self) -> Array:
        """A row for each lane, from which `Trial.run` builds the same instance."""
        lanes = len(self.shortfall)
        columns = [
            self.raw(unknown) if unknown.order or unknown.part == "order" else self.last_rung(self.world[unknown])
            for unknown in self.trial.columns
        ]
        return np.concatenate([np.zeros((lanes, 0)), *(column.reshape(lanes, -1) for column in columns)], axis=1)

    def precisely(self, lanes: Array) -> BatchValues:
        """These lanes in mpmath, with their equations met to its precision."""
        rungs, repairs = self.trial.model.rungs, self.trial.model.repairs
        rows = (lanes[:, None] * rungs + np.arange(rungs)).ravel()
        rough = BatchValues(FLOATS, lambda unknown: self.world[unknown][rows])

        def source(unknown: Unknown) -> Array:
            return repairs[unknown].polish(world, rough) if unknown in repairs else PRECISE.lift(rough[unknown])

        world = BatchValues(PRECISE, source)
        return world

    def recheck(self, lanes: Array) -> Judgement:
        world, trial = self.precisely(lanes), self.trial
        if trial.goal is None:
            return Judgement(np.zeros(len(lanes)), np.zeros(len(lanes)), np.zeros(len(lanes), bool))
        return trial.goal.judge(world, len(lanes), trial.noise(world, len(lanes))[:, None])


class Trial:
    """Without a relation, every instance counts as breaking it: a search then finds an instance of the hypotheses."""

    def __init__(self, model: Model, setting: Setting, relation: n.Relation | None) -> None:
        self.model, self.setting, self.relation = model, setting, relation
        self.builder = model.builder.fork(setting)
        self.goal = None if relation is None else Goal(self.builder, relation, {}, model.rungs)
        self._roots = list(self.goal.constraint.sides) if self.goal else []
        self._guards = list(model.guards(self.builder, self._roots))

    @cached_property
    def data(self) -> list[Unknown]:
        found = ordered(self._roots, lambda node: False)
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
        operations = sum(max(len(node.args) - 1, 1) for node in nodes)
        return operations + 20 * solved + 12 * len(list(probed)) + 30 * len(constraints) + 20

    def screen(self, instances: Instances, raw: Callable[[Unknown], Array]) -> Batch:
        model, lanes = self.model, len(instances.shortfall)
        known = instances.world.values
        world = BatchValues(
            FLOATS, partial(model.unconstrained, raw=raw, lanes=lanes), instances.world, known.__contains__
        )
        shortfall = instances.shortfall + model.shortfall(self._guards, world, lanes)
        if self.goal is None:
            return Batch(self, world, raw, shortfall, Judgement(np.zeros(lanes), np.zeros(lanes), np.ones(lanes, bool)))
        return Batch(self, world, raw, shortfall, self.goal.judge(world, lanes, FLOATS.noise))

    def run(self, state: Array) -> Batch:
        def raw(unknown: Unknown) -> Array:
            return state[:, self.columns[unknown]].reshape(-1, *unknown.shape)

        return self.screen(self.model.build(raw, len(state)), raw)

    @property
    def is_rough(self) -> bool:
        """Whether its instances are only as good as floats, whatever the arithmetic."""
        model, builder = self.model, self.builder
        return bool(model.quantified or builder.is_truncated or builder.bindings or model.rungs > 1)

    def noise(self, world: BatchValues, lanes: int) -> Array:
        """For each lane of a precise world: how far the step may be off, given how well the hypotheses hold there."""
        if self.is_rough:
            return np.full(lanes, ROUGH_NOISE if self.model.rungs == 1 else FLOATS.noise)
        constraints = self.model.constraints
        if len(constraints) > _FEW_HYPOTHESES:
            used = unknowns_in(self._roots)
            constraints = [c for u in used if u in self.model.repairs for c in self.model.repairs[u].constraints]
        return np.where(self.model.shortfall(constraints, world, lanes) == 0, PRECISE.noise * 1e5, ROUGH_NOISE)
