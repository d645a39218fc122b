"""Dimensions, absolute values and reciprocals."""

from __future__ import annotations

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Poly
from proofcheck.prove.facts.fact import by, is_absolute, single_atom
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.records import Proposals, Trigger


def dimension(known: Known, atom: Atom) -> Proposals:
    yield Proposal(known.law("whole_gap", Poly.of(atom)), cost=0.7)


def absolute_value(known: Known, atom: Atom) -> Proposals:
    if not is_absolute(atom):
        return
    size, p = Poly.of(atom), atom.operand
    if known.reduce(size) == size and (fact := known.law("absolute_value", p) or known.law("absolute_value", -p)):
        yield Proposal(fact, head=size)
        return
    inner = single_atom(p)
    if inner is not None and inner.op == "power" and t.is_whole(inner.exponent):
        yield Proposal(by("norm_of_power", "2", inner.base, inner.exponent), head=size)
        return
    yield Proposal(by("absolute_bound", p), cost=0.6)
    yield Proposal(by("absolute_bound", -p), cost=0.6)
    if len(p.terms) <= 6:
        yield Proposal(by("euclidean_square", p), cost=2, solve=False)


def reciprocal(known: Known, atom: Atom) -> Proposals:
    if atom.shape != SCALAR:
        return
    p = atom.operand
    for q in (p, -p):
        if sign := known.quick(Relation(q, ">=")):
            sign = known.quick(Relation(q, ">")) or sign
            yield Proposal(by("reciprocal_sign", sign.relation.op, q, given=[sign]))
            break
    inner = single_atom(p)
    is_perturbed = len(p.terms) > 1 and any(map(t.is_small, p.atoms()))  # partial fractions would hide the order in ε
    leading = max((m for m, _ in p.terms), key=lambda m: (sum(n for _, n in m), [a.key for a, _ in m]))
    yield Proposal(
        known.law("cancellation", p),
        cost=0.5,
        head=Poly.of(atom) * t.of_monomial(leading),
        solve=not is_perturbed,
        reciprocals=(atom, inner) if inner else None,
    )


TRIGGERS = (Trigger("dimension", dimension), Trigger("norm", absolute_value), Trigger("inverse", reciprocal))
