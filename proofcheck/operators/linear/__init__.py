"""Linear algebra: functions of a square matrix, the Loewner order, further norms, and matrices written out."""

from proofcheck.operators.linear import blocks, norms, spectra
from proofcheck.operators.linear.blocks import BESIDE, STACKED
from proofcheck.operators.linear.loewner import MARGINS, ORDERS, Order
from proofcheck.operators.linear.norms import DUAL_NORM, EUCLIDEAN_DUAL, LP_NORM, TRACE_INNER, WEIGHTED_NORM
from proofcheck.operators.linear.spectra import (
    DETERMINANT,
    INVERSE_ROOT,
    LARGEST_EIGENVALUE,
    LARGEST_SINGULAR_VALUE,
    LEAST_EIGENVALUE,
    LEAST_SINGULAR_VALUE,
    MATRIX_ROOT,
)

OPERATORS = (*spectra.OPERATORS, *norms.OPERATORS, *blocks.OPERATORS)

__all__ = [
    "BESIDE",
    "DETERMINANT",
    "DUAL_NORM",
    "EUCLIDEAN_DUAL",
    "INVERSE_ROOT",
    "LARGEST_EIGENVALUE",
    "LARGEST_SINGULAR_VALUE",
    "LEAST_EIGENVALUE",
    "LEAST_SINGULAR_VALUE",
    "LP_NORM",
    "MARGINS",
    "MATRIX_ROOT",
    "OPERATORS",
    "ORDERS",
    "STACKED",
    "TRACE_INNER",
    "WEIGHTED_NORM",
    "Order",
]
