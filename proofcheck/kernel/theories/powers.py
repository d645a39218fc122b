"""Inverses, roots and powers. One that does not exist, such as 1/0 or the root of -1, is 0."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from proofcheck.kernel.algebra import content, identity, is_non_negative, is_whole, scalar
from proofcheck.kernel.formulas import FALSE, Relation, at_most, equal, non_negative, positive
from proofcheck.kernel.laws import Law, Order, Proviso, axiom, classical, ordered, require_whole
from proofcheck.kernel.polynomials import SCALAR, Atom, Poly, Sign, multiply, operation

LONGEST_WORD = 512
MAX_BITS = 200_000


def invertible(p: Poly) -> Relation:
    return Relation(p, "!=") if p.shape == SCALAR else equal(p * inverse(p), identity(p.shape))


def has_inverse(p: Poly) -> Iterator[Proviso]:
    says = r"\ne 0" if p.shape == SCALAR else r"\text{ is invertible}"
    if not p:
        yield Proviso([FALSE], says)
    elif p.shape == SCALAR:
        _, monomial, rest = content(p)
        yield Proviso([invertible(rest), *(invertible(Poly.of(atom)) for atom, _ in monomial)], says)
    else:
        yield Proviso([invertible(p)], says)


def _sign_of_inverse(atom: Atom) -> Sign:
    is_of_one_atom = atom.shape == SCALAR and len(atom.operand.terms) == 1
    return ">=" if is_of_one_atom and is_non_negative(atom.inner[0]) else ""


def _transposed(atom: Atom) -> Atom:
    base, *exponent = atom.operands
    return Atom(atom.operation, (base.T, *exponent), atom.shape)


@operation("inverse", defined=has_inverse, sign=_sign_of_inverse, transposed=_transposed)
def inverse(p: Poly) -> Poly:
    unit = identity(p.shape)
    if not p:
        return p
    coefficient, monomial, rest = content(p)
    if p.shape != SCALAR and rest != unit:
        return inverse.atom(p, shape=p.shape)
    result = (unit if rest == unit else inverse.atom(rest)) * Fraction(1, coefficient)
    for atom, n in monomial:
        result *= power(atom.operand if atom.operation is inverse else inverse.atom(Poly.of(atom)), Poly.of(n))
    return result


def _has_root(p: Poly) -> Iterator[Proviso]:
    yield Proviso(non_negative(p), r"\ge 0")


@operation("sqrt", defined=_has_root, sign=">=")
def sqrt(p: Poly) -> Poly:
    return p if scalar(p).constant in (0, 1) else sqrt.atom(p)


def _has_power(base: Poly, exponent: Poly) -> Iterator[Proviso]:
    value = exponent.constant
    if value is not None and value < 0:
        yield from has_inverse(base)
    if isinstance(value, Fraction):
        yield from _has_root(base)
    if value is None and not is_whole(exponent) and base.constant is None:
        yield Proviso((), r"\text{ is a real number}", operand=None)  # no formula says just that


@operation("power", defined=_has_power, transposed=_transposed)
@lru_cache(maxsize=1 << 12)
def power(base: Poly, exponent: Poly) -> Poly:
    """0⁰ is 1. Powers of sums above the square, and huge powers, stay atoms."""
    unit, n = identity(base.shape), scalar(exponent).constant
    if base == unit or n == 0:
        return unit
    if n == Fraction(1, 2) and base.shape == SCALAR:
        return sqrt(base)
    if isinstance(n, int) and n < 0:
        return power(inverse(base), -exponent)
    if isinstance(n, int) and n <= (2 if len(base.terms) > 1 else LONGEST_WORD):
        length = max((len(word) + sum(k for _, k in monomial) for monomial, word in base.terms), default=0)
        bits = max(((c.numerator * c.denominator).bit_length() for c in base.terms.values()), default=0)
        if n * length <= 2 * LONGEST_WORD and n * bits <= MAX_BITS:
            return multiply([base] * n)
    return power.atom(base, exponent, shape=base.shape)


@axiom()
def cancellation(p: Poly) -> Law:
    return Law([invertible(p)], equal(inverse(p) * p, identity(p.shape)))


@axiom("inverses")
def unique_inverse(p: Poly, q: Poly) -> Law:
    return Law([equal(p * q, identity(p.shape))], equal(inverse(p), q))


@axiom()
def reciprocal_sign(op: Order, p: Poly) -> Law:
    return Law([ordered(op, p)], ordered(op, inverse(p)))


@axiom("square roots")
def root(p: Poly) -> Law:
    return Law(non_negative(p), equal(sqrt(p) * sqrt(p), p))


@axiom("laws of powers")
def add_exponents(because: Literal["positive", "natural", "invertible"], base: Poly, e: Poly, f: Poly) -> Law:
    if because == "positive":
        needs = positive(base)
    else:
        require_whole(e, f)
        needs = non_negative(e, f) if because == "natural" else (invertible(base),)
    return Law(needs, equal(power(base, e + f), power(base, e) * power(base, f)))


@axiom("laws of powers")
def power_of_zero(e: Poly) -> Law:
    return Law(positive(e), Relation(power(Poly.of(0), e), "="))


@axiom()
def power_sign(op: Order, base: Poly, e: Poly) -> Law:
    return Law([ordered(op, base)], ordered(op, power(base, e)))


@classical("laws of powers")
def monotone_base(op: Order, a: Poly, b: Poly, e: Poly) -> Law:
    return Law([*non_negative(a), ordered(op, b - a), ordered(op, e)], ordered(op, power(b, e) - power(a, e)))


@classical("laws of powers")
def rising_powers(op: Order, base: Poly, e: Poly, f: Poly) -> Law:
    return Law([ordered(op, base - 1), ordered(op, f - e)], ordered(op, power(base, f) - power(base, e)))


@classical("laws of powers")
def falling_powers(base: Poly, e: Poly, f: Poly) -> Law:
    return Law(non_negative(base, -base + 1, e, f - e), at_most(power(base, f), power(base, e)))


@classical("laws of powers")
def power_of_product(a: Poly, b: Poly, e: Poly) -> Law:
    signs = () if is_whole(e) else non_negative(a, b)
    return Law(signs, equal(power(scalar(a) * b, e), power(a, e) * power(b, e)))


@classical("laws of powers")
def power_of_power(base: Poly, e: Poly, f: Poly) -> Law:
    signs = () if is_whole(e) and is_whole(f) else non_negative(base)
    return Law(signs, equal(power(power(scalar(base), e), f), power(base, e * f)))
