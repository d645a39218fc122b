"""The positive semidefinite square root. That of any other matrix is 0."""

from collections.abc import Iterator
from typing import Literal

from proofcheck.kernel.algebra import identity, square_matrix
from proofcheck.kernel.formulas import at_most, equal, non_negative
from proofcheck.kernel.laws import Law, Proviso, axiom, classical
from proofcheck.kernel.polynomials import UNIT, Poly, operation, require
from proofcheck.kernel.theories.linear.loewner import (
    SPECTRAL_THEOREM,
    definite,
    largest,
    least,
    multiple_of_identity,
)
from proofcheck.kernel.theories.norms import norm
from proofcheck.kernel.theories.powers import inverse, sqrt

_ROOTS = "matrix square roots"


def has_matrix_root(p: Poly, operand: int = 0) -> Iterator[Proviso]:
    yield Proviso([definite(">=", p)], r"\succeq 0", operand)


def _has_inverse_root(p: Poly) -> Iterator[Proviso]:
    yield Proviso([definite(">", p)], r"\succ 0")


@operation("matrix root", defined=has_matrix_root, transposed=lambda atom: atom)
def matrix_root(p: Poly) -> Poly:
    if (c := multiple_of_identity(square_matrix(p))) is not None:
        return sqrt(c) * identity(p.shape)
    inverted = next((atom.operand for atom in p.atoms() if atom.operation is inverse and p == Poly.of(atom)), None)
    return matrix_root.atom(p, shape=p.shape) if inverted is None else inverse(matrix_root(inverted))


@operation("inverse root", defined=_has_inverse_root)
def inverse_root(p: Poly) -> Poly:
    return inverse(matrix_root(p))


@axiom(_ROOTS)
def square_of_matrix_root(p: Poly) -> Law:
    return Law([definite(">=", p)], equal(matrix_root(p) * matrix_root(p), p))


@axiom(_ROOTS)
def matrix_root_is_semidefinite(p: Poly) -> Law:
    return Law((), definite(">=", matrix_root(p)))


@axiom(_ROOTS)
def matrix_root_of_multiple(c: Poly, p: Poly) -> Law:
    return Law(non_negative(c), equal(matrix_root(c * p), sqrt(c) * matrix_root(p)))


@classical(SPECTRAL_THEOREM)
def unique_matrix_root(p: Poly, root: Poly) -> Law:
    return Law([definite(">=", root), equal(root * root, p)], equal(matrix_root(p), root))


@classical(SPECTRAL_THEOREM)
def matrix_root_commutes(p: Poly, q: Poly) -> Law:
    return Law([equal(p * q, q * p)], equal(matrix_root(p) * q, q * matrix_root(p)))


@classical(SPECTRAL_THEOREM)
def spectrum_of_root(end: Literal["least", "largest"], p: Poly) -> Law:
    value = least if end == "least" else largest
    return Law([definite(">=", p)], equal(value(matrix_root(p)), sqrt(value(p))))


@classical("the Löwner–Heinz inequality")
def monotone_matrix_root(a: Poly, b: Poly) -> Law:
    return Law([definite(">=", a), definite(">=", b - a)], definite(">=", matrix_root(b) - matrix_root(a)))


@classical(SPECTRAL_THEOREM)
def root_stretches(end: Literal["least", "largest"], p: Poly, x: Poly) -> Law:
    require(x.shape == (p.shape[1], UNIT), "a column that fits is needed")
    size, bound = norm("2", matrix_root(p) * x), sqrt((least if end == "least" else largest)(p)) * norm("2", x)
    return Law([definite(">=", p)], at_most(bound, size) if end == "least" else at_most(size, bound))
