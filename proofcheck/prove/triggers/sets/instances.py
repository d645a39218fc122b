"""Instances of quantified premises whose variables stand in the bodies of binders, where `Matcher` does not look."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, product

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Formula, Property, Relation, assignment, free_names, replaced
from proofcheck.kernel.polynomials import Atom, Name, Poly
from proofcheck.prove.facts.fact import Fact, Prover, by, prove_each
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.triggers.sets.shapes import applications, matches

MAX_COMBINATIONS = 40


def stated(formula: Formula) -> Relation | Property:
    return formula.innermost if isinstance(formula, Forall) else formula


def atoms_of(formula: Formula) -> list[Atom]:
    inner = stated(formula)
    return [atom for p in ([inner.poly] if isinstance(inner, Relation) else inner.terms) for atom in p.atoms()]


def instances(
    general: Fact,
    targets: Sequence[Atom],
    is_wanted: Callable[[Formula], bool],
    prover: Prover,
    points: Sequence[Poly] = (),
) -> Iterator[Fact]:
    """At the arguments and the names in the targets, and at the points, if the prover shows the premises there."""
    formula = general.formula
    if not isinstance(formula, Forall):
        yield from [general] if is_wanted(formula) else []
        return
    options = [_values(formula, variable, tuple(targets), tuple(points)) for variable in formula.variables]
    for values in islice(product(*options), MAX_COMBINATIONS):
        if is_wanted(_at(formula.conclusion, formula.variables, values)):
            premises = prove_each(prover, (_at(premise, formula.variables, values) for premise in formula.premises))
            if premises is not None:
                yield by("instantiate", *values, given=[general, *premises])


@lru_cache(maxsize=4096)
def _values(formula: Forall, variable: Name, targets: tuple[Atom, ...], points: tuple[Poly, ...]) -> list[Poly]:
    matched = list(matches(applications(atoms_of(formula)), applications(targets), variable))
    own = free_names(formula)
    names = sorted(
        {name for atom in targets for name in atom.free if not name.domain}, key=lambda n: (n in own, str(n))
    )
    others = [*points, *(t.apply(name) for name in names if not str(name.text).startswith("#") and not matched)]
    fitting = (p for p in others if p.shape == variable.shape and (variable.kind != "whole" or t.is_whole(p)))
    return list(dict.fromkeys([*matched, *fitting, *([] if matched else [Poly(variable.shape)])]))


@lru_cache(maxsize=4096)
def _at(formula: Formula, variables: tuple[Name, ...], values: tuple[Poly, ...]) -> Formula:
    return replaced(formula, assignment(variables, values))


def two_point_premises(scope: GoalContext, value: Atom) -> Iterator[Fact]:
    """The inequalities on this map at any two points, such as convexity and smoothness."""
    sorts = [("varying", value.operands[-1].shape)] * 2
    for premise in scope.premises:
        match premise.fact.formula:
            case Forall(variables, (), Relation(p, ">=")) if [(v.kind, v.shape) for v in variables] == sorts:
                yield from [premise.fact] if value.name in p.free else []
