"""One linear program over bounds on means and bounds at an outcome.

Beside true bounds it may use that a random term equals its mean. That holds only on average, so it may be multiplied
only by constants. The contradiction is then the mean of the whole combination.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import FALSE, Relation
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Monomial, Name, Poly
from proofcheck.kernel.theories.probability.means import UNCONDITIONAL, mean
from proofcheck.prove.facts.budget import Task
from proofcheck.prove.facts.fact import Bound, Fact, added, assume, atoms_in, by, combine, scaled
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.facts.known import Proposal
from proofcheck.prove.knowledge import Knowledge, knowledge_of
from proofcheck.prove.linear.products import Product, ProductSearch
from proofcheck.prove.linear.refuting import refute, search_for
from proofcheck.prove.tactics.combinators import Proving
from proofcheck.prove.triggers.probability.equations import is_plain
from proofcheck.prove.triggers.probability.outcomes import (
    as_bodies,
    at_outcome,
    body_at,
    factor_means,
    gathered,
    new_outcome,
    outcomes_in,
)

MAX_OPENED = 24
NEW_MEANS = (4, 16, 40)  # by reach: how many a program may bring into play


class _AveragedSearch(ProductSearch):
    def __init__(self, known: Knowledge, v: Name, distribution: Poly, goal: Poly, opened: list[Poly]) -> None:
        plain = search_for(known, goal, deep=True)
        super().__init__(known, [*plain.sources, self._source])
        self.goal, self.squares = goal, plain.squares
        self._knowledge, self._v, self._distribution = known, v, distribution
        self._bounds: dict[Poly, Bound] = {}
        self._centred: dict[Bound, Poly] = {}  # each with the term whose mean is 0
        self._new_means = NEW_MEANS[known.reach]
        self._opened = [self._centre(p) for p in opened]

    def _centre(self, p: Poly) -> Bound:
        if p not in self._bounds:
            centred = p - mean(self._v, p, self._distribution)
            bound = Bound(self._knowledge.reduce(centred), "=", 0.2, partial(assume, FALSE))  # it has no proof
            self._bounds[p], self._centred[bound] = bound, centred
        return self._bounds[p]

    def _source(self, monomial: Monomial, need: int) -> Iterator[Bound]:
        v, known = self._v, self._knowledge
        atoms = {atom for atom, _ in monomial}
        yield from (bound for bound in self._opened if not atoms.isdisjoint(bound.poly.atoms()))
        for atom in atoms_in([t.of_monomial(monomial)]):
            if atom in atoms and atom.op == "dot" and v not in atom.free:
                yield from map(self._centre, as_bodies(Poly.of(atom), v, self._distribution))
        random = t.of_monomial(tuple(factor for factor in monomial if v in factor[0].free))
        if random.constant is None:
            value = mean(v, random, self._distribution)
            is_new = any(atom not in known.atoms for atom in factor_means(value))
            if is_new and self._new_means:
                self._new_means -= 1
                known.studied(value)
            elif is_new:
                return
            yield self._centre(random)

    def _column(self, bounds: tuple[Bound, ...], cofactor: Monomial) -> Product | None:
        if any(bound in self._centred for bound in bounds) and any(self._v in atom.free for atom, _ in cofactor):
            return None
        return super()._column(bounds, cofactor)

    def fact(self, column: Product) -> Fact:
        """For a column that holds only on average: that it equals a term whose mean is 0."""
        centred = next((self._centred[bound] for bound in column.bounds if bound in self._centred), None)
        if centred is None:
            return super().fact(column)
        (bound,), cofactor = column.bounds, t.of_monomial(column.cofactor)
        reduction = self.store.equations.reduction
        steps = scaled(reduction(centred), cofactor), scaled(reduction(bound.poly), cofactor)
        return added("=", (-1, steps[0]), (1, steps[1]), (-1, reduction(bound.poly * cofactor)))

    def refute(self, limit: int) -> Task[Fact | None]:
        weights = yield from self.solve(limit)
        if weights is None:
            return None
        is_strict = any(column.strict and weight > 0 for column, weight in weights)
        surely = added(">" if is_strict else ">=", *((weight, self.fact(column)) for column, weight in weights))
        general = by("generalise", (self._v,), (), given=[surely])
        overall = by("monotone_mean", surely.relation.op, self._v, surely.poly, self._distribution, given=[general])
        return combine(FALSE, (1, overall))


def distributions_in(p: Poly) -> list[Poly]:
    return list(dict.fromkeys(atom.operand for atom in atoms_in([p]) if atom.op == "mean"))


@dataclass(frozen=True)
class Averaged:
    reach: int
    columns: int

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        key = self, scope.key, claim
        if key not in scope.memory:
            scope.memory[key] = None
            scope.memory[key] = yield from self._prove(scope, claim)
        fact: Fact | None = scope.memory[key]
        return fact

    def _prove(self, scope: GoalContext, claim: Relation) -> Proving:
        p = claim.poly
        if p.shape != SCALAR or claim.op == "!=":
            return None
        if claim.op == "=":
            above = yield from self(scope, Relation(p, ">="))
            below = above and (yield from self(scope, Relation(-p, ">=")))
            return above and below and by("antisymmetry", p, given=[above, below])
        knowledge = knowledge_of(scope)
        yield from knowledge.saturate(p)
        for distribution in distributions_in(knowledge.reduce(p))[:2] or [UNCONDITIONAL]:
            if absurd := (yield from self._refute(scope, claim, distribution)):
                return by("contradiction", claim, given=[absurd])
        return None

    def _refute(self, scope: GoalContext, claim: Relation, distribution: Poly) -> Proving:
        v, denial = new_outcome(scope), assume(claim.negation)
        knowledge = Knowledge(at_outcome(scope.deeper(), v, outcomes_in(claim.poly.free)), self.reach)
        yield from knowledge.saturate(claim.poly)
        means = [atom for atom in knowledge.atoms if atom.op == "mean" and atom.operand == distribution]
        means = [atom for atom in means if v not in atom.free and is_plain(knowledge, atom)]
        means = sorted(means, key=knowledge.generation)[:MAX_OPENED]
        if not means:
            return None
        knowledge.learn(Proposal(denial, cost=2))
        goal = gathered(knowledge.reduce(claim.poly), v, distribution)
        yield from knowledge.saturate(goal, *(_at_outcome(atom, v) for atom in means if not knowledge.generation(atom)))
        opened = [body_at(atom, v) for atom in means if atom.shape == SCALAR]
        search = _AveragedSearch(knowledge, v, distribution, knowledge.reduce(goal), opened)
        return (yield from refute(knowledge, knowledge.bound(denial), self.columns, search=search))


def _at_outcome(atom: Atom, v: Name) -> Poly:
    """The scalar that a mean brings into play: its body, or else the distance of its body from it."""
    body = body_at(atom, v)
    if atom.shape == SCALAR or UNIT not in atom.shape:
        return body
    return t.norm("2", body - Poly.of(atom))
