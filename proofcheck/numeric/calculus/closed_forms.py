"""Integrals that have an exact value: of polynomials, of polynomials times exponentials, and of powers."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import product

import flint

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.numeric.calculus.differentiation import LINEAR, MULTILINEAR, derivative, is_euclidean
from proofcheck.numeric.sets.terms import ONE, ZERO, at, mentions, minus, within_limit

_MAX_DEGREE = 12
_MAX_PRODUCTS = 24


def degree_in(term: n.Term, t: n.Symbol) -> int | None:
    """A bound on the degree, if the term is a polynomial in t."""
    if not mentions(term, t) or term == t:
        return int(term == t)
    if term.operator is ops.POWER:
        base, e = term.operands
        if not (isinstance(e, n.Number) and e.is_whole):
            return None
        inner = degree_in(base.operand if is_euclidean(base) and e.value % 2 == 0 else base, t)
        return None if inner is None else inner * int(e.value)
    first, *others = degrees = [degree_in(operand, t) for operand in term.operands]
    name = term.operator.name if term.operator else ""
    is_finite = not any(operand.is_infinity for operand in term.operands)
    if None in degrees or not is_finite:
        return None
    if name == "add" or name in MULTILINEAR:
        return (max if name == "add" else sum)(degree or 0 for degree in degrees)
    return first if name in (*LINEAR, "divide", "sum", "draw") and not any(others) else None


def exact_integral(body: n.Term, t: n.Symbol, a: n.Term, b: n.Term) -> n.Term | None:
    """It is undefined where the integral diverges, and where a rate that it divides by is 0."""
    degree = degree_in(body, t)
    if degree is not None and degree <= _MAX_DEGREE and not b.is_infinity:
        width = minus(b, a)
        values = (n.as_term(weight) * at(body, t, a + width * place) for place, weight in _newton_cotes(degree))
        return within_limit(n.Call(ops.MULTIPLY, width, n.added(list(values))))
    products = list(_products(body, t))
    if degree is not None or len(products) > _MAX_PRODUCTS:
        return None
    parts = [_of_product(factors, t, a, b) for factors in products]
    found = [part for part in parts if part is not None]
    return within_limit(n.added(found)) if len(found) == len(parts) else None


@cache
def _newton_cotes(degree: int) -> list[tuple[Fraction, Fraction]]:
    """Places in [0, 1], and the weights that integrate every polynomial of this degree exactly."""
    places = [Fraction(i, degree or 1) for i in range(degree + 1)]
    powers = flint.fmpq_mat([[flint.fmpq(i, degree or 1) ** k for i in range(degree + 1)] for k in range(degree + 1)])
    weights = powers.solve(flint.fmpq_mat([[flint.fmpq(1, k + 1)] for k in range(degree + 1)])).entries()
    return [(place, Fraction(int(w.p), int(w.q))) for place, w in zip(places, weights, strict=True)]


def _products(term: n.Term, t: n.Symbol) -> Iterator[list[n.Term]]:
    """Lists of factors whose products add up to the term. A polynomial stays whole."""
    if degree_in(term, t) is not None:
        yield [term]
    elif term.operator is ops.ADD:
        yield from (factors for addend in term.operands for factors in _products(addend, t))
    elif term.operator is ops.NEGATE:
        yield from ([-ONE, *factors] for factors in _products(term.operand, t))
    elif term.operator is ops.MULTIPLY or (term.operator is ops.POWER and term.exponent == n.Number("2")):
        operands = term.operands if term.operator is ops.MULTIPLY else [term.operand] * 2
        for choice in product(*(list(_products(operand, t))[: _MAX_PRODUCTS + 1] for operand in operands)):
            yield [factor for factors in choice for factor in _grouped(factors, t)]
    elif term.operator is ops.DIVIDE:
        divisors = _grouped(list(term.divisor.factors), t)
        below = [_reciprocal(_as_power(each), t) for each in (divisors if _are_scalars(divisors) else [term.divisor])]
        yield from ([*factors, *below] for factors in _products(term.operand, t))
    else:
        yield [_as_power(term)]


def _grouped(factors: list[n.Term], t: n.Symbol) -> list[n.Term]:
    """With its polynomial factors as one, since the row and the column of an inner product must stay together."""
    plain = [factor for factor in factors if degree_in(factor, t) is not None]
    others = [factor for factor in factors if degree_in(factor, t) is None]
    return [n.Call(ops.MULTIPLY, *plain), *others] if len(plain) > 1 and _are_scalars(others) else factors


def _are_scalars(terms: list[n.Term]) -> bool:
    return all(term.sort.is_scalar for term in terms)


def _as_power(term: n.Term) -> n.Term:
    return term.operand ** Fraction(1, 2) if term.operator is ops.SQRT else term


def _reciprocal(term: n.Term, t: n.Symbol) -> n.Term:
    if term.operator is ops.EXP:
        return n.Call(ops.EXP, -term.operand)
    return term.operand**-term.exponent if term.operator is ops.POWER and mentions(term, t) else term**-1


def _where_positive(term: n.Term) -> n.Term:
    """The term, with no value where it is negative."""
    return n.Call(ops.SQRT, term) ** 2


def _of_product(factors: list[n.Term], t: n.Symbol, a: n.Term, b: n.Term) -> n.Term | None:
    others = [factor for factor in factors if degree_in(factor, t) is None]
    if not _are_scalars(others):
        return None
    plain = n.multiplied([ONE, *(factor for factor in factors if degree_in(factor, t) is not None)])
    degree = degree_in(plain, t) or 0
    if not others:
        return exact_integral(plain, t, a, b)
    if any(each.operator not in (ops.EXP, ops.POWER) or degree_in(each.operand, t) != 1 for each in others):
        return None
    if all(each.operator is ops.EXP for each in others) and degree <= _MAX_DEGREE // 2:
        return _with_exponential(plain, n.added([each.operand for each in others]), t, a, b)
    (base, *exponent), *more = (each.operands for each in others)
    if more or degree or not exponent or mentions(exponent[0], t):
        return None
    rise, slope = exponent[0] + 1, at(derivative(base, t), t, ZERO)
    if b.is_infinity:
        return plain * _where_positive(at(base, t, a)) ** rise / (_where_positive(-rise) * _where_positive(slope))
    low, high = (_where_positive(at(base, t, end)) ** rise for end in (a, b))
    return None if exponent[0].is_whole else plain * (high - low) / (rise * slope)  # a whole power may have a logarithm


def _with_exponential(polynomial: n.Term, exponent: n.Term, t: n.Symbol, a: n.Term, b: n.Term) -> n.Term:
    """By parts, until the polynomial is used up."""
    rate = at(derivative(exponent, t), t, ZERO)
    fall, parts = _where_positive(-rate) if b.is_infinity else -rate, []
    for order in range((degree_in(polynomial, t) or 0) + 1):
        parts.append(polynomial / fall ** (order + 1))
        polynomial = derivative(polynomial, t)
    tail = n.Call(ops.EXP, exponent) * n.added(parts)
    return at(tail, t, a) if b.is_infinity else at(tail, t, a) - at(tail, t, b)
