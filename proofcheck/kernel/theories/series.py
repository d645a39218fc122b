"""Sums over all whole j ≥ 0. One that diverges is 0."""

from collections.abc import Iterator

from proofcheck.kernel.algebra import apply, identity
from proofcheck.kernel.binding import at, bind, binder
from proofcheck.kernel.formulas import Formula, Relation, at_most, equal, forall, having, non_negative, positive
from proofcheck.kernel.laws import Law, Proviso, classical, require_whole
from proofcheck.kernel.polynomials import Name, Poly, require
from proofcheck.kernel.theories.norms import Kind, norm
from proofcheck.kernel.theories.powers import power
from proofcheck.kernel.theories.sums import each_term, require_index, summation

TITLE = "infinite series"


def converges(j: Name, body: Poly) -> Formula:
    require_index(j)
    return having("converges", [j], [body])


def _has_sum(j: Name, body: Poly) -> Iterator[Proviso]:
    yield Proviso([converges(j, body)], r"\text{ converges}", operand=None)


@binder("series", linearity="homogeneous", steady="with its names", defined=_has_sum)
def series(j: Name, body: Poly) -> Poly:
    """It is not linear, since its parts may diverge."""
    require_index(j)
    return bind(series, j, body)


@classical(TITLE, numbers="real")
def geometric_converges(kind: Kind, j: Name, base: Poly) -> Law:
    require(j not in base.free, "the base must be constant")
    return Law(positive(-norm(kind, base) + 1), converges(j, power(base, apply(j))))


@classical(TITLE, numbers="real")
def geometric_series(j: Name, base: Poly) -> Law:
    require(j not in base.free, "the base must be constant")
    powers, unit = power(base, apply(j)), identity(base.shape)
    return Law([converges(j, powers)], equal((unit - base) * series(j, powers), unit))


@classical(TITLE, numbers="real")
def multiples_converge(j: Name, f: Poly, left: Poly, g: Poly, right: Poly) -> Law:
    require(j not in left.free | right.free, "the factors must be constant")
    return Law([converges(j, g), each_term(j, None, equal(f, left * g * right))], converges(j, f))


@classical(TITLE, numbers="real")
def series_of_multiples(j: Name, f: Poly, left: Poly, g: Poly, right: Poly) -> Law:
    return Law(multiples_converge(j, f, left, g, right).needs, equal(series(j, f), left * series(j, g) * right))


@classical(TITLE, numbers="real")
def first_term(j: Name, f: Poly) -> Law:
    return Law([converges(j, f)], equal(series(j, f), at(j, f, Poly.of(0)) + series(j, at(j, f, apply(j) + 1))))


@classical(TITLE, numbers="real")
def series_comparison(j: Name, f: Poly, g: Poly) -> Law:
    needs = converges(j, f), converges(j, g), each_term(j, None, at_most(f, g))
    return Law(needs, at_most(series(j, f), series(j, g)))


@classical(TITLE, numbers="real")
def series_triangle(kind: Kind, j: Name, f: Poly, g: Poly) -> Law:
    needs = converges(j, g), each_term(j, None, at_most(norm(kind, f), g))
    return Law(needs, at_most(norm(kind, series(j, f)), series(j, g)))


@classical(TITLE, numbers="real")
def bounded_partial_sums(kind: Kind | None, j: Name, n: Name, f: Poly, bound: Poly) -> Law:
    """With no norm, the sums themselves are bounded. The empty sum shows that a divergent series' 0 is bounded too."""
    require(n.kind == "whole" and n != j and n not in f.free | bound.free, "the number of terms must be a new variable")
    partial, limit = (s if kind is None else norm(kind, s) for s in (summation(j, f, apply(n)), series(j, f)))
    return Law([forall([n], non_negative(apply(n)), at_most(partial, bound))], at_most(limit, bound))


@classical(TITLE, numbers="real")
def partial_sum(j: Name, f: Poly, count: Poly) -> Law:
    require_whole(count)
    needs = converges(j, f), each_term(j, None, Relation(f, ">="))
    return Law(needs, at_most(summation(j, f, count), series(j, f)))
