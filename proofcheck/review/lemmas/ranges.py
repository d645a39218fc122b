"""A step often needs of a name only its range: that κ ≥ 1, or that the weights add up to 1, and not its formula."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import names_of
from proofcheck.claims.steps import Step
from proofcheck.review.contexts import defined_by
from proofcheck.review.samples import samples_of

_MAX_NAMES = 3


def likely_ranges(step: Step) -> list[tuple[n.Relation, ...]]:
    """What the samples bear out of the scalars that the text defines. In each tuple the strongest comes first.

    These relations are defined everywhere, and have no index but plain ones, so each holds for all values of those.
    """
    assert step.relation is not None
    defined = {defined_by(h.statement) for h in step.context.hypotheses if len(names_of(h.statement)) > 1}
    values = (part for part in n.walk(step.relation) if _is_plain(part) and getattr(part, "head", part) in defined)
    offers = (each for value in list(dict.fromkeys(values))[:_MAX_NAMES] for each in _ranges(value, step.relation))
    samples = samples_of(step)
    likely = (tuple(each for each in offer if samples.screen(each) == "holds") for offer in offers)
    return [offer for offer in likely if offer]


def _is_plain(value: n.Term) -> bool:
    is_member = isinstance(value, n.Apply) and not value.arguments and not value.is_event
    is_name = isinstance(value, n.Symbol) or (is_member and all(isinstance(i, n.Symbol) for i in value.operands))
    return is_name and value.sort.is_scalar and not value.is_whole


def _ranges(value: n.Term, relation: n.Relation) -> Iterator[tuple[n.Relation, ...]]:
    yield value >= 1, value > 0, value >= 0
    yield value < 1, value <= 1
    sums = (part for part in n.walk(relation) if isinstance(part, n.Bind) and part.operator is ops.SUM)
    for each in sums:
        if value in each.body.factors and each.variable in value.operands and not each.upper.is_infinity:
            yield (n.Relation(n.Bind(ops.SUM, value, each.variable, each.lower, each.upper), "=", 1),)
            return
