"""The functions that a derivation is written with. None of them simplifies."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from numbers import Integral
from typing import Any, TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import derivatives, entries, matrices, spelling
from proofcheck.claims import nodes as n
from proofcheck.claims.finite_sets import size_of
from proofcheck.claims.nodes import Head, Operand, Relation, SelectedMap, Symbol, Term
from proofcheck.claims.randomness import distribution_named
from proofcheck.errors import ProofcheckError
from proofcheck.operators import linear
from proofcheck.operators.matrices import TRACE

_NORM_KINDS: dict[object, ops.NormKind] = {None: "", 1: "1", 2: "2", "op": "2", "F": "F", "inf": "inf", math.inf: "inf"}

Event: TypeAlias = "Relation | Term | Sequence[Relation | Term]"  # C(x) says that x is in C, and several all hold
Given: TypeAlias = Relation | Term | Sequence[Relation | Term]

I = n.Identity()
infinity = n.Infinity()
pi: Term = n.Call(ops.PI)


@dataclass(frozen=True)
class FiniteSet:
    """A set of labels, such as states. It prints as its name."""

    name: str

    @property
    def size(self) -> Symbol:
        return size_of(self.name)

    def __str__(self) -> str:
        return self.name


def several(items: Any) -> tuple[Any, ...]:
    return tuple(items) if isinstance(items, tuple | list) else (items,)


def eq(left: Operand, right: Operand) -> Relation:
    """left = right. Python's == compares how two terms are written."""
    return Relation(left, "=", right)


def ne(left: Operand, right: Operand) -> Relation:
    """left ≠ right."""
    return Relation(left, "!=", right)


def preceq(left: Operand, right: Operand) -> Relation:
    """right − left is symmetric and positive semidefinite."""
    return Relation(left, r"\preceq", right)


def prec(left: Operand, right: Operand) -> Relation:
    """right − left is symmetric and positive definite."""
    return Relation(left, r"\prec", right)


def norm(term: Operand, kind: Term | Fraction | Decimal | float | str | None = None) -> Term:
    """The proof's own norm, or the one that `kind` names: 1, 2, "inf" or "F".

    For a vector it may also be "*" for the dual norm, any exponent p ≥ 1, or a matrix that weights it.
    """
    kind = int(kind) if isinstance(kind, Integral) else kind
    is_vector = isinstance(term, Term) and term.sort.is_vector
    if is_vector and isinstance(kind, str) and kind == "*":
        return n.Call(linear.EUCLIDEAN_DUAL, term)
    if is_vector and (
        isinstance(kind, Term) or (isinstance(kind, int | Fraction | Decimal) and kind > 1 and kind != 2)
    ):
        return matrices.norm_with(n.as_term(term), n.as_term(kind))
    if not isinstance(kind, int | float | str | None) or kind not in _NORM_KINDS:
        raise ProofcheckError(f'there is no norm {kind!r}: use 1, 2, "inf" or "F", or for a vector "*" or any p > 1')
    return n.norm(term, _NORM_KINDS[kind])


def inner(left: Operand, right: Operand) -> Term:
    """The Euclidean inner product of two vectors, or tr(AᵀB) for two matrices."""
    has_matrix = any(isinstance(side, Term) and side.sort.is_matrix for side in (left, right))
    return n.Call(linear.TRACE_INNER if has_matrix else ops.INNER, left, right)


def sqrt(term: Operand) -> Term:
    return n.Call(ops.SQRT, term)


def root(term: Operand, degree: Operand) -> Term:
    """The real root of a whole degree."""
    return n.Call(ops.ROOT, term, degree)


def exp(term: Operand) -> Term:
    return n.Call(ops.EXP, term)


def log(term: Operand) -> Term:
    return n.Call(ops.LOG, term)


def relu(term: Operand) -> Term:
    """max(term, 0), of a scalar or of each entry of a vector."""
    return n.Call(ops.RELU, term)


def tanh(term: Operand) -> Term:
    """Of a scalar, or of each entry of a vector."""
    return n.Call(ops.TANH, term)


def sin(term: Operand) -> Term:
    return n.Call(ops.SIN, term)


def cos(term: Operand) -> Term:
    return n.Call(ops.COS, term)


def tan(term: Operand) -> Term:
    return n.Call(ops.TAN, term)


def sinh(term: Operand) -> Term:
    return n.Call(ops.SINH, term)


def cosh(term: Operand) -> Term:
    return n.Call(ops.COSH, term)


def factorial(count: Operand) -> Term:
    return n.Call(ops.FACTORIAL, count)


def binomial(size: Operand, chosen: Operand) -> Term:
    """Of whole numbers. It is 0 unless 0 ≤ chosen ≤ size."""
    return n.Call(ops.BINOMIAL, size, chosen)


def iterate(function: Head | SelectedMap, count: Operand, start: Operand) -> Term:
    """The map, applied `count` times to `start`."""
    head = function.head if isinstance(function, SelectedMap) else function
    if not isinstance(head, Head) or isinstance(head, n.Set) or head.domain != (head.sort,):
        raise ProofcheckError(f"iterate needs a map from one sort to itself, not {head!r}")
    variable = Symbol("u", head.sort)  # the body's other symbols are indices, so it captures none
    return n.Bind(ops.ITERATE, function(variable), variable, count, n.fit(n.as_term(start), head.sort))


def maximum(*terms: Operand) -> Term:
    return n.Call(ops.MAX, *terms)


def minimum(*terms: Operand) -> Term:
    return n.Call(ops.MIN, *terms)


def summation(body: Operand, index: Symbol, first: Operand, last: Operand) -> Term:
    """The sum of `body` as `index` runs from `first` to `last`, which may be `infinity`."""
    return n.Bind(ops.SUM, body, index, first, last)


def derivative(body: Operand, variable: Symbol) -> Term:
    """By a scalar, or the gradient by a vector or a matrix, with every other symbol held fixed."""
    if not isinstance(variable, Symbol):
        raise ProofcheckError(f"a derivative is taken by a declared symbol, not by {variable!r}")
    return derivatives.derivative(n.as_term(body), variable)


def integral(body: Operand, variable: Symbol, *limits: Operand) -> Term:
    """From a lower limit to an upper one, which may be `infinity`. With no limits, over all values of the variable."""
    return n.Bind(ops.INTEGRAL, body, variable, *limits)


def product(body: Operand, index: Symbol, first: Operand, last: Operand) -> Term:
    """The product of the scalar `body` as `index` runs from `first` to `last`."""
    return n.Bind(ops.PRODUCT, body, index, first, last)


def sum_over(body: Operand, element: Symbol, labels: FiniteSet) -> Term:
    """The sum of `body` as `element` runs over a finite set."""
    if not isinstance(labels, FiniteSet):
        raise ProofcheckError(f"sum_over takes what finite_set returned, not {labels!r}: for a range, use summation")
    return summation(body, element, 1, labels.size)


def supremum(body: Operand, variable: Symbol, *where: Any) -> Term:
    """Over the values of `variable` that lie in each set of `where`, and meet each of its relations.

    For an index, `where` is its first and last value, or a finite set.
    """
    return _extremum(ops.SUPREMUM, ops.LARGEST_TERM, body, variable, where)


def infimum(body: Operand, variable: Symbol, *where: Any) -> Term:
    """Its variable runs as that of `supremum` does."""
    return _extremum(ops.INFIMUM, ops.LEAST_TERM, body, variable, where)


def maximum_over(body: Operand, variable: Symbol, *where: Any) -> Term:
    """The `supremum`, where it is attained."""
    return _extremum(ops.MAXIMUM, ops.LARGEST_TERM, body, variable, where)


def minimum_over(body: Operand, variable: Symbol, *where: Any) -> Term:
    """The `infimum`, where it is attained."""
    return _extremum(ops.MINIMUM, ops.LEAST_TERM, body, variable, where)


def expectation(term: Operand, *, given: Given = (), draw: tuple[Symbol, str] | None = None) -> Term:
    """`given` holds random quantities, events and members of a filtration.

    With `draw=(z, "D")` it is the mean over a new draw z from the distribution of that name, which may be any.
    """
    if draw is None:
        return n.Call(ops.EXPECTATION, term, *_conditions(given))
    if len(several(draw)) != 2 or several(given) or getattr(draw[0], "role", "") != "real":
        raise ProofcheckError('draw is a declared symbol and a name, such as (z, "D"), and cannot go with given')
    variable, distribution = draw
    return n.Bind(ops.DRAW, term, variable, distribution_named(spelling.spelled(distribution)))


def probability(event: Event, *, given: Given = ()) -> Term:
    return n.Call(ops.PROBABILITY, as_event(event), *_conditions(given))


def variance(term: Operand, *, given: Given = ()) -> Term:
    return n.Call(ops.VARIANCE, term, *_conditions(given))


def covariance(left: Operand, right: Operand, *, given: Given = ()) -> Term:
    return n.Call(ops.COVARIANCE, left, right, *_conditions(given))


def indicator(event: Event) -> Term:
    """1 where the event holds, and 0 elsewhere."""
    return n.Call(ops.INDICATOR, as_event(event))


def union(*events: Event) -> Term:
    """The event that at least one of these holds."""
    return _joined(ops.UNION, events)


def O(bound: Operand) -> Term:  # noqa: E743
    """A term of size at most a constant times |bound|, for all small enough values of the small parameter."""
    return n.Call(ops.BIG_O, bound, 0)


def hadamard(left: Operand, right: Operand) -> Term:
    """The entrywise product of two vectors or matrices."""
    return n.Call(ops.HADAMARD, left, right)


def entry(array: Operand, *indices: Operand) -> Term:
    """Counted from 1: `entry(x, i)` of a vector, and `entry(A, i, j)` of a matrix."""
    return n.Call(ops.ENTRY, array, *indices)


def ones(size: n.Dimension | None = None) -> Term:
    """The vector of ones. With no size it takes the one that its place needs, as `I` does."""
    if not isinstance(size, n.Dimension | None):
        raise ProofcheckError(f"the size of ones is a declared dimension, not {size!r}")
    return n.ones() if size is None else n.ones(size.key)


def diag(vector: Operand) -> Term:
    """The diagonal matrix with these entries."""
    return n.Call(ops.DIAG, vector)


def magnitudes(array: Operand) -> Term:
    """The absolute value of each entry of a vector or a matrix."""
    return n.Call(ops.MAGNITUDES, array)


def entrywise(left: Operand, op: n.Sign, right: Operand) -> Relation:
    """A relation that holds for each entry, such as `entrywise(A * x, "<=", b)`."""
    return entries.entrywise(left, op, right)


def trace(matrix: Operand) -> Term:
    return n.Call(TRACE, matrix)


def det(matrix: Operand) -> Term:
    return n.Call(linear.DETERMINANT, matrix)


def eigmin(matrix: Operand) -> Term:
    """The least eigenvalue of a symmetric matrix."""
    return n.Call(linear.LEAST_EIGENVALUE, matrix)


def eigmax(matrix: Operand) -> Term:
    """The largest eigenvalue of a symmetric matrix."""
    return n.Call(linear.LARGEST_EIGENVALUE, matrix)


def svmin(matrix: Operand) -> Term:
    """The least singular value of a square matrix. The largest is `norm(matrix, 2)`."""
    return n.Call(linear.LEAST_SINGULAR_VALUE, matrix)


def block(*rows: Term | int | Sequence[Operand]) -> Term:
    """The matrix with these rows of scalars or blocks. A lone cell is a row, so `block(x, y)` is a column."""
    return matrices.written_out([[n.as_term(cell) for cell in several(row)] for row in rows])


def maxabs(matrix: Operand) -> Term:
    """The largest absolute value of an entry."""
    return n.Call(ops.MAXABS, matrix)


def eigval(matrix: Operand) -> Term:
    """The diagonal matrix of the eigenvalues of a symmetric matrix, in ascending order."""
    return n.Call(ops.EIGENVALUES, matrix)


def eigvec(matrix: Operand) -> Term:
    """An orthogonal matrix of eigenvectors that go with `eigval`."""
    return n.Call(ops.EIGENVECTORS, matrix)


def as_event(given: object) -> Term:
    if isinstance(given, tuple | list):
        return _joined(ops.INTERSECTION, given)
    if isinstance(given := n.as_relation(given), Relation) and not any(side.is_event for side in given.operands):
        return n.event(given)
    if isinstance(given, bool):
        raise ProofcheckError(f"Python has turned this relation into {given}: write eq(a, b) for a == b")
    if not (isinstance(given, Term) and given.is_event):
        raise ProofcheckError(f"{given!r} is not an event: write a relation such as X >= t, or C(x) for x in C")
    return given


def guard_of(variable: Symbol, where: Sequence[object]) -> list[Term]:
    """The events that say where a variable runs. A set stands for the event that the variable is in it."""
    return [as_event(each(variable) if isinstance(each, Head | SelectedMap) else each) for each in where]


def _joined(operator: ops.Operator, events: Sequence[object]) -> Term:
    if not events:
        raise ProofcheckError(f"the {operator.name} of no events is not an event here: give at least one")
    return as_event(events[0]) if len(events) == 1 else n.Call(operator, *map(as_event, events))


def _conditions(given: Given) -> list[Term]:
    conditions = map(n.as_relation, several(given))
    return [as_event(each) if isinstance(each, Relation | bool) else n.as_term(each) for each in conditions]


def _limits(where: Sequence[Any]) -> Sequence[Operand]:
    if len(where) == 1 and isinstance(where[0], FiniteSet):
        return 1, where[0].size
    if len(where) != 2:
        raise ProofcheckError("an index runs from a first to a last value, or over a finite set: give one or the other")
    return where


def _extremum(over_set: ops.Binder, over_range: ops.Binder, body: Operand, variable: Symbol, where: Any) -> Term:
    if not isinstance(variable, Symbol):
        raise ProofcheckError(f"the variable of a {over_set.name} is a declared symbol, not {variable!r}")
    if variable.is_whole:
        return n.Bind(over_range, body, variable, *_limits(where))
    return n.Bind(over_set, body, variable, *guard_of(variable, where))
