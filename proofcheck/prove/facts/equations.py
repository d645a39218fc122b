"""Equations as rewriting rules: which way each one points, and proofs of what rewriting does."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import ONE, SCALAR, Atom, Poly, Term, quotient, term_key
from proofcheck.kernel.rewriting import Rewriter
from proofcheck.prove.facts.fact import Fact, added, atoms_in, by, combine, scaled, single_atom


class Equations:
    def __init__(self) -> None:
        self._rewriter = Rewriter()
        self._irreducible: set[Term] = set()  # of scalars
        self.rules: list[tuple[Poly, Fact]] = []

    def add(self, head: Poly, equation: Fact) -> None:
        self._rewriter.add(head, equation.poly)
        self._irreducible.clear()
        self.rules.append((head, equation))

    def reduce(self, p: Poly) -> Poly:
        if not self.rules or (p.shape == SCALAR and self._irreducible.issuperset(p.terms)):
            return p
        reduced = self._rewriter.reduce(p)
        if p.shape == SCALAR and (reduced is p or reduced == p):
            self._irreducible.update(p.terms)
        return reduced

    def reduction(self, p: Poly) -> Fact:
        """p - reduce(p) = 0, from only the equations that it takes."""
        self._rewriter.used = 0
        if self.reduce(p) == p:
            return combine(Relation(Poly(p.shape), "="))
        used = [rule for i, rule in enumerate(self.rules) if self._rewriter.used >> i & 1]
        return by("rewrite", p, tuple(head for head, _ in used), given=[equation for _, equation in used])

    def normalise(self, fact: Fact) -> Fact:
        if self.reduce(fact.poly) == fact.poly:
            return fact
        return added(fact.relation.op, (1, fact), (-1, self.reduction(fact.poly)))

    def restore(self, claim: Relation, reduced: Fact) -> Fact:
        """The claim, from a proof of its reduced form."""
        if reduced.poly == claim.poly:
            return combine(claim, (1, reduced))
        return combine(claim, (1, reduced), (1, self.reduction(claim.poly)))

    def overlaps(self, start: int) -> Iterator[Fact]:
        """Where two rules apply to one product, the two results are equal. At least one rule is from `start` on."""
        rules = [(next(iter(head.terms)), eq) for head, eq in self.rules]
        products = [(i, term, eq) for i, (term, eq) in enumerate(rules) if len(term[0]) + len(term[1]) > 1]
        for i, (m, u), first in products:
            for j, (n, v), second in products:
                if max(i, j) < start:
                    continue
                c, d = first.poly.terms[m, u], second.poly.terms[n, v]
                if u and v and not m and not n and u[-1] == v[0]:
                    left, right = t.multiply(map(Poly.of, u[:-1])), t.multiply(map(Poly.of, v[1:]))
                    yield added("=", (d, scaled(first, Poly.of(1), right)), (-c, scaled(second, left)))
                elif i < j and not u and not v and (shared := tuple(item for item in m if item in n)):
                    a, b = (t.of_monomial(quotient(x, shared) or ()) for x in (n, m))
                    yield added("=", (d, scaled(first, a)), (-c, scaled(second, b)))


def head_of(p: Poly, preferred: Poly | None) -> Poly | None:
    """The term that the reduced equation p = 0 should be solved for, if any."""
    solvable = [atom for term in p.terms if (atom := _alone(p, term)) is not None]
    if preferred is not None and preferred and preferred.terms.keys() <= p.terms.keys() - {ONE}:
        atom = single_atom(preferred)
        if atom is None or atom in solvable:
            return preferred
    if any(map(_has_mean, p.atoms())):  # a mean that is taken apart later could bring any other atom back
        solvable = [atom for atom in solvable if atom.op == "apply" or _has_mean(atom)]
    if solvable:
        return Poly.of(max(solvable, key=_dispensability))
    monomial, word = longest = max(p.terms, key=_size)
    if word and not monomial:
        return Poly(p.shape, [(longest, 1)])
    is_reciprocals = len(monomial) > 1 and all(atom.op == "inverse" for atom, _ in monomial)
    return Poly(p.shape, [(longest, 1)]) if is_reciprocals and p.shape == SCALAR else None


def _has_mean(atom: Atom) -> bool:
    return atom.op == "mean" or (atom.height > 0 and any(map(_has_mean, atom.inner)))


def _alone(p: Poly, term: Term) -> Atom | None:
    atom = single_atom(Poly(p.shape, [(term, 1)]))
    if atom is None or atom.op == "dimension" or t.is_small(atom):
        return None
    rest = Poly(p.shape, (item for item in p.terms.items() if item[0] != term))
    if atom in atoms_in([rest]) or (atom.op == "apply" and not atom.operands and atom.name in rest.free):
        return None
    if t.is_whole(Poly.of(atom)) and not (t.is_whole(rest) and abs(p.terms[term]) == 1):
        return None
    # A constant must stay one, or it could no longer serve in an O term.
    is_constant = atom.op == "apply" and atom.name.kind == "steady" and t.is_steady(atom)
    return None if is_constant and not all(map(t.is_steady, rest.atoms())) else atom


def _dispensability(atom: Atom) -> tuple[float, ...]:
    """An equation is solved for the atom for which this is largest."""
    is_variable = atom.op == "apply" and not t.is_whole(Poly.of(atom)) and all(map(t.is_whole, atom.operands))
    offset = sum(float(a.terms.get(ONE, 0)) for a in atom.operands if t.is_whole(a))
    is_mean = atom.op == "mean"
    if atom.shape == SCALAR:
        is_plain = atom.op not in ("norm", "inverse")
        return is_mean, is_variable, is_plain, len(atoms_in([Poly.of(atom)])), offset, atom.key
    return is_mean, not is_variable, len(atoms_in([Poly.of(atom)])), offset, atom.key


def _size(term: Term) -> tuple[object, ...]:
    monomial, word = term
    transposes = sum(letter.op == "transpose" for letter in word)
    return len(word), sum(n for _, n in monomial), transposes, term_key(term)[::-1]
