"""Weighted, dual and ℓp norms of vectors, and the inner product of matrices."""

from typing import Any

from proofcheck.operators.printing import Piece, barred, fenced
from proofcheck.operators.records import Arithmetic, Operator
from proofcheck.operators.sorts import SCALAR, Sort, Sorted, SortError, scalar


def _of_vector(operand: Sorted) -> Sort:
    if not operand.sort.is_vector:
        raise SortError(f"this norm needs a vector, and {operand} is a {operand.sort}")
    return SCALAR


def _weighted_sort(operand: Sorted, weight: Sorted) -> Sort:
    _of_vector(operand)
    if weight.sort != Sort(operand.sort.rows, operand.sort.rows):
        raise SortError(f"{weight} is a {weight.sort}, so it cannot weight the norm of a {operand.sort}")
    return SCALAR


def _weighted_value(ar: Arithmetic[Any], x: Any, weight: Any) -> Any:
    form = ar.multiply(ar.transpose(x), ar.multiply(ar.of_matrix("semidefinite", weight), x))
    return ar.function("sqrt", ar.function("abs", form))  # rounding may take it below 0


def _lp_sort(operand: Sorted, p: Sorted) -> Sort:
    scalar("the exponent of a norm")(p)
    return _of_vector(operand)


def _trace_inner_sort(left: Sorted, _: Sorted) -> Sort:
    if not left.sort.is_matrix:
        raise SortError(f"this inner product needs matrices, and {left} is a {left.sort}")
    return SCALAR


def _subscripted(operand: Piece, subscript: Piece) -> Piece:
    return Piece(barred(r"\|", operand.text) + f"_{{{subscript.text}}}")


# Defined for a positive semidefinite weight.
WEIGHTED_NORM = Operator(
    "weighted norm", sort=_weighted_sort, latex=_subscripted, value=_weighted_value, is_partial=True
)
# Defined for p ≥ 1.
LP_NORM = Operator(
    "lp norm", sort=_lp_sort, latex=_subscripted, value=lambda ar, x, p: ar.lp_norm(x, p), is_partial=True
)
# Of the arbitrary norm of `norm any`.
DUAL_NORM = Operator(
    "dual norm",
    sort=_of_vector,
    latex=lambda x: _subscripted(x, Piece("*")),
    value=lambda ar, x: ar.dual_norm(x),
)
EUCLIDEAN_DUAL = Operator("euclidean dual", sort=_of_vector, latex=DUAL_NORM.latex, value=lambda ar, x: ar.norm(x, "2"))
TRACE_INNER = Operator(
    "trace inner",
    sort=_trace_inner_sort,
    latex=lambda a, b: Piece(fenced(r"\langle", f"{a.text}, {b.text} ", r"\rangle")),
    value=lambda ar, a, b: ar.total(ar.entrywise(a, b)),
    same_sorts="take the inner product of",
)

OPERATORS = (WEIGHTED_NORM, LP_NORM, DUAL_NORM, EUCLIDEAN_DUAL, TRACE_INNER)
