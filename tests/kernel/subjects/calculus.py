"""Worlds and drawings for derivatives and integrals, by difference quotients and quadrature.

The terms that are drawn have their poles, kinks and jumps at multiples of 1/2, where quantifiers look and panels end.
"""

import math
from functools import cache
from itertools import pairwise

import numpy as np

from proofcheck.kernel import make
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import Name, Poly
from proofcheck.kernel.theories import calculus
from proofcheck.kernel.theories.calculus.terms import derivative, derivative_shape, integral
from proofcheck.operators.sorts import Sort

from ..drawing import HALF, MATRIX, ONE, SCALAR, VECTOR, ZERO, A, J, Written, j, k, x, y
from ..floats import Undecided, Value, number
from ..instances import law
from . import Subject
from .entries import EntryFloats, EntryWorld
from .linear import LinearFloats
from .special import SpecialFloats

T, R, W, M = Name("t"), Name("r"), Name("w", shape=VECTOR), Name("m", shape=MATRIX)
u, r, w, m = map(t.apply, (T, R, W, M))
GRID = [i / 4 for i in range(-9, 14)]
STEP = 1e-4
RULES = [np.polynomial.legendre.leggauss(count) for count in (6, 9)]
TAIL = (0, 1, 2, 4, 8, 16, 32, 64)

MEANINGS = {
    "wave": lambda z: np.sin(z) + z / 2,
    "wave'": lambda z: np.cos(z) + 0.5,
    "kink": abs,
    "kink'": np.sign,
    "bowl": lambda z: np.exp(-z[:1] / 2) + z[-1:] * (z * z).sum(),
    "bowl'": lambda z: 2 * z[-1] * z + _unit(z, -1) * (z * z).sum() - _unit(z, 0) * np.exp(-z[0] / 2) / 2,
    "bowl''": lambda z: (
        2 * (z @ _unit(z, -1).T + _unit(z, -1) @ z.T + z[-1] * np.eye(len(z)))
        + _unit(z, 0) @ _unit(z, 0).T * np.exp(-z[0] / 2) / 4
    ),
    "swirl'": lambda z: np.tri(len(z)) @ z,
    "swirl''": lambda z: np.tri(len(z)),
}
WAVE, WAVE_SLOPE, KINK, KINK_SLOPE = (Name(text, domain=(SCALAR,)) for text in ("wave", "wave'", "kink", "kink'"))
BOWL, GRADIENT, HESSIAN, SWIRL, JACOBIAN = (
    Name(text, shape=shape, domain=(VECTOR,))
    for text, shape in zip(list(MEANINGS)[4:], (SCALAR, VECTOR, MATRIX, VECTOR, MATRIX), strict=True)
)
MAPS = ((WAVE, WAVE_SLOPE), (KINK, KINK_SLOPE), (BOWL, GRADIENT), (GRADIENT, HESSIAN))


def _unit(z, i):
    return np.eye(len(z))[:, [i]]


class CalculusFloats(EntryFloats, SpecialFloats, LinearFloats):
    def function(self, name, value):
        is_tail = name == "exp" and value.entries.item() < 0
        return (
            Value(getattr(np, name)(value.entries), value.sort)
            if is_tail or name == "tanh"
            else super().function(name, value)
        )


class CalculusWorld(EntryWorld):
    """There are only a few, and each remembers what holds in it."""

    def __init__(self, seed, *, unbounded=False):
        super().__init__(seed % 3, unbounded=unbounded)
        self.arithmetic = CalculusFloats(self.sizes, self.arithmetic.order)

    def name(self, name, *arguments):
        return MEANINGS[name.text](*arguments) if name.text in MEANINGS else super().name(name, *arguments)

    def variants(self, variables):
        if len(variables) == 1 and (variables[0].kind, variables[0].shape) == ("varying", SCALAR):
            return (self.where({variables[0]: number(point)}) for point in GRID)
        return super().variants(variables)

    def holds(self, formula):
        if not self._bound:
            if (verdict := _verdict(self.seed, formula)) is None:
                raise Undecided
            return verdict
        return self.decide(formula)

    def decide(self, formula):
        if not isinstance(formula, Relation) or not any(atom.height for atom in formula.poly.atoms()):
            return super().holds(formula)
        parts = [self.value(Poly(formula.poly.shape, [item])) for item in formula.poly.terms.items()]
        value = sum(parts)
        if abs(value).max() <= 1e-5 * (1 + max(abs(part).max() for part in parts)):
            return formula.op in ("=", ">=")
        return formula.op == "!=" or (formula.op != "=" and value.item() > 0)

    def _operate(self, op, arguments):
        if op not in ("derivative", "integral"):
            return super()._operate(op, arguments)
        variable, body, *limits = arguments
        shape = derivative_shape(body.shape, variable.shape) if op == "derivative" else body.shape
        value = (self._slope if op == "derivative" else self._integral)(variable, body, *map(self.value, limits))
        return self.arithmetic.outside_domain(Sort(*shape)) if value is None else Value(value, Sort(*shape))

    def _slope(self, variable, body, point):
        """None if the quotients from the two sides differ."""
        here, slopes = self.where({variable: point}).value(body), []
        for direction in np.eye(point.size):
            above, below = (
                self.where({variable: point + direction.reshape(point.shape) * step}).value(body)
                for step in (STEP, -STEP)
            )
            slopes.append((above - below) / (2 * STEP))
            if (bend := abs(above + below - 2 * here).max() / STEP) > 0.2 or abs(slopes[-1]).max() > 40:
                if bend < 0.9 and abs(slopes[-1]).max() < 1000:
                    raise Undecided
                return None
        if variable.shape == SCALAR:
            return slopes[0]
        return np.reshape(slopes, point.shape) if body.shape == SCALAR else np.hstack(slopes)

    def _integral(self, variable, body, *limits):
        """None if it has a pole, or if its tail does not shrink."""
        if not limits:
            raise Undecided
        a, *b = (limit.item() for limit in limits)
        if max(map(abs, (a, *b))) > 8:
            raise Undecided
        if b:
            cuts = sorted({a, *b, *(i / 2 for i in range(math.ceil(2 * min(a, *b)), math.ceil(2 * max(a, *b))))})
            panels = [self._panel(variable, body, *ends) for ends in pairwise(cuts)]
        else:
            panels = [self._panel(variable, body, a + low, a + high) for low, high in pairwise(TAIL)]
        if any(panel is None for panel in panels) or not (b or abs(panels[-1]).max() < abs(panels[-2]).max() + 1e-9):
            return None
        if not b and abs(panels[-1]).max() > 1e-6:
            raise Undecided
        return sum(panels, self.zero(body.shape)) * (-1 if b and b[0] < a else 1)

    def _panel(self, variable, body, low, high):
        half = (high - low) / 2
        rough, fine = (
            half
            * sum(
                c * self.where({variable: number(low + half * (z + 1))}).value(body) for z, c in zip(*rule, strict=True)
            )
            for rule in RULES
        )
        error = abs(rough - fine).max() / (1 + abs(fine).max())
        if 3e-6 < error < 0.05:
            raise Undecided
        return fine if error < 0.05 else None

    def _has(self, name, variables, terms):
        if name == "integrable":
            return self._integral(*variables, terms[0], *map(self.value, terms[1:])) is not None
        if name != "differentiable":
            return super()._has(name, variables, terms)
        (variable,), (value, slope) = variables, terms
        for world in self.variants(variables):
            found = self._slope(variable, value, world.name(variable))
            if found is None or not np.allclose(found, world.value(slope), atol=1e-4):
                return False
        return True


@cache
def _verdict(seed, formula):
    try:
        return CalculusWorld(seed).decide(formula)
    except Undecided:
        return None


def number_of(d):
    return Poly.of(d.one(-1, 0, 0, 1, 1, 2)) * d.one(ONE, HALF)


def ends(d):
    return d.one((ZERO, ONE), (-ONE, ONE), (HALF, ONE * 2), (ONE, ZERO), (ONE, -HALF), (ONE, ONE * 2))


def limits_of(d):
    return d.one(ends(d), ends(d), ends(d), (ONE,))


SMOOTH = [
    u * u,
    u * u * u - u,
    t.exp(-u),
    make("sin", u * 2),
    make("cos", u) * u,
    make("tanh", u),
    t.apply(WAVE, u * u),
]
SINGULAR = [t.inverse(u), t.inverse(u * u), t.log(u + HALF), t.absolute(u), t.apply(KINK, u), make("step", u)]
OTHERS = [t.sqrt(u + 1), t.power(u + 1, HALF * 3), t.power(u + 1, u), t.power(u + 1, k), make("root", u, ONE * 3)]
BOUND = [
    t.summation(J, t.log(u + j), k + 2),
    t.product(J, u + j, k + 2),
    integral(R, t.exp(r * u * HALF), ZERO, u),
    derivative(R, t.absolute(r) * r * r, u),
]
ARRAYS = [x * u * u, A * x * t.exp(u), x * t.inverse(u)]


def function(d):
    return d.choice(d.one(SMOOTH, SMOOTH, SINGULAR, SINGULAR, OTHERS))


def signed_function(d):
    return d.one(u * u + 1, t.exp(-u), u, t.inverse(u * u), function(d))


def to_differentiate():
    """A variable and a term, for each rule."""
    unit, entry = t.identity(MATRIX), make("entry", w, ONE)
    of_t = [*SMOOTH, *SINGULAR, *OTHERS, *BOUND, *ARRAYS, t.inverse(A + unit * u), t.power(A + unit * u, ONE * 3)]
    of_t += [t.norm("2", x + y * u), make("tanh", x * u), make("diag", x * u), t.apply(BOWL, x * u), make("root", u, k)]
    of_t += [make("det", A + unit * u), t.sqrt(u) * t.sqrt(u), t.power(t.absolute(u), ONE * 3)]
    of_w = [w.T * A * w, t.norm("2", A * w - y), t.norm("2", w) * t.norm("2", w), t.apply(BOWL, A * w), t.exp(entry)]
    of_w += [A * w * (x.T * w), t.apply(GRADIENT, w), derivative(W, t.exp(x.T * w * HALF), w)]
    of_w += [t.summation(J, t.exp(x.T * w * j * HALF), k), t.summation(J, w * t.exp(x.T * w * j * HALF), k)]
    of_m = [x.T * m * A * y, y.T * m.T * x, make("trace", m), make("trace", m.T * A * m), t.norm("F", m - A)]
    of_m += [make("entry", m * A, ONE, ONE), make("entry", m, ONE, t.dimension("n"))]
    return [*((T, p) for p in of_t), *((W, p) for p in of_w), *((M, p) for p in of_m)]


def a_derivative(d):
    variable, body = d.choice(to_differentiate())
    return variable, body, {T: number_of(d), W: d.one(x, y), M: A}[variable], MAPS


def a_rise(d, op):
    return op, T, d.one(u * u * u + u, t.exp(u), -t.inverse(u), u - make("step", u) * 3, function(d)), *ends(d), MAPS


def a_change(d, kind):
    f = d.one(x * u * u, x * make("sin", u), x * make("step", u))
    return kind, T, f, t.norm(kind, x) * d.one(u, u * 4, u * u, u - make("step", u) * 3), *ends(d), MAPS


def a_hessian(d):
    gradient, hessian = d.one((GRADIENT, HESSIAN), (GRADIENT, JACOBIAN), (SWIRL, JACOBIAN))
    return W, *(t.apply(name, w) for name in (BOWL, gradient, hessian)), x


def a_tail(d):
    fall = t.exp(u * d.one(-ONE, -ONE * 2, ONE * HALF * HALF))
    steep = t.inverse(u + 1)
    others = t.power(steep, ONE * 6), t.power(u + 1, -HALF * 11), t.sqrt(u + 1), u * steep, fall * t.inverse(u), ONE
    return T, d.one(fall, fall * u, fall * make("tanh", u), d.choice(others), d.choice(others)), number_of(d), MAPS


def an_integral(d):
    body = d.one(function(d), function(d) * x.T * y + u, A * t.apply(GRADIENT, x * u), x * y.T * u)
    return Written("integral", T, body, *ends(d))


def some_multiples(d):
    first, second = function(d), function(d)
    return T, first * 2 + second, ends(d), d.one((), ((ONE * 2, first),), ((ONE, first + second),))


VARIABLE = set(range(40))  # their conditions depend on the term, and test_calculus.py shows that each kind is needed
SUBJECT = Subject(
    theories=calculus.THEORIES,
    world=CalculusWorld,
    drawings={
        "differentiate": law(a_derivative),
        "symmetric_hessian": law(a_hessian),
        "rising": law(a_rise, (">=", ">")),
        "bounded_change": law(a_change, ("2", "inf")),
        "continuous_integrable": law(lambda d: (T, d.one(function(d), function(d), d.choice(BOUND)), *ends(d), MAPS)),
        "integrable_sum": law(some_multiples),
        "integral_of_zero": law(lambda d: (T, d.one(t.absolute(u) - u, t.absolute(u) + u, u), limits_of(d))),
        "monotone_integral": law(lambda d, op: (op, T, signed_function(d), limits_of(d)), (">=", ">")),
        "integral_triangle": law(
            lambda d, kind: (kind, T, x * d.one(u, t.inverse(u * u)), t.norm(kind, x) * signed_function(d), ends(d)),
            ("2", "1"),
        ),
        "integral_cauchy_schwarz": law(lambda d: (T, d.one(ONE, u), function(d), d.one(ONE, u), ends(d))),
        "reverse_integrable": law(lambda d: (T, function(d), *ends(d))),
        "integrable_part": law(
            lambda d: (T, d.one(t.inverse(u * u), function(d)), ends(d), number_of(d), number_of(d))
        ),
        "reverse_limits": law(lambda d: (T, function(d), *ends(d))),
        "join_ranges": law(lambda d: (T, d.one(function(d), t.exp(-u)), number_of(d), limits_of(d))),
        "integral_of_sum": law(lambda d: (T, J, d.one(t.exp(u * j), u * j * x), d.one(k, k + 2), ends(d))),
        "fundamental_theorem": law(lambda d: (T, d.one(function(d), function(d), d.choice(ARRAYS)), *ends(d), MAPS)),
        "integral_to_infinity": law(a_tail),
        "substitution": law(lambda d: (T, function(d), d.one(u * u, -u, u + make("step", u)), *ends(d), MAPS)),
        "affine_substitution": law(lambda d: (T, function(d), d.one(u * 2, -u + 1, u + HALF), *ends(d))),
    },
    unseen={
        **dict.fromkeys(("differentiate", "rising", "bounded_change", "continuous_integrable"), VARIABLE),
        **dict.fromkeys(("integrable_sum", "fundamental_theorem", "integral_to_infinity", "substitution"), VARIABLE),
        # In these worlds an integral that does not exist is 0, which often meets the conclusion.
        "monotone_integral": {1, 2},
        "integral_triangle": {1, 2},
        "integral_cauchy_schwarz": {1, 2, 3, 4},
        "affine_substitution": {0},
        "integrable_part": {2, 4},  # few ranges end just short of a pole
    },
    uses={"derivative": lambda d: Written("derivative", *a_derivative(d)[:-1]), "integral": an_integral},
    expanded=("gradient",),
)
