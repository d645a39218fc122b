"""Tactics for goals about the entries of vectors and matrices, and about double sums."""

from proofcheck.prove.tactics.cases import Cases
from proofcheck.prove.tactics.combinators import first
from proofcheck.prove.tactics.direct import MEDIUM_LP, SMALL_LP
from proofcheck.prove.tactics.entries.definite import AtUnitVector
from proofcheck.prove.tactics.entries.search import (
    ByEntries,
    has_curved_sums,
    has_double_sums,
    is_about_entries,
    is_near_entries,
)
from proofcheck.prove.tactics.functions import WithCurvature
from proofcheck.prove.tactics.sets.goals import only_if

_BRIEF, _LONGER = ByEntries(SMALL_LP, work=3_000), ByEntries(SMALL_LP, work=8_000)

FIRST = only_if(is_about_entries, first(AtUnitVector(_BRIEF), _BRIEF))
WITH_STEPS = first(only_if(is_near_entries, first(AtUnitVector(_LONGER), _LONGER)), only_if(has_curved_sums, _BRIEF))
FOR_PROVISO = only_if(is_near_entries, ByEntries(SMALL_LP, work=500))
LATE = first(
    only_if(is_near_entries, ByEntries(first(MEDIUM_LP, Cases(SMALL_LP, 3), WithCurvature(SMALL_LP)), work=20_000)),
    only_if(has_double_sums, ByEntries(SMALL_LP, work=3_000)),
)
