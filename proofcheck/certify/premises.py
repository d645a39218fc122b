"""What a proof of a step must show, and what it may assume, in the kernel's terms."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache

from proofcheck.certify.lowering import Lowered, Lowering, Unsupported
from proofcheck.certify.outcomes import at_all_outcomes
from proofcheck.claims.entries import at_an_entry
from proofcheck.claims.statements import Name as Declared
from proofcheck.claims.statements import names_of
from proofcheck.claims.steps import Context, Hypothesis, Step
from proofcheck.kernel import Rejected
from proofcheck.kernel.formulas import Formula, Relation
from proofcheck.kernel.polynomials import Name
from proofcheck.kernel.terms import apply


class Hypotheses:
    """Those of a context. `origins` holds each formula that may be assumed, with the hypothesis that gives it."""

    def __init__(self, context: Context) -> None:
        self.origins: dict[Formula, Hypothesis] = {}
        self.names: dict[Name, Declared] = {}
        self.lowered: list[Lowered] = []  # at one outcome
        for hypothesis in context.hypotheses:
            lowering = Lowering(context)
            try:
                lowered = lowering.hypothesis(hypothesis.statement)
            except (Unsupported, Rejected):
                continue  # to assume less is always sound
            self.names |= lowering.names
            self.lowered.append(lowered)
            for formula in (*lowered.formulas, *lowered.conditions):
                self.origins.setdefault(at_all_outcomes(formula), hypothesis)


hypotheses_of = lru_cache(maxsize=32)(Hypotheses)


@dataclass(frozen=True)
class Circumstances:
    """What holds for one step only, at the step's own values of its indices."""

    conditions: tuple[Lowered, ...]
    ranges: tuple[Formula, ...]  # of the indices and the small parameter
    indices: tuple[Name, ...]
    small: Name | None
    # A condition on random quantities may be meant outcome by outcome, unless the step itself is not random.
    hold_surely: bool

    @property
    def formulas(self) -> tuple[Formula, ...]:
        stated = (formula for each in self.conditions for formula in (*each.formulas, *each.conditions))
        return *(map(at_all_outcomes, stated) if self.hold_surely else stated), *self.ranges


def circumstances_of(step: Step, lowering: Lowering) -> Circumstances:
    context, conditions = step.context, []
    for condition in step.conditions:
        own = Lowering(context)
        conditions.append(own.hypothesis(condition, for_all_indices=False))
        lowering.names |= own.names
    relations = [relation for relation in (step.relation, *step.conditions) if relation is not None]
    indices = context.indices_among(name for relation in relations for name in names_of(relation))
    ranges: list[Formula] = [bound for index in indices for bound in lowering.range_of(index)]
    small = None if context.small is None else lowering.name(context.small)
    if small is not None:
        ranges.append(Relation(apply(small), ">"))
    hold_surely = step.relation is not None and not context.is_random(step.relation)
    return Circumstances(tuple(conditions), tuple(ranges), tuple(map(lowering.name, indices)), small, hold_surely)


@dataclass(frozen=True)
class Statement:
    claim: Relation
    lowered: Lowered
    circumstances: Circumstances
    names: dict[Name, Declared]

    @property
    def local(self) -> tuple[Formula, ...]:
        """What its proof may assume besides the hypotheses: that both sides are defined, and its circumstances."""
        return *self.lowered.conditions, *self.circumstances.formulas


@lru_cache(maxsize=128)
def statement_of(step: Step) -> Statement:
    if step.relation is None:
        raise Unsupported("the step is unread")
    relation = step.relation
    if relation.is_entrywise:
        each, ranges = at_an_entry(relation)
        step = replace(step, relation=each, context=replace(step.context, ranges={**step.context.ranges, **ranges}))
    lowering = Lowering(step.context)
    lowered = lowering.claim(relation)
    circumstances = circumstances_of(step, lowering)
    (claim,) = lowered.formulas
    if not isinstance(claim, Relation):
        raise Unsupported("not a relation")
    return Statement(claim, lowered, circumstances, lowering.names)
