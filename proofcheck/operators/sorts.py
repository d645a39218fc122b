"""Sorts are shapes. A dimension is known by its key, and the key "1" is the dimension of scalars."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, Protocol

from proofcheck.errors import ProofcheckError

UNIT = "1"
SHARED = ""  # the dimension of everything that is declared without a shape
UNNAMED = "?"  # starts the key of a dimension that only an opaque term has
JOINED = "⊕"  # stands between the parts of the dimension of a matrix of blocks


class SortError(ProofcheckError):
    """An expression joins things that do not fit."""


class Sort(NamedTuple):
    rows: str
    columns: str

    @property
    def is_scalar(self) -> bool:
        return self.rows == self.columns == UNIT

    @property
    def is_vector(self) -> bool:
        return self.rows != UNIT and self.columns == UNIT

    @property
    def is_row(self) -> bool:
        return self.rows == UNIT and self.columns != UNIT

    @property
    def is_matrix(self) -> bool:
        return UNIT not in self

    @property
    def is_square(self) -> bool:
        return self.rows == self.columns != UNIT

    @property
    def is_named(self) -> bool:
        return not any(part.startswith(UNNAMED) for key in self for part in key.split(JOINED))

    @property
    def transposed(self) -> "Sort":
        return Sort(self.columns, self.rows)

    def times(self, other: "Sort") -> "Sort":
        """The sort of a product whose factors fit."""
        return other if self.is_scalar else self if other.is_scalar else Sort(self.rows, other.columns)

    def __str__(self) -> str:
        if self.is_scalar:
            return "scalar"
        name = "vector" if self.is_vector else "row vector" if self.is_row else "matrix"
        sizes = [_shown(key) for key in self if key != UNIT]
        return f"{name} of size {' × '.join(key or 'dim' for key in sizes)}" if any(sizes) else name


def _shown(key: str) -> str:
    if JOINED in key:
        return f"({' + '.join(_shown(part) or 'dim' for part in key.split(JOINED))})"
    return UNNAMED if key.startswith(UNNAMED) else key


def fixed_size(key: str) -> int | None:
    """The keys n_{2} to n_{9} are those of ℝ² to ℝ⁹, whether declared or written out."""
    found = re.fullmatch(r"n_\{([2-9])\}", key)
    return int(found[1]) if found else None


def is_written_out(key: str) -> bool:
    """Whether a matrix that is written out may have this dimension without any declaration."""
    return JOINED in key or fixed_size(key) is not None


def parts_of(key: str) -> list[str]:
    return [each for part in key.split(JOINED) for each in [UNIT] * (fixed_size(part) or 0) or [part]]


def joined_key(keys: Iterable[str]) -> str:
    """Of the dimension that is the sum of these. It does not depend on how they are grouped."""
    parts = [part for key in keys for part in parts_of(key)]
    counted = f"n_{{{len(parts)}}}"
    return counted if set(parts) == {UNIT} and fixed_size(counted) else JOINED.join(parts)


def joined_sort(direction: str, sorts: Iterable[Sort]) -> Sort:
    """Of cells that fit, "beside" each other or "stacked"."""
    rows, columns = zip(*sorts, strict=True)
    return Sort(rows[0], joined_key(columns)) if direction == "beside" else Sort(joined_key(rows), columns[0])


def size_of(key: str, sizes: Mapping[str, int]) -> int:
    if JOINED in key:
        return sum(size_of(part, sizes) for part in key.split(JOINED))
    return 1 if key == UNIT else fixed_size(key) or sizes[key]


SCALAR = Sort(UNIT, UNIT)
VECTOR = Sort(SHARED, UNIT)
MATRIX = Sort(SHARED, SHARED)


class Sorted(Protocol):
    """What a sort rule may ask of an operand. It prints as LaTeX."""

    @property
    def sort(self) -> Sort: ...

    @property
    def is_whole(self) -> bool:
        """Whether its form makes it a whole number."""

    @property
    def is_infinity(self) -> bool: ...

    @property
    def is_event(self) -> bool: ...


def scalar(what: str) -> Callable[[Sorted], Sort]:
    """The rule of an operator that takes a scalar to a scalar."""

    def rule(operand: Sorted) -> Sort:
        if not operand.sort.is_scalar:
            raise SortError(f"{what} must be a scalar, and {operand} is a {operand.sort}")
        return SCALAR

    return rule


def square(name: str, result: Sort | None = None) -> Callable[[Sorted], Sort]:
    """The rule of an operator on a square matrix. The result has the matrix's sort unless another is given."""

    def rule(operand: Sorted) -> Sort:
        if not operand.sort.is_square:
            raise SortError(f"{name} needs a square matrix, and {operand} is a {operand.sort}")
        return result or operand.sort

    return rule
