"""The table of operators: one record for each, with its notation, its sorts and its value.

The reader, the printer, the evaluators and the generated suites all work from it. It knows nothing of the kernel,
which has a meaning of its own for each operator's name.
"""

from proofcheck.operators import (
    algebra,
    binders,
    calculus,
    entries,
    events,
    extrema,
    linear,
    maps,
    matrices,
    probability,
    scalars,
    special,
)
from proofcheck.operators.algebra import ADD, DIVIDE, MULTIPLY, NEGATE, POWER
from proofcheck.operators.binders import PRODUCT, SUM
from proofcheck.operators.calculus import DERIVATIVE, GRADIENT, INTEGRAL
from proofcheck.operators.entries import BASIS, DIAG, ENTRY, IN_ORDER, MAGNITUDES, ONES, WHERE
from proofcheck.operators.events import COMPARISONS, INDICATOR, INTERSECTION, UNION
from proofcheck.operators.extrema import INFIMUM, LARGEST_TERM, LEAST_TERM, MAXIMUM, MINIMUM, OVER_SETS, SUPREMUM
from proofcheck.operators.maps import ITERATE, RELU, TANH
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
from proofcheck.operators.probability import COVARIANCE, DRAW, EXPECTATION, PROBABILITY, VARIANCE
from proofcheck.operators.records import Arithmetic, Binder, NormKind, Operator
from proofcheck.operators.scalars import ABS, BIG_O, EXP, LOG, MAX, MIN, ROOT, SQRT
from proofcheck.operators.special import BINOMIAL, COS, COSH, FACTORIAL, PI, SIN, SINH, TAN

OPERATORS: tuple[Operator, ...] = (*algebra.OPERATORS, *scalars.OPERATORS, *matrices.OPERATORS, *maps.OPERATORS)
OPERATORS += special.OPERATORS
OPERATORS += entries.OPERATORS
OPERATORS += linear.OPERATORS
EVENTS: tuple[Operator, ...] = events.OPERATORS  # with the indicator, which takes one
EXTREMA: tuple[Binder, ...] = extrema.BINDERS
AVERAGES: tuple[Operator, ...] = probability.OPERATORS
CALCULUS: tuple[Binder, ...] = calculus.BINDERS
BINDERS: tuple[Binder, ...] = (*binders.BINDERS, *extrema.BINDERS, *CALCULUS, DRAW, ITERATE)
BY_KEY: dict[str, Operator | Binder] = {record.key: record for record in (*OPERATORS, *EVENTS, *AVERAGES)}
BY_KEY |= {record.key: record for record in BINDERS} | {record.key: record for record in linear.MARGINS}

__all__ = [
    "ABS",
    "ADD",
    "AVERAGES",
    "BASIS",
    "BIG_O",
    "BINDERS",
    "BINOMIAL",
    "BY_KEY",
    "CALCULUS",
    "COMPARISONS",
    "COS",
    "COSH",
    "COVARIANCE",
    "DERIVATIVE",
    "DIAG",
    "DIVIDE",
    "DRAW",
    "EIGENVALUES",
    "EIGENVECTORS",
    "ENTRY",
    "EVENTS",
    "EXP",
    "EXPECTATION",
    "EXTREMA",
    "FACTORIAL",
    "GRADIENT",
    "HADAMARD",
    "INDICATOR",
    "INFIMUM",
    "INNER",
    "INTEGRAL",
    "INTERSECTION",
    "IN_ORDER",
    "ITERATE",
    "LARGEST_TERM",
    "LEAST_TERM",
    "LOG",
    "MAGNITUDES",
    "MAX",
    "MAXABS",
    "MAXIMUM",
    "MIN",
    "MINIMUM",
    "MULTIPLY",
    "NEGATE",
    "NORMS",
    "ONES",
    "OPERATORS",
    "OVER_SETS",
    "PI",
    "POWER",
    "PROBABILITY",
    "PRODUCT",
    "RELU",
    "ROOT",
    "SIN",
    "SINH",
    "SOME_NORM",
    "SQRT",
    "SUM",
    "SUPREMUM",
    "TAN",
    "TANH",
    "TRANSPOSE",
    "UNION",
    "VARIANCE",
    "WHERE",
    "Arithmetic",
    "Binder",
    "NormKind",
    "Operator",
]
