"""What is assumed of whole numbers, and the short proofs that an index is in a range."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Formula, Relation
from proofcheck.kernel.polynomials import ONE, Poly, Rational
from proofcheck.prove.facts.fact import Fact, added, by, combine, not_zero, prove_each

LONGEST = 4  # bounds in one proof


def is_on_wholes(formula: Formula) -> bool:
    return isinstance(formula, Relation) and t.is_whole(formula.poly)


class Ranges:
    def __init__(self, facts: Iterable[Fact]) -> None:
        self.facts = tuple(facts)
        self._bounds: list[Fact] = []
        self._unequal: dict[Poly, Fact] = {}
        self._shown: dict[Formula, Fact | None] = {}
        for fact in self.facts:
            p, op = fact.poly, fact.relation.op
            if op == "!=":
                self._unequal[p] = fact
            elif op == "=":
                self._bounds += [added(">=", (sign, fact)) for sign in (1, -1)]
            else:
                self._bounds.append(by("whole_gap", p, given=[fact]) if op == ">" else fact)
        self._sizes: set[object] = set()

    def show(self, formula: Formula) -> Fact | None:
        if formula not in self._shown:
            self._shown[formula] = (
                self._show(formula) if isinstance(formula, Relation) and is_on_wholes(formula) else None
            )
        return self._shown[formula]

    def _show(self, claim: Relation) -> Fact | None:
        p = claim.poly
        if claim.op == "=":
            both = prove_each(self.show, (Relation(p, ">="), Relation(-p, ">=")))
            return by("antisymmetry", p, given=both) if both else None
        if claim.op == "!=":
            distance = self.apart(p)
            return distance and not_zero("2", p, distance)
        for size in (atom for each in (p, *(f.poly for f in self.facts)) for atom in each.atoms()):
            if size.op == "dimension" and size not in self._sizes:
                self._sizes.add(size)
                self._bounds.append(by("whole_gap", Poly.of(size), given=[by("sign", Poly.of(size))]))
        used = self._summands(p - 1 if claim.op == ">" else p, LONGEST)
        return None if used is None else combine(claim, *used)

    def apart(self, p: Poly) -> Fact | None:
        """|p| > 0."""
        for q in (p, -p):
            if q in self._unequal:
                return by("definiteness", "2", q, given=[self._unequal[q]])
            if fact := self.show(Relation(q, ">")):
                return combine(Relation(t.absolute(p), ">"), (1, fact), (1, by("absolute_bound", q)))
        return None

    def _summands(self, p: Poly, room: int) -> list[tuple[Rational, Fact]] | None:
        term = next((term for term in p.terms if term != ONE), None)
        if term is None:
            return [] if p.terms.get(ONE, 0) >= 0 else None
        for bound in self._bounds if room else ():
            weight = Fraction(p.terms[term], bound.poly.terms.get(term) or -p.terms[term])
            if weight > 0 and (rest := self._summands(p - bound.poly * weight, room - 1)) is not None:
                return [(weight, bound), *rest]
        return None
