"""What a proof of a step must show, and what it may assume, in the kernel's terms."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Any, NamedTuple

from proofcheck.certify.lowering import Lowered, Lowering, Unsupported
from proofcheck.certify.outcomes import at_all_outcomes
from proofcheck.claims import nodes as n
from proofcheck.claims.entries import at_an_entry
from proofcheck.claims.statements import Name as Declared
from proofcheck.claims.statements import Statement as Stated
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
        frame = _frame_of(context)
        for hypothesis in context.hypotheses:
            # To assume less is always sound.
            if found := _lowered(hypothesis.statement, frame, id(hypothesis.statement)):
                self.names |= found.names
                self.lowered.append(found.lowered)
                for formula in found.formulas:
                    self.origins.setdefault(formula, hypothesis)


class _Assumption(NamedTuple):
    lowered: Lowered
    names: dict[Name, Declared]
    formulas: tuple[Formula, ...]  # at all outcomes


@lru_cache(maxsize=1 << 12)
def _lowered(statement: Stated, frame: Context, identity: int) -> _Assumption | None:
    """`identity` keeps two documents apart, whose equal symbols may go to SymPy with other signs."""
    lowering = Lowering(frame)
    try:
        lowered = lowering.hypothesis(statement)
    except (Unsupported, Rejected):
        return None
    return _Assumption(lowered, lowering.names, tuple(map(at_all_outcomes, (*lowered.formulas, *lowered.conditions))))


def _frame_of(context: Context) -> Context:
    """Without its real symbols and plain relations, on which no lowering depends. Many contexts have one frame."""
    if context.random:  # then any relation may apply a map to a random argument, which changes how the map is read
        return context
    parts = {each.name: getattr(context, each.name) for each in fields(context)}
    parts["declared"] = tuple(name for name in context.declared if getattr(name, "role", "") != "real")
    parts["hypotheses"] = tuple(each for each in context.hypotheses if not isinstance(each.statement, n.Relation))
    parts["ranges"] = tuple(context.ranges.items())
    return _frame(tuple(map(id, (*parts["declared"], *parts["hypotheses"]))), **parts)


@lru_cache(maxsize=64)
def _frame(identities: tuple[int, ...], ranges: tuple[Any, ...], **parts: Any) -> Context:
    return Context(ranges=dict(ranges), **parts)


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
