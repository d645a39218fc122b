"""A vector or matrix written out: cells beside each other make a row, and the rows are stacked."""

from proofcheck.operators.printing import Binding, Piece
from proofcheck.operators.records import Operator
from proofcheck.operators.sorts import Sort, Sorted, SortError, joined_sort

_OPENING, _CLOSING = r"\begin{pmatrix} ", r" \end{pmatrix}"


def _beside_sort(first: Sorted, second: Sorted, *others: Sorted) -> Sort:
    cells = first, second, *others
    for cell in cells:
        if cell.sort.rows != first.sort.rows:
            raise SortError(f"{first}, a {first.sort}, and {cell}, a {cell.sort}, do not fit in one row")
    return joined_sort("beside", (cell.sort for cell in cells))


def _stacked_sort(first: Sorted, second: Sorted, *others: Sorted) -> Sort:
    rows = first, second, *others
    for row in rows:
        if row.sort.columns != first.sort.columns:
            raise SortError(f"{first}, a {first.sort}, and {row}, a {row.sort}, do not fit in one column")
    return joined_sort("stacked", (row.sort for row in rows))


def _stacked_latex(*rows: Piece) -> Piece:
    lines = [row.text for row in rows]
    if all(row.binding == Binding.ATOM and row.text.startswith(_OPENING) for row in rows):
        inside = [line[len(_OPENING) : -len(_CLOSING)] for line in lines]
        is_grid = len({line.count("&") for line in inside}) == 1 and not any("\\\\" in line for line in inside)
        lines = inside if is_grid else lines
    return Piece(_OPENING + r" \\ ".join(lines) + _CLOSING)


BESIDE = Operator(
    "beside",
    sort=_beside_sort,
    latex=lambda *cells: Piece(_OPENING + " & ".join(cell.text for cell in cells) + _CLOSING),
    value=lambda ar, *cells: ar.joined("beside", *cells),
    takes_list=True,
)
STACKED = Operator(
    "stacked",
    sort=_stacked_sort,
    latex=_stacked_latex,
    value=lambda ar, *rows: ar.joined("stacked", *rows),
    takes_list=True,
)

OPERATORS = (BESIDE, STACKED)
