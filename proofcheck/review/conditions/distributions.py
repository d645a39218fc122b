"""That weights or a density add up to 1, that a density has its marginal, and that x̄ is the mean of the x_i."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import INTEGRAL, TOTAL, free_of
from proofcheck.claims.densities import density_of
from proofcheck.claims.statements import relations_of
from proofcheck.claims.steps import Step
from proofcheck.review.conditions.naturalness import repeats
from proofcheck.review.conditions.ranges import Conditions, presuppositions
from proofcheck.review.contexts import assuming
from proofcheck.review.differences import values_in
from proofcheck.review.samples import screened

_WEIGHTS = re.compile(r"([pqw]|\\(pi|alpha|lambda|theta))(_|$)")


def of_any_weights(step: Step) -> Iterator[Conditions]:
    """That a family with no such letter adds up to 1."""
    assert step.relation is not None
    totals = (
        total for member, total in _totals_in(step.relation) if member.sort.is_scalar and not _is_weight(member, total)
    )
    offers = (n.Relation(total, "=", 1) for total in totals if total not in n.walk(step.relation))
    return ((offer,) for offer in offers if screened(assuming(step, [offer])) == "holds")


def of_sums(step: Step) -> Iterator[Conditions]:
    weights = _weights(step)
    offers = [
        (*each, *presuppositions(step)) for each in (*weights, *([weights[0] + weights[1]] if weights[1:] else []))
    ]
    offers += ((each,) for each in _formulas(step))
    are_new = (offer for offer in offers if not repeats(relations_of(offer[0])[0].relation, step))
    return (offer for offer in are_new if screened(assuming(step, offer)) == "holds")


def usual_of_sums(step: Step) -> Conditions:
    return (*(each for pair in _weights(step) for each in pair), *_formulas(step))


def _weights(step: Step) -> list[Conditions]:
    assert step.relation is not None
    totals = [(member, total) for member, total in _totals_in(step.relation) if _is_weight(member, total)]
    return [(n.Relation(total, "=", 1), member >= 0) for member, total in totals[:2]]


def _formulas(step: Step) -> Iterator[n.Relation]:
    """Of marginals and means."""
    assert step.relation is not None
    for member, total in _totals_in(step.relation):
        yield from _marginals(member, total, step.relation)
        if isinstance(total, n.Bind) and total.lower == n.Number("1") and not total.upper.is_infinity:
            barred = rf"\bar{{{member.head.name.removesuffix('_{#1}')}}}"
            values = (each for each in sorted(values_in(step.relation), key=str) if each.sort == member.sort)
            means = (each for each in values if n.latex(each) in (barred, f"{barred}_{{{total.upper}}}"))
            yield from (n.Relation(mean, "=", n.as_term(1) / total.upper * total) for mean in means)


def _totals_in(relation: n.Relation) -> list[tuple[n.Apply, n.Term]]:
    """Each family that is summed over, with the sum of it alone."""
    found: dict[tuple[n.Head, tuple[n.Symbol, ...]], tuple[n.Apply, n.Term]] = {}
    for total in (part for part in n.walk(relation) if part.operator in (ops.SUM, TOTAL, INTEGRAL)):
        variables = _variables_of(total)
        for member in (value for value in sorted(values_in(total), key=str) if isinstance(value, n.Apply)):
            if not free_of(member, variables) and (type(member.head) is n.Head or density_of(member)):
                alone = n.with_operands(total, [member, *total.operands[1:]])
                found.setdefault((member.head, variables), (member, alone))
    return list(found.values())


def _variables_of(total: n.Term) -> tuple[n.Symbol, ...]:
    bound = total.operands[1:2] if isinstance(total, n.Bind) else total.operands[2:]
    return tuple(each for each in bound if isinstance(each, n.Symbol))


def _is_weight(member: n.Apply, total: n.Term) -> bool:
    if density := density_of(member):
        return density.variables == {each.name for each in _variables_of(total)}
    return bool(_WEIGHTS.match(member.head.name)) and member.sort.is_scalar and total.operator is not INTEGRAL


def _marginals(joint: n.Apply, total: n.Term, relation: n.Relation) -> Iterator[n.Relation]:
    """With each density of the step that has the other variables."""
    summed = {each.name for each in _variables_of(total)}
    if (whole := density_of(joint)) and summed < whole.variables:
        marginal = whole._replace(variables=whole.variables - summed)
        values = sorted(values_in(relation), key=str)
        yield from (n.Relation(each, "=", total) for each in values if density_of(each) == marginal)
