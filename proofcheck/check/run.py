"""Check whole documents: share out the work, and put the results together.

One task gives a document's verdicts. Others may go ahead of it, but they only fill in its cache entries.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from proofcheck.check.alarms import Stopped
from proofcheck.check.cache.memo import Memo
from proofcheck.check.cache.store import Cache, Entries
from proofcheck.check.results import DocumentResult, StepResult
from proofcheck.check.turns import Decided, Stage, decide, long_turn, short_turn
from proofcheck.check.verdicts import Settings, reconciled
from proofcheck.check.workers import Task, Watch, Workers, available_cores, in_parts, jobs_for
from proofcheck.claims.steps import Document, Step

_MIN_STEPS_IN_A_PART = 20  # the first steps of a part lack their lemmas, so the work on them may be lost
_FIRST_TURN = 0.8  # of the work, as progress counts it


def check_document(
    document: Document, *, seed: int = 0, instances: int = 200, diagnose: bool = True, executor: Executor | None = None
) -> DocumentResult:
    return check_documents([document], Settings(seed, instances, diagnose), executor=executor)[0]


def check_documents(
    documents: Sequence[Document],
    settings: Settings,
    *,
    executor: Executor | None = None,
    jobs: int | None = 1,
    cache: Cache | None = None,
    progress: Callable[[float], None] = lambda share: None,
    begin: Callable[[Step], None] = lambda step: None,
    found: Callable[[Document, int, StepResult], None] = lambda document, position, result: None,
) -> list[DocumentResult]:
    """The results are the same however the work is shared. With `jobs=None`, there are as many workers as it is worth.

    `progress` hears what share of the work is done, also during a long search, and `begin` hears of the step in hand.
    `found` hears of each step's result as soon as there is one, and again whenever it changes. From workers it
    hears only of refutations. An exception that one of the three raises ends the run, and `cache` keeps what was found.
    """
    total = sum(len(document.steps) for document in documents) or 1

    def tick() -> None:
        progress(sum(check.share * len(check.document.steps) for check in checks) / total)

    workers = Workers(executor, tick)
    with ExitStack() as opened:
        checks: list[_Check] = []
        for document in documents:
            entries = opened.enter_context(cache.entries("steps", document.file)) if cache else Entries()
            checks.append(_Check(document, settings, entries, workers, begin, partial(found, document)))
        jobs = jobs or jobs_for(sum(len(check.new) for check in checks))
        processes = available_cores() if executor else jobs
        for check in sorted(checks, key=lambda check: -len(check.document.steps)):  # no long task is left for last
            # A document is shared out if it is more than one worker's part of the whole.
            check.start(processes if len(check.document.steps) * processes > total else 1)
        try:
            workers.run(jobs)
        except Stopped as stopped:
            raise stopped.error from None
    return [check.result for check in checks]


@dataclass(eq=False)
class _Check:
    document: Document
    settings: Settings
    entries: Entries
    workers: Workers
    begin: Callable[[Step], None]
    found: Callable[[int, StepResult], None]

    def __post_init__(self) -> None:
        self.result = DocumentResult(self.document, ())
        self._begun: set[tuple[int, int]] = set()
        self._later_turns = 0.0  # the share of them that is done
        self._parts_left = 0

    @property
    def share(self) -> float:
        first_turn = 1 if self._later_turns else len(self._begun) / (2 * len(self.document.steps) or 1)
        return 1 if self.result.steps else _FIRST_TURN * first_turn + (1 - _FIRST_TURN) * self._later_turns

    @cached_property
    def new(self) -> Sequence[int]:
        """The positions of the steps that no earlier run has seen."""
        memo, steps = Memo(self.settings.seed), [step.opaque or step for step in self.document.steps]
        unseen = (each for each in self.document.order if memo.claim_key(steps[each]) not in self.entries.stored)
        return list(unseen)

    def start(self, jobs: int) -> None:
        self._jobs = jobs
        parts = in_parts(self.new, jobs, _MIN_STEPS_IN_A_PART) if jobs > 1 else []
        if len(parts) < 2:
            return self._decide(may_stop=jobs > 1)
        for positions in parts:
            part = Document(self.document.file, tuple(self.document.steps[position] for position in positions))
            work = partial(short_turn, part, self.settings, self.entries.for_part())
            self._add(work, partial(self._on_part, True), positions)
        self._parts_left = len(parts)

    def _decide(self, *, may_stop: bool) -> None:
        self._add(partial(decide, self.document, self.settings, self.entries, may_stop=may_stop), self._on_decided)

    def _on_part(self, may_stop: bool, news: Entries) -> None:
        self.entries.add(news)
        self._parts_left -= 1
        if not self._parts_left:
            self._decide(may_stop=may_stop)

    def _on_decided(self, decided: Decided) -> None:
        self.entries.add(decided.entries)
        parts = in_parts(decided.hard, self._jobs, 1)
        for groups in parts:
            positions = [position for group in groups for position in group]
            work = partial(long_turn, self.document, self.settings, self.entries.for_part(), positions)
            self._add(work, partial(self._on_part, False))
        self._parts_left = len(parts)
        if not parts:
            results = list(map(self._with_own_step, range(len(decided.results)), decided.results))
            self.result = DocumentResult(self.document, reconciled(results, self.document.order), decided.diagnosis)

    def _add(self, work: Callable[[Watch], Any], then: Callable[[Any], None], positions: Sequence[int] = ()) -> None:
        """`positions` are those of the task's steps, if it has only some of the document's."""
        positions = positions or range(len(self.document.steps))

        def begin(number: int) -> None:
            own, stage = divmod(number, len(Stage))
            if stage <= Stage.INSTANCES:
                self._begun.add((positions[own], stage))
            else:
                share = (stage - Stage.LONG_TURN + own / len(positions)) / (len(Stage) - Stage.LONG_TURN)
                self._later_turns = max(self._later_turns, share)
            self.begin(self.document.steps[positions[own]])
            self.workers.tick()

        def found(own: int, result: StepResult) -> None:
            self.found(positions[own], self._with_own_step(positions[own], result))

        self.workers.add(Task(work, then, begin, found, _is_refuted))

    def _with_own_step(self, position: int, result: StepResult) -> StepResult:
        """A worker's results hold copies of the steps."""
        step = self.document.steps[position]
        return replace(result, step=step.opaque if result.is_opaque and step.opaque else step)


def _is_refuted(result: StepResult) -> bool:
    return result.verdict == "refuted"
