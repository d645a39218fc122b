"""exp and log."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import ONE, SCALAR, Atom, Poly, Rational, quotient
from proofcheck.prove.facts.fact import (
    Fact,
    added,
    atoms_in,
    by,
    is_absolute,
    product,
    scaled,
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
    if any(inner.op == "log" for inner in p.atoms()) and all(a.op != "exp" for a in known.reduce(value).atoms()):
        return  # it undoes a logarithm, and its parts would only bring in more exponentials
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
    yield from either_way(known, "monotone_log", p, Poly.of(1))
    if steps := logarithm_steps(known, p):
        yield Proposal(added("=", *((1, step) for step in steps)), head=value)
    if not steps or any(atom in other.inner for other in known.atoms if other.op == "exp"):
        yield Proposal(undone, head=t.exp(value), generation=0)


def _positive_factors(known: Known, p: Poly) -> tuple[Poly, Poly] | None:
    """Two factors of a positive term. The normal form holds 1/(1 - q) as -1 × 1/(q - 1), so signs are moved."""
    coefficient, monomial, rest = t.content(p)
    parts = (Poly.of(max(coefficient, -coefficient)), *(Poly.of(a) for a, n in monomial for _ in range(n)), rest)
    factors = [q for q in parts if q != Poly.of(1)]
    if len(factors) < 2:
        return None
    first, others = factors[0], t.multiply(factors[1:]) * (1 if coefficient > 0 else -1)
    is_negative = not known.quick(Relation(first, ">")) and known.quick(Relation(-first, ">"))
    return (-first, -others) if is_negative else (first, others)


def _logarithm_of_fraction(known: Known, number: Fraction) -> Fact | None:
    cleared = known.law("log_of_product", Poly.of(number), Poly.of(number.denominator))
    return cleared and added("=", (-1, cleared))


def _simpler_logarithm(known: Known, p: Poly) -> Fact | None:
    """An equation that takes log p apart by one step."""
    if factors := _positive_factors(known, p):
        return known.law("log_of_product", *factors)
    if (inner := single_atom(-p)) is not None and inner.op == "inverse":
        return known.law("log_of_power", -inner.operand, Poly.of(-1))
    if isinstance(p.constant, Fraction):
        return _logarithm_of_fraction(known, p.constant)
    if (inner := single_atom(p)) is None:
        return None
    if inner.op == "exp":
        return by("log_of_exp", inner.operand)
    if inner.op == "root" and t.is_whole(inner.exponent) and (as_power := known.law("root_as_power", *inner.operands)):
        return by("rewrite", t.log(p), (p,), given=[as_power])
    if inner.op == "power":
        return known.law("log_of_power", inner.base, inner.exponent)
    if inner.op in ("sqrt", "inverse"):
        return known.law("log_of_power", inner.operand, Poly.of(Fraction(1, 2) if inner.op == "sqrt" else -1))
    return None


def logarithm_steps(known: Known, p: Poly) -> list[Fact]:
    """Equations whose sum says what log p is, when it is taken apart as far as it can be."""
    step = _simpler_logarithm(known, p) if p != Poly.of(1) else None
    if step is None:
        return []
    steps = [step]
    for (monomial, _), c in (t.log(p) - step.poly).terms.items():
        for atom in (atom for atom, n in monomial if atom.op == "log" and n == 1):
            weight = t.of_monomial(quotient(monomial, ((atom, 1),)) or ()) * c
            steps += [scaled(inner, weight) for inner in logarithm_steps(known, atom.operand)]
    return steps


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
