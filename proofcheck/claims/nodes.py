"""Inert SymPy nodes. Stock SymPy reorders and cancels terms; these keep a line as its author wrote it.

Every constructor checks sorts, and no constructor simplifies.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, ClassVar, Literal, NoReturn, Self, TypeAlias, get_args

import sympy
from sympy.core.symbol import Str
from sympy.printing.pretty.stringpict import prettyForm

from proofcheck.claims.sorts import SCALAR, SHARED, Sort, SortError
from proofcheck.errors import ProofcheckError

Role: TypeAlias = Literal["real", "integer", "index", "small"]
# "" is an unmarked Euclidean norm, and "any" an unmarked arbitrary one.
NormKind: TypeAlias = Literal["", "2", "F", "1", "inf", "any"]
Operator: TypeAlias = Literal["=", "<=", "<", ">=", ">", "!="]
Operand: TypeAlias = "Term | int | Fraction | Decimal"


class Printed:
    """Prints as LaTeX under `str`, `sympy.latex`, `sympy.pretty` and Jupyter."""

    __slots__ = ()

    def _latex(self, printer: object = None) -> str:
        from proofcheck.claims.printing import latex

        return latex(self)

    _sympystr = _sympyrepr = _latex

    def _pretty(self, printer: object = None) -> prettyForm:
        return prettyForm(self._latex(), binding=prettyForm.ATOM if isinstance(self, Leaf) else prettyForm.ADD)

    # Without a method here a printer goes by the name of the class, and takes a node for SymPy's own Add or Sum.
    def _refuse_printer(self, printer: object = None) -> NoReturn:
        raise ProofcheckError(f"{self} is a claim's term, which SymPy can print only as text or LaTeX")

    _mathml_content = _mathml_presentation = _refuse_printer
    _pythoncode = _numpycode = _mpmathcode = _lambdacode = _ccode = _cxxcode = _fcode = _refuse_printer
    _javascript = _julia = _octave = _rcode = _rust_code = _mcode = _maple = _refuse_printer


class Term(Printed, sympy.Expr):  # type: ignore[misc]
    """An expression with a sort."""

    __slots__ = ("sort",)
    sort: Sort
    args: tuple[Any, ...]
    is_commutative = False
    is_number = False
    _op_priority = 100.0
    __array_ufunc__ = None

    @classmethod
    def _make(cls, sort: Sort, *args: object) -> Self:
        node: Self = sympy.Expr.__new__(cls, *args)
        node.sort = sort
        return node

    @property
    def operands(self) -> tuple[Term, ...]:
        return tuple(arg for arg in self.args if isinstance(arg, Term))

    @property
    def T(self) -> Term:
        return Transpose(self)

    def __add__(self, other: Operand) -> Term:
        return Add(*self.args, other) if isinstance(self, Add) else Add(self, other)

    def __radd__(self, other: Operand) -> Term:
        return Add(other, self)

    def __sub__(self, other: Operand) -> Term:
        return self + Negate(other)

    def __rsub__(self, other: Operand) -> Term:
        return Add(other, Negate(self))

    def __mul__(self, other: Operand) -> Term:
        return Multiply(*self.args, other) if isinstance(self, Multiply) else Multiply(self, other)

    def __rmul__(self, other: Operand) -> Term:
        return Multiply(other, self)

    __matmul__ = __mul__
    __rmatmul__ = __rmul__

    def __truediv__(self, other: Operand) -> Term:
        return Divide(self, other)

    def __rtruediv__(self, other: Operand) -> Term:
        return Divide(other, self)

    def __pow__(self, other: Operand) -> Term:
        return Power(self, other)

    def __rpow__(self, other: Operand) -> Term:
        if isinstance(other, float):  # Python 3.11 turns a Fraction base into a float on the way here
            raise ProofcheckError(f"the base {other!r} is not exact: write sympy.Rational({str(other)!r}) or a Decimal")
        return Power(other, self)

    def __neg__(self) -> Term:
        return Negate(self)

    def __pos__(self) -> Term:
        return self

    def __abs__(self) -> Term:
        return Abs(self)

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


class Number(Leaf):
    """A non-negative decimal, as spelled. Signs and fractions are nodes of their own."""

    def __new__(cls, digits: str) -> Self:
        if not re.fullmatch(r"[0-9]+(\.[0-9]+)?", digits):
            raise ProofcheckError(f"{digits!r} is not a decimal number")
        return cls._leaf(SCALAR, digits)

    @property
    def value(self) -> Fraction:
        return Fraction(self.fields[0])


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
        return node

    @property
    def free_symbols(self) -> set[Symbol]:
        return {self}


class Dimension(Leaf):
    """The size of the dimension with this key: a whole number, at least 1."""

    name: str
    key: str

    def __new__(cls, name: str, key: str = SHARED) -> Self:
        node = cls._leaf(SCALAR, name, key)
        node.name, node.key = name, key
        return node


class Identity(Leaf):
    def __new__(cls, key: str = SHARED) -> Self:
        return cls._leaf(Sort(key, key), key)


class Zero(Leaf):
    """The zero vector or matrix."""

    def __new__(cls, sort: Sort) -> Self:
        return cls._leaf(sort, sort)


class Infinity(Leaf):
    """Only the upper limit of a sum."""

    def __new__(cls) -> Self:
        return cls._leaf(SCALAR)


class Head(Printed, sympy.Atom):  # type: ignore[misc]
    """A family, a map, or a family of maps. `name` is LaTeX with #1, #2, ... where the indices go."""

    name: str
    sort: Sort
    domain: tuple[Sort, ...]
    serial: int
    indices: int
    is_commutative = False
    __iter__ = None  # or __getitem__ would make a family an endless sequence

    def __new__(cls, name: str, sort: Sort, domain: tuple[Sort, ...] = (), serial: int = 0) -> Self:
        head: Self = sympy.Atom.__new__(cls)
        head.name, head.sort, head.domain, head.serial = name, sort, domain, serial
        head.indices = len(set(re.findall(r"#[1-9]", name)))
        return head

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.name, self.sort, self.domain, self.serial

    __getnewargs__ = _hashable_content

    def __call__(self, *arguments: Operand) -> Term:
        return Apply(self, *arguments)

    def __getitem__(self, indices: Operand | tuple[Operand, ...]) -> Any:
        chosen = indices if isinstance(indices, tuple) else (indices,)
        return SelectedMap(self, chosen) if self.domain else Apply(self, *chosen)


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
            if not is_whole(index):
                raise SortError(f"the index {index} of {head} is not a whole number")
        arguments = [fit(term, sort) for term, sort in zip(terms[head.indices :], head.domain, strict=True)]
        for argument, sort in zip(arguments, head.domain, strict=True):
            if argument.sort != sort:
                raise SortError(f"{head} takes a {sort}, and {argument} is a {argument.sort}")
        return cls._make(head.sort, head, *terms[: head.indices], *arguments)

    @property
    def head(self) -> Head:
        head: Head = self.args[0]
        return head

    @property
    def indices(self) -> tuple[Term, ...]:
        return self.args[1 : 1 + self.head.indices]

    @property
    def arguments(self) -> tuple[Term, ...]:
        return self.args[1 + self.head.indices :]


class Add(Term):
    """A sum of two or more terms. A subtracted term is a `Negate`."""

    def __new__(cls, *operands: Operand) -> Self:
        terms = _alike("add", operands)
        return cls._make(terms[0].sort, *terms)


class Negate(Term):
    def __new__(cls, operand: Operand) -> Self:
        term = as_term(operand)
        return cls._make(term.sort, term)


class Multiply(Term):
    """A product, in order. Scalars may stand anywhere, and a row times a column is a scalar."""

    def __new__(cls, *operands: Operand) -> Self:
        factors = [as_term(operand) for operand in operands]
        fixed = [i for i, f in enumerate(factors) if not f.sort.is_scalar and not _is_flexible(f)]
        for i, factor in enumerate(factors):
            if fixed and factor.sort.is_square and i not in fixed:
                before = [j for j in fixed if j < i and not factors[j].sort.is_vector]
                key = factors[before[-1]].sort.columns if before else factors[fixed[0]].sort.rows
                factors[i] = fit(factor, Sort(key, key))
        sort = SCALAR
        for factor in factors:
            if sort.is_scalar:
                sort = factor.sort
            elif not factor.sort.is_scalar:
                if sort.columns != factor.sort.rows:
                    raise SortError(f"cannot multiply a {sort} by {factor}, which is a {factor.sort}")
                sort = Sort(sort.rows, factor.sort.columns)
        return cls._make(sort, *factors)


class Divide(Term):
    """Defined where the scalar denominator is not 0."""

    def __new__(cls, numerator: Operand, denominator: Operand) -> Self:
        top = as_term(numerator)
        return cls._make(top.sort, top, _scalar("a denominator", denominator))


class Power(Term):
    """A power of a scalar, or a whole power of a square matrix. `A ** -1` is the inverse, and 0⁰ is 1.

    A negative exponent needs an invertible base. A scalar base may be negative only under a whole exponent.
    """

    def __new__(cls, base: Operand, exponent: Operand) -> Self:
        term, power = as_term(base), _scalar("an exponent", exponent)
        if term.sort.rows != term.sort.columns:
            raise SortError(f"{term} is a {term.sort}, which has no powers")
        if term.sort.is_square and not is_whole(power):
            raise SortError(f"a power of the matrix {term} needs a whole exponent, not {power}")
        return cls._make(term.sort, term, power)


class Transpose(Term):
    def __new__(cls, operand: Operand) -> Self:
        term = as_term(operand)
        return cls._make(term.sort.transposed, term)


class Norm(Term):
    """A vector norm or the operator norm that it induces, or the Frobenius norm. Of a scalar, its absolute value."""

    def __new__(cls, operand: Operand, kind: NormKind | Str = "") -> Self:
        term, name = as_term(operand), str(kind)
        if name not in get_args(NormKind):
            raise SortError(f"there is no norm {name!r}: use one of 2, F, 1 and inf")
        if term.sort.is_row and name in ("1", "inf", "any"):
            raise SortError(f"this norm of the row {term} is ambiguous: write the norm of its transpose")
        return cls._make(SCALAR, term, Str(name))

    @property
    def kind(self) -> NormKind:
        kind: NormKind = self.args[1].name
        return kind


class Inner(Term):
    """The Euclidean inner product of two vectors."""

    def __new__(cls, left: Operand, right: Operand) -> Self:
        terms = _alike("take the inner product of", (left, right))
        if not terms[0].sort.is_vector:
            raise SortError(f"an inner product needs vectors, and {terms[0]} is a {terms[0].sort}")
        return cls._make(SCALAR, *terms)


class ScalarFunction(Term):
    label: ClassVar[str]

    def __new__(cls, operand: Operand) -> Self:
        return cls._make(SCALAR, _scalar(f"the argument of {cls.label}", operand))


class Abs(ScalarFunction):
    label = "an absolute value"


class Sqrt(ScalarFunction):
    label = "a square root"


class Exp(ScalarFunction):
    label = "exp"


class Log(ScalarFunction):
    label = "log"


class Extremum(Term):
    def __new__(cls, *operands: Operand) -> Self:
        if not operands:
            raise SortError("max and min need at least one argument")
        return cls._make(SCALAR, *(_scalar("an argument of max or min", operand) for operand in operands))


class Max(Extremum):
    pass


class Min(Extremum):
    pass


class Iterated(Term):
    """A sum or product over `variable`, an index that is bound here and has no range but these limits."""

    body = property(lambda self: self.args[0])
    variable = property(lambda self: self.args[1])
    lower = property(lambda self: self.args[2])
    upper = property(lambda self: self.args[3])

    def __new__(cls, body: Operand, variable: Symbol, lower: Operand, upper: Operand) -> Self:
        term, first, last = as_term(body), as_term(lower), as_term(upper)
        if not isinstance(variable, Symbol) or not is_whole(variable):
            raise SortError(f"the variable {variable} of a sum or product must be an index")
        if not is_whole(first) or not (is_whole(last) or (cls is Sum and isinstance(last, Infinity))):
            raise SortError(f"the limits {first} and {last} must be whole numbers")
        if cls is Product and not term.sort.is_scalar:
            raise SortError(f"the order of the factors {term} in a product is ambiguous: define it by a recursion")
        return cls._make(term.sort, term, variable, first, last)


class Sum(Iterated):
    pass


class Product(Iterated):
    pass


class BigO(Term):
    """A term whose size is at most a constant times |bound|. `like` is a zero that carries its sort."""

    def __new__(cls, bound: Operand, like: Operand = 0) -> Self:
        zero = as_term(like)
        return cls._make(zero.sort, _scalar("the argument of O", bound), zero)


class Hadamard(Term):
    """The entrywise product of two matrices."""

    def __new__(cls, left: Operand, right: Operand) -> Self:
        terms = _alike("multiply entrywise", (left, right))
        if not terms[0].sort.is_matrix:
            raise SortError(f"an entrywise product needs matrices, and {terms[0]} is a {terms[0].sort}")
        return cls._make(terms[0].sort, *terms)


class MatrixFunction(Term):
    """A built-in function of a square matrix, written `\\operatorname{label}(X)`."""

    label: ClassVar[str]

    def __new__(cls, operand: Operand) -> Self:
        term = as_term(operand)
        if not term.sort.is_square:
            raise SortError(f"{cls.label} needs a square matrix, and {term} is a {term.sort}")
        return cls._make(SCALAR if cls is MaxAbs else term.sort, term)


class MaxAbs(MatrixFunction):
    """The largest absolute value of an entry."""

    label = "maxabs"


class Eigenvalues(MatrixFunction):
    """The diagonal matrix of the eigenvalues of a symmetric matrix, in ascending order."""

    label = "eigval"


class Eigenvectors(MatrixFunction):
    """Some orthogonal matrix of eigenvectors that go with `Eigenvalues`. No witness may rest on which one."""

    label = "eigvec"


class Relation(Printed, sympy.Basic):  # type: ignore[misc]
    lhs: Term
    op: Operator
    rhs: Term

    def __new__(cls, lhs: Operand, op: Operator | Str, rhs: Operand) -> Self:
        left, right = _alike("compare", (lhs, rhs))
        name: Any = str(op)
        if name not in get_args(Operator):
            raise ProofcheckError(f"{name!r} is not a relation: use one of {', '.join(get_args(Operator))}")
        if name not in ("=", "!=") and not left.sort.is_scalar:
            raise SortError(f"an inequality needs scalars, and {left} is a {left.sort}")
        relation: Self = sympy.Basic.__new__(cls, left, Str(name), right)
        relation.lhs, relation.op, relation.rhs = left, name, right
        return relation

    @property
    def operands(self) -> tuple[Term, ...]:
        return self.lhs, self.rhs

    def __bool__(self) -> NoReturn:
        raise ProofcheckError(f"the claim {self} has no truth value in Python: write a <= b <= c as two claims")


def as_term(value: object) -> Term:
    """Accept exact numbers. Strings would be run by SymPy, and floats are not what their author wrote."""
    if isinstance(value, Term):
        return value
    if isinstance(value, Decimal) and value.is_finite():
        digits = Number(format(value.copy_abs(), "f"))
        return Negate(digits) if value < 0 else digits
    if isinstance(value, int | Fraction | sympy.Rational) and not isinstance(value, bool):
        top, bottom = Number(str(abs(value.numerator))), value.denominator
        size = top if bottom == 1 else Divide(top, bottom)
        return Negate(size) if value < 0 else size
    if isinstance(value, float):
        raise ProofcheckError(f"the float {value!r} is not exact: write Fraction({str(value)!r})")
    raise ProofcheckError(f"{value!r} is a {type(value).__name__}, not a term: use declared symbols and exact numbers")


def is_whole(term: Term) -> bool:
    """Whether the form of the term makes it a whole number."""
    if isinstance(term, Number):
        return term.value.denominator == 1
    if isinstance(term, Symbol):
        return term.role in ("integer", "index")
    if isinstance(term, Power):
        return isinstance(term.args[1], Number) and all(map(is_whole, term.operands))
    return isinstance(term, Dimension) or (isinstance(term, Add | Negate | Multiply) and all(map(is_whole, term.args)))


def fit(term: Term, sort: Sort) -> Term:
    """Give 0, I and O(...) the sort that their place needs. Other terms come back as they are."""
    if term.sort == sort or sort.is_scalar or not _is_flexible(term):
        return term
    if isinstance(term, Number | Zero):
        return Zero(sort)
    if isinstance(term, BigO):
        return BigO(term.args[0], Zero(sort))
    if isinstance(term, Identity):
        return Identity(sort.rows) if sort.is_square else term
    parts = list(term.args)
    flexible = [i for i, part in enumerate(parts) if _is_flexible(part)]
    if not isinstance(term, Add):
        flexible = [i for i in flexible if not parts[i].sort.is_scalar] or flexible[:1]
    for i in flexible:
        parts[i] = fit(parts[i], sort)
    fitted: Term = term.func(*parts)
    return fitted


def _is_flexible(term: Term) -> bool:
    if isinstance(term, Add | Negate | Transpose):
        return all(map(_is_flexible, term.args))
    if isinstance(term, Multiply):
        return any(map(_is_flexible, term.args)) and all(f.sort.is_scalar or _is_flexible(f) for f in term.args)
    if isinstance(term, Divide) or (isinstance(term, Power) and term.sort.is_square):
        return _is_flexible(term.args[0])
    return isinstance(term, Identity | Zero | BigO) or (isinstance(term, Number) and term.value == 0)


def _alike(action: str, operands: tuple[Operand, ...]) -> list[Term]:
    terms = [as_term(operand) for operand in operands]
    if len({term.sort for term in terms}) == 1:
        return terms
    model = min(terms, key=lambda term: (_is_flexible(term), term.sort.is_scalar))
    terms = [fit(term, model.sort) for term in terms]
    for term in terms:
        if term.sort != model.sort:
            raise SortError(f"cannot {action} {model}, a {model.sort}, and {term}, a {term.sort}")
    return terms


def _scalar(what: str, operand: Operand) -> Term:
    term = as_term(operand)
    if not term.sort.is_scalar:
        raise SortError(f"{what} must be a scalar, and {term} is a {term.sort}")
    return term


def walk(node: Term | Relation) -> Iterator[Term]:
    """Every term in the node, parents first."""
    pending = [node] if isinstance(node, Term) else [node.rhs, node.lhs]
    while pending:
        term = pending.pop()
        yield term
        pending.extend(reversed(term.operands))


def names_in(node: Term | Relation) -> dict[Symbol | Head | Dimension, None]:
    """The free symbols, heads and dimensions, in order of first appearance."""
    if isinstance(node, Symbol | Dimension):
        return {node: None}
    if isinstance(node, Iterated):
        inside = {name: None for name in names_in(node.body) if name != node.variable}
        return inside | names_in(node.lower) | names_in(node.upper)
    found: dict[Symbol | Head | Dimension, None] = {node.head: None} if isinstance(node, Apply) else {}
    for operand in node.operands:
        found |= names_in(operand)
    return found


def substitute(term: Term, values: Mapping[Symbol, Term]) -> Term:
    """Replace free symbols, all at once, without capture by the variable of a sum."""
    if isinstance(term, Leaf):
        return values.get(term, term) if isinstance(term, Symbol) else term
    if isinstance(term, Iterated):
        variable = term.variable
        taken = {name for value in (term, *values.values()) for name in names_in(value)}
        while variable in taken:
            variable = Symbol(variable.name + "'", SCALAR, variable.role)
        body = substitute(term.body, {**values, term.variable: variable})
        return type(term)(body, variable, substitute(term.lower, values), substitute(term.upper, values))
    rebuilt: Term = term.func(*(substitute(a, values) if isinstance(a, Term) else a for a in term.args))
    return rebuilt
