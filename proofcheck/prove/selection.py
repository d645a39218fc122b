"""Hypotheses as premises for the search, and the choice of those that bear on a goal."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from proofcheck.certify.lowering import Lowered
from proofcheck.certify.outcomes import OUTCOME, at_all_outcomes
from proofcheck.certify.premises import Circumstances, hypotheses_of
from proofcheck.claims.steps import Context
from proofcheck.kernel import Rejected
from proofcheck.kernel.formulas import Forall, Formula, free_names, having
from proofcheck.kernel.polynomials import Name
from proofcheck.kernel.terms import apply
from proofcheck.prove.facts.fact import Fact, assume, by
from proofcheck.prove.facts.goal_context import Premise

MAX_PREMISES = 160
MAX_NEIGHBOURS = 40  # a name in more hypotheses than this does not make them all relevant


def premises_of(lowered: Lowered, *, surely: bool = True) -> list[Premise]:
    """Each at the step's outcome. One that holds surely can be moved to any other."""

    def assumed(formula: Formula) -> Fact:
        general = at_all_outcomes(formula) if surely else formula
        return assume(formula) if general is formula else by("instantiate", apply(OUTCOME), given=[assume(general)])

    groups = having("groups", lowered.variables, lowered.groups)
    target = having("target", lowered.variables, [lowered.target]) if lowered.target else None
    premises = [Premise(assumed(formula), groups, target) for formula in lowered.formulas]
    return premises + [Premise(assumed(condition)) for condition in lowered.conditions]


def local_premises(circumstances: Circumstances) -> list[Premise]:
    surely = circumstances.hold_surely
    stated = [premise for condition in circumstances.conditions for premise in premises_of(condition, surely=surely)]
    return stated + [Premise(assume(bound)) for bound in circumstances.ranges]


class Premises:
    """Those of a context, indexed by their names."""

    def __init__(self, context: Context) -> None:
        distinct: dict[Formula, tuple[Premise, frozenset[Name]]] = {}
        for lowered in hypotheses_of(context).lowered:
            with suppress(Rejected):
                for premise, names in _with_names(lowered):
                    distinct.setdefault(premise.fact.formula, (premise, names))
        self.all = [premise for premise, _ in distinct.values()]
        self._by_name: dict[Name, list[tuple[int, Premise, frozenset[Name]]]] = defaultdict(list)
        self._on_sizes: dict[int, Premise] = {}  # such as n = 784: no name leads to them
        for position, (premise, names) in enumerate(distinct.values()):
            for name in names:
                self._by_name[name].append((position, premise, names))
            if not names:
                self._on_sizes[position] = premise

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


@lru_cache(maxsize=1 << 12)  # contexts share most of their hypotheses
def _with_names(lowered: Lowered) -> list[tuple[Premise, frozenset[Name]]]:
    return [(_with_own_groups(each), free_names(each.fact.formula) - {OUTCOME}) for each in premises_of(lowered)]


def _with_own_groups(premise: Premise) -> Premise:
    """The formulas of one hypothesis, such as a projection's, may differ in their variables."""
    formula = premise.fact.formula
    sorts = [(v.kind, v.shape) for v in formula.variables] if isinstance(formula, Forall) else []
    fits = premise.groups is None or [(v.kind, v.shape) for v in premise.groups.variables] == sorts
    return premise if fits else replace(premise, groups=None)


premises_in = lru_cache(maxsize=32)(Premises)
