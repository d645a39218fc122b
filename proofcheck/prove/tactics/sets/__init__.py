"""Tactics for goals with suprema, minimisers, and sums over finite sets."""

from proofcheck.prove.tactics.cases import Cases
from proofcheck.prove.tactics.combinators import first
from proofcheck.prove.tactics.direct import MEDIUM_LP, SMALL_LP
from proofcheck.prove.tactics.induction import Induction
from proofcheck.prove.tactics.sets.elimination import Extrema, has_extrema, must_come_apart
from proofcheck.prove.tactics.sets.optimality import Optimality
from proofcheck.prove.tactics.sets.projected import Projected
from proofcheck.prove.tactics.sets.sides import only_if

# A linear program on a goal whose suprema are still whole would most likely fail, and that is expensive.
BEFORE_ALL = first(only_if(must_come_apart, Extrema(SMALL_LP, work=1_500)), Projected(SMALL_LP))
EARLY = first(Extrema(SMALL_LP, work=3_000), Optimality(SMALL_LP))
LATE = first(
    Extrema(first(SMALL_LP, Cases(SMALL_LP, 2)), work=6_000, is_thorough=True),
    Optimality(first(MEDIUM_LP, Extrema(SMALL_LP, work=2_000))),
    only_if(has_extrema, Induction(Extrema(SMALL_LP, work=2_000))),
    Extrema(first(MEDIUM_LP, Cases(SMALL_LP, 3)), work=12_000, is_thorough=True),
)
