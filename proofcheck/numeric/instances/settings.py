"""The discrete part of an instance: dimensions, integers, indices and the norm. Hypothesis draws it."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import cycle

import hypothesis
from hypothesis import strategies as st

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.numeric.instances.integers import bounds_on, is_true
from proofcheck.numeric.instances.padding import (
    LARGEST_PADDED,
    LARGEST_QUICK,
    LARGEST_UNPADDED,
    Padding,
    PaddingAnalysis,
)

MAX_DIMENSIONS = 8
# A norm and its factor. Under `norm any` a step must survive them all.
NORMS = (("2", Fraction(1)), ("inf", Fraction(1)), ("1", Fraction(1)), ("2", Fraction(2)), ("2", Fraction(1, 2)))
_ROUNDS, _BITS = 3, 7


@dataclass(frozen=True)
class Draw:
    """Wishes, which `choose` meets as nearly as the hypotheses allow."""

    dimension: int
    size: int  # of integers and indices
    norm: int = 0
    seed: int = 0  # 0 gives every dimension, and every integer, the same wish


@dataclass(frozen=True)
class Setting:
    sizes: tuple[tuple[str, int], ...]  # of the arrays, which in a padded dimension list only some coordinates
    numbers: tuple[tuple[n.Term, int], ...]
    norm: str = "2"
    scale: Fraction = Fraction(1)
    paddings: tuple[tuple[str, Padding], ...] = ()

    @cached_property
    def padded(self) -> dict[str, Padding]:
        return dict(self.paddings)

    @cached_property
    def true_sizes(self) -> dict[str, int]:
        return self.dimensions | {key: padding.size for key, padding in self.paddings}

    @cached_property
    def dimensions(self) -> dict[str, int]:
        return dict(self.sizes)

    @cached_property
    def integers(self) -> dict[n.Term, int]:
        return dict(self.numbers)

    def only(self, keys: Iterable[str], names: Iterable[object]) -> Setting:
        sizes = tuple((key, self.dimensions[key]) for key in keys)
        numbers = tuple(
            (name, self.integers[name]) for name in names if isinstance(name, n.Symbol) and name in self.integers
        )
        paddings = tuple((key, self.padded[key]) for key, _ in sizes if key in self.padded)
        return Setting(sizes, numbers, self.norm, self.scale, paddings)


def drawn(seed: int) -> Iterator[Draw]:
    """Draws without end, in rounds that each go through the dimensions."""
    for number, bits in enumerate(cycle(_hypothesis_bits(seed))):
        size, rest = bits % 4 + bits // 4 % 2, bits // 8
        yield Draw(number % MAX_DIMENSIONS + 1, size, rest % len(NORMS), (seed * 1000 + number) * 17 + rest + 1)


@lru_cache(maxsize=8)
def _hypothesis_bits(seed: int) -> list[int]:
    if not hypothesis.currently_in_test_context():
        return _run_hypothesis(seed)
    # Inside the user's own test. Hypothesis refuses to nest runs, and keeps its state for each thread.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(_run_hypothesis, seed).result()


def _run_hypothesis(seed: int) -> list[int]:
    """A number for each draw, from a seeded run. One example is one round, since examples cost time."""
    found: list[int] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=_ROUNDS + 1,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    # Only booleans. To draw an integer, Hypothesis reads constants from whichever modules happen to be loaded, and
    # caches them in the working directory.
    @hypothesis.given(st.tuples(*[st.booleans()] * (_BITS * MAX_DIMENSIONS)))
    def collect(bits: tuple[bool, ...]) -> None:
        if any(bits):  # the first example is always the plainest
            found.extend(sum(bits[at + i] << i for i in range(_BITS)) for at in range(0, len(bits), _BITS))

    collect()
    return found


@dataclass(frozen=True, eq=False)
class Space:
    """The settings that a step admits."""

    keys: tuple[str, ...]
    numbers: tuple[n.Symbol, ...]
    relations: tuple[n.Relation, ...]
    relevant: frozenset[object]  # the numbers that the step depends on; others stay small
    any_norm: bool
    pinned: Mapping[str, int]
    padding_analysis: Callable[[str], PaddingAnalysis]  # for padding a dimension

    def choose(self, draw: Draw) -> Setting | None:
        rng = random.Random(draw.seed)
        requests: dict[str | n.Symbol, int] = {}
        main = self.keys[draw.seed % len(self.keys)] if self.keys else None
        for key in self.keys:
            most = max(draw.dimension - (draw.seed <= len(self.keys)), 1)
            requests[key] = rng.randint(1, most) if draw.seed and key != main else draw.dimension
        for number in self.numbers:
            is_varied = draw.seed and len(self.relevant) > 1 and rng.random() < 0.5
            requests[number] = (rng.randint(0, draw.size) if is_varied else draw.size) if number in self.relevant else 0
            if number in self._signed and rng.random() < 0.5:
                requests[number] = -requests[number]
        for extra in (0, 1, 2, 4, 8, *self._constants):
            if (values := self._assign(requests, extra)) is not None:
                large = [key for key in self.keys if self._is_padded(key, values[key], requests[key])]
                listed = {key: min(requests[key] + 1, LARGEST_UNPADDED) for key in large}
                return Setting(
                    tuple((key, listed.get(key, values[key])) for key in self.keys),
                    tuple((number, values[number]) for number in self.numbers),
                    *NORMS[draw.norm if self.any_norm else 0],
                    tuple((key, Padding(values[key], self.padding_analysis(key).repeats)) for key in large),
                )
        return None

    @cached_property
    def _signed(self) -> set[n.Symbol]:
        """The numbers that may be negative, as far as their plain bounds say."""
        floors = {number: list(bounds_on(number, self.relations, "<")) for number in self.numbers}
        return {number for number, lows in floors.items() if all(low.operator is ops.NEGATE for low in lows)}

    @cached_property
    def _constants(self) -> list[int]:
        return _constants_in(self.relations)

    @cached_property
    def _checks(self) -> dict[object, list[tuple[n.Relation, Sequence[n.Term]]]]:
        """Each relation, under the last of its names to get a value."""
        position = {name: i for i, name in enumerate((*self.keys, *self.numbers))}
        checks: dict[object, list[tuple[n.Relation, Sequence[n.Term]]]] = {}
        for relation in self.relations:
            names = [name for name in n.names_in(relation) if isinstance(name, n.Term)]
            last = max(map(_slot, names), key=position.__getitem__, default=None)
            checks.setdefault(last, []).append((relation, names))
        return checks

    @cached_property
    def _relations_on(self) -> dict[object, list[n.Relation]]:
        found: dict[object, list[n.Relation]] = {}
        for relation, names in (check for checks in self._checks.values() for check in checks):
            for name in names:
                found.setdefault(_slot(name), []).append(relation)
        return found

    def _assign(self, requests: Mapping[str | n.Symbol, int], extra: int) -> dict[str | n.Symbol, int] | None:
        values: dict[str | n.Symbol, int] = {}

        def fits(slot: object) -> bool:
            checks = self._checks.get(slot, ())
            return all(is_true(relation, {name: values[_slot(name)] for name in names}) for relation, names in checks)

        for slot, request in requests.items():
            near = [request + extra + step * side for step in range(40) for side in (1, -1)]
            near += [mark * side + step for mark in self._constants for side in (1, -1) for step in (0, 1, -1)]
            if isinstance(slot, str):
                near = self._sizes(slot, request, extra, near)
            for value in near:
                values[slot] = value
                if fits(slot) and not self._is_too_large(slot, value):
                    break
            else:
                return None
        return values if fits(None) else None

    def _sizes(self, key: str, request: int, extra: int, near: list[int]) -> list[int]:
        """The sizes to try for a dimension. Those that need padding come last."""
        if key in self.pinned:
            return [self.pinned[key]]
        own = self._relations_on.get(key, [])
        if extra > LARGEST_UNPADDED:  # a dimension may have to equal a later one, whose size is this number
            near = [extra, *near] if own else [request]
        near += [mark + step for mark in _constants_in(own) for step in (0, 1)]
        return sorted((size for size in near if 1 <= size <= LARGEST_PADDED), key=lambda size: size > LARGEST_UNPADDED)

    def _is_padded(self, key: str, size: int, request: int) -> bool:
        """Matrices of a middling size are written out only for a draw that asks for about that size."""
        if key in self.pinned:
            return False
        if size > LARGEST_UNPADDED:
            return True
        is_forced = key in self._relations_on and size > max(LARGEST_QUICK, 2 * request)
        return is_forced and self.padding_analysis(key).has_matrix and not self.padding_analysis(key).obstacle

    def _is_too_large(self, slot: str | n.Symbol, value: int) -> bool:
        needs_padding = isinstance(slot, str) and slot not in self.pinned and value > LARGEST_UNPADDED
        return needs_padding and bool(self.padding_analysis(str(slot)).obstacle)


def _constants_in(relations: Iterable[n.Relation]) -> list[int]:
    terms = (term for relation in relations for term in n.walk(relation))
    return sorted({int(term.value) for term in terms if isinstance(term, n.Number) and term.value > 8})[:4]


def _slot(name: n.Term) -> str | n.Symbol:
    slot: str | n.Symbol = name.key if isinstance(name, n.Dimension) else name
    return slot
