"""A certificate may come from anywhere, so its arguments must be such as the kernel's own constructors make."""

from __future__ import annotations

from fractions import Fraction
from itertools import pairwise
from typing import Any
from weakref import WeakSet

from proofcheck.kernel.binding import rebuild
from proofcheck.kernel.formulas import Forall, Property, Relation, bound_by_forall, bound_by_property
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Name, Poly, Rejected, Shape, Term, require
from proofcheck.kernel.theories import OPERATIONS

_well_formed: WeakSet[Atom] = WeakSet()


def require_well_formed(arguments: tuple[Any, ...]) -> None:
    try:
        require(type(arguments) is tuple and _is_data(arguments), "an argument is malformed")
    except (TypeError, ValueError, LookupError, AttributeError) as error:
        raise Rejected(f"an argument is malformed ({error!r})") from error


def _is_data(value: Any) -> bool:
    """Nothing else will do: an iterator reads differently the second time, and a machine integer overflows."""
    kind = type(value)
    if kind in (tuple, list):
        return all(map(_is_data, value))
    if kind is Name:
        shapes = type(value.domain) is tuple and all(map(_is_shape, (value.shape, *value.domain)))
        return shapes and type(value.text) is str and value.kind in ("whole", "steady", "varying", "small")
    if kind is Poly:
        terms = all(_is_exact(c) and _is_term(term, value.shape) for term, c in value.terms.items())
        return terms and _is_shape(value.shape)
    if kind is Relation:
        return type(value.poly) is Poly and _is_data(value.poly)
    if kind is Property:
        is_sorted = type(value.name) is str and _holds_only(value.variables, Name) and _holds_only(value.terms, Poly)
        return is_sorted and bound_by_property(value.variables) == value.variables
    if kind is Forall:
        has_parts = type(value.premises) is tuple and _holds_only(value.parts, Relation, Property, Forall)
        is_sorted = has_parts and _holds_only(value.variables, Name)
        return is_sorted and bound_by_forall(value.variables, value.parts) == value.variables
    return value is None or kind is str or _is_exact(value)


def _holds_only(values: tuple[Any, ...], *kinds: type) -> bool:
    return type(values) is tuple and all(type(value) in kinds and _is_data(value) for value in values)


def _is_exact(c: Any) -> bool:
    return type(c) in (int, Fraction) and {type(c.numerator), type(c.denominator)} == {int}


def _is_shape(shape: Shape) -> bool:
    return type(shape) is tuple and list(map(type, shape)) == [str, str]


def _is_term(term: Term, shape: Shape) -> bool:
    monomial, word = term
    powers = all(_is_atom(atom) and atom.shape == SCALAR and type(n) is int and n > 0 for atom, n in monomial)
    if not powers or len(dict(monomial)) != len(monomial) or not all(map(_is_atom, word)):
        return False
    shapes = [letter.shape for letter in word]
    # The dimension 1 comes at most once: twice, and the letters between would have closed into a scalar.
    path = [shape[0], *(columns for _, columns in shapes)]
    return shapes == list(pairwise(path)) and path[-1] == shape[1] and path.count(UNIT) <= 1


def _is_atom(atom: Atom) -> bool:
    if type(atom) is not Atom:
        return False
    if atom not in _well_formed and _has_sorted_arguments(atom) and rebuild(atom, lambda p: p) == Poly.of(atom):
        _well_formed.add(atom)
    return atom in _well_formed


def _has_sorted_arguments(atom: Atom) -> bool:
    """A name or a tuple in the place of a term would be hidden from `free` and from substitution."""
    label, parts = atom.operation.label, atom.args
    if OPERATIONS.get(atom.op) is not atom.operation or (label and not _holds_only(parts[:1], label)):
        return False
    return all(_is_atom(part) or _holds_only((part,), Poly, Relation) for part in (parts[1:] if label else parts))
