"""Entrywise products, the largest entry, and diagonal and permutation matrices."""

from typing import Literal

from proofcheck.kernel.algebra import identity, linear, of_word, square_matrix
from proofcheck.kernel.formulas import Property, Relation, at_most, equal
from proofcheck.kernel.laws import Law, axiom, classical
from proofcheck.kernel.polynomials import SCALAR, Atom, Poly, Word, flipped, operation, require
from proofcheck.kernel.theories.norms import norm


def _transposed(atom: Atom) -> Atom:
    return Atom(atom.operation, tuple(sorted((p.T for p in atom.operands), key=hash)), flipped(atom.shape))


@operation("hadamard", transposed=_transposed)
def hadamard(left: Poly, right: Poly) -> Poly:
    shape = left.shape
    require(shape == right.shape and shape != SCALAR, "an entrywise product needs arrays of one shape")

    def of_words(u: Word, v: Word) -> Poly:
        pair = sorted((of_word(shape, u), of_word(shape, v)), key=hash)
        return hadamard.atom(*pair, shape=shape) if u or v else identity(shape)

    return linear(left, lambda u: linear(right, lambda v: of_words(u, v), shape), shape)


@operation("maxabs", sign=">=")
def maxabs(p: Poly) -> Poly:
    return maxabs.atom(square_matrix(p))


def diagonal(d: Poly) -> Relation:
    return equal(hadamard(identity(d.shape), d), d)


def orthogonal(q: Poly) -> Relation:
    return equal(square_matrix(q).T * q, identity(q.shape))


@axiom("diagonal factors")
def diagonal_factor(side: Literal["left", "right"], d: Poly, g: Poly, x: Poly) -> Law:
    """Scaling rows, or columns, commutes with an entrywise product."""
    if side == "left":
        return Law([diagonal(d)], equal(hadamard(g, d * x), d * hadamard(g, x)))
    return Law([diagonal(d)], equal(hadamard(g, x * d), hadamard(g, x) * d))


@axiom()
def diagonal_symmetric(d: Poly) -> Law:
    return Law([diagonal(d)], equal(d.T, d))


@classical("the Hadamard bound")
def hadamard_bound(kind: Literal["F", "2"], g: Poly, x: Poly) -> Law:
    """In the spectral norm it holds only for a diagonal matrix."""
    needs = {"F": (), "2": (diagonal(x),)}[kind]
    return Law(needs, at_most(norm(kind, hadamard(g, x)), maxabs(g) * norm(kind, x)))


@classical("equivariance of pointwise maps")
def pointwise_equivariance(sigma: Property, p: Poly, v: Poly) -> Law:
    """An orthogonal matrix of zeros and ones is a permutation, and a pointwise map commutes with it."""
    require(sigma.name == "pointwise", "a pointwise map is needed")
    return Law([sigma, orthogonal(p), equal(hadamard(p, p), p)], equal(sigma.at(p * v)[0], p * sigma.at(v)[0]))
