"""What is said below a display: why a step is not proved, and where the sides of the others are defined."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from proofcheck.check import StepResult
from proofcheck.report import phrases
from proofcheck.report.latex.typesetting import paragraph, tabular
from proofcheck.report.phrases import Math, Phrase, listed


def faults(outcomes: Sequence[StepResult]) -> Iterator[str]:
    for number, outcome in enumerate(outcomes, 1):
        if not outcome.support:
            subject = f"Line {number}" if len(outcomes) > 1 else "This"
            yield from ("", r"\noindent " + paragraph([subject, *_fault(outcome)]))
            for table in outcome.counterexample.outcomes if outcome.counterexample else ():
                yield from tabular(table)


def side_conditions(outcomes: Sequence[StepResult]) -> Iterator[str]:
    """That the expectations of random quantities exist is said once, with the symbols."""
    restricted = (each.support for each in outcomes if each.has_proviso or not each.step.context.random)
    provided = phrases.provisos(dict.fromkeys(text for support in restricted if support for text in support.provided))
    if opaque := dict.fromkeys(Math(term) for outcome in outcomes for term in outcome.step.opaque_terms):
        yield paragraph(["This holds whatever the value of ", *listed([term] for term in opaque), "."])
    if provided:
        yield paragraph(["The sides are defined where ", *listed(provided), "."])


def _fault(outcome: StepResult) -> Phrase:
    step = outcome.step
    if example := outcome.counterexample:
        sides = [" the left side is ", *phrases.typeset_value(example.lhs), " and the right side is "]
        values = listed([*phrases.assignments(example), *map(phrases.table_title, example.outcomes)])
        ending = [*phrases.typeset_value(example.rhs), f" ({example.note})." if example.note else "."]
        if item := phrases.failing_item(outcome):
            ending += [" Of the list, ", *item, "."]
        return [" is false. With ", *values, ",", *sides, *ending] if values else [" is false:", *sides, *ending]
    if step.unread:
        return [f" could not be read: {outcome.reason}. The source has: {step.lhs} {step.op} {step.rhs}"]
    if outcome.clash:
        clash = listed(phrases.stated(hypothesis.statement) for hypothesis in outcome.clash)
        return [" says nothing, since these cannot all hold: ", *clash, "."]
    if outcome.verdict == "tested" and outcome.evidence:
        return [f" is not proved. It {phrases.trial(outcome.evidence)}."]
    return [f" is not proved: {outcome.reason}."]
