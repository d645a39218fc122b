"""A goal as one sum: the sums of one range are opened, and the rest is shared among their terms."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import equal
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly, total
from proofcheck.kernel.theories.probability.events import indicator
from proofcheck.prove.facts.fact import atoms_in, single_atom
from proofcheck.prove.triggers.entries import shapes as s
from proofcheck.prove.triggers.entries.hypotheses import turned
from proofcheck.prove.triggers.entries.normal_forms import Normaliser
from proofcheck.prove.triggers.entries.places import Form
from proofcheck.prove.triggers.sums import body_at

MAX_SHARES = 6


class Opened(NamedTuple):
    """The goal is the sum of `term` over the range, plus `rest`."""

    j: Name
    length: Poly
    term: Poly
    rest: Poly


def counts_in(p: Poly) -> list[Poly]:
    """Of the sums among its factors, those of the deepest first."""
    sums = [atom for monomial, _ in s.terms_of(p) for atom in s.sums_among(monomial)]
    return list(dict.fromkeys(atom.count for atom in sorted(sums, key=lambda atom: -atom.height)))


def opened(p: Poly, j: Name, count: Poly) -> Iterator[Opened]:
    """Of a product of sums, one is opened. Those that stand in many terms are more likely a mere factor."""
    often = {atom: sum(atom in dict(monomial) for monomial, _ in p.terms) for atom in p.atoms()}
    found = []
    for choose in (min, max):
        terms = []
        for monomial, c in s.terms_of(p):
            if sums := [atom for atom in s.sums_among(monomial) if atom.count == count]:
                atom = choose(sums, key=lambda atom: (-atom.height, often[atom], atom.key))
                terms.append(t.of_monomial(s.without(monomial, atom)) * body_at(atom, j) * c)
        term = total(SCALAR, terms)
        found.append(Opened(j, count, term, p - t.summation(j, term, count)))
    return iter(dict.fromkeys(found))


def shared(place: Normaliser, sum_: Opened, *, is_likely: bool = True) -> Iterator[Opened]:
    """With the rest in the terms: equally, by weights that add up to 1, or all in one term.

    The ways that are not likely are those that nothing in the goal points to.
    """
    j, count, term, rest = sum_
    size = single_atom(count)
    equal_part = s.cofactor(rest, ((size, 1),)) if size else Poly(SCALAR)
    others = rest - equal_part * count
    if not is_likely:
        shares = [equal_part, rest * t.inverse(count), Poly(SCALAR)] if rest else []
    elif others:
        shares = [equal_part + share for share in _shares(place, sum_._replace(rest=others))][:MAX_SHARES]
    else:
        shares = [equal_part]
    for share in dict.fromkeys(shares):
        yield Opened(j, count, term + share, rest - t.summation(j, share, count))


def _shares(place: Normaliser, sum_: Opened) -> Iterator[Poly]:
    j, count, term, rest = sum_
    weights = list(dict.fromkeys(_weights(place, sum_)))[:3]
    yield from (weight * rest for weight in weights)
    if len(weights) > 1:
        yield (weights[0] + weights[1]) * rest * Fraction(1, 2)
    if any(atom.op == "inverse" and atom.operand == count for atom in atoms_in([term, rest])):
        yield rest * t.inverse(count)
    gaps = (gap for atom in term.atoms() if (gap := s.difference_in(atom) or s.margin_in(atom)))
    near = [index for gap in gaps if (index := s.solved_for(j, gap, Poly.of(0))) is not None]
    own = [index - 1 for index in s.indices_in(rest)]
    places = [index for index in dict.fromkeys([*own, *near]) if place.has_index(index, count)]
    for start in range(min(len(places), 2)):
        order = places[start:] + places[:start]
        yield total(SCALAR, (_in_one_term(j, Poly(SCALAR, [item]), order) for item in rest.terms.items()))


def _in_one_term(j: Name, p: Poly, places: list[Poly]) -> Poly:
    own = s.indices_in(p)
    return indicator(equal(t.apply(j), next((index for index in places if index + 1 in own), places[0]))) * p


def _weights(place: Normaliser, sum_: Opened) -> Iterator[Poly]:
    """The factors of the terms, each divided by its sum if that is known, or is bounded, or divides the goal."""
    j, count, term, rest = sum_
    inverted = (atom.operand for atom in atoms_in([term, rest]) if atom.op == "inverse")
    divisors = {place.reduced(p, Form.ORDERED): p for p in inverted}
    factors: dict[Atom, None] = {}
    for atom in (atom for atom in [*term.atoms(), *atoms_in([term])] if j in atom.free and s.real_names(atom.free)):
        is_square = atom.op == "entry" and len(set(atom.operands[0].shape)) == 1
        factors |= dict.fromkeys([atom, turned(atom)] if is_square and not s.is_identity_entry(atom) else [atom])
    candidates = [
        *(Poly.of(atom) for atom in factors if atom.shape == SCALAR and not atom.height),
        *(Poly.of(atom) * Poly.of(atom) for atom in factors if atom.op == "entry"),
    ]
    for weight in candidates:
        whole = t.summation(j, weight, count)
        value = place.reduced(whole, Form.ORDERED)
        if value.constant:
            yield weight * Fraction(1, value.constant)
        elif value in divisors:
            yield weight * t.inverse(divisors[value])
        elif (total_weight := single_atom(value)) is not None:
            for fact in place.facts_on(value, (">=", ">")):
                c = fact.poly.terms.get((((total_weight, 1),), ()))
                if c and (bound := (value - fact.poly * Fraction(1, c)).constant):
                    yield weight * Fraction(1, bound)
