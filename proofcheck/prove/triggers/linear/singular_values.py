"""The least singular value."""

from __future__ import annotations

from proofcheck.kernel import terms as t
from proofcheck.kernel.polynomials import Atom, Poly
from proofcheck.prove.facts.fact import by
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.linear.definiteness import in_play, is_wanted
from proofcheck.prove.triggers.linear.eigenvalues import unit_eigenvector
from proofcheck.prove.triggers.matrices import shared_letter
from proofcheck.prove.triggers.records import Proposals, Trigger

MAX_STRETCHED = 8


def least_singular(known: Known, atom: Atom) -> Proposals:
    own = atom.operand
    for p in dict.fromkeys([own, known.reduce(own.T)]):
        if in_play(known, t.inverse(p)):
            yield Proposal(by("least_singular_by_inverse", p), cost=0.5, solve=False, generation=0)
            yield Proposal(known.law("cancellation", p), generation=0)
        if p == own or in_play(known, Poly(p.shape, [(term, 1) for term in p.terms])):
            yield from _stretches(known, p)
            if known.of_kind("dot") or known.of_kind("least eigenvalue"):
                yield Proposal(by("least_singular_as_eigenvalue", p), cost=0.5, solve=False, generation=0)
    if is_wanted(known, atom):
        yield from unit_eigenvector(own.T * own)
        yield Proposal(by("least_singular_is_attained", own), cost=0.4, solve=False, generation=0)


def _stretches(known: Known, p: Poly) -> Proposals:
    norms = [each for each in known.of_kind("norm") if each.kind in ("2", "F") and not known.generation(each)]
    for norm in [each for each in norms if each.operand.shape[0] == p.shape[1]][:MAX_STRETCHED]:
        parts = shared_letter(norm.operand, 0)
        x = parts[1] if parts and parts[0] == p else norm.operand
        yield Proposal(by("least_stretch", norm.kind, p, x), cost=0.6, generation=1)


TRIGGERS = (Trigger("least singular value", least_singular),)
