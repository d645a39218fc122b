"""Determinants of products, of updates and of blocks, and of semidefinite matrices."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from proofcheck.kernel import terms as t
from proofcheck.kernel.polynomials import UNIT, Atom, Poly
from proofcheck.kernel.theories.linear.blocks import injections, stacked
from proofcheck.kernel.theories.linear.determinants import LARGEST_EXPANDED, det, det_of
from proofcheck.kernel.theories.linear.loewner import largest, least
from proofcheck.kernel.theories.powers import invertible
from proofcheck.kernel.theories.traces import trace
from proofcheck.prove.facts.fact import by
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.linear.factors import word_poly
from proofcheck.prove.triggers.linear import blocks
from proofcheck.prove.triggers.linear.definiteness import common_factor, in_play, is_wanted, law_with_signs
from proofcheck.prove.triggers.linear.inverses import existence
from proofcheck.prove.triggers.matrices import scalar_factor, shared_letter
from proofcheck.prove.triggers.records import Proposals, Trigger

MAX_OTHERS = 8


def determinant(known: Known, atom: Atom) -> Proposals:
    p, value = atom.operand, Poly.of(atom)
    if known.semidefinite:
        yield from _in_order(known, atom)
    if invertible(p) in known.given or invertible(p.T) in known.given:
        yield Proposal(known.law("det_of_invertible", p) or known.law("det_of_invertible", p.T), generation=0)
    if blocks.is_written_out(p) or (blocks.has_only_scalars(p.shape[0]) and known.of_kind("entry")):
        yield from _of_blocks(known, p)
        return
    yield from _by_equations(known, p)
    for a, b in _factorings(known, p):
        yield Proposal(by("det_of_product", a, b), head=value, generation=known.generation(atom))
    if len(p.terms) == 1:
        for column, row in (cut for cut in _cuts(p) if cut[0].shape[1] == UNIT):
            yield Proposal(known.law("det_of_outer_product", column, row), head=value)
    if known.generation(atom) < 2:
        yield from _updates(known, atom)


def _others(known: Known, p: Poly) -> list[Poly]:
    found = (each.operand for each in known.of_kind("det"))
    return [q for q in found if q.shape == p.shape and q != p][:MAX_OTHERS]


def _in_order(known: Known, atom: Atom) -> Proposals:
    p = atom.operand
    sign = law_with_signs(known, "det_of_definite", ">", p) or law_with_signs(known, "det_of_definite", ">=", p)
    yield Proposal(sign, cost=0.5, generation=0)
    if not sign or not is_wanted(known, atom):
        return
    has_tangent = known.of_kind("log") and known.of_kind("trace")
    for q in (t.identity(p.shape), *_others(known, p)):
        for a, b in ((p, q), (q, p)):
            yield Proposal(law_with_signs(known, "monotone_det", a, b), generation=0)
            if has_tangent and in_play(known, t.inverse(a)):
                yield Proposal(law_with_signs(known, "log_det_tangent", a, b), generation=0)
    for bound, value in (("least", least(p)), ("largest", largest(p)), ("mean", trace(p))):
        if any(is_wanted(known, each) for each in value.atoms() if each.op != "dimension") or (
            bound != "mean" and known.of_kind("power") and in_play(known, value)
        ):
            yield Proposal(law_with_signs(known, "det_by_spectrum", bound, p), generation=0)


def _of_blocks(known: Known, p: Poly) -> Proposals:
    key, value = p.shape[0], det(p)
    yield from blocks.multiplying(key)
    if cells := blocks.entries_of(known, p, LARGEST_EXPANDED):
        written = blocks.written_as(known, p, cells)
        yield Proposal(written and by("det_by_expansion", p, cells, given=[written]), head=value, generation=0)
        return
    parts = injections(key)
    for cut in range(1, len(parts)):
        halves = [stacked(*(each.T for each in half)).T for half in (parts[:cut], parts[cut:])]
        for half in halves:
            yield from blocks.multiplying(half.shape[1])
        (a, b), (c, d) = blocks.cells_of(known, p, halves, halves)
        if not b or not c:
            yield Proposal(known.law("det_of_blocks", "neither", p, a, b, c, d), head=value, generation=0)
            return
        for pivot, block in (("first", a), ("last", d)):
            if block and UNIT not in block.shape:
                yield from existence(known, block)
            yield Proposal(known.law("det_of_blocks", pivot, p, a, b, c, d), head=value, generation=0)


def _by_equations(known: Known, p: Poly) -> Proposals:
    """An equation such as Qᵀ Q = I, for a product in which p is a factor."""
    own = {letter for each in (p, p.T) for _, word in each.terms for letter in word}
    for head, _ in list(known.equations.rules):
        ((_, word),) = head.terms
        is_square = head.shape == p.shape and all(letter.shape == p.shape for letter in word)
        if is_square and len(word) > 1 and not own.isdisjoint(word) and len(p.terms) == 1:
            yield Proposal(known.law("det_of_equals", head, known.reduce(head)), cost=0.5, solve=False, generation=1)
    for q in _others(known, p) if len(p.terms) > 1 or not known.generation(next(det(p).atoms())) else ():
        if known.reduce(q.T) == p:
            yield Proposal(known.law("det_of_equals", q.T, p), head=det(p))


def _factorings(known: Known, p: Poly) -> Iterator[tuple[Poly, Poly]]:
    if len(p.terms) == 1:
        return
    unit, others = t.identity(p.shape), _others(known, p)
    _, monomial, _ = t.content(p)
    if factors := scalar_factor(p):
        yield unit * factors[0], factors[1]
    elif monomial:
        scale, rest = common_factor(p)
        yield unit * scale, rest
    for end in (0, -1):
        if (parts := shared_letter(p, end)) and parts[0].shape == p.shape:
            yield parts if end == 0 else (parts[1], parts[0])
    term, c = next(iter(p.terms.items()))
    for q in (q for q in others if term in q.terms and q.key < p.key):
        if q * (ratio := Fraction(c, q.terms[term])) == p:
            yield unit * ratio, q
    written = [known.reduce(group) for group in known.groups if group.shape == p.shape][:MAX_OTHERS]
    for q in others:
        yield from _similar(known, p, q)
    inverted = [Poly.of(each) for each in known.of_kind("inverse") if each.shape == p.shape]
    for a, b in product(dict.fromkeys([*others, *written, *inverted]), repeat=2):
        if p not in (a, b) and len(a.terms) * len(b.terms) >= len(p.terms) and known.reduce(a * b) == p:
            yield a, b


def _similar(known: Known, p: Poly, q: Poly) -> Iterator[tuple[Poly, Poly]]:
    """If p is a q b, for the letters a and b at the ends of its longest product."""
    word = max((word for _, word in p.terms), key=len)
    a, b = (Poly.of(word[0]), Poly.of(word[-1])) if len(word) > 2 else (p, p)
    if p != a and a.shape == b.shape == p.shape and known.reduce(a * q * b) == p:
        yield a, q * b


def _cuts(p: Poly) -> Iterator[tuple[Poly, Poly]]:
    """The ways to write one term as a product u v."""
    (((monomial, word), c),) = p.terms.items()
    for cut in range(1, len(word) + 1):
        yield word_poly(word[:cut]) * t.of_monomial(monomial) * c, word_poly(word[cut:], p.shape)


def _updates(known: Known, atom: Atom) -> Proposals:
    """det(a + u v) from det(I + v a⁻¹ u), if that is a scalar, is in play, or is the first to have an I."""
    p, unit = atom.operand, t.identity(atom.operand.shape)
    for term, c in p.terms.items() if len(p.terms) > 1 else ():
        a = p - Poly(p.shape, [(term, c)])
        is_plain = a == unit
        if not term[1] or not (is_plain or in_play(known, det(a)) or in_play(known, t.inverse(a))):
            continue
        if not is_plain:
            yield from existence(known, a)
        for u, v in _cuts(p - a):
            small = known.reduce(v * t.inverse(a) * u)
            value = det_of(t.identity(small.shape) + small)
            is_shorter = all(len(word) < len(term[1]) for _, word in small.terms)
            is_simpler = small.shape[0] == UNIT or (is_plain and is_shorter)
            if is_simpler or (value != Poly.of(atom) and in_play(known, value)) or (not is_plain and v == unit):
                fact = known.law("det_of_update", a, u, v)
                yield Proposal(fact, cost=0.5, head=Poly.of(atom), generation=known.generation(atom) + 1)


TRIGGERS = (Trigger("det", determinant),)
