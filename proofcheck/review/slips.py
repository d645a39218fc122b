"""The edit that mends a step, where that is a sign of a slip and not of a missing hypothesis."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice, permutations

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import AVERAGES, has_average, varies_with
from proofcheck.claims.steps import Step
from proofcheck.review.differences import are_alike, values_in
from proofcheck.review.edits import BOLD, Mending, edits_of
from proofcheck.review.samples import Samples, samples_of
from proofcheck.review.trials import WORK, proof_of

_MAX_EDITS = 700
_MAX_PROOFS = 2


def mending(step: Step, following: Step | None = None) -> Mending | None:
    """The likeliest edit under which the step holds and still does some work. `following` fails too.

    An identity that holds on random samples is taken to hold. An inequality must be proved, unless the edit also
    mends the step that follows.
    """
    assert step.relation is not None
    if not values_in(step.relation) and _is_rounded(step.relation):
        return None
    samples = samples_of(step)
    singles: list[Mending] = []
    for edit in islice(edits_of(step, boldly=following is not None), _MAX_EDITS):
        if samples.screen(edit.relation) != "holds":
            continue
        if following and edit.side == 1 and _mends_both(edit.relation, following):
            return replace(edit, mends_next=True)
        if len(singles) < _MAX_PROOFS and edit.kind not in BOLD and _is_plausible(edit, step, samples):
            singles.append(edit)
        if following is None and singles and step.op == "=":
            break
    return next((each for each in singles if step.op == "=" or proof_of(_mended(step, each), 3 * WORK)), None)


def is_odd_one_out(step: Step, following: Step) -> bool:
    """Whether a = b and b = c both fail, while a = c holds and b brings in nothing new."""
    assert step.relation is not None and following.relation is not None
    (first, middle), last = step.relation.operands, following.relation.rhs
    if step.op != "=" or following.op != "=" or not values_in(middle) <= values_in(first) | values_in(last):
        return False
    return first.sort == last.sort and samples_of(step).screen(n.Relation(first, "=", last)) == "holds"


def why_false(step: Step, *, opens_chain: bool) -> str:
    """Why a step that fails can hardly rest on something that was not read. Empty if it can."""
    assert step.relation is not None
    left, right = map(values_in, step.relation.operands)
    if not left and not right:
        return "" if _is_rounded(step.relation) else "it has only numbers, and is false"
    samples = samples_of(step)
    if step.op == "=" and left and right and samples.differ_by_a_number(step.relation):
        return "its sides always differ by the same number"
    is_read = not has_average(step.relation) and not any(map(_may_have_properties, left))
    if left != right or opens_chain or not is_read or not samples.is_exact(step.op):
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


def _is_rounded(relation: n.Relation) -> bool:
    return relation.op == "=" and any(isinstance(side, n.Number) and not side.is_whole for side in relation.operands)


def _mended(step: Step, edit: Mending) -> Step:
    return replace(step, op=edit.relation.op, relation=edit.relation)


def _mends_both(mended: n.Relation, following: Step) -> bool:
    assert following.relation is not None
    second = n.Relation(mended.rhs, following.relation.op, following.relation.rhs)
    is_trivial = are_alike(*mended.operands) or are_alike(*second.operands)
    return not is_trivial and samples_of(following).screen(second) == "holds"


def _is_plausible(edit: Mending, step: Step, samples: Samples) -> bool:
    relation = edit.relation
    assert step.relation is not None
    # To rename the last mention of a name, or to make a side vanish, may undo a substitution that was meant.
    keeps_names = _spellings(step.relation) <= _spellings(relation) and (all(map(values_in, relation.operands)))
    if are_alike(relation.lhs, relation.rhs) or (edit.kind == "symbol" and not keeps_names):
        return False
    if _idle_binders(relation) > _idle_binders(step.relation) or _cancelling(relation) > _cancelling(step.relation):
        return False
    if relation.op != "=" and edit.kind == "symbol" and any(a in b.addends for a, b in permutations(relation.operands)):
        return False
    return relation.op == "=" or edit.side is None or samples.is_tight(relation)


def _spellings(relation: n.Relation) -> set[str]:
    return {name.name.lower() for name in n.names_in(relation) if not n.is_whole(name)}


def _cancelling(relation: n.Relation) -> int:
    """How many terms stand in one sum with their own negatives."""
    sums = (part.addends for part in n.walk(relation) if part.operator is ops.ADD)
    return sum(term.operator is ops.NEGATE and term.operand in terms for terms in sums for term in terms)


def _idle_binders(relation: n.Relation) -> int:
    """How many bind a variable that their body does not mention."""
    parts = list(n.walk(relation))
    binders: list[tuple[n.Term, tuple[n.Term, ...]]] = [
        (part.body, (part.variable,)) for part in parts if isinstance(part, n.Bind)
    ]
    binders += [(part.operand, part.operands[2:]) for part in parts if part.operator in AVERAGES and part.operands[2:]]
    return sum(not any(varies_with(name, variables) for name in n.names_in(body)) for body, variables in binders)
