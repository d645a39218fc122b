"""Entries of vectors and matrices, counted from 1, and the arrays that are given by their entries."""

from typing import Any

from proofcheck.operators.events import require_events
from proofcheck.operators.printing import Binding, Piece, barred, fenced, function
from proofcheck.operators.records import Arithmetic, Operator
from proofcheck.operators.sorts import SCALAR, UNIT, Sort, Sorted, SortError


def axes(sort: Sort) -> list[str]:
    """The dimensions that the indices of an entry run over."""
    return [key for key in sort if key != UNIT]


def _require_indices(array: Sorted, *indices: Sorted) -> None:
    count = len(axes(array.sort))
    if not count or len(indices) != count:
        wanted = ("no entries", "entries with one index", "entries with two indices")[count]
        raise SortError(f"{array} is a {array.sort}, which has {wanted}")
    for index in indices:
        if not index.is_whole:
            raise SortError(f"the index {index} of {array} is not a whole number")


def _entry_sort(array: Sorted, *indices: Sorted) -> Sort:
    _require_indices(array, *indices)
    return SCALAR


def _entry_latex(array: Piece, *indices: Piece) -> Piece:
    is_name = array.binding is Binding.ATOM and not any(mark in array.text for mark in "_(| ")
    text = array.text if is_name and array.text not in ("I", r"\mathbf{1}") else fenced("(", array.text, ")")
    return Piece(f"{text}_{{{','.join(index.text for index in indices)}}}")


def _column(what: str, operand: Sorted) -> Sort:
    if not operand.sort.is_vector:
        raise SortError(f"{what} needs a vector, and {operand} is a {operand.sort}")
    return operand.sort


def _basis_sort(space: Sorted, index: Sorted) -> Sort:
    _require_indices(space, index)
    return _column("a basis", space)


def _diagonal_value(ar: Arithmetic[Any], x: Any) -> Any:
    columns = ar.multiply(x, ar.transpose(ar.ones(x)))
    return ar.entrywise(ar.identity(columns.sort), columns)


def _array_sort(operand: Sorted) -> Sort:
    if operand.sort.is_scalar:
        raise SortError(f"{operand} is a scalar, which has no entries")
    return operand.sort


def _where_sort(event: Sorted, value: Sorted, otherwise: Sorted) -> Sort:
    require_events(event)
    if value.sort != otherwise.sort:
        raise SortError(f"{value} and {otherwise} must be of one sort")
    return value.sort


def _where_latex(event: Piece, value: Piece, otherwise: Piece) -> Piece:
    weight = rf"\mathbf{{1}}\{{{event.text}\}}"
    if otherwise.text == "0":
        return Piece(rf"{weight} \cdot {value.at(Binding.BINDER)}", Binding.PRODUCT)
    return Piece(rf"{otherwise.text} + {weight} \cdot ({value.text} - {otherwise.at(Binding.PRODUCT)})", Binding.SUM)


def _where_value(ar: Arithmetic[Any], event: Any, value: Any, otherwise: Any) -> Any:
    return ar.add(otherwise, ar.multiply(event, ar.add(value, ar.negate(otherwise))))


ENTRY = Operator(
    "entry",
    sort=_entry_sort,
    latex=_entry_latex,
    value=lambda ar, array, *indices: ar.entry(array, *indices),
    is_partial=True,
)
# The first operand of these two is a zero that carries their sort and their spelling.
ONES = Operator(
    "ones",
    sort=lambda space: _column("a vector of ones", space),
    latex=lambda space: space,
    value=lambda ar, space: ar.ones(space),
)
BASIS = Operator(
    "basis",
    sort=_basis_sort,
    latex=lambda space, index: Piece(space.text.replace("#1", index.text), space.binding),
    value=lambda ar, space, index: ar.basis(space, index),
    is_partial=True,
)
DIAG = Operator(
    "diag",
    sort=lambda x: Sort(_column("diag", x).rows, x.sort.rows),
    latex=function(r"\operatorname{diag}"),
    value=_diagonal_value,
)
# The absolute value of each entry.
MAGNITUDES = Operator(
    "magnitudes",
    sort=_array_sort,
    latex=lambda a: Piece(barred("|", a.text)),
    value=lambda ar, a: ar.function("abs", a),
)
# Its operand, as a side of an inequality that holds entry by entry.
IN_ORDER = Operator("in entrywise order", sort=_array_sort, latex=lambda a: a, value=lambda _, a: a)
# A term of a sum or product that leaves out some indices: the second operand where the event holds, and else the third.
# The second need not be defined elsewhere, so evaluators decide an event on whole numbers first.
WHERE = Operator("where", sort=_where_sort, latex=_where_latex, value=_where_value)

OPERATORS = (ENTRY, ONES, BASIS, DIAG, MAGNITUDES, IN_ORDER, WHERE)
