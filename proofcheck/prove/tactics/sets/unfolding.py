"""Equations that bring in a binder, such as Bellman's. A linear program might unfold them forever, so a move does."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from proofcheck.kernel.formulas import Forall, Formula, Property, Relation, free_names
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly, Rational
from proofcheck.prove.facts.fact import Fact, atoms_in, by, single_atom
from proofcheck.prove.facts.goal_context import GoalContext, Premise
from proofcheck.prove.tactics.sets.sides import side_conditions
from proofcheck.prove.triggers.sets.instances import instances, stated
from proofcheck.prove.triggers.sets.shapes import coefficient, has_binder


@dataclass(frozen=True)
class Definition:
    premise: Premise
    equation: Poly
    target: Atom

    @property
    def name(self) -> Name:
        return self.target.name

    @property
    def uses(self) -> frozenset[Name]:
        return (self.equation - Poly.of(self.target) * _weight(self.equation, self.target)).free

    def at(self, scope: GoalContext, atom: Atom) -> Fact | None:
        """The instance whose left side is the atom."""
        weight = _weight(self.equation, self.target)

        def defines(formula: Formula) -> bool:
            return isinstance(formula, Relation) and _weight(formula.poly, atom) == weight

        return next(instances(self.premise.fact, [atom], defines, side_conditions(scope)), None)


def _weight(p: Poly, atom: Atom) -> Rational:
    weight = coefficient(p, atom)
    return (weight.constant or 0) if weight else 0


@lru_cache(maxsize=1024)
def _as_definition(premise: Premise) -> Definition | None:
    equation = stated(premise.fact.formula)
    if isinstance(equation, Property) or equation.op != "=" or equation.poly.shape != SCALAR or premise.is_lemma:
        return None
    p = equation.poly
    alone = [atom for atom in dict.fromkeys(p.atoms()) if atom.op == "apply" and _weight(p, atom)]
    if premise.target is not None:
        target = single_atom(premise.target.terms[0])
        alone = [atom for atom in alone if target and target.op == "apply" and atom.name == target.name]
    # In V(s) = r(s) + γ Σ P V it is the one whose sign the sums do not have.
    signs = {c > 0 for (monomial, _), c in p.terms.items() if any(atom.height for atom, _ in monomial)}
    alone.sort(key=lambda atom: (_weight(p, atom) > 0) in signs)
    return Definition(premise, p, alone[0]) if alone else None


def definitions_in(premises: Sequence[Premise]) -> tuple[Definition, ...]:
    """Those with a binder, at once or through others."""
    equations = list(filter(None, map(_as_definition, premises)))
    found = [each for each in equations if has_binder(each.equation)]
    for known in found:
        found += [each for each in equations if each.premise.target and each not in found and known.name in each.uses]
    return tuple(found)


def without_definitions(scope: GoalContext) -> GoalContext:
    """That of a symbol stays if another premise speaks of the symbol."""
    definitions = {each.premise: each for each in definitions_in(scope.premises)}
    others = free_names([premise.fact.formula for premise in scope.premises if premise not in definitions])
    kept = {
        premise
        for premise, each in definitions.items()
        if each.name in others and not isinstance(premise.fact.formula, Forall)
    }
    return replace(scope, premises=tuple(p for p in scope.premises if p not in definitions or p in kept))


def _reached(start: Definition, definitions: Sequence[Definition]) -> set[Name]:
    """The names that it uses, at once or through others."""
    names = set(start.uses)
    while more := [each for each in definitions if each.name in names and not each.uses <= names]:
        names.update(*(each.uses for each in more))
    return names


def unfolded(
    scope: GoalContext, p: Poly, definitions: Sequence[Definition]
) -> tuple[Fact, tuple[Definition, ...]] | None:
    """The change as the outermost definitions are unfolded, and those that may be next: a recursion is only once."""
    atoms = [atom for atom in atoms_in([p]) if atom.op == "apply"]
    found = {
        a: (each, fact) for a in atoms for each in definitions if each.name == a.name and (fact := each.at(scope, a))
    }
    reached = {each: _reached(each, definitions) for each, _ in found.values()}

    def is_inner(inner: Definition) -> bool:
        return any(
            inner.name in names and outer.name not in reached[inner] | {inner.name} for outer, names in reached.items()
        )

    chosen = {atom: (each, fact) for atom, (each, fact) in found.items() if not is_inner(each)}
    if not chosen:
        return None
    spent = [each for each, _ in chosen.values() if each.name in reached[each]]
    change = by("rewrite", p, tuple(map(Poly.of, chosen)), given=[fact for _, fact in chosen.values()])
    return change, tuple(each for each in definitions if each not in spent)
