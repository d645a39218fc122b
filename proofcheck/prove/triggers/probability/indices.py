"""The indices that stand under expectations, where the ordinary matching of hypotheses does not look."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import islice, product

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Property, Relation, free_names
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly, Rational
from proofcheck.prove.facts.fact import offset
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.facts.known import Known
from proofcheck.prove.triggers.probability.outcomes import (
    at_outcome,
    is_bound,
    means_in,
    means_of,
    nested_atoms,
    outcomes_in,
    stated,
)

MAX_ASSIGNMENTS = 9
DEEPEST = 5  # variables that the search has introduced
MAX_MEANS = 80
_MARKER = Name("any member", domain=(SCALAR,))  # a family that brings an index into play


@lru_cache(maxsize=4096)
def indices_in(p: Poly) -> tuple[Poly, ...]:
    operands = (q for atom in nested_atoms(p) if atom.op == "apply" for q in atom.operands)
    return tuple(dict.fromkeys(q for q in operands if t.is_whole(q) and not any(map(is_bound, q.free))))


def spans(known: Known) -> dict[Poly, tuple[Rational, Rational]]:
    """For each index such as k, the least and the largest c for which k + c is part of the problem."""
    key = spans, id(known), len(known.wanted)
    if key not in known.scope.memory:
        formulas = (premise.fact.formula for premise in known.scope.premises if not premise.is_lemma)
        given = (stated(each) for each in formulas if not (isinstance(each, Forall) and each.variables))
        found: dict[Poly, tuple[Rational, Rational]] = {}
        for p in (*known.wanted, *(each.poly for each in given if isinstance(each, Relation))):
            for base, place in map(offset, indices_in(p)):
                low, high = found.get(base, (place, place) if base else (0, 0))
                found[base] = min(low, place), max(high, place)
        known.scope.memory[key] = known, found  # the store is kept, so that no other gets its id
    result: dict[Poly, tuple[Rational, Rational]] = known.scope.memory[key][1]
    return result


def is_near(known: Known, atom: Atom) -> bool:
    """Whether a recursion may be followed from here. It is followed one step past the problem's own indices."""
    around = spans(known)
    offsets = ((around.get(base, (place, place)), place) for base, place in map(offset, indices_in(atom.body)))
    return all(low - known.reach <= place <= high + known.reach for (low, high), place in offsets)


def is_own(known: Known, atom: Atom) -> bool:
    """Under a binder, only the means that depend on its variable are worth a look."""
    scope = known.scope
    is_nested = any(str(name.text).startswith(f"new {scope.depth - 1}.") for name in atom.free)
    is_crowded = len(known.atoms) > MAX_MEANS and sum(other.op == "mean" for other in known.atoms) > MAX_MEANS
    return scope.depth <= DEEPEST and (is_nested or not scope.is_in_sum) and not is_crowded


def _for_body(scope: GoalContext, v: Name, free: frozenset[Name], is_nested: bool) -> GoalContext:
    """Without what the outer store deals with, and without definitions that nothing here leads to."""
    inside = at_outcome(scope.inside(), v, outcomes_in(free) - {v})
    premises = [
        premise
        for premise in inside.premises
        if premise.target or not means_of(premise.fact.formula) or (is_nested and v in free_names(premise.fact.formula))
    ]
    needed = [premise for premise in premises if not premise.target]
    names = free.union(*(free_names(premise.fact.formula) for premise in needed))
    while more := [p for p in premises if p not in needed and p.target and _defined_name(p.target) in names]:
        needed += more
        names = names.union(*(free_names(premise.fact.formula) for premise in more))
    return replace(inside, premises=tuple(p for p in premises if p in needed))


def _defined_name(target: Property) -> Name:
    (term,) = target.terms
    return next(term.atoms()).name


def under_mean(known: Known, v: Name, p: Poly) -> Known:
    """What is known of p, a term at the new outcome v."""
    is_nested = any(v in each.free for each in means_in(p))
    key = under_mean, known.scope.key, v, p.free, is_nested
    if key not in known.scope.memory:
        known.scope.memory[key] = _for_body(known.scope, v, p.free, is_nested)
    known.budget.spend(max((atom.height for atom in p.atoms()), default=0) + 1)
    inner = known.within(known.scope.memory[key])
    ends = (base + place for base, both in spans(known).items() for place in both)
    inner.focus(*(t.apply(_MARKER, end) for end in ends))
    inner.studied(p)
    inner.focus()
    return inner


def assignments(variables: Sequence[Name], patterns: Iterable[Atom], atoms: Sequence[Atom]) -> list[dict[Name, Poly]]:
    """Values of all these variables at which arguments of the patterns become those of the atoms."""
    options: dict[Name, dict[Poly, None]] = {variable: {} for variable in variables}
    for pattern, atom in product(patterns, atoms):
        if pattern.op == atom.op and not atom.is_binder and (atom.op != "apply" or pattern.name == atom.name):
            for wanted, value in zip(pattern.operands, atom.operands, strict=False):
                for variable in wanted.free & options.keys():
                    if (found := _solution(variable, wanted, value, atom.op == "step")) is not None:
                        options[variable][found] = None
    choices = islice(product(*options.values()), MAX_ASSIGNMENTS)
    return [dict(zip(options, values, strict=True)) for values in choices]


@lru_cache(maxsize=1 << 14)  # each store matches the same patterns with much the same atoms
def _solution(variable: Name, wanted: Poly, value: Poly, is_scale_free: bool) -> Poly | None:
    """The value of a variable that stands in one term of `wanted`, and there to the first power."""
    if wanted.shape != value.shape or variable.shape != wanted.shape:
        return None
    if is_scale_free and (shared := next((term for term in wanted.terms if term in value.terms and term[0]), None)):
        value *= abs(Fraction(wanted.terms[shared], value.terms[shared]))
    own = Poly(wanted.shape, (item for item in wanted.terms.items() if variable in Poly(wanted.shape, [item]).free))
    rest = value - (wanted - own)
    if len(own.terms) != 1:
        return None
    (((monomial, _), c),), (atom,) = own.terms.items(), t.apply(variable).atoms()
    if own == t.apply(variable) * c:
        found = rest * Fraction(1, c)
    elif (atom, 1) in monomial and variable.kind != "whole":  # as λ does in exp(λ X)
        others = {factor for factor in monomial if factor[0] is not atom}
        if not all(others <= set(m) for m, _ in rest.terms):
            return None
        found = Poly(SCALAR, (((tuple(f for f in m if f not in others), ()), d) for (m, _), d in rest.terms.items()))
        found *= Fraction(1, c)
    else:
        return None
    fits = not any(map(is_bound, found.free)) and (variable.kind != "whole" or t.is_whole(found))
    return found if fits else None
