"""Worlds and drawings for expectations and events.

A world has four outcomes, which two coins decide. In most worlds the coins are independent. A scalar variable that is
not whole runs over the outcomes.
"""

import math
import random
from itertools import product

from proofcheck import operators as ops
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import Name, Poly
from proofcheck.kernel.theories import probability
from proofcheck.kernel.theories.probability.conditioning import given, joint
from proofcheck.kernel.theories.probability.events import step
from proofcheck.kernel.theories.probability.means import mean
from proofcheck.kernel.theories.sets.suprema import supremum

from ..drawing import HALF, KINDS, MATRIX, ONE, ROW, SCALAR, VECTOR, ZERO, I, J, Written, a, b, j, k, x, y
from ..floats import Undecided, Value, add, number
from ..instances import body, law
from ..worlds import World
from . import Subject

OUTCOMES = range(4)
FIRST_CODE = 100  # of the scalars that stand for conditional distributions and for tuples
V, W, U = Name("v"), Name("w"), Name("u")
v, w, u = map(t.apply, (V, W, U))


def rounded(value):
    return tuple(round(entry, 9) for entry in value.ravel().tolist())


class ProbabilityWorld(World):
    def __init__(self, seed, **options):
        super().__init__(seed, **options)
        chance = random.Random(seed)
        first, second = chance.choices((0.25, 0.5, 0.75), k=2)
        self.weights = tuple(p * q for p, q in product((first, 1 - first), (second, 1 - second)))
        if chance.random() < 0.2:
            self.weights = (0.5, 0.125, 0.125, 0.25)
        self._codes = {}

    def name(self, name, *arguments):
        if name.text == "coin":
            which, outcome = (round(each.item()) for each in arguments)
            return number(divmod(outcome, 2)[which] if which in (0, 1) else 0)
        return super().name(name, *arguments)

    def variants(self, variables):
        if not variables or variables[0].kind == "whole" or variables[0].shape != SCALAR:
            yield from super().variants(variables)
            return
        for world in self._outcomes(variables[0]):
            yield from world.variants(variables[1:])

    def _outcomes(self, variable):
        """The same four worlds each time, since they remember their values."""
        if (key := ("outcomes", variable)) not in self._atoms:
            self._atoms[key] = [self.where({variable: number(outcome)}) for outcome in OUTCOMES]
        return self._atoms[key]

    def table(self, variable, term):
        """The values of a random quantity, in a form that can be compared."""
        return [rounded(world.value(term)) for world in self._outcomes(variable)]

    def _code(self, meaning):
        return Value(number(self._codes.setdefault(meaning, FIRST_CODE + len(self._codes))))

    def _distribution(self, code):
        meanings = {each: meaning for meaning, each in self._codes.items()}
        kind, weights = meanings.get(code, ("", ()))
        if kind == "distribution":
            return weights
        return tuple(random.Random(code).sample((0.5, 0.25, 0.25, 0), 4)) if code else self.weights

    def _operate(self, op, arguments):
        match op, *arguments:
            case "mean", variable, term, distribution:
                weights = self._distribution(self.value(distribution).item())
                values = (world.value(term) for world in self._outcomes(variable))
                return Value(add([p * value for p, value in zip(weights, values, strict=True)]), term.shape)
            case "given", variable, known, outcome:
                if (place := self.value(outcome).item()) not in OUTCOMES:
                    raise Undecided
                table = self.table(variable, known)
                kept = [p if value == table[int(place)] else 0 for p, value in zip(self.weights, table, strict=True)]
                return (
                    Value(number(0)) if all(kept) else self._code(("distribution", tuple(p / sum(kept) for p in kept)))
                )
            case "joint", *parts:
                if [part.shape for part in parts] == [SCALAR]:
                    return self.sorted_value(*parts)
                return self._code(("tuple", tuple(rounded(self.value(p)) for p in parts)))
            case "step", p:
                return Value(number(self.value(p).item() >= 0))
            case "supremum", *_:
                return Value(
                    number(max((each.entries.item() for each in self._over_range(*arguments).values), default=0))
                )
        return super()._operate(op, arguments)

    def _has(self, name, variables, terms):
        if name not in ("measurable", "independent"):
            return super()._has(name, variables, terms)
        first, second = (self.table(*variables, term) for term in terms)
        pairs = list(zip(first, second, strict=True))
        if name == "measurable":
            return len(set(pairs)) == len(set(second))

        def chance(values, value):
            return sum(p for p, each in zip(self.weights, values, strict=True) if each == value)

        joint_chances = ((chance(pairs, (f, g)), chance(first, f) * chance(second, g)) for f in first for g in second)
        return all(math.isclose(*both) for both in joint_chances)


def coin(which, outcome=v):
    return t.apply(Name("coin", "steady", SCALAR, (SCALAR, SCALAR)), Poly.of(which), outcome)


def function_of(d, source, shape=SCALAR):
    return t.apply(Name(d.choice("XYZ"), "steady", shape, (source.shape,)), source)


def a_source(d, outcome=v):
    """It generates the σ-algebra of one coin, or of both."""
    return d.one(coin(0, outcome), coin(0, outcome), coin(1, outcome), outcome)


def quantity(d, shape=SCALAR, source=None):
    p, factor = (function_of(d, a_source(d) if source is None else source, each) for each in (shape, SCALAR))
    return d.one(p, p, p * factor, p * a + d.term(shape, 0))


def often_positive(d):
    p = quantity(d)
    return d.one(p, p * p, p * p + 1, t.absolute(p) + HALF)


def an_outcome(d):
    return Poly.of(d.choice(OUTCOMES))


def a_distribution(d):
    return d.one(ZERO, ZERO, a, given(V, a_source(d), an_outcome(d)))


def member(d, shape=SCALAR):
    """A random term that depends on the index j."""
    return t.apply(Name("members", "steady", shape, (SCALAR, SCALAR)), j, a_source(d))


def two_outcomes(d, first, second):
    """A term in a function of each of two sources."""
    shape = d.one(SCALAR, VECTOR)
    f, g = function_of(d, first, shape), function_of(d, second, shape)
    return d.one(f.T * g, f.T * g, t.norm("2", f - g), t.norm("2", f) * g)


def with_constant_factors(d):
    left, shape, right = d.one((x.T, MATRIX, y), (x.T, MATRIX, x), (a, VECTOR, y.T), (ONE, ROW, y))
    column = quantity(d, VECTOR)
    return V, left, column * column.T if shape == MATRIX else quantity(d, shape), right, a_distribution(d)


def with_parts(d):
    source = a_source(d)
    f, g = quantity(d, SCALAR, source), quantity(d)
    only_first = t.apply(Name("members", "steady", SCALAR, (SCALAR, SCALAR)), j, coin(0)) * coin(1) * j + coin(0)
    return d.one(
        (V, I, f * g + f, source),
        (V, I, t.exp(f * HALF - g * HALF), source),
        (V, I, quantity(d, ROW, source) * function_of(d, a_source(d), VECTOR), source),
        (V, I, t.summation(J, member(d), k), source),
        (V, I, t.product(J, only_first, d.one(k, k * k)), coin(0)),
        (V, U, mean(W, t.absolute(function_of(d, w) - f), given(W, coin(1, w), a_source(d))), source),
        (V, U, supremum(W, function_of(d, w), Relation(w - coin(d.randrange(2)) * 2, ">=")), source),
    )


def a_component(d):
    parts = [quantity(d, d.one(SCALAR, VECTOR)) for _ in range(d.randint(1, 2))]
    return V, d.choice(parts), joint(*parts)


def with_independence(d):
    first, second = d.one((0, 1), (0, 1), (1, 0), (0, 0))
    return d.one(coin(first), coin(first), coin(first), v), d.one(coin(second), coin(second), coin(second), v)


def at_two_outcomes(d):
    first, second = with_independence(d)
    return V, W, two_outcomes(d, d.one(first, first, v), t.at(V, d.one(second, second, v), w)), first, second


def as_functions(d):
    first, second = with_independence(d)
    f, g = (d.one(source, quantity(d, SCALAR, source), v) for source in (first, second))
    return V, f, g, first, second


def with_markovs_premises(d):
    size, level = often_positive(d), d.one(a, ONE, ONE * 2)
    gap = d.one(size - level, size - level, quantity(d))
    return V, Relation(gap, d.one(">=", ">", "=", "!=")), size, level, a_distribution(d)


def with_one_term(d):
    index = d.one(k, ONE, ZERO, ONE * 2)
    own = step(j - index) * step(index - j)
    return J, body(d) * d.one(own, own, step(j - index), step(index - j), ONE), d.one(k + 2, k, ONE * 3), index


def with_factors(d):
    f, g = body(d), d.one(a, body(d))
    return J, f * g + d.one(ZERO, j * (j - 1), a * j), f, g, d.whole()


def jensens_power(d, where):
    exponents = (ONE * 3, HALF * 3, HALF, HALF * HALF, -ONE, -HALF, a)
    return where, V, often_positive(d), d.choice(exponents), a_distribution(d)


def scalar_law(draw):
    return law(lambda d: (V, draw(d), a_distribution(d)))


def of_an_event(d):
    return (d.term(),)


def a_mean(d):
    shape = d.shape()
    inner = Written("multiply", quantity(d, ROW), d.one(x, quantity(d, VECTOR)))
    term = Written(
        "add",
        d.term(shape, 0),
        Written("multiply", d.one(inner, quantity(d)), d.one(quantity(d, shape), d.term(shape, 0))),
    )
    return Written("mean", V, term, a_distribution(d))


SUBJECT = Subject(
    theories=probability.THEORIES,
    world=ProbabilityWorld,
    drawings={
        "monotone_mean": law(lambda d, op: (op, V, often_positive(d), a_distribution(d)), (">=", ">")),
        "mean_of_zero": scalar_law(lambda d: quantity(d, d.shape()) * d.one(ONE, coin(0) * coin(0) - coin(0))),
        "constant_factors": law(with_constant_factors),
        "mean_of_trace": scalar_law(lambda d: quantity(d, MATRIX) * d.term(MATRIX, 0)),
        "mean_of_sum": law(lambda d: (V, J, member(d, d.shape()) * quantity(d), d.whole(), a_distribution(d))),
        "fubini": law(lambda d: (V, W, two_outcomes(d, v, w), a_distribution(d), a_distribution(d))),
        "jensen_for_norms": law(lambda d, kind: (kind, V, quantity(d, d.shape()), a_distribution(d)), KINDS),
        "jensen_for_exp": scalar_law(quantity),
        "jensen_for_entropy": scalar_law(often_positive),
        "equal_factors": law(with_factors),
        "all_terms": law(lambda d, op: (op, J, body(d), d.whole(), d.term(depth=0)), (">=", ">")),
        "jensen_for_log": scalar_law(often_positive),
        "jensen_for_powers": law(jensens_power, ("above 1", "below 1", "below 0")),
        "mean_cauchy_schwarz": law(
            lambda d, shape: (V, quantity(d, shape), quantity(d, shape), a_distribution(d)), (SCALAR, VECTOR)
        ),
        "single_term": law(with_one_term),
        "exp_of_terms": law(lambda d: (J, body(d) * HALF, d.whole())),
        "known_parts": law(with_parts),
        "known_component": law(a_component),
        "known_distribution": law(lambda d: (V, quantity(d))),
        "known_through": law(lambda d: (V, quantity(d), a_source(d), a_source(d))),
        "take_out_known": law(lambda d: (V, W, two_outcomes(d, v, a_source(d, w)), a_source(d), an_outcome(d))),
        "tower": law(lambda d: (V, quantity(d, d.shape()), a_source(d), d.one(ZERO, a_source(d)), an_outcome(d))),
        "independence_is_mutual": law(lambda d: (V, *with_independence(d))),
        "functions_of_independent": law(as_functions),
        "independent_outcomes": law(at_two_outcomes),
        "independent_condition": law(lambda d: (V, quantity(d, d.shape()), a_source(d), an_outcome(d))),
        "independent_factors": law(lambda d: (V, J, function_of(d, coin(d.one(j, j, 0))), d.one(k, ONE * 2, ONE * 3))),
        **{name: law(of_an_event) for name in ("event_holds", "event_fails", "at_most_one", "idempotence")},
        **{name: law(of_an_event) for name in ("on_the_event", "off_the_event")},
        "markov": law(with_markovs_premises),
        "union_bound": law(lambda d: (U, d.one(step(u - a), -step(b - u) + 1, u * u + 1, u), J, body(d), d.whole())),
    },
    uses={
        "mean": a_mean,
        "given": lambda d: Written("given", V, d.one(a, quantity(d), joint(quantity(d), coin(1))), an_outcome(d)),
        "joint": lambda d: Written("joint", *(d.term(d.one(SCALAR, VECTOR)) for _ in range(d.randint(1, 2)))),
        "step": lambda d: Written("step", d.one(d.scaled(SCALAR), d.term() * -2, ZERO, -ONE)),
    },
    unlisted=("mean", "given", "joint", "step"),
    expanded=tuple(record.name for record in (*ops.EVENTS, *ops.AVERAGES, ops.DRAW)),
)
