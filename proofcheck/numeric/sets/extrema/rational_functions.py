"""Cancels and factors SymPy's quotients of polynomials with FLINT. In many symbols, SymPy itself takes minutes."""

from __future__ import annotations

from typing import Any, TypeAlias

import flint
import sympy

from proofcheck.numeric.sets.terms import NoClosedForm

Expression: TypeAlias = Any
_MAX_TERMS = 2000  # on the way
_MAX_TERMS_KEPT = 120


def cancelled(value: Expression) -> tuple[Expression, Expression]:
    """The numerator and the denominator, in lowest terms."""
    ring = _Ring(value)
    top, bottom = ring.fraction(value)
    return ring.expression(top), ring.expression(bottom)


def simplified(value: Expression) -> Expression:
    top, bottom = cancelled(value)
    return top / bottom


def factors_of_numerator(value: Expression) -> list[Expression]:
    ring = _Ring(value)
    top, _ = ring.fraction(value)
    _, factors = top.factor()
    return [ring.expression(factor) for factor, _ in factors]


def _unknowns(value: Expression) -> set[Expression]:
    if value.is_Add or value.is_Mul or (value.is_Pow and value.exp.is_Integer) or value.is_Rational:
        return {unknown for part in value.args for unknown in _unknowns(part)}
    return {value}


class _Ring:
    """Of polynomials in the symbols and the function values of an expression."""

    def __init__(self, value: Expression) -> None:
        self._unknowns = sorted(_unknowns(value), key=sympy.default_sort_key)
        self._context = flint.fmpz_mpoly_ctx.get(("x", max(len(self._unknowns), 1)), "lex")
        self._generators = dict(zip(self._unknowns, self._context.gens(), strict=False))

    def fraction(self, value: Expression) -> tuple[Any, Any]:
        one = self._context.constant(1)
        if value.is_Rational:
            return one * value.p, one * value.q
        if value in self._generators:
            return self._generators[value], one
        if value.is_Pow:
            top, bottom = (part ** abs(int(value.exp)) for part in self.fraction(value.base))
            return _in_lowest_terms(top, bottom) if value.exp > 0 else _in_lowest_terms(bottom, top)
        (top, bottom), *others = map(self.fraction, value.args)
        for a, b in others:
            top, bottom = _in_lowest_terms(top * b + a * bottom if value.is_Add else top * a, bottom * b)
        return top, bottom

    def expression(self, polynomial: Any) -> Expression:
        if len(polynomial) > _MAX_TERMS_KEPT:
            raise NoClosedForm
        return sympy.Add(
            *(
                sympy.Mul(int(factor), *(x ** int(i) for x, i in zip(self._unknowns, powers, strict=False) if i))
                for powers, factor in polynomial.terms()
            )
        )


def _in_lowest_terms(top: Any, bottom: Any) -> tuple[Any, Any]:
    if bottom.is_zero() or len(top) + len(bottom) > _MAX_TERMS:
        raise NoClosedForm
    common = top.gcd(bottom)
    common = common if bottom.leading_coefficient() > 0 else -common
    return top // common, bottom // common
