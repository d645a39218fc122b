"""Tactics for goals with suprema, minimisers, and sums over finite sets."""

from proofcheck.prove.tactics.cases import Cases
from proofcheck.prove.tactics.combinators import first, within
from proofcheck.prove.tactics.direct import MEDIUM_LP, SMALL_LP
from proofcheck.prove.tactics.induction import Induction
from proofcheck.prove.tactics.sets import goals
from proofcheck.prove.tactics.sets.elimination import Extrema
from proofcheck.prove.tactics.sets.goals import only_if
from proofcheck.prove.tactics.sets.jensen import Jensen
from proofcheck.prove.tactics.sets.optimality import Optimality
from proofcheck.prove.tactics.sets.projected import Projected
from proofcheck.prove.tactics.sets.unfolding import without_definitions

JENSEN = Jensen(SMALL_LP)
_LEAF = first(SMALL_LP, Optimality(SMALL_LP))
_BY_INDUCTION = first(
    within(without_definitions, Induction(SMALL_LP, goals.step_counters)),
    Induction(Extrema(SMALL_LP, work=3_000), goals.step_counters),
)

# A linear program on a goal whose suprema are still whole would most likely fail, and that is expensive.
BEFORE_ALL = first(JENSEN, only_if(goals.must_come_apart, Extrema(_LEAF, work=1_500)), Projected(SMALL_LP))
EARLY = first(
    JENSEN,
    only_if(goals.has_extrema, within(goals.steps_without_definitions, SMALL_LP)),
    only_if(goals.counts_steps, _BY_INDUCTION),
    Extrema(_LEAF, work=3_000),
    Optimality(SMALL_LP),
)
LATE = first(
    Extrema(first(_LEAF, Cases(SMALL_LP, 2)), work=6_000, is_thorough=True),
    Optimality(MEDIUM_LP),
    only_if(goals.has_extrema, Induction(Extrema(SMALL_LP, work=2_000))),
    Extrema(first(MEDIUM_LP, Cases(SMALL_LP, 3)), work=12_000, is_thorough=True),
)
