"""The common constructors of terms, gathered from the core and the theories for callers outside the kernel."""

from proofcheck.kernel.algebra import (
    apply,
    content,
    dimension,
    identity,
    is_non_negative,
    is_positive,
    is_small,
    is_steady,
    is_whole,
    of_monomial,
)
from proofcheck.kernel.binding import Function, at, substitute
from proofcheck.kernel.polynomials import multiply
from proofcheck.kernel.theories.asymptotics import big_o, is_bounded
from proofcheck.kernel.theories.entrywise import hadamard, maxabs
from proofcheck.kernel.theories.exponentials import exp, log
from proofcheck.kernel.theories.norms import DUAL, absolute, norm
from proofcheck.kernel.theories.powers import inverse, power, sqrt
from proofcheck.kernel.theories.series import series
from proofcheck.kernel.theories.spectral import eigval, eigvec
from proofcheck.kernel.theories.sums import WRITTEN_OUT, product, summation

__all__ = [
    "DUAL",
    "WRITTEN_OUT",
    "Function",
    "absolute",
    "apply",
    "at",
    "big_o",
    "content",
    "dimension",
    "eigval",
    "eigvec",
    "exp",
    "hadamard",
    "identity",
    "inverse",
    "is_bounded",
    "is_non_negative",
    "is_positive",
    "is_small",
    "is_steady",
    "is_whole",
    "log",
    "maxabs",
    "multiply",
    "norm",
    "of_monomial",
    "power",
    "product",
    "series",
    "sqrt",
    "substitute",
    "summation",
]
