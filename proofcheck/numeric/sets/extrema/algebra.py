"""Smooth functions of one variable in SymPy: their zeros and their limits, as terms.

The functions here are inert, so SymPy does nothing but collect terms and apply the chain rule.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import TypeAlias

import sympy

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.numeric.sets.extrema.rational_functions import Expression, cancelled, factors_of_numerator, simplified
from proofcheck.numeric.sets.terms import ONE, QUOTIENT, ZERO, NoClosedForm, extreme

Signs: TypeAlias = frozenset[tuple[n.Symbol, bool]]
_LARGEST_EXPONENT = 8  # that is multiplied out
_MAX_OPERATIONS = 400
_UNSOLVED = "the turning points of a supremum or minimum in it have no closed form"
_INFINITE = (sympy.oo, -sympy.oo)


class Exp(sympy.Function):  # type: ignore[misc]
    is_positive = True

    def fdiff(self, argindex: int = 1) -> Expression:
        return self


class Log(sympy.Function):  # type: ignore[misc]
    is_real = True

    def fdiff(self, argindex: int = 1) -> Expression:
        (argument,) = self.args
        return 1 / argument


class Tanh(sympy.Function):  # type: ignore[misc]
    is_real = True

    def fdiff(self, argindex: int = 1) -> Expression:
        return 1 - self**2


class Power(sympy.Function):  # type: ignore[misc]
    """To a constant exponent. Its derivative is right where the base is not 0."""

    is_real = True

    @property
    def exponent(self) -> Expression:
        _, exponent = self.args
        return exponent

    def _eval_is_positive(self) -> bool | None:
        base, _ = self.args
        return base.is_positive or None

    def _eval_derivative(self, variable: Expression) -> Expression:
        base, exponent = self.args
        return exponent * self * base.diff(variable) / base


FUNCTIONS = {ops.EXP: Exp, ops.LOG: Log, ops.TANH: Tanh}


def argument_of(function: Expression) -> Expression:
    argument, *_ = function.args
    return argument


def literal_exponent(power: n.Term) -> int | None:
    """The exponent, if it is a small whole number that is written out."""
    exponent = power.exponent
    side, size = (-1, exponent.operand) if exponent.operator is ops.NEGATE else (1, exponent)
    is_small = isinstance(size, n.Number) and size.is_whole and size.value <= _LARGEST_EXPONENT
    return side * int(size.value) if is_small else None


def arithmetic(term: n.Term, operands: list[Expression]) -> Expression:
    """The value of a term that `is_arithmetic`."""
    first, *others = operands
    if term.operator is ops.ADD:
        return sympy.Add(*operands)
    if term.operator is ops.MULTIPLY:
        return sympy.Mul(*operands)
    if term.operator is ops.NEGATE:
        return -first
    return first ** literal_exponent(term) if term.operator is ops.POWER else first / others[0]


def is_arithmetic(term: n.Term) -> bool:
    if not all(operand.sort.is_scalar for operand in term.operands):
        return False
    if term.operator is ops.POWER:
        return literal_exponent(term) is not None
    return term.operator in (ops.ADD, ops.MULTIPLY, ops.NEGATE, ops.DIVIDE)


class Algebra:
    """Each constant that is not a sum, product or quotient is one SymPy symbol, with what is known of its sign."""

    def __init__(self, signs: Signs, variable: Expression = None) -> None:
        self.variable = variable
        self._signs = dict(signs)
        self._symbols: dict[n.Term, Expression] = {}
        self._terms: dict[Expression, n.Term] = {}

    def constant(self, term: n.Term) -> Expression:
        if isinstance(term, n.Number):
            return sympy.Rational(term.value)
        if is_arithmetic(term):
            value = arithmetic(term, list(map(self.constant, term.operands)))
            if value.has(sympy.zoo, sympy.nan):
                raise NoClosedForm("it has a quotient by 0")
            return value
        if term not in self._symbols:
            symbol = sympy.Symbol(f"c{len(self._symbols):03}", **{self._sign_of(term): True})
            self._symbols[term], self._terms[symbol] = symbol, term
        return self._symbols[term]

    def _sign_of(self, term: n.Term) -> str:
        if self._signs.get(term) or term.operator is ops.EXP or isinstance(term, n.Dimension):
            return "positive"
        return "nonnegative" if term in self._signs or term.is_size or term.operator is ops.SQRT else "real"

    def term(self, value: Expression) -> n.Term:
        """Of an expression without the variable."""
        if value.is_Rational:
            return n.as_term(Fraction(value.p, value.q))
        if value.is_Symbol:
            return self._terms[value]
        parts = list(map(self.term, value.args))
        if value.is_Add or value.is_Mul:
            return n.added(parts) if value.is_Add else n.multiplied(parts)
        if value.is_Pow or isinstance(value, Power):
            return n.Call(ops.POWER, *parts)
        return n.Call(next(op for op, kind in FUNCTIONS.items() if isinstance(value, kind)), *parts)

    def zeros(self, value: Expression) -> list[n.Term]:
        """For any values of the constants, these include every zero, unless the expression is 0 throughout."""
        if not value.has(self.variable):
            return []
        if sympy.count_ops(value) > _MAX_OPERATIONS:
            raise NoClosedForm("the body of a supremum or minimum in it is too long")
        functions = sorted(self._outermost_functions(value), key=sympy.default_sort_key)
        inert = {function: sympy.Symbol(f"g{i}") for i, function in enumerate(functions)}
        factors = factors_of_numerator(value.xreplace(inert))
        meanings = {symbol: function for function, symbol in inert.items()}
        return list(dict.fromkeys(zero for factor in factors for zero in self._zeros_of_factor(factor, meanings)))

    def _outermost_functions(self, value: Expression) -> set[Expression]:
        if isinstance(value, sympy.Function):
            return {value}
        return {function for part in value.args for function in self._outermost_functions(part)}

    def _zeros_of_factor(self, factor: Expression, meanings: dict[Expression, Expression]) -> Iterable[n.Term]:
        t = self.variable
        moving = [symbol for symbol, function in meanings.items() if factor.has(symbol) and function.has(t)]
        factor = factor.xreplace({s: self.constant(self.term(f)) for s, f in meanings.items() if not f.has(t)})
        if not moving:
            return self._roots(sympy.Poly(factor, t))
        first, function = moving[0], meanings[moving[0]]
        if len(moving) == 1 and not factor.has(t):
            return [zero for root in self._roots(sympy.Poly(factor, first)) for zero in self._solutions(function, root)]
        if not factor.has(t) and all(isinstance(meanings[symbol], Exp) for symbol in moving):
            return self._where_exponentials_cancel(sympy.Poly(factor, *moving), [meanings[s] for s in moving])
        if not factor.has(t) and all(isinstance(meanings[symbol], Log) for symbol in moving):
            return self._where_logarithms_cancel(sympy.Poly(factor, *moving), [meanings[s] for s in moving])
        if isinstance(function, Power):
            base, exponent = function.args
            if exponent == sympy.S.Half:
                return self._where_a_root_cancels(sympy.Poly(factor, first), base, meanings)
            if len(moving) == 1 and (slope := simplified(base / t)).is_Rational:
                return self._where_powers_cancel(sympy.Poly(factor, t, first), slope, exponent)
        raise NoClosedForm(_UNSOLVED)

    def _where_a_root_cancels(
        self, polynomial: Expression, radicand: Expression, meanings: dict[Expression, Expression]
    ) -> list[n.Term]:
        """a + b√g is 0 only where a² − b²g is. If that is so throughout, it changes sign only with b or at g = 0."""
        a, b = (
            sympy.Add(*(c * radicand ** (i // 2) for (i,), c in polynomial.terms() if i % 2 == odd)).xreplace(meanings)
            for odd in (0, 1)
        )
        return [*self.zeros(a**2 - b**2 * radicand), *self.zeros(b), *self.zeros(radicand)]

    def _roots(self, polynomial: Expression) -> Iterator[n.Term]:
        coefficients = polynomial.all_coeffs()
        degree, lead, last = len(coefficients) - 1, coefficients[0], coefficients[-1]
        if degree == 1:
            yield self._quotient(-last, lead)
        elif degree == 2:
            _, middle, _ = coefficients
            spread = self.constant(self._root_if_real(simplified(middle**2 - 4 * lead * last)))
            yield from (self._quotient(spread * side - middle, 2 * lead) for side in (1, -1))
            if not lead.is_nonzero and middle != 0:
                yield self._quotient(-last, middle)
        elif degree > 2 and not any(coefficients[1:-1]):
            root = n.Call(ops.ROOT, abs(self._quotient(last, lead)), degree)
            yield from (root, -root)
        elif degree > 2:
            raise NoClosedForm("a supremum or minimum in it needs the roots of a polynomial of high degree")

    def _root_if_real(self, value: Expression) -> n.Term:
        return n.Call(ops.SQRT, self.term(value) if value.is_nonnegative else extreme(1, [self.term(value), ZERO]))

    def _quotient(self, top: Expression, bottom: Expression) -> n.Term:
        top, bottom = cancelled(top / bottom)
        if bottom == 1:
            return self.term(top)
        if bottom.is_nonzero:
            return self.term(top) / self.term(bottom)
        return n.Call(QUOTIENT, self.term(top), self.term(bottom), ZERO)

    def _solutions(self, function: Expression, value: n.Term) -> list[n.Term]:
        """Where the function has this value."""
        argument, known = argument_of(function), self.constant(value)
        targets: list[n.Term] = []
        if isinstance(function, Log):
            targets = [n.Call(ops.EXP, value)]
        elif isinstance(function, Exp) and not known.is_nonpositive:
            targets = [n.Call(ops.LOG, abs(value))]
        elif isinstance(function, Tanh) and known not in (1, -1):
            targets = [n.Call(ops.LOG, abs((ONE + value) / (ONE - value))) / 2]
        elif isinstance(function, Power) and function.exponent != 0:
            size = ZERO if known == 0 else abs(value) ** self.term(1 / function.exponent)
            targets = [size, -size]
        return [zero for target in targets for zero in self.zeros(argument - self.constant(target))]

    def _where_exponentials_cancel(self, polynomial: Expression, functions: list[Expression]) -> list[n.Term]:
        (first, a), (second, b) = _two_terms(polynomial)
        exponent = sum((i - j) * argument_of(function) for i, j, function in zip(first, second, functions, strict=True))
        return self._solutions(Exp(exponent), self._quotient(-b, a))

    def _where_logarithms_cancel(self, polynomial: Expression, functions: list[Expression]) -> list[n.Term]:
        """For c (m log f + k log g + ...) + d, with small whole numbers m, k, ..."""
        scale, *_ = factors = [polynomial.coeff_monomial(symbol) for symbol in polynomial.gens]
        powers = [simplified(factor / scale) for factor in factors]
        if polynomial.total_degree() != 1 or not all(power in (1, -1, 2, -2) for power in powers):
            raise NoClosedForm(_UNSOLVED)
        product = sympy.Mul(*(argument_of(log) ** power for power, log in zip(powers, functions, strict=True)))
        return self._solutions(Log(product), self._quotient(-polynomial.coeff_monomial(1), scale))

    def _where_powers_cancel(self, polynomial: Expression, slope: Expression, exponent: Expression) -> list[n.Term]:
        """For a polynomial of two terms in t and (slope t)^exponent."""
        ((i, j), a), ((k, m), b) = _two_terms(polynomial)
        power = Power(slope * self.variable, i - k + (j - m) * exponent)
        return [ZERO, *self._solutions(power, self._quotient(-b * slope ** (i - k), a))]

    def limit(self, value: Expression, end: n.Term | None, direction: int, divisors: list[n.Term]) -> Expression:
        """As the variable moves in this direction to the end, or for ever. None if it is not known.

        It is right where none of the terms that are added to `divisors` is 0.
        """
        far = sympy.Symbol("far", positive=True)
        point = direction * far if end is None else self.constant(end) - direction / far
        return self._limit(value.xreplace({self.variable: point}), far, divisors)

    def _limit(self, value: Expression, far: Expression, divisors: list[n.Term]) -> Expression:
        if not value.has(far):
            return value
        if not value.has(sympy.Function):
            top, bottom = (sympy.Poly(part, far) for part in cancelled(value))
            divisors.append(self.term(bottom.LC()))
            excess, ratio = top.degree() - bottom.degree(), top.LC() / bottom.LC()
            return _if_known(ratio * sympy.oo) if excess > 0 else ratio if excess == 0 else sympy.S.Zero
        if value.is_Mul:
            decaying, rest = value.as_independent(Exp)[::-1]
            is_simple = isinstance(decaying, Exp) and argument_of(decaying).is_polynomial(far)
            if is_simple and not rest.has(sympy.Function) and self._limit(decaying, far, divisors) == 0:
                return sympy.S.Zero
        limits = [self._limit(part, far, divisors) for part in value.args]
        if any(limit is None for limit in limits):
            return None
        if isinstance(value, sympy.Function):
            return _limit_of_function(value, *limits)
        if value.is_Pow and value.exp < 0 and not (limits[0].is_nonzero or limits[0] in _INFINITE):
            return None
        return _if_known(value.func(*limits))


def _two_terms(polynomial: Expression) -> list[tuple[tuple[int, ...], Expression]]:
    if len(terms := polynomial.terms()) != 2:
        raise NoClosedForm(_UNSOLVED)
    return list(terms)


def _if_known(limit: Expression) -> Expression:
    """None for 0 × ∞, ∞ − ∞, and ∞ times a constant of unknown sign."""
    return limit if limit in _INFINITE or not limit.has(*_INFINITE, sympy.nan, sympy.zoo) else None


def _limit_of_function(function: Expression, argument: Expression, exponent: Expression = None) -> Expression:
    if isinstance(function, Power):
        if argument == sympy.oo and (exponent.is_positive or exponent.is_negative):
            return sympy.oo if exponent.is_positive else sympy.S.Zero
        if argument == 0 and exponent.is_positive:
            return sympy.S.Zero
        return Power(argument, exponent) if argument.is_positive else None
    if isinstance(function, Log):
        return sympy.oo if argument == sympy.oo else Log(argument) if argument.is_positive else None
    if argument in _INFINITE:
        return sympy.exp(argument) if isinstance(function, Exp) else sympy.sign(argument)
    return function.func(argument)
