"""A term or a relation as stock SymPy, with the same value wherever it is defined."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NoReturn, TypeAlias

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from proofcheck import operators as ops
from proofcheck.api import selection
from proofcheck.api.proof import Lemma
from proofcheck.api.stock import names
from proofcheck.claims import nodes as n
from proofcheck.claims.nodes import Dimension, Relation, Symbol, Term
from proofcheck.claims.statements import Definition, Name
from proofcheck.claims.steps import Context
from proofcheck.errors import ProofcheckError
from proofcheck.operators import linear
from proofcheck.operators.entries import axes
from proofcheck.operators.sorts import JOINED, SHARED, UNIT, UNNAMED, Sort, fixed_size

Signs: TypeAlias = frozenset[str]  # some of "nonnegative", "nonpositive" and "nonzero"
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_UNDEFINED = (sympy.zoo, sympy.nan, sympy.I)


def to_sympy(source: Any) -> Any:
    """A term, a relation, a lemma or one of a result's steps, as stock SymPy. `from_sympy` takes it back.

    Each symbol has its sign and its wholeness as assumptions. Vectors and matrices are `MatrixSymbol`s.
    """
    node = _formula(source)
    contexts = list(dict.fromkeys(context for name in _all_names(node) for context in name.contexts))
    export = _Export(contexts, _signs_of)
    try:
        result = export.relation(node) if isinstance(node, Relation) else export.term(node)
    except (TypeError, ValueError, NotImplementedError) as error:  # as for the inverse of a zero matrix
        _refuse(node, f"SymPy cannot build it ({str(error).strip()})")
    if result.has(*_UNDEFINED):
        _refuse(node, "SymPy finds it undefined")
    return result


def _formula(source: Any) -> Term | Relation:
    if isinstance(source, Lemma):
        return source.relation
    if step := selection.step_of(source):
        if (relation := step.own_relation) is None:
            raise ProofcheckError("an unread step has no relation to convert", step.place)
        return relation
    if isinstance(source, n.Head | n.SelectedMap):
        raise ProofcheckError("a family or a map is not a term: convert a member x[k], or a value f(x)")
    if isinstance(source, str) or hasattr(source, "document"):
        raise ProofcheckError("to_sympy takes one term, relation, lemma or step, such as result.steps[0]")
    return found if isinstance(found := n.as_relation(source), Relation) else n.as_term(source)


def _all_names(node: Term | Relation) -> Iterator[Name]:
    for term in n.walk(node):
        if isinstance(term, Symbol | Dimension | n.Apply):
            yield term.head if isinstance(term, n.Apply) else term


def _signs_of(symbol: Symbol) -> Signs:
    found = [_signs_in(context).get(symbol, frozenset()) for context in dict.fromkeys(symbol.contexts)]
    return frozenset.intersection(*found) if found else frozenset()


@lru_cache(maxsize=256)
def _signs_in(context: Context) -> Mapping[Symbol, Signs]:
    """From the bounds on each symbol, in order, so that L ≥ μ after μ > 0 makes L positive."""
    signs: dict[Symbol, Signs] = {}
    statements = (hypothesis.statement for hypothesis in context.hypotheses)
    stated = (Relation(s.target, "=", s.value) if isinstance(s, Definition) else s for s in statements)
    # One that mentions an index says nothing if the index's range is empty.
    bounds = [(s, None) for s in stated if isinstance(s, Relation) and not context.indices_among(n.names_in(s))]
    for bound, index in [*bounds, *((each, index) for index, own in context.ranges.items() for each in own)]:
        mirrored = _MIRRORED.get(bound.op, bound.op)
        for symbol, op, other in ((bound.lhs, bound.op, bound.rhs), (bound.rhs, mirrored, bound.lhs)):
            if isinstance(symbol, Symbol) and symbol.sort.is_scalar and index in (None, symbol):
                try:
                    limit = _Export([context], lambda name: signs.get(name, frozenset())).term(other)
                except (ProofcheckError, TypeError, ValueError):
                    continue
                signs[symbol] = signs.get(symbol, frozenset()) | _implied(op, limit)
    return signs


def _implied(op: str, limit: Any) -> Signs:
    """For a number that stands in this relation to the limit."""
    found = {"nonzero"} if op == "!=" and limit.is_zero else set()
    for sign, weak, strict in (("nonnegative", ">=", ">"), ("nonpositive", "<=", "<")):
        if op in (weak, strict, "=") and getattr(limit, f"is_{sign}"):
            found |= {sign, "nonzero"} if op == strict or limit.is_nonzero else {sign}
    return frozenset(found)


class _Export:
    def __init__(self, contexts: Sequence[Context], signs: Callable[[Symbol], Signs]) -> None:
        self.contexts, self.signs = contexts, signs
        self.declared = list(dict.fromkeys(name for context in contexts for name in context.declared))
        self.any_norm = any(context.any_norm for context in contexts)
        self.bound: dict[Symbol, Any] = {}
        self.owners: dict[str, Name] = {}

    def relation(self, relation: Relation) -> Any:
        if relation.lhs.is_event:
            return self.term(relation.lhs)
        if relation.is_loewner or relation.is_entrywise:
            order = "Loewner" if relation.is_loewner else "entrywise"
            _refuse(relation, f"SymPy has no {order} order, so convert each of its sides")
        op = "==" if relation.op == "=" else relation.op
        return sympy.Rel(self.term(relation.lhs), self.term(relation.rhs), op, evaluate=False)

    def term(self, term: Term) -> Any:
        match term:
            case n.Number():
                return sympy.Rational(term.value)
            case Symbol():
                return self.bound[term] if term in self.bound else self.symbol(term, self.name(term), self.signs(term))
            case Dimension():
                return self.size(term.key)
            case n.Identity():
                return sympy.Identity(self.size(term.sort.rows))
            case n.Zero():
                return sympy.S.Zero if term.sort.is_scalar else sympy.ZeroMatrix(*self.shape(term.sort))
            case n.Apply():
                return self.application(term)
            case n.Call():
                return self.call(term)
            case n.Bind():
                return self.binder(term)
        return sympy.oo

    def name(self, name: Name) -> str:
        text = names.stock_name(name, self.declared)
        if self.owners.setdefault(text, name) != name:
            _refuse(name, "two different things in it have this name")
        return text

    def symbol(self, symbol: Symbol, name: str, signs: Signs) -> Any:
        if not symbol.sort.is_scalar:
            return sympy.MatrixSymbol(name, *self.shape(symbol.sort))
        signs = frozenset({"nonnegative", "nonzero"}) if symbol.role == "small" else signs
        kept = signs - {"nonpositive"} if "nonnegative" in signs else signs  # SymPy would drop a symbol that is 0
        return sympy.Symbol(name, **dict.fromkeys(["integer" if symbol.is_whole else "real", *kept], True))

    def shape(self, sort: Sort) -> tuple[Any, Any]:
        return self.size(sort.rows), self.size(sort.columns)

    def size(self, key: str) -> Any:
        if JOINED in key:
            return sum(map(self.size, key.split(JOINED)))
        if key == UNIT or fixed_size(key):
            return sympy.Integer(fixed_size(key) or 1)
        if key.startswith(UNNAMED):
            _refuse("an opaque term", "its size is not known")
        named = (name for name in self.declared if isinstance(name, Dimension) and name.key == key)
        if (dimension := next(named, None)) is None and key == SHARED:
            return names.DIM
        dimension = dimension or Dimension(key, key)
        digits = dimension.name.removeprefix("n_{").removesuffix("}")
        stated = (hypothesis.statement for context in self.contexts for hypothesis in context.hypotheses)
        if digits.isdecimal() and Relation(dimension, "=", int(digits)) in stated:
            return sympy.Integer(digits)
        return sympy.Symbol(self.name(dimension), integer=True, positive=True)

    def by_entries(self, sort: Sort, entry: Callable[..., Any], *parts: Any) -> Any:
        """`entry` takes a row and a column, counted from 0. SymPy has no other function whose value is a matrix."""
        nested = {each.lamda.variables for part in parts for each in part.atoms(sympy.FunctionMatrix)}
        i, j = names.entry_indices(len(nested))
        formula = entry(0 if sort.rows == UNIT else i, 0 if sort.columns == UNIT else j)
        return sympy.FunctionMatrix(*self.shape(sort), sympy.Lambda((i, j), formula))

    def applied(self, function: Any, sort: Sort, arguments: Sequence[Any]) -> Any:
        def entry(*place: Any) -> Any:
            return function(*arguments, *(index for index, key in zip(place, sort, strict=True) if key != UNIT))

        return function(*arguments) if sort.is_scalar else self.by_entries(sort, entry, *arguments)

    def each_entry(self, function: Callable[..., Any], sort: Sort, *values: Any) -> Any:
        """A function of scalars, taken entry by entry if the sort has entries."""
        if sort.is_scalar:
            return function(*values)
        return self.by_entries(sort, lambda i, j: function(*(MatrixElement(v, i, j) for v in values)), *values)

    def application(self, term: n.Apply) -> Any:
        head = term.head
        if isinstance(head, n.Opaque):
            _refuse(term, "it has no reading")
        name, operands = self.name(head), [self.term(operand) for operand in term.operands]
        if not head.domain and head.sort.is_scalar:
            return sympy.IndexedBase(name, real=True)[tuple(operands)]
        is_plain = all(sort.is_scalar for sort in head.domain)
        function = names.map_function(name, is_plain=is_plain, axes=len(axes(head.sort)))
        value = self.applied(function, head.sort, operands)
        return sympy.Gt(value, 0, evaluate=False) if term.is_event else value

    def call(self, term: n.Call) -> Any:
        operator = self.in_force(term.operator)
        if operator is ops.BIG_O:
            _refuse(term, f"SymPy's O would absorb other terms, so drop it with subs(O({term.operand}), 0)")
        if operator in (ops.IN_ORDER, *linear.MARGINS):
            _refuse(term, "SymPy has no such order of matrices")
        if not operator.is_unique:
            _refuse(term, f"several values fit the definition of {operator.name}")
        if operator in ops.COMPARISONS.values():
            return self.relation(n.holding(term))
        operands = [self.term(operand) for operand in term.operands]
        if (found := self.formula(term, operator, *operands)) is not None:
            return found
        if operator.sympy:
            return _call(getattr(sympy, operator.sympy[0]), *operands)
        return self.applied(names.operator_function(operator, len(axes(term.sort))), term.sort, operands)

    def in_force(self, operator: ops.Operator) -> ops.Operator:
        """An unmarked norm is the proof's own, also before a claim has made it so."""
        if operator.norm == "":
            return ops.NORMS["any" if self.any_norm else "2"]
        if operator is linear.EUCLIDEAN_DUAL:
            return linear.DUAL_NORM if self.any_norm else ops.NORMS["2"]
        return operator

    def formula(self, term: n.Call, operator: ops.Operator, *operands: Any) -> Any:
        """None for an operator that is one class of SymPy's, or that SymPy lacks."""
        a, b, *_ = *operands, sympy.nan, sympy.nan  # for an operator with fewer operands
        is_scalar = bool(operands) and term.operand.sort.is_scalar
        match operator:
            case ops.ADD if is_scalar or all(isinstance(each, sympy.MatrixBase) for each in operands):
                return sum(operands[1:], a)
            case ops.ADD:
                return sympy.MatAdd(*operands)
            case ops.NEGATE:
                return _times(sympy.S.NegativeOne, a)
            case ops.MULTIPLY:
                return _product(term.operands, operands)
            case ops.DIVIDE:
                return _times(1 / b, a)
            case ops.POWER if is_scalar:
                return a**b
            case ops.POWER:  # SymPy takes each power of a zero matrix for zero
                return 0**b * sympy.Identity(a.rows) if a.is_ZeroMatrix else sympy.MatPow(a, b)
            case ops.SQRT:
                return sympy.sqrt(a)
            case ops.ROOT:  # SymPy's root of a negative number is complex
                return a ** (1 / b) if a.is_nonnegative or b.is_even else sympy.sign(a) * _call(sympy.Abs, a) ** (1 / b)
            case ops.LOG:
                return sympy.log(a)
            case ops.PI:
                return sympy.pi
            case ops.TRANSPOSE:
                return a if is_scalar else a.T if isinstance(a, sympy.MatrixBase) else sympy.Transpose(a)
            case ops.INNER | linear.TRACE_INNER:
                return _pairing(a, b)
            case linear.WEIGHTED_NORM:
                return sympy.sqrt(_pairing(a, _times(b, a)))
            case ops.Operator(norm=str()) if is_scalar:
                return _call(sympy.Abs, a)
            case ops.Operator(norm=kind) if kind == "F" or (kind == "2" and not term.operand.sort.is_matrix):
                return sympy.sqrt(_pairing(a, a))
            case linear.MATRIX_ROOT | linear.INVERSE_ROOT if isinstance(a, sympy.MatrixSymbol):
                # Only of a symbol, since SymPy takes the root of A² for A.
                return sympy.MatPow(a, sympy.S.Half if operator is linear.MATRIX_ROOT else -sympy.S.Half)
            case ops.HADAMARD:
                return sympy.HadamardProduct(a, b)
            case ops.RELU:
                return self.each_entry(partial(_call, sympy.Max, sympy.S.Zero), term.sort, a)
            case ops.TANH | ops.MAGNITUDES:
                return self.each_entry(partial(_call, sympy.tanh if operator is ops.TANH else sympy.Abs), term.sort, a)
            case ops.ENTRY:
                places = iter(operands[1:])
                return MatrixElement(a, *(0 if key == UNIT else next(places) - 1 for key in term.operand.sort))
            case ops.ONES:
                return sympy.OneMatrix(*a.shape)
            case ops.BASIS:
                return self.by_entries(term.sort, lambda i, _: sympy.KroneckerDelta(i, b - 1), b)
            case ops.DIAG:
                return self.by_entries(term.sort, lambda i, j: sympy.KroneckerDelta(i, j) * MatrixElement(a, i, 0), a)
            case linear.BESIDE | linear.STACKED:
                return _joined(operands, is_row=operator is linear.BESIDE)
            case ops.INTERSECTION | ops.UNION:
                return (sympy.And if operator is ops.INTERSECTION else sympy.Or)(*operands)
            case ops.INDICATOR:
                return sympy.Piecewise((1, a), (0, True))
            case ops.WHERE:
                return self.each_entry(lambda x, y: sympy.Piecewise((x, a), (y, True)), term.sort, *operands[1:])
        return None

    def binder(self, term: n.Bind) -> Any:
        binder, limits = term.operator, [self.term(limit) for limit in term.limits]
        outer, variable = self.bound, self.variable(term, limits)
        self.bound = {**outer, term.variable: variable}
        body, *guard = (self.term(part) for part in (term.body, *term.guard))
        self.bound = outer
        if binder.sympy:
            lower, upper = limits
            # Below lower - 1 SymPy takes minus the sum between the limits, and a claim takes 0.
            upper = upper if upper is sympy.oo or (upper - lower + 1).is_nonnegative else sympy.Max(upper, lower - 1)
            kind = getattr(sympy, binder.sympy[0])
            return self.each_entry(lambda each: kind(each, (variable, lower, upper)), term.sort, body)
        if term.sort.is_scalar and term.variable.sort.is_scalar:
            if binder is ops.INTEGRAL:
                return sympy.Integral(body, (variable, *(limits or [-sympy.oo, sympy.oo])))
            if binder in (ops.DERIVATIVE, ops.GRADIENT):
                slope = sympy.Derivative(body, variable)
                return slope if limits == [variable] else sympy.Subs(slope, variable, *limits)
        arguments = [*(sympy.Lambda(variable, part) for part in (body, *guard)), *limits]
        return self.applied(names.operator_function(binder, len(axes(term.sort))), term.sort, arguments)

    def variable(self, term: n.Bind, limits: Sequence[Any]) -> Any:
        """A binder hides its variable's sign. The symbol keeps it only where the limits imply it."""
        variable = term.variable
        if term.operator in (ops.DERIVATIVE, ops.GRADIENT) and term.limits == (variable,):
            return limits[0]
        is_range = variable.is_whole and len(limits) == 2 and not term.operator.is_guarded
        signs = self.signs(variable)
        signs = signs if is_range and signs <= _implied(">=", limits[0]) else frozenset()
        taken = {names.stock_name(name, self.declared) for name in n.names_in(term)}
        taken |= {each.name for each in self.bound.values()}
        name = names.stock_name(variable, self.declared)
        while name in taken:
            name += "'"
        return self.symbol(Symbol(name, variable.sort, "index" if variable.is_whole else "real"), name, signs)


def _product(factors: Iterable[Term], values: Iterable[Any]) -> Any:
    """A row times a column is a scalar for a claim, and a matrix of one entry for SymPy."""
    scalar, array, sort = sympy.S.One, None, None
    for factor, value in zip(factors, values, strict=True):
        if factor.sort.is_scalar:
            scalar *= value
        elif sort is None:
            array, sort = value, factor.sort
        elif (sort := sort.times(factor.sort)).is_scalar:
            scalar, array, sort = scalar * _traced(_times(array, value)), None, None
        else:
            array = _times(array, value)
    return scalar if array is None else _times(scalar, array)


def _times(left: Any, right: Any) -> Any:
    """With a matrix, SymPy's own `*` would work out each sum and integral inside."""
    if all(isinstance(each, sympy.MatrixBase) or not each.is_Matrix for each in (left, right)):
        return left * right
    factors = [factor for each in (left, right) for factor in (each.args if isinstance(each, sympy.MatMul) else [each])]
    scalar, arrays = sympy.Mul(*(f for f in factors if not f.is_Matrix)), [f for f in factors if f.is_Matrix]
    first, *rest = arrays if scalar == 1 else [scalar, *arrays]
    return sympy.MatMul(first, *rest) if rest else first


def _call(function: Any, *values: Any) -> Any:
    """SymPy's search for signs and common factors fails inside a product of matrices, or works out its sums."""
    if function in (sympy.Abs, sympy.Max, sympy.Min) and any(value.has(sympy.MatrixExpr) for value in values):
        return function(*values, evaluate=False)
    return function(*values)


def _pairing(left: Any, right: Any) -> Any:
    if isinstance(left, sympy.MatrixBase) and isinstance(right, sympy.MatrixBase):
        return _traced(left.T * right)
    return sympy.Trace(sympy.MatMul(sympy.Transpose(left), right))


def _traced(matrix: Any) -> Any:
    return matrix.trace() if isinstance(matrix, sympy.MatrixBase) else sympy.Trace(matrix)


def _joined(values: Sequence[Any], *, is_row: bool) -> Any:
    cells = [value if value.is_Matrix else sympy.ImmutableMatrix([value]) for value in values]
    if all(isinstance(cell, sympy.MatrixBase) for cell in cells):
        return (sympy.ImmutableMatrix.hstack if is_row else sympy.ImmutableMatrix.vstack)(*cells)
    return sympy.BlockMatrix([cells] if is_row else [[cell] for cell in cells])


def _refuse(node: object, reason: str) -> NoReturn:
    raise ProofcheckError(f"to_sympy cannot convert {node}: {reason}")
