"""The determinant."""

from typing import Literal

from proofcheck.kernel.algebra import dimension, identity, is_whole, of_monomial, scalar, size_of, square_matrix
from proofcheck.kernel.formulas import Relation, at_most, equal
from proofcheck.kernel.laws import Law, Order, axiom, classical, ordered
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Poly, multiply, operation, require, total
from proofcheck.kernel.theories.exponentials import log
from proofcheck.kernel.theories.linear.blocks import Cells, of_cells
from proofcheck.kernel.theories.linear.loewner import SPECTRAL_THEOREM, definite, largest, least
from proofcheck.kernel.theories.powers import inverse, invertible, power
from proofcheck.kernel.theories.traces import trace, untransposed

LARGEST_EXPANDED = 5
_RULES = "laws of determinants"


@operation("det")
def det(p: Poly) -> Poly:
    """Multiplicative on a product of square factors, and the same for a transpose."""
    if not square_matrix(p):
        return Poly.of(0)
    if len(p.terms) == 1:
        (((monomial, word), c),) = p.terms.items()
        if all(letter.shape == p.shape for letter in word):
            return power(of_monomial(monomial) * c, size_of(p.shape[0])) * multiply(map(_of_letter, word))
    return det.atom(untransposed(p))


def _of_letter(letter: Atom) -> Poly:
    if letter.operation is inverse:
        return inverse(det(letter.operand))
    if letter.operation is power and is_whole(letter.exponent):
        return power(det(letter.base), letter.exponent)
    return det.atom(untransposed(Poly.of(letter)))


def det_of(p: Poly) -> Poly:
    """A scalar is a 1 × 1 matrix."""
    return p if p.shape == SCALAR else det(p)


@axiom()
def det_of_equals(a: Poly, b: Poly) -> Law:
    """The normal form takes a product apart, so that rewriting no longer sees it."""
    return Law([equal(a, b)], equal(det(a), det(b)))


@classical(_RULES)
def det_of_product(a: Poly, b: Poly) -> Law:
    return Law((), equal(det(a * b), det(a) * det(b)))


@classical(_RULES)
def det_of_invertible(p: Poly) -> Law:
    return Law([invertible(p)], Relation(det(p), "!="))


@classical(_RULES)
def invertible_by_det(p: Poly) -> Law:
    return Law([Relation(det(p), "!=")], invertible(p))


@classical(_RULES)
def det_of_outer_product(column: Poly, row: Poly) -> Law:
    require(column.shape[1] == row.shape[0] == UNIT, "a column and a row are needed")
    return Law([ordered(">", dimension(column.shape[0]) - 1)], equal(det(column * row), Poly.of(0)))


@classical("the matrix determinant lemma")
def det_of_update(a: Poly, u: Poly, v: Poly) -> Law:
    require(u.shape == v.T.shape, "two factors of transposed shapes are needed")
    small = v * inverse(a) * u
    return Law([invertible(a)], equal(det(a + u * v), det(a) * det_of(identity(small.shape) + small)))


@classical(_RULES)
def det_by_expansion(p: Poly, cells: Cells) -> Law:
    require(len(cells) <= LARGEST_EXPANDED, "the matrix is too large to expand")
    require(all(len(row) == len(cells) for row in cells), "a square of cells is needed")
    return Law([equal(p, of_cells(cells))], equal(det(p), expansion(cells)))


def expansion(cells: Cells) -> Poly:
    """Laplace's, along the first row of a square of scalars."""
    if not cells:
        return Poly.of(1)
    first, *rest = cells
    minors = (tuple(row[:j] + row[j + 1 :] for row in rest) for j in range(len(first)))
    terms = enumerate(zip(first, minors, strict=True))
    return total(SCALAR, (scalar(cell) * expansion(minor) * (-1) ** j for j, (cell, minor) in terms if cell))


@classical("Schur's formula")
def det_of_blocks(pivot: Literal["first", "last", "neither"], p: Poly, a: Poly, b: Poly, c: Poly, d: Poly) -> Law:
    """With neither block as the pivot, the matrix must be triangular."""
    require(a.shape == a.T.shape and d.shape == d.T.shape, "the blocks on the diagonal must be square")
    written = equal(p, of_cells(((a, b), (c, d))))
    if pivot == "neither":
        require(not b or not c, "a block must be 0")
        return Law([written], equal(det(p), det_of(a) * det_of(d)))
    a, b, c, d = (a, b, c, d) if pivot == "first" else (d, c, b, a)
    return Law([written, invertible(a)], equal(det(p), det_of(a) * det_of(d - c * inverse(a) * b)))


@classical(SPECTRAL_THEOREM)
def det_of_definite(op: Order, p: Poly) -> Law:
    return Law([definite(op, p)], ordered(op, det(p)))


@classical(SPECTRAL_THEOREM)
def det_by_spectrum(bound: Literal["least", "largest", "mean"], p: Poly) -> Law:
    """The product of the eigenvalues, against powers of their extremes and of their mean."""
    value = {"least": least(p), "largest": largest(p), "mean": trace(p) * inverse(size_of(p.shape[0]))}[bound]
    sides = power(value, size_of(p.shape[0])), det(p)
    return Law([definite(">=", p)], at_most(*sides) if bound == "least" else at_most(*reversed(sides)))


@classical("monotonicity and concavity of log det")
def monotone_det(a: Poly, b: Poly) -> Law:
    return Law([definite(">=", a), definite(">=", b - a)], at_most(det(a), det(b)))


@classical("monotonicity and concavity of log det")
def log_det_tangent(a: Poly, b: Poly) -> Law:
    return Law([definite(">", a), definite(">", b)], at_most(log(det(b)), log(det(a)) + trace(inverse(a) * (b - a))))
