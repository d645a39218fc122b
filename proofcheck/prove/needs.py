"""What a search that failed was stuck on, as conditions in the step's own notation."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, TypeAlias, cast

from proofcheck.certify.lowering import Unsupported
from proofcheck.certify.premises import hypotheses_of, statement_of
from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Step
from proofcheck.kernel import Rejected
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Poly, quotient
from proofcheck.prove.facts.budget import Exhausted
from proofcheck.prove.facts.fact import atoms_in
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.knowledge import Knowledge
from proofcheck.prove.to_claims import ToClaims

Kind: TypeAlias = Literal["bound", "side condition"]
MAX_NEEDS = 8
MAX_TERMS = 8
MAX_WORK = 2_000


@dataclass(frozen=True)
class Need:
    """A condition that the search could neither show nor rule out.

    A "bound" is what was left of the goal when its smaller side had been bounded from above. A "side condition" kept
    a law or a hypothesis from being used. Either is only a candidate: the step holds if `condition` does when a
    search proves it with that among its conditions.
    """

    condition: n.Relation
    kind: Kind


def needs_of(step: Step, scope: GoalContext) -> tuple[Need, ...]:
    statement = statement_of(step)
    names = hypotheses_of(step.context).names | statement.names
    to_claims = ToClaims(step.context, names, () if step.relation is None else step.relation.operands)
    needs: dict[Relation, Need] = {}
    with suppress(Rejected, Exhausted, RecursionError):
        knowledge = Knowledge(scope.afresh(MAX_WORK), 0)
        for relation, kind in _candidates(knowledge, statement.claim):
            is_new = relation not in needs and relation != statement.claim
            if (
                is_new
                and _is_plain(relation)
                and not knowledge.quick(relation)
                and not knowledge.quick(relation.negation)
            ):
                with suppress(Unsupported):  # it may speak of a variable that the search introduced
                    needs[relation] = Need(_written(to_claims, relation), kind)
    return tuple(needs.values())[:MAX_NEEDS]


def _candidates(knowledge: Knowledge, claim: Relation) -> Iterator[tuple[Relation, Kind]]:
    knowledge.focus(claim.poly)
    unmet = list(knowledge.unmet)
    if claim.op in (">=", ">"):
        p = knowledge.reduce(claim.poly)
        for rest in filter(None, reversed(list(_remainders(knowledge, p)))):
            yield Relation(_without_common_factors(knowledge, rest, claim.op), claim.op), "bound"
    for relation in unmet:
        yield relation, "side condition"


def _remainders(knowledge: Knowledge, p: Poly) -> Iterator[Poly]:
    """p, and what is left of it as its smaller side is bounded ever more loosely, until the bounds go in a circle."""
    yield p
    _, smaller = _sides(p)
    before, gone = set(smaller.atoms()), set[Atom]()
    for slack in knowledge.upper_bounds(smaller):
        atoms = set((smaller + slack.poly).atoms())
        if not gone.isdisjoint(atoms):
            return
        before, gone = atoms, gone | (before - atoms)
        yield p - slack.poly


def _is_plain(relation: Relation) -> bool:
    """Whether a reader could take it for a condition."""
    p = relation.poly
    return p.constant is None and len(p.terms) <= MAX_TERMS and all(atom.op != "big_o" for atom in atoms_in([p]))


def _without_common_factors(knowledge: Knowledge, p: Poly, op: str) -> Poly:
    """Those that cannot change its sign, so that ‖x‖ - ‖A‖‖x‖ ≥ 0 becomes 1 - ‖A‖ ≥ 0."""
    _, common, _ = t.content(p)
    harmless = [(1, True)] if op == ">" else [(1, True), (1, False)]
    divisor = tuple(factor for factor in common if knowledge.sign((factor,)) in harmless)
    return Poly(SCALAR, (((quotient(monomial, divisor) or (), ()), c) for (monomial, _), c in p.terms.items()))


def _sides(p: Poly) -> tuple[Poly, Poly]:
    """Two sums with positive coefficients, whose difference is p."""
    larger = Poly(p.shape, ((term, c) for term, c in p.terms.items() if c > 0))
    return larger, larger - p


def _written(to_claims: ToClaims, relation: Relation) -> n.Relation:
    larger, smaller = _sides(relation.poly)
    if larger.free:
        return n.Relation(to_claims.term(larger), cast(n.Sign, relation.op), to_claims.term(smaller))
    return n.Relation(to_claims.term(smaller), cast(n.Sign, relation.op.replace(">", "<")), to_claims.term(larger))
