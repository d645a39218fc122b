"""The arithmetic of the operators' table, in exact numbers."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from proofcheck.numeric.exact import matrices, reals, special, spectra
from proofcheck.numeric.exact.matrices import Matrix, each, filled, identity, matrix, vanishes
from proofcheck.numeric.exact.padded import PaddedArithmetic
from proofcheck.numeric.exact.reals import ONE, ZERO, Real, Undecided, Undefined, sign
from proofcheck.numeric.exact.series import Series
from proofcheck.numeric.exact.symbolic import Polynomial, Region, Variable
from proofcheck.numeric.exact.witness import Witness
from proofcheck.operators import Arithmetic, NormKind
from proofcheck.operators.records import (
    DUAL_KINDS,
    GIVING_MATRICES,
    Comparison,
    Direction,
    MatrixFunction,
    ScalarFunction,
)
from proofcheck.operators.sorts import SCALAR, UNIT, Sort, joined_sort, size_of

_FUNCTIONS = {
    "abs": reals.absolute,
    "sqrt": reals.sqrt,
    "exp": reals.exp,
    "log": reals.log,
    "relu": reals.relu,
    "tanh": reals.tanh,
    **special.FUNCTIONS,
}


class Value(NamedTuple):
    entries: Matrix
    sort: Sort
    is_whole: bool = False  # by the form of its term

    @property
    def number(self) -> Real:
        return self.entries[0, 0]


class Sequence(NamedTuple):
    """A binder's body over its range. From the index `regular` on, the body has one closed form."""

    at: Callable[[Real], Matrix]
    sort: Sort
    lower: Real
    length: Real | None  # None if there is no end
    regular: int


class Orbit(NamedTuple):
    """A map, to be applied `steps` times to `start`."""

    image: Callable[[Matrix], Matrix]
    sort: Sort
    start: Matrix
    steps: Real


def _scalar(number: Real) -> Value:
    return Value(matrix([[number]]), SCALAR)


def _bounded(entries: Matrix, sort: Sort) -> Value:
    return Value(each(reals.bounded, entries), sort)


class ExactArithmetic(Arithmetic[Value]):
    """Values may hold variables of `region`. What it cannot work out is Undecided."""

    def __init__(self, witness: Witness, padded: PaddedArithmetic) -> None:
        self.witness, self.padded = witness, padded
        self.region = Region()
        self.big_o: Callable[[Real], Real] | None = None  # each entry of O(g), from g

    def shape(self, sort: Sort) -> tuple[int, int]:
        rows, columns = (size_of(key, self.witness.dimensions) for key in sort)
        return rows, columns

    def identity(self, sort: Sort) -> Value:
        return Value(identity(self.shape(sort)[0]), sort)

    def add(self, *terms: Value) -> Value:
        return _bounded(sum((term.entries for term in terms[1:]), terms[0].entries), terms[0].sort)

    def negate(self, value: Value) -> Value:
        return Value(-value.entries, value.sort)

    def multiply(self, left: Value, right: Value) -> Value:
        sort = left.sort.times(right.sort)
        if left.sort.is_scalar or right.sort.is_scalar:
            return _bounded(left.entries * right.entries, sort)
        return _bounded(self.padded.product(left.entries, left.sort, right.entries, right.sort), sort)

    def divide(self, top: Value, bottom: Value) -> Value:
        return _bounded(top.entries * reals.reciprocal(bottom.number), top.sort)

    def power(self, base: Value, exponent: Value) -> Value:
        if exponent.is_whole:
            return Value(self.whole_power(base.entries, exponent.number), base.sort)
        return _scalar(_real_power(base.number, exponent.number))

    def whole_power(self, base: Matrix, exponent: Real) -> Matrix:
        if not isinstance(exponent, Polynomial):
            return matrices.power(base, int(exponent))
        if matrices.is_diagonal(base):
            return identity(len(base)) * matrix([[self.region.raised(entry, exponent) for entry in base.diagonal()]])
        if self.region.proves(exponent - len(base)):
            if vanishes(matrices.power(base, len(base))):
                return filled(base.shape)
            if vanishes(base @ base - base * base.trace()):
                result: Matrix = base * self.region.raised(base.trace(), exponent - 1)
                return result
        raise Undecided

    def root(self, radicand: Value, degree: Value) -> Value:
        number, count = radicand.number, degree.number
        if not isinstance(count, Fraction):
            raise Undecided
        if count < 1:
            raise Undefined
        if count <= 2:
            return _scalar(number if count == 1 else reals.sqrt(number))
        side = -1 if count % 2 and sign(number) < 0 else 1
        return _scalar(_real_power(number * side, 1 / count) * side)

    def transpose(self, value: Value) -> Value:
        return Value(value.entries.T, value.sort.transposed)

    def function(self, name: ScalarFunction, value: Value) -> Value:
        return Value(each(_FUNCTIONS[name], value.entries), value.sort)

    def pi(self) -> Value:
        return _scalar(reals.pi())

    def factorial(self, n: Value) -> Value:
        return _scalar(special.factorial(n.number))

    def binomial(self, n: Value, k: Value) -> Value:
        return _scalar(special.binomial(n.number, k.number))

    def extremum(self, name: Literal["max", "min"], *values: Value) -> Value:
        side = 1 if name == "max" else -1
        return _scalar(matrices.largest(value.number * side for value in values) * side)

    def compare(self, left: Value, op: Comparison, right: Value) -> Value:
        return _scalar(ONE if matrices.compare(left.entries - right.entries, op) else ZERO)

    def norm(self, value: Value, kind: NormKind) -> Value:
        chosen = self.norm_chosen(kind)
        size = matrices.norm(self.padded.for_norm(value.entries, value.sort, chosen), chosen)
        return _scalar(size * self.witness.scale if kind == "any" and value.sort.is_vector else size)

    def norm_chosen(self, kind: str) -> str:
        return self.witness.norm if kind == "any" else kind or "2"

    def maxabs(self, value: Value) -> Value:
        return _scalar(matrices.largest(map(reals.absolute, value.entries.flat)))

    def eigenvalues(self, value: Value) -> Value:
        if self.padded.touches(value.sort):
            raise Undecided
        return Value(_eigenvalues(value.entries), value.sort)

    def eigenvectors(self, value: Value) -> Value:
        raise Undecided

    def of_matrix(self, name: MatrixFunction, value: Value) -> Value:
        if name == "det" and self.padded.touches(value.sort):  # the others do not count how often an eigenvalue occurs
            raise Undecided
        return _bounded(spectra.value_of(name, value.entries), value.sort if name in GIVING_MATRICES else SCALAR)

    def lp_norm(self, value: Value, p: Value) -> Value:
        if not reals.is_nonnegative(p.number - 1):
            raise Undefined
        powers = each(lambda entry: _real_power(reals.absolute(entry), p.number), value.entries)
        return _scalar(_real_power(self.total(Value(powers, value.sort)).number, reals.reciprocal(p.number)))

    def dual_norm(self, value: Value) -> Value:
        return _scalar(self.norm(value, DUAL_KINDS[self.witness.norm]).number * (1 / self.witness.scale))

    def joined(self, direction: Direction, *cells: Value) -> Value:
        if any(self.padded.touches(cell.sort) for cell in cells):
            raise Undecided
        entries = np.concatenate([cell.entries for cell in cells], axis=1 if direction == "beside" else 0)
        return Value(entries, joined_sort(direction, (cell.sort for cell in cells)))

    def entrywise(self, left: Value, right: Value) -> Value:
        return _bounded(left.entries * right.entries, left.sort)

    def _position(self, key: str, index: Value) -> int:
        if key in self.padded.counts or not isinstance(index.number, Fraction):
            raise Undecided
        if not 1 <= index.number <= self.witness.dimensions[key]:
            raise Undefined
        return int(index.number) - 1

    def entry(self, array: Value, *indices: Value) -> Value:
        given = iter(indices)
        row, column = (0 if key == UNIT else self._position(key, next(given)) for key in array.sort)
        return _scalar(array.entries[row, column])

    def ones(self, like: Value) -> Value:
        return Value(filled(self.shape(like.sort), ONE), like.sort)

    def basis(self, like: Value, index: Value) -> Value:
        return Value(identity(len(like.entries))[:, [self._position(like.sort.rows, index)]], like.sort)

    def total(self, value: Value) -> Value:
        return _scalar(reals.bounded(self.padded.for_total(value.entries, value.sort).sum()))

    def remainder(self, bound: Value, sort: Sort) -> Value:
        if self.big_o is None:
            raise Undecided
        return Value(filled(self.shape(sort), self.big_o(bound.number)), sort)

    def sum(self, terms: Sequence) -> Value:
        if isinstance(terms.length, Fraction):
            return self._listed_sum(terms, int(terms.length))
        if isinstance(terms.lower, Polynomial):
            raise Undecided
        listed = int(max(terms.regular - terms.lower, 0))
        start = self._listed_sum(terms, listed).entries
        left = None if terms.length is None else terms.length - listed
        if left is not None and not self.region.proves(left):
            raise Undecided
        counter = len(self.region.variables)
        with self.region.unsplit():
            general = terms.at(self.region.fresh(Variable("counter")) + terms.lower + listed)
        return Value(start + each(partial(self.region.total, counter=counter, count=left), general), terms.sort)

    def _listed_sum(self, terms: Sequence, count: int) -> Value:
        total = filled(self.shape(terms.sort))
        for j in range(count):
            total = each(reals.bounded, total + terms.at(terms.lower + j))
        return Value(total, terms.sort)

    def product(self, factors: Sequence) -> Value:
        if not isinstance(factors.length, Fraction):
            raise Undecided
        result = ONE
        for j in range(int(factors.length)):
            result = reals.bounded(result * factors.at(factors.lower + j)[0, 0])
        return _scalar(result)

    def extreme_term(self, name: Literal["max", "min"], terms: Sequence) -> Value:
        if not isinstance(terms.length, Fraction):
            raise Undecided
        if terms.length < 1:
            raise Undefined
        return self.extremum(name, *(Value(terms.at(terms.lower + j), SCALAR) for j in range(int(terms.length))))

    def last(self, orbit: Orbit) -> Value:
        if not reals.is_nonnegative(orbit.steps):
            raise Undefined
        point = orbit.start
        if not isinstance(orbit.steps, Fraction):  # only a fixed point has a closed form
            if not vanishes(orbit.image(point) - point):
                raise Undecided
            return Value(point, orbit.sort)
        for _ in range(int(orbit.steps)):
            point = each(reals.bounded, orbit.image(point))
        return Value(point, orbit.sort)


def _real_power(base: Real, exponent: Real) -> Real:
    if (side := sign(base)) < 0 or (side == 0 and sign(exponent) < 0):
        raise Undefined
    if side == 0:
        return ZERO if sign(exponent) else ONE
    if isinstance(exponent, Fraction):
        if isinstance(base, Series):
            return base.raised(exponent, lambda factor: _real_power(factor, exponent))
        if isinstance(base, Fraction) and (found := reals.rational_root(base, exponent.denominator)):
            return reals.whole_power(found, exponent.numerator)
        if exponent.denominator in (1, 2, 4):
            for _ in range(exponent.denominator // 2):
                base = reals.root(base)
            return reals.whole_power(base, exponent.numerator)
    return reals.exp(reals.log(base) * exponent)


def _eigenvalues(value: Matrix) -> Matrix:
    if any(map(sign, (value - value.T).flat)):
        raise Undefined
    if matrices.is_diagonal(value):
        found = list(value.diagonal())
        ascending = [
            found.pop(next(i for i, a in enumerate(found) if all(sign(b - a) >= 0 for b in found))) for _ in value
        ]
    elif len(value) == 2:
        spread = matrices.norm(matrix([[value[0, 0] - value[1, 1], 2 * value[0, 1]]]), "F")
        ascending = [(value.trace() + spread * side) * reals.HALF for side in (-1, 1)]
    else:
        raise Undecided
    return identity(len(value)) * matrix([ascending])
