"""What is known of a floor, a ceiling and Γ, at the points where a step has them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import terms_of
from proofcheck.claims.steps import Hypothesis, Step
from proofcheck.read.prose.notation.grammar import ROUNDINGS

_MAX_SHIFT = 3


def with_special_functions(step: Step) -> Step:
    assert step.relation is not None
    stated = [term for h in step.context.hypotheses for term in terms_of(h.statement)]
    facts = [*_of_roundings(_values_in([*step.relation.operands, *stated])), *_of_gamma(step)]
    held = (*step.context.hypotheses, *(Hypothesis(each, is_bound=True) for each in facts))
    return replace(step, context=replace(step.context, hypotheses=held)) if facts else step


def _values_in(terms: list[n.Term]) -> list[n.Apply]:
    """Of maps from numbers to numbers."""
    parts = dict.fromkeys(part for term in terms for part in n.walk(term) if isinstance(part, n.Apply))
    return [each for each in parts if len(each.operands) == len(each.arguments) == 1 and each.operand.sort.is_scalar]


def _of_roundings(values: list[n.Apply]) -> Iterator[n.Relation]:
    """That they are whole numbers is not used."""
    for value in (each for each in values if each.head.name in ROUNDINGS.values()):
        x = value.operand
        yield from (value <= x, value > x - 1) if "floor" in value.head.name else (value >= x, value < x + 1)


def _of_gamma(step: Step) -> Iterator[n.Relation]:
    """Γ(x + 1) = x Γ(x), unless the text gives Γ a formula."""
    assert step.relation is not None
    values = [each for each in _values_in([*step.relation.operands]) if each.head.name == r"\Gamma"]
    subjects = (terms_of(h.statement)[0] for h in step.context.hypotheses if h.place)
    if any(isinstance(each, n.Apply) and each.head.name == r"\Gamma" and each.operand.is_Atom for each in subjects):
        return
    for low, high in permutations(values, 2):
        (rest, start), (other, end) = _shifted(low.operand), _shifted(high.operand)
        if rest == other and 0 < end - start <= _MAX_SHIFT:
            factors = (low.operand + i if i else low.operand for i in range(end - start))
            yield n.Relation(high, "=", n.multiplied([*factors, low]))


def _shifted(point: n.Term) -> tuple[list[str], int]:
    """Its other terms, and the whole number that is added to them."""
    terms = [n.latex(each) for each in point.addends]
    numbers = [each for each in terms if each.lstrip("-").isdecimal()]
    return sorted(each for each in terms if each not in numbers), sum(map(int, numbers))
