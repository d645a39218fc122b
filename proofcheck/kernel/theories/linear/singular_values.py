"""The extreme singular values of a square matrix."""

from typing import Literal

from proofcheck.kernel.algebra import square_matrix
from proofcheck.kernel.formulas import at_most, equal, positive
from proofcheck.kernel.laws import Law, classical
from proofcheck.kernel.polynomials import Poly, operation, require
from proofcheck.kernel.theories.linear.loewner import least, least_eigenvector, multiple_of_identity
from proofcheck.kernel.theories.norms import absolute, norm
from proofcheck.kernel.theories.powers import inverse, invertible
from proofcheck.kernel.theories.traces import untransposed

_SVD = "the singular value decomposition"


@operation("least singular value", sign=">=")
def least_singular(p: Poly) -> Poly:
    c = multiple_of_identity(square_matrix(p))
    return least_singular.atom(untransposed(p)) if c is None else absolute(c)


@operation("largest singular value")
def largest_singular(p: Poly) -> Poly:
    return norm("2", square_matrix(p))


@classical(_SVD)
def least_stretch(kind: Literal["2", "F"], p: Poly, x: Poly) -> Law:
    require(kind in ("2", "F") and p.shape[1] == x.shape[0], "a product, and the 2 or Frobenius norm, are needed")
    return Law((), at_most(least_singular(p) * norm(kind, x), norm(kind, p * x)))


@classical(_SVD)
def least_singular_is_attained(p: Poly) -> Law:
    return Law((), equal(least_singular(p), norm("2", p * least_eigenvector(p.T * p))))


@classical(_SVD)
def least_singular_as_eigenvalue(p: Poly) -> Law:
    return Law((), equal(least_singular(p) * least_singular(p), least(p.T * p)))


@classical(_SVD)
def least_singular_by_inverse(p: Poly) -> Law:
    """If p has no inverse, both sides are 0."""
    return Law((), equal(norm("2", inverse(p)), inverse(least_singular(p))))


@classical(_SVD)
def regular_is_invertible(p: Poly) -> Law:
    return Law(positive(least_singular(p)), invertible(p))
