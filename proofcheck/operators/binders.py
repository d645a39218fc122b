"""Sums and products over an index, which has no range but the two limits."""

from collections.abc import Callable

from proofcheck.operators.printing import Binding, Piece
from proofcheck.operators.records import Binder
from proofcheck.operators.sorts import Sort, Sorted, SortError


def _check_range(variable: Sorted, lower: Sorted, upper: Sorted, *, is_infinite: bool = False) -> None:
    if not variable.is_whole:
        raise SortError(f"the variable {variable} of a sum or product must be an index")
    if not lower.is_whole or not (upper.is_whole or is_infinite):
        raise SortError(f"the limits {lower} and {upper} must be whole numbers")


def _sum_sort(body: Sorted, variable: Sorted, lower: Sorted, upper: Sorted) -> Sort:
    _check_range(variable, lower, upper, is_infinite=upper.is_infinity)
    return body.sort


def _product_sort(body: Sorted, variable: Sorted, lower: Sorted, upper: Sorted) -> Sort:
    _check_range(variable, lower, upper)
    if not body.sort.is_scalar:
        raise SortError(f"the order of the factors {body} in a product is ambiguous: define it by a recursion")
    return body.sort


def in_finite_set(variable: Piece, lower: Piece, upper: Piece) -> str:
    """The subscript, if the limits are 1 and the size of a finite set. No other whole number is written in bars."""
    is_size = lower.text == "1" and upper.binding >= Binding.SCRIPTED and upper.text[0] == upper.text[-1] == "|"
    return rf"_{{{variable.text} \in {upper.text[1:-1]}}}" if is_size else ""


def _with_limits(sign: str, level: Binding) -> Callable[..., Piece]:
    def latex(body: Piece, variable: Piece, lower: Piece, upper: Piece) -> Piece:
        limits = in_finite_set(variable, lower, upper) or f"_{{{variable.text} = {lower.text}}}^{{{upper.text}}}"
        return Piece(f"{sign}{limits} {body.at(level)}", Binding.BINDER)

    return latex


SUM = Binder(
    "sum",
    sort=_sum_sort,
    latex=_with_limits(r"\sum", Binding.PRODUCT),
    value=lambda ar, terms: ar.sum(terms),
    spellings=(r"\sum",),
    sympy=("Sum",),
)
PRODUCT = Binder(
    "product",
    sort=_product_sort,
    latex=_with_limits(r"\prod", Binding.POWER),
    value=lambda ar, factors: ar.product(factors),
    spellings=(r"\prod",),
    sympy=("Product",),
)

BINDERS = (SUM, PRODUCT)
