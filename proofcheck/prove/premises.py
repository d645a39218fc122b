"""The hypotheses of a context in the kernel's terms, and the ones that bear on a goal."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from proofcheck.certify.lowering import Lowered, Lowering, Unsupported
from proofcheck.claims.statements import Name as Declared
from proofcheck.claims.statements import names_of
from proofcheck.claims.steps import Context, Hypothesis, Step
from proofcheck.kernel import Rejected
from proofcheck.kernel.formulas import Formula, Relation, free_names, having
from proofcheck.kernel.polynomials import Name
from proofcheck.kernel.terms import apply
from proofcheck.prove.facts.fact import assume
from proofcheck.prove.facts.goal_context import Premise

MAX_PREMISES = 160
MAX_NEIGHBOURS = 40  # a name in more hypotheses than this does not make them all relevant


def premises_of(lowered: Lowered) -> list[Premise]:
    groups = having("groups", lowered.variables, lowered.groups)
    target = having("target", lowered.variables, [lowered.target]) if lowered.target else None
    premises = [Premise(assume(formula), groups, target) for formula in lowered.formulas]
    return premises + [Premise(assume(condition)) for condition in lowered.conditions]


class Hypotheses:
    def __init__(self, context: Context) -> None:
        self.origins: dict[Formula, Hypothesis] = {}
        self.names: dict[Name, Declared] = {}
        self._by_name: dict[Name, list[tuple[int, Premise, frozenset[Name]]]] = defaultdict(list)
        self.premises: list[Premise] = []
        self._on_sizes: dict[int, Premise] = {}  # such as n = 784: no name leads to them
        for hypothesis in context.hypotheses:
            lowering = Lowering(context)
            try:
                premises = premises_of(lowering.hypothesis(hypothesis.statement))
            except (Unsupported, Rejected):
                continue  # to assume less is always sound
            self.names |= lowering.names
            for premise in premises:
                formula = premise.fact.formula
                if formula not in self.origins:
                    self.origins[formula] = hypothesis
                    for name in (names := free_names(formula)):
                        self._by_name[name].append((len(self.premises), premise, names))
                    if not names:
                        self._on_sizes[len(self.premises)] = premise
                    self.premises.append(premise)

    def about(self, wanted: Iterable[Name]) -> list[Premise]:
        """The hypotheses that a chain of shared names connects with these, in their own order."""
        reached = set(wanted)
        chosen = dict(self._on_sizes)
        frontier = set(reached)
        while frontier and len(chosen) < MAX_PREMISES:
            found: dict[int, tuple[Premise, frozenset[Name]]] = {}
            for entries in (self._by_name.get(name, []) for name in frontier):
                is_hub = len(entries) > MAX_NEIGHBOURS
                found |= {
                    i: (p, names) for i, p, names in entries if i not in chosen and (not is_hub or names <= reached)
                }
            nearest = sorted(found, key=lambda i: (len(found[i][1] - reached), i))[: MAX_PREMISES - len(chosen)]
            chosen |= {i: found[i][0] for i in nearest}
            frontier = {name for i in nearest for name in found[i][1]} - reached
            reached |= frontier
        return [chosen[i] for i in sorted(chosen)]


hypotheses_of = lru_cache(maxsize=32)(Hypotheses)


@dataclass(frozen=True)
class Statement:
    """A step in the kernel's terms. `local` holds at the step's own indices only."""

    claim: Relation
    lowered: Lowered
    local: tuple[Premise, ...]
    indices: tuple[Name, ...]
    names: dict[Name, Declared]
    small: Name | None


def statement_of(step: Step) -> Statement:
    lowering = Lowering(step.context)
    if step.relation is None:
        raise Unsupported("the step is unread")
    lowered = lowering.claim(step.relation)
    circumstances, indices, small = circumstances_of(step, lowering)
    local = (*(Premise(assume(condition)) for condition in lowered.conditions), *circumstances)
    (claim,) = lowered.formulas
    if not isinstance(claim, Relation):
        raise Unsupported("not a relation")
    return Statement(claim, lowered, local, indices, lowering.names, small)


def circumstances_of(step: Step, lowering: Lowering) -> tuple[list[Premise], tuple[Name, ...], Name | None]:
    """The step's conditions and the ranges of its indices; those indices; and the small parameter."""
    context, local = step.context, []
    for condition in step.conditions:
        own = Lowering(context)
        local += premises_of(own.hypothesis(condition, for_all_indices=False))
        lowering.names |= own.names
    relations = [relation for relation in (step.relation, *step.conditions) if relation is not None]
    indices = context.indices_among(name for relation in relations for name in names_of(relation))
    local += [Premise(assume(bound)) for index in indices for bound in lowering.range_of(index)]
    small = None if context.small is None else lowering.name(context.small)
    local += [Premise(assume(Relation(apply(small), ">")))] if small else []
    return local, tuple(map(lowering.name, indices)), small
