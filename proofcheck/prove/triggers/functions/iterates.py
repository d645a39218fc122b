"""Iterates of a map. Equations bring them to one form, with single applications outermost: T(Tᵏ x)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Relation, assignment, replaced
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly, quotient
from proofcheck.kernel.theories.functions.iterates import iterate
from proofcheck.prove.facts.fact import Fact, added, atoms_in, offset, single_atom
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.monotonicity import MAX_COMPARED
from proofcheck.prove.triggers.records import Proposals, Trigger

MAX_WRITTEN_OUT = 6  # applications
ONE = Poly.of(1)


@dataclass(frozen=True)
class _Map:
    """The map of an iterate, at a variable that is the same for all of them."""

    u: Name
    body: Poly

    @staticmethod
    def of(atom: Atom) -> _Map:
        u = Name("a point", shape=atom.shape)
        return _Map(u, t.at(atom.variable, atom.body, t.apply(u)))

    def __call__(self, point: Poly, count: Poly = ONE) -> Poly:
        return iterate(self.u, self.body, count, point)

    def in_turn(self, known: Known, later: Poly, earlier: Poly, start: Poly) -> Fact | None:
        return known.law("add_iterations", self.u, self.body, later, earlier, start)

    def iterates(self, known: Known) -> list[Atom]:
        return [atom for atom in known.of_kind("iterate") if _Map.of(atom) == self]


def _points(known: Known, atom: Atom) -> list[Poly]:
    """Those at which the map may be known: 0, and the names and values of maps in play."""
    named = (a for a in known.atoms if a.op == "apply" and a.shape == atom.shape and not t.is_whole(Poly.of(a)))
    return [Poly(atom.shape), *map(Poly.of, named)][: 3 * MAX_COMPARED]


def _fixed_points(known: Known, atom: Atom) -> list[Poly]:
    step = _Map.of(atom)
    return [w for w in _points(known, atom) if known.reduce(w) == w and not known.reduce(step(w) - w)]


def equations(known: Known, atom: Atom) -> Proposals:
    fact = next(filter(None, _simpler_forms(known, atom)), None)
    yield Proposal(fact, head=Poly.of(atom), generation=known.generation(atom))


def _simpler_forms(known: Known, atom: Atom) -> Iterator[Fact | None]:
    step, (count, start) = _Map.of(atom), atom.operands
    if not t.is_whole(count):
        return
    if not known.reduce(step(start) - start):
        yield known.law("iterate_fixed_point", step.u, step.body, count, start)
    if (inner := single_atom(start)) is not None and inner.op == "iterate" and _Map.of(inner) == step:
        yield step.in_turn(known, count, *inner.operands)
    earlier = (*_points(known, atom), *(Poly.of(a) for a in atoms_in([start]) if a.shape == atom.shape))
    for x in (x for x in earlier if x != start and known.reduce(step(x)) == start):
        inside, outside = step.in_turn(known, count, ONE, x), step.in_turn(known, ONE, count, x)
        yield inside and outside and added("=", (1, inside), (-1, outside))
    rest, place = offset(count)
    places = (offset(other.operands[0]) for other in step.iterates(known))
    lowest = min(other_place for other_rest, other_place in (*places, (rest, place)) if other_rest == rest)
    if lowest - MAX_WRITTEN_OUT < place <= MAX_WRITTEN_OUT and (place >= 1 or lowest < place):
        yield step.in_turn(known, ONE, count - 1, start)


def _lipschitz_constants(known: Known, step: _Map, v: Name) -> Iterator[tuple[str, Poly]]:
    """The norm and the constant of each hypothesis that has the form of a Lipschitz bound for this map."""
    points = t.apply(step.u), t.apply(v)
    for premise in known.scope.premises:
        formula = premise.fact.formula
        if not isinstance(formula, Forall) or [each.shape for each in formula.variables] != [v.shape] * 2:
            continue
        if formula.premises or any(each.kind == "whole" for each in formula.variables):
            continue
        claim = replaced(formula.conclusion, assignment(formula.variables, points))
        if not isinstance(claim, Relation) or claim.op != ">=":
            continue
        for kind in dict.fromkeys(atom.kind for atom in claim.poly.atoms() if atom.op == "norm"):
            bound = claim.poly + t.norm(kind, step.body - step(points[1]))
            ((distance, _),) = t.norm(kind, points[0] - points[1]).terms
            parts = [(quotient(monomial, distance), Fraction(c)) for (monomial, _), c in bound.terms.items()]
            if all(monomial is not None for monomial, _ in parts):
                constant = Poly(SCALAR, (((monomial or (), ()), c) for monomial, c in parts))
                if constant.free.isdisjoint((step.u, v)):
                    yield kind, constant


def _comparisons(known: Known, atom: Atom) -> Iterator[tuple[Poly, Poly, Poly]]:
    """A count, and two points that it takes to this iterate and to another point in play."""
    step, (count, start) = _Map.of(atom), atom.operands
    yield from ((count, start, w) for w in _fixed_points(known, atom))
    for other in [other for other in step.iterates(known) if not known.generation(other)][:MAX_COMPARED]:
        other_count, other_start = other.operands
        if other is not atom and known.quick(Relation(other_count - count, ">=")):
            yield count, start, step(other_start, other_count - count)
    if any(other in known.atoms for other in step(Poly.of(atom)).atoms()):
        yield count, start, step(start)


def contraction(known: Known, atom: Atom) -> Proposals:
    if known.generation(atom) or not t.is_whole(atom.operands[0]):
        return
    step, v = _Map.of(atom), Name("another point", shape=atom.shape)
    for kind, constant in _lipschitz_constants(known, step, v):
        for count, x, y in _comparisons(known, atom):
            if x != y:
                law = known.law("iterate_lipschitz", kind, step.u, v, step.body, constant, count, x, y)
                yield Proposal(law, generation=1)


TRIGGERS = (Trigger("iterate", equations), Trigger("iterate", contraction))
