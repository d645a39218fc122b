"""Tactics for goals with integrals, and for those that follow from the sign of a derivative."""

from proofcheck.prove.tactics import entries
from proofcheck.prove.tactics.calculus.goals import BothSigns, has_integral, has_smooth_map, is_elementary
from proofcheck.prove.tactics.calculus.integrands import Integrands
from proofcheck.prove.tactics.calculus.paths import AlongPaths
from proofcheck.prove.tactics.calculus.rewriting import Cleared, WorkedOut
from proofcheck.prove.tactics.cases import Cases
from proofcheck.prove.tactics.combinators import first
from proofcheck.prove.tactics.direct import MEDIUM_LP, SMALL_LP
from proofcheck.prove.tactics.entries.search import is_about_entries
from proofcheck.prove.tactics.functions import WithCurvature
from proofcheck.prove.tactics.sets.goals import only_if

__all__ = ["EARLY", "ELEMENTARY", "FIRST", "LATE", "MIDDLE", "WorkedOut"]

_INTEGRANDS = Integrands(first(SMALL_LP, Integrands(SMALL_LP)))
_HARDER = first(SMALL_LP, Cleared(SMALL_LP), WithCurvature(first(SMALL_LP, MEDIUM_LP)), Cases(SMALL_LP, 2), MEDIUM_LP)

_PATHS = first(AlongPaths(SMALL_LP), Cleared(AlongPaths(SMALL_LP)))

FIRST = only_if(has_integral, Integrands(SMALL_LP))
EARLY = only_if(has_integral, first(_INTEGRANDS, BothSigns(first(_INTEGRANDS, SMALL_LP))))
MIDDLE = only_if(has_smooth_map, first(BothSigns(_PATHS), _PATHS))
ELEMENTARY = only_if(is_elementary, first(BothSigns(_PATHS), _PATHS))
LATE = first(
    only_if(is_about_entries, Cleared(entries.WITH_STEPS)),
    only_if(lambda _, claim: claim.op == "=", Cleared(first(SMALL_LP, MEDIUM_LP))),
    only_if(has_integral, first(Integrands(first(_HARDER, ELEMENTARY)), BothSigns(Integrands(_HARDER)))),
    only_if(has_smooth_map, AlongPaths(MEDIUM_LP, order=2)),
    only_if(is_elementary, AlongPaths(MEDIUM_LP, order=2)),
)
