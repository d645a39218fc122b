"""Comparing sums term by term."""

from __future__ import annotations

from dataclasses import dataclass

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import Name, Poly, quotient, total
from proofcheck.prove.facts.fact import Fact, added, atoms_in, by, combine
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.knowledge import Knowledge, knowledge_of
from proofcheck.prove.linear.asymptotic import big_o_of
from proofcheck.prove.tactics.combinators import Proving, Tactic
from proofcheck.prove.triggers.sums import gathered, in_range, summed, sums_in


@dataclass(frozen=True)
class Termwise:
    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        if claim.op not in (">=", "=") or big_o_of(claim) or not any(a.op == "sum" for a in atoms_in([claim.poly])):
            return None
        knowledge, j = knowledge_of(scope), scope.fresh()
        yield from knowledge.saturate(claim.poly)
        for p in dict.fromkeys([claim.poly, knowledge.reduce(claim.poly)]):
            loosened = _triangles(knowledge, p, j) if claim.op == ">=" else []
            goal = p - total(p.shape, (fact.poly for fact in loosened))
            for count in dict.fromkeys(atom.count for atom in sums_in(goal) if t.is_whole(atom.count)):
                if fact := (yield from self._compare(scope, Relation(goal, claim.op), j, count)):
                    whole = combine(Relation(p, claim.op), (1, fact), *((1, each) for each in loosened))
                    return knowledge.equations.restore(claim, whole)
        return None

    def _compare(self, scope: GoalContext, claim: Relation, j: Name, count: Poly) -> Proving:
        body, rest = gathered(claim.poly, j, count)
        inside = scope.deeper().assuming(*in_range(j, count))
        for share in dict.fromkeys([_share(rest, count), Poly(rest.shape)]):
            each = yield from self.inner(inside, Relation(body + share, claim.op))
            remainder = each and (yield from self.inner(scope, Relation(rest - t.summation(j, share, count), claim.op)))
            if each and remainder:
                return combine(claim, (1, summed(j, count, each)), (1, remainder))
        return None


def _triangles(knowledge: Knowledge, p: Poly, j: Name) -> list[Fact]:
    """What is lost when each norm of a sum on the smaller side becomes a sum of norms."""
    facts = []
    for (monomial, _), c in p.terms.items():
        atom = next((a for a, n in monomial if a.op == "norm" and n == 1 and sums_in(a.operand)), None)
        rest = quotient(monomial, ((atom, 1),)) if atom else None
        if atom is None or rest is None or c > 0 or knowledge.direction(rest) <= 0:
            continue
        kind, q, count = atom.kind, atom.operand, sums_in(atom.operand)[0].count
        body, other = gathered(q, j, count)
        pieces = tuple(((kind, part),) for part in (q - other, other))
        apart = by("decomposition", kind, q, pieces, given=[combine(Relation(Poly(q.shape), "="))])
        bound = added(">=", (-c, apart), (-c, by("sum_triangle", kind, j, body, count)))
        facts.append(by("multiply", given=[bound, knowledge.sign_fact(rest)]))
    return facts


def _share(p: Poly, count: Poly) -> Poly:
    """What each term would get of the multiples of `count` in p."""
    divisor = max((monomial for monomial, _ in count.terms), key=len)
    parts = ((quotient(m, divisor), word, c) for (m, word), c in p.terms.items())
    multiples = Poly(p.shape, (((m, word), c) for m, word, c in parts if m is not None))
    return multiples * t.inverse(Poly.of(count.terms[divisor, ()]))
