"""Roots, and powers whose exponents are symbolic or large."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import comb, lcm

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation, non_negative
from proofcheck.kernel.polynomials import ONE, SCALAR, Atom, Poly
from proofcheck.prove.facts.fact import Fact, added, by, is_absolute, offset, product, prove_each, single_atom
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.monotonicity import MAX_COMPARED, either_way, monotone
from proofcheck.prove.triggers.records import BoundTrigger, Proposals, Side, Trigger

MAX_EXPANDED_TERMS = 130
LARGEST_DEGREE = 12  # of a root
HALF = Poly.of(Fraction(1, 2))


def base_and_exponent(atom: Atom) -> tuple[Poly, Poly]:
    return (atom.operand, HALF) if atom.op == "sqrt" else (atom.base, atom.exponent)


def _scalar_powers(atoms: Sequence[Atom]) -> list[tuple[Poly, Poly]]:
    return [base_and_exponent(atom) for atom in atoms if atom.op in ("sqrt", "power") and atom.shape == SCALAR]


def _powers(known: Known) -> list[tuple[Poly, Poly]]:
    return _scalar_powers([*known.of_kind("sqrt"), *known.of_kind("power")])


def other_powers(known: Known, atom: Atom, side: Side, others: Sequence[Atom]) -> Proposals:
    """Those with the same exponent, and those with the same base."""
    if atom.shape != SCALAR:
        return
    (base, exponent), powers = base_and_exponent(atom), _scalar_powers(others)
    for other in [b for b, e in powers if e == exponent][:MAX_COMPARED]:
        yield from monotone(known, "monotone_base", side, base, other, exponent)
    for other in [e for b, e in powers if b == base][: 2 * MAX_COMPARED]:
        low, high = (exponent, other) if side == "upper" else (other, exponent)
        yield from _ordered_powers(known, base, low, high)


def _ordered_powers(known: Known, base: Poly, e: Poly, f: Poly) -> Proposals:
    """baseᵉ ≤ baseᶠ."""
    if rising := known.law("rising_powers", ">=", base, e, f):
        yield Proposal(known.law("rising_powers", ">", base, e, f) or rising)
    yield Proposal(known.law("falling_powers", base, f, e))


def _stated_upper_bounds(known: Known, base: Poly) -> list[Poly]:
    """What the hypotheses say, in so many words, that the base is below."""
    atom = single_atom(base)
    if atom is None:
        epsilon = known.scope.small
        return [t.at(epsilon, base, Poly.of(0)) + 1] if epsilon and epsilon in base.free else []
    entries = known.by_atom.get(atom, ()) if atom.op == "norm" else ()
    bounds = (
        b.poly * Fraction(-1, c) + base
        for b, monomial, c in entries
        if monomial == ((atom, 1),) and c < 0 and b.cost < 2
    )
    return [p for p in bounds if len(p.terms) <= 2 and all(a.op != "norm" for a in p.atoms())][:2]


def _simpler_bases(known: Known, base: Poly, exponent: Poly) -> Proposals:
    for other in dict.fromkeys([Poly.of(1), *_stated_upper_bounds(known, base)]):
        yield from either_way(known, "monotone_base", base, other, exponent)


def _simpler_powers(known: Known, base: Poly, exponent: Poly) -> Proposals:
    yield from _simpler_bases(known, base, exponent)
    exponents = []
    if isinstance(exponent.constant, int):
        # Two powers with nothing in common are compared through a third.
        fixed = [(b, e) for b, e in _powers(known)[: 2 * MAX_COMPARED] if isinstance(e.constant, int)]
        unlike = [(b, e) for b, e in fixed if b != base and e != exponent]
        exponents += [e for b, e in unlike if known.law("monotone_base", ">=", b, base, e)]
    if exponent.constant is not None or not t.is_whole(exponent) or offset(exponent).constant >= 0:
        exponents.append(Poly.of(1))
    for other in (*exponents, Poly.of(0)):
        yield from _ordered_powers(known, base, exponent, other)
        yield from _ordered_powers(known, base, other, exponent)


def _split_base(known: Known, base: Poly, exponent: Poly) -> Fact | None:
    """(ab)ᵉ = aᵉbᵉ, for the first scalar factor a of the base."""
    coefficient, monomial, rest = t.content(base)
    scalars = [Poly.of(a) for a, n in monomial for _ in range(n)]
    if len(base.terms) == 1:
        scalars.insert(0, Poly.of(coefficient))
    else:
        rest *= coefficient
    first = next((p for p in scalars if p != Poly.of(1) and p != base), None)
    if first is None:
        return None
    scalars.remove(first)
    return known.law("power_of_product", first, t.multiply(scalars) * rest, exponent)


def root(known: Known, atom: Atom) -> Proposals:
    p = atom.operand
    yield Proposal(known.law("root", p), cost=0.4, solve=False)
    yield Proposal(known.law("power_sign", ">", p, HALF))
    yield from _simpler_bases(known, p, HALF)
    if len(p.terms) == 1:
        ((monomial, _),) = p.terms
        if p == t.of_monomial(monomial) and all(n % 2 == 0 for _, n in monomial):
            yield from _root_of_square(known, Poly.of(atom), t.of_monomial(tuple((a, n // 2) for a, n in monomial)))
        else:
            yield Proposal(_split_base(known, p, HALF), head=Poly.of(atom))
    if (inner := single_atom(p)) is not None and inner.op == "inverse":
        yield from _flip_base(known, inner.operand, HALF)
    elif inner is not None and inner.op in ("sqrt", "power") and _has_other_roots(known):
        yield Proposal(known.law("power_of_power", *base_and_exponent(inner), HALF), head=Poly.of(atom))
    yield Proposal(_by_common_root(known, p, Fraction(1, 2)), head=Poly.of(atom))


def _has_other_roots(known: Known) -> bool:
    return any(isinstance(atom.exponent.constant, Fraction) for atom in known.of_kind("power"))


def _by_common_root(known: Known, base: Poly, exponent: Fraction) -> Fact | None:
    """Each fractional power of one base becomes a whole power of one root: T^{2/3} is (T^{1/3})²."""
    fractions = [e.constant for b, e in _powers(known) if b == base and isinstance(e.constant, Fraction)]
    degree = lcm(exponent.denominator, *(fraction.denominator for fraction in fractions))
    count = int(exponent * degree)
    if not 1 < count <= 2 * LARGEST_DEGREE or degree > LARGEST_DEGREE:
        return None
    return known.law("power_of_power", base, Poly.of(Fraction(1, degree)), Poly.of(count))


def _root_of_square(known: Known, value: Poly, x: Poly) -> Proposals:
    """The value √(x²) is |x|."""
    size, square = t.absolute(x), by("euclidean_square", x)
    yield Proposal(square, cost=2, solve=False)
    undone = known.law("power_of_power", size, Poly.of(2), HALF)
    if undone and square.poly and single_atom(size):
        same = by("rewrite", t.sqrt(size * size), (size * size,), given=[square])
        yield Proposal(added("=", (1, undone), (-1, same)), head=value)
    else:
        yield Proposal(undone, head=None if square.poly else value)


def _flip_base(known: Known, base: Poly, exponent: Poly) -> Proposals:
    """(1/b)ᵉ is 1/bᵉ."""
    flipped, plain = t.power(t.inverse(base), exponent), t.power(base, exponent)
    both = known.law("power_of_product", base, t.inverse(base), exponent)
    if both is not None and known.reduce(base * t.inverse(base)) == Poly.of(1):
        yield Proposal(both, head=plain * flipped)
        yield Proposal(known.law("unique_inverse", plain, flipped), head=flipped)


def _add_exponents(known: Known, base: Poly, e: Poly, f: Poly) -> Fact | None:
    if t.is_whole(e) and t.is_whole(f):
        return known.law("add_exponents", "natural", base, e, f) or known.law("add_exponents", "invertible", base, e, f)
    return known.law("add_exponents", "positive", base, e, f) if base.shape == SCALAR else None


def power(known: Known, atom: Atom) -> Proposals:
    base, exponent, value = atom.base, atom.exponent, Poly.of(atom)
    if not base:
        yield Proposal(_add_exponents(known, base, Poly.of(1), exponent - 1), head=value)
        if base.shape == SCALAR:
            yield from _simpler_bases(known, base, exponent)
        return
    if base.shape == SCALAR:
        yield Proposal(known.law("power_sign", ">", base, exponent) or known.law("power_sign", ">=", base, exponent))
    if isinstance(exponent.constant, int):
        yield from _fixed_power(known, base, exponent.constant)
    elif split := _split_base(known, base, exponent) or _split_exponent(known, base, exponent):
        yield Proposal(split, head=value)
    elif base.shape != SCALAR:
        yield from _matrix_power(known, base, exponent)
    else:
        if _is_negated(exponent) and (both := _add_exponents(known, base, exponent, -exponent)):
            opposite = t.power(base, -exponent)
            yield Proposal(both, head=value * opposite)
            if flipped := known.law("unique_inverse", opposite, value):
                yield Proposal(flipped, head=value)
                return
        yield from _scalar_power(known, base, exponent)


def _is_negated(exponent: Poly) -> bool:
    return (ONE not in exponent.terms or exponent.constant is not None) and all(c < 0 for c in exponent.terms.values())


def _fixed_power(known: Known, base: Poly, n: int) -> Proposals:
    exponent, terms = Poly.of(n), len(base.terms)
    if base.shape == SCALAR:
        yield from _simpler_powers(known, base, exponent)
        if n % 2 == 0 and (halves := _add_exponents(known, base, Poly.of(n // 2), Poly.of(n // 2))):
            yield Proposal(added(">=", (1, halves), (1, by("square", t.power(base, Poly.of(n // 2))))), generation=0)
    else:
        yield from _norms_of_power(known, base, exponent)
    if n < 40 and (comb(n + terms - 1, n) if base.shape == SCALAR else terms**n) <= MAX_EXPANDED_TERMS:
        for k in range(3, n + 1):
            expanded = _add_exponents(known, base, Poly.of(1), Poly.of(k - 1))
            yield Proposal(expanded, head=t.power(base, Poly.of(k)), generation=0)


def _split_exponent(known: Known, base: Poly, exponent: Poly) -> Fact | None:
    """An equation that brings the powers of one base down to a common exponent."""
    rest, place = offset(exponent)
    if not rest:
        return None
    offsets = (offset(atom.exponent) for atom in known.of_kind("power") if atom.base == base)
    lowest = min((other_place for other_rest, other_place in offsets if other_rest == rest), default=place)
    has_new_variable = any(str(name.text).startswith("new") for name in exponent.free)
    is_summed = has_new_variable and any(c < 0 for c in rest.terms.values())
    if place >= 1 or lowest <= place - 1 or (is_summed and place > -2):
        step = max(1, int(place - max(lowest, 0))) if place > 1 else 1
        if step < 40 and (fact := _add_exponents(known, base, Poly.of(step), exponent - step)):
            return fact
    if base.shape != SCALAR:
        return None
    # A sum of exponents is split only where the parts are of use by themselves.
    for part in [e for b, e in _powers(known) if b == base and e != exponent and e.constant is None]:
        is_part = all(0 < Fraction(c, exponent.terms.get(term, -c)) <= 1 for term, c in part.terms.items())
        if is_part and (fact := _add_exponents(known, base, part, exponent - part)):
            return fact
    return None


def _advance_bounds(known: Known, base: Poly, exponent: Poly) -> Proposals:
    """A bound with bᵉ, times b, is one with bᵉ⁺¹. Multiplying out a base of several terms hides that."""
    sign = known.quick(Relation(base, ">=")) if len(base.terms) > 1 else None
    if sign is None or (base, exponent + 1) not in _powers(known):
        return
    yield Proposal(sign, generation=0)
    known.refresh()
    holding = {bound: None for atom in t.power(base, exponent).atoms() for bound, _, _ in known.by_atom[atom]}
    for bound in holding:
        if bound.cost <= 1 and bound.op != "=" and not bound.poly.free <= base.free | exponent.free:
            yield Proposal(product([bound.fact, sign]), cost=1.01, generation=0)


def _scalar_power(known: Known, base: Poly, exponent: Poly) -> Proposals:
    value, inner = t.power(base, exponent), single_atom(base)
    yield from _simpler_powers(known, base, exponent)
    yield from _advance_bounds(known, base, exponent)
    number, fraction = base.constant, exponent.constant
    if inner is not None and inner.op == "exp":
        yield Proposal(by("power_of_exp", inner.operand, exponent), head=value)
    elif inner is not None and (inner.op == "power" or (inner.op == "sqrt" and fraction is not None)):
        yield Proposal(known.law("power_of_power", *base_and_exponent(inner), exponent), head=value)
    elif inner is not None and inner.op == "inverse":
        yield from _flip_base(known, inner.operand, exponent)
    elif number is not None and number < 1 and any(b * base == Poly.of(1) for b, _ in _powers(known)):
        yield from _flip_base(known, t.inverse(base), exponent)
    if isinstance(number, int) and fraction is None:  # beside a power of 2, 6ⁿ is 2ⁿ 3ⁿ
        others = (b.constant for b, e in _powers(known) if e.free == exponent.free)
        if part := next((c for c in others if isinstance(c, int) and 1 < c < number and number % c == 0), None):
            yield Proposal(known.law("power_of_product", Poly.of(part), Poly.of(number // part), exponent), head=value)
    if isinstance(fraction, Fraction) and (whole_power := _by_common_root(known, base, fraction)):
        yield Proposal(whole_power, head=value)
    elif fraction is not None and fraction.denominator <= LARGEST_DEGREE:
        yield Proposal(known.law("power_of_power", base, exponent, Poly.of(fraction.denominator)), 0.4, solve=False)
    is_exponential = [part.op for part in base.atoms()] == ["exp"] and len(base.terms) == 1
    if not is_exponential and any(len(base.terms) > 1 or base.free & other.free for other in known.of_kind("exp")):
        yield Proposal(by("exp_tangent", base - 1), generation=0)
        yield Proposal(below_exponential(known, base, exponent))


def below_exponential(known: Known, base: Poly, exponent: Poly) -> Fact | None:
    """bᵉ ≤ exp((b - 1) e)."""
    signs = prove_each(known.side_condition, non_negative(base, exponent))
    if signs is None:
        return None
    given = [signs[0], by("exp_tangent", base - 1), signs[1]]
    below = by("monotone_base", ">=", base, t.exp(base - 1), exponent, given=given)
    return added(">=", (1, below), (-1, by("power_of_exp", base - 1, exponent)))


def _matrix_power(known: Known, base: Poly, exponent: Poly) -> Proposals:
    one = Poly.of(1)
    before, after = _add_exponents(known, base, one, exponent), _add_exponents(known, base, exponent, one)
    if before and after:
        longest = Poly(base.shape, [(max(base.terms, key=lambda term: len(term[1])), 1)])
        yield Proposal(added("=", (1, before), (-1, after)), head=t.power(base, exponent) * longest, generation=0)
    yield from _norms_of_power(known, base, exponent)


def _norms_of_power(known: Known, base: Poly, exponent: Poly) -> Proposals:
    for kind in dict.fromkeys(atom.kind for atom in known.of_kind("norm") if not is_absolute(atom)):
        yield Proposal(known.law("norm_of_power", "2" if kind == "F" else kind, base, exponent), cost=0.5)


TRIGGERS = (
    Trigger("sqrt", root),
    Trigger("power", power),
    BoundTrigger("sqrt", other_powers),
    BoundTrigger("power", other_powers),
)
