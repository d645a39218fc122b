"""The arithmetic of the operators' table in NumPy, made total as the kernel is: outside its domain a step gives 0."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from proofcheck.operators.sorts import SCALAR, Sort

NOISE = 1e-11
MAX_EXPONENT = 72
IMAGES = "images under unknown norms"  # a dimension, whose norm here is the Euclidean one
ORDERS = {"": 2, "2": 2, "1": 1, "inf": np.inf, "F": "fro"}


class Undecided(Exception):
    """Floating point cannot tell."""


class Value(NamedTuple):
    entries: np.ndarray
    sort: Sort = SCALAR


def number(value):
    return np.array(float(value), ndmin=2)


def snapped(value, scale):
    """Rounding must not decide whether a value is 0, or whole."""
    if not scale < 1e12:
        raise Undecided
    if isinstance(value, float):
        nearest = round(value) if scale < 1e8 else 0
        return number(nearest if abs(value - nearest) <= NOISE * scale else value)
    nearest = np.rint(value) if scale < 1e8 else 0
    return np.where(abs(value - nearest) <= NOISE * scale, nearest, value)


def add(parts):
    if parts[0].size == 1:
        numbers = [part.item() for part in parts]
        return snapped(sum(numbers), max(map(abs, numbers)))
    return snapped(sum(parts), max(abs(part).max() for part in parts))


def times(left, right):
    return left * right if 1 in (left.size, right.size) else snapped(left @ right, (abs(left) @ abs(right)).max())


class Floats:
    """`order` picks the arbitrary norm. `undefined` counts the steps that were taken outside their domain."""

    def __init__(self, sizes, order):
        self.sizes, self.order, self.undefined = sizes, order, 0

    def zero(self, sort):
        return Value(np.zeros([self.sizes[key] for key in sort]), sort)

    def outside_domain(self, sort):
        self.undefined += 1
        return self.zero(sort)

    def identity(self, sort):
        return Value(np.eye(self.sizes[sort.rows]), sort)

    def add(self, *terms):
        return Value(add([term.entries for term in terms]), terms[0].sort)

    def negate(self, value):
        return Value(-value.entries, value.sort)

    def multiply(self, left, right):
        return Value(times(left.entries, right.entries), left.sort.times(right.sort))

    def divide(self, top, bottom):
        return self.multiply(top, self._inverse(bottom))

    def _inverse(self, value):
        entries, sort = value
        is_regular = entries.item() if entries.size == 1 else np.linalg.cond(entries) < 1e10
        return Value(np.linalg.inv(entries), sort) if is_regular else self.outside_domain(sort)

    def power(self, base, exponent):
        e = exponent.entries.item()
        if abs(e) > MAX_EXPONENT:
            raise Undecided
        if e.is_integer():
            entries, n = (base if e >= 0 else self._inverse(base)).entries, abs(int(e))
            return Value(entries**n if entries.size == 1 else np.linalg.matrix_power(entries, n), base.sort)
        if base.sort.is_scalar and (base.entries.item() > 0 or base.entries.item() == 0 < e):
            return Value(base.entries**e)
        is_identity = np.array_equal(base.entries, self.identity(base.sort).entries)
        return base if is_identity else self.outside_domain(base.sort)

    def transpose(self, value):
        return Value(value.entries.T, value.sort.transposed)

    def function(self, name, value):
        x = value.entries.item()
        if name == "exp" and abs(x) > 20:
            raise Undecided
        if (name == "sqrt" and x < 0) or (name == "log" and x <= 0):
            return self.outside_domain(SCALAR)
        return Value(getattr(np, name)(value.entries))

    def extremum(self, name, *values):
        return Value(getattr(np, name)([value.entries for value in values], axis=0))

    def norm(self, value, kind):
        entries = value.entries
        if kind == "any" and IMAGES in value.sort:
            kind = "2"
        if kind != "any":
            return Value(abs(entries) if entries.size == 1 else number(np.linalg.norm(entries, ORDERS[kind])))
        left, right = map(self._skew, value.sort)
        return Value(number(np.linalg.norm(left @ entries @ np.linalg.inv(right), self.order)))

    def _skew(self, key):
        """The arbitrary norm of a vector is a usual norm of its image under this matrix."""
        return np.eye(1) if key == "1" else np.tri(self.sizes[key]) + np.eye(self.sizes[key])

    def maxabs(self, value):
        return Value(number(abs(value.entries).max()))

    def eigenvalues(self, value):
        return Value(np.diag(snapped(_spectrum(value).eigenvalues, abs(value.entries).max())), value.sort)

    def eigenvectors(self, value):
        return Value(_spectrum(value).eigenvectors, value.sort)

    def entrywise(self, left, right):
        return Value(left.entries * right.entries, left.sort)

    def total(self, value):
        return Value(add(list(value.entries.flat)))

    def sum(self, terms):
        return self.add(self.zero(terms.sort), *terms.values)

    def extreme_term(self, name, terms):
        return self.extremum(name, *terms.values) if terms.values else self.outside_domain(SCALAR)

    def product(self, factors):
        return reduce(self.multiply, factors.values, Value(number(1)))


class Sequence(NamedTuple):
    """A binder's body at each value of its variable."""

    values: list[Value]
    sort: Sort


def _spectrum(value):
    return np.linalg.eigh(np.round(value.entries, 13) + 0.0)
