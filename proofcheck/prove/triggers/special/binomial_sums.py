"""Sums whose terms have a binomial coefficient, or a factorial below the line."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.kernel import terms as t
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly
from proofcheck.kernel.theories.special.counting import binomial_term, exponential_term_of
from proofcheck.prove.facts.fact import Fact, added, atoms_in, by, single_atom
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.records import Proposals, Trigger
from proofcheck.prove.triggers.sums import body_at

MOST_LEFT_OUT = 3  # of the first terms
HIGHEST_MOMENT = 3


def _factors(atom: Atom, j: Name) -> list[Atom]:
    """Of the j-th term, each as often as it stands there."""
    terms = body_at(atom, j).terms if atom.shape == SCALAR else ()
    return [each for monomial, _ in terms for each, count in monomial for _ in range(count)]


def _base(factors: list[Atom], j: Name, direction: int) -> Poly:
    """The a for which the powers among the factors are a multiple of aʲ, or of a⁻ʲ."""
    (term,) = t.apply(j).terms
    bases = []
    for each in (each for each in factors if each.op in ("power", "exp")):
        exponent = each.operands[-1]
        slope = t.at(j, exponent, t.apply(j) + 1) - exponent
        if each.op == "exp" and direction > 0:
            bases.append(t.exp(slope))
        elif each.op == "power" and exponent.terms.get(term, 0) * direction > 0:
            bases.append(t.power(each.base, slope * direction))
    return t.multiply(bases)


def _start(place: Poly, j: Name) -> Poly | None:
    start = place - t.apply(j)
    return start if start.constant in range(MOST_LEFT_OUT + 1) else None


def _from(known: Known, whole: Fact | None, j: Name, term: Poly, count: Poly, start: Poly) -> Fact | None:
    """A fact about the sum of `count` terms, with the first few written out."""
    if whole is None or not start:
        return whole
    split = known.law("split_range", "sum", j, term, start, count - start)
    return split and added(whole.relation.op, (1, whole), (-1 if whole.relation.op == "=" else 1, split))


def _binomial_sums(known: Known, factors: list[Atom], j: Name) -> Iterator[Fact | None]:
    index = t.apply(j)
    chosen = [each.operands for each in factors if each.op == "binomial" and j not in each.operands[0].free]
    rising = [(n, start) for n, k in chosen if (start := _start(k, j)) is not None and t.is_whole(n)]
    if len(chosen) == len(rising) == 1:
        ((n, start),), a, b = rising, _base(factors, j, 1), _base(factors, j, -1)
        degree = list(map(Poly.of, factors)).count(index)
        for r in range(min(degree, HIGHEST_MOMENT) + 1) if j not in a.free | b.free else ():
            theorem = known.law("binomial_theorem", j, a, b, n, Poly.of(r))
            yield _from(known, theorem, j, binomial_term(j, a, b, n, Poly.of(r)), n + 1, start)
    elif len(chosen) == 2 and rising and not (start := rising[0][1]):
        m = rising[0][0]
        chosen.remove((m, index))
        ((n, k),) = chosen
        total = n if k == index else k + index
        if j not in total.free and t.is_whole(total):
            yield by("vandermonde", j, m, n, total)


def summation(known: Known, atom: Atom) -> Proposals:
    j = known.scope.fresh()
    if known.generation(atom) or not any(each.op in ("binomial", "factorial") for each in atoms_in([atom.body])):
        return
    factors = _factors(atom, j)
    if atom.op == "sum":
        yield from (Proposal(fact, solve=False, generation=1) for fact in _binomial_sums(known, factors, j))
    divisors = (single_atom(each.operand) for each in factors if each.op == "inverse")
    places = [_start(each.operand, j) for each in divisors if each is not None and each.op == "factorial"]
    a = _base(factors, j, 1)
    if len(places) != 1 or (start := places[0]) is None or j in a.free:
        return
    if atom.op == "series":
        yield Proposal(by("exponential_series", j, a), generation=1)
    elif t.is_whole(count := atom.count + start):
        bound = known.law("exponential_sum", j, a, count)
        yield Proposal(_from(known, bound, j, exponential_term_of(a, t.apply(j)), count, start), generation=1)


TRIGGERS = (Trigger("sum", summation), Trigger("series", summation))
