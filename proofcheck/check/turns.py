"""The work on one document: a short turn for every step, a long one for each hard step, and then the diagnosis."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import partial

from proofcheck import prove
from proofcheck.check.alarms import Faults, passed_on
from proofcheck.check.cache.memo import Memo
from proofcheck.check.cache.reach import Groups
from proofcheck.check.cache.store import Entries
from proofcheck.check.diagnosis import diagnose
from proofcheck.check.results import Diagnosis, StepResult
from proofcheck.check.verdicts import Judge, Settings
from proofcheck.check.workers import Watch
from proofcheck.claims.statements import Name, names_of
from proofcheck.claims.steps import Document
from proofcheck.numeric import Evidence
from proofcheck.prove import Proved

DIED = "the process that checked this step died, perhaps for lack of memory: split the step into smaller ones"


class Stage(IntEnum):
    """A `Watch` hears of a piece of work by the number `position * len(Stage) + stage`."""

    SHORT_TURN = 0
    INSTANCES = 1
    LONG_TURN = 2
    OUTLINE = 3
    DIAGNOSIS = 4


@dataclass
class Decided:
    results: list[StepResult]
    hard: list[list[int]]  # the positions of the steps that are not settled yet, in independent groups
    diagnosis: Diagnosis = field(default_factory=Diagnosis)
    entries: Entries = field(default_factory=Entries)  # the news for the cache


class Turns:
    """A step may rest on those before it in the document's `order` that have a proof by the time of its turn."""

    def __init__(self, document: Document, settings: Settings, entries: Entries, watch: Watch) -> None:
        self._document, self._entries, self._watch = document, entries, watch
        self._memo = Memo(settings.seed, entries, self._pulse)
        self.judge = Judge(settings, self._memo)
        self._results = [StepResult(step, "unknown", DIED) for step in document.steps]
        self._hard = set(document.order)

    def short(self) -> None:
        self._turn(Stage.SHORT_TURN, prove.SHORT_SEARCH, self._hard)

    def long(self, positions: Collection[int] | None = None) -> None:
        self._turn(Stage.LONG_TURN, math.inf, self._hard if positions is None else self._hard.intersection(positions))

    def outline(self) -> None:
        earlier: dict[Proved, int] = {}
        for position in self._document.order:
            if proved := self.judge.proofs.get(position):
                if not proved.step.cases and self._allows(position, Stage.OUTLINE):
                    self._results[position] = self.judge.outlined(self._results[position], proved, earlier)
                earlier[proved] = position

    def _turn(self, stage: Stage, work: float, positions: Collection[int]) -> None:
        earlier: list[Proved] = []
        unchecked, is_one_missing = [], False
        for position in self._document.order:
            if position in positions and self._allows(position, stage):
                step = self._document.steps[position]
                # The search for a named lemma's hypotheses cannot pause, and fails slowly if a step is missing.
                waits = stage is Stage.SHORT_TURN and is_one_missing and bool(step.applies)
                result, is_settled = self.judge.verdict(position, step, earlier, 0 if waits else work)
                is_one_missing |= not is_settled
                self._keep(position, replace(result, alarms=self._results[position].alarms).with_alarms(result.alarms))
                if is_settled:
                    self._hard.discard(position)
                    unchecked += [position] if result.support and not result.evidence else []
            elif position in positions:
                self._hard.discard(position)
                self._keep(position, StepResult(self._document.steps[position], "unknown", DIED))
            if proved := self.judge.proofs.get(position):
                earlier.append(proved)
        for position in unchecked:
            result, is_allowed = self._results[position], self._allows(position, Stage.INSTANCES)
            checked = (
                self.judge.cross_checked(result) if is_allowed else replace(result, evidence=Evidence(reason=DIED))
            )
            self._keep(position, checked)

    def decided(self, *, with_diagnosis: bool = False) -> Decided:
        diagnosis = self._diagnosis() if with_diagnosis else Diagnosis()
        for position, alarm in diagnosis.alarms:
            self._results[position] = self._results[position].with_alarms([alarm])
        hard = _independent(self._document, (position for position in self._document.order if position in self._hard))
        return Decided(self._results, hard, diagnosis, self._entries.news())

    def _diagnosis(self) -> Diagnosis:
        allows = partial(self._allows, stage=Stage.DIAGNOSIS)
        faults = Faults()
        found = faults.attempt(
            "diagnosis", diagnose, self._document, self._results, self.judge.proofs, self._memo, allows
        )
        return found or Diagnosis(fault="; ".join([*faults.limits, *faults.alarms]))

    def _keep(self, position: int, result: StepResult) -> None:
        self._results[position] = result
        self._watch.found(position, result)

    def _allows(self, position: int, stage: Stage) -> bool:
        with passed_on():
            return self._watch.allows(position * len(Stage) + stage)

    def _pulse(self) -> None:
        with passed_on():
            self._watch.pulse()


def decide(
    document: Document, settings: Settings, entries: Entries, watch: Watch, *, may_stop: bool = False
) -> Decided:
    """All the work. With `may_stop`, it ends before the long turn if that could be shared among workers."""
    turns = Turns(document, settings, entries, watch)
    turns.short()
    if may_stop and len((decided := turns.decided()).hard) > 1:
        return decided
    turns.long()
    if settings.outlines or settings.arguments:
        turns.outline()
    return turns.decided(with_diagnosis=settings.diagnose)


def short_turn(document: Document, settings: Settings, entries: Entries, watch: Watch) -> Entries:
    """What `decide` will ask about these steps of a document, as far as it does not depend on the others."""
    Turns(document, settings, entries, watch).short()
    return entries.news()


def long_turn(
    document: Document, settings: Settings, entries: Entries, positions: Collection[int], watch: Watch
) -> Entries:
    """What `decide` will ask about these hard steps."""
    turns = Turns(document, settings, entries, watch)
    turns.short()
    turns.long(positions)
    return entries.news()


def _independent(document: Document, positions: Iterable[int]) -> list[list[int]]:
    """In groups, so that a proof of a step in one is no lemma for a step in another."""
    groups: list[tuple[set[Name], list[int]]] = []
    for position in positions:
        step = document.steps[position].opaque or document.steps[position]
        statements = (step.relation, *(hypothesis.statement for hypothesis in Groups(step.context).reaching(step)))
        names = {name for statement in statements if statement is not None for name in names_of(statement)}
        joined = [group for group in groups if step.applies or not names.isdisjoint(group[0])]
        groups = [group for group in groups if group not in joined]
        groups.append((names.union(*(each for each, _ in joined)), [*(i for _, own in joined for i in own), position]))
    return [own for _, own in groups]
