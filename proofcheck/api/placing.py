"""Events, σ-algebras and elements are terms, so Python would let them stand where a number does. A claim may not."""

from __future__ import annotations

from collections.abc import Mapping

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.finite_sets import size_of
from proofcheck.claims.randomness import conditions_of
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


def check_elements(term: n.Term, sets: Mapping[n.Term, str | None], domains: Mapping[n.Head, tuple[str, ...]]) -> None:
    """`sets` has the finite set of each element, and `domains` those whose elements each map takes."""
    for part in n.walk(term):
        if isinstance(part, n.Apply) and (domain := domains.get(part.head)):
            for element, wanted in zip(part.indices[-len(domain) :], domain, strict=True):
                if sets.get(element) != wanted:
                    raise ProofcheckError(f"{part} needs an element of {wanted} in the place of {element}")
        own = sets.get(part.variable) if isinstance(part, n.Bind) else None
        if isinstance(part, n.Bind) and own and part.limits != (n.as_term(1), size_of(own)):
            raise ProofcheckError(f"{part.variable} is an element of {own}, so it must run over that set in {part}")
