"""Exact arithmetic on padded values. Whatever would leave the forms of `instances.padding` is Undecided."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import Any

from proofcheck.claims import nodes as n
from proofcheck.numeric.exact import matrices, reals
from proofcheck.numeric.exact.matrices import Matrix, vanishes
from proofcheck.numeric.exact.reals import Real, Undecided
from proofcheck.numeric.exact.witness import Potential, Ridge, Witness
from proofcheck.numeric.instances.padding import free_entries, has_padded_formula, repeated_key
from proofcheck.operators.sorts import Sort


class PaddedArithmetic:
    def __init__(self, witness: Witness) -> None:
        # How many coordinates the last listed one stands for.
        self.counts = {key: Fraction(size - witness.dimensions[key] + 1) for key, size in witness.padded.items()}
        self.repeating: set[Sort] = set()  # the sorts of the values so far that zeros alone do not pad

    def touches(self, sort: Sort) -> bool:
        return sort.rows in self.counts or sort.columns in self.counts

    def checked(self, value: Matrix, sort: Sort) -> Matrix:
        if self.touches(sort) and sort.is_matrix:
            self._require_zeros(value, sort)
        elif self.touches(sort) and not reals.is_zero(value[-1, -1]):
            self.repeating.add(sort)
        return value

    def product(self, first: Matrix, first_sort: Sort, second: Matrix, second_sort: Sort) -> Matrix:
        """Of two arrays that are not scalars."""
        if first_sort.is_row and second_sort.is_vector and self.touches(second_sort):
            second = _with_last_scaled(second, self.counts[second_sort.rows])
        elif first_sort.is_vector:
            for value, sort in ((first, first_sort), (second, second_sort)):
                if self.touches(sort) and not reals.is_zero(value[-1, -1]):
                    raise Undecided
        return matrices.product(first, second)

    def for_norm(self, value: Matrix, sort: Sort, kind: str) -> Matrix:
        """An array that has the norm of the full one. Repeating a corner changes no operator norm."""
        key = repeated_key(sort, self.counts)
        if key is None or kind == "inf" or (sort.is_matrix and kind != "F"):
            return value
        return _with_last_scaled(value, self.counts[key] if kind == "1" else reals.root(self.counts[key]))

    def for_total(self, value: Matrix, sort: Sort) -> Matrix:
        """An array whose entries add up to those of the full one."""
        key = repeated_key(sort, self.counts)
        return value if key is None else _with_last_scaled(value, self.counts[key])

    def map(self, found: Any, head: n.Head) -> Any:
        """The map as it acts on padded arguments."""
        if not any(map(self.touches, (head.sort, *head.domain))) or not isinstance(found, Ridge | Potential):
            return found
        if not all(has_padded_formula(head, key) for key in self.counts):
            raise Undecided
        ridge, sort = (found.gradient, head.domain[0]) if isinstance(found, Potential) else (found, head.sort)
        self.checked(ridge.offset, sort)
        for weights, centre, source in zip(ridge.weights, ridge.centres, head.domain, strict=True):
            self._require_zeros(weights, Sort(sort.rows, source.rows))
            self.checked(centre, source)
        if isinstance(found, Ridge):
            return found
        if not sort.is_vector:
            raise Undecided
        weights, offset = (_with_last_scaled(part, self.counts[sort.rows]) for part in (*ridge.weights, ridge.offset))
        return replace(found, gradient=replace(ridge, weights=(weights,), offset=offset))

    def _require_zeros(self, value: Matrix, sort: Sort) -> None:
        if not vanishes(value[~free_entries(sort, (len(value), value.shape[1]), self.counts)]):
            raise Undecided
        if self.touches(sort) and not reals.is_zero(value[-1, -1]):
            self.repeating.add(sort)


def _with_last_scaled(value: Matrix, factor: Real) -> Matrix:
    scaled = value.copy()
    scaled[-1, -1] = scaled[-1, -1] * factor
    return scaled
