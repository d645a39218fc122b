"""The discrete part of an instance: dimensions, integers, indices and the norm."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import cycle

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
from proofcheck.operators.sorts import fixed_size

MAX_DIMENSION = 8
# A norm and its factor. Under `norm any` a step must survive them all.
NORMS = (("2", Fraction(1)), ("inf", Fraction(1)), ("1", Fraction(1)), ("2", Fraction(2)), ("2", Fraction(1, 2)))


@dataclass(frozen=True)
class Draw:
    """Requested sizes. `Space.choose` finds nearby ones that satisfy the hypotheses."""

    dimensions: tuple[int, ...] = (1,)  # for those that the step depends on, in turn; a short tuple is repeated
    integers: tuple[int, ...] = (0,)  # likewise, for integers and indices
    norm: int = 0  # a position in NORMS
    unrelated: int = 1  # for the dimensions that the step does not depend on
    first: int = 0  # which of the step's dimensions takes the first size
    may_repeat: bool = True  # if not, vectors in a padded dimension end in zeros

    def predecessors(self) -> Iterator[Draw]:
        """The draws in which one size, or the norm, is one step simpler."""
        for i, size in enumerate(self.dimensions):
            if size > 1:
                yield replace(self, dimensions=(*self.dimensions[:i], size - 1, *self.dimensions[i + 1 :]))
        for i, value in enumerate(self.integers):
            for simpler in (value + 1, -value) if value < 0 else (value - 1,) if value else ():
                yield replace(self, integers=(*self.integers[:i], simpler, *self.integers[i + 1 :]))
        if self.norm:
            yield replace(self, norm=self.norm - 1)
        if self.unrelated > 1:
            yield replace(self, unrelated=self.unrelated - 1)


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

    @property
    def largest_size(self) -> int:
        return max(self.dimensions.values(), default=1)

    def only(self, keys: Iterable[str], names: Iterable[object]) -> Setting:
        sizes = tuple((key, self.dimensions[key]) for key in keys)
        numbers = tuple(
            (name, self.integers[name]) for name in names if isinstance(name, n.Symbol) and name in self.integers
        )
        paddings = tuple((key, self.padded[key]) for key, _ in sizes if key in self.padded)
        return Setting(sizes, numbers, self.norm, self.scale, paddings)


@dataclass(frozen=True, eq=False)
class Space:
    """The settings that a step admits."""

    keys: tuple[str, ...]  # of the dimensions
    numbers: tuple[n.Symbol, ...]  # integers and indices
    relations: tuple[n.Relation, ...]
    used: frozenset[object]  # the keys and numbers in the step, and in the hypotheses that share its real values
    any_norm: bool
    pinned: Mapping[str, int]
    padding_analysis: Callable[[str], PaddingAnalysis]  # by key

    @cached_property
    def related_keys(self) -> list[str]:
        """Those that are used, and those that a relation such as k ≤ n ties to another name."""
        checks = (check for checks in self._checks.values() for check in checks)
        tied = {_slot(name) for _, names in checks if len(names) > 1 for name in names}
        return [key for key in self.keys if key in self.used or key in tied]

    @cached_property
    def related_numbers(self) -> list[n.Symbol]:
        return [number for number in self.numbers if number in self.used]

    def in_full(self, draw: Draw) -> Draw:
        """The same request, with one entry for each name, and the simplest value wherever it has no effect."""
        count = len(self.related_keys)
        dimensions = (draw.dimensions[(i - draw.first) % count % len(draw.dimensions)] for i in range(count))
        integers = (
            0 if number not in self.used else value if number in self._signed else abs(value)
            for number, value in zip(self.numbers, cycle(draw.integers))
        )
        norm, unrelated = draw.norm if self.any_norm else 0, draw.unrelated if count < len(self.keys) else 1
        return Draw(tuple(dimensions), tuple(integers), norm, unrelated, may_repeat=draw.may_repeat)

    def variant(self, dimension: int, size: int, norm: int = 0, number: int = 0) -> Draw:
        """Variant 0 has these sizes throughout. In the others one dimension has its size, and the rest may be less."""
        rng, count = random.Random(number), len(self.related_keys)
        most = max(dimension - 1, 1) if number <= count else dimension
        dimensions = [rng.randint(1, most) if number and i != number % count else dimension for i in range(count)]
        integers = []
        for name in self.numbers:
            is_varied = number and len(self.related_numbers) > 1 and rng.random() < 0.5
            value = rng.randint(0, size) if is_varied and name in self.used else size
            integers.append(-value if name in self._signed and rng.random() < 0.5 else value)
        return self.in_full(Draw(tuple(dimensions), tuple(integers), norm, unrelated=dimension))

    def choose(self, draw: Draw) -> Setting | None:
        draw = self.in_full(draw)
        requests: dict[str | n.Symbol, int] = dict.fromkeys(self.keys, draw.unrelated)
        requests.update(zip(self.related_keys, draw.dimensions, strict=True))
        requests.update(zip(self.numbers, draw.integers, strict=True))
        for extra in (0, 1, 2, 4, 8, *self._constants):
            if (values := self._assign(requests, extra)) is not None:
                large = [key for key in self.keys if self._is_padded(key, values[key], requests[key])]
                listed = {key: min(requests[key] + 1, LARGEST_UNPADDED) for key in large}
                repeating = [key for key in large if draw.may_repeat and self.padding_analysis(key).repeats]
                return Setting(
                    tuple((key, listed.get(key, values[key])) for key in self.keys),
                    tuple((number, values[number]) for number in self.numbers),
                    *NORMS[draw.norm],
                    tuple((key, Padding(values[key], key in repeating)) for key in large),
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
            for value in self._candidates(slot, request, extra):
                values[slot] = value
                if fits(slot) and not self._is_too_large(slot, value):
                    break
            else:
                return None
        return values if fits(None) else None

    def _candidates(self, slot: str | n.Symbol, request: int, extra: int) -> Iterator[int]:
        """The values to try: those near the request, then those near the constants in the relations."""
        if isinstance(slot, str) and (size := fixed_size(slot)):
            yield size
            return
        if slot in self.pinned:
            yield self.pinned[slot]
            return
        if request + extra <= LARGEST_UNPADDED:
            yield request + extra  # which nearly always fits
        near = [request + extra + step * side for step in range(40) for side in (1, -1)]
        near += [constant * side + step for constant in self._constants for side in (1, -1) for step in (0, 1, -1)]
        yield from self._sizes(slot, request, extra, near) if isinstance(slot, str) else near

    def _sizes(self, key: str, request: int, extra: int, near: list[int]) -> list[int]:
        """The sizes to try for a dimension. Those that need padding come last."""
        own = self._relations_on.get(key, [])
        if extra > LARGEST_UNPADDED:  # a dimension may have to equal a later one, whose size is this number
            near = [extra, *near] if own else [request]
        near += [constant + step for constant in _constants_in(own) for step in (0, 1)]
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
