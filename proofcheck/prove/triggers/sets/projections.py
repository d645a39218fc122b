"""Projections on convex sets, and the members of those."""

from __future__ import annotations

from fractions import Fraction
from itertools import permutations

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import FALSE, Forall, Formula, Property, Relation, assignment, replaced
from proofcheck.kernel.polynomials import SCALAR, Atom, Poly, quotient
from proofcheck.prove.facts.fact import (
    Fact,
    Prover,
    added,
    assume,
    by,
    combine,
    is_zero,
    product,
    prove_each,
    single_atom,
)
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.records import Proposals, Trigger
from proofcheck.prove.triggers.sets.shapes import is_euclidean_square

MAX_MEMBERS = 5


def nearest_point(known: Known, atom: Atom) -> Proposals:
    """The variational inequality at each member in play, and the bounds on distances that follow from it."""
    for projection in [each for each in known.properties if each.name == "projection"] if atom.operands else ():
        image, x = Poly.of(atom), atom.operands[-1]
        if x.shape != projection.variables[0].shape or projection.at(x)[0] != image or known.generation(atom):
            continue
        # That the image is a member is part of the problem, so hypotheses on the set's members apply to it.
        known.generations.update(dict.fromkeys(projection.at(image)[1].atoms(), 0))
        if at_itself := known.law("obtuse_angle", projection, x, x):
            yield Proposal(vanishes(x - image, at_itself), head=image)
            return
        for member in _members(known, projection, atom)[:MAX_MEMBERS]:
            if member == image or not (angle := known.law("obtuse_angle", projection, x, member)):
                continue
            yield Proposal(angle, cost=0.5, generation=1)
            other = single_atom(member)
            is_image = other is not None and other.op == "apply" and other.name == atom.name
            if not is_image or any(each is other for each in x.atoms()):
                yield from _closer(image - member, x - member, angle)
            if other and is_image and (back := known.law("obtuse_angle", projection, other.operands[-1], image)):
                yield from _closer(image - member, x - other.operands[-1], added(">=", (1, angle), (1, back)))


def _members(known: Known, projection: Property, image: Atom) -> list[Poly]:
    """Other projections, and the points that the problem places in the set."""
    names = {atom.name for atom in projection.terms[1].atoms() if atom.op == "apply"}
    own = [atom for atom in known.of_kind("apply") if atom.operands and not known.generation(atom)]
    points = [Poly.of(atom) for atom in own if atom.name == image.name]
    points += [atom.operands[-1] for atom in own if atom.name in names]
    wanted = frozenset().union(*(known.reduce(p).free for p in known.wanted))
    return sorted(dict.fromkeys(points), key=lambda p: not p.free <= wanted)


def _closer(near: Poly, far: Poly, angle: Fact) -> Proposals:
    """From ⟨far - near, near⟩ ≥ 0, that ‖near‖ ≤ ‖far‖."""
    small, large = t.norm("2", near), t.norm("2", far)
    squares = with_squares(large * large - small * small, added(">=", (2, angle), (1, by("square", far - near))))
    yield Proposal(added(">=", (1, squares), (-1, expansion(large * large))), cost=0.5, generation=1)
    denial = assume(Relation(small - large, ">"))
    both = added(">", (1, denial), (2, _not_negative(large)))
    absurd = combine(FALSE, (1, product([denial, both])), (1, squares))
    yield Proposal(by("contradiction", Relation(large - small, ">="), given=[absurd]), cost=0.5, generation=1)


def _not_negative(size: Poly) -> Fact:
    return by("sign", size) if size else combine(Relation(size, ">="))


def expansion(p: Poly) -> Fact:
    """p - expanded(p) = 0."""
    equations = [(1, combine(Relation(Poly(SCALAR), "=")))]
    while square := next(((m, c, a) for (m, _), c in p.terms.items() for a, n in m if is_euclidean_square(a, n)), None):
        monomial, c, atom = square
        rest = t.of_monomial(quotient(monomial, ((atom, 2),)) or ()) * c
        equation = by("scale", rest, Poly.of(1), given=[by("euclidean_square", atom.operand)])
        equations.append((1, equation))
        p -= equation.poly
    return added("=", *equations)


def with_squares(p: Poly, fact: Fact) -> Fact:
    """p ≥ 0, from the same with its squared norms expanded."""
    return combine(Relation(p, ">="), (1, fact), (1, expansion(p)))


def vanishes(v: Poly, fact: Fact) -> Fact:
    """v = 0, from -⟨v, v⟩ ≥ 0."""
    size = t.norm("2", v)
    denial = assume(Relation(size, ">"))
    absurd = combine(FALSE, (1, product([denial, denial])), (1, with_squares(-size * size, fact)))
    return is_zero("2", v, by("contradiction", Relation(-size, ">="), given=[absurd]))


def between(scope: GoalContext, wanted: Formula, values: tuple[Poly, Poly, Poly], prover: Prover) -> Fact | None:
    """That θu + (1 - θ)v is in a convex set, for these values of u, v and θ."""
    for premise in scope.premises:
        formula = premise.fact.formula
        if isinstance(formula, Forall) and [v.shape for v in formula.variables] == [p.shape for p in values]:
            if any(variable.kind == "whole" for variable in formula.variables):
                continue
            chosen = assignment(formula.variables, values)
            if replaced(formula.conclusion, chosen) == wanted:
                premises = prove_each(prover, (replaced(each, chosen) for each in formula.premises))
                return None if premises is None else by("instantiate", *values, given=[premise.fact, *premises])
    return None


def convex_combination(known: Known, atom: Atom) -> Proposals:
    """A sum that a map is applied to, or whose membership is in question, may lie between two members."""
    if not atom.operands or len(atom.operands[-1].terms) < 2 or known.generation(atom):
        return
    point = atom.operands[-1]
    for convex in [each for each in known.properties if each.name == "convex set"]:
        member = single_atom(convex.at(point)[0]) if convex.variables[0].shape == point.shape else None
        if member is None or t.is_whole(point) or known.quick(wanted := Relation(Poly.of(member), ">")):
            continue
        others = [
            each.operands[-1] for each in known.of_kind("apply") if each.name == member.name and each is not member
        ]
        shares = ((u, v, _ratio(point - v, u - v)) for u, v in permutations(others[:MAX_MEMBERS], 2))
        facts = (between(known.scope, wanted, (u, v, share), known.derive) for u, v, share in shares if share)
        yield Proposal(next(filter(None, facts), None), generation=1)


def _ratio(p: Poly, q: Poly) -> Poly | None:
    """A scalar c with p = c q, if a term of q shows it."""
    for (monomial, word), c in q.terms.items():
        parts = ((quotient(m, monomial), d) for (m, w), d in p.terms.items() if w == word)
        ratio = Poly(SCALAR, (((rest, ()), Fraction(d, c)) for rest, d in parts if rest is not None))
        if ratio * q == p:
            return ratio
    return None


TRIGGERS = (Trigger("apply", nearest_point), Trigger("apply", convex_combination))
