"""Proofs that a random quantity is known, or is independent of another."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from proofcheck.kernel import terms as t
from proofcheck.kernel.binding import rebuild
from proofcheck.kernel.formulas import Forall, Formula, Property
from proofcheck.kernel.polynomials import Atom, Name, Poly, total
from proofcheck.kernel.theories import LAWS
from proofcheck.kernel.theories.probability.conditioning import INDEPENDENT, MEASURABLE
from proofcheck.prove.facts.fact import Fact, by, prove_each, single_atom
from proofcheck.prove.facts.known import Known
from proofcheck.prove.triggers.probability.indices import DEEPEST, assignments
from proofcheck.prove.triggers.probability.instances import instance
from proofcheck.prove.triggers.probability.outcomes import body_at, nested_atoms, new_outcome, stated
from proofcheck.prove.triggers.records import PropertyTrigger

MAX_LINKS = 2  # hypotheses in a row, as from x_j to F_j, and from that to F_k


def _hypotheses(known: Known, name: str) -> Iterator[tuple[Fact, tuple[Name, ...], Property]]:
    for premise in known.scope.premises:
        formula = premise.fact.formula
        if isinstance(conclusion := stated(formula), Property) and conclusion.name == name:
            yield premise.fact, formula.variables if isinstance(formula, Forall) else (), conclusion


def has_independence(known: Known) -> bool:
    return any(_hypotheses(known, INDEPENDENT))


def _sides(fact: Fact, v: Name) -> tuple[Poly, ...]:
    assert isinstance(fact.formula, Property)
    return fact.formula.at(t.apply(v))


def show_measurable(known: Known, v: Name, p: Poly, given: Poly, links: int = MAX_LINKS) -> Fact | None:
    key = show_measurable, known.scope.key, v, p, given, links
    if key not in known.scope.memory:
        known.budget.spend(0.25)
        known.scope.memory[key] = next(filter(None, _measurable(known, v, p, given, links)), None)
    fact: Fact | None = known.scope.memory[key]
    return fact


def _measurable(known: Known, v: Name, p: Poly, given: Poly, links: int) -> Iterator[Fact | None]:
    def onwards(first: Fact | None, between: Poly, left: int) -> Fact | None:
        if first is None or between == given:
            return first
        second = show_measurable(known, v, between, given, left)
        return second and by("known_through", v, p, between, given, given=[first, second])

    atom, whole = single_atom(p), single_atom(given)
    components = whole.operands if whole and whole.op == "joint" else ()
    if p == given or p in components:
        yield by("known_component", v, p, given)
    if atom and atom.op == "given" and atom.operand == t.apply(v) and v not in atom.body.free:
        yield onwards(by("known_distribution", v, body_at(atom, v)), body_at(atom, v), links)
    if atom and atom.op == "apply" and t.apply(v) in atom.operands:
        for fact in _stated_measurable(known, v, atom, given) if links else ():
            quantity, between = _sides(fact, v)
            if quantity == p != between:
                yield onwards(fact, between, links - 1)
    elif p != t.apply(v):
        yield _from_parts(known, v, p, given, links)


def _stated_measurable(known: Known, v: Name, atom: Atom, given: Poly) -> Iterator[Fact]:
    """Instances of hypotheses that may be about this atom. An index that it leaves open is taken from `given`."""
    for general, variables, conclusion in _hypotheses(known, MEASURABLE):
        quantity, between = conclusion.terms
        if (pattern := single_atom(quantity)) is None or pattern.op != "apply" or pattern.name != atom.name:
            continue
        own = [variable for variable in variables if variable in quantity.free]
        others = [variable for variable in variables if variable not in own]
        for first in assignments(own, [pattern], [atom]):
            for second in assignments(others, nested_atoms(between), nested_atoms(given)):
                if fact := instance(known, general, first | second):
                    yield fact


def _from_parts(known: Known, v: Name, p: Poly, given: Poly, links: int) -> Fact | None:
    atom = single_atom(p)
    j = known.scope.fresh(atom.variable if atom and atom.is_binder else None, 1)

    def show(store: Known, need: Formula) -> Fact | None:
        if isinstance(need, Property):
            part, _ = need.at(t.apply(v))
            return show_measurable(store, v, part, given, links)
        if not isinstance(need, Forall) or known.scope.depth > DEEPEST:
            return None
        variables, conditions, conclusion = known.scope.opening(need)
        fact = show(known.under(conditions), conclusion)
        return fact and by("generalise", variables, conditions, given=[fact])

    parts = prove_each(lambda need: show(known, need), LAWS["known_parts"](v, j, p, given).needs)
    return None if parts is None else by("known_parts", v, j, p, given, given=parts)


def independent_pairs(known: Known, v: Name, p: Poly) -> Iterator[tuple[Fact, Poly, Poly]]:
    """Instances of the hypotheses of independence at the indices in p, each with its two sides."""
    members = [atom for atom in nested_atoms(p) if atom.op == "apply"]
    for general, variables, conclusion in _hypotheses(known, INDEPENDENT):
        patterns = [atom for term in conclusion.terms for atom in nested_atoms(term) if atom.op == "apply"]
        for chosen in assignments(variables, patterns, members):
            if fact := instance(known, general, chosen):
                first, second = _sides(fact, v)
                yield fact, first, second


def show_independent(known: Known, v: Name, f: Poly, g: Poly) -> Fact | None:
    tried = set()
    for fact, first, second in (pair for p in (f, g) for pair in independent_pairs(known, v, p)):
        if fact.formula in tried:
            continue
        tried.add(fact.formula)
        for a, b in ((first, second), (second, first)):
            if (left := show_measurable(known, v, f, a)) and (right := show_measurable(known, v, g, b)):
                pair = fact if a is first else by("independence_is_mutual", v, first, second, given=[fact])
                return by("functions_of_independent", v, f, g, a, b, given=[pair, left, right])
    return None


def read_at(known: Known, p: Poly, v: Name, w: Name, given: Poly) -> Poly:
    """With the outcome w for v in the largest parts that are known from `given`."""

    @cache
    def changed(atom: Atom) -> Poly:
        value = Poly.of(atom)
        if v not in atom.free or value == t.apply(v):
            return value
        is_closed = all(isinstance(name.text, str) for name in atom.free)  # `rebuild` names a variable by its binder
        if is_closed and show_measurable(known, v, value, given):
            return t.at(v, value, t.apply(w))
        return rebuild(atom, change)

    def change(q: Poly) -> Poly:
        parts = []
        for (monomial, word), c in q.terms.items():
            factors = [changed(atom) for atom, n in monomial for _ in range(n)]
            parts.append(t.multiply(factors + ([*map(changed, word)] or [t.identity(q.shape)])) * c)
        return total(q.shape, parts)

    return change(p)


def _property(known: Known, wanted: Property) -> Fact | None:
    v = new_outcome(known.scope, "any ")
    show = show_measurable if wanted.name == MEASURABLE else show_independent
    first, second = wanted.at(t.apply(v))
    return show(known, v, first, second)


TRIGGERS = (PropertyTrigger(MEASURABLE, _property), PropertyTrigger(INDEPENDENT, _property))
