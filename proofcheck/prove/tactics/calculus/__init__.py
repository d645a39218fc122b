"""Tactics for goals with integrals, and for those that follow from the sign of a derivative."""

from proofcheck.prove.tactics.calculus.goals import BothSigns, has_integral, has_smooth_map, is_elementary, only_if
from proofcheck.prove.tactics.calculus.integrands import Integrands
from proofcheck.prove.tactics.calculus.paths import AlongPaths
from proofcheck.prove.tactics.cases import Cases
from proofcheck.prove.tactics.combinators import first
from proofcheck.prove.tactics.direct import MEDIUM_LP, SMALL_LP
from proofcheck.prove.tactics.functions import WithCurvature

_INTEGRANDS = Integrands(first(SMALL_LP, Integrands(SMALL_LP)))
_HARDER = first(SMALL_LP, WithCurvature(SMALL_LP), Cases(SMALL_LP, 2), MEDIUM_LP)

EARLY = only_if(has_integral, first(_INTEGRANDS, BothSigns(first(_INTEGRANDS, SMALL_LP))))
MIDDLE = only_if(has_smooth_map, first(AlongPaths(SMALL_LP), BothSigns(AlongPaths(SMALL_LP))))
ELEMENTARY = only_if(is_elementary, first(AlongPaths(SMALL_LP), BothSigns(AlongPaths(SMALL_LP))))
LATE = first(
    only_if(has_integral, first(Integrands(first(_HARDER, ELEMENTARY)), BothSigns(Integrands(_HARDER)))),
    only_if(has_smooth_map, AlongPaths(MEDIUM_LP, order=2)),
    only_if(is_elementary, AlongPaths(MEDIUM_LP, order=2)),
)
