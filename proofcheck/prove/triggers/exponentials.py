"""exp and log."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from proofcheck.kernel import terms as t
from proofcheck.kernel.polynomials import ONE, SCALAR, Atom, Poly, Rational
from proofcheck.prove.facts.fact import (
    added,
    atoms_in,
    by,
    is_absolute,
    product,
    single_atom,
)
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.monotonicity import MAX_COMPARED, either_way, monotone
from proofcheck.prove.triggers.records import BoundTrigger, Proposals, Side, Trigger

LARGEST_MULTIPLE = 12


def exp_bounds(known: Known, atom: Atom) -> Proposals:
    value, p = Poly.of(atom), atom.operand
    yield Proposal(by("exp_tangent", p), cost=0.8)
    # exp(p) (1 - p) ≤ 1, from the tangent at -p.
    tangent = product([by("exp_tangent", -p), by("sign", value)])
    yield Proposal(added(">=", (1, tangent), (1, by("exp_of_sum", p, -p))))
    yield from either_way(known, "monotone_exp", p, Poly.of(0))


def exp_equations(known: Known, atom: Atom) -> Proposals:
    value, p = Poly.of(atom), atom.operand
    if _maximum_in(p):
        return  # taken apart, it would no longer be seen to be above each argument
    (term, c), *others = p.terms.items()
    first, inner = Poly(SCALAR, [(term, c)]), single_atom(Poly(SCALAR, [(term, 1)]))
    if others:
        yield Proposal(by("exp_of_sum", first, p - first), head=value)
        return
    if c < 0:
        (opposite,) = t.exp(-p).atoms()
        yield Proposal(by("exp_of_sum", p, -p), head=value * Poly.of(opposite), reciprocals=(atom, opposite))
    elif inner is not None and inner.op == "log" and c == 1:
        yield Proposal(known.law("exp_of_log", inner.operand), head=value)
    elif c.numerator in range(2, LARGEST_MULTIPLE):
        yield Proposal(by("power_of_exp", p * Fraction(1, c.numerator), Poly.of(c.numerator)), head=value)
    for other in known.of_kind("exp"):
        ratio = Fraction(other.operand.terms.get(term, 0), c)
        if ratio.denominator == 1 and 1 < ratio < LARGEST_MULTIPLE and other.operand == p * ratio:
            yield Proposal(by("power_of_exp", p, Poly.of(ratio)), head=Poly.of(other))


def _maximum_in(p: Poly) -> tuple[Atom, Rational] | None:
    """The outermost term c|a - b| that is part of a multiple of max(a, b) = (a + b + |a - b|)/2, and its c."""
    for atom in reversed(atoms_in([p])):
        c = p.terms.get((((atom, 1),), ()), 0)
        if c > 0 and is_absolute(atom) and atom.operand.terms.keys() - {ONE} <= p.terms.keys():
            return atom, c
    return None


def of_maximum(known: Known, atom: Atom) -> Proposals:
    """A rising function of a maximum is at least its value at each argument."""
    p = atom.operand
    if maximum := _maximum_in(p):
        size, c = maximum
        for q in (size.operand, -size.operand):
            yield from monotone(known, f"monotone_{atom.op}", "lower", p, p - (Poly.of(size) - q) * c)


def log(known: Known, atom: Atom) -> Proposals:
    value, p = Poly.of(atom), atom.operand
    undone = known.law("exp_of_log", p) if p else None  # in a contradictory case, even 0 is positive
    if undone is None:
        return
    yield Proposal(added(">=", (1, by("exp_tangent", value)), (-1, undone)), cost=0.8, generation=0)
    yield Proposal(undone, head=t.exp(value), generation=0)
    yield from either_way(known, "monotone_log", p, Poly.of(1))
    coefficient, monomial, rest = t.content(p)
    parts = (Poly.of(coefficient), *(Poly.of(a) for a, n in monomial for _ in range(n)), rest)
    factors, inner = [q for q in parts if q != Poly.of(1)], single_atom(p)
    if len(factors) > 1:
        yield Proposal(known.law("log_of_product", factors[0], t.multiply(factors[1:])), head=value)
    elif inner is not None and inner.op == "exp":
        yield Proposal(by("log_of_exp", inner.operand), head=value)
    elif inner is not None and inner.op == "power":
        yield Proposal(known.law("log_of_power", inner.base, inner.exponent), head=value)
    elif inner is not None and inner.op in ("sqrt", "inverse"):
        exponent = Fraction(1, 2) if inner.op == "sqrt" else -1
        yield Proposal(known.law("log_of_power", inner.operand, Poly.of(exponent)), head=value)


def other_values(known: Known, atom: Atom, side: Side, others: Sequence[Atom]) -> Proposals:
    for other in [other for other in others if other.op == atom.op][: 2 * MAX_COMPARED]:
        yield from monotone(known, f"monotone_{atom.op}", side, atom.operand, other.operand)


TRIGGERS = (
    Trigger("exp", exp_bounds),
    Trigger("exp", exp_equations),
    Trigger("exp", of_maximum),
    Trigger("log", log),
    Trigger("log", of_maximum),
    BoundTrigger("exp", other_values),
    BoundTrigger("log", other_values),
)
