"""π, sine and cosine. The kernel's laws are of the sine, so a cosine is taken as one at an angle π/2 further on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil, gcd, lcm

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Poly, Term, quotient
from proofcheck.kernel.theories.special.trigonometry import HALF, cos, pi, sin
from proofcheck.prove.facts.fact import Fact, added, by, product, single_atom
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.monotonicity import monotone
from proofcheck.prove.triggers.records import BoundTrigger, Proposals, Side, Trigger

LARGEST_MULTIPLE = 8  # of an angle that is expanded
LARGEST_CONSTANT = 10  # of an angle whose sine is worked out
MAX_COMPARED = 3
ZERO = Poly.of(0)


def _angle(atom: Atom) -> Poly:
    """The one whose sine the atom is."""
    return atom.operand + pi() * HALF if atom.op == "cos" else atom.operand


def _in_play(known: Known) -> list[Atom]:
    return [*known.of_kind("sin"), *known.of_kind("cos")]


def pi_bounds(*_: object) -> Proposals:
    yield from (Proposal(by("pi_bound", side), cost=0.6) for side in ("lower", "upper"))


def periods(known: Known, atom: Atom) -> Proposals:
    """Whole multiples of π leave the angle."""
    (((own, _), _),) = pi().terms.items()
    parts = ((quotient(monomial, own), c) for (monomial, _), c in atom.operand.terms.items())
    multiples = (Poly(SCALAR, [((monomial, ()), c)]) for monomial, c in parts if monomial)
    if k := next(filter(t.is_whole, multiples), None):
        rest, is_even = _angle(atom) - pi() * k, t.is_whole(k * HALF)
        law = by("sine_period", rest, k * HALF) if is_even else by("sine_half_period", rest, k)
        yield Proposal(law, head=Poly.of(atom))


def _unit(known: Known, term: Term) -> Fraction:
    """The largest multiple of this term of which all angles in play hold a whole number."""
    weights = [Fraction(other.operand.terms.get(term, 0)) for other in _in_play(known)]
    return Fraction(gcd(*(c.numerator for c in weights)), lcm(*(c.denominator for c in weights)))


def identities(known: Known, atom: Atom) -> Proposals:
    """Unfolded, each angle is a sum of a few basic ones, and no sine is squared. That decides an identity."""
    p, value = atom.operand, Poly.of(atom)
    if not known.scope.unfolds_special:
        yield Proposal(by("pythagoras", p), solve=False, generation=known.generation(atom) + 1)
        return
    (term, c), *others = p.terms.items()
    part = Poly(SCALAR, [(term, c if others else _unit(known, term))])
    if others or 1 < c / part.terms[term] <= LARGEST_MULTIPLE:
        yield Proposal(by("sine_of_sum", _angle(atom) - part, part), head=value)
        return
    yield Proposal(by("pythagoras", p), head=sin(p) * sin(p))
    if all(each.op == "sqrt" for each in cos(p * 2).atoms()):
        yield Proposal(by("sine_of_sum", p + pi() * HALF, p), head=cos(p) * cos(p))


def _within_one(p: Poly) -> Fact:
    """1 - sin p ≥ 0."""
    return added(">=", (HALF, by("square", sin(p) - 1)), (HALF, by("square", cos(p))), (-HALF, by("pythagoras", p)))


def _square_below_angle(p: Poly) -> Fact:
    """p² - sin² p ≥ 0."""
    signs = (Relation(t.absolute(q), ">=") for q in (p, sin(p)))
    sizes = added(">=", *((1, by("sign", sign.poly)) for sign in signs))
    squares = [by("euclidean_square", q) for q in (p, sin(p))]
    return added(">=", (1, product([by("sine_lipschitz", p, ZERO), sizes])), (-1, squares[0]), (1, squares[1]))


def bounds(known: Known, atom: Atom) -> Proposals:
    p, angle = atom.operand, _angle(atom)
    yield from (Proposal(_within_one(q), cost=0.7) for q in (angle, -angle))
    if known.generation(atom):
        return
    yield from pi_bounds()
    for q in (angle, -angle, angle - pi()):
        if sign := known.law("sine_sign", ">=", q):
            yield Proposal(known.law("sine_sign", ">", q) or sign, cost=0.7)
            break
    if p.constant is not None and abs(Fraction(p.constant)) <= LARGEST_CONSTANT:
        degree = 4 * ceil(Fraction(p.constant)) + 6 + (1 if atom.op == "sin" else 0)
        yield from (Proposal(known.law("trigonometric_taylor", p, each)) for each in (degree, degree + 2))
    elif atom.op == "cos":
        yield Proposal(by("trigonometric_taylor", p, 2), generation=1)
    else:
        if any(other.operand == p and not known.generation(other) for other in known.of_kind("cos")):
            yield from (Proposal(by("square", sin(p) + cos(p) * side)) for side in (1, -1))
        yield Proposal(by("sine_lipschitz", p, ZERO), generation=1)
        yield Proposal(_square_below_angle(p), generation=1)
        for q in (p, -p):
            yield Proposal(known.law("sine_below_angle", q) or known.law("trigonometric_taylor", q, 1), cost=0.8)


def _alike(known: Known, atom: Atom) -> list[Atom]:
    return [other for other in known.of_kind(atom.op) if other is not atom and not known.generation(other)]


def slopes(known: Known, atom: Atom) -> Proposals:
    """The sine is odd and the cosine even, so the other angle counts with either sign."""
    shift = _angle(atom) - atom.operand
    for other in [] if known.generation(atom) or known.scope.unfolds_special else _alike(known, atom)[:MAX_COMPARED]:
        for q in (other.operand, -other.operand):
            is_near = len((atom.operand - q).terms) <= len((atom.operand + q).terms)
            if is_near and (atom.key < other.key):
                yield Proposal(by("sine_lipschitz", _angle(atom), q + shift), generation=1)


def size_of_sine(known: Known, atom: Atom) -> Proposals:
    inner = single_atom(atom.operand)
    if inner is not None and inner.op == "sin" and not known.generation(atom):
        for other in _alike(known, inner)[:MAX_COMPARED]:
            yield Proposal(by("sine_subadditive", other.operand, inner.operand - other.operand), generation=1)


def _curvature(known: Known, atom: Atom) -> Iterator[Fact | None]:
    p, angle = atom.operand, _angle(atom)
    if atom.op == "cos":
        yield from (by("trigonometric_taylor", p, degree) for degree in (4, 6))
        yield known.law("cosine_parabola", p)
        yield from (known.law("sine_chord", pi() * HALF - q) for q in (p, -p))
    for q in (p, -p) if atom.op == "sin" else ():
        yield from (known.law("trigonometric_taylor", q, degree) for degree in (3, 5))
        yield known.law("sine_chord", q)
        yield known.law("sine_tangent", ZERO, q)
    for other in _alike(known, atom)[:MAX_COMPARED]:
        yield known.law("sine_tangent", angle, _angle(other))
        if any(
            each.op != atom.op and each.operand == other.operand
            for each in _in_play(known)
            if not known.generation(each)
        ):
            yield by("sine_near_tangent", angle, _angle(other))


def curvature(known: Known, atom: Atom) -> Proposals:
    if (known.scope.uses_curvature or known.scope.small in atom.free) and not known.generation(atom):
        yield from (Proposal(fact, cost=0.9, generation=1) for fact in _curvature(known, atom))


def other_values(known: Known, atom: Atom, side: Side, others: Sequence[Atom]) -> Proposals:
    """On the rising and on the falling arc nearest to 0, where the angle is a or π - a."""
    for other in [other for other in others if other.op == atom.op and not known.generation(other)][:MAX_COMPARED]:
        a, b = _angle(atom), _angle(other)
        yield from monotone(known, "monotone_sine", side, a, b)
        yield from monotone(known, "monotone_sine", side, pi() - a, pi() - b)


TRIGGERS = (
    Trigger("pi", pi_bounds),
    Trigger("norm", size_of_sine),
    *(Trigger(op, each) for op in ("sin", "cos") for each in (periods, identities, bounds, slopes, curvature)),
    *(BoundTrigger(op, other_values) for op in ("sin", "cos")),
)
