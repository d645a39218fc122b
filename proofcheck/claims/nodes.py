"""Inert SymPy nodes. Stock SymPy reorders and cancels terms; these keep a line as its author wrote it.

An operator is a `Call` or a `Bind` of its record in the table. Every constructor checks sorts, and none simplifies.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache, partial
from numbers import Integral, Real
from typing import Any, Literal, NoReturn, Self, TypeAlias

import sympy
from sympy.core.symbol import Str
from sympy.logic.boolalg import BooleanAtom
from sympy.printing.pretty.stringpict import prettyForm

from proofcheck import operators as ops
from proofcheck.claims import inert
from proofcheck.errors import ProofcheckError
from proofcheck.operators import events, linear
from proofcheck.operators.printing import Binding, Piece, bracketed
from proofcheck.operators.records import Comparison
from proofcheck.operators.sorts import JOINED, SCALAR, SHARED, UNIT, Sort, SortError, fixed_size

Role: TypeAlias = Literal["real", "integer", "index", "small"]
Sign: TypeAlias = Comparison
Operand: TypeAlias = "Term | int | Fraction | Decimal"
SIGNS: dict[str, str] = {str(op): text for op, text in events.SIGNS.items()} | {op: op for op in linear.ORDERS}
_STOCK = {getattr(sympy, name): operator for operator in ops.OPERATORS for name in operator.sympy}


class Printed(inert.Inert):
    """Prints as LaTeX under `str`, `sympy.latex`, `sympy.pretty` and Jupyter."""

    __slots__ = ()

    def _piece(self) -> Piece:
        raise NotImplementedError

    def _latex(self, printer: object = None) -> str:
        return self._piece().text

    _sympystr = _sympyrepr = _latex

    def _pretty(self, printer: object = None) -> prettyForm:
        return prettyForm(self._latex(), binding=prettyForm.ATOM if isinstance(self, Leaf) else prettyForm.ADD)

    # Without a method here a printer goes by the name of the class, and takes a node for SymPy's own Symbol or Number.
    def _refuse_printer(self, printer: object = None) -> NoReturn:
        raise ProofcheckError(f"{self} is a claim's term, which SymPy prints only as text or LaTeX: use to_sympy")

    _mathml_content = _mathml_presentation = _refuse_printer
    _pythoncode = _numpycode = _mpmathcode = _lambdacode = _ccode = _cxxcode = _fcode = _refuse_printer
    _javascript = _julia = _octave = _rcode = _rust_code = _mcode = _maple = _refuse_printer


class Formula(Printed):
    """A term or a relation, with SymPy's ways to list and replace what is in it. They respect bound variables."""

    __slots__ = ()

    @property
    def free_symbols(self: Any) -> set[Symbol | Dimension]:
        return {name for name in names_in(self) if not isinstance(name, Head)}

    def atoms(self: Any, *types: Any) -> set[Any]:
        found: set[Any] = sympy.Basic.atoms(self, *types, *((Symbol, Dimension) if sympy.Symbol in types else ()))
        return found

    def subs(self: Any, *given: Any, simultaneous: bool = False) -> Any:
        """Replace symbols, or parts as they are written: those of a dictionary at once, and those of a list in turn."""
        listed = given[0] if len(given) == 1 else [given]
        try:
            pairs = [(old, new) for old, new in (listed.items() if isinstance(listed, Mapping) else listed)]
        except (TypeError, ValueError):
            raise ProofcheckError("call subs(old, new), or pass a dictionary or a list of such pairs") from None
        if simultaneous or isinstance(listed, Mapping):
            return self.xreplace(dict(pairs))
        for old, new in pairs:
            self = self.xreplace({old: new})
        return self

    def xreplace(self: Any, rule: Mapping[Any, Any]) -> Any:
        for old in rule:
            is_absent = not isinstance(old, Term) or (old.operator and old not in walk(self))
            if is_absent and not inert.is_inside_sympy():
                advice = "name a symbol or a part as it is written, or convert with proofcheck.to_sympy first"
                raise ProofcheckError(f"cannot replace {old!r} in {self}: {advice}")
        return self._xreplace(rule)[0]

    def _xreplace(self: Any, rule: Mapping[Any, Any]) -> tuple[Any, bool]:
        """SymPy calls this and `_subs` on a term inside one of its own expressions."""
        values = {old: _replacement(old, new) for old, new in rule.items() if isinstance(old, Term)}
        parts = [_replaced(part, values) for part in (self.operands if isinstance(self, Relation) else [self])]
        result = Relation(parts[0], self.op, parts[1]) if isinstance(self, Relation) else parts[0]
        return result, result != self

    def _subs(self, old: object, new: object, **_: object) -> Any:
        return self._xreplace({old: new})[0]


class Term(Formula, sympy.Expr):  # type: ignore[misc]
    """An expression with a sort."""

    __slots__ = ("_names", "is_whole", "operands", "operator", "sort")
    sort: Sort
    operator: ops.Operator | ops.Binder | None  # of a Call or a Bind
    operands: tuple[Term, ...]
    is_whole: bool  # whether its form makes it a whole number
    _names: dict[Symbol | Head | Dimension, None] | None  # kept by `names_in`
    is_infinity = False
    is_number = False
    _op_priority = 100.0
    __array_ufunc__ = None

    @classmethod
    def _make(cls, sort: Sort, *args: object) -> Self:
        node: Self = sympy.Expr.__new__(cls, *args)
        node.sort, node.operator, node.is_whole, node._names = sort, None, False, None
        node.operands = tuple([arg for arg in args if isinstance(arg, Term)])
        return node

    # SymPy's assumptions, where None is "not known". Signs belong to a context, so only `to_sympy` has them.
    @property
    def is_commutative(self) -> bool:
        return self.sort.is_scalar

    @property
    def is_real(self) -> bool:
        return self.sort.is_scalar and not self.is_infinity

    @property
    def is_integer(self) -> bool | None:
        return self.is_whole or None

    # With these, sympy.sqrt and sympy.Abs give terms, in which nothing cancels afterwards.
    def _eval_power(self, exponent: object) -> Term:
        return _stock_power(self, exponent, as_term)

    def _eval_Abs(self) -> Term:
        return abs(self)

    @property
    def operand(self) -> Term:
        """The first one: what stands under a sign, a norm or a function, or the base of a power."""
        return self.operands[0]

    @property
    def exponent(self) -> Term:
        return self.operands[1]

    divisor = exponent

    @property
    def norm_kind(self) -> ops.NormKind | None:
        """Which norm this term is, if it is one."""
        return self.operator.norm if isinstance(self.operator, ops.Operator) else None

    @property
    def is_event(self) -> bool:
        return isinstance(self.operator, ops.Operator) and self.operator.is_event

    @property
    def is_size(self) -> bool:
        """Whether it is a norm or an absolute value."""
        return self.operator is ops.ABS or self.norm_kind is not None

    @property
    def addends(self) -> tuple[Term, ...]:
        """The operands of a sum. Any other term is its own only addend."""
        return self.operands if self.operator is ops.ADD else (self,)

    @property
    def factors(self) -> tuple[Term, ...]:
        return self.operands if self.operator is ops.MULTIPLY else (self,)

    @property
    def T(self) -> Term:
        return Call(ops.TRANSPOSE, self)

    def __add__(self, other: Operand) -> Term:
        return Call(ops.ADD, *self.addends, other)

    def __radd__(self, other: Operand) -> Term:
        return Call(ops.ADD, other, self)

    def __sub__(self, other: Operand) -> Term:
        return self + Call(ops.NEGATE, other)

    def __rsub__(self, other: Operand) -> Term:
        return Call(ops.ADD, other, Call(ops.NEGATE, self))

    def __mul__(self, other: Operand) -> Term:
        return Call(ops.MULTIPLY, *self.factors, other)

    def __rmul__(self, other: Operand) -> Term:
        return Call(ops.MULTIPLY, other, self)

    __matmul__ = __mul__
    __rmatmul__ = __rmul__

    def __truediv__(self, other: Operand) -> Term:
        return Call(ops.DIVIDE, self, other)

    def __rtruediv__(self, other: Operand) -> Term:
        return Call(ops.DIVIDE, other, self)

    def __pow__(self, other: Operand) -> Term:
        return power(self, as_term(other))

    def __rpow__(self, other: Operand) -> Term:
        if isinstance(other, float):  # Python 3.11 turns a Fraction base into a float on the way here
            raise ProofcheckError(f"the base {other!r} is not exact: write sympy.Rational({str(other)!r}) or a Decimal")
        return Call(ops.POWER, other, self)

    def __neg__(self) -> Term:
        return Call(ops.NEGATE, self)

    def __pos__(self) -> Term:
        return self

    def __abs__(self) -> Term:
        return Call(ops.ABS, self)

    def __le__(self, other: Operand) -> Relation:
        return Relation(self, "<=", other)

    def __lt__(self, other: Operand) -> Relation:
        return Relation(self, "<", other)

    def __ge__(self, other: Operand) -> Relation:
        return Relation(self, ">=", other)

    def __gt__(self, other: Operand) -> Relation:
        return Relation(self, ">", other)

    def _refuse(self, other: object) -> NoReturn:
        raise ProofcheckError("claims have no //, % or divmod: write a quotient with /")

    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = __divmod__ = __rdivmod__ = _refuse


class Leaf(Term):
    """A term without operands, identified by its fields."""

    __slots__ = ("fields",)
    fields: tuple[Any, ...]
    is_Atom = True
    contexts: Sequence[Any] = ()  # of a declared name: those that `to_sympy` reads its sign and its shape from

    @classmethod
    def _leaf(cls, sort: Sort, *fields: object) -> Self:
        node = cls._make(sort)
        node.fields = fields
        return node

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.fields

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.fields

    def func(self) -> Self:
        return self

    def _piece(self) -> Piece:
        return _name(self.fields[0])


class Number(Leaf):
    """A non-negative decimal, as spelled. Signs and fractions are nodes of their own."""

    value: Fraction

    def __new__(cls, digits: str) -> Self:
        node = cls._leaf(SCALAR, digits)
        node.value = _decimal(digits)
        node.is_whole = node.value.denominator == 1
        return node


@lru_cache(maxsize=256)
def _decimal(digits: str) -> Fraction:
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)?", digits):
        raise ProofcheckError(f"{digits!r} is not a decimal number")
    return Fraction(digits)


class Symbol(Leaf):
    """A named value. `name` is LaTeX, and `serial` tells a symbol from an earlier one whose name it took."""

    name: str
    role: Role
    serial: int
    is_symbol = True

    def __new__(cls, name: str, sort: Sort = SCALAR, role: Role = "real", serial: int = 0) -> Self:
        if role != "real" and not sort.is_scalar:
            raise SortError(f"{name} is a {sort}, so it cannot be {role}")
        node = cls._leaf(sort, name, sort, role, serial)
        node.name, node.role, node.serial = name, role, serial
        node.is_whole = role in ("integer", "index")
        return node

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Symbol) or self.fields != other.fields:
            return False
        # Or SymPy would answer sqrt(a) with the equal a of another proof, which may have another sign.
        return self.contexts is other.contexts or not inert.is_cache_lookup()

    __hash__ = Leaf.__hash__

    def within(self, context: object) -> Symbol:
        """Itself if a `Proof` declared it. If it was read or unpickled, an equal one that has this context."""
        if self.contexts:
            return self
        placed = Symbol(*self.fields)
        placed.contexts = (context,)
        return placed


class Dimension(Leaf):
    """The size of the dimension with this key: a whole number, at least 1."""

    name: str
    key: str

    def __new__(cls, name: str, key: str = SHARED) -> Self:
        node = cls._leaf(SCALAR, name, key)
        node.name, node.key, node.is_whole = name, key, True
        return node


class Identity(Leaf):
    def __new__(cls, key: str = SHARED) -> Self:
        return cls._leaf(Sort(key, key), key)

    def _piece(self) -> Piece:
        key = self.sort.rows
        return Piece(f"I_{{{fixed_size(key) or key}}}" if key and self.sort.is_named and JOINED not in key else "I")


class Zero(Leaf):
    """The zero vector or matrix."""

    def __new__(cls, sort: Sort) -> Self:
        return cls._leaf(sort, sort)

    def _piece(self) -> Piece:
        return Piece("0")


class Space(Zero):
    """The zero that gives a vector of ones or a basis vector its sort, and its spelling."""

    def __new__(cls, sort: Sort, spelling: str) -> Self:
        return cls._leaf(sort, sort, spelling)

    def _piece(self) -> Piece:
        return _name(self.fields[1])


class Infinity(Leaf):
    """Only the upper limit of a sum or an integral."""

    is_infinity = True

    def __new__(cls) -> Self:
        return cls._leaf(SCALAR)

    def _piece(self) -> Piece:
        return Piece(r"\infty")


class Head(Printed, sympy.Atom):  # type: ignore[misc]
    """A family, a map, or a family of maps. `name` is LaTeX with #1, #2, ... where the indices go."""

    name: str
    sort: Sort
    domain: tuple[Sort, ...]
    serial: int
    indices: int
    contexts: Sequence[Any] = ()  # as of a symbol
    is_commutative = False
    __iter__ = None  # or __getitem__ would make a family an endless sequence

    def __new__(cls, name: str, sort: Sort, domain: tuple[Sort, ...] = (), serial: int = 0) -> Self:
        head: Self = sympy.Atom.__new__(cls)
        head.name, head.sort, head.domain, head.serial = name, sort, domain, serial
        head.indices = len(set(re.findall(r"#[1-9]", name)))
        return head

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.name, self.sort, self.domain, self.serial

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self._hashable_content()

    def _piece(self) -> Piece:
        return Piece(re.sub(r"#[1-9]", r"\\bullet", self.name))

    def __call__(self, *arguments: Operand) -> Term:
        return Apply(self, *arguments)

    def __getitem__(self, indices: Operand | tuple[Operand, ...]) -> Any:
        chosen = indices if isinstance(indices, tuple) else (indices,)
        takes_elements = self.name.endswith(")") and len(chosen) < self.indices
        return SelectedMap(self, chosen) if self.domain or takes_elements else Apply(self, *chosen)


class Opaque(Head):
    """Something with no reading, as an unknown function of all that it mentions.

    `name` is its spelling. Its arguments are the symbols in that spelling, so they are not printed again, and `serial`
    stands for whatever else gives the spelling its meaning.
    """

    binding: Binding

    def __new__(cls, name: str, sort: Sort, domain: tuple[Sort, ...], serial: int, binding: Binding) -> Self:
        head = super().__new__(cls, name, sort, domain, serial)
        head.binding = binding
        return head

    def __getnewargs__(self) -> tuple[Any, ...]:
        return *self._hashable_content(), self.binding


class Set(Head):
    """A set of scalars, vectors or matrices. Its value at x is the event that x is in it."""


class Filtration(Head):
    """A family of σ-algebras. A member stands only as a condition, and means any random scalar that generates it."""


class SelectedMap:
    """One map of a family, waiting for its arguments."""

    def __init__(self, head: Head, indices: tuple[Operand, ...]) -> None:
        self.head, self.indices = head, indices

    def __call__(self, *arguments: Operand) -> Term:
        return Apply(self.head, *self.indices, *arguments)


class Apply(Term):
    """A member of a family, or the value of a map: the head, then its indices, then its arguments."""

    def __new__(cls, head: Head, *operands: Operand) -> Self:
        terms = [as_term(operand) for operand in operands]
        if len(terms) != head.indices + len(head.domain):
            raise SortError(f"{head} takes {head.indices} indices and {len(head.domain)} arguments")
        for index in terms[: head.indices]:
            if not index.is_whole:
                raise SortError(f"the index {index} of {head} is not a whole number")
        arguments = [fit(term, sort) for term, sort in zip(terms[head.indices :], head.domain, strict=True)]
        for argument, sort in zip(arguments, head.domain, strict=True):
            if argument.sort != sort:
                raise SortError(f"{head} takes a {sort}, and {argument} is a {argument.sort}")
        return cls._make(head.sort, head, *terms[: head.indices], *arguments)

    @property
    def head(self) -> Head:
        head, *_ = self._args
        assert isinstance(head, Head)
        return head

    @property
    def indices(self) -> tuple[Term, ...]:
        return self.operands[: self.head.indices]

    @property
    def arguments(self) -> tuple[Term, ...]:
        return self.operands[self.head.indices :]

    @property
    def is_event(self) -> bool:
        return isinstance(self.head, Set)

    @property
    def member(self) -> str:
        """The head's name, with the indices filled in."""
        return re.sub(r"#([1-9])", lambda slot: latex(self.indices[int(slot[1]) - 1]), self.head.name)

    def _piece(self) -> Piece:
        if isinstance(self.head, Opaque):
            return Piece(self.member, self.head.binding)
        if isinstance(self.head, Set):
            return Piece(rf"{latex(self.arguments[0])} \in {self.member}", Binding.SUM)
        if self.arguments and self.indices and self.member.endswith(")"):  # it takes elements of a finite set too
            return _name(", ".join([self.member[:-1], *map(latex, self.arguments)]) + ")")
        return _name(self.member + (bracketed(a._piece() for a in self.arguments) if self.arguments else ""))


class _Operation(Term):
    """A record of the table, applied. SymPy sees the operands as `args`, and the record as part of `func`."""

    operator: ops.Operator | ops.Binder

    @property
    def func(self) -> Callable[..., Term]:
        return _constructor(self.operator)

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.operator.key, *self._args

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return _restored, (self.operator.key, *self._args)

    def _piece(self) -> Piece:
        if self.is_event and self.operand.operator in linear.MARGINS:
            return Piece(latex(holding(self)), Binding.SUM)
        pieces = [operand._piece() for operand in self.operands]
        for i, addend in enumerate(self.addends[:-1]):
            # The body of a supremum would run on through a later term that mentions its variable.
            if (bound := _variables_at_end(addend)) and any(
                name.name in bound for later in self.addends[i + 1 :] for name in names_in(later)
            ):
                pieces[i] = Piece(pieces[i].at(Binding.ATOM))
        return self.operator.latex(*pieces)


def _variables_at_end(term: Term) -> set[str]:
    """Those of the extrema whose bodies end where the term does."""
    if isinstance(term, Bind):
        own = {term.variable.name} if term.operator in ops.EXTREMA else set()
        return own | _variables_at_end(term.body)
    return _variables_at_end(term.operands[-1]) if term.operator in (ops.MULTIPLY, ops.NEGATE) else set()


@cache
def _constructor(operator: ops.Operator | ops.Binder) -> Callable[..., Term]:
    return partial(Bind, operator) if isinstance(operator, ops.Binder) else partial(Call, operator)


def _restored(key: str, *operands: Term) -> Term:
    return _constructor(ops.BY_KEY[key])(*operands)


class Call(_Operation):
    operator: ops.Operator

    def __new__(cls, operator: ops.Operator, *operands: Operand) -> Self:
        terms = [as_term(operand) for operand in operands]
        if operator.same_sorts:
            terms = _alike(operator.same_sorts, terms)
        elif operator is ops.MULTIPLY:
            terms = _fitted_factors(terms)
        elif operator is ops.WHERE:
            terms[2:] = (fit(term, terms[1].sort) for term in terms[2:])
        node = cls._make(operator.sort(*terms), *terms)
        node.operator = operator
        keeps_whole = operator.keeps_whole or (operator is ops.POWER and isinstance(node.exponent, Number))
        node.is_whole = keeps_whole and all(term.is_whole for term in terms)
        return node


class Bind(_Operation):
    """`variable` is a symbol of any sort that is bound in the body and in a guard, and not in other limits."""

    operator: ops.Binder
    body: Term
    variable: Symbol
    limits: tuple[Term, ...]
    guard: tuple[Term, ...]  # events

    def __new__(cls, binder: ops.Binder, body: Operand, variable: Symbol, *limits: Operand) -> Self:
        if not isinstance(variable, Symbol):
            raise SortError(f"the variable {variable} of a {binder.name} must be a symbol, such as an index")
        term, ends = as_term(body), tuple(map(as_term, limits))
        node = cls._make(binder.sort(term, variable, *ends), term, variable, *ends)
        node.operator, node.body, node.variable, node.limits, node.guard = binder, term, variable, (), ()
        if binder.is_guarded:
            node.guard = ends
        else:
            node.limits = ends
        return node

    def _piece(self) -> Piece:
        """What a sum or product leaves out stands under its sign."""
        neutral = Number("1") if self.operator is ops.PRODUCT else fit(Number("0"), self.sort)
        if self.operator not in (ops.SUM, ops.PRODUCT) or self.body.operator is not ops.WHERE:
            return super()._piece()
        kept, body, otherwise = self.body.operands
        events = kept.operands if kept.operator is ops.INTERSECTION else (kept,)
        are_plain = all(e.operator is ops.COMPARISONS["!="] and self.variable in e.operands for e in events)
        if otherwise != neutral or not are_plain:
            return super()._piece()
        others = (other for event in events for other in event.operands if other != self.variable)
        lower = ", ".join([latex(self.lower), *(rf"{self.variable} \ne {other}" for other in others)])
        return self.operator.latex(body._piece(), self.variable._piece(), Piece(lower), self.upper._piece())

    @property
    def lower(self) -> Term:
        return self.limits[0]

    @property
    def upper(self) -> Term:
        return self.limits[1]


class Relation(Formula, sympy.Basic):  # type: ignore[misc]
    """A relation in the Loewner order is held as one between its margin and 0. `sides` and `sign` are as written."""

    lhs: Term
    op: Sign
    rhs: Term
    is_Relational = True  # or sympy.Max would ask for its truth

    def __new__(cls, lhs: Operand, op: Sign | linear.Order | Str, rhs: Operand) -> Self:
        left, right = _alike("compare", [as_term(lhs), as_term(rhs)])
        name: Any = str(op)
        if name in linear.ORDERS:
            margin, name = linear.ORDERS[name]
            left, right = Call(margin, left, right), Number("0")
        if left.operator in linear.MARGINS and has_big_o(left):
            raise SortError("O(...) in the Loewner order is outside the notation")
        if name not in SIGNS:
            raise ProofcheckError(f"{name!r} is not a relation: use one of {', '.join(SIGNS)}")
        if name not in ("=", "!=") and not left.sort.is_scalar and ops.IN_ORDER not in (left.operator, right.operator):
            raise SortError(f"an inequality needs scalars, and {left} is a {left.sort}")
        relation: Self = sympy.Basic.__new__(cls, left, Str(name), right)
        relation.lhs, relation.op, relation.rhs = left, name, right
        return relation

    @property
    def operands(self) -> tuple[Term, ...]:
        return self.lhs, self.rhs

    @property
    def is_entrywise(self) -> bool:
        """Whether it is an inequality between vectors or matrices that holds for each entry."""
        return self.op not in ("=", "!=") and ops.IN_ORDER in (self.lhs.operator, self.rhs.operator)

    @property
    def sign(self) -> str:
        if self.lhs.operator not in linear.MARGINS or self.rhs != Number("0"):
            return self.op
        return next((sign for sign, held in linear.ORDERS.items() if held == (self.lhs.operator, self.op)), self.op)

    @property
    def is_loewner(self) -> bool:
        return self.sign != self.op

    @property
    def sides(self) -> tuple[Term, ...]:
        return self.lhs.operands if self.is_loewner else self.operands

    def _piece(self) -> Piece:
        if self.lhs.is_event:
            return self.lhs._piece()
        return Piece(f" {SIGNS[self.sign]} ".join(map(latex, self.sides)))

    def __bool__(self) -> NoReturn:
        raise ProofcheckError(f"the claim {self} has no truth value in Python: write a <= b <= c as two claims")


for _class in (Term, Head, Relation):
    inert.guard_methods(_class)
inert.lend_arithmetic(Term)


def as_term(value: object) -> Term:
    """Accept exact numbers, and SymPy's functions of terms.

    Strings would be run by SymPy, and floats are not what their author wrote.
    """
    if isinstance(value, Term):
        return value
    if isinstance(value, Decimal) and value.is_finite():
        digits = Number(format(value.copy_abs(), "f"))
        return Call(ops.NEGATE, digits) if value < 0 else digits
    if isinstance(value, int | Fraction | sympy.Rational | Integral) and not isinstance(value, bool):
        top, bottom = int(value.numerator), int(value.denominator)
        size = Number(str(abs(top))) if bottom == 1 else Call(ops.DIVIDE, abs(top), bottom)
        return Call(ops.NEGATE, size) if top < 0 else size
    if isinstance(value, Real) and not isinstance(value, bool):
        advice = f"write Fraction({str(value)!r}), or compute with proofcheck.to_sympy"
        raise ProofcheckError(f"the float {value} is not exact: {advice}")
    if isinstance(value, sympy.Expr):
        if (term := from_stock(value, as_term)) is None:
            advice = "take it into a claim with proofcheck.from_sympy, or take terms out with proofcheck.to_sympy"
            raise ProofcheckError(f"{value} is SymPy's {type(value).__name__}, not a term: {advice}")
        return term
    raise ProofcheckError(f"{value!r} is a {type(value).__name__}, not a term: use declared symbols and exact numbers")


def as_relation(value: object, convert: Callable[[Any], Term] = as_term) -> object:
    """One of SymPy's relations, such as sympy.Eq(a, b), as ours. All else comes back as it is."""
    if isinstance(value, BooleanAtom):
        raise ProofcheckError(f"SymPy has turned this relation into {value}: build it as in Le(a, b, evaluate=False)")
    if isinstance(value, sympy.Rel):
        return Relation(convert(value.lhs), "=" if value.rel_op == "==" else value.rel_op, convert(value.rhs))
    return value


def from_stock(e: Any, convert: Callable[[Any], Term]) -> Term | None:
    """SymPy's arithmetic, or a function of the table, with its operands converted. None for anything else."""
    if isinstance(e, sympy.Add):
        return Call(ops.ADD, *map(convert, e.args if e.is_Matrix or e.atoms(Term) else e.as_ordered_terms()))
    if isinstance(e, sympy.Mul) or (isinstance(e, sympy.Pow) and e.exp.is_Rational and e.exp < 0):
        return _stock_product(e, convert)
    if isinstance(e, sympy.Pow | sympy.MatPow):
        return _stock_power(convert(e.base), e.exp, convert)
    if isinstance(e, sympy.log):
        top, *base = (Call(ops.LOG, convert(each)) for each in e.args)
        return top / base[0] if base else top
    if e is sympy.pi or e is sympy.E:
        return Call(ops.PI) if e is sympy.pi else Call(ops.EXP, 1)
    return Call(_STOCK[type(e)], *map(convert, e.args)) if type(e) in _STOCK else None


def _stock_power(base: Term, exponent: object, convert: Callable[[Any], Term]) -> Term:
    return Call(ops.SQRT, base) if exponent is sympy.S.Half and base.sort.is_scalar else power(base, convert(exponent))


def _stock_product(e: Any, convert: Callable[[Any], Term]) -> Term:
    """SymPy keeps a - b as a + (-1)·b, and a/b as a·b⁻¹."""
    above, below, negative = [], [], False
    for factor in sympy.Mul.make_args(e):
        if factor.is_Rational:
            negative ^= bool(factor < 0)
            if abs(factor.p) != 1:
                above.append(as_term(abs(factor.p)))
            if factor.q != 1:
                below.append(as_term(factor.q))
        elif isinstance(factor, sympy.Pow) and factor.exp.is_Rational and factor.exp < 0:
            base = convert(factor.base)
            if not base.sort.is_scalar:
                above.append(_stock_power(base, factor.exp, convert))
            else:
                below.append(base if factor.exp == -1 else convert(sympy.Pow(factor.base, -factor.exp, evaluate=False)))
        else:
            above.append(convert(factor))
    top = multiplied(above) if above else as_term(1)
    result = top / multiplied(below) if below else top
    return Call(ops.NEGATE, result) if negative else result


def latex(node: Printed) -> str:
    """In the author's order of terms. The reader reads it back to the same claim."""
    return node._piece().text


def _name(text: str) -> Piece:
    return Piece(text, Binding.SCRIPTED if re.search(r"[\^']", text) else Binding.ATOM)


def norm(term: Operand, kind: ops.NormKind) -> Term:
    return Call(ops.NORMS[kind], term)


def ones(key: str = SHARED) -> Term:
    sort = Sort(key, UNIT)
    return Call(ops.ONES, Space(sort, rf"\mathbf{{1}}_{{{key}}}" if key and sort.is_named else r"\mathbf{1}"))


def power(base: Term, exponent: Term) -> Term:
    """Half a whole number as the exponent of a matrix is a power of its square root."""
    value = rational_value(exponent) if base.sort.is_square else None
    if value is None or value.denominator != 2:
        return Call(ops.POWER, base, exponent)
    root = Call(linear.MATRIX_ROOT if value > 0 else linear.INVERSE_ROOT, base)
    return root if abs(value.numerator) == 1 else Call(ops.POWER, root, abs(value.numerator))


def rational_value(term: Term) -> Fraction | None:
    """Of a number, or of a fraction of numbers, with any signs."""
    if isinstance(term, Number):
        return term.value
    if term.operator not in (ops.NEGATE, ops.DIVIDE) or (first := rational_value(term.operand)) is None:
        return None
    divisor = Fraction(-1) if term.operator is ops.NEGATE else rational_value(term.divisor)
    return first / divisor if divisor else None


def event(relation: Relation) -> Term:
    """The event that the relation holds."""
    return relation.lhs if relation.lhs.is_event else Call(ops.COMPARISONS[relation.op], *relation.operands)


def holding(event: Term) -> Relation:
    """The relation that says that the event holds. For x ∈ C, and for a union or intersection, that is event > 0."""
    op = next((op for op, operator in ops.COMPARISONS.items() if event.operator is operator), None)
    if op is None:
        return Relation(event, ">", 0)
    left, right = event.operands
    return Relation(left, op, right)


def added(terms: Sequence[Term]) -> Term:
    return terms[0] if len(terms) == 1 else Call(ops.ADD, *terms)


def multiplied(factors: Sequence[Term]) -> Term:
    return factors[0] if len(factors) == 1 else Call(ops.MULTIPLY, *factors)


def is_whole(term: object) -> bool:
    return isinstance(term, Term) and term.is_whole


def fit(term: Term, sort: Sort) -> Term:
    """Give 0, I and O(...) the sort that their place needs. Other terms come back as they are."""
    if term.sort == sort or sort.is_scalar or not is_flexible(term):
        return term
    if isinstance(term, Number | Zero):
        return Zero(sort)
    if term.operator is ops.BIG_O:
        return Call(ops.BIG_O, term.operand, Zero(sort))
    if isinstance(term, Identity):
        return Identity(sort.rows) if sort.is_square else term
    if term.operator is ops.ONES:
        return term if sort.rows == UNIT else ones(sort.rows)
    if term.operator is ops.TRANSPOSE and term.sort.is_row:
        return fit(term.operand, sort.transposed).T
    parts = list(term.operands)
    flexible = [i for i, part in enumerate(parts) if is_flexible(part)]
    if term.operator is not ops.ADD:
        flexible = [i for i in flexible if not parts[i].sort.is_scalar] or flexible[:1]
    for i in flexible:
        parts[i] = fit(parts[i], sort)
    fitted: Term = term.func(*parts)
    return fitted


def is_flexible(term: Term) -> bool:
    operator, parts = term.operator, term.operands
    if operator is ops.ONES:
        return True
    if operator in (ops.ADD, ops.NEGATE, ops.TRANSPOSE):
        return all(map(is_flexible, parts))
    if operator is ops.MULTIPLY:
        return any(map(is_flexible, parts)) and all(part.sort.is_scalar or is_flexible(part) for part in parts)
    if operator is ops.DIVIDE or (operator is ops.POWER and term.sort.is_square):
        return is_flexible(term.operand)
    return operator is ops.BIG_O or isinstance(term, Identity | Zero) or (isinstance(term, Number) and term.value == 0)


def _alike(action: str, terms: list[Term]) -> list[Term]:
    if len({term.sort for term in terms}) == 1:
        return terms
    model = min(terms, key=lambda term: (is_flexible(term), term.sort.is_scalar))
    terms = [fit(term, model.sort) for term in terms]
    for term in terms:
        if term.sort != model.sort:
            raise SortError(f"cannot {action} {model}, a {model.sort}, and {term}, a {term.sort}")
    return terms


def _fitted_factors(factors: list[Term]) -> list[Term]:
    """An identity, and a vector of ones, take their size from the factors around them."""
    fixed = [i for i, factor in enumerate(factors) if not factor.sort.is_scalar and not is_flexible(factor)]
    for i, factor in enumerate(factors):
        if fixed and factor.sort.is_square and i not in fixed:
            before = [j for j in fixed if j < i and not factors[j].sort.is_vector]
            key = factors[before[-1]].sort.columns if before else factors[fixed[0]].sort.rows
            factors[i] = fit(factor, Sort(key, key))
        elif fixed and i not in fixed and not factor.sort.is_scalar:
            left, right = [factors[j].sort for j in fixed if j < i], [factors[j].sort for j in fixed if j > i]
            if factor.sort.is_vector and left and not left[-1].is_vector:
                factors[i] = fit(factor, Sort(left[-1].columns, UNIT))
            elif factor.sort.is_row and right and not right[0].is_row:
                factors[i] = fit(factor, Sort(UNIT, right[0].rows))
    return factors


def has_big_o(node: Term | Relation) -> bool:
    return any(term.operator is ops.BIG_O for term in walk(node))


def walk(node: Term | Relation) -> Iterator[Term]:
    """Every term in the node, parents first."""
    pending = [node] if isinstance(node, Term) else [node.rhs, node.lhs]
    while pending:
        term = pending.pop()
        yield term
        if term.operands:
            pending += term.operands[::-1]


def names_in(node: Term | Relation) -> dict[Symbol | Head | Dimension, None]:
    """The free symbols, heads and dimensions, in order of first appearance."""
    return _names_in(node).copy() if isinstance(node, Term) else _names_in(node.lhs) | _names_in(node.rhs)


def _names_in(term: Term) -> dict[Symbol | Head | Dimension, None]:
    if isinstance(term, Leaf):
        return {term: None} if isinstance(term, (Symbol, Dimension)) else {}
    if term._names is None:
        found: dict[Symbol | Head | Dimension, None] = {term.head: None} if isinstance(term, Apply) else {}
        if isinstance(term, Bind):
            inside = (name for part in (term.body, *term.guard) for name in _names_in(part))
            found = {name: None for name in inside if name != term.variable}
        for operand in term.limits if isinstance(term, Bind) else term.operands:
            found |= _names_in(operand)
        term._names = found
    return term._names


def substitute(term: Term, values: Mapping[Symbol, Term]) -> Term:
    """Replace free symbols, all at once, without capture by a bound variable."""
    if isinstance(term, Leaf):
        return values.get(term, term) if isinstance(term, Symbol) else term
    if isinstance(term, Bind):
        incoming = {name for old, new in values.items() if old != term.variable for name in names_in(new)}
        variable = _unlike(term.variable, {*incoming, *names_in(term)}) if term.variable in incoming else term.variable
        body, *guard = (substitute(part, {**values, term.variable: variable}) for part in (term.body, *term.guard))
        return Bind(term.operator, body, variable, *guard, *(substitute(limit, values) for limit in term.limits))
    return with_operands(term, [substitute(operand, values) for operand in term.operands])


def _replacement(old: Term, new: object) -> Term:
    value = fit(as_term(new), old.sort)
    if value.sort != old.sort:
        raise SortError(f"{old} is a {old.sort}, so the {value.sort} {value} cannot replace it")
    return value


def _replaced(term: Term, values: Mapping[Term, Term]) -> Term:
    """As `substitute`, for any parts. One that has a bound variable in it is not the part that is meant."""
    if term in values:
        return values[term]
    if not isinstance(term, Bind):
        return with_operands(term, [_replaced(operand, values) for operand in term.operands])
    inside = {old: new for old, new in values.items() if term.variable not in names_in(old)}
    inside = {old: new for old, new in inside.items() if any(old in walk(part) for part in (term.body, *term.guard))}
    term = renamed(term, {name for pair in inside.items() for part in pair for name in names_in(part)})
    body, *guard = (_replaced(part, inside) for part in (term.body, *term.guard))
    return Bind(term.operator, body, term.variable, *guard, *(_replaced(limit, values) for limit in term.limits))


def renamed(term: Bind, taken: Collection[object]) -> Bind:
    """The same binder, with a variable that is none of these names."""
    if term.variable not in taken:
        return term
    variable = _unlike(term.variable, {*taken, *names_in(term)})
    body, *guard = (substitute(part, {term.variable: variable}) for part in (term.body, *term.guard))
    return Bind(term.operator, body, variable, *guard, *term.limits)


def _unlike(variable: Symbol, taken: Collection[object]) -> Symbol:
    while variable in taken:
        variable = Symbol(variable.name + "'", variable.sort, variable.role)
    return variable


def with_operator(term: Term, operator: ops.Operator | ops.Binder) -> Term:
    return _constructor(operator)(*term.operands)


def with_operands(term: Term, operands: Sequence[Term]) -> Term:
    """The same operator or map, on other operands. A binder's variable is its second operand."""
    if isinstance(term, Leaf):
        return term
    rebuilt: Term = Apply(term.head, *operands) if isinstance(term, Apply) else term.func(*operands)
    return rebuilt
