"""The functions that a derivation is written with. None of them simplifies."""

import math

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.nodes import Operand, Relation, Symbol, Term
from proofcheck.errors import ProofcheckError

_NORM_KINDS: dict[object, ops.NormKind] = {None: "", 1: "1", 2: "2", "op": "2", "F": "F", "inf": "inf", math.inf: "inf"}

I = n.Identity()
infinity = n.Infinity()


def eq(left: Operand, right: Operand) -> Relation:
    """left = right. Python's == compares how two terms are written."""
    return Relation(left, "=", right)


def ne(left: Operand, right: Operand) -> Relation:
    """left ≠ right."""
    return Relation(left, "!=", right)


def norm(term: Operand, kind: int | float | str | None = None) -> Term:
    """The proof's own norm, or the one that `kind` names: 1, 2, "inf" or "F"."""
    if not isinstance(kind, int | float | str | None) or kind not in _NORM_KINDS:
        raise ProofcheckError(f'there is no norm {kind!r}: use 1, 2, "inf" or "F"')
    return n.norm(term, _NORM_KINDS[kind])


def inner(left: Operand, right: Operand) -> Term:
    """The Euclidean inner product of two vectors."""
    return n.Call(ops.INNER, left, right)


def sqrt(term: Operand) -> Term:
    return n.Call(ops.SQRT, term)


def exp(term: Operand) -> Term:
    return n.Call(ops.EXP, term)


def log(term: Operand) -> Term:
    return n.Call(ops.LOG, term)


def maximum(*terms: Operand) -> Term:
    return n.Call(ops.MAX, *terms)


def minimum(*terms: Operand) -> Term:
    return n.Call(ops.MIN, *terms)


def summation(body: Operand, index: Symbol, first: Operand, last: Operand) -> Term:
    """The sum of `body` as `index` runs from `first` to `last`, which may be `infinity`."""
    return n.Bind(ops.SUM, body, index, first, last)


def product(body: Operand, index: Symbol, first: Operand, last: Operand) -> Term:
    """The product of the scalar `body` as `index` runs from `first` to `last`."""
    return n.Bind(ops.PRODUCT, body, index, first, last)


def O(bound: Operand) -> Term:  # noqa: E743
    """A term of size at most a constant times |bound|, for all small enough values of the small parameter."""
    return n.Call(ops.BIG_O, bound, 0)


def hadamard(left: Operand, right: Operand) -> Term:
    """The entrywise product of two matrices."""
    return n.Call(ops.HADAMARD, left, right)


def maxabs(matrix: Operand) -> Term:
    """The largest absolute value of an entry."""
    return n.Call(ops.MAXABS, matrix)


def eigval(matrix: Operand) -> Term:
    """The diagonal matrix of the eigenvalues of a symmetric matrix, in ascending order."""
    return n.Call(ops.EIGENVALUES, matrix)


def eigvec(matrix: Operand) -> Term:
    """An orthogonal matrix of eigenvectors that go with `eigval`."""
    return n.Call(ops.EIGENVECTORS, matrix)
