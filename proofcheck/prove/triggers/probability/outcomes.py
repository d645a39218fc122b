"""Going under an expectation: the premises at another outcome, and the mean of what is shown there."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from proofcheck.certify.outcomes import OUTCOME
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Formula, Property, Relation, free_names, replaced
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly, total
from proofcheck.kernel.theories.probability.means import mean
from proofcheck.prove.facts.fact import Fact, by, single_atom
from proofcheck.prove.facts.goal_context import GoalContext, Premise

STATED = ("assume", "instantiate", "lemma")  # the rules by which a premise comes into a store


def new_outcome(scope: GoalContext, label: str = "") -> Name:
    return Name(f"new {scope.depth}.{label}outcome")


def is_outcome(name: Name) -> bool:
    return name == OUTCOME or (isinstance(name.text, str) and name.text.startswith("new") and "outcome" in name.text)


def outcomes_in(names: Iterable[Name]) -> frozenset[Name]:
    return frozenset(filter(is_outcome, names))


def is_bound(name: Name) -> bool:
    return not isinstance(name.text, str) or name.text.startswith("#")


@lru_cache(maxsize=4096)
def nested_atoms(p: Poly) -> tuple[Atom, ...]:
    """Every atom, outermost first, also in the bodies of binders. There the bound variables are loose."""
    found = dict.fromkeys(p.atoms())
    pending = list(found)
    for atom in pending:
        fresh = [inner for inner in dict.fromkeys(atom.inner) if inner not in found]
        found.update(dict.fromkeys(fresh))
        pending += fresh
    return tuple(found)


def means_in(p: Poly) -> list[Atom]:
    return [atom for atom in nested_atoms(p) if atom.op == "mean"] if any(a.height for a in p.atoms()) else []


def stated(formula: Formula) -> Relation | Property:
    return formula.innermost if isinstance(formula, Forall) else formula


@lru_cache(maxsize=1024)
def means_of(formula: Formula) -> tuple[Atom, ...]:
    conclusion = stated(formula)
    return tuple(means_in(conclusion.poly)) if isinstance(conclusion, Relation) else ()


@lru_cache(maxsize=4096)
def body_at(atom: Atom, v: Name) -> Poly:
    return t.at(atom.variable, atom.body, t.apply(v))


def condition_of(atom: Atom, v: Name) -> tuple[Poly, Poly]:
    """What a mean is conditional on, as a function of v, and at which outcome. Both are 0 if it is unconditional."""
    given = single_atom(atom.operand)
    return (body_at(given, v), given.operand) if given else (atom.operand, atom.operand)


def averaged(v: Name, fact: Fact, distribution: Poly) -> Fact:
    """The mean of a fact about the outcome v."""
    surely = by("generalise", (v,), (), given=[fact])
    if fact.relation.op == "=":
        return by("mean_of_zero", v, fact.poly, distribution, given=[surely])
    return by("monotone_mean", fact.relation.op, v, fact.poly, distribution, given=[surely])


@lru_cache(maxsize=4096)
def _outcomes_of(premise: Premise) -> frozenset[Name]:
    return outcomes_in(free_names(premise.fact.formula))


@lru_cache(maxsize=4096)
def _moved(premise: Premise, new: Name) -> Premise | None:
    """The same premise at another outcome, if it holds at all of them."""
    outcomes = _outcomes_of(premise)
    if len(outcomes) != 1 or not outcomes.isdisjoint(free_names(tuple(premise.fact.sequent.assumptions))):
        return None
    (old,) = outcomes
    fact = by("instantiate", t.apply(new), given=[by("generalise", (old,), (), given=[premise.fact])])

    def hint(each: Property | None) -> Property | None:
        moved = each and replaced(each, {old: ((), t.apply(new))})
        return moved if isinstance(moved, Property) else None

    return replace(premise, fact=fact, groups=hint(premise.groups), target=hint(premise.target))


def at_outcome(scope: GoalContext, v: Name, kept: frozenset[Name]) -> GoalContext:
    """With what holds surely stated at v. What speaks of other outcomes than v and those in `kept` is left out."""
    premises = {premise.fact.formula: premise for premise in scope.premises if _outcomes_of(premise) <= kept}
    for moved in filter(None, (_moved(premise, v) for premise in scope.premises)):
        premises.setdefault(moved.fact.formula, moved)
    groups = (t.substitute(group, dict.fromkeys(outcomes_in(group.free), ((), t.apply(v)))) for group in scope.groups)
    own = (group for group in scope.groups if outcomes_in(group.free) <= kept)
    return replace(scope, premises=tuple(premises.values()), groups=tuple(dict.fromkeys([*own, *groups])))


def with_one_replaced(term: Poly, change: Callable[[Atom], Poly | None]) -> Iterator[tuple[Atom, Poly]]:
    """A single term with one of its factors changed, in each way. A letter of an inner product counts as a factor."""
    (((monomial, word), c),) = term.terms.items()
    scalars = [atom for atom, n in monomial for _ in range(n)]
    letters = [*map(Poly.of, word)] or [t.identity(term.shape)]
    for position, atom in enumerate([*scalars, *word]):
        factors = [*map(Poly.of, scalars), *letters]
        parts = atom.letters if atom.op == "dot" else (atom,)
        for place, part in enumerate(parts):
            if (value := change(part)) is not None:
                factors[position] = t.multiply(value if i == place else Poly.of(a) for i, a in enumerate(parts))
                yield part, t.multiply(factors) * c


def terms_of(p: Poly) -> list[Poly]:
    return [Poly(p.shape, [item]) for item in p.terms.items()]


def as_bodies(term: Poly, v: Name, distribution: Poly) -> list[Poly]:
    """Terms at the outcome v whose mean is this single term."""

    def opened(atom: Atom) -> Poly | None:
        return body_at(atom, v) if atom.op == "mean" and atom.operand == distribution else None

    bodies = dict.fromkeys(body for _, body in with_one_replaced(term, opened))
    return [body for body in bodies if mean(v, body, distribution) == term]


def gathered(p: Poly, v: Name, distribution: Poly) -> Poly:
    """A term at the outcome v whose mean is p. A product of several means counts as a constant."""

    def opened(term: Poly) -> Poly:
        bodies = as_bodies(term, v, distribution)
        is_linear = len(bodies) == 1 and set(factor_means(bodies[0])).isdisjoint(factor_means(term))
        return bodies[0] if is_linear else term

    return total(p.shape, map(opened, terms_of(p)))


def factor_means(p: Poly) -> list[Atom]:
    """The means that are factors of a term, also within an inner product."""
    letters = (letter for atom in p.atoms() for letter in (atom.letters if atom.op == "dot" else (atom,)))
    return list(dict.fromkeys(letter for letter in letters if letter.op == "mean"))


def split_constant(p: Poly, v: Name) -> tuple[Poly, Poly]:
    """The terms of a scalar that hold the outcome, and the others."""
    random = total(SCALAR, (term for term in terms_of(p) if v in term.free))
    return random, p - random
