"""Which bounds a linear program starts from, and where it gets more."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Relation
from proofcheck.kernel.polynomials import Atom, Poly
from proofcheck.prove.facts.budget import Task, finish
from proofcheck.prove.facts.fact import Bound, Fact, Source
from proofcheck.prove.facts.known import Known
from proofcheck.prove.linear.products import ProductSearch
from proofcheck.prove.linear.semidefinite import QuadraticForms
from proofcheck.prove.linear.sources import NormBounds, SmallBounds

QUICK_COLUMNS = 24
LONGEST_MULTIPLIED = 6  # terms of a denial


def search_for(known: Known, goal: Poly, *, deep: bool) -> ProductSearch:
    """Only a deep search takes norms apart, tries squares, or compares the goal's atoms with others."""
    sources: list[Source] = [NormBounds(known, goal)] if deep and not known.scope.ignores_matrices else []
    if known.scope.small is not None:
        sources.append(SmallBounds(known))
    if known.semidefinite:
        sources.append(QuadraticForms(known, deep=deep))
    search = ProductSearch(known, [*sources, known.bounds_on_demand(None if deep else goal)])
    search.squares = deep and (known.reach > 1 or _looks_quadratic(known, goal))
    search.goal = goal
    if deep and known.scope.ignores_matrices:
        # Putting earlier steps together may take a long chain of them, so none has to wait until it is asked for.
        for bound in known.bounds:
            search.start([bound])
    return search


def refute_quickly(known: Known, denial: Bound) -> Fact | None:
    """A contradiction between the denial of a side condition and the bounds at hand."""
    denominators = denominators_of(known, denial.poly)
    search = search_for(known, -denial.poly, deep=False)
    absurd = [bound for bound in known.bounds if bound.op == ">" and bound.poly.constant is not None]
    if not (denominators or absurd or search.may_cancel(denial.poly)):
        return None
    search.start([denial])
    if denominators:
        search.start([denial, *denominators], cost=0.3)
    for bound in absurd:
        search.start([bound], cost=2.5)
    return finish(search.refute(QUICK_COLUMNS))


def refute(
    known: Known, denial: Bound | None, limit: int, *, is_unlisted: bool = False, search: ProductSearch | None = None
) -> Task[Fact | None]:
    """A contradiction, looked for first around the denial. `is_unlisted` says that it is not among the bounds."""
    denominators = denominators_of(known, denial.poly) if denial else []
    search = search or search_for(known, -denial.poly if denial else Poly.of(0), deep=True)
    unprompted = [bound for source in search.sources if isinstance(source, NormBounds) for bound in source.unprompted()]
    denials = [denial] if denial else []
    if is_unlisted:
        search.sources = [*search.sources, lambda monomial, need: denials]
    if denial:
        _start_from_multiples(search, denial, denominators)
    for bound in [*known.bounds, *unprompted]:
        search.start([bound], cost=2.5 if denial else 0)
        if bound.op == ">" and len(bound.poly.terms) > 1:
            search.start([bound, *denials], cost=3.5)
    return (yield from search.refute(limit))


def _start_from_multiples(search: ProductSearch, denial: Bound, denominators: Sequence[Bound]) -> None:
    search.start([denial])
    if denominators:
        search.start([denial, *denominators], cost=0.3)
    if len(denial.poly.terms) <= LONGEST_MULTIPLIED:
        cost = 0.5 if any(atom.op == "sqrt" for atom in denial.poly.atoms()) else 2
        search.start([denial, denial], cost=cost)
        for monomial in dict.fromkeys(m for m, _ in denial.poly.terms):
            for factor in dict.fromkeys([monomial, *(((atom, 1),) for atom, _ in monomial)]):
                search.start([denial], factor, cost if factor == monomial else cost + 0.5)


def _looks_quadratic(known: Known, goal: Poly) -> bool:
    """Squares are expensive, so a short search tries them only where the problem shows a square or its like."""
    formulas = (premise.fact.formula for premise in known.scope.premises if not premise.is_lemma)
    stated = (formula.conclusion if isinstance(formula, Forall) else formula for formula in formulas)
    polys = [goal, *(formula.poly for formula in stated if isinstance(formula, Relation))]
    factors = [factor for p in polys for monomial, _ in p.terms for factor in monomial]
    has_root = any(atom.op in ("sqrt", "inverse") and atom.free & goal.free for atom in goal.atoms())
    return has_root or any(
        atom.op in ("dot", "least eigenvalue") or (n > 1 and not t.is_small(atom)) for atom, n in factors
    )


def denominators_of(known: Known, p: Poly) -> list[Bound]:
    """Positive factors whose product clears the fractions of p."""
    powers: dict[Atom, int] = {}
    for atom, n in (factor for monomial, _ in p.terms for factor in monomial):
        if atom.op == "inverse":
            powers[atom] = max(n, powers.get(atom, 0))
    bounds = []
    for atom, n in powers.items():
        sign, is_strict = known.sign(((atom, 1),)) or (0, False)
        if is_strict and n < 5 and (fact := known.quick(Relation(atom.operand * sign, ">"))):
            bounds += [known.bound(fact)] * n
    return bounds
