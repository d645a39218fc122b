"""Operators on vectors and matrices."""

from proofcheck.operators.printing import Binding, Piece, barred, fenced, function, raised
from proofcheck.operators.records import NormKind, Operator
from proofcheck.operators.sorts import SCALAR, Sort, Sorted, SortError, square

_NORM_MARKS: dict[NormKind, str] = {"": "", "any": "", "2": "_2", "F": "_F", "1": "_1", "inf": r"_\infty"}


def _norm(kind: NormKind) -> Operator:
    """A vector norm or the operator norm that it induces, or the Frobenius norm. Of a scalar, its absolute value."""

    def sort(operand: Sorted) -> Sort:
        if operand.sort.is_row and kind in ("1", "inf", "any"):
            raise SortError(f"this norm of the row {operand} is ambiguous: write the norm of its transpose")
        return SCALAR

    return Operator(
        "norm",
        sort=sort,
        latex=lambda a: Piece(barred(r"\|", a.text) + _NORM_MARKS[kind]),
        value=lambda ar, a: ar.norm(a, kind),
        norm=kind,
    )


def _some_norm_sort(operand: Sorted, subscript: Sorted) -> Sort:
    # Under such a norm a scalar is a function or a random variable, and its factors do not come out.
    if operand.sort.is_scalar or not subscript.sort.is_scalar:
        raise SortError(f"the norm with the subscript {subscript} is unknown, and needs a vector or a matrix")
    return SCALAR


def _inner_sort(left: Sorted, _: Sorted) -> Sort:
    if not left.sort.is_vector:
        raise SortError(f"an inner product needs vectors, and {left} is a {left.sort}")
    return SCALAR


def _hadamard_sort(left: Sorted, _: Sorted) -> Sort:
    if left.sort.is_scalar:
        raise SortError(f"an entrywise product needs vectors or matrices, and {left} is a {left.sort}")
    return left.sort


NORMS = {kind: _norm(kind) for kind in _NORM_MARKS}
# A norm with an unknown subscript, which is its second operand. The Frobenius norm is one example of it.
SOME_NORM = Operator(
    "some norm",
    sort=_some_norm_sort,
    latex=lambda a, subscript: Piece(barred(r"\|", a.text) + f"_{{{subscript.text}}}"),
    value=lambda ar, a, _: ar.norm(a, "F"),
    is_unique=False,
)
TRANSPOSE = Operator(
    "transpose",
    sort=lambda a: a.sort.transposed,
    latex=lambda a: raised(a, r"\top"),
    value=lambda ar, a: ar.transpose(a),
    sympy=("Transpose", "Adjoint"),
)
INNER = Operator(
    "inner",
    sort=_inner_sort,
    latex=lambda u, v: Piece(fenced(r"\langle", f"{u.text}, {v.text} ", r"\rangle")),
    value=lambda ar, u, v: ar.multiply(ar.transpose(u), v),
    same_sorts="take the inner product of",
)
HADAMARD = Operator(
    "hadamard",
    sort=_hadamard_sort,
    latex=lambda a, b: Piece(fenced("(", rf"{a.at(Binding.POWER)} \odot {b.at(Binding.POWER)}", ")")),
    value=lambda ar, a, b: ar.entrywise(a, b),
    same_sorts="multiply entrywise",
)
# The largest absolute value of an entry.
MAXABS = Operator(
    "maxabs",
    sort=square("maxabs", SCALAR),
    latex=function(r"\operatorname{maxabs}"),
    value=lambda ar, a: ar.maxabs(a),
    spellings=(r"\operatorname{maxabs}",),
)
# The diagonal matrix of the eigenvalues of a symmetric matrix, in ascending order.
EIGENVALUES = Operator(
    "eigval",
    sort=square("eigval"),
    latex=function(r"\operatorname{eigval}"),
    value=lambda ar, a: ar.eigenvalues(a),
    spellings=(r"\operatorname{eigval}",),
    is_partial=True,
)
# Some orthogonal matrix of eigenvectors that go with EIGENVALUES.
EIGENVECTORS = Operator(
    "eigvec",
    sort=square("eigvec"),
    latex=function(r"\operatorname{eigvec}"),
    value=lambda ar, a: ar.eigenvectors(a),
    spellings=(r"\operatorname{eigvec}",),
    is_partial=True,
    is_unique=False,
)
TRACE = Operator(
    "trace",
    sort=square("a trace", SCALAR),
    latex=function(r"\operatorname{tr}"),
    value=lambda ar, a: ar.total(ar.entrywise(ar.identity(a.sort), a)),
    spellings=(r"\operatorname{tr}", r"\operatorname{Tr}", r"\operatorname{trace}"),
    sympy=("Trace",),
)

OPERATORS = (*NORMS.values(), SOME_NORM, TRANSPOSE, INNER, HADAMARD, MAXABS, EIGENVALUES, EIGENVECTORS, TRACE)
