"""Instances of the quantified hypotheses on expectations, at the expectations that are in play."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Relation, assignment, replaced
from proofcheck.kernel.polynomials import Atom, Name, Poly
from proofcheck.prove.facts.fact import Fact, by, prove_each
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.probability.indices import assignments, is_near, is_own
from proofcheck.prove.triggers.probability.outcomes import means_of, nested_atoms, outcomes_in, terms_of
from proofcheck.prove.triggers.records import Proposals, Trigger


def instance(known: Known, general: Fact, chosen: dict[Name, Poly]) -> Fact | None:
    """If its premises can be shown at these values. A fact with no quantifier is its own instance."""
    formula = general.formula
    if not isinstance(formula, Forall):
        return general
    values = [chosen[variable] for variable in formula.variables]
    premises = (replaced(premise, assignment(formula.variables, values)) for premise in formula.premises)
    facts = prove_each(known.side_condition, premises)
    return None if facts is None else by("instantiate", *values, given=[general, *facts])


def matches(variables: Sequence[Name], pattern: Poly, subject: Poly) -> Iterator[dict[Name, Poly]]:
    """The whole variables are found first, since the others may stand beside a member that they select."""
    atoms = nested_atoms(subject)
    wholes = [variable for variable in variables if variable.kind == "whole"]
    members = [atom for atom in nested_atoms(pattern) if atom.op == "apply"]
    for first in assignments(wholes, members, atoms):
        others = [variable for variable in variables if variable not in first]
        rest = t.substitute(pattern, assignment(wholes, list(first.values()))) if others else pattern
        yield from (first | second for second in assignments(others, nested_atoms(rest) if others else (), atoms))


def of_hypotheses(known: Known, atom: Atom) -> Proposals:
    if not is_own(known, atom) or not is_near(known, atom):
        return
    outcomes = outcomes_in(atom.free)
    for premise in known.scope.premises:
        formula = premise.fact.formula
        if not isinstance(formula, Forall) or not formula.variables or not isinstance(formula.conclusion, Relation):
            continue
        is_indexed = all(variable.kind == "whole" for variable in formula.variables)
        if not means_of(formula) or (known.generation(atom) and not is_indexed):
            continue
        patterns = [each for each in means_of(formula) if outcomes_in(each.free) == outcomes]
        found = (chosen for each in patterns for chosen in matches(formula.variables, Poly.of(each), Poly.of(atom)))
        for values in dict.fromkeys(tuple(chosen[v] for v in formula.variables) for chosen in found):
            if fact := instance(known, premise.fact, dict(zip(formula.variables, values, strict=True))):
                head = premise.target.at(*values)[0] if premise.target else _left_side(fact.poly)
                yield Proposal(fact, premise.cost, head=head, generation=known.generation(atom) if is_indexed else 1)


def _left_side(p: Poly) -> Poly | None:
    """Of an equation between means, such as E X_i = E X_1."""
    positive = (term * Fraction(1, c) for term, c in zip(terms_of(p), p.terms.values(), strict=True) if c > 0)
    return next((term for term in positive if [atom.op for atom in term.atoms()] == ["mean"]), None)


TRIGGERS = (Trigger("mean", of_hypotheses),)
