"""Inverses of matrices: why they exist, their place in the Loewner order, and formulas for them."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Poly
from proofcheck.kernel.theories.linear.blocks import of_cells
from proofcheck.kernel.theories.linear.determinants import det, expansion
from proofcheck.kernel.theories.linear.loewner import least
from proofcheck.kernel.theories.linear.singular_values import least_singular
from proofcheck.kernel.theories.powers import invertible
from proofcheck.prove.facts.fact import added, atoms_in, by, scaled
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.linear.factors import word_poly
from proofcheck.prove.triggers.linear.blocks import entries_of, is_written_out
from proofcheck.prove.triggers.linear.definiteness import in_play, law_with_signs, letter_of, show_definite
from proofcheck.prove.triggers.records import Proposals, Trigger

LARGEST_INVERTED = 3


def existence(known: Known, p: Poly) -> Proposals:
    if known.quick(invertible(p)) is None:
        if known.semidefinite:
            yield Proposal(law_with_signs(known, "definite_is_invertible", p), generation=0)
        if known.of_kind("det") and in_play(known, det(p)):
            yield Proposal(known.law("invertible_by_det", p), generation=0)
        if known.of_kind("least singular value") and in_play(known, least_singular(p)):
            yield Proposal(known.law("regular_is_invertible", p), generation=0)
    if known.quick(invertible(p)):
        yield Proposal(known.law("cancellation", p), generation=0)


def inverse(known: Known, atom: Atom) -> Proposals:
    if atom.shape == SCALAR:
        return
    p, value = atom.operand, Poly.of(atom)
    if root := letter_of(p, "matrix root"):
        yield from existence(known, root.operand)
        yield Proposal(known.law("unique_inverse", p, p * t.inverse(root.operand)), head=value, generation=0)
        return
    if is_written_out(p) and (cells := entries_of(known, p, LARGEST_INVERTED)):
        yield from _by_adjugate(known, p, cells)
    updates = list(_rank_one_updates(known, p))
    for base, _, _ in updates:
        yield from existence(known, base)
    formulas = (_sherman_morrison(known, *update) for update in updates)
    for candidate in (*_claimed(known, atom), *filter(None, formulas)):
        if known.reduce(value) == value and not known.reduce(p * candidate - t.identity(p.shape)):
            yield Proposal(known.law("unique_inverse", p, candidate), head=value, generation=0)
    yield from existence(known, p)
    yield from _solved(known, p)
    if known.semidefinite:
        yield from _in_order(known, p)


def _solved(known: Known, p: Poly) -> Proposals:
    """A goal g = 0 with the inverse of p in it, from p g = 0 or from g p = 0."""
    inverted, one = t.inverse(p), Poly.of(1)
    goals = [goal for goal in known.wanted if goal.shape != SCALAR and known.reduce(goal)]
    right = known.quick(invertible(p)) if goals else None
    if right is None:
        return
    for goal in goals:
        if goal.shape[0] == p.shape[1] and (zero := known.quick(Relation(p * goal, "="))):
            left = by("cancellation", p, given=[right])
            yield Proposal(added("=", (1, scaled(zero, inverted)), (-1, scaled(left, one, goal))), generation=0)
        elif goal.shape[1] == p.shape[0] and (zero := known.quick(Relation(goal * p, "="))):
            yield Proposal(added("=", (1, scaled(zero, one, inverted)), (-1, scaled(right, goal))), generation=0)


def _claimed(known: Known, atom: Atom) -> Iterator[Poly]:
    """What a goal says that the inverse is."""
    for goal in known.wanted:
        if goal.shape == atom.shape and (c := (reduced := known.reduce(goal)).terms.get(((), (atom,)))):
            candidate = Poly.of(atom) - reduced * Fraction(1, c)
            yield from [] if atom in atoms_in([candidate]) else [candidate]


def _rank_one_updates(known: Known, p: Poly) -> Iterator[tuple[Poly, Poly, Poly]]:
    """A matrix whose inverse may serve, and a column and a row whose product it lacks."""
    for (monomial, word), c in p.terms.items() if len(p.terms) > 1 and not is_written_out(p) else ():
        cut = next((i for i, letter in enumerate(word) if letter.shape[0] == UNIT), None)
        if cut is not None:
            u, v = word_poly(word[:cut]) * t.of_monomial(monomial) * c, word_poly(word[cut:])
            if in_play(known, t.inverse(p - u * v)) or (known.semidefinite and show_definite(known, ">", p - u * v)):
                yield p - u * v, u, v


def _sherman_morrison(known: Known, a: Poly, u: Poly, v: Poly) -> Poly | None:
    base: Poly = t.inverse(a)
    divisor = known.studied(v * base * u + 1)
    if not known.quick(Relation(divisor, "!=")):
        return None
    return base - base * u * v * base * known.studied(t.inverse(divisor))


def _by_adjugate(known: Known, p: Poly, cells: tuple[tuple[Poly, ...], ...]) -> Proposals:
    yield Proposal(known.law("det_of_invertible", p), generation=0)
    divisor = known.studied(det(p))
    if (fact := known.law("det_of_invertible", p)) and divisor:
        yield Proposal(by("cancellation", det(p), given=[fact]), cost=0.5, solve=False, generation=0)

    def cofactor(i: int, j: int) -> Poly:
        minor = expansion(tuple(row[:j] + row[j + 1 :] for row in cells[:i] + cells[i + 1 :]))
        return -minor if (i + j) % 2 else minor

    places = range(len(cells))
    adjugate = of_cells(tuple(tuple(cofactor(j, i) for j in places) for i in places))
    candidate = adjugate * known.studied(t.inverse(divisor))
    yield Proposal(known.law("unique_inverse", p, candidate), head=t.inverse(p), generation=0)


def _in_order(known: Known, p: Poly) -> Proposals:
    sign = law_with_signs(known, "definite_inverse", ">", p)
    yield Proposal(sign or law_with_signs(known, "definite_inverse", ">=", p), generation=0)
    if not sign:
        return
    for end, side in (("largest", 1), ("least", -1)):
        if in_play(known, least(p * side)):
            yield Proposal(law_with_signs(known, "spectrum_of_inverse", end, p), cost=0.5, solve=False, generation=0)
    for other in known.of_kind("inverse"):
        if other.shape == p.shape and other.operand != p and known.reduce(Poly.of(other)) == Poly.of(other):
            facts = (law_with_signs(known, "inverse_reverses", op, p, other.operand) for op in (">", ">="))
            yield Proposal(next(filter(None, facts), None), generation=0)


TRIGGERS = (Trigger("inverse", inverse),)
