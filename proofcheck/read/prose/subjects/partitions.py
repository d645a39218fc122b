"""An integral or a sum beside those over the two parts of its range is their sum."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import permutations

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import INTEGRAL, TOTAL, is_unweighted
from proofcheck.claims.steps import Step

_LIMITS = re.compile(r"\\int_(\{.*\}|\S+)\^(\{.*\}|\S+)")
_OPPOSITES = ((r" \in ", r" \notin "), (" = ", r" \ne "), (" > ", r" \le "), (" < ", r" \ge "))
_COMPLEMENT = re.compile(r"\^(c|\{\\math(rm|sf)\{c\}\}|\{\\complement\})(?=\}$)")


def with_partitions(step: Step) -> Step:
    assert step.relation is not None
    parts = [part for part in n.walk(step.relation) if part.operator in (TOTAL, INTEGRAL) and len(part.operands) == 3]
    frames = [*{part.operands[1:]: part for part in parts}.values()]

    def changed(term: n.Term) -> n.Term:
        term = n.with_operands(term, list(map(changed, term.operands))) if term.operands else term
        for pair in permutations(frames, 2):
            if (body := _body_over(term, *pair)) is not None:
                return n.added([n.with_operands(each, [body, *each.operands[1:]]) for each in pair])
        return term

    if len(frames) < 2:
        return step
    return replace(step, relation=n.Relation(changed(step.relation.lhs), step.relation.op, changed(step.relation.rhs)))


def _body_over(whole: n.Term, first: n.Term, second: n.Term) -> n.Term | None:
    """That of `whole`, if it runs over the ranges of the other two together."""
    variable, signs = first.operands[2], [n.latex(each.operands[1]) for each in (first, second)]
    if second.operator is not first.operator or second.operands[2] != variable:
        return None
    if whole.operator is first.operator is INTEGRAL and whole.operands[2:] == (variable,):
        ends = [_LIMITS.fullmatch(each) for each in (*signs, n.latex(whole.operands[1]))]
        low, high, both = ([limit.strip("{}") for limit in each.groups()] if each else [] for each in ends)
        return whole.operand if low and high and low[1] == high[0] and both == [low[0], high[1]] else None
    if first.operator is not TOTAL or not _are_opposite(*signs):
        return None
    if is_unweighted(whole) and whole.operands[2:] == (variable,):
        return whole.operand
    is_all = isinstance(whole, n.Bind) and whole.operator is ops.SUM and whole.lower == n.Number("1")
    if isinstance(whole, n.Bind) and is_all and whole.variable.name == str(variable) and whole.upper.is_Atom:
        is_partial = str(whole.upper) in re.findall(r"\\?[A-Za-z]+", signs[0])
        return None if is_partial else n.substitute(whole.body, {whole.variable: variable})
    return None


def _are_opposite(first: str, second: str) -> bool:
    """Of signs with one condition each."""
    has_one = sum(first.count(each) for pair in _OPPOSITES for each in pair) == 1 and "," not in first
    is_negated = any(sign in first and first.replace(sign, other) == second for sign, other in _OPPOSITES)
    return has_one and (is_negated or (first != second and _COMPLEMENT.sub("", second) == first))
