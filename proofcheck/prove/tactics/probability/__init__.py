"""The order in which the tactics for expectations and events are tried. None does any work on another goal."""

from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.tactics import sets
from proofcheck.prove.tactics.cases import Cases
from proofcheck.prove.tactics.combinators import Tactic, first, within
from proofcheck.prove.tactics.direct import LARGE_LP, MEDIUM_LP, SMALL_LP, descend
from proofcheck.prove.tactics.functions import Exponentiate
from proofcheck.prove.tactics.induction import Induction
from proofcheck.prove.tactics.probability.averaging import Averaged
from proofcheck.prove.tactics.probability.events import OnEvents
from proofcheck.prove.tactics.probability.expectations import (
    AtEachOutcome,
    BySecondMoment,
    Conditionally,
    CoveringEvents,
    adds_up_members,
    counts_terms,
    has_extrema_under_means,
    has_means,
    is_about_events,
    is_random,
    meets_means,
    steps_have_its_bodies,
    steps_have_its_means,
    with_latest_step,
    with_whole_means,
    without_recursions,
)
from proofcheck.prove.tactics.sets.elimination import Extrema
from proofcheck.prove.tactics.sets.goals import only_if
from proofcheck.prove.tactics.termwise import Termwise

_SMALL = Averaged(reach=0, columns=SMALL_LP.columns)
_MEDIUM = Averaged(reach=1, columns=MEDIUM_LP.columns)
_BRIEF = first(SMALL_LP, _SMALL)
_PLAIN = first(SMALL_LP, MEDIUM_LP)
_WITH_CASES = first(_PLAIN, Cases(SMALL_LP, 3))
_BY_TERMS = first(SMALL_LP, Termwise(SMALL_LP))
_BY_EVENTS = AtEachOutcome(OnEvents(SMALL_LP))
_BY_EXTREMA = AtEachOutcome(Extrema(SMALL_LP, work=1_500))
_BY_SHAPE = first(CoveringEvents(SMALL_LP), _BY_EVENTS, Conditionally(_BRIEF))
_AT_ONE_OUTCOME = first(MEDIUM_LP, OnEvents(_WITH_CASES), sets.LATE, descend, Termwise(_WITH_CASES), Cases(SMALL_LP))


def unless_random(tactic: Tactic) -> Tactic:
    return only_if(lambda scope, claim: not is_random(scope, claim), tactic)


FROM_WHOLE_MEANS = within(
    with_whole_means,
    first(
        only_if(steps_have_its_means, SMALL_LP),
        only_if(steps_have_its_bodies, AtEachOutcome(SMALL_LP)),
        BySecondMoment(only_if(steps_have_its_means, SMALL_LP)),
    ),
)
FIRST = first(  # from the hypotheses alone
    OnEvents(SMALL_LP),
    only_if(is_about_events, _BY_EVENTS),
    only_if(has_extrema_under_means, first(SMALL_LP, _BY_EXTREMA, Extrema(_BY_EXTREMA, work=2_000))),
    AtEachOutcome(sets.JENSEN),
    only_if(adds_up_members, within(without_recursions, first(AtEachOutcome(_BY_TERMS), _BY_TERMS))),
    only_if(has_means, first(SMALL_LP, _BY_SHAPE, _SMALL)),
)
EARLY = only_if(
    has_means,
    first(
        within(with_latest_step, first(SMALL_LP, only_if(counts_terms, Induction(SMALL_LP)))),
        within(GoalContext.without_superseded, SMALL_LP),
        BySecondMoment(SMALL_LP),
        SMALL_LP,
        CoveringEvents(SMALL_LP),
    ),
)
MIDDLE = only_if(
    has_means,
    first(
        within(GoalContext.without_superseded, first(Induction(SMALL_LP), _SMALL)),
        _SMALL,
        _BY_SHAPE,
        AtEachOutcome(first(sets.EARLY, Termwise(SMALL_LP))),
        Induction(SMALL_LP),
        Termwise(_BRIEF),
        _MEDIUM,
        AtEachOutcome(first(_SMALL, Exponentiate(SMALL_LP), Cases(SMALL_LP, 2), Induction(SMALL_LP))),
        Induction(_BRIEF),
    ),
)
LATE = first(
    OnEvents(_WITH_CASES),
    only_if(
        meets_means,
        first(
            _SMALL,
            _MEDIUM,
            BySecondMoment(first(_SMALL, MEDIUM_LP)),
            AtEachOutcome(_AT_ONE_OUTCOME),
            CoveringEvents(_WITH_CASES),
            Conditionally(_MEDIUM),
            Termwise(first(_MEDIUM, Termwise(_BRIEF), AtEachOutcome(Cases(SMALL_LP, 2)))),
            AtEachOutcome(LARGE_LP),
        ),
    ),
)
