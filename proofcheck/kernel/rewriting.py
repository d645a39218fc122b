"""Substitution of equals. Whatever the order of the equations, a term reduces to one of equal value."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from proofcheck.kernel.algebra import identity, of_monomial
from proofcheck.kernel.binding import rebuild
from proofcheck.kernel.polynomials import (
    ONE,
    SCALAR,
    Atom,
    Poly,
    Rational,
    Shape,
    Term,
    inner_product,
    multiply,
    quotient,
    require,
    transposed,
)

MAX_STEPS = 100_000


class _Rule(NamedTuple):
    pattern: Term
    value: Poly
    bit: int  # of its equation, in `Rewriter.used`


_Subject: TypeAlias = Atom | tuple[Shape, Term]


class Rewriter:
    def __init__(self) -> None:
        self.used = 0  # bit i is set once equation i has been used
        self._count = 0
        self._rules: dict[Atom, list[_Rule]] = {}  # by the pattern's first letter, or else by its first scalar
        self._heads: set[Atom] = set()  # its keys: two sets are compared without hashing
        self._reduced: dict[_Subject, tuple[Poly, int] | None] = {}  # None while it is being reduced

    def add(self, head: Poly, zero: Poly) -> None:
        """From now on, replace the single term `head` by what the equation zero = 0 makes it equal to."""
        require(len(head.terms) == 1 and head.terms.keys() <= zero.terms.keys() - {ONE}, "not a term of the equation")
        (term,) = head.terms
        monomial, word = term
        require(word or zero.shape == SCALAR, "a multiple of the identity cannot be rewritten")
        value = Poly(zero.shape, [(term, 1)]) - zero * Fraction(1, zero.terms[term])
        first, *_ = word or dict(monomial)
        self._rules.setdefault(first, []).append(_Rule(term, value, 1 << self._count))
        self._heads.add(first)
        self._count += 1
        self._reduced.clear()

    def reduce(self, p: Poly) -> Poly:
        items: list[tuple[Term, Rational]] = []
        for term, c in p.terms.items():
            if self._heads.isdisjoint(_in_term(term)):
                items.append((term, c))
            else:
                part = self._remembered((p.shape, term))
                items += [(each, c if d == 1 else c * d) for each, d in part.terms.items()]
        return p if items == list(p.terms.items()) else Poly(p.shape, items)  # p has its key already

    def _remembered(self, subject: _Subject) -> Poly:
        if subject not in self._reduced:
            require(len(self._reduced) < MAX_STEPS, "rewriting takes too long")
            used_before, self.used = self.used, 0
            self._reduced[subject] = None
            result = self._atom(subject) if isinstance(subject, Atom) else self._term(*subject)
            self._reduced[subject] = result, self.used
            self.used = used_before
        # A subject that is met again while it is being reduced stays as it is, which ends any cycle.
        result, used = self._reduced[subject] or (_unchanged(subject), 0)
        self.used |= used
        return result

    def _atom(self, atom: Atom) -> Poly:
        if self._heads.isdisjoint(_within(atom)):  # no pattern starts inside it
            return atom.alone
        if atom.operation is not inner_product:
            return rebuild(atom, self.reduce)
        # An equation may show in only one of the two ways to read an inner product.
        row, column = Poly.of(atom.letters[0]), multiply(map(Poly.of, atom.letters[1:]))
        last, rest = Poly.of(atom.letters[-1]).T, multiply(map(Poly.of, atom.letters[:-1])).T
        readings = [self.reduce(row) * self.reduce(column), self.reduce(last) * self.reduce(rest)]

        def is_as_long(p: Poly) -> bool:
            return [len(each.args) for each in p.atoms()] == [len(atom.letters)]

        return min(readings, key=lambda p: (is_as_long(p), p.key))

    def _term(self, shape: Shape, term: Term) -> Poly:
        monomial, word = term
        factors = [self._remembered(atom) for atom, n in monomial for _ in range(n)]
        letters = [self._remembered(letter) for letter in word] or [identity(shape)]
        inside = _unchanged((shape, term))
        is_changed = factors != [atom.alone for atom, n in monomial for _ in range(n)] or (
            word and letters != [letter.alone for letter in word]
        )
        if is_changed and (product := multiply(factors + letters)) != inside:
            return self.reduce(product)
        for start, atom in [*enumerate(word), *((0, atom) for atom, _ in monomial)]:
            for (scalars, pattern), value, bit in self._rules.get(atom, ()):
                rest, stop = quotient(monomial, scalars), start + len(pattern)
                if rest is not None and word[start:stop] == pattern:
                    self.used |= bit
                    return self.reduce(multiply([of_monomial(rest), *letters[:start], value, *letters[stop:]]))
        return inside


@lru_cache(maxsize=1 << 15)
def _within(atom: Atom) -> frozenset[Atom]:
    """The atoms at any depth inside it. An inner product is also read from its other end."""
    inner = (*atom.inner, *transposed(atom.letters)) if atom.operation is inner_product else atom.inner
    return frozenset(inner).union(*map(_within, inner))


@lru_cache(maxsize=1 << 15)
def _in_term(term: Term) -> frozenset[Atom]:
    monomial, word = term
    atoms = (*dict(monomial), *word)
    return frozenset(atoms).union(*map(_within, atoms))


def _unchanged(subject: _Subject) -> Poly:
    if isinstance(subject, Atom):
        return Poly.of(subject)
    shape, term = subject
    return Poly._normal(shape, {term: 1})
