"""A formula that only restates a premise, such as a hypothesis about all layers at this one. It needs no search."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, permutations

from proofcheck.kernel.formulas import Forall, Formula, Relation, assignment, free_names, replaced
from proofcheck.kernel.polynomials import Name
from proofcheck.kernel.terms import apply
from proofcheck.prove.facts.fact import Fact, by, prove_each
from proofcheck.prove.facts.goal_context import GoalContext

MAX_TRIES = 24  # for each premise


def restated(scope: GoalContext, formula: Formula) -> Fact | None:
    """The formula, if it is a premise with names put for its variables, and its conditions are premises too."""
    known = {premise.fact.formula: premise.fact for premise in reversed(scope.premises)}
    if formula in known:
        return known[formula]
    if isinstance(formula, Forall):
        variables, conditions, conclusion = scope.opening(formula)
        fact = restated(scope.deeper().assuming(*conditions), conclusion)
        return fact and by("generalise", variables, conditions, given=[fact])
    for general, fact in known.items():
        if isinstance(general, Forall) and isinstance(formula, Relation):
            for names in _choices(general, formula):
                values = [apply(name) for name in names]
                chosen = assignment(general.variables, values)
                if replaced(general.conclusion, chosen) == formula:
                    met = prove_each(known.get, (replaced(each, chosen) for each in general.premises))
                    if met is not None:
                        return by("instantiate", *values, given=[fact, *met])
    return None


def _choices(general: Forall, wanted: Relation) -> Iterator[tuple[Name, ...]]:
    """The ways to put, for the variables, those names of the relation that the premise lacks."""
    theirs, ours = free_names(general.conclusion).difference(general.variables), wanted.poly.free
    if theirs <= ours and len(ours - theirs) == len(general.variables):
        for names in islice(permutations(sorted(ours - theirs)), MAX_TRIES):
            if all(map(_fits, general.variables, names)):
                yield names


def _fits(variable: Name, name: Name) -> bool:
    return name.shape == variable.shape and not name.domain and (variable.kind != "whole" or name.kind == "whole")
