"""Classical theorems on polynomials of matrices, entrywise products and pointwise maps.

The property "filter" of (H(X), D(X, Y)) says that H is a real polynomial h, and that D(X, Y) holds its divided
differences h[Xᵢᵢ, Yⱼⱼ]. The two classes of filters add (C, a, b), and bound the divided differences on [a, b].
"""

from fractions import Fraction

from proofcheck.kernel import terms as t
from proofcheck.kernel.axioms import Law, axiom, within_big_o
from proofcheck.kernel.formulas import Property, Relation, at_most, equal
from proofcheck.kernel.library import classical
from proofcheck.kernel.polynomials import UNIT, Name, Poly, require

FILTERS = ("filter", "lipschitz filter", "integral lipschitz filter")


def orthogonal(q: Poly) -> Relation:
    require(q.shape[0] == q.shape[1] != UNIT, "a square matrix is needed")
    return equal(q.T * q, t.identity(q.shape))


def diagonal(d: Poly) -> Relation:
    return equal(t.hadamard(t.identity(d.shape), d), d)


def _response(h: Property, x: Poly) -> Poly:
    require(h.name in FILTERS, "a filter is needed")
    return h.at(x, x)[0]


@axiom
def filter_class(h: Property, x: Poly, y: Poly) -> Law:
    """What it means for a filter to be Lipschitz, or integral Lipschitz, on [a, b]."""
    require(h.name in FILTERS[1:], "a class of filters is needed")
    _, slopes, constant, a, b = h.at(x, y)
    centre, radius = t.identity(x.shape) * (a + b) * Fraction(1, 2), (b - a) * Fraction(1, 2)
    premises: Law = h, diagonal(x), diagonal(y), *(at_most(t.norm("2", z - centre), radius) for z in (x, y))
    if h.name == "lipschitz filter":
        return *premises, at_most(t.function("maxabs", slopes), constant)
    return *premises, at_most(t.function("maxabs", x * slopes + slopes * y), constant * 2)


@axiom
def diagonal_factor(side: str, d: Poly, g: Poly, x: Poly) -> Law:
    """Scaling rows, or columns, commutes with an entrywise product."""
    if side == "left":
        return diagonal(d), equal(t.hadamard(g, d * x), d * t.hadamard(g, x))
    return diagonal(d), equal(t.hadamard(g, x * d), t.hadamard(g, x) * d)


@axiom
def diagonal_symmetric(d: Poly) -> Law:
    return diagonal(d), equal(d.T, d)


@classical("equivariance of pointwise maps")
def pointwise_equivariance(sigma: Property, p: Poly, v: Poly) -> Law:
    """An orthogonal matrix of zeros and ones is a permutation, and a pointwise map commutes with it."""
    require(sigma.name == "pointwise", "a pointwise map is needed")
    return sigma, orthogonal(p), equal(t.hadamard(p, p), p), equal(sigma.at(p * v)[0], p * sigma.at(v)[0])


@classical("the spectral theorem")
def spectral_theorem(part: str, x: Poly) -> Law:
    w, values = t.function("eigvec", x), t.function("eigval", x)
    parts = {"basis": orthogonal(w), "dual basis": orthogonal(w.T), "values": diagonal(values)}
    return equal(x.T, x), (parts | {"product": equal(w * values * w.T, x)})[part]


@classical("spectral calculus")
def filter_equivariance(h: Property, q: Poly, x: Poly) -> Law:
    return h, orthogonal(q), equal(_response(h, q * x * q.T), q * _response(h, x) * q.T)


@classical("Löwner's identity")
def loewner(h: Property, w: Poly, mu: Poly, v: Poly, lam: Poly) -> Law:
    x, y = w * mu * w.T, v * lam * v.T
    change = equal(_response(h, x) - _response(h, y), w * t.hadamard(h.at(mu, lam)[1], w.T * (x - y) * v) * v.T)
    return h, orthogonal(w), orthogonal(v), diagonal(mu), diagonal(lam), change


@classical("the Daleckii–Krein expansion")
def daleckii_krein(h: Property, v: Poly, lam: Poly, step: Poly, epsilon: Name) -> Law:
    require(epsilon.kind == "small", "a small parameter is needed")
    require(all(t.is_steady(atom, h.variables) for atom in h.terms[0].atoms()), "the filter must not vary")
    x, size = v * lam * v.T, t.apply(epsilon)
    remainder = _response(h, x + step) - _response(h, x) - v * t.hadamard(h.at(lam, lam)[1], v.T * step * v) * v.T
    sizes = within_big_o(t.norm("2", lam), Poly.of(1)), within_big_o(t.norm("2", step), size)
    return h, orthogonal(v), diagonal(lam), *sizes, within_big_o(t.norm("2", remainder), size * size)


@classical("the Hadamard bound")
def hadamard_bound(kind: str, g: Poly, x: Poly) -> Law:
    """In the spectral norm it holds only for a diagonal matrix."""
    premises = {"F": (), "2": (diagonal(x),)}[kind]
    return *premises, at_most(t.norm(kind, t.hadamard(g, x)), t.function("maxabs", g) * t.norm(kind, x))
