"""Norms of vectors and matrices, and inverses."""

from __future__ import annotations

from typing import TYPE_CHECKING

from proofcheck.kernel import terms as t
from proofcheck.kernel.polynomials import UNIT, Atom, Poly, Word
from proofcheck.kernel.theories.powers import invertible
from proofcheck.prove.facts.fact import added, by, by_law
from proofcheck.prove.linear.factors import word_poly

if TYPE_CHECKING:
    from proofcheck.prove.facts.knowledge import Knowledge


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


def keeps_lengths(knowledge: Knowledge, q: Poly) -> bool:
    return knowledge.reduce(q.T * q) == t.identity((q.shape[1], q.shape[1]))


def study_norm(knowledge: Knowledge, atom: Atom) -> None:
    (kind, p), size = atom.args, Poly.of(atom)
    for fact in knowledge.nonzero:
        if fact.poly.shape == p.shape:
            knowledge.learn(by("definiteness", kind, fact.poly, given=[fact]))
    if knowledge.reduce(size) != size:
        if kind == "2" and p.shape[1] == UNIT and knowledge.reduce(size).constant is not None:
            knowledge.learn(by("euclidean_square", p), 0.4, solve=len(p.terms) == 1, generation=0)
        return
    if factors := scalar_factor(p):
        knowledge.learn(by("homogeneity", kind, *factors), head=size, generation=0)
        return
    if kind in ("2", "F") and _remove_isometry(knowledge, kind, p):
        return
    if p.shape[1] != UNIT and kind in t.DUAL:
        flipped = knowledge.reduce(t.norm(t.DUAL[kind], p.T))
        if (
            any(_transposes(other) < _transposes(atom) for other in flipped.atoms() if other.op == "norm")
            or flipped.constant is not None
        ):
            knowledge.learn(by("adjoint", kind, p), head=size, generation=0)
        elif flipped != size and any(other in knowledge.atoms for other in flipped.atoms()):
            knowledge.learn(by("adjoint", kind, p), generation=0)
    if len(p.terms) == 1 and UNIT not in p.shape:
        ((_, word),) = p.terms
        cut = next((i for i, letter in enumerate(word) if letter.shape[0] == UNIT), None)
        if cut is not None:
            knowledge.learn(by("rank_one", kind, word_poly(word[:cut]), word_poly(word[cut:])), head=size, generation=0)


def _transposes(atom: Atom) -> int:
    return sum(inner.op == "transpose" for outer in atom.inner for inner in (outer, *outer.inner))


def _remove_isometry(knowledge: Knowledge, kind: str, p: Poly) -> bool:
    size = t.norm(kind, p)
    if (parts := shared_letter(p, 0)) and keeps_lengths(knowledge, parts[0]):
        return knowledge.learn(knowledge.law("isometry", kind, *parts), head=size, generation=0)
    if (parts := shared_letter(p, -1)) and keeps_lengths(knowledge, parts[0].T):
        q, rest = parts
        flipped = knowledge.law("isometry", kind, q.T, rest.T)
        if flipped is not None:
            fact = added("=", (1, by("adjoint", kind, p)), (1, flipped), (-1, by("adjoint", kind, rest)))
            return knowledge.learn(fact, head=size, generation=0)
    return False


def study_inverse(knowledge: Knowledge, atom: Atom) -> None:
    p, unit = atom.args[0], t.identity(atom.shape)
    if keeps_lengths(knowledge, p.T):
        knowledge.learn(knowledge.law("unique_inverse", p, p.T), head=Poly.of(atom))
        return
    if knowledge.quick(invertible(p)) is None:
        for term in (term for term in p.terms if len(term[1]) < 2 and len(p.terms) > 1):
            near = t.inverse(Poly(p.shape, [(term, p.terms[term])]))
            if not knowledge.reduce(near * Poly(p.shape, [(term, p.terms[term])]) - unit):
                for sides in dict.fromkeys([(near, unit), (unit, near)]):
                    knowledge.learn(by_law(knowledge.derive, "neumann", knowledge.scope.kind, p, *sides))
    knowledge.learn(knowledge.law("cancellation", p))
