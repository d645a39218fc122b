"""Square roots of matrices, and the weighted norms that are made of them."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import equal
from proofcheck.kernel.polynomials import UNIT, Atom, Poly
from proofcheck.kernel.theories.linear.loewner import least
from proofcheck.kernel.theories.linear.matrix_roots import matrix_root
from proofcheck.prove.facts.fact import added, atoms_in, by, combine
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.linear.factors import word_poly
from proofcheck.prove.triggers.linear.definiteness import LEAST, common_factor, in_play, is_wanted, law_with_signs
from proofcheck.prove.triggers.matrices import scalar_factor
from proofcheck.prove.triggers.records import Proposals, Trigger

ROOT = "matrix root"
MAX_WEIGHTED = 6


def root(known: Known, atom: Atom) -> Proposals:
    p, value = atom.operand, Poly.of(atom)
    scale, rest = scalar_factor(p) or common_factor(p)
    if scale != Poly.of(1) and (len(rest.terms) == 1 or in_play(known, matrix_root(rest))):
        yield Proposal(known.law("matrix_root_of_multiple", scale, rest), head=value, generation=0)
    for candidate in _candidates(known, atom):
        if not known.reduce(candidate * candidate - p):
            known.studied(least(candidate))
            yield Proposal(law_with_signs(known, "unique_matrix_root", p, candidate), head=value, generation=0)
    yield Proposal(law_with_signs(known, "square_of_matrix_root", p), head=value * value, generation=0)
    letters = [Poly.of(each) for each in known.atoms if each.shape == p.shape and each is not atom]
    for q in dict.fromkeys([p, *letters]):
        is_earlier = not any(each.op == ROOT and each.key < atom.key for each in q.atoms())
        if is_earlier and (q == p or known.reduce(q) == q) and not known.reduce(p * q - q * p):
            longest = Poly(p.shape, [(((), max((word for _, word in q.terms), key=len)), 1)])
            yield Proposal(known.law("matrix_root_commutes", p, q), head=value * longest, generation=0)
    if any(is_wanted(known, each) and atom in atoms_in([each.operand]) for each in known.of_kind(LEAST)):
        for other in known.of_kind(ROOT):
            if other is not atom and other.shape == atom.shape:
                yield Proposal(law_with_signs(known, "monotone_matrix_root", p, other.operand), generation=0)
    if any(is_wanted(known, each) for op in (LEAST, "det", "trace") for each in known.of_kind(op)):
        yield Proposal(by("matrix_root_is_semidefinite", p), generation=0)


def _candidates(known: Known, atom: Atom) -> Iterator[Poly]:
    """Half of a product, and what a goal says that the root is."""
    if len(atom.operand.terms) == 1:
        ((_, word),) = atom.operand.terms
        if len(word) > 1 and (half := word_poly(word[: len(word) // 2])).shape == atom.shape:
            yield half
    for goal in (known.reduce(goal) for goal in known.wanted if goal.shape == atom.shape):
        if c := goal.terms.get(((), (atom,))):
            candidate = Poly.of(atom) - goal * Fraction(1, c)
            yield from [] if atom in atoms_in([candidate]) else [candidate]


def _has_root(p: Poly) -> bool:
    return any(atom.op == ROOT or (atom.op == "dot" and _has_root_letter(atom)) for atom in p.atoms())


def _has_root_letter(dot: Atom) -> bool:
    return any(letter.op == ROOT for letter in dot.letters)


def weighted_norm(known: Known, atom: Atom) -> Proposals:
    """Its square, and Cauchy–Schwarz with each other one against which the roots cancel."""
    x = atom.operand
    if atom.kind != "2" or x.shape[0] == UNIT or not _has_root(x) or known.generation(atom):
        return
    if x.shape[1] == UNIT or not _has_root(known.reduce(x.T * x)):
        yield Proposal(by("euclidean_square", x), cost=0.3, solve=False, generation=0)
    if x.shape[1] != UNIT:
        return
    yield from _against_euclidean(known, x)
    others = [each.operand for each in known.of_kind("norm") if each.kind == "2" and each.operand.shape == x.shape]
    for y in [y for y in others if y.key < x.key and _has_root(y)][:MAX_WEIGHTED]:
        dot = x.T * y
        if not _has_root(reduced := known.reduce(dot)) and in_play(known, reduced):
            for p, row in ((dot, x.T), (-dot, -x.T)):
                bound = by("decomposition", "2", p, ((("2", row), ("2", y)),), given=[combine(equal(p, p))])
                yield Proposal(added(">=", (1, bound), (1, by("absolute_bound", p))), cost=0.6, generation=0)
            if in_play(known, t.absolute(reduced)):
                yield Proposal(bound, cost=0.6, generation=0)


def _against_euclidean(known: Known, weighted: Poly) -> Proposals:
    """For the root of a weight, or of its inverse, times a column whose plain norm is in play."""
    columns = [each.operand for each in known.of_kind("norm") if each.kind == "2" and is_wanted(known, each)]
    for p in (each.operand for each in known.of_kind(ROOT) if each.shape[0] == weighted.shape[0]):
        for weight, x in product((p, t.inverse(p)), (x for x in columns if x.shape == weighted.shape)):
            if not _has_root(x) and known.reduce(t.norm("2", matrix_root(weight) * x)) == t.norm("2", weighted):
                for end in ("least", "largest"):
                    yield Proposal(law_with_signs(known, "root_stretches", end, weight, x), generation=0)


TRIGGERS = (Trigger(ROOT, root), Trigger("norm", weighted_norm))
