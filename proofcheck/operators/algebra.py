"""Sums, products, quotients and powers."""

import re
from functools import reduce

from proofcheck.operators.printing import Binding, Piece, raised
from proofcheck.operators.records import Operator
from proofcheck.operators.sorts import SCALAR, Sort, Sorted, SortError, scalar


def _sum_latex(*terms: Piece) -> Piece:
    first, *rest = (term.at(Binding.SIGNED) for term in terms)
    return Piece(first + "".join(f" - {text[1:]}" if text[0] == "-" else f" + {text}" for text in rest), Binding.SUM)


def _product_sort(*factors: Sorted) -> Sort:
    sort = SCALAR
    for factor in factors:
        if not sort.is_scalar and not factor.sort.is_scalar and sort.columns != factor.sort.rows:
            raise SortError(f"cannot multiply a {sort} by {factor}, which is a {factor.sort}")
        sort = sort.times(factor.sort)
    return sort


def _product_latex(*factors: Piece) -> Piece:
    text, *rest = (*(factor.at(Binding.POWER) for factor in factors[:-1]), factors[-1].at(Binding.BINDER))
    for piece in rest:
        # A numeral after anything, or a fraction after a numeral, would be misread.
        numeral = piece[0].isdigit() or (text[-1].isdigit() and piece.startswith(r"\frac"))
        # The document may have a name such as \delta x.
        prefix = re.search(r"\\[dD]elta$", text) and re.match(r"[A-Za-z]|\\(math|bold|tilde|hat|bar|vec)", piece)
        text += (r" \cdot " if numeral or prefix else " ") + piece
    return Piece(text, Binding.PRODUCT)


def _quotient_sort(top: Sorted, bottom: Sorted) -> Sort:
    scalar("a denominator")(bottom)
    return top.sort


def _power_sort(base: Sorted, exponent: Sorted) -> Sort:
    scalar("an exponent")(exponent)
    if base.sort.rows != base.sort.columns:
        raise SortError(f"{base} is a {base.sort}, which has no powers")
    if base.sort.is_square and not exponent.is_whole:
        raise SortError(f"a power of the matrix {base} needs a whole exponent, not {exponent}")
    return base.sort


# A subtracted term is a NEGATE among the operands.
ADD = Operator(
    "add",
    sort=lambda first, *_: first.sort,
    latex=_sum_latex,
    value=lambda ar, *terms: ar.add(*terms),
    takes_list=True,
    same_sorts="add",
    keeps_whole=True,
)
NEGATE = Operator(
    "negate",
    sort=lambda a: a.sort,
    latex=lambda a: Piece("-" + a.at(Binding.PRODUCT), Binding.SIGNED),
    value=lambda ar, a: ar.negate(a),
    keeps_whole=True,
)
# The factors keep their order. Scalars may stand anywhere, and a row times a column is a scalar.
MULTIPLY = Operator(
    "multiply",
    sort=_product_sort,
    latex=_product_latex,
    value=lambda ar, *factors: reduce(ar.multiply, factors),
    takes_list=True,
    keeps_whole=True,
)
DIVIDE = Operator(
    "divide",
    sort=_quotient_sort,
    latex=lambda top, bottom: Piece(rf"\frac{{{top.text}}}{{{bottom.text}}}", Binding.POWER),
    value=lambda ar, top, bottom: ar.divide(top, bottom),
    is_partial=True,
)
# Of a scalar, or a whole power of a square matrix, where the power -1 is the inverse. 0⁰ is 1. A negative exponent
# needs an invertible base, and a negative base a whole exponent.
POWER = Operator(
    "power",
    sort=_power_sort,
    latex=lambda base, exponent: raised(base, exponent.text),
    value=lambda ar, base, exponent: ar.power(base, exponent),
    is_partial=True,
)

OPERATORS = (ADD, NEGATE, MULTIPLY, DIVIDE, POWER)
