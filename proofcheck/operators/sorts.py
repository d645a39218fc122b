"""Sorts are shapes. A dimension is known by its key, and the key "1" is the dimension of scalars."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from proofcheck.errors import ProofcheckError

UNIT = "1"
SHARED = ""  # the dimension of everything that is declared without a shape
UNNAMED = "?"  # starts the key of a dimension that only an opaque term has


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
        return not any(key.startswith(UNNAMED) for key in self)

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
        sizes = [UNNAMED if key.startswith(UNNAMED) else key for key in self if key != UNIT]
        return f"{name} of size {' × '.join(key or 'dim' for key in sizes)}" if any(sizes) else name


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
