"""The derivative and the integral as terms, and the ranges that their laws speak of.

A derivative that does not exist is 0. The integral is the gauge integral, which takes in Lebesgue's and the improper
ones. It is extended linearly to all functions on its range, so a law of order needs its integrand `integrable`.
"""

from collections.abc import Iterable, Iterator, Sequence

from proofcheck.kernel.algebra import apply, scalar
from proofcheck.kernel.binding import bind, binder
from proofcheck.kernel.formulas import Formula, Property, Relation, forall, having, non_negative, positive
from proofcheck.kernel.laws import Proviso
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Name, Poly, Shape, flipped, require


def derivative_shape(value: Shape, variable: Shape) -> Shape:
    """A derivative by a scalar, a gradient, or a Jacobian."""
    if SCALAR in (value, variable):
        return variable if value == SCALAR else value
    require(value[1] == variable[1] == UNIT, "only a column has a derivative by a column")
    return value[0], variable[0]


@binder("derivative")
def derivative(x: Name, body: Poly, point: Poly) -> Poly:
    require(x.kind == "varying" and x.shape == point.shape, "a real variable and a point of its shape are needed")
    (atom,) = bind(derivative, x, body, point).atoms()
    return derivative.atom(*atom.args, shape=derivative_shape(body.shape, x.shape))


def _transposed(atom: Atom) -> Atom:
    return Atom(atom.operation, (atom.variable, atom.body.T, *atom.operands), flipped(atom.shape))


def _has_integral(t: Name, body: Poly, *limits: Poly) -> Iterator[Proviso]:
    """The parts that hold an unknown map have integrals too. Those of (exp(t) - 1)/t plainly have none."""
    parts = (part for part in parts_of(t, body, limits) if any(name.domain for name in part.free))
    yield Proviso([integrable(t, each, limits) for each in (body, *parts)], r"\text{ exists}", operand=None)


@binder("integral", linearity="linear", defined=_has_integral, transposed=_transposed)
def integral(t: Name, body: Poly, *limits: Poly) -> Poly:
    """Between two limits, from one limit to infinity, or over all values of the variable."""
    require(t.kind == "varying" and len(limits) <= (2 if t.shape == SCALAR else 0), "wrong variable or limits")
    is_empty = len(limits) == 2 and not scalar(limits[0]) - limits[1]
    return Poly(body.shape) if is_empty else bind(integral, t, body, *map(scalar, limits))


def parts_of(t: Name, body: Poly, limits: Sequence[Poly]) -> list[Poly]:
    """The terms of the body, without their constant scalar factors."""
    require_range(t, *limits)
    terms = ((tuple(each for each in monomial if t in each[0].free), word) for monomial, word in body.terms)
    return [Poly(body.shape, [(term, 1)]) for term in dict.fromkeys(terms)]


def integrable(t: Name, body: Poly, limits: Sequence[Poly]) -> Property:
    return having("integrable", [t], [body, *limits])


def require_range(t: Name, *limits: Poly) -> None:
    require(t.kind == "varying" and not t.domain and len(limits) <= (2 if t.shape == SCALAR else 0), "wrong variable")
    require(all(t not in scalar(limit).free for limit in limits), "a limit depends on the variable")


def inside(t: Name, limits: Sequence[Poly]) -> tuple[Relation, ...]:
    """Above the first limit, and below the second."""
    require_range(t, *limits)
    return positive(*((apply(t) - limit) * side for side, limit in zip((1, -1), limits, strict=False)))


def strictly_between(t: Name, limits: Sequence[Poly], claims: Iterable[Formula]) -> list[Formula]:
    """The claims hold inside the range, whichever limit is the larger."""
    ranges = [inside(t, limits), inside(t, limits[::-1])][: 2 if len(limits) == 2 else 1]
    return [forall([t], each, claim) for claim in claims for each in ranges]


def between(t: Name, a: Poly, b: Poly, claims: Iterable[Formula]) -> list[Formula]:
    """The claims hold from a to b, the ends included."""
    require_range(t, a, b)
    rising = non_negative(apply(t) - a, b - apply(t))
    falling = *non_negative(apply(t) - b, a - apply(t)), *positive(a - b)
    return [forall([t], each, claim) for claim in claims for each in (rising, falling)]
