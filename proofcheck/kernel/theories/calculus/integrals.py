"""The order of integrals, their ranges, and the fundamental theorem."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from proofcheck.kernel.algebra import apply, scalar
from proofcheck.kernel.binding import at
from proofcheck.kernel.formulas import Formula, Relation, at_most, equal, forall, non_negative, positive
from proofcheck.kernel.laws import Law, Order, axiom, classical, ordered, require_whole
from proofcheck.kernel.polynomials import SCALAR, Monomial, Name, Poly, require, total
from proofcheck.kernel.theories.calculus.differentiation import Maps, continuity, differentiated, placed
from proofcheck.kernel.theories.calculus.terms import (
    between,
    inside,
    integrable,
    integral,
    parts_of,
    require_range,
    strictly_between,
)
from proofcheck.kernel.theories.norms import Kind, norm
from proofcheck.kernel.theories.sums import summation

Limits = tuple[Poly, ...]
FUNDAMENTAL, SUBSTITUTION = "the fundamental theorem of calculus", "integration by substitution"


def _is_forward(op: str, limits: Sequence[Poly]) -> list[Formula]:
    return [ordered(op, limits[1] - limits[0])] if len(limits) == 2 else []


@classical("continuous functions are integrable", numbers="real")
def continuous_integrable(t: Name, f: Poly, a: Poly, b: Poly, maps: Maps) -> Law:
    return Law(between(t, a, b, continuity([t], f, maps)), integrable(t, f, (a, b)))


@axiom(numbers="real")
def integrable_sum(t: Name, f: Poly, limits: Limits, multiples: tuple[tuple[Poly, Poly], ...]) -> Law:
    """f is a sum of constant multiples of integrable functions: those that are listed, and the terms that are left."""
    require(all(t not in scalar(c).free for c, _ in multiples), "a factor is not constant")
    rest = f - total(f.shape, (c * g for c, g in multiples))
    parts = *(g for _, g in multiples), *parts_of(t, rest, limits)
    return Law([integrable(t, part, limits) for part in parts], integrable(t, f, limits))


@axiom("equal integrands", numbers="real")
def integral_of_zero(t: Name, f: Poly, limits: Limits) -> Law:
    return Law(strictly_between(t, limits, [Relation(f, "=")]), Relation(integral(t, f, *limits), "="))


@axiom("monotonicity of the integral", numbers="real")
def monotone_integral(op: Order, t: Name, f: Poly, limits: Limits) -> Law:
    needs = *_is_forward(op, limits), integrable(t, f, limits), forall([t], inside(t, limits), ordered(op, f))
    return Law(needs, Relation(integral(t, f, *limits), op))


@axiom("triangle inequality for integrals", numbers="real")
def integral_triangle(kind: Kind, t: Name, f: Poly, g: Poly, limits: Limits) -> Law:
    dominates = forall([t], inside(t, limits), at_most(norm(kind, f), g))
    needs = *_is_forward(">=", limits), integrable(t, f, limits), integrable(t, g, limits), dominates
    return Law(needs, at_most(norm(kind, integral(t, f, *limits)), integral(t, g, *limits)))


@classical("Cauchy–Schwarz for integrals", numbers="real")
def integral_cauchy_schwarz(t: Name, weight: Poly, f: Poly, g: Poly, limits: Limits) -> Law:
    bodies = [scalar(weight) * scalar(p) * q for p, q in ((f, g), (f, f), (g, g))]
    mixed, first, second = (integral(t, body, *limits) for body in bodies)
    signs = strictly_between(t, limits, non_negative(weight))
    return Law([*signs, *(integrable(t, body, limits) for body in bodies)], at_most(mixed * mixed, first * second))


@axiom("reversing the limits")
def reverse_limits(t: Name, f: Poly, a: Poly, b: Poly) -> Law:
    return Law((), equal(integral(t, f, a, b), -integral(t, f, b, a)))


@axiom(numbers="real")
def reverse_integrable(t: Name, f: Poly, a: Poly, b: Poly) -> Law:
    require_range(t, a, b)
    return Law([integrable(t, f, (b, a))], integrable(t, f, (a, b)))


@axiom(numbers="real")
def integrable_part(t: Name, f: Poly, limits: Limits, a: Poly, b: Poly) -> Law:
    require_range(t, a, b)
    within = (at(t, bound.poly, end) for end in (a, b) for bound in inside(t, limits))
    return Law([integrable(t, f, limits), *non_negative(*within)], integrable(t, f, (a, b)))


@axiom("splitting the range", numbers="real")
def join_ranges(t: Name, f: Poly, a: Poly, second: Limits) -> Law:
    """The first range runs from a to where the second starts."""
    middle, *end = second
    require_range(t, a, middle)
    require_range(t, *second)
    joined = integral(t, f, a, middle) + integral(t, f, *second)
    return Law([integrable(t, f, (a, middle)), integrable(t, f, second)], equal(integral(t, f, a, *end), joined))


@axiom("integrating term by term", numbers="real")
def integral_of_sum(t: Name, j: Name, f: Poly, count: Poly, limits: Limits) -> Law:
    require_whole(count)
    require(all(j not in p.free for p in (count, *limits)), "a limit depends on the index")
    return Law((), equal(integral(t, summation(j, f, count), *limits), summation(j, integral(t, f, *limits), count)))


@classical(FUNDAMENTAL, numbers="real")
def fundamental_theorem(t: Name, f: Poly, a: Poly, b: Poly, maps: Maps) -> Law:
    slope = differentiated(t, f, maps)
    needs = *between(t, a, b, continuity([t], f, maps)), *strictly_between(t, (a, b), slope.needs)
    return Law(needs, equal(integral(t, slope.value, a, b), at(t, f, b) - at(t, f, a)))


@classical(FUNDAMENTAL, numbers="real")
def integral_to_infinity(t: Name, f: Poly, a: Poly, maps: Maps) -> Law:
    """For an f that tends to 0."""
    slope = differentiated(t, scalar(f), maps)
    needs = *strictly_between(t, (a,), slope.needs), *placed(t, continuity([t], f, maps), a)
    decays = [need for monomial, _ in f.terms for need in _decay(t, monomial)]
    return Law([*needs, *decays], equal(integral(t, slope.value, a), -at(t, f, a)))


def leading_term(t: Name, p: Poly) -> tuple[int, Poly]:
    """The degree and the leading coefficient of a polynomial in t."""
    (own,) = apply(t).atoms()
    require(all(atom is own or t not in atom.free for atom in scalar(p).atoms()), "a polynomial is needed")
    degree = max((dict(monomial).get(own, 0) for monomial, _ in p.terms), default=0)
    highest = Poly(SCALAR, (item for item in p.terms.items() if dict(item[0][0]).get(own, 0) == degree))
    return degree, at(t, highest, Poly.of(1))


def _decay(t: Name, monomial: Monomial) -> Iterator[Formula]:
    """Where these hold, the product tends to 0 as t grows: an exponential falls, or else the degree is negative."""
    degree = rate = Poly.of(0)
    for atom, n in (each for each in monomial if t in each[0].free):
        match atom.op, atom.operands:
            case "apply", []:
                degree += n
            case "exp", [p]:
                rate += p * n
            case "inverse", [p]:
                order, coefficient = leading_term(t, p)
                yield Relation(coefficient, "!=")
                degree -= order * n
            case "power" | "sqrt", [p, *exponent] if t not in total(SCALAR, exponent).free:
                order, coefficient = leading_term(t, p)
                yield from positive(coefficient)
                degree += (exponent or [Poly.of(Fraction(1, 2))])[0] * order * n
            case _:
                require(atom.op in ("sin", "cos", "tanh"), "its growth is not known")
    order, coefficient = leading_term(t, rate)
    yield from positive(-coefficient if order else -degree)


@classical(SUBSTITUTION, numbers="real")
def substitution(t: Name, f: Poly, inner: Poly, a: Poly, b: Poly, maps: Maps) -> Law:
    """For a continuous f, and an inner function with a continuous derivative."""
    slope, composed = differentiated(t, scalar(inner), maps), at(t, f, inner)
    needs = *slope.needs, *placed(t, continuity([t], f, maps), inner)
    image = integral(t, f, at(t, inner, a), at(t, inner, b))
    return Law(between(t, a, b, needs), equal(image, integral(t, composed * slope.value, a, b)))


@classical(SUBSTITUTION, numbers="real")
def affine_substitution(t: Name, f: Poly, inner: Poly, a: Poly, b: Poly) -> Law:
    """For any integrable f."""
    require_range(t, a, b)
    degree, slope = leading_term(t, inner)
    require(degree == 1, "an affine function is needed")
    image = at(t, inner, a), at(t, inner, b)
    return Law([integrable(t, f, image)], equal(integral(t, f, *image), integral(t, at(t, f, inner) * slope, a, b)))
