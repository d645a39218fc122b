"""Eigenvalues, and polynomials of matrices.

The property "filter" of (H(X), D(X, Y)) says that H is a real polynomial h, and that D(X, Y) holds its divided
differences h[Xᵢᵢ, Yⱼⱼ]. The two classes of filters add (C, a, b), and bound the divided differences on [a, b].
"""

from fractions import Fraction
from typing import Literal

from proofcheck.kernel.algebra import apply, identity, is_steady, square_matrix
from proofcheck.kernel.formulas import Formula, Property, at_most, equal
from proofcheck.kernel.laws import Law, axiom, classical
from proofcheck.kernel.polynomials import Name, Poly, operation, require
from proofcheck.kernel.theories.asymptotics import within_big_o
from proofcheck.kernel.theories.entrywise import diagonal, hadamard, maxabs, orthogonal
from proofcheck.kernel.theories.norms import norm

FILTERS = ("filter", "lipschitz filter", "integral lipschitz filter")


@operation("eigval")
def eigval(x: Poly) -> Poly:
    """The diagonal matrix of the eigenvalues of a symmetric matrix."""
    return eigval.atom(square_matrix(x), shape=x.shape)


@operation("eigvec")
def eigvec(x: Poly) -> Poly:
    """An orthogonal matrix of eigenvectors that goes with `eigval`."""
    return eigvec.atom(square_matrix(x), shape=x.shape)


def _response(h: Property, x: Poly) -> Poly:
    require(h.name in FILTERS, "a filter is needed")
    return h.at(x, x)[0]


def _slopes(h: Property, x: Poly, y: Poly) -> Poly:
    return h.at(x, y)[1]


@axiom("the class of the filter")
def filter_class(h: Property, x: Poly, y: Poly) -> Law:
    """What it means for a filter to be Lipschitz, or integral Lipschitz, on [a, b]."""
    require(h.name in FILTERS[1:], "a class of filters is needed")
    _, slopes, constant, a, b = h.at(x, y)
    centre, radius = identity(x.shape) * (a + b) * Fraction(1, 2), (b - a) * Fraction(1, 2)
    needs: list[Formula] = [h, diagonal(x), diagonal(y), *(at_most(norm("2", z - centre), radius) for z in (x, y))]
    if h.name == "lipschitz filter":
        return Law(needs, at_most(maxabs(slopes), constant))
    return Law(needs, at_most(maxabs(x * slopes + slopes * y), constant * 2))


@classical("the spectral theorem")
def spectral_theorem(part: Literal["basis", "dual basis", "values", "product"], x: Poly) -> Law:
    w, values = eigvec(x), eigval(x)
    parts = {"basis": orthogonal(w), "dual basis": orthogonal(w.T), "values": diagonal(values)}
    return Law([equal(x.T, x)], (parts | {"product": equal(w * values * w.T, x)})[part])


@classical("spectral calculus")
def filter_equivariance(h: Property, q: Poly, x: Poly) -> Law:
    return Law([h, orthogonal(q)], equal(_response(h, q * x * q.T), q * _response(h, x) * q.T))


@classical("Löwner's identity")
def loewner(h: Property, w: Poly, mu: Poly, v: Poly, lam: Poly) -> Law:
    x, y = w * mu * w.T, v * lam * v.T
    change = equal(_response(h, x) - _response(h, y), w * hadamard(_slopes(h, mu, lam), w.T * (x - y) * v) * v.T)
    return Law([h, orthogonal(w), orthogonal(v), diagonal(mu), diagonal(lam)], change)


@classical("the Daleckii–Krein expansion", numbers="infinitesimal")
def daleckii_krein(h: Property, v: Poly, lam: Poly, step: Poly, epsilon: Name) -> Law:
    require(epsilon.kind == "small", "a small parameter is needed")
    require(all(is_steady(atom, h.variables) for atom in h.terms[0].atoms()), "the filter must not vary")
    x, size = v * lam * v.T, apply(epsilon)
    remainder = _response(h, x + step) - _response(h, x) - v * hadamard(_slopes(h, lam, lam), v.T * step * v) * v.T
    sizes = within_big_o(norm("2", lam), Poly.of(1)), within_big_o(norm("2", step), size)
    return Law([h, orthogonal(v), diagonal(lam), *sizes], within_big_o(norm("2", remainder), size * size))
