"""Try a step, or a variant of it: first in floating point, and then with the prover."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from proofcheck import numeric, prove
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import with_finite_sums
from proofcheck.claims.statements import Statement
from proofcheck.claims.steps import Hypothesis, Step
from proofcheck.review.differences import size_of
from proofcheck.review.screening import is_complete, screened, simplified, under

WORK = 1_500  # for a step that no instance has borne out
LONG_WORK = 8_000  # for one that holds on every instance
_MAX_SIZE = 200  # of a step that is searched on the off chance


@dataclass(frozen=True)
class Proof:
    hypotheses: tuple[Hypothesis, ...]  # those of the step's context that it used
    rules: tuple[str, ...]
    provided: tuple[str, ...]


def proof_of(step: Step, work: int = LONG_WORK) -> Proof | None:
    """None also if the hypotheses that the proof used contradict each other."""
    outcome = screened(step, closely=True)
    if outcome == "fails" and is_complete(step):
        return None
    finite = with_finite_sums(step)
    assert finite.relation is not None
    if outcome != "holds" and size_of(finite.relation) > _MAX_SIZE:
        return None
    proved = prove.Search(finite).run(work if outcome == "holds" else min(work, WORK))
    if not isinstance(proved, prove.Proved):
        return None
    pairs = zip(step.context.hypotheses, finite.context.hypotheses, strict=False)
    used = tuple(own for own, lowered in pairs if lowered in proved.hypotheses)
    if (used or step.conditions) and _clashes(only(step, used)):
        return None
    return Proof(used, proved.rules, proved.provided)


def _clashes(step: Step) -> bool:
    """Whether its hypotheses prove that the left side is also far from the right one."""
    if is_complete(step) and screened(step, closely=True) == "holds":
        return False
    assert step.relation is not None
    low, high = step.relation.operands[::-1] if step.op in (">", ">=") else step.relation.operands
    absurd = replace(step, relation=n.norm(low - high, "2") < 0 if step.op == "=" else high + 1 < low)
    return isinstance(prove.Search(with_finite_sums(absurd)).run(WORK / 3), prove.Proved)


def counterexample_to(step: Step) -> numeric.Counterexample | None:
    simple = simplified(step)
    return None if simple is None else numeric.examine(simple, instances=40, thorough=False).counterexample


def only(step: Step, hypotheses: Iterable[Hypothesis]) -> Step:
    kept = {*hypotheses}
    return under(step, tuple(h for h in step.context.hypotheses if h in kept or h.is_bound))


def assuming(step: Step, statements: Sequence[Statement]) -> Step:
    return under(step, (*step.context.hypotheses, *map(Hypothesis, statements)))
