"""Stock SymPy expressions as claims. The conversion is explicit, since SymPy may already have simplified them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from itertools import islice
from typing import Any, NoReturn

import sympy
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from proofcheck import operators as ops
from proofcheck.api.callsite import CallSite
from proofcheck.api.proof import Proof
from proofcheck.api.stock import names
from proofcheck.claims import matrices, spelling
from proofcheck.claims import nodes as n
from proofcheck.claims.entries import Basis
from proofcheck.claims.nodes import Dimension, Head, Relation, Symbol, Term
from proofcheck.claims.randomness import distribution_named
from proofcheck.claims.statements import Name
from proofcheck.claims.steps import Step
from proofcheck.errors import ProofcheckError
from proofcheck.operators import linear
from proofcheck.operators.sorts import SCALAR, SHARED, UNIT, Sort, joined_key

_SIGNS = {"positive": "above", "nonnegative": "at_least", "negative": "below", "nonpositive": "at_most"}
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
    before = proof._context
    try:
        return _Conversion(proof, symbols or {}).whole(expression)
    except ProofcheckError:
        proof._context = before  # a refused expression declares nothing
        raise


class _Conversion:
    def __init__(self, proof: Proof, given: Mapping[Any, Any]) -> None:
        self.proof, self.given = proof, dict(given)
        self.bound: dict[Any, Symbol] = {}  # the variables of the binders around
        self.keys: dict[Any, str] = {sympy.S.One: UNIT}  # the dimension of each size
        self.owners: dict[str, Any] = {}  # the stock symbol of each name
        self.enclosing: list[tuple[Symbol, Term, Term]] = []  # the variable and limits of each sum or product around

    def whole(self, expression: Any) -> Term | Relation:
        if isinstance(expression, sympy.Basic):
            # Shapes come first, so that a size that is also used as a number is a dimension.
            free = expression.atoms(sympy.MatrixSymbol) & expression.free_symbols
            for matrix in sorted(free, key=lambda m: (self.known(m) is None, m.name)):
                self.matrix(matrix)
            for size in (size for written in expression.atoms(sympy.ImmutableMatrix) for size in written.shape):
                self.keys.setdefault(size, joined_key([UNIT] * size))
            constants = expression.atoms(sympy.Identity, sympy.ZeroMatrix, sympy.OneMatrix)
            for size in sympy.ordered(size for matrix in constants for size in matrix.shape):
                self.joined(size)
        if isinstance(expression, sympy.And | sympy.Or):
            return self.event(expression)
        found = n.as_relation(sympy.S(expression) if isinstance(expression, bool) else expression, self.term)
        return found if isinstance(found, Relation) else self.term(expression)

    def event(self, e: Any) -> Term:
        if isinstance(e, sympy.And | sympy.Or):
            return n.Call(ops.INTERSECTION if isinstance(e, sympy.And) else ops.UNION, *map(self.event, e.args))
        if not isinstance(relation := n.as_relation(e, self.term), Relation):
            _refuse(e, "an event is made of relations, with & and |")
        return n.event(relation)

    def operand(self, e: Any) -> Term:
        return self.term(e) if isinstance(e, sympy.Expr) else self.event(e)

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
        return n.Call(operator, *own, *map(self.operand, arguments))

    def term(self, e: Any) -> Term:
        if isinstance(e, Term) or not isinstance(e, sympy.Basic) or e.is_Rational:
            return n.as_term(e)
        if e in self.bound:
            return self.bound[e]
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
            arguments, place = _arguments_and_place(e)
            value = self.applied(e.func, arguments)
            return n.Call(ops.ENTRY, value, *(self.term(index + 1) for index in place)) if place else value
        if type(e).__module__.startswith("sympy.stats"):  # by name, since that package is slow to load
            return self.random(e)
        if type(e) in _BINDERS:
            return self.iterated(e, self.term)
        if isinstance(e, sympy.Piecewise):
            return self.cases(e, self.term)
        if isinstance(e, sympy.Integral | sympy.Derivative | sympy.Subs):
            return self.calculus(e)
        return self.of_matrices(e) or self.other(e)

    def other(self, e: Any) -> Term:
        if isinstance(e, sympy.UnevaluatedExpr):
            return self.term(*e.args)
        if isinstance(e, sympy.sign):
            value = self.term(*e.args)
            return n.Call(ops.INDICATOR, n.event(value > 0)) - n.Call(ops.INDICATOR, n.event(value < 0))
        if isinstance(e, sympy.KroneckerDelta):
            return n.Call(ops.INDICATOR, n.Call(ops.COMPARISONS["="], *map(self.term, e.args)))
        if (term := n.from_stock(e, self.term)) is not None:
            return term
        if isinstance(e, sympy.Order):
            _refuse(e, "SymPy's O drops what its constant depends on, so add proofcheck.O(...) afterwards")
        _refuse(e, f"claims have no {type(e).__name__}, so declare a symbol for it and pass that in symbols")

    def of_matrices(self, e: Any) -> Term | None:
        if isinstance(e, sympy.Identity):
            return n.as_term(1) if e.rows == 1 else n.Identity(self.joined(e.rows))
        if isinstance(e, sympy.ZeroMatrix):
            return n.fit(n.as_term(0), Sort(*map(self.joined, e.shape)))
        if isinstance(e, sympy.OneMatrix):
            rows, columns = map(self.joined, e.shape)
            sides = [*([n.ones(rows)] if rows != UNIT else []), *([n.ones(columns).T] if columns != UNIT else [])]
            return n.multiplied(sides or [n.as_term(1)])
        if isinstance(e, sympy.ImmutableMatrix | sympy.BlockMatrix):
            cells = (e.blocks if isinstance(e, sympy.BlockMatrix) else e).tolist()
            return matrices.written_out([[*map(self.term, row)] for row in cells])
        if isinstance(e, sympy.FunctionMatrix):
            return self.with_entries(e.lamda.expr, e)
        if isinstance(e, sympy.HadamardProduct):
            return reduce(lambda left, right: n.Call(ops.HADAMARD, left, right), map(self.term, e.args))
        if isinstance(e, sympy.DotProduct):
            return n.Call(ops.INNER, *(self.term(vector if vector.cols == 1 else vector.T) for vector in e.args))
        if isinstance(e, MatrixElement):
            place = [index for index, size in zip(e.indices, e.parent.shape, strict=True) if size != 1]
            if any(index.is_negative for index in place):
                _refuse(e, "count its indices from the start")
            array = self.term(e.parent)
            return n.Call(ops.ENTRY, array, *(self.term(index + 1) for index in place)) if place else array
        base, exponent = e.as_base_exp() if isinstance(e, sympy.Pow) else (e, sympy.S.One)
        if isinstance(base, sympy.Trace) and exponent.is_positive and (size := self.norm(base.arg)):
            return size if 2 * exponent == 1 else size ** self.term(2 * exponent)
        return self.term(e.arg) if isinstance(e, sympy.Trace) and e.arg.shape == (1, 1) else None

    def norm(self, product: Any) -> Term | None:
        """‖X‖ if the product is XᵀX."""
        match product:
            case sympy.MatMul(args=(sympy.Transpose(arg=left), right)) if left == right:
                array = self.term(right)
                return n.norm(array, "F" if array.sort.is_matrix else self.euclidean)
        return None

    @property
    def euclidean(self) -> ops.NormKind:
        return "2" if self.proof._context.any_norm else ""

    def with_entries(self, entry: Any, matrix: Any) -> Term:
        """The vector or matrix whose general entry this is, in the forms that `to_sympy` writes."""
        i, j = matrix.lamda.variables
        place = tuple(index if size != 1 else 0 for index, size in zip((i, j), matrix.shape, strict=True))
        own = tuple(index for index in place if index != 0)

        def whole(part: Any) -> Term:
            return self.with_entries(part, matrix)

        def is_fixed(*parts: Any) -> bool:
            return not any(part.has(i, j) for part in parts)

        match entry:
            case MatrixElement() if entry.indices == place and is_fixed(entry.parent):
                if entry.parent.shape == matrix.shape:
                    return self.term(entry.parent)
            case AppliedUndef():
                arguments, at = _arguments_and_place(entry)
                if at and at == own and is_fixed(*arguments):
                    return self.applied(entry.func, arguments)
            case sympy.Sum() if is_fixed(*entry.limits):
                return self.iterated(entry, whole)
            case sympy.Piecewise() if is_fixed(*(case.cond for case in entry.args)):
                return self.cases(entry, whole)
            case sympy.tanh(args=(inside,)) | sympy.Abs(args=(inside,)):
                return n.Call(ops.TANH if isinstance(entry, sympy.tanh) else ops.MAGNITUDES, whole(inside))
            case sympy.Max(args=(0, inside)):
                return n.Call(ops.RELU, whole(inside))
            case sympy.Mul(args=(first, second)) if sympy.KroneckerDelta(i, j) in entry.args:
                cell = second if isinstance(first, sympy.KroneckerDelta) else first
                is_entry = isinstance(cell, MatrixElement) and cell.indices == (i, 0) and is_fixed(cell.parent)
                if is_entry and cell.parent.shape == (matrix.rows, 1) and matrix.is_square:
                    return n.Call(ops.DIAG, self.term(cell.parent))
            case sympy.KroneckerDelta() if own == (i,) and i in entry.args and is_fixed(sympy.Add(*entry.args) - i):
                sort = Sort(self.key(matrix.rows), UNIT)
                for basis in self.proof._context.declared:
                    if isinstance(basis, Basis) and basis.sort == sort:
                        return basis[self.term(sympy.Add(*entry.args) - i + 1)]
        _refuse(matrix, "claims have no matrix with such entries, so declare a symbol for it and pass that in symbols")

    def applied(self, function: Any, arguments: Sequence[Any]) -> Term:
        """A map's whole value, or that of an operator which SymPy lacks."""
        operator = ops.BY_KEY.get(getattr(function, "operator_key", ""))
        if isinstance(operator, ops.Binder):
            bodies = [each for each in arguments if isinstance(each, sympy.Lambda)]
            (stock,), parts = bodies[0].variables, [each.expr for each in bodies]
            variable, (body, *guard) = self.under(stock, parts, self.operand, is_whole=bool(stock.is_integer))
            convert = (lambda law: distribution_named(_spelled(law))) if operator is ops.DRAW else self.term
            return n.Bind(operator, body, variable, *guard, *map(convert, arguments[len(bodies) :]))
        operands = [*map(self.operand, arguments)]
        if operator is None:
            head = self.head(function, 0, tuple(operand.sort for operand in operands))
            return n.Apply(head, *operands)
        if operator in (ops.NORMS["any"], linear.DUAL_NORM) and not self.proof._context.any_norm:
            _refuse(function, 'an arbitrary norm needs Proof(norm="any")')
        return n.Call(ops.NORMS[self.euclidean] if operator.norm == "2" else operator, *operands)

    def under(
        self, stock: Any, parts: Sequence[Any], convert: Callable[[Any], Term], *, is_whole: bool = False
    ) -> tuple[Symbol, list[Term]]:
        """A bound variable, and the parts in which it is bound. It is the proof's symbol of its name, if that fits."""
        sort = Sort(*map(self.key, stock.shape)) if isinstance(stock, sympy.MatrixSymbol) else SCALAR
        known = self.declared_as(stock.name.rstrip("'"), Symbol)
        fits = isinstance(known, Symbol) and (known.sort, known.is_whole) == (sort, is_whole)
        variable: Any = known if fits else Symbol(_spelled(stock), sort, "index" if is_whole else "real")
        others = {name for part in parts for name in part.free_symbols if name != stock and name.is_symbol}
        others = {name for name in others if not isinstance(name, sympy.Indexed)}  # its base and indices are listed too
        taken = [self.term(name) for name in others if name in self.bound or name in self.given]
        free = (name for name in others - {*self.bound} if self.declared_as(name.name, Head) is None)
        taken += [self.declared_as(name.name, Symbol) or Symbol(_spelled(name)) for name in free]
        while any(variable.name == name.name for term in taken for name in n.names_in(term)):
            variable = Symbol(variable.name + "'", sort, variable.role)
        outer, self.bound = self.bound, {**self.bound, stock: variable}
        converted = [*map(convert, parts)]
        self.bound = outer
        return variable, converted

    def cases(self, e: Any, convert: Callable[[Any], Term]) -> Term:
        (value, condition), *rest = e.args
        if not rest or rest[-1].cond is not sympy.true:
            _refuse(e, "give it a last case whose condition is True")
        event, kept, other = self.event(condition), convert(value), sympy.Piecewise(*rest)
        weight, otherwise = n.Call(ops.INDICATOR, event), convert(other)
        events = event.operands if event.operator is ops.INTERSECTION else (event,)
        are_unequal = all(each.operator is ops.COMPARISONS["!="] for each in events)
        if self.enclosing and are_unequal and all(side.is_whole for each in events for side in each.operands):
            return n.Call(ops.WHERE, event, kept, otherwise)  # a sum that leaves out some indices
        chosen = weight if value == 1 else weight * kept
        return chosen if other == 0 else chosen + (1 - weight) * otherwise

    def calculus(self, e: Any) -> Term:
        if isinstance(e, sympy.Integral):
            *inner, (stock, *ends) = e.limits
            if len(ends) != 2 or (ends[0].is_infinite and ends != [-sympy.oo, sympy.oo]):
                _refuse(e, "an integral has a finite lower limit and an upper one, or runs over all numbers")
            limits = [] if ends[0].is_infinite else [self.term(ends[0]), self.upper(ends[1])]
            variable, (body,) = self.under(stock, [e.func(e.function, *inner) if inner else e.function], self.term)
            if variable not in self.proof._context.declared:
                self.proof._add_name(variable)
            return n.Bind(ops.INTEGRAL, body, variable, *limits)
        slope, points = (e.expr, dict(zip(e.variables, e.point, strict=True))) if isinstance(e, sympy.Subs) else (e, {})
        if not isinstance(slope, sympy.Derivative) or points.keys() - slope.variables[-1:]:
            _refuse(e, "carry it out with doit()")
        *earlier, stock = slope.variables
        if not isinstance(stock, sympy.Symbol):
            _refuse(e, "a derivative is taken by a scalar symbol here")
        point = self.term(points.get(stock, stock))
        variable, (body,) = self.under(stock, [slope.func(slope.expr, *earlier) if earlier else slope.expr], self.term)
        return n.Bind(ops.DERIVATIVE, body, variable, point)

    def upper(self, limit: Any) -> Term:
        return n.Infinity() if limit is sympy.oo else self.term(limit)

    def iterated(self, e: Any, convert: Callable[[Any], Term]) -> Term:
        *inner, (variable, lower, upper) = e.limits
        # With Max(n, lower - 1) for its upper limit, as `to_sympy` writes it, an empty range is empty for SymPy too.
        is_guarded = isinstance(upper, sympy.Max) and lower - 1 in upper.args
        limits = self.term(lower), self.upper(sympy.Max(*set(upper.args) - {lower - 1}) if is_guarded else upper)
        is_finite = all(map(n.is_whole, limits))  # `Bind` itself refuses other limits that are not whole
        if is_finite and not is_guarded and not self.are_in_order(*limits):
            reason = "SymPy gives reversed limits a meaning of its own"
            _refuse(e, f"{reason}, so put the lower limit first, or assume that {limits[1]} >= {limits[0]} - 1")

        def in_range(body: Any) -> Term:
            outer = self.enclosing
            self.enclosing = [*outer, (self.bound[variable], *limits)]
            converted = convert(body)
            self.enclosing = outer
            return converted

        body = e.func(e.function, *inner) if inner else e.function
        index, (term,) = self.under(variable, [body], in_range, is_whole=True)
        return n.Bind(_BINDERS[type(e)], term, index, *limits)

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

    def declared_as(self, name: str, *kinds: type[Name]) -> Name | None:
        """The name of one of these kinds that `to_sympy` calls so."""
        declared = self.proof._context.declared
        found = (each for each in reversed(declared) if isinstance(each, kinds))
        return next((each for each in found if names.stock_name(each, declared) == name), None)

    def known(self, stock: Any, name: str | None = None) -> Any:
        if stock in self.given:
            return self.given[stock]
        found = None if name else self.declared_as(stock.name, Symbol, Dimension)
        spelled = spelling.identity_of(found.name if found else name or _spelled(stock))
        if self.owners.setdefault(spelled, stock) != stock:
            _refuse(stock, "two different symbols have this name, so rename one")
        return next(
            (d for d in reversed(self.proof._context.declared) if spelling.identity_of(d.name) == spelled), None
        )

    def scalar(self, stock: Any) -> Term:
        if stock == names.DIM and stock not in self.given and self.known(stock) is None:
            return self.dimension(SHARED) or self.proof.dimension("dim")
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
            if size.is_Symbol and size != names.DIM and self.known(size) is None and self.dimension(key) is None:
                self.proof.dimension(_spelled(size))
        return known

    def joined(self, size: Any) -> str:
        """The key of a size that may be a sum, as that of a matrix of blocks is."""
        counts = size.as_coefficients_dict()
        if size.is_Atom or not all(count.is_Integer and count > 0 for count in counts.values()):
            return self.key(size)
        return joined_key(self.key(part) for part in sympy.ordered(counts) for _ in range(counts[part]))

    def key(self, size: Any) -> str:
        if size == names.DIM and self.known(size) is None:
            return self.keys.setdefault(size, SHARED)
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

    def dimension(self, key: str) -> Dimension | None:
        return next((d for d in self.proof._context.declared if isinstance(d, Dimension) and d.key == key), None)

    def head(self, stock: Any, indices: int, domain: tuple[Sort, ...]) -> Head:
        own = None if stock in self.given else self.declared_as(stock.name, Head)
        has_entries = bool(getattr(stock, "axes", 0))
        if isinstance(own, Head) and own.sort.is_scalar != has_entries:
            is_indexed = not own.domain and not has_entries  # `to_sympy` writes any other head as a function
            if own.indices + len(own.domain) == indices + len(domain) and bool(indices) == is_indexed:
                return own
        if has_entries and stock not in self.given:
            _refuse(stock, "declare it in the proof first")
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
        if not isinstance(head, Head) or head.sort.is_scalar == has_entries:
            _refuse(stock, "SymPy takes its values for scalars and the proof does not, so apply it after converting")
        return head


def _arguments_and_place(e: Any) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
    """The last arguments of a function from `to_sympy` may select an entry of its value."""
    arguments, count = e.args, len(e.args) - getattr(e, "axes", 0)
    return arguments[:count], arguments[count:]


def _spelled(stock: Any) -> str:
    """The symbol as SymPy typesets it: epsilon is ε, and x1 is x₁."""
    return spelling.spelled(sympy.latex(sympy.Symbol(stock.name)))


def _refuse(stock: Any, reason: str) -> NoReturn:
    raise ProofcheckError(f"cannot convert {stock}: {reason}")
