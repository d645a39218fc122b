"""How a term depends on an atom or a variable."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from proofcheck.kernel import terms as t
from proofcheck.kernel.binding import rebuild
from proofcheck.kernel.polynomials import ONE, SCALAR, UNIT, Atom, Name, Poly, Word, quotient, total, transposed
from proofcheck.prove.facts.fact import atoms_in, is_absolute


@lru_cache(maxsize=8192)
def all_inside(atom: Atom) -> tuple[Atom, ...]:
    """The atom and every atom in it, also in the bodies of binders, where bound names are loose."""
    return tuple(dict.fromkeys([atom, *(each for inner in atom.inner for each in all_inside(inner))]))


def applications(atoms: Iterable[Atom]) -> list[Atom]:
    """The values of maps and the members of families, at any depth."""
    inside = (each for atom in atoms for each in all_inside(atom))
    return list(dict.fromkeys(each for each in inside if each.op == "apply" and each.operands))


def is_closed(p: Poly) -> bool:
    """Whether no bound name is loose in it."""
    return not any(str(name.text).startswith("#") for name in p.free)


def has_binder(p: Poly) -> bool:
    return any(atom.height for atom in p.atoms())


def is_maximum(p: Poly, atom: Atom) -> bool:
    """Whether it is the absolute value by which the kernel states a maximum or a minimum of two terms of p."""
    if not is_absolute(atom):
        return False
    weight = coefficient(p, atom)
    return weight is not None and bool(weight) and (weight * atom.operand).terms.keys() - {ONE} <= p.terms.keys()


def terms_of(p: Poly) -> Iterator[Poly]:
    return (Poly(p.shape, [item]) for item in p.terms.items())


def with_atom(p: Poly, atom: Atom, value: Poly) -> Poly:
    """p with the atom replaced, except in the bodies of binders."""

    def changed(part: Atom) -> Poly:
        if part is atom:
            return value
        if part.is_binder or atom not in all_inside(part):
            return Poly.of(part)
        return rebuild(part, lambda q: with_atom(q, atom, value))

    parts = []
    for (monomial, word), c in p.terms.items():
        factors = [changed(part) for part, n in monomial for _ in range(n)]
        parts.append(t.multiply(factors + (list(map(changed, word)) or [t.identity(p.shape)])) * c)
    return total(p.shape, parts)


def coefficient(p: Poly, atom: Atom) -> Poly | None:
    """Of a scalar atom in which p is affine."""
    parts = ((quotient(monomial, ((atom, 1),)), c) for (monomial, _), c in p.terms.items())
    weight = Poly(SCALAR, (((rest, ()), c) for rest, c in parts if rest is not None))
    return None if atom in atoms_in([weight, p - weight * Poly.of(atom)]) else weight


class Affine(NamedTuple):
    """`weight * variable + rest`. The weight is a scalar, a row or a matrix."""

    weight: Poly
    rest: Poly


@lru_cache(maxsize=4096)
def affine(p: Poly, variable: Name) -> Affine | None:
    """None unless p is affine in the scalar or column, and depends on it."""
    if variable not in p.free or variable.shape[1] != UNIT or p.shape[1] != UNIT:
        return None
    u = t.apply(variable)
    rest = total(p.shape, (term for term in terms_of(p) if variable not in term.free))
    if variable.shape == SCALAR:
        weight = t.at(variable, p - rest, Poly.of(1))
    else:
        (letter,) = u.atoms()
        weights = [_in_front_of(term, letter) for term in terms_of(p - rest)]
        weight = as_scalar(total((p.shape[0], variable.shape[0]), (each for each in weights if each is not None)))
    return Affine(weight, rest) if weight and variable not in weight.free and weight * u + rest == p else None


def _in_front_of(term: Poly, column: Atom) -> Poly | None:
    (((monomial, word), c),) = term.terms.items()
    readings: list[tuple[Word, Atom | None]] = [(word, None)]
    if not word:
        dots = [atom for atom, _ in monomial if atom.op == "dot"]
        readings = [(letters, dot) for dot in dots for letters in (dot.letters, transposed(dot.letters))]
    for letters, dot in readings:
        if letters[-1] is column:
            scalars = quotient(monomial, ((dot, 1),) if dot else ()) or ()
            return Poly((term.shape[0], column.shape[0]), [((scalars, letters[:-1]), c)])
    return None


def as_scalar(p: Poly) -> Poly:
    """The number c, if p is c times the identity, and otherwise p."""
    return p if any(word for _, word in p.terms) else Poly(SCALAR, p.terms.items())


def reciprocal(p: Poly) -> Poly:
    """With the scalar factors of a matrix inverted by themselves."""
    c, monomial, rest = t.content(p)
    return t.inverse(rest) * t.inverse(t.of_monomial(monomial)) * Fraction(1, c)


def solved(p: Poly, variable: Name) -> Poly | None:
    """The value at which an affine p vanishes, provided that its weight has an inverse."""
    form = affine(p, variable)
    if form is None or p.shape != variable.shape or form.weight.shape[0] != form.weight.shape[1]:
        return None
    value = -reciprocal(form.weight) * form.rest
    return value if variable.kind != "whole" or t.is_whole(value) else None


def matches(patterns: Iterable[Atom], targets: Iterable[Atom], variable: Name) -> Iterator[Poly]:
    """The values of the variable at which an argument of a pattern becomes that of a target with the same name."""
    wanted = [pattern for pattern in patterns if variable in pattern.free]
    for target in targets:
        for pattern in (pattern for pattern in wanted if pattern.name == target.name):
            for own, other in zip(pattern.operands, target.operands, strict=True):
                if variable not in own.free or not is_closed(other):
                    continue
                value = other if own == t.apply(variable) else solved(own - other, variable)
                if value is not None and is_closed(value) and (variable.kind != "whole" or t.is_whole(value)):
                    yield value


def is_euclidean_square(atom: Atom, power: int) -> bool:
    return power == 2 and atom.op == "norm" and atom.kind == "2" and atom.operand.shape[1] == UNIT


def expanded(p: Poly) -> Poly:
    """With each ‖q‖² as ⟨q, q⟩."""
    parts = []
    for (monomial, _), c in p.terms.items():
        factors = (
            atom.operand.T * atom.operand if is_euclidean_square(atom, n) else t.of_monomial(((atom, n),))
            for atom, n in monomial
        )
        parts.append(t.multiply(factors) * c)
    return total(SCALAR, parts)
