"""Tactics for goals with suprema, minimisers, and sums over finite sets."""

from proofcheck.prove.tactics.cases import Cases
from proofcheck.prove.tactics.combinators import first
from proofcheck.prove.tactics.direct import MEDIUM_LP, SMALL_LP
from proofcheck.prove.tactics.sets.elimination import Extrema
from proofcheck.prove.tactics.sets.optimality import Optimality

_LEAF = first(SMALL_LP, Cases(SMALL_LP, 2))

EARLY = first(Extrema(SMALL_LP, work=3_000), Optimality(SMALL_LP))
LATE = first(
    Extrema(_LEAF, work=6_000, is_thorough=True),
    Optimality(first(MEDIUM_LP, Extrema(SMALL_LP, work=2_000))),
    Extrema(first(MEDIUM_LP, Cases(SMALL_LP, 3)), work=12_000, is_thorough=True),
)
