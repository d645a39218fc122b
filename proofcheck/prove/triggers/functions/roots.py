"""n-th roots. One whose radicand is not negative becomes a power."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from sympy import integer_nthroot

from proofcheck.kernel import terms as t
from proofcheck.kernel.polynomials import Atom, Poly
from proofcheck.prove.facts.fact import by, single_atom
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.monotonicity import MAX_COMPARED, either_way, monotone
from proofcheck.prove.triggers.records import BoundTrigger, Proposals, Side, Trigger


def _odd_degree(atom: Atom) -> int | None:
    degree = atom.exponent.constant
    return degree if isinstance(degree, int) and degree > 0 and degree % 2 else None


def exact_root(p: Poly, degree: int) -> Poly | None:
    """A term whose power is p, if the form of p shows one. For an even degree, its coefficient is positive."""
    if (atom := single_atom(p)) is not None and atom.op == "power" and atom.exponent.constant == degree:
        return atom.base
    if len(p.terms) != 1:
        return None
    (((monomial, _), c),) = p.terms.items()
    top, bottom = (int(integer_nthroot(abs(part), degree)[0]) for part in (c.numerator, c.denominator))
    factors = t.of_monomial(tuple((a, n // degree) for a, n in monomial if n >= degree))
    found = factors * Fraction(top if c > 0 else -top, bottom)
    return found if t.power(found, Poly.of(degree)) == p else None


def root(known: Known, atom: Atom) -> Proposals:
    (a, n), value, degree = atom.operands, Poly.of(atom), _odd_degree(atom)
    if degree and (exact := exact_root(a, degree)) is not None:
        yield Proposal(by("odd_root_of_power", exact, n), head=value)
    elif t.is_whole(n) and (as_power := known.law("root_as_power", a, n)):
        yield Proposal(as_power, head=value)
    elif degree:
        coefficient, monomial, rest = t.content(a)
        parts = (Poly.of(coefficient), *(Poly.of(each) for each, count in monomial for _ in range(count)), rest)
        first, *others = [part for part in parts if part != Poly.of(1)]
        if others and len(a.terms) == 1:
            yield Proposal(by("odd_root_of_product", first, t.multiply(others), n), head=value)
            return
        yield Proposal(by("power_of_odd_root", a, n), cost=0.4, solve=False)
        for other in (0, 1, -1):
            yield from either_way(known, "monotone_odd_root", a, Poly.of(other), n)


def other_roots(known: Known, atom: Atom, side: Side, others: Sequence[Atom]) -> Proposals:
    alike = [other for other in others if other.op == "root" and other.exponent == atom.exponent]
    for other in alike[:MAX_COMPARED] if _odd_degree(atom) else ():
        yield from monotone(known, "monotone_odd_root", side, atom.base, other.base, atom.exponent)


TRIGGERS = (Trigger("root", root), BoundTrigger("root", other_roots))
