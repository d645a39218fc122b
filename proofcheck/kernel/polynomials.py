"""The normal form: a rational combination of terms, each a monomial of scalars times a word of matrices."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, ClassVar, Literal, NamedTuple, TypeAlias, cast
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


class Atom:
    """An operation that the normal form does not look into. Equal atoms are one object."""

    op: str
    args: tuple[Any, ...]
    shape: Shape
    key: int  # orders atoms alike in every process; a clash could cost a proof, but never make one
    _known: ClassVar[WeakValueDictionary[tuple[Any, ...], Atom]] = WeakValueDictionary()

    def __new__(cls, op: str, args: tuple[Any, ...], shape: Shape) -> Atom:
        atom = cls._known.get((op, args, shape))
        if atom is None:
            atom = cls._known[op, args, shape] = super().__new__(cls)
            atom.op, atom.args, atom.shape, atom.key = op, args, shape, _key((op, args, shape))
        return atom

    def __reduce__(self) -> tuple[Any, ...]:
        return Atom, (self.op, self.args, self.shape)

    @property
    def is_binder(self) -> bool:
        return self.op in BINDERS

    @cached_property
    def operands(self) -> tuple[Poly, ...]:
        """The terms that it is applied to, such as a function's arguments or a sum's count. A body is not one."""
        return tuple(a for a in (self.args[2:] if self.is_binder else self.args) if isinstance(a, Poly))

    def with_operands(self, operands: Iterable[Poly]) -> Atom:
        """Not normalised, so it serves only to look an atom up."""
        return Atom(self.op, (*self.args[: len(self.args) - len(self.operands)], *operands), self.shape)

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
    def count(self) -> Poly:
        """How many terms a finite sum or product has."""
        return self.operand

    @cached_property
    def inner(self) -> tuple[Atom, ...]:
        """The atoms directly inside this one."""
        groups = (a.atoms() if isinstance(a, Poly) else (a,) if isinstance(a, Atom) else () for a in self.args)
        return tuple(atom for group in groups for atom in group)

    @cached_property
    def free(self) -> frozenset[Name]:
        if self.op in BINDERS:
            variable, body, *count = self.args
            return frozenset(body.free - {variable}).union(*(p.free for p in count))  # it is bound in the body only
        names = frozenset().union(*(atom.free for atom in self.inner))
        return names | {self.args[0]} if self.op == "apply" else names

    @cached_property
    def height(self) -> int:
        """How deeply binders are nested."""
        return max((atom.height for atom in self.inner), default=0) + (self.op in BINDERS)

    @cached_property
    def transposed(self) -> Atom:
        """Transposes sink to the names, so that one equation Sᵀ = S reaches all of them."""
        if self.op == "transpose":
            return self.inner[0]
        if self.op in ("inverse", "power"):
            return Atom(self.op, (self.args[0].T, *self.args[1:]), self.shape)
        if self.op == "sum":
            return Atom(self.op, (self.args[0], self.args[1].T, self.args[2]), _flip(self.shape))
        if self.op == "hadamard":
            return Atom(self.op, tuple(sorted((a.T for a in self.args), key=hash)), _flip(self.shape))
        return Atom("transpose", (self,), _flip(self.shape))


BINDERS = ("sum", "product", "series")  # their arguments are a whole variable, a body and, if finite, a count


class Poly:
    """An empty word stands for 1, or for the identity matrix."""

    def __init__(self, shape: Shape, terms: Iterable[tuple[Term, Rational]] = ()) -> None:
        total: dict[Term, Rational] = {}
        for term, coefficient in terms:
            total[term] = total[term] + coefficient if term in total else coefficient
        self.shape = shape
        self.terms = {term: c.numerator if c.denominator == 1 else c for term, c in total.items() if c}

    @staticmethod
    def of(value: Atom | Poly | Rational) -> Poly:
        if isinstance(value, Poly):
            return value
        if isinstance(value, Atom):
            return Poly(value.shape, [((((value, 1),), ()) if value.shape == SCALAR else ((), (value,)), 1)])
        require(isinstance(value, int | Fraction), "a coefficient must be exact")
        return Poly(SCALAR, [(ONE, value)])

    @cached_property
    def key(self) -> int:
        # Doubled, because Python gives -1 and -2 one hash.
        parts = (hash((term_key(term), 2 * c.numerator, c.denominator)) for term, c in self.terms.items())
        return hash((_key(self.shape), sum(parts)))

    def __hash__(self) -> int:
        return self.key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.shape == other.shape and self.terms == other.terms

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __add__(self, other: Poly | Rational) -> Poly:
        return total(self.shape, (self, Poly.of(other)))

    def __neg__(self) -> Poly:
        return self * -1

    def __sub__(self, other: Poly | Rational) -> Poly:
        return self + Poly.of(other) * -1

    def __mul__(self, other: Poly | Rational) -> Poly:
        right = Poly.of(other)
        if SCALAR in (self.shape, right.shape):
            shape = right.shape if self.shape == SCALAR else self.shape
        else:
            require(self.shape[1] == right.shape[0], f"cannot multiply shapes {self.shape} and {right.shape}")
            shape = (self.shape[0], right.shape[1])
        require(len(self.terms) * len(right.terms) <= MAX_TERMS, "a product has too many terms")
        return Poly(shape, ((times(s, t), c * d) for s, c in self.terms.items() for t, d in right.terms.items()))

    @property
    def T(self) -> Poly:
        if self.shape == SCALAR:
            return self
        return Poly(_flip(self.shape), (((m, transposed(word)), c) for (m, word), c in self.terms.items()))

    def atoms(self) -> Iterator[Atom]:
        for monomial, word in self.terms:
            yield from (atom for atom, _ in monomial)
            yield from word

    @cached_property
    def free(self) -> frozenset[Name]:
        return frozenset().union(*(atom.free for atom in self.atoms()))

    @property
    def constant(self) -> Rational | None:
        """The value, if this is a rational number."""
        return self.terms.get(ONE, 0) if self.shape == SCALAR and self.terms.keys() <= {ONE} else None


def total(shape: Shape, parts: Iterable[Poly]) -> Poly:
    addends = list(parts)
    require(all(part.shape == shape for part in addends), "cannot add different shapes")
    return Poly(shape, (item for part in addends for item in part.terms.items()))


def transposed(word: Word) -> Word:
    return tuple(letter.transposed for letter in reversed(word))


def term_key(term: Term) -> tuple[tuple[tuple[int, int], ...], tuple[int, ...]]:
    return tuple((atom.key, power) for atom, power in term[0]), tuple(letter.key for letter in term[1])


@lru_cache(maxsize=1 << 17)
def times(left: Term, right: Term) -> Term:
    """Where a row meets a column, the letters from one to the other close into a scalar."""
    powers, word = dict(left[0]), left[1] + right[1]
    for atom, power in right[0]:
        powers[atom] = powers.get(atom, 0) + power
    rows = [i for i, letter in enumerate(left[1]) if letter.shape[0] == UNIT]
    columns = [i for i, letter in enumerate(right[1], len(left[1])) if letter.shape[1] == UNIT]
    if rows and columns:
        inside = word[rows[0] : columns[0] + 1]
        dot = Atom("dot", min(inside, transposed(inside), key=lambda w: term_key(((), w))), SCALAR)
        powers[dot] = powers.get(dot, 0) + 1
        word = word[: rows[0]] + word[columns[0] + 1 :]
    return tuple(sorted(powers.items(), key=lambda item: item[0].key)), word


def quotient(monomial: Monomial, divisor: Monomial) -> Monomial | None:
    powers = dict(monomial)
    for atom, power in divisor:
        if powers.get(atom, 0) < power:
            return None
        powers[atom] -= power
    return tuple((atom, power) for atom, power in powers.items() if power)


def _flip(shape: Shape) -> Shape:
    return shape[1], shape[0]


def _key(value: object) -> int:
    if isinstance(value, Atom | Poly):
        return value.key
    return hash(tuple(map(_key, value))) if isinstance(value, tuple) else crc32(str(value).encode())
