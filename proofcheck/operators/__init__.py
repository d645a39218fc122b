"""The table of operators: one record for each, with its notation, its sorts and its value.

The reader, the printer, the evaluators and the generated suites all work from it. It knows nothing of the kernel,
which has a meaning of its own for each operator's name.
"""

from proofcheck.operators import algebra, binders, matrices, scalars
from proofcheck.operators.algebra import ADD, DIVIDE, MULTIPLY, NEGATE, POWER
from proofcheck.operators.binders import PRODUCT, SUM
from proofcheck.operators.matrices import (
    EIGENVALUES,
    EIGENVECTORS,
    HADAMARD,
    INNER,
    MAXABS,
    NORMS,
    SOME_NORM,
    TRANSPOSE,
)
from proofcheck.operators.records import Arithmetic, Binder, NormKind, Operator
from proofcheck.operators.scalars import ABS, BIG_O, EXP, LOG, MAX, MIN, SQRT

OPERATORS: tuple[Operator, ...] = (*algebra.OPERATORS, *scalars.OPERATORS, *matrices.OPERATORS)
BINDERS: tuple[Binder, ...] = binders.BINDERS
BY_KEY: dict[str, Operator | Binder] = {record.key: record for record in OPERATORS} | {b.key: b for b in BINDERS}

__all__ = [
    "ABS",
    "ADD",
    "BIG_O",
    "BINDERS",
    "BY_KEY",
    "DIVIDE",
    "EIGENVALUES",
    "EIGENVECTORS",
    "EXP",
    "HADAMARD",
    "INNER",
    "LOG",
    "MAX",
    "MAXABS",
    "MIN",
    "MULTIPLY",
    "NEGATE",
    "NORMS",
    "OPERATORS",
    "POWER",
    "PRODUCT",
    "SOME_NORM",
    "SQRT",
    "SUM",
    "TRANSPOSE",
    "Arithmetic",
    "Binder",
    "NormKind",
    "Operator",
]
