"""A map applied again and again. The map sends the variable u to the body. A count that is not natural gives 0."""

from collections.abc import Iterator

from proofcheck.kernel.algebra import apply
from proofcheck.kernel.binding import at, bind, binder
from proofcheck.kernel.formulas import at_most, equal, forall, non_negative
from proofcheck.kernel.laws import Law, Proviso, axiom, classical, require_whole
from proofcheck.kernel.polynomials import SCALAR, Name, Poly, require
from proofcheck.kernel.theories.norms import Kind, norm
from proofcheck.kernel.theories.powers import power


def _has_count(u: Name, body: Poly, count: Poly, start: Poly) -> Iterator[Proviso]:
    yield Proviso(non_negative(count), r"\ge 0", operand=2)


@binder("iterate", defined=_has_count, steady="with its names")
def iterate(u: Name, body: Poly, count: Poly, start: Poly) -> Poly:
    require(u.kind == "varying" and not u.domain, "a map takes every value of its shape")
    require(u.shape == body.shape == start.shape and count.shape == SCALAR, "the map must keep the shape")
    if count.constant in (0, 1):
        return at(u, body, start) if count else start
    return bind(iterate, u, body, count, start)


@axiom("iterating the map")
def add_iterations(u: Name, body: Poly, later: Poly, earlier: Poly, start: Poly) -> Law:
    require_whole(later, earlier)
    in_turn = iterate(u, body, later, iterate(u, body, earlier, start))
    return Law(non_negative(later, earlier), equal(iterate(u, body, later + earlier, start), in_turn))


@axiom("a fixed point")
def iterate_fixed_point(u: Name, body: Poly, count: Poly, point: Poly) -> Law:
    require_whole(count)
    return Law([equal(at(u, body, point), point), *non_negative(count)], equal(iterate(u, body, count, point), point))


@classical("the Lipschitz constant of an iterate")
def iterate_lipschitz(kind: Kind, u: Name, v: Name, body: Poly, constant: Poly, count: Poly, x: Poly, y: Poly) -> Law:
    require_whole(count)
    require(v.kind == "varying" and v not in body.free, "a second variable is needed")
    require(constant.free.isdisjoint((u, v)), "the constant varies")
    once = at_most(norm(kind, body - at(u, body, apply(v))), constant * norm(kind, apply(u) - apply(v)))
    distance = norm(kind, iterate(u, body, count, x) - iterate(u, body, count, y))
    bound = power(constant, count) * norm(kind, x - y)
    return Law([forall([u, v], (), once), *non_negative(count)], at_most(distance, bound))
