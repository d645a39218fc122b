"""Showing that a matrix is positive (semi)definite from how it is built, and what the other triggers share."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Formula, Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Poly, Word
from proofcheck.kernel.theories.linear.loewner import definite, least, multiple_of_identity
from proofcheck.prove.facts.fact import Fact, atoms_in, by, by_law, single_atom
from proofcheck.prove.facts.known import Known
from proofcheck.prove.linear.factors import word_poly

LEAST = "least eigenvalue"
MAX_SUMMANDS = 4


def in_play(known: Known, p: Poly) -> bool:
    return all(atom in known.atoms for atom in known.reduce(p).atoms())


def is_wanted(known: Known, atom: Atom) -> bool:
    """Whether a goal has it."""
    return atom in atoms_in((*known.wanted, *map(known.reduce, known.wanted)))


def is_symmetric(known: Known, p: Poly) -> bool:
    return p.shape == p.T.shape != SCALAR and not known.reduce(p.T - p)


def common_factor(p: Poly) -> tuple[Poly, Poly]:
    """A scalar with a positive coefficient, and a rest, whose product is p."""
    coefficient, monomial, rest = t.content(p)
    side = 1 if coefficient > 0 else -1
    return t.of_monomial(monomial) * (coefficient * side), rest * side


def law_with_signs(known: Known, name: str, *arguments: Any) -> Fact | None:
    """An instance of a law, whose side conditions may be in the Loewner order."""

    def prove(formula: Formula) -> Fact | None:
        if isinstance(formula, Relation) and formula.op in (">=", ">") and len(formula.poly.terms) == 1:
            (c,), atom = formula.poly.terms.values(), next(formula.poly.atoms(), None)
            if atom and atom.op == LEAST and formula == definite(formula.op, atom.operand * c):
                return show_definite(known, formula.op, atom.operand * c)
        return known.quick(formula)

    return by_law(prove, name, *arguments)


def show_definite(known: Known, op: str, p: Poly, summands: int = MAX_SUMMANDS) -> Fact | None:
    claim = definite(op, p)
    if claim in known.given:
        return known.given[claim].fact
    fact = next(filter(None, _ways(known, op, known.reduce(p), summands)), None)
    if fact is None or known.reduce(fact.poly) != known.reduce(claim.poly):
        return None
    return known.equations.restore(claim, known.equations.normalise(fact))


def _ways(known: Known, op: str, p: Poly, summands: int) -> Iterator[Fact | None]:
    if p.shape == SCALAR or multiple_of_identity(p) is not None or all(a in known.atoms for a in least(p).atoms()):
        yield known.quick(definite(op, p))
    if p.shape == SCALAR or multiple_of_identity(p) is not None:
        return
    scale, rest = common_factor(p)
    if list(rest.terms.values()) == [-1]:
        scale, rest = -scale, -rest
    if scale != Poly.of(1) and (sign := known.quick(Relation(scale, op))):
        inner = show_definite(known, op, rest, summands)
        yield inner and by("semidefinite_multiple", op, scale, rest, given=[sign, inner])
    elif len(p.terms) == 1 and scale == Poly.of(1):
        ((_, word),) = p.terms
        yield of_word(known, op, word)
    if op == ">=" and len(p.terms) <= MAX_SUMMANDS and summands == MAX_SUMMANDS and known.reduce(p.T * p) == p:
        yield known.law("congruence", t.identity(p.shape), p)  # a projection
    for part in _summands(known, p) if summands > 1 else ():
        if first := show_definite(known, ">=", part, 1):
            if second := show_definite(known, op, p - part, summands - 1):
                yield by("semidefinite_sum", op, p - part, part, given=[second, first])
            elif op == ">" and (first := show_definite(known, op, part, 1)):
                second = show_definite(known, ">=", p - part, summands - 1)
                yield second and by("semidefinite_sum", op, part, p - part, given=[first, second])


def _summands(known: Known, p: Poly) -> Iterator[Poly]:
    """All its terms with the first word, and each multiple of a hypothesis that shares a term with it."""
    (_, first), *_ = p.terms
    if len(own := {term: c for term, c in p.terms.items() if term[1] == first}) < len(p.terms):
        yield Poly(p.shape, own.items())
    for stated in (known.reduce(each.poly) for each in known.semidefinite if each.poly.shape == p.shape):
        ratios = [Fraction(p.terms[term], c) for term, c in stated.terms.items() if term in p.terms and term[1]]
        if ratios and ratios[0] > 0 and len(stated.terms) > 1 and stated * ratios[0] != p:
            yield stated * ratios[0]


def of_word(known: Known, op: str, word: Word) -> Fact | None:
    """Of an inverse, a root, or a product that reads the same from both ends. It may be an inner product."""
    if len(word) == 1 and word[0].op == "inverse":
        return law_with_signs(known, "definite_inverse", op, word[0].operand)
    if op == ">":
        return None
    if len(word) == 1 and word[0].op == "matrix root":
        return by("matrix_root_is_semidefinite", word[0].operand)
    for cut in range(len(word) // 2, 0, -1):
        right, size = word_poly(word[-cut:]), word[-cut].shape[0]
        middle = word_poly(word[cut:-cut], (size, size))
        if known.reduce(word_poly(word[:cut]).T) == known.reduce(right) and (inner := show_definite(known, op, middle)):
            return by("congruence", middle, right, given=[inner])
    return None


def letter_of(p: Poly, op: str) -> Atom | None:
    """The atom that p is, if it has this head."""
    atom = single_atom(p)
    return atom if atom is not None and atom.op == op else None
