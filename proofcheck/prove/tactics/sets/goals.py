"""Which goals the tactics of this folder are for."""

from __future__ import annotations

from collections.abc import Callable

from proofcheck.kernel.formulas import Formula, Relation, free_names
from proofcheck.kernel.polynomials import Atom, Name, Poly
from proofcheck.prove.facts.fact import atoms_in
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.tactics.combinators import Proving, Tactic
from proofcheck.prove.tactics.sets.averages import weight_names
from proofcheck.prove.tactics.sets.unfolding import definitions_in, without_definitions
from proofcheck.prove.triggers.sets.extrema import HEADS
from proofcheck.prove.triggers.sets.instances import atoms_of, stated
from proofcheck.prove.triggers.sets.shapes import all_inside, applications


def only_if(applies: Callable[[GoalContext, Relation], bool], tactic: Tactic) -> Tactic:
    def if_it_applies(scope: GoalContext, claim: Relation) -> Proving:
        return (yield from tactic(scope, claim)) if applies(scope, claim) else None

    return if_it_applies


def _extrema(formula: Formula) -> set[Atom]:
    """Those of a relation. A proviso does not count."""
    atoms = atoms_of(formula) if isinstance(stated(formula), Relation) else []
    return {each for atom in atoms if atom.height for each in all_inside(atom) if each.op in HEADS}


def _with_definitions(scope: GoalContext, claim: Relation) -> list[Formula]:
    formulas: list[Formula] = [claim]
    definitions = definitions_in(scope.premises)
    for formula in formulas:
        used = (each.premise.fact.formula for each in definitions if each.name in free_names(formula))
        formulas += [each for each in used if each not in formulas]
    return formulas


def _has_weights(scope: GoalContext, claim: Relation) -> bool:
    names = weight_names(scope)
    return bool(names) and not names.isdisjoint(free_names(_with_definitions(scope, claim)))


def has_extrema(scope: GoalContext, claim: Relation) -> bool:
    """In the goal or in a hypothesis; or else the goal has weights."""
    formulas = (claim, *(premise.fact.formula for premise in scope.premises if not premise.is_lemma))
    return any(map(_extrema, formulas)) or _has_weights(scope, claim)


def must_come_apart(scope: GoalContext, claim: Relation) -> bool:
    """Whether the goal has weights, or a supremum that no premise speaks of, perhaps under a defined name."""
    if not has_extrema(scope, claim) or counts_steps(scope, claim):
        return False
    own = _with_definitions(scope, claim)
    others = (premise.fact.formula for premise in scope.premises if premise.fact.formula not in own)
    return bool(set().union(*map(_extrema, own)).difference(*map(_extrema, others))) or _has_weights(scope, claim)


def counts_steps(_: GoalContext, claim: Relation) -> bool:
    return bool(step_counters(claim.poly))


def step_counters(p: Poly) -> list[Name]:
    """The indices in a supremum that are also an exponent or a limit, as in a rate of convergence."""
    atoms = atoms_in([p])
    counts = [atom.operands[-1] for atom in atoms if atom.op in ("power", "sum", "product")]
    inside = free_names([each.operands for each in applications(atom for atom in atoms if atom.op in HEADS)])
    return sorted({name for count in counts for name in count.free & inside if name.kind == "whole"}, key=str)


def steps_without_definitions(scope: GoalContext) -> GoalContext | None:
    """For a goal that only puts earlier steps together."""
    has_steps = any(premise.is_lemma and _extrema(premise.fact.formula) for premise in scope.premises)
    return without_definitions(scope) if has_steps else None
