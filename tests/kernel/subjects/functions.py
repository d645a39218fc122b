"""Activations, iterates, roots, and the curvature of exp, log and powers."""

from itertools import product

import numpy as np

from proofcheck import operators as ops
from proofcheck.certify.lowering import Lowering
from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Context
from proofcheck.kernel import terms as t
from proofcheck.kernel.polynomials import Name, Poly
from proofcheck.kernel.theories import functions
from proofcheck.kernel.theories.functions.activations import relu, tanh
from proofcheck.operators.sorts import Sort

from ..drawing import HALF, KINDS, MATRIX, ONE, ROW, SCALAR, VECTOR, A, P, Q, Written, a, b, c, k, q
from ..floats import Floats, Undecided, Value, number
from ..instances import ORDERS, law
from ..worlds import World, same
from . import Subject

MONOTONE_NORMS = ("2", "F", "1", "inf")
CURVES = ("convex", "concave")
ACTIVATIONS = ("relu", "tanh")


class FunctionFloats(Floats):
    def function(self, name, value):
        if name == "tanh" and abs(value.entries).max() > 4:  # it would round to 1
            raise Undecided
        if name in ACTIVATIONS:
            return Value(np.tanh(value.entries) if name == "tanh" else np.maximum(value.entries, 0), value.sort)
        return super().function(name, value)

    def root(self, radicand, degree):
        x, count = radicand.entries.item(), degree.entries.item()
        if count < 1 or not count.is_integer() or (x < 0 and count % 2 == 0):
            return self.outside_domain(radicand.sort)
        return Value(number(np.sign(x) * abs(x) ** (1 / count)))


class FunctionWorld(World):
    def __init__(self, seed, **options):
        super().__init__(seed, **options)
        self.arithmetic = FunctionFloats(self.sizes, self.arithmetic.order)

    def _operate(self, op, arguments):
        if op != "iterate":
            return super()._operate(op, arguments)
        u, body, count, start = arguments
        times, point = self.value(count).item(), self.sorted_value(start)
        if times < 0 or not times.is_integer():
            return self.arithmetic.outside_domain(point.sort)
        if times > 12:
            raise Undecided
        for _ in range(int(times)):
            point = self.where({u: point.entries}).sorted_value(body)
        return point


def columns(d, count):
    shape = d.one(SCALAR, VECTOR, VECTOR, VECTOR)
    return [d.term(shape) for _ in range(count)]


def arrays(d, kind, count):
    shape = d.one(SCALAR, VECTOR, ROW) if kind == "2" else d.shape()
    return [d.term(shape) for _ in range(count)]


def permuted(d, name, side):
    other = d.choice("1nm")
    return name, side, d.one(P, P, P, Q, A), d.term(("n", other) if side == "left" else (other, "n"))


def small(d):
    """Often between 0 and 1, and of a size at which exp can be worked out."""
    return d.one(a, b, c, a * HALF, HALF, q, b * HALF * HALF, a - b)


def taylor(d, side):
    return side, small(d), d.one(0, 2, 4) if side == "upper" else d.randrange(6)


def variable(text, shape):
    return Name(text, "varying", shape)


def a_map(d):
    u = variable("u", d.one(SCALAR, VECTOR, VECTOR, MATRIX))
    return u, d.term(u.shape, over=(u,)) + t.apply(u) * d.one(ONE, HALF, a)


def use_of_iterate(d):
    u, body = a_map(d)
    return Written("iterate", u, body, d.one(k, k, k + 1, d.whole()), d.tree(u.shape, 1))


def in_turn(d):
    u, body = a_map(d)
    return u, body, d.whole(), d.whole(), d.term(u.shape)


def at_fixed_point(d):
    u, body = a_map(d)
    point = d.term(u.shape)
    return u, d.one(body, body - t.at(u, body, point) + point), d.whole(), point


def lipschitz(d, kind):
    """A world tries a quantifier at a few points only, so these maps stretch by their full constant at most pairs."""
    u, v = (variable(text, d.one(SCALAR, VECTOR)) for text in "uv")
    v, point = v._replace(shape=u.shape), t.apply(u)
    maps = [(point * a + d.term(u.shape), t.absolute(a) * d.one(ONE, ONE, HALF)), (point * -2, d.one(b, ONE * 2))]
    if u.shape == VECTOR:
        maps.append((A * point, t.norm(kind, A)))
    if kind != "any":
        maps.append((d.one(relu, tanh)(point) * HALF, HALF))
    return kind, u, v, *d.choice(maps), d.whole(), d.term(u.shape), d.term(u.shape)


def odd(d):
    return Poly.of(d.one(1, 3, 3, 5))


def is_lowered_rightly(operator):
    sorts = [SCALAR] if operator is ops.ROOT else [SCALAR, VECTOR, ROW, MATRIX]
    degrees = [(n.Symbol("k", role="integer"),), (2,), (3,), (4,)] if operator is ops.ROOT else [()]
    for shape, degree, seed in product(sorts, degrees, range(8)):
        call = n.Call(operator, n.Symbol("u", Sort(*shape)), *degree)
        lowering, world = Lowering(Context()), FunctionWorld(seed)
        values = [world.sorted_value(lowering.term(operand)) for operand in call.operands]
        assert same(world.value(lowering.term(call)), operator.value(world.arithmetic, *values).entries), call


SUBJECT = Subject(
    theories=functions.THEORIES,
    world=FunctionWorld,
    drawings={
        "activation_lipschitz": law(lambda d, *words: (*words, *arrays(d, words[-1], 2)), ACTIVATIONS, MONOTONE_NORMS),
        "activation_cocoercive": law(lambda d, name: (name, *columns(d, 2)), ACTIVATIONS),
        "activation_pointwise": law(lambda d, name: (name, variable("u", VECTOR)), ACTIVATIONS),
        "activation_equivariance": law(permuted, ACTIVATIONS, ("left", "right")),
        "relu_norm_of_parts": law(
            lambda d, kind: (kind, *(arrays(d, kind, 1) if kind == "F" else columns(d, 1))), MONOTONE_NORMS
        ),
        "relu_inner_product": law(lambda d: tuple(columns(d, 2))),
        "relu_homogeneous": law(lambda d: (d.term(), d.term(d.shape()))),
        "relu_subadditive": law(lambda d, kind: (kind, *arrays(d, kind, 2)), MONOTONE_NORMS),
        "tanh_bounded": law(lambda d, kind: (kind, d.term(d.shape()) * d.one(1, 2)), MONOTONE_NORMS),
        "exp_taylor": law(taylor, ("lower", "upper")),
        "log_taylor": law(lambda d, start: (start, small(d)), ("one", "half")),
        "log_tangent_at": law(lambda d: (d.one(a, b, HALF * HALF * HALF), d.one(c, b, ONE * 2))),
        "exp_chord": law(lambda d: (small(d), d.term(), d.term())),
        "log_chord": law(lambda d: (small(d), d.one(a, b, ONE * 3, ONE * 9), d.one(c, HALF, ONE * 2, ONE * 9))),
        "bernoulli": law(lambda d, curve: (curve, d.term(), small(d)), CURVES),
        "power_of_sum": law(lambda d, curve: (curve, d.one(a, ONE), d.one(c, ONE), small(d)), CURVES),
        "power_of_mean": law(lambda d, curve: (curve, d.one(a, ONE), d.one(c, ONE), small(d)), CURVES),
        "geometric_mean": law(lambda d: (tuple(d.one(a, b, c, ONE) for _ in range(d.randint(1, 3))),)),
        "add_iterations": law(in_turn),
        "iterate_fixed_point": law(at_fixed_point),
        "iterate_lipschitz": law(lipschitz, KINDS),
        "root_as_power": law(lambda d: (d.term(), d.one(d.whole(), odd(d)))),
        "power_of_odd_root": law(lambda d: (d.term(), odd(d))),
        "odd_root_of_power": law(lambda d: (d.term(), odd(d))),
        "odd_root_of_product": law(lambda d: (d.term(), d.term(), odd(d))),
        "monotone_odd_root": law(lambda d, op: (op, d.term(), d.term(), odd(d)), ORDERS),
    },
    unseen={"iterate_lipschitz": {1}},  # at a negative count both iterates are 0
    lowering_tests=dict.fromkeys(("root", *ACTIVATIONS), is_lowered_rightly),
    uses={
        "iterate": use_of_iterate,
        "root": lambda d: Written("root", d.tree(SCALAR, 1), d.one(d.whole(), odd(d), ONE * 4)),
    },
)
