"""Maps at composite arguments. With every formula unfolded, such a goal is too large to search."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation, free_names
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly, total
from proofcheck.prove.facts.fact import added, atoms_in, by, is_absolute, single_atom
from proofcheck.prove.facts.goal_context import GoalContext, Premise
from proofcheck.prove.knowledge import knowledge_of
from proofcheck.prove.linear.descent import Descent
from proofcheck.prove.tactics.combinators import Proving, Tactic

MAX_MAPS = 3


def _maps(scope: GoalContext) -> set[Name]:
    return {premise.defined.name for premise in scope.premises if premise.defined}


def _without_formulas(scope: GoalContext) -> GoalContext:
    return replace(scope, premises=tuple(premise for premise in scope.premises if not premise.defined))


def _applications(p: Poly, maps: set[Name]) -> list[Atom]:
    return [atom for atom in atoms_in([p]) if atom.op == "apply" and atom.name in maps]


def _reduced(scope: GoalContext, p: Poly) -> Poly:
    """With the names that stand for values of the maps replaced by those values."""
    maps = _maps(scope)
    stated = (each for premise in scope.premises if isinstance(each := premise.fact.formula, Relation))
    is_named = any(each.op == "=" and each.poly.free & maps for each in stated)
    return knowledge_of(_without_formulas(scope)).reduce(p) if is_named else p


@dataclass(frozen=True)
class Outermost:
    """Unfold the outer applications only. Their arguments stay as they are written."""

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        if not (maps := _maps(scope)):
            return None
        arguments = [p for atom in _applications(_reduced(scope, claim.poly), maps) for p in atom.operands]
        folded = frozenset(atom for p in arguments for atom in _applications(p, maps))
        return (yield from self.inner(replace(scope, folded=folded), claim)) if folded else None


@dataclass(frozen=True)
class FromConstants:
    """Bound each map once and for all, by its growth, its Lipschitz constant and its distance from the others.

    The formulas are then set aside, and the goal is one about any maps with those bounds.
    """

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        if claim.op not in (">=", ">") or not (maps := _maps(scope)):
            return None
        p = _reduced(scope, claim.poly)
        is_nested = any(q.free & maps for atom in _applications(p, maps) for q in atom.operands)
        is_iterated = any(atom.op == "iterate" and atom.body.free & maps for atom in atoms_in([p]))
        kinds = [atom.kind for atom in atoms_in([p]) if atom.op == "norm" and atom.free & maps]
        if not kinds or not (is_nested or is_iterated):
            return None
        kept = [atom for atom in atoms_in([p]) if atom.op == "norm" and not is_absolute(atom) and not atom.free & maps]
        bounds = []
        for variables, size in _sizes(scope, sorted(p.free & maps)[:MAX_MAPS], kinds[-1]):
            if bound := (yield from _bound(scope.deeper(), size, kinds[-1], variables, kept)):
                bounds.append(by("generalise", variables, (), given=[bound]))
        return (yield from self.inner(_without_formulas(scope).knowing(*bounds), claim)) if bounds else None


def _sizes(scope: GoalContext, maps: list[Name], kind: str) -> Iterator[tuple[tuple[Name, ...], Poly]]:
    def points(f: Name) -> tuple[Name, Name]:
        like = Name("", shape=f.domain[0])
        return scope.fresh(like, 0), scope.fresh(like, 1)

    unary = [f for f in maps if len(f.domain) == 1]
    for f in unary:
        u, v = points(f)
        yield (u,), t.norm(kind, t.apply(f, t.apply(u)))
        yield (u, v), t.norm(kind, t.apply(f, t.apply(u)) - t.apply(f, t.apply(v)))
    for f, g in combinations(unary, 2):
        if (f.shape, f.domain) == (g.shape, g.domain):
            u, _ = points(f)
            yield (u,), t.norm(kind, t.apply(f, t.apply(u)) - t.apply(g, t.apply(u)))


def _bound(scope: GoalContext, size: Poly, kind: str, variables: tuple[Name, ...], kept: list[Atom]) -> Proving:
    """`something - size ≥ 0`, in terms of the distance between the variables, scalar names and the kept norms."""
    first, *others = map(t.apply, variables)
    distance = t.norm(kind, first - total(first.shape, others))
    knowledge = knowledge_of(replace(scope, premises=tuple(p for p in scope.premises if not p.is_lemma), groups=()))
    yield from knowledge.saturate(size, distance)
    names = [atom for atom in knowledge.atoms if atom.op == "apply" and atom.shape == SCALAR and not atom.operands]
    ends = total(SCALAR, [distance, *map(Poly.of, (*names, *kept))])
    bound = Descent(knowledge, ends).above(knowledge.reduce(size))
    return bound and added(">=", (1, bound), (-1, knowledge.equations.reduction(size)))


@dataclass(frozen=True)
class FromGeneralSteps:
    """An earlier step about f(x) holds at every x that meets the hypotheses it used, such as a composite argument."""

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        atoms = atoms_in([claim.poly])
        iterated = [atom.body for atom in atoms if atom.op == "iterate"]
        composed = [Poly.of(atom) for atom in atoms if _is_value(atom) and any(map(_is_value, atoms_in(atom.operands)))]
        maps = {name for p in (*iterated, *composed) for name in p.free if name.domain}
        premises = tuple(_generalised(premise, maps) for premise in scope.premises)
        if premises == scope.premises:
            return None
        general = replace(scope, premises=premises)
        for each in (_without_formulas(general), general) if _maps(scope) else (general,):
            if fact := (yield from self.inner(each, claim)):
                return fact
        return None


def _is_value(atom: Atom) -> bool:
    """Of a map, and not a member of a family."""
    return atom.op == "apply" and not all(map(t.is_whole, atom.operands))


def _generalised(premise: Premise, maps: set[Name]) -> Premise:
    """For all values of the names at which it applies these maps, but for those that an equation ties down."""
    formula, assumptions = premise.fact.sequent
    if not premise.is_lemma or not isinstance(formula, Relation):
        return premise
    points = (single_atom(p) for atom in _applications(formula.poly, maps) for p in atom.operands)
    names = [point.name for point in points if point is not None and point.op == "apply" and not point.operands]
    bounds = [each for each in assumptions if isinstance(each, Relation) and each.op in (">=", ">")]
    tied = free_names(tuple(assumptions.difference(bounds)))
    variables = tuple(name for name in dict.fromkeys(names) if name.kind == "varying" and name not in tied)
    if not variables:
        return premise
    conditions = sorted(
        (each for each in bounds if each.poly.free.intersection(variables)), key=lambda each: (each.poly.key, each.op)
    )
    return Premise(by("generalise", variables, tuple(conditions), given=[premise.fact]), cost=premise.cost)
