"""The ℓp norms, and Young's inequality."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from proofcheck.kernel import terms as t
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Poly, Word
from proofcheck.kernel.theories.linear.vector_norms import lp_norm
from proofcheck.prove.facts.fact import Fact, atoms_in, by, by_law
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.linear.factors import word_poly
from proofcheck.prove.triggers.linear.blocks import is_written_out
from proofcheck.prove.triggers.linear.definiteness import in_play
from proofcheck.prove.triggers.matrices import scalar_factor
from proofcheck.prove.triggers.records import Proposals, Trigger

LP = "lp norm"
MAX_OTHERS = 8
Pieces = tuple[tuple[Poly, Poly], ...]


def norm(known: Known, atom: Atom) -> Proposals:
    x, p = atom.operands
    if factors := scalar_factor(x):
        yield Proposal(by("lp_homogeneity", *factors, p), head=Poly.of(atom), generation=0)
        return
    if known.generation(atom):
        return
    others = [each for each in known.of_kind(LP) if each is not atom and each.base.shape == x.shape][:MAX_OTHERS]
    alike = [each.base for each in others if each.exponent == p]
    for pieces in dict.fromkeys([_by_words(x), *_sums(known, x, p, alike, 2)]):
        if len(pieces) > 1:
            yield Proposal(by("minkowski", p, pieces), cost=0.6, generation=1)
    yield from _compared(known, x, p, [each.exponent for each in others if each.base == x])
    for y, q in (each.operands for each in others if each.key < atom.key):
        if fact := _for_conjugates(known, "hoelder", x, p, y, q):
            yield Proposal(fact, cost=0.6, generation=0)
            if known.of_kind("power"):
                yield Proposal(_for_conjugates(known, "young", lp_norm(x, p), p, lp_norm(y, q), q), generation=0)
    sums = (each.body for each in known.of_kind("sum"))
    if is_written_out(x) or any(each.op == "entry" and each.free & x.free for each in atoms_in(sums)):
        yield Proposal(known.law("lp_norm_by_entries", x, p), head=Poly.of(atom), generation=0)


def _for_conjugates(known: Known, law: str, a: Poly, p: Poly, b: Poly, q: Poly) -> Fact | None:
    if p.constant is not None and q.constant is not None and p + q != p * q:
        return None
    known.studied(t.inverse(p) + t.inverse(q))
    return by_law(known.quick, law, a, p, b, q) or (by_law(known.derive, law, a, p, b, q) if p != q else None)


def _weights(x: Poly) -> dict[Word, Poly]:
    weights: dict[Word, Poly] = {}
    for (monomial, word), c in x.terms.items():
        weights[word] = weights.get(word, Poly.of(0)) + t.of_monomial(monomial) * c
    return weights


def _by_words(x: Poly) -> Pieces:
    return tuple((weight, word_poly(word)) for word, weight in _weights(x).items())


def _sums(known: Known, x: Poly, p: Poly, columns: list[Poly], depth: int) -> Iterator[Pieces]:
    """Ways to write x as multiples of these columns, and a rest whose norm is in play."""
    own = _weights(x)
    for i, y in enumerate(columns if depth else ()):
        shared = ((own[word], weight.constant) for word, weight in _weights(y).items() if word in own)
        for c in dict.fromkeys(weight * Fraction(1, unit) for weight, unit in shared if unit):
            rest = x - y * c
            scale, plain = (rest and scalar_factor(rest)) or (Poly.of(1), rest)
            if rest and all(each in known.atoms for each in lp_norm(plain, p).atoms() if each.op == LP):
                yield (c, y), (scale, plain)
            elif rest:
                remaining = columns[:i] + columns[i + 1 :]
                yield from (((c, y), *pieces) for pieces in _sums(known, rest, p, remaining, depth - 1))


def _compared(known: Known, x: Poly, p: Poly, exponents: list[Poly]) -> Proposals:
    exponents += [Poly.of(int(kind)) for kind in "12" if in_play(known, t.norm(kind, x))]
    pairs: list[tuple[Poly, Poly | None]] = [pair for q in exponents for pair in ((p, q), (q, p))]
    for low, high in pairs + ([(p, None)] if in_play(known, t.norm("inf", x)) or known.nonzero else []):
        for side in ("lower", "upper") if known.of_kind("dimension") else ("lower",):
            yield Proposal(known.law("lp_norms_compared", side, x, low, high), generation=0)
    for fact in (fact for fact in known.nonzero if fact.poly.shape == x.shape):
        yield Proposal(by("definiteness", "inf", fact.poly, given=[fact]), generation=0)


def young(known: Known, atom: Atom) -> Proposals:
    """For aᵖ and bᵠ with symbolic exponents, where their reciprocals are in play."""
    if atom.shape != SCALAR or atom.exponent.constant is not None or t.is_whole(atom.exponent):
        return
    if not any(each.operand == atom.exponent for each in known.of_kind("inverse") if each.shape[0] == UNIT):
        return
    for other in known.of_kind("power")[:MAX_OTHERS]:
        if other.shape == SCALAR and other.exponent != atom.exponent and other.exponent.constant is None:
            yield Proposal(_for_conjugates(known, "young", *atom.operands, *other.operands), generation=0)


TRIGGERS = (Trigger(LP, norm), Trigger("power", young))
