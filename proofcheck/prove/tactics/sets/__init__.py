"""Tactics for goals with suprema, minimisers, and sums over finite sets."""

from proofcheck.kernel.formulas import Relation
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.tactics.cases import Cases
from proofcheck.prove.tactics.combinators import Proving, first
from proofcheck.prove.tactics.direct import MEDIUM_LP, SMALL_LP
from proofcheck.prove.tactics.sets.elimination import Extrema, must_come_apart
from proofcheck.prove.tactics.sets.optimality import Optimality

_BRIEF = Extrema(SMALL_LP, work=1_500)
_LEAF = first(SMALL_LP, Cases(SMALL_LP, 2))


def before_all(scope: GoalContext, claim: Relation) -> Proving:
    """A linear program on a goal whose suprema are still whole would most likely fail, and that is expensive."""
    return (yield from _BRIEF(scope, claim)) if must_come_apart(scope, claim) else None


EARLY = first(Extrema(SMALL_LP, work=3_000), Optimality(SMALL_LP))
LATE = first(
    Extrema(_LEAF, work=6_000, is_thorough=True),
    Optimality(first(MEDIUM_LP, Extrema(SMALL_LP, work=2_000))),
    Extrema(first(MEDIUM_LP, Cases(SMALL_LP, 3)), work=12_000, is_thorough=True),
)
