"""A quick look at a step in floating point, under those hypotheses for which instances are cheap to find.

The equations that a paper states would need a solver, so they are substituted where they can be, and else left out.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from proofcheck import numeric
from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import has_average, with_finite_sums
from proofcheck.claims.statements import Definition, Forall, Property, Statement, names_of
from proofcheck.claims.steps import Context, Hypothesis, Step
from proofcheck.errors import ProofcheckError
from proofcheck.review.differences import size_of

_MAX_SIZE = 600  # of a step after substitution
_MAX_BOUND = 22  # the size of an inequality that is sampled
_MAX_BOUNDS = 8
_ROUNDS = 3

Rule = tuple[n.Term, n.Term, tuple[n.Symbol, ...]]  # a pattern, its value, and its variables


def screened(step: Step, *, closely: bool = False) -> numeric.Screening:
    simple = simplified(step)
    return "untested" if simple is None else numeric.screen(simple, closely=closely)


def is_complete(step: Step) -> bool:
    """Whether screening leaves out no hypothesis, so that a proof is unlikely if it fails."""
    return not _split(step.context).left_out


def focused(step: Step) -> Step:
    """With the definitions that it leads to, and the other hypotheses that bring in at most one new name."""
    assert step.relation is not None
    names = {name for relation in (step.relation, *step.conditions) for name in n.names_in(relation)}
    own = {h: {name for name in names_of(h.statement) if not n.is_whole(name)} for h in step.context.hypotheses}
    rules = {h: rule for h in own if (rule := _rule(h.statement)) and isinstance(rule[0], n.Symbol | n.Apply)}
    heads = {h: pattern.head if isinstance(pattern, n.Apply) else pattern for h, (pattern, _, _) in rules.items()}
    for _ in range(_ROUNDS):
        names = names.union(*(own[h] for h, head in heads.items() if head in names))

    near = [h for h in own if h not in heads and len(own[h] - names) == 1 and len(own[h]) > 1]
    wider = names.union(*(own[h] for h in near))

    def bears(h: Hypothesis) -> bool:
        if h.is_bound or isinstance(h.statement, Property):
            return not names.isdisjoint(names_of(h.statement))
        return own[h] <= (names if h in heads else wider)

    return under(step, tuple(filter(bears, own)))


def under(step: Step, hypotheses: tuple[Hypothesis, ...]) -> Step:
    return step if hypotheses == step.context.hypotheses else replace(step, context=_context(step.context, hypotheses))


@lru_cache(maxsize=64)
def _context(context: Context, hypotheses: tuple[Hypothesis, ...]) -> Context:
    return replace(context, hypotheses=hypotheses)


class _Split(NamedTuple):
    rules: list[Rule]  # the equations, the latest first
    context: Context  # what is sampled
    left_out: bool


def simplified(step: Step) -> Step | None:
    assert step.relation is not None
    rules, context, _ = _split(step.context)
    try:
        relation = _substituted(step.relation, rules)
    except ProofcheckError:
        return None
    conditions = tuple(each for each in step.conditions if each.op != "=")
    return (
        with_finite_sums(replace(step, relation=relation, context=context, conditions=conditions))
        if size_of(relation) <= _MAX_SIZE
        else None
    )


@lru_cache(maxsize=64)
def _split(context: Context) -> _Split:
    rules: list[Rule] = []
    for hypothesis in reversed(context.hypotheses):
        if (rule := _rule(hypothesis.statement)) and all(rule[0] != other[0] for other in rules):
            rules.append(rule)
    kept: list[Hypothesis] = []
    bounds = 0
    for hypothesis in reversed(context.hypotheses):
        statement = hypothesis.statement
        if isinstance(statement, n.Relation) and statement.op != "=" and not has_average(statement):
            with suppress(ProofcheckError):
                bound = _substituted(statement, rules)
                is_sign = size_of(bound) <= 3
                if is_sign or (size_of(bound) <= _MAX_BOUND and bounds < _MAX_BOUNDS and not has_average(bound)):
                    kept.append(replace(hypothesis, statement=bound))
                    bounds += 0 if is_sign else 1
        elif isinstance(statement, Property) or (isinstance(statement, Forall) and _is_lipschitz(statement)):
            defined = {name for rule in rules for name in n.names_in(rule[0])}
            kept += (
                [hypothesis]
                if isinstance(statement, Forall) or defined.isdisjoint(list(names_of(statement))[:1])
                else []
            )
    # A rule for x_{k+1} does not reach every member that it speaks of.
    named = sum(
        isinstance(each, n.Symbol | n.Apply) and not any(part.operator for part in each.operands)
        for each, _, _ in rules
    )
    return _Split(
        rules, replace(context, hypotheses=tuple(reversed(kept))), named + len(kept) < len(context.hypotheses)
    )


def _is_lipschitz(statement: Forall) -> bool:
    return statement.relation.op == "<=" and len(statement.variables) == 2 and size_of(statement.relation) <= 18


def _rule(statement: Statement) -> Rule | None:
    if isinstance(statement, Property):
        return None
    variables = statement.variables if isinstance(statement, Forall) else ()
    if isinstance(statement, Definition):
        pattern, value = statement.target, statement.value
    else:
        relation = statement.relation if isinstance(statement, Forall) else statement
        if relation.op != "=" or not n.names_in(relation.lhs):
            return None
        pattern, value = _solved(relation)
    if pattern in n.walk(value):
        return None
    indices = [name for name in n.names_in(pattern) if isinstance(name, n.Symbol) and name.role == "index"]
    return pattern, value, (*variables, *indices) if isinstance(pattern, n.Apply) else ()


def _solved(equation: n.Relation) -> tuple[n.Term, n.Term]:
    """An equation such as (1 + a)(1 + b) = 1 + c defines its last term."""
    *rest, last = equation.rhs.addends
    is_implicit = rest and equation.lhs.operator is not None and isinstance(last, n.Symbol)
    if is_implicit and all(last not in n.walk(other) for other in (equation.lhs, *rest)):
        return last, equation.lhs - n.added(rest)
    return equation.lhs, equation.rhs


def _substituted(relation: n.Relation, rules: Sequence[Rule]) -> n.Relation:
    sides = list(relation.operands)
    for _ in range(_ROUNDS if rules else 0):
        sides = [_rewritten(side, rules) if size_of(side) <= _MAX_SIZE else side for side in sides]
    return n.Relation(sides[0], relation.op, sides[1])


def _rewritten(term: n.Term, rules: Sequence[Rule]) -> n.Term:
    for pattern, value, variables in rules:
        if (values := _match(pattern, term, variables)) is not None:
            return n.substitute(value, values) if values else value
    if isinstance(term, n.Bind):
        return n.Bind(term.operator, _rewritten(term.body, rules), term.variable, *term.limits)
    parts = [_rewritten(part, rules) if not part.is_whole else part for part in term.operands]
    if tuple(parts) == term.operands:
        return term
    rebuilt: n.Term = term.head(*parts) if isinstance(term, n.Apply) else term.func(*parts)
    return rebuilt


def _match(pattern: n.Term, term: n.Term, variables: Sequence[n.Symbol]) -> dict[n.Symbol, n.Term] | None:
    """A recurrence x_{k+1} matches only a member that is spelled as a successor, so that it unrolls once."""
    if pattern == term:
        return {}
    if not (variables and isinstance(pattern, n.Apply) and isinstance(term, n.Apply) and pattern.head == term.head):
        return None
    found = {}
    for own, other in zip(pattern.operands, term.operands, strict=True):
        if own.operator is ops.ADD and own.addends[1:] == other.addends[1:]:
            own, other = own.operand, other.operand
        if own != other and own not in variables:
            return None
        found[own] = other
    return {own: other for own, other in found.items() if own != other}
