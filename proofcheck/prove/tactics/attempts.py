"""The ways to attack a goal, and the order in which they are tried."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from typing import TypeAlias

from proofcheck.kernel import Rejected
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import (
    FALSE,
    Forall,
    Formula,
    Property,
    Relation,
    assignment,
    forall,
    replaced,
)
from proofcheck.kernel.polynomials import SCALAR, Name, Poly, quotient
from proofcheck.prove.facts.fact import Fact, added, assume, atoms_in, by, combine, is_zero, no_norm, prove_each
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.facts.knowledge import Knowledge
from proofcheck.prove.facts.matching import offset
from proofcheck.prove.tactics.asymptotic import big_o_of
from proofcheck.prove.tactics.descent import Descent
from proofcheck.prove.triggers.sums import gathered, in_range, summed, sums_in

Tactic: TypeAlias = Callable[[GoalContext, Relation], Fact | None]
MAX_SPLITS = 7


def first(*tactics: Tactic) -> Tactic:
    def attempt(scope: GoalContext, claim: Relation) -> Fact | None:
        for tactic in tactics:
            # The search is not trusted: when the kernel refuses one of its moves, that attempt has failed.
            try:
                fact = tactic(scope, claim)
            except (Rejected, RecursionError):
                continue
            if fact is not None:
                return fact
        return None

    return attempt


def show(tactic: Tactic, scope: GoalContext, formula: Formula) -> Fact | None:
    """Any formula, with this tactic for its relations."""
    known = next((premise.fact for premise in scope.premises if premise.fact.formula == formula), None)
    if known is not None:
        return known
    if isinstance(formula, Relation):
        return tactic(scope, formula)
    if isinstance(formula, Property):
        knowledge = Knowledge(scope, 0)
        knowledge.focus(*formula.at(*(Poly(variable.shape) for variable in formula.variables)))
        return knowledge.quick(formula)
    variables, conditions, conclusion = scope.opening(formula)
    fact = show(tactic, scope.deeper().assuming(*conditions), conclusion)
    return fact and by("generalise", variables, conditions, given=[fact])


def within(narrowed: Callable[[GoalContext], GoalContext | None], tactic: Tactic) -> Tactic:
    """The tactic, from some of the premises only."""

    def attempt(scope: GoalContext, claim: Relation) -> Fact | None:
        part = narrowed(scope)
        return None if part is None else tactic(part, claim)

    return attempt


def _size(scope: GoalContext, claim: Relation) -> Poly:
    return claim.poly if claim.poly.shape == SCALAR else t.norm(scope.kind, claim.poly)


@dataclass(frozen=True)
class Direct:
    """One linear program, over at most this many products."""

    reach: int
    columns: int

    def __call__(self, scope: GoalContext, claim: Relation) -> Fact | None:
        if claim.op == "=":
            return self._equation(scope, claim)
        knowledge = Knowledge(scope, self.reach)
        if big_o_of(claim) is not None:
            return knowledge.derive(claim, self.columns)
        denial = assume(claim.negation)
        if claim.op == ">=" and t.is_whole(claim.poly):
            denial = by("whole_gap", denial.poly, given=[denial])
        knowledge.focus(_size(scope, claim))
        knowledge.learn(denial, 2)
        knowledge.focus()
        absurd = knowledge.refute([] if claim.op == "!=" or claim == FALSE else [knowledge.bound(denial)], self.columns)
        return absurd and by("contradiction", claim, given=[absurd])

    def _equation(self, scope: GoalContext, claim: Relation) -> Fact | None:
        if not claim.poly:
            return combine(claim)
        knowledge = Knowledge(scope, self.reach)
        knowledge.focus(claim.poly)
        if not knowledge.reduce(claim.poly):
            return knowledge.quick(claim)
        return both_ways(self, scope, claim)


def both_ways(tactic: Tactic, scope: GoalContext, claim: Relation) -> Fact | None:
    """An equation, through inequalities."""
    p = claim.poly
    if p.shape != SCALAR:
        fact = tactic(scope, no_norm(scope.kind, p))
        return fact and is_zero(scope.kind, p, fact)
    facts = prove_each(partial(show, tactic, scope), (Relation(p, ">="), Relation(-p, ">=")))
    return by("antisymmetry", p, given=facts) if facts else None


@dataclass(frozen=True)
class SameArguments:
    """Two norms, or two values of one map, are equal if their arguments are."""

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Fact | None:
        atoms = [
            atom for atom in dict.fromkeys(claim.poly.atoms()) if atom.op in ("norm", "apply") and len(atom.args) > 1
        ]
        pairs = [
            (a, b)
            for a, b in combinations(atoms, 2)
            if a.args[:-1] == b.args[:-1] and a.args[-1].shape == b.args[-1].shape
        ]
        if claim.op != "=" or len(pairs) != 1 or t.is_whole(pairs[0][0].args[-1]):
            return None
        u, v = (atom.args[-1] for atom in pairs[0])
        for sign in (1, -1) if pairs[0][0].op == "norm" else (1,):
            if same := self.inner(scope, Relation(u - v * sign, "=")):
                return PLAIN(scope.knowing(same), claim)
        return None


def descend(scope: GoalContext, claim: Relation) -> Fact | None:
    if claim.op not in (">=", ">") or big_o_of(claim):
        return None
    knowledge = Knowledge(scope, 0)
    knowledge.focus(claim.poly)
    p = knowledge.reduce(claim.poly)
    larger = Poly(SCALAR, (item for item in p.terms.items() if item[1] > 0))
    bound = Descent(knowledge, larger).above(larger - p)
    rest = bound and knowledge.derive(Relation(p - bound.poly, claim.op))
    return bound and rest and knowledge.equations.restore(claim, combine(Relation(p, claim.op), (1, bound), (1, rest)))


@dataclass(frozen=True)
class Cases:
    """Split on the signs that absolute values, empty ranges and first members leave open."""

    leaf: Tactic
    splits: int = MAX_SPLITS

    def __call__(self, scope: GoalContext, claim: Relation) -> Fact | None:
        question = next(self._questions(scope, claim), None) if self.splits else None
        if question is None:
            return None
        tactic = first(self.leaf, replace(self, splits=self.splits - 1))
        answers = prove_each(lambda answer: tactic(scope.assuming(answer), claim), (question, question.negation))
        return by("cases", question, given=answers) if answers else None

    def _questions(self, scope: GoalContext, claim: Relation) -> Iterator[Relation]:
        knowledge = Knowledge(scope, 0)
        bound = big_o_of(claim)
        knowledge.focus(p := bound[0] if bound else _size(scope, claim))
        own = atoms_in([knowledge.reduce(p)])
        atoms = [*own, *(a for a in atoms_in(b.poly for b in knowledge.bounds) if a not in own and a.op != "big_o")]
        signs = [atom.args[1] for atom in atoms if atom.op == "norm" and atom.args[1].shape == SCALAR]
        signs += [
            a.args[2] - 1 for a in own if a.op in ("sum", "product") and not knowledge.quick(Relation(a.args[2], ">="))
        ]
        signs += [a.args[0] for a in own if a.op == "inverse" and a.shape == SCALAR]
        if self.splits > MAX_SPLITS - 2:
            signs += [
                index - 1
                for a in own
                if a.op == "apply"
                for index in a.args[1:]
                if t.is_whole(index) and index.free and not offset(index)[1]
            ][:1]
            signs += [Poly.of(a) for a in own if a.shape == SCALAR and a.op in ("apply", "dot") and len(own) < 8]
        for q in signs:
            if not knowledge.quick(Relation(q, ">=")) and not knowledge.quick(Relation(-q - t.is_whole(q), ">=")):
                yield Relation(q, ">=")


@dataclass(frozen=True)
class Termwise:
    """Compare sums term by term."""

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Fact | None:
        if claim.op not in (">=", "=") or big_o_of(claim) or not any(a.op == "sum" for a in atoms_in([claim.poly])):
            return None
        knowledge, j = Knowledge(scope, 0), scope.fresh()
        knowledge.focus(claim.poly)
        starts = dict.fromkeys([claim.poly, knowledge.reduce(claim.poly)])
        for p in starts:
            loosened = self._triangles(knowledge, p, j) if claim.op == ">=" else []
            goal = p - sum((fact.poly for fact in loosened), Poly(p.shape))
            for count in dict.fromkeys(atom.args[2] for atom in sums_in(goal) if t.is_whole(atom.args[2])):
                fact = self._compare(scope, Relation(goal, claim.op), j, count)
                if fact is not None:
                    whole = combine(Relation(p, claim.op), (1, fact), *((1, each) for each in loosened))
                    return knowledge.equations.restore(claim, whole)
        return None

    @staticmethod
    def _triangles(knowledge: Knowledge, p: Poly, j: Name) -> list[Fact]:
        """What is lost when each norm of a sum on the smaller side becomes a sum of norms."""
        facts = []
        for (monomial, _), c in p.terms.items():
            atom = next((a for a, n in monomial if a.op == "norm" and n == 1 and sums_in(a.args[1])), None)
            rest = quotient(monomial, ((atom, 1),)) if atom else None
            if atom is None or rest is None or c > 0 or (knowledge.sign(rest) or (0,))[0] <= 0:
                continue
            (kind, q), count = atom.args, sums_in(atom.args[1])[0].args[2]
            body, other = gathered(q, j, count)
            apart = by(
                "decomposition",
                kind,
                q,
                tuple(_alone(kind, part) for part in (q - other, other)),
                given=[combine(Relation(Poly(q.shape), "="))],
            )
            bound = added(">=", (-c, apart), (-c, by("sum_triangle", kind, j, body, count)))
            facts.append(by("multiply", given=[bound, knowledge.sign_fact(rest)]))
        return facts

    def _compare(self, scope: GoalContext, claim: Relation, j: Name, count: Poly) -> Fact | None:
        body, rest = gathered(claim.poly, j, count)
        inside = scope.deeper().assuming(*in_range(j, count))
        for share in dict.fromkeys([_share(rest, count), Poly(rest.shape)]):
            each = self.inner(inside, Relation(body + share, claim.op))
            remainder = each and self.inner(scope, Relation(rest - t.summation(j, share, count), claim.op))
            if each and remainder:
                return combine(claim, (1, summed(j, count, each)), (1, remainder))
        return None


def _alone(kind: str, p: Poly) -> tuple[tuple[str, Poly], ...]:
    return ((kind, p),)


def _share(p: Poly, count: Poly) -> Poly:
    """What each term would get of the multiples of `count` in p."""
    (divisor, _), weight = max(count.terms.items(), key=lambda item: len(item[0][0]))
    parts = ((quotient(m, divisor), word, c) for (m, word), c in p.terms.items())
    return Poly(p.shape, (((m, word), c) for m, word, c in parts if m is not None)) * t.inverse(Poly.of(weight))


@dataclass(frozen=True)
class Induction:
    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Fact | None:
        for variable in _counters(claim.poly)[:2]:
            knowledge = Knowledge(scope, 0)
            knowledge.refresh()
            start = _start(knowledge, variable)
            if start is None:
                continue
            carried = tuple(
                f for f in scope.local if isinstance(f, Relation) and variable in f.poly.free and not t.is_whole(f.poly)
            )
            for guards in dict.fromkeys([carried, ()]):
                if fact := self._induct(scope, claim, variable, start, guards):
                    return fact
        return None

    def _induct(
        self, scope: GoalContext, claim: Relation, variable: Name, start: Poly, guards: tuple[Formula, ...]
    ) -> Fact | None:
        """On a new variable that runs up to the old one, whose own hypotheses stay as they are."""
        m, end = scope.fresh(), t.apply(variable)
        general = replaced(forall((), guards, claim), assignment([variable], [t.apply(m)]))
        conditions = general.premises if isinstance(general, Forall) else ()
        statement = forall(
            (),
            (Relation(end - t.apply(m), ">="), *conditions),
            general.conclusion if isinstance(general, Forall) else general,
        )

        def instance(value: Poly, *known: Formula) -> Fact | None:
            groups = tuple(t.at(variable, group, value) for group in scope.groups)
            inner = replace(scope.deeper(), groups=groups).assuming(*known)
            return show(self.inner, inner, replaced(statement, assignment([m], [value])))

        base = instance(start)
        step = base and instance(t.apply(m) + 1, Relation(t.apply(m) - start, ">="), statement)
        if base is None or step is None:
            return None
        begun = (Relation(t.apply(m) - start, ">="),)
        everywhere = by("induction", m, start, statement, given=[base, step])
        premises = (Relation(end - t.apply(m), ">="), *conditions)
        opened = by("instantiate", given=[everywhere, *map(assume, premises)])
        closed = by("generalise", (m,), (*begun, *premises), given=[opened])
        needed = [Relation(end - start, ">="), Relation(Poly.of(0), ">="), *guards]
        facts = prove_each(Knowledge(scope, 0).quick, needed)
        return by("instantiate", end, given=[closed, *facts]) if facts else None


def _counters(p: Poly) -> list[Name]:
    """The whole variables that stand in an index, an exponent or a limit."""
    places = (
        q
        for atom in atoms_in([p])
        for q in (atom.args[2:] if atom.is_binder else atom.args[1:] if atom.op in ("apply", "power") else ())
    )
    found = [a.args[0] for q in places if t.is_whole(q) for a in q.atoms() if a.op == "apply"]
    return sorted(dict.fromkeys(found), key=lambda name: -found.count(name))


def _start(knowledge: Knowledge, variable: Name) -> Poly | None:
    value = t.apply(variable)
    lower = [value - g.poly for g in knowledge.given if g.op == ">=" and variable in g.poly.free]
    symbolic = [
        p
        for p in lower
        if t.is_whole(p)
        and p.constant is None
        and variable not in p.free
        and all(c > 0 for c in offset(p)[0].terms.values())
    ]
    constants = sorted({*(p.constant for p in lower if isinstance(p.constant, int)), 0, 1, 2}, reverse=True)
    numeric = (Poly.of(c) for c in constants if c is not None and knowledge.quick(Relation(value - c, ">=")))
    return symbolic[0] if symbolic and not any(p.constant is not None for p in lower) else next(numeric, None)


def _at_first_members(scope: GoalContext, claim: Relation) -> Fact | None:
    """With no goal to match, quantified hypotheses are tried at 0, 1 and 2."""
    knowledge = Knowledge(scope, 1)
    for premise in scope.premises:
        formula = premise.fact.formula
        if not isinstance(formula, Forall):
            continue
        for n in range(3):
            values = [Poly.of(n) if v.shape == SCALAR else Poly(v.shape) for v in formula.variables]
            conditions = (replaced(p, assignment(formula.variables, values)) for p in formula.premises)
            if (facts := prove_each(knowledge.quick, conditions)) is not None:
                knowledge.learn(by("instantiate", *values, given=[premise.fact, *facts]))
    knowledge.focus()
    return knowledge.refute([], MEDIUM_LP.columns)


SMALL_LP = Direct(0, 120)
MEDIUM_LP = Direct(1, 450)
LARGE_LP = Direct(2, 2500)
PLAIN = first(SMALL_LP, MEDIUM_LP)
FROM_STEPS = first(within(GoalContext.bare, first(SMALL_LP, Cases(SMALL_LP, 1))), within(GoalContext.lean, SMALL_LP))
_SUMMED = first(PLAIN, Termwise(PLAIN))
_SPLIT = Cases(SMALL_LP)
THOROUGH = first(
    within(GoalContext.lean, Induction(SMALL_LP)),
    Induction(SMALL_LP),
    within(GoalContext.lean, first(MEDIUM_LP, Induction(MEDIUM_LP))),
    descend,
    Termwise(first(_SUMMED, Cases(SMALL_LP, 3))),
    SameArguments(Induction(SMALL_LP)),
    Induction(first(_SUMMED, Cases(SMALL_LP, 2))),
    _SPLIT,
    LARGE_LP,
    Induction(Direct(1, 1500)),
)
CLASH = first(PLAIN, _at_first_members, Cases(SMALL_LP, 3))
