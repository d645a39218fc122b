"""Infinite sums."""

from __future__ import annotations

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Property
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly
from proofcheck.kernel.theories.series import converges
from proofcheck.prove.facts.fact import Fact, added, by_law, single_atom
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.records import PropertyTrigger, Proposals, Trigger
from proofcheck.prove.triggers.sums import body_at, in_range


def _ratio(body: Poly, j: Name) -> Poly | None:
    atom = single_atom(body)
    is_geometric = atom is not None and atom.op == "power" and atom.exponent == t.apply(j) and j not in atom.base.free
    return atom.base if atom and is_geometric else None


def geometric_convergence(known: Known, wanted: Property) -> Fact | None:
    j = known.scope.fresh()
    ratio = _ratio(wanted.at(t.apply(j))[0], j)
    return (ratio and by_law(known.derive, "geometric_converges", known.scope.kind, j, ratio)) or None


def _as_multiple(p: Poly, j: Name) -> tuple[Poly, Poly, Poly] | None:
    """Constants on the left and the right of a part that depends on j."""
    moving = list(dict.fromkeys(atom for atom in p.atoms() if j in atom.free))
    if len(moving) != 1 or (moving[0].shape != SCALAR and len(p.terms) != 1):
        return None
    core, one = Poly.of(moving[0]), Poly.of(1)
    if core.shape == SCALAR:
        left = Poly(
            p.shape, (((tuple(x for x in m if x != (moving[0], 1)), word), c) for (m, word), c in p.terms.items())
        )
        return (left, core, one) if left * core == p else None
    (((monomial, word), c),) = p.terms.items()
    place = word.index(moving[0])
    left, right = (t.multiply(map(Poly.of, letters)) for letters in (word[:place], word[place + 1 :]))
    return (t.of_monomial(monomial) * c * left, core, right) if j not in right.free else None


def series(known: Known, atom: Atom) -> Proposals:
    j, value = known.scope.fresh(), Poly.of(atom)
    if known.scope.is_in_sum or known.scope.small or known.reduce(value) != value:
        return
    body, inner = body_at(atom, j), known.under(in_range(j, None))
    inner.focus(body)
    parts = _as_multiple(inner.reduce(body), j)
    if parts and parts[1] != body and (multiple := known.law("series_of_multiples", j, body, *parts)):
        yield Proposal(multiple, head=value)
        return
    if ratio := _ratio(body, j):
        yield Proposal(
            known.law("geometric_series", j, ratio), 0.5, solve=ratio.shape != SCALAR or len(ratio.terms) == 1
        )
        if ratio.shape != SCALAR:
            yield Proposal(
                known.law("unique_inverse", t.identity(ratio.shape) - ratio, value),
                head=t.inverse(t.identity(ratio.shape) - ratio),
            )
    if known.generation(atom):
        return
    others = [body_at(a, j) for a in known.of_kind("series") if a.shape == SCALAR and a is not atom]
    for kind in dict.fromkeys(a.kind for a in known.of_kind("norm") if atom in a.inner):
        size = t.norm(kind, body)
        inner.focus(size)
        bounds = [size, *others, *(size + fact.poly for fact in inner.upper_bounds(size))]
        yield from _compared(known, j, bounds, "series_triangle", kind, j, body)
    if atom.shape == SCALAR:
        bounds = [*others, *(body + fact.poly for fact in inner.upper_bounds(body))]
        yield from _compared(known, j, bounds, "series_comparison", j, body)
        for count in [Poly.of(0), Poly.of(1), *(a.count for a in known.of_kind("sum"))]:
            yield Proposal(known.law("partial_sum", j, body, count), generation=1)


def shifts(known: Known, atom: Atom) -> Proposals:
    """After its first term, a series may be a multiple of another in play, as a discounted return is."""
    j, others = known.scope.fresh(), [a for a in known.of_kind("series") if a is not atom and a.shape == atom.shape]
    if not others or known.scope.is_in_sum or known.scope.small:
        return
    body, inner = body_at(atom, j), known.under(in_range(j, None))
    later = t.at(j, body, t.apply(j) + 1)
    inner.focus(later)
    simpler = inner.reduce(later)
    c, common, _ = t.content(simpler) if simpler else (0, (), simpler)
    factor = t.of_monomial(tuple(each for each in common if j not in each[0].free)) * c
    for other in (body_at(a, j) for a in others):
        left = next((each for each in (factor, -factor, Poly.of(1)) if each * other == simpler), None)
        if left and (same := known.law("series_of_multiples", j, later, left, other, Poly.of(1))):
            first = known.law("first_term", j, body)
            yield Proposal(first and added("=", (1, first), (1, same)), solve=False, generation=1)


def _compared(known: Known, j: Name, bounds: list[Poly], law: str, *arguments: object) -> Proposals:
    """The law, with each bound on the terms whose own series converges as its last argument."""
    for bound in bounds:
        parts = _as_multiple(bound, j)
        if parts and parts[1] != bound:
            yield Proposal(known.law("multiples_converge", j, bound, *parts))
    for bound in [bound for bound in dict.fromkeys(bounds) if known.quick(converges(j, bound))]:
        yield Proposal(by_law(known.derive, law, *arguments, bound), generation=1)


TRIGGERS = (Trigger("series", series), Trigger("series", shifts), PropertyTrigger("converges", geometric_convergence))
