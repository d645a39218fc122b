"""What a goal is proved from."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from proofcheck.kernel.formulas import Forall, Formula, Property, Relation, assignment, free_names, replaced
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Name, Poly
from proofcheck.kernel.terms import apply
from proofcheck.prove.facts.budget import Budget
from proofcheck.prove.facts.fact import Fact, assume, single_atom


def has_sums(formula: Formula) -> bool:
    """Or products, or any other binder but that of an expectation."""
    stated = formula.innermost if isinstance(formula, Forall) else formula
    return isinstance(stated, Relation) and any(map(_has_sum, stated.poly.atoms()))


def _has_sum(atom: Atom) -> bool:
    is_sum = atom.is_binder and atom.op not in ("mean", "given")
    return is_sum or (atom.height > 0 and any(map(_has_sum, atom.inner)))


@dataclass(frozen=True)
class Premise:
    fact: Fact
    # As functions of the formula's variables: the terms that its author bracketed, and the one that it defines.
    groups: Property | None = None
    target: Property | None = None
    cost: float = 1
    is_lemma: bool = False
    is_out_of_scope: bool = False  # a lemma from a scope that has ended

    @cached_property
    def defined(self) -> Atom | None:
        """The value of a map at the variables, if this is an equation that gives it at all of them."""
        formula = self.fact.formula
        if not isinstance(formula, Forall) or not isinstance(stated := formula.conclusion, Relation):
            return None
        points = [apply(variable) for variable in formula.variables if variable.kind != "whole"]
        if stated.op != "=" or not points or len(formula.premises) > 2 * (len(formula.variables) - len(points)):
            return None
        for term in stated.poly.terms:
            atom = single_atom(Poly(stated.poly.shape, [(term, 1)]))
            if atom is not None and atom.op == "apply" and all(point in atom.operands for point in points):
                rest = stated.poly - Poly.of(atom) * stated.poly.terms[term]
                if atom.name not in rest.free:
                    return atom
        return None

    @property
    def is_about_scalars(self) -> bool:
        return all(name.shape == SCALAR for name in free_names(self.fact.formula))

    @property
    def is_about_sums(self) -> bool:
        """Whether it is an earlier step about sums, for all values of an index."""
        return self.is_lemma and isinstance(self.fact.formula, Forall) and has_sums(self.fact.formula)

    @property
    def is_superseded(self) -> bool:
        """Whether earlier steps have probably drawn from it all that a later one needs."""
        if self.is_lemma:
            return self.is_out_of_scope
        formula = self.fact.formula
        stated = formula.innermost if isinstance(formula, Forall) else formula
        if isinstance(stated, Property) or UNIT not in stated.poly.shape:
            return True
        return isinstance(formula, Forall) and bool(self.target or any(v.kind != "whole" for v in formula.variables))


@dataclass(frozen=True)
class GoalContext:
    premises: tuple[Premise, ...]
    budget: Budget
    kind: str = "2"  # the norm in force
    small: Name | None = None
    groups: tuple[Poly, ...] = ()
    entrywise: tuple[tuple[Poly, Poly], ...] = ()
    local: tuple[Formula, ...] = ()  # the step's own conditions, which an induction may have to carry along
    depth: int = 0  # how many variables the search has introduced
    ignores_matrices: bool = False  # nothing is asked about the vectors and matrices inside a scalar
    ignores_binders: bool = False  # nor about the body of a sum or a mean
    looks_ahead: bool = False  # a term of a sum is compared with its neighbours, in case they telescope
    is_in_sum: bool = False  # the goal is about one term of a sum
    uses_curvature: bool = False  # tangents, chords and Taylor polynomials of the goal's functions are proposed
    unfolds_special: bool = False  # angles are expanded, and binomial coefficients written as factorials
    folded: frozenset[Atom] = frozenset()  # values of maps that are not replaced by their formulas
    memory: dict[Any, Any] = field(default_factory=dict)  # stores and attempts by `key`, shared like the budget

    @cached_property
    def key(self) -> int:
        """The same for all scopes of one search from which the same things follow."""
        premises = tuple((premise.fact.sequent, premise.cost, premise.is_lemma) for premise in self.premises)
        modes = self.ignores_matrices, self.looks_ahead, self.is_in_sum, self.uses_curvature, self.folded
        content = premises, self.groups, self.depth, self.ignores_binders, modes, self.unfolds_special
        number: int = self.memory.setdefault(content, len(self.memory))
        return number

    def afresh(self, work: float) -> GoalContext:
        """For another search, with a budget of its own."""
        return replace(self, budget=Budget(work), memory={})

    def knowing(self, *facts: Fact) -> GoalContext:
        return replace(self, premises=(*self.premises, *map(Premise, facts)))

    def assuming(self, *formulas: Formula) -> GoalContext:
        return self.knowing(*map(assume, formulas))

    def without_superseded(self) -> GoalContext | None:
        """Without recursions, matrix equations and hypotheses on maps, if earlier steps may have done with them."""
        kept = tuple(premise for premise in self.premises if not premise.is_superseded)
        is_leaner = len(kept) < len(self.premises) and any(premise.is_lemma for premise in kept)
        return replace(self, premises=kept) if is_leaner else None

    def steps_and_scalars(self) -> GoalContext | None:
        """The earlier steps and what is known of scalars, for a goal that only puts them together."""
        kept = tuple(p for p in self.premises if not p.is_superseded and (p.is_lemma or p.is_about_scalars))
        return (
            replace(self, premises=kept, ignores_matrices=True) if any(premise.is_lemma for premise in kept) else None
        )

    def scalars_only(self) -> GoalContext | None:
        """What is known of scalars alone, if there are other equations: they can rewrite a general truth away."""
        kept = tuple(premise for premise in self.premises if premise.is_about_scalars)
        formulas = (premise.fact.formula for premise in self.premises if not premise.is_about_scalars)
        return replace(self, premises=kept) if any(isinstance(f, Relation) and f.op == "=" for f in formulas) else None

    def deeper(self) -> GoalContext:
        return replace(self, depth=self.depth + 1)

    def inside(self) -> GoalContext:
        """For the terms of a sum. An earlier step about sums would bring in ever more sums, up to each index."""
        kept = tuple(premise for premise in self.premises if not premise.is_about_sums)
        return replace(self.deeper(), premises=kept, is_in_sum=True)

    def fresh(self, like: Name | None = None, number: int = 0) -> Name:
        """A variable that nothing in this scope mentions: a whole one, unless it stands in for another."""
        return (like or Name("", "whole"))._replace(text=f"new {self.depth}.{number}")

    def opening(self, formula: Forall) -> tuple[tuple[Name, ...], tuple[Formula, ...], Formula]:
        """New variables for a quantified formula, with its premises and its conclusion at them."""
        variables = tuple(self.fresh(variable, i) for i, variable in enumerate(formula.variables))
        chosen = assignment(formula.variables, [apply(variable) for variable in variables])
        return variables, tuple(replaced(p, chosen) for p in formula.premises), replaced(formula.conclusion, chosen)
