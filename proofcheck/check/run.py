"""Check whole documents: share out the work, and put the results together."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial

from proofcheck.check.cache import Cache
from proofcheck.check.results import DocumentResult, StepResult
from proofcheck.check.verdicts import Decided, Settings, cross_check, decide, reconciled
from proofcheck.check.workers import Task, Workers, available_cores
from proofcheck.claims.steps import Document
from proofcheck.numeric import Evidence

_STEPS_PER_TASK = 20
_MIN_STEPS_FOR_WORKERS = 20
_MAX_WORKERS_BY_DEFAULT = 8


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
    found: Callable[[Document, int, StepResult], None] = lambda document, position, result: None,
) -> list[DocumentResult]:
    """The results are the same however the work is shared. `progress` hears what share of it is done.

    `found` hears of each step's result as soon as there is one, and again if further work changes it. An exception
    that it raises ends the run. One `cache` may serve many calls. With `jobs=None`, there are as many workers as the
    work is worth.
    """
    total = 2 * sum(len(document.steps) for document in documents) or 1

    def tick() -> None:
        progress(min(max(sum(check.done for check in checks), workers.steps_begun) / total, 1))

    workers = Workers(executor, tick)
    checks = [_Check(document, settings, workers, cache, tick) for document in documents]
    for check in sorted(checks, key=lambda check: -len(check.document.steps)):  # no long task is left for last
        check.start(partial(found, check.document))
    workers.run(jobs or _jobs_for(checks))
    return [check.result for check in checks]


def _jobs_for(checks: Sequence[_Check]) -> int:
    shareable = sum(len(check.document.steps) for check in checks)
    if len(checks) == 1:  # its cached steps are replayed in order, and need no run on instances
        shareable -= len(checks[0].cached or ())
    return min(available_cores(), _MAX_WORKERS_BY_DEFAULT) if shareable >= _MIN_STEPS_FOR_WORKERS else 1


class _Check:
    """One document. Its steps are decided in one task, and the proved ones then run on instances in several."""

    def __init__(
        self, document: Document, settings: Settings, workers: Workers, cache: Cache | None, tick: Callable[[], None]
    ) -> None:
        self.document, self._settings, self._workers, self._cache, self._tick = document, settings, workers, cache, tick
        self.done = 0  # each step counts once when it is decided, and once when it has its evidence
        self.result = DocumentResult(document, ())
        self.cached = cache.entries(document) if cache else None
        self._decided = Decided()
        self._unfinished: set[int] = set()

    def start(self, found: Callable[[int, StepResult], None]) -> None:
        work = partial(decide, self.document, self._settings, self.cached)
        self._workers.add(Task(work, self._on_decided, self._advance, found))

    def _advance(self, done: int) -> None:
        self.done = done
        self._tick()

    def _on_decided(self, decided: Decided) -> None:
        # A worker's results hold copies of the steps.
        pairs = zip(decided.results, self.document.steps, strict=True)
        decided.results = [replace(r, step=step.opaque if r.is_opaque and step.opaque else step) for r, step in pairs]
        self._decided = decided
        waiting = [position for position, r in enumerate(decided.results) if r.support and not r.evidence]
        self._unfinished = set(waiting)
        for first in range(0, len(waiting), _STEPS_PER_TASK):
            positions = waiting[first : first + _STEPS_PER_TASK]
            work = partial(cross_check, [decided.results[position].step for position in positions], self._settings)
            self._workers.add(Task(work, partial(self._on_evidence, positions)))
        self._on_evidence([], [])

    def _on_evidence(self, positions: Sequence[int], found: Sequence[Evidence]) -> None:
        results = self._decided.results
        for position, evidence in zip(positions, found, strict=True):
            results[position] = replace(results[position], evidence=evidence)
        self._unfinished -= set(positions)
        self._advance(2 * len(results) - len(self._unfinished))
        if not self._unfinished:
            diagnosis = self._decided.diagnosis
            self.result = DocumentResult(self.document, reconciled(results, self.document.order), diagnosis)
            if self._cache:
                self._cache.store(self.result, self._decided.certificates)
