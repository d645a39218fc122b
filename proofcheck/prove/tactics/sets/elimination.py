"""Takes the suprema and the sums over finite sets off a goal, one by one, until a linear program can finish.

Suprema on the smaller side go first. Each leaves a new point, and those are the likeliest witnesses for the others.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from proofcheck.certify.lowering import is_false
from proofcheck.kernel.formulas import Forall, Formula, Relation
from proofcheck.kernel.polynomials import SCALAR
from proofcheck.prove.facts.fact import atoms_in, by, combine
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.tactics.combinators import Proving, Tactic, first
from proofcheck.prove.tactics.functions import Exponentiate
from proofcheck.prove.tactics.sets import averages, from_above, from_below
from proofcheck.prove.tactics.sets.goals import has_extrema
from proofcheck.prove.tactics.sets.optimality import gradient_steps
from proofcheck.prove.tactics.sets.unfolding import Definition, definitions_in, unfolded, without_definitions
from proofcheck.prove.triggers.sets.instances import stated
from proofcheck.prove.triggers.sets.shapes import applications, has_binder

MAX_DEPTH = 24


@dataclass(frozen=True)
class Extrema:
    """It makes no new move after this much work, not counting that of the leaves which it has proved."""

    leaf: Tactic
    work: int
    is_thorough: bool = False  # it also uses earlier steps, and the moves that are seldom needed

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        if claim.op == "!=" or claim.poly.shape != SCALAR or not has_extrema(scope, claim):
            return None
        scope = replace(scope, premises=tuple(p for p in scope.premises if self.is_thorough or not p.is_lemma))
        goal = _Goal(self, _Deadline(scope.budget.spent + self.work), definitions_in(scope.premises))
        return (yield from goal(without_definitions(scope), claim))


@dataclass
class _Deadline:
    work: float


@dataclass(frozen=True)
class _Goal:
    """The tactic for the goals that a move leaves."""

    settings: Extrema
    deadline: _Deadline
    definitions: tuple[Definition, ...]
    depth: int = 0
    may_exchange: bool = True  # a second exchange of sums could undo the first

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        scope.budget.spend(2)
        yield
        if scope.budget.spent > self.deadline.work or self.depth > MAX_DEPTH:
            return None
        value = claim.poly.constant
        if value is not None:
            return None if is_false(claim) else combine(claim)
        inner = replace(self, depth=self.depth + 1)
        if claim.op == "=":
            above = yield from inner(scope, Relation(claim.poly, ">="))
            below = above and (yield from inner(scope, Relation(-claim.poly, ">=")))
            return above and below and by("antisymmetry", claim.poly, given=[above, below])
        return (yield from first(*self._moves(inner, scope, claim))(scope, claim))

    def _moves(self, inner: _Goal, scope: GoalContext, claim: Relation) -> Iterator[Tactic]:
        """In the order in which they are tried."""
        is_thorough = self.settings.is_thorough
        if self.depth <= 1:
            yield partial(from_above.without_fraction, inner)
        if move := from_above.first_move(inner, scope, claim):
            yield lambda *_: move
            yield from [partial(from_below.by_premise, inner)] if is_thorough else []
            return
        defined = frozenset(each.name for each in self.definitions)
        has_sums = any(atom.op == "sum" for atom in atoms_in([claim.poly]))
        if not has_sums and any(not defined.isdisjoint(each.body.free) for each in from_below.extrema_in(claim.poly)):
            yield self._leaf  # a triangle inequality, say, for which the formulas do not matter
        yield inner._unfolded
        yield partial(averages.without_common_factor, inner)
        yield partial(from_above.with_margin, inner)
        yield partial(from_below.with_unit_vectors, inner)
        yield partial(from_below.at_witness, inner, defined=defined, may_guess=False)
        yield partial(from_below.one_sign, inner, may_guess=False)
        exchange = [partial(averages.exchanged, replace(inner, may_exchange=False))] if self.may_exchange else []
        yield from exchange if averages.has_weights_inside(scope, claim) else []
        yield self._leaf_with_hints
        if any(atom.op == "log" and has_binder(atom.operand) for atom in claim.poly.atoms()):
            yield Exponentiate(inner)
        yield partial(averages.at_each_outcome, inner)
        yield partial(averages.by_bounded_sum, inner)
        yield partial(averages.term_by_term, inner)
        yield partial(from_below.at_witness, inner, defined=defined, may_guess=True)
        yield from exchange
        yield self._leaf
        yield partial(from_below.one_sign, inner, may_guess=True)
        yield partial(averages.triangle, inner)
        yield partial(from_below.inside_or_outside, inner)
        yield partial(from_below.with_member, inner)
        yield partial(from_below.towards_an_end, self._leaf)
        if is_thorough:
            yield partial(from_below.normalised, self._leaf)
            yield partial(from_below.by_premise, inner)

    def _leaf(self, scope: GoalContext, claim: Relation) -> Proving:
        if scope.budget.spent > self.deadline.work:
            return None
        narrow = scope if self.settings.is_thorough else _without_other_sums(scope, claim)
        before = scope.budget.spent
        if fact := (yield from self.settings.leaf(narrow, claim)):
            self.deadline.work += scope.budget.spent - before
        return fact

    def _leaf_with_hints(self, scope: GoalContext, claim: Relation) -> Proving:
        """With facts that no trigger would propose."""
        unguarded = (each.body.free for each in from_below.extrema_in(claim.poly) if not each.guard)
        steps = gradient_steps(scope, claim, frozenset().union(*unguarded))
        hints = [*averages.single_terms(scope, claim), *averages.tangents(scope, claim), *steps]
        return (yield from self._leaf(scope.knowing(*hints), claim)) if hints else None

    def _unfolded(self, scope: GoalContext, claim: Relation) -> Proving:
        if (found := unfolded(scope, claim.poly, self.definitions)) is None:
            return None
        change, definitions = found
        fact = yield from replace(self, definitions=definitions)(scope, Relation(claim.poly - change.poly, claim.op))
        return fact and combine(claim, (1, fact), (1, change))


def _without_other_sums(scope: GoalContext, claim: Relation) -> GoalContext:
    """A hypothesis on sums would be taken at every index in play, and each sum is expensive."""
    maps = {name for atom in atoms_in([claim.poly]) if atom.op == "sum" for name in atom.free}

    def is_of_use(formula: Formula) -> bool:
        inner = stated(formula)
        sums = [atom for atom in atoms_in([inner.poly]) if atom.op == "sum"] if isinstance(inner, Relation) else []
        inside = [each.name for each in applications(sums)]
        return not isinstance(formula, Forall) or maps.issuperset(inside)

    return replace(scope, premises=tuple(premise for premise in scope.premises if is_of_use(premise.fact.formula)))
