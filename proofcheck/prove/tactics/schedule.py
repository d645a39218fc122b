"""The order in which tactics are tried: the cheap ones first, and the large linear programs last."""

from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.tactics import calculus, entries, probability, sets, special
from proofcheck.prove.tactics.cases import Cases
from proofcheck.prove.tactics.combinators import both_ways, first, reduced, within
from proofcheck.prove.tactics.direct import LARGE_LP, MEDIUM_LP, SMALL_LP, AtFirstMembers, Direct, descend
from proofcheck.prove.tactics.formulas import FromConstants, FromGeneralSteps, Outermost
from proofcheck.prove.tactics.functions import Exponentiate, SameArguments, WithCurvature
from proofcheck.prove.tactics.induction import Induction
from proofcheck.prove.tactics.logarithms import Logarithms, LogarithmsOfBound, LogarithmsOfProducts
from proofcheck.prove.tactics.matrices import AtEigenvectors, with_matrices, with_matrix_power, without_vector_equations
from proofcheck.prove.tactics.monotone_sums import MonotoneSums
from proofcheck.prove.tactics.recurrences import Unrolled
from proofcheck.prove.tactics.termwise import Termwise

_PLAIN = first(SMALL_LP, MEDIUM_LP)
_SUMMED = first(_PLAIN, Termwise(_PLAIN))
_FROM_STEPS = first(
    within(GoalContext.steps_and_scalars, first(SMALL_LP, Cases(SMALL_LP, 1))),
    within(GoalContext.without_superseded, SMALL_LP),
)
_MATRICES = with_matrices(
    first(with_matrix_power(Induction(SMALL_LP)), SMALL_LP, within(without_vector_equations, SMALL_LP))
)

BRIEF = first(SMALL_LP)
FROM_WHOLE_MEANS = probability.FROM_WHOLE_MEANS
FROM_HYPOTHESES = first(
    entries.FIRST,
    sets.BEFORE_ALL,
    probability.FIRST,
    special.FIRST,
    both_ways(Logarithms(SMALL_LP)),
    Outermost(SMALL_LP),
    _MATRICES,
    probability.unless_random(within(GoalContext.scalars_only, SMALL_LP)),
    SMALL_LP,
    calculus.FIRST,
)
FROM_LEMMA = first(within(GoalContext.steps_and_scalars, SMALL_LP), SMALL_LP)
WITH_STEPS = first(
    entries.WITH_STEPS,
    probability.EARLY,
    sets.EARLY,
    AtEigenvectors(SMALL_LP),
    special.EARLY,
    calculus.EARLY,
    Termwise(SMALL_LP),
    _FROM_STEPS,
    MonotoneSums(SMALL_LP),
    FromGeneralSteps(first(SMALL_LP, Induction(SMALL_LP))),
    FromConstants(first(SMALL_LP, descend, Induction(SMALL_LP), MEDIUM_LP)),
    SMALL_LP,
)
THOROUGH = first(
    probability.MIDDLE,
    calculus.MIDDLE,
    both_ways(Exponentiate(SMALL_LP)),
    LogarithmsOfBound(SMALL_LP),
    within(GoalContext.without_superseded, Induction(SMALL_LP)),
    Induction(first(SMALL_LP, Cases(SMALL_LP, 2))),
    SameArguments(Induction(SMALL_LP), _PLAIN),
    Cases(SMALL_LP, 2),
    LogarithmsOfProducts(SMALL_LP),
    Unrolled(Induction(SMALL_LP), first(LogarithmsOfBound(SMALL_LP), SMALL_LP)),
    WithCurvature(first(SMALL_LP, Induction(SMALL_LP))),
    entries.LATE,
    calculus.ELEMENTARY,
    Exponentiate(WithCurvature(SMALL_LP)),
    Outermost(MEDIUM_LP),
    MEDIUM_LP,
    within(GoalContext.without_superseded, first(MEDIUM_LP, Induction(MEDIUM_LP))),
    probability.LATE,
    sets.LATE,
    special.LATE,
    calculus.LATE,
    descend,
    both_ways(first(Logarithms(MEDIUM_LP), LogarithmsOfProducts(MEDIUM_LP))),
    WithCurvature(first(MEDIUM_LP, Logarithms(SMALL_LP), Termwise(SMALL_LP))),
    Termwise(first(_SUMMED, Cases(SMALL_LP, 3))),
    Induction(_SUMMED),
    Cases(SMALL_LP),
    Exponentiate(first(MEDIUM_LP, Cases(SMALL_LP, 2))),
    WithCurvature(Cases(first(SMALL_LP, reduced(Exponentiate(SMALL_LP))), 3)),
    Outermost(LARGE_LP),
    LARGE_LP,
    Induction(Direct(reach=1, columns=1500)),
)
FOR_LEMMA = first(_FROM_STEPS, SMALL_LP, THOROUGH)  # its hypotheses, where it is applied
FOR_PROVISO = first(entries.FOR_PROVISO, SMALL_LP, Termwise(SMALL_LP), Induction(SMALL_LP))
CLASH = first(_PLAIN, AtFirstMembers(MEDIUM_LP.columns), Cases(SMALL_LP, 3))
