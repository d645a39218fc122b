"""The part of a context that can reach a step: the hypotheses that a chain of shared names connects with it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

from proofcheck.claims.nodes import names_in
from proofcheck.claims.statements import Name, names_of
from proofcheck.claims.steps import Context, Hypothesis, Step

_names_of = lru_cache(maxsize=1 << 14)(names_of)


class Groups:
    """The hypotheses of a context, in groups that share no name."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._group_of: dict[Name, _Group] = {}
        self._groups: dict[_Group, None] = {}
        for position, hypothesis in enumerate(context.hypotheses):
            names = self._with_ranges(_names_of(hypothesis.statement))
            joined = sorted({self._group_of[name] for name in names if name in self._group_of}, key=len)
            home = joined.pop() if joined else _Group()
            for other in joined:
                del self._groups[other]
                home.positions += other.positions
                names += other.names
            home.positions.append(position)
            home.names |= dict.fromkeys(names)
            self._groups[home] = None
            self._group_of |= dict.fromkeys(names, home)

    def __iter__(self) -> Iterator[tuple[Hypothesis, ...]]:
        hypotheses = self._context.hypotheses
        return (tuple([hypotheses[i] for i in sorted(group.positions)]) for group in self._groups)

    def reaching(self, step: Step) -> tuple[Hypothesis, ...]:
        names = self._with_ranges(
            name for each in (step.relation, *step.conditions) if each is not None for name in names_in(each)
        )
        return self._hypotheses(*{self._group_of[name] for name in names if name in self._group_of})

    def _hypotheses(self, *groups: _Group) -> tuple[Hypothesis, ...]:
        return tuple(self._context.hypotheses[i] for i in sorted(i for group in groups for i in group.positions))

    def _with_ranges(self, given: Iterable[Name]) -> list[Name]:
        names, context = list(given), self._context
        if not context.ranges:
            return names
        bounds = (bound for index in context.indices_among(names) for bound in context.ranges.get(index, ()))
        return [*names, *(name for bound in bounds for name in names_in(bound))]


class _Group:
    def __init__(self) -> None:
        self.positions: list[int] = []
        self.names: dict[Name, None] = {}

    def __len__(self) -> int:
        return len(self.positions)
