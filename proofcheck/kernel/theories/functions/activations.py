"""ReLU and tanh, of a scalar or of each entry of a vector or matrix."""

from typing import Literal, TypeAlias, get_args

from proofcheck.kernel.algebra import apply, dimension, scalar
from proofcheck.kernel.formulas import at_most, equal, having, non_negative, positive
from proofcheck.kernel.laws import Law, Order, axiom, classical, ordered
from proofcheck.kernel.polynomials import SCALAR, UNIT, Name, Operation, Poly, operation, require
from proofcheck.kernel.theories.entrywise import hadamard, orthogonal
from proofcheck.kernel.theories.exponentials import exp
from proofcheck.kernel.theories.norms import maximum, norm
from proofcheck.kernel.theories.powers import sqrt

Activation: TypeAlias = Literal["relu", "tanh"]
MonotoneNorm: TypeAlias = Literal["2", "F", "1", "inf"]


def _column(p: Poly) -> Poly:
    require(p.shape[1] == UNIT, "a scalar or a column is needed")
    return p


def _size(kind: str, p: Poly) -> Poly:
    """A norm that grows with the size of each entry. The spectral norm does not, and an arbitrary one need not."""
    require(kind in ("F", "1", "inf") or (kind == "2" and UNIT in p.shape), "this norm does not follow the entries")
    return norm(kind, p)


def _entry_by_entry(activation: Operation[[Poly]], p: Poly) -> Poly:
    if p.shape[0] == UNIT != p.shape[1]:
        return activation(p.T).T
    return activation.atom(p, shape=p.shape) if p else p


@operation("relu")
def relu(p: Poly) -> Poly:
    return maximum(p, Poly.of(0)) if p.shape == SCALAR else _entry_by_entry(relu, p)


@operation("tanh")
def tanh(p: Poly) -> Poly:
    return _entry_by_entry(tanh, p)


ACTIVATIONS = {"relu": relu, "tanh": tanh}


def _change(name: Activation, u: Poly, v: Poly) -> Poly:
    return ACTIVATIONS[name](u) - ACTIVATIONS[name](v)


@classical("ReLU and tanh have slopes in [0, 1]")
def activation_lipschitz(name: Activation, kind: MonotoneNorm, u: Poly, v: Poly) -> Law:
    return Law((), at_most(_size(kind, _change(name, u, v)), norm(kind, u - v)))


@classical("ReLU and tanh have slopes in [0, 1]")
def activation_cocoercive(name: Activation, u: Poly, v: Poly) -> Law:
    change = _column(_change(name, u, v))
    return Law((), at_most(change.T * change, change.T * (u - v)))


@axiom()
def activation_pointwise(name: Activation, u: Name) -> Law:
    require(u.shape[0] != UNIT == u.shape[1], "a column is needed")
    return Law((), having("pointwise", [u], [ACTIVATIONS[name](apply(u))]))


@classical("equivariance of pointwise maps")
def activation_equivariance(name: Activation, side: Literal["left", "right"], p: Poly, u: Poly) -> Law:
    """An orthogonal matrix of zeros and ones permutes the rows, or the columns."""
    require(u.shape != SCALAR, "a vector or a matrix is needed")
    value = ACTIVATIONS[name](u)
    inside, outside = (p * u, p * value) if side == "left" else (u * p, value * p)
    return Law([orthogonal(p), equal(hadamard(p, p), p)], equal(ACTIVATIONS[name](inside), outside))


@axiom("positive and negative parts")
def relu_parts(u: Poly) -> Law:
    return Law((), equal(relu(u) - relu(-u), u))


@axiom("positive and negative parts")
def relu_norm_of_parts(kind: MonotoneNorm, u: Poly) -> Law:
    """No entry is in both parts."""
    above, below, whole = (_size(kind, p) for p in (relu(u), relu(-u), u))
    if kind in ("2", "F"):
        return Law((), equal(whole * whole, above * above + below * below))
    _column(u)
    return Law((), equal(whole, above + below if kind == "1" else maximum(above, below)))


@axiom("ReLU is not negative")
def relu_inner_product(u: Poly, v: Poly) -> Law:
    require(_column(u).shape == v.shape, "columns of one size are needed")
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
    """By the norm of the array of ones."""
    require(kind in get_args(MonotoneNorm), "an arbitrary norm of the ones may be anything")
    rows, columns = map(dimension, u.shape)
    euclidean = sqrt(rows) * sqrt(columns)
    return Law((), *positive({"inf": columns, "1": rows, "2": euclidean, "F": euclidean}[kind] - norm(kind, tanh(u))))


@classical("laws of tanh")
def monotone_tanh(op: Order, a: Poly, b: Poly) -> Law:
    return Law([ordered(op, b - a)], ordered(op, tanh(b) - tanh(a)))


@classical("laws of tanh")
def tanh_by_exp(a: Poly) -> Law:
    return Law((), equal(tanh(scalar(a)) * (exp(a * 2) + 1), exp(a * 2) - 1))


@classical("laws of tanh")
def tanh_of_sum(a: Poly, b: Poly) -> Law:
    return Law((), equal(tanh(scalar(a) + b) * (tanh(a) * tanh(b) + 1), tanh(a) + tanh(b)))
