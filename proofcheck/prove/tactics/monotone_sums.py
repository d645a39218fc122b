"""The last term of a falling sequence is at most the mean of its terms, and that of a rising one at least."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Relation, non_negative
from proofcheck.kernel.polynomials import SCALAR, Name, Poly
from proofcheck.prove.facts.fact import Fact, assume, atoms_in, by, combine, product
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.knowledge import knowledge_of
from proofcheck.prove.tactics.combinators import Proving, Tactic
from proofcheck.prove.triggers.sums import body_at


@dataclass(frozen=True)
class MonotoneSums:
    """For a sum of the goal or of a premise, whose last term the goal has."""

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        if claim.op not in (">=", ">"):
            return None
        m = scope.fresh()
        inside = scope.deeper().assuming(*non_negative(t.apply(m) - 1))
        for body, count in dict.fromkeys(_last_terms(scope, claim, m)):
            falls = Relation(t.at(m, body, t.apply(m) - 1) - body, ">=")
            monotone = yield from self.inner(inside, falls)
            if monotone and (has_terms := knowledge_of(scope).quick(Relation(count - 1, ">="))):
                bound = by("instantiate", count, given=[_above_last_term(m, body, monotone), has_terms])
                if fact := (yield from self.inner(scope.knowing(bound), claim)):
                    return fact
        return None


def _last_terms(scope: GoalContext, claim: Relation, m: Name) -> Iterator[tuple[Poly, Poly]]:
    """The m-th term of a sum, negated if it should rise, and a count at which the goal has its last term."""
    formulas = (premise.fact.formula for premise in scope.premises)
    stated = (each.innermost if isinstance(each, Forall) else each for each in formulas)
    polys = [claim.poly, *(each.poly for each in stated if isinstance(each, Relation))]
    signs = {atom: 1 if c < 0 else -1 for (monomial, _), c in claim.poly.terms.items() for atom, _ in monomial}
    ends = [
        t.apply(name) + shift for name in sorted(claim.poly.free, key=str) if name.kind == "whole" for shift in (0, 1)
    ]
    for atom in atoms_in(polys):
        if atom.op != "sum" or atom.shape != SCALAR or not (body := body_at(atom, m)).free - {m} <= claim.poly.free:
            continue
        for count in ends:
            last = list(t.at(m, body, count - 1).atoms())
            if last and all(each in signs and each.operands for each in last):
                yield body * signs[last[0]], count


def _above_last_term(m: Name, body: Poly, falls: Fact) -> Fact:
    """For all m ≥ 1, the first m terms add up to at least m times the last of them."""
    count, one = t.apply(m), Poly.of(1)

    def up_to(end: Poly) -> Relation:
        return Relation(t.summation(m, body, end) - end * t.at(m, body, end - 1), ">=")

    begun = Relation(count - 1, ">=")
    positive, unit = combine(Relation(count, ">="), (1, assume(begun))), combine(Relation(one, ">="))
    j = m._replace(text=f"term {m.text}")
    split = by("split_range", "sum", j, t.at(m, body, t.apply(j)), count, one, given=[positive, unit])
    step = combine(up_to(count + 1), (1, assume(up_to(count))), (1, split), (1, product([positive, falls])))
    everywhere = by("induction", m, one, up_to(count), given=[combine(up_to(one)), step])
    return by("generalise", (m,), (begun,), given=[everywhere])
