"""The edit that mends a step, where that is a sign of a slip and not of a missing hypothesis."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice, permutations

from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Step
from proofcheck.review.differences import are_alike, values_in
from proofcheck.review.edits import Mending, edits_of
from proofcheck.review.screening import screened
from proofcheck.review.trials import WORK, proof_of

_MAX_EDITS = 260
_MAX_PROOFS = 2


def mending(step: Step, following: Step | None = None) -> Mending | None:
    """The likeliest edit under which the step holds and still does some work. `following` fails too.

    An identity that holds on random instances is taken to hold. An inequality must be proved, unless the edit also
    mends the step that follows.
    """
    singles: list[Mending] = []
    for edit in islice(edits_of(step), _MAX_EDITS):
        if not _holds(edit.step):
            continue
        if following and edit.side == 1 and _mends_both(edit.step, following):
            return replace(edit, mends_next=True)
        if len(singles) < _MAX_PROOFS and _is_plausible(edit, step):
            singles.append(edit)
        if following is None and singles and step.op == "=":
            break
    return next((each for each in singles if step.op == "=" or proof_of(each.step, 3 * WORK)), None)


def _holds(step: Step) -> bool:
    return screened(step) == "holds" and screened(step, closely=True) == "holds"


def _mends_both(mended: Step, following: Step) -> bool:
    assert mended.relation is not None and following.relation is not None
    relations = mended.relation, n.Relation(mended.relation.rhs, following.relation.op, following.relation.rhs)
    return not any(are_alike(*each.operands) for each in relations) and _holds(
        replace(following, relation=relations[1])
    )


def _is_plausible(edit: Mending, step: Step) -> bool:
    relation = edit.step.relation
    assert relation is not None and step.relation is not None
    # To rename the last mention of a name, or to make a side vanish, may undo a substitution that was meant.
    keeps_names = _spellings(step.relation) <= _spellings(relation) and all(map(values_in, relation.operands))
    if are_alike(relation.lhs, relation.rhs) or (edit.kind == "symbol" and not keeps_names):
        return False
    if relation.op != "=" and edit.kind == "symbol" and any(a in b.addends for a, b in permutations(relation.operands)):
        return False
    return relation.op == "=" or edit.side is None or _is_tight(edit.step)


def _spellings(relation: n.Relation) -> set[str]:
    return {name.name.lower() for name in n.names_in(relation) if not n.is_whole(name)}


def _is_tight(step: Step) -> bool:
    """Many edits merely weaken an inequality. The one that its author meant leaves little to spare."""
    assert step.relation is not None
    low, high = step.relation.operands if step.op in ("<", "<=") else step.relation.operands[::-1]
    return screened(replace(step, relation=low <= high - abs(high) / 20), closely=True) == "fails"
