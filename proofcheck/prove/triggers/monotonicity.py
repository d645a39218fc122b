"""Laws of monotonicity, which take an order, a smaller term, a larger one, and perhaps more."""

from __future__ import annotations

from proofcheck.kernel.polynomials import Poly
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.records import Proposals, Side

MAX_COMPARED = 8  # other atoms, for each one


def monotone(known: Known, law: str, side: Side, own: Poly, other: Poly, *more: Poly) -> Proposals:
    """The function's value at `other` as a bound on its value at `own`: a strict one, if it can be."""
    low, high = (own, other) if side == "upper" else (other, own)
    if low != high and (fact := known.law(law, ">=", low, high, *more)):
        yield Proposal(known.law(law, ">", low, high, *more) or fact, cost=0.7)


def either_way(known: Known, law: str, own: Poly, other: Poly, *more: Poly) -> Proposals:
    yield from monotone(known, law, "upper", own, other, *more)
    yield from monotone(known, law, "lower", own, other, *more)
