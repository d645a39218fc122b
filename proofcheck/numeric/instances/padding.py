"""A large dimension, as a few listed coordinates of which the last stands for all the rest.

A vector repeats its last entry. A square matrix has zeros in its last row and column, but for the corner, which it
repeats down the diagonal. Any other matrix has zeros there. Sums, products, powers, inverses and I keep these forms,
so the listed entries give the values at the full size, once sums over coordinates count the last one often enough.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Property
from proofcheck.numeric.instances import patterns
from proofcheck.numeric.instances.averaging import holds_by_averaging
from proofcheck.numeric.instances.theory import Partition
from proofcheck.operators import Arithmetic, NormKind
from proofcheck.operators.records import GIVING_MATRICES, Direction, MatrixFunction
from proofcheck.operators.sorts import SCALAR, UNIT, Sort, joined_sort

LARGEST_UNPADDED = 64
LARGEST_QUICK = 16  # for matrices, whose norms are slow in mpmath
LARGEST_PADDED = 10**9


class Padding(NamedTuple):
    size: int  # the true one
    repeats: bool  # whether a sampled vector may end in an entry other than 0


def free_entries(sort: Sort, shape: tuple[int, int], keys: Collection[str]) -> NDArray[np.bool_]:
    """Where a matrix, or the weights of a map, may be other than 0 if these dimensions are padded."""
    mask = np.ones(shape, bool)
    if sort.rows in keys:
        mask[-1, :] = False
    if sort.columns in keys:
        mask[:, -1] = False
    if sort.is_square:
        mask[-1, -1] = True
    return mask


def repeated_key(sort: Sort, keys: Collection[str]) -> str | None:
    """The padded dimension along which a value of this sort repeats its last entry."""
    if sort.is_matrix and not sort.is_square:
        return None
    return next((key for key in sort if key in keys), None)


def written_out(value: NDArray[Any], sort: Sort, shape: tuple[int, int]) -> Iterator[tuple[int, int, Any]]:
    """The row, column and value of each entry that may be other than 0, at the full shape."""
    yield from ((row, column, entry) for (row, column), entry in np.ndenumerate(value))
    if (sort.is_square or not sort.is_matrix) and (last := value[-1, -1]):
        for at in range(max(value.shape), max(shape)):
            yield (0 if sort.is_row else at), (0 if sort.is_vector else at), last


def has_padded_formula(head: n.Head, key: str) -> bool:
    """Whether a ridge map of these sorts keeps the forms. It cuts or adds columns where its sorts differ."""
    sorts = {head.sort, *head.domain}
    return len(sorts) == 1 or not any(sort.is_matrix and key in sort for sort in sorts)


class PaddingAnalysis(NamedTuple):
    """What some claims mean for padding one dimension."""

    obstacle: str = ""
    has_outer_product: bool = False  # of repeated entries it would fill a whole block
    has_vector_remainder: bool = False  # an O(...) has a value in every entry
    sees_coordinates: bool = False  # if not, a rotation turns any vector into one that ends in zeros
    has_matrix: bool = False

    @property
    def repeats(self) -> bool:
        return (self.sees_coordinates or self.has_vector_remainder) and not self.has_outer_product


@lru_cache(maxsize=64)
def padding_analysis(partition: Partition, terms: tuple[n.Term, ...], key: str) -> PaddingAnalysis:
    """For a step with these terms, under all the hypotheses in force."""
    own = _of_terms((part for term in terms for part in n.walk(term)), partition, key)
    assumed = _of_hypotheses(partition, key)
    found = PaddingAnalysis._make(first or second for first, second in zip(own, assumed, strict=True))
    if found.has_outer_product and found.has_vector_remainder:
        return found._replace(obstacle="an outer product beside a vector O(...)")
    return found


@lru_cache(maxsize=64)
def _of_hypotheses(partition: Partition, key: str) -> PaddingAnalysis:
    properties = [statement for statement in partition.statements if isinstance(statement, Property)]
    terms = [term for s in partition.statements if not isinstance(s, Property) for term in patterns.terms_of(s)]
    terms += [part for bounds in partition.context.ranges.values() for bound in bounds for part in n.walk(bound)]
    # A filter's own statement names its divided differences, but asks for no value of them.
    terms += [part for p in properties for term in p.terms[2 if "filter" in p.name else 0 :] for part in n.walk(term)]
    found = _of_terms(terms, partition, key)
    is_entrywise = any(p.name == "pointwise" or p.norm in ("1", "inf") for p in properties if key in p.terms[0].sort)
    return found._replace(
        obstacle=found.obstacle or next(_quantified_obstacles(partition, key), ""),
        sees_coordinates=found.sees_coordinates or is_entrywise,
    )


def _quantified_obstacles(partition: Partition, key: str) -> Iterator[str]:
    rules, kinds = partition.rules, partition.theory(frozenset(partition.groups)).kinds
    for head, kind in kinds.items():
        if kind in ("ridge", "potential") and isinstance(head, n.Head) and not has_padded_formula(head, key):
            yield f"the map {head}"
    for statement in (statement for statement in partition.statements if statement not in rules.by_statement):
        for claim in patterns.relations(statement):
            lipschitz = patterns.as_lipschitz(claim)
            is_met_by_weights = lipschitz is not None and kinds.get(lipschitz.value.head) == "ridge"
            if not is_met_by_weights and not holds_by_averaging(claim, rules, key):
                yield f"the quantified hypothesis {claim.relation}"


def _of_terms(terms: Iterable[n.Term], partition: Partition, key: str) -> PaddingAnalysis:
    kinds, arithmetic = partition.theory(frozenset(partition.groups)).kinds, _SortArithmetic(key)
    for term in terms:
        arithmetic.term = term
        if key in term.sort and term.sort.is_matrix:
            arithmetic.note(has_matrix=True)
        if isinstance(term, n.Apply) and kinds.get(term.head) == "divided differences":
            arithmetic.unpaddable(term.sort)
        elif isinstance(term, n.Call) and not patterns.needs_space_or_set(term):
            term.operator.value(arithmetic, *(_Value(operand.sort) for operand in term.operands))
    return arithmetic.found


class _Value(NamedTuple):
    sort: Sort


class _SortArithmetic(Arithmetic[_Value]):
    """Follows an operator's value on sorts alone, and notes the steps that matter for padding one dimension."""

    def __init__(self, key: str) -> None:
        self.key, self.found = key, PaddingAnalysis()
        self.term: n.Term | None = None  # to name in an obstacle

    def note(self, **findings: Any) -> None:
        self.found = self.found._replace(**findings)

    def unpaddable(self, sort: Sort) -> _Value:
        """A result that may be other than 0 where the padding has zeros, or that sorts the last entry away."""
        if self.key in sort and sort.is_matrix:
            self.note(obstacle=f"the matrix {self.term}")
        elif self.key in sort:
            self.note(has_vector_remainder=True)
        return _Value(sort)

    def _like_first(self, *values: _Value) -> _Value:
        return values[0]

    def _scalar(self, *_: object) -> _Value:
        return _Value(SCALAR)

    add = negate = divide = power = entrywise = sum = product = last = _like_first
    pi = factorial = binomial = _scalar
    root = extremum = extreme_term = compare = maxabs = _scalar

    def function(self, name: str, value: _Value) -> _Value:
        self.total(value)  # an activation acts on coordinates
        return value

    def entry(self, array: _Value, *_: _Value) -> _Value:
        if self.key in array.sort:
            self.note(obstacle=f"the term {self.term}")
        return _Value(SCALAR)

    def ones(self, like: _Value, *_: _Value) -> _Value:
        self.entry(like)
        return like

    basis = ones

    def identity(self, sort: Sort) -> _Value:
        return _Value(sort)

    def transpose(self, value: _Value) -> _Value:
        return _Value(value.sort.transposed)

    def multiply(self, left: _Value, right: _Value) -> _Value:
        if left.sort.is_vector and right.sort.is_row and self.key in (*left.sort, *right.sort):
            self.note(has_outer_product=True)
        return _Value(left.sort.times(right.sort))

    def norm(self, value: _Value, kind: NormKind) -> _Value:
        return self.total(value) if kind in ("1", "inf") else _Value(SCALAR)

    def total(self, value: _Value) -> _Value:
        if value.sort == Sort(self.key, UNIT):
            self.note(sees_coordinates=True)
        return _Value(SCALAR)

    def eigenvalues(self, value: _Value) -> _Value:
        return self.unpaddable(value.sort)

    eigenvectors = eigenvalues

    def of_matrix(self, name: MatrixFunction, value: _Value) -> _Value:
        if name == "det":
            self.unpaddable(value.sort)
        return value if name in GIVING_MATRICES else _Value(SCALAR)

    def lp_norm(self, value: _Value, _: _Value) -> _Value:
        if self.key in value.sort:
            self.note(obstacle=f"the norm {self.term}")
        return _Value(SCALAR)

    def dual_norm(self, value: _Value) -> _Value:
        return self.total(value)

    def joined(self, direction: Direction, *cells: _Value) -> _Value:
        if any(self.key in cell.sort for cell in cells):
            self.note(obstacle=f"the blocks of {self.term}")
        return _Value(joined_sort(direction, (cell.sort for cell in cells)))

    def remainder(self, bound: _Value, sort: Sort) -> _Value:
        return self.unpaddable(sort)
