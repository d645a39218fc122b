"""Side conditions, new variables, and the parts of a goal in which an atom must be small or large."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import count

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Formula, Property, Relation, free_names
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly, quotient, total
from proofcheck.prove.facts.fact import Fact, Prover, atoms_in, combine, single_atom
from proofcheck.prove.facts.goal_context import GoalContext, Premise
from proofcheck.prove.knowledge import knowledge_of
from proofcheck.prove.triggers.sets.instances import atoms_of, instances, stated
from proofcheck.prove.triggers.sets.shapes import has_binder, terms_of

RISING = ("exp", "log", "sqrt", "relu", "tanh", "power")


def side_conditions(scope: GoalContext) -> Prover:
    return partial(_side_condition, scope)


def _side_condition(scope: GoalContext, formula: Formula) -> Fact | None:
    known = next((premise.fact for premise in scope.premises if premise.fact.formula == formula), None)
    if known is not None:
        return known
    if isinstance(formula, Relation) and formula.op == ">=" and (value := formula.poly.constant) is not None:
        return combine(formula) if value >= 0 else None
    scope = _for_signs(scope)
    if isinstance(formula, Relation) and not t.is_whole(formula.poly) and (fact := _instance(scope, formula)):
        return fact
    knowledge = knowledge_of(scope)
    if isinstance(formula, Relation):
        knowledge.focus(formula.poly)
        return knowledge.quick(formula) or (knowledge.derive(formula) if formula.op == "!=" else None)
    return knowledge.quick(formula)


def _instance(scope: GoalContext, wanted: Relation) -> Fact | None:
    """Of a hypothesis on each member of a family, such as P(s, a) ≥ 0. That is far cheaper than a store."""
    atom = single_atom(wanted.poly)
    if atom is None or atom.op != "apply":
        return None
    for premise in scope.premises:
        general = premise.fact.formula
        is_indexed = isinstance(general, Forall) and all(v.kind == "whole" for v in general.variables)
        if is_indexed and [each.name if each.op == "apply" else None for each in atoms_of(general)] == [atom.name]:
            return next(instances(premise.fact, [atom], wanted.__eq__, side_conditions(scope)), None)
    return None


def _for_signs(scope: GoalContext) -> GoalContext:
    return replace(scope, premises=tuple(filter(_is_plain, scope.premises)), groups=())


def _is_plain(premise: Premise) -> bool:
    inner = stated(premise.fact.formula)
    if isinstance(inner, Property):
        return inner.name in ("convex set", "projection")
    return not premise.is_lemma and not has_binder(inner.poly)


def new_point(scope: GoalContext, *formulas: Formula) -> str:
    """The text of a name that neither the premises nor these formulas have."""
    taken = {name.text for name in free_names((*formulas, *(premise.fact.formula for premise in scope.premises)))}
    taken.update(name.text for group in scope.groups for name in group.free)
    return next(text for n in count() if (text := f"point {n}") not in taken)


def is_new_point(name: Name) -> bool:
    return str(name.text).startswith("point ")


def with_point(scope: GoalContext, point: Poly, *guard: Formula) -> GoalContext:
    """The point is kept as a hint, for the provisos of the suprema inside."""
    return replace(scope, groups=(*scope.groups, point)).assuming(*guard)


def sign_of(scope: GoalContext, p: Poly) -> int:
    """1 if p is not negative, -1 if it is not positive, and 0 if that is not known."""
    if p.constant is not None:
        return 1 if p.constant >= 0 else -1
    prover = side_conditions(scope)
    if len(p.terms) == 1:
        (((monomial, _), c),) = p.terms.items()
        sign = 1 if c > 0 else -1
        for atom in (atom for atom, n in monomial if n % 2 and not atom.sign):
            sign *= next((s for s in (1, -1) if prover(Relation(Poly.of(atom) * s, ">="))), 0)
        return sign
    return next((sign for sign in (1, -1) if prover(Relation(p * sign, ">="))), 0)


def direction(scope: GoalContext, p: Poly, atom: Atom) -> int:
    """1 if p seems to rise with the atom, -1 if it seems to fall, and otherwise 0. It only guides the search."""
    weights: dict[Atom, Poly] = {}
    for (monomial, _), c in p.terms.items():
        for outer, n in monomial:
            if atom in atoms_in([Poly.of(outer)]):
                rest = Poly(SCALAR, [((quotient(monomial, ((outer, n),)) or (), ()), c)])
                weights[outer] = weights.get(outer, Poly(SCALAR)) + rest
    signs = {_weight_sign(scope, weight) * _through(scope, outer, atom) for outer, weight in weights.items()}
    return signs.pop() if len(signs) == 1 else 0


def _weight_sign(scope: GoalContext, weight: Poly) -> int:
    """Other suprema count as positive factors."""
    parts = (
        ((tuple(item for item in monomial if not item[0].is_binder), ()), c)
        for (monomial, _), c in weight.terms.items()
    )
    return sign_of(scope, Poly(SCALAR, parts))


def _through(scope: GoalContext, outer: Atom, atom: Atom) -> int:
    if outer is atom:
        return 1
    if outer.op in (*RISING, "inverse") and outer.operands[0].shape == SCALAR:
        return direction(scope, outer.operands[0], atom) * (-1 if outer.op == "inverse" else 1)
    return 0


def falling_part(scope: GoalContext, p: Poly, atom: Atom) -> Poly:
    """The terms of p that fall as the atom rises: those of M ≤ γM + ε on its left, say."""
    terms = [term for term in terms_of(p) if atom in atoms_in([term])]
    signs = [direction(scope, term, atom) for term in terms]
    if all(signs):
        return total(SCALAR, (term for term, sign in zip(terms, signs, strict=True) if sign < 0))
    whole = total(SCALAR, terms)
    return whole if direction(scope, whole, atom) < 0 else Poly(SCALAR)
