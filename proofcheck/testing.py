"""What a test module needs beside the strategies: those that `proofcheck tests` writes, and tests of your own code."""

from __future__ import annotations

import os
from copy import copy
from typing import Any

from proofcheck.api import selection
from proofcheck.api.proof import Proof
from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Step
from proofcheck.errors import ProofcheckError
from proofcheck.read import read_step
from proofcheck.strategies import Instance, OfOneStep, Source, checked_tolerance, mp

__all__ = ["assert_obeys", "hadamard", "holds", "read_step"]

_PRECISE = 1e-30  # an instance with a smaller tolerance meets its hypotheses to nearly all digits
_ROUNDING = 1e-55


def assert_obeys(instance: Instance, *claims: Source | n.Relation, tolerance: float | None = None) -> None:
    """Fail if bound code breaks a hypothesis on this instance, or if one of the claims does not hold on it.

    A claim is a relation, or anything that `instances` takes. A proof or a document stands for its steps, without
    those of another scope and those whose condition is not met. With random quantities, sets or calculus, it stands
    for the one step that the instance was drawn for. `tolerance` is the relative error to allow in place of the
    instance's own.
    """
    __tracebackhide__ = True
    if not isinstance(instance, Instance):
        raise ProofcheckError(f"assert_obeys takes an instance from `instances` first, not {instance!r}")
    if tolerance is not None:
        instance = copy(instance)
        instance.tolerance = checked_tolerance(tolerance)
    faults = [f"your code breaks the hypothesis {text}" for text in instance.unmet_hypotheses()]
    for relation in (relation for claim in claims for relation in _relations(instance, claim)):
        if not instance.satisfies(relation):
            faults.append(f"{relation} fails{instance._failure(relation)}")
    if faults:
        raise AssertionError("\n".join([*faults, *instance._allowance()]))


def holds(lhs: Any, op: n.Sign, rhs: Any, tolerance: float) -> bool:
    """Compare numbers or matrices. The tolerance is relative to their size, or to 1 if they are smaller."""
    size = max(map(_size, (lhs, rhs)))
    allowed = tolerance * max(size, 1)
    if op == "=":
        return bool(_size(lhs - rhs) <= allowed)
    if op != "!=" and isinstance(lhs, mp.matrix):
        return all(holds(left, op, right, allowed) for left, right in zip(lhs, rhs, strict=True))
    gap = _size(lhs - rhs) if op == "!=" else rhs - lhs if op in ("<", "<=") else lhs - rhs
    if op in ("<=", ">=") or tolerance > _PRECISE:
        return bool(gap >= -allowed)
    return bool(gap > _ROUNDING * size)


def hadamard(left: Any, right: Any) -> Any:
    """The entrywise product of two mpmath matrices."""
    return mp.matrix([[left[i, j] * right[i, j] for j in range(left.cols)] for i in range(left.rows)])


def _relations(instance: Instance, claim: object) -> list[n.Relation]:
    if isinstance(claim, n.Relation):
        return [claim]
    steps = _steps(instance, claim)
    if isinstance(instance, OfOneStep):
        steps = [step for step in steps if _is_same(step, instance.step)]
        if not steps:
            raise ProofcheckError("this instance was drawn for a step of another proof: pass that proof")
    else:
        steps = [step for step in steps if all(map(instance._meets, step.conditions))]
    return [step.relation for step in steps if step.relation is not None]


def _steps(instance: Instance, claim: object) -> list[Step]:
    if isinstance(claim, Proof):
        return claim._steps_in_force()
    if step := selection.step_of(claim):
        if step.unread:
            raise ProofcheckError(f"an unread step cannot be tested: {step.unread.cause}", step.unread.place)
        steps = [step]
    elif (not isinstance(claim, str) or os.path.exists(claim)) and (document := selection.document_in(claim)):
        steps = [step for step in selection.own_steps(document) if not selection.why_untestable(step)]
    else:
        others = "a step, a lemma, a Result or a document's path"
        raise ProofcheckError(f"a claim is a Proof or a relation such as norm(x) <= 1, or {others}, not {claim!r}")
    if not (steps := [step for step in steps if selection.is_in_force(step, instance._context)]):
        raise ProofcheckError("this instance was drawn under other hypotheses than the claim's: draw from the claim")
    return steps


def _is_same(first: Step, second: Step) -> bool:
    is_alike = (first.relation, first.conditions) == (second.relation, second.conditions)
    return is_alike and selection.is_in_force(first, second.context)


def _size(value: Any) -> Any:
    return mp.mnorm(value, 1) if isinstance(value, mp.matrix) else abs(value)
