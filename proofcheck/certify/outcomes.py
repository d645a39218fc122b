"""How random quantities reach the kernel: each is a function of the outcome.

A step is about one outcome, `OUTCOME`, of which nothing is known. A hypothesis holds at all outcomes, and an
expectation binds an outcome of its own. So what a proof learns in one case of `OUTCOME` never reaches an expectation.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from proofcheck.kernel.formulas import Forall, Formula, forall, free_names
from proofcheck.kernel.polynomials import SCALAR, Name, Poly, Shape
from proofcheck.kernel.terms import apply
from proofcheck.kernel.theories.probability.conditioning import independent, joint

OUTCOME = Name("the outcome")
MAX_GROUPED = 6  # a longer list of independent quantities is split only into one and the rest


def at_all_outcomes(formula: Formula) -> Formula:
    return forall([OUTCOME], (), formula) if OUTCOME in free_names(formula) else formula


def may_be_at_all_outcomes(formula: Formula) -> bool:
    """Whether it has the form that `at_all_outcomes` gives. A quantifier over one scalar may look the same."""
    if not isinstance(formula, Forall) or formula.premises:
        return False
    return [(variable.kind, variable.shape) for variable in formula.variables] == [(OUTCOME.kind, OUTCOME.shape)]


def drawn(distribution: Poly, shape: Shape, outcome: Poly) -> Poly:
    """A random quantity with this distribution. A draw reads it at a new outcome, independent of all else.

    So the provisos of a draw's body are assumed only at the values that it takes.
    """
    return apply(Name("a draw", "varying", shape, (SCALAR, SCALAR)), distribution, outcome)


def mutually_independent(quantities: Sequence[Poly]) -> Iterator[Formula]:
    """Each group of these functions of `OUTCOME` is independent of the rest."""
    places = range(len(quantities))
    largest = len(places) // 2 if len(places) <= MAX_GROUPED else 1
    for group in (group for size in range(1, largest + 1) for group in combinations(places, size)):
        if 2 * len(group) < len(places) or 0 in group:  # or else it is the rest of another group
            rest = (quantities[i] for i in places if i not in group)
            yield independent(OUTCOME, joint(*(quantities[i] for i in group)), joint(*rest))
