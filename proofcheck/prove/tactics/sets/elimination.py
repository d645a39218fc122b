"""Takes the suprema and the sums over finite sets off a goal, one by one, until a linear program can finish.

Suprema on the smaller side go first. Each leaves a new point, and those are the likeliest witnesses for the others.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from proofcheck.certify.lowering import is_false
from proofcheck.kernel.formulas import Forall, Formula, Property, Relation, free_names
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly
from proofcheck.prove.facts.fact import Fact, atoms_in, by, combine, single_atom
from proofcheck.prove.facts.goal_context import GoalContext, Premise
from proofcheck.prove.tactics.combinators import Proving, Tactic, first
from proofcheck.prove.tactics.functions import Exponentiate
from proofcheck.prove.tactics.sets import averages, from_above, from_below
from proofcheck.prove.tactics.sets.optimality import gradient_steps
from proofcheck.prove.tactics.sets.sides import side_conditions
from proofcheck.prove.triggers.sets.extrema import HEADS
from proofcheck.prove.triggers.sets.instances import atoms_of, instances, stated
from proofcheck.prove.triggers.sets.shapes import all_inside, coefficient, has_binder

MAX_DEPTH = 24


@dataclass(frozen=True)
class Extrema:
    """It makes no new move after this much work."""

    leaf: Tactic
    work: int
    is_thorough: bool = False  # it also uses earlier steps, and the moves that are seldom needed

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        if claim.op == "!=" or claim.poly.shape != SCALAR or not has_extrema(scope, claim):
            return None
        given = tuple(premise for premise in scope.premises if self.is_thorough or not premise.is_lemma)
        definitions = _definitions(given)
        rest = replace(scope, premises=tuple(premise for premise in given if premise not in definitions))
        return (yield from _Goal(self, scope.budget.spent + self.work, definitions)(rest, claim))


def has_extrema(scope: GoalContext, claim: Relation) -> bool:
    """Or weights."""
    formulas = (claim, *(premise.fact.formula for premise in scope.premises if not premise.is_lemma))
    return any(_has_extremum(each) for each in formulas if isinstance(stated(each), Relation)) or _has_weights(
        scope, claim
    )


def must_come_apart(scope: GoalContext, claim: Relation) -> bool:
    """Whether the goal has weights; or a supremum, perhaps under a defined name, and no other premise speaks of one."""
    stating = [
        p for p in scope.premises if isinstance(stated(p.fact.formula), Relation) and _has_extremum(p.fact.formula)
    ]
    is_own = _has_extremum(claim) or any(_defines(premise, claim) for premise in stating)
    return ((is_own and all(map(_defined, stating))) or _has_weights(scope, claim)) and not counts_steps(scope, claim)


def counts_steps(_: GoalContext, claim: Relation) -> bool:
    return bool(step_counters(claim.poly))


def step_counters(p: Poly) -> list[Name]:
    """The indices in a supremum that are also an exponent or a limit, as in a rate of convergence."""
    atoms = atoms_in([p])
    counts = [atom.operands[-1] for atom in atoms if atom.op in ("power", "sum", "product")]
    inside = frozenset().union(*(atom.body.free - free_names(atom.operands) for atom in atoms if atom.op in HEADS))
    return sorted({name for count in counts for name in count.free & inside if name.kind == "whole"}, key=str)


def without_formulas(scope: GoalContext) -> GoalContext:
    """Without the definitions that bring in binders."""
    definitions = _definitions(scope.premises)
    return replace(scope, premises=tuple(premise for premise in scope.premises if premise not in definitions))


def steps_without_formulas(scope: GoalContext) -> GoalContext | None:
    """For a goal that only puts earlier steps together."""
    has_steps = any(premise.is_lemma and _has_extremum(premise.fact.formula) for premise in scope.premises)
    return without_formulas(scope) if has_steps else None


def _has_weights(scope: GoalContext, claim: Relation) -> bool:
    names = averages.weight_names(scope)
    defined = (premise.fact.formula for premise in scope.premises if _defines(premise, claim))
    return bool(names) and not names.isdisjoint(free_names((claim, *defined)))


def _has_extremum(formula: Formula) -> bool:
    return any(each.op in HEADS for atom in atoms_of(formula) if atom.height for each in all_inside(atom))


def _defines(premise: Premise, claim: Relation) -> bool:
    return any(atom.name in claim.poly.free for atom in _defined(premise))


def _defined(premise: Premise) -> list[Atom]:
    """The symbol or the value of a map that an equation gives a formula for."""
    equation = stated(premise.fact.formula)
    if isinstance(equation, Property) or equation.op != "=" or equation.poly.shape != SCALAR or premise.is_lemma:
        return []
    alone = [
        atom for atom in dict.fromkeys(equation.poly.atoms()) if atom.op == "apply" and _weight(equation.poly, atom)
    ]
    if premise.target is not None:
        target = single_atom(premise.target.terms[0])
        return [atom for atom in alone if target and target.op == "apply" and atom.name == target.name][:1]
    # In V(s) = r(s) + γ Σ P V it is the one whose sign the sums do not have.
    signs = {c > 0 for (monomial, _), c in equation.poly.terms.items() if any(atom.height for atom, _ in monomial)}
    opposite = [atom for atom in alone if (_weight(equation.poly, atom) > 0) not in signs]
    return opposite[:1] or alone[:1]


def _weight(p: Poly, atom: Atom) -> float:
    weight = coefficient(p, atom)
    return float(weight.constant or 0) if weight else 0


def _definitions(premises: tuple[Premise, ...]) -> tuple[Premise, ...]:
    """The equations that bring in a binder, at once or through others. A linear program might unfold them forever."""
    equations = [premise for premise in premises if _defined(premise)]
    found = [premise for premise in equations if any(atom.height for atom in atoms_of(premise.fact.formula))]
    for premise in found:
        names = {atom.name for atom in _defined(premise)}
        found += [
            each for each in equations if each.target and each not in found and names & free_names(each.fact.formula)
        ]
    return tuple(found)


@dataclass(frozen=True)
class _Goal:
    """The tactic for the goals that a move leaves. Each definition is unfolded once on the way to a leaf."""

    settings: Extrema
    deadline: float
    definitions: tuple[Premise, ...]
    depth: int = 0
    may_exchange: bool = True  # a second exchange of sums could undo the first

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        scope.budget.spend(2)
        yield
        if scope.budget.spent > self.deadline or self.depth > MAX_DEPTH:
            return None
        value = claim.poly.constant
        if value is not None:
            return None if is_false(claim) else combine(claim)
        inner = replace(self, depth=self.depth + 1)
        if claim.op == "=":
            above = yield from inner(scope, Relation(claim.poly, ">="))
            below = above and (yield from inner(scope, Relation(-claim.poly, ">=")))
            return above and below and by("antisymmetry", claim.poly, given=[above, below])
        return (yield from first(*self._moves(inner, scope, claim))(scope, claim))

    def _moves(self, inner: _Goal, scope: GoalContext, claim: Relation) -> Iterator[Tactic]:
        """In the order in which they are tried."""
        is_thorough = self.settings.is_thorough
        if self.depth <= 1 and self.definitions:
            yield partial(from_above.without_fraction, inner)
        if move := from_above.first_move(inner, scope, claim):
            yield lambda *_: move
            yield from [partial(from_below.by_premise, inner)] if is_thorough else []
            return
        defined = frozenset(atom.name for premise in self.definitions for atom in _defined(premise))
        if any(not defined.isdisjoint(each.body.free) for each in from_below.extrema_in(claim.poly)):
            yield self._leaf  # a triangle inequality, say, for which the formulas do not matter
        yield inner._unfolded
        yield partial(averages.without_common_factor, inner)
        yield partial(from_above.with_margin, inner)
        yield partial(from_below.with_unit_vectors, inner)
        yield partial(from_below.at_witness, inner, defined=defined, may_guess=False)
        yield partial(from_below.one_sign, inner)
        exchange = [partial(averages.exchanged, replace(inner, may_exchange=False))] if self.may_exchange else []
        yield from exchange if averages.has_weights_inside(scope, claim) else []
        yield self._leaf_with_hints
        if any(atom.op == "log" and has_binder(atom.operand) for atom in claim.poly.atoms()):
            yield Exponentiate(inner)
        yield partial(averages.term_by_term, inner)
        yield partial(from_below.at_witness, inner, defined=defined, may_guess=True)
        yield from exchange
        yield self._leaf
        yield partial(from_below.with_member, inner)
        yield partial(from_below.towards_an_end, self._leaf)
        if is_thorough:
            yield partial(from_below.normalised, self._leaf)
            yield partial(from_below.inside_or_outside, inner)
            yield partial(from_below.by_premise, inner)

    def _leaf(self, scope: GoalContext, claim: Relation) -> Proving:
        if scope.budget.spent > self.deadline:
            return None
        # A hypothesis on a sum of weights would be taken at every index in play, and each sum is expensive.
        absent = averages.weight_names(scope) - claim.poly.free
        kept = (p for p in scope.premises if not (isinstance(p.fact.formula, Forall) and _is_only_on(p, absent)))
        return (yield from self.settings.leaf(replace(scope, premises=tuple(kept)), claim))

    def _leaf_with_hints(self, scope: GoalContext, claim: Relation) -> Proving:
        """With facts that no trigger would propose."""
        unguarded = (each.body.free for each in from_below.extrema_in(claim.poly) if not each.guard)
        steps = gradient_steps(scope, claim, frozenset().union(*unguarded))
        hints = [*averages.single_terms(scope, claim), *averages.tangents(scope, claim), *steps]
        return (yield from self._leaf(scope.knowing(*hints), claim)) if hints else None

    def _unfolded(self, scope: GoalContext, claim: Relation) -> Proving:
        equations = {
            atom: (premise, fact)
            for atom in atoms_in([claim.poly])
            for premise in self.definitions
            if atom.op == "apply" and (fact := _equation(scope, premise, atom))
        }
        if not equations:
            return None
        used = [premise for premise, _ in equations.values()]
        inner = replace(self, definitions=tuple(premise for premise in self.definitions if premise not in used))
        change = _all_replaced(claim.poly, {atom: fact for atom, (_, fact) in equations.items()})
        fact = yield from inner(scope, Relation(claim.poly - change.poly, claim.op))
        return fact and combine(claim, (1, fact), (1, change))


def _is_only_on(premise: Premise, maps: set[Name]) -> bool:
    own = {name for name in free_names(premise.fact.formula) if name.domain}
    return bool(own) and own <= maps


def _equation(scope: GoalContext, premise: Premise, atom: Atom) -> Fact | None:
    """The instance of a definition whose left side is the atom."""
    (target,) = _defined(premise)
    general = stated(premise.fact.formula)
    if target.name != atom.name or not isinstance(general, Relation):
        return None
    weight = _weight(general.poly, target)

    def defines(formula: Formula) -> bool:
        return isinstance(formula, Relation) and _weight(formula.poly, atom) == weight

    return next(instances(premise.fact, [atom], defines, side_conditions(scope)), None)


def _all_replaced(p: Poly, equations: dict[Atom, Fact]) -> Fact:
    return by("rewrite", p, tuple(map(Poly.of, equations)), given=list(equations.values()))
