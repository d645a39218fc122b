"""What a test module needs beside the strategies: those that `proofcheck tests` writes, and tests of your own code."""

from __future__ import annotations

from typing import Any

from proofcheck import operators as ops
from proofcheck.api.proof import Proof
from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Step
from proofcheck.errors import ProofcheckError
from proofcheck.read import read_step
from proofcheck.strategies import Instance, OfOneStep, mp

__all__ = ["assert_obeys", "hadamard", "holds", "read_step"]

_PRECISE = 1e-30  # an instance with a smaller tolerance meets its hypotheses to nearly all digits
_ROUNDING = 1e-55


def assert_obeys(instance: Instance, *claims: Proof | n.Relation) -> None:
    """Fail if bound code breaks a hypothesis on this instance, or if one of the claims does not hold on it.

    A proof stands for its steps, without those of a scope that has ended and those whose condition is not met.
    With random quantities or sets, it stands for the one step that the instance was drawn for.
    """
    __tracebackhide__ = True
    if not isinstance(instance, Instance):
        raise ProofcheckError(f"assert_obeys takes an instance from `instances` first, not {instance!r}")
    faults = [f"your code breaks the hypothesis {text}" for text in instance.unmet_hypotheses()]
    for relation in (relation for claim in claims for relation in _relations(instance, claim)):
        if not instance.satisfies(relation):
            faults.append(f"{relation} fails{_sides(instance, relation)}")
    if faults:
        raise AssertionError("\n".join(faults))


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
    if not isinstance(claim, Proof):
        raise ProofcheckError(f"a claim is a Proof or a relation such as norm(x) <= 1, not {claim!r}")
    if isinstance(instance, OfOneStep):
        relations = [step.relation for step in claim._steps_in_force() if _is_same(step, instance.step)]
        if not relations:
            raise ProofcheckError("this instance was drawn for a step of another proof: pass that proof")
        return [relation for relation in relations if relation is not None]
    steps = (step for step in claim._steps_in_force() if all(map(instance.satisfies, step.conditions)))
    return [step.relation for step in steps if step.relation is not None]


def _is_same(first: Step, second: Step) -> bool:
    return (first.context, first.relation, first.conditions) == (second.context, second.relation, second.conditions)


def _sides(instance: Instance, relation: n.Relation) -> str:
    if isinstance(instance, OfOneStep):
        return ""
    if not relation.lhs.sort.is_scalar or any(term.operator is ops.BIG_O for term in n.walk(relation)):
        return ""
    left, right = (mp.nstr(instance.value(side), 8) for side in relation.operands)
    return f": the left side is {left} and the right side is {right}"


def _size(value: Any) -> Any:
    return mp.mnorm(value, 1) if isinstance(value, mp.matrix) else abs(value)
