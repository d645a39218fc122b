"""Lower bounds on a supremum or a largest term, and what hypotheses say of a sum over a finite set."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Formula, Property, Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Poly
from proofcheck.kernel.theories.sets.existence import EXISTS
from proofcheck.prove.facts.fact import Fact, Prover, added, assume, atoms_in, by, single_atom
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.records import PropertyTrigger, Proposals, Trigger
from proofcheck.prove.triggers.sets import witnesses
from proofcheck.prove.triggers.sets.extrema import HEADS, Extremum, for_some, guard_of, opened
from proofcheck.prove.triggers.sets.instances import instances, stated
from proofcheck.prove.triggers.sets.shapes import all_inside, applications, has_binder, solved

MAX_WITNESSES = 5
MAX_TRIED = 12
MAX_GENERATION = 2


def lower_bounds(known: Known, atom: Atom) -> Proposals:
    generation = known.generation(atom)
    if generation > MAX_GENERATION:
        return
    extremum, found = opened(atom), 0
    yield Proposal(_not_negative(known, extremum), generation=generation)
    if not known.reach and any(each.op == "sum" for each in all_inside(atom)):
        return  # each witness would bring in sums, which are expensive
    # What a body brings in meets the hypotheses on maps, unless it could bring in ever more binders.
    born = generation + 1 if has_binder(extremum.body) else generation
    for point, prover in list(_candidates(known, extremum).items())[:MAX_TRIED]:
        known.budget.spend()
        if fact := extremum.bound_at(point, known.scope, prover):
            yield Proposal(fact, cost=0.8, generation=born)
            found += 1
            if found == MAX_WITNESSES:
                return


def _candidates(known: Known, extremum: Extremum) -> dict[Poly, Prover]:
    """Each with the way to show that it meets the guard."""
    own = [atom for atom in known.atoms if known.generation(atom) == 0]
    first = known.scope.memory.setdefault((lower_bounds, known, extremum.atom), own)  # not what its witnesses bring

    def studied(formula: Formula) -> Fact | None:
        if not isinstance(formula, Relation):
            return None
        known.studied(formula.poly)
        return known.quick(formula) or (known.derive(formula) if known.reach or formula.op == "!=" else None)

    matched = witnesses.matched(extremum, first)
    points: dict[Poly, Prover] = {p: known.quick if single_atom(p) or t.is_whole(p) else studied for p in matched}
    for matrix, image in witnesses.rotated(extremum, first):
        if known.reduce(matrix.T * matrix) == t.identity(matrix.shape):
            points[image] = known.derive
    points |= dict.fromkeys(_in_ball(known, extremum, first), studied)
    if known.reach or not has_binder(extremum.body):
        points |= dict.fromkeys(witnesses.constructed(extremum), studied)
    unequal = any(relation.op == "!=" for relation in extremum.guard)
    others, shape = witnesses.members(extremum, first), extremum.variable.shape
    if not matched:
        others = [*witnesses.named(extremum, first), *others, Poly(shape), *([Poly.of(1)] if shape == SCALAR else [])]
    for point in others:
        points.setdefault(point, studied if unequal else known.quick)
    return points


def _in_ball(known: Known, extremum: Extremum, atoms: Sequence[Atom]) -> Iterator[Poly]:
    """Each vector in play, scaled by its norm or by the radius of a ball that it is in."""
    ball = witnesses.ball_of(extremum)
    if ball is None:
        return
    for p in witnesses.named(extremum, atoms):
        size = t.norm(ball.kind, p)
        radii = [given.poly + size for given in known.given if given.op == ">=" and given.poly.shape == SCALAR]
        scales = [
            known.reduce(size),
            *(each for each in radii if len(each.terms) == 1 and each.free.isdisjoint(p.free)),
        ]
        for scale in scales:
            if scale == Poly.of(1) or (p.shape != SCALAR and known.quick(Relation(scale, ">"))):
                yield ball.centre + ball.radius * t.inverse(scale) * p


def _not_negative(known: Known, extremum: Extremum) -> Fact | None:
    """For a supremum of norms, say."""
    each = opened(extremum.atom, "member")
    if not all(c > 0 and known.direction(monomial) > 0 for (monomial, _), c in each.body.terms.items()):
        return None

    def inside(formula: Formula) -> Fact | None:
        return assume(formula) if formula in each.guard else known.quick(formula)

    existence = each.has_member(known.scope, known.quick)
    bound = existence and each.bound_at(t.apply(each.variable), known.scope, inside)
    if existence is None or bound is None:
        return None
    signs = ((c, known.sign_fact(monomial)) for (monomial, _), c in each.body.terms.items())
    return for_some(existence, each.variable, each.guard, added(">=", (1, bound), *signs))


def facts_on(scope: GoalContext, atom: Atom, prover: Prover) -> Iterator[Fact]:
    """The premises on this very binder, such as that each row of a kernel adds up to 1."""

    def mentions(formula: Formula) -> bool:
        return isinstance(formula, Relation) and atom in atoms_in([formula.poly])

    names = {each.name for each in applications([atom])}
    for premise in scope.premises:
        inner = stated(premise.fact.formula)
        alike = (each for each in atoms_in([inner.poly]) if each.op == atom.op) if isinstance(inner, Relation) else ()
        if not premise.target and any(names <= each.free for each in alike):
            yield from instances(premise.fact, [atom], mentions, prover)


def stated_sums(known: Known, atom: Atom) -> Proposals:
    if any(not premise.is_lemma and _runs_inside(premise.fact.formula, "sum") for premise in known.scope.premises):
        facts = facts_on(known.scope, atom, known.quick)
        yield from (Proposal(fact, head=Poly.of(atom), generation=0) for fact in facts if len(fact.poly.terms) <= 2)


def stated_extrema(known: Known, atom: Atom) -> Proposals:
    """Such as a recursion for the error in the maximum norm."""
    if not known.generation(atom) and any(_runs_inside(each.fact.formula, atom.op) for each in known.scope.premises):
        yield from (Proposal(fact, 0.7, generation=1) for fact in facts_on(known.scope, atom, known.quick))


def _runs_inside(formula: Formula, op: str) -> bool:
    """Whether a variable of a quantified relation stands in the body of such a binder."""
    if not isinstance(formula, Forall) or not isinstance(formula.conclusion, Relation):
        return False
    binders = (atom for atom in atoms_in([formula.conclusion.poly]) if atom.op == op)
    return any(not atom.body.free.isdisjoint(formula.variables) for atom in binders)


def some_member(known: Known, wanted: Property) -> Fact | None:
    """A declared set has one, and so has a guard that holds at one of its ends, at 0 or at 1."""
    variable = wanted.variables[0]._replace(text="member")
    guard = guard_of(wanted.at(t.apply(variable)))
    for declared, fact in known.properties.items():
        if declared.name in ("set", "convex set") and declared.variables == wanted.variables:
            member = by("set_has_member", declared, variable, given=[fact])
            if member.formula == wanted:
                return member
    points = [Poly(variable.shape), *(p for relation in guard if (p := solved(relation.poly, variable)))]
    if variable.shape == SCALAR:
        points.append(Poly.of(1))
    return next(filter(None, (known.law("witness", variable, guard, point) for point in points)), None)


TRIGGERS = (
    *(Trigger(head, propose) for head in HEADS for propose in (stated_extrema, lower_bounds)),
    Trigger("sum", stated_sums),
    PropertyTrigger(EXISTS, some_member),
)
