"""What a goal is proved from."""

from __future__ import annotations

from dataclasses import dataclass, replace

from proofcheck.kernel.formulas import Forall, Formula, Property, assignment, replaced
from proofcheck.kernel.polynomials import Name, Poly
from proofcheck.kernel.terms import apply
from proofcheck.prove.facts import Budget, Fact, assume


@dataclass(frozen=True)
class Premise:
    fact: Fact
    # As functions of the formula's variables: the terms that its author bracketed, and the one that it defines.
    groups: Property | None = None
    target: Property | None = None
    cost: float = 1
    is_lemma: bool = False

    @property
    def is_groundwork(self) -> bool:
        formula = self.fact.formula
        if not isinstance(formula, Forall):
            return False
        return self.target is not None or any(variable.kind != "whole" for variable in formula.variables)


@dataclass(frozen=True)
class Scope:
    premises: tuple[Premise, ...]
    budget: Budget
    kind: str = "2"  # the norm in force
    small: Name | None = None
    groups: tuple[Poly, ...] = ()
    entrywise: tuple[tuple[Poly, Poly], ...] = ()
    local: tuple[Formula, ...] = ()  # the step's own conditions, which an induction may have to carry along
    depth: int = 0  # how many variables the search has introduced
    is_inside: bool = False  # of a sum, whose terms are all that matters

    def knowing(self, *facts: Fact) -> Scope:
        return replace(self, premises=(*self.premises, *map(Premise, facts)))

    def assuming(self, *formulas: Formula) -> Scope:
        return self.knowing(*map(assume, formulas))

    def lean(self) -> Scope | None:
        """Without definitions and the hypotheses on maps, if there are earlier steps that may have done with them."""
        kept = tuple(premise for premise in self.premises if premise.is_lemma or not premise.is_groundwork)
        is_leaner = len(kept) < len(self.premises) and any(premise.is_lemma for premise in kept)
        return replace(self, premises=kept) if is_leaner else None

    def deeper(self) -> Scope:
        return replace(self, depth=self.depth + 1)

    def fresh(self, like: Name | None = None, number: int = 0) -> Name:
        """A variable that nothing in this scope mentions: a whole one, unless it stands in for another."""
        return (like or Name("", "whole"))._replace(text=f"new {self.depth}.{number}")

    def opening(self, formula: Forall) -> tuple[tuple[Name, ...], tuple[Formula, ...], Formula]:
        """New variables for a quantified formula, with its premises and its conclusion at them."""
        variables = tuple(self.fresh(variable, i) for i, variable in enumerate(formula.variables))
        chosen = assignment(formula.variables, [apply(variable) for variable in variables])
        return variables, tuple(replaced(p, chosen) for p in formula.premises), replaced(formula.conclusion, chosen)
