"""Functions of a square matrix."""

from proofcheck.operators.printing import Piece, bracketed, function, raised
from proofcheck.operators.records import Operator
from proofcheck.operators.sorts import SCALAR, square

DETERMINANT = Operator(
    "det",
    sort=square("a determinant", SCALAR),
    latex=function(r"\det"),
    value=lambda ar, a: ar.of_matrix("det", a),
    spellings=(r"\det", r"\operatorname{det}"),
    sympy=("Determinant",),
)
# The eigenvalues are those of a symmetric matrix.
LEAST_EIGENVALUE = Operator(
    "least eigenvalue",
    sort=square("an eigenvalue", SCALAR),
    latex=lambda a: Piece(r"\lambda_{\min}" + bracketed([a])),
    value=lambda ar, a: ar.of_matrix("least eigenvalue", a),
    is_partial=True,
)
LARGEST_EIGENVALUE = Operator(
    "largest eigenvalue",
    sort=square("an eigenvalue", SCALAR),
    latex=lambda a: Piece(r"\lambda_{\max}" + bracketed([a])),
    value=lambda ar, a: ar.negate(ar.of_matrix("least eigenvalue", ar.negate(a))),
    is_partial=True,
)
LEAST_SINGULAR_VALUE = Operator(
    "least singular value",
    sort=square("a singular value", SCALAR),
    latex=lambda a: Piece(r"\sigma_{\min}" + bracketed([a])),
    value=lambda ar, a: ar.of_matrix("least singular value", a),
)
LARGEST_SINGULAR_VALUE = Operator(
    "largest singular value",
    sort=square("a singular value", SCALAR),
    latex=lambda a: Piece(r"\sigma_{\max}" + bracketed([a])),
    value=lambda ar, a: ar.norm(a, "2"),
)
# The positive semidefinite root of a positive semidefinite matrix.
MATRIX_ROOT = Operator(
    "matrix root",
    sort=square("a square root"),
    latex=lambda a: raised(a, "1/2"),
    value=lambda ar, a: ar.of_matrix("root", a),
    is_partial=True,
)
INVERSE_ROOT = Operator(
    "inverse root",
    sort=square("a square root"),
    latex=lambda a: raised(a, "-1/2"),
    value=lambda ar, a: ar.of_matrix("inverse root", a),
    is_partial=True,
)

OPERATORS = (
    DETERMINANT,
    LEAST_EIGENVALUE,
    LARGEST_EIGENVALUE,
    LEAST_SINGULAR_VALUE,
    LARGEST_SINGULAR_VALUE,
    MATRIX_ROOT,
    INVERSE_ROOT,
)
