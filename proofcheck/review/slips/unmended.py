"""The signs of a slip in a step that no edit mends."""

from __future__ import annotations

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import has_average
from proofcheck.claims.optimisers import OPTIMISERS
from proofcheck.claims.steps import Step
from proofcheck.review.differences import values_in
from proofcheck.review.samples import samples_of


def is_odd_one_out(step: Step, following: Step) -> bool:
    """Whether a = b and b = c both fail, while a = c holds and b brings in nothing new."""
    assert step.relation is not None and following.relation is not None
    (first, middle), last = step.relation.operands, following.relation.rhs
    if step.op != "=" or following.op != "=" or not values_in(middle) <= values_in(first) | values_in(last):
        return False
    return first.sort == last.sort and samples_of(step).screen(n.Relation(first, "=", last)) == "holds"


def why_false(step: Step, *, is_plain: bool) -> str:
    """Why a step that fails can hardly rest on something that was not read. Empty if it can.

    A plain step goes on from the line before, with no reason in words.
    """
    assert step.relation is not None
    left, right = map(values_in, step.relation.operands)
    if not left and not right:
        return "it has only numbers, and is false"
    samples = samples_of(step)
    if samples.lacks_structure and has_average(step.relation):
        return ""
    if step.op == "=" and left and right and samples.differ_by_a_number(step.relation):
        return "its sides always differ by the same number"
    is_read = not has_average(step.relation) and not any(map(_may_have_properties, left))
    is_read &= not any(part.operator in (*ops.CALCULUS, *ops.OVER_SETS, *OPTIMISERS) for part in n.walk(step.relation))
    if left != right or not is_plain or not is_read or not samples.is_exact(step.op):
        return ""
    if step.op == "=":
        return "it only rearranges the line before, and is not equal to it"
    return (
        "it only rearranges the line before, and fails on all values"
        if samples.share_broken(step.relation) > 0.97
        else ""
    )


def _may_have_properties(value: n.Term) -> bool:
    """A matrix may be a projection, and anything may be true of what has no reading."""
    return value.sort.is_matrix or (isinstance(value, n.Apply) and isinstance(value.head, n.Opaque))
