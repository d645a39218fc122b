"""What the kernel can state."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from proofcheck.kernel.algebra import apply, is_whole
from proofcheck.kernel.binding import Function, require_bindable, substitute
from proofcheck.kernel.polynomials import Name, Poly, require
from proofcheck.kernel.polynomials import Relation as Relation  # it is defined there, since a binder's guard holds it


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
    premises: tuple[Formula, ...]
    conclusion: Formula

    @property
    def parts(self) -> tuple[Formula, ...]:
        return *self.premises, self.conclusion

    @property
    def innermost(self) -> Relation | Property:
        """The conclusion, inside all quantifiers."""
        return self.conclusion.innermost if isinstance(self.conclusion, Forall) else self.conclusion


Formula: TypeAlias = Relation | Property | Forall
FALSE = Relation(Poly.of(0), ">")


def at_most(left: Poly, right: Poly) -> Relation:
    return Relation(right - left, ">=")


def equal(left: Poly, right: Poly) -> Relation:
    return Relation(left - right, "=")


def non_negative(*ps: Poly) -> tuple[Relation, ...]:
    return tuple(Relation(p, ">=") for p in ps)


def positive(*ps: Poly) -> tuple[Relation, ...]:
    return tuple(Relation(p, ">") for p in ps)


def having(name: str, variables: Sequence[Name], terms: Sequence[Poly]) -> Property:
    bound = bound_by_property(variables)
    renaming = _renaming(variables, bound, terms)
    return Property(name, bound, tuple(substitute(term, renaming) for term in terms))


def forall(variables: Sequence[Name], premises: Sequence[Formula], conclusion: Formula) -> Formula:
    if not variables and not premises:
        return conclusion
    parts = (*premises, conclusion)
    bound = bound_by_forall(variables, parts)
    renaming = _renaming(variables, bound, parts)
    return Forall(bound, tuple(replaced(premise, renaming) for premise in premises), replaced(conclusion, renaming))


def bound_by_property(variables: Sequence[Name]) -> tuple[Name, ...]:
    return _bound_names("#property", variables)


def bound_by_forall(variables: Sequence[Name], parts: Sequence[Formula]) -> tuple[Name, ...]:
    """With a prime for each level of quantifiers inside, so that they differ from the names that those bind."""
    return _bound_names("#forall" + "'" * _height(parts), variables)


def _height(formulas: Sequence[Formula]) -> int:
    return max((_height(formula.parts) + 1 for formula in formulas if isinstance(formula, Forall)), default=0)


def _bound_names(prefix: str, variables: Sequence[Name]) -> tuple[Name, ...]:
    """Bound names start with #, and no free name of a theorem does."""
    for variable in variables:
        require_bindable(variable)
    return tuple(Name(f"{prefix}{i}", variable.kind, variable.shape) for i, variable in enumerate(variables))


def _renaming(variables: Sequence[Name], bound: Sequence[Name], scope: object) -> dict[Name, Function]:
    require(free_names(scope).difference(variables).isdisjoint(bound), "a bound name would be captured")
    return assignment(variables, [apply(name) for name in bound])


def assignment(variables: Sequence[Name], values: Sequence[Poly]) -> dict[Name, Function]:
    require(len(set(variables)) == len(variables) == len(values), "each variable needs one value")
    for variable, value in zip(variables, values, strict=True):
        require(value.shape == variable.shape and not variable.domain, f"wrong shape for {variable.text}")
        require(variable.kind != "whole" or is_whole(value), f"{variable.text} needs a whole number")
    return {variable: ((), value) for variable, value in zip(variables, values, strict=True)}


def replaced(formula: Formula, functions: Mapping[Name, Function]) -> Formula:
    if isinstance(formula, Relation):
        return Relation(substitute(formula.poly, functions), formula.op)
    free = free_names(formula)
    functions = {name: function for name, function in functions.items() if name in free}
    incoming = (body.free.difference(parameters) for parameters, body in functions.values())
    require(all(names.isdisjoint(formula.variables) for names in incoming), "a bound name would be captured")
    if isinstance(formula, Property):
        return Property(formula.name, formula.variables, tuple(substitute(term, functions) for term in formula.terms))
    *premises, conclusion = (replaced(part, functions) for part in formula.parts)
    return Forall(formula.variables, tuple(premises), conclusion)


def free_names(value: object) -> frozenset[Name]:
    """The free names of a term, a formula, or nested tuples of them."""
    if isinstance(value, Poly):
        return value.free
    if isinstance(value, Relation):
        return value.poly.free
    if isinstance(value, Name):
        return frozenset([value])
    if isinstance(value, Property):
        return free_names(value.terms).difference(value.variables)
    if isinstance(value, Forall):
        return free_names(value.parts).difference(value.variables)
    return frozenset().union(*map(free_names, value)) if isinstance(value, (tuple, list)) else frozenset()
