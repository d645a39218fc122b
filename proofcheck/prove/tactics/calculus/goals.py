"""Which goals calculus may help with, and the steps that its tactics share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Formula, Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Poly, quotient, total
from proofcheck.kernel.theories import LAWS
from proofcheck.prove.facts.fact import assume, atoms_in, by, combine, is_absolute, scaled
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.knowledge import knowledge_of
from proofcheck.prove.tactics.combinators import Proving, Tactic
from proofcheck.prove.triggers.calculus.conditions import maps_of, shown

_CURVED = ("exp", "log", "sin", "cos", "tanh")
_POWERS = ("power", "root")  # in several variables, the inequalities of the means do better
_MAX_NAMES = 3


def has_integral(scope: GoalContext, claim: Relation) -> bool:
    return scope.small is None and any(atom.op == "integral" for atom in atoms_in([claim.poly]))


def has_sum_beside_integral(scope: GoalContext, claim: Relation) -> bool:
    return has_integral(scope, claim) and any(atom.op == "sum" for atom in claim.poly.atoms())


def has_summed_integral(scope: GoalContext, claim: Relation) -> bool:
    terms = (each for atom in claim.poly.atoms() if atom.op == "sum" for each in atom.inner)
    return scope.small is None and any(each.op == "integral" for each in terms)


def has_defined_map(scope: GoalContext, claim: Relation) -> bool:
    """Of a real argument, in an inequality or beside a differentiable map."""
    names = (premise.defined.name for premise in scope.premises if premise.defined)
    return any(name in claim.poly.free for name in names) and (claim.op != "=" or bool(maps_of(scope)))


def has_smooth_map(scope: GoalContext, claim: Relation) -> bool:
    return scope.small is None and any(not claim.poly.free.isdisjoint(pair) for pair in maps_of(scope))


def is_elementary(scope: GoalContext, claim: Relation) -> bool:
    """Whether it is an inequality between formulas in a few numbers, and no rational one."""
    names = claim.poly.free
    is_short = len(names) <= _MAX_NAMES and all(name.shape == SCALAR and not name.domain for name in names)
    curved = (atom for atom in atoms_in([claim.poly]) if atom.op in _CURVED or (atom.op in _POWERS and len(names) == 1))
    return (
        claim.op != "="
        and scope.small is None
        and is_short
        and any(name.kind == "varying" for atom in curved for name in atom.free)
    )


def with_last_need(scope: GoalContext, tactic: Tactic, name: str, *arguments: Any) -> Proving:
    """A law whose last need is the real work, which the tactic does. It is not begun if another need fails."""
    *conditions, last = LAWS[name](*arguments).needs
    knowledge, facts = knowledge_of(scope), []
    yield from knowledge.saturate()
    for condition in conditions:
        if (fact := shown(knowledge, condition)) is None:
            return None
        facts.append(fact)
    fact = yield from everywhere(scope, tactic, last)
    return fact and by(name, *arguments, given=[*facts, fact])


def everywhere(scope: GoalContext, tactic: Tactic, formula: Formula) -> Proving:
    if not isinstance(formula, Forall):
        return None
    variables, conditions, conclusion = scope.opening(formula)
    if not isinstance(conclusion, Relation):
        return None
    fact = yield from tactic(scope.deeper().assuming(*conditions), conclusion)
    return fact and by("generalise", variables, conditions, given=[fact])


def either_order(scope: GoalContext, a: Poly, b: Poly, prove: Callable[[GoalContext, bool], Proving]) -> Proving:
    """`prove` is told whether a ≤ b. Where that is open, both cases are proved."""
    knowledge, question = knowledge_of(scope), Relation(b - a, ">=")
    yield from knowledge.saturate(b - a)
    if knowledge.quick(question) or knowledge.quick(Relation(a - b, ">=")):
        return (yield from prove(scope, bool(knowledge.quick(question))))
    yes = yield from prove(scope.assuming(question), True)
    no = yes and (yield from prove(scope.assuming(question.negation), False))
    return yes and no and by("cases", question, given=[yes, no])


def bounded_norms(p: Poly) -> Iterator[tuple[Atom, Poly]]:
    """Each norm that is a factor of a negative term, with the w for which p + w·norm is without it."""
    for atom in dict.fromkeys(p.atoms()):
        terms = [(m, c) for (m, _), c in p.terms.items() if atom in dict(m)]
        if atom.op == "norm" and any(c < 0 for _, c in terms) and all(dict(m)[atom] == 1 for m, _ in terms):
            yield atom, total(SCALAR, (t.of_monomial(quotient(m, ((atom, 1),)) or ()) * -c for m, c in terms))


@dataclass(frozen=True)
class BothSigns:
    """|e| ≤ b, from e ≤ b and -e ≤ b."""

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        bounded = [each for each in bounded_norms(claim.poly) if is_absolute(each[0])] if claim.op[0] == ">" else []
        if not bounded:
            return None
        atom, weight = max(bounded, key=lambda each: len(atoms_in([each[0].operand])))
        facts, question = [], Relation(atom.operand, ">=")
        for side, case in ((atom.operand, question), (-atom.operand, question.negation)):
            fact = yield from self.inner(scope, Relation(claim.poly + weight * (Poly.of(atom) - side), claim.op))
            if fact is None:
                return None
            value = by("absolute_value", side, given=[combine(Relation(side, ">="), (1, assume(case)))])
            facts.append(combine(claim, (1, fact), (-1, scaled(value, weight))))
        return by("cases", question, given=facts)
