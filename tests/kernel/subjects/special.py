"""Trigonometric and hyperbolic functions, factorials and binomial coefficients."""

import math
from fractions import Fraction
from itertools import product

import numpy as np

from proofcheck import operators as ops
from proofcheck.certify.lowering import Lowering
from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Context
from proofcheck.kernel.polynomials import Poly
from proofcheck.kernel.theories import special
from proofcheck.kernel.theories.special.trigonometry import pi
from proofcheck.prove.facts.fact import single_atom

from ..drawing import HALF, ONE, ZERO, J, Written, a, b, c, k, l, q
from ..floats import Floats, Undecided, Value, number, snapped
from ..instances import ORDERS, law
from ..worlds import World, same
from . import Subject

OF_ANGLES = ("sin", "cos", "tan", "sinh", "cosh")


class SpecialFloats(Floats):
    def function(self, name, value):
        if name not in OF_ANGLES:
            return super().function(name, value)
        x = value.entries.item()
        if abs(x) > 20:
            raise Undecided
        if name == "tan" and abs(math.cos(x)) < 1e-12:
            return self.outside_domain(value.sort)
        return Value(snapped(getattr(math, name)(x), 1.0))

    def pi(self):
        return Value(number(np.pi))

    def factorial(self, n):
        x = n.entries.item()
        if x > 40:
            raise Undecided
        return Value(number(math.gamma(x + 1))) if x >= 0 and x.is_integer() else self.outside_domain(n.sort)

    def binomial(self, n, k):
        size, chosen = n.entries.item(), k.entries.item()
        if chosen > 40:
            raise Undecided
        self.undefined += size < 0
        if chosen < 0 or not chosen.is_integer():
            return self.zero(n.sort)
        return Value(snapped(float(math.prod((size - i) / (i + 1) for i in range(int(chosen)))), 1.0))


class SpecialWorld(World):
    def __init__(self, seed, **options):
        super().__init__(seed, **options)
        self.arithmetic = SpecialFloats(self.sizes, self.arithmetic.order)

    def value(self, p):
        """A large factorial is no sum, so it has no rounding to snap away."""
        atom = single_atom(p) if isinstance(p, Poly) else None
        return super().value(atom if atom is not None and atom.op == "factorial" else p)


def angle(d):
    share = d.one(0, 0, Fraction(d.randint(-24, 24), 12), Fraction(d.randint(-5, 5), 5))
    return d.one(d.term(), a, -a, b - c, a * 0) + pi() * share


def plain_angle(d):
    return d.one(a, b, c, a * 2, b * HALF, c + 3, pi() * HALF, q)


def count(d):
    return d.one(d.whole(), k + 2, l + 3, k + l, Poly.of(d.randint(0, 9)))


def counts(d, *words):
    return *words, count(d), count(d)


def is_lowered_rightly(operator):
    whole = n.Symbol("k", role="integer"), n.Symbol("l", role="integer")
    operands = {ops.PI: (), ops.FACTORIAL: whole[:1], ops.BINOMIAL: whole}.get(operator, (n.Symbol("u"),))
    for shift, seed in product((0, 4), range(12)):
        call = n.Call(operator, *(operand + shift for operand in operands))
        lowering, world = Lowering(Context()), SpecialWorld(seed)
        values = [world.sorted_value(lowering.term(operand)) for operand in call.operands]
        assert same(world.value(lowering.term(call)), operator.value(world.arithmetic, *values).entries), call


SUBJECT = Subject(
    theories=special.THEORIES,
    world=SpecialWorld,
    drawings={
        "pi_bound": law(lambda d, side: (side,), ("lower", "upper")),
        "pythagoras": law(lambda d: (angle(d),)),
        "sine_of_sum": law(lambda d: (angle(d), angle(d))),
        "sine_period": law(lambda d: (angle(d), d.whole())),
        "sine_half_period": law(lambda d: (angle(d), d.whole())),
        "sine_lipschitz": law(lambda d: (angle(d), angle(d))),
        "sine_subadditive": law(lambda d: (angle(d), angle(d))),
        "sine_near_tangent": law(lambda d: (angle(d), angle(d))),
        "cosine_parabola": law(lambda d: (plain_angle(d) * d.one(1, -1, 2),)),
        "monotone_sine": law(lambda d, op: (op, plain_angle(d), plain_angle(d)), ORDERS),
        "sine_tangent": law(lambda d: (plain_angle(d), plain_angle(d))),
        "sine_sign": law(lambda d, op: (op, plain_angle(d)), ORDERS),
        "sine_below_angle": law(lambda d: (plain_angle(d),)),
        "binomial_at_least_one": law(counts),
        "factorial_below_power": law(lambda d: (d.one(count(d), k - 1),)),
        "sine_chord": law(lambda d: (plain_angle(d),)),
        "trigonometric_taylor": law(lambda d: (plain_angle(d), d.randrange(8))),
        "factorial_step": law(lambda d: (count(d),)),
        "monotone_factorial": law(counts),
        "factorial_as_product": law(lambda d: (J, count(d))),
        "binomial_by_factorials": law(counts),
        "binomial_vanishes": law(counts, ("below", "above")),
        "binomial_sign": law(counts),
        "pascal": law(lambda d: (d.one(count(d), a), d.one(count(d), count(d), b))),
        "absorption": law(lambda d: (d.one(count(d), a), d.one(count(d), count(d), b))),
        "binomial_symmetry": law(counts),
        "binomial_theorem": law(lambda d: (J, d.term(), d.term(), count(d), d.one(ZERO, ZERO, ONE, count(d)))),
        "vandermonde": law(lambda d: (J, d.one(count(d), a), count(d), count(d))),
        "binomial_bound": law(counts, ("ratio", "factorial", "subsets")),
        "stirling": law(lambda d, side: (side, count(d)), ("lower", "upper", "rough lower", "rough upper")),
        "log_binomial_bound": law(counts, ("ratio", "factorial", "subsets")),
        "exponential_term": law(lambda d: (d.term(), count(d))),
        "exponential_sum": law(lambda d: (J, d.one(a, b, c), count(d))),
        "exponential_series": law(lambda d: (J, d.one(a, b, q))),
    },
    unseen={"binomial_by_factorials": {0}},  # at a negative k both sides are 0
    lowering_tests=dict.fromkeys((*OF_ANGLES, "pi", "factorial", "binomial"), is_lowered_rightly),
    uses={
        **{name: lambda d, name=name: Written(name, angle(d)) for name in OF_ANGLES},
        "pi": lambda d: Written("pi"),
        "factorial": lambda d: Written("factorial", d.one(count(d), count(d), a, HALF, -ONE)),
        "binomial": lambda d: Written("binomial", d.one(count(d), a), d.one(count(d), count(d), HALF)),
    },
)
