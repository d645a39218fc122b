"""The trace."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.kernel.polynomials import Atom, Poly, Word, multiply
from proofcheck.prove.facts.fact import by
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.records import Proposals, Trigger


def _rotations(atom: Atom) -> Iterator[Word]:
    ((_, word),) = atom.operand.terms
    return (word[i:] + word[:i] for i in range(len(word)))


def _product(word: Word) -> Poly:
    return multiply(map(Poly.of, word))


def equations(known: Known, atom: Atom) -> Proposals:
    """An equation may apply only where the product's end meets its start."""
    for p in map(_product, _rotations(atom)):
        if (reduced := known.reduce(p)) != p:
            yield Proposal(known.law("trace_of_equals", p, reduced), head=Poly.of(atom))
            return


def frobenius_norms(known: Known, atom: Atom) -> Proposals:
    """Each way to cut the product in two reads its trace as an inner product."""
    for word in _rotations(atom):
        for cut in range(1, len(word)):
            a, b = _product(word[:cut]).T, _product(word[cut:])
            yield Proposal(by("trace_of_gram", a) if a == b else by("trace_cauchy_schwarz", a, b))


TRIGGERS = (Trigger("trace", equations), Trigger("trace", frobenius_norms))
