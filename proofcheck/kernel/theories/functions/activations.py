"""ReLU and tanh, of a scalar or of each entry of a column."""

from typing import Literal, TypeAlias

from proofcheck.kernel.algebra import apply, dimension, scalar
from proofcheck.kernel.formulas import at_most, equal, having, non_negative, positive
from proofcheck.kernel.laws import Law, Order, axiom, classical, ordered
from proofcheck.kernel.polynomials import SCALAR, UNIT, Name, Poly, operation, require
from proofcheck.kernel.theories.exponentials import exp
from proofcheck.kernel.theories.norms import maximum, norm
from proofcheck.kernel.theories.powers import sqrt

Activation: TypeAlias = Literal["relu", "tanh"]
# These grow with the size of each entry, which an arbitrary norm need not.
MonotoneNorm: TypeAlias = Literal["2", "1", "inf"]


def _column(p: Poly) -> Poly:
    require(p.shape[1] == UNIT, "a scalar or a column is needed")
    return p


def _size(kind: str, p: Poly) -> Poly:
    require(kind in ("2", "1", "inf"), "the 1, 2 or ∞ norm is needed")
    return norm(kind, p)


@operation("relu")
def relu(p: Poly) -> Poly:
    if _column(p).shape == SCALAR:
        return maximum(p, Poly.of(0))
    return relu.atom(p, shape=p.shape) if p else p


@operation("tanh")
def tanh(p: Poly) -> Poly:
    return tanh.atom(p, shape=p.shape) if _column(p) else p


ACTIVATIONS = {"relu": relu, "tanh": tanh}


def _change(name: Activation, u: Poly, v: Poly) -> Poly:
    return ACTIVATIONS[name](u) - ACTIVATIONS[name](v)


@classical("ReLU and tanh have slopes in [0, 1]")
def activation_lipschitz(name: Activation, kind: MonotoneNorm, u: Poly, v: Poly) -> Law:
    return Law((), at_most(_size(kind, _change(name, u, v)), norm(kind, u - v)))


@classical("ReLU and tanh have slopes in [0, 1]")
def activation_cocoercive(name: Activation, u: Poly, v: Poly) -> Law:
    change = _change(name, u, v)
    return Law((), at_most(change.T * change, change.T * (u - v)))


@axiom()
def activation_pointwise(name: Activation, u: Name) -> Law:
    require(u.shape != SCALAR, "a column is needed")
    return Law((), having("pointwise", [u], [ACTIVATIONS[name](apply(u))]))


@axiom("positive and negative parts")
def relu_parts(u: Poly) -> Law:
    return Law((), equal(relu(u) - relu(-u), u))


@axiom("positive and negative parts")
def relu_norm_of_parts(kind: MonotoneNorm, u: Poly) -> Law:
    """No entry is in both parts."""
    above, below, whole = (_size(kind, p) for p in (relu(u), relu(-u), u))
    if kind == "2":
        return Law((), equal(whole * whole, above * above + below * below))
    return Law((), equal(whole, above + below if kind == "1" else maximum(above, below)))


@axiom("ReLU is not negative")
def relu_inner_product(u: Poly, v: Poly) -> Law:
    require(u.shape == v.shape, "columns of one size are needed")
    return Law((), at_most(Poly.of(0), relu(u).T * relu(v)))


@axiom("ReLU is not negative")
def relu_idempotent(u: Poly) -> Law:
    return Law((), equal(relu(relu(u)), relu(u)))


@axiom("ReLU is positively homogeneous")
def relu_homogeneous(c: Poly, u: Poly) -> Law:
    return Law(non_negative(c), equal(relu(c * u), c * relu(u)))


@axiom("ReLU is subadditive")
def relu_subadditive(kind: MonotoneNorm, u: Poly, v: Poly) -> Law:
    return Law((), at_most(_size(kind, relu(u + v)), norm(kind, relu(u) + relu(v))))


@classical("laws of tanh")
def tanh_odd(u: Poly) -> Law:
    return Law((), equal(tanh(-u), -tanh(u)))


@classical("laws of tanh")
def tanh_bounded(kind: MonotoneNorm, u: Poly) -> Law:
    size, entries = _size(kind, tanh(u)), dimension(u.shape[0])
    return Law((), *positive({"inf": Poly.of(1), "2": sqrt(entries), "1": entries}[kind] - size))


@classical("laws of tanh")
def monotone_tanh(op: Order, a: Poly, b: Poly) -> Law:
    return Law([ordered(op, b - a)], ordered(op, tanh(b) - tanh(a)))


@classical("laws of tanh")
def tanh_by_exp(a: Poly) -> Law:
    return Law((), equal(tanh(a) * (exp(a * 2) + 1), exp(a * 2) - 1))


@classical("laws of tanh")
def tanh_of_sum(a: Poly, b: Poly) -> Law:
    return Law((), equal(tanh(scalar(a) + b) * (tanh(a) * tanh(b) + 1), tanh(a) + tanh(b)))
