"""What follows from a scope about the terms of its goals, and proofs that need no tactic."""

from __future__ import annotations

from itertools import islice

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Formula, Property, Relation
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Poly
from proofcheck.prove import triggers
from proofcheck.prove.facts.budget import Task, finish
from proofcheck.prove.facts.fact import (
    Bound,
    Fact,
    Source,
    assume,
    atoms_in,
    by,
    combine,
    is_zero,
    no_norm,
    not_zero,
    prove_each,
)
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.facts.matching import Matcher
from proofcheck.prove.linear.asymptotic import big_o_of, find_constant
from proofcheck.prove.linear.descent import Descent
from proofcheck.prove.linear.refuting import refute, refute_quickly
from proofcheck.prove.triggers.demand import Demand

SIDE_COLUMNS = 150
MAX_ROUNDS = 7
MAX_OVERLAPS = 60


def knowledge_of(scope: GoalContext, reach: int = 0) -> Knowledge:
    """The one store for these premises. Whoever would add an assumption must make a store of their own."""
    key = Knowledge, scope.key, reach
    if key not in scope.memory:
        scope.memory[key] = Knowledge(scope, reach)
    knowledge: Knowledge = scope.memory[key]
    return knowledge


class Knowledge(Known):
    def __init__(self, scope: GoalContext, reach: int) -> None:
        super().__init__(scope, reach)
        scope.budget.spend(len(scope.premises) / 4)
        self._matcher = Matcher(self)
        self._demand = Demand(self, triggers.BOUND_TRIGGERS)
        self._inner: dict[tuple[Formula, ...], Knowledge] = {}
        self._quantified: dict[Formula, Fact] = {}
        self._studied: dict[Atom, tuple[int, int]] = {}  # how often, and how many facts were known the last time
        self._proved: dict[Formula, Fact] = {}
        self._failed: dict[Formula, tuple[int, object]] = {}  # how many facts were known, and `state_of` its terms
        self._overlaps_learned, self._rules_overlapped = 0, 0
        self._saturated_at: tuple[int, int] | None = None
        self._is_saturating = False
        for premise in sorted(scope.premises, key=lambda premise: premise.target is None):
            formula = premise.fact.formula
            if isinstance(formula, Forall):
                self._quantified[formula] = premise.fact
                self._matcher.add(premise, formula)
            else:
                self.learn(
                    Proposal(premise.fact, premise.cost, head=premise.target.terms[0] if premise.target else None)
                )
                self.groups.update(dict.fromkeys(premise.groups.terms if premise.groups else ()))

    def learn(self, proposal: Proposal) -> None:
        fact, cost, head, solve = proposal.fact, proposal.cost, proposal.head, proposal.solve
        if fact is None:
            return
        if matrix := proposal.semidefinite:
            if not any(each.poly == matrix.poly and each.cost <= matrix.cost for each in self.semidefinite):
                self.semidefinite = [*(each for each in self.semidefinite if each.poly != matrix.poly), matrix]
            return
        if isinstance(fact.formula, Property):
            self.properties[fact.formula] = fact
            return
        if fact.relation.op == "!=":
            self.nonzero.append(fact)
            self._proved[fact.relation] = fact
            fact = by("definiteness", self.scope.kind, fact.poly, given=[fact])
        if proposal.reciprocals:
            a, b = proposal.reciprocals
            self.reciprocals |= {a: b, b: a}
            self.divisors.clear()
        self._notice(fact.poly, proposal.generation)
        # The transpose of a matrix, or of a mean, has atoms of its own, which this equation would not rewrite.
        shape = fact.poly.shape
        has_transpose = UNIT not in shape or (shape != SCALAR and any(a.op == "mean" for a in fact.poly.atoms()))
        if self.add(fact, cost, head=head, solve=solve) and fact.relation.op == "=" and has_transpose:
            self.add(by("transpose", given=[fact]), cost, head=head and head.T, solve=solve)

    def _notice(self, p: Poly, generation: int | None) -> None:
        """Bring the atoms of p into play, and those of its reduced form."""
        reduced = self.reduce(p)
        self._notice_atoms(p, generation)
        if reduced is not p:
            self._notice_atoms(reduced, generation or 0)

    def _notice_atoms(self, p: Poly, born: int | None) -> None:
        before = len(self.atoms)
        if new := len(atoms_in([p], self.atoms)) - before:
            for atom in reversed(list(islice(reversed(self.atoms), new))):
                self.generations[atom] = max([born or 0, *map(self.generation, atom.inner)])
                self._matcher.notice(atom, born)

    def focus(self, *polys: Poly) -> None:
        finish(self.saturate(*polys))

    def saturate(self, *polys: Poly) -> Task[None]:
        """`focus`, with pauses."""
        for p in polys:
            if p not in self.wanted:
                self.wanted[p], self._saturated_at = None, None
            self._notice(p, None)
        if self._is_saturating:
            return
        self._is_saturating = True
        try:
            for _ in range(MAX_ROUNDS):
                before = len(self.given), len(self.atoms)
                if before == self._saturated_at:
                    break
                yield from self._round()
                self._saturated_at = before
        finally:
            self._is_saturating = False

    def _round(self) -> Task[None]:
        for proposal in self._matcher.proposals():
            self.learn(proposal)
            yield
        self._learn_overlaps()
        self.refresh()
        heads = (head for head, _ in self.equations.rules)
        for p in (*self.wanted, *(bound.poly for bound in self.bounds + self.zeros), *heads):
            self._notice(p, 0)
        for atom in list(self.atoms):
            self._study(atom, again=True)
            yield

    def _learn_overlaps(self) -> None:
        start, self._rules_overlapped = self._rules_overlapped, len(self.equations.rules)
        for equation in list(islice(self.equations.overlaps(start), MAX_OVERLAPS)):
            reduced = self.reduce(equation.poly)
            is_short = all(len(word) < 6 for _, word in reduced.terms)
            if reduced and is_short and self._overlaps_learned < MAX_OVERLAPS // 3:
                self.learn(Proposal(equation, generation=0))
                self._overlaps_learned += 1

    def _study(self, atom: Atom, *, again: bool) -> None:
        """Fire its triggers. They fire a second time if more is known by then."""
        times, facts = self._studied.get(atom, (0, -1))
        if self.scope.ignores_matrices and any(part.shape != SCALAR for part in (atom, *atom.inner)):
            return
        if self.scope.ignores_binders and atom.is_binder and atom.variable in atom.body.free:
            return
        if (not times or (again and times < 2 and facts != len(self.given))) and self.inside_reduced(atom) is atom:
            self._studied[atom] = times + 1, len(self.given)
            for proposal in triggers.proposals(self, atom):
                self.learn(proposal)

    def studied(self, p: Poly) -> Poly:
        for _ in range(3):
            p = self.reduce(p)
            fresh = [atom for atom in p.atoms() if atom not in self._studied]
            if not fresh:
                break
            self._notice(p, 0)
            for atom in atoms_in(map(Poly.of, fresh)):
                self._study(atom, again=False)
        return self.reduce(p)

    def under(self, conditions: tuple[Formula, ...]) -> Knowledge:
        if conditions not in self._inner:
            self._inner[conditions] = knowledge_of(self.scope.inside().assuming(*conditions))
        return self._inner[conditions]

    def within(self, scope: GoalContext) -> Knowledge:
        return knowledge_of(scope)

    def widen(self, index: Poly) -> None:
        self._matcher.widen(index)
        self._saturated_at = None

    def upper_bounds(self, p: Poly) -> list[Fact]:
        return Descent(self, Poly.of(0)).stages(p)

    def bounds_on_demand(self, among: Poly | None) -> Source:
        return self._demand.source(among)

    def quick(self, formula: Formula) -> Fact | None:
        """One that has failed is tried again only when something that bears on it has changed."""
        if formula in self._proved:
            return self._proved[formula]
        facts, state = self._failed.get(formula, (-1, None))
        if facts == len(self.given):
            return None
        is_local = isinstance(formula, Relation) and formula.op != "!=" and formula not in self.given
        now = self.state_of(formula.poly) if isinstance(formula, Relation) and is_local else None
        self._failed[formula] = len(self.given), now
        if now is not None and now == state:
            return None
        if fact := self._prove(formula, deep=False):
            self._proved[formula] = fact
        return fact

    def derive(self, formula: Formula) -> Fact | None:
        if isinstance(formula, Relation):
            self.focus(formula.poly if formula.op in (">=", ">") else t.norm(self.scope.kind, formula.poly))
        return self.quick(formula) or self._prove(formula, deep=True)

    def _prove(self, formula: Formula, *, deep: bool) -> Fact | None:
        if isinstance(formula, Property):
            return self.properties.get(formula) or triggers.show_property(self, formula)
        if isinstance(formula, Forall):
            return self._quantified.get(formula) or self._for_all(formula, deep=deep)
        if formula in self.given:
            return self.given[formula].fact
        if formula.op == "!=":
            return self._unequal(formula.poly, deep=deep)
        if formula.op == "=":
            return self._equation(formula, deep=deep)
        return self._inequality(formula, deep=deep)

    def _for_all(self, formula: Forall, *, deep: bool) -> Fact | None:
        variables, conditions, conclusion = self.scope.opening(formula)
        inner = self.under(conditions)
        if isinstance(conclusion, Relation):
            inner.focus(conclusion.poly)
        fact = inner.derive(conclusion) if deep else inner.quick(conclusion)
        return fact and by("generalise", variables, conditions, given=[fact])

    def _unequal(self, p: Poly, *, deep: bool) -> Fact | None:
        kind = self.scope.kind
        for q in (p, -p) if p.shape == SCALAR else ():
            if fact := self._inequality(Relation(q, ">"), deep=deep):
                size = combine(Relation(t.absolute(p), ">"), (1, fact), (1, by("absolute_bound", q)))
                return not_zero(kind, p, size)
        fact = self._inequality(Relation(t.norm(kind, p), ">"), deep=deep)
        return fact and not_zero(kind, p, fact)

    def _equation(self, claim: Relation, *, deep: bool) -> Fact | None:
        p, kind = claim.poly, self.scope.kind
        if not self.reduce(p):
            return combine(claim, (1, self.equations.reduction(p)))
        if p.shape == SCALAR:
            both = prove_each(self.derive if deep else self.quick, (Relation(p, ">="), Relation(-p, ">=")))
            return by("antisymmetry", p, given=both) if both else None
        fact = self._inequality(no_norm(kind, p), deep=True) if deep else None
        return fact and is_zero(kind, p, fact)

    def _inequality(self, claim: Relation, *, deep: bool) -> Fact | None:
        if deep and (sides := big_o_of(claim)):
            return finish(find_constant(self, *sides, SIDE_COLUMNS))
        self.refresh()
        p = self.reduce(claim.poly)
        if not deep and (value := p.constant) is not None:
            holds = value > 0 or (value == 0 and claim.op == ">=")
            return self.equations.restore(claim, combine(Relation(p, claim.op))) if holds else None
        denial = self._denial(claim, p)
        if deep:
            absurd = finish(refute(self, denial, SIDE_COLUMNS, is_unlisted=self._is_saturating))
        else:
            absurd = refute_quickly(self, denial)
        return absurd and by("contradiction", claim, given=[absurd])

    def _denial(self, claim: Relation, reduced: Poly) -> Bound:
        negated, normalise = claim.negation, self.equations.normalise
        if negated.op == ">" and t.is_whole(negated.poly):
            gap = by("whole_gap", negated.poly, given=[assume(negated)])
            return Bound(-reduced - 1, ">=", 1, lambda: normalise(gap))
        return Bound(-reduced, negated.op, 1, lambda: normalise(assume(negated)))
