"""What a derivative is, and what its sign and its size say of a function."""

from proofcheck.kernel.algebra import apply, scalar
from proofcheck.kernel.binding import at
from proofcheck.kernel.formulas import Formula, Relation, at_most, equal, forall, non_negative
from proofcheck.kernel.laws import Law, Order, classical, ordered
from proofcheck.kernel.polynomials import SCALAR, UNIT, Name, Poly, require
from proofcheck.kernel.theories.calculus.differentiation import Maps, continuity, differentiated, has_derivative, placed
from proofcheck.kernel.theories.calculus.terms import derivative, inside
from proofcheck.kernel.theories.norms import Kind, norm

MEAN_VALUE = "the mean value theorem"


@classical("rules of differentiation")
def differentiate(x: Name, body: Poly, point: Poly, maps: Maps) -> Law:
    slope = differentiated(x, body, maps)
    return Law(placed(x, slope.needs, point), equal(derivative(x, body, point), at(x, slope.value, point)))


@classical("symmetry of second derivatives")
def symmetric_hessian(u: Name, f: Poly, gradient: Poly, hessian: Poly, point: Poly) -> Law:
    require(f.shape == SCALAR and u.shape[1] == UNIT, "a scalar function of a column is needed")
    there = at(u, hessian, point)
    return Law([has_derivative(u, f, gradient), has_derivative(u, gradient, hessian)], equal(there.T, there))


def _smooth_on(t: Name, f: Poly, a: Poly, b: Poly, maps: Maps) -> tuple[Poly, list[Formula]]:
    """The derivative, and that f is continuous on [a, b] and differentiable inside."""
    slope, closed = differentiated(t, f, maps), non_negative(apply(t) - a, b - apply(t))
    needs = [forall([t], closed, need) for need in continuity([t], f, maps)]
    return slope.value, needs + [forall([t], inside(t, (a, b)), need) for need in slope.needs]


@classical(MEAN_VALUE, numbers="real")
def rising(op: Order, t: Name, f: Poly, a: Poly, b: Poly, maps: Maps) -> Law:
    slope, needs = _smooth_on(t, scalar(f), a, b, maps)
    sign = forall([t], inside(t, (a, b)), ordered(op, slope))
    return Law([ordered(op, b - a), *needs, sign], Relation(at(t, f, b) - at(t, f, a), op))


@classical(MEAN_VALUE, numbers="real")
def bounded_change(kind: Kind, t: Name, f: Poly, g: Poly, a: Poly, b: Poly, maps: Maps) -> Law:
    """What moves no faster than g grows gets no further."""
    (speed, of_f), (growth, of_g) = _smooth_on(t, f, a, b, maps), _smooth_on(t, scalar(g), a, b, maps)
    is_slower = forall([t], inside(t, (a, b)), at_most(norm(kind, speed), growth))
    change = norm(kind, at(t, f, b) - at(t, f, a))
    return Law([at_most(a, b), *of_f, *of_g, is_slower], at_most(change, at(t, g, b) - at(t, g, a)))
