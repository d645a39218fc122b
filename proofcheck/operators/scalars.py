"""Functions of scalars."""

from proofcheck.operators.printing import Binding, Piece, barred, function
from proofcheck.operators.records import Operator
from proofcheck.operators.sorts import SCALAR, Sort, Sorted, SortError, scalar


def _extremum_sort(*operands: Sorted) -> Sort:
    if not operands:
        raise SortError("max and min need at least one argument")
    for operand in operands:
        scalar("an argument of max or min")(operand)
    return SCALAR


def _root_sort(radicand: Sorted, degree: Sorted) -> Sort:
    if not degree.is_whole:
        raise SortError(f"the degree {degree} of a root must be a whole number")
    return scalar("the argument of a root")(radicand)


def _big_o_sort(bound: Sorted, zero: Sorted) -> Sort:
    scalar("the argument of O")(bound)
    return zero.sort


ABS = Operator(
    "abs",
    sort=scalar("the argument of an absolute value"),
    latex=lambda a: Piece(barred("|", a.text)),
    value=lambda ar, a: ar.function("abs", a),
    sympy=("Abs",),
)
SQRT = Operator(
    "sqrt",
    sort=scalar("the argument of a square root"),
    latex=lambda a: Piece(rf"\sqrt{{{a.text}}}", Binding.POWER),
    value=lambda ar, a: ar.function("sqrt", a),
    is_partial=True,
)
# Defined for a whole n ≥ 1, and for a ≥ 0 unless n is odd.
ROOT = Operator(
    "root",
    sort=_root_sort,
    latex=lambda a, n: Piece(
        rf"\sqrt[{{{n.text}}}]{{{a.text}}}" if "]" in n.text else rf"\sqrt[{n.text}]{{{a.text}}}", Binding.POWER
    ),
    value=lambda ar, a, n: ar.root(a, n),
    is_partial=True,
)
EXP = Operator(
    "exp",
    sort=scalar("the argument of exp"),
    latex=function(r"\exp"),
    value=lambda ar, a: ar.function("exp", a),
    spellings=(r"\exp",),
    sympy=("exp",),
)
LOG = Operator(
    "log",
    sort=scalar("the argument of log"),
    latex=function(r"\log"),
    value=lambda ar, a: ar.function("log", a),
    spellings=(r"\log", r"\ln"),
    is_partial=True,
)
MAX = Operator(
    "max",
    sort=_extremum_sort,
    latex=function(r"\max"),
    value=lambda ar, *values: ar.extremum("max", *values),
    spellings=(r"\max",),
    sympy=("Max",),
    takes_list=True,
)
MIN = Operator(
    "min",
    sort=_extremum_sort,
    latex=function(r"\min"),
    value=lambda ar, *values: ar.extremum("min", *values),
    spellings=(r"\min",),
    sympy=("Min",),
    takes_list=True,
)
# A term whose size is at most a constant times |bound|. The second operand is a zero that carries its sort.
BIG_O = Operator(
    "O",
    sort=_big_o_sort,
    latex=lambda bound, _: function("O")(bound),
    value=lambda ar, bound, zero: ar.remainder(bound, zero.sort),
)

OPERATORS = (ABS, SQRT, ROOT, EXP, LOG, MAX, MIN, BIG_O)
