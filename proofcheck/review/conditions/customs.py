"""All that the letters of a step suggest, taken together. A text often leaves several such conditions unsaid."""

from __future__ import annotations

from dataclasses import replace
from itertools import chain

from proofcheck import operators as ops
from proofcheck.claims.nodes import Relation, walk
from proofcheck.claims.statements import Statement
from proofcheck.claims.steps import Step
from proofcheck.review.conditions.distributions import usual_of_sums
from proofcheck.review.conditions.matrices import by_their_letters, condition_numbers, symmetries
from proofcheck.review.conditions.properties import curvatures, of_independence, optimalities, variances
from proofcheck.review.conditions.ranges import Conditions, coefficient_signs, step_size_bounds
from proofcheck.review.contexts import assuming
from proofcheck.review.samples import screened


def customs_of(step: Step) -> Conditions:
    """Those that the text does not state. None, unless one is a named property."""
    stated = {h.statement for h in step.context.hypotheses}
    named = [each for each in (*curvatures(step), *by_their_letters(step)) if each not in stated]
    others = (*optimalities(step), *step_size_bounds(step), *coefficient_signs(step)) if named else ()
    return (*named, *(each for each in others if each not in stated))


def all_customs_of(step: Step, remarks: str) -> Conditions:
    """With the other usual conditions. A step that fails even under these may have a slip.

    Under so many guesses, an edit would mend too many inequalities that are right.
    """
    assert step.relation is not None
    if step.op != "=":
        customs = customs_of(step)
        return () if customs and _holds_reversed(assuming(step, customs)) else customs
    stated = {h.statement for h in step.context.hypotheses}
    # Var(X - Y) = Var X - Var Y is right if Y is the projection of X.
    has_variance = any(part.operator is ops.VARIANCE for part in walk(step.relation))
    independence = chain(*of_independence(step)) if "independen" in remarks or not has_variance else ()
    matrices = () if by_their_letters(step) else symmetries(step)[:2]
    others = (
        *usual_of_sums(step),
        *condition_numbers(step),
        *matrices,
        *independence,
        *variances(step),
    )
    return (*customs_of(step), *(each for each in others if each not in stated))


def _holds_reversed(step: Step) -> bool:
    """Then it is right if its function is concave."""
    assert step.relation is not None
    left, right = step.relation.operands
    return screened(replace(step, relation=Relation(right, step.relation.op, left))) == "holds"


def fewest_of(offered: Conditions, step: Step) -> Conditions:
    """Those without which it fails on the samples."""
    kept: list[Statement] = list(offered)
    for each in reversed(offered):
        fewer = [other for other in kept if other is not each]
        kept = fewer if screened(assuming(step, fewer)) == "holds" else kept
    return tuple(kept)
