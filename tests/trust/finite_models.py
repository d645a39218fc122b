"""A brute-force judge for expectations and suprema. It shares no code with proofcheck.numeric or the kernel.

A model is a finite probability space with finite sets and tabulated maps. A scalar is a Fraction, or a float after a
root or an exponential, and a vector is a tuple. Values are drawn when they are first asked for.
"""

import itertools
import math
from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from random import Random
from typing import NamedTuple

import mpmath
from judging import SIGNS, CannotJudgeError, UndefinedError

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, Forall, Property, names_of

GRID = [Fraction(value) for value in ("0", "0", "1", "1", "-1", "-1", "2", "-2", "1/2", "3")]
COINS = 3
LARGEST = 3  # of an integer
_WINDOW = range(-1, LARGEST + 3)  # holds the range of every index that has two ends
_REDRAWS = 40
_ROUNDING = 1e-9
_OPS = {operator: op for op, operator in ops.COMPARISONS.items()}


class TooCloseError(Exception):
    """Floats cannot tell the sign."""


class Box(NamedTuple):
    """The convex set between two corners."""

    low: tuple
    high: tuple

    def nearest(self, point):
        return tuple(min(max(x, low), high) for x, low, high in zip(point, self.low, self.high, strict=True))


def refutation(step, seed, models=30):
    """A model that meets the hypotheses and breaks the step, or None."""
    random = Random(seed)
    for _ in range(models):
        model = Model(step.context, random)
        with suppress(TooCloseError, OverflowError):
            if model.meets_hypotheses_after_redrawing() and model.breaks(step):
                return model
    return None


def entries(value):
    return value if isinstance(value, tuple) else (value,)


def each(function, *values):
    return tuple(map(function, *values)) if isinstance(values[0], tuple) else function(*values)


def total(values, zero):
    for value in values:
        zero = each(lambda a, b: a + b, zero, value)
    return zero


def scaled(factor, value):
    return each(lambda entry: factor * entry, value)


def _finite_limits(term):
    """Those of a derivative or an integral of a scalar formula. A map that is a table has neither."""
    parts = list(n.walk(term))
    is_formula = all(part.sort.is_scalar and not (isinstance(part, n.Apply) and part.arguments) for part in parts)
    is_nested = sum(part.operator in ops.CALCULUS for part in parts) > 1
    if not is_formula or is_nested or not term.limits or term.limits[-1].is_infinity:
        raise CannotJudgeError(str(term))
    return term.limits


def sign(number):
    if isinstance(number, float) and abs(number) < _ROUNDING:
        raise TooCloseError
    return (number > 0) - (number < 0)


def compare(left, op, right):
    if isinstance(left, tuple):
        return any(sign(a - b) for a, b in zip(left, right, strict=True)) == (op == "!=")
    return sign(left - right) in SIGNS[op]


def root(number, degree):
    if degree < 1 or (sign(number) < 0 and degree % 2 == 0):
        raise UndefinedError
    rounded = sign(number) * abs(number) ** (1 / int(degree))
    exact = Fraction(rounded).limit_denominator(64)
    return exact if not isinstance(number, float) and exact**degree == number else rounded


def power(base, exponent, is_whole):
    if (sign(base) == 0 and exponent < 0) or (sign(base) < 0 and not is_whole):
        raise UndefinedError
    return base**exponent


def logarithm(number):
    if sign(number) <= 0:
        raise UndefinedError
    return math.log(number) if number != 1 else Fraction(0)


def multiply(*factors):
    vectors = [factor for factor in factors if isinstance(factor, tuple)]
    if len(vectors) > 1:
        raise CannotJudgeError("a product of vectors")
    return scaled(math.prod(factor for factor in factors if not isinstance(factor, tuple)), *vectors or [1])


def norm(value, kind):
    if kind in ("1", "inf"):
        return (sum if kind == "1" else max)(map(abs, entries(value)))
    return root(sum(entry**2 for entry in entries(value)), 2)


def natural(number):
    if number < 0:
        raise UndefinedError
    return int(number)


_VALUES = {
    ops.ADD: lambda first, *rest: total(rest, first),
    ops.NEGATE: lambda a: scaled(-1, a),
    ops.MULTIPLY: multiply,
    ops.DIVIDE: lambda a, b: scaled(power(b, -1, True), a),
    ops.INNER: lambda a, b: sum(x * y for x, y in zip(a, b, strict=True)),
    ops.ABS: abs,
    ops.SQRT: lambda a: root(a, 2),
    ops.ROOT: root,
    ops.EXP: lambda a: math.exp(a) if a else Fraction(1),
    ops.LOG: logarithm,
    ops.MAX: lambda *values: max(values),
    ops.MIN: lambda *values: min(values),
    ops.RELU: lambda a: each(lambda x: max(x, Fraction(0)), a),
    ops.TANH: lambda a: each(lambda x: math.tanh(x) if x else x, a),
    ops.SIN: lambda a: math.sin(a) if a else a,
    ops.COS: lambda a: math.cos(a) if a else Fraction(1),
    ops.TAN: lambda a: math.tan(a) if a else a,
    ops.SINH: lambda a: math.sinh(a) if a else a,
    ops.COSH: lambda a: math.cosh(a) if a else Fraction(1),
    ops.PI: lambda: math.pi,
    ops.FACTORIAL: lambda a: Fraction(math.factorial(natural(a))),
    ops.BINOMIAL: lambda a, b: Fraction(math.comb(natural(a), max(int(b), 0)) if b >= 0 else 0),
    ops.INDICATOR: Fraction,
    ops.INTERSECTION: lambda *events: all(events),
    ops.UNION: lambda *events: any(events),
}


class Model:
    """The outcomes are the throws of a few coins. A random quantity looks at some of them, and F_k at the first k."""

    def __init__(self, context, random):
        self.context, self.random = context, random
        self.dimension, self.head_start = random.choice((1, 1, 2)), random.choice((0, 0, 1))
        biases = [random.choice((Fraction(1, 2), Fraction(1, 2), Fraction(1, 4))) for _ in range(COINS)]
        throws = itertools.product((0, 1), repeat=COINS if context.random else 0)
        self.weights = {
            throw: math.prod((bias if side else 1 - bias for bias, side in zip(biases, throw, strict=False)), start=1)
            for throw in throws
        }
        self.drawn, self.asked, self.means = {}, [], {}
        self.properties = defaultdict(dict)
        for statement in (hypothesis.statement for hypothesis in context.hypotheses):
            if isinstance(statement, Property) and isinstance(subject := statement.terms[0], n.Apply):
                self.properties[subject.head][statement.name] = statement
                if statement.name == "convex":
                    self.properties[statement.terms[1].head]["gradient"] = statement

    def __repr__(self):
        return f"weights {list(map(str, self.weights.values()))}, values {self.drawn}".replace("Fraction", "")

    def meets_hypotheses_after_redrawing(self):
        """While a hypothesis fails, one of the values that it read is drawn again."""
        for _ in range(_REDRAWS):
            if self.unmet_hypothesis() is None:
                return True
            if not self.asked:
                break
            del self.drawn[self.random.choice(self.asked)]
        return False

    def unmet_hypothesis(self):
        for statement in (hypothesis.statement for hypothesis in self.context.hypotheses):
            for scope in self.index_scopes(names_of(statement), statement):
                self.asked, self.means = [], {}
                try:
                    if not self.satisfies(statement, scope):
                        return statement
                except UndefinedError:
                    return statement
        return None

    def breaks(self, step):
        """At some value of its indices, where its conditions hold and its sides are defined at every outcome."""
        names = [name for relation in (step.relation, *step.conditions) for name in n.names_in(relation)]
        for scope in self.index_scopes(names):
            with suppress(UndefinedError):
                if all(self.holds(each, scope) for each in step.conditions) and not self.holds(step.relation, scope):
                    return True
        return False

    def index_scopes(self, names, statement=None):
        """All values of the indices. A hypothesis on an endless range is more than a finite model can show."""
        if isinstance(statement, Definition):
            return
        indices = self.context.indices_among(names)
        for choice in itertools.product(_WINDOW, repeat=len(indices)):
            scope = dict(zip(indices, map(Fraction, choice), strict=True))
            if all(self.holds(bound, scope) for index in indices for bound in self.context.ranges[index]):
                if statement is not None and {_WINDOW[0], _WINDOW[-1]} & set(choice):
                    raise CannotJudgeError("a hypothesis on an endless range")
                yield scope

    def holds(self, relation, scope):
        outcomes = self.weights if self.context.random_names & n.names_in(relation).keys() else list(self.weights)[:1]
        sides = [[self.value(side, scope, outcome) for side in relation.operands] for outcome in outcomes]
        return all(compare(left, relation.op, right) for left, right in sides)

    def satisfies(self, statement, scope):
        if isinstance(statement, n.Relation):
            return self.holds(statement, scope)
        if isinstance(statement, Forall):
            return all(
                self.value(n.event(statement.relation), inner, outcome)
                for outcome in self.weights
                for inner in self.scopes(statement.variables, statement.guard, scope, outcome)
            )
        if statement.name in ("set", "convex set", "projection", "convex", "filtration"):
            return True  # as they are drawn
        if statement.name == "measurable":
            quantity, known = (self.column(term, scope) for term in statement.terms)
            return len(set(zip(known, quantity, strict=True))) == len(set(known))
        if statement.name == "independent":
            return self.are_independent([self.column(term, scope) for term in statement.terms])
        if statement.name == "independent family":
            scopes = self.index_scopes(statement.variables, statement)
            return self.are_independent([self.column(statement.terms[0], scope | inner) for inner in scopes])
        if statement.name in ("minimiser", "maximiser"):
            return all(self.is_optimal(statement, scope, outcome) for outcome in self.weights)
        raise CannotJudgeError(statement.name)

    def is_optimal(self, statement, scope, outcome):
        point, body, *guard = statement.terms
        (variable,), op = statement.variables, "<=" if statement.name == "minimiser" else ">="
        there = scope | {variable: self.value(point, scope, outcome)}
        rivals = list(self.scopes([variable], guard, scope, outcome))
        best = self.value(body, there, outcome)
        return there in rivals and all(compare(best, op, self.value(body, rival, outcome)) for rival in rivals)

    def column(self, term, scope):
        return [self.value(term, scope, outcome) for outcome in self.weights]

    def are_independent(self, columns):
        joint, margins = defaultdict(int), [defaultdict(int) for _ in columns]
        for weight, *row in zip(self.weights.values(), *columns, strict=True):
            joint[tuple(row)] += weight
            for margin, value in zip(margins, row, strict=True):
                margin[value] += weight
        return all(weight == math.prod(map(dict.get, margins, row)) for row, weight in joint.items())

    def scopes(self, variables, guard, scope, outcome):
        """All values of the variables that meet the guard, if it puts each of them in a finite set."""
        pools = []
        for variable in variables:
            sets = (event for event in guard if isinstance(event, n.Apply) and event.arguments == (variable,))
            points = next((self.set_of(event, scope, outcome) for event in sets), None)
            if points is None:
                raise CannotJudgeError("a variable that is in no finite set")
            if isinstance(points, Box):
                if points.low != points.high:
                    raise TooCloseError
                points = [points.low[0] if variable.sort.is_scalar else points.low]
            pools.append(points)
        for choice in itertools.product(*pools):
            inner = scope | dict(zip(variables, choice, strict=True))
            if all(self.value(event, inner, outcome) for event in guard):
                yield inner

    def value(self, term, scope, outcome):
        if isinstance(term, n.Number):
            return term.value
        if isinstance(term, n.Symbol) and term in scope:
            return scope[term]
        if not (term.sort.is_scalar or term.sort.is_vector):
            raise CannotJudgeError("a matrix")
        if isinstance(term, n.Zero):
            return (Fraction(0),) * self.dimension
        if isinstance(term, n.Bind):
            return self.bound(term, scope, outcome)
        if term.operator in ops.AVERAGES:
            return self.average(term, scope, outcome)
        parts = tuple(self.value(operand, scope, outcome) for operand in term.operands)
        if isinstance(term, n.Apply) and term.is_event:
            points, point = self.set_of(term, scope, outcome), parts[-1]
            return points.nearest(entries(point)) == entries(point) if isinstance(points, Box) else point in points
        if isinstance(term, n.Symbol | n.Apply):
            return self.named(getattr(term, "head", term), parts, outcome)
        if term.operator is ops.POWER:
            if term.operand.norm_kind in ("", "2") and parts[1] == 2:  # which stays exact
                return sum(entry**2 for entry in entries(self.value(term.operand.operand, scope, outcome)))
            return power(*parts, term.exponent.is_whole)
        if term.operator in _OPS:
            return compare(parts[0], _OPS[term.operator], parts[1])
        if term.norm_kind is not None:
            return norm(*parts, term.norm_kind)
        if term.operator not in _VALUES:
            raise CannotJudgeError(str(term))
        return _VALUES[term.operator](*parts)

    def zero(self, sort):
        return Fraction(0) if sort.is_scalar else (Fraction(0),) * self.dimension

    def bound(self, term, scope, outcome):
        def body(value):
            return self.value(term.body, scope | {term.variable: value}, outcome)

        if term.operator is ops.DRAW:
            law = self.distribution(term.limits[0], term.variable)
            return total((scaled(weight, body(point)) for weight, point in law), self.zero(term.sort))
        if term.operator in ops.CALCULUS:
            return self.by_calculus(term, body, [self.value(limit, scope, outcome) for limit in _finite_limits(term)])
        if term.operator is ops.ITERATE:
            count, point = (self.value(limit, scope, outcome) for limit in term.limits)
            if count < 0:
                raise UndefinedError
            for _ in range(int(count)):
                point = body(point)
            return point
        if term.operator in ops.OVER_SETS:
            points = [inner[term.variable] for inner in self.scopes([term.variable], term.guard, scope, outcome)]
        else:
            first, last = (int(self.value(limit, scope, outcome)) for limit in term.limits)
            points = list(map(Fraction, range(first, last + 1)))
        values = list(map(body, points))
        if term.operator in (ops.SUM, ops.PRODUCT):
            return total(values, self.zero(term.sort)) if term.operator is ops.SUM else multiply(Fraction(1), *values)
        if not values:
            raise UndefinedError
        return max(values) if term.operator in (ops.SUPREMUM, ops.MAXIMUM, ops.LARGEST_TERM) else min(values)

    def by_calculus(self, term, body, limits):
        """By mpmath, where its error is surely below that of rounding."""

        def function(point):
            return mpmath.mpf(float(body(float(point))))

        if term.operator is ops.INTEGRAL:
            value, error = mpmath.quad(
                function, list(map(float, limits)), method="gauss-legendre", maxdegree=3, error=True
            )
        else:
            quotients = (mpmath.diff(function, float(*limits), h=step) for step in (1e-5, 2e-5))
            value, other = quotients
            error = abs(value - other) + abs(function(float(*limits))) * 1e-10
        if error > _ROUNDING / 100:
            raise TooCloseError
        return float(value)

    def average(self, term, scope, outcome):
        count = 2 if term.operator is ops.COVARIANCE else 1
        own, cell = term.operands[:count], list(self.weights)
        for given in term.operands[count:]:
            wanted = True if given.is_event else self.value(given, scope, outcome)
            cell = [other for other in cell if self.value(given, scope, other) == wanted]
        if not cell:
            raise UndefinedError
        key = term, tuple(scope.items()), tuple(cell)
        if key not in self.means:
            mass = sum(self.weights[other] for other in cell)
            weights = [Fraction(self.weights[other], mass) for other in cell]
            columns = [[self.value(operand, scope, other) for other in cell] for operand in own]
            means = [total(map(scaled, weights, column), self.zero(term.sort)) for column in columns]
            self.means[key] = means[0]
            if term.operator in (ops.VARIANCE, ops.COVARIANCE):
                rows = zip(weights, columns[0], columns[-1], strict=True)
                self.means[key] = sum(weight * (a - means[0]) * (b - means[-1]) for weight, a, b in rows)
        return self.means[key]

    def named(self, name, operands, outcome):
        for definition in self.context.definitions.get(name, ()):
            if (scope := self.matched(definition, operands)) is not None:
                return self.value(definition.value, scope, outcome)
        known = self.properties[name]
        if "projection" in known:
            nearest = self.set_of(known["projection"].terms[1], {}, outcome).nearest(entries(operands[-1]))
            return nearest[0] if name.sort.is_scalar else nearest
        if "convex" in known or "gradient" in known:
            return self.quadratic((known.get("convex") or known["gradient"]).terms[0].head, name, operands[-1])
        return self.free(name, operands, outcome)

    def matched(self, definition, operands):
        """The values of its indices and variables at which the definition speaks of these operands."""
        count = len(operands) - len(definition.variables)
        arguments = dict(zip(definition.target.operands[count:], operands[count:], strict=True))
        anywhere = next(iter(self.weights))
        for scope in self.index_scopes(names_of(definition)):
            if (
                tuple(self.value(index, scope, anywhere) for index in definition.target.operands[:count])
                == operands[:count]
            ):
                return scope | arguments
        return None

    def once(self, key, draw):
        self.asked.append(key)
        if key not in self.drawn:
            self.drawn[key] = draw()
        return self.drawn[key]

    def point(self, sort):
        return each(lambda _: self.random.choice(GRID), self.zero(sort))

    def free(self, name, operands, outcome):
        def table():
            coins = self.random.sample(range(COINS), self.random.choice((0, 1, 1, 1, 1, 2, 2)))
            throws, pair = itertools.product((0, 1), repeat=len(coins)), [self.point(name.sort) for _ in range(2)]
            is_parity = self.random.random() < 0.3  # of two coins: it is independent of each, and not of both
            return coins, {seen: pair[sum(seen) % 2] if is_parity else self.point(name.sort) for seen in throws}

        if isinstance(name, n.Filtration):
            return outcome[: max(0, int(operands[0]) + self.head_start)]
        if name.name.startswith("|") or getattr(name, "role", "real") != "real":
            return self.once((name,), lambda: Fraction(self.random.randint(0, LARGEST)))
        if any(isinstance(entry, float) for operand in operands for entry in entries(operand)):
            raise TooCloseError  # a table cannot tell whether it has met this argument
        if name not in self.context.random:
            return self.once((name, *operands), lambda: self.point(name.sort))
        coins, values = self.once((name, *operands), table)
        return values[tuple(outcome[coin] for coin in coins)]

    def quadratic(self, function, name, point):
        """The convex function a‖u‖² + ⟨b, u⟩, or its gradient."""
        a, b = self.once((function,), lambda: (abs(self.random.choice(GRID)), self.point(function.domain[0])))
        if name != function:
            return total([scaled(2 * a, point)], b)
        return sum(a * x**2 + slope * x for x, slope in zip(entries(point), entries(b), strict=True))

    def distribution(self, law, variable):
        def draw():
            weights = self.random.choice((("1",), ("1/2", "1/2"), ("1/4", "3/4")))
            return [(Fraction(weight), self.point(variable.sort)) for weight in weights]

        return self.once((law, variable.sort), draw)

    def set_of(self, event, scope, outcome):
        def draw():
            points = [self.point(event.head.domain[0]) for _ in range(self.random.randint(1, 3))]
            if "convex set" not in self.properties[event.head]:
                return points
            return Box(*(tuple(map(end, zip(*map(entries, points), strict=True))) for end in (min, max)))

        return self.once((event.head, *(self.value(index, scope, outcome) for index in event.indices)), draw)
