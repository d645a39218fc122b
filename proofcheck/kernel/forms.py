"""A certificate may come from anywhere, so its arguments must be such as the kernel's own constructors make."""

from __future__ import annotations

from fractions import Fraction
from itertools import pairwise
from typing import Any
from weakref import WeakSet

from proofcheck.kernel.formulas import Forall, Property, Relation, bound_names
from proofcheck.kernel.polynomials import BINDERS, SCALAR, UNIT, Atom, Name, Poly, Rejected, Shape, Term, require
from proofcheck.kernel.terms import rebuild

_well_formed: WeakSet[Atom] = WeakSet()
_HEADS: dict[str, type] = {"norm": str, "dimension": str} | dict.fromkeys(("apply", *BINDERS), Name)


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
        return type(value.name) is str and _binds("#property", value.variables, value.terms, Poly)
    if kind is Forall:
        parts = (*value.premises, value.conclusion)
        return type(value.premises) is tuple and _binds("#forall", value.variables, parts, Relation, Property)
    return value is None or kind is str or _is_exact(value)


def _binds(prefix: str, variables: tuple[Name, ...], parts: tuple[Any, ...], *kinds: type) -> bool:
    is_sorted = _is_data((variables, parts)) and all(type(part) in kinds for part in parts)
    return is_sorted and bound_names(prefix, variables)[0] == variables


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
    is_new = type(atom) is Atom and atom not in _well_formed
    if is_new and _has_operands(atom) and rebuild(atom, lambda p: p) == Poly.of(atom):
        _well_formed.add(atom)
    return atom in _well_formed


def _has_operands(atom: Atom) -> bool:
    """A name or a tuple in the place of a term would be hidden from `free` and from substitution."""
    if atom.op in ("dot", "transpose"):
        return all(map(_is_atom, atom.args))
    heads = [_HEADS[atom.op]] if atom.op in _HEADS else []
    return list(map(type, atom.args)) == heads + [Poly] * (len(atom.args) - len(heads)) and _is_data(atom.args)
