"""Bounds on an expectation: from those at each outcome, and by the inequalities of Jensen and of Cauchy and Schwarz."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Formula, Relation
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Monomial, Name, Poly, quotient
from proofcheck.kernel.theories import LAWS
from proofcheck.kernel.theories.probability.means import mean
from proofcheck.prove.facts.fact import Fact, added, by, combine, is_absolute, product, prove_each, single_atom
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.probability.equations import conditionings, is_plain
from proofcheck.prove.triggers.probability.indices import is_near, is_own, under_mean
from proofcheck.prove.triggers.probability.outcomes import (
    STATED,
    averaged,
    body_at,
    factor_means,
    gathered,
    means_in,
    nested_atoms,
    new_outcome,
    outcomes_in,
    terms_of,
)
from proofcheck.prove.triggers.records import Proposals, Trigger
from proofcheck.prove.triggers.sums import in_range

MAX_LIFTED = 8
MAX_PAIRED = 6


def law_at(known: Known, inner: Known, v: Name, name: str, *arguments: object) -> Fact | None:
    """An instance of a law whose premises at all outcomes are shown in `inner`, at the outcome v."""

    def show(need: Formula) -> Fact | None:
        if not isinstance(need, Forall):
            return known.side_condition(need)
        relation = need.conclusion
        assert isinstance(relation, Relation)
        p = t.at(need.variables[0], relation.poly, t.apply(v))
        inner.studied(p)
        fact = inner.quick(Relation(p, relation.op))
        return fact and by("generalise", (v,), (), given=[fact])

    premises = prove_each(show, LAWS[name](*arguments).needs)
    return None if premises is None else by(name, *arguments, given=premises)


def _opened(known: Known, atom: Atom) -> tuple[Known, Name, Poly] | None:
    """What is known under a scalar mean, with its outcome and its body. None if the body has a simpler form."""
    if atom.shape != SCALAR or not is_plain(known, atom):
        return None
    v = new_outcome(known.scope)
    body = body_at(atom, v)
    return under_mean(known, v, body), v, body


def from_outcomes(known: Known, atom: Atom) -> Proposals:
    if not (opened := _opened(known, atom)):
        return
    inner, v, body = opened
    for p in (body, -body):
        if sign := inner.quick(Relation(p, ">=")):
            yield Proposal(averaged(v, inner.quick(Relation(p, ">")) or sign, atom.operand), 0.5, generation=1)
            break
    if known.generation(atom) or not is_near(known, atom):
        return
    facts = _bounds_on(inner, v, body)
    is_nested = known.scope.is_in_sum and outcomes_in(atom.free) and not atom.operand
    if known.reach or is_nested:
        facts += inner.upper_bounds(body)[: known.reach + 1]
    for _, conditional in conditionings(known, atom, v):
        store = under_mean(known, v, conditional)
        facts += _bounds_on(store, v, store.reduce(conditional))
    for fact in facts:
        yield Proposal(averaged(v, fact, atom.operand), solve=False, generation=1)


def _bounds_on(inner: Known, v: Name, p: Poly) -> list[Fact]:
    """The stated bounds that share a random term with p, or that bound one factor of one. Then those next to these."""
    inner.refresh()
    given = (each.fact for each in list(inner.given.values()) if each.fact.poly.shape == SCALAR)
    chosen = (fact for fact in given if fact.certificate.rule in (*STATED, "at_most_one", "monotone_mean"))
    stated = [inner.bound(each) for fact in chosen for each in (fact, *_one_sided(fact))]
    parts = {bound: _random_terms(bound.poly, v) for bound in stated}
    wanted = _random_terms(p, v)
    near = [bound for bound in stated if not set(parts[bound]).isdisjoint(wanted)]
    near.sort(key=lambda bound: len(parts[bound]))
    reached = {part for bound in near for part in parts[bound]}
    further = [bound for bound in stated if bound not in near and parts[bound] and reached.issuperset(parts[bound])]
    facts = [bound.fact for bound in (*near, *further)]
    for bound in stated:
        if len(parts[bound]) == 1 and bound.op != "=":
            rests = (quotient(monomial, *parts[bound]) for monomial in wanted)
            facts += [product([bound.fact, inner.sign_fact(r)]) for r in rests if r and inner.direction(r) > 0]
    return facts[:MAX_LIFTED]


def _one_sided(fact: Fact) -> Iterator[Fact]:
    """From |p| ≤ b, as in the descent lemma: p ≤ b and -p ≤ b."""
    for atom in dict.fromkeys(fact.poly.atoms()) if fact.relation.op != "=" else ():
        if is_absolute(atom) and (c := fact.poly.terms.get((((atom, 1),), ()), 0)) < 0:
            for p in (atom.operand, -atom.operand):
                yield added(">=", (1, fact), (-c, by("absolute_bound", p)))


def _random_terms(p: Poly, v: Name) -> list[Monomial]:
    """Without their constant factors."""
    parts = (tuple(factor for factor in monomial if v in factor[0].free) for monomial, _ in p.terms)
    return [part for part in dict.fromkeys(parts) if part]


def jensen(known: Known, atom: Atom) -> Proposals:
    if known.generation(atom) or not (opened := _opened(known, atom)):
        return
    (inner, v, body), distribution = opened, atom.operand
    ((monomial, _),) = body.terms
    logs = (each.operand for each, _ in monomial if each.op == "log")
    for weight in (p for p in logs if p * t.log(p) == body):
        yield Proposal(law_at(known, inner, v, "jensen_for_entropy", v, weight, distribution), generation=0)
    if len(monomial) != 1:
        return
    ((function, n),) = monomial
    powers = [(Poly.of(function), Poly.of(n))] if n > 2 else []
    if n > 2 and n % 2 == 0 and function.op != "norm":
        yield Proposal(_jensen_for_even_power(v, Poly.of(function), Poly.of(n), distribution), generation=1)
    if function.op == "norm" and n == 1:
        yield Proposal(by("jensen_for_norms", function.kind, v, function.operand, distribution), generation=1)
    elif function.op == "exp":
        yield Proposal(by("jensen_for_exp", v, function.operand * n, distribution), generation=1)
    elif function.op == "log" and n == 1:
        yield Proposal(law_at(known, inner, v, "jensen_for_log", v, function.operand, distribution), generation=0)
    elif function.op in ("sqrt", "inverse"):
        powers.append((function.operand, Poly.of(Fraction(n, 2) if function.op == "sqrt" else -n)))
    elif function.op == "power" and n == 1 and v not in function.exponent.free:
        powers.append((function.base, function.exponent))
    for base, e in powers:
        places = ("above 1", "below 1", "below 0")
        laws = (law_at(known, inner, v, "jensen_for_powers", where, v, base, e, distribution) for where in places)
        yield Proposal(next(filter(None, laws), None), generation=0)


def _jensen_for_even_power(v: Name, base: Poly, e: Poly, distribution: Poly) -> Fact:
    """The base may have any sign, so it goes through its square."""
    average, square, half = mean(v, base, distribution), base * base, e * Fraction(1, 2)
    variance = averaged(v, by("square", base - average), distribution)
    signs = [by("square", average), variance, combine(Relation(half, ">="))]
    rises = by("monotone_base", ">=", average * average, mean(v, square, distribution), half, given=signs)
    needs = [by("generalise", (v,), (), given=[by("square", base)]), combine(Relation(half - 1, ">="))]
    return added(">=", (1, rises), (1, by("jensen_for_powers", "above 1", v, square, half, distribution, given=needs)))


def _is_stated(known: Known, atom: Atom) -> bool:
    """Whether it is in the goal or a premise, unlike the many norms that a linear program brings in."""
    polys = (
        *known.wanted,
        *(each.poly for premise in known.scope.premises if isinstance(each := premise.fact.formula, Relation)),
    )
    return any(atom in nested_atoms(q) for p in polys for q in (p, known.reduce(p)))


def product_of_means(known: Known, atom: Atom) -> Proposals:
    """Simpler factors, and the stated bounds on each."""
    j, value = known.scope.fresh(), Poly.of(atom)
    if not factor_means(atom.body) or not is_own(known, atom) or not t.is_whole(atom.count):
        return
    body, count = body_at(atom, j), atom.count
    inner = known.under(in_range(j, count))
    inner.focus(body)
    simpler = inner.reduce(body)
    _, common, _ = t.content(simpler) if simpler else (0, (), simpler)
    outside = tuple(factor for factor in common if j not in factor[0].free)
    rest = Poly(SCALAR, (((quotient(m, outside) or (), ()), c) for (m, _), c in simpler.terms.items()))
    if rest != body:
        yield Proposal(
            known.law("equal_factors", j, body, t.of_monomial(outside), rest, count), head=value, generation=0
        )
        return
    for each in list(inner.given.values()) if len(body.terms) == 1 else ():
        if each.fact.certificate.rule in STATED and each.fact.relation.op in (">=", ">"):
            p = inner.reduce(each.fact.poly)
            small = [term for term in terms_of(p) if factor_means(term)]
            if len(small) == 1 and small[0] != -body and factor_means(small[0]) == factor_means(body):
                yield Proposal(known.law("monotone_product", j, -small[0], p - small[0], count), generation=1)


def norm_of_mean(known: Known, atom: Atom) -> Proposals:
    if not factor_means(atom.operand) or not _is_stated(known, atom) or not is_own(known, atom):
        return
    v = new_outcome(known.scope)
    for distribution in dict.fromkeys(each.operand for each in factor_means(atom.operand)):
        body = gathered(atom.operand, v, distribution)
        if v in body.free:
            yield Proposal(by("jensen_for_norms", atom.kind, v, body, distribution), cost=0.5, generation=0)


@lru_cache(maxsize=1 << 12)  # each mean is paired with all the others
def _roots(body: Poly) -> tuple[Poly, ...]:
    """Scalars and columns whose square is this single term."""
    ((monomial, _),) = body.terms
    if all(n % 2 == 0 for _, n in monomial):
        root = t.of_monomial(tuple((atom, n // 2) for atom, n in monomial))
        size = single_atom(root)
        is_length = size and size.op == "norm" and size.kind == "2" and size.operand.shape[1] == UNIT
        return *dict.fromkeys([root, t.absolute(root)]), *([size.operand] if size and is_length else [])
    if all(atom.op == "step" for atom, _ in monomial):
        return body, -body + 1
    if (dot := single_atom(body)) and dot.op == "dot":
        column = t.multiply(map(Poly.of, dot.letters[len(dot.letters) // 2 :]))
        if column.T * column == body:
            return column, t.norm("2", column)
    return ()


def _is_in_play(known: Known, p: Poly) -> bool:
    return any(all(atom in known.atoms for atom in factor_means(q)) for q in (p, known.reduce(p)))


def _is_linear_in(known: Known, atom: Atom) -> bool:
    """Whether the goal has this mean, and only adds means up. Then their products are seldom of use."""
    goal = known.reduce(next(iter(known.wanted), Poly.of(0)))
    means = factor_means(goal)
    degrees = (sum(n for a, n in monomial for part in _letters(a) if part in means) for monomial, _ in goal.terms)
    is_plain = all(degree <= 1 for degree in degrees) and set(means_in(goal)) == set(means)
    return is_plain and not set(means).isdisjoint(factor_means(known.reduce(Poly.of(atom))))


def _letters(atom: Atom) -> tuple[Atom, ...]:
    return atom.letters if atom.op == "dot" else (atom,)


def cauchy_schwarz(known: Known, atom: Atom) -> Proposals:
    if known.generation(atom) or known.scope.is_in_sum or not (opened := _opened(known, atom)):
        return
    (_, v, body), distribution = opened, atom.operand

    def centred(p: Poly) -> Poly:
        return p - mean(v, p, distribution)

    if known.reach and not any(_roots(body)):
        # The square need not be in play: to bound the mean of a norm, one bounds that of its square.
        ((monomial, _),) = body.terms
        if len(monomial) <= 2 and all(a.op == "norm" and n == 1 for a, n in monomial):
            f, g, *_ = (*(Poly.of(a) for a, _ in monomial), Poly.of(1))
            yield Proposal(by("mean_cauchy_schwarz", v, f, g, distribution), generation=0)
    others = [a for a in known.of_kind("mean") if a is not atom and a.shape == SCALAR and a.operand == distribution]
    partners = [g for other in others if not known.generation(other) for g in _roots(body_at(other, v))]
    if (not known.reach and _is_linear_in(known, atom)) or body in _roots(body):
        partners = []
    for f in _roots(body):
        if f not in (body, -body + 1) and _is_in_play(known, mean(v, f, distribution)):
            yield Proposal(averaged(v, by("square", centred(f)), distribution), generation=1)
        mixed = [g for g in partners if g.shape == f.shape and _is_in_play(known, mean(v, f.T * g, distribution))]
        for g in mixed[:MAX_PAIRED]:
            yield Proposal(by("mean_cauchy_schwarz", v, f, g, distribution), generation=1)
            roots = [t.sqrt(mean(v, p.T * p, distribution)) for p in (f, g)]
            if all(single_atom(root) in known.atoms for root in roots):  # as in Minkowski's inequality
                bound = Relation(t.multiply(roots) - mean(v, f.T * g, distribution), ">=")
                yield Proposal(known.derive(bound), generation=1)
            if all(_is_in_play(known, mean(v, p, distribution)) for p in (f, g)):
                yield Proposal(by("mean_cauchy_schwarz", v, centred(f), centred(g), distribution), 1.5, generation=1)


TRIGGERS = (
    Trigger("mean", from_outcomes),
    Trigger("mean", jensen),
    Trigger("mean", cauchy_schwarz),
    Trigger("norm", norm_of_mean),
    Trigger("product", product_of_means),
)
