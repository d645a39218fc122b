"""Names and dimensions as terms, the helpers that theories normalise with, and what a term's form tells of it."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from functools import cache, lru_cache

from proofcheck.kernel.polynomials import (
    ONE,
    SCALAR,
    UNIT,
    Atom,
    Monomial,
    Name,
    Poly,
    Rational,
    Shape,
    Word,
    operation,
    quotient,
    require,
    term_key,
    total,
)


@operation("apply", label=Name, steady="with its names", sign=lambda atom: ">" if is_small(atom) else "")
@lru_cache(maxsize=1 << 14, typed=True)
def apply(name: Name, *arguments: Poly) -> Poly:
    require(tuple([a.shape for a in arguments]) == name.domain, f"wrong arguments for {name.text}")
    require(name.kind in ("steady", "varying") or (name.shape == SCALAR and not name.domain), "not a plain scalar")
    return apply.atom(name, *arguments, shape=name.shape)


@operation("dimension", label=str, sign=">")
def dimension(key: str) -> Poly:
    return Poly.of(1) if key == UNIT else dimension.atom(key)


def parts_of(key: str) -> list[str]:
    """The key of a sum of dimensions is theirs with ⊕ between them, or n_{k} for 2 ≤ k ≤ 9 parts of size 1."""
    if "⊕" in key:
        return [part for each in key.split("⊕") for part in parts_of(each)]
    counted = re.fullmatch(r"n_\{([2-9])\}", key)
    return [UNIT] * int(counted[1]) if counted else [key]


def size_of(key: str) -> Poly:
    return total(SCALAR, map(dimension, parts_of(key)))


@cache
def identity(shape: Shape) -> Poly:
    require(shape[0] == shape[1], "only a square shape has an identity")
    return Poly(shape, [(ONE, 1)])


def of_monomial(monomial: Monomial) -> Poly:
    return Poly._normal(SCALAR, {(monomial, ()): 1})


def of_word(shape: Shape, word: Word) -> Poly:
    return Poly(shape, [(((), word), 1)])


def scalar(p: Poly) -> Poly:
    require(p.shape == SCALAR, "a scalar is needed")
    return p


def square_matrix(p: Poly) -> Poly:
    require(p.shape[0] == p.shape[1] != UNIT, "a square matrix is needed")
    return p


def linear(p: Poly, on_word: Callable[[Word], Poly], shape: Shape = SCALAR) -> Poly:
    """The linear map with these values on products of matrices, applied to p. The empty word is the identity."""
    return total(shape, (of_monomial(monomial) * on_word(word) * c for (monomial, word), c in p.terms.items()))


def content(p: Poly) -> tuple[Rational, Monomial, Poly]:
    """A coefficient, a monomial and a monic rest, whose product is the non-zero p."""
    if len(p.terms) == 1:
        (((monomial, word), c),) = p.terms.items()
        return c, monomial, of_word(p.shape, word)
    first, _ = min(p.terms, key=term_key)
    lowest = ((atom, min(dict(monomial).get(atom, 0) for monomial, _ in p.terms)) for atom, _ in first)
    common = tuple((atom, power) for atom, power in lowest if power)
    rest = {(quotient(monomial, common) or (), word): c for (monomial, word), c in p.terms.items()}
    leading = rest[min(rest, key=term_key)]
    return leading, common, Poly(p.shape, ((term, _ratio(c, leading)) for term, c in rest.items()))


def _ratio(above: Rational, below: Rational) -> Rational:
    return above * below if below in (1, -1) else Fraction(above, below)


def is_whole(p: Poly) -> bool:
    whole = (a.operation is dimension or (a.operation is apply and a.name.kind == "whole") for a in p.atoms())
    return p.shape == SCALAR and all(whole) and all(isinstance(c, int) for c in p.terms.values())


def is_non_negative(atom: Atom) -> bool:
    return atom.sign in (">=", ">")


def is_positive(atom: Atom) -> bool:
    return atom.sign == ">"


def is_small(atom: Atom) -> bool:
    return atom.operation is apply and atom.name.kind == "small"


def is_steady(atom: Atom, also: tuple[Name, ...] = ()) -> bool:
    """Whether the atom keeps one value as the small parameter changes, provided that the names in `also` do.

    An operation is steady "with its names" if no name in it varies, and "with its parts" also if each atom in it is.
    """
    if atom.operation.steady == "always":
        return True
    varies = any(name.kind in ("varying", "small") and name not in also for name in atom.free)
    if not varies and atom.may_be_steady:
        return True
    return atom.operation.steady == "with its parts" and all(is_steady(inner, also) for inner in atom.inner)
