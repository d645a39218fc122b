"""Terms that are affine or quadratic in a variable, by their coefficients. None stands for a coefficient of 0."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.numeric.sets.terms import ONE, QUOTIENT, NoClosedForm, mentions


class Affine(NamedTuple):
    """The column `factor` x + `offset`. The factor is a scalar or a matrix, or a row if the value is a scalar."""

    factor: n.Term
    offset: n.Term | None = None


class Quadratic(NamedTuple):
    """xᵀ `square` x + ⟨`linear`, x⟩, and a constant that is left out. `square` is a scalar or a matrix."""

    square: n.Term | None = None
    linear: n.Term | None = None


def is_euclidean(term: n.Term) -> bool:
    return term.norm_kind in ("", "2", "F") and term.operand.sort.is_vector


def _times(*factors: n.Term | None) -> n.Term | None:
    return None if any(factor is None for factor in factors) else _product([f for f in factors if f is not None])


def _product(factors: Sequence[n.Term]) -> n.Term:
    return n.multiplied([factor for factor in factors if factor != ONE] or [ONE])


def _transposed(term: n.Term) -> n.Term:
    return term if term.sort.is_scalar else term.operand if term.operator is ops.TRANSPOSE else term.T


def _sum(terms: Iterable[n.Term | None]) -> n.Term | None:
    """A scalar among matrices is that multiple of the identity."""
    present = [term for term in terms if term is not None]
    if matrix := next((term for term in present if term.sort.is_square), None):
        present = [term * n.Identity(matrix.sort.rows) if term.sort.is_scalar else term for term in present]
    return n.added(present) if present else None


def _scaled(term: n.Term, x: n.Symbol) -> tuple[n.Term, n.Term] | None:
    """The constant scalar c and the term g, if this is c g."""
    if term.operator is ops.NEGATE:
        return -ONE, term.operand
    if term.operator is ops.DIVIDE and not mentions(term.divisor, x):
        return ONE / term.divisor, term.operand
    constants = [factor for factor in term.factors if factor.sort.is_scalar and not mentions(factor, x)]
    if term.operator is ops.MULTIPLY and constants:
        return _product(constants), n.multiplied([factor for factor in term.factors if factor not in constants])
    return None


def affine(term: n.Term, x: n.Symbol) -> Affine:
    """Of a vector that mentions x."""
    if term == x:
        return Affine(ONE)
    if term.operator is ops.ADD:
        parts = [affine(part, x) for part in term.operands if mentions(part, x)]
        factor = _sum(part.factor for part in parts)
        assert factor is not None
        return Affine(factor, _sum([*(p.offset for p in parts), *(p for p in term.operands if not mentions(p, x))]))
    *front, last = scaled if (scaled := _scaled(term, x)) else term.factors
    if not front or not last.sort.is_vector or any(mentions(factor, x) for factor in front):
        raise NoClosedForm
    inner = affine(last, x)
    return Affine(_product([*front, inner.factor]), _times(*front, inner.offset))


def quadratic(term: n.Term, x: n.Symbol) -> Quadratic:
    """Of a scalar."""
    if not mentions(term, x):
        return Quadratic()
    if term.operator is ops.ADD:
        parts = [quadratic(part, x) for part in term.operands]
        return Quadratic(_sum(part.square for part in parts), _sum(part.linear for part in parts))
    if scaled := _scaled(term, x):
        factor, unscaled = scaled
        return Quadratic(*(_times(factor, part) for part in quadratic(unscaled, x)))
    if term.operator is ops.INNER:
        return _inner(*term.operands, x=x)
    is_square = term.operator is ops.POWER and term.exponent == n.Number("2")
    if is_square and is_euclidean(term.operand):
        return _inner(term.operand.operand, term.operand.operand, x=x)
    first, *rest = (term.operand, term.operand) if is_square else term.factors
    if len(rest) == 1 and first.sort.is_scalar:
        return _of_product(first, rest[0], x)
    is_plain_row = first.sort.is_row and (first.operator is ops.TRANSPOSE or not mentions(first, x))
    if is_plain_row and rest and not any(factor.sort.is_scalar for factor in rest):
        return _inner(_transposed(first), n.multiplied(rest), x=x)
    raise NoClosedForm


def _inner(left: n.Term, right: n.Term, *, x: n.Symbol) -> Quadratic:
    if not mentions(left, x) or not mentions(right, x):
        constant, moving = (right, left) if mentions(left, x) else (left, right)
        return Quadratic(linear=_times(_transposed(affine(moving, x).factor), constant))
    (a, u), (b, v) = affine(left, x), affine(right, x)
    return Quadratic(_times(_transposed(a), b), _sum([_times(_transposed(a), v), _times(_transposed(b), u)]))


def _of_product(left: n.Term, right: n.Term, x: n.Symbol) -> Quadratic:
    """Of two scalars that are affine in x."""
    (left_square, a), (right_square, b) = quadratic(left, x), quadratic(right, x)
    if left_square is not None or right_square is not None or a is None or b is None:
        raise NoClosedForm
    at_zero = {x: n.Zero(x.sort)}
    linear = _sum([_times(n.substitute(left, at_zero), b), _times(n.substitute(right, at_zero), a)])
    return Quadratic(n.Call(ops.MULTIPLY, a, b.T), linear)


def extreme_eigenvalue(side: int, symmetric: n.Term) -> n.Term:
    """The largest, or the least if `side` is -1. A shift makes it the spectral norm."""
    shift = n.norm(symmetric, "1")
    identity = n.Identity(symmetric.sort.rows)
    if side > 0:
        return n.norm(shift * identity + symmetric, "2") - shift
    return shift - n.norm(shift * identity - symmetric, "2")


def degree_of(term: n.Term, x: n.Symbol) -> int | None:
    """The d for which scaling x by c > 0 scales the term by c^d, if its form shows one."""
    if term == x or not mentions(term, x):
        return 1 if term == x else 0
    found = [degree_of(operand, x) for operand in term.operands]
    degrees = [degree for degree in found if degree is not None]
    if not isinstance(term, n.Call) or len(degrees) < len(found):
        return None
    first, last = degrees[0], degrees[-1]
    if term.operator in (ops.MULTIPLY, ops.INNER):
        return sum(degrees)
    if term.operator is ops.DIVIDE:
        return first - last
    if term.operator is ops.POWER and isinstance(term.exponent, n.Number) and term.exponent.is_whole:
        return first * int(term.exponent.value)
    keeps_degree = term.is_size or term.operator in (ops.ADD, ops.NEGATE, ops.TRANSPOSE, ops.MAX, ops.MIN)
    return first if len(set(degrees)) == 1 and (keeps_degree or first == 0) else None


def in_scalars(term: n.Term, t: n.Symbol) -> n.Term:
    """With the scalar t taken out of inner products and Euclidean norms, and with no quotient that jumps."""
    if not isinstance(term, n.Call) or not mentions(term, t):
        return term
    if term.operator is QUOTIENT:
        return in_scalars(term.operand / term.divisor, t)
    if term.operator is ops.POWER and term.exponent == n.Number("2") and is_euclidean(term.operand):
        return _multiplied_out(term.operand.operand, term.operand.operand, t)
    if is_euclidean(term):
        return n.Call(ops.SQRT, _multiplied_out(term.operand, term.operand, t))
    if term.operator is ops.INNER:
        return _multiplied_out(term.operands[0], term.operands[1], t)
    scalars, arrays = ([f for f in term.factors if f.sort.is_scalar is kind] for kind in (True, False))
    if term.sort.is_scalar and arrays and arrays[0].operator is ops.TRANSPOSE and arrays[0].sort.is_row:
        inner = _multiplied_out(arrays[0].operand, n.multiplied(arrays[1:]), t)
        return _product([*(in_scalars(factor, t) for factor in scalars), inner])
    return n.with_operands(term, [in_scalars(operand, t) for operand in term.operands])


def _multiplied_out(left: n.Term, right: n.Term, t: n.Symbol) -> n.Term:
    pairs = product(_combination(left, t), _combination(right, t))
    return n.added([_product([a, b, n.Call(ops.INNER, *sorted((u, v), key=n.latex))]) for (a, u), (b, v) in pairs])


def _combination(vector: n.Term, t: n.Symbol) -> list[tuple[n.Term, n.Term]]:
    """Scalars, each with the constant vector that it multiplies."""
    if not mentions(vector, t):
        return [(ONE, vector)]
    if vector.operator is ops.ADD:
        return [pair for part in vector.operands for pair in _combination(part, t)]
    if vector.operator is ops.NEGATE:
        return [(-factor, constant) for factor, constant in _combination(vector.operand, t)]
    if vector.operator is ops.DIVIDE:
        divisor = in_scalars(vector.divisor, t)
        return [(factor / divisor, constant) for factor, constant in _combination(vector.operand, t)]
    scalars = [in_scalars(factor, t) for factor in vector.factors if factor.sort.is_scalar]
    *matrices, last = (factor for factor in vector.factors if not factor.sort.is_scalar)
    if last == vector or not last.sort.is_vector or any(mentions(matrix, t) for matrix in matrices):
        raise NoClosedForm
    return [(_product([*scalars, a]), n.multiplied([*matrices, v])) for a, v in _combination(last, t)]
