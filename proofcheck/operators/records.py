"""What the table says about an operator or a binder, and the arithmetic in which their values are written."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NoReturn, Protocol, TypeAlias, TypeVar

from proofcheck.operators.printing import Piece
from proofcheck.operators.sorts import Sort

# "" is an unmarked Euclidean norm, and "any" an unmarked arbitrary one.
NormKind: TypeAlias = Literal["", "2", "F", "1", "inf", "any"]
DUAL_KINDS: dict[str, NormKind] = {"1": "inf", "2": "2", "inf": "1"}
ScalarFunction: TypeAlias = Literal["abs", "sqrt", "exp", "log", "relu", "tanh", "sin", "cos", "tan", "sinh", "cosh"]
Comparison: TypeAlias = Literal["=", "<=", "<", ">=", ">", "!="]
# "semidefinite" is the matrix itself, defined only where it is that. See `linear.loewner` for a margin.
MatrixFunction: TypeAlias = Literal[
    "det", "least eigenvalue", "least singular value", "margin", "root", "inverse root", "semidefinite"
]
GIVING_MATRICES = ("root", "inverse root", "semidefinite")
Direction: TypeAlias = Literal["beside", "stacked"]
V = TypeVar("V")


@dataclass(frozen=True, eq=False)
class Operator:
    name: str  # the kernel knows it by this name alone
    sort: Callable[..., Sort]  # of the result, from the `Sorted` operands; raises SortError if they do not fit
    latex: Callable[..., Piece]  # from the printed operands; the reader must read it back to the same term
    value: Callable[..., Any]  # from an `Arithmetic`, and the operands' values in it
    spellings: tuple[str, ...] = ()  # the function names that the reader takes for it, such as \exp
    sympy: tuple[str, ...] = ()  # the stock SymPy classes that mean the same on the same operands
    norm: NormKind | None = None  # which norm it is, if it is one
    takes_list: bool = False  # of any length
    same_sorts: str = ""  # if the operands share one sort, which 0 and I then take: the action, for an error message
    keeps_whole: bool = False  # whole operands give a whole number
    is_partial: bool = False  # it is undefined at some operands
    is_event: bool = False  # its value is 1 or 0, and it stands only where an event may
    is_unique: bool = True  # if not, several values fit its definition, and no counterexample may choose one

    @property
    def key(self) -> str:
        return f"{self.name} {self.norm}" if self.norm else self.name

    @property
    def labels(self) -> tuple[str, ...]:
        """What the kernel takes before the operands: a norm's kind."""
        return () if self.norm is None else (self.norm or "2",)


@dataclass(frozen=True, eq=False)
class Binder:
    """`sort` and `latex` take the body, the bound variable, and then the limits."""

    name: str
    sort: Callable[..., Sort]
    latex: Callable[..., Piece]
    value: Callable[..., Any]  # from an `Arithmetic`, and the body's values over the variable's range
    spellings: tuple[str, ...] = ()
    sympy: tuple[str, ...] = ()
    is_guarded: bool = False  # its limits are events in which the variable is bound: it runs where all of them hold

    @property
    def key(self) -> str:
        return self.name


def written_out_first(*_: object) -> NoReturn:
    """The `value` of an operator that has one only on a given probability space or set."""
    raise TypeError("it must be written out over outcomes or points before it is evaluated")


class Arithmetic(Protocol[V]):
    """Floating point, exact numbers and generated code each implement these steps. A value knows its own sort."""

    def identity(self, sort: Sort, /) -> V: ...
    def add(self, *terms: V) -> V: ...
    def negate(self, value: V, /) -> V: ...
    def multiply(self, left: V, right: V, /) -> V: ...
    def divide(self, top: V, bottom: V, /) -> V: ...
    def power(self, base: V, exponent: V, /) -> V: ...
    def root(self, radicand: V, degree: V, /) -> V: ...
    def transpose(self, value: V, /) -> V: ...
    def function(self, name: ScalarFunction, value: V, /) -> V: ...
    def pi(self) -> V: ...
    def factorial(self, n: V, /) -> V: ...
    def binomial(self, n: V, k: V, /) -> V: ...
    def extremum(self, name: Literal["max", "min"], /, *values: V) -> V: ...
    def compare(self, left: V, op: Comparison, right: V, /) -> V: ...
    def norm(self, value: V, kind: NormKind, /) -> V: ...
    def maxabs(self, value: V, /) -> V: ...
    def eigenvalues(self, value: V, /) -> V: ...
    def eigenvectors(self, value: V, /) -> V: ...
    def of_matrix(self, name: MatrixFunction, value: V, /) -> V: ...
    def lp_norm(self, value: V, p: V, /) -> V: ...
    def dual_norm(self, value: V, /) -> V: ...
    def joined(self, direction: Direction, /, *cells: V) -> V: ...

    def entrywise(self, left: V, right: V, /) -> V:
        """The entrywise product."""

    def entry(self, array: V, /, *indices: V) -> V:
        """Counted from 1, with one index for each dimension."""

    def ones(self, like: V, /) -> V:
        """The vector of ones that has this vector's sort."""

    def basis(self, like: V, index: V, /) -> V: ...

    def total(self, value: V, /) -> V:
        """The sum of all entries."""

    def remainder(self, bound: V, sort: Sort, /) -> V:
        """The value that this instance gives to O(bound)."""

    def sum(self, values: Any, /) -> V:
        """Of a binder's body over its range, in a form that is the arithmetic's own."""

    def product(self, values: Any, /) -> V: ...
    def extreme_term(self, name: Literal["max", "min"], values: Any, /) -> V: ...
    def last(self, orbit: Any, /) -> V: ...
