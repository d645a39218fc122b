"""A supremum or a largest term, and the facts that bound it from below."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Property, Relation, assignment, replaced
from proofcheck.kernel.polynomials import Atom, Name, Poly
from proofcheck.kernel.theories.sets.existence import SIGNS, Guard, exists
from proofcheck.kernel.theories.sets.suprema import is_attained, is_bounded_above
from proofcheck.kernel.theories.sums import in_range
from proofcheck.prove.facts.fact import Fact, Prover, by, by_law, prove_each
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.triggers.sets.instances import atoms_of, instances, stated

SUPREMUM, LARGEST_TERM = "supremum", "largest term"
HEADS = (SUPREMUM, LARGEST_TERM)


@dataclass(frozen=True)
class Extremum:
    """Its body and guard, at a variable that is free."""

    atom: Atom
    variable: Name
    body: Poly
    guard: Guard

    @property
    def value(self) -> Poly:
        return Poly.of(self.atom)

    def body_at(self, point: Poly) -> Poly:
        return t.at(self.variable, self.body, point)

    def bound_at(self, point: Poly, scope: GoalContext, prover: Prover) -> Fact | None:
        """That it is at least its body at the point."""
        chosen = assignment([self.variable], [point])
        inside = prove_each(prover, (replaced(relation, chosen) for relation in self.guard))
        if inside is None:
            return None
        if self.atom.op == LARGEST_TERM:
            each = by("largest_term_bounds", self.variable, self.body, self.atom.count)
            return by("instantiate", point, given=[each, *inside])
        bounded = self.is_bounded(scope, prover)
        return bounded and by("upper_bound", self.variable, self.body, self.guard, point, given=[bounded, *inside])

    def is_bounded(self, scope: GoalContext, prover: Prover) -> Fact | None:
        return proviso(scope, is_bounded_above(self.variable, self.body, self.guard), prover)

    def has_member(self, scope: GoalContext, prover: Prover) -> Fact | None:
        """That some value meets the guard."""
        if self.atom.op == SUPREMUM and self.guard:
            return proviso(scope, exists(self.variable, self.guard), prover)
        return by_law(prover, "witness", self.variable, self.guard, Poly(self.variable.shape))

    def is_attained(self, scope: GoalContext, prover: Prover) -> Fact | None:
        if self.atom.op == LARGEST_TERM:
            return by_law(prover, "largest_term_attained", self.variable, self.body, self.atom.count)
        return proviso(scope, is_attained(self.variable, self.body, self.guard), prover)


@lru_cache(maxsize=2048)
def opened(atom: Atom, text: str = "running") -> Extremum:
    variable = atom.variable._replace(text=text)
    body, *limits = (t.at(atom.variable, p, t.apply(variable)) for p in (atom.body, *(g.poly for g in atom.guard)))
    if atom.op == SUPREMUM:
        return Extremum(atom, variable, body, tuple(Relation(p, g.op) for p, g in zip(limits, atom.guard, strict=True)))
    return Extremum(atom, variable, body, in_range(variable, atom.count))


def guard_of(terms: Sequence[Poly]) -> Guard:
    """The relations that these terms of a property stand for."""
    return tuple(Relation(p, SIGNS[int(sign.constant or 0)]) for p, sign in zip(terms[::2], terms[1::2], strict=True))


def proviso(scope: GoalContext, wanted: Property, prover: Prover) -> Fact | None:
    """Under another binder it is stated for all values of that one's variable."""
    facts = [premise.fact for premise in scope.premises if _is_like(stated(premise.fact.formula), wanted)]
    direct = next((fact for fact in facts if fact.formula == wanted), None)
    if direct is not None:
        return direct
    targets, points = atoms_of(wanted), scope.groups[::-1]
    scope.budget.spend(len(facts))
    return next((each for fact in facts for each in instances(fact, targets, wanted.__eq__, prover, points)), None)


def _is_like(formula: Relation | Property, wanted: Property) -> bool:
    if not isinstance(formula, Property):
        return False
    return (formula.name, formula.variables, len(formula.terms)) == (wanted.name, wanted.variables, len(wanted.terms))


def for_some(existence: Fact, variable: Name, guard: Guard, fact: Fact) -> Fact:
    """The fact, without its assumption that the variable meets the guard."""
    each = by("generalise", (variable,), guard, given=[fact])
    return by("some_value", variable, guard, fact.relation, given=[existence, each])
