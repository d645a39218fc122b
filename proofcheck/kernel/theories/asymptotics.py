"""The small parameter, and big-O as it tends to 0."""

from proofcheck.kernel.algebra import apply, is_small, is_steady, scalar
from proofcheck.kernel.formulas import Relation, at_most
from proofcheck.kernel.laws import Law, axiom
from proofcheck.kernel.polynomials import Name, Poly, operation, require
from proofcheck.kernel.theories.norms import absolute


@operation("big_o", sign=">=", steady="always")
def big_o(p: Poly, g: Poly) -> Poly:
    """The least steady whole K ≥ 0 with p ≤ K |g|, or 0 if there is none."""
    return big_o.atom(scalar(p), scalar(g))


def within_big_o(p: Poly, g: Poly) -> Relation:
    """p ≤ O(g)."""
    return at_most(p, big_o(p, g) * absolute(g))


def is_bounded(p: Poly) -> bool:
    """Whether the scalar stays bounded as the small parameter tends to 0."""
    return all(is_steady(atom) or is_small(atom) for atom in scalar(p).atoms())


@axiom("the parameter is small", numbers="infinitesimal")
def small_enough(epsilon: Name, factor: Poly) -> Law:
    require(epsilon.kind == "small" and is_bounded(factor), "the factor may grow as the parameter shrinks")
    return Law((), Relation(-factor * apply(epsilon) + 1, ">"))


@axiom("an explicit constant for O", numbers="infinitesimal")
def explicit_constant(p: Poly, g: Poly, constant: Poly) -> Law:
    require(is_bounded(constant), "the constant may grow as the parameter shrinks")
    return Law([at_most(p, constant * absolute(g))], within_big_o(p, g))
