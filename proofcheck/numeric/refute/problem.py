"""A step as the numerical side sees it: the hypotheses that bear on it, and the settings in which to try it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import NamedTuple, TypeAlias

import numpy as np

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Name
from proofcheck.claims.steps import Context
from proofcheck.numeric.floating import local_search, sampling
from proofcheck.numeric.floating.compile_graph import GraphBuilder
from proofcheck.numeric.floating.graph import Array
from proofcheck.numeric.floating.model import ORDERINGS, Instances, Model
from proofcheck.numeric.floating.trial import Batch, Trial
from proofcheck.numeric.instances import padding, patterns
from proofcheck.numeric.instances.integers import is_about_integers
from proofcheck.numeric.instances.settings import Draw, Setting, Space
from proofcheck.numeric.instances.theory import Partition, Theory, keys_of
from proofcheck.operators.linear import DUAL_NORM

Orderings: TypeAlias = tuple[int, ...]  # positions in ORDERINGS, to be tried in turn
ALL_ORDERINGS: Orderings = tuple(range(len(ORDERINGS)))
_GOOD_YIELD = 0.4
SMALL_DRAW = Draw(integers=(1,))


@dataclass(frozen=True)
class ModelKey:
    """All that a model depends on. Steps with equal keys share their instances."""

    theory: Theory
    setting: Setting
    horizon: int
    conditions: tuple[n.Relation, ...] = ()
    bindings: tuple[tuple[Name, Callable[..., Array]], ...] = ()


@lru_cache(maxsize=128)
def _model(key: ModelKey, ordering: int) -> Model:
    return Model(key.theory, key.setting, key.horizon, key.conditions, ordering, dict(key.bindings))


@lru_cache(maxsize=96)
def _sampled(key: ModelKey, seed: int, lanes: int, orderings: Orderings) -> tuple[Model, Instances]:
    """Instances from the first ordering that yields well, or else from the best."""
    tried = []
    for ordering in orderings:
        model = _model(key, ordering)
        instances = model.build(
            partial(sampling.sample, seed=seed, lanes=lanes), lanes, sampling.styles(seed, lanes).inset
        )
        tried.append((model, instances))
        if np.mean(instances.violation == 0) >= _GOOD_YIELD or len(model.unknowns) < 2:
            break
    return max(tried, key=lambda pair: int(np.sum(pair[1].violation == 0)))


def _batch(
    key: ModelKey,
    setting: Setting,
    relation: n.Relation | None,
    seed: int,
    lanes: int,
    orderings: Orderings = ALL_ORDERINGS,
) -> Batch:
    model, instances = _sampled(key, seed, lanes, orderings)
    return Trial(model, setting, relation).screen(instances, partial(sampling.sample, seed=seed, lanes=lanes))


def orderings_from(first: int) -> Orderings:
    return ALL_ORDERINGS[first:] + ALL_ORDERINGS[:first]


def orderings_after(batch: Batch) -> Orderings:
    """For the next batch. If even the best ordering yielded poorly, the others are not worth trying again."""
    model = batch.trial.model
    is_typical = batch.trial.setting.largest_size > 1 or not model.theory.keys
    is_poor = 0 < np.mean(batch.violation == 0) < _GOOD_YIELD
    return (model.ordering,) if is_typical and is_poor else orderings_from(model.ordering)


@lru_cache(maxsize=1024)
def _highest_member(theory: Theory, setting: Setting, term: n.Term) -> int:
    builder = GraphBuilder(theory, setting, {})
    builder.node(term, {})
    return max((index for _, indices, *_ in builder.unknowns for index in indices), default=0)


@lru_cache(maxsize=1024)
def _highest_named_member(theory: Theory, setting: Setting) -> int:
    """The last member that a hypothesis without a running index speaks of."""
    plain = (s for s in theory.statements if not theory.context.indices_among(patterns.names(s)))
    claims = (claim for statement in plain for claim in patterns.relations(statement) if not claim.variables)
    sides = (side for claim in claims for side in claim.relation.operands)
    return max((_highest_member(theory, setting, side) for side in sides), default=0)


def _own_setting(theory: Theory, setting: Setting) -> Setting:
    return setting.only(theory.keys, theory.integers)


@lru_cache(maxsize=8192)
def has_instance(theory: Theory, setting: Setting) -> bool:
    return _model(_key_without_step(theory, setting), 0).admits_zero() or some_instance(theory, setting) is not None


def _key_without_step(theory: Theory, setting: Setting) -> ModelKey:
    setting = _own_setting(theory, setting)
    return ModelKey(theory, setting, _highest_named_member(theory, setting) + 2 if theory.is_indexed else 0)


def some_instance(theory: Theory, setting: Setting) -> Batch | None:
    """A batch in which some lane meets the hypotheses."""
    key = _key_without_step(theory, setting)
    setting = key.setting
    batch = _batch(key, setting, None, 0, 24)
    if not batch.is_valid.any():
        batch = local_search.hill_climb(_batch(key, setting, None, 1, 128), seed=0, generations=10)
    return batch if batch.is_valid.any() else None


@lru_cache(maxsize=256)
def _groups_without_instance(partition: Partition, setting: Setting) -> frozenset[int]:
    met, theories = _theories_met(setting), partition.own_theories
    met.intersection_update(theories.values())
    without = []
    for group, theory in [item for item in theories.items() if item[1] not in met]:
        if has_instance(theory, _own_setting(theory, setting)):
            met.add(theory)
        else:
            without.append(group)
    return frozenset(without)


@lru_cache(maxsize=256)
def _theories_met(setting: Setting) -> set[Theory]:
    """Those of the last partition. Each new directive makes a new one, which shares almost all of them."""
    return set()


@lru_cache(maxsize=32)
def _above_real_bounds(context: Context) -> list[n.Symbol]:
    """Integers such as the T of T ≥ κ log(1/δ). Left at 0 for a step without them, they may admit no instance."""
    statements = (hypothesis.statement for hypothesis in context.hypotheses)
    bounds = [each for each in statements if isinstance(each, n.Relation) and not is_about_integers(each)]
    tops = (bound.lhs if bound.op[0] == ">" else bound.rhs for bound in bounds if bound.op[0] in "<>")
    return [top for top in tops if isinstance(top, n.Symbol) and top.role == "integer"]


class _Contents(NamedTuple):
    names: dict[Name, None]
    keys: dict[str, None]
    has_any_norm: bool


@lru_cache(maxsize=1024)
def _contents(term: n.Term) -> _Contents:
    """Cached, since the variants of a step share sides."""
    parts = list(n.walk(term))
    return _Contents(
        n.names_in(term), keys_of(parts), any(part.norm_kind == "any" or part.operator is DUAL_NORM for part in parts)
    )


@dataclass(eq=False)
class SamplingProblem:
    """`mentions` are further terms whose names must get values. Without a relation, all the hypotheses bear on it."""

    partition: Partition
    relation: n.Relation | None
    conditions: tuple[n.Relation, ...] = ()
    mentions: tuple[n.Term, ...] = ()
    bindings: Mapping[Name, Callable[..., Array]] = field(default_factory=dict)
    pinned: Mapping[str, int] = field(default_factory=dict)
    is_whole_context: bool = False

    @cached_property
    def _terms(self) -> tuple[n.Term, ...]:
        relations = [*self.conditions, *([] if self.relation is None else [self.relation])]
        return (*(side for relation in relations for side in relation.operands), *self.mentions)

    @cached_property
    def _names(self) -> list[Name]:
        return [name for term in self._terms for name in _contents(term).names]

    @cached_property
    def _ranges(self) -> list[n.Relation]:
        context = self.partition.context
        indices = context.indices_among(self._names)
        return [bound for index in indices for bound in context.ranges.get(index, ())]

    @cached_property
    def groups(self) -> frozenset[int]:
        if self.is_whole_context:
            return frozenset(self.partition.groups)
        return self.partition.groups_for(self._names)

    @cached_property
    def theory(self) -> Theory:
        return self.partition.theory(self.groups)

    @cached_property
    def keys(self) -> dict[str, None]:
        """Of the dimensions that bear on it."""
        return {key: None for term in self._terms for key in _contents(term).keys} | self.theory.keys

    @property
    def rests_on_eigenvectors(self) -> bool:
        """They are not unique, so no witness may choose them."""
        return any(
            isinstance(part, n.Call) and not part.operator.is_unique for term in self._terms for part in n.walk(term)
        )

    @cached_property
    def space(self) -> Space:
        partition, given = self.partition, [*self._ranges, *self.conditions]
        contents = list(map(_contents, [*self._terms, *(side for bound in self._ranges for side in bound.operands)]))
        names = [name for found in contents for name in found.names if isinstance(name, n.Symbol)]
        integers, indices = [name for name in names if name.role == "integer"], partition.context.indices_among(names)
        keys = self.keys | {key: None for found in contents for key in found.keys}
        return Space(
            tuple(self.keys | partition.keys | keys),
            tuple(dict.fromkeys([*partition.integers, *integers, *indices])),
            (*partition.integer_relations, *filter(is_about_integers, given)),
            frozenset([*keys, *integers, *indices, *self.theory.integers, *_above_real_bounds(partition.context)]),
            partition.context.any_norm or any(found.has_any_norm for found in contents),
            self.pinned,
            self._padding_analysis,
        )

    def _padding_analysis(self, key: str) -> padding.PaddingAnalysis:
        if self.bindings:
            return padding.PaddingAnalysis("bound code")
        return padding.padding_analysis(self.partition, self._terms, key)

    def why_not_padded(self) -> str:
        """Empty unless a dimension needs padding and cannot have it."""
        if self.space.choose(SMALL_DRAW):
            return ""
        setting = replace(self.space, padding_analysis=lambda _: padding.PaddingAnalysis()).choose(SMALL_DRAW)
        for key, (size, _) in setting.paddings if setting else ():
            if obstacle := self.space.padding_analysis(key).obstacle:
                return f"dimension {size} is above {padding.LARGEST_UNPADDED}, and {obstacle} rules out padding to it"
        return ""

    def admits(self, setting: Setting) -> bool:
        """Whether the hypotheses that do not bear on the step can be met too."""
        if len(self.groups) == len(self.partition.groups):
            return True
        common = setting.only(self.partition.keys, self.partition.integers)
        return _groups_without_instance(self.partition, common) <= self.groups

    def setting(self, draw: Draw) -> Setting | None:
        """One near the draw that it admits."""
        setting = self.space.choose(draw)
        return setting if setting and self.admits(setting) else None

    def cheapest_setting(self, draw: Draw) -> Setting | None:
        """The same, with size 1 for the dimensions that the step does not depend on, if their hypotheses allow."""
        return self.setting(replace(draw, unrelated=1)) or self.setting(draw)

    def batch(self, setting: Setting, seed: int, lanes: int, orderings: Orderings = ALL_ORDERINGS) -> Batch:
        theory, own = self.theory, _own_setting(self.theory, setting)
        conditions = tuple(given for given in (*self._ranges, *self.conditions) if not is_about_integers(given))
        horizon = 0
        if theory.is_indexed:
            members = [_highest_member(theory, setting, term) for term in self._terms]
            horizon = max([*members, _highest_named_member(theory, own)]) + 1
        key = ModelKey(theory, setting if conditions else own, horizon, conditions, tuple(self.bindings.items()))
        return _batch(key, setting, self.relation, seed, lanes, orderings)

    def at_equality(self) -> SamplingProblem:
        """The instances in which the sides are equal, which is all it takes to break a strict relation."""
        if self.relation is None:
            return self
        return replace(self, conditions=(*self.conditions, n.Relation(self.relation.lhs, "=", self.relation.rhs)))
