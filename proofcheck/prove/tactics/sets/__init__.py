"""Tactics for goals with suprema, minimisers, and sums over finite sets."""

from proofcheck.prove.tactics.cases import Cases
from proofcheck.prove.tactics.combinators import first, within
from proofcheck.prove.tactics.direct import MEDIUM_LP, SMALL_LP
from proofcheck.prove.tactics.induction import Induction
from proofcheck.prove.tactics.sets.elimination import (
    Extrema,
    counts_steps,
    has_extrema,
    must_come_apart,
    step_counters,
    steps_without_formulas,
    without_formulas,
)
from proofcheck.prove.tactics.sets.optimality import Optimality
from proofcheck.prove.tactics.sets.projected import Projected
from proofcheck.prove.tactics.sets.sides import only_if

# A linear program on a goal whose suprema are still whole would most likely fail, and that is expensive.
BEFORE_ALL = first(only_if(must_come_apart, Extrema(SMALL_LP, work=1_500)), Projected(SMALL_LP))
_BY_INDUCTION = first(
    within(without_formulas, Induction(SMALL_LP, step_counters)),
    Induction(Extrema(SMALL_LP, work=3_000), step_counters),
)
EARLY = first(
    only_if(has_extrema, within(steps_without_formulas, SMALL_LP)),
    only_if(counts_steps, _BY_INDUCTION),
    Extrema(SMALL_LP, work=3_000),
    Optimality(SMALL_LP),
)
LATE = first(
    Extrema(first(SMALL_LP, Cases(SMALL_LP, 2)), work=6_000, is_thorough=True),
    Optimality(first(MEDIUM_LP, Extrema(SMALL_LP, work=2_000))),
    only_if(has_extrema, Induction(Extrema(SMALL_LP, work=2_000))),
    Extrema(first(MEDIUM_LP, Cases(SMALL_LP, 3)), work=12_000, is_thorough=True),
)
