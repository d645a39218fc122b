"""Tactics for goals with integrals, and for those that follow from the sign of a derivative."""

from proofcheck.prove.tactics import entries
from proofcheck.prove.tactics.calculus.goals import (
    BothSigns,
    has_defined_map,
    has_integral,
    has_smooth_map,
    has_sum_beside_integral,
    has_summed_integral,
    is_elementary,
)
from proofcheck.prove.tactics.calculus.integrands import Integrands
from proofcheck.prove.tactics.calculus.paths import AlongPaths
from proofcheck.prove.tactics.calculus.rewriting import Cleared, Factored, WorkedOut
from proofcheck.prove.tactics.cases import Cases
from proofcheck.prove.tactics.combinators import Tactic, first, reduced
from proofcheck.prove.tactics.direct import MEDIUM_LP, SMALL_LP
from proofcheck.prove.tactics.entries.search import is_about_entries
from proofcheck.prove.tactics.functions import WithCurvature
from proofcheck.prove.tactics.induction import Induction
from proofcheck.prove.tactics.sets.goals import only_if
from proofcheck.prove.tactics.termwise import Termwise

__all__ = ["EARLY", "ELEMENTARY", "FIRST", "LATE", "MIDDLE", "WorkedOut"]

_POINTWISE = first(Factored(SMALL_LP), SMALL_LP, Cleared(SMALL_LP))
_INTEGRANDS = Integrands(first(_POINTWISE, Integrands(SMALL_LP)))
_HARDER = first(_POINTWISE, WithCurvature(first(SMALL_LP, MEDIUM_LP)), Cases(SMALL_LP, 2), MEDIUM_LP)
_PATHS = first(AlongPaths(SMALL_LP), Cleared(AlongPaths(SMALL_LP)))


def _also_unfolded(tactic: Tactic) -> Tactic:
    return first(tactic, only_if(has_defined_map, WorkedOut(tactic, unfolds_all=True)))


FIRST = only_if(has_integral, Integrands(_POINTWISE))
EARLY = first(
    only_if(has_sum_beside_integral, reduced(first(Induction(SMALL_LP), WithCurvature(Induction(SMALL_LP))))),
    only_if(has_integral, first(_INTEGRANDS, BothSigns(first(_INTEGRANDS, SMALL_LP)))),
    only_if(has_summed_integral, first(Termwise(first(_INTEGRANDS, SMALL_LP)), Induction(SMALL_LP))),
)
MIDDLE = _also_unfolded(only_if(has_smooth_map, first(BothSigns(_PATHS), _PATHS)))
_ELEMENTARY = only_if(is_elementary, first(BothSigns(_PATHS), _PATHS))
# A bound in several variables waits for the linear programs, which prove most of those with less work.
ELEMENTARY = _also_unfolded(only_if(lambda _, claim: len(claim.poly.free) == 1, _ELEMENTARY))
LATE = first(
    only_if(is_about_entries, Cleared(entries.WITH_STEPS)),
    only_if(lambda _, claim: claim.op == "=", Cleared(first(SMALL_LP, MEDIUM_LP))),
    only_if(has_integral, first(Integrands(first(_HARDER, _ELEMENTARY)), BothSigns(Integrands(_HARDER)))),
    only_if(has_smooth_map, AlongPaths(MEDIUM_LP, order=2)),
    _also_unfolded(_ELEMENTARY),
    only_if(is_elementary, AlongPaths(first(Cleared(_POINTWISE), _POINTWISE, MEDIUM_LP), order=2)),
)
