"""The normal form: a rational combination of terms, each a monomial of scalars times a word of matrices."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from operator import mul
from pkgutil import resolve_name
from typing import Any, ClassVar, Generic, Literal, NamedTuple, ParamSpec, TypeAlias, cast
from weakref import WeakValueDictionary
from zlib import crc32

UNIT = "1"  # the dimension of scalars; every other dimension is some whole number of at least 1
SCALAR = (UNIT, UNIT)
MAX_TERMS = 50_000

Shape: TypeAlias = tuple[str, str]
Rational: TypeAlias = int | Fraction
Monomial: TypeAlias = tuple[tuple["Atom", int], ...]
Word: TypeAlias = tuple["Atom", ...]
Term: TypeAlias = tuple[Monomial, Word]
ONE: Term = ((), ())

Sign: TypeAlias = Literal["", ">=", ">"]  # how a scalar compares with 0, whatever its arguments
Steadiness: TypeAlias = Literal["always", "with its parts", "with its names", "never"]  # see `algebra.is_steady`
Linearity: TypeAlias = Literal["none", "homogeneous", "linear"]  # see `binding.bind`
P = ParamSpec("P")


class Rejected(Exception):
    """The kernel does not accept a term or an inference."""


def require(condition: object, reason: str) -> None:
    if not condition:
        raise Rejected(reason)


class Name(NamedTuple):
    """A variable or a function. Whole and steady ones do not vary with the small parameter."""

    text: str | Atom
    kind: Literal["whole", "steady", "varying", "small"] = "varying"
    shape: Shape = SCALAR
    domain: tuple[Shape, ...] = ()


@dataclass(frozen=True, eq=False)
class Operation(Generic[P]):
    """All that the core knows of an operation. To call it is to call `build`.

    Every operation is total, so that its normal form needs no side condition. Outside its domain it gives 0.
    """

    name: str
    build: Callable[P, Poly]  # checks the shapes and normalises; substitution calls it again on the changed arguments
    label: type | None = None  # of the first argument, if that is no term: a norm's kind, or a name
    defined: Callable[P, Iterable[Any]] | None = None  # the `Proviso`s under which a written term has a value
    sign: Sign | Callable[[Atom], Sign] = ""
    transposed: Callable[[Atom], Atom] | None = None  # moves a transpose inside
    steady: Steadiness = "with its parts"
    binds: bool = False  # its arguments are a variable, a body, the relations of a guard, and then its operands
    linearity: Linearity = "none"  # of a binder, in its body

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> Poly:
        return self.build(*args, **kwargs)

    def atom(self, *args: Any, shape: Shape = SCALAR) -> Poly:
        """For `build` to return, once the arguments are in normal form."""
        return Poly.of(Atom(self, args, shape))

    def __reduce__(self) -> tuple[Any, ...]:
        return resolve_name, (f"{self.build.__module__}:{self.build.__name__}",)


def operation(name: str, **fields: Any) -> Callable[[Callable[P, Poly]], Operation[P]]:
    return lambda build: Operation(name, build, **fields)


class Atom:
    """An operation on its arguments, which the normal form does not look into. Equal atoms are one object."""

    operation: Operation[...]
    op: str  # the operation's name
    args: tuple[Any, ...]
    shape: Shape
    key: int  # orders atoms alike in every process; a clash could cost a proof, but never make one
    _known: ClassVar[WeakValueDictionary[tuple[Any, ...], Atom]] = WeakValueDictionary()

    def __new__(cls, operation: Operation[...], args: tuple[Any, ...], shape: Shape) -> Atom:
        atom = cls._known.get((operation, args, shape))
        if atom is None:
            atom = super().__new__(cls)
            atom.operation, atom.op, atom.args, atom.shape = operation, operation.name, args, shape
            atom.key = hash((_label_key(operation.name), _key(args), _label_key(shape)))
            cls._known[operation, args, shape] = atom
        return atom

    def __reduce__(self) -> tuple[Any, ...]:
        return Atom, (self.operation, self.args, self.shape)

    @property
    def is_binder(self) -> bool:
        return self.operation.binds

    @cached_property
    def alone(self) -> Poly:
        """As a term by itself."""
        return Poly._normal(self.shape, {(((self, 1),), ()) if self.shape == SCALAR else ((), (self,)): 1})

    @cached_property
    def operands(self) -> tuple[Poly, ...]:
        """The terms that it is applied to, such as a function's arguments or a sum's count. A body is not one."""
        return tuple(a for a in (self.args[2:] if self.is_binder else self.args) if isinstance(a, Poly))

    def with_operands(self, operands: Iterable[Poly]) -> Atom:
        """Not normalised, so it serves only to look an atom up."""
        return Atom(self.operation, (*self.args[: len(self.args) - len(self.operands)], *operands), self.shape)

    @property
    def operand(self) -> Poly:
        """The only operand, as of a norm, an inverse or a root."""
        (operand,) = self.operands
        return operand

    @property
    def name(self) -> Name:
        """Of a variable, or of a function that is applied to the operands."""
        return cast(Name, self.args[0])

    @property
    def kind(self) -> str:
        """Of a norm."""
        return cast(str, self.args[0])

    @property
    def letters(self) -> Word:
        """Of an inner product, from its row to its column; or the one letter under a transpose."""
        return self.args

    @property
    def base(self) -> Poly:
        return self.operands[0]

    @property
    def exponent(self) -> Poly:
        return self.operands[1]

    @property
    def variable(self) -> Name:
        """Of a binder."""
        return cast(Name, self.args[0])

    @property
    def body(self) -> Poly:
        """Of a binder. Its variable is loose in it."""
        return cast(Poly, self.args[1])

    @property
    def guard(self) -> tuple[Relation, ...]:
        """Of a binder: its variable runs over the values at which these hold."""
        return tuple(a for a in self.args if isinstance(a, Relation))

    @property
    def count(self) -> Poly:
        """How many terms a finite sum or product has."""
        return self.operand

    @cached_property
    def inner(self) -> tuple[Atom, ...]:
        """The atoms directly inside this one."""
        return tuple(atom for argument in self.args for atom in atoms_of(argument))

    @cached_property
    def free(self) -> frozenset[Name]:
        names = frozenset().union(*(atom.free for atom in self.inner))
        if self.is_binder:
            return (names - {self.variable}).union(*(p.free for p in self.operands))  # it is not bound in an operand
        return names | {self.name} if self.operation.label is Name else names

    @cached_property
    def height(self) -> int:
        """How deeply binders are nested."""
        below = max((atom.height for atom in self.inner), default=0)
        return below + 1 if self.is_binder else below

    @cached_property
    def may_be_steady(self) -> bool:
        return self.operation.steady != "never" and all(atom.may_be_steady for atom in self.inner)

    @cached_property
    def sign(self) -> Sign:
        known = self.operation.sign
        return known if isinstance(known, str) else known(self)

    @cached_property
    def transposed(self) -> Atom:
        """Transposes sink to the names, so that one equation Sᵀ = S reaches all of them."""
        sink = self.operation.transposed
        return sink(self) if sink else Atom(transpose, (self,), flipped(self.shape))


class Poly:
    """An empty word stands for 1, or for the identity matrix."""

    __slots__ = ("_free", "_key", "shape", "terms")  # a search makes millions
    _free: frozenset[Name] | None
    _key: int | None

    def __init__(self, shape: Shape, terms: Iterable[tuple[Term, Rational]] = ()) -> None:
        items = list(terms)
        total = dict(items)  # to hash a term is slow, and mostly no two are alike
        if len(total) < len(items):
            total = {}
            for term, c in items:
                total[term] = total[term] + c if term in total else c
        self.shape, self.terms, self._key, self._free = shape, total, None, None
        for c in total.values():
            if not c if type(c) is int else c.denominator == 1:
                self.terms = {t: c if c.denominator != 1 else c.numerator for t, c in total.items() if c}
                break

    @staticmethod
    def _normal(shape: Shape, terms: dict[Term, Rational]) -> Poly:
        """No coefficient may be 0, or a whole `Fraction`."""
        p = object.__new__(Poly)
        p.shape, p.terms, p._key, p._free = shape, terms, None, None
        return p

    @staticmethod
    def of(value: Atom | Poly | Rational) -> Poly:
        if isinstance(value, Poly):
            return value
        if isinstance(value, Atom):
            return value.alone
        require(isinstance(value, (int, Fraction)), "a coefficient must be exact")
        return Poly._normal(SCALAR, {ONE: value}) if type(value) is int and value else Poly(SCALAR, [(ONE, value)])

    def __hash__(self) -> int:
        if self._key is None:
            # Doubled, because Python gives -1 and -2 one hash.
            parts = [hash((term_key(term), 2 * c.numerator, c.denominator)) for term, c in self.terms.items()]
            self._key = hash((_label_key(self.shape), sum(parts)))
        return self._key

    @property
    def key(self) -> int:
        return self.__hash__()

    def __eq__(self, other: object) -> bool:
        # Not `Poly`: the table of atoms still compares terms while Python clears this module at exit.
        return self is other or (
            isinstance(other, type(self)) and self.shape == other.shape and self.terms == other.terms
        )

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __add__(self, other: Poly | Rational) -> Poly:
        return self._plus(Poly.of(other), 1)

    def _plus(self, other: Poly, sign: int) -> Poly:
        require(self.shape == other.shape, "cannot add different shapes")
        terms = self.terms.copy()  # which hashes nothing
        for term, d in other.terms.items():
            c = d if sign == 1 else -d
            if term in terms and not (c := terms[term] + c):
                del terms[term]
            else:
                terms[term] = c if c.denominator != 1 else c.numerator
        return Poly._normal(self.shape, terms)

    def __neg__(self) -> Poly:
        return Poly._normal(self.shape, {term: -c for term, c in self.terms.items()})

    def __sub__(self, other: Poly | Rational) -> Poly:
        return self._plus(Poly.of(other), -1)

    def __mul__(self, other: Poly | Rational) -> Poly:
        if type(other) is int:
            return self if other == 1 else Poly(self.shape, [(term, c * other) for term, c in self.terms.items()])
        right = other if type(other) is Poly else Poly.of(other)
        if SCALAR in (self.shape, right.shape):
            shape = right.shape if self.shape == SCALAR else self.shape
        else:
            if self.shape[1] != right.shape[0]:
                raise Rejected(f"cannot multiply shapes {self.shape} and {right.shape}")
            shape = (self.shape[0], right.shape[1])
        if len(self.terms) == 1 == len(right.terms):  # by far the most common case
            ((s, c),), ((t, d),) = self.terms.items(), right.terms.items()
            if c == 1 or d == 1:
                return Poly._normal(shape, {times(s, t): d if c == 1 else c})
        require(len(self.terms) * len(right.terms) <= MAX_TERMS, "a product has too many terms")
        others = right.terms.items()
        return Poly(shape, [(times(s, t), c if d == 1 else c * d) for s, c in self.terms.items() for t, d in others])

    @property
    def T(self) -> Poly:
        if self.shape == SCALAR:
            return self
        return Poly(flipped(self.shape), (((m, transposed(word)), c) for (m, word), c in self.terms.items()))

    def atoms(self) -> Iterator[Atom]:
        for monomial, word in self.terms:
            for atom, _ in monomial:
                yield atom
            yield from word

    @property
    def free(self) -> frozenset[Name]:
        if self._free is None:
            self._free = frozenset().union(*[atom.free for atom in self.atoms()])
        return self._free

    @property
    def constant(self) -> Rational | None:
        """The value, if this is a rational number."""
        return self.terms.get(ONE, 0) if self.shape == SCALAR and len(self.terms) == (ONE in self.terms) else None


@dataclass(frozen=True)
class Relation:
    """`poly op 0`."""

    poly: Poly
    op: str

    def __post_init__(self) -> None:
        ordered = self.op in (">=", ">") and self.poly.shape == SCALAR
        if not ordered and self.op not in ("=", "!="):
            raise Rejected(f"{self.op!r} does not relate terms of shape {self.poly.shape}")

    @property
    def negation(self) -> Relation:
        op = {">=": ">", ">": ">=", "=": "!=", "!=": "="}[self.op]
        return Relation(self.poly if op in ("=", "!=") else -self.poly, op)


@operation("transpose", transposed=lambda atom: atom.letters[0])
def transpose(p: Poly) -> Poly:
    return p.T


@operation("dot")
def inner_product(*letters: Poly) -> Poly:
    """Its atoms are made by `times`."""
    return multiply(letters)


def multiply(factors: Iterable[Poly]) -> Poly:
    return reduce(mul, list(factors) or [Poly.of(1)])


def total(shape: Shape, parts: Iterable[Poly]) -> Poly:
    addends = list(parts)
    require({part.shape for part in addends} <= {shape}, "cannot add different shapes")
    return addends[0] if len(addends) == 1 else Poly(shape, [item for part in addends for item in part.terms.items()])


def transposed(word: Word) -> Word:
    return tuple(letter.transposed for letter in reversed(word))


@lru_cache(maxsize=1 << 16)
def term_key(term: Term) -> tuple[tuple[tuple[int, int], ...], tuple[int, ...]]:
    monomial, word = term
    return tuple((atom.key, power) for atom, power in monomial), tuple(letter.key for letter in word)


@lru_cache(maxsize=1 << 17)
def times(left: Term, right: Term) -> Term:
    """Where a row meets a column, the letters from one to the other close into a scalar."""
    (left_monomial, left_word), (right_monomial, right_word) = left, right
    powers, word = dict(left_monomial), left_word + right_word
    for atom, power in right_monomial:
        powers[atom] = powers.get(atom, 0) + power
    rows = [i for i, letter in enumerate(left_word) if letter.shape[0] == UNIT] if left_word else []
    if rows and (columns := [i for i, letter in enumerate(right_word, len(left_word)) if letter.shape[1] == UNIT]):
        inside = word[rows[0] : columns[0] + 1]
        dot = Atom(inner_product, min(inside, transposed(inside), key=lambda w: term_key(((), w))), SCALAR)
        powers[dot] = powers.get(dot, 0) + 1
        word = word[: rows[0]] + word[columns[0] + 1 :]
    return tuple(sorted(powers.items(), key=lambda item: item[0].key)), word


def quotient(monomial: Monomial, divisor: Monomial) -> Monomial | None:
    powers = dict(monomial)
    for atom, power in divisor:
        if powers.get(atom, 0) < power:
            return None
        powers[atom] -= power
    return tuple([item for item in powers.items() if item[1]])


def atoms_of(argument: object) -> Iterable[Atom]:
    """Those that stand directly in one argument of an operation."""
    if isinstance(argument, Relation):
        return argument.poly.atoms()
    if isinstance(argument, Poly):
        return argument.atoms()
    return (argument,) if isinstance(argument, Atom) else ()


def flipped(shape: Shape) -> Shape:
    return shape[1], shape[0]


def _key(value: object) -> int:
    if isinstance(value, (Atom, Poly)):
        return value.key
    if isinstance(value, Name):
        return _label_key(value)
    if isinstance(value, Relation):
        return _key((value.poly, value.op))
    return hash(tuple(map(_key, value))) if isinstance(value, tuple) else crc32(str(value).encode())


@lru_cache(maxsize=1 << 12)
def _label_key(label: str | Shape | Name) -> int:
    return _key(tuple(label) if isinstance(label, Name) else label)
