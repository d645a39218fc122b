"""Sorts are shapes. A dimension is known by its key, and the key "1" is the dimension of scalars."""

from typing import NamedTuple

from proofcheck.errors import ProofcheckError

UNIT = "1"
SHARED = ""  # the dimension of everything that is declared without a shape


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
    def transposed(self) -> "Sort":
        return Sort(self.columns, self.rows)

    def times(self, other: "Sort") -> "Sort":
        """The sort of a product whose factors fit."""
        return other if self.is_scalar else self if other.is_scalar else Sort(self.rows, other.columns)

    def __str__(self) -> str:
        if self.is_scalar:
            return "scalar"
        name = "vector" if self.is_vector else "row vector" if self.is_row else "matrix"
        sizes = [key for key in self if key != UNIT]
        return f"{name} of size {' × '.join(key or 'dim' for key in sizes)}" if any(sizes) else name


SCALAR = Sort(UNIT, UNIT)
VECTOR = Sort(SHARED, UNIT)
MATRIX = Sort(SHARED, SHARED)
