"""Bounds that a goal can give up, each of which leaves it simpler."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Monomial, Name, Poly
from proofcheck.prove.facts.fact import Fact, added, atoms_in, by, combine, is_absolute, product, scaled
from proofcheck.prove.tactics.entries import leaves, sharing
from proofcheck.prove.triggers.entries import shapes as s
from proofcheck.prove.triggers.entries.normal_forms import Normaliser, Rule, rewritten
from proofcheck.prove.triggers.entries.places import Form
from proofcheck.prove.triggers.sums import body_at, summed

MAX_MULTIPLES = 4


def _part(p: Poly, side: int) -> Poly:
    """The terms with this sign, without it."""
    return Poly(SCALAR, ((term, c * side) for term, c in p.terms.items() if c * side > 0))


def common_factor(place: Normaliser, claim: Relation) -> tuple[Fact, Poly] | None:
    """The sign of a factor of all terms, and what it multiplies."""
    if len(claim.poly.terms) < 2:
        return None
    _, common, _ = t.content(claim.poly)
    signs = ((factor, place.sign_of_product((factor,))) for factor in common)
    known = [(factor, sign) for factor, sign in signs if sign and claim.op in (">=", sign.relation.op)]
    if not known:
        return None
    return product([sign for _, sign in known]), s.cofactor(claim.poly, tuple(factor for factor, _ in known))


def replaced_below(p: Poly, atom: Atom, equation: Fact) -> Fact:
    """The change of p when the equation replaces the atom in its negative terms."""
    return rewritten(-_part(p, -1), [Rule(Poly.of(atom), equation)])


def triangles(place: Normaliser, p: Poly, *, shares: bool) -> Fact | None:
    """What is lost when each absolute value of a sum on the smaller side becomes a sum of absolute values.

    With `shares`, what stands beside the sum goes into it first.
    """
    found = []
    for monomial, c in s.terms_of(_part(p, -1)):
        for atom in (atom for atom, n in monomial if n == 1 and atom.height):
            if (bound := _triangle(place, atom, shares=shares)) and (
                sign := place.sign_of_product(s.without(monomial, atom))
            ):
                found.append((c, product([bound, sign])))
                break
    return added(">=", *found) if found else None


def _triangle(place: Normaliser, atom: Atom, *, shares: bool) -> Fact | None:
    j = place.variable()
    if atom.op == "sum" and t.is_whole(atom.count):
        each = triangles(place.inside(j, atom.count), -body_at(atom, j), shares=shares)
        return each and summed(j, atom.count, each)
    if not is_absolute(atom) or not (counts := sharing.counts_in(atom.operand)):
        return None
    p = atom.operand
    plain = next(sharing.opened(p, j, counts[0]))
    for _, count, term, rest in sharing.shared(place, plain) if shares and plain.rest else ():
        if none_left := place.at_once(Relation(rest, "=")):
            whole = by("decomposition", "2", p, ((("2", p - rest),),), given=[none_left])
            return added(">=", (1, whole), (1, by("sum_triangle", "2", j, term, count)))
    _, count, term, rest = plain
    pieces = tuple((("2", part),) for part in (p - rest, rest))
    apart = by("decomposition", "2", p, pieces, given=[combine(Relation(Poly(SCALAR), "="))])
    return added(">=", (1, apart), (1, by("sum_triangle", "2", j, term, count)))


def squared_averages(place: Normaliser, p: Poly) -> Fact | None:
    """What is lost when each square of a weighted average on the smaller side becomes the average of the squares."""
    found, j = [], place.variable()
    for monomial, c in s.terms_of(_part(p, -1)):
        for atom in s.sums_among(monomial):
            n, inside, body = dict(monomial)[atom], place.inside(j, atom.count), body_at(atom, j)
            each = squared_averages(inside, -body) if n == 1 else _spread(place, j, atom) if n == 2 else None
            if each and (sign := place.sign_of_product(tuple(f for f in monomial if f[0] is not atom))):
                found.append((c, product([summed(j, atom.count, each), sign])))
                break
    return added(">=", *found) if found else None


def _spread(place: Normaliser, j: Name, atom: Atom) -> Fact | None:
    """The j-th term of the variance that goes with this mean, if the sum of its weights is a known number."""
    (monomial, c), *others = s.terms_of(body_at(atom, j))
    for factor, _ in monomial if not others else ():
        whole = place.reduced(t.summation(j, Poly.of(factor), atom.count), Form.ORDERED).constant
        if whole and whole > 0 and (weight := place.inside(j, atom.count).sign_of(factor)):
            value = t.of_monomial(s.without(monomial, factor)) * c
            return product(
                [weight, by("square", value * whole - Poly.of(atom)), by("sign", Poly.of(Fraction(1, whole)))]
            )
    return None


def signs_dropped(place: Normaliser, p: Poly) -> Fact | None:
    """What is lost when each product of unknown sign becomes minus its absolute value, if p has such sizes."""
    sizes = {atom.operand for atom in s.nested(p) if is_absolute(atom)}
    terms = [Poly(SCALAR, [item]) for item in p.terms.items() if len(item[0][0]) > 2]
    signed = [q for q in terms if not (place.sign(q) or place.sign(-q)) and sizes & set(map(Poly.of, q.atoms()))]
    return added(">=", *((1, by("absolute_bound", -q)) for q in signed)) if signed else None


def terms_of_largest(place: Normaliser, p: Poly) -> Iterator[Fact]:
    """What is lost when a largest term on the larger side becomes one of its terms, if sums must then be compared."""
    for atom in dict.fromkeys(atom for atom in _part(p, 1).atoms() if atom.op == "largest term"):
        weight = s.cofactor(_part(p, 1), ((atom, 1),))
        if atom.height < 2 or not (sign := place.sign(weight)):
            continue
        for index in s.indices_in(p)[:2]:
            if bound := place.term_of_largest(atom, index - 1):
                yield product([bound, sign])
        yield from _inside_its_factor(place, atom, weight)


def _inside_its_factor(place: Normaliser, largest: Atom, weight: Poly) -> Iterator[Fact]:
    """Beside a sum over the same range, each term of that sum takes the term at its own index."""
    j, count = place.variable(), largest.count
    for _, _, term, rest in islice(sharing.opened(weight, j, count), 1):
        inside = place.inside(j, count)
        if not rest and (sign := inside.sign(term)) and (bound := inside.term_of_largest(largest, t.apply(j))):
            yield summed(j, count, product([bound, sign]))


def sides_with_roots(place: Normaliser, p: Poly) -> tuple[Fact, Poly] | None:
    """The sign of the larger side, and the smaller side, if squaring them takes a root off a sum."""
    roots = (atom for atom in p.atoms() if s.is_euclidean(atom) or (atom.op == "sqrt" and atom.height))
    if next(roots, None) is None or len(p.terms) > 6:
        return None
    larger = Poly(SCALAR, (item for item in p.terms.items() if item[1] > 0 and place.sign_of_product(item[0][0])))
    sign = place.sign(larger)
    return (sign, larger - p) if sign and larger else None


def products(place: Normaliser, p: Poly) -> Iterator[tuple[Fact, Atom, Poly]]:
    """The weight of a product on the smaller side, that product, and what may bound each of its factors."""
    for atom in dict.fromkeys(atom for atom in _part(p, -1).atoms() if atom.op == "product" and t.is_whole(atom.count)):
        sign = place.sign(s.cofactor(_part(p, -1), ((atom, 1),)))
        for other in dict.fromkeys(_part(p, 1).atoms()):
            if sign and other.op == "power" and other.exponent == atom.count:
                yield sign, atom, other.base
            elif sign and other.op == "product" and other.count == atom.count:
                yield sign, atom, body_at(other, place.variable("place"))


def sides_with_products(place: Normaliser, p: Poly) -> tuple[Fact, Fact] | None:
    """The two positive sides, if logarithms turn a product on one of them into a sum."""
    if len(p.terms) != 2 or not any(atom.op == "product" for atom in atoms_in([p])):
        return None
    larger, smaller = (place.side_condition(Relation(_part(p, side), ">")) for side in (1, -1))
    return (larger, smaller) if larger and smaller else None


def lone_logarithms(place: Normaliser, p: Poly) -> Iterator[tuple[Atom, Fact, int]]:
    """Each logarithm of a sum, with the size and the sign of its weight."""
    for atom in dict.fromkeys(atom for atom in p.atoms() if atom.op == "log" and atom.height):
        weight = s.cofactor(p, ((atom, 1),))
        for side in (1, -1) if len(weight.terms) == 1 and atom not in weight.atoms() else ():
            if sign := place.side_condition(Relation(weight * side, ">")):
                yield atom, sign, side


def _quotient(place: Normaliser, p: Poly, divisor: Monomial) -> Poly:
    """Of the terms that the divisor divides, but for positive factors that they lack."""
    present = set(p.atoms())
    lacking = tuple((atom, n) for atom, n in divisor if atom not in present)
    sign = place.sign_of_product(lacking)
    if len(lacking) == len(divisor) or sign is None or sign.relation.op != ">":
        return Poly(SCALAR)
    return s.cofactor(p, tuple(factor for factor in divisor if factor not in lacking)) * t.inverse(sign.poly)


def multiples_of_facts(place: Normaliser, p: Poly, form: Form) -> list[Fact]:
    """Of hypotheses and earlier steps that have sums, each with a term that it shares with p."""
    found: dict[Poly, Fact] = {}
    for fact in leaves.hypotheses_on(place, p, form):
        op = fact.relation.op
        if op == "!=" or not sharing.counts_in(fact.poly) or len(fact.poly.terms) < 2:
            continue
        for monomial, c in s.terms_of(fact.poly):
            side = 1 if c > 0 else -1
            shared = p if op == "=" else _part(p, side) * side
            weight = _quotient(place, shared, monomial) * Fraction(1, c)
            if not monomial or not weight:
                continue
            sign = None if op == "=" else place.sign(weight)
            if loss := scaled(fact, weight) if op == "=" else sign and product([fact, sign]):
                found.setdefault(loss.poly, loss)
    return sorted(found.values(), key=lambda loss: len((p - loss.poly).terms))[:MAX_MULTIPLES]
