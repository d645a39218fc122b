"""The edit that mends a step, where that is a sign of a slip and not of a missing hypothesis."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from itertools import islice

from proofcheck.claims import nodes as n
from proofcheck.claims.averages import has_average
from proofcheck.claims.steps import Step
from proofcheck.review.differences import are_alike
from proofcheck.review.samples import samples_of
from proofcheck.review.slips.edits import BOLD, Mending, edits_of
from proofcheck.review.slips.plausibility import is_plausible
from proofcheck.review.slips.remarks import kinds_explained_by
from proofcheck.review.trials import WORK, proof_of

_MAX_EDITS = 700
_MAX_CANDIDATES = 8
_MAX_PROOFS = 3
_CONSTANT_STEP = re.compile(r"\b(constant|fixed) (step|learning)", re.IGNORECASE)


def likeliest_mending(step: Step, following: Step | None = None, remarks: str = "") -> Mending | None:
    """The likeliest edit under which the step holds and still does some work. `following` fails too.

    An identity that holds on random samples is taken to hold. An inequality must be proved, unless the edit also
    mends the step that follows. The `remarks` around it may say why it is written as it is.
    """
    samples = samples_of(step)
    explained = kinds_explained_by(remarks)
    singles: list[Mending] = []
    for edit in islice(edits_of(step, boldly=following is not None), _MAX_EDITS):
        if (edit.kind in explained and not following) or samples.screen(edit.relation) != "holds":
            continue
        if edit.kind in ("index", "symbol") and _CONSTANT_STEP.search(remarks) and _changes_a_coefficient(step, edit):
            continue
        if step.op == "=" and not following and are_alike(*edit.relation.operands):
            return None  # it may be an equation to solve, or a substitution
        if samples.lacks_structure and has_average(edit.relation) and edit.kind in ("index", "symbol"):
            continue  # independent quantities often have one law
        if following and edit.side == 1 and _mends_both(edit.relation, following):
            return replace(edit, mends_next=True)
        if (
            len(singles) < _MAX_CANDIDATES
            and edit.kind not in (*BOLD, *explained)
            and is_plausible(edit, step, samples)
        ):
            singles.append(edit)
        if following is None and singles and step.op == "=" and edit.kind != "coefficient":
            break
    assert step.relation is not None
    if step.op != "=" and not step.relation.is_loewner:
        # An edit that only weakens the bound leaves more to spare than the one that undoes the slip.
        tightest = sorted(singles, key=lambda edit: round(samples.slack_of(edit.relation), 1))
        singles = [*tightest[:1], *(edit for edit in singles if edit is not tightest[0])]
    singles = singles[:_MAX_PROOFS]
    # Probabilities take so few values on the samples that two may agree by chance.
    is_identity = step.op == "=" and not any(part.is_event for part in n.walk(step.relation))
    return next((each for each in singles if is_identity or proof_of(_mended(step, each), 3 * WORK)), None)


def _changes_a_coefficient(step: Step, edit: Mending) -> bool:
    assert step.relation is not None
    before, after = (Counter(n.walk(each)) for each in (step.relation, edit.relation))
    changed = (each for each in (before - after) + (after - before) if isinstance(each, n.Symbol | n.Apply))
    return any(each.sort.is_scalar and not each.is_whole and _is_coefficient(each) for each in changed)


def _is_coefficient(value: n.Term) -> bool:
    return not (isinstance(value, n.Apply) and value.arguments)


def _mended(step: Step, edit: Mending) -> Step:
    return replace(step, op=edit.relation.op, relation=edit.relation)


def _mends_both(mended: n.Relation, following: Step) -> bool:
    assert following.relation is not None
    second = n.Relation(mended.rhs, following.relation.op, following.relation.rhs)
    is_trivial = are_alike(*mended.operands) or are_alike(*second.operands)
    return not is_trivial and samples_of(following).screen(second) == "holds"
