"""Roots, and powers whose exponents are symbolic or large."""

from __future__ import annotations

from fractions import Fraction
from math import comb
from typing import TYPE_CHECKING

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Poly
from proofcheck.prove.facts.fact import Fact, added, by, product, single_atom
from proofcheck.prove.facts.matching import offset
from proofcheck.prove.triggers.scalars import compare

if TYPE_CHECKING:
    from proofcheck.prove.facts.knowledge import Knowledge

MAX_EXPANDED_TERMS = 130
MAX_COMPARED = 8
HALF = Poly.of(Fraction(1, 2))


def _powers(knowledge: Knowledge) -> list[tuple[Poly, Poly]]:
    roots = [(atom.args[0], HALF) for atom in knowledge.of_kind("sqrt")]
    return [*roots, *((a.args[0], a.args[1]) for a in knowledge.of_kind("power") if a.shape == SCALAR)]


def _upper_bounds(knowledge: Knowledge, base: Poly) -> list[Poly]:
    """What the hypotheses say, in so many words, that the base is below."""
    atom = single_atom(base)
    if atom is None:
        epsilon = knowledge.scope.small
        return [t.at(epsilon, base, Poly.of(0)) + 1] if epsilon and epsilon in base.free else []
    entries = knowledge.by_atom.get(atom, ()) if atom.op == "norm" else ()
    bounds = (
        b.poly * Fraction(-1, c) + base
        for b, monomial, c in entries
        if monomial == ((atom, 1),) and c < 0 and b.cost < 2
    )
    return [p for p in bounds if len(p.terms) <= 2 and all(a.op != "norm" for a in p.atoms())][:2]


def _compare_bases(knowledge: Knowledge, base: Poly, exponent: Poly) -> None:
    others = [b for b, e in _powers(knowledge) if e == exponent][:MAX_COMPARED]
    for other in dict.fromkeys([Poly.of(1), *others, *_upper_bounds(knowledge, base)]):
        compare(knowledge, "monotone_base", base, other, exponent)


def _split_base(knowledge: Knowledge, base: Poly, exponent: Poly) -> bool:
    coefficient, monomial, rest = t.content(base)
    scalars = [Poly.of(coefficient)] * (len(base.terms) == 1) + [Poly.of(a) for a, n in monomial for _ in range(n)]
    first = next((p for p in scalars if p != Poly.of(1) and p != base), None)
    if first is None:
        return False
    others = list(scalars)
    others.remove(first)
    remainder = t.multiply(others) * rest * (1 if len(base.terms) == 1 else coefficient)
    return knowledge.learn(knowledge.law("power_of_product", first, remainder, exponent), head=t.power(base, exponent))


def study_root(knowledge: Knowledge, atom: Atom) -> None:
    root, p = Poly.of(atom), atom.args[0]
    knowledge.learn(knowledge.law("root", p), 0.4, solve=False)
    knowledge.learn(knowledge.law("power_sign", ">", p, HALF))
    _compare_bases(knowledge, p, HALF)
    if len(p.terms) == 1:
        ((monomial, _),) = p.terms
        half = t.absolute(t.of_monomial(tuple((a, n // 2) for a, n in monomial)))
        if p == t.of_monomial(monomial) and all(n % 2 == 0 for _, n in monomial):
            square = by("euclidean_square", t.of_monomial(tuple((a, n // 2) for a, n in monomial)))
            knowledge.learn(square, 2, solve=False)
            undone = knowledge.law("power_of_power", half, Poly.of(2), HALF)
            if undone is not None:
                same = (
                    by("rewrite", t.sqrt(half * half), (half * half,), given=[square])
                    if square.poly and single_atom(half)
                    else None
                )
                knowledge.learn(
                    added("=", (1, undone), (-1, same)) if same else undone,
                    head=root if same or not square.poly else None,
                )
        else:
            _split_base(knowledge, p, HALF)
    if (inner := single_atom(p)) is not None and inner.op == "inverse":
        _flip_base(knowledge, inner.args[0], HALF)


def _flip_base(knowledge: Knowledge, base: Poly, exponent: Poly) -> None:
    """(1/b)ᵉ is 1/bᵉ."""
    flipped, power = t.power(t.inverse(base), exponent), t.power(base, exponent)
    both = knowledge.law("power_of_product", base, t.inverse(base), exponent)
    if both is not None and knowledge.reduce(base * t.inverse(base)) == Poly.of(1):
        knowledge.learn(both, head=power * flipped)
        knowledge.learn(knowledge.law("unique_inverse", power, flipped), head=flipped)


def _add_exponents(knowledge: Knowledge, base: Poly, e: Poly, f: Poly) -> Fact | None:
    is_whole = t.is_whole(e) and t.is_whole(f)
    reasons = ["natural", "invertible"] if is_whole else ["positive"] * (base.shape == SCALAR)
    return next(filter(None, (knowledge.law("add_exponents", because, base, e, f) for because in reasons)), None)


def study_power(knowledge: Knowledge, atom: Atom) -> None:
    (base, exponent), power = atom.args, Poly.of(atom)
    if not base:
        if base.shape == SCALAR or t.is_whole(exponent):
            knowledge.learn(_add_exponents(knowledge, base, Poly.of(1), exponent - 1), head=power)
        if base.shape == SCALAR:
            _compare_bases(knowledge, base, exponent)
        return
    if base.shape == SCALAR:
        knowledge.learn(
            knowledge.law("power_sign", ">", base, exponent) or knowledge.law("power_sign", ">=", base, exponent)
        )
    n = exponent.constant
    if isinstance(n, int):
        _study_fixed_power(knowledge, base, n)
    elif not _split_base(knowledge, base, exponent) and not _split_exponent(knowledge, base, exponent):
        if base.shape == SCALAR:
            _study_scalar_power(knowledge, base, exponent)
        else:
            _study_matrix_power(knowledge, base, exponent)


def _study_fixed_power(knowledge: Knowledge, base: Poly, n: int) -> None:
    exponent, terms = Poly.of(n), len(base.terms)
    if base.shape == SCALAR:
        _compare(knowledge, base, exponent)
        if n % 2 == 0 and (halves := _add_exponents(knowledge, base, Poly.of(n // 2), Poly.of(n // 2))):
            knowledge.learn(added(">=", (1, halves), (1, by("square", t.power(base, Poly.of(n // 2))))), generation=0)
    else:
        _study_matrix_norms(knowledge, base, exponent)
    if n < 40 and (comb(n + terms - 1, n) if base.shape == SCALAR else terms**n) <= MAX_EXPANDED_TERMS:
        for k in range(3, n + 1):
            knowledge.add(_add_exponents(knowledge, base, Poly.of(1), Poly.of(k - 1)), head=t.power(base, Poly.of(k)))


def _split_exponent(knowledge: Knowledge, base: Poly, exponent: Poly) -> bool:
    """Bring the powers of one base down to a common exponent."""
    power, (rest, place) = t.power(base, exponent), offset(exponent)
    places = [
        offset(a.args[1])[1] for a in knowledge.of_kind("power") if a.args[0] == base and offset(a.args[1])[0] == rest
    ]
    is_summed = any(str(name.text).startswith("new") for name in exponent.free) and any(
        c < 0 for c in rest.terms.values()
    )
    if rest and (place >= 1 or min(places) <= place - 1 or (is_summed and place > -2)):
        step = max(1, int(place - max(min(places), 0))) if place > 1 else 1
        if step < 40 and knowledge.learn(_add_exponents(knowledge, base, Poly.of(step), exponent - step), head=power):
            return True
    if not rest or base.shape != SCALAR:
        return False
    # A sum of exponents is split only where the parts are of use by themselves.
    others = [e for b, e in _powers(knowledge) if b == base and e != exponent and e.constant is None]
    for part in others:
        is_part = all(0 < Fraction(c, exponent.terms.get(term, -c)) <= 1 for term, c in part.terms.items())
        if is_part and knowledge.learn(_add_exponents(knowledge, base, part, exponent - part), head=power):
            return True
    if all(c < 0 for c in rest.terms.values()) and not place:
        both = _add_exponents(knowledge, base, exponent, -exponent)
        if knowledge.learn(both, head=power * t.power(base, -exponent)):
            return knowledge.learn(knowledge.law("unique_inverse", t.power(base, -exponent), power), head=power)
    return False


def _compare(knowledge: Knowledge, base: Poly, exponent: Poly) -> None:
    _compare_bases(knowledge, base, exponent)
    for other, other_exponent in _powers(knowledge)[: 2 * MAX_COMPARED]:
        # Two powers with nothing in common are compared through a third.
        is_fixed = isinstance(exponent.constant, int) and isinstance(other_exponent.constant, int)
        if other_exponent != exponent and (
            other == base or (is_fixed and knowledge.law("monotone_base", ">=", other, base, other_exponent))
        ):
            _compare_exponents(knowledge, base, exponent, other_exponent)
    if exponent.constant is not None or not t.is_whole(exponent) or offset(exponent)[1] >= 0:
        _compare_exponents(knowledge, base, exponent, Poly.of(1))
    _compare_exponents(knowledge, base, exponent, Poly.of(0))


def _compare_exponents(knowledge: Knowledge, base: Poly, e: Poly, f: Poly) -> None:
    for low, high in ((e, f), (f, e)):
        if rising := knowledge.law("rising_powers", ">=", base, low, high):
            knowledge.learn(knowledge.law("rising_powers", ">", base, low, high) or rising)
        knowledge.learn(knowledge.law("falling_powers", base, low, high))


def _advance_bounds(knowledge: Knowledge, base: Poly, exponent: Poly) -> None:
    """A bound with bᵉ, times b, is one with bᵉ⁺¹. Multiplying out a base of several terms hides that."""
    sign = knowledge.quick(Relation(base, ">=")) if len(base.terms) > 1 else None
    if sign is None or t.power(base, exponent + 1) not in [t.power(*other) for other in _powers(knowledge)]:
        return
    knowledge.learn(sign, generation=0)
    knowledge.refresh()
    holding = {bound: None for atom in t.power(base, exponent).atoms() for bound, _, _ in knowledge.by_atom[atom]}
    for bound in holding:
        if bound.cost <= 1 and bound.op != "=" and not bound.poly.free <= base.free | exponent.free:
            knowledge.learn(product([bound.fact, sign]), 1.01, generation=0)


def _study_scalar_power(knowledge: Knowledge, base: Poly, exponent: Poly) -> None:
    power, inner = t.power(base, exponent), single_atom(base)
    _compare(knowledge, base, exponent)
    _advance_bounds(knowledge, base, exponent)
    value, fraction = base.constant, exponent.constant
    if inner is not None and inner.op == "exp":
        knowledge.learn(by("power_of_exp", inner.args[0], exponent), head=power)
    elif inner is not None and inner.op == "power":
        knowledge.learn(knowledge.law("power_of_power", *inner.args, exponent), head=power)
    elif inner is not None and inner.op == "inverse":
        _flip_base(knowledge, inner.args[0], exponent)
    elif value is not None and value < 1 and any(b * base == Poly.of(1) for b, _ in _powers(knowledge)):
        _flip_base(knowledge, t.inverse(base), exponent)
    if fraction is not None and fraction.denominator < 8:
        knowledge.learn(
            knowledge.law("power_of_power", base, exponent, Poly.of(fraction.denominator)), 0.4, solve=False
        )
    if knowledge.of_kind("exp") and len(base.terms) > 1:
        growth = t.exp(base - 1)
        knowledge.learn(by("exp_tangent", base - 1), generation=0)
        if (below := knowledge.law("monotone_base", ">=", base, growth, exponent)) is not None:
            knowledge.learn(added(">=", (1, below), (-1, by("power_of_exp", base - 1, exponent))))


def _study_matrix_power(knowledge: Knowledge, base: Poly, exponent: Poly) -> None:
    power, one = t.power(base, exponent), Poly.of(1)
    before, after = _add_exponents(knowledge, base, one, exponent), _add_exponents(knowledge, base, exponent, one)
    if before and after:
        longest = Poly(base.shape, [(max(base.terms, key=lambda term: len(term[1])), 1)])
        knowledge.learn(added("=", (1, before), (-1, after)), head=power * longest, generation=0)
    _study_matrix_norms(knowledge, base, exponent)


def _study_matrix_norms(knowledge: Knowledge, base: Poly, exponent: Poly) -> None:
    kinds = dict.fromkeys(atom.args[0] for atom in knowledge.of_kind("norm") if atom.args[1].shape != SCALAR)
    for kind in kinds:
        knowledge.learn(knowledge.law("norm_of_power", "2" if kind == "F" else kind, base, exponent), 0.5)
