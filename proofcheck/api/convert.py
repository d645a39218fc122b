"""Stock SymPy expressions as claims. The conversion is explicit, since SymPy may already have simplified them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce
from itertools import islice
from typing import Any, NoReturn

import sympy
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.logic.boolalg import BooleanAtom
from sympy.matrices.expressions.matexpr import MatrixElement

from proofcheck import operators as ops
from proofcheck.api.callsite import CallSite
from proofcheck.api.proof import Proof
from proofcheck.claims import nodes as n
from proofcheck.claims import spelling
from proofcheck.claims.nodes import Dimension, Head, Relation, Symbol, Term
from proofcheck.claims.statements import Name
from proofcheck.claims.steps import Step
from proofcheck.errors import ProofcheckError
from proofcheck.operators.sorts import SCALAR, SHARED, UNIT, Sort

_SIGNS = {"positive": "above", "nonnegative": "at_least", "negative": "below", "nonpositive": "at_most"}
_OPERATORS = {getattr(sympy, name): operator for operator in ops.OPERATORS for name in operator.sympy}
_BINDERS = {getattr(sympy, name): binder for binder in ops.BINDERS for name in binder.sympy}

# Each with the number of its operands that come before the condition.
_AVERAGES = {"Expectation": (ops.EXPECTATION, 1), "Probability": (ops.PROBABILITY, 1)}
_AVERAGES |= {"Variance": (ops.VARIANCE, 1), "Covariance": (ops.COVARIANCE, 2)}


def from_sympy(expression: Any, proof: Proof, *, symbols: Mapping[Any, Any] | None = None) -> Any:
    """A stock SymPy expression or relation, as a term or a relation of the proof.

    A symbol stands for the one that `symbols` gives it, or else for the proof's symbol of that name. Any other is
    declared, with its sign and its shape.
    """
    if not isinstance(proof, Proof) or not isinstance(symbols, Mapping | None):
        raise ProofcheckError("call from_sympy(expression, proof), with an optional dictionary as symbols")
    if isinstance(expression, BooleanAtom | bool):
        raise ProofcheckError(
            f"SymPy has turned this relation into {expression}: build it as in Le(a, b, evaluate=False)"
        )
    before = proof._context
    try:
        return _Conversion(proof, symbols or {}).whole(expression)
    except ProofcheckError:
        proof._context = before  # a refused expression declares nothing
        raise


class _Conversion:
    def __init__(self, proof: Proof, given: Mapping[Any, Any]) -> None:
        self.proof, self.given = proof, dict(given)
        self.keys: dict[Any, str] = {sympy.S.One: UNIT}  # the dimension of each size
        self.owners: dict[str, Any] = {}  # the stock symbol of each name
        self.enclosing: list[tuple[Symbol, Term, Term]] = []  # the variable and limits of each sum or product around

    def whole(self, expression: Any) -> Term | Relation:
        if isinstance(expression, sympy.Basic):
            # Shapes come first, so that a size that is also used as a number is a dimension.
            matrices = sorted(expression.atoms(sympy.MatrixSymbol), key=lambda m: (self.known(m) is None, m.name))
            for matrix in matrices:
                self.matrix(matrix)
            constants = expression.atoms(sympy.Identity, sympy.ZeroMatrix)
            for size in sympy.ordered(size for matrix in constants for size in matrix.shape):
                self.key(size)
        return self.relation(expression) if isinstance(expression, Relational) else self.term(expression)

    def relation(self, e: Any) -> Relation:
        return Relation(self.term(e.lhs), "=" if e.rel_op == "==" else e.rel_op, self.term(e.rhs))

    def event(self, e: Any) -> Term:
        if isinstance(e, sympy.And | sympy.Or):
            return n.Call(ops.INTERSECTION if isinstance(e, sympy.And) else ops.UNION, *map(self.event, e.args))
        if not isinstance(e, Relational):
            _refuse(e, "an event is made of relations, with & and |")
        return n.event(self.relation(e))

    def random(self, e: Any) -> Term:
        kind = type(e).__name__
        if kind == "RandomSymbol":
            if (known := self.known(e)) is None:
                if getattr(e.pspace, "distribution", None) is not None:
                    _refuse(e, "its distribution does not carry over, so declare it in the proof first")
                known = self.proof.scalar(_spelled(e), random=True)
            if not isinstance(known, Term) or not known.sort.is_scalar or not self.proof._context.is_random(known):
                _refuse(e, "the proof's symbol of this name is not a random scalar, so rename one")
            return known
        if kind not in _AVERAGES:
            return self.other(e)
        operator, count = _AVERAGES[kind]
        arguments = iter(e.args)
        own = [*map(self.event if operator is ops.PROBABILITY else self.term, islice(arguments, count))]
        given = (self.term(each) if isinstance(each, sympy.Expr) else self.event(each) for each in arguments)
        return n.Call(operator, *own, *given)

    def term(self, e: Any) -> Term:
        if isinstance(e, Term) or not isinstance(e, sympy.Basic) or e.is_Rational:
            return n.as_term(e)
        if e in self.given:
            return n.as_term(self.given[e])
        if e.is_Float:
            _refuse(e, "a float is not exact, so write it as a Rational")
        if isinstance(e, sympy.MatrixSymbol):
            return self.matrix(e)
        if isinstance(e, sympy.Idx) and e.lower is not None and self.known(e.label) is None:
            _refuse(e, "its range does not carry over, so declare it in the proof first")
        if isinstance(e, sympy.Symbol | sympy.Idx):
            return self.scalar(e.label if isinstance(e, sympy.Idx) else e)
        if isinstance(e, sympy.Indexed):
            return n.Apply(self.head(e.base, len(e.indices), ()), *map(self.term, e.indices))
        if isinstance(e, AppliedUndef):
            arguments = [self.term(argument) for argument in e.args]
            return n.Apply(self.head(e.func, 0, tuple(argument.sort for argument in arguments)), *arguments)
        if type(e).__module__.startswith("sympy.stats"):  # by name, since that package is slow to load
            return self.random(e)
        if type(e) in _BINDERS:
            return self.iterated(e)
        if isinstance(e, sympy.Add):
            return n.Call(ops.ADD, *map(self.term, e.args if e.is_Matrix or e.atoms(Term) else e.as_ordered_terms()))
        if isinstance(e, sympy.Mul) or (isinstance(e, sympy.Pow) and e.exp.is_Rational and e.exp < 0):
            return self.product(e)
        return self.other(e)

    def other(self, e: Any) -> Term:
        if isinstance(e, sympy.Pow | sympy.MatPow):
            base = self.term(e.base)
            is_root = e.exp == sympy.S.Half and base.sort.is_scalar
            return n.Call(ops.SQRT, base) if is_root else n.power(base, self.term(e.exp))
        if isinstance(e, sympy.log):
            has_base = len(e.args) > 1
            return self.term(e.doit()) if has_base else n.Call(ops.LOG, *map(self.term, e.args))
        if e is sympy.pi:
            return n.Call(ops.PI)
        if e is sympy.E:
            return n.Call(ops.EXP, 1)
        if isinstance(e, sympy.Identity):
            return n.as_term(1) if e.rows == 1 else n.Identity(self.key(e.rows))
        if isinstance(e, sympy.ZeroMatrix):
            return n.fit(n.as_term(0), Sort(*map(self.key, e.shape)))
        if isinstance(e, sympy.HadamardProduct):
            return reduce(lambda left, right: n.Call(ops.HADAMARD, left, right), map(self.term, e.args))
        if isinstance(e, sympy.DotProduct):
            return n.Call(ops.INNER, *(self.term(vector if vector.cols == 1 else vector.T) for vector in e.args))
        if isinstance(e, MatrixElement | sympy.Trace | sympy.UnevaluatedExpr):
            operand, *_ = e.args
            if isinstance(e, sympy.UnevaluatedExpr) or operand.shape == (1, 1):
                return self.term(operand)
        if type(e) in _OPERATORS:
            return n.Call(_OPERATORS[type(e)], *map(self.term, e.args))
        if isinstance(e, sympy.Order):
            _refuse(e, "SymPy's O drops what its constant depends on, so add proofcheck.O(...) afterwards")
        _refuse(e, f"claims have no {type(e).__name__}, so declare a symbol for it and pass that in symbols")

    def product(self, e: Any) -> Term:
        """SymPy keeps a - b as a + (-1)·b, and a/b as a·b⁻¹."""
        above, below, negative = [], [], False
        for factor in sympy.Mul.make_args(e):
            if factor.is_Rational:
                negative ^= bool(factor < 0)
                if abs(factor.p) != 1:
                    above.append(n.as_term(abs(factor.p)))
                if factor.q != 1:
                    below.append(n.as_term(factor.q))
            elif isinstance(factor, sympy.Pow) and factor.exp.is_Rational and factor.exp < 0:
                base = self.term(factor.base)
                if not base.sort.is_scalar:
                    above.append(self.other(factor))
                else:
                    power = sympy.Pow(factor.base, -factor.exp, evaluate=False)
                    below.append(base if factor.exp == -1 else self.other(power))
            else:
                above.append(self.term(factor))
        result = n.Call(ops.DIVIDE, _multiplied(above), _multiplied(below)) if below else _multiplied(above)
        return n.Call(ops.NEGATE, result) if negative else result

    def iterated(self, e: Any) -> Term:
        *inner, (variable, lower, upper) = e.limits
        limits = self.term(lower), n.Infinity() if upper is sympy.oo else self.term(upper)
        is_finite = all(map(n.is_whole, limits))  # `Bind` itself refuses other limits that are not whole
        if is_finite and not self.are_in_order(*limits):
            reason = "SymPy gives reversed limits a meaning of its own"
            _refuse(e, f"{reason}, so put the lower limit first, or assume that {limits[1]} >= {limits[0]} - 1")
        index, outer = Symbol(_spelled(variable), SCALAR, "index"), (self.given, self.enclosing)
        self.given = {**self.given, variable: index}
        self.enclosing = [*self.enclosing, (index, *limits)]
        body = self.term(e.func(e.function, *inner) if inner else e.function)
        self.given, self.enclosing = outer
        return n.Bind(_BINDERS[type(e)], body, index, *limits)

    def are_in_order(self, lower: Term, upper: Term) -> bool:
        """Whether upper ≥ lower − 1 is proved. Below that SymPy takes minus the sum between them, and a claim 0."""
        from proofcheck.prove import prove  # slow to load, and most expressions have no sum

        renamed: dict[Symbol, Term] = {}  # a bound variable may hide an index of the proof, which has another range
        ranges = []
        for depth, (variable, *limits) in enumerate(self.enclosing, 1):
            fresh = Symbol(variable.name, SCALAR, "integer", serial=depth)
            ends = zip((">=", "<="), limits, strict=True)
            ranges += [Relation(fresh, sign, n.substitute(limit, renamed)) for sign, limit in ends if limit.is_whole]
            renamed[variable] = fresh
        claim = n.substitute(upper, renamed) >= n.substitute(lower, renamed) - 1
        step = Step(CallSite().place, self.proof._context, "", claim.op, "", claim, conditions=tuple(ranges))
        return prove(step, thorough=False) is not None

    def known(self, stock: Any, name: str | None = None) -> Any:
        if stock in self.given:
            return self.given[stock]
        spelled = spelling.identity_of(name or _spelled(stock))
        if self.owners.setdefault(spelled, stock) != stock:
            _refuse(stock, "two different symbols have this name, so rename one")
        return next(
            (d for d in reversed(self.proof._context.declared) if spelling.identity_of(d.name) == spelled), None
        )

    def scalar(self, stock: Any) -> Term:
        if isinstance(known := self.known(stock), Head):
            _refuse(stock, "the proof has a map or a family of this name, so rename the symbol")
        if known is not None:
            if stock.is_commutative and not known.sort.is_scalar:
                _refuse(stock, f"it is a {known.sort} in the proof and SymPy let it commute, so use a MatrixSymbol")
            return n.as_term(known)
        sign = next((sign for sign in _SIGNS if getattr(stock, f"is_{sign}")), None)
        flags = {flag: True for flag in (sign, "integer", "nonzero") if flag and getattr(stock, f"is_{flag}")}
        expressible = sympy.Symbol("_", real=True, **flags).assumptions0
        if not stock.assumptions0.items() <= expressible.items():
            _refuse(stock, "only signs and wholeness carry over, so declare it in the proof first")
        if stock.is_integer and not stock.is_nonnegative:
            _refuse(stock, "an integer needs a lower bound, so make it nonnegative or declare it in the proof first")
        declare = self.proof.integer if stock.is_integer else self.proof.scalar
        symbol: Term = declare(_spelled(stock), **({_SIGNS[sign]: 0} if sign else {}))
        if not isinstance(symbol, Symbol):
            _refuse(stock, "its name has an index of the proof in it, so use IndexedBase or pass the member in symbols")
        if stock.is_nonzero and not sign:
            self.proof.assume(Relation(symbol, "!=", 0))
        return symbol

    def matrix(self, stock: Any) -> Term:
        known = self.known(stock)
        if known is None:
            known = self.proof._declare(_spelled(stock), Sort(*map(self.key, stock.shape)))
        if not isinstance(known, Term):
            _refuse(stock, "it is a map or a family in the proof, so pass one of its values in symbols")
        for size, key in zip(stock.shape, known.sort, strict=True):
            if self.keys.setdefault(size, key) != key or list(self.keys.values()).count(key) > 1:
                _refuse(stock, f"its shape {stock.shape} is not that of the proof's {known.sort}, so make them agree")
            if size.is_Symbol and self.known(size) is None and self.dimension(key) is None:
                self.proof.dimension(_spelled(size))
        return known

    def key(self, size: Any) -> str:
        if size not in self.keys:
            if not (size.is_Symbol or (size.is_Integer and size > 1)):
                _refuse(size, "a size is a symbol or a positive whole number, so give this one a name")
            name = _spelled(size) if size.is_Symbol else f"n_{{{size}}}"
            dimension = self.known(size, name)
            if dimension is None:
                free = SHARED not in self.keys.values() and self.dimension(SHARED) is None
                if size.is_Integer and not free:
                    self.proof._add_name(dimension := Dimension(name, name))
                else:
                    dimension = self.proof.dimension(name, shared=free)
                if size.is_Integer:
                    self.proof.assume(Relation(dimension, "=", size))
            if not isinstance(dimension, Dimension):
                _refuse(size, "it is a size here but not a dimension of the proof, so declare it with proof.dimension")
            self.keys[size] = dimension.key
        return self.keys[size]

    def dimension(self, key: str) -> Name | None:
        return next((d for d in self.proof._context.declared if isinstance(d, Dimension) and d.key == key), None)

    def head(self, stock: Any, indices: int, domain: tuple[Sort, ...]) -> Head:
        slots = ",".join(f"#{slot + 1}" for slot in range(indices))
        name = f"{_spelled(stock)}_{{{slots}}}" if indices else _spelled(stock)
        head = self.known(stock, name)
        if head is None:
            plain = sympy.Symbol("_", real=True).assumptions0.items()
            stated = stock.label.assumptions0 | stock.assumptions0 if indices else stock.default_assumptions
            if any(value is not None and (flag, value) not in plain for flag, value in stated.items()):
                _refuse(stock, "its assumptions do not carry over, so declare it in the proof first")
            if not all(sort.is_scalar for sort in domain) or (indices and "_" in _spelled(stock)):
                _refuse(stock, "declare it in the proof first, and pass it in symbols if the names differ")
            self.proof._add_name(head := Head(name, SCALAR, domain))
        if not isinstance(head, Head) or not head.sort.is_scalar:
            _refuse(stock, "SymPy takes its values for scalars and the proof does not, so apply it after converting")
        return head


def _spelled(stock: Any) -> str:
    """The symbol as SymPy typesets it: epsilon is ε, and x1 is x₁."""
    return spelling.spelled(sympy.latex(sympy.Symbol(stock.name)))


def _multiplied(factors: list[Term]) -> Term:
    return n.multiplied(factors) if factors else n.as_term(1)


def _refuse(stock: Any, reason: str) -> NoReturn:
    raise ProofcheckError(f"cannot convert {stock}: {reason}")
