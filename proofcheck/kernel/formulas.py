"""What the kernel can state."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from proofcheck.kernel.polynomials import SCALAR, Name, Poly, require
from proofcheck.kernel.terms import Function, apply, is_whole, substitute


@dataclass(frozen=True)
class Relation:
    """`poly op 0`."""

    poly: Poly
    op: str

    def __post_init__(self) -> None:
        ordered = self.op in (">=", ">") and self.poly.shape == SCALAR
        require(ordered or self.op in ("=", "!="), f"{self.op!r} does not relate terms of shape {self.poly.shape}")

    @property
    def negation(self) -> Relation:
        op = {">=": ">", ">": ">=", "=": "!=", "!=": "="}[self.op]
        return Relation(self.poly if op in ("=", "!=") else -self.poly, op)


@dataclass(frozen=True)
class Property:
    """A named property of the functions that send `variables` to `terms`. Make one with `having`."""

    name: str
    variables: tuple[Name, ...]
    terms: tuple[Poly, ...]

    def at(self, *values: Poly) -> tuple[Poly, ...]:
        return tuple(substitute(term, assignment(self.variables, values)) for term in self.terms)


@dataclass(frozen=True)
class Forall:
    """For all values of the variables, the premises imply the conclusion. Make one with `forall`."""

    variables: tuple[Name, ...]
    premises: tuple[Relation | Property, ...]
    conclusion: Relation | Property


Formula: TypeAlias = Relation | Property | Forall
FALSE = Relation(Poly.of(0), ">")


def at_most(left: Poly, right: Poly) -> Relation:
    return Relation(right - left, ">=")


def equal(left: Poly, right: Poly) -> Relation:
    return Relation(left - right, "=")


def having(name: str, variables: Sequence[Name], terms: Sequence[Poly]) -> Property:
    bound, renaming = bound_names("#property", variables)
    return Property(name, bound, tuple(substitute(term, renaming) for term in terms))


def forall(variables: Sequence[Name], premises: Sequence[Formula], conclusion: Formula) -> Formula:
    if not variables and not premises:
        return conclusion
    bound, renaming = bound_names("#forall", variables)
    parts = [replaced(part, renaming) for part in (*premises, conclusion)]
    plain = [part for part in parts if not isinstance(part, Forall)]
    require(len(plain) == len(parts), "quantifiers do not nest")
    return Forall(bound, tuple(plain[:-1]), plain[-1])


def bound_names(prefix: str, variables: Sequence[Name]) -> tuple[tuple[Name, ...], dict[Name, Function]]:
    """Bound names start with #, and no free name does: so none is ever captured."""
    # What holds for every steady value need not hold for one that varies.
    require(all(v.kind in ("whole", "varying") for v in variables), "only whole or varying variables can be bound")
    bound = tuple(Name(f"{prefix}{i}", v.kind, v.shape) for i, v in enumerate(variables))
    return bound, assignment(variables, [apply(name) for name in bound])


def assignment(variables: Sequence[Name], values: Sequence[Poly]) -> dict[Name, Function]:
    require(len(set(variables)) == len(variables) == len(values), "each variable needs one value")
    for variable, value in zip(variables, values, strict=True):
        require(value.shape == variable.shape and not variable.domain, f"wrong shape for {variable.text}")
        require(variable.kind != "whole" or is_whole(value), f"{variable.text} needs a whole number")
    return {variable: ((), value) for variable, value in zip(variables, values, strict=True)}


def replaced(formula: Formula, functions: Mapping[Name, Function]) -> Formula:
    if isinstance(formula, Forall):
        parts = [_replaced(part, functions) for part in (*formula.premises, formula.conclusion)]
        return Forall(formula.variables, tuple(parts[:-1]), parts[-1])
    return _replaced(formula, functions)


def _replaced(formula: Relation | Property, functions: Mapping[Name, Function]) -> Relation | Property:
    if isinstance(formula, Relation):
        return Relation(substitute(formula.poly, functions), formula.op)
    return Property(formula.name, formula.variables, tuple(substitute(term, functions) for term in formula.terms))


def free_names(value: object) -> frozenset[Name]:
    """The free names of a term, a formula, or nested tuples of them."""
    if isinstance(value, Name):
        return frozenset([value])
    if isinstance(value, Poly):
        return value.free
    if isinstance(value, Relation):
        return value.poly.free
    if isinstance(value, Property):
        return free_names(value.terms) - set(value.variables)
    if isinstance(value, Forall):
        return free_names((*value.premises, value.conclusion)) - set(value.variables)
    return frozenset().union(*map(free_names, value)) if isinstance(value, tuple | list) else frozenset()
