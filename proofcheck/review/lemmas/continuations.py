"""A step often goes on from an earlier statement. What it changes shows once that is put in."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Property, relations_of
from proofcheck.claims.steps import Step
from proofcheck.errors import ProofcheckError
from proofcheck.review.contexts import only
from proofcheck.review.differences import replaced, values_in


def continuations(step: Step) -> Iterator[Step]:
    """From the latest statement first. Each is without the statement that it has used."""
    assert step.relation is not None
    for hypothesis in reversed(step.context.hypotheses):
        if hypothesis.place is None or isinstance(hypothesis.statement, Property):
            continue
        with suppress(ProofcheckError):
            if (rest := _rest(step.relation, relations_of(hypothesis.statement)[0].relation)) is not None:
                others = only(step, (h for h in step.context.hypotheses if h is not hypothesis))
                yield replace(others, relation=rest)


def _rest(step: n.Relation, known: n.Relation) -> n.Relation | None:
    """What is left to show."""
    if step.is_loewner or known.is_loewner or not values_in(known.rhs):
        return None
    if known.op != "=":
        is_continued = known.lhs == step.lhs and known.op[0] == step.op[0]
        return n.Relation(known.rhs, step.op, step.rhs) if is_continued else None
    is_on_left, is_on_right = (known.lhs in n.walk(side) for side in step.operands)
    if not is_on_left or is_on_right or not known.rhs.operator:
        return None
    return n.Relation(replaced(step.lhs, known.lhs, known.rhs), step.op, step.rhs)
