"""Working out a derivative."""

from __future__ import annotations

from proofcheck.kernel import terms as t
from proofcheck.kernel.polynomials import UNIT, Atom, Name, Poly
from proofcheck.kernel.theories.calculus.differentiation import fresh
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.calculus.conditions import law, maps_of, opened
from proofcheck.prove.triggers.records import Proposals, Trigger


def by_the_rules(known: Known, atom: Atom) -> Proposals:
    fact = law(known, "differentiate", *opened(atom), atom.operand, maps_of(known.scope))
    yield Proposal(fact, head=Poly.of(atom))


def hessian(known: Known, atom: Atom) -> Proposals:
    if not atom.operands or UNIT in atom.shape or not known.properties:
        return
    primitives = {slope: value for value, slope in maps_of(known.scope)}
    if (gradient := primitives.get(atom.name)) in primitives:
        *indices, point = atom.operands
        u = fresh(Name("", shape=point.shape), atom.free)
        values = (t.apply(name, *indices, t.apply(u)) for name in (primitives[gradient], gradient, atom.name))
        yield Proposal(law(known, "symmetric_hessian", u, *values, point), head=Poly.of(atom).T)


TRIGGERS = (Trigger("derivative", by_the_rules), Trigger("apply", hessian))
