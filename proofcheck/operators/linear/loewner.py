"""The Loewner order. A ⪯ B is held as a relation between scalars: the margin of B − A is at least 0.

A margin is positive if the matrix is symmetric and positive definite, 0 if it is only semidefinite, and else negative.
Nothing but its sign has a meaning.
"""

from typing import Literal, TypeAlias

from proofcheck.operators.printing import Piece, bracketed
from proofcheck.operators.records import Comparison, Operator
from proofcheck.operators.sorts import SCALAR, Sort, Sorted, square

Order: TypeAlias = Literal["\\preceq", "\\prec", "\\succeq", "\\succ"]


def _sort(left: Sorted, _: Sorted) -> Sort:
    return square("the Loewner order", SCALAR)(left)


_BELOW = Operator(
    "loewner below",
    sort=_sort,
    latex=lambda a, b: Piece(r"\operatorname{margin}" + bracketed([a, b])),
    value=lambda ar, a, b: ar.of_matrix("margin", ar.add(b, ar.negate(a))),
    same_sorts="compare",
)
_ABOVE = Operator(
    "loewner above",
    sort=_sort,
    latex=lambda a, b: Piece(r"\operatorname{margin}" + bracketed([b, a])),
    value=lambda ar, a, b: ar.of_matrix("margin", ar.add(a, ar.negate(b))),
    same_sorts="compare",
)
# For each sign: the margin of the two sides, and how that compares with 0.
ORDERS: dict[str, tuple[Operator, Comparison]] = {
    r"\preceq": (_BELOW, ">="),
    r"\prec": (_BELOW, ">"),
    r"\succeq": (_ABOVE, ">="),
    r"\succ": (_ABOVE, ">"),
}
MARGINS = (_BELOW, _ABOVE)
