"""Tangents, chords and Taylor polynomials of exp, log and powers. They are many, so only some attempts ask for them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations
from math import ceil, log

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Poly
from proofcheck.kernel.theories.functions.curvature import taylor_polynomial
from proofcheck.prove.facts.fact import Fact, added, atoms_in, by, combine, product
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.powers import base_and_exponent, below_exponential
from proofcheck.prove.triggers.records import Proposals, Trigger

MAX_POINTS = 4
LARGEST_CONSTANT = 12  # of an exponent that is worked out
PRECISION = 10**4
CURVES = ("convex", "concave")


def is_curved(atom: Atom) -> bool:
    """Squares serve a square root, and induction serves most whole powers."""
    if atom.op == "power" and atom.shape == SCALAR:
        return not t.is_whole(atom.exponent) or len(atom.base.terms) > 1
    return atom.op in ("exp", "log", "root")


def _of_goal(known: Known, op: str) -> list[Atom]:
    """As it is written, and as the equations leave it."""
    atoms = atoms_in(q for p in known.wanted for q in (p, known.reduce(p)))
    return [atom for atom in atoms if atom.op == op and atom.shape == SCALAR]


def _if_asked(propose: Callable[[Known, Atom], Iterator[Fact | None]]) -> Callable[[Known, Atom], Proposals]:
    def trigger(known: Known, atom: Atom) -> Proposals:
        if known.scope.uses_curvature and (not atom.free or atom in _of_goal(known, atom.op)):
            yield from (Proposal(fact, cost=0.9, generation=1) for fact in propose(known, atom))

    return trigger


def _points(known: Known, atom: Atom) -> list[Poly]:
    """The other arguments of this function in the goal, and those in the premises that share a name with this one."""
    formulas = (premise.fact.formula for premise in known.scope.premises)
    stated = (each.conclusion if isinstance(each, Forall) and not each.variables else each for each in formulas)
    assumed = atoms_in(each.poly for each in stated if isinstance(each, Relation))
    others = [
        *_of_goal(known, atom.op),
        *(other for other in assumed if other.op == atom.op and other.free & atom.free),
    ]
    return [other.operand for other in dict.fromkeys(others) if other is not atom][:MAX_POINTS]


def _chords(known: Known, atom: Atom, origin: Poly) -> Iterator[Fact | None]:
    """Where the argument is a mean of two others, with a weight that is a number or a name in it."""
    p = atom.operand
    names = [Poly.of(name) for name in dict.fromkeys(p.atoms()) if name.op in ("apply", "inverse")]
    for a, b in combinations([*_points(known, atom), origin], 2):
        ratios = [Poly.of(Fraction((p - b).terms.get(term, 0), c)) for term, c in (a - b).terms.items()]
        for weight in dict.fromkeys([*ratios, *names, *(-name + 1 for name in names)]):
            if weight and p == b + weight * (a - b):
                yield known.law(f"{atom.op}_chord", weight, a, b)


def _exp_above(number: Fraction | int) -> Fact:
    """exp(number) - something ≥ 0, for a positive rational something that is a little smaller."""
    degree, value = 2 * ceil(2 * abs(Fraction(number))) + 9, Poly.of(number)
    least = Fraction(taylor_polynomial(value, degree).constant or 0)
    scale = PRECISION * ceil(1 / least)
    rounded = Fraction(least * scale // 1, scale)
    return combine(Relation(t.exp(value) - rounded, ">="), (1, by("exp_taylor", "lower", value, degree)))


def _exp_below(number: Fraction | int) -> Fact:
    """1 - exp(number) × something ≥ 0, from exp(-number)."""
    value = Poly.of(number)
    multiple = product([_exp_above(-number), by("sign", t.exp(value))])
    return added(">=", (1, multiple), (1, by("exp_of_sum", value, -value)))


def exp_bounds(known: Known, atom: Atom) -> Iterator[Fact | None]:
    p = atom.operand
    if p.constant is not None:
        yield from (
            (_exp_above(p.constant), _exp_below(p.constant)) if abs(Fraction(p.constant)) <= LARGEST_CONSTANT else ()
        )
        return
    points = _points(known, atom)
    yield known.law("exp_taylor", "lower", p, 2) or known.law("exp_taylor", "upper", p, 2)
    yield by("exp_taylor", "lower", p, 3) if len(p.terms) == 1 else None
    if not known.quick(Relation(-p, ">=")) and (parabola := known.law("exp_up_to_one", p)):
        yield from (parabola, _exp_below(1))
    for point in points:
        yield from (by("exp_tangent_at", p, point), by("exp_tangent_at", point, p))
        if point.constant is not None:  # for p exp(-p) ≤ exp(-1)
            yield product([by("exp_tangent", point - p), by("sign", Poly.of(atom))])
            yield by("exp_of_sum", point - p, p)
    if -p in points:
        yield by("cosh_bound", p)
    yield from _chords(known, atom, Poly.of(0))


def _log_of_number(known: Known, value: Poly) -> Iterator[Fact | None]:
    """Through the exponentials of two rationals on either side of it."""
    middle = round(log(value.constant or 1) * PRECISION)
    low, high = (Fraction(middle + step, PRECISION) for step in (-3, 3))
    for end, bound, sign in ((low, _exp_below(low), 1), (high, _exp_above(high), -1)):
        exponential = t.exp(Poly.of(end))
        if exponential.constant is not None:
            continue
        (term,) = exponential.terms
        ordered = combine(
            Relation((value - exponential) * sign, ">="), (1 / abs(Fraction(bound.poly.terms[term])), bound)
        )
        ends = (exponential, value)[::sign]
        logarithms = by("monotone_log", ">=", *ends, given=[by("sign", ends[0]), ordered])
        yield added(">=", (1, logarithms), (sign, by("log_of_exp", Poly.of(end))))


def log_bounds(known: Known, atom: Atom) -> Iterator[Fact | None]:
    p = atom.operand
    if p.constant is not None:
        yield from _log_of_number(known, p) if 1 <= p.constant * PRECISION <= PRECISION**2 else ()
        return
    yield known.law("log_taylor", "one", p) or known.law("log_taylor", "half", p)
    for point in (*_points(known, atom), Poly.of(1)):
        for a, b in ((p, point), (point, p)):
            if tangent := known.law("log_tangent_at", a, b):
                slope = known.law("reciprocal_sign", ">", b) if len(b.terms) > 1 else None
                yield from (tangent, slope and product([tangent, slope]))
    for root in (Poly.of(other) for op in ("sqrt", "power") for other in _of_goal(known, op)[:MAX_POINTS]):
        if root.free & p.free:
            yield known.law("log_tangent_at", root, Poly.of(1))
    for number in [Poly.of(other) for other in _of_goal(known, "exp") if not other.free][:MAX_POINTS]:
        yield known.law("log_tangent_at", number, p)
    yield from _chords(known, atom, Poly.of(1))


def power_bounds(known: Known, atom: Atom) -> Iterator[Fact | None]:
    base, exponent = base_and_exponent(atom)
    curve = next((curve for curve in CURVES if known.law("bernoulli", curve, base, exponent)), None)
    if curve is None:
        return
    yield known.law("bernoulli", curve, base, exponent)
    if len(base.terms) > 1 and known.reduce(exponent * (base - 1)).constant is not None:
        yield below_exponential(known, base, exponent)
    powers = [base_and_exponent(other) for op in ("sqrt", "power") for other in _of_goal(known, op)]
    parts = [b for b, e in powers if e == exponent and b != base] or [
        Poly(SCALAR, [item]) for item in base.terms.items()
    ]
    for part in parts[:MAX_POINTS] if len(base.terms) > 1 else ():
        yield known.law("power_of_sum", curve, part, base - part, exponent)
        if Poly.of(2) in (b for b, _ in powers) or isinstance(exponent.constant, int):
            yield known.law("power_of_mean", curve, part, base - part, exponent)
    if len(base.terms) == 1 and isinstance(share := exponent.constant, Fraction) and share.numerator == 1:
        (((monomial, _), c),) = base.terms.items()
        factors = [Poly.of(each) for each, count in monomial for _ in range(count)] + ([] if c == 1 else [Poly.of(c)])
        if len(factors) <= share.denominator <= 2 * MAX_POINTS:
            yield known.law("geometric_mean", (*factors, *[Poly.of(1)] * (share.denominator - len(factors))))


TRIGGERS = (
    Trigger("exp", _if_asked(exp_bounds)),
    Trigger("log", _if_asked(log_bounds)),
    Trigger("sqrt", _if_asked(power_bounds)),
    Trigger("power", _if_asked(power_bounds)),
)
