"""Jensen's inequality for a convex map at an average of finitely many points."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation, free_names
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Monomial, Name, Poly, quotient
from proofcheck.prove.facts.fact import Fact, added, by, product, scaled
from proofcheck.prove.facts.goal_context import GoalContext, has_sums
from proofcheck.prove.knowledge import knowledge_of
from proofcheck.prove.tactics.combinators import Proving, Tactic
from proofcheck.prove.triggers.probability.outcomes import split_constant
from proofcheck.prove.triggers.sets.instances import two_point_premises
from proofcheck.prove.triggers.sums import gathered, in_range, summed, sums_in


@dataclass(frozen=True)
class Jensen:
    """Add up the tangents at the average. The leaf then sees that bound, and opens no sum."""

    leaf: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        values = dict.fromkeys(atom for atom in claim.poly.atoms() if atom.op == "apply" and atom.operands)
        for value in values if claim.op == ">=" else ():
            for bound in _bounds(scope, value):
                kept = tuple(premise for premise in scope.premises if not premise.is_superseded and not premise.target)
                part = replace(scope, premises=kept, ignores_matrices=True, ignores_binders=True)
                if fact := (yield from self.leaf(part.knowing(*bound), claim)):
                    return fact
        return None


def _bounds(scope: GoalContext, value: Atom) -> Iterator[tuple[Fact, Fact]]:
    """That the value is at most the average of the values, and that the weights add up to 1."""
    place, j = value.operands[-1], scope.fresh()
    definitions = (each for each in scope.premises if each.target and free_names(each.target) & place.free)
    formulas = tuple(each for each in definitions if has_sums(each.fact.formula))
    tangents = list(two_point_premises(scope, value)) if formulas or sums_in(place) else []
    if not tangents or place.shape[1] != UNIT:
        return
    others = tuple(each for each in scope.premises if each.is_about_scalars and not each.is_lemma)
    defined = knowledge_of(replace(scope, premises=tuple(dict.fromkeys(formulas + others)), ignores_binders=True))
    defined.focus(place)
    average = defined.reduce(place)
    for count in dict.fromkeys(atom.count for atom in sums_in(average) if t.is_whole(atom.count)):
        term, rest = gathered(average, j, count)
        if rest:
            continue
        share, weight, point = _factors(term, j)
        numbers = knowledge_of(replace(scope, premises=others))
        whole = numbers.derive(Relation(t.summation(j, share * weight, count) - 1, "="))
        outer = whole and numbers.derive(Relation(share, ">="))
        inner = outer and numbers.under(in_range(j, count)).derive(Relation(weight, ">="))
        if not (whole and outer and inner):
            continue
        for tangent in (by("instantiate", place, point, given=[each]) for each in tangents):
            _, constant = split_constant(tangent.poly, j)
            averaged = product([outer, summed(j, count, product([inner, tangent]))])
            bound = added(">=", (1, averaged), (-1, scaled(whole, constant)))
            slopes = Poly(
                SCALAR, (((m, word), c) for (m, word), c in bound.poly.terms.items() if _has_inner_product(m))
            )
            yield added(">=", (1, bound), (-1, defined.equations.reduction(slopes))), whole


def _has_inner_product(monomial: Monomial) -> bool:
    return any(atom.op == "dot" for atom, _ in monomial)


def _factors(term: Poly, j: Name) -> tuple[Poly, Poly, Poly]:
    """A constant, a weight that depends on j, and a point. Scalar points are taken to have equal weights."""
    c, common, rest = t.content(term)
    moving = tuple(factor for factor in common if j in factor[0].free)
    share, weight = t.of_monomial(quotient(common, moving) or ()) * c, t.of_monomial(moving)
    return (share, Poly.of(1), weight * rest) if term.shape == SCALAR else (share, weight, rest)
