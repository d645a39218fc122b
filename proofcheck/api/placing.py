"""Events, σ-algebras and elements are terms, so Python would let them stand where a number does. A claim may not."""

from __future__ import annotations

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.derivatives import defined_from
from proofcheck.claims.finite_sets import ElementMap, set_counted_by, set_ranged_by, size_of
from proofcheck.claims.randomness import conditions_of
from proofcheck.claims.steps import Context
from proofcheck.errors import ProofcheckError

_TAKE_EVENTS = (ops.INDICATOR, ops.INTERSECTION, ops.UNION, ops.PROBABILITY)


def is_sigma_algebra(term: object) -> bool:
    return isinstance(term, n.Apply) and isinstance(term.head, n.Filtration)


def require_value(term: n.Term) -> None:
    if term.is_event:
        raise ProofcheckError(f"{term} is an event, and has no value: take its indicator or its probability")
    if is_sigma_algebra(term):
        raise ProofcheckError(f"{term} is a σ-algebra, and has no value: pass it as given= to an expectation")


def check_operands(term: n.Term) -> None:
    """Throughout the term."""
    for part in n.walk(term):
        if part.operator in _TAKE_EVENTS:  # their sort rules have asked for events
            continue
        others = part.guard if isinstance(part, n.Bind) else ()
        others = conditions_of(part) if part.operator in ops.AVERAGES else others
        for operand in part.operands[: len(part.operands) - len(others)]:
            require_value(operand)


def check_averages(term: n.Term, context: Context) -> None:
    """With nothing random, E[X] = X would be proved for an author who only forgot to say so."""
    for average in (part for part in n.walk(term) if part.operator in ops.AVERAGES):
        constants = (given for given in conditions_of(average) if context.random_names.isdisjoint(n.names_in(given)))
        if not context.random:
            raise ProofcheckError(f"nothing in {average} is random: declare what is with random=True")
        if (constant := next(constants, None)) is not None:
            raise ProofcheckError(f"the condition {constant} is not random: declare it so, or leave it out")


def check_elements(term: n.Term, context: Context) -> None:
    def set_of(element: n.Term) -> str | None:
        return set_ranged_by(context.ranges.get(element, ()))

    for part in n.walk(term):
        if isinstance(part, n.Apply) and isinstance(part.head, ElementMap):
            wanted = list(map(set_counted_by, part.head.sizes))
            for element, labels in zip(part.indices[-len(wanted) :], wanted, strict=True):
                if set_of(element) != labels:
                    raise ProofcheckError(f"{part} needs an element of {labels} in the place of {element}")
        if isinstance(part, n.Bind) and (own := set_of(part.variable)) and part.limits != (n.as_term(1), size_of(own)):
            raise ProofcheckError(f"{part.variable} is an element of {own}, so it must run over that set in {part}")


def check_variable(term: n.Bind, context: Context) -> None:
    """That of a derivative or an integral."""
    variable = term.variable
    if variable.role != "real" or variable in context.random_names:
        raise ProofcheckError(f"the variable {variable} of {term} must be real, and not small or random")
    if (hidden := defined_from(variable, n.names_in(term.body), context.definitions)) is not None:
        raise ProofcheckError(f"{hidden} is defined from {variable}, which {term} binds: define a map instead")
