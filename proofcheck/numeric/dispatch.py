"""Sends a step to the sampler, once its random quantities and its sets are written out."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import ON_SETS, Forall, Property, Statement, terms_of
from proofcheck.claims.steps import Context, Step
from proofcheck.numeric import sets
from proofcheck.numeric.evidence import Counterexample, Evidence
from proofcheck.numeric.refute import examining, refuting, screening


def examine(step: Step, *, seed: int = 0, instances: int = 200, thorough: bool = True) -> Evidence:
    """Run a readable step on instances of its hypotheses. With `thorough`, also hunt for a counterexample."""
    step = sets.unfolded(step)
    if _has_randomness(step):
        return Evidence(reason="no instances are drawn for random quantities")
    return _examine(step, seed=seed, instances=instances, thorough=thorough)


def reconfirm(step: Step, witness: object) -> Counterexample | None:
    """Confirm `Counterexample.witness` again. Data that is stale, corrupt or forged gives None."""
    step = sets.unfolded(step)
    return None if _has_randomness(step) else _reconfirm(step, witness)


def typical_slack(step: Step, *, seed: int = 0, closely: bool = False) -> float | None:
    """The mean relative slack, in [0, 1]. None if the step fails on an instance, or if no instance was found."""
    step = sets.unfolded(step)
    return None if _has_randomness(step) else _typical_slack(step, seed=seed, closely=closely)


def is_padded(step: Step) -> bool:
    """Whether the step's instances list only some coordinates of a dimension."""
    step = sets.unfolded(step)
    return False if _has_randomness(step) else _is_padded(step)


# The same four, for a step with nothing random in it.


def _examine(step: Step, *, seed: int, instances: int, thorough: bool) -> Evidence:
    if sets.has_sets(step):
        return sets.examine(step, examining.examine, seed=seed, instances=instances, thorough=thorough)
    return examining.examine(step, seed=seed, instances=instances, thorough=thorough)


def _reconfirm(step: Step, witness: object) -> Counterexample | None:
    if sets.has_sets(step):
        return sets.reconfirm(step, witness, refuting.reconfirm)
    return refuting.reconfirm(step, witness)


def _typical_slack(step: Step, *, seed: int, closely: bool) -> float | None:
    if sets.has_sets(step):
        return sets.typical_slack(step, screening.typical_slack, seed=seed, closely=closely)
    return screening.typical_slack(step, seed=seed, closely=closely)


def _is_padded(step: Step) -> bool:
    return sets.is_padded(step, examining.is_padded) if sets.has_sets(step) else examining.is_padded(step)


def _has_randomness(step: Step) -> bool:
    return bool(step.context.random) or not _operators_around(step).isdisjoint([*ops.AVERAGES, ops.DRAW])


def _operators_around(step: Step) -> frozenset[object]:
    return _operators_in_force(step.context) | _operators_in([*step.conditions, *filter(_is_read, [step.relation])])


def _is_read(relation: n.Relation | None) -> bool:
    return relation is not None


@lru_cache(maxsize=32)
def _operators_in_force(context: Context) -> frozenset[object]:
    return _operators_in(hypothesis.statement for hypothesis in context.hypotheses)


def _operators_in(statements: Iterable[Statement | None]) -> frozenset[object]:
    """`n.Set` stands for a set, a guard, or a property of sets."""
    found: set[object] = set()
    for statement in statements:
        assert statement is not None
        if (isinstance(statement, Forall) and statement.guard) or (
            isinstance(statement, Property) and statement.name in ON_SETS
        ):
            found.add(n.Set)
        for term in (term for top in terms_of(statement) for term in n.walk(top)):
            found.add(type(term.head) if isinstance(term, n.Apply) else term.operator)
    return frozenset(found)
