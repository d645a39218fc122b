"""Second moments as matrices: E[x xᵀ] against the means of quadratic forms in x."""

from __future__ import annotations

from proofcheck.kernel import terms as t
from proofcheck.kernel.polynomials import UNIT, Atom, Name, Poly
from proofcheck.kernel.theories.traces import trace
from proofcheck.prove.facts.fact import by, single_atom
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.probability.equations import is_plain
from proofcheck.prove.triggers.probability.outcomes import body_at, factor_means, gathered, means_of, new_outcome
from proofcheck.prove.triggers.records import Proposals, Trigger


def quadratic_form(known: Known, atom: Atom) -> Proposals:
    """uᵀ E[x xᵀ] u is the mean of a square."""
    v = new_outcome(known.scope)
    for place, letter in enumerate(atom.letters[1:-1], 1):
        if letter.op == "mean":
            left, right = (t.multiply(map(Poly.of, part)) for part in (atom.letters[:place], atom.letters[place + 1 :]))
            fact = by("constant_factors", v, left, body_at(letter, v), right, letter.operand)
            yield Proposal(fact, solve=False, generation=known.generation(atom))


def trace_of_mean(known: Known, atom: Atom) -> Proposals:
    """tr E[x xᵀ] is E ‖x‖²."""
    v = new_outcome(known.scope)
    for distribution in dict.fromkeys(each.operand for each in factor_means(atom.operand)):
        body = gathered(atom.operand, v, distribution)
        if v in body.free and all(each.op != "trace" for each in trace(body).atoms()):
            yield Proposal(by("mean_of_trace", v, body, distribution), head=Poly.of(atom))


def _product(letters: tuple[Atom, ...]) -> Poly:
    return t.multiply(map(Poly.of, letters))


def _linear_form(dot: Atom, v: Name) -> tuple[Poly, Poly] | None:
    """A constant row and a random column whose product is this inner product."""
    for letters in (dot.letters, tuple(letter.transposed for letter in reversed(dot.letters))):
        if all(v not in letter.free for letter in letters[:-1]):
            return _product(letters[:-1]), _product(letters[-1:])
    return None


def by_second_moment(known: Known, atom: Atom) -> Proposals:
    """Where a premise gives E[x xᵀ]: the trace trick, and the means of (aᵀx)(bᵀx) and (aᵀx) x."""
    stated = (each for premise in known.scope.premises for each in means_of(premise.fact.formula))
    if all(UNIT in each.shape for each in stated) or not is_plain(known, atom):
        return
    v, value = new_outcome(known.scope), Poly.of(atom)
    body, generation = body_at(atom, v), known.generation(atom)
    ((monomial, word),) = body.terms
    if (dot := single_atom(body)) and dot.op == "dot":
        row, *middle, column = dot.letters
        if all(v not in letter.free for letter in middle):
            matrix = _product((*middle, column)) * Poly.of(row)
            yield Proposal(by("mean_of_trace", v, matrix, atom.operand), head=value, generation=generation)
        return
    forms = [_linear_form(factor, v) if factor.op == "dot" else None for factor, n in monomial for _ in range(n)]
    if len(word) == 1 and atom.shape[1] == UNIT:
        forms.insert(0, (Poly.of(1), _product(word)))
    match forms:
        case [(left, first), (right, second)] if left * first * (right * second) == body:
            fact = by("constant_factors", v, left, first * second.T, right.T, atom.operand)
            yield Proposal(fact, head=value, generation=generation)


TRIGGERS = (Trigger("dot", quadratic_form), Trigger("trace", trace_of_mean), Trigger("mean", by_second_moment))
