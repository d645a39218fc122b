"""The sign of a scalar, from the bounds that mention it."""

from __future__ import annotations

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import ONE, SCALAR, Atom, Poly
from proofcheck.prove.facts.fact import (
    Bound,
    added,
    by,
    product,
    scaled,
)
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.records import ANY_HEAD, Proposals, Trigger


def sign_from_bounds(known: Known, atom: Atom) -> Proposals:
    if atom.shape != SCALAR:
        return
    p = Poly.of(atom)
    if t.is_small(atom):
        yield from _below_steady_bounds(known, atom)
    if known.reduce(p) != p:
        if t.is_non_negative(atom):
            yield Proposal(by("sign", p), generation=0)
        return
    known.refresh()
    sign, is_strict = known.sign(((atom, 1),)) or (0, False)
    if not sign:
        yield from _some_sign(known, atom)
    elif not is_strict:
        yield from _zero_or_strict(known, atom, sign)


def _bounds_on_side(known: Known, atom: Atom, sign: int) -> list[Bound]:
    """The cheap bounds that are linear in the atom, and may bound `sign * atom` from below."""
    entries = known.by_atom.get(atom, ())
    return [b for b, monomial, c in entries if (c * sign > 0 or b.op == "=") and (atom, 1) in monomial and b.cost < 2]


def _some_sign(known: Known, atom: Atom) -> Proposals:
    for sign in (1, -1):
        p = Poly.of(atom) * sign
        if _bounds_on_side(known, atom, sign) and (fact := known.quick(Relation(p, ">="))):
            yield Proposal(known.quick(Relation(p, ">")) or fact, generation=0)
            return


def _zero_or_strict(known: Known, atom: Atom, sign: int) -> Proposals:
    p, entries = Poly.of(atom), known.by_atom.get(atom, ())
    opposing = (b for b, _, c in entries if b.cost < 2 and c * sign < 0)
    if any(all(atom in dict(monomial) for monomial, _ in b.poly.terms) for b in opposing):
        yield Proposal(known.derive(Relation(p, "=")))
    if any(b.op == ">" and len(b.poly.terms) == 1 for b, _, _ in entries):
        yield Proposal(known.derive(Relation(p * sign, ">")), generation=0)
    elif any(
        b.op == ">" or ONE in b.poly.terms or (atom.op != "norm" and len(b.poly.terms) < 4)
        for b in _bounds_on_side(known, atom, sign)
    ):
        yield Proposal(known.quick(Relation(p * sign, ">")), generation=0)


def _below_steady_bounds(known: Known, epsilon: Atom) -> Proposals:
    """ε is below every positive constant."""
    for bound in list(known.bounds):
        p = bound.poly
        is_positive_constant = bound.op == ">" and p.constant is None and all(map(t.is_steady, p.atoms()))
        if is_positive_constant and (cancels := known.law("cancellation", p)):
            small = by("small_enough", epsilon.name, t.inverse(p) * 1000)
            below = added(">", (1, product([small, bound.fact])), (1000, scaled(cancels, Poly.of(epsilon))))
            yield Proposal(below, cost=1.9)


TRIGGERS = (Trigger(ANY_HEAD, sign_from_bounds),)
