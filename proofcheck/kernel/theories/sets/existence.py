"""That some value meets a guard, which is a list of relations."""

from collections.abc import Sequence
from typing import TypeAlias

from proofcheck.kernel.algebra import apply
from proofcheck.kernel.formulas import Property, Relation, assignment, forall, having, replaced
from proofcheck.kernel.laws import Law, axiom
from proofcheck.kernel.polynomials import Name, Poly, require

Guard: TypeAlias = tuple[Relation, ...]
EXISTS = "exists"
SIGNS = (">=", ">", "=", "!=")


def as_terms(guard: Sequence[Relation]) -> list[Poly]:
    """A property holds only terms. So each relation becomes its term, and the place of its sign in `SIGNS`."""
    return [term for relation in guard for term in (relation.poly, Poly.of(SIGNS.index(relation.op)))]


def exists(variable: Name, guard: Sequence[Relation]) -> Property:
    return having(EXISTS, [variable], as_terms(guard))


@axiom()
def witness(variable: Name, guard: Guard, value: Poly) -> Law:
    chosen = assignment([variable], [value])
    return Law([replaced(relation, chosen) for relation in guard], exists(variable, guard))


@axiom()
def some_value(variable: Name, guard: Guard, claim: Relation) -> Law:
    """What follows from each value that meets the guard holds, if there is one."""
    require(variable not in claim.poly.free, "the claim mentions the variable")
    return Law([exists(variable, guard), forall([variable], guard, claim)], claim)


@axiom()
def set_has_member(declared: Property, variable: Name) -> Law:
    """The term of a set is positive at its members."""
    require(declared.name in ("set", "convex set") and variable.kind == "varying", "a set is needed")
    require(all(variable not in term.free for term in declared.terms), "the set mentions the variable")
    (member,) = declared.at(apply(variable))
    return Law([declared], exists(variable, [Relation(member, ">")]))
