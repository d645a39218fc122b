"""Derivatives of a claim's terms, written out. The result has a value only where the term is differentiable."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import INTEGRAL, TOTAL
from proofcheck.claims.defined_maps import is_partial, where_defined
from proofcheck.claims.randomness import as_expectations
from proofcheck.numeric.sets.terms import HIDDEN, ONE, ZERO, NoClosedForm, at, mentions, own_symbol, within_limit
from proofcheck.operators.sorts import UNIT, Sort

# Each is linear in its first operand, while the others stay as they are.
LINEAR = ("negate", "transpose", "trace", "expectation", "entry", "diag", TOTAL.name, INTEGRAL.name)
MULTILINEAR = ("multiply", "inner", "hadamard", "trace inner")
_MAX_MATRIX_POWER = 8


def _call(name: str, *operands: n.Operand) -> n.Term:
    operator = ops.BY_KEY[name]
    assert isinstance(operator, ops.Operator)
    return n.Call(operator, *operands)


# From a function's value and its argument, to its slope. Each is undefined at a kink.
_SLOPES: dict[str, Callable[[n.Term, n.Term], n.Term]] = {
    "exp": lambda value, _: value,
    "log": lambda _, u: ONE / u,
    "sqrt": lambda value, _: ONE / (value * 2),
    "abs": lambda value, u: u / value,
    "relu": lambda value, u: value / u,
    "tanh": lambda value, _: ONE - value**2,
    "sin": lambda _, u: _call("cos", u),
    "cos": lambda _, u: -_call("sin", u),
    "tan": lambda value, _: ONE + value**2,
    "sinh": lambda _, u: _call("cosh", u),
    "cosh": lambda _, u: _call("sinh", u),
}


def zero(sort: Sort) -> n.Term:
    return ZERO if sort.is_scalar else n.Zero(sort)


def derivative(body: n.Term, x: n.Symbol) -> n.Term:
    """By a scalar, a vector or a matrix. The variable stays free in the result."""
    result = _Rate(x, ONE).or_zero(body) if x.sort.is_scalar else _by_coordinates(body, x)
    if any(map(is_partial, n.walk(body))):  # such as log u, whose slope has a value at u = -1
        result = where_defined(body, result)
    return within_limit(result)


def differentiated(term: n.Bind) -> n.Term | None:
    """The value of a derivative or a gradient, if the rules cover its body."""
    try:
        return at(derivative(term.body, term.variable), term.variable, *term.limits)
    except NoClosedForm:
        return None


def _by_coordinates(body: n.Term, x: n.Symbol) -> n.Term:
    depth = sum(isinstance(part, n.Bind) for part in n.walk(body))
    axes = {own_symbol(f"{HIDDEN}i{depth}.{i}", role="index"): key for i, key in enumerate(x.sort) if key != UNIT}
    first, *second = (n.Call(ops.BASIS, n.Space(Sort(key, UNIT), "e_{#1}"), index) for index, key in axes.items())
    direction = first * second[0].T if second else first
    rate = _Rate(x, direction).or_zero(body)
    result = n.Call(ops.MULTIPLY, rate, direction if body.sort.is_scalar else direction.T)
    for index, key in axes.items():
        result = n.Bind(ops.SUM, result, index, 1, n.Dimension(f"{HIDDEN}n", key))
    return result


def _total(parts: Iterable[n.Term | None]) -> n.Term | None:
    present = [part for part in parts if part is not None]
    return n.added(present) if present else None


def _times(left: n.Term, right: n.Term) -> n.Term:
    return left if right == ONE else n.Call(ops.MULTIPLY, left, right)


class _Rate:
    """Of change, as x moves in one direction. None stands for 0."""

    def __init__(self, x: n.Symbol, direction: n.Term) -> None:
        self._x, self._direction = x, direction
        self._known: dict[n.Term, n.Term | None] = {}

    def of(self, term: n.Term) -> n.Term | None:
        if not mentions(term, self._x):
            return None
        if term not in self._known:
            self._known[term] = self._direction if term == self._x else self._of_operation(term)
        return self._known[term]

    def or_zero(self, term: n.Term) -> n.Term:
        rate = self.of(term)
        return zero(term.sort) if rate is None else rate

    def _of_operation(self, term: n.Term) -> n.Term | None:
        if isinstance(term, n.Bind):
            return self._of_binder(n.renamed(term, n.names_in(self._direction).keys() | {self._x}))
        if not isinstance(term, n.Call):
            raise NoClosedForm(f"no formula is known for {term}")
        operator, (u, *others) = term.operator, term.operands
        if operator is ops.ADD:
            return _total(map(self.of, term.operands))
        if operator.name in ("beside", "stacked"):
            return n.with_operands(term, list(map(self.or_zero, term.operands)))
        if operator.name in MULTILINEAR:
            return _total(self._with_rate(term, i) for i in range(len(term.operands)))
        if operator in (ops.MAX, ops.MIN):
            rest = n.Call(operator, *others) if others else u
            return self.of((u + rest + abs(u - rest) * (1 if operator is ops.MAX else -1)) / 2 if others else u)
        if operator in (ops.VARIANCE, ops.COVARIANCE):
            return self.of(as_expectations(term))
        if operator is ops.DIVIDE:
            falls = self.of(term.divisor)
            return _total([self._with_rate(term, 0), None if falls is None else -_times(term, falls) / term.divisor])
        if operator is ops.POWER:
            return self._of_power(term)
        if any(mentions(other, self._x) for other in others):
            raise NoClosedForm(f"no rule differentiates {term}")
        if operator.name in LINEAR:
            return self._with_rate(term, 0)
        rate = self.of(u)
        return None if rate is None else self._of_function(term, rate)

    def _with_rate(self, term: n.Term, i: int) -> n.Term | None:
        rate = self.of(term.operands[i])
        return None if rate is None else n.with_operands(term, [*term.operands[:i], rate, *term.operands[i + 1 :]])

    def _of_function(self, term: n.Call, rate: n.Term) -> n.Term:
        name, u = term.operator.name, term.operand
        if is_euclidean(term):
            return _inner(u, rate) / term
        if name == "root":
            return _times(term / (term.exponent * u), rate)
        if name == "det":
            return term * _call("trace", u**-1 * rate)
        if name == "tanh" and u.sort.is_vector:
            return rate - n.Call(ops.HADAMARD, n.Call(ops.HADAMARD, term, term), rate)
        if name not in _SLOPES or not u.sort.is_scalar:
            raise NoClosedForm(f"no rule differentiates {term}")
        return _times(_SLOPES[name](term, u), rate)

    def _of_power(self, term: n.Term) -> n.Term | None:
        base, e = term.operands
        whole = int(e.value) if isinstance(e, n.Number) and e.is_whole else None
        if whole is not None and whole >= 2 and is_euclidean(base):
            rate = self.of(base.operand)
            return None if rate is None else base ** (whole - 2) * whole * _inner(base.operand, rate)
        rate, growth = self.of(base), self.of(e)
        if not base.sort.is_scalar:
            return None if rate is None else _of_matrix_power(term, whole, rate)
        if rate is None or whole == 0:
            slope = None
        elif e.is_whole:
            slope = _times(e * base ** (e - 1 if whole is None else whole - 1), rate)
        else:  # a real power has no derivative at the edge of its domain
            slope = _times(e * term / base, rate)
        return _total([slope, None if growth is None else _times(term * n.Call(ops.LOG, base), growth)])

    def _of_binder(self, term: n.Bind) -> n.Term | None:
        if term.operator in (ops.DERIVATIVE, ops.GRADIENT):
            return self.of(at(derivative(term.body, term.variable), term.variable, *term.limits))
        body, s, rate = term.body, term.variable, self.of(term.body)
        if term.operator is ops.INTEGRAL and _is_proper(term):  # Leibniz's rule
            inside = None if rate is None else n.Bind(ops.INTEGRAL, rate, s, *term.limits)
            low, high = (None if (v := self.of(end)) is None else _times(at(body, s, end), v) for end in term.limits)
            return _total([inside, high, None if low is None else -low])
        if term.operator not in (ops.SUM, ops.PRODUCT, ops.DRAW) or any(end.is_infinity for end in term.limits):
            raise NoClosedForm(f"no rule differentiates {term}")
        if rate is None or term.operator is not ops.PRODUCT:
            return self._with_rate(term, 0)
        return term * n.Bind(ops.SUM, rate / body, s, *term.limits)


def _is_proper(integral: n.Bind) -> bool:
    """Whether it has two finite limits, and a body with no jump."""
    has_jump = any(part.operator is ops.INDICATOR for part in n.walk(integral.body))
    return bool(integral.limits) and not integral.upper.is_infinity and not has_jump


def is_euclidean(term: n.Term) -> bool:
    if not term.is_size:
        return False
    sort = term.operand.sort
    return sort.is_scalar or term.norm_kind == "F" or (term.norm_kind in ("", "2") and not sort.is_matrix)


def _inner(u: n.Term, v: n.Term) -> n.Term:
    if u.sort.is_matrix:
        return _call("trace", n.Call(ops.MULTIPLY, u.T, v))
    return n.Call(ops.MULTIPLY, *((u, v.T) if u.sort.is_row else (u, v) if u.sort.is_scalar else (u.T, v)))


def _of_matrix_power(term: n.Term, whole: int | None, rate: n.Term) -> n.Term | None:
    base, e = term.operands
    if e == -ONE:
        return -n.Call(ops.MULTIPLY, term, rate, term)
    if whole is None or whole > _MAX_MATRIX_POWER:
        raise NoClosedForm(f"no rule differentiates {term}")
    return _total(n.multiplied([*[base] * i, rate, *[base] * (whole - 1 - i)]) for i in range(whole))
