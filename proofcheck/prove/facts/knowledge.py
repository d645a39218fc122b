"""What follows from a scope about the terms of one goal, and proofs that need no tactic."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Formula, Property, Relation
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Poly
from proofcheck.prove import triggers
from proofcheck.prove.facts.fact import (
    Bound,
    Fact,
    Prover,
    assume,
    atoms_in,
    by,
    by_law,
    combine,
    is_zero,
    no_norm,
    not_zero,
    prove_each,
)
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.facts.matching import Matcher
from proofcheck.prove.facts.store import FactStore
from proofcheck.prove.linear.search import Search, Source
from proofcheck.prove.linear.sources import NormBounds, SmallBounds
from proofcheck.prove.tactics import asymptotic

QUICK_COLUMNS = 24
SIDE_COLUMNS = 150
MAX_ROUNDS = 7
MAX_OVERLAPS = 60


class Knowledge(FactStore):
    """`reach` says how far to look: past the indices in play, and through how many instances and decompositions."""

    def __init__(self, scope: GoalContext, reach: int) -> None:
        super().__init__(scope.budget)
        self.scope, self.reach = scope, reach
        scope.budget.spend(len(scope.premises) / 4)
        self.atoms: dict[Atom, None] = {}
        self.groups = dict.fromkeys(scope.groups)
        self.properties: dict[Property, Fact] = {}
        self.nonzero: list[Fact] = []
        self.matcher = Matcher(self)
        self.children: dict[tuple[Formula, ...], Knowledge] = {}
        self._quantified: dict[Formula, Fact] = {}
        self._wanted: list[Poly] = []
        self._studied: dict[Atom, tuple[int, int]] = {}  # how often, and how much was known the last time
        self._proved: dict[Formula, Fact] = {}
        self._failed: dict[Formula, int] = {}
        self._overlaps, self._overlapped, self._is_busy = 0, 0, False
        for premise in sorted(scope.premises, key=lambda premise: premise.target is None):
            formula = premise.fact.formula
            if isinstance(formula, Forall):
                self._quantified[formula] = premise.fact
                self.matcher.add(premise, formula)
            else:
                self.learn(premise.fact, premise.cost, head=premise.target.terms[0] if premise.target else None)
                self.groups.update(dict.fromkeys(premise.groups.terms if premise.groups else ()))

    def learn(
        self,
        fact: Fact | None,
        cost: float = 1,
        *,
        head: Poly | None = None,
        solve: bool = True,
        generation: int | None = None,
    ) -> bool:
        if fact is None:
            return False
        if isinstance(fact.formula, Property):
            self.properties[fact.formula] = fact
            return True
        if fact.relation.op == "!=":
            self.nonzero.append(fact)
            self._proved[fact.relation] = fact
            fact = by("definiteness", self.scope.kind, fact.poly, given=[fact])
        self.notice(fact.poly, generation)
        if self.add(fact, cost, head=head, solve=solve) and fact.relation.op == "=" and UNIT not in fact.poly.shape:
            self.add(by("transpose", given=[fact]), cost, head=head and head.T, solve=solve)
        return True

    def notice(self, p: Poly, generation: int | None = None) -> None:
        for q, born in ((p, generation), (self.reduce(p), generation or 0)):
            before = len(self.atoms)
            atoms_in([q], self.atoms)
            for atom in reversed(list(islice(reversed(self.atoms), len(self.atoms) - before))):
                self.matcher.notice(atom, born)

    def law(self, name: str, *arguments: Any) -> Fact | None:
        return by_law(self.quick, name, *arguments)

    def of_kind(self, op: str) -> list[Atom]:
        return [atom for atom in self.atoms if atom.op == op and self.inside_reduced(atom) is atom]

    def inside_reduced(self, atom: Atom) -> Atom:
        return atom.with_operands(map(self.reduce, atom.operands))

    def meetings(self) -> Iterator[list[Atom]]:
        """The groups of atoms that stand side by side in one norm, or in one bound."""
        self.refresh()
        norms = (self.reduce(atom.args[1]) for atom in self.atoms if atom.op == "norm")
        for p in (*map(self.reduce, self._wanted), *norms, *(bound.poly for bound in self.bounds)):
            letters = (letter for atom in p.atoms() for letter in (atom.args if atom.op == "dot" else (atom,)))
            yield list(dict.fromkeys(a.inner[0] if a.op == "transpose" else a for a in letters))

    def focus(self, *polys: Poly) -> None:
        """Learn what the hypotheses and the laws say about these terms."""
        for p in polys:
            self._wanted.append(p)
            self.notice(p)
        if self._is_busy:
            return
        self._is_busy = True
        try:
            for _ in range(MAX_ROUNDS):
                before = len(self.given), len(self.atoms)
                self._round()
                if (len(self.given), len(self.atoms)) == before:
                    break
        finally:
            self._is_busy = False

    def _round(self) -> None:
        self.matcher.run()
        start, self._overlapped = self._overlapped, len(self.equations.rules)
        for equation in list(islice(self.equations.overlaps(start), MAX_OVERLAPS)):
            reduced = self.reduce(equation.poly)
            if reduced and self._overlaps < MAX_OVERLAPS // 3 and all(len(word) < 6 for _, word in reduced.terms):
                self._overlaps += self.learn(equation, generation=0)
        self.refresh()
        for p in (
            *self._wanted,
            *(bound.poly for bound in self.bounds + self.zeros),
            *(head for head, _ in self.equations.rules),
        ):
            self.notice(p, 0)
        for atom in list(self.atoms):
            self._study(atom, again=True)

    def _study(self, atom: Atom, *, again: bool) -> None:
        times, known = self._studied.get(atom, (0, -1))
        if self.scope.is_opaque and any(part.shape != SCALAR for part in (atom, *atom.inner)):
            return
        if (not times or (again and times < 2 and known != len(self.given))) and self.inside_reduced(atom) is atom:
            self._studied[atom] = times + 1, len(self.given)
            triggers.study(self, atom)

    def studied(self, p: Poly) -> Poly:
        """The reduced form of a term that the search has just come upon."""
        for _ in range(3):
            p = self.reduce(p)
            fresh = [atom for atom in p.atoms() if atom not in self._studied]
            if not fresh:
                break
            self.notice(p, 0)
            for atom in atoms_in(map(Poly.of, fresh)):
                self._study(atom, again=False)
        return self.reduce(p)

    def quick(self, formula: Formula) -> Fact | None:
        """A side condition, from the bounds at hand."""
        if formula not in self._proved and self._failed.get(formula) != len(self.given):
            self._failed[formula] = len(self.given)
            fact = self._prove(formula, self.quick, partial(self._inequality, limit=QUICK_COLUMNS, deep=False))
            if fact is not None:
                self._proved[formula] = fact
        return self._proved.get(formula)

    def derive(self, formula: Formula, limit: int = SIDE_COLUMNS) -> Fact | None:
        """A formula that may need instances and norms of its own."""
        if isinstance(formula, Relation):
            self.focus(formula.poly if formula.op in (">=", ">") else t.norm(self.scope.kind, formula.poly))
        inequality = partial(self._inequality, limit=limit, deep=True)
        return self.quick(formula) or self._prove(formula, self.derive, inequality, deep=True)

    def _prove(
        self, formula: Formula, prover: Prover, inequality: Callable[[Relation], Fact | None], *, deep: bool = False
    ) -> Fact | None:
        if isinstance(formula, Property):
            return self.properties.get(formula) or triggers.show_property(self, formula)
        if isinstance(formula, Forall):
            return self._quantified.get(formula) or self._for_all(formula, deep=deep)
        if formula in self.given:
            return self.given[formula].fact
        p, kind = formula.poly, self.scope.kind
        if formula.op == "!=":
            signed = (inequality(Relation(q, ">")) for q in ((p, -p) if p.shape == SCALAR else ()))
            fact = next(filter(None, signed), None)
            if fact is not None:
                return not_zero(
                    kind, p, combine(Relation(t.absolute(p), ">"), (1, fact), (1, by("absolute_bound", fact.poly)))
                )
            fact = inequality(Relation(t.norm(kind, p), ">"))
            return fact and not_zero(kind, p, fact)
        if formula.op != "=":
            return inequality(formula)
        if not self.reduce(p):
            return combine(formula, (1, self.equations.reduction(p)))
        if p.shape == SCALAR:
            both = prove_each(prover, (Relation(p, ">="), Relation(-p, ">=")))
            return (both and by("antisymmetry", p, given=both)) or None
        fact = inequality(no_norm(kind, p)) if deep else None
        return fact and is_zero(kind, p, fact)

    def under(self, conditions: tuple[Formula, ...]) -> Knowledge:
        """What is known of new variables that meet these conditions."""
        if conditions not in self.children:
            self.children[conditions] = Knowledge(self.scope.inside().assuming(*conditions), 0)
        return self.children[conditions]

    def _for_all(self, formula: Forall, *, deep: bool) -> Fact | None:
        variables, conditions, conclusion = self.scope.opening(formula)
        inner = self.under(conditions)
        if isinstance(conclusion, Relation):
            inner.focus(conclusion.poly)
        fact = inner.derive(conclusion) if deep else inner.quick(conclusion)
        return fact and by("generalise", variables, conditions, given=[fact])

    def _inequality(self, claim: Relation, *, limit: int, deep: bool) -> Fact | None:
        if deep and (bound := asymptotic.big_o_of(claim)) is not None:
            return asymptotic.find_constant(self, *bound, limit)
        self.refresh()
        p = self.reduce(claim.poly)
        value = p.constant
        if value is not None and not deep:
            holds = value > 0 or (value == 0 and claim.op == ">=")
            return self.equations.restore(claim, combine(Relation(p, claim.op))) if holds else None
        negated = claim.negation
        denial = Bound(-p, negated.op, 1, lambda: self.equations.normalise(assume(negated)))
        if negated.op == ">" and t.is_whole(negated.poly):
            denial = Bound(
                -p - 1,
                ">=",
                1,
                lambda: self.equations.normalise(by("whole_gap", negated.poly, given=[assume(negated)])),
            )
        absurd = self.refute([denial], limit, deep=deep)
        return absurd and by("contradiction", claim, given=[absurd])

    def search(self, goal: Poly, *, deep: bool) -> Search:
        sources: list[Source] = [NormBounds(self, goal)] if deep and not self.scope.is_opaque else []
        search = Search(self, sources + [SmallBounds(self)] * (self.scope.small is not None))
        search.squares = deep and (self.reach > 1 or self._looks_quadratic(goal))
        search.goal = goal
        # Putting earlier steps together may take a long chain of them, so none has to wait until it is asked for.
        for bound in self.bounds if deep and self.scope.is_opaque else ():
            search.start([bound])
        return search

    def _looks_quadratic(self, goal: Poly) -> bool:
        """Squares are dear, so a short search tries them only where the problem shows a square or its like."""
        formulas = (premise.fact.formula for premise in self.scope.premises if not premise.is_lemma)
        stated = (formula.conclusion if isinstance(formula, Forall) else formula for formula in formulas)
        polys = [goal, *(formula.poly for formula in stated if isinstance(formula, Relation))]
        factors = [factor for p in polys for monomial, _ in p.terms for factor in monomial]
        has_root = any(atom.op in ("sqrt", "inverse") and atom.args[0].free & goal.free for atom in goal.atoms())
        return has_root or any(atom.op == "dot" or (n > 1 and not t.is_small(atom)) for atom, n in factors)

    def refute(self, denials: Sequence[Bound], limit: int, *, deep: bool = True) -> Fact | None:
        """A contradiction, looked for first around these bounds."""
        denominators = [self._denominators(denial.poly) for denial in denials]
        search = self.search(-denials[0].poly if denials else Poly.of(0), deep=deep)
        norms = next((source for source in search.sources if isinstance(source, NormBounds)), None)
        if deep and self._is_busy:  # the denial of a side condition is not among the bounds
            search.sources = [*search.sources, lambda monomial, need: denials]
        for denial, below in zip(denials, denominators, strict=True):
            search.start([denial])
            if below:
                search.start([denial, *below], cost=0.3)
            if deep and len(denial.poly.terms) <= 6:
                cost = 0.5 if any(atom.op == "sqrt" for atom in denial.poly.atoms()) else 2
                search.start([denial, denial], cost=cost)
                for monomial in dict.fromkeys(m for m, _ in denial.poly.terms):
                    for factor in dict.fromkeys([monomial, *(((atom, 1),) for atom, _ in monomial)]):
                        search.start([denial], factor, cost + 0.5 * (factor != monomial))
        for bound in [*self.bounds, *(norms.unprompted() if norms else ())]:
            if deep or (bound.op == ">" and bound.poly.constant is not None):
                search.start([bound], cost=2.5 * bool(denials))
            if deep and bound.op == ">" and len(bound.poly.terms) > 1:
                search.start([bound, *denials[:1]], cost=3.5)
        return search.refute(limit)

    def _denominators(self, p: Poly) -> list[Bound]:
        powers: dict[Atom, int] = {}
        for atom, n in (item for monomial, _ in p.terms for item in monomial if item[0].op == "inverse"):
            powers[atom] = max(n, powers.get(atom, 0))
        bounds = []
        for atom, n in powers.items():
            sign = self.sign(((atom, 1),))
            fact = self.quick(Relation(atom.args[0] * sign[0], ">")) if sign and sign[1] else None
            bounds += [self.bound(fact)] * n if fact and n < 5 else []
        return bounds
