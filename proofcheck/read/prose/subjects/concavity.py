"""A function is concave if its negative is convex. The kernel knows only the latter."""

from __future__ import annotations

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Forall, Property, Statement, names_of


def concave(convex: Property) -> tuple[Statement, ...]:
    """The statements that make the function of this property concave instead."""
    value, gradient = convex.terms
    assert isinstance(value, n.Apply) and isinstance(gradient, n.Apply)
    name = f"(-{value.head.name})"
    negatives = [
        n.Head(spelled, each.sort, each.head.domain)(*each.operands)
        for spelled, each in ((name, value), (rf"\nabla {name}", gradient))
    ]
    ties = (Forall(convex.variables, n.Relation(a, "=", -b)) for a, b in zip(convex.terms, negatives, strict=True))
    return (*ties, Property("convex", tuple(negatives), convex.variables))


def only_negates(statement: Statement) -> bool:
    """Whether it is one of those that only say what the negative is."""
    maps = (name.name for name in names_of(statement) if type(name) is n.Head)
    return isinstance(statement, Forall) and any(name.startswith(("(-", r"\nabla (-")) for name in maps)
