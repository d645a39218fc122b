"""Suprema over the values that meet a guard. Over no values, or with no upper bound, a supremum is 0.

An infimum is minus the supremum of minus its body. A maximum is a supremum, with one more proviso.
"""

from collections.abc import Iterator

from proofcheck.kernel.algebra import apply, scalar
from proofcheck.kernel.binding import at, bind, binder, substitute
from proofcheck.kernel.formulas import Property, Relation, assignment, at_most, equal, forall, having, replaced
from proofcheck.kernel.laws import Law, Proviso, axiom
from proofcheck.kernel.polynomials import Atom, Name, Poly, inner_product, operation, require
from proofcheck.kernel.theories.exponentials import exp
from proofcheck.kernel.theories.norms import norm
from proofcheck.kernel.theories.powers import sqrt
from proofcheck.kernel.theories.sets.existence import Guard, as_terms, exists

WORDS = "the definition of sup and inf"
BOUNDED = "bounded above"
CONTINUOUS = (inner_product, norm, sqrt, exp)  # also where they are made total


def is_bounded_above(variable: Name, body: Poly, guard: Guard) -> Property:
    """Some number bounds the body at all values that meet the guard."""
    return having(BOUNDED, [variable], [scalar(body), *as_terms(guard)])


def is_attained(variable: Name, body: Poly, guard: Guard) -> Property:
    return exists(variable, [*guard, equal(body, supremum(variable, body, *guard))])


def _has_supremum(variable: Name, body: Poly, *guard: Relation) -> Iterator[Proviso]:
    if guard:
        yield Proviso([exists(variable, guard)], r"\text{ is over a non-empty set}", operand=None)
    yield Proviso([is_bounded_above(variable, body, guard)], r"\text{ is finite}", operand=None)


def _has_infimum(variable: Name, body: Poly, *guard: Relation) -> Iterator[Proviso]:
    return _has_supremum(variable, -body, *guard)


def _has_maximum(variable: Name, body: Poly, *guard: Relation) -> Iterator[Proviso]:
    formulas = exists(variable, guard), is_bounded_above(variable, body, guard), is_attained(variable, body, guard)
    yield Proviso(formulas, r"\text{ is attained}", operand=None)


def _has_minimum(variable: Name, body: Poly, *guard: Relation) -> Iterator[Proviso]:
    return _has_maximum(variable, -body, *guard)


@binder("supremum", defined=_has_supremum)
def supremum(variable: Name, body: Poly, *guard: Relation) -> Poly:
    require(all(isinstance(relation, Relation) for relation in guard), "a guard is made of relations")
    return bind(supremum, variable, scalar(body), *guard)


@operation("infimum", defined=_has_infimum)
def infimum(variable: Name, body: Poly, *guard: Relation) -> Poly:
    return -supremum(variable, -body, *guard)


@operation("maximum", defined=_has_maximum)
def attained_supremum(variable: Name, body: Poly, *guard: Relation) -> Poly:
    return supremum(variable, body, *guard)


@operation("minimum", defined=_has_minimum)
def attained_infimum(variable: Name, body: Poly, *guard: Relation) -> Poly:
    return infimum(variable, body, *guard)


@axiom(WORDS)
def upper_bound(variable: Name, body: Poly, guard: Guard, value: Poly) -> Law:
    chosen = assignment([variable], [value])
    needs = is_bounded_above(variable, body, guard), *(replaced(relation, chosen) for relation in guard)
    return Law(needs, at_most(substitute(body, chosen), supremum(variable, body, *guard)))


@axiom(WORDS, numbers="real")
def least_upper_bound(variable: Name, body: Poly, guard: Guard, value: Name, p: Poly) -> Law:
    """A supremum is a limit of its body's values. So p ≥ 0 passes from those to it, if p is continuous in `value`."""
    require(value.kind == "varying" and variable not in p.free, "the claim mentions the variable")
    require(all(is_continuous(atom, value) for atom in p.atoms()), "the claim may jump at the supremum")
    at_each = forall([variable], guard, Relation(at(value, p, body), ">="))
    needs = exists(variable, guard), is_bounded_above(variable, body, guard), at_each
    return Law(needs, Relation(at(value, p, supremum(variable, body, *guard)), ">="))


def is_continuous(atom: Atom, value: Name) -> bool:
    if value not in atom.free or Poly.of(atom) == apply(value):
        return True
    return atom.operation in CONTINUOUS and all(is_continuous(inner, value) for inner in atom.inner)
