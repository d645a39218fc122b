"""A floor or a ceiling is within 1 of its argument. That it is a whole number is not used."""

from __future__ import annotations

from dataclasses import replace

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import terms_of
from proofcheck.claims.steps import Hypothesis, Step

ROUNDINGS = {r"\lfloor": r"\mathrm{floor}", r"\lceil": r"\mathrm{ceil}"}


def with_roundings(step: Step) -> Step:
    assert step.relation is not None
    terms = [*step.relation.operands, *(term for h in step.context.hypotheses for term in terms_of(h.statement))]
    values = (part for term in terms for part in n.walk(term) if isinstance(part, n.Apply) and len(part.arguments) == 1)
    facts: list[n.Relation] = []
    for value in dict.fromkeys(each for each in values if each.head.name in ROUNDINGS.values()):
        (x,) = value.arguments
        facts += (value <= x, value > x - 1) if "floor" in value.head.name else (value >= x, value < x + 1)
    held = (*step.context.hypotheses, *(Hypothesis(each, is_bound=True) for each in facts))
    return replace(step, context=replace(step.context, hypotheses=held)) if facts else step
