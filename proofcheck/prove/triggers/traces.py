"""The trace."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.kernel import terms as t
from proofcheck.kernel.polynomials import Atom, Poly, Word, multiply
from proofcheck.kernel.theories.traces import trace
from proofcheck.prove.facts.fact import by
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.records import Proposals, Trigger

LONGEST_SQUARED = 6


def _rotations(atom: Atom) -> Iterator[Word]:
    ((_, word),) = atom.operand.terms
    return (word[i:] + word[:i] for i in range(len(word)))


def _product(word: Word) -> Poly:
    return multiply(map(Poly.of, word))


def equations(known: Known, atom: Atom) -> Proposals:
    """An equation may apply only where the product's end meets its start."""
    generation = known.generation(atom)
    for p in map(_product, _rotations(atom)):
        if (reduced := known.reduce(p)) != p:
            yield Proposal(known.law("trace_of_equals", p, reduced), head=Poly.of(atom), generation=generation)
            return
    # tr(Xᵀ S) is tr(Sᵀ X), in which an equation may remove the transpose.
    turned = atom.operand.T
    if any(letter.op == "transpose" for letter in atom.operand.atoms()) and (reduced := known.reduce(turned)) != turned:
        is_plain = all(letter.op != "transpose" for letter in reduced.atoms())
        fact = known.law("trace_of_equals", turned, reduced)
        yield Proposal(fact, head=Poly.of(atom), solve=is_plain, generation=generation)


def frobenius_norms(known: Known, atom: Atom) -> Proposals:
    """Each way to cut the product in two reads its trace as an inner product."""
    for word in () if known.generation(atom) else _rotations(atom):
        for cut in range(1, len(word)):
            a, b = known.reduce(_product(word[:cut]).T), _product(word[cut:])
            yield Proposal(by("trace_of_gram", a) if a == b else by("trace_cauchy_schwarz", a, b), generation=1)


def against_identity(known: Known, atom: Atom) -> Proposals:
    sizes = t.norm("F", atom.operand).atoms()
    if not known.generation(atom) and any(size in known.atoms and not known.generation(size) for size in sizes):
        yield Proposal(by("trace_cauchy_schwarz", t.identity(atom.operand.shape), atom.operand), generation=0)


def norm_of_sum(known: Known, atom: Atom) -> Proposals:
    """The square of a Frobenius norm, and Cauchy–Schwarz, for operands that no one trace holds."""
    if atom.kind != "F" or known.generation(atom) or len(atom.operand.terms) > LONGEST_SQUARED:
        return
    p, traces = atom.operand, known.of_kind("trace")
    is_squared = any((atom, 2) in monomial for goal in known.wanted for monomial, _ in goal.terms)
    if traces or (is_squared and len(p.terms) > 1):
        is_letter = [len(word) for _, word in p.terms] == [1]
        yield Proposal(by("trace_of_gram", p), cost=0.4, solve=False, generation=0 if is_letter else 1)
    for other in known.of_kind("norm") if traces else ():
        if (
            other.kind == "F"
            and other.operand.shape == p.shape
            and other.key < atom.key
            and not known.generation(other)
        ):
            is_sum = len(p.terms) + len(other.operand.terms) > 2
            if is_sum and all(each in known.atoms for each in trace(p.T * other.operand).atoms()):
                yield Proposal(by("trace_cauchy_schwarz", p, other.operand), generation=0)


TRIGGERS = (
    Trigger("trace", equations),
    Trigger("trace", frobenius_norms),
    Trigger("trace", against_identity),
    Trigger("norm", norm_of_sum),
)
