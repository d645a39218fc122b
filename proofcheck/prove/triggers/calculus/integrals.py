"""Equations between integrals: their values, integration by parts and by substitution, and their ranges."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations_with_replacement

from proofcheck.kernel import Rejected
from proofcheck.kernel import terms as t
from proofcheck.kernel.binding import rebuild
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Monomial, Name, Poly, quotient, total
from proofcheck.kernel.theories.calculus.differentiation import Maps, differentiated, fresh
from proofcheck.kernel.theories.calculus.integrals import leading_term
from proofcheck.kernel.theories.calculus.terms import inside, integral
from proofcheck.prove.facts.fact import Fact, added, atoms_in, by, is_absolute, single_atom
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.calculus.antiderivatives import antiderivative
from proofcheck.prove.triggers.calculus.conditions import MAX_DEPTH, law, maps_of, opened, shown
from proofcheck.prove.triggers.records import Proposals, Trigger

ORACLE_WORK = 20
MAX_INTEGRALS = 40


def replacing(p: Poly, values: dict[Atom, Poly]) -> Poly:
    """With these atoms replaced, wherever they stand."""

    def value(atom: Atom) -> Poly:
        if atom in values:
            return values[atom]
        return rebuild(atom, change) if any(old.free <= atom.free for old in values) else Poly.of(atom)

    def change(q: Poly) -> Poly:
        products = ([*(a for a, n in m for _ in range(n)), *word] for m, word in q.terms)
        units = (Poly.of(c) if word else t.identity(q.shape) * c for (_, word), c in q.terms.items())
        return total(q.shape, (t.multiply([*map(value, atoms), u]) for atoms, u in zip(products, units, strict=True)))

    return change(p)


def by_antiderivative(known: Known, x: Name, primitive: Poly, limits: tuple[Poly, ...]) -> Fact | None:
    name = "fundamental_theorem" if len(limits) == 2 else "integral_to_infinity"
    return law(known, name, x, primitive, *limits, maps_of(known.scope)) if limits else None


def _is_open(known: Known, atom: Atom) -> bool:
    is_affordable = known.scope.depth < MAX_DEPTH and len(known.of_kind("integral")) <= MAX_INTEGRALS
    return is_affordable and known.reduce(Poly.of(atom)) == Poly.of(atom)


def closed_form(known: Known, atom: Atom) -> Proposals:
    x, body = opened(atom)
    limits = atom.operands
    if not limits or not _is_open(known, atom) or any(name.domain for a in body.atoms() for name in _moving(x, a)):
        return
    known.budget.spend(ORACLE_WORK)
    if (primitive := antiderivative(x, _with_squares_expanded(x, body))) is None:
        yield from () if known.generation(atom) or body.shape != SCALAR else _with_a_power(known, atom)
        return
    divisors = (each.operand for each in primitive.atoms() if each.op == "inverse" and x not in each.free)
    if not all(divisor.shape != SCALAR or shown(known, Relation(divisor, "!=")) for divisor in divisors):
        return
    if fact := by_antiderivative(known, x, primitive := _with_real_logarithms(known, x, primitive, limits), limits):
        gap = body - differentiated(x, primitive, ()).value
        if not gap:
            yield Proposal(fact, head=Poly.of(atom))
        elif same := law(known, "integral_of_zero", x, gap, limits):
            yield Proposal(added("=", (1, fact), (1, same)), head=Poly.of(atom))


def _with_squares_expanded(x: Name, body: Poly) -> Poly:
    """‖u + x v‖² is a polynomial in x."""

    def factor(atom: Atom, n: int) -> Poly:
        is_square = atom.op == "norm" and n % 2 == 0 and x in atom.free
        if is_square and atom.kind == "2" and (p := atom.operand).shape[1] == UNIT:
            return t.multiply([p.T * p] * (n // 2))
        return t.of_monomial(((atom, n),))

    if body.shape != SCALAR:
        return body
    return total(SCALAR, (t.multiply(factor(*each) for each in m) * c for (m, _), c in body.terms.items()))


def _with_a_power(known: Known, atom: Atom) -> Proposals:
    """Integration by parts that lowers a power, as in a recurrence for the integrals of tⁿ eᵗ."""
    x, body = opened(atom)
    (monomial, _), *_ = body.terms
    for factor in (each for each in monomial if each[0].op in ("apply", "power")):
        other = antiderivative(x, t.of_monomial(quotient(monomial, (factor,)) or ()))
        if other is not None and len(monomial) > 1:
            fact = by_antiderivative(known, x, t.of_monomial((factor,)) * other, atom.operands)
            yield Proposal(fact, solve=False, generation=1)


def _moving(x: Name, atom: Atom) -> list[Name]:
    """The names that are applied to something that moves with x."""
    return [each.name for each in atoms_in([Poly.of(atom)]) if each.op == "apply" and x in each.free]


def _with_real_logarithms(known: Known, x: Name, primitive: Poly, limits: tuple[Poly, ...]) -> Poly:
    """SymPy writes log(x - 1) where 1 - x is the positive one."""
    logarithms = (atom for atom in atoms_in([primitive]) if atom.op == "log")
    negative = (atom for atom in logarithms if known.quick(Relation(-t.at(x, atom.operand, limits[0]), ">")))
    return replacing(primitive, {atom: t.log(-atom.operand) for atom in negative})


def simpler_integrand(known: Known, atom: Atom) -> Proposals:
    """Work out the derivatives, integrals and absolute values under the sign, and what hypotheses say of its maps."""
    x, body = opened(atom)
    limits, scope = atom.operands, known.scope
    parts = [each for each in atoms_in([body]) if x in each.free and each.operands]
    if not _is_open(known, atom) or not any(a.op in ("derivative", "integral", "norm", "step", "apply") for a in parts):
        return
    point = scope.fresh(x)
    inner = known.under(inside(point, limits))
    written = t.at(x, body, t.apply(point))
    inner.focus(written)
    values = {
        each: value
        for each in dict.fromkeys(written.atoms())
        if (value := inner.reduce(Poly.of(each))) != Poly.of(each) and _is_simpler(point, each, value)
    }
    if values:
        gap = t.at(point, written - replacing(written, values), t.apply(x))
        yield Proposal(law(known, "integral_of_zero", x, gap, limits), head=Poly.of(atom))


def _is_simpler(x: Name, atom: Atom, value: Poly) -> bool:
    def count(p: Poly) -> int:
        kinds = {"derivative": 100, "integral": 10, "norm": 1, "step": 1, "apply": 1}
        return sum(kinds.get(each.op, 0) for each in atoms_in([p]) if x in each.free and each.operands)

    return count(value) < count(Poly.of(atom))


def at_a_kink(known: Known, atom: Atom) -> Proposals:
    x, body = opened(atom)
    for kink in atoms_in([body]) if atom.operands and _is_open(known, atom) else ():
        if x in kink.free and (is_absolute(kink) or kink.op == "step"):
            with suppress(Rejected):
                degree, slope = leading_term(x, kink.operand)
                root = -t.at(x, kink.operand, Poly.of(0)) * t.inverse(slope)
                a, *end = atom.operands
                gaps = [root - a, *(b - root for b in end)]
                if degree == 1 and all(gap and known.quick(Relation(gap, ">=")) for gap in gaps):
                    yield Proposal(law(known, "join_ranges", x, body, a, (root, *end)), head=Poly.of(atom))
                    return


def by_parts(known: Known, atom: Atom) -> Proposals:
    """Towards lower derivatives of its maps. The fundamental theorem is the case with no other factor."""
    maps = maps_of(known.scope)
    if not maps or len(atom.operands) != 2 or not _is_open(known, atom):
        return
    x, body = opened(atom)
    for primitive in dict.fromkeys(_primitives(x, body, maps)):
        fact = by_antiderivative(known, x, primitive, atom.operands)
        if fact and not {atom, atom.transposed}.isdisjoint(atoms_in([fact.poly])):
            is_alone = Poly.of(atom).terms.keys() <= fact.poly.terms.keys()
            yield Proposal(fact, head=Poly.of(atom) if is_alone else None, solve=is_alone or fact.poly.shape != SCALAR)


def _primitives(x: Name, body: Poly, maps: Maps) -> Iterator[Poly]:
    primitives = {slope: value for value, slope in maps}
    ((monomial, _),) = body.terms
    for slope in atoms_in([body]):
        if slope.op != "apply" or slope.name not in primitives or x not in slope.free:
            continue
        value = t.apply(primitives[slope.name], *slope.operands)
        if value.shape == slope.shape:
            yield replacing(body, {slope: value})
        weighted = t.of_monomial(tuple(each for each in monomial if slope not in atoms_in([Poly.of(each[0])]))) * value
        yield from (weighted, value)
        if value.shape == slope.operands[-1].shape != SCALAR:
            with suppress(Rejected):
                yield differentiated(x, slope.operands[-1], maps).value.T * weighted


def ranges(known: Known, atom: Atom) -> Proposals:
    if len(atom.operands) != 2 or not _is_open(known, atom):
        return
    (x, body), (a, b) = opened(atom), atom.operands
    others = [other for other in known.of_kind("integral") if other is not atom and other.operands]
    is_forward, is_backward = (bool(known.quick(Relation(gap, ">="))) for gap in (b - a, a - b))
    is_second = a.key > b.key and any(other.operands == (b, a) for other in others)
    if not is_forward and (is_backward or is_second):
        yield Proposal(by("reverse_limits", x, body, a, b), head=Poly.of(atom))
    for other in (other for other in others if (other.variable, other.body) == (atom.variable, atom.body)):
        start, *end = other.operands
        if start == b and end != [a]:
            yield Proposal(law(known, "join_ranges", x, body, a, other.operands), generation=1)
        elif start == a or end == [b]:
            yield from _nested_ranges(known, atom, other)


def _nested_ranges(known: Known, atom: Atom, other: Atom) -> Proposals:
    """The difference of two integrals with a limit in common, where the problem has them both."""
    if known.generation(atom) or known.generation(other):
        return
    (x, body), (a, b), (start, *end) = opened(atom), atom.operands, other.operands
    joined = (a, (b, *end)) if start == a else (start, (a, b))
    yield Proposal(law(known, "join_ranges", x, body, *joined), solve=False, generation=1)


def substitutions(known: Known, atom: Atom) -> Proposals:
    """Bring each integral over another range, or with another argument, to the range of this one."""
    if len(atom.operands) != 2 or known.generation(atom) or not _is_open(known, atom):
        return
    maps, (a, b) = maps_of(known.scope), atom.operands
    for other in known.of_kind("integral"):
        if other is atom or len(other.operands) != 2 or known.generation(other) or not _is_open(known, other):
            continue
        x = fresh(atom.variable, atom.free | other.free)
        own, theirs = (t.at(each.variable, each.body, t.apply(x)) for each in (atom, other))
        arguments = {p: None for each in atoms_in([own]) for p in each.operands if x in p.free and p.shape == SCALAR}
        for inner in (p for p in arguments if p != t.apply(x)):
            ends = [t.at(x, inner, limit) for limit in (a, b)]
            if set(map(known.studied, ends)) == set(map(known.studied, other.operands)):
                fact = law(known, "affine_substitution", x, theirs, inner, a, b)
                fact = fact or law(known, "substitution", x, theirs, inner, a, b, maps)
                image = integral(x, theirs, *ends)
                yield Proposal(fact, head=image, generation=1)
                yield Proposal(by("reverse_limits", x, theirs, *ends) if fact and image != Poly.of(other) else None)


def term_by_term(known: Known, atom: Atom) -> Proposals:
    x, body = opened(atom)
    for inner in dict.fromkeys(body.atoms()):
        if inner.op == "sum" and t.is_whole(inner.count) and inner.shape == body.shape and _is_open(known, atom):
            j, term = opened(inner)
            summand = replacing(body, {inner: term})
            if t.summation(j, summand, inner.count) == body:
                yield Proposal(
                    law(known, "integral_of_sum", x, j, summand, inner.count, atom.operands), head=Poly.of(atom)
                )


def sign(known: Known, atom: Atom) -> Proposals:
    if atom.shape == SCALAR and known.generation(atom) <= 1 and _is_open(known, atom):
        yield Proposal(law(known, "monotone_integral", ">=", *opened(atom), atom.operands))


def cauchy_schwarz(known: Known, atom: Atom) -> Proposals:
    """For an integral that is squared or measured, between the integrals of two squares or of one."""
    is_squared = any(dict(monomial).get(atom, 0) > 1 for p in known.wanted for monomial, _ in p.terms)
    is_rooted = any(each.op == "sqrt" and each.height for each in atoms_in(known.wanted))
    if atom.shape != SCALAR or not (is_squared or is_rooted) or known.generation(atom):
        return
    alike = [each for each in known.of_kind("integral") if each.operands == atom.operands and each.shape == SCALAR]
    x = fresh(atom.variable, {name for each in alike for name in each.free})
    bodies = {each: t.at(each.variable, each.body, t.apply(x)) for each in alike}
    monomials = [next(iter(body.terms))[0] for each, body in bodies.items() if each is not atom]
    (mixed, _), *_ = bodies[atom].terms
    for first, second in combinations_with_replacement([*monomials, *_halves(mixed, monomials)], 2):
        weight = tuple((a, min(n, dict(second)[a])) for a, n in first if a in dict(second))
        f, g = (_square_root(quotient(each, weight) or ()) for each in (first, second))
        if f is not None and g is not None and t.of_monomial(weight) * f * g == bodies[atom] and f != g:
            fact = law(known, "integral_cauchy_schwarz", x, t.of_monomial(weight), f, g, atom.operands)
            yield Proposal(fact, generation=1)


def squared_slope(known: Known, atom: Atom) -> Proposals:
    """The integral of f'² bounds the square of the change in f."""
    if atom.shape != SCALAR or len(atom.operands) != 2 or known.generation(atom):
        return
    x, body = opened(atom)
    for _, slope in maps_of(known.scope):
        if slope.domain == (SCALAR,) and slope.shape == SCALAR and body == (f := t.apply(slope, t.apply(x))) * f:
            one = Poly.of(1)
            yield Proposal(law(known, "integral_cauchy_schwarz", x, one, f, one, atom.operands), generation=1)


def norm_of_integral(known: Known, atom: Atom) -> Proposals:
    """With Cauchy–Schwarz, this is Jensen's inequality for its square."""
    inner = single_atom(atom.operand)
    if inner is None or inner.op != "integral" or known.generation(atom):
        return
    x, body = opened(inner)
    size, one = t.norm(atom.kind, body), Poly.of(1)
    yield Proposal(law(known, "integral_triangle", atom.kind, x, body, size, inner.operands), generation=1)
    if any(dict(monomial).get(atom, 0) > 1 for p in known.wanted for monomial, _ in p.terms):
        yield Proposal(law(known, "integral_cauchy_schwarz", x, one, size, one, inner.operands), generation=1)


def _halves(mixed: Monomial, monomials: list[Monomial]) -> Iterator[Monomial]:
    """The other square, for each one that is in play."""
    square = tuple((atom, 2 * n) for atom, n in mixed)
    return (rest for each in monomials if (rest := quotient(square, each)) is not None and rest not in monomials)


def _square_root(monomial: Monomial) -> Poly | None:
    return None if any(n % 2 for _, n in monomial) else t.of_monomial(tuple((atom, n // 2) for atom, n in monomial))


def power_at_zero(known: Known, atom: Atom) -> Proposals:
    """An antiderivative brings in such a value at its lower limit."""
    if not atom.base and atom.shape == SCALAR:
        yield Proposal(known.law("power_of_zero", atom.exponent), head=Poly.of(atom))


_PROPOSERS = (closed_form, simpler_integrand, at_a_kink, term_by_term, substitutions, by_parts, ranges, sign)
TRIGGERS = (
    *(Trigger("integral", each) for each in (*_PROPOSERS, cauchy_schwarz, squared_slope)),
    Trigger("norm", norm_of_integral),
    Trigger("power", power_at_zero),
)
