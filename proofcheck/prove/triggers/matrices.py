"""Norms of vectors and matrices, and inverses."""

from __future__ import annotations

from proofcheck.kernel import terms as t
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Poly, Word
from proofcheck.kernel.theories.powers import invertible
from proofcheck.prove.facts.fact import Fact, added, by, by_law, is_absolute
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.linear.factors import word_poly
from proofcheck.prove.triggers.records import Proposals, Trigger


def shared_letter(p: Poly, end: int) -> tuple[Poly, Poly] | None:
    """The letter that every word starts with (0) or ends with (-1), and what is left."""
    letters = {word[end] if word else None for _, word in p.terms}
    letter = letters.pop() if len(letters) == 1 else None
    if letter is None or UNIT in letter.shape:
        return None
    shape = (letter.shape[1], p.shape[1]) if end == 0 else (p.shape[0], letter.shape[0])
    rest = Poly(shape, (((m, word[1:] if end == 0 else word[:-1]), c) for (m, word), c in p.terms.items()))
    return Poly.of(letter), rest


def scalar_factor(p: Poly) -> tuple[Poly, Poly] | None:
    """A scalar of several terms and a rest with plain coefficients, whose product is p."""
    weights: dict[Word, Poly] = {}
    for (monomial, word), c in p.terms.items():
        weights[word] = weights.get(word, Poly.of(0)) + t.of_monomial(monomial) * c
    if any(len(weight.terms) < 2 for weight in weights.values()):
        return None
    parts = {word: t.content(weight) for word, weight in weights.items()}
    common = {rest for _, _, rest in parts.values()}
    rest = Poly(p.shape, (((monomial, word), c) for word, (c, monomial, _) in parts.items()))
    return (common.pop(), rest) if len(common) == 1 else None


def keeps_lengths(known: Known, q: Poly) -> bool:
    return known.reduce(q.T * q) == t.identity((q.shape[1], q.shape[1]))


def norm(known: Known, atom: Atom) -> Proposals:
    if is_absolute(atom):
        return
    kind, p, size = atom.kind, atom.operand, Poly.of(atom)
    for fact in known.nonzero:
        if fact.poly.shape == p.shape:
            yield Proposal(by("definiteness", kind, fact.poly, given=[fact]))
    if known.reduce(size) != size:
        if kind == "2" and p.shape[1] == UNIT and known.reduce(size).constant is not None:
            yield Proposal(by("euclidean_square", p), cost=0.4, solve=len(p.terms) == 1, generation=0)
        return
    if factors := scalar_factor(p):
        yield Proposal(by("homogeneity", kind, *factors), head=size, generation=0)
        return
    if kind in ("2", "F") and (shorter := _without_isometry(known, kind, p)):
        yield Proposal(shorter, head=size, generation=0)
        return
    if p.shape[1] != UNIT and kind in t.DUAL:
        flipped = known.reduce(t.norm(t.DUAL[kind], p.T))
        if (
            any(_transposes(other) < _transposes(atom) for other in flipped.atoms() if other.op == "norm")
            or flipped.constant is not None
        ):
            yield Proposal(by("adjoint", kind, p), head=size, generation=0)
        elif flipped != size and any(other in known.atoms for other in flipped.atoms()):
            yield Proposal(by("adjoint", kind, p), generation=0)
    if len(p.terms) == 1 and UNIT not in p.shape:
        ((_, word),) = p.terms
        cut = next((i for i, letter in enumerate(word) if letter.shape[0] == UNIT), None)
        if cut is not None:
            yield Proposal(by("rank_one", kind, word_poly(word[:cut]), word_poly(word[cut:])), head=size, generation=0)


def _transposes(atom: Atom) -> int:
    return sum(inner.op == "transpose" for outer in atom.inner for inner in (outer, *outer.inner))


def _without_isometry(known: Known, kind: str, p: Poly) -> Fact | None:
    if (parts := shared_letter(p, 0)) and keeps_lengths(known, parts[0]):
        return known.law("isometry", kind, *parts)
    if (parts := shared_letter(p, -1)) and keeps_lengths(known, parts[0].T):
        q, rest = parts
        flipped = known.law("isometry", kind, q.T, rest.T)
        if flipped is not None:
            return added("=", (1, by("adjoint", kind, p)), (1, flipped), (-1, by("adjoint", kind, rest)))
    return None


def inverse(known: Known, atom: Atom) -> Proposals:
    if atom.shape == SCALAR:
        return
    p, unit = atom.operand, t.identity(atom.shape)
    if keeps_lengths(known, p.T):
        yield Proposal(known.law("unique_inverse", p, p.T), head=Poly.of(atom))
        return
    is_written_out = any(letter.op == "injection" for _, word in p.terms for letter in word)
    if known.quick(invertible(p)) is None and not is_written_out:  # which is inverted by its cells
        for term in (term for term in p.terms if len(term[1]) < 2 and len(p.terms) > 1):
            near = t.inverse(Poly(p.shape, [(term, p.terms[term])]))
            if not known.reduce(near * Poly(p.shape, [(term, p.terms[term])]) - unit):
                for sides in dict.fromkeys([(near, unit), (unit, near)]):
                    yield Proposal(by_law(known.derive, "neumann", known.scope.kind, p, *sides))
    yield Proposal(known.law("cancellation", p))


TRIGGERS = (Trigger("norm", norm), Trigger("inverse", inverse))
